//! Gets the checker of a site, which is this program as WebAssembly: cargo compiles it from temper's source code.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::source::printable;

const TARGET: &str = "wasm32-unknown-unknown";
/// How every WebAssembly module begins.
const MAGIC: &[u8] = b"\0asm";

/// One line of what cargo reports.
#[derive(Deserialize)]
struct Message {
    executable: Option<PathBuf>,
}

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", printable(path)))?;
    if !bytes.starts_with(MAGIC) {
        return Err(format!("{} is not WebAssembly", printable(path)));
    }
    Ok(bytes)
}

/// Cargo shows its progress on standard error, and has nothing to do the second time.
pub fn compile(source: Option<&Path>) -> Result<Vec<u8>, String> {
    let source = source.unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")));
    if !source.join("src/wasm.rs").is_file() {
        let advice = "name a copy of this version with `--source`";
        return Err(format!("temper's source code is not in {}; {advice}", printable(source)));
    }
    require_target(source)?;

    let mut cargo = tool("CARGO", "cargo", source);
    cargo.args(["build", "--locked", "--no-default-features", "--profile", "site", "--target", TARGET]);
    cargo.args(["--bin", "temper", "--message-format", "json-render-diagnostics"]);
    let output = cargo.stderr(Stdio::inherit()).output().map_err(|error| missing("cargo", &error))?;
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Message>();
    match messages.map_while(Result::ok).filter_map(|message| message.executable).last() {
        Some(path) if output.status.success() => read(&path),
        _ => Err(format!("cargo could not compile the checker ({})", output.status)),
    }
}

fn require_target(source: &Path) -> Result<(), String> {
    let mut rustc = tool("RUSTC", "rustc", source);
    rustc.args(["--print", "target-libdir", "--target", TARGET]);
    let output = rustc.output().map_err(|error| missing("rustc", &error))?;
    if Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir() {
        return Ok(());
    }
    Err(format!("Rust cannot compile for the browser yet; run `rustup target add {TARGET}` first"))
}

/// A program of Rust's, as cargo itself would choose it.
fn tool(variable: &str, default: &str, source: &Path) -> Command {
    let mut command = Command::new(std::env::var_os(variable).unwrap_or_else(|| OsString::from(default)));
    command.current_dir(source);
    command
}

fn missing(program: &str, error: &std::io::Error) -> String {
    format!("cannot run {program}, which compiles the checker: {error}; install Rust, or give a checker with `--wasm`")
}
