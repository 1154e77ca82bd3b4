//! Splits a step into its events.
//!
//! An `or` or an `else` is a choice between events until a name is reached: an event is named after the first
//! predicate behind the last choice. Within that predicate, only a choice between further predicates counts, so that
//! an event with two cases stays one event.

use itertools::Itertools;

use super::events::{Conjunct, Event, Origin, Role};
use super::inline::{inline, unfold};
use super::laws::Law;
use super::moves::Move;
use super::time::Time;
use crate::model::{Decl, Expr, ExprKind, Quantifier};
use crate::source::Span;

/// Past this many events, a choice is left whole.
const MAX_EVENTS: usize = 100;

pub struct Choices {
    pub events: Vec<Event>,
    pub is_exhaustive: bool,
}

pub fn of(time: &Time, laws: &[Law], step: &Expr) -> Choices {
    let mut splitter = Splitter { time, laws, found: Choices { events: Vec::new(), is_exhaustive: true } };
    splitter.split(Path { span: step.bare().span, ..Path::default() }, step);
    splitter.found
}

/// Whether the formula is the expansion of a macro, whose body is written elsewhere.
pub fn is_macro(formula: &Expr) -> bool {
    matches!(&formula.kind, ExprKind::And(parts) if parts.len() == 1 && !formula.span.contains(parts[0].span))
}

#[derive(Clone)]
struct Name {
    text: String,
    origin: Origin,
    definition: Span,
    arguments: Vec<Expr>,
}

/// What lies between the whole step and a part of it.
#[derive(Clone, Default)]
struct Path {
    /// The latest alternative.
    span: Span,
    name: Option<Name>,
    has_chosen: bool,
    decls: Vec<Decl>,
    shared: Vec<Expr>,
    ties: Vec<Expr>,
}

impl Path {
    fn choosing(&self, alternative: &Expr, conditions: impl IntoIterator<Item = Expr>) -> Path {
        let shared = self.shared.iter().cloned().chain(conditions).collect();
        Path { span: alternative.span, name: None, has_chosen: true, shared, ..self.clone() }
    }
}

struct Splitter<'a> {
    time: &'a Time<'a>,
    laws: &'a [Law],
    found: Choices,
}

