//! The page's files, embedded in the binary.

use super::http::{Response, Status};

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
    "api.js", "board.js", "claim-form.js", "claims.js", "commands.js", "duel.js", "editor.js", "files.js",
    "folder.js", "main.js", "play.js", "verification.js", "workbench.js",
];

pub fn response(path: &str) -> Option<Response> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = RESULTS.iter().chain(WORKBENCH).find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some(Response { status: Status::Ok, media_type, body: (*text).to_owned() })
}
