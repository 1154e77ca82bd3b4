//! Which tuples of a part a step formula speaks of in the next state.
//!
//! `x.f' = …` speaks of the row of `x`, and `x in S'` of `x` alone. `A implies B` speaks of what `B` does only where
//! `A` holds. Any other use of a part speaks of all of it, so a deliberate `some f'` counts in full.

use std::collections::VecDeque;

use crate::model::machine::{Part, Time, When};
use crate::model::{BinaryOp, Expr, ExprKind, Multiplicity, Quantifier, UnaryOp};

/// A use of a part, with the joins around it.
pub struct Access {
    pub part: Part,
    pub when: When,
    /// The columns of the part that the value still has.
    columns: VecDeque<usize>,
    /// The columns that are narrowed, each with its set. The state is not among them.
    pub narrowed: Vec<(usize, Expr)>,
    /// The `one sig` that owns the part, if the use starts with it. That narrows nothing.
    pub owner: Option<Expr>,
}

impl Access {
    /// `when` is the state in which the expression is read.
    pub fn of(time: &Time, expr: &Expr, when: When) -> Option<Access> {
        if let Some(part) = time.part(expr) {
            return Some(Access {
                part,
                when,
                columns: (0..expr.ty.arity()).collect(),
                narrowed: Vec::new(),
                owner: None,
            });
        }
        let (op, left, right) = match &expr.kind {
            ExprKind::Unary(UnaryOp::Prime, inner) => return Access::of(time, inner, time.inside(expr, when)),
            ExprKind::Binary(op, left, right) => (*op, left, right),
            _ => return None,
        };
        let from_left = matches!(op, BinaryOp::Join | BinaryOp::DomainRestriction) && left.ty.arity() == 1;
        let from_right = matches!(op, BinaryOp::Join | BinaryOp::RangeRestriction) && right.ty.arity() == 1;
        let (mut access, set) = match (from_left, from_right) {
            (true, _) => (Access::of(time, right, when)?, left),
            (_, true) => (Access::of(time, left, when)?, right),
            _ => return None,
        };
        let column = match (op, from_left) {
            (BinaryOp::Join, true) => access.columns.pop_front()?,
            (BinaryOp::Join, false) => access.columns.pop_back()?,
            (_, true) => *access.columns.front()?,
            (_, false) => *access.columns.back()?,
        };
        if time.state_column(access.part) == Some(column) {
            access.when = time.position(set).unwrap_or(When::Any);
        } else if op == BinaryOp::Join && column == 0 && is_sole_owner(time, access.part, set) {
            access.owner = Some(set.clone());
        } else {
            access.narrowed.push((column, read_in(time, set, when)));
        }
        Some(access)
    }
}

fn is_sole_owner(time: &Time, part: Part, set: &Expr) -> bool {
    let (Part::Field(field), ExprKind::Sig(sig)) = (part, &set.kind) else { return false };
    time.model[field].owner == *sig && time.model[*sig].multiplicity == Multiplicity::One
}

/// An expression that stands under a prime, as one that needs none around it.
fn read_in(time: &Time, expr: &Expr, when: When) -> Expr {
    if time.order.is_none() && when == When::NEXT { expr.in_next_state() } else { expr.clone() }
}

#[derive(Clone)]
pub enum Footprint {
    Nothing,
    Whole,
    /// The tuples for which this step formula holds.
    Where(Expr),
}

impl Footprint {
    pub fn union(self, other: Footprint) -> Footprint {
        match (self, other) {
            (Footprint::Whole, _) | (_, Footprint::Whole) => Footprint::Whole,
            (Footprint::Nothing, other) | (other, Footprint::Nothing) => other,
            (Footprint::Where(a), Footprint::Where(b)) => Footprint::Where(Expr::any_of([a.clone(), b], a.span)),
        }
    }

    /// Keeps the tuples for which `wrap` of their condition holds.
    pub fn wrapped(self, anchor: &Expr, wrap: impl FnOnce(Expr) -> Expr) -> Footprint {
        match self {
            Footprint::Nothing => Footprint::Nothing,
            Footprint::Whole => Footprint::Where(wrap(Expr::all_of([], anchor.span))),
            Footprint::Where(condition) => Footprint::Where(wrap(condition)),
        }
    }

    pub fn only_if(self, condition: &Expr) -> Footprint {
        self.wrapped(condition, |inner| Expr::all_of([condition.clone(), inner], condition.span))
    }
}

/// Reads the footprints of inlined step formulas on one part.
pub struct Reader<'a> {
    pub time: &'a Time<'a>,
    pub part: Part,
    /// A variable for each column of the part: the tuple that a [`Footprint::Where`] is about.
    pub tuple: &'a [Expr],
}

