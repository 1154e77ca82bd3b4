//! The tasks of `temper check`, which run on the pool: reading a file, and answering one of its commands.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Arguments;
use super::files::Files;
use super::headlines::{Headlines, Position};
use crate::answer::Outcome;
use crate::api::{self, Exports, Input, Pending, Queue, Service, Setting};
use crate::budget::{Budget, Cancel};
use crate::cli::common::{Format, Status, style_of};
use crate::instance::Instance;
use crate::model::{Loaded, Model};
use crate::report::drawing::Album;
use crate::report::drawing::theme::Theme;
use crate::report::junit::Case;
use crate::report::{self, Checked, Style, Times, json};
use crate::solve::Verdict;
use crate::source::{Code, Diagnostic, Sources};
use crate::web::{Exhibited, Shown};

/// What all tasks of one run share.
pub struct Batch {
    pub arguments: Arc<Arguments>,
    pub inputs: Vec<Input>,
    pub files: Files,
    pub service: Service,
    pub exports: Exports,
    pub style: Style,
    pub headlines: Headlines,
    /// Thrown once a file has changed. The results are then about a text that is gone, and none is shown.
    pub stale: Cancel,
    /// For each input, the path after which its exports are named.
    pub export_names: Vec<PathBuf>,
    /// The values of `--command` that have matched in some file.
    matched: Mutex<BTreeSet<String>>,
}

/// A file that has been read.
pub struct Selected {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Its model, and the indices of the commands that are to run. `None` after an error.
    pub commands: Option<(Model, Vec<usize>)>,
}

/// A file that has been read, and whose commands are under way.
#[derive(Default)]
pub struct Opened {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Each with its title.
    pub commands: Vec<(Position, String, Pending<Answered>)>,
    /// The warnings about the model as a whole, and for `--html` their traces.
    pub slips: Option<Pending<(Vec<Diagnostic>, Vec<Exhibited>)>>,
    /// The look of its pictures.
    pub theme: Arc<Theme>,
}

pub struct Answered {
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
    pub report: Report,
    /// For `--html`, with the plain text.
    pub shown: Option<(Shown, String)>,
    /// For `--junit`.
    pub case: Option<Case>,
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
    pub fn new(arguments: &Arc<Arguments>, paths: &[PathBuf], service: Service, files: Files) -> Batch {
        let inputs = api::inputs(paths);
        Batch {
            arguments: arguments.clone(),
            export_names: inputs.iter().map(|input| files.for_exports(&input.path)).collect(),
            inputs,
            files,
            service,
            exports: arguments.exports(),
            style: style_of(&std::io::stdout()),
            headlines: Headlines::default(),
            stale: Cancel::default(),
            matched: Mutex::default(),
        }
    }

    /// Whether the text must say which file a result is about.
    pub fn has_headings(&self) -> bool {
        self.inputs.len() > 1 || self.inputs.iter().any(|input| !input.is_named)
    }

    pub fn select(&self, input: &Input) -> Selected {
        if let Some(why) = &input.refusal {
            return Selected { sources: Sources::default(), diagnostics: vec![why.clone()], commands: None };
        }
        let overrides = self.arguments.overrides();
        let Loaded { sources, mut diagnostics, model } = self.service.load_with(&input.path, &self.files, &overrides);
        let Some(model) = model else { return Selected { sources, diagnostics, commands: None } };
        let indices = match overrides.formulas.len() {
            0 => self.matching(&model, input),
            added => Ok((model.commands.len() - added..model.commands.len()).collect()),
        };
        let commands = indices.map_err(|error| diagnostics.push(error)).ok().map(|indices| (model, indices));
        Selected { sources, diagnostics, commands }
    }

    /// A named file must have each command that is asked for. In a folder it is enough that some file has it.
    fn matching(&self, model: &Model, input: &Input) -> Result<Vec<usize>, Diagnostic> {
        let asked = &self.arguments.command;
        let matches = |selector: &&String| api::select(model, std::slice::from_ref(selector)).is_ok();
        let matching: Vec<String> = asked.iter().filter(matches).cloned().collect();
        self.matched.lock().unwrap_or_else(PoisonError::into_inner).extend(matching.iter().cloned());
        if input.is_named || asked.is_empty() {
            return api::select(model, asked);
        }
        if matching.is_empty() { Ok(Vec::new()) } else { api::select(model, &matching) }
    }

