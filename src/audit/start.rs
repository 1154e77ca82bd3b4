//! `excluded-start`: a premise that cannot be met from some first states, which the check then skips.

use itertools::Itertools;

use super::Audit;
use super::starts::{self, Starts, States};
use crate::model::{Context, Expr, ExprKind, Frame, Model, Quantifier, TemporalBinaryOp, TemporalOp, VarId};
use crate::source::{Code, Diagnostic};

/// A whole claim of the form `all x, … | P1 implies P2 implies … Q`.
struct Hypothesis<'a> {
    /// Binds the variables.
    outer: Context,
    premises: Vec<&'a Expr>,
    /// The conjuncts of the premises, each with the names that it needs apart from the variables.
    parts: Vec<Expr>,
    conclusion: &'a Expr,
}

impl<'a> Hypothesis<'a> {
    fn of(model: &'a Model, claim: &'a Expr) -> Option<Hypothesis<'a>> {
        let (outer, premises, parts) = Default::default();
        let (mut this, mut names) =
            (Hypothesis { outer, premises, parts, conclusion: claim.bare() }, Context::default());
        loop {
            let next = match &this.conclusion.kind {
                ExprKind::Implies(premise, conclusion) => {
                    this.premises.push(premise);
                    this.parts.extend(names.conjuncts(model, premise));
                    conclusion
                }
                _ if !this.premises.is_empty() => return Some(this),
                ExprKind::Quantified { quantifier: Quantifier::All, decls, body } => {
                    this.outer = this.outer.with([Frame::All(decls.clone())]);
                    body
                }
                _ => {
                    let (inner, body) = Context::default().enter(model, this.conclusion)?;
                    (this.outer, names) = (this.outer.with(inner.0.clone()), names.with(inner.0));
                    body
                }
            };
            this.conclusion = next.bare();
        }
    }

    /// Whether a premise speaks of a variable that ranges over states, and so of no start in particular.
    fn is_local(&self, states: &States) -> bool {
        let decls = self.outer.0.iter().flat_map(|frame| if let Frame::All(decls) = frame { &decls[..] } else { &[] });
        let vars = decls.flat_map(|decl| decl.vars.iter().copied());
        let vars: Vec<VarId> = vars.filter(|&var| states.is_later(&states.model[var].ty)).collect();
        states
            .model
            .nodes(&self.parts)
            .iter()
            .any(|node| matches!(node.kind, ExprKind::Var(var) if vars.contains(&var)))
    }

    /// Whether it is about one transition, as `inv and step implies after inv` is.
    fn is_one_step(&self, model: &Model) -> bool {
        let is_lasting = |node: &&Expr| match node.kind {
            ExprKind::Temporal(op, _) => matches!(op, TemporalOp::Always | TemporalOp::Eventually),
            ExprKind::TemporalBinary(op, ..) => matches!(op, TemporalBinaryOp::Until | TemporalBinaryOp::Releases),
            _ => false,
        };
        !model.nodes(self.parts.iter().chain([self.conclusion])).iter().any(is_lasting)
    }
}

impl Audit<'_> {
    pub(super) fn excluded_start(&mut self) {
        let query = self.query.rationed(self.ration);
        let Some(hypothesis) = Hypothesis::of(query.model, &query.goal.formula) else { return };
        let Some(states) = States::of(query.model, &query.goal.formula) else { return };
        let (opening, later): (Vec<Expr>, Vec<Expr>) =
            hypothesis.parts.iter().cloned().partition(|part| states.is_about_start(part));
        let is_idle = later.is_empty()
            || hypothesis.is_local(&states)
            || states.are_times() && hypothesis.is_one_step(query.model);
        // The first premise that is audited.
        let is_audited = |premise: &&&Expr| !states.is_about_start(premise);
        let span = hypothesis.premises.iter().find(is_audited).unwrap_or(&hypothesis.premises[0]).span;
        let warning = |message: String| Diagnostic::warning(Code::ExcludedStart, message).at(span);
        if is_idle || self.is_silenced(&warning(String::new())) {
            return;
        }
        let [allowing, audited] =
            [opening, hypothesis.parts].map(|parts| hypothesis.outer.somewhere(Expr::all_of(parts, span)));
        let (answer, question) =
            (starts::compare(&query, &states, &[allowing], &[audited]), "the premise excludes starts");
        let Some(starts) = self.settled(answer, Code::ExcludedStart, question) else { return };
        let Starts { excluded, total, .. } = starts;
        if excluded == 0 {
            let question = format!("{question} ({total} tried, none excluded)");
            self.settled(starts.halt.map_or(Ok(()), Err), Code::ExcludedStart, &question);
            return;
        }
        let mut warning = warning(format!("the premise {} excludes {}", self.quote(span), starts.summary()));
        let examples = starts.examples.iter().map(|start| format!("\n  {start}")).join("");
        warning.counts = vec![("excluded", excluded as u64), ("starts", total as u64)];
        self.report(
            warning
                .hint(format!("the check says nothing about what happens from these starts, such as{examples}"))
                .hint("weaken the premise so that it can be met from them, or exclude them in a conjunct of their own"),
        );
    }
}
