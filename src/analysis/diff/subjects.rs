//! Pairs the predicates, functions, assertions and command blocks of two versions of a model by name.

use itertools::Itertools;

use super::pairing::pairs_by;
use crate::model::{CommandKind, Decl, Expr, Model, Target, VarId};
use crate::source::Span;
use crate::syntax;

/// A paragraph that constrains nothing by itself.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    keyword: &'static str,
    name: &'a str,
    pub params: &'a [Decl],
    pub body: &'a Expr,
    /// Its head.
    pub span: Span,
}

impl Subject<'_> {
    /// As in `pred winner`.
    pub fn title(&self) -> String {
        format!("{} {}", self.keyword, self.name)
    }

    pub fn vars(&self) -> impl Iterator<Item = VarId> + '_ {
        self.params.iter().flat_map(|decl| decl.vars.iter().copied())
    }

    /// Its text without layout and comments.
    pub fn words<'m>(&self, model: &'m Model) -> Vec<&'m str> {
        syntax::words(model.sources.text(self.body.span))
    }
}

fn subjects(model: &Model) -> Vec<Subject<'_>> {
    let funcs = model.funcs.iter().map(|func| {
        let keyword = if func.result.is_some() { "fun" } else { "pred" };
        Subject { keyword, name: &func.name, params: &func.params, body: &func.body, span: func.span }
    });
    let assertions = model.assertions.iter().filter_map(|it| {
        Some(Subject { keyword: "assert", name: it.name.as_deref()?, params: &[], body: &it.body, span: it.span })
    });
    let blocks =
        model.commands.iter().filter(|it| it.target == Target::Block && !it.span.range().is_empty()).map(|it| {
            let keyword = if it.kind == CommandKind::Run { "run" } else { "check" };
            Subject { keyword, name: &it.label, params: &[], body: &it.formula, span: it.span }
        });
    let all = funcs.chain(assertions).chain(blocks).filter(|subject| !model.sources.in_library(subject.span));
    all.sorted_by_key(|subject| subject.span).collect()
}

/// Those with the same name and arities, and the titles of the others in each model. Commands without
/// a name are paired in their order, if both models have equally many.
pub fn paired(models: [&Model; 2]) -> (Vec<[Subject<'_>; 2]>, [Vec<String>; 2]) {
    let all = models.map(subjects);
    let keyed = |side: usize| {
        let key = |subject: &Subject| {
            let arities =
                subject.vars().map(|var| models[side][var].ty.arity()).chain([subject.body.ty.arity().max(1)]);
            (subject.keyword, subject.name.split('$').next().map(str::to_owned), arities.collect_vec())
        };
        all[side].iter().map(key).zip(0..).collect_vec()
    };
    let pairs: Vec<[usize; 2]> = pairs_by(keyed(0), keyed(1)).into_iter().map(Into::into).collect();
    let alone = [0, 1].map(|side| {
        let is_alone = |index: &usize| pairs.iter().all(|pair| pair[side] != *index);
        (0..all[side].len()).filter(is_alone).map(|index| all[side][index].title()).collect()
    });
    (pairs.iter().map(|pair| [0, 1].map(|side| all[side][pair[side]])).collect(), alone)
}
