//! `first-state-only`: without `always`, a fact or an assertion speaks of the first state alone.
//!
//! That is right for the start, so a paragraph whose name or comment speaks of the start is left alone.

use itertools::Itertools;

use super::paragraphs::has_prime;
use super::probe::{Answer, Probe};
use super::story::{Ending, Story};
use crate::model::machine::Time;
use crate::model::{
    BinaryOp, Command, CommandKind, Expr, ExprKind, Model, Paragraph, Quantifier, ScopeSpec, Target, Type,
};
use crate::source::{Code, Diagnostic, Span};

const START_WORDS: &[&str] = &[
    "init",
    "inits",
    "initial",
    "initially",
    "initialise",
    "initialize",
    "initialisation",
    "initialization",
    "initiation",
    "start",
    "starts",
    "starting",
    "startup",
    "begin",
    "begins",
    "beginning",
    "base",
    "setup",
    "opening",
    "outset",
];

/// A comment is longer than a name, and needs more than a word.
const START_PHRASES: &[&str] =
    &["initial", "first state", "the start", "the beginning", "at first", "starts with", "starts out"];

pub fn audit(probe: &Probe, earlier: &[Diagnostic]) -> Vec<Diagnostic> {
    let model = probe.model;
    let Some(time) = Time::candidates(model).into_iter().find(|time| time.order.is_none()) else { return Vec::new() };
    let auditor = Auditor { probe, model, time: &time };
    let facts = model.facts.iter().filter(|fact| !model.sources.in_library(fact.span));
    let checks = model.commands.iter().filter(|it| it.kind == CommandKind::Check && it.expect != Some(true));
    let mut found = facts.flat_map(|fact| auditor.fact(fact)).collect_vec();
    found.extend(checks.unique_by(|check| check.formula.span).flat_map(|check| auditor.check(check)));
    // In `always A and B`, the brackets are what is missing.
    found.retain(|warning| {
        !earlier.iter().filter_map(|it| it.span.zip(warning.span)).any(|(a, b)| a.contains(b) && a != b)
    });
    found
}

struct Auditor<'a> {
    probe: &'a Probe<'a>,
    model: &'a Model,
    time: &'a Time<'a>,
}

