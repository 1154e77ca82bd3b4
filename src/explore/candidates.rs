//! Lists the events of a model with each choice of their arguments, in one state, and reads their guards there.
//!
//! A parameter is *settled* if it is one atom of a set that the past decides. The values of those are listed by the
//! evaluator. Any other is left to the solver, and so is every line that speaks of it.

use itertools::Itertools;

use super::pins::Pins;
use super::timeline::Timeline;
use crate::budget::Stop;
use crate::eval::{Env, Evaluator, Failure, Rel, Value};
use crate::instance::{Atom, Occurrence, Relation};
use crate::model::machine::{Conjunct, Event, Origin, Role};
use crate::model::{Decl, Expr, ExprKind, Model, Quantifier, Type, VarId};

/// With more choices of arguments than this, an event is listed once, without them.
const MAX_CHOICES: usize = 512;
/// The most tuples of an argument that are shown.
const MAX_TUPLES: usize = 100;

/// An event with some of its parameters chosen.
pub struct Candidate<'e> {
    pub event: &'e Event,
    pub occurrence: Occurrence,
    /// The parameters that are chosen, and those that are not.
    chosen: Vec<VarId>,
    rest: Vec<Decl>,
    /// Each gives the chosen parameters values with which the event has these arguments. There is at least one.
    bindings: Vec<Vec<Atom>>,
}

/// Reads step formulas at one position of the shown trace.
pub struct Present<'a> {
    pub model: &'a Model,
    pub timeline: &'a Timeline<'a>,
    pub position: usize,
    pub evaluator: Evaluator<'a>,
}

