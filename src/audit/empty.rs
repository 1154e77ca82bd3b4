//! `empty-body`: a body that says nothing is true, so whatever uses it is easier to meet than it looks.

use itertools::Itertools;

use crate::model::{Command, CommandKind, Expr, ExprKind, Model, Quantifier, Target};
use crate::source::{Code, Diagnostic, Span};

pub fn bodies(model: &Model, command: &Command, nodes: &[&Expr]) -> Vec<Diagnostic> {
    let has_comment =
        |body: &Expr| model.sources.text(body.span).contains(|c: char| !c.is_whitespace() && !"{}".contains(c));
    let warn = |subject: String, body: &Expr, head: Span| {
        let state = if has_comment(body) { "holds only a comment" } else { "is empty" };
        Diagnostic::warning(Code::EmptyBody, format!("{subject} {state}, so it is always true"))
            .at(head.to(body.span))
            .hint("fill it in, or remove it")
    };
    let (is_run, goal) = (command.kind == CommandKind::Run, &command.formula);
    let mut found = Vec::new();
    if is_empty(goal) && (!is_run || has_comment(goal)) {
        found.push(match command.target {
            Target::Assertion(index) => {
                let assertion = &model.assertions[index];
                warn(format!("the assertion `{}`", assertion.name.as_deref().unwrap_or_default()), goal, assertion.span)
            }
            _ => warn("this command's block".into(), goal, goal.span),
        });
    }
    for fact in model.facts.iter().filter(|fact| is_empty(&fact.body) && has_comment(&fact.body)) {
        found.push(warn("this fact".into(), &fact.body, fact.span));
    }
    for node in nodes.iter().filter(|node| !model.sources.in_library(node.span)) {
        match &node.kind {
            ExprKind::Call(id, _) if is_empty(&model[*id].body) => {
                let func = &model[*id];
                let is_idiom = command.target == Target::Func(*id) && !has_comment(&func.body);
                if !is_idiom && !func.name.eq_ignore_ascii_case("true") {
                    found.push(warn(format!("the predicate `{}`", func.name), &func.body, func.span));
                }
            }
            ExprKind::Implies(_, block) if is_empty(block) => {
                found.push(warn("the right side of this `implies`".into(), block, node.span));
            }
            ExprKind::Quantified { quantifier: Quantifier::All, body, .. } if is_empty(body) && has_comment(body) => {
                found.push(warn("the body of this `all`".into(), body, node.span));
            }
            _ => {}
        }
    }
    found.into_iter().unique_by(|diagnostic| diagnostic.span).collect()
}

fn is_empty(body: &Expr) -> bool {
    matches!(&body.bare().kind, ExprKind::And(parts) if parts.is_empty())
}
