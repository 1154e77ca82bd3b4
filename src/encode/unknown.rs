//! Relations that the solver chooses: signatures, fields and witnesses.
//!
//! Each possible tuple gets an input, except that a `lone` column of integers gets one input and one
//! word for each value of the other columns. Ranges and `lone` columns are asserted here, once and
//! for all, and the rest of the encoder relies on them.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::matrix::{Atom, Matrix, Row, Rows};
use super::membership::Atoms;
use super::{Encoder, Place, Value};
use crate::circuit::{Lit, Word};
use crate::instance;
use crate::model::VarId;
use crate::problem::{Binder, Columns, Halt, Op, Relation, RelationId, Standing, Term};
use crate::source::{Code, Diagnostic};

/// A quantifier over subrelations that has no witness tries each of them, for up to this many tuples.
const MAX_ENUMERATED_TUPLES: usize = 10;

pub struct Witness {
    pub var: VarId,
    pub value: Value,
    pub required: bool,
}

impl Encoder<'_> {
    /// The relation in one state. A static relation has only state 0.
    pub(super) fn state_of(&mut self, id: RelationId, state: u32, arity: usize) -> Result<Rc<Matrix>, Halt> {
        if let Some(known) = self.states.get(&(id, state)) {
            return Ok(known.clone());
        }
        let matrix = match &self.problem.relations[id.0 as usize] {
            Relation::Constant(tuples) => self.constant(tuples, arity)?,
            &Relation::Unknown { range, lone, .. } => {
                let place = Place::at(state);
                let chosen =
                    self.possible(range, lone, place).and_then(|rows| self.choose(&rows, range, lone, place, None));
                chosen.map_err(|halt| halt.at(self.terms[range].span))?
            }
        };
        self.algebra.hold(matrix.bytes())?;
        Ok(self.states.entry((id, state)).or_insert(Rc::new(matrix)).clone())
    }

    fn constant(&mut self, tuples: &[instance::Tuple], arity: usize) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(arity);
        for tuple in tuples {
            let atoms = tuple.iter().map(|atom| match *atom {
                instance::Atom::Object(index) => Atom::object(index),
                instance::Atom::Int(value) => self.algebra.numbers.atom(Word::constant(value)),
            });
            rows.push(&atoms.collect::<Row>(), &[], Lit::TRUE);
        }
        self.algebra.finish(rows)
    }

    /// The value of a witness, and whether it is one that the variable may take.
    pub(super) fn witness(&mut self, term: Term, place: Place) -> Result<(Value, Lit), Halt> {
        let node = &self.terms[term];
        let (Op::Witness { binder, standing }, range) = (node.op, node.operands[0]) else {
            unreachable!("only a witness has a value")
        };
        let (mut key, required) = (self.key(term, place), standing == Standing::Required);
        key.length = self.key(range, place).length;
        if !self.witness_values.contains_key(&key) {
            let mut possible = self.possible(range, binder.lone, place)?;
            if required && binder.is_atom && self.problem.tuning.pinning {
                possible = self.one_of_each_class(&possible)?;
            }
            // In a transition system, a witness that is chosen once need lie in its range only then.
            let once = self.tableau.as_ref().filter(|_| standing != Standing::Repeated).map(|tableau| tableau.first);
            let value = match possible.rows().exactly_one().ok() {
                Some((&[atom], Lit::TRUE)) if binder.is_atom && atom != Atom::SOME_INT => Value::Atom(atom),
                _ => self.choose(&possible, range, binder.lone, place, once).map(|matrix| self.value_of(matrix))?,
            };
            self.tableau.iter_mut().for_each(|tableau| tableau.rigid.extend(once.map(|_| value)));
            self.witnesses.extend(binder.var.map(|var| Witness { var, value, required }));
            self.witness_values.insert(key.clone(), value);
        }
        Ok(match self.witness_values[&key] {
            value @ Value::Relation(index) if binder.is_atom => {
                (value, self.algebra.circuit.any(self.values[index as usize].guards().iter().copied()))
            }
            value => (value, Lit::TRUE),
        })
    }

    /// The tuples that a subset of the range may hold. [`Atom::SOME_INT`] stands where a word will.
    fn possible(&mut self, range: Term, lone: Columns, place: Place) -> Result<Matrix, Halt> {
        let column = (0..self.terms[range].arity).find(|&column| lone == Columns::only(column));
        let has_words = self.problem.tuning.bit_vectors && self.problem.scopes.bitwidth > 0;
        self.outline(range, column.filter(|_| has_words), place)
    }

    fn outline(&mut self, range: Term, words: Option<usize>, place: Place) -> Result<Matrix, Halt> {
        let terms = self.terms;
        let node = &terms[range];
        match (node.op, node.operands.as_slice(), words) {
            (_, _, Some(_)) if node.arity == 1 => {
                if !node.is_wide {
                    let listed = self.relation(range, place)?;
                    if !listed.is_symbolic() {
                        return Ok(Matrix::clone(&listed));
                    }
                }
                let mut rows = self.members_among(range, Vec::new(), place)?;
                rows.push(&[Atom::SOME_INT], &[], Lit::TRUE);
                self.algebra.finish(rows)
            }
            (Op::Collect(level), &[owners, inner], Some(column @ 1..)) => {
                let owners = self.outline(owners, None, place)?;
                self.collect(level, &owners, inner, place, |this| {
                    this.outline(inner, Some(column - 1), place).map(Rc::new)
                })
            }
            (Op::Product, &[a, b], Some(column)) => {
                let in_b = column.checked_sub(terms[a].arity);
                let (a, b) = (self.outline(a, words.filter(|_| in_b.is_none()), place)?, self.outline(b, in_b, place)?);
                self.algebra.product(&a, &b)
            }
            (Op::Union, parts, Some(_)) => {
                let mut rows = Rows::new(node.arity);
                for &part in parts {
                    let part = self.outline(part, words, place)?;
                    self.algebra.extend(&mut rows, &[], &part, Lit::TRUE)?;
                }
                self.algebra.finish(rows)
            }
            _ => self.relation(range, place).and_then(|listed| self.algebra.ground(&listed)),
        }
    }

    /// The result lies within the range `when` that is true, or else always.
    fn choose(
        &mut self,
        possible: &Matrix,
        range: Term,
        lone: Columns,
        place: Place,
        when: Option<Lit>,
    ) -> Result<Matrix, Halt> {
        self.algebra.expect_gates(possible.len())?;
        let mut rows = Rows::new(possible.arity());
        let mut rivals: BTreeMap<(usize, Row), Vec<Lit>> = BTreeMap::new();
        for (outline, mut allowed) in possible.rows() {
            let mut row = Row::from_slice(outline);
            if let Some(atom) = row.iter_mut().find(|atom| **atom == Atom::SOME_INT) {
                let word = self.algebra.circuit.word(self.problem.word_width);
                *atom = self.algebra.numbers.atom(word);
                let within = self.contains(range, &row, Atoms::InUse, place)?;
                allowed = self.gates().and(allowed, within);
            }
            if self.circuit().resolve(allowed) == Lit::FALSE {
                continue;
            }
            let present = self.gates().input();
            let applies = self.gates().and(present, when.unwrap_or(Lit::TRUE));
            self.gates().assert_implies(applies, allowed);
            rows.push(&row, &[], present);
            for column in (0..row.len()).filter(|&column| lone.has(column)) {
                rivals.entry((column, without(&row, column))).or_default().push(present);
            }
            self.algebra.step(1)?;
        }
        for rivals in rivals.values() {
            let at_most_one = self.gates().at_most_one(rivals);
            self.gates().assert(at_most_one);
            self.algebra.step(rivals.len())?;
        }
        self.algebra.finish(rows)
    }

    pub(super) fn exists_subrelation(
        &mut self,
        binder: Binder,
        range: Term,
        body: Term,
        place: Place,
    ) -> Result<Lit, Halt> {
        let listed = self.outline(range, None, place)?;
        if listed.len() > MAX_ENUMERATED_TUPLES {
            return Err(too_many_subrelations(listed.len()).at(self.terms[body].span).into());
        }
        let mut ways = Vec::new();
        for subset in listed.rows().powerset() {
            let is_function = |column: usize| subset.iter().map(|(row, _)| without(row, column)).all_unique();
            if !(0..listed.arity()).filter(|&column| binder.lone.has(column)).all(is_function) {
                continue;
            }
            let mut rows = Rows::new(listed.arity());
            subset.iter().for_each(|(row, _)| rows.push(row, &[], Lit::TRUE));
            let value = self.algebra.finish(rows)?;
            self.algebra.hold(value.bytes())?;
            let value = self.value_of(value);
            let holds = self.with_binding(binder.level, value, |this| this.formula(body, place))?;
            ways.push(self.gates().all(subset.iter().map(|(_, guard)| *guard).chain([holds])));
        }
        Ok(self.gates().any(ways))
    }
}

fn without(row: &[Atom], column: usize) -> Row {
    row[..column].iter().chain(&row[column + 1..]).copied().collect()
}

fn too_many_subrelations(tuples: usize) -> Diagnostic {
    let message =
        format!("this must hold for each of 2^{tuples} relations, and the limit is 2^{MAX_ENUMERATED_TUPLES}");
    Diagnostic::error(Code::HigherOrder, message)
        .hint("a variable declared with `set`, `some`, `lone` or `->` ranges over relations, not over tuples")
        .hint("that is free under `some` in a fact or a `run`, and under `all` in an assertion")
}
