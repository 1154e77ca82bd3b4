//! The results of `temper check` as JUnit XML: a suite for each file, and a case for each command.
//!
//! Only an answer that is as hoped passes. One that is unknown is an error and not a skipped test, which CI shows as green.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Checked, Style, answer, command_text, diagnostics, inert, title};
use crate::solve::Verdict;
use crate::source::{Diagnostic, Sources};

pub struct Suite {
    pub file: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    name: String,
    /// `None` for a pass.
    fault: Option<Fault>,
    /// The report as the terminal has it.
    text: String,
    time: Duration,
}

struct Fault {
    kind: NonSuccessKind,
    /// A verdict, or the code of a diagnostic.
    code: &'static str,
    message: String,
}

impl Case {
    pub fn of_command(checked: Checked, details: bool, time: Duration) -> Case {
        let outcome = checked.outcome;
        let fault = |kind, code| Some(Fault { kind, code, message: answer(checked) });
        let fault = match (outcome.diagnostics.iter().find(|it| it.is_error()), checked.as_hoped()) {
            (Some(error), _) => Some(Fault::of(error)),
            (None, Some(true)) => None,
            (None, Some(false)) if outcome.verdict == Verdict::Sat => fault(NonSuccessKind::Failure, "sat"),
            (None, Some(false)) => fault(NonSuccessKind::Failure, "unsat"),
            (None, None) => fault(NonSuccessKind::Error, "unknown"),
        };
        Case { name: title(checked.command()), fault, text: command_text(checked, details, Style::Plain), time }
    }

    /// An error if one of the diagnostics is, and otherwise a failure. `None` if there are none.
    pub fn of_diagnostics(name: &str, sources: &Sources, found: &[Diagnostic]) -> Option<Case> {
        let first = found.iter().find(|it| it.is_error()).or(found.first())?;
        let text = diagnostics(sources, found, Style::Plain);
        Some(Case { name: name.to_owned(), fault: Some(Fault::of(first)), text, time: Duration::ZERO })
    }

    fn element(&self, name: &str, file: &str) -> TestCase {
        let mut case = TestCase::new(legal(name), TestCaseStatus::success());
        case.set_classname(legal(file)).set_time(self.time);
        let text = legal(self.text.trim_end());
        match &self.fault {
            None => {
                case.set_system_out(text);
            }
            Some(Fault { kind, code, message }) => {
                case.status = TestCaseStatus::non_success(*kind);
                case.status.set_type(*code).set_message(legal(message)).set_description(text);
            }
        }
        case
    }
}

impl Fault {
    fn of(diagnostic: &Diagnostic) -> Fault {
        let kind = if diagnostic.is_error() { NonSuccessKind::Error } else { NonSuccessKind::Failure };
        Fault { kind, code: diagnostic.code.name(), message: diagnostic.message.clone() }
    }
}

pub fn xml(suites: &[Suite]) -> String {
    let mut report = Report::new("temper");
    for Suite { file, cases } in suites {
        let mut suite = TestSuite::new(legal(file));
        suite.set_time(cases.iter().map(|case| case.time).sum());
        let mut seen = Vec::new();
        for case in cases {
            // CI merges cases of one name, and a pass could then hide a failure.
            let name = match seen.iter().filter(|&&earlier| earlier == &case.name).count() {
                0 => case.name.clone(),
                earlier => format!("{} ({})", case.name, earlier + 1),
            };
            seen.push(&case.name);
            suite.add_test_case(case.element(&name, file));
        }
        report.add_test_suite(suite);
    }
    report.to_string().expect("memory takes any text")
}

/// Spells out the control characters, and the two others that XML forbids.
fn legal(text: &str) -> String {
    inert(text, Style::Plain).replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff")
}
