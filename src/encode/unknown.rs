//! Relations that the solver chooses: signatures, fields and witnesses.
//!
//! Takes the range of an unknown, and gives a matrix whose guards are fresh inputs. Each possible
//! tuple gets an input, except that a `lone` column of integers gets one input and one word for each
//! value of the other columns. Ranges and `lone` columns are asserted here, once and for all, and the
//! rest of the encoder relies on them.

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

/// On fewer atoms a core is found quickly without pinning.
const MIN_SWITCHED_PIN_ATOMS: usize = 6;

/// The value that the solver chooses for a variable of the model.
pub struct Witness {
    pub var: VarId,
    pub value: Value,
    /// Whether every instance rests on this value.
    pub is_required: bool,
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
                let span = self.terms[range].span;
                self.unknown(range, lone, Place::at(state)).map_err(|halt| halt.at(span))?
            }
        };
        self.algebra.hold(matrix.bytes())?;
        let matrix = Rc::new(matrix);
        self.states.insert((id, state), matrix.clone());
        Ok(matrix)
    }

    /// The open guards of the static relations, and of the mutable sets in the states so far. The caller may assert
    /// what follows of them from the clauses.
    pub fn backbone_candidates(&mut self) -> Vec<Lit> {
        self.symmetry.is_lopsided = true;
        let mut guards = Vec::new();
        for (&(id, _), matrix) in &self.states {
            let is_static = matches!(self.problem.relations[id.0 as usize], Relation::Unknown { is_var: false, .. });
            if is_static || matrix.arity() == 1 {
                guards.extend(matrix.guards().iter().filter(|&&guard| !self.circuit().resolve(guard).is_constant()));
            }
        }
        guards.sort_unstable();
        guards
    }

    fn constant(&mut self, tuples: &[instance::Tuple], arity: usize) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(arity);
        for tuple in tuples {
            let atoms = tuple.iter().map(|atom| match *atom {
                instance::Atom::Object(index) => Atom::object(index),
                instance::Atom::Int(value) => self.algebra.numbers.atom(Word::constant(value)),
            });
            let row: Row = atoms.collect();
            rows.push(&row, Lit::TRUE);
        }
        self.algebra.finish(rows)
    }

    fn unknown(&mut self, range: Term, lone: Columns, place: Place) -> Result<Matrix, Halt> {
        let bound = self.upper_bound(range, lone, place)?;
        self.choose_subset(&bound, range, lone, place, Lit::TRUE)
    }

    /// The value of a witness, and whether it is one that the variable may take.
    pub(super) fn witness(&mut self, term: Term, place: Place) -> Result<(Value, Lit), Halt> {
        let node = &self.terms[term];
        let Op::Witness { binder, standing } = node.op else { unreachable!("only a witness has a value") };
        let range = node.operands[0];

        // Traces of all lengths share a witness, unless its range looks around the loop. Only one
        // length is assumed at a time, so sharing takes no choice away from any of them.
        let mut key = self.key(term, place);
        key.length = self.key(range, place).length;
        let value = match self.witness_values.get(&key) {
            Some(&known) => known,
            None => {
                let value = self.new_witness(binder, standing, range, place)?;
                self.witness_values.insert(key, value);
                value
            }
        };

        // A variable over atoms is chosen as a `lone` set, because its range may be empty. It stands
        // for an atom only where that set is not.
        let is_valid = match value {
            Value::Relation(index) if binder.is_atom => {
                let guards = self.values[index as usize].guards();
                self.algebra.circuit.any(guards.iter().copied())
            }
            _ => Lit::TRUE,
        };
        Ok((value, is_valid))
    }

    fn new_witness(&mut self, binder: Binder, standing: Standing, range: Term, place: Place) -> Result<Value, Halt> {
        let is_required = standing == Standing::Required;
        let mut bound = self.upper_bound(range, binder.lone, place)?;
        // In a core search even the goal's witnesses stand behind a switch, which is nearly always on.
        let tuning = self.problem.tuning;
        let is_switched = standing == Standing::Optional && !self.selectors.is_empty();
        let is_worth_pinning = is_required || (is_switched && tuning.pays(bound.len(), MIN_SWITCHED_PIN_ATOMS));
        if is_worth_pinning && binder.is_atom && tuning.pinning {
            // The witness is chosen once. An instance that uses it can be renamed until it leads its class.
            bound = self.one_of_each_class(&bound)?;
        }

        // In a transition system every assertion holds at every step. A witness that is chosen once
        // must lie in its range only at the first: the range may lose it later.
        let is_chosen_once = standing != Standing::Repeated;
        let must_be_in_range = match &self.tableau {
            Some(tableau) if is_chosen_once => tableau.first,
            _ => Lit::TRUE,
        };
        let value = match certain_atom(&bound) {
            Some(atom) if binder.is_atom => Value::Atom(atom),
            _ => {
                let chosen = self.choose_subset(&bound, range, binder.lone, place, must_be_in_range)?;
                self.value_of(chosen)
            }
        };

        if let Some(tableau) = &mut self.tableau
            && is_chosen_once
        {
            tableau.rigid.push(value);
        }
        if let Some(var) = binder.var {
            self.witnesses.push(Witness { var, value, is_required });
        }
        Ok(value)
    }

    /// The tuples that a subset of the range may hold. [`Atom::SOME_INT`] stands where a word will.
    fn upper_bound(&mut self, range: Term, lone: Columns, place: Place) -> Result<Matrix, Halt> {
        let has_words = self.problem.tuning.bit_vectors && self.problem.scopes.bitwidth > 0;
        // One word can stand for all integers of a column only if that column is `lone`. No other may
        // be: two rows with different words could then agree on an integer, unseen by `choose_subset`.
        let mut columns = 0..self.terms[range].arity;
        let word_column = if has_words { columns.find(|&column| lone == Columns::only(column)) } else { None };
        self.bound_with_words(range, word_column, place)
    }

    /// Lists the range, with [`Atom::SOME_INT`] for all the integers of `word_column` where the form of
    /// the range allows it. That may add tuples but never loses one; `choose_subset` tests each word.
    fn bound_with_words(&mut self, range: Term, word_column: Option<usize>, place: Place) -> Result<Matrix, Halt> {
        let terms = self.terms;
        let node = &terms[range];
        let Some(column) = word_column else { return self.ground_bound(range, place) };
        if node.arity == 1 {
            return self.set_with_word(range, place);
        }
        match (node.op, node.operands.as_slice()) {
            (Op::Collect(level), &[owners, inner]) if column > 0 => {
                let owners = self.ground_bound(owners, place)?;
                self.collect(level, &owners, inner, place, |this| {
                    let bound = this.bound_with_words(inner, Some(column - 1), place)?;
                    Ok(Rc::new(bound))
                })
            }
            (Op::Product, &[left, right]) => {
                let (in_left, in_right) = match column.checked_sub(terms[left].arity) {
                    None => (Some(column), None),
                    Some(shifted) => (None, Some(shifted)),
                };
                let left = self.bound_with_words(left, in_left, place)?;
                let right = self.bound_with_words(right, in_right, place)?;
                self.algebra.product(&left, &right)
            }
            (Op::Union, parts) => {
                let mut rows = Rows::new(node.arity);
                for &part in parts {
                    let part = self.bound_with_words(part, word_column, place)?;
                    self.algebra.extend(&mut rows, &[], &part, Lit::TRUE)?;
                }
                self.algebra.finish(rows)
            }
            _ => self.ground_bound(range, place),
        }
    }

    /// The objects of a set and [`Atom::SOME_INT`]; or the set itself, if it is a list of known atoms.
    fn set_with_word(&mut self, set: Term, place: Place) -> Result<Matrix, Halt> {
        if !self.terms[set].is_wide {
            let listed = self.relation(set, place)?;
            if !listed.is_symbolic() {
                return Ok(Matrix::clone(&listed));
            }
        }
        let mut rows = self.members_among(set, Vec::new(), place)?;
        rows.push(&[Atom::SOME_INT], Lit::TRUE);
        self.algebra.finish(rows)
    }

    /// The range with a row for each tuple that it may hold.
    fn ground_bound(&mut self, range: Term, place: Place) -> Result<Matrix, Halt> {
        let listed = self.relation(range, place)?;
        self.algebra.ground(&listed)
    }

    /// Any subset of `bound` with these `lone` columns. It lies in the range wherever `must_be_in_range` holds.
    fn choose_subset(
        &mut self,
        bound: &Matrix,
        range: Term,
        lone: Columns,
        place: Place,
        must_be_in_range: Lit,
    ) -> Result<Matrix, Halt> {
        self.algebra.expect_gates(bound.len())?;
        let mut rows = Rows::new(bound.arity());
        // By a `lone` column and the atoms of the other columns, the rows that exclude each other.
        let mut exclusive: BTreeMap<(usize, Row), Vec<Lit>> = BTreeMap::new();
        for (row, mut is_in_range) in bound.rows() {
            let mut row = Row::from_slice(row);
            if let Some(column) = row.iter().position(|&atom| atom == Atom::SOME_INT) {
                let word = self.algebra.circuit.word(self.problem.word_width);
                row[column] = self.algebra.numbers.atom(word);
                let holds_word = self.contains(range, &row, Atoms::InUse, place)?;
                is_in_range = self.gates().and(is_in_range, holds_word);
            }
            if self.circuit().resolve(is_in_range) == Lit::FALSE {
                continue;
            }
            let present = self.gates().input();
            let is_bound = self.gates().and(present, must_be_in_range);
            self.gates().assert_implies(is_bound, is_in_range);
            rows.push(&row, present);
            for column in (0..row.len()).filter(|&column| lone.has(column)) {
                exclusive.entry((column, without(&row, column))).or_default().push(present);
            }
            self.algebra.step(1)?;
        }
        // These hold unconditionally. They lose no instance, as the empty relation meets them.
        for group in exclusive.values() {
            let at_most_one = self.gates().at_most_one(group);
            self.gates().assert(at_most_one);
            self.algebra.step(group.len())?;
        }
        self.algebra.finish(rows)
    }

    /// `some r: set range | body`, as a disjunction over every subset of the range's possible tuples.
    pub(super) fn exists_subrelation(
        &mut self,
        binder: Binder,
        range: Term,
        body: Term,
        place: Place,
    ) -> Result<Lit, Halt> {
        let bound = self.ground_bound(range, place)?;
        if bound.len() > MAX_ENUMERATED_TUPLES {
            return Err(too_many_subrelations(bound.len()).at(self.terms[body].span).into());
        }
        let mut cases = Vec::new();
        for subset in bound.rows().powerset() {
            let is_lone = |column: usize| subset.iter().map(|(row, _)| without(row, column)).all_unique();
            let mut lone_columns = (0..bound.arity()).filter(|&column| binder.lone.has(column));
            if !lone_columns.all(is_lone) {
                continue;
            }
            let mut rows = Rows::new(bound.arity());
            for (row, _) in &subset {
                rows.push(row, Lit::TRUE);
            }
            let matrix = self.algebra.finish(rows)?;
            self.algebra.hold(matrix.bytes())?;
            let value = self.value_of(matrix);
            let holds = self.with_binding(binder.level, value, |this| this.formula(body, place))?;
            // The subset counts only where the range really holds all of its tuples.
            let in_range = subset.iter().map(|&(_, guard)| guard);
            cases.push(self.gates().all(in_range.chain([holds])));
        }
        Ok(self.gates().any(cases))
    }
}

/// The atom of a set that is sure to hold just that one, so that there is nothing to choose.
fn certain_atom(set: &Matrix) -> Option<Atom> {
    match set.rows().exactly_one() {
        Ok((&[atom], Lit::TRUE)) if atom != Atom::SOME_INT => Some(atom),
        _ => None,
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
