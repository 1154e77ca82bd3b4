//! The workbench: a page in the browser, the local server behind it, and the same results as one HTML file.
//!
//! The page is the ES modules in `page/`, embedded as they are. The routes serve that page alone, and
//! change with it.

mod assets;
mod claims;
mod export;
mod folder;
mod games;
mod http;
mod models;
mod server;
mod view;

pub use export::{Handout, html};
pub use folder::Folder;
pub use server::{Loopback, Server};
pub use view::Shown;
