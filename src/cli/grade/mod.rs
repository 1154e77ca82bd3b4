//! `temper grade`: makes a grader of the reference, finds the submissions, and has `class` grade and report them.

mod arguments;
mod class;

use std::path::{Path, PathBuf};

use itertools::Itertools;

pub use self::arguments::Arguments;
use super::common::{self, Progress, Status};
use crate::api::{Gathered, Grader, Rejected, Submission, files};
use crate::compare::grade::Grade;
use crate::report::grade::Sheet;
use crate::source::{Code, Diagnostic, Disk};

pub fn run(arguments: Arguments) -> Status {
    // What is wrong with the reference goes to standard error, apart from what students may read.
    let grader = match grader(&arguments) {
        Ok(grader) => grader,
        Err(rejected) => return common::reject(&rejected),
    };
    common::complain_of(&grader.rubric.model.sources, &grader.rubric.warnings);
    let Gathered { submissions, notes } = match gather(&arguments, &grader) {
        Ok(gathered) => gathered,
        Err(message) => return common::fail(message),
    };
    if let Some(path) = &arguments.gradescope
        && submissions.len() != 1
    {
        return refuse_for_gradescope(path, &submissions, &arguments, &grader);
    }
    if submissions.is_empty() {
        return common::fail("the folders hold no submission");
    }
    for note in notes {
        common::complain(format_args!("note: {note}\n"));
    }
    class::grade(arguments, grader, submissions)
}

fn grader(arguments: &Arguments) -> Result<Grader, Rejected> {
    let service = arguments.options.service();
    let _progress = Progress::start("checking the reference");
    let reference = service.model(&arguments.reference, &Disk)?;
    let grades_tests = arguments.tests || !arguments.faulty.is_empty();
    let faulty = grades_tests.then(|| service.faulty_models(&arguments.faulty)).transpose()?;
    let mut grader = service.grader(reference, &arguments.pred, arguments.scope.as_deref(), arguments.when, faulty)?;
    if let Some(path) = &arguments.rubric {
        grader.read_scheme(path)?;
    }
    if let Some(total) = arguments.points {
        grader.scheme.scale_to(total);
    }
    if arguments.hints || arguments.repairs {
        grader.give_hints();
    }
    Ok(grader)
}

fn gather(arguments: &Arguments, grader: &Grader) -> Result<Gathered, String> {
    let _progress = Progress::start("finding the submissions");
    let mut ours = arguments.gradebooks();
    ours.extend(arguments.rubric.as_deref());
    ours.extend(grader.rubric.faulty_files());
    let gathered = grader.gather(&arguments.submissions, &ours, arguments.gradescope.is_some());
    let gathered = gathered.map_err(|bug| bug.to_string())?;
    refuse_lost_work(arguments, &gathered.submissions)?;
    Ok(gathered)
}

/// Refuses, before any grading, a gradebook that cannot be written or would replace an input.
fn refuse_lost_work(arguments: &Arguments, submissions: &[Submission]) -> Result<(), String> {
    if arguments.csv.is_some() && arguments.csv == arguments.gradescope {
        return Err("--csv and --gradescope name the same file".into());
    }
    let named = arguments.submissions.iter().chain([&arguments.reference]).chain(&arguments.rubric);
    let inputs: Vec<PathBuf> = named.chain(submissions.iter().map(|it| &it.path)).cloned().collect();
    for path in arguments.gradebooks() {
        if path.is_dir() {
            return Err(files::cannot_write(path, "it is a folder"));
        }
        files::refuse_model(path, &inputs)?;
    }
    Ok(())
}

/// Gradescope shows the student a score of 0, and why.
fn refuse_for_gradescope(path: &Path, submissions: &[Submission], arguments: &Arguments, grader: &Grader) -> Status {
    let message = format!("exactly one model must be submitted, but there are {}", submissions.len());
    let mut error = Diagnostic::error(Code::SubmissionCount, &message);
    if !submissions.is_empty() {
        error = error.hint(format!("keep one of these: {}", submissions.iter().map(Submission::name).join(", ")));
    }
    let scored = grader.ungraded(Grade::Invalid, error);
    let sheet = Sheet { rubric: &grader.rubric, file: "", student: None, scored: &scored, extras: arguments.extras() };
    common::save(path, &sheet.gradescope());
    common::fail(format_args!("for --gradescope, {message}"))
}
