//! Picks the binding that shows why a quantifier has the wrong truth value.

use itertools::Itertools;

use super::steps::Step;
use super::walk::{Candidate, Walk};
use crate::budget::Stop;
use crate::explain::reader::{Place, Reading, Variable, variables};
use crate::model::{Context, Expr, ExprKind, Quantifier};

impl Walk<'_> {
    pub fn quantified(&mut self, formula: &Expr, wanted: bool, place: &Place) -> Result<(), Stop> {
        let ExprKind::Quantified { quantifier, decls, body } = &formula.kind else { return Ok(()) };
        let vars = variables(decls);
        if matches!(quantifier, Quantifier::Lone | Quantifier::One) {
            self.note(formula, !wanted, place)?;
            return self.deeper(|walk| walk.first_two(&vars, body, place));
        }
        // One binding is to blame where all should do. Where some binding should do, every one is.
        let is_existential = wanted == (*quantifier == Quantifier::Some);
        let wanted_of_body = wanted != (*quantifier == Quantifier::No);
        let wrong = if is_existential || self.target.is_some() {
            self.reader.bindings_where(&vars, body, !wanted_of_body, place)?
        } else {
            let first =
                self.reader.find_binding(&vars, place, &mut |reader, bound| reader.is(body, !wanted_of_body, bound))?;
            Vec::from_iter(first)
        };
        let mut candidates = wrong.into_iter().map(|bound| (body, bound)).collect_vec();
        if is_existential {
            candidates = self.nearest_first(body, candidates, wanted_of_body)?;
            candidates = self.excused_first(candidates, wanted_of_body)?;
        }
        let lead = |walk: &mut Self, bound: &Place| {
            let bindings = walk.bindings(&vars, bound)?;
            walk.push(Step { bindings, is_nearest: is_existential, ..walk.step(formula, !wanted, place) });
            Ok(())
        };
        if !self.first_of(candidates, wanted_of_body, lead)? {
            // The variables have no values, so their declarations are to blame.
            self.target.take_if(|target| decls.iter().any(|decl| target.span.contains(decl.span)));
            self.note(formula, !wanted, place)?;
        }
        Ok(())
    }

    /// The nearest binding is the one that meets the most parts of the body, the first ones above all.
    fn nearest_first<'e>(
        &mut self,
        body: &Expr,
        candidates: Vec<Candidate<'e>>,
        wanted: bool,
    ) -> Result<Vec<Candidate<'e>>, Stop> {
        let parts = Context::default().conjuncts(self.reader.model, body);
        let mut ranked = Vec::new();
        for (formula, bound) in candidates {
            let missed: Vec<bool> = parts.iter().map(|part| self.reader.is(part, !wanted, &bound)).try_collect()?;
            let distance = missed.iter().filter(|&&is_missed| is_missed).count();
            ranked.push(((distance, missed), (formula, bound)));
        }
        ranked.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(ranked.into_iter().map(|(_, candidate)| candidate).collect())
    }

    /// Shows the first two bindings that the body of a `lone` or a `one` holds for.
    fn first_two(&mut self, vars: &[Variable], body: &Expr, place: &Place) -> Result<(), Stop> {
        let mut found = Vec::new();
        self.reader.find_binding(vars, place, &mut |reader, bound| {
            if reader.is(body, true, bound)? {
                found.push(bound.clone());
            }
            Ok(found.len() == 2)
        })?;
        for bound in found {
            let bindings = self.bindings(vars, &bound)?;
            self.steps.push(Step { bindings, ..self.step(body, true, &bound) });
        }
        Ok(())
    }

    fn bindings(&mut self, vars: &[Variable], place: &Place) -> Result<Vec<Reading>, Stop> {
        let mut readings = Vec::new();
        for var in vars {
            let name = self.reader.model[var.id].name.clone();
            readings.extend(self.reader.reading(&self.reader.variable(var.id), name, place)?);
        }
        Ok(readings)
    }
}
