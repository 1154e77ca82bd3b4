//! The audits of a check that holds: `inconsistent-facts`, `vacuous-premise` and `unused-premise`. Each
//! puts another goal to the same facts and scopes.

use itertools::Itertools;

use super::Audit;
use crate::explain;
use crate::model::{Context, Expr, ExprKind, Frame, Model, Quantifier, TemporalOp};
use crate::problem::Halt;
use crate::solve::Query;
use crate::source::{Code, Diagnostic, Span};

/// How many parts of a claim are searched for guards.
const MAX_STEPS: usize = 500;

/// What a part of a claim is checked under: a premise, or the variables of an `all`.
struct Guard<'a> {
    span: Span,
    /// Says that it is met somewhere.
    met: Expr,
    /// The nearest guard around it.
    outer: Option<usize>,
    /// For a premise, what follows from it.
    conclusion: Option<(Context, &'a Expr)>,
    /// Whether it stands in one of several conjuncts, as the cases of an invariant do.
    is_in_conjunct: bool,
}

/// A part of a claim that is yet to be searched for guards.
struct Part<'a> {
    context: Context,
    formula: &'a Expr,
    outer: Option<usize>,
    is_in_conjunct: bool,
}

/// Each comes before those within it. What a conclusion calls or lists is taken to be a definition,
/// whose cases need not all arise.
fn guards<'a>(model: &'a Model, claim: &'a Expr) -> Vec<Guard<'a>> {
    let mut pending = vec![Part { context: Context::default(), formula: claim, outer: None, is_in_conjunct: false }];
    let mut found = Vec::new();
    for _ in 0..MAX_STEPS {
        let Some(Part { context, formula, outer, is_in_conjunct }) = pending.pop() else { break };
        let formula = formula.bare();
        let part = |context, formula, outer| Part { context, formula, outer, is_in_conjunct };
        let own = Some(found.len());
        let is_concluded = context.0.iter().any(|frame| matches!(frame, Frame::Given(_)));
        match &formula.kind {
            ExprKind::And(_) | ExprKind::Call(..) if is_concluded => {}
            ExprKind::And(conjuncts) => {
                let conjunct = |formula| Part { is_in_conjunct: true, ..part(context.clone(), formula, outer) };
                pending.extend(conjuncts.iter().rev().map(conjunct));
            }
            ExprKind::Quantified { quantifier: Quantifier::All, decls, body } => {
                let inside = context.with([Frame::All(decls.clone())]);
                let span = decls.iter().map(|decl| decl.span).reduce(Span::to).filter(|_| !is_concluded);
                if let Some(span) = span {
                    let met = inside.somewhere(Expr::all_of([], span));
                    found.push(Guard { span, met, outer, conclusion: None, is_in_conjunct });
                }
                pending.push(part(inside, body, if span.is_some() { own } else { outer }));
            }
            ExprKind::Temporal(TemporalOp::Always, body) => {
                pending.push(part(context.with([Frame::Always]), body, outer))
            }
            ExprKind::Implies(premise, conclusion) => {
                pending.push(part(context.with([Frame::Given(premise.clone())]), conclusion, own));
                let met = context.somewhere(premise.clone());
                found.push(Guard {
                    span: premise.span,
                    met,
                    outer,
                    conclusion: Some((context, conclusion)),
                    is_in_conjunct,
                });
            }
            _ => pending.extend(context.enter(model, formula).map(|(context, body)| part(context, body, outer))),
        }
    }
    found
}

