//! Finds an instance that shows more of the model than the shown one does.
//!
//! A *feature* is something worth seeing: that an event happens and changes something, that a part changes, that a
//! signature has an atom or several, or that a field has a tuple. A richer instance has all features of the shown one,
//! and as many more as a greedy search can add. Where none can be added, it is just larger.

use itertools::Itertools;

use super::{Discovery, Explorer};
use crate::eval::{Env, Evaluator, Value};
use crate::instance::Instance;
use crate::model::machine::Time;
use crate::model::{Expr, Quantifier, SigId};
use crate::problem::Halt;
use crate::solve::shrink::Aim;
use crate::solve::{self, Difference, Query};

/// The ration for trying to add some features.
const ATTEMPT_WORK: u64 = 40_000;
/// Features past this many are not tried.
const MAX_FEATURES: usize = 120;

impl Explorer<'_> {
    pub(super) fn richer(&self, query: &Query) -> Result<Option<Discovery>, Halt> {
        let (mut present, mut absent): (Vec<Expr>, Vec<Expr>) =
            self.features().into_iter().take(MAX_FEATURES).partition(|feature| self.has(self.shown, feature));
        let mut best = None;
        let mut obstacle = None;
        // Often all fit at once. If they do not, each is tried alone.
        let mut batch = absent.len();
        while !absent.is_empty() {
            match self.smallest_with(query, &[&present, &absent[..batch]].concat()) {
                Ok(Some(instance)) => {
                    present.extend(absent.drain(..batch));
                    present.extend(absent.extract_if(.., |feature| self.has(&instance, feature)));
                    best = Some(instance);
                }
                Err(halt @ Halt::Invalid(_)) => return Err(halt),
                _ if batch > 1 => {}
                failure => {
                    absent.remove(0);
                    obstacle = failure.err().or(obstacle);
                }
            }
            batch = 1;
        }
        if best.is_none() {
            let mut pins = self.pins();
            pins.require(Expr::all_of(present, query.goal.span));
            best = solve::larger(&pins.on(query), self.shown)?;
        }
        match (best, obstacle) {
            (Some(instance), _) => self.accept(query, instance).map(Some),
            (None, Some(halt)) => Err(halt),
            (None, None) => Ok(None),
        }
    }

    fn smallest_with(&self, query: &Query, features: &[Expr]) -> Result<Option<Instance>, Halt> {
        let mut pins = self.pins();
        pins.require(Expr::all_of(features.iter().cloned(), query.goal.span));
        // Half of the time stays for what has been found so far.
        let query = pins.on(query).on(query.budget.halved()).rationed(ATTEMPT_WORK);
        solve::another(&query, Difference::Anywhere, &[], Aim::Everything)
    }

    fn has(&self, instance: &Instance, feature: &Expr) -> bool {
        let mut evaluator = Evaluator::new(self.model, instance, self.query.settings.no_overflow, &self.query.budget);
        evaluator.value(feature, &Env::default(), 0) == Ok(Value::Formula(true))
    }

    /// Closed formulas, those that tell most first.
    fn features(&self) -> Vec<Expr> {
        let model = self.model;
        let mut features = Vec::new();
        if let Some(machine) = &self.machine {
            let changes = machine.time.stutters(machine.step().span).negated();
            for event in machine.events.iter().filter(|event| !event.is_stutter()) {
                features.push(machine.time.at_some_step(Expr::all_of([event.occurs(), changes.clone()], event.span)));
            }
        }
        if let Some(time) = Time::to_show(model, Some(&self.trail.command)) {
            features.extend(time.parts.iter().map(|&part| time.at_some_step(time.unchanged(part).negated())));
        }
        let sometime = |formula: Expr| if model.is_mutable() { formula.eventually() } else { formula };
        let is_own = |sig: SigId| !model.sources.in_library(model[sig].span) && !model[sig].is_meta;
        let sigs = model.sig_ids().filter(|&sig| !sig.is_builtin() && is_own(sig)).collect_vec();
        let sets = sigs.iter().map(|&sig| model.sig_expr(sig, model[sig].span));
        let fields = model.field_ids().filter(|&field| is_own(model[field].owner));
        let relations = sets.chain(fields.map(|field| model.field_expr(field, model[field].span)));
        features.extend(relations.map(|relation| sometime(relation.sized(Quantifier::Some))));
        for sig in sigs.into_iter().filter(|&sig| model[sig].is_top_level()) {
            features.push(sometime(model.sig_expr(sig, model[sig].span).sized(Quantifier::Lone).negated()));
        }
        features
    }
}
