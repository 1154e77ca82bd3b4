//! Takes the results of `temper check` in order, prints them, and keeps the tally and the exit status.

use std::path::Path;
use std::sync::Arc;

use super::batch::{Batch, Opened, Report};
use crate::api::{Pending, Pool};
use crate::cli::common::{self, Format, Progress, Status};
use crate::report::junit::{self, Case, Suite};
use crate::report::{self, Tally, json};
use crate::source::{Diagnostic, Severity, Sources, printable};
use crate::web::{self, Handout};

pub struct Printer<'a> {
    batch: &'a Batch,
    pool: Pool,
    tally: Tally,
    status: Status,
    handouts: Vec<Handout>,
    suites: Vec<Suite>,
}

/// A warning about the model, as opposed to one that says that a limit ended the work.
fn is_warning(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Warning && !diagnostic.is_about_limits()
}

impl<'a> Printer<'a> {
    pub fn new(batch: &'a Batch, pool: Pool) -> Printer<'a> {
        Printer {
            batch,
            pool,
            tally: Tally::default(),
            status: Status::AsHoped,
            handouts: Vec::new(),
            suites: Vec::new(),
        }
    }

    pub fn file(&mut self, path: &Path, pending: Pending<Opened>) {
        let name = printable(path);
        let opened = self.pool.wait(pending, || Progress::start(format!("reading {name}")));
        let opened =
            opened.unwrap_or_else(|bug| Opened { diagnostics: vec![bug.diagnostic(&name)], ..Opened::default() });
        self.heading(&name, &opened);

        let Opened { sources, mut diagnostics, commands, slips, theme } = opened;
        let mut reports = Vec::new();
        let mut shown = Vec::new();
        let mut cases = Vec::new();
        let mut told = Vec::new();
        for (position, title, pending) in commands {
            let answered = self.pool.wait(pending, || self.batch.headlines.wait_for(position, &title));
            let printed = self.batch.headlines.end_turn(position);
            let answered = match answered {
                Ok(answered) => answered,
                Err(bug) => {
                    let error = [bug.diagnostic(&title)];
                    self.count(Status::Error);
                    self.print_text(report::diagnostics(&sources, &error, self.batch.style));
                    diagnostics.extend(error);
                    continue;
                }
            };
            self.count(answered.status);
            shown.extend(answered.shown);
            cases.extend(answered.case);
            match answered.report {
                Report::Text(result) => {
                    let text = self.batch.text(&result, &told);
                    self.print_text(text.strip_prefix(&printed).unwrap_or(&text).to_owned());
                }
                Report::Json(report) => reports.push(*report),
            }
            for diagnostic in answered.diagnostics {
                if is_warning(&diagnostic) && !told.contains(&diagnostic) {
                    told.push(diagnostic);
                }
            }
        }
        self.tally.warnings += told.len();
        let mut exhibits = Vec::new();
        if let Some(pending) = slips {
            let slips = self.pool.wait(pending, || Progress::start(format!("auditing {name}")));
            let (slips, traces) = slips.unwrap_or_else(|bug| (vec![bug.diagnostic(&name)], Vec::new()));
            exhibits.extend(traces.into_iter().map(|trace| trace.behind(diagnostics.len())));
            self.tally.warnings += slips.iter().filter(|it| is_warning(it)).count();
            self.print_text(report::diagnostics(&sources, &slips, self.batch.style));
            diagnostics.extend(slips);
        }

        if self.batch.exports.junit.is_some() {
            self.add_suite(&name, cases, &sources, &[diagnostics.as_slice(), &told].concat());
        }
        if self.batch.exports.html.is_some() {
            self.handouts.push(
                Handout::new(name, &sources, &diagnostics, Arc::unwrap_or_clone(theme), shown).with_exhibits(exhibits),
            );
        }
        if self.prints(Format::Json) {
            let diagnostics = json::diagnostics(&sources, &diagnostics, None);
            common::print(json::line(&json::File { file: path.display().to_string(), diagnostics, commands: reports }));
        }
    }

    /// Prints the summary, and writes the files that hold all results.
    pub fn finish(mut self) -> Status {
        if self.batch.stale.is_cancelled() {
            return Status::NoAnswer;
        }
        if let Some(error) = self.batch.unmatched() {
            self.status = common::fail(&error.message);
            self.add_suite("--command", Vec::new(), &Sources::default(), &[error]);
        }
        self.print_text(self.tally.text(self.batch.style));
        if let Some(path) = &self.batch.exports.junit {
            self.status = self.status.max(common::save(path, &junit::xml(&self.suites)));
        }
        if let Some(path) = &self.batch.exports.html {
            self.status = self.status.max(common::save(path, &web::html(&self.handouts)));
        }
        if self.batch.arguments.deny_warnings && self.tally.warnings > 0 {
            self.status = self.status.max(Status::NotAsHoped);
        }
        self.status
    }

    /// Adds cases for the file's errors and, where they count, its warnings. So the report fails whenever the run does.
    fn add_suite(&mut self, file: &str, mut cases: Vec<Case>, sources: &Sources, diagnostics: &[Diagnostic]) {
        let only =
            |is_wanted: fn(&Diagnostic) -> bool| Vec::from_iter(diagnostics.iter().filter(|it| is_wanted(it)).cloned());
        cases.extend(Case::of_diagnostics("errors", sources, &only(Diagnostic::is_error)));
        if self.batch.arguments.deny_warnings {
            cases.extend(Case::of_diagnostics("warnings", sources, &only(is_warning)));
        }
        if !cases.is_empty() {
            self.suites.push(Suite { file: file.to_owned(), cases });
        }
    }

    /// What is said of a file before its commands.
    fn heading(&mut self, name: &str, Opened { sources, diagnostics, commands, .. }: &Opened) {
        self.tally.warnings += diagnostics.iter().filter(|it| is_warning(it)).count();
        if diagnostics.iter().any(Diagnostic::is_error) {
            self.tally.rejected_files += 1;
            self.status = Status::Error;
            if self.prints(Format::Text) {
                common::complain_of(sources, diagnostics);
            }
        } else if self.prints(Format::Text) {
            if self.batch.has_headings() && !commands.is_empty() {
                common::print(report::file_heading(name, self.batch.style));
            }
            common::print(report::diagnostics(sources, diagnostics, self.batch.style));
        }
    }

    /// Whether results go out in this format.
    fn prints(&self, format: Format) -> bool {
        self.batch.arguments.options.format == format && !self.batch.stale.is_cancelled()
    }

    fn print_text(&self, text: String) {
        if self.prints(Format::Text) {
            common::print(text);
        }
    }

    fn count(&mut self, status: Status) {
        self.status = self.status.max(status);
        let count = match status {
            Status::AsHoped => &mut self.tally.as_hoped,
            Status::NotAsHoped => &mut self.tally.not_as_hoped,
            Status::NoAnswer => &mut self.tally.unknown,
            Status::Error => &mut self.tally.errors,
        };
        *count += 1;
    }
}
