//! `temper check`: runs the commands of models, in parallel, and reports on them in order.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;

use super::common::{self, Format, Progress, Status};
use super::export::{Exports, Setting};
use super::options::{ModelOptions, style_of};
use super::pool::{Pending, Pool, Queue};
use super::select::select;
use crate::analysis::{self, Cores, Outcome, Request, SolverChoice, Verdict};
use crate::model::{Loaded, Model};
use crate::report::{self, Checked, Style, Tally, Times, json};
use crate::source::{Code, Diagnostic, Severity, Sources};
use crate::web::{Handout, Shown};

#[derive(Args)]
pub struct Arguments {
    /// Alloy models (.als, or Markdown)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run only the commands with this name, glob or index (from 0); may be repeated
    #[arg(long, short, value_name = "NAME|GLOB|INDEX")]
    command: Vec<String>,
    /// Skip cores and audits, and print no instances as text
    #[arg(long)]
    verdict_only: bool,
    /// Find an unsat core also for a check that holds
    #[arg(long, conflicts_with = "verdict_only")]
    core: bool,
    /// Exit with status 1 if there is a warning that no `// temper: allow CODE` comment silences
    #[arg(long)]
    deny_warnings: bool,
    /// Run each command at smaller and larger scopes too, and warn where the verdict flips
    #[arg(long)]
    sweep: bool,
    /// Look for up to N different instances of each command
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroUsize>,
    /// Have the solver's proof checked when there is no instance (solves with varisat)
    #[arg(long)]
    certify: bool,
    /// Try to prove commands with `1.. steps` for traces of every length, instead of answering `unknown`
    #[arg(long, conflicts_with = "certify")]
    prove: bool,
    /// Report times and the size of each formula
    #[arg(long)]
    stats: bool,
    /// Run at most N commands at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    options: ModelOptions,
    #[command(flatten)]
    exports: Exports,
}

pub fn run(arguments: Arguments) -> Status {
    if arguments.certify && !matches!(arguments.options.solver, SolverChoice::Auto | SolverChoice::Varisat) {
        return common::fail("--certify checks the proofs of varisat only, so it cannot go with that --solver");
    }
    if let Err(message) = arguments.exports.validate(&arguments.files) {
        return common::fail(message);
    }
    let request = Request {
        cores: match (arguments.verdict_only, arguments.core) {
            (true, _) => Cores::Never,
            (false, true) => Cores::Always,
            (false, false) => Cores::ForRuns,
        },
        repeat: arguments.repeat.map_or(1, NonZeroUsize::get),
        certify: arguments.certify,
        prove: arguments.prove,
        audits: !arguments.verdict_only,
        shrink: !arguments.verdict_only,
        sweep: arguments.sweep,
        ..arguments.options.request()
    };
    let pool = Pool::new(arguments.jobs);
    let job = Arc::new(Job { arguments, request, style: style_of(&std::io::stdout()) });
    let submit = |file| {
        let (job, queue) = (job.clone(), pool.queue.clone());
        pool.queue.submit((file, 0), move || job.open(file, &queue))
    };
    let files: Vec<Pending<Opened>> = (0..job.arguments.files.len()).map(submit).collect();
    let mut printer =
        Printer { job: &job, pool, tally: Tally::default(), status: Status::AsHoped, handouts: Vec::new() };
    files.into_iter().enumerate().for_each(|(file, pending)| printer.file(file, pending));
    if job.arguments.options.format == Format::Text {
        common::print(printer.tally.text(job.style));
    }
    if let Err(message) = job.arguments.exports.write_html(&printer.handouts) {
        return common::fail(message);
    }
    match printer.tally.warnings {
        1.. if job.arguments.deny_warnings => printer.status.max(Status::NotAsHoped),
        _ => printer.status,
    }
}

fn count_warnings(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().filter(|it| it.severity == Severity::Warning && !it.is_about_limits()).count()
}

/// What all tasks share.
struct Job {
    arguments: Arguments,
    request: Request,
    style: Style,
}

/// A file that has been read, and whose commands are under way.
#[derive(Default)]
struct Opened {
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    /// Each with its title.
    commands: Vec<(String, Pending<Answered>)>,
}

struct Answered {
    status: Status,
    warnings: usize,
    report: Report,
    /// For `--html`, with the plain text.
    shown: Option<(Shown, String)>,
}

enum Report {
    /// The text waits for those of the earlier commands, so as not to repeat their warnings.
    Text(Box<Unprinted>),
    Json(Box<json::Command>),
}

struct Unprinted {
    model: Arc<Model>,
    index: usize,
    outcome: Outcome,
    times: Option<Times>,
    exports: Vec<String>,
}

impl Job {
    fn open(self: Arc<Job>, file: usize, queue: &Queue) -> Opened {
        let start = Instant::now();
        let Loaded { sources, diagnostics, model } = self.arguments.options.load(&self.arguments.files[file]);
        let parsing = start.elapsed();
        let mut opened = Opened { sources, diagnostics, commands: Vec::new() };
        let Some(model) = model.map(Arc::new) else { return opened };
        analysis::silence(&model, None, &mut opened.diagnostics);
        let selected = select(&model, &self.arguments.command).map_err(|error| opened.diagnostics.push(error));
        let selected = selected.unwrap_or_default();
        for &index in &selected {
            let (job, model, has_siblings) = (self.clone(), model.clone(), selected.len() > 1);
            let title = report::title(&model.commands[index]);
            let work = move || {
                let setting = Setting { inputs: &job.arguments.files, file, has_siblings };
                job.answer(&model, index, parsing, &setting)
            };
            opened.commands.push((title, queue.submit((file, 1 + index), work)));
        }
        opened
    }

