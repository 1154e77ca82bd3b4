//! The routes by which the editor asks the language service: hover, definition, completion and formatting.
//!
//! They work on a model with errors too. The page counts offsets in UTF-16 units, and the service in bytes.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::buffers::Buffers;
use super::folder::require_name;
use super::models::{Draft, Models, has_errors};
use super::reply::Reply;
use crate::api::{Bug, Halt};
use crate::assist::{self, Analysis};
use crate::budget::Cancel;
use crate::report::json;

/// A place in the main file of a model.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Caret {
    #[serde(flatten)]
    draft: Draft,
    /// How many UTF-16 units lie before it.
    offset: usize,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Format {
    path: PathBuf,
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hover {
    place: json::Place,
    meanings: Vec<Description>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Description {
    declaration: String,
    detail: String,
    comment: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Definition {
    place: json::Place,
    /// The text of the file that it lies in.
    source: String,
    library: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Completions {
    replaces: json::Place,
    /// The best first.
    items: Vec<Completion>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Completion {
    label: String,
    kind: assist::Kind,
    detail: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Formatted {
    text: String,
}

impl Models {
    pub fn hover(&self, caret: Caret, cancel: &Cancel) -> Reply<Option<Hover>> {
        self.at(&caret, cancel, |analysis, offset| {
            let describe = |it: assist::Description| Description {
                declaration: it.declaration,
                detail: it.detail,
                comment: it.comment,
            };
            Ok(self.service.hover(analysis, offset)?.map(|hover| Hover {
                place: json::place(analysis.sources(), hover.span),
                meanings: hover.meanings.into_iter().map(describe).collect(),
            }))
        })
    }

    /// The first, if the name has several meanings there.
    pub fn definition(&self, caret: Caret, cancel: &Cancel) -> Reply<Option<Definition>> {
        self.at(&caret, cancel, |analysis, offset| {
            let sources = analysis.sources();
            Ok(self.service.definition(analysis, offset)?.first().map(|&span| Definition {
                place: json::place(sources, span),
                source: sources.file(span.file).text.clone(),
                library: sources.in_library(span),
            }))
        })
    }

    pub fn complete(&self, caret: Caret, cancel: &Cancel) -> Reply<Completions> {
        self.at(&caret, cancel, |analysis, offset| {
            let found = self.service.complete(analysis, offset)?;
            let items =
                found.items.into_iter().map(|it| Completion { label: it.label, kind: it.kind, detail: it.detail });
            Ok(Completions { replaces: json::place(analysis.sources(), found.replaces), items: items.collect() })
        })
    }

    pub fn format(&self, Format { path, text }: Format, cancel: &Cancel) -> Reply<Formatted> {
        require_name(&path, &path)?;
        self.reads.run(cancel, || {
            let edits = self.service.format(&path, &text).map_err(|rejected| has_errors(&rejected.diagnostics))?;
            Ok(Formatted { text: assist::apply(&text, &edits) })
        })?
    }

    /// Hands the work what is known of the model, and the caret's offset in bytes.
    fn at<T: Send>(
        &self,
        caret: &Caret,
        cancel: &Cancel,
        work: impl FnOnce(&Analysis, u32) -> Result<T, Bug> + Send,
    ) -> Reply<T> {
        let buffers = Buffers::new(&self.folder, &caret.draft)?;
        let answer = self.reads.run(cancel, || {
            let analysis = self.service.analyse(&caret.draft.path, &buffers)?;
            work(&analysis, byte_offset(&analysis.sources().file(assist::MAIN).text, caret.offset))
        })?;
        Ok(answer.map_err(Halt::Failed)?)
    }
}

/// The first boundary of a character that has this many UTF-16 units before it, or else the end.
fn byte_offset(text: &str, units: usize) -> u32 {
    let mut passed = 0;
    for (offset, character) in text.char_indices() {
        if passed >= units {
            return offset as u32;
        }
        passed += character.len_utf16();
    }
    text.len() as u32
}
