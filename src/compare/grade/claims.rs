//! Makes an exercise of an assertion or a named fact of the reference, by making a predicate of it.

use std::borrow::Cow;

use itertools::Itertools;

use super::Subject;
use crate::model::{ClaimKind, FuncId, Model, Paragraph};
use crate::source::{Code, Diagnostic, FileId};

/// The predicate that says what the claim of this name does; `None` if the reference's own file has no such claim.
///
/// A fact then only calls its predicate. So an answer is also tried in the fact's place, as for any predicate that a
/// fact uses. Under the reference's own fact, no answer could be seen to allow too much.
pub fn as_predicate(model: &mut Model, name: &str) -> Result<Option<(FuncId, ClaimKind)>, Box<Diagnostic>> {
    let is_named = |claim: &Paragraph| claim.span.file == FileId(0) && claim.name.as_deref() == Some(name);
    let assertions = model.assertions.iter().filter(|it| is_named(it)).map(|it| (ClaimKind::Assertion, it.clone()));
    let facts = model.facts.iter().filter(|it| is_named(it)).map(|it| (ClaimKind::Fact, it.clone()));
    match &assertions.chain(facts).collect_vec()[..] {
        [] => Ok(None),
        [(kind, claim)] => {
            let func = model.add_predicate(name, claim.span, claim.body.clone());
            let call = model.call_expr(func, []);
            if let Some(fact) = model.facts.iter_mut().find(|fact| is_named(fact)) {
                fact.body = call;
            }
            Ok(Some((func, *kind)))
        }
        [(_, first), (_, second), ..] => {
            let error = Diagnostic::error(Code::AmbiguousName, format!("the reference defines `{name}` twice"));
            Err(error.at(second.span).label(first.span, "the first is here").hint("rename one").into())
        }
    }
}

/// The model with its declarations alone. What the library says, such as that an order is one, stays.
fn without_facts(model: &Model) -> Model {
    let mut bare = model.clone();
    bare.facts.retain(|fact| model.sources.in_library(fact.span));
    for sig in bare.sigs.iter_mut().filter(|sig| !model.sources.in_library(sig.span)) {
        sig.fact = None;
    }
    bare
}

impl Subject {
    /// Takes the reference with any functions added, and gives the model on whose instances the answers are compared.
    pub fn ground<'a>(&self, model: &'a Model) -> Cow<'a, Model> {
        match self {
            Subject::ValidAssertion => Cow::Owned(without_facts(model)),
            _ => Cow::Borrowed(model),
        }
    }

    pub fn claim(&self) -> Option<ClaimKind> {
        match self {
            Subject::Claim(kind) => Some(*kind),
            Subject::ValidAssertion => Some(ClaimKind::Assertion),
            Subject::Func | Subject::Tests(_) => None,
        }
    }
}
