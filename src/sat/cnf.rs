//! Formulas in conjunctive normal form, and assignments to them.

use std::fmt::Write;

/// A variable or its negation, numbered as in DIMACS: from 1, with a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal(i32);

impl Literal {
    pub(super) fn from_dimacs(number: i32) -> Literal {
        Literal(number)
    }

    pub(super) fn to_dimacs(self) -> i32 {
        self.0
    }

    /// The literal itself if `positive`, else its negation.
    pub fn signed(self, positive: bool) -> Literal {
        if positive { self } else { !self }
    }

    pub(super) fn variable(self) -> usize {
        self.0.unsigned_abs() as usize
    }

    pub(super) fn is_positive(self) -> bool {
        self.0 > 0
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(-self.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cnf {
    variables: usize,
    literals: Vec<Literal>,
    /// Where each clause ends in `literals`.
    ends: Vec<usize>,
}

impl Cnf {
    pub fn variable(&mut self) -> Literal {
        self.variables += 1;
        Literal(self.variables as i32)
    }

    pub fn add(&mut self, clause: &[Literal]) {
        self.literals.extend_from_slice(clause);
        self.ends.push(self.literals.len());
    }

    pub fn variable_count(&self) -> usize {
        self.variables
    }

    pub fn clause_count(&self) -> usize {
        self.ends.len()
    }

    /// The clauses after the first `skipped`.
    pub(super) fn clauses(&self, skipped: usize) -> impl Iterator<Item = &[Literal]> {
        (skipped..self.ends.len()).map(|index| {
            let start = if index == 0 { 0 } else { self.ends[index - 1] };
            &self.literals[start..self.ends[index]]
        })
    }

    /// All clauses, and a unit clause for each assumption.
    pub(super) fn clauses_with<'a>(&'a self, assumptions: &'a [Literal]) -> impl Iterator<Item = &'a [Literal]> {
        self.clauses(0).chain(assumptions.chunks(1))
    }

    pub fn to_dimacs(&self, assumptions: &[Literal]) -> String {
        let mut text = format!("p cnf {} {}\n", self.variables, self.clause_count() + assumptions.len());
        for clause in self.clauses_with(assumptions) {
            for literal in clause {
                let _ = write!(text, "{} ", literal.0);
            }
            text.push_str("0\n");
        }
        text
    }
}

/// A value for each variable.
#[derive(Clone, Debug)]
pub struct Assignment(Vec<bool>);

impl Assignment {
    /// Variables that `true_literals` leaves out are false, and unknown ones are ignored.
    pub(super) fn new(cnf: &Cnf, true_literals: impl IntoIterator<Item = Literal>) -> Assignment {
        let mut values = vec![false; cnf.variables + 1];
        for literal in true_literals {
            if let Some(value) = values.get_mut(literal.variable()) {
                *value = literal.is_positive();
            }
        }
        Assignment(values)
    }

    pub fn of(&self, literal: Literal) -> bool {
        let value = self.0.get(literal.variable()).copied().unwrap_or(false);
        value == literal.is_positive()
    }
}
