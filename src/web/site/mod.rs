//! The workbench as a static site: its files, and the worker that answers the page in place of a server.

#[cfg(not(target_family = "wasm"))]
mod files;
mod settings;
#[cfg(any(target_family = "wasm", test))]
mod worker;

#[cfg(not(target_family = "wasm"))]
pub use files::{CONTENTS_FILE, Site};
#[cfg(target_family = "wasm")]
pub use worker::Worker;
