//! Puts errors, audits and cores on their lines, and offers their repairs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use itertools::Itertools;
use ls_types::notification::PublishDiagnostics;
use ls_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    PublishDiagnosticsParams, Range, Uri, WorkspaceEdit,
};

use super::checks::Check;
use super::documents::path_of;
use super::server::Server;
use crate::assist::MAIN;
use crate::source::{Diagnostic, Severity, Sources, Span, excerpt};

/// What marks a line as part of an unsat core. It is no code of a warning, so it cannot be silenced.
const CORE: &str = "unsat-core";

fn mark(range: Range, severity: Severity, code: &str, message: String) -> ls_types::Diagnostic {
    ls_types::Diagnostic {
        range,
        severity: Some(match severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(code.to_owned())),
        source: Some("temper".to_owned()),
        message,
        ..Default::default()
    }
}

impl Server {
    /// Sends the diagnostics of the files that were checked again, and of any other whose diagnostics have changed.
    pub fn publish(&mut self, checked: &[PathBuf]) {
        let mut shown: BTreeMap<Uri, Vec<ls_types::Diagnostic>> = BTreeMap::new();
        for check in self.checks.values().filter(|check| !self.scratch.holds(&check.path)) {
            for (uri, diagnostic) in self.marks(check) {
                let all = shown.entry(uri).or_default();
                // Each file that opens a module finds its errors again.
                if !all.contains(&diagnostic) {
                    all.push(diagnostic);
                }
            }
        }
        let open = self.documents.open.values().map(|document| &document.uri);
        let uris: BTreeSet<&Uri> = shown.keys().chain(self.published.keys()).chain(open).collect();
        for uri in uris {
            let path = path_of(uri);
            if checked.contains(&path) || shown.get(uri) != self.published.get(uri) {
                let version = self.documents.open.get(&path).map(|document| document.version);
                let diagnostics = shown.get(uri).cloned().unwrap_or_default();
                self.client.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
                    uri.clone(),
                    diagnostics,
                    version,
                ));
            }
        }
        self.published = shown;
    }

    /// All that a check has to show, each with the file that it is shown in.
    fn marks(&self, check: &Check) -> Vec<(Uri, ls_types::Diagnostic)> {
        let mut marks: Vec<_> = check.diagnostics().filter_map(|it| self.convert(check, it)).collect();
        marks.extend(self.pointer_to_module(check));
        for answer in check.answers.values() {
            for (span, message) in &answer.core {
                let severity = if answer.as_hoped == Some(true) { Severity::Note } else { Severity::Warning };
                let place = self.place(check, *span);
                marks.extend(place.map(|place| (place.uri, mark(place.range, severity, CORE, message.clone()))));
            }
        }
        marks
    }

    /// `None` in the library.
    fn place(&self, check: &Check, span: Span) -> Option<Location> {
        let file = Some(check.sources.file(span.file)).filter(|file| !file.library)?;
        let path = check.path_of(span.file);
        Some(Location::new(self.documents.uri(&path)?, self.documents.text(&path, file).range(span)))
    }

    /// One that has no place in the user's files stands at the start of the main one.
    fn convert(&self, check: &Check, diagnostic: &Diagnostic) -> Option<(Uri, ls_types::Diagnostic)> {
        let own = diagnostic.span.and_then(|span| self.place(check, span));
        let place = own.or_else(|| self.place(check, Span::start_of(MAIN)))?;
        let hints = diagnostic.hints.iter().map(|hint| format!("\nhint: {hint}"));
        let message = format!("{}{}", diagnostic.message, hints.format(""));
        let related = |(span, reason): &(Span, String)| {
            Some(DiagnosticRelatedInformation { location: self.place(check, *span)?, message: reason.clone() })
        };
        let labels: Vec<_> = diagnostic.labels.iter().filter_map(related).collect();
        let mut converted = mark(place.range, diagnostic.severity, diagnostic.code.name(), message);
        converted.related_information = Some(labels).filter(|labels| !labels.is_empty());
        Some((place.uri, converted))
    }

    /// A file must not look sound while an error in one of its modules keeps it from being checked.
    fn pointer_to_module(&self, check: &Check) -> Option<(Uri, ls_types::Diagnostic)> {
        let is_elsewhere = |span: &Span| span.file != MAIN && !check.sources.in_library(*span);
        let errors = check.diagnostics().filter(|it| it.is_error());
        let (error, span) = errors.filter_map(|error| Some((error, error.span.filter(is_elsewhere)?))).next()?;
        let path = check.path_of(span.file);
        let name = path.file_name()?.display();
        let message = format!("line {} of {name} has an error: {}", check.sources.position(span).line, error.message);
        let open = check.analysis().ok()?.open_leading_to(&path).unwrap_or(Span::start_of(MAIN));
        self.convert(check, &Diagnostic::error(error.code, message).at(open).label(span, "the error is here"))
    }

    /// The repairs of the diagnostics that the editor shows on some lines of a file.
    pub fn fixes(&self, uri: &Uri, lines: Range) -> Vec<CodeAction> {
        let mut fixes = Vec::new();
        for check in self.checks.values() {
            for diagnostic in check.diagnostics() {
                let Some((shown_in, fix)) = self.fix(check, diagnostic) else { continue };
                let is_near = |it: &ls_types::Diagnostic| {
                    it.range.start.line <= lines.end.line && lines.start.line <= it.range.end.line
                };
                if shown_in == *uri && fix.diagnostics.iter().flatten().any(is_near) && !fixes.contains(&fix) {
                    fixes.push(fix);
                }
            }
        }
        fixes
    }

    fn fix(&self, check: &Check, diagnostic: &Diagnostic) -> Option<(Uri, CodeAction)> {
        let (span, replacement) = diagnostic.repair.as_deref()?;
        let (shown_in, shown) = self.convert(check, diagnostic)?;
        let text = self.documents.text(&check.path_of(span.file), check.sources.file(span.file));
        let changes = HashMap::from([(self.place(check, *span)?.uri, vec![text.edit(*span, replacement)])]);
        let fix = CodeAction {
            title: title(&check.sources, *span, replacement),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![shown]),
            edit: Some(WorkspaceEdit::new(changes)),
            ..CodeAction::default()
        };
        Some((shown_in, fix))
    }
}

fn title(sources: &Sources, span: Span, replacement: &str) -> String {
    match (sources.excerpt(span), excerpt(replacement)) {
        (old, new) if old.is_empty() => format!("Add `{new}`"),
        (old, new) if new.is_empty() => format!("Remove `{old}`"),
        (old, new) => format!("Replace `{old}` with `{new}`"),
    }
}
