//! The tasks of `temper check`, which run on the pool: reading a file, and answering one of its commands.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Arguments;
use crate::answer::Outcome;
use crate::api::{Exports, Pending, Queue, Service, Setting, select};
use crate::budget::Budget;
use crate::cli::common::{Format, Status};
use crate::model::{Loaded, Model};
use crate::report::{self, Checked, Style, Times, json};
use crate::solve::Verdict;
use crate::source::{Diagnostic, Disk, Sources};
use crate::web::Shown;

/// What all tasks of one run share.
pub struct Batch {
    pub arguments: Arguments,
    pub service: Service,
    pub exports: Exports,
    pub style: Style,
}

/// A file that has been read, and whose commands are under way.
#[derive(Default)]
pub struct Opened {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Each with its title.
    pub commands: Vec<(String, Pending<Answered>)>,
    /// The warnings about the model as a whole.
    pub slips: Option<Pending<Vec<Diagnostic>>>,
}

pub struct Answered {
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
    pub report: Report,
    /// For `--html`, with the plain text.
    pub shown: Option<(Shown, String)>,
}

pub enum Report {
    /// The text waits for those of the earlier commands, so as not to repeat their warnings.
    Text(Box<Unprinted>),
    Json(Box<json::Command>),
}

pub struct Unprinted {
    model: Arc<Model>,
    index: usize,
    outcome: Outcome,
    times: Times,
    exports: Vec<String>,
}

impl Batch {
    pub fn submit_files(self: &Arc<Batch>, queue: &Queue) -> Vec<Pending<Opened>> {
        let submit = |file| {
            let batch = self.clone();
            let for_commands = queue.clone();
            queue.submit((file, 0), move || batch.open(file, &for_commands))
        };
        (0..self.arguments.files.len()).map(submit).collect()
    }

    fn open(self: Arc<Batch>, file: usize, queue: &Queue) -> Opened {
        let start = Instant::now();
        let Loaded { sources, diagnostics, model } = self.service.load(&self.arguments.files[file], &Disk);
        let parsing = start.elapsed();
        let mut opened = Opened { sources, diagnostics, ..Opened::default() };
        let Some(model) = model.map(Arc::new) else { return opened };
        let selected = match select(&model, &self.arguments.command) {
            Ok(selected) => selected,
            Err(error) => {
                opened.diagnostics.push(error);
                return opened;
            }
        };
        let service = self.service.clone();
        let audited = model.clone();
        opened.slips = Some(queue.submit((file, 0), move || service.slips(&audited)));
        let has_siblings = selected.len() > 1;
        for index in selected {
            let title = report::title(&model.commands[index]);
            let batch = self.clone();
            let model = model.clone();
            let work = move || {
                let setting = Setting { inputs: &batch.arguments.files, file, has_siblings };
                batch.answer(model, index, parsing, &setting)
            };
            opened.commands.push((title, queue.submit((file, 1 + index), work)));
        }
        opened
    }

    fn answer(&self, model: Arc<Model>, index: usize, parsing: Duration, setting: &Setting) -> Answered {
        let start = Instant::now();
        let outcome = self.service.check(&model, index);
        let times = Times { parsing, total: start.elapsed() };
        let budget = self.service.report_budget(times.total);
        let mut result = Unprinted { model, index, outcome, times, exports: Vec::new() };

        let exported = self.service.export(&self.exports, self.checked(&result, &budget), setting);
        let export_failed = exported.diagnostics.iter().any(Diagnostic::is_error);
        result.outcome.diagnostics.extend(exported.diagnostics);
        result.exports = exported.paths;

        let checked = self.checked(&result, &budget);
        let status = match checked.as_hoped() {
            _ if export_failed || result.outcome.verdict == Verdict::Error => Status::Error,
            Some(true) => Status::AsHoped,
            Some(false) => Status::NotAsHoped,
            None => Status::NoAnswer,
        };
        let show = || (Shown::new(checked), report::command_text(checked, true, Style::Plain));
        let shown = self.exports.html.is_some().then(show);
        let diagnostics = result.outcome.diagnostics.clone();
        let report = match self.arguments.options.format {
            Format::Json => Report::Json(Box::new(json::command(checked))),
            Format::Text => Report::Text(Box::new(result)),
        };
        Answered { status, diagnostics, report, shown }
    }

    /// `told` holds the warnings of the file's earlier commands.
    pub fn text(&self, result: &Unprinted, told: &[Diagnostic]) -> String {
        let budget = self.service.report_budget(result.times.total);
        report::command_text(
            Checked { told, ..self.checked(result, &budget) },
            !self.arguments.verdict_only,
            self.style,
        )
    }

    fn checked<'a>(&self, result: &'a Unprinted, budget: &'a Budget) -> Checked<'a> {
        let Unprinted { model, index, outcome, times, exports } = result;
        Checked {
            times: self.arguments.stats.then_some(*times),
            exports,
            budget: Some(budget),
            ..Checked::new(model, *index, outcome, &self.service.request)
        }
    }
}
