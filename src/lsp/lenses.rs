//! What can be done with a command: run it, stop it, and see its result.
//!
//! Each is a command of the server, so an editor needs no code of ours. Each is offered as a lens over the command, and
//! as a code action on it for editors that have no lenses.

use std::path::Path;

use ls_types::request::{CodeLensRefresh, ShowDocument};
use ls_types::{
    CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeLens, CodeLensParams, Command, ExecuteCommandParams,
    MessageType, Range, ShowDocumentParams, Uri,
};
use lsp_server::{ErrorCode, RequestId};
use serde_json::{Value, json};

use super::client::{Failure, Reply};
use super::runs::Stop;
use super::server::{Server, parse};
use crate::assist::{Kind, Symbol};

/// The arguments of each are the URI of an open file and the index of a command in it.
#[derive(Clone, Copy, strum::Display, strum::EnumString, strum::VariantNames)]
pub enum Action {
    #[strum(serialize = "temper.run")]
    Run,
    #[strum(serialize = "temper.stop")]
    Stop,
    #[strum(serialize = "temper.show")]
    Show,
}

impl Server {
    /// What is on offer for each command of a file, with the range of that command.
    fn offers(&self, uri: &Uri) -> Reply<Vec<(Range, Command)>> {
        let check = self.check(uri)?;
        let subject = self.subject(uri)?;
        let mut offers = Vec::new();
        let of_kind = |kind| subject.analysis.outline().filter(move |symbol| symbol.kind == kind);
        let mut commands: Vec<&Symbol> = of_kind(Kind::Command).collect();
        if commands.is_empty() {
            // The command that such a model is given has no text, so the first signature stands for it.
            commands.extend(of_kind(Kind::Signature).next());
        }
        for (index, symbol) in commands.into_iter().enumerate() {
            let mut offer = |title: String, action: Action| {
                let command = Command::new(title, action.to_string(), Some(vec![json!(uri), json!(index)]));
                offers.push((subject.text.range(symbol.whole), command));
            };
            match check.answers.get(&index) {
                _ if self.runs.is_running(&check.path, index) => offer("Stop".to_owned(), Action::Stop),
                Some(answer) => {
                    offer("Run again".to_owned(), Action::Run);
                    offer(format!("Show: {}", answer.summary), Action::Show);
                }
                None => offer("Run".to_owned(), Action::Run),
            }
        }
        Ok(offers)
    }

    pub fn lenses(&self, params: CodeLensParams) -> Reply<Vec<CodeLens>> {
        let lens = |(range, command): (Range, Command)| CodeLens {
            range: Range::new(range.start, range.start),
            command: Some(command),
            data: None,
        };
        Ok(self.offers(&params.text_document.uri)?.into_iter().map(lens).collect())
    }

    pub fn actions(&self, params: CodeActionParams) -> Reply<Vec<CodeActionOrCommand>> {
        let CodeActionParams { text_document, range: asked, context, .. } = params;
        let mut actions = Vec::new();
        if context.only.as_ref().is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX)) {
            actions.extend(self.fixes(&text_document.uri, asked).into_iter().map(CodeActionOrCommand::CodeAction));
        }
        for (range, command) in self.offers(&text_document.uri)? {
            if context.only.is_none() && (range.start.line..=range.end.line).contains(&asked.start.line) {
                actions.push(CodeActionOrCommand::Command(command));
            }
        }
        Ok(actions)
    }

    pub fn refresh_lenses(&mut self) {
        if self.client.can.refreshes_lenses {
            self.client.request::<CodeLensRefresh>(());
        }
    }

    /// `None` if the answer comes once a run has ended.
    pub fn execute(&mut self, request: RequestId, params: ExecuteCommandParams) -> Reply<Option<Value>> {
        let unknown = |_| Failure::new(ErrorCode::InvalidParams, format!("there is no command `{}`", params.command));
        let action: Action = params.command.parse().map_err(unknown)?;
        let (uri, index): (Uri, usize) = parse(Value::Array(params.arguments))?;
        let path = self.check(&uri)?.path.clone();
        match action {
            Action::Run => {
                self.start_run(&path, index, request, params.work_done_progress_params.work_done_token)?;
                return Ok(None);
            }
            Action::Stop => self.runs.stop(Stop::Asked, |run| run.path == path && run.index == index),
            Action::Show => self.show(&path, index)?,
        }
        Ok(Some(Value::Null))
    }

    fn show(&mut self, path: &Path, index: usize) -> Reply<()> {
        let stale = || Failure::refused("the command has not been run since the text changed");
        let answer = self.checks[path].answers.get(&index).ok_or_else(stale)?;
        // Each run has a file of its own, since an editor may go on showing the old text of one that it has open.
        let name = format!("{}-{}.txt", path.file_stem().unwrap_or_default().display(), answer.number);
        let file = self.scratch.write(Path::new(&name), &answer.text).map_err(Failure::refused)?;
        match Uri::from_file_path(&file).filter(|_| self.client.can.shows_documents) {
            Some(uri) => {
                let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
                self.client.request::<ShowDocument>(params);
            }
            None => self.client.tell(MessageType::INFO, format!("the result is in {}", file.display())),
        }
        Ok(())
    }
}
