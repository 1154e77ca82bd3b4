//! The workbench: a page in the browser, the local server or the static site behind it, and its results as one HTML file.
//!
//! The page is the ES modules in `page/`, embedded as they are, and CodeMirror if `build/editor.rs` could bundle it. The
//! routes serve that page alone. What it knows of their types, and of the language's keywords, is written by the
//! tests in `generated`.

#[cfg(not(target_family = "wasm"))]
mod assets;
mod assist;
mod buffers;
mod claims;
mod draw;
mod duel;
mod explore;
#[cfg(not(target_family = "wasm"))]
mod export;
mod folder;
mod games;
#[cfg(test)]
mod generated;
#[cfg(not(target_family = "wasm"))]
mod http;
mod kept;
mod lessons;
mod look;
mod models;
mod reply;
mod review;
mod routes;
mod rule;
#[cfg(not(target_family = "wasm"))]
mod server;
mod site;
mod slips;
mod theme;
mod view;

#[cfg(target_family = "wasm")]
pub use site::Worker;
#[cfg(not(target_family = "wasm"))]
pub use {
    assets::has_full_editor,
    export::{Handout, html},
    folder::Folder,
    look::Exhibited,
    server::{Loopback, Server},
    site::{CONTENTS_FILE, Site},
    view::Shown,
};
