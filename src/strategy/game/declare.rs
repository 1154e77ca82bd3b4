//! Declarations: the variables that stand for an unknown relation, and what a bound demands.

use itertools::Itertools;

use super::lower::{Lowerer, unsupported};
use super::relation::{Element, Relation, Row};
use crate::model::{Bound, Expr, ExprKind, Multiplicity, Shape, SigId};
use crate::source::Span;
use crate::strategy::Halt;
use crate::strategy::logic::{Interval, Num, Prop, Var};

/// Variables that describe relations. Each value of the relations has exactly one description.
#[derive(Clone, Default)]
pub struct Slots {
    pub vars: Vec<Var>,
    /// Those that stand for the model's integers. The others pick atoms and tuples.
    pub numbers: Vec<Var>,
    pub constraints: Vec<Prop>,
}

impl Slots {
    pub fn extend(&mut self, more: Slots) {
        self.vars.extend(more.vars);
        self.numbers.extend(more.numbers);
        self.constraints.extend(more.constraints);
    }
}

impl Lowerer<'_> {
    /// A relation that can take each value that the bound allows.
    pub fn unknown(&mut self, bound: &Bound, span: Span) -> Result<(Relation, Slots), Halt> {
        let mut slots = Slots::default();
        let rows = self.unknown_rows(&bound.shape, bound.multiplicity, span, &mut slots)?;
        let relation = self.relation(rows);
        slots.constraints.push(self.fits(&relation, &bound.shape, bound.multiplicity)?);
        Ok((relation, slots))
    }

    fn unknown_rows(
        &mut self,
        shape: &Shape,
        size: Multiplicity,
        span: Span,
        slots: &mut Slots,
    ) -> Result<Vec<Row>, Halt> {
        let upper = self.upper(shape, span)?;
        let is_single = size.is_at_most_one() && shape.arity() == 1;
        let holds_only = |test: fn(&Element) -> bool| upper.rows.iter().all(|row| test(&row.tuple[0]));
        if is_single && holds_only(|element| matches!(element, Element::Atom(_))) {
            return Ok(self.unknown_atom(&upper, size, slots));
        }
        if is_single && holds_only(|element| matches!(element, Element::Number(_))) {
            return Ok(vec![self.unknown_number(size, slots)]);
        }
        let Shape::Arrow(arrow) = shape else { return self.subset_of(&upper, span, slots) };
        let keys = self.upper(&arrow.left, span)?;
        let mut rows = Vec::new();
        for key in self.constant_rows(&keys, span)?.rows.iter() {
            // A key that is absent has no image. `fits` demands one of a key that is present.
            let size = match arrow.right_multiplicity {
                Multiplicity::One if key.guard != Prop::TRUE => Multiplicity::Lone,
                size => size,
            };
            let image = self.unknown_rows(&arrow.right, size, span, slots)?;
            rows.extend(image.into_iter().map(|row| Row { tuple: [&key.tuple[..], &row.tuple].concat(), ..row }));
        }
        Ok(rows)
    }

    /// One variable picks the atom by its place in `upper`, and is -1 for none.
    fn unknown_atom(&mut self, upper: &Relation, size: Multiplicity, slots: &mut Slots) -> Vec<Row> {
        let low = if size == Multiplicity::Lone { -1 } else { 0 };
        let choice = self.slot(Interval { low, high: upper.rows.len() as i64 - 1 }, slots);
        let mut rows = Vec::new();
        for (index, row) in (0..).zip(upper.rows.iter()) {
            let is_chosen = self.terms.within(choice, Interval::point(index));
            rows.push(Row::of(row.tuple.clone(), is_chosen));
        }
        rows
    }

    /// The variable of a number that is absent is zero, so that the empty set has only one description.
    fn unknown_number(&mut self, size: Multiplicity, slots: &mut Slots) -> Row {
        let number = self.slot(Interval::ALL, slots);
        let is_present = if size == Multiplicity::One { Prop::TRUE } else { self.bit(slots) };
        let is_zero = self.terms.is_zero(number);
        slots.constraints.push(self.terms.any([is_present, is_zero]));
        Row::of(vec![Element::Number(number)], is_present)
    }

    /// The slots of an owner that may be absent. Nothing is demanded of them then, and they are all zero.
    pub fn only_where(&mut self, is_present: Prop, slots: Slots) -> Slots {
        if is_present == Prop::TRUE {
            return slots;
        }
        let demands = self.terms.all(slots.constraints.iter().copied());
        let mut constraints = vec![self.terms.any([!is_present, demands])];
        for (&var, range) in slots.vars.iter().zip(self.terms.hull(demands, &[], &slots.vars)) {
            let num = self.terms.var(var);
            let is_zero = self.terms.is_zero(num);
            constraints.push(self.terms.any([is_present, is_zero]));
            // This follows from the rest, but a search finds it only outside a disjunction.
            if range.is_finite() {
                constraints.push(self.terms.within(num, range.join(Interval::point(0))));
            }
        }
        Slots { constraints, ..slots }
    }

    /// A bit for each tuple that the relation may hold.
    pub fn subset_of(&mut self, upper: &Relation, span: Span, slots: &mut Slots) -> Result<Vec<Row>, Halt> {
        let upper = self.constant_rows(upper, span)?;
        Ok(upper.rows.iter().map(|row| Row::of(row.tuple.clone(), self.bit(slots))).collect())
    }

    fn constant_rows(&mut self, relation: &Relation, span: Span) -> Result<Relation, Halt> {
        let listed = self.listed(relation);
        listed.filter(|it| it.rows.iter().all(|row| row.tuple_vars(self.terms).next().is_none())).ok_or_else(|| {
            let hint = "declare each integer on its own, as in `n: Int` or `size: Heap -> one Int`, or give the set \
                        constant bounds, as in `set {k: Int | k >= 0 and k < 8}`";
            unsupported("an unknown set of integers of any size", span, hint)
        })
    }

    pub fn slot(&mut self, range: Interval, slots: &mut Slots) -> Num {
        let var = self.terms.fresh();
        let num = self.terms.var(var);
        slots.vars.push(var);
        match range.is_finite() {
            true => slots.constraints.push(self.terms.within(num, range)),
            false => slots.numbers.push(var),
        }
        num
    }

    fn bit(&mut self, slots: &mut Slots) -> Prop {
        let bit = self.slot(Interval { low: 0, high: 1 }, slots);
        !self.terms.at_most_zero(bit)
    }

    /// The product of a shape's relations, from which unknown values are drawn.
    fn upper(&mut self, shape: &Shape, span: Span) -> Result<Relation, Halt> {
        match shape {
            Shape::Plain(expr) => self.domain(expr),
            Shape::Arrow(arrow) if arrow.has_exemptions() => {
                let hint = "keep one of them here, and state the other with a quantifier";
                Err(unsupported("nested multiplicities that can switch each other off", span, hint))
            }
            Shape::Arrow(arrow) => {
                let (left, right) = (self.upper(&arrow.left, span)?, self.upper(&arrow.right, span)?);
                Ok(self.combine(&left, &right, 0))
            }
            Shape::Seq(_) => Err(unsupported("sequences", span, "index by an enum, as in `Place -> one Int`")),
        }
    }

    /// A relation over which something ranges. `univ` would range over positions.
    pub fn domain(&mut self, expr: &Expr) -> Result<Relation, Halt> {
        let relation = self.whole(expr)?;
        let has_position = relation.rows.iter().flat_map(|row| &row.tuple).any(|it| matches!(it, Element::Position(_)));
        match has_position && expr.ty.products().iter().flatten().contains(&SigId::UNIV) {
            true => Err(self.over_positions(expr.span)),
            false => Ok(relation),
        }
    }

    /// That the relation lies in the shape, with all its multiplicities.
    pub fn fits(&mut self, relation: &Relation, shape: &Shape, size: Multiplicity) -> Result<Prop, Halt> {
        let mut span = Span::default();
        shape.for_each_expr(&mut |expr| span = expr.span);
        let upper = if let Shape::Plain(expr) = shape { self.operand(expr)? } else { self.upper(shape, span)? };
        let mut demands = vec![self.has_size(relation, size), self.subset(relation, &upper)];
        if let Shape::Arrow(arrow) = shape {
            let sides = [
                (&arrow.left, &arrow.right, arrow.right_multiplicity, false),
                (&arrow.right, &arrow.left, arrow.left_multiplicity, true),
            ];
            for (keys, images, size, backwards) in sides {
                if size == Multiplicity::Set && matches!(images, Shape::Plain(_)) {
                    continue;
                }
                for key in self.upper(keys, span)?.rows.iter() {
                    let key = key.fresh(self.terms);
                    let image = match backwards {
                        true => self.preimage(relation, &key.tuple),
                        false => self.image(&key.tuple, relation),
                    };
                    let image_fits = self.fits(&image, images, size)?;
                    let is_misfit = self.terms.all([key.guard, !image_fits]);
                    demands.push(!self.terms.exists_all(&key.vars, is_misfit));
                }
            }
        }
        Ok(self.terms.all(demands))
    }

    /// Whether the library's order on this set is the order of its rows. An enum is ordered as it is written. Atoms
    /// without names can be renamed so that they are in order, and no formula can tell.
    fn has_written_order(&self, set: &Expr) -> bool {
        let ExprKind::Sig(sig) = set.kind else { return false };
        let is_interchangeable =
            self.model[sig].children.is_empty() && self.world.scope.size(sig).is_some_and(|size| size.exact);
        self.model[sig].is_enum || is_interchangeable
    }

    /// That `first` and `next` order the set: from one first atom, which has none before it, a chain without forks
    /// reaches all the others.
    pub fn total_order(&mut self, span: Span, set: &Expr, first: &Expr, next: &Expr) -> Result<Prop, Halt> {
        let is_written = self.model.sources.in_library(span) && self.has_written_order(set);
        let set = self.whole(set)?;
        let first = self.whole(first)?;
        let next = self.whole(next)?;
        if is_written {
            let steps = set.rows.windows(2).map(|pair| Row::of(vec![pair[0].tuple[0], pair[1].tuple[0]], Prop::TRUE));
            let head = self.relation(set.rows.first().cloned());
            let chain = self.relation(steps);
            let both = [self.equal(&first, &head), self.equal(&next, &chain)];
            return Ok(self.terms.all(both));
        }
        let previous = self.reversed(&next);
        let square = self.combine(&set, &set, 0);
        let closure = self.closed(&next, span)?;
        let before_first = self.combine(&first, &previous, 1);
        let later = self.combine(&first, &closure, 1);
        let reached = self.union(&first, &later);
        let forks = [&next, &previous].map(|step| {
            self.some_row(&set.rows, |algebra, row| {
                let image = algebra.image(&row.tuple, step);
                !algebra.has_size(&image, Multiplicity::Lone)
            })
        });
        let demands = [
            self.has_size(&first, Multiplicity::One),
            self.subset(&next, &square),
            self.equal(&reached, &set),
            !self.has_size(&before_first, Multiplicity::Some),
            !self.terms.any(forks),
        ];
        Ok(self.terms.all(demands))
    }
}
