//! The operators and tests of relational logic, on relations whose tuples hold terms. Each result is exact for every
//! value of the free variables.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::relation::{Element, Relation, Row};
use crate::model::Multiplicity;
use crate::strategy::logic::{Num, Prop, Substitution, Terms, Var};

/// A row with variables is spelled out only if each has at most this many values.
const MAX_LISTED: u64 = 1024;
/// Up to this many tuples, `lone` compares each pair; beyond, it counts.
const MAX_COMPARED: usize = 4;

pub struct Algebra<'a> {
    pub terms: &'a mut Terms,
    /// That the two positions at hand have the same fields.
    pub same_position: Prop,
}

impl Algebra<'_> {
    /// Solves for the variables that can be solved for, and merges rows with the same tuple.
    pub fn relation(&mut self, rows: impl IntoIterator<Item = Row>) -> Relation {
        let mut merged: Vec<(Row, Vec<Prop>)> = Vec::new();
        let mut places = FxHashMap::default();
        for row in rows {
            let row = self.settled(row);
            if row.guard == Prop::FALSE {
                continue;
            }
            let place = *places.entry((row.vars.clone(), row.tuple.clone())).or_insert(merged.len());
            match merged.get_mut(place) {
                Some((_, guards)) => guards.push(row.guard),
                None => merged.push((row.clone(), vec![row.guard])),
            }
        }
        let rows = merged.into_iter().map(|(row, guards)| Row { guard: self.terms.any(guards), ..row });
        Relation { rows: rows.collect(), partial: false }
    }

    /// The same tuples with fewer variables. One that an equation of the guard defines is replaced by its term, and one
    /// that the tuple does not mention only has to exist.
    fn settled(&mut self, mut row: Row) -> Row {
        for var in std::mem::take(&mut row.vars) {
            match self.terms.definition(var, row.guard) {
                Some(value) => row = row.substituted(self.terms, &mut Substitution::one(var, value)),
                None => row.vars.push(var),
            }
        }
        let (vars, hidden): (Vec<_>, Vec<_>) = row.vars.iter().partition(|it| row.tuple_vars(self.terms).contains(it));
        // A binder gets a variable that is free nowhere else, which the search relies on.
        let inner = Row { vars: hidden, tuple: Vec::new(), guard: row.guard }.fresh(self.terms);
        Row { vars, guard: self.terms.exists_all(&inner.vars, inner.guard), tuple: row.tuple }
    }

    /// The integers, each made into a tuple by adding the offsets to it.
    pub fn integers(&mut self, offsets: &[i64]) -> Row {
        let var = self.terms.fresh();
        let num = self.terms.var(var);
        let tuple = offsets.iter().map(|&by| Element::Number(self.terms.offset(num, by))).collect();
        Row { vars: vec![var], tuple, guard: Prop::TRUE }
    }

    /// That two tuples are equal, as far as the shorter goes. Different atoms are never equal.
    pub fn same(&mut self, a: &[Element], b: &[Element]) -> Prop {
        let mut equations = Vec::new();
        for pair in a.iter().zip(b).filter(|(a, b)| a != b) {
            equations.push(match pair {
                (&Element::Number(a), &Element::Number(b)) => self.terms.equal(a, b),
                (Element::Position(_), Element::Position(_)) => self.same_position,
                _ => return Prop::FALSE,
            });
        }
        self.terms.all(equations)
    }

    pub fn contains(&mut self, rows: &[Row], tuple: &[Element]) -> Prop {
        self.some_row(rows, |algebra, row| algebra.same(&row.tuple, tuple))
    }

    /// That some tuple of the rows passes the test.
    pub fn some_row(&mut self, rows: &[Row], mut test: impl FnMut(&mut Self, &Row) -> Prop) -> Prop {
        let mut cases = Vec::new();
        for row in rows {
            let row = row.fresh(self.terms);
            let passes = test(self, &row);
            if passes != Prop::FALSE {
                let both = self.terms.all([row.guard, passes]);
                cases.push(self.terms.exists_all(&row.vars, both));
            }
        }
        self.terms.any(cases)
    }

    pub fn subset(&mut self, a: &Relation, b: &Relation) -> Prop {
        !self.some_row(&a.rows, |algebra, row| !algebra.contains(&b.rows, &row.tuple))
    }

    pub fn equal(&mut self, a: &Relation, b: &Relation) -> Prop {
        let both = [self.subset(a, b), self.subset(b, a)];
        self.terms.all(both)
    }

    pub fn overlap(&mut self, a: &Relation, b: &Relation) -> Prop {
        self.some_row(&a.rows, |algebra, row| algebra.contains(&b.rows, &row.tuple))
    }

    pub fn has_size(&mut self, relation: &Relation, multiplicity: Multiplicity) -> Prop {
        let rows = &relation.rows;
        match multiplicity {
            Multiplicity::Set => Prop::TRUE,
            Multiplicity::Some => self.some_row(rows, |_, _| Prop::TRUE),
            Multiplicity::Lone if rows.len() > MAX_COMPARED && rows.iter().all(|row| row.vars.is_empty()) => {
                let count = self.count(relation);
                let excess = self.terms.offset(count, -1);
                self.terms.at_most_zero(excess)
            }
            Multiplicity::Lone => !self.some_row(rows, |algebra, first| {
                algebra.some_row(rows, |algebra, second| !algebra.same(&first.tuple, &second.tuple))
            }),
            Multiplicity::One => {
                let both = [Multiplicity::Some, Multiplicity::Lone].map(|half| self.has_size(relation, half));
                self.terms.all(both)
            }
        }
    }

    /// The tuples that pass the test.
    pub fn filter(&mut self, relation: &Relation, mut test: impl FnMut(&mut Self, &[Element]) -> Prop) -> Relation {
        let mut rows = Vec::new();
        for row in relation.rows.iter() {
            let passes = test(self, &row.tuple);
            rows.push(Row { guard: self.terms.all([row.guard, passes]), ..row.clone() });
        }
        self.relation(rows)
    }

    pub fn union(&mut self, a: &Relation, b: &Relation) -> Relation {
        self.relation(a.rows.iter().chain(b.rows.iter()).cloned())
    }

    pub fn choice(&mut self, condition: Prop, then: &Relation, otherwise: &Relation) -> Relation {
        if let Some((a, b)) = then.as_number().zip(otherwise.as_number()) {
            return Relation::single(&[Element::Number(self.terms.choice(condition, a, b))]);
        }
        let (then, otherwise) = (self.filter(then, |_, _| condition), self.filter(otherwise, |_, _| !condition));
        self.union(&then, &otherwise)
    }

    /// The product, or with an `overlap` of 1 the join.
    pub fn combine(&mut self, a: &Relation, b: &Relation, overlap: usize) -> Relation {
        // The two sides may share variables, as in `r.r`, and each must range on its own.
        let right = b.rows.iter().map(|row| row.fresh(self.terms)).collect_vec();
        let mut rows = Vec::new();
        for (left, right) in a.rows.iter().cartesian_product(&right) {
            let (head, last) = left.tuple.split_at(left.tuple.len() - overlap);
            let (first, tail) = right.tuple.split_at(overlap);
            // Equal positions have equal fields, so each reads only its own.
            let is_other = (a.partial || b.partial) && matches!(first, [Element::Position(_)]) && last != first;
            let meet = if is_other { Prop::FALSE } else { self.same(last, first) };
            if meet != Prop::FALSE {
                let vars = [&left.vars[..], &right.vars].concat();
                let guard = self.terms.all([left.guard, right.guard, meet]);
                rows.push(Row { vars, tuple: [head, tail].concat(), guard });
            }
        }
        self.relation(rows)
    }

    /// Each tuple backwards.
    pub fn reversed(&mut self, relation: &Relation) -> Relation {
        let reverse = |row: &Row| Row { tuple: row.tuple.iter().rev().copied().collect(), ..row.clone() };
        self.relation(relation.rows.iter().map(reverse))
    }

    /// What follows `prefix` in the tuples that start with it.
    pub fn image(&mut self, prefix: &[Element], relation: &Relation) -> Relation {
        prefix.iter().fold(relation.clone(), |rest, &element| self.combine(&Relation::single(&[element]), &rest, 1))
    }

    /// What comes before `suffix` in the tuples that end with it.
    pub fn preimage(&mut self, relation: &Relation, suffix: &[Element]) -> Relation {
        let reversed = self.reversed(relation);
        let prefix = suffix.iter().rev().copied().collect_vec();
        let image = self.image(&prefix, &reversed);
        self.reversed(&image)
    }

    /// The same relation in rows without variables, if those have small constant bounds.
    pub fn listed(&mut self, relation: &Relation) -> Option<Relation> {
        let mut pending = relation.rows.iter().rev().cloned().collect_vec();
        let mut done = Vec::new();
        while let Some(mut row) = pending.pop() {
            let Some(var) = row.vars.pop() else {
                done.push(row);
                continue;
            };
            // The range holds for all values of the other variables, and the guard still picks among its values.
            let range = self.terms.hull(row.guard, &[], &[var])[0];
            if range.count().saturating_add(done.len() as u64) > MAX_LISTED {
                return None;
            }
            for value in range.values().rev() {
                let mut substitution = Substitution::one(var, self.terms.constant(value));
                pending.push(row.substituted(self.terms, &mut substitution));
            }
        }
        Some(self.relation(done))
    }

    /// `None` for a relation over endless integers, other than their successor and its reverse.
    pub fn closure(&mut self, relation: &Relation) -> Option<Relation> {
        if let [Row { vars, tuple, guard: Prop::TRUE }] = &relation.rows[..]
            && let (&[var], &[Element::Number(from), Element::Number(to)]) = (&vars[..], &tuple[..])
            && [from, to].contains(&self.terms.var(var))
            && let step = self.terms.difference(to, from)
            && let Some(step @ (1 | -1)) = self.terms.as_constant(step)
        {
            let vars = vec![self.terms.fresh(), self.terms.fresh()];
            let [from, to] = [0, 1].map(|end| self.terms.var(vars[end]));
            let guard = if step > 0 { self.terms.less(from, to) } else { self.terms.less(to, from) };
            return Some(self.relation([Row { vars, tuple: vec![Element::Number(from), Element::Number(to)], guard }]));
        }
        let mut closure = self.listed(relation)?;
        // A shortest path leaves each element at most once, and each squaring doubles the length that is covered.
        let longest = closure.rows.iter().map(|row| row.tuple[0]).unique().count();
        for _ in 0..longest.next_power_of_two().ilog2() {
            let twice = self.combine(&closure, &closure, 1);
            closure = self.union(&closure, &twice);
        }
        Some(closure)
    }

    /// The same tuples, each from one row and one value of its variables only.
    pub fn distinct(&mut self, relation: &Relation) -> Vec<Row> {
        let mut rows = Vec::new();
        for (index, original) in relation.rows.iter().enumerate() {
            let mut row = original.clone();
            // Several values of a row's variables may give one tuple, so the tuple's own numbers become the variables.
            if !row.vars.is_empty() {
                row.vars.clear();
                for element in row.tuple.iter_mut().filter(|element| matches!(element, Element::Number(_))) {
                    let var = self.terms.fresh();
                    row.vars.push(var);
                    *element = Element::Number(self.terms.var(var));
                }
                row.guard = self.contains(std::slice::from_ref(original), &row.tuple);
            }
            let is_repeated = self.contains(&relation.rows[..index], &row.tuple);
            rows.push(Row { guard: self.terms.all([row.guard, !is_repeated]), ..row });
        }
        rows
    }

    /// The sum of `value` over the values of `vars` that meet the guard.
    pub fn sum_over(&mut self, vars: &[Var], guard: Prop, value: Num) -> Num {
        match vars {
            [] => self.terms.only_if(guard, value),
            [only] => self.terms.sum(*only, guard, value),
            [first, rest @ ..] => {
                let possible = self.terms.exists_all(rest, guard);
                let inner = self.sum_over(rest, guard, value);
                self.terms.sum(*first, possible, inner)
            }
        }
    }

    fn add_up(&mut self, relation: &Relation, value: impl Fn(&Row) -> Option<Num>) -> Num {
        let rows = self.distinct(relation);
        let parts = rows.iter().filter_map(|row| Some(self.sum_over(&row.vars, row.guard, value(row)?))).collect_vec();
        self.terms.total(parts)
    }

    pub fn count(&mut self, relation: &Relation) -> Num {
        let one = self.terms.constant(1);
        self.add_up(relation, |_| Some(one))
    }

    /// The sum of the numbers in a set.
    pub fn total(&mut self, set: &Relation) -> Num {
        self.add_up(set, |row| if let Element::Number(num) = row.tuple[0] { Some(num) } else { None })
    }
}