impl Audit<'_> {
    pub(super) fn claim(&mut self) {
        let guards = guards(self.query.model, &self.query.goal.formula);
        let Some(answers) = self.meet(&guards) else { return };
        let query = self.query.rationed(self.ration);
        let around = |index: usize| std::iter::successors(guards[index].outer, |&outer| guards[outer].outer);
        let unmet = answers.iter().positions(|answer| matches!(answer, Ok(false))).collect_vec();
        // The guards that have been reported or left open, which covers those within them.
        let mut done = Vec::new();
        for (index, (guard, answer)) in guards.iter().zip(answers).enumerate() {
            if around(index).any(|outer| done.contains(&outer)) {
                continue;
            }
            match self.settled(answer, Code::VacuousPremise, "each premise can hold") {
                // Around a guard that is never met, every premise looks needless.
                Some(true) if unmet.iter().any(|&inner| around(inner).contains(&index)) => continue,
                Some(true) if !self.unused_premise(&query, guard) => continue,
                Some(false) => self.vacuous_premise(guard),
                _ => {}
            }
            done.push(index);
        }
        if unmet.is_empty() {
            self.excluded_start();
        }
    }

    /// Whether each guard can be met; `None` unless the facts are known to have an instance. An instance
    /// that meets a guard settles those around it, and the facts too.
    fn meet(&mut self, guards: &[Guard]) -> Option<Vec<Result<bool, Halt>>> {
        let query = self.query.rationed(self.ration);
        let mut answers = vec![Ok(false); guards.len()];
        let mut is_consistent = false;
        for (index, guard) in guards.iter().enumerate().rev() {
            if !matches!(answers[index], Ok(true)) {
                answers[index] = query.admits(std::slice::from_ref(&guard.met));
            }
            let is_met = matches!(answers[index], Ok(true));
            if let Some(outer) = guard.outer.filter(|_| is_met) {
                answers[outer] = Ok(true);
            }
            if !(is_met || is_consistent || self.consistent_facts()) {
                return None;
            }
            is_consistent = true;
        }
        (is_consistent || self.consistent_facts()).then_some(answers)
    }

    fn consistent_facts(&mut self) -> bool {
        let answer = self.query.rationed(self.ration).admits(&[]);
        let answer = self.settled(answer, Code::InconsistentFacts, "the facts have an instance");
        if answer == Some(false) {
            let message = "this check holds only because the facts have no instance at this scope";
            let warning = Diagnostic::warning(Code::InconsistentFacts, message).at(self.query.goal.span);
            self.report_with_core(
                warning.hint("any claim at all would pass; weaken the facts, or change the scope"),
                &[],
            );
        }
        answer == Some(true)
    }

    fn vacuous_premise(&mut self, guard: &Guard) {
        let text = self.quote(guard.span);
        let (message, hint) = match guard.conclusion {
            Some(_) => (
                format!("{text} never holds within this scope, so its conclusion is not checked"),
                "any conclusion at all would pass; weaken the premise or the facts, or enlarge the scope",
            ),
            None => (
                format!("{text} has no values within this scope, so what is said of them is not checked"),
                "anything at all would pass there; weaken the facts, or enlarge the scope",
            ),
        };
        let warning = Diagnostic::warning(Code::VacuousPremise, message).at(guard.span).hint(hint);
        self.report_with_core(warning, std::slice::from_ref(&guard.met));
    }

    /// Whether it is a premise that the check does without.
    fn unused_premise(&mut self, query: &Query, guard: &Guard) -> bool {
        let Some((context, conclusion)) = &guard.conclusion else { return false };
        // An invariant lists what is true. That one of its cases says less than it could misleads nobody.
        if guard.is_in_conjunct {
            return false;
        }
        let answer = query.admits(&[context.somewhere(conclusion.negated())]);
        if self.settled(answer, Code::UnusedPremise, "each premise is needed") != Some(false) {
            return false;
        }
        let message = format!("the check holds without the premise {} too", self.quote(guard.span));
        self.report(
            Diagnostic::warning(Code::UnusedPremise, message)
                .at(guard.span)
                .label(conclusion.span, "this holds anyway within this scope")
                .hint("so it tells nothing about the premise: the facts may say too much, or the scope be too small"),
        );
        true
    }

    /// Gives the outcome the core of these goals with the facts, unless it has one, and says what a
    /// scope would change.
    fn report_with_core(&mut self, mut warning: Diagnostic, goals: &[Expr]) {
        if self.findings.core.is_none() && self.wants_core && !self.is_silenced(&warning) {
            let core = explain::core(&self.query.rationed(4 * self.ration).seeking(goals), true);
            self.findings.core = self.settled(core, warning.code, "some part is to blame");
        }
        let given = self.findings.core.iter().flat_map(|core| &core.given);
        let remedies = given.filter_map(|given| given.remedy.as_ref().filter(|it| it.is_natural));
        let remedies = remedies.map(|remedy| format!("`{}`", remedy.scope)).unique().join(" or ");
        if !remedies.is_empty() {
            warning = warning.hint(format!("the scope may be to blame: the contradiction goes away with {remedies}"));
        }
        self.report(warning);
    }
}
