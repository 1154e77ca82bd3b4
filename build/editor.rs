//! Takes the lock file of the page's packages, and gives `OUT_DIR/codemirror.js`, which the server embeds.
//!
//! A package carries that bundle ready made. Otherwise npm and Node make it, inside `OUT_DIR`. If they cannot, the
//! file is empty, the build goes on with a warning, and the page edits in a plain text area.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use super::run;

const BUNDLE: &str = "codemirror.js";
const BUNDLER: &str = "src/web/bundle.js";
/// All that decides what is in the bundle. The bundler puts the same files, joined, into `recipe.txt`.
const RECIPE: [&str; 3] = ["package-lock.json", BUNDLER, "src/web/page/editor/codemirror.js"];
/// Where `npm run bundle` leaves its work for `cargo package`.
const PACKAGED: &str = "bundle";
/// When this is set, a build that cannot have the bundle fails.
const REQUIRE: &str = "TEMPER_REQUIRE_EDITOR";

pub fn build(out: &Path) -> io::Result<()> {
    for file in RECIPE {
        println!("cargo::rerun-if-changed={file}");
    }
    let is_required = super::is_required(REQUIRE);
    let bundle = packaged().or_else(|_| make(&out.join("npm"))).unwrap_or_else(|cause| {
        if is_required {
            println!("cargo::error=the page's editor could not be built: {cause}");
        } else {
            println!("cargo::warning=the page of `temper serve` will edit in a plain text area, because {cause}");
            println!("cargo::warning=for the full editor, build again with Node, a network, and {REQUIRE}=1");
        }
        Vec::new()
    });
    fs::write(out.join(BUNDLE), bundle)
}

/// The bundle that came with the sources, unless it was made from other ones.
fn packaged() -> io::Result<Vec<u8>> {
    let mut recipe = Vec::new();
    for file in RECIPE {
        recipe.extend(fs::read(file)?);
    }
    if fs::read(Path::new(PACKAGED).join("recipe.txt"))? != recipe {
        return Err(io::Error::other("the bundle is out of date"));
    }
    fs::read(Path::new(PACKAGED).join(BUNDLE))
}

/// Works on copies in a scratch folder, since a build must leave the sources as they are.
fn make(scratch: &Path) -> io::Result<Vec<u8>> {
    for file in RECIPE.into_iter().chain(["package.json"]) {
        let copy = scratch.join(file);
        fs::create_dir_all(copy.parent().unwrap_or(scratch))?;
        fs::copy(file, copy)?;
    }
    let mut install = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    install.args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]);
    // With its own settings, npm would keep a build without a network waiting for minutes.
    install.args(["--prefer-offline", "--fetch-retries=0", "--fetch-timeout=30000", "--loglevel=error"]);
    run(install.current_dir(scratch))?;
    run(Command::new("node").arg(BUNDLER).current_dir(scratch))?;

    let bundle = fs::read(scratch.join(PACKAGED).join(BUNDLE))?;
    // The packages only take up room now, so a failure to remove them is no reason to go without the editor.
    fs::remove_dir_all(scratch).ok();
    Ok(bundle)
}
