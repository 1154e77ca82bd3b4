//! `temper grade`: compares submissions with a reference, in parallel, and reports on them in order.

mod submissions;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;

use self::submissions::Submission;
use super::common::{self, Format, Progress, Status};
use super::export::{refuse_model, replace};
use super::options::{ModelOptions, style_of};
use super::pool::Pool;
use crate::analysis::Request;
use crate::analysis::grade::{Grade, Graded, Pairing, Rubric};
use crate::model::{self, Loaded};
use crate::report::grade::{self as book, Row};
use crate::report::{self, Style};
use crate::source::{Code, Diagnostic, Disk, Sources};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(
    mut_arg("timeout", |it| it.help("Give up on a predicate after this long, and answer `unknown` [default: 10]")),
    mut_arg("no_overflow", |it| it.hide(true))
)]
pub struct Arguments {
    /// Alloy models (.als, or Markdown), and folders of them
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// The model with the signatures, the facts and the right answers
    #[arg(long, short, value_name = "FILE")]
    reference: PathBuf,
    /// Grade this predicate or function; may be repeated [default: the reference's public predicates]
    #[arg(long, short, value_name = "NAME[=REFERENCE_NAME]", value_parser = pairing)]
    pred: Vec<Pairing>,
    /// Compare at these scopes, such as "4 but 5 Int" [default: those of the reference's commands]
    #[arg(long, value_name = "SCOPES")]
    scope: Option<String>,
    /// Print no diagnostics and no instances as text
    #[arg(long)]
    verdict_only: bool,
    /// Write a gradebook with a row for each submission
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write Gradescope's results.json for a single submission
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// The full score in the gradebooks, shared equally [default: 1 for each predicate]
    #[arg(long, value_name = "POINTS", value_parser = points)]
    points: Option<f64>,
    /// Grade at most N submissions at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    options: ModelOptions,
}

fn pairing(text: &str) -> Result<Pairing, String> {
    let (submitted, reference) = text.split_once('=').unwrap_or((text, text));
    if submitted.is_empty() || reference.is_empty() {
        return Err("expected a name, or the submissions' name and the reference's, as in inv1=inv1c".into());
    }
    Ok(Pairing { submitted: submitted.to_owned(), reference: reference.to_owned() })
}

fn points(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|points| (0.0..=1e9).contains(points)).ok_or("expected a number, such as 10 or 2.5".into())
}

pub fn run(arguments: Arguments) -> Status {
    let request = arguments.options.request();
    let request = Request { timeout: request.timeout.or(Some(DEFAULT_TIMEOUT)), prove: true, ..request };
    let submissions = submissions::gather(&arguments.submissions, &arguments.reference);
    if let Err(message) = arguments.validate(&submissions) {
        return common::fail(message);
    }
    let Some(rubric) = arguments.rubric(&request) else { return Status::Error };
    let job = Arc::new(Job { arguments, request, rubric, style: style_of(&std::io::stdout()) });
    if let Some(path) = job.arguments.gradescope.as_ref().filter(|_| submissions.len() != 1) {
        let message = format!("exactly one model must be submitted, but there are {}", submissions.len());
        let refusal = job.rubric.ungraded(Grade::Invalid, Diagnostic::error(Code::SubmissionCount, &message));
        write(path, &book::gradescope(&job.rubric, &refusal, job.arguments.points));
        return common::fail(format_args!("for --gradescope, {message}"));
    }
    if submissions.is_empty() {
        return common::fail("the folders hold no submission: no .als file, and no Markdown with Alloy in it");
    }
    job.grade_all(submissions)
}

impl Arguments {
    /// Refuses before any work is done what could only end in lost work or in a wrong grade.
    fn validate(&self, submissions: &[Submission]) -> Result<(), String> {
        if self.options.no_overflow {
            return Err("grading has no --no-overflow: a predicate that overflows would be neither true nor false, \
                        and so would pass; give more bits instead, as in --scope \"3 but 6 Int\""
                .into());
        }
        if let Some(twice) = self.pred.iter().map(|pairing| &pairing.submitted).duplicates().next() {
            return Err(format!("--pred names `{twice}` twice"));
        }
        if self.csv.is_some() && self.csv == self.gradescope {
            return Err("--csv and --gradescope name the same file".into());
        }
        let inputs = submissions.iter().map(|it| it.path.clone()).chain([self.reference.clone()]).collect_vec();
        self.csv.iter().chain(&self.gradescope).try_for_each(|path| {
            let checked =
                if path.is_dir() { Err(std::io::Error::other("it is a folder")) } else { refuse_model(path, &inputs) };
            checked.map_err(|error| format!("cannot write {}: {error}", path.display()))
        })
    }