impl Present<'_> {
    pub fn candidates<'e>(&mut self, event: &'e Event) -> Result<Vec<Candidate<'e>>, Stop> {
        let mut chosen = self.needed_by_arguments(event);
        let mut bindings = self.bindings(&chosen, event)?;
        if bindings.is_empty() {
            chosen.clear();
            bindings.push(Vec::new());
        }
        let rest =
            event.decls.iter().filter(|decl| chosen.iter().all(|it| it.vars != decl.vars)).cloned().collect_vec();
        let chosen = variables(&chosen);
        let mut candidates: Vec<Candidate> = Vec::new();
        for binding in bindings {
            let env = bind(&chosen, &binding);
            let arguments = event.arguments.iter().map(|it| self.argument(it, &rest, &env)).try_collect()?;
            let is_named = event.origin != Origin::Inline;
            let occurrence = Occurrence { name: event.name.clone(), is_named, span: event.definition, arguments };
            match candidates.iter_mut().find(|other| other.occurrence == occurrence) {
                Some(twin) => twin.bindings.push(binding),
                None => {
                    let bindings = vec![binding];
                    candidates.push(Candidate {
                        event,
                        occurrence,
                        chosen: chosen.clone(),
                        rest: rest.clone(),
                        bindings,
                    });
                }
            }
        }
        Ok(candidates)
    }

    /// Whether the shown trace is known to take this step next.
    pub fn takes(&mut self, candidate: &Candidate) -> Result<bool, Stop> {
        let formula = candidate.event.body().quantified(Quantifier::Some, &candidate.rest, candidate.event.span);
        Ok(self.for_some_binding(candidate, &formula)? == Some(true))
    }

    /// The guards that the past decides.
    pub fn settled_guards<'e>(&self, candidate: &Candidate<'e>) -> Vec<&'e Conjunct> {
        let (_, open) = self.split(&candidate.rest);
        candidate.event.with_role(Role::Guard).filter(|guard| self.is_settled(&guard.formula, &open)).collect()
    }

    /// Whether these settled guards are known to fail together, whatever the other parameters are.
    pub fn refutes(&mut self, candidate: &Candidate, guards: &[&Conjunct]) -> Result<bool, Stop> {
        let (settled, _) = self.split(&candidate.rest);
        let span = candidate.event.span;
        let all = Expr::all_of(guards.iter().map(|guard| guard.formula.clone()), span);
        Ok(self.for_some_binding(candidate, &all.quantified(Quantifier::Some, &settled, span))? == Some(false))
    }

    /// The first settled parameter that has no value to take.
    pub fn empty_range(&mut self, candidate: &Candidate) -> Result<Option<Decl>, Stop> {
        let (settled, _) = self.split(&candidate.rest);
        for (at, decl) in settled.iter().enumerate() {
            let has_value = Expr::all_of([], decl.span).quantified(Quantifier::Some, &settled[..=at], decl.span);
            if self.for_some_binding(candidate, &has_value)? == Some(false) {
                return Ok(Some(decl.clone()));
            }
        }
        Ok(None)
    }

    fn for_some_binding(&mut self, candidate: &Candidate, formula: &Expr) -> Result<Option<bool>, Stop> {
        let mut truth = Some(false);
        for binding in &candidate.bindings {
            match self.value(formula, &bind(&candidate.chosen, binding))? {
                Some(Value::Formula(true)) => return Ok(Some(true)),
                Some(_) => {}
                None => truth = None,
            }
        }
        Ok(truth)
    }

    /// `None` if the evaluator cannot decide it.
    fn value(&mut self, expr: &Expr, env: &Env) -> Result<Option<Value>, Stop> {
        let outcome = match self.timeline.time.order.as_ref().zip(self.timeline.atom(self.position)) {
            Some((order, state)) => self.evaluator.value(expr, &env.bind(order.now, Rel::atom(state)), 0),
            None => self.evaluator.value(expr, env, self.position),
        };
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Undecided { .. }) => Ok(None),
            Err(Failure::Stopped(stop)) => Err(stop),
        }
    }

    fn argument(&mut self, argument: &Expr, open: &[Decl], env: &Env) -> Result<Option<Relation>, Stop> {
        if !self.is_settled(argument, open) {
            return Ok(None);
        }
        let Some(Value::Relation(value)) = self.value(&argument.as_set(), env)? else { return Ok(None) };
        Ok(value.list(MAX_TUPLES).ok().map(|tuples| tuples.iter().cloned().collect()))
    }

    fn is_settled(&self, expr: &Expr, open: &[Decl]) -> bool {
        self.timeline.is_settled(expr) && !open.iter().any(|decl| self.mentions(expr, decl))
    }

    fn mentions(&self, expr: &Expr, decl: &Decl) -> bool {
        self.model.nodes([expr]).iter().any(|node| matches!(node.kind, ExprKind::Var(var) if decl.vars.contains(&var)))
    }

    /// The settled declarations, and the others.
    fn split(&self, decls: &[Decl]) -> (Vec<Decl>, Vec<Decl>) {
        let mut settled = Vec::new();
        let mut open = Vec::new();
        for decl in decls {
            let is_settled = decl.range().is_some_and(|range| self.is_settled(range, &open));
            if is_settled { settled.push(decl.clone()) } else { open.push(decl.clone()) }
        }
        (settled, open)
    }

    /// The settled declarations that an argument depends on, directly or through the range of another.
    fn needed_by_arguments(&self, event: &Event) -> Vec<Decl> {
        let mut needed: Vec<Decl> = Vec::new();
        for decl in self.split(&event.decls).0.into_iter().rev() {
            let mut users = event.arguments.iter().chain(needed.iter().filter_map(Decl::range));
            if users.any(|user| self.mentions(user, &decl)) {
                needed.insert(0, decl);
            }
        }
        needed
    }

    /// None if there are too many.
    fn bindings(&mut self, decls: &[Decl], event: &Event) -> Result<Vec<Vec<Atom>>, Stop> {
        let arity = variables(decls).len();
        if arity == 0 {
            return Ok(Vec::new());
        }
        let all = ExprKind::Comprehension { decls: decls.to_vec(), body: Expr::all_of([], event.span) };
        let all = Expr::new(all, Type::Relation { arity, products: Vec::new() }, event.span);
        let Some(Value::Relation(all)) = self.value(&all, &Env::default())? else { return Ok(Vec::new()) };
        Ok(all.list(MAX_CHOICES).map(|tuples| tuples.iter().map(|tuple| tuple.to_vec()).collect()).unwrap_or_default())
    }
}

impl Candidate<'_> {
    /// A step formula: it has its arguments, and these lines of it hold.
    pub fn formula(&self, lines: &[&Conjunct], pins: &mut Pins) -> Expr {
        let span = self.event.span;
        let body = Expr::all_of(lines.iter().map(|line| line.formula.clone()), span);
        let body = body.quantified(Quantifier::Some, &self.rest, span);
        let mut cases = Vec::new();
        for binding in &self.bindings {
            let values =
                self.chosen.iter().zip(binding).map(|(&var, &atom)| (var, pins.atom(atom, span))).collect_vec();
            cases.push(body.substituted(&values));
        }
        Expr::any_of(cases, span)
    }
}

fn variables(decls: &[Decl]) -> Vec<VarId> {
    decls.iter().flat_map(|decl| decl.vars.iter().copied()).collect()
}

fn bind(vars: &[VarId], atoms: &[Atom]) -> Env {
    vars.iter().zip(atoms).fold(Env::default(), |env, (&var, &atom)| env.bind(var, Rel::atom(atom)))
}
