//! `temper grade`: compares submissions with a reference, in parallel, and reports on them in order.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use itertools::Itertools;

use super::common::{self, Format, Progress, Status, style_of};
use super::options::ModelOptions;
use crate::api::{self, Gathered, Grader, Pool, Rejected, Submission, files};
use crate::compare::When;
use crate::compare::grade::{Grade, Graded, Pairing};
use crate::report::Style;
use crate::report::grade::{self as book, Row};
use crate::source::{Code, Diagnostic, Disk, printable};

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
    /// In a temporal model, compare predicates in these states [default: a property from the first, others in every one]
    #[arg(long = "in", value_name = "STATES")]
    when: Option<When>,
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
    let Gathered { mut submissions, attachments } =
        api::gather(&arguments.submissions, &arguments.reference, &arguments.gradebooks());
    if let Err(message) = arguments.validate(&submissions) {
        return common::fail(message);
    }
    // What is wrong with the reference goes to standard error, apart from what students may read.
    let grader = match arguments.grader() {
        Ok(grader) => grader,
        Err(rejected) => return common::reject(&rejected),
    };
    common::complain_of(&grader.rubric.model.sources, &grader.rubric.warnings);
    if let Some(path) = &arguments.gradescope {
        // All files are one student's, so the others came with the model.
        if submissions.iter().any(|submission| submission.is_model) {
            submissions.retain(|submission| submission.is_model);
        }
        if submissions.len() != 1 {
            let message = format!("exactly one model must be submitted, but there are {}", submissions.len());
            let refusal = grader.rubric.ungraded(Grade::Invalid, Diagnostic::error(Code::SubmissionCount, &message));
            common::save(path, &book::gradescope(&grader.rubric, &refusal, arguments.points));
            return common::fail(format_args!("for --gradescope, {message}"));
        }
    }
    if submissions.is_empty() {
        return common::fail("the folders hold no submission");
    }
    for path in &attachments {
        common::complain(format_args!("note: {} came with a model, and has no row of its own\n", printable(path)));
    }
    let class = Arc::new(Class { arguments, grader, style: style_of(&std::io::stdout()) });
    class.grade_all(submissions)
}

impl Arguments {
    fn gradebooks(&self) -> Vec<&Path> {
        self.csv.iter().chain(&self.gradescope).map(PathBuf::as_path).collect()
    }

    /// Refuses before any work is done what could only end in lost work.
    fn validate(&self, submissions: &[Submission]) -> Result<(), String> {
        if self.csv.is_some() && self.csv == self.gradescope {
            return Err("--csv and --gradescope name the same file".into());
        }
        let inputs = submissions.iter().map(|it| it.path.clone()).chain([self.reference.clone()]).collect_vec();
        for path in self.gradebooks() {
            if path.is_dir() {
                return Err(files::cannot_write(path, "it is a folder"));
            }
            files::refuse_model(path, &inputs)?;
        }
        Ok(())
    }

    fn grader(&self) -> Result<Grader, Rejected> {
        let service = self.options.service();
        let _progress = Progress::start("checking the reference");
        let reference = service.model(&self.reference, &Disk)?;
        service.grader(reference, &self.pred, self.scope.as_deref(), self.when)
    }
}

/// What the gradings of all submissions share.
struct Class {
    arguments: Arguments,
    grader: Grader,
    style: Style,
}

/// All that is kept of a graded submission.
struct Reported {
    row: Row,
    output: String,
    gradescope: Option<String>,
}

impl Class {
    fn grade_all(self: Arc<Class>, submissions: Vec<Submission>) -> Status {
        let arguments = &self.arguments;
        let mut pool = Pool::new(arguments.jobs);
        let mut under_way = Vec::new();
        for (index, submission) in submissions.into_iter().enumerate() {
            let name = submission.name();
            let class = self.clone();
            let work = move || class.report(submission.name(), &class.grader.grade_submission(&submission));
            under_way.push((name, pool.queue.submit((index, 0), work)));
        }

        let is_missing = arguments.submissions.iter().any(|path| path.symlink_metadata().is_err());
        let mut status = if is_missing { Status::Error } else { Status::AsHoped };
        let mut rows = Vec::new();
        for (name, pending) in under_way {
            let reported = pool.wait(pending, || Progress::start(format!("grading {name}")));
            let reported = reported.unwrap_or_else(|bug| self.report(name, &self.grader.failed(bug)));
            common::print(reported.output);
            if let Some((path, results)) = arguments.gradescope.as_ref().zip(reported.gradescope) {
                status = status.max(common::save(path, &results));
            }
            if reported.row.grades.contains(&Grade::Unknown) {
                status = status.max(Status::NoAnswer);
            }
            rows.push(reported.row);
        }
        if arguments.options.format == Format::Text {
            common::print(book::summary(&rows, self.style));
        }
        if let Some(path) = &arguments.csv {
            status = status.max(common::save(path, &book::csv(&self.grader.rubric, &rows, arguments.points)));
        }
        status
    }

    fn report(&self, file: String, graded: &Graded) -> Reported {
        let arguments = &self.arguments;
        let rubric = &self.grader.rubric;
        let output = match arguments.options.format {
            Format::Text => book::text(rubric, &file, graded, !arguments.verdict_only, self.style),
            Format::Json => book::json_line(rubric, &file, graded),
        };
        let gradescope = arguments.gradescope.as_ref().map(|_| book::gradescope(rubric, graded, arguments.points));
        let grades = graded.marks.iter().map(|mark| mark.grade).collect();
        Reported { row: Row { file, grades }, output, gradescope }
    }
}