    fn answer(&self, model: &Arc<Model>, index: usize, parsing: Duration, setting: &Setting) -> Answered {
        let Job { arguments, request, .. } = self;
        let start = Instant::now();
        let command = &model.commands[index];
        // A panic has been printed already. The command still gets its place in the report.
        let mut outcome =
            catch_unwind(AssertUnwindSafe(|| analysis::analyse(model, command, request))).unwrap_or_else(|_| Outcome {
                diagnostics: vec![internal_error(&report::title(command))],
                ..Outcome::new(Verdict::Error, None)
            });
        let times = arguments.stats.then(|| Times { parsing, total: start.elapsed() });
        let (exports, failures) =
            arguments.exports.write(Checked::new(model, index, &outcome, request), request, setting);
        let export_failed = failures.iter().any(Diagnostic::is_error);
        outcome.diagnostics.extend(failures);

        let checked = Checked { times, exports: &exports, ..Checked::new(model, index, &outcome, request) };
        let status = match checked.as_hoped() {
            _ if export_failed || outcome.verdict == Verdict::Error => Status::Error,
            Some(true) => Status::AsHoped,
            Some(false) => Status::NotAsHoped,
            None => Status::NoAnswer,
        };
        let show = || (Shown::new(checked), report::command_text(checked, true, Style::Plain));
        let shown = arguments.exports.html.is_some().then(show);
        let warnings = count_warnings(&outcome.diagnostics);
        let report = match arguments.options.format {
            Format::Text => Report::Text(Box::new(Unprinted { model: model.clone(), index, outcome, times, exports })),
            Format::Json => Report::Json(Box::new(json::command(checked))),
        };
        Answered { status, warnings, report, shown }
    }

    /// `told` holds the diagnostics of the file's earlier commands, and gains those of this one.
    fn text(
        &self,
        Unprinted { model, index, outcome, times, exports }: Unprinted,
        told: &mut Vec<Diagnostic>,
    ) -> String {
        let checked =
            Checked { times, exports: &exports, told, ..Checked::new(&model, index, &outcome, &self.request) };
        let text = report::command_text(checked, !self.arguments.verdict_only, self.style);
        told.extend(outcome.diagnostics);
        text
    }
}

struct Printer<'a> {
    job: &'a Job,
    pool: Pool,
    tally: Tally,
    status: Status,
    handouts: Vec<Handout>,
}

impl Printer<'_> {
    fn file(&mut self, file: usize, pending: Pending<Opened>) {
        let (arguments, name) = (&self.job.arguments, self.job.arguments.files[file].display().to_string());
        let opened = self.pool.wait(pending, || Progress::start(format!("reading {name}")));
        let Opened { sources, mut diagnostics, commands } =
            opened.unwrap_or_else(|| Opened { diagnostics: vec![internal_error(&name)], ..Opened::default() });
        let (is_text, is_rejected) =
            (arguments.options.format == Format::Text, diagnostics.iter().any(Diagnostic::is_error));
        self.tally.warnings += count_warnings(&diagnostics);
        if is_rejected {
            self.tally.rejected_files += 1;
            self.status = Status::Error;
        }
        if is_text && is_rejected {
            common::complain(report::diagnostics(&sources, &diagnostics, style_of(&std::io::stderr())));
        } else if is_text {
            let heading =
                if arguments.files.len() > 1 { report::file_heading(&name, self.job.style) } else { String::new() };
            common::print(heading + &report::diagnostics(&sources, &diagnostics, self.job.style));
        }

        let (mut reports, mut shown, mut told) = (Vec::new(), Vec::new(), Vec::new());
        for (title, pending) in commands {
            let mut answered = self.pool.wait(pending, || Progress::start(title.as_str()));
            shown.extend(answered.as_mut().and_then(|answered| answered.shown.take()));
            self.count(answered.as_ref().map_or(Status::Error, |answered| answered.status));
            self.tally.warnings += answered.as_ref().map_or(0, |answered| answered.warnings);
            match answered.map(|answered| answered.report) {
                Some(Report::Text(answer)) => common::print(self.job.text(*answer, &mut told)),
                Some(Report::Json(report)) => reports.push(*report),
                None => {
                    let error = [internal_error(&title)];
                    if is_text {
                        common::print(report::diagnostics(&sources, &error, self.job.style));
                    }
                    diagnostics.extend(error);
                }
            }
        }
        if arguments.exports.html.is_some() {
            self.handouts.push(Handout::new(name.clone(), &sources, &diagnostics, shown));
        }
        if !is_text {
            let diagnostics = json::diagnostics(&sources, &diagnostics, None);
            common::print(json::line(&json::File { file: name, diagnostics, commands: reports }));
        }
    }

    fn count(&mut self, status: Status) {
        self.status = self.status.max(status);
        *match status {
            Status::AsHoped => &mut self.tally.as_hoped,
            Status::NotAsHoped => &mut self.tally.not_as_hoped,
            Status::NoAnswer => &mut self.tally.unknown,
            Status::Error => &mut self.tally.errors,
        } += 1;
    }
}

fn internal_error(subject: &str) -> Diagnostic {
    Diagnostic::error(Code::InternalError, format!("temper failed on {subject}"))
        .hint("this is a bug in temper, not in the model; please report it with the model")
}
