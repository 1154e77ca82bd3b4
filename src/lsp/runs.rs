//! Runs commands on threads of their own, reports their progress, and keeps their answers with the text that gave them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use ls_types::notification::Progress;
use ls_types::request::WorkDoneProgressCreate;
use ls_types::{
    MessageType, ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd, WorkDoneProgressReport,
};
use lsp_server::{ErrorCode, RequestId};
use serde_json::{Value, json};

use super::Event;
use super::client::{Client, Failure, Reply};
use super::server::Server;
use crate::api::{Halt, Service, Slots};
use crate::budget::Cancel;
use crate::explain::Core;
use crate::model::Model;
use crate::report::{self, Checked, Style};
use crate::solve::Verdict;
use crate::source::{Diagnostic, Span};

/// How many commands are solved at once. The others wait.
const MAX_RUNNING: usize = 4;
/// How long the server waits at its end for solvers to clean up.
const PATIENCE: Duration = Duration::from_secs(2);

/// What a command gave.
pub struct Answer {
    /// That of its run.
    pub number: u64,
    verdict: Verdict,
    pub as_hoped: Option<bool>,
    /// The verdict in words.
    pub summary: String,
    /// All that `temper check` prints.
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
    /// The places of its unsat core, each with what to say there.
    pub core: Vec<(Span, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Asked,
    RequestCancelled,
    TextChanged,
}

pub struct Run {
    pub path: PathBuf,
    pub index: usize,
    /// It is answered when the run ends.
    pub request: RequestId,
    pub token: Option<ProgressToken>,
    title: String,
    cancel: Cancel,
    stopped: Option<Stop>,
    started: Instant,
    seconds_reported: u64,
}

pub struct Finished {
    number: u64,
    answer: Result<Answer, Halt>,
}

pub struct Runs {
    under_way: BTreeMap<u64, Run>,
    started: u64,
    slots: Arc<Slots>,
    events: Sender<Event>,
}

impl Runs {
    pub fn new(events: Sender<Event>) -> Runs {
        Runs { under_way: BTreeMap::new(), started: 0, slots: Arc::new(Slots::new(MAX_RUNNING)), events }
    }

    pub fn is_running(&self, path: &Path, index: usize) -> bool {
        self.under_way.values().any(|run| run.path == path && run.index == index && run.stopped.is_none())
    }

    /// Whatever a stopped run still finds is dropped.
    pub fn stop(&mut self, reason: Stop, is_meant: impl Fn(&Run) -> bool) {
        for run in self.under_way.values_mut().filter(|run| is_meant(run)) {
            run.cancel.cancel();
            run.stopped.get_or_insert(reason);
        }
    }
}

impl Server {
    pub fn start_run(
        &mut self,
        path: &Path,
        index: usize,
        request: RequestId,
        token: Option<ProgressToken>,
    ) -> Reply<()> {
        let model =
            self.checks[path].model.clone().ok_or_else(|| Failure::refused("the model has errors; fix them first"))?;
        let command =
            model.commands.get(index).ok_or_else(|| Failure::refused("the file no longer has that command"))?;
        let title = report::title(command);
        if self.runs.is_running(path, index) {
            return Err(Failure::refused(format!("`{title}` is running already")));
        }

        self.runs.started += 1;
        let number = self.runs.started;
        let cancel = Cancel::default();
        let service = self.service.stopped_by(&cancel);
        let slots = self.runs.slots.clone();
        let events = self.runs.events.clone();
        let work = move || {
            let answer = slots.run(&service.request.cancel, || answer(&service, &model, index, number));
            // Nobody listens once the session has ended.
            let _ = events.send(Event::Finished(Finished { number, answer }));
        };
        let thread = std::thread::Builder::new().spawn(work);
        thread.map_err(|error| Failure::refused(format!("cannot start a thread: {error}")))?;

        let token = token.or_else(|| self.new_token(number));
        let begin = WorkDoneProgressBegin { title: title.clone(), cancellable: Some(true), ..Default::default() };
        progress(&mut self.client, token.as_ref(), WorkDoneProgress::Begin(begin));
        let path = path.to_owned();
        let started = Instant::now();
        let run = Run { path, index, request, token, title, cancel, stopped: None, started, seconds_reported: 0 };
        self.runs.under_way.insert(number, run);
        self.refresh_lenses();
        Ok(())
    }

