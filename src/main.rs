//! The `temper` program. As WebAssembly, it is the checker of a static site.

#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    temper::cli_main()
}

#[cfg(target_family = "wasm")]
fn main() {
    wasm::start();
}
