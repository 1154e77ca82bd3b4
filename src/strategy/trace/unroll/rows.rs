//! Relations whose atoms of time are worked out here, while the other columns are left to the solver.
//!
//! A relation is a list of rows. Each names the states and moves in its columns, and has an ordinary expression for the
//! other columns. One atom, [`Moment::LATER`], stands for all that lie past the end of the window. A row with that atom
//! is never certain, so Kleene's rules keep every operator sound.

use itertools::Itertools;
use smallvec::SmallVec;

use super::build::{Builder, is_false, is_same};
use super::truth::Truth;
use crate::model::{BinaryOp, Expr, ExprKind, Model, Multiplicity, Quantifier};

/// A state, or the move that leads to the state of the same index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    /// An index into the layout's families, where 0 is that of the states.
    pub family: usize,
    pub index: usize,
}

impl Moment {
    pub const LATER: usize = usize::MAX;

    pub fn state(index: usize) -> Moment {
        Moment { family: 0, index }
    }

    pub fn is_later(self) -> bool {
        self.index == Moment::LATER
    }
}

/// `None` for a column that holds no atom of time.
pub type Columns = SmallVec<[Option<Moment>; 3]>;

#[derive(Clone)]
pub struct Row {
    pub columns: Columns,
    pub guard: Truth,
    /// The tuples of the other columns. `None` if there is no such column, or if they are not known.
    pub rest: Option<Expr>,
}

impl Row {
    pub fn width(&self) -> usize {
        self.columns.iter().filter(|column| column.is_none()).count()
    }

    pub fn is_later(&self) -> bool {
        self.columns.iter().flatten().any(|moment| moment.is_later())
    }
}

/// For the same columns, it has at most one row that is known and one that is not.
pub type Rows = Vec<Row>;

pub struct Algebra<'a> {
    pub model: &'a Model,
    pub build: &'a Builder,
}

/// The tuples that stand beside some atoms of time.
struct Slice {
    known: Expr,
    /// Whether there may be more.
    is_open: bool,
}