    /// What is wrong with the reference goes to standard error, apart from what students may read.
    fn rubric(&self, request: &Request) -> Option<Rubric> {
        let tell = |sources: &Sources, diagnostics: &[Diagnostic]| {
            common::complain(report::diagnostics(sources, diagnostics, style_of(&std::io::stderr())));
        };
        let Loaded { sources, diagnostics, model } = self.options.load(&self.reference);
        let Some(mut model) = model else {
            tell(&sources, &diagnostics);
            return None;
        };
        let scopes = self.scope.as_ref().map(|text| model::parse_scopes(&mut model, "--scope", text)).transpose();
        let sources = model.sources.clone();
        let scopes = scopes.map_err(|errors| tell(&sources, &errors)).ok()?;
        let progress = Progress::start("checking the reference");
        let rubric = Rubric::new(model, &self.pred, scopes, request);
        drop(progress);
        rubric.inspect(|rubric| tell(&sources, &rubric.warnings)).map_err(|error| tell(&sources, &[*error])).ok()
    }
}

fn write(path: &std::path::Path, text: &str) -> Status {
    let written = replace(path, text);
    written.map_or_else(
        |error| common::fail(format_args!("cannot write {}: {error}", path.display())),
        |()| Status::AsHoped,
    )
}

/// What all tasks share.
struct Job {
    arguments: Arguments,
    request: Request,
    rubric: Rubric,
    style: Style,
}

/// All that is kept of a graded submission.
struct Reported {
    row: Row,
    output: String,
    gradescope: Option<String>,
}

impl Job {
    fn grade_all(self: Arc<Job>, submissions: Vec<Submission>) -> Status {
        let (arguments, mut pool) = (&self.arguments, Pool::new(self.arguments.jobs));
        let submit = |(index, submission): (usize, Submission)| {
            let (job, name) = (self.clone(), submission.name());
            (name, pool.queue.submit((index, 0), move || job.report(submission.name(), &job.grade(&submission))))
        };
        let pending = submissions.into_iter().enumerate().map(submit).collect_vec();
        let is_missing = arguments.submissions.iter().any(|path| path.symlink_metadata().is_err());
        let (mut rows, mut status) = (Vec::new(), if is_missing { Status::Error } else { Status::AsHoped });
        for (name, pending) in pending {
            let reported = pool.wait(pending, || Progress::start(format!("grading {name}"))).unwrap_or_else(|| {
                let error = Diagnostic::error(Code::InternalError, "temper failed on this submission");
                self.report(name, &self.rubric.ungraded(Grade::Unknown, error.hint("please report this bug")))
            });
            common::print(reported.output);
            if let Some((path, results)) = arguments.gradescope.as_ref().zip(reported.gradescope) {
                status = status.max(write(path, &results));
            }
            if reported.row.grades.contains(&Grade::Unknown) {
                status = status.max(Status::NoAnswer);
            }
            rows.push(reported.row);
        }
        if arguments.options.format == Format::Text {
            common::print(book::summary(&rows, self.style));
        }
        let csv = arguments.csv.as_ref().map(|path| write(path, &book::csv(&self.rubric, &rows, arguments.points)));
        status.max(csv.unwrap_or(Status::AsHoped))
    }

    fn grade(&self, submission: &Submission) -> Graded {
        match &submission.refusal {
            Some(why) => self.rubric.ungraded(Grade::Invalid, Diagnostic::error(Code::Unreadable, why)),
            None => self.rubric.grade(&submission.path, &Disk, self.arguments.options.dialect(), &self.request),
        }
    }

    fn report(&self, file: String, graded: &Graded) -> Reported {
        let Job { arguments, rubric, style, .. } = self;
        let output = match arguments.options.format {
            Format::Text => book::text(rubric, &file, graded, !arguments.verdict_only, *style),
            Format::Json => book::json_line(rubric, &file, graded),
        };
        let gradescope = arguments.gradescope.as_ref().map(|_| book::gradescope(rubric, graded, arguments.points));
        Reported { row: Row { file, grades: graded.marks.iter().map(|mark| mark.grade).collect() }, output, gradescope }
    }
}
