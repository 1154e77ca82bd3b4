//! The workbench: a page in the browser, the local server behind it, and the same results as one HTML file.
//!
//! The page is the ES modules in `page/`, embedded as they are, and CodeMirror if `build.rs` could bundle it. The
//! routes serve that page alone. What it knows of their types, and of the language's keywords, is written by the
//! tests in `generated`.

mod assets;
mod assist;
mod buffers;
mod claims;
mod explore;
mod export;
mod folder;
mod games;
#[cfg(test)]
mod generated;
mod http;
mod kept;
mod lessons;
mod models;
mod reply;
mod review;
mod routes;
mod server;
mod theme;
mod view;

pub use assets::has_full_editor;
pub use export::{Handout, html};
pub use folder::Folder;
pub use server::{Loopback, Server};
pub use view::Shown;
