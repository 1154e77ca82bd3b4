//! The value of a relational expression within a window.

use itertools::Itertools;

use super::rows::{Moment, Row, Rows};
use super::{End, Meaning, Place, Truth, Unroller, is_same};
use crate::model::{BinaryOp, Expr, ExprKind, FieldId, SigId, UnaryOp};
use crate::problem::Halt;
use crate::strategy::trace::layout::FieldRole;
use crate::strategy::trace::obstacle;

impl Unroller<'_> {
    pub(super) fn relation(&self, expr: &Expr, place: &Place) -> Result<Rows, Halt> {
        if let Some((body, place)) = self.unfolded(expr, place)? {
            return self.relation(body, &place);
        }
        let algebra = &self.algebra;
        let read = |operand: &Expr| self.relation(operand, place);
        if let Some(order) = self.order(expr) {
            return Ok(order);
        }
        Ok(match &expr.kind {
            ExprKind::Var(var) => match place.env.get(*var) {
                Meaning::Value(rows) => rows.clone(),
                Meaning::Expr(..) => unreachable!("it has been unfolded"),
            },
            ExprKind::Sig(sig) => self.signature(*sig, place.now),
            ExprKind::Field(field) => self.field(*field, None, place)?,
            ExprKind::Binary(BinaryOp::Join, left, right) => self.join(&read(left)?, right, place)?,
            ExprKind::Empty => Vec::new(),
            ExprKind::Iden => [algebra.plain(2, Some(self.build.iden())), self.identity()].concat(),
            ExprKind::Unary(UnaryOp::Prime, _) if self.layout.is_ordered() => {
                return Err(obstacle("the model has both an ordering of states and a prime", expr.span));
            }
            ExprKind::Unary(UnaryOp::Prime, inner) => self.relation(inner, &place.at(self.after(place.now)))?,
            ExprKind::Unary(op, inner) => self.unary(expr, *op, read(inner)?)?,
            ExprKind::Binary(op, left, right) if *op != BinaryOp::Override => {
                algebra.binary(*op, &read(left)?, &read(right)?)
            }
            ExprKind::If { condition, then, otherwise } => {
                self.conditional(&self.formula(condition, place)?, &read(then)?, &read(otherwise)?)
            }
            ExprKind::Comprehension { decls, body } => self.comprehension(decls, body, place)?,
            _ => algebra.plain(expr.ty.arity(), self.rebuilt(expr, place)?),
        })
    }

    /// Of `m.f`, only the row of `m` is worked out, which keeps a law about every move linear in their number.
    fn join(&self, left: &Rows, right: &Expr, place: &Place) -> Result<Rows, Halt> {
        let right = match (&left[..], &right.kind) {
            ([only], ExprKind::Field(field)) if self.layout.family_of(self.layout.model[*field].owner).is_some() => {
                self.field(*field, only.columns[only.columns.len() - 1], place)?
            }
            _ => self.relation(right, place)?,
        };
        Ok(self.algebra.binary(BinaryOp::Join, left, &right))
    }

    fn conditional(&self, condition: &Truth, then: &Rows, otherwise: &Rows) -> Rows {
        let algebra = &self.algebra;
        if let ([a], [b], Some(condition)) = (&then[..], &otherwise[..], condition.exact())
            && let (Some(x), Some(y)) = (&a.rest, &b.rest)
            && a.columns == b.columns
            && is_same(&a.guard.must, &b.guard.must)
        {
            return vec![Row { rest: Some(self.build.choice(condition, x, y)), ..a.clone() }];
        }
        let fails = self.build.negation(condition);
        algebra.union([algebra.guarded(then, condition), algebra.guarded(otherwise, &fails)].concat())
    }

    fn unary(&self, expr: &Expr, op: UnaryOp, operand: Rows) -> Result<Rows, Halt> {
        let algebra = &self.algebra;
        let applied = |value: &Expr| self.build.like(expr, std::slice::from_ref(value));
        if op == UnaryOp::Transpose {
            let turned = |row: Row| Row {
                rest: if row.width() == 2 { row.rest.as_ref().map(applied) } else { row.rest },
                columns: row.columns.into_iter().rev().collect(),
                guard: row.guard,
            };
            return Ok(operand.into_iter().map(turned).collect());
        }
        if operand.iter().any(|row| row.width() == 1) {
            return Err(obstacle("this closure mixes states with other atoms", expr.span));
        }
        let between_moments = operand.iter().filter(|row| row.width() == 0).cloned().collect_vec();
        let mut rows = algebra.closure(&between_moments);
        if op == UnaryOp::ReflexiveClosure {
            rows.extend(self.identity());
        }
        if op == UnaryOp::ReflexiveClosure || between_moments.len() < operand.len() {
            rows.extend(algebra.plain(2, algebra.expression(&operand, 2).as_ref().map(applied)));
        }
        Ok(algebra.union(rows))
    }

    /// The indices of a family's atoms.
    fn indices(&self, family: usize) -> impl Iterator<Item = usize> + use<> {
        let later = (self.window.end == End::Open).then_some(Moment::LATER);
        (usize::from(family > 0)..=self.last()).chain(later)
    }

    /// The atoms of a signature of states or moves, each with the condition that the signature holds it. With
    /// `only`, no other atom is wanted.
    fn members(&self, sig: SigId, only: Option<Moment>) -> Vec<(Moment, Truth)> {
        let Some(family) = self.layout.family_of(sig) else { return Vec::new() };
        let flags = self.layout.conditions(sig).collect_vec();
        let member = |index: usize| {
            let guard = match self.window.frames.get(index) {
                Some(frame) => {
                    let conditions = flags.iter().map(|&slot| frame[slot].clone());
                    let assumed = self.assumed.borrow();
                    let is_open = |condition: &Expr| !assumed.iter().any(|it| is_same(it, condition));
                    Truth::exactly(self.build.and(conditions.filter(is_open)))
                }
                None => self.build.unknown(),
            };
            (Moment { family, index }, guard)
        };
        self.indices(family).filter(|&index| only.is_none_or(|only| only.index == index)).map(member).collect()
    }

    fn every_moment(&self) -> impl Iterator<Item = (Moment, Truth)> {
        self.layout.families.iter().flat_map(|&root| self.members(root, None))
    }

    fn identity(&self) -> Rows {
        let pairs = self.every_moment().map(|(moment, guard)| self.algebra.row([Some(moment); 2], guard, None));
        self.algebra.union(pairs)
    }

    fn signature(&self, sig: SigId, now: usize) -> Rows {
        let algebra = &self.algebra;
        let as_row = |(moment, guard)| algebra.atom(moment, guard);
        if self.layout.family_of(sig).is_some() {
            return algebra.union(self.members(sig, None).into_iter().map(as_row));
        }
        if let Some(slot) = self.layout.slot_of_sig(sig) {
            return algebra.plain(1, self.window.frames.get(now).map(|frame| frame[slot].clone()));
        }
        let moments = self.every_moment().filter(|_| sig == SigId::UNIV).map(as_row);
        algebra.union(algebra.plain(1, Some(self.build.sig(sig))).into_iter().chain(moments))
    }

    /// The first state or the successor relation, as `util/ordering` writes them.
    fn order(&self, expr: &Expr) -> Option<Rows> {
        let pair = |from: usize, to: usize| {
            let columns = [from, to].map(|index| Some(Moment::state(index)));
            self.algebra.row(columns, self.build.known(true), None)
        };
        match self.layout.role_of(self.layout.model.singleton_field(expr)?)? {
            FieldRole::First => Some(vec![self.algebra.atom(Moment::state(0), self.build.known(true))]),
            FieldRole::Next => {
                let later = self.indices(0).filter(|&index| index == Moment::LATER);
                Some(self.indices(0).chain(later).tuple_windows().map(|(from, to)| pair(from, to)).collect())
            }
            _ => None,
        }
    }

    /// With `owner`, the rows of other states and moves may be left out.
    fn field(&self, id: FieldId, owner: Option<Moment>, place: &Place) -> Result<Rows, Halt> {
        let algebra = &self.algebra;
        let field = &self.layout.model[id];
        let arity = field.ty.arity();
        let value = |slot: usize, index: usize| {
            let frame = self.window.frames.get(index)?;
            Some(self.layout.slots[slot].with_owner(self.build, &frame[slot]))
        };
        match self.layout.role_of(id) {
            None => Ok(algebra.plain(arity, Some(self.build.field(self.layout.model, id)))),
            Some(FieldRole::Var { slot }) => Ok(algebra.plain(arity, value(slot, place.now))),
            Some(FieldRole::Timed { slot, column, holder }) => {
                let row = |(moment, guard): (Moment, Truth)| {
                    let columns = (0..arity).map(|at| (at == column).then_some(moment));
                    algebra.row(columns, guard, value(slot, moment.index))
                };
                Ok(algebra.union(self.members(holder, owner).into_iter().map(row)))
            }
            Some(FieldRole::Link { is_before }) => {
                let mut rows = Vec::new();
                for (moment, guard) in self.members(field.owner, owner) {
                    let states = match (moment.is_later(), is_before) {
                        (true, true) => vec![self.last(), Moment::LATER],
                        (false, true) => vec![moment.index - 1],
                        (_, false) => vec![moment.index],
                    };
                    let link = |state| algebra.row([Some(moment), Some(Moment::state(state))], guard.clone(), None);
                    rows.extend(states.into_iter().map(link));
                }
                Ok(algebra.union(rows))
            }
            Some(FieldRole::First | FieldRole::Next) => {
                Err(obstacle("the order of the states is used in a way that cannot be followed", field.span))
            }
        }
    }
}
