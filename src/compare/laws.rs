//! Finds the laws that one version of a model states and another does not. Those that both state need no solver.

use rustc_hash::FxHashSet;

use super::forms::Forms;
use super::merge::Merged;
use crate::model::{Expr, Model};

/// Of the two models that `merged` was made of.
pub struct OwnLaws {
    /// As the first has them.
    pub first: Vec<Expr>,
    /// As the second has them, before they are merged.
    pub second: Vec<Expr>,
}

pub fn own_laws(first: &Model, second: &Model, merged: &Merged) -> OwnLaws {
    // The instances are those of the first. They are traces if anything in it can change.
    let laws = |model: &Model| {
        let laws = model.laws(first.is_mutable()).into_iter().map(|law| law.formula);
        laws.chain(model.enum_laws())
    };
    let mut forms = Forms::new(&merged.model);
    let ours: Vec<_> = laws(first).map(|law| (forms.of(&law, []), law)).collect();
    let theirs: Vec<_> = laws(second).map(|law| (forms.of(&merged.expr(&law), []), law)).collect();
    let beyond = |laws: &[(_, Expr)], others: &[(_, Expr)]| {
        let mut stated: FxHashSet<_> = others.iter().map(|(form, _)| *form).collect();
        laws.iter().filter(|(form, _)| stated.insert(*form)).map(|(_, law)| law.clone()).collect()
    };
    OwnLaws { first: beyond(&ours, &theirs), second: beyond(&theirs, &ours) }
}
