//! Warns of a `move` that leaves a field free.
//!
//! It finds the branches of `move` that do not mention the field after the move. Such a branch is reported once a
//! position is found from which it allows two moves that differ in that field alone. So there is no warning where
//! `valid` settles the field, or where the branch cannot be taken.

use itertools::Itertools;

use super::lower::{Lowerer, Value};
use super::{Game, arguments};
use crate::budget::Budget;
use crate::model::{Expr, ExprKind, FieldId, Quantifier};
use crate::sat::Backend;
use crate::source::{Code, Diagnostic, Span};
use crate::strategy::Halt;
use crate::strategy::logic::{Interval, Prop, Solver, Substitution, Var};

/// Two such moves are sought among small integers first, where they are easy to read.
const RADII: [i64; 2] = [4, 1 << 30];
/// The solver's work for all fields together.
const WORK: u64 = 50_000;

/// A way for a formula to hold whatever the field becomes.
#[derive(Clone, Copy)]
struct Branch {
    /// `None` for one that is not written, such as the `else` that an `implies` lacks.
    span: Option<Span>,
    holds: Prop,
}

/// The variables of the field after the move.
struct Field<'a>(&'a [Var]);

impl Field<'_> {
    fn is_in(&self, lowerer: &Lowerer, prop: Prop) -> bool {
        lowerer.terms.free_in(prop).iter().any(|var| self.0.contains(var))
    }

    fn silent_branches(&self, lowerer: &mut Lowerer, expr: &Expr) -> Result<Vec<Branch>, Halt> {
        let model = lowerer.model;
        let holds = lowerer.formula(expr)?;
        if !self.is_in(lowerer, holds) {
            return Ok(vec![Branch { span: Some(expr.span), holds }]);
        }
        match &expr.kind {
            ExprKind::And(parts) => self.of_conjunction(lowerer, parts),
            ExprKind::Or(parts) => parts.iter().map(|part| self.silent_branches(lowerer, part)).flatten_ok().collect(),
            ExprKind::Implies(condition, then) => self.of_conditional(lowerer, condition, then, None),
            ExprKind::If { condition, then, otherwise } => {
                self.of_conditional(lowerer, condition, then, Some(otherwise))
            }
            ExprKind::Let { var, value, body } => {
                let value = lowerer.value(value)?;
                lowerer.with([(*var, value)], |lowerer| self.silent_branches(lowerer, body))
            }
            ExprKind::Call(id, given) if !model.sources.in_library(model[*id].span) => {
                let values: Vec<Value> = given.iter().map(|argument| lowerer.value(argument)).try_collect()?;
                let parameters = model[*id].param_vars().zip(values);
                lowerer.with(parameters, |lowerer| self.silent_branches(lowerer, &model[*id].body))
            }
            ExprKind::Quantified { quantifier: Quantifier::Some, decls, body } => {
                let mut found = Vec::new();
                lowerer.each_case(decls, false, &mut |lowerer, case| {
                    if !self.is_in(lowerer, case.guard) {
                        for branch in self.silent_branches(lowerer, body)? {
                            let both = lowerer.terms.all([case.guard, branch.holds]);
                            found.push(Branch { holds: lowerer.terms.exists_all(&case.vars, both), ..branch });
                        }
                    }
                    Ok(())
                })?;
                Ok(found)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Every part must be silent. The branch to blame lies in a part that does mention the field elsewhere.
    fn of_conjunction(&self, lowerer: &mut Lowerer, parts: &[Expr]) -> Result<Vec<Branch>, Halt> {
        let mut all_silent = Vec::new();
        let mut written = Vec::new();
        for part in parts {
            let branches = self.silent_branches(lowerer, part)?;
            all_silent.push(lowerer.terms.any(branches.iter().map(|branch| branch.holds)));
            written.extend(branches.into_iter().filter(|branch| branch.span.is_some_and(|span| span != part.span)));
        }
        let all_silent = lowerer.terms.all(all_silent);
        written.push(Branch { span: None, holds: Prop::TRUE });
        Ok(under(lowerer, all_silent, written))
    }

    fn of_conditional(
        &self,
        lowerer: &mut Lowerer,
        condition: &Expr,
        then: &Expr,
        otherwise: Option<&Expr>,
    ) -> Result<Vec<Branch>, Halt> {
        let condition = lowerer.formula(condition)?;
        if self.is_in(lowerer, condition) {
            return Ok(Vec::new());
        }
        let then = self.silent_branches(lowerer, then)?;
        let otherwise = match otherwise {
            Some(otherwise) => self.silent_branches(lowerer, otherwise)?,
            None => vec![Branch { span: None, holds: Prop::TRUE }],
        };
        Ok([under(lowerer, condition, then), under(lowerer, !condition, otherwise)].concat())
    }
}

/// The branches, where the condition holds too.
fn under(lowerer: &mut Lowerer, condition: Prop, mut branches: Vec<Branch>) -> Vec<Branch> {
    for branch in &mut branches {
        branch.holds = lowerer.terms.all([condition, branch.holds]);
    }
    branches.retain(|branch| branch.holds != Prop::FALSE);
    branches
}

impl Game<'_> {
    /// At most one warning for each field. It is a side task, so a limit only ends it.
    pub fn missing_frames(&mut self) -> Vec<Diagnostic> {
        let budget = self.budget.rationed(WORK);
        let fields = self.field_places.clone();
        fields
            .into_iter()
            .filter_map(|(field, places)| self.missing_frame(field, places, &budget).ok().flatten())
            .collect()
    }

    fn missing_frame(
        &mut self,
        field: FieldId,
        places: Vec<usize>,
        budget: &Budget,
    ) -> Result<Option<Diagnostic>, Halt> {
        let rule = &self.model[self.move_id];
        let vars = places.iter().map(|&place| self.q[place]).collect_vec();
        let parameters = rule.param_vars().zip(arguments(2));
        let branches = self.lowerer().with(parameters, |lowerer| Field(&vars).silent_branches(lowerer, &rule.body))?;
        let spans = branches.iter().map(|branch| branch.span).unique().sorted_by_key(|span| (span.is_none(), *span));
        for span in spans {
            budget.check()?;
            let is_taken = self.terms.any(branches.iter().filter(|it| it.span == span).map(|it| it.holds));
            let Some([from, one, other]) = self.two_moves(is_taken, &places, budget) else { continue };
            let name = &self.model[field].name;
            let [before, after] = [0, 1].map(|index| rule.param_vars().nth(index).map(|var| &self.model[var].name));
            let (before, after) = before.zip(after).expect("`move` takes two positions");
            let message = format!("this does not say what becomes of `{name}`, so a move can set it to anything");
            let warning = Diagnostic::warning(Code::MissingFrame, message)
                .at(span.filter(|&span| span != rule.body.span).unwrap_or(rule.span))
                .hint(format!("from {from} there is a move to {one}, and one to {other}"))
                .hint(format!("if it should stay as it is, add `{after}.{name} = {before}.{name}`"));
            return Ok(Some(warning));
        }
        Ok(None)
    }

    /// A position and two moves from it that take the branch, and that differ only at these places of the key.
    fn two_moves(&mut self, is_taken: Prop, places: &[usize], budget: &Budget) -> Option<[String; 3]> {
        let mut other = self.q.clone();
        let mut agreements = Vec::new();
        for &place in places {
            other[place] = self.terms.fresh();
            let [first, second] = [self.q[place], other[place]].map(|var| self.terms.var(var));
            agreements.push(self.terms.equal(first, second));
        }
        let differs = !self.terms.all(agreements);
        // The branch makes `move` hold of both, so they are legal if they are positions.
        let arrives = self.keeps_to_positions;
        let also_arrives = Substitution::renaming(&mut self.terms, &self.q, &other).prop(&mut self.terms, arrives);
        let wanted = self.terms.all([is_taken, self.valid, arrives, also_arrives, differs]);
        let targets = [&self.p[..], &self.q, &other].concat().into_iter().unique().collect_vec();
        let values = RADII.into_iter().find_map(|radius| self.example(wanted, &targets, radius, budget))?;
        let value_of = |var: &Var| values[targets.iter().position(|it| it == var).expect("it is a target")];
        Some([&self.p, &self.q, &other].map(|vars| self.show(&vars.iter().map(value_of).collect_vec()).text))
    }

    /// Values within `radius` of zero that meet the proposition, if some are found in time.
    fn example(&mut self, wanted: Prop, vars: &[Var], radius: i64, budget: &Budget) -> Option<Vec<i64>> {
        let ranges = vars.iter().map(|&var| (var, Interval::around_zero(radius))).collect();
        let mut solver = Solver::new(self.terms.narrowed(wanted, &ranges)?, &Backend::Auto);
        solver.assert(&mut self.terms, wanted).ok()?;
        solver.solve(&mut self.terms, Prop::TRUE, budget).ok()?
    }
}
