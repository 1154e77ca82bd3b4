//! Compiles and links CaDiCaL, and then sets `cfg(cadical)`.
//!
//! Its source code comes from the crate `cadical-sys`. That crate is not built, because a failure there would end the
//! whole build, and temper is to install without a C++ compiler too.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

/// When this is set, a build that cannot have CaDiCaL fails.
const REQUIRE: &str = "TEMPER_REQUIRE_CADICAL";
const CRATE: &str = "cadical-sys";
/// As in Cargo.toml, which has the crate only so that Cargo.lock has its checksum.
const VERSION: &str = "=0.8.0";
/// These have a `main`.
const PROGRAMS: [&str; 2] = ["cadical.cpp", "mobical.cpp"];
/// No checks, no output, and no use of functions that only some C libraries have.
const SWITCHES: [&str; 6] = ["NDEBUG", "NBUILD", "NUNLOCKED", "NTRACING", "QUIET", "NCLOSEFROM"];

type Built<T> = Result<T, Box<dyn Error>>;

pub fn build(out: &Path) {
    let is_required = super::is_required(REQUIRE);
    match compile(out) {
        Ok(()) => println!("cargo::rustc-cfg=cadical"),
        Err(cause) if is_required => println!("cargo::error=the solver CaDiCaL could not be built: {cause}"),
        Err(cause) => {
            println!("cargo::warning=temper will solve with varisat, and not with the faster CaDiCaL, because {cause}");
            println!("cargo::warning=all still works; for CaDiCaL, build again with GCC or Clang, and {REQUIRE}=1");
        }
    }
}

fn compile(out: &Path) -> Built<()> {
    if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" {
        return Err("Microsoft's compiler cannot build it".into());
    }
    // Clippy links nothing, so it is enough that it sees the code for the solver.
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    if env::var_os("CLIPPY_ARGS").is_some() {
        return Ok(());
    }

    let root = fetch(&out.join("fetch"))?.join("cadical");
    let version = format!("{:?}", fs::read_to_string(root.join("VERSION"))?.trim());
    let mut c = cc::Build::new();
    c.opt_level(3).debug(false).warnings(false).cargo_warnings(false).define("VERSION", &*version);
    for switch in SWITCHES {
        c.define(switch, None);
    }
    let mut cpp = c.clone();
    cpp.cpp(true).std("c++11").cargo_metadata(false);
    c.cargo_metadata(false);
    for entry in fs::read_dir(root.join("src"))? {
        let path = entry?.path();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("cpp") if !PROGRAMS.iter().any(|name| path.ends_with(name)) => cpp.file(path),
            Some("c") => c.file(path),
            _ => continue,
        };
    }
    // One archive holds both, so that cargo is told to link nothing unless all has compiled.
    let failed = |error| format!("no compiler for C and C++ could build it ({error})");
    let c_objects = c.try_compile_intermediates().map_err(failed)?;
    let cpp_objects = cpp.try_compile_intermediates().map_err(failed)?;
    cc::Build::new().cpp(true).objects(cpp_objects).objects(c_objects).try_compile("cadical").map_err(failed)?;
    Ok(())
}

/// Has cargo download the crate, for a package that wants nothing else, and gives its folder.
fn fetch(scratch: &Path) -> Built<PathBuf> {
    let manifest = scratch.join("Cargo.toml");
    fs::create_dir_all(scratch)?;
    fs::write(
        &manifest,
        format!(
            "package = {{ name = 'fetch', edition = '2024' }}\nlib.path = 'none.rs'\n\
             dependencies.{CRATE} = '{VERSION}'\n[workspace]\n"
        ),
    )?;
    fs::copy("Cargo.lock", scratch.join("Cargo.lock"))?;

    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["metadata", "--quiet", "--format-version", "1", "--filter-platform", &env::var("HOST")?]);
    let metadata: Value = serde_json::from_slice(&super::run(cargo.arg("--manifest-path").arg(manifest))?)?;
    let package = metadata["packages"].as_array().into_iter().flatten().find(|package| package["name"] == CRATE);
    let folder = package.and_then(|package| Path::new(package["manifest_path"].as_str()?).parent());
    Ok(folder.ok_or("cargo did not say where its source code is")?.to_owned())
}