impl Splitter<'_> {
    fn split(&mut self, mut path: Path, formula: &Expr) {
        if self.found.events.len() >= MAX_EVENTS {
            return self.finish(path, formula);
        }
        if let Some((name, body)) = self.call(formula) {
            if path.name.is_none() {
                (path.span, path.name) = (formula.span, Some(name));
            }
            return self.split(path, &body);
        }
        if let Some(moves) = Move::all_of(self.time, self.laws, formula) {
            return self.moves(&path, moves);
        }
        let is_open = path.name.is_none() || !path.has_chosen;
        match &formula.kind {
            ExprKind::And(parts) if parts.len() == 1 => self.split(path, &parts[0]),
            ExprKind::And(parts) => self.conjunction(path, formula, parts),
            ExprKind::Or(_) | ExprKind::If { .. } if is_open || self.called_alternatives(formula).len() > 1 => {
                self.choose(&path, formula);
            }
            ExprKind::Implies(condition, rest) if is_open && !path.has_chosen => {
                self.found.is_exhaustive = false;
                self.split(path.choosing(rest, [condition.clone()]), rest);
            }
            ExprKind::Quantified { quantifier: Quantifier::Some | Quantifier::One, decls, body } => {
                path.decls.extend(decls.iter().cloned());
                if is_open && self.call(unbraced(body)).is_some() {
                    path.name = None;
                }
                self.split(path, body);
            }
            ExprKind::Quantified { quantifier: Quantifier::All, decls, body } if !path.has_chosen => {
                self.found.is_exhaustive = false;
                path.decls.extend(decls.iter().cloned());
                self.split(path, body);
            }
            _ => match unfold(self.time.model, formula) {
                Some(body) => self.split(path, &body),
                None => self.finish(path, formula),
            },
        }
    }

    fn choose(&mut self, path: &Path, choice: &Expr) {
        if let ExprKind::If { condition, then, otherwise } = &choice.kind {
            self.split(path.choosing(then, [condition.clone()]), then);
            self.split(path.choosing(otherwise, [condition.negated()]), otherwise);
        } else {
            for alternative in choice.children() {
                self.split(path.choosing(alternative, []), alternative);
            }
        }
    }

    /// Follows the one conjunct that holds the choice or the name, if there is one. The others are shared.
    fn conjunction(&mut self, mut path: Path, whole: &Expr, parts: &[Expr]) {
        let effects = (0..parts.len()).filter(|&at| self.is_effect(&parts[at])).collect_vec();
        let changes = effects.iter().copied().filter(|&at| !self.is_frame(&parts[at])).collect_vec();
        let others =
            |kept: &[usize]| (0..parts.len()).filter(|at| !kept.contains(at)).map(|at| parts[at].clone()).collect_vec();
        let is_case = |&at: &usize| matches!(parts[at].bare().kind, ExprKind::Implies(..));
        if !path.has_chosen && effects.len() > 1 && effects.iter().all(is_case) {
            path.shared.extend(others(&effects));
            for &at in &effects {
                self.split(path.clone(), parts[at].bare());
            }
            return;
        }
        let lists_events = |&at: &usize| {
            let calls = self.called_alternatives(&parts[at]);
            calls.iter().filter(|call| !path.has_chosen || !self.is_frame(call)).count() > 1
        };
        let leading = match (&changes[..], &effects[..]) {
            (&[only], _) | (&[], &[only]) => Some(only),
            _ => None,
        };
        let is_followed = |&at: &usize| {
            let is_first_choice = !path.has_chosen && !matches!(parts[at].bare().kind, ExprKind::Equal(..));
            path.name.is_none() && (is_first_choice || self.call(unbraced(&parts[at])).is_some())
        };
        match effects.iter().copied().find(lists_events).or(leading.filter(is_followed)) {
            Some(at) => {
                path.shared.extend(others(&[at]));
                path.name = None;
                self.split(path, &parts[at]);
            }
            None => self.finish(path, whole),
        }
    }

    fn moves(&mut self, outer: &Path, moves: Vec<Move>) {
        let model = self.time.model;
        for Move { sig, decls, ties, arguments, body } in moves {
            let mut path = outer.choosing(&body, []);
            let definition = model[sig].span;
            path.name = Some(Name { text: model[sig].name.clone(), origin: Origin::Sig(sig), definition, arguments });
            path.decls.extend(decls);
            path.ties.extend(ties);
            self.split(path, &body);
        }
    }

    fn finish(&mut self, path: Path, formula: &Expr) {
        let model = self.time.model;
        let name = path.name.unwrap_or_else(|| {
            let vars = path.decls.iter().flat_map(|decl| &decl.vars);
            let arguments = vars.map(|&var| model.var_expr(var, path.span)).collect();
            Name { text: model.sources.excerpt(path.span), origin: Origin::Inline, definition: path.span, arguments }
        });
        let ties = path.ties.into_iter().map(|formula| Conjunct { formula, role: Role::Tie, is_shared: true });
        let mut event = Event::new(name.text, name.origin, path.span, name.definition);
        event.arguments = name.arguments;
        event.conjuncts.extend(ties);
        event.declare(self.time, &path.decls);
        for conjunct in &path.shared {
            event.add(self.time, conjunct, true);
        }
        event.add(self.time, formula, false);
        self.found.events.push(event);
    }

    /// The name and the body of a call of a predicate or a macro.
    fn call(&self, formula: &Expr) -> Option<(Name, Expr)> {
        let model = self.time.model;
        match &formula.kind {
            ExprKind::Call(func, arguments) => {
                let body = unfold(model, formula)?;
                let inlined = arguments.iter().map(|argument| inline(model, argument));
                let arguments = inlined.filter(|it| !self.time.is_state(it) && !self.time.is_effect(it)).collect();
                let text = model[*func].name.clone();
                Some((Name { text, origin: Origin::Pred(*func), definition: model[*func].span, arguments }, body))
            }
            ExprKind::And(parts) if is_macro(formula) => {
                let callee = model.sources.text(formula.span).split('[').next()?;
                let text = callee.rsplit('.').next()?.trim().to_owned();
                let name = Name { text, origin: Origin::Macro, definition: formula.span, arguments: Vec::new() };
                Some((name, parts[0].clone()))
            }
            _ => None,
        }
    }

    /// The calls that a formula chooses between, one for each name. Empty if it has another kind of alternative.
    fn called_alternatives(&self, formula: &Expr) -> Vec<Expr> {
        let mut calls = Vec::new();
        let mut pending = vec![formula.clone()];
        while let Some(formula) = pending.pop() {
            let formula = unbraced(&formula);
            match (&formula.kind, self.call(formula)) {
                (_, Some((name, body))) => match self.called_alternatives(&body) {
                    inner if inner.len() > 1 => pending.extend(inner),
                    _ => calls.push((name.text, formula.clone())),
                },
                (ExprKind::Or(parts), _) => pending.extend(parts.iter().cloned()),
                (ExprKind::If { then, otherwise, .. }, _) => pending.extend([then.clone(), otherwise.clone()]),
                (ExprKind::Quantified { quantifier: Quantifier::Some | Quantifier::One, body, .. }, _) => {
                    pending.push(body.clone());
                }
                (ExprKind::Let { .. }, _) => pending.extend(unfold(self.time.model, formula)),
                _ => return Vec::new(),
            }
        }
        let distinct = calls.into_iter().unique_by(|(name, _)| name.clone());
        distinct.map(|(_, call)| call).filter(|call| self.is_effect(call)).collect()
    }

    fn is_effect(&self, formula: &Expr) -> bool {
        self.time.is_effect(&inline(self.time.model, formula))
    }

    fn is_frame(&self, formula: &Expr) -> bool {
        self.time.is_frame(&inline(self.time.model, formula))
    }
}

/// The formula without the braces around it. A macro stays a macro.
fn unbraced(formula: &Expr) -> &Expr {
    match &formula.kind {
        ExprKind::And(parts) if parts.len() == 1 && !is_macro(formula) => unbraced(&parts[0]),
        _ => formula,
    }
}
