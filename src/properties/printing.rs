//! A printed formula reads back as one that means the same.

use itertools::Itertools;

use super::generate::{self, Kind};
use super::{model_of, seeds};
use crate::api::guarded;
use crate::budget::Budget;
use crate::model::{Expr, ExprKind, Goal, Model, parse_expr};
use crate::solve::{Query, Settings};

/// The text of the formula of each command, once it has been shown to mean what that does.
fn printed(model: &Model) -> Vec<String> {
    let confirmed = |command: &crate::model::Command| {
        let text = model.print(&command.formula);
        let parsed = parse_expr(model, &text, &[]);
        let read = parsed.expr.unwrap_or_else(|| panic!("`{text}` does not read back: {:?}", parsed.diagnostics));
        let claim = Expr::formula(ExprKind::Iff(command.formula.clone(), read), command.span);
        let goal = Goal::refuting(claim, "printed");
        let query = Query::new(&parsed.model, goal, command.scopes.clone(), Settings::default(), Budget::default());
        let original = model.sources.text(command.formula.span);
        // Some quantifiers over sets cannot stand under `iff`.
        assert!(!matches!(query.and_then(|it| it.has_instance()), Ok(true)), "`{original}` is printed as `{text}`");
        text
    };
    model.commands.iter().map(confirmed).collect()
}

#[test]
fn random_formulas_keep_their_meaning() {
    let cases = [Kind::Relations, Kind::Integers, Kind::Ordered, Kind::Temporal].into_iter().cartesian_product(seeds());
    let count = guarded(|| cases.flat_map(|(kind, seed)| printed(&model_of(&generate::model(kind, seed)))).count());
    assert_eq!(count.expect("a formula was misprinted"), 8 * seeds().count());
}

#[test]
fn brackets_and_qualifiers_stand_only_where_they_are_needed() {
    let formulas = [
        "all a: A, disj b, c: a.f | b in c.^f implies no a.f & (b + c)",
        "(some A or no B) and not (one A iff lone B)",
        "A - (A - A.f) != A.(f + ~f)",
        "#A <: g > 1 and (some a: A | a not in a.f)",
        "B <: g in B lone -> one A",
        "some {a: A | no a.oa/next} and ob/first in B",
        "(some A implies no f) implies one B else no A",
    ];
    let commands = formulas.map(|formula| format!("run {{ {formula} }}")).join("\n");
    let opens = "open util/ordering[A] as oa\nopen util/ordering[B] as ob";
    let model = model_of(&format!("{opens}\nsig A {{ f, g: set A }}\nsig B {{ g: set A }}\n{commands}"));
    let texts = guarded(|| printed(&model)).expect("a formula was misprinted");
    assert_eq!(texts, formulas);
}
