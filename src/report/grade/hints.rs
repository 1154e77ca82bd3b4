//! The hint at a wrong answer, and its repair, as text.

use super::{Item, Sheet};
use crate::compare::grade::Mark;
use crate::report::style::{Ink, Style, indent};
use crate::report::{diagnostics, inert};
use crate::source::{Code, Diagnostic, Edit, Span, apply};

impl Sheet<'_> {
    pub(super) fn hint(&self, mark: &Mark, style: Style) -> String {
        let Some(diagnosis) = &mark.diagnosis else { return String::new() };
        let note = Diagnostic::note(Code::Hint, &diagnosis.hint.message).at(diagnosis.hint.span);
        diagnostics(&self.scored.graded.model.sources, &[note], style)
    }

    /// The lines that the repair touches, as they read after it.
    pub(super) fn repair(&self, Item { mark, .. }: Item, style: Style) -> String {
        let Some(diagnosis) = mark.diagnosis.as_ref().filter(|_| self.extras.repairs) else { return String::new() };
        let (Some(first), Some(last)) = (diagnosis.repair.first(), diagnosis.repair.last()) else {
            return "no repair was found\n".to_owned();
        };
        let file = self.scored.graded.model.sources.file(first.span.file);
        let line = file.position(first.span.start).line;
        let start = file.line_starts()[line - 1];
        let end = file.line_starts().get(file.position(last.span.end).line).map_or(file.text.len(), |&it| it as usize);
        let shifted = |edit: &Edit| {
            let span = Span { start: edit.span.start - start, end: edit.span.end - start, ..edit.span };
            Edit { span, text: edit.text.clone() }
        };
        let edits: Vec<Edit> = diagnosis.repair.iter().map(shifted).collect();
        let lines = apply(&file.text[start as usize..end], &edits);
        let heading = style.paint(Ink::Strong, &format!("repaired, from line {line}:"));
        format!("{heading}\n{}\n", indent(&inert(lines.trim_end(), Style::Plain)))
    }
}
