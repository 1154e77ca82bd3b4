//! The page's files, embedded in the binary.

use super::http::{Response, STYLE_NONCE, Status};

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// Each file's name and text.
pub type Files = &'static [(&'static str, &'static str)];

/// What shows a result, in the workbench and in an exported file.
#[rustfmt::skip]
pub const RESULTS: Files = embed![
    "base.css", "source.css", "results.css", "pictures.css",
    "bars.js", "chocolate.js", "dom.js", "evaluator.js", "frame.js", "graph.js", "highlight.js", "instance.js",
    "keywords.js", "layout.js", "reasons.js", "result.js", "source.js", "tables.js", "theme.js",
];

pub const HANDOUT: Files = embed!["handout.js"];

#[rustfmt::skip]
const WORKBENCH: Files = embed![
    "index.html", "icon.svg", "workbench.css", "claims.css", "play.css",
    "activity.js", "advice.js", "api.js", "board.js", "claim-form.js", "claims.js", "commands.js", "dialogs.js",
    "diff.js", "drafts.js", "duel.js", "file-view.js", "files.js", "folder.js", "jobs.js", "keys.js", "main.js",
    "model-file.js", "panel.js", "play.js", "reader.js", "splitter.js", "steady.js", "verification.js", "workbench.js",
    "editor/alloy.js", "editor/assist.js", "editor/editor.css", "editor/editor.js", "editor/full.js",
    "editor/indent.js", "editor/marks.js", "editor/plain.js", "editor/sight.js", "editor/undo.js",
];

/// Empty if the build could not make it.
const CODEMIRROR: &str = include_str!(concat!(env!("OUT_DIR"), "/codemirror.js"));
const BUNDLED: Files = if CODEMIRROR.is_empty() { &[] } else { &[("editor/codemirror.js", CODEMIRROR)] };

/// Whether the page edits in CodeMirror, and not in a plain text area.
pub fn has_full_editor() -> bool {
    !BUNDLED.is_empty()
}

pub fn response(path: &str) -> Option<Response> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = RESULTS.iter().chain(WORKBENCH).chain(BUNDLED).find(|(name, _)| *name == wanted)?;
    let (media_type, body) = match name.rsplit_once('.')?.1 {
        "html" => ("text/html", text.replace("STYLE_NONCE", &STYLE_NONCE)),
        "css" => ("text/css", (*text).to_owned()),
        "svg" => ("image/svg+xml", (*text).to_owned()),
        _ => ("text/javascript", (*text).to_owned()),
    };
    Some(Response { status: Status::Ok, media_type, body })
}
