//! The audits of a check that holds: `inconsistent-facts`, `vacuous-premise`, `unused-premise` and
//! `excluded-start`. Each puts other goals to the same facts and scopes.

use itertools::Itertools;

use super::Audit;
use crate::analysis::formulas::{Context, Frame, bare};
use crate::analysis::job::Job;
use crate::analysis::starts::{Starts, States};
use crate::analysis::{Cores, Role};
use crate::model::{Expr, ExprKind, Model, Quantifier, TemporalOp};
use crate::source::Diagnostic;

/// How many parts of a claim are searched for implications.
const MOST_STEPS: usize = 500;

struct Implication<'a> {
    context: Context,
    premise: &'a Expr,
    conclusion: &'a Expr,
}

/// The implications that a claim asserts, outermost first. What a conclusion calls or lists is taken
/// to be a definition, whose cases need not all arise.
fn implications<'a>(model: &'a Model, claim: &'a Expr) -> Vec<Implication<'a>> {
    let (mut pending, mut found) = (vec![(Context::default(), claim)], Vec::new());
    for _ in 0..MOST_STEPS {
        let Some((context, formula)) = pending.pop() else { break };
        let is_concluded = context.0.iter().any(|frame| matches!(frame, Frame::Given(_)));
        match &bare(formula).kind {
            ExprKind::And(_) | ExprKind::Call(..) if is_concluded => {}
            ExprKind::And(parts) => pending.extend(parts.iter().rev().map(|part| (context.clone(), part))),
            ExprKind::Quantified { quantifier: Quantifier::All, decls, body } => {
                pending.push((context.with([Frame::All(decls.clone())]), body))
            }
            ExprKind::Temporal(TemporalOp::Always, body) => pending.push((context.with([Frame::Always]), body)),
            ExprKind::Implies(premise, conclusion) => {
                pending.push((context.with([Frame::Given(premise.clone())]), conclusion));
                found.push(Implication { context, premise, conclusion });
            }
            _ => pending.extend(context.enter(model, bare(formula))),
        }
    }
    found
}

/// If the whole claim is `P1 implies P2 implies … Q`: the first premise, and the conjuncts of them all.
fn assumptions<'a>(model: &'a Model, claim: &'a Expr) -> Option<(&'a Expr, Vec<Expr>)> {
    let (mut context, mut formula, mut premises, mut parts) = (Context::default(), bare(claim), Vec::new(), Vec::new());
    loop {
        if let ExprKind::Implies(premise, conclusion) = &formula.kind {
            premises.push(premise);
            parts.extend(context.conjuncts(model, premise));
            formula = bare(conclusion);
        } else if let Some((inner, body)) = context.enter(model, formula).filter(|_| premises.is_empty()) {
            (context, formula) = (inner, bare(body));
        } else {
            return Some((premises.first()?, parts));
        }
    }
}

