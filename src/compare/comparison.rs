//! Looks for an instance on which two definitions disagree, or in which some claim fails.

use super::When;
use crate::budget::Budget;
use crate::explain::falsifying_binding;
use crate::instance::{Instance, Skolem};
use crate::model::{self, Bound, Decl, Expr, ExprKind, FuncId, Goal, Model, Quantifier, ScopeSpec, Type, VarId};
use crate::problem::{FixedOrders, Halt};
use crate::solve::{Query, Settings, Verdict, Wanted, describe_halt, solve};
use crate::source::{Code, Diagnostic, Span};

/// The ration for finding the state and the arguments at which two definitions disagree.
const BINDING_WORK: u64 = 100_000;

pub enum Finding<T> {
    /// It was shown that there is none within the scopes.
    Nothing,
    Found(Box<T>),
    /// Holds the reasons.
    Unknown(Vec<Diagnostic>),
}

impl<T> Finding<T> {
    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U) -> Finding<U> {
        match self {
            Finding::Nothing => Finding::Nothing,
            Finding::Found(found) => Finding::Found(Box::new(change(*found))),
            Finding::Unknown(reasons) => Finding::Unknown(reasons),
        }
    }

    /// Goes on to another search, unless this one has found something. A doubt stands until one does.
    pub(super) fn or_else(self, search: impl FnOnce() -> Finding<T>) -> Finding<T> {
        if matches!(self, Finding::Found(_)) {
            return self;
        }
        match (self, search()) {
            (_, found @ Finding::Found(_)) | (Finding::Nothing, found) => found,
            (doubt, _) => doubt,
        }
    }
}

/// A predicate, a function or a closed formula.
#[derive(Clone)]
pub struct Definition {
    pub params: Vec<Decl>,
    /// What a function's value is declared to lie in.
    pub result: Option<Bound>,
    pub body: Expr,
    /// Its head.
    pub span: Span,
}

impl Definition {
    pub fn of_func(model: &Model, id: FuncId) -> Definition {
        let func = &model[id];
        Definition {
            params: func.params.clone(),
            result: func.result.clone(),
            body: func.body.clone(),
            span: func.span,
        }
    }

    pub fn of_formula(body: Expr, span: Span) -> Definition {
        Definition { params: Vec::new(), result: None, body, span }
    }

    pub fn vars(&self) -> impl Iterator<Item = VarId> + '_ {
        self.params.iter().flat_map(|decl| decl.vars.iter().copied())
    }

    fn has_declared_result(&self) -> Option<Expr> {
        Some(Expr::formula(ExprKind::In(self.body.as_set(), self.result.clone()?), self.span))
    }

    /// Its body and the bounds in its head.
    fn roots(&self) -> Vec<&Expr> {
        let mut roots = vec![&self.body];
        for bound in self.params.iter().map(|decl| &decl.bound).chain(&self.result) {
            bound.shape.for_each_expr(&mut |part| roots.push(part));
        }
        roots
    }
}

pub struct Counterexample<'a> {
    pub query: Query<'a>,
    /// Small, and re-checked.
    pub instance: Instance,
    /// The number of the claim that fails.
    pub claim: usize,
}

pub struct Disagreement<'a> {
    pub counterexample: Counterexample<'a>,
    /// Where in the trace, if every state was compared.
    pub state: Option<usize>,
    pub arguments: Vec<Skolem>,
}

/// The instances that are searched, and the effort for all the questions that are put to them.
pub struct Comparison<'a> {
    pub model: &'a Model,
    /// A counterexample at any of them counts.
    pub scopes: &'a [ScopeSpec],
    pub settings: Settings,
    pub budget: Budget,
}

