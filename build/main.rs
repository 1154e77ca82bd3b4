//! Builds the two parts of temper that need more than cargo: the solver CaDiCaL, and the page's editor.
//!
//! Where one cannot be built, the build goes on without it and says so. A variable in the environment turns that into an error.

mod cadical;
mod editor;

use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

/// The stack of a site's checker. The browser has a smaller one of its own for calls, which fills up first.
const WASM_STACK_BYTES: usize = 32 << 20;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rustc-check-cfg=cfg(cadical)");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-bins=-zstack-size={WASM_STACK_BYTES}");
        return Ok(());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if env::var_os("CARGO_FEATURE_CADICAL").is_some() {
        cadical::build(&out);
    }
    editor::build(&out)
}

/// Whether the variable says that a build without some part is to fail.
fn is_required(variable: &str) -> bool {
    println!("cargo::rerun-if-env-changed={variable}");
    env::var_os(variable).is_some()
}

/// Gives the standard output. The error is one line, as cargo shows no more.
fn run(command: &mut Command) -> io::Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| io::Error::other(format!("`{program}` cannot be run: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let first_lines: Vec<&str> = complaint.lines().map(str::trim).filter(|line| !line.is_empty()).take(4).collect();
    Err(io::Error::other(format!("`{program}` failed: {}", first_lines.join("; "))))
}
