//! The commands of a model as they are written, with none of them run.

use serde::Serialize;

use super::style::padded;
use super::{json, title};
use crate::model::{CommandKind, Model};

#[derive(Serialize)]
pub struct File {
    pub file: String,
    pub diagnostics: Vec<json::Diagnostic>,
    pub commands: Vec<Listed>,
}

#[derive(Serialize)]
pub struct Listed {
    index: usize,
    kind: CommandKind,
    label: String,
    line: usize,
    expect: Option<u8>,
    /// As a command states them, such as `for 4 but 2 Key`.
    scope: String,
    #[serde(skip)]
    title: String,
}

impl Listed {
    pub fn new(model: &Model, index: usize) -> Listed {
        let command = &model.commands[index];
        Listed {
            index,
            kind: command.kind,
            label: command.label.clone(),
            line: model.sources.position(command.span).line,
            expect: command.expect.map(u8::from),
            scope: command.scopes.written_text(model),
            title: title(command),
        }
    }
}

/// A line for each command.
pub fn text(commands: &[Listed]) -> String {
    let mut text = String::new();
    for Listed { index, line, expect, scope, title, .. } in commands {
        let expect = expect.map_or(String::new(), |expect| format!(" expect {expect}"));
        text +=
            &format!("{index:>3}  {}  {title} {scope}{expect}\n", padded(&format!("line {line}"), "line 1000".len()));
    }
    text
}
