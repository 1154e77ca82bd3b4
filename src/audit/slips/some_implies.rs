//! `some-implies`: `some x | A implies B` is met by any `x` for which `A` is false.
//!
//! The same goes for `no`, `one`, `lone`, a comprehension and `eventually`. The mirror image is `all x | x in S and B`,
//! which puts every `x` in `S`.

use itertools::Itertools;

use super::paragraphs::{RootKind, Site, find_nearby, mentions, roots};
use super::probe::Probe;
use crate::eval::Names;
use crate::model::{Decl, Expr, ExprKind, Model, Quantifier, TemporalOp};
use crate::source::{Code, Diagnostic, Span};

pub fn audit(probe: &Probe, earlier: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut found: Vec<Diagnostic> = Vec::new();
    for root in roots(probe.model) {
        root.for_each_site(probe.model, &mut |site| {
            if !found
                .iter()
                .chain(earlier)
                .any(|warning| warning.span.is_some_and(|span| span.contains(site.node.span)))
            {
                found.extend(
                    over_atoms(probe, site).or_else(|| over_time(probe, site)).or_else(|| all_and(probe, site)),
                );
            }
        });
    }
    found
}

/// The variables that a node chooses, through any further `some`, and the formula that they are to meet.
fn choice(node: &Expr) -> Option<(Vec<Decl>, &Expr)> {
    let (decls, body) = match &node.kind {
        ExprKind::Quantified { quantifier: Quantifier::All, .. } => return None,
        ExprKind::Quantified { decls, body, .. } | ExprKind::Comprehension { decls, body } => (decls, body.bare()),
        _ => return None,
    };
    let is_some = matches!(body.kind, ExprKind::Quantified { quantifier: Quantifier::Some, .. });
    let (inner, body) = choice(body).filter(|_| is_some).unwrap_or((Vec::new(), body));
    Some(([decls.clone(), inner].concat(), body))
}

/// The node with `and` in place of this `implies`.
fn with_and(node: &Expr, implication: &Expr) -> Expr {
    let both = Expr::all_of(implication.children().into_iter().cloned(), implication.span);
    node.replaced(&|it| (it.identity() == implication.identity()).then(|| both.clone()))
}

fn over_atoms(probe: &Probe, site: &Site) -> Option<Diagnostic> {
    let model = probe.model;
    let (decls, body) = choice(site.node)?;
    let implication = behind_lets(body);
    let ExprKind::Implies(premise, conclusion) = &implication.kind else { return None };
    let span = site.node.span;
    let put = |formula: Expr| body.replaced(&|it| (it.identity() == implication.identity()).then(|| formula.clone()));
    let for_some = |formula: Expr| put(formula).quantified(Quantifier::Some, &decls, span);
    if !mentions(model, &model.inlined(&put(premise.clone()))?, &decls) {
        return None;
    }
    let background = site.background(probe);
    // Over at most one value, `some` says what `all` does, and `implies` is right.
    let is_several = Expr::all_of([], span).quantified(Quantifier::Lone, &decls, span).negated();
    let has_choice =
        || find_nearby(probe, |spec| probe.find(&background, &site.context.somewhere(is_several.clone()), spec));
    if !site.is_changed_by(probe, &background, &with_and(site.node, implication)) || has_choice().is_none() {
        return None;
    }

    let in_earnest = for_some(Expr::all_of([premise.clone(), conclusion.clone()], span));
    let goal = site.context.somewhere(Expr::all_of([for_some(premise.negated()), in_earnest.negated()], span));
    let names = listed(model, &decls);
    let quoted = probe.quote(premise.span);
    let message = format!("any {names} for which {quoted} is false meets this `implies`, whatever its right side says");
    let mut warning = Diagnostic::warning(Code::SomeImplies, message).at(span);
    let probe = &probe.renewed();
    if let Some(instance) = find_nearby(probe, |spec| probe.smallest(&background, &goal, spec)).instance() {
        let names = Names { model, instance: &instance };
        let used = model.nodes([premise]).into_iter().filter_map(|node| match node.kind {
            ExprKind::Var(var) => {
                instance.witnesses.iter().find(|witness| witness.var == var && witness.name.is_some())
            }
            _ => None,
        });
        let used = used.unique_by(|witness| witness.var);
        let bindings = used.map(|it| format!("{} = {}", model[it.var].name, names.value(&it.value))).join(", ");
        if !bindings.is_empty() {
            warning = warning.label(premise.span, format!("false for {bindings}, say, and that is enough"));
        }
    }
    let is_conclusion_free = model.inlined(&put(conclusion.clone())).is_some_and(|it| !mentions(model, &it, &decls));
    if is_conclusion_free && !matches!(site.node.kind, ExprKind::Comprehension { .. }) {
        let hint = format!(
            "the right side does not mention {names}, so perhaps the quantifier should end before `implies`: put brackets around it"
        );
        return Some(warning.hint(hint));
    }
    let is_some = matches!(site.node.kind, ExprKind::Quantified { quantifier: Quantifier::Some, .. });
    let or_all = if is_some { "; to ask it of each one that meets the left side, write `all` for `some`" } else { "" };
    let warning = warning.hint(format!("to ask for one that meets both sides, write `and` for `implies`{or_all}"));
    Some(with_operator(model, warning, [premise, conclusion], "and"))
}

