//! The page's files, embedded in the binary: all of `page/`, and the editor's bundle.

use std::borrow::Cow;

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "src/web/page"]
struct Page;

/// In `page/` this file lists what the bundle is to hold. The page gets the bundle in its place.
const BUNDLE_NAME: &str = "editor/codemirror.js";
/// Empty if the build could not make it.
const BUNDLE: &str = include_str!(concat!(env!("OUT_DIR"), "/codemirror.js"));

/// Whether the page edits in CodeMirror, and not in a plain text area.
pub fn has_full_editor() -> bool {
    !BUNDLE.is_empty()
}

/// The names of the files that a browser may ask for, with `/` between their parts.
pub fn names() -> impl Iterator<Item = Cow<'static, str>> {
    Page::iter().filter(|name| !name.ends_with(".d.ts") && (name != BUNDLE_NAME || has_full_editor()))
}

pub fn text(name: &str) -> Option<String> {
    let name = names().find(|known| known == name)?;
    if name == BUNDLE_NAME {
        return Some(BUNDLE.to_owned());
    }
    Some(String::from_utf8_lossy(&Page::get(&name)?.data).into_owned())
}
