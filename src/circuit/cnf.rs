//! Turns the asserted part of a circuit into clauses, bit by bit as the circuit grows.
//!
//! A gate is defined only in the direction in which it is used (Plaisted and Greenbaum), and a gate
//! with one reader gets no variable where its definition fits into the reader's clauses. So only the
//! inputs of an assignment mean anything; [`Clausifier::valuation`] computes the gates from them.

use smallvec::SmallVec;

use super::{Circuit, Kind, Lit, Valuation};
use crate::budget::{Budget, Stop};
use crate::sat::{Assignment, Cnf, Literal};

/// The most literals that are copied into each clause of an inlined conjunction.
const LONGEST_PREFIX: usize = 3;
const DEEPEST_INLINING: usize = 8;

#[derive(Clone, Copy, Default)]
struct Slot {
    variable: Option<Literal>,
    /// Whether the negative and the positive literal imply their meaning.
    defined: [bool; 2],
}

#[derive(Default)]
pub struct Clausifier {
    cnf: Cnf,
    slots: Vec<Slot>,
    /// How many of the circuit's assertions have become clauses.
    done: usize,
    undefined: Vec<Lit>,
    /// The literals that every clause being written starts with.
    prefix: Vec<Literal>,
}

impl Clausifier {
    pub fn cnf(&self) -> &Cnf {
        &self.cnf
    }

    /// Adds the clauses of all new assertions.
    pub fn catch_up(&mut self, circuit: &Circuit, budget: &Budget) -> Result<(), Stop> {
        self.slots.resize(circuit.nodes.len(), Slot::default());
        for &lit in &circuit.asserted[self.done..] {
            if self.done % 1024 == 1023 {
                budget.check()?;
            }
            self.done += 1;
            if lit == Lit::FALSE {
                self.cnf.add(&[]);
            } else if self.slots[lit.node()].variable.is_some() || circuit.resolve(lit) == lit {
                let unit = self.variable(lit);
                self.cnf.add(&[unit]);
            } else {
                self.expand(circuit, lit, 0);
            }
            self.define(circuit);
        }
        Ok(())
    }

    /// A solver's literal that implies `lit`, to be used as an assumption.
    pub fn literal(&mut self, circuit: &Circuit, lit: Lit) -> Literal {
        self.slots.resize(circuit.nodes.len(), Slot::default());
        let lit = circuit.resolve(lit);
        let fresh = self.slots[lit.node()].variable.is_none();
        let literal = self.variable(lit);
        if fresh && lit.is_constant() {
            self.cnf.add(&[if lit == Lit::TRUE { literal } else { !literal }]);
        }
        self.define(circuit);
        literal
    }

    /// Inputs that no clause mentions are false.
    pub fn valuation(&self, circuit: &Circuit, assignment: &Assignment) -> Valuation {
        circuit.evaluate(|node| self.slots.get(node).and_then(|slot| slot.variable).is_some_and(|v| assignment.of(v)))
    }

    fn variable(&mut self, lit: Lit) -> Literal {
        let slot = &mut self.slots[lit.node()];
        let variable = *slot.variable.get_or_insert_with(|| self.cnf.variable());
        if !std::mem::replace(&mut slot.defined[usize::from(lit.is_positive())], true) {
            self.undefined.push(lit);
        }
        if lit.is_positive() { variable } else { !variable }
    }

    fn define(&mut self, circuit: &Circuit) {
        while let Some(lit) = self.undefined.pop() {
            let head = !self.variable(lit);
            self.prefix.push(head);
            self.expand(circuit, lit, 0);
            self.prefix.pop();
        }
    }

    /// Writes "the prefix, or what the gate `lit` says".
    fn expand(&mut self, circuit: &Circuit, lit: Lit, depth: usize) {
        let positive = lit.is_positive();
        match (circuit.kind(lit), circuit.operands_of(lit)) {
            (Kind::Input, _) => {}
            (Kind::Xor, &[a, b]) => {
                self.clause(circuit, [a, b.signed(positive)], depth);
                self.clause(circuit, [!a, b.signed(!positive)], depth);
            }
            (Kind::Ite, &[condition, then, otherwise]) => {
                self.clause(circuit, [!condition, then.signed(positive)], depth);
                self.clause(circuit, [condition, otherwise.signed(positive)], depth);
            }
            (_, conjuncts) if positive => conjuncts.iter().for_each(|&each| self.clause(circuit, [each], depth)),
            (_, conjuncts) => self.clause(circuit, conjuncts.iter().map(|&each| !each), depth),
        }
    }

    /// Writes "the prefix, or one of `lits`".
    fn clause(&mut self, circuit: &Circuit, lits: impl IntoIterator<Item = Lit>, depth: usize) {
        let mut pending: SmallVec<[Lit; 8]> = lits.into_iter().collect();
        let mut kept: SmallVec<[Lit; 8]> = SmallVec::new();
        while let Some(lit) = pending.pop() {
            match circuit.resolve(lit) {
                Lit::TRUE => return,
                Lit::FALSE => {}
                _ if !lit.is_positive() && circuit.kind(lit) == Kind::And && self.is_private(circuit, lit) => {
                    pending.extend(circuit.operands_of(lit).iter().map(|&operand| !operand));
                }
                _ => kept.push(lit),
            }
        }
        let mark = self.prefix.len();
        let short = mark + kept.len() <= LONGEST_PREFIX + 1 && depth < DEEPEST_INLINING;
        let inlined = kept.iter().position(|&lit| short && self.is_private(circuit, lit)).map(|at| kept.remove(at));
        for &lit in kept.iter().rev() {
            let literal = self.variable(lit);
            self.prefix.push(literal);
        }
        match inlined {
            Some(lit) => self.expand(circuit, lit, depth + 1),
            None => self.cnf.add(&self.prefix),
        }
        self.prefix.truncate(mark);
    }

    /// Whether it is a gate that occurs in only one clause of one other gate, and has no variable yet.
    fn is_private(&self, circuit: &Circuit, lit: Lit) -> bool {
        let node = &circuit.nodes[lit.node()];
        node.kind != Kind::Input && node.readers <= 1 && self.slots[lit.node()].variable.is_none()
    }
}
