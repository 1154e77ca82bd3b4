//! Declarations: the variables that stand for an unknown relation, what a bound demands, and quantifiers.

use itertools::Itertools;

use super::lower::{Lowerer, Value, multiplicity_of, unsupported};
use super::relation::{Element, Relation, Row};
use crate::model::{Bound, Decl, Expr, ExprKind, Multiplicity, Quantifier, Shape, SigId, VarId};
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
        let all = |test: fn(&Element) -> bool| is_single && upper.rows.iter().all(|row| test(&row.tuple[0]));
        if all(|element| matches!(element, Element::Atom(_))) {
            let range = Interval { low: -i64::from(size == Multiplicity::Lone), high: upper.rows.len() as i64 - 1 };
            let choice = self.slot(range, slots);
            let row = |(index, row): (i64, &Row)| {
                Row::of(row.tuple.clone(), self.terms.within(choice, Interval::point(index)))
            };
            return Ok((0..).zip(upper.rows.iter()).map(row).collect());
        }
        if all(|element| matches!(element, Element::Number(_))) {
            let number = self.slot(Interval::ALL, slots);
            let present = if size == Multiplicity::One { Prop::TRUE } else { self.bit(slots) };
            let is_zero = self.terms.is_zero(number);
            slots.constraints.push(self.terms.any([present, is_zero]));
            return Ok(vec![Row::of(vec![Element::Number(number)], present)]);
        }
        let Shape::Arrow(arrow) = shape else { return self.subset_of(&upper, span, slots) };
        let (keys, mut rows) = (self.upper(&arrow.left, span)?, Vec::new());
        for key in self.constant_rows(&keys, span)?.rows.iter() {
            let size = match arrow.right_multiplicity {
                Multiplicity::One if key.guard != Prop::TRUE => Multiplicity::Lone,
                size => size,
            };
            let image = self.unknown_rows(&arrow.right, size, span, slots)?;
            rows.extend(image.into_iter().map(|row| Row { tuple: [&key.tuple[..], &row.tuple].concat(), ..row }));
        }
        Ok(rows)
    }

    /// A bit for each tuple that the relation may hold.
    pub fn subset_of(&mut self, upper: &Relation, span: Span, slots: &mut Slots) -> Result<Vec<Row>, Halt> {
        Ok(self
            .constant_rows(upper, span)?
            .rows
            .iter()
            .map(|row| Row::of(row.tuple.clone(), self.bit(slots)))
            .collect())
    }

    fn constant_rows(&mut self, relation: &Relation, span: Span) -> Result<Relation, Halt> {
        let listed = self.listed(relation);
        listed.filter(|it| it.rows.iter().all(|row| row.tuple_vars(self.terms).next().is_none())).ok_or_else(|| {
            let hint = "declare each integer on its own, as in `n: Int` or `size: Heap -> one Int`, or give the set \
                        constant bounds, as in `set {k: Int | k >= 0 and k < 8}`";
            unsupported("an unknown set of integers of any size", span, hint)
        })
    }

    fn slot(&mut self, range: Interval, slots: &mut Slots) -> Num {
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
                    let image = if backwards {
                        let reversed = self.reversed(relation);
                        let image = self.image(&key.tuple.iter().rev().copied().collect_vec(), &reversed);
                        self.reversed(&image)
                    } else {
                        self.image(&key.tuple, relation)
                    };
                    let misfit = [key.guard, !self.fits(&image, images, size)?];
                    let misfit = self.terms.all(misfit);
                    demands.push(!self.terms.exists_all(&key.vars, misfit));
                }
            }
        }
        Ok(self.terms.all(demands))
    }

    /// The library orders an enum as it is written. Any other order is one among many.
    pub fn total_order(&mut self, span: Span, set: &Expr, first: &Expr, next: &Expr) -> Result<Prop, Halt> {
        let is_enum = matches!(set.kind, ExprKind::Sig(sig) if self.model[sig].is_enum);
        let (set, first, next) = (self.whole(set)?, self.whole(first)?, self.whole(next)?);
        if is_enum && self.model.sources.in_library(span) {
            let steps = set.rows.windows(2).map(|pair| Row::of(vec![pair[0].tuple[0], pair[1].tuple[0]], Prop::TRUE));
            let (head, chain) = (self.relation(set.rows.first().cloned()), self.relation(steps));
            let both = [self.equal(&first, &head), self.equal(&next, &chain)];
            return Ok(self.terms.all(both));
        }
        let (previous, square) = (self.reversed(&next), self.combine(&set, &set, 0));
        let (closure, before_first) = (self.closed(&next, span)?, self.combine(&first, &previous, 1));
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

    pub fn quantified(&mut self, quantifier: Quantifier, decls: &[Decl], body: &Expr) -> Result<Prop, Halt> {
        let rows = self.satisfying(decls, body, quantifier != Quantifier::All)?;
        if matches!(quantifier, Quantifier::Lone | Quantifier::One) {
            let solutions = self.relation(rows);
            return Ok(self.has_size(&solutions, multiplicity_of(quantifier)));
        }
        let cases = rows.iter().map(|row| self.terms.exists_all(&row.vars, row.guard)).collect_vec();
        Ok(self.terms.any(cases).signed(quantifier == Quantifier::Some))
    }

    pub fn comprehension(&mut self, decls: &[Decl], body: &Expr) -> Result<Relation, Halt> {
        let rows = self.satisfying(decls, body, true)?;
        Ok(self.relation(rows))
    }

    pub fn summed(&mut self, decls: &[Decl], body: &Expr) -> Result<Num, Halt> {
        let mut parts = Vec::new();
        self.each_case(decls, true, &mut |lowerer, case| {
            let value = lowerer.integer(body)?;
            parts.push(lowerer.sum_over(&case.vars, case.guard, value));
            Ok(())
        })?;
        Ok(self.terms.total(parts))
    }

    /// The values of the variables for which the body has this truth.
    fn satisfying(&mut self, decls: &[Decl], body: &Expr, truth: bool) -> Result<Vec<Row>, Halt> {
        let mut rows = Vec::new();
        self.each_case(decls, false, &mut |lowerer, case| {
            let both = [case.guard, lowerer.formula(body)?.signed(truth)];
            rows.push(Row { guard: lowerer.terms.all(both), ..case });
            Ok(())
        })?;
        Ok(rows)
    }

    /// Visits rows that cover all values of the variables, each just once if `distinct`, with the variables bound.
    fn each_case(&mut self, decls: &[Decl], distinct: bool, visit: Visit<Self>) -> Result<(), Halt> {
        let vars = decls.iter().flat_map(|decl| decl.vars.iter().map(move |&var| (decl, var))).collect_vec();
        self.extend_case(&vars, Row::of(Vec::new(), Prop::TRUE), distinct, visit)
    }

    fn extend_case(
        &mut self,
        vars: &[(&Decl, VarId)],
        case: Row,
        distinct: bool,
        visit: Visit<Self>,
    ) -> Result<(), Halt> {
        let Some((&(decl, var), rest)) = vars.split_first() else { return visit(self, case) };
        let siblings = decl.vars.iter().take_while(|&&other| decl.disjoint && other != var).count();
        let earlier = self.bindings[self.bindings.len() - siblings..].to_vec();
        for (row, value) in self.choices(decl, distinct)? {
            let mut guards = vec![case.guard, row.guard];
            for (_, other) in &earlier {
                if let Value::Relation(other) = other {
                    guards.push(!self.overlap(other, &value));
                }
            }
            let (vars, tuple) = ([&case.vars[..], &row.vars].concat(), [&case.tuple[..], &row.tuple].concat());
            let case = Row { vars, tuple, guard: self.terms.all(guards) };
            if case.guard != Prop::FALSE {
                self.with([(var, Value::Relation(value))], |it| it.extend_case(rest, case, distinct, visit))?;
            }
        }
        Ok(())
    }

    /// The values of one variable. That of a set is told apart from others by the variables that describe it.
    fn choices(&mut self, decl: &Decl, distinct: bool) -> Result<Vec<(Row, Relation)>, Halt> {
        if let (Shape::Plain(expr), true) = (&decl.bound.shape, decl.is_first_order()) {
            let domain = self.domain(expr)?;
            let rows = if distinct { self.distinct(&domain) } else { domain.rows.to_vec() };
            let rows = rows.iter().map(|row| row.fresh(self.terms));
            return Ok(rows.map(|row| (row.clone(), Relation::single(&row.tuple))).collect());
        }
        let (value, Slots { vars, constraints, .. }) = self.unknown(&decl.bound, decl.span)?;
        let tuple = vars.iter().map(|&var| Element::Number(self.terms.var(var))).collect();
        Ok(vec![(Row { vars, tuple, guard: self.terms.all(constraints) }, value)])
    }
}

type Visit<'v, L> = &'v mut dyn FnMut(&mut L, Row) -> Result<(), Halt>;
