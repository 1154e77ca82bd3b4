//! Changes to a text.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    /// What takes the place of the span.
    pub text: String,
}

/// The edits are in the order of the text, and do not overlap.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        edited += &text[copied..edit.span.start as usize];
        edited += &edit.text;
        copied = edit.span.end as usize;
    }
    edited + &text[copied..]
}