impl Auditor<'_> {
    fn check(&self, check: &Command) -> Vec<Diagnostic> {
        let head = match check.target {
            Target::Assertion(index) => self.model.assertions[index].span,
            _ => check.span,
        };
        // In `system implies claim`, the premise says what the traces are.
        let mut premises = Vec::new();
        let mut claim = check.formula.bare();
        while let ExprKind::Implies(premise, conclusion) = &claim.kind
            && self.model.is_lasting(premise)
        {
            premises.push(premise.clone());
            claim = conclusion.bare();
        }
        let has_traces = self.has_lasting_fact() || premises.iter().any(|premise| self.is_step(premise));
        if !has_traces || names_start(&check.label) || self.is_introduced_as_start(head) {
            return Vec::new();
        }
        let premise = Expr::all_of(premises, claim.span);
        let examine = |conjunct: &Expr| {
            let holds_at_first = || self.find(&[premise.clone(), conjunct.negated()]).is_none();
            let is_invariant = self.is_momentary(conjunct) && !self.restates_start(conjunct) && holds_at_first();
            let is_suspect = !self.calls_start(conjunct) && (is_invariant || self.is_idle_at_first(conjunct, &premise));
            is_suspect
                .then(|| self.warning("the check tries it there alone", conjunct, &premise, self.probe.ladder.usual()))
        };
        claim.conjuncts().into_iter().filter_map(examine).collect()
    }

    fn fact(&self, fact: &Paragraph) -> Vec<Diagnostic> {
        if self.is_start(fact) {
            return Vec::new();
        }
        let nothing = Expr::all_of([], fact.span);
        let examine = |conjunct: &Expr| {
            let is_suspect = match self.model.is_temporal(conjunct) {
                _ if self.calls_start(conjunct) => false,
                false => self.is_momentary(conjunct) && self.has_lasting_fact() && self.is_no_start(conjunct, fact),
                true => self.is_one_step(conjunct) || self.is_idle_at_first(conjunct, &nothing),
            };
            // A fact that the steps keep up by themselves has lost nothing.
            let broken = conjunct.negated().eventually();
            let ladder = self.probe.ladder;
            let longer = ladder.beyond(self.model, Some(self.time)).into_iter().take(1);
            let mut specs = ladder.usual_and_largest().cloned().chain(longer);
            let spec = specs.find(|spec| is_suspect && self.probe.find(self.model, &broken, spec).is_found())?;
            Some(self.warning("later states are free to break it", conjunct, &nothing, &spec))
        };
        fact.body.conjuncts().into_iter().filter_map(examine).collect()
    }

    /// Whether a conjunct about the first state is no part of the start: the start is stated elsewhere, and either
    /// implies it, or is named as the start, or is written in another manner.
    fn is_no_start(&self, conjunct: &Expr, own: &Paragraph) -> bool {
        let starts = self.model.facts.iter().flat_map(|fact| {
            let conjuncts = fact.body.conjuncts().into_iter().filter(|it| !self.model.is_temporal(it));
            conjuncts.filter(move |it| fact.span != own.span || self.calls_start(it))
        });
        let starts = starts.cloned().collect_vec();
        if !starts.iter().any(|start| self.reads_parts(start)) {
            return false;
        }
        let has_named_start =
            self.model.facts.iter().any(|fact| self.is_start(fact)) || starts.iter().any(|it| self.calls_start(it));
        let is_needed = Expr::all_of(starts.into_iter().chain([conjunct.negated()]), conjunct.span);
        let spec = self.probe.ladder.with_steps(self.probe.ladder.usual(), 1);
        let is_redundant = self.probe.find(&self.model.without_facts(), &is_needed, &spec).is_none();
        let is_assignment = self.model.inlined(conjunct).is_none_or(|formula| self.is_assignment(&formula));
        let stands_apart = !is_assignment || (has_named_start && own.name.is_some() && !self.calls_start(&own.body));
        is_redundant || (stands_apart && !self.is_step(&own.body))
    }

    /// Whether an inlined formula gives a part its value or its range, as the lines of a start do.
    fn is_assignment(&self, formula: &Expr) -> bool {
        match &formula.kind {
            ExprKind::And(parts) => parts.iter().all(|part| self.is_assignment(part)),
            ExprKind::Not(body) | ExprKind::Quantified { quantifier: Quantifier::All, body, .. } => {
                self.is_assignment(body)
            }
            ExprKind::Quantified { quantifier: Quantifier::Some | Quantifier::One, .. } => true,
            ExprKind::Size(Quantifier::Lone, _) => false,
            ExprKind::Size(_, set) => !matches!(set.kind, ExprKind::Binary(BinaryOp::Intersection, ..)),
            ExprKind::Equal(..) | ExprKind::Compare(..) => true,
            ExprKind::In(..) => !formula.children().into_iter().all(|side| self.reads_parts(side)),
            _ => false,
        }
    }

    /// Whether it is `all x | A implies eventually B`, or the like, where `A` holds in later states but in no first one.
    fn is_idle_at_first(&self, formula: &Expr, premise: &Expr) -> bool {
        let Some(trigger) = trigger(formula).filter(|it| self.is_momentary(it)) else { return false };
        self.find(&[premise.clone(), trigger.clone()]).is_none()
            && self.find(&[premise.clone(), trigger.eventually()]).is_found()
    }

    fn warning(&self, consequence: &str, formula: &Expr, premise: &Expr, spec: &ScopeSpec) -> Diagnostic {
        let quoted = self.probe.quote(formula.span);
        let message = format!("without `always`, {quoted} speaks of the first state only, so {consequence}");
        let mut warning = Diagnostic::warning(Code::FirstStateOnly, message).at(formula.span);
        let probe = &self.probe.renewed();
        let broken = formula.negated();
        let goal = Expr::all_of([premise.clone(), broken.eventually()], formula.span);
        match probe.smallest(self.model, &goal, spec) {
            Answer::Found(instance) => {
                let story = Story { probe, time: self.time, model: self.model, instance: &instance };
                if let Some(state) = story.first(&broken) {
                    let hint = format!("it is false in state {state} of this trace:{}", story.up_to(state, None));
                    warning = warning.hint(&hint);
                    let caption = format!("It is false in state {state} of this trace");
                    story.exhibit(&warning, hint, caption, spec, Ending { state, event: None });
                }
            }
            Answer::None => {
                warning = warning
                    .hint("within this scope no later state breaks it, but the check would not notice if one did")
            }
            Answer::Unknown => {}
        }
        let text = self.model.sources.text(formula.span);
        warning
            .hint("to say it of every state, write `always (…)` around it")
            .repair(formula.span, format!("always ({text})"))
    }

    fn find(&self, formulas: &[Expr]) -> Answer {
        self.probe.find(
            self.model,
            &Expr::all_of(formulas.iter().cloned(), formulas[0].span),
            self.probe.ladder.usual(),
        )
    }

    fn reads_parts(&self, formula: &Expr) -> bool {
        self.model.inlined(formula).is_some_and(|formula| !self.time.reads(&formula).is_empty())
    }

    /// Whether it reads something that changes, and looks no further than a few states ahead.
    fn is_momentary(&self, formula: &Expr) -> bool {
        self.reads_parts(formula) && !self.model.is_lasting(formula)
    }

    /// Whether it has primes, and no other temporal operator.
    fn is_one_step(&self, formula: &Expr) -> bool {
        let is_operator = |node: &&Expr| matches!(node.kind, ExprKind::Temporal(..) | ExprKind::TemporalBinary(..));
        !self.model.nodes([formula]).iter().any(is_operator)
    }

    fn is_step(&self, formula: &Expr) -> bool {
        self.model.is_lasting(formula) && has_prime(self.model, formula)
    }

    fn has_lasting_fact(&self) -> bool {
        self.model.facts.iter().any(|fact| self.is_step(&fact.body))
    }

    fn is_start(&self, fact: &Paragraph) -> bool {
        fact.name.as_deref().is_some_and(names_start) || self.is_introduced_as_start(fact.span)
    }

    fn calls_start(&self, formula: &Expr) -> bool {
        let own = self.model.callees([formula]).into_iter().map(|func| &self.model[func]);
        own.filter(|func| func.body.ty == Type::Formula && !self.model.is_temporal(&func.body))
            .any(|func| names_start(&func.name))
    }

    /// Whether a claim repeats a line of the start, word for word.
    fn restates_start(&self, claim: &Expr) -> bool {
        let laws = self.probe.system.iter().flat_map(|system| system.machine.start());
        let text = |span| self.model.sources.excerpt(span);
        laws.filter(|law| self.is_assignment(&law.formula)).any(|law| text(law.span) == text(claim.span))
    }

    /// Whether the line above a paragraph is a comment about the start.
    fn is_introduced_as_start(&self, head: Span) -> bool {
        let before = self.model.sources.text(Span { start: 0, end: head.start, ..head });
        let above = before.rsplit('\n').nth(1).unwrap_or_default().trim_start();
        let is_comment = ["//", "--", "/*"].iter().any(|mark| above.starts_with(mark));
        is_comment && START_PHRASES.iter().any(|phrase| above.to_lowercase().contains(phrase))
    }
}

/// What must hold for `all x: S | A implies B` to ask anything: `some x: S | A`.
fn trigger(formula: &Expr) -> Option<Expr> {
    match &formula.bare().kind {
        ExprKind::Implies(premise, _) => Some(premise.clone()),
        ExprKind::Quantified { quantifier: Quantifier::All, decls, body } => {
            let inner = trigger(body).unwrap_or(Expr::all_of([], body.span));
            Some(inner.quantified(Quantifier::Some, decls, formula.span))
        }
        _ => None,
    }
}

/// Whether one of the words of a text, which may be in camel case, speaks of the start.
fn names_start(text: &str) -> bool {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(text.chars()).tuple_windows() {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphabetic()).collect_vec();
    words.iter().any(|word| START_WORDS.contains(word))
        || words.windows(2).any(|pair| matches!(pair, ["first", "state"] | ["at", "first"]))
}
