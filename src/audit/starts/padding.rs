//! Tells apart the starts that a premise excludes only because of padding.
//!
//! An order uses every atom of its scope, so a game that ends early is followed by states that only fill it. A premise
//! that cannot be met in those excludes the game, though it is met all through the game itself. Such a start shows
//! itself at a smaller scope: there the premise holds, and so does the conclusion.

use itertools::Itertools;

use super::solvers::Trial;
use super::{Start, Survey};
use crate::instance::{Atom, Relation, Tuple};
use crate::model::machine::Time;
use crate::model::{Expr, ScopeSpec, SigId, SigScope};
use crate::problem::{Halt, Problem};
use crate::solve::Query;

impl Survey<'_> {
    pub fn has_padding(&self) -> bool {
        self.tried.iter().any(|it| it.is_padded)
    }

    /// Marks the excluded starts from which `settled`, the premise with the conclusion, can hold in fewer states.
    pub fn find_padding(&mut self, query: &Query, settled: &Expr) -> Result<(), Halt> {
        let Some(order) = &self.time.order else { return Ok(()) };
        let states = query.scopes.of(order.sig).map_or(0, |size| size.atoms);
        for count in 2..states {
            if !self.tried.iter().any(|it| it.is_excluded && !it.is_padded) {
                break;
            }
            let spec = shortened(self.time, &query.spec.spelled_out(query.goal.span), order.sig, count);
            let Ok(shorter) = query.seeking(std::slice::from_ref(settled)).at(spec) else { continue };
            let problem = Problem { classes: Vec::new(), ..shorter.problem()? };
            let mut trial = Trial::new(&shorter, self.time, &problem);
            for tried in self.tried.iter_mut().filter(|it| it.is_excluded && !it.is_padded) {
                if let Some(start) = translated(&tried.start, &self.problem, &problem) {
                    tried.is_padded = trial.allows(&start)?;
                }
            }
        }
        Ok(())
    }
}

/// The scopes with this many states, and with no fixed number of moves between them.
fn shortened(time: &Time, spec: &ScopeSpec, states: SigId, count: u32) -> ScopeSpec {
    let model = time.model;
    let mut spec = spec.clone();
    spec.sigs.retain(|scope| scope.sig != states);
    for scope in spec.sigs.iter_mut().filter(|scope| time.has_states(&model[model[scope.sig].this].ty)) {
        scope.exact = false;
        scope.size = scope.size.min(count);
    }
    spec.sigs.push(SigScope { sig: states, exact: true, size: count, growth: None, span: model[states].span });
    spec
}

/// The start among the atoms of another problem. An atom is known by its signature and its number within that.
fn translated(start: &Start, from: &Problem, to: &Problem) -> Option<Start> {
    let atom = |atom: &Atom| {
        let Atom::Object(index) = *atom else { return Some(*atom) };
        let home = from.objects[index as usize].home;
        let number = from.objects[..index as usize].iter().filter(|object| object.home == home).count();
        let counterpart = to.objects.iter().positions(|object| object.home == home).nth(number)?;
        Some(Atom::Object(counterpart as u32))
    };
    let tuple = |tuple: &Tuple| tuple.iter().map(atom).collect::<Option<Tuple>>();
    start.iter().map(|value| value.iter().map(tuple).collect::<Option<Relation>>()).collect()
}