impl Reader<'_> {
    pub fn footprint(&self, formula: &Expr) -> Footprint {
        self.of(formula, self.time.outermost())
    }

    fn of(&self, expr: &Expr, when: When) -> Footprint {
        if let Some(access) = Access::of(self.time, expr, when) {
            return self.of_access(access);
        }
        let is_present = when == self.time.outermost();
        match &expr.kind {
            _ if self.time.is_reflection(expr) && when.may_be_ahead() => Footprint::Whole,
            ExprKind::Implies(condition, then) if is_present => {
                self.of(condition, when).union(self.of(then, when).only_if(condition))
            }
            ExprKind::If { condition, then, otherwise } if is_present => {
                let cases = [(condition.clone(), then), (condition.negated(), otherwise)];
                self.of(condition, when).union(self.of_cases(&cases, when))
            }
            ExprKind::Or(parts) if is_present => {
                // Only an alternative that holds counts. Beside a plain condition it is a consequence, and so counts too.
                let cases: Vec<_> = parts.iter().map(|part| (part.clone(), part)).collect();
                self.of_cases(&cases, when)
            }
            ExprKind::Quantified { quantifier, decls, body }
                if is_present && decls.iter().all(|it| it.is_first_order()) =>
            {
                let ranges = expr.children().into_iter().rev().skip(1).map(|range| self.whole_if_read(range, when));
                let mut inner = self.of(body, when);
                if matches!(quantifier, Quantifier::Some | Quantifier::One) && matches!(inner, Footprint::Where(_)) {
                    inner = inner.only_if(body);
                }
                if *quantifier == Quantifier::All || matches!(inner, Footprint::Where(_)) {
                    inner = inner.wrapped(expr, |inner| inner.quantified(Quantifier::Some, decls, expr.span));
                }
                ranges.fold(inner, Footprint::union)
            }
            ExprKind::Quantified { .. } | ExprKind::Comprehension { .. } | ExprKind::Sum { .. } => {
                self.whole_if_read(expr, when)
            }
            ExprKind::Equal(left, right) => self.of_equation(left, right, when),
            ExprKind::In(..) => self.of_membership(expr, when).unwrap_or_else(|| self.of_operands(expr, when)),
            _ => self.of_operands(expr, when),
        }
    }

    fn of_operands(&self, expr: &Expr, when: When) -> Footprint {
        let inside = self.time.inside(expr, when);
        expr.children().into_iter().map(|child| self.of(child, inside)).fold(Footprint::Nothing, Footprint::union)
    }

    /// One of the cases holds, each with its condition.
    fn of_cases(&self, cases: &[(Expr, &Expr)], when: When) -> Footprint {
        let footprints: Vec<Footprint> = cases.iter().map(|(_, case)| self.of(case, when)).collect();
        if footprints.iter().all(|it| matches!(it, Footprint::Whole)) {
            return Footprint::Whole;
        }
        let guarded = footprints.into_iter().zip(cases).map(|(footprint, (condition, _))| footprint.only_if(condition));
        guarded.fold(Footprint::Nothing, Footprint::union)
    }

    /// `g' = g - f'` defines `g`, and only uses `f`.
    fn of_equation(&self, left: &Expr, right: &Expr, when: When) -> Footprint {
        let is_target = |side: &Expr| Access::of(self.time, side, when).is_some_and(|it| it.when == When::NEXT);
        if is_target(left) && !is_target(right) && matches!(self.of(left, when), Footprint::Nothing) {
            return Footprint::Nothing;
        }
        self.of(left, when).union(self.of(right, when))
    }

    /// The footprint of `x -> y in f'`.
    fn of_membership(&self, membership: &Expr, when: When) -> Option<Footprint> {
        let [element, set] = membership.children()[..] else { return None };
        let mut access = Access::of(self.time, set, when)?;
        let atoms = factors(element);
        let is_plain = self.time.reads(element).is_empty() && atoms.len() == access.columns.len();
        if !is_plain || !atoms.iter().all(|atom| matches!(atom.kind, ExprKind::Var(_))) {
            return None;
        }
        for (column, atom) in std::mem::take(&mut access.columns).into_iter().zip(atoms) {
            match self.time.position(atom) {
                Some(when) => access.when = when,
                None => access.narrowed.push((column, atom.clone())),
            }
        }
        Some(self.of_access(access))
    }

    fn of_access(&self, access: Access) -> Footprint {
        let sets = access.narrowed.iter().map(|(_, set)| self.whole_if_read(set, self.time.outermost()));
        let own = match access.when {
            _ if access.part != self.part || !access.when.may_be_ahead() => Footprint::Nothing,
            When::NEXT if !access.narrowed.is_empty() => {
                let within =
                    access.narrowed.iter().map(|(column, set)| self.tuple[*column].within(set.clone(), set.span));
                Footprint::Where(Expr::all_of(within, self.tuple[0].span))
            }
            _ => Footprint::Whole,
        };
        sets.fold(own, Footprint::union)
    }

    fn whole_if_read(&self, expr: &Expr, when: When) -> Footprint {
        let is_ahead = |at: When| at.may_be_ahead() || when != self.time.outermost() && when.may_be_ahead();
        let is_read = self.time.reads(expr).into_iter().any(|(part, at)| part == self.part && is_ahead(at));
        if is_read { Footprint::Whole } else { Footprint::Nothing }
    }
}

fn factors(product: &Expr) -> Vec<&Expr> {
    match &product.kind {
        ExprKind::Binary(BinaryOp::Product, left, right) => [factors(left), factors(right)].concat(),
        _ => vec![product],
    }
}
