//! Grades the submissions of a class in parallel, reports on them in order, and writes the gradebooks.

use std::sync::Arc;

use itertools::Itertools;

use super::Arguments;
use crate::api::{Bug, Grader, Pool, Submission};
use crate::cli::common::{self, Format, Progress, Status, style_of};
use crate::compare::grade::{Graded, Scored};
use crate::report::Style;
use crate::report::grade::{self as book, Row, Sheet, Summary};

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
    is_settled: bool,
    /// Only for the summary, which compares the answers with each other.
    graded: Option<Graded>,
}

pub fn grade(arguments: Arguments, grader: Grader, submissions: Vec<Submission>) -> Status {
    let class = Arc::new(Class { arguments, grader, style: style_of(&std::io::stdout()) });
    let arguments = &class.arguments;
    let mut pool = Pool::new(arguments.jobs);
    let mut under_way = Vec::new();
    for (index, submission) in submissions.into_iter().map(Arc::new).enumerate() {
        let class = class.clone();
        let handed_in = submission.clone();
        let work = move || class.report(&handed_in, class.grader.grade(&handed_in));
        under_way.push((submission, pool.queue.submit((index, 0), work)));
    }

    let is_missing = arguments.submissions.iter().any(|path| path.symlink_metadata().is_err());
    let mut status = if is_missing { Status::Error } else { Status::AsHoped };
    let mut rows = Vec::new();
    let mut all_graded = Vec::new();
    for (submission, pending) in under_way {
        let reported = pool.wait(pending, || Progress::start(format!("grading {}", submission.name())));
        let reported = reported.unwrap_or_else(|bug| class.report(&submission, class.grader.failed(bug)));
        common::print(reported.output);
        if let Some((path, results)) = arguments.gradescope.as_ref().zip(reported.gradescope) {
            status = status.max(common::save(path, &results));
        }
        if !reported.is_settled {
            status = status.max(Status::NoAnswer);
        }
        rows.push(reported.row);
        all_graded.extend(reported.graded);
    }
    if let Some(path) = &arguments.csv {
        status = status.max(common::save(path, &book::csv(&class.grader.rubric, &rows, arguments.extras())));
    }
    if arguments.summary {
        status = status.max(class.summarize(&rows, all_graded, &mut pool).unwrap_or_else(common::fail));
    }
    if arguments.options.format == Format::Text {
        common::print(book::closing_line(&rows, class.style));
    }
    status
}

impl Class {
    fn report(&self, submission: &Submission, scored: Scored) -> Reported {
        let arguments = &self.arguments;
        let sheet = Sheet {
            rubric: &self.grader.rubric,
            file: &submission.name(),
            student: submission.student.as_ref(),
            scored: &scored,
            extras: arguments.extras(),
        };
        let output = match arguments.options.format {
            Format::Text => sheet.text(!arguments.verdict_only, self.style),
            Format::Json => sheet.json_line(),
        };
        Reported {
            row: sheet.row(),
            output,
            gradescope: arguments.gradescope.is_some().then(|| sheet.gradescope()),
            is_settled: scored.is_settled(),
            graded: arguments.summary.then_some(scored.graded),
        }
    }

    /// Groups the wrong answers to all exercises in parallel, and prints the summary.
    fn summarize(self: &Arc<Class>, rows: &[Row], all_graded: Vec<Graded>, pool: &mut Pool) -> Result<Status, Bug> {
        let rubric = &self.grader.rubric;
        let all_graded = Arc::new(all_graded);
        let submit = |index| {
            let class = self.clone();
            let all_graded = all_graded.clone();
            pool.queue.submit((rows.len(), index), move || class.grader.groups(&all_graded, index))
        };
        let under_way = (0..rubric.exercises.len()).map(submit).collect_vec();
        let mut groups = Vec::new();
        for (name, pending) in rubric.names().into_iter().zip(under_way) {
            groups.push(pool.wait(pending, || Progress::start(format!("grouping the answers to {name}")))??);
        }

        let summary = Summary { rubric, rows, groups: &groups };
        common::print(match self.arguments.options.format {
            Format::Text => summary.text(self.style),
            Format::Json => summary.json_line(),
        });
        let is_settled = groups.iter().flatten().all(|group| group.is_distinct);
        Ok(if is_settled { Status::AsHoped } else { Status::NoAnswer })
    }
}
