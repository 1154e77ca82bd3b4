//! `excluded-start`: a premise that cannot be met from some first states, which the check then skips.

use itertools::Itertools;

use super::starts::{Starts, Survey, plainest_instance};
use super::{Audit, Exhibit};
use crate::model::machine::Time;
use crate::model::{Context, Expr, ExprKind, Frame, Model, Quantifier, VarId};
use crate::source::{Code, Diagnostic, Span};

const QUESTION: &str = "the premise excludes starts";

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
        let mut outer = Context::default();
        // What `let` and calls have named, which a conjunct needs in order to be read alone.
        let mut names = Context::default();
        let mut rest = claim.bare();
        while !matches!(rest.kind, ExprKind::Implies(..)) {
            if let ExprKind::Quantified { quantifier: Quantifier::All, decls, body } = &rest.kind {
                outer = outer.with([Frame::All(decls.clone())]);
                rest = body.bare();
            } else {
                let (Context(frames), body) = Context::default().enter(model, rest)?;
                outer = outer.with(frames.clone());
                names = names.with(frames);
                rest = body.bare();
            }
        }
        let mut premises = Vec::new();
        while let ExprKind::Implies(premise, conclusion) = &rest.kind {
            premises.push(premise);
            rest = conclusion.bare();
        }
        let parts = premises.iter().flat_map(|premise| names.conjuncts(model, premise)).collect();
        Some(Hypothesis { outer, premises, parts, conclusion: rest })
    }

    /// Whether a premise speaks of a variable that ranges over states, and so of no start in particular.
    fn is_local(&self, time: &Time) -> bool {
        let decls = self.outer.0.iter().flat_map(|frame| if let Frame::All(decls) = frame { &decls[..] } else { &[] });
        let vars = decls.flat_map(|decl| decl.vars.iter().copied());
        let states: Vec<VarId> = vars.filter(|&var| time.has_states(&time.model[var].ty)).collect();
        let nodes = time.model.nodes(&self.parts);
        nodes.iter().any(|node| matches!(node.kind, ExprKind::Var(var) if states.contains(&var)))
    }

    /// Whether it is about one transition of a model with `var`, as `inv and step implies after inv` is.
    fn is_one_step(&self, time: &Time) -> bool {
        time.order.is_none() && !self.parts.iter().chain([self.conclusion]).any(|part| time.model.is_lasting(part))
    }

    /// Whether the conclusion says that nothing bad happens. Every short enough trace meets such a one.
    fn concludes_safety(&self, model: &Model) -> bool {
        let Some(conclusion) = model.inlined(self.conclusion) else { return true };
        let is_universal =
            |quantifier: &Quantifier| matches!(quantifier, Quantifier::All | Quantifier::No | Quantifier::Lone);
        match &conclusion.bare().kind {
            ExprKind::Quantified { quantifier, .. } | ExprKind::Size(quantifier, _) => is_universal(quantifier),
            ExprKind::Not(_) => true,
            _ => false,
        }
    }

    /// The formulas hold for some values of the variables.
    fn somewhere(&self, formulas: impl IntoIterator<Item = Expr>) -> Expr {
        self.outer.somewhere(Expr::all_of(formulas, self.conclusion.span))
    }
}

impl Audit<'_> {
    pub(super) fn excluded_start(&mut self) {
        let query = self.query.rationed(self.ration);
        let Some(hypothesis) = Hypothesis::of(query.model, &query.goal.formula) else { return };
        let Some(time) = Time::of_goal(query.model, &query.goal) else { return };
        let opening = hypothesis.parts.iter().filter(|part| time.is_about_start(part)).cloned().collect_vec();
        if opening.len() == hypothesis.parts.len() || hypothesis.is_local(&time) || hypothesis.is_one_step(&time) {
            return;
        }
        let first_audited = hypothesis.premises.iter().find(|premise| !time.is_about_start(premise));
        let span = first_audited.unwrap_or(&hypothesis.premises[0]).span;
        if self.is_silenced(&Diagnostic::warning(Code::ExcludedStart, "").at(span)) {
            return;
        }

        let allowing = hypothesis.somewhere(opening);
        let audited = hypothesis.somewhere(hypothesis.parts.clone());
        let survey = Survey::of(&query, &time, std::slice::from_ref(&allowing), &[audited]);
        let Some(mut survey) = self.settled(survey, Code::ExcludedStart, QUESTION) else { return };
        if !hypothesis.concludes_safety(query.model) {
            let settled = hypothesis.somewhere(hypothesis.parts.iter().chain([hypothesis.conclusion]).cloned());
            let search = survey.find_padding(&self.query.rationed(self.ration), &settled);
            if !survey.has_padding() {
                self.settled(search, Code::ExcludedStart, "padding is what excludes them");
            }
        }
        let starts = survey.summarise();
        if starts.excluded > 0 {
            let warning = self.excluded_warning(&time, &starts, span);
            if self.wants_exhibits
                && let Ok(Some(instance)) =
                    plainest_instance(&self.query.seeking(&[allowing]).rationed(self.ration), &time, &starts)
            {
                let caption = "A start that the premise excludes".to_owned();
                self.findings.exhibits.push(Exhibit::new(&warning, &time, instance, 0, caption));
            }
            self.report(warning);
        } else if let Some(halt) = starts.halt {
            let question = format!("{QUESTION} ({} tried, none excluded)", starts.total);
            self.settled::<()>(Err(halt), Code::ExcludedStart, &question);
        }
    }

    fn excluded_warning(&self, time: &Time, starts: &Starts, span: Span) -> Diagnostic {
        let listed = |examples: &[String]| examples.iter().map(|start| format!("\n  {start}")).join("");
        let message = format!("the premise {} excludes {}", self.quote(span), starts.summary());
        let mut warning = Diagnostic::warning(Code::ExcludedStart, message).at(span);
        warning.counts = vec![("excluded", starts.excluded as u64), ("starts", starts.total as u64)];
        if starts.padded < starts.excluded {
            let examples = listed(&starts.examples);
            warning = warning
                .hint(format!("the check says nothing about what happens from these starts, such as{examples}"))
                .hint(match &starts.condition {
                    Some(condition) => {
                        format!("weaken the premise; or, if that is meant, say so in the check: `{condition} and …`")
                    }
                    None => {
                        "weaken the premise; or, if that is meant, say in the check which starts it is for".to_owned()
                    }
                });
        }
        if let (Some(order), 1..) = (&time.order, starts.padded) {
            let state = &time.model[order.sig].name;
            warning.counts.push(("padded", starts.padded as u64));
            warning = warning
                .hint(format!(
                    "padding: an ordering uses every `{state}` of the scope, also after the outcome is settled. From \
                     some starts the premise is met until then, and fails only on the rest, as from{}",
                    listed(&starts.padded_examples)
                ))
                .hint(format!("to keep those starts, let the premise speak of no `{state}` after the end"));
        }
        warning
    }
}
