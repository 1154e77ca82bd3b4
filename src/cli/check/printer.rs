//! Takes the results of `temper check` in order, prints them, and keeps the tally and the exit status.

use std::path::Path;

use super::batch::{Batch, Opened, Report};
use crate::api::{Pending, Pool};
use crate::cli::common::{self, Format, Progress, Status};
use crate::report::{self, Tally, json};
use crate::source::{Diagnostic, Severity, printable};
use crate::web::{self, Handout};

pub struct Printer<'a> {
    batch: &'a Batch,
    pool: Pool,
    tally: Tally,
    status: Status,
    handouts: Vec<Handout>,
}

/// A warning about the model, as opposed to one that says that a limit ended the work.
fn is_warning(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Warning && !diagnostic.is_about_limits()
}

impl<'a> Printer<'a> {
    pub fn new(batch: &'a Batch, pool: Pool) -> Printer<'a> {
        Printer { batch, pool, tally: Tally::default(), status: Status::AsHoped, handouts: Vec::new() }
    }

    pub fn file(&mut self, path: &Path, pending: Pending<Opened>) {
        let name = printable(path);
        let opened = self.pool.wait(pending, || Progress::start(format!("reading {name}")));
        let opened =
            opened.unwrap_or_else(|bug| Opened { diagnostics: vec![bug.diagnostic(&name)], ..Opened::default() });
        self.heading(&name, &opened);

        let Opened { sources, mut diagnostics, commands, slips } = opened;
        let mut reports = Vec::new();
        let mut shown = Vec::new();
        let mut told = Vec::new();
        for (title, pending) in commands {
            let answered = match self.pool.wait(pending, || Progress::start(title.as_str())) {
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
            match answered.report {
                Report::Text(result) => common::print(self.batch.text(&result, &told)),
                Report::Json(report) => reports.push(*report),
            }
            for diagnostic in answered.diagnostics {
                if is_warning(&diagnostic) && !told.contains(&diagnostic) {
                    told.push(diagnostic);
                }
            }
        }
        self.tally.warnings += told.len();
        if let Some(pending) = slips {
            let slips = self.pool.wait(pending, || Progress::start(format!("auditing {name}")));
            let slips = slips.unwrap_or_else(|bug| vec![bug.diagnostic(&name)]);
            self.tally.warnings += slips.iter().filter(|it| is_warning(it)).count();
            self.print_text(report::diagnostics(&sources, &slips, self.batch.style));
            diagnostics.extend(slips);
        }

        if self.batch.exports.html.is_some() {
            self.handouts.push(Handout::new(name, &sources, &diagnostics, shown));
        }
        if !self.is_text() {
            let diagnostics = json::diagnostics(&sources, &diagnostics, None);
            common::print(json::line(&json::File { file: path.display().to_string(), diagnostics, commands: reports }));
        }
    }

    /// Prints the summary, and writes the page if one was asked for.
    pub fn finish(mut self) -> Status {
        self.print_text(self.tally.text(self.batch.style));
        if let Some(path) = &self.batch.exports.html {
            self.status = self.status.max(common::save(path, &web::html(&self.handouts)));
        }
        if self.batch.arguments.deny_warnings && self.tally.warnings > 0 {
            self.status = self.status.max(Status::NotAsHoped);
        }
        self.status
    }

    /// What is said of a file before its commands.
    fn heading(&mut self, name: &str, Opened { sources, diagnostics, .. }: &Opened) {
        self.tally.warnings += diagnostics.iter().filter(|it| is_warning(it)).count();
        if diagnostics.iter().any(Diagnostic::is_error) {
            self.tally.rejected_files += 1;
            self.status = Status::Error;
            if self.is_text() {
                common::complain_of(sources, diagnostics);
            }
        } else if self.is_text() {
            if self.batch.arguments.files.len() > 1 {
                common::print(report::file_heading(name, self.batch.style));
            }
            common::print(report::diagnostics(sources, diagnostics, self.batch.style));
        }
    }

    fn is_text(&self) -> bool {
        self.batch.arguments.options.format == Format::Text
    }

    fn print_text(&self, text: String) {
        if self.is_text() {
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