impl<'a> Comparison<'a> {
    /// The query for a counterexample to the claim.
    pub fn query(&self, claim: Expr, spec: &ScopeSpec) -> Result<Query<'a>, Halt> {
        // The scopes may come from a command that has steps only because of its own formula.
        let has_steps =
            self.model.is_mutable() || self.model.reached(&claim).into_iter().any(Expr::is_temporal_operator);
        let spec = ScopeSpec { steps: spec.steps.filter(|_| has_steps), ..spec.clone() };
        let goal = Goal::refuting(claim, "compared");
        let query = Query::new(self.model, goal, spec, self.settings.clone(), self.budget.clone())?;
        // An order in a compared formula would fill its scope, and so hide the smaller instances.
        Ok(Query { orders: FixedOrders::OfFacts, ..query })
    }

    /// A counterexample to one of the claims, at the first of the scopes that has any.
    pub fn refute(&self, claims: &[Expr]) -> Finding<Counterexample<'a>> {
        let mut finding = Finding::Nothing;
        for spec in self.scopes {
            for (number, claim) in claims.iter().enumerate() {
                finding = finding.or_else(|| self.refute_at(spec, claim, number));
            }
        }
        finding
    }

    fn refute_at(&self, spec: &ScopeSpec, claim: &Expr, number: usize) -> Finding<Counterexample<'a>> {
        let query = match self.query(claim.clone(), spec) {
            Ok(query) => query,
            Err(halt) => return Finding::Unknown(vec![describe_halt(halt, claim.span).1]),
        };
        let mut solution = solve(&query, Wanted::SMALLEST);
        match solution.instances.pop() {
            Some(instance) => Finding::Found(Box::new(Counterexample { query, instance, claim: number })),
            None if solution.verdict == Verdict::Unsat => Finding::Nothing,
            None => Finding::Unknown(solution.diagnostics),
        }
    }

    /// An instance with arguments for which `ours` holds and `theirs` does not or, of functions, for which
    /// `ours` has a tuple that `theirs` lacks. The two have equally many parameters.
    pub fn only(&self, ours: &Definition, theirs: &Definition, when: When) -> Finding<Disagreement<'a>> {
        let is_covered = self.is_covered(ours, theirs);
        let claim = is_covered.quantified(Quantifier::All, &ours.params, ours.span);
        let claim = if when == When::EveryState { claim.always() } else { claim };
        self.refute(&[claim]).map(|counterexample| {
            let Counterexample { query, instance, .. } = &counterexample;
            let states = if when == When::EveryState { 2 * instance.states.len() } else { 1 };
            let binding =
                falsifying_binding(&query.rationed(BINDING_WORK), instance, &ours.params, &is_covered, states);
            let state = binding.as_ref().map(|binding| binding.state).filter(|_| when == When::EveryState);
            let arguments = binding.map(|binding| binding.values).unwrap_or_default();
            Disagreement { counterexample, state, arguments }
        })
    }

    /// That `theirs` has all that `ours` has, for the values of our parameters.
    ///
    /// A head is part of the meaning, since a `run` of the definition obeys it. Outside the bounds of its
    /// parameters, a predicate counts as false and a function as having no value.
    fn is_covered(&self, ours: &Definition, theirs: &Definition) -> Expr {
        let span = theirs.body.span;
        let shares_params = ours.vars().eq(theirs.vars());
        let mut demands = Vec::new();
        if !shares_params {
            demands.extend(theirs.params.iter().map(|decl| self.model.law_of_decl(decl)));
        }
        let mut claim = if ours.body.ty == Type::Formula {
            demands.push(theirs.body.clone());
            ours.body.implies(Expr::all_of(demands, span))
        } else {
            demands.push(ours.body.as_set().within(theirs.body.as_set(), theirs.span));
            if let (Some(own), Some(other)) = (ours.has_declared_result(), theirs.has_declared_result()) {
                // Where the values differ, that is found as such, on the side that has more.
                let are_equal = theirs.body.as_set().within(ours.body.as_set(), ours.span);
                demands.push(Expr::all_of([own, are_equal], ours.span).implies(other));
            }
            Expr::all_of(demands, span)
        };
        if !shares_params {
            for (own, other) in ours.vars().zip(theirs.vars()) {
                claim = claim.given(other, self.model.var_expr(own, span));
            }
        }
        claim
    }
}

/// Warns if `theirs` has a string literal that neither `ours` nor the facts have. Each literal adds an atom
/// to `String`, so the two were compared among other atoms than `ours` has alone, and perhaps on no instance.
pub fn foreign_string(model: &Model, ours: &Definition, theirs: &Definition, whose: &str) -> Option<Diagnostic> {
    let known = model::strings(&model.nodes(ours.roots().into_iter().chain(model.shared_roots())));
    let is_foreign = |node: &&Expr| matches!(&node.kind, ExprKind::Str(text) if !known.contains(text));
    let literal = model.nodes(theirs.roots()).into_iter().find(is_foreign)?;
    let message = format!("no difference was found, but this string is not {whose}, and changes what `String` holds");
    Some(Diagnostic::warning(Code::ForeignString, message).at(literal.span))
}