    fn new_token(&mut self, number: u64) -> Option<ProgressToken> {
        let token = self.client.can.progress.then(|| ProgressToken::String(format!("temper/{number}")))?;
        self.client.request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: token.clone() });
        Some(token)
    }

    /// Tells how long each run has lasted, once a second.
    pub fn report_progress(&mut self) {
        for run in self.runs.under_way.values_mut() {
            let seconds = run.started.elapsed().as_secs();
            if seconds > std::mem::replace(&mut run.seconds_reported, seconds) {
                let report = WorkDoneProgressReport { message: Some(format!("{seconds} s")), ..Default::default() };
                progress(&mut self.client, run.token.as_ref(), WorkDoneProgress::Report(report));
            }
        }
    }

    pub fn finish_run(&mut self, Finished { number, answer }: Finished) {
        let Some(run) = self.runs.under_way.remove(&number) else { return };
        let (kind, summary, reply) = match (run.stopped, answer) {
            (Some(Stop::RequestCancelled), _) => {
                (MessageType::INFO, "stopped".to_owned(), Err(Failure::new(ErrorCode::RequestCanceled, "stopped")))
            }
            (Some(Stop::Asked), _) => (MessageType::INFO, "stopped".to_owned(), Ok(Value::Null)),
            (Some(Stop::TextChanged), _) => {
                (MessageType::INFO, "stopped, because the text changed".to_owned(), Ok(Value::Null))
            }
            (None, Err(halt)) => (MessageType::ERROR, halt.to_string(), Err(Failure::refused(halt))),
            (None, Ok(answer)) => {
                let kind = if answer.as_hoped == Some(true) { MessageType::INFO } else { MessageType::WARNING };
                let told =
                    (kind, answer.summary.clone(), Ok(json!({ "verdict": answer.verdict, "text": answer.text })));
                // A run is stopped when its check is dropped, so this is the check that it was started from.
                if let Some(check) = self.checks.get_mut(&run.path) {
                    check.answers.insert(run.index, answer);
                }
                self.publish(std::slice::from_ref(&run.path));
                told
            }
        };
        self.client.tell(kind, format!("{}: {summary}", run.title));
        progress(
            &mut self.client,
            run.token.as_ref(),
            WorkDoneProgress::End(WorkDoneProgressEnd { message: Some(summary) }),
        );
        self.refresh_lenses();
        self.client.respond(run.request, reply);
    }

    pub fn stop_runs(&mut self) {
        self.runs.stop(Stop::Asked, |_| true);
        self.runs.slots.stop_all(PATIENCE);
    }
}

fn progress(client: &mut Client, token: Option<&ProgressToken>, news: WorkDoneProgress) {
    if let Some(token) = token {
        client.notify::<Progress>(ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(news) });
    }
}

fn answer(service: &Service, model: &Model, index: usize, number: u64) -> Answer {
    let outcome = service.check(model, index);
    let slips = service.slips(model);
    let checked = Checked::new(model, index, &outcome, &service.request);
    let command = checked.command();
    let text =
        report::command_text(checked, true, Style::Plain) + &report::diagnostics(&model.sources, &slips, Style::Plain);
    let on_its_line = |diagnostic: &Diagnostic| match diagnostic.span {
        Some(span) if !model.sources.in_library(span) => diagnostic.clone(),
        _ => diagnostic.clone().at(command.span),
    };
    Answer {
        number,
        verdict: outcome.verdict,
        as_hoped: checked.as_hoped(),
        summary: report::answer(checked),
        text: report::inert(&text, Style::Plain),
        diagnostics: outcome.diagnostics.iter().map(on_its_line).chain(slips).collect(),
        core: outcome.core.as_ref().map(|core| core_marks(core, &report::title(command))).unwrap_or_default(),
    }
}

fn core_marks(core: &Core, title: &str) -> Vec<(Span, String)> {
    let heading = report::core_heading(core);
    let members =
        core.members.iter().map(|member| (member.span, format!("this is in the core of `{title}`\n{heading}")));
    let sure = core.given.iter().filter(|given| !given.is_doubtful);
    members
        .chain(sure.map(|given| (given.span, format!("the core of `{title}` depends on this: {}", given.text))))
        .collect()
}