fn behind_lets(formula: &Expr) -> &Expr {
    match &formula.bare().kind {
        ExprKind::Let { body, .. } => behind_lets(body),
        _ => formula.bare(),
    }
}

fn over_time(probe: &Probe, site: &Site) -> Option<Diagnostic> {
    let model = probe.model;
    let ExprKind::Temporal(TemporalOp::Eventually, body) = &site.node.kind else { return None };
    let implication = body.bare();
    let ExprKind::Implies(premise, conclusion) = &implication.kind else { return None };
    if !site.is_changed_by(probe, &site.background(probe), &with_and(site.node, implication)) {
        return None;
    }
    let quoted = probe.quote(premise.span);
    let message = format!("any state in which {quoted} is false meets this `eventually`, whatever the right side says");
    let warning = Diagnostic::warning(Code::SomeImplies, message).at(site.node.span).hint(
        "to ask for a state that meets both sides, write `and` for `implies`; to ask it of every state, write `always`",
    );
    Some(with_operator(model, warning, [premise, conclusion], "and"))
}

fn all_and(probe: &Probe, site: &Site) -> Option<Diagnostic> {
    let model = probe.model;
    let ExprKind::Quantified { quantifier: Quantifier::All, decls, body } = &site.node.kind else { return None };
    let ExprKind::And(parts) = &body.bare().kind else { return None };
    let (test, rest) = parts.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let rest_formula = Expr::all_of(rest.iter().cloned(), body.span);
    if !is_guard(model, site, test, decls) || !mentions(model, &rest_formula, decls) {
        return None;
    }
    let guarded = test.implies(rest_formula).quantified(Quantifier::All, decls, site.node.span);
    if !site.is_changed_by(probe, &site.background(probe), &guarded) {
        return None;
    }
    let quoted = probe.quote(test.span);
    let message = format!("with `and`, this asks that {quoted} holds for every {}", listed(model, decls));
    let warning = Diagnostic::warning(Code::SomeImplies, message)
        .at(site.node.span)
        .hint("to speak only of those for which it holds, write `implies` for the first `and`");
    Some(with_operator(model, warning, [test, &rest[0]], "implies"))
}

/// Whether the first conjunct under an `all` looks as if it picked some of the values: `x in S`, or `x != y`.
fn is_guard(model: &Model, site: &Site, test: &Expr, decls: &[Decl]) -> bool {
    let is_declared = |expr: &Expr| matches!(expr.kind, ExprKind::Var(_)) && mentions(model, expr, decls);
    match (&test.kind, &test.children()[..]) {
        (ExprKind::Not(_), &[equation]) => {
            matches!(&equation.kind, ExprKind::Equal(a, b) if is_declared(a) && is_declared(b))
        }
        (ExprKind::In(..), &[atom, set]) => {
            // Over a part of a signature it may be meant, and so it may in a start.
            let ranges_over_sigs = decls.iter().all(|decl| decl.bound.plain_sig().is_some());
            let is_kind = matches!(set.kind, ExprKind::Sig(sig) if !model[sig].is_var);
            let is_lasting = site.is_timed || site.root.kind == RootKind::Claim;
            let is_set = !mentions(model, set, decls) && !model.is_temporal(set);
            is_declared(atom) && ranges_over_sigs && (is_kind || (is_lasting && is_set))
        }
        _ => false,
    }
}

fn listed(model: &Model, decls: &[Decl]) -> String {
    decls.iter().flat_map(|decl| &decl.vars).map(|&var| format!("`{}`", model[var].name)).join(" and ")
}

/// Adds the repair that puts a word in place of the operator between two operands, if nothing else stands there.
fn with_operator(model: &Model, warning: Diagnostic, [left, right]: [&Expr; 2], word: &str) -> Diagnostic {
    let gap = Span { start: left.span.end, end: right.span.start, ..left.span };
    let is_padding = |c: char| c.is_whitespace() || "()".contains(c);
    let text = model.sources.text(gap);
    let operator = text.trim_matches(is_padding);
    if operator.is_empty() || operator.contains(char::is_whitespace) {
        return warning;
    }
    let start = gap.start + (text.len() - text.trim_start_matches(is_padding).len()) as u32;
    let is_spaced = text.contains(&format!(" {operator}")) && !text.ends_with(operator);
    let replacement = if is_spaced { word.to_owned() } else { format!(" {word} ") };
    warning.repair(Span { start, end: start + operator.len() as u32, ..gap }, replacement)
}
