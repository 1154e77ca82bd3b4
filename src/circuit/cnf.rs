//! Turns the asserted part of a circuit into clauses, bit by bit as the circuit grows.
//!
//! A gate is defined only in the direction in which it is used (Plaisted and Greenbaum), and a gate
//! with one reader gets no variable where its definition fits into the reader's clauses. So only the
//! inputs of an assignment mean anything; [`Clausifier::valuation`] computes the gates from them.
//!
//! This loses no assignment of the inputs: giving each variable its gate's true value meets every definition.

use smallvec::SmallVec;

use super::{Circuit, Kind, Lit, Valuation};
use crate::budget::{Budget, Stop};
use crate::sat::{Assignment, Cnf, Literal};

/// The most literals that are copied into each clause of an inlined conjunction.
const MAX_PREFIX: usize = 3;
const MAX_INLINING_DEPTH: usize = 8;
/// How many assertions, or definitions, are written between looks at the budget.
const ITEMS_PER_POLL: usize = 1024;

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
    /// Literals that clauses use, and that do not imply their meaning yet.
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
            if (self.done + 1).is_multiple_of(ITEMS_PER_POLL) {
                budget.check()?;
            }
            self.done += 1;
            self.write_assertion(circuit, lit);
            // One assertion may rest on millions of gates. What a stop leaves undefined stays on the list.
            while !self.define_some(circuit) {
                budget.watch()?;
            }
        }
        self.define_all(circuit);
        Ok(())
    }

    fn write_assertion(&mut self, circuit: &Circuit, lit: Lit) {
        if lit == Lit::FALSE {
            self.cnf.add(&[]);
            return;
        }
        // Later clauses read a forced literal as a constant, so it needs no variable unless it has one.
        let has_variable = self.slots[lit.node()].variable.is_some();
        let is_forced = circuit.resolve(lit) != lit;
        if is_forced && !has_variable {
            self.expand(circuit, lit, 0);
        } else {
            let unit = self.variable(lit);
            self.cnf.add(&[unit]);
        }
    }

    /// A solver's literal that implies `lit`, to be used as an assumption.
    pub fn literal(&mut self, circuit: &Circuit, lit: Lit) -> Literal {
        self.slots.resize(circuit.nodes.len(), Slot::default());
        let lit = circuit.resolve(lit);
        let is_fresh = self.slots[lit.node()].variable.is_none();
        let literal = self.variable(lit);
        if is_fresh && lit.is_constant() {
            let truth = if lit == Lit::TRUE { literal } else { !literal };
            self.cnf.add(&[truth]);
        }
        self.define_all(circuit);
        literal
    }

    /// Inputs that no clause mentions are false.
    pub fn valuation(&self, circuit: &Circuit, assignment: &Assignment) -> Valuation {
        circuit.evaluate(|node| {
            let variable = self.slots.get(node).and_then(|slot| slot.variable);
            variable.is_some_and(|variable| assignment.of(variable))
        })
    }

    /// The solver's literal for `lit`. The first use with each sign puts its definition on the list.
    fn variable(&mut self, lit: Lit) -> Literal {
        let slot = &mut self.slots[lit.node()];
        let variable = *slot.variable.get_or_insert_with(|| self.cnf.variable());
        let is_defined = &mut slot.defined[usize::from(lit.is_positive())];
        if !*is_defined {
            *is_defined = true;
            self.undefined.push(lit);
        }
        if lit.is_positive() { variable } else { !variable }
    }

    fn define_all(&mut self, circuit: &Circuit) {
        while !self.undefined.is_empty() {
            self.define_some(circuit);
        }
    }

    /// Writes "the literal implies what its gate says" for some of the list. Gives whether that was all.
    fn define_some(&mut self, circuit: &Circuit) -> bool {
        for _ in 0..ITEMS_PER_POLL {
            let Some(lit) = self.undefined.pop() else { break };
            let literal = self.variable(lit);
            self.prefix.push(!literal);
            self.expand(circuit, lit, 0);
            self.prefix.pop();
        }
        self.undefined.is_empty()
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
            (_, conjuncts) if positive => {
                for &conjunct in conjuncts {
                    self.clause(circuit, [conjunct], depth);
                }
            }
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
                // A disjunction within a clause is just more literals of that clause.
                _ if !lit.is_positive() && circuit.kind(lit) == Kind::And && self.is_private(circuit, lit) => {
                    pending.extend(circuit.operands_of(lit).iter().map(|&operand| !operand));
                }
                _ => kept.push(lit),
            }
        }
        // One more gate may be written out in place, at the cost of copying the rest into each of its clauses.
        let outer_prefix = self.prefix.len();
        let may_inline = outer_prefix + kept.len() <= MAX_PREFIX + 1 && depth < MAX_INLINING_DEPTH;
        let mut inlined = None;
        if may_inline && let Some(position) = kept.iter().position(|&lit| self.is_private(circuit, lit)) {
            inlined = Some(kept.remove(position));
        }
        for &lit in kept.iter().rev() {
            let literal = self.variable(lit);
            self.prefix.push(literal);
        }
        match inlined {
            Some(lit) => self.expand(circuit, lit, depth + 1),
            None => self.cnf.add(&self.prefix),
        }
        self.prefix.truncate(outer_prefix);
    }

    /// Whether it is a gate that occurs in only one clause of one other gate, and has no variable yet.
    fn is_private(&self, circuit: &Circuit, lit: Lit) -> bool {
        let node = &circuit.nodes[lit.node()];
        node.kind != Kind::Input && node.readers <= 1 && self.slots[lit.node()].variable.is_none()
    }
}
