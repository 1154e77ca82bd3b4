//! Goes through the bindings of quantified variables.
//!
//! The instance's hints are tried first. When a variable has too many values to list, a search that
//! its hints do not end is undecided.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::env::Rigid;
use super::evaluator::{Evaluator, Failure, Flagged};
use super::formula::Kleene;
use super::range::{Range, has_multiplicity};
use super::rel::{MAX_TUPLES, TooLarge};
use super::{Env, Rel};
use crate::instance::Instance;
use crate::model::{Decl, ExprKind, Model, Multiplicity, Shape, SigId, VarId};

/// The most subrelations that are tried for one variable.
const MAX_SUBRELATIONS: usize = 1 << 16;

/// The distinct hints of each variable.
pub fn hints(model: &Model, instance: &Instance) -> FxHashMap<VarId, Rc<[Rel]>> {
    let mut hints: FxHashMap<VarId, Vec<Rel>> = FxHashMap::default();
    for witness in &instance.witnesses {
        let arity = model.vars.get(witness.var.0 as usize).map_or(0, |var| var.ty.arity());
        if arity > 0 && witness.value.iter().all(|tuple| tuple.len() == arity) {
            hints.entry(witness.var).or_default().push(Rel::of_relation(arity, &witness.value));
        }
    }
    hints.into_iter().map(|(var, values)| (var, values.into_iter().unique().collect())).collect()
}

#[derive(Clone, Copy)]
pub struct Search<'d> {
    pub decls: &'d [Decl],
    pub time: usize,
    /// Whether one binding can end the search, so that hints are of use.
    pub hinted: bool,
    /// Whether the variables are universal, once negations are counted.
    pub universal: bool,
}

impl Search<'_> {
    pub fn exhaustive(decls: &[Decl], time: usize) -> Search<'_> {
        Search { decls, time, hinted: false, universal: false }
    }
}

/// Looks at one binding, and says whether the search is over.
type Visit<'v, 'a> = dyn FnMut(&mut Evaluator<'a>, &Env) -> Result<bool, Failure> + 'v;

impl<'a> Evaluator<'a> {
    /// Visits each binding once, until a visit returns true, and says whether one did.
    pub(super) fn search(&mut self, search: Search, env: &Env, visit: &mut Visit<'_, 'a>) -> Result<bool, Failure> {
        let Some(decl) = search.decls.first() else { return visit(self, env) };
        let range = self.range(&decl.bound.shape, env, search.time)?.value;
        self.search_from(0, &range, search, env, visit)
    }

    /// Binds the variables of the first declaration from the one at `position` on.
    fn search_from(
        &mut self,
        position: usize,
        range: &Range,
        search: Search,
        env: &Env,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<bool, Failure> {
        let decl = &search.decls[0];
        let Some(&var) = decl.vars.get(position) else {
            return self.search(Search { decls: &search.decls[1..], ..search }, env, visit);
        };
        let too_large = Failure::too_large(decl.span);
        let universal = search.universal && is_over_plain_int(decl);
        let kept_apart = if decl.disjoint { &decl.vars[..position] } else { &[] };
        let hints = self.hints.get(&var).filter(|_| search.hinted).cloned();
        let limit = if hints.is_some() { self.effort } else { MAX_TUPLES };
        let hints = hints.as_deref().unwrap_or_default();

        let mut attempt = |value: Rel, is_in_range: bool| {
            self.spend(1)?;
            if !is_in_range && !admits(decl, range, &value).map_err(too_large)? {
                return Ok(false);
            }
            for other in kept_apart.iter().filter_map(|&other| env.rigid(other)) {
                if !other.intersection(&value).map_err(too_large)?.is_empty() {
                    return Ok(false);
                }
            }
            let inner = env.with_rigid(var, Rigid { value: Flagged::clean(value), universal });
            self.search_from(position + 1, range, search, &inner, visit)
        };
        // A hint comes from the solver, so it is trusted for nothing: it must be in range like any other value.
        let mut any = Kleene::default();
        for hint in hints {
            if any.is_true(attempt(hint.clone(), false))? {
                return Ok(true);
            }
        }
        let Ok(values) = candidates(decl, range, limit) else {
            return Err(Failure::Undecided { span: decl.span, why: "has too many values to try them all" });
        };
        for value in values.filter(|value| !hints.contains(value)) {
            if any.is_true(attempt(value, decl.is_first_order()))? {
                return Ok(true);
            }
        }
        any.otherwise_false()
    }
}

fn is_over_plain_int(decl: &Decl) -> bool {
    matches!(&decl.bound.shape, Shape::Plain(bound) if matches!(bound.kind, ExprKind::Sig(SigId::INT)))
}

fn admits(decl: &Decl, range: &Range, value: &Rel) -> Result<bool, TooLarge> {
    Ok(has_multiplicity(value, decl.bound.multiplicity) && range.admits(value)?)
}

/// The values of a first-order variable, or a superset of those of a higher-order one, if there are about
/// `limit` at most.
fn candidates(decl: &Decl, range: &Range, limit: usize) -> Result<Box<dyn Iterator<Item = Rel>>, TooLarge> {
    let hull = range.hull()?;
    let arity = hull.arity();
    let tuples = hull.list(limit)?;
    let count = tuples.len();
    let listed = tuples.clone();
    let singletons = (0..count).map(move |index| Rel::tuple(&listed[index]));
    match decl.bound.multiplicity {
        Multiplicity::One => Ok(Box::new(singletons)),
        Multiplicity::Lone => Ok(Box::new(singletons.chain([Rel::empty(arity)]))),
        _ if count > limit.min(MAX_SUBRELATIONS).ilog2() as usize => Err(TooLarge),
        _ => Ok(Box::new((0..1usize << count).map(move |chosen| {
            Rel::of_tuples(arity, (0..count).filter(|bit| chosen >> bit & 1 == 1).map(|bit| tuples[bit].clone()))
        }))),
    }
}