    /// Once all files have been read: the error for a `--command` that no file of a folder has.
    pub fn unmatched(&self) -> Option<Diagnostic> {
        if self.inputs.iter().any(|input| input.is_named) {
            return None;
        }
        let matched = self.matched.lock().unwrap_or_else(PoisonError::into_inner);
        let selector = self.arguments.command.iter().find(|&selector| !matched.contains(selector))?;
        Some(Diagnostic::error(Code::NoSuchCommand, format!("no command of any model matches `{selector}`")))
    }

    pub fn submit_files(self: &Arc<Batch>, queue: &Queue) -> Vec<Pending<Opened>> {
        let submit = |file| {
            let batch = self.clone();
            let for_commands = queue.clone();
            queue.submit((file, 0), move || batch.open(file, &for_commands))
        };
        (0..self.inputs.len()).map(submit).collect()
    }

    fn open(self: Arc<Batch>, file: usize, queue: &Queue) -> Opened {
        let start = Instant::now();
        let Selected { sources, diagnostics, commands } = self.select(&self.inputs[file]);
        let parsing = start.elapsed();
        let mut opened = Opened { sources, diagnostics, ..Opened::default() };
        let Some((model, selected)) = commands.filter(|(_, selected)| !selected.is_empty()) else { return opened };
        if self.arguments.draws() {
            let (theme, warnings) =
                api::theme::of_model(&self.inputs[file].path, self.arguments.exports.theme.as_deref(), &self.files);
            opened.theme = Arc::new(theme);
            opened.diagnostics.extend(warnings);
        }
        let model = Arc::new(model);
        let batch = self.clone();
        let audited = model.clone();
        let theme = opened.theme.clone();
        opened.slips = Some(queue.submit((file, 0), move || batch.slips(&audited, &theme)));
        let has_siblings = selected.len() > 1;
        for index in selected {
            let title = report::title(&model.commands[index]);
            let batch = self.clone();
            let model = model.clone();
            let theme = opened.theme.clone();
            let work = move || {
                let setting = Setting { inputs: &batch.export_names, file, has_siblings };
                batch.answer(model, index, parsing, &theme, &setting)
            };
            opened.commands.push(((file, index), title, queue.submit((file, 1 + index), work)));
        }
        opened
    }

    fn slips(&self, model: &Model, theme: &Theme) -> (Vec<Diagnostic>, Vec<Exhibited>) {
        let slips = self.service.illustrated_slips(model);
        let draw = |instance: &Instance, over: &[String]| self.album(model, instance, theme, over);
        let exhibits = Exhibited::of_slips(model, &slips, self.service.request.no_overflow, &draw);
        (slips.diagnostics, exhibits)
    }

    /// The pictures of a warning's trace, projected over these signatures. Without them it still has its tables.
    fn album(&self, model: &Model, instance: &Instance, theme: &Theme, over: &[String]) -> Option<Album> {
        self.service.album(model, instance, &Theme { project: Some(over.to_vec()), ..theme.clone() }).ok()
    }

    fn answer(&self, model: Arc<Model>, index: usize, parsing: Duration, theme: &Theme, setting: &Setting) -> Answered {
        let start = Instant::now();
        let tell = |outcome: &Outcome| {
            if self.arguments.options.format == Format::Text && !self.stale.is_cancelled() {
                let checked = Checked::new(&model, index, outcome, &self.service.request);
                self.headlines.offer((setting.file, index), report::headline(checked, self.style));
            }
        };
        let outcome = self.service.check_telling(&model, index, tell);
        let times = Times { parsing, total: start.elapsed() };
        let budget = self.service.report_budget(times.total);
        let mut result = Unprinted { model, index, outcome, times, exports: Vec::new() };

        let mut exported = self.service.export(&self.exports, self.checked(&result, &budget), theme, setting);
        let albums = self.exports.html.as_ref().map(|_| self.service.albums(self.checked(&result, &budget), theme));
        let albums = albums.transpose().unwrap_or_else(|bug| {
            exported.diagnostics.push(bug.diagnostic("a picture"));
            None
        });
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
        let show = || {
            let exhibits = Exhibited::of_command(checked, &|it, over| self.album(checked.model, it, theme, over));
            let shown = Shown::new(checked).with_pictures(albums).with_exhibits(exhibits);
            (shown, report::command_text(checked, true, Style::Plain))
        };
        let shown = self.exports.html.is_some().then(show);
        let details = !self.arguments.verdict_only;
        let case = self.exports.junit.is_some().then(|| Case::of_command(checked, details, times.total));
        let diagnostics = result.outcome.diagnostics.clone();
        let report = match self.arguments.options.format {
            Format::Json => Report::Json(Box::new(json::command(checked))),
            Format::Text => Report::Text(Box::new(result)),
        };
        Answered { status, diagnostics, report, shown, case }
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
