//! The values of relations and of machine integers.

use super::binder::Search;
use super::evaluator::{Evaluator, Failure, Flagged, Moment, ill_sorted};
use super::rel::{MAX_TUPLES, TooLarge, Unfinished};
use super::{Env, Rel};
use crate::instance::{Atom, Tuple};
use crate::model::{BinaryOp, Decl, Expr, ExprKind, SigId, UnaryOp};

impl Evaluator<'_> {
    pub(super) fn compute_relation(&mut self, expr: &Expr, env: &Env, time: usize) -> Result<Flagged<Rel>, Failure> {
        let too_large = Failure::too_large(expr.span);
        let unfinished = Failure::unfinished(expr.span);
        let plain = match &expr.kind {
            ExprKind::Sig(sig) => self.sig(*sig, time).map_err(too_large)?,
            ExprKind::Field(field) => Rel::of_relation(expr.ty.arity(), self.state(time).field(*field)),
            ExprKind::Empty => Rel::empty(expr.ty.arity()),
            ExprKind::Iden => self.iden(time).map_err(too_large)?,
            ExprKind::IntNext => Rel::successor(self.width.min, self.width.max),
            ExprKind::Str(text) => {
                let index = self.instance.objects.iter().position(|object| object.string.as_ref() == Some(text));
                let missing = Failure::Undecided { span: expr.span, why: "is not a string of this instance" };
                Rel::atom(Atom::Object(index.ok_or(missing)? as u32))
            }
            ExprKind::Comprehension { decls, body } => self.comprehension(expr, decls, body, env, time)?,
            ExprKind::Unary(op, operand) => {
                let read_at = if *op == UnaryOp::Prime { time + 1 } else { time };
                let Flagged { value, overflow } = self.relation(operand, env, read_at)?;
                return Ok(Flagged { value: self.unary(*op, value, time).map_err(unfinished)?, overflow });
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.relation(left, env, time)?, self.relation(right, env, time)?);
                let value = self.binary(*op, &left.value, &right.value).map_err(unfinished)?;
                return Ok(Flagged { value, overflow: left.overflow || right.overflow });
            }
            ExprKind::IntToSet(number) => return self.integer(number, env, time).map(number_as_set),
            ExprKind::ZeroMinus(n) if *n == self.width.max + 1 => int_atom(self.width.min),
            ExprKind::ZeroMinus(n) => {
                let Flagged { value, overflow } =
                    number_as_set(self.computed(self.width.wrap((*n).into()), expr.span, false));
                return Ok(Flagged {
                    value: self.as_set(int_atom(0).difference(&value).map_err(too_large)?),
                    overflow,
                });
            }
            _ => return Err(ill_sorted(expr)),
        };
        Ok(Flagged::clean(plain))
    }

    pub(super) fn compute_integer(&mut self, expr: &Expr, env: &Env, time: usize) -> Result<Flagged<i64>, Failure> {
        let too_large = Failure::too_large(expr.span);
        let (exact, overflow) = match &expr.kind {
            ExprKind::Literal(value) => ((*value).into(), false),
            ExprKind::IntMin => (self.width.min.into(), false),
            ExprKind::IntMax => (self.width.max.into(), false),
            ExprKind::Count(relation) => {
                let relation = self.relation(relation, env, time)?;
                (relation.value.count().map_err(too_large)?, relation.overflow)
            }
            ExprKind::SetToInt(set) => {
                let set = self.relation_or_number(set, env, time)?;
                (set.value.sum().map_err(too_large)?, set.overflow)
            }
            ExprKind::Sum { decls, body } => {
                let mut total = 0;
                let mut overflow = false;
                self.search(Search::exhaustive(decls, time), env, &mut |this, env| {
                    let term = this.integer(body, env, time)?;
                    total += i128::from(term.value);
                    overflow |= term.overflow;
                    Ok(false)
                })?;
                (total, overflow)
            }
            ExprKind::Arithmetic(op, left, right) => {
                let (left, right) = (self.integer(left, env, time)?, self.integer(right, env, time)?);
                let computed = self.width.apply(*op, left.value, right.value);
                return Ok(self.computed(computed, expr.span, left.overflow || right.overflow));
            }
            _ => return Err(ill_sorted(expr)),
        };
        Ok(self.computed(self.width.wrap(exact), expr.span, overflow))
    }

    pub(super) fn sig(&self, sig: SigId, time: usize) -> Result<Rel, TooLarge> {
        let state = self.state(time);
        let integers = || Rel::interval(self.width.min, self.width.max);
        Ok(match sig {
            SigId::INT => integers(),
            SigId::SEQ_INT => Rel::interval(0, i64::from(self.instance.max_seq) - 1),
            SigId::UNIV => {
                let tops = self.model[SigId::UNIV].children.iter().chain([&SigId::STRING]);
                Rel::of_tuples(1, tops.flat_map(|&top| state.sig(top)).cloned()).union(&integers())?
            }
            _ => Rel::of_relation(1, state.sig(sig)),
        })
    }

    fn iden(&self, time: usize) -> Result<Rel, TooLarge> {
        Ok(self.sig(SigId::UNIV, time)?.select(&[0, 0]))
    }

    fn unary(&mut self, op: UnaryOp, operand: Rel, time: usize) -> Result<Rel, Unfinished> {
        let poll = &mut |work| self.poll(work).map_err(Unfinished::Stopped);
        Ok(match op {
            UnaryOp::Prime => operand,
            UnaryOp::Transpose => operand.select(&[1, 0]),
            UnaryOp::Closure => operand.closure(poll)?,
            UnaryOp::ReflexiveClosure => operand.closure(poll)?.union(&self.iden(time)?)?,
        })
    }

    fn binary(&mut self, op: BinaryOp, left: &Rel, right: &Rel) -> Result<Rel, Unfinished> {
        Ok(match op {
            BinaryOp::Union => left.union(right)?,
            BinaryOp::Difference => left.difference(right)?,
            BinaryOp::Intersection => left.intersection(right)?,
            BinaryOp::Override => left.overridden(right)?,
            BinaryOp::Join => left.join_polling(right, &mut |work| self.poll(work).map_err(Unfinished::Stopped))?,
            BinaryOp::Product => left.product(right)?,
            BinaryOp::DomainRestriction => right.restrict(0, left)?,
            BinaryOp::RangeRestriction => left.restrict(left.arity() - 1, right)?,
        })
    }

    fn comprehension(
        &mut self,
        whole: &Expr,
        decls: &[Decl],
        body: &Expr,
        env: &Env,
        time: usize,
    ) -> Result<Rel, Failure> {
        let mut tuples: Vec<Tuple> = Vec::new();
        let overfull = self.search(Search::exhaustive(decls, time), env, &mut |this, env| {
            if this.holds(body, env, Moment::positive(time))? {
                let values = decls.iter().flat_map(|decl| &decl.vars).filter_map(|&var| env.rigid(var));
                tuples.push(values.flat_map(|value| value.first_tuples(1)).flatten().collect());
            }
            Ok(tuples.len() > MAX_TUPLES)
        })?;
        if overfull {
            Err(Failure::too_large(whole.span)(TooLarge))
        } else {
            Ok(Rel::of_tuples(whole.ty.arity(), tuples))
        }
    }
}

fn int_atom(value: i64) -> Rel {
    Rel::atom(Atom::Int(value))
}

/// A number that overflows, where that is forbidden, has no atom.
fn number_as_set(Flagged { value, overflow }: Flagged<i64>) -> Flagged<Rel> {
    Flagged { value: if overflow { Rel::empty(1) } else { int_atom(value) }, overflow }
}
