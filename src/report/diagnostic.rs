//! Diagnostics as text, with the source lines that they point at.

use std::ops::Range;

use codespan_reporting::diagnostic::{self as rich, Label};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, Config, DisplayStyle, termcolor::Buffer};

use super::Style;
use crate::source::{Diagnostic, FileId, Severity, Sources, Span};

/// A source line of more bytes than this is named, but not shown.
const LONGEST_LINE: usize = 1000;

/// Each diagnostic is followed by an empty line.
pub fn diagnostics(sources: &Sources, diagnostics: &[Diagnostic], style: Style) -> String {
    diagnostics.iter().map(|diagnostic| render(sources, diagnostic, style).trim_end().to_owned() + "\n\n").collect()
}

fn render(sources: &Sources, diagnostic: &Diagnostic, style: Style) -> String {
    let severity = match diagnostic.severity {
        Severity::Note => rich::Severity::Note,
        Severity::Warning => rich::Severity::Warning,
        Severity::Error => rich::Severity::Error,
    };
    let primary = diagnostic.span.map(|span| Label::primary(span.file, span.range()));
    let others =
        diagnostic.labels.iter().map(|(span, why)| Label::secondary(span.file, span.range()).with_message(why));
    let placeless = rich::Diagnostic::new(severity)
        .with_code(diagnostic.code.name())
        .with_message(&diagnostic.message)
        .with_notes_iter(diagnostic.hints.iter().map(|hint| format!("hint: {hint}")));
    let whole = placeless.clone().with_labels_iter(primary.into_iter().chain(others));

    let files = SourceFiles(sources);
    let mut spans = diagnostic.span.iter().chain(diagnostic.labels.iter().map(|(span, _)| span));
    let display_style =
        if spans.any(|&span| files.is_unwieldy(span)) { DisplayStyle::Medium } else { DisplayStyle::Rich };
    let emit = |diagnostic: &rich::Diagnostic<FileId>| {
        let mut buffer = if style == Style::Colour { Buffer::ansi() } else { Buffer::no_color() };
        let config = Config { display_style: display_style.clone(), ..Config::default() };
        term::emit_to_write_style(&mut buffer, &config, &files, diagnostic).map(|()| buffer.into_inner())
    };
    String::from_utf8_lossy(&emit(&whole).or_else(|_| emit(&placeless)).unwrap_or_default()).into_owned()
}

struct SourceFiles<'a>(&'a Sources);

impl SourceFiles<'_> {
    fn is_unwieldy(&self, span: Span) -> bool {
        let line = |offset| self.line_range(span.file, self.line_index(span.file, offset as usize)?);
        [span.start, span.end].into_iter().any(|offset| line(offset).is_ok_and(|line| line.len() > LONGEST_LINE))
    }

    fn file(&self, id: FileId) -> Result<&crate::source::SourceFile, Error> {
        self.0.files().nth(id.0 as usize).ok_or(Error::FileMissing)
    }
}

impl<'a> Files<'a> for SourceFiles<'_> {
    type FileId = FileId;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: FileId) -> Result<&'a str, Error> {
        Ok(&self.file(id)?.name)
    }

    fn source(&'a self, id: FileId) -> Result<&'a str, Error> {
        Ok(&self.file(id)?.text)
    }

    fn line_index(&self, id: FileId, offset: usize) -> Result<usize, Error> {
        Ok(self.file(id)?.line_starts().partition_point(|&start| start as usize <= offset) - 1)
    }

    fn line_range(&self, id: FileId, line: usize) -> Result<Range<usize>, Error> {
        let (file, starts) = (self.file(id)?, self.file(id)?.line_starts());
        let start = *starts.get(line).ok_or(Error::LineTooLarge { given: line, max: starts.len() - 1 })?;
        Ok(start as usize..starts.get(line + 1).map_or(file.text.len(), |&next| next as usize))
    }
}
