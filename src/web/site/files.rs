//! The files of a site: the page, the checker, and one file with the folder's models and the options.

use std::collections::BTreeMap;

use serde::Serialize;

use super::settings::Settings;
use crate::api::Service;
use crate::report::json;
use crate::web::assets;
use crate::web::folder::Folder;

/// A folder that has this file is a site.
pub const CONTENTS_FILE: &str = "temper-site.json";
const CHECKER_FILE: &str = "temper.wasm";
/// In a course, the answers lie in folders of this name.
const REFERENCES: &str = "references";

/// A file host sends no policy, so the page states its own. It allows what the server's does, and WebAssembly. No
/// secret can guard the editor's style sheet here, since the page is the same for everybody.
const HEAD: &str = r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'">"#;
/// By this the page knows that it is a site, and it removes it once it runs. A browser runs no module of a page that was opened as a file.
const WAITING: &str = r#"<p id="waiting">Loading temper. This page must come from a web server; it does not work when opened as a file.</p>"#;

#[derive(Serialize)]
pub struct Site {
    /// The text of each file, by its path.
    files: BTreeMap<String, String>,
    settings: Settings,
}

impl Site {
    /// Fails with a clause that names a file which cannot be read.
    pub fn new(folder: &Folder, service: &Service, with_references: bool) -> Result<Site, String> {
        let mut files = folder.contents().map_err(|refusal| refusal.cause)?;
        files.retain(|path, _| with_references || !is_reference(path));
        Ok(Site { files, settings: service.into() })
    }

    /// The files of the folder that anyone can read on the site.
    pub fn published(&self) -> Vec<&str> {
        self.files.keys().map(String::as_str).collect()
    }

    pub fn references(&self) -> usize {
        self.files.keys().filter(|path| is_reference(path)).count()
    }

    /// Each file to put on the host, by its path. [`CONTENTS_FILE`] is the first.
    pub fn files(&self, checker: Vec<u8>) -> Vec<(String, Vec<u8>)> {
        let mut files = vec![(CONTENTS_FILE.into(), json::line(self).into_bytes()), (CHECKER_FILE.into(), checker)];
        for name in assets::names() {
            let text = assets::text(&name).unwrap_or_default();
            let text = if name == "index.html" { index(&text) } else { text };
            files.push((name.into_owned(), text.into_bytes()));
        }
        files
    }
}

fn is_reference(path: &str) -> bool {
    path.split('/').rev().skip(1).any(|folder| folder == REFERENCES)
}

fn index(page: &str) -> String {
    page.replace(r#"<meta name="style-nonce" nonce="STYLE_NONCE">"#, HEAD)
        .replace("<body>", &format!("<body>{WAITING}"))
}
