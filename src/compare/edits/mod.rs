//! The slips that people make in Alloy, as edits of a file's text.
//!
//! It takes a typed model and one of its files, and gives every small edit of its declarations, facts, predicates
//! and functions. `families` says which operators stand in for each other, `names` which names, and `walk` where
//! they stand. An edit is only text: whether the edited file has errors, and what it means, is for the caller to find.

mod families;
mod names;
mod text;
mod walk;

use itertools::Itertools;

use self::walk::Walk;
use crate::model::{Dialect, Model};
use crate::source::{self, FileId, Span};
use crate::syntax;

/// What a slip gets wrong. The earlier a kind is listed, the more it says that nothing notices such a slip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A conjunct, a disjunct or a premise is left out.
    Constraint,
    Name,
    Quantifier,
    Temporal,
    Negation,
    Connective,
    Comparison,
    Prime,
    Closure,
    SetOperator,
    /// The two sides of an operator change places.
    Order,
    Number,
    Disj,
    Multiplicity,
    Abstract,
}

impl Kind {
    /// Points at the place of a slip, and does not say what belongs there.
    pub fn words(self) -> &'static str {
        match self {
            Kind::Constraint => "this constraint",
            Kind::Name => "this name",
            Kind::Quantifier => "this quantifier",
            Kind::Temporal => "this temporal operator",
            Kind::Negation => "this negation",
            Kind::Connective => "this logical operator",
            Kind::Comparison => "this comparison",
            Kind::Prime => "this prime",
            Kind::Closure => "this closure",
            Kind::SetOperator => "this operator",
            Kind::Order => "the order of these operands",
            Kind::Number => "this number",
            Kind::Disj => "whether these must differ",
            Kind::Multiplicity => "this multiplicity",
            Kind::Abstract => "whether this signature is abstract",
        }
    }
}

/// Puts the replacement where the text of the span stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
    pub kind: Kind,
}

impl Edit {
    /// Takes the text of the span's file, and gives it with the edit made.
    pub fn apply(&self, text: &str) -> String {
        source::apply(text, &[source::Edit { span: self.span, text: self.replacement.clone() }])
    }
}

/// The slips in one file of a model, in the order of the text. Assertions, commands and macros have none.
pub fn slips(model: &Model, file: FileId, dialect: Dialect) -> Vec<Edit> {
    let source = model.sources.file(file);
    let parsed = syntax::parse(file, source, dialect);
    let text = text::Text::new(&source.text, syntax::tokens(file, source, parsed.dialect).lexemes);
    let mut walk = Walk::new(model, file, text);
    for paragraph in &parsed.module.paragraphs {
        walk.paragraph(&paragraph.kind);
    }
    let edits = walk.edits.into_iter().sorted_by_key(|edit| edit.span.start);
    edits.unique_by(|edit| (edit.span, edit.replacement.clone())).collect()
}
