//! Reads assertions and named facts as predicates, so that they can be compared as predicates are.

use super::Builder;
use crate::model::check::Place;
use crate::model::names::ModuleId;
use crate::model::{Expr, Func, FuncId, Model};
use crate::source::Span;
use crate::syntax::ast::{self, ParagraphKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    Assertion,
    Fact,
}

impl Model {
    /// Adds a private predicate with no parameters. No text can call it, so its name hides no other.
    pub fn add_predicate(&mut self, name: &str, span: Span, body: Expr) -> FuncId {
        let label = format!("this/{name}");
        self.funcs.push(Func {
            name: name.to_owned(),
            label,
            span,
            params: Vec::new(),
            result: None,
            body,
            is_private: true,
        });
        FuncId(self.funcs.len() as u32 - 1)
    }
}

/// The kind and the name of a paragraph, if it is one of the wanted ones.
pub(super) fn among<'p>(
    paragraph: &'p ast::Paragraph,
    wanted: &[(ClaimKind, &str)],
) -> Option<(ClaimKind, &'p ast::Name, &'p ast::Expr)> {
    let (kind, claim) = match &paragraph.kind {
        ParagraphKind::Assertion(claim) => (ClaimKind::Assertion, claim),
        ParagraphKind::Fact(claim) => (ClaimKind::Fact, claim),
        _ => return None,
    };
    let name = claim.name.as_ref().filter(|name| wanted.contains(&(kind, &name.text)))?;
    Some((kind, name, &claim.body))
}

impl Builder<'_> {
    /// Makes a predicate of each wanted claim of a submission. Gives each with its kind, and whether it is free of errors.
    pub(super) fn check_claims(
        &mut self,
        submission: ModuleId,
        wanted: &[(ClaimKind, &str)],
        syntax_errors: &[Span],
    ) -> Vec<(FuncId, ClaimKind, bool)> {
        let mut claims = Vec::new();
        for paragraph in &self.file(submission).module.paragraphs {
            let Some((kind, name, body)) = among(paragraph, wanted) else { continue };
            let checked = self.checker(submission, Place::Body).formula(body);
            let is_sound = checked.is_ok() && !syntax_errors.iter().any(|&error| paragraph.span.contains(error));
            let body = checked.unwrap_or_else(|_| Expr::all_of([], body.span));
            claims.push((self.model.add_predicate(&name.text, name.span, body), kind, is_sound));
        }
        claims
    }
}