impl Audit<'_> {
    pub(super) fn claim(&mut self) {
        let job = self.job.rationed(self.ration);
        let answer = job.admits(&[]);
        match self.settled(answer, "inconsistent-facts", "the facts have an instance") {
            Some(true) => {}
            Some(false) => return self.inconsistent_facts(),
            None => return,
        }
        let mut is_vacuous = false;
        let mut reported: Vec<Expr> = Vec::new();
        for implication in implications(job.model, &job.command.formula) {
            let is_reported = |frame: &Frame| matches!(frame, Frame::Given(outer) if reported.iter().any(|it| it.identity() == outer.identity()));
            if implication.context.0.iter().any(is_reported) {
                continue;
            }
            if self.vacuous_premise(&job, &implication) {
                is_vacuous = true;
                reported.push(implication.premise.clone());
            } else if self.unused_premise(&job, &implication) {
                reported.push(implication.premise.clone());
            }
        }
        if !is_vacuous && !self.is_silenced("excluded-start") {
            self.excluded_start();
        }
    }

    /// Gives the outcome the core of these goals with the facts, and says what a scope would change.
    fn with_core(&mut self, warning: Diagnostic, goals: &[Expr]) -> Diagnostic {
        if self.outcome.core.is_none() && self.job.request.cores != Cores::Never && !self.is_silenced(warning.code) {
            self.outcome.core = self.job.rationed(4 * self.ration).seeking(goals, |job| job.core()).ok();
        }
        let scopes = self.outcome.core.iter().flat_map(|core| &core.given).filter(|given| given.role == Role::Scope);
        match scopes.filter_map(|given| given.remark.as_ref()).next() {
            Some(remark) => warning.hint(format!("the scope may be to blame: {remark}")),
            None => warning,
        }
    }

    fn inconsistent_facts(&mut self) {
        let message = "this check holds only because the facts have no instance at this scope";
        let warning = Diagnostic::warning("inconsistent-facts", message)
            .at(self.job.command.span)
            .hint("any claim at all would pass; the core shows which facts clash");
        let warning = self.with_core(warning, &[]);
        self.report(warning);
    }

    fn quote(&self, formula: &Expr) -> String {
        format!("`{}`", self.job.model.sources.excerpt(formula.span))
    }

    fn vacuous_premise(&mut self, job: &Job, Implication { context, premise, .. }: &Implication) -> bool {
        let goals = [context.somewhere((*premise).clone())];
        if self.settled(job.admits(&goals), "vacuous-premise", "each premise can hold") != Some(false) {
            return false;
        }
        let message =
            format!("{} never holds within this scope, so its conclusion is not checked", self.quote(premise));
        let warning = Diagnostic::warning("vacuous-premise", message)
            .at(premise.span)
            .hint("any conclusion at all would pass; weaken the premise or the facts, or enlarge the scope");
        let warning = self.with_core(warning, &goals);
        self.report(warning);
        true
    }

    fn unused_premise(&mut self, job: &Job, Implication { context, premise, conclusion }: &Implication) -> bool {
        let answer = job.admits(&[context.somewhere(conclusion.negated())]);
        if self.settled(answer, "unused-premise", "each premise is needed") != Some(false) {
            return false;
        }
        let message = format!("the check holds without the premise {} too", self.quote(premise));
        self.report(
            Diagnostic::warning("unused-premise", message)
                .at(premise.span)
                .label(conclusion.span, "this holds anyway within this scope")
                .hint("so it tells nothing about the premise: the facts may say too much, or the scope be too small"),
        );
        true
    }

    fn excluded_start(&mut self) {
        let job = self.job.rationed(self.ration);
        let Some((premise, parts)) = assumptions(job.model, &job.command.formula) else { return };
        let Some(states) = States::of(job.model, job.command) else { return };
        let (opening, later): (Vec<Expr>, Vec<Expr>) = parts.into_iter().partition(|part| states.is_about_start(part));
        if later.is_empty() {
            return;
        }
        let question = "the premise rules out starts";
        let Some(starts) = self.settled(job.compare_starts(&states, &opening, &later), "excluded-start", question)
        else {
            return;
        };
        let Starts { excluded, total, ref examples, .. } = starts;
        if excluded == 0 {
            let question = format!("{question}, beyond the {total} that it allows so far");
            self.settled(starts.halt.map_or(Ok(()), Err), "excluded-start", &question);
            return;
        }
        let message = format!("the premise {} excludes {}", self.quote(premise), starts.summary());
        let examples = examples.iter().map(|start| format!("\n  {start}")).join("");
        let mut warning = Diagnostic::warning("excluded-start", message)
            .at(premise.span)
            .hint(format!("the check says nothing about what happens from these starts, such as{examples}"))
            .hint(
                "weaken the premise so that it can be met from them, or exclude them openly in a conjunct of their own",
            );
        warning.counts = vec![("excluded", excluded as u64), ("starts", total as u64)];
        self.report(warning);
    }
}