impl Algebra<'_> {
    /// A row that is certain only if all that it is made of is known.
    pub fn row(&self, columns: impl IntoIterator<Item = Option<Moment>>, guard: Truth, rest: Option<Expr>) -> Row {
        let mut row = Row { columns: columns.into_iter().collect(), guard, rest };
        let lacks_tuples = row.width() > 0 && (row.rest.is_none() || row.guard.exact().is_none());
        if row.is_later() || lacks_tuples {
            row.guard.must = self.build.truth(false);
            row.rest = None;
        }
        row
    }

    pub fn atom(&self, moment: Moment, guard: Truth) -> Row {
        self.row([Some(moment)], guard, None)
    }

    /// A relation with no atom of time; `None` if it is not known.
    pub fn plain(&self, arity: usize, value: Option<Expr>) -> Rows {
        vec![self.row(vec![None; arity], self.build.known(true), value)]
    }

    /// A relation with no atom of time as one expression; `None` if it is not known.
    pub fn expression(&self, rows: &[Row], arity: usize) -> Option<Expr> {
        let slice = self.slice(rows, &vec![None; arity]);
        (!slice.is_open).then_some(slice.known)
    }

    fn slice(&self, rows: &[Row], columns: &[Option<Moment>]) -> Slice {
        let width = columns.iter().filter(|column| column.is_none()).count();
        let rows = rows.iter().filter(|row| row.columns[..] == *columns);
        let known = self.build.union(width, rows.clone().filter_map(|row| self.tuples(row)));
        Slice { known, is_open: rows.into_iter().any(|row| row.rest.is_none()) }
    }

    fn tuples(&self, row: &Row) -> Option<Expr> {
        Some(self.build.choice(&row.guard.must, row.rest.as_ref()?, &self.build.empty(row.width())))
    }

    /// That the relation holds this tuple of atoms of time.
    fn holds(&self, rows: &[Row], columns: &[Option<Moment>]) -> Truth {
        self.build.any(rows.iter().filter(|row| row.columns[..] == *columns).map(|row| row.guard.clone()))
    }

    pub fn union(&self, rows: impl IntoIterator<Item = Row>) -> Rows {
        let mut merged: Rows = Vec::new();
        for row in rows.into_iter().filter(|row| !is_false(&row.guard.may)) {
            let is_alike = |old: &&mut Row| old.columns == row.columns && old.rest.is_some() == row.rest.is_some();
            let Some(old) = merged.iter_mut().find(is_alike) else {
                merged.push(row);
                continue;
            };
            if let (Some(before), Some(added)) = (self.tuples(old), self.tuples(&row)) {
                old.rest = Some(self.build.binary(BinaryOp::Union, &before, &added));
                old.guard = self.build.known(true);
            } else {
                old.guard = self.build.any([old.guard.clone(), row.guard]);
            }
        }
        merged
    }

    pub fn guarded(&self, rows: &[Row], guard: &Truth) -> Rows {
        let guarded = |row: &Row| {
            self.row(row.columns.clone(), self.build.all([row.guard.clone(), guard.clone()]), row.rest.clone())
        };
        self.union(rows.iter().map(guarded))
    }

    /// Any operator but `++`.
    pub fn binary(&self, op: BinaryOp, left: &[Row], right: &[Row]) -> Rows {
        match op {
            BinaryOp::Union => self.union(left.iter().chain(right).cloned()),
            BinaryOp::Difference => self.union(left.iter().map(|row| self.without(row, right))),
            _ => self.union(left.iter().cartesian_product(right).filter_map(|(a, b)| self.pair(op, a, b))),
        }
    }

    fn pair(&self, op: BinaryOp, a: &Row, b: &Row) -> Option<Row> {
        let (last, front) = a.columns.split_last()?;
        let (first, back) = b.columns.split_first()?;
        let columns = match op {
            BinaryOp::Product => [&a.columns[..], &b.columns].concat(),
            BinaryOp::Join if last == first => [front, back].concat(),
            BinaryOp::Intersection if a.columns == b.columns => a.columns.to_vec(),
            BinaryOp::DomainRestriction if last == first => b.columns.to_vec(),
            BinaryOp::RangeRestriction if last == first => a.columns.to_vec(),
            _ => return None,
        };
        let mut guards = vec![a.guard.clone(), b.guard.clone()];
        let meets_in_time = op != BinaryOp::Intersection && last.is_some();
        let rest = match (&a.rest, &b.rest) {
            (only, _) if b.width() == 0 => only.clone(),
            (_, only) if a.width() == 0 => only.clone(),
            (Some(x), Some(y)) if meets_in_time => Some(self.build.binary(BinaryOp::Product, x, y)),
            (Some(x), Some(y)) if op == BinaryOp::Join && a.width() + b.width() == 2 => {
                let shared = self.build.binary(BinaryOp::Intersection, x, y);
                guards.push(Truth::exactly(self.build.sized(Quantifier::Some, &shared)));
                None
            }
            (Some(x), Some(y)) => Some(self.simplified(op, x, y)),
            _ => None,
        };
        Some(self.row(columns, self.build.all(guards), rest))
    }

    /// `Game.(Game -> x)` is `x`, which keeps the integer in a field of a `one sig` a plain number.
    fn simplified(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Expr {
        match self.owned(right) {
            Some((owner, value)) if op == BinaryOp::Join && is_same(owner, left) => value.clone(),
            _ => self.build.binary(op, left, right),
        }
    }

    /// The two sides of `Game -> x`, where `Game` is a `one sig`.
    fn owned<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, &'e Expr)> {
        let ExprKind::Binary(BinaryOp::Product, owner, value) = &expr.kind else { return None };
        let is_single = matches!(owner.kind, ExprKind::Sig(sig) if self.model[sig].multiplicity == Multiplicity::One);
        is_single.then_some((owner, value))
    }

    fn without(&self, row: &Row, others: &[Row]) -> Row {
        if row.width() == 0 {
            let stays = self.build.negation(&self.holds(others, &row.columns));
            return self.row(row.columns.clone(), self.build.all([row.guard.clone(), stays]), None);
        }
        let taken = self.slice(others, &row.columns);
        let rest = row.rest.as_ref().filter(|_| !taken.is_open);
        let rest = rest.map(|rest| self.build.binary(BinaryOp::Difference, rest, &taken.known));
        self.row(row.columns.clone(), row.guard.clone(), rest)
    }

    /// Of a relation between atoms of time, by Warshall's algorithm.
    pub fn closure(&self, rows: &[Row]) -> Rows {
        let mut closed = rows.to_vec();
        for middle in rows.iter().map(|row| row.columns[1]).unique() {
            let into = closed.iter().filter(|row| row.columns[1] == middle).cloned().collect_vec();
            let through = self.binary(BinaryOp::Join, &into, &closed);
            closed = self.union(closed.into_iter().chain(through));
        }
        closed
    }

    pub fn subset(&self, part: &[Row], whole: &[Row]) -> Truth {
        let build = self.build;
        let is_within = |row: &Row| {
            if row.width() == 0 {
                return build.implication(&row.guard, &self.holds(whole, &row.columns));
            }
            let Some(rest) = &row.rest else { return build.implication(&row.guard, &build.unknown()) };
            let slice = self.slice(whole, &row.columns);
            let must = build.implies(&row.guard.must, &build.subset(rest, &slice.known));
            if slice.is_open { Truth { must, may: build.truth(true) } } else { Truth::exactly(must) }
        };
        build.all(part.iter().map(is_within))
    }

    pub fn equal(&self, left: &[Row], right: &[Row]) -> Truth {
        let rows = || left.iter().chain(right);
        if !rows().all(|row| row.rest.is_some()) {
            return self.build.all([self.subset(left, right), self.subset(right, left)]);
        }
        let agree = |columns: &Columns| {
            let [a, b] = [left, right].map(|side| self.slice(side, columns).known);
            match (self.owned(&a), self.owned(&b)) {
                (Some((first, x)), Some((second, y))) if is_same(first, second) => self.build.equal(x, y),
                _ => self.build.equal(&a, &b),
            }
        };
        Truth::exactly(self.build.and(rows().map(|row| &row.columns).unique().map(agree)))
    }

    pub fn sized(&self, size: Quantifier, rows: &[Row]) -> Truth {
        let build = self.build;
        if let [only] = rows
            && let Some(tuples) = self.tuples(only)
        {
            return Truth::exactly(build.sized(size, &tuples));
        }
        let of_row = |size: Quantifier, row: &Row| match self.tuples(row) {
            Some(tuples) => Truth::exactly(build.sized(size, &tuples)),
            None if size == Quantifier::Some => row.guard.clone(),
            None if row.width() == 0 && !row.is_later() => build.known(true),
            None => build.implication(&row.guard, &build.unknown()),
        };
        let filled = rows.iter().map(|row| of_row(Quantifier::Some, row)).collect_vec();
        let some = build.any(filled.clone());
        let lone =
            || build.all(rows.iter().map(|row| of_row(Quantifier::Lone, row)).chain([build.at_most_one(&filled)]));
        match size {
            Quantifier::No => build.negation(&some),
            Quantifier::Lone => lone(),
            Quantifier::One => build.all([some, lone()]),
            Quantifier::Some | Quantifier::All => some,
        }
    }

    pub fn count(&self, rows: &[Row]) -> Option<Expr> {
        let build = self.build;
        let of_row = |row: &Row| match self.tuples(row) {
            Some(tuples) => Some(build.count(&tuples)),
            None => Some(build.choice(row.guard.exact()?, &build.literal(1), &build.literal(0))),
        };
        Some(build.total(rows.iter().map(of_row).collect::<Option<Vec<_>>>()?))
    }
}
