//! Boolean circuits of shared AND, XOR and ITE gates, and their translation to clauses.
//!
//! Equal gates are built once and constants are folded away. A circuit also holds assertions;
//! gates built after an assertion treat what it forces as constant.

mod cnf;
mod cone;
mod count;
mod diagram;
mod simulate;
mod word;

use std::hash::BuildHasher;
use std::ops::Not;

use hashbrown::HashTable;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

pub use cnf::Clausifier;
pub use cone::Cone;
pub use diagram::{Diagram, Diagrams, Level};
pub use simulate::{LANES, Lanes, Simulator};
pub use word::Word;

/// An input or a gate, possibly negated: twice the number of its node, plus one for a negation. So
/// the constants sort first, and a literal sorts next to its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    pub const TRUE: Lit = Lit(0);
    pub const FALSE: Lit = Lit(1);

    pub fn constant(value: bool) -> Lit {
        if value { Lit::TRUE } else { Lit::FALSE }
    }

    pub fn is_constant(self) -> bool {
        self.node() == 0
    }

    /// The literal itself if `positive`, else its negation.
    pub fn signed(self, positive: bool) -> Lit {
        Lit(self.0 ^ u32::from(!positive))
    }

    /// The literal without its negation, if it has one.
    pub fn unsigned(self) -> Lit {
        Lit(self.0 & !1)
    }

    fn of_node(node: u32) -> Lit {
        Lit(node << 1)
    }

    fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Input,
    And,
    Xor,
    Ite,
}

#[derive(Clone, Copy)]
struct Node {
    /// Where its operands are in [`Circuit::operands`].
    start: u32,
    len: u32,
    kind: Kind,
    /// How many gates read it, XOR and ITE counting double; it stops at 255.
    readers: u8,
    /// The value that assertions force.
    forced: Option<bool>,
}

pub struct Circuit {
    /// Node 0 is the constant true. A gate comes after its operands.
    nodes: Vec<Node>,
    operands: Vec<Lit>,
    /// The number of each gate, hashed by its kind and operands.
    gates: HashTable<u32>,
    /// Every literal that was asserted, or that an asserted conjunction forces, in order.
    asserted: Vec<Lit>,
    /// Whether new gates take forced values as constants.
    propagate: bool,
    scratch: Vec<Lit>,
}

impl Default for Circuit {
    fn default() -> Circuit {
        Circuit::new(true)
    }
}

impl Circuit {
    pub fn new(propagate: bool) -> Circuit {
        let truth = Node { start: 0, len: 0, kind: Kind::Input, readers: 0, forced: Some(true) };
        Circuit {
            nodes: vec![truth],
            operands: Vec::new(),
            gates: HashTable::new(),
            asserted: Vec::new(),
            propagate,
            scratch: Vec::new(),
        }
    }

    /// The number of inputs and gates.
    pub fn size(&self) -> usize {
        self.nodes.len() - 1
    }

    /// The number of wires into gates.
    pub fn wires(&self) -> usize {
        self.operands.len()
    }

    pub fn input(&mut self) -> Lit {
        self.push(Kind::Input, &[])
    }

    /// The constant that assertions force the literal to be, or else the literal.
    pub fn resolve(&self, lit: Lit) -> Lit {
        match self.nodes[lit.node()].forced {
            Some(value) => Lit::constant(value == lit.is_positive()),
            None => lit,
        }
    }

    /// Requires the literal to be true from now on. Later gates may take it for granted, because an
    /// assertion is never withdrawn, and each forced literal gets clauses of its own.
    pub fn assert(&mut self, lit: Lit) {
        let mut pending = vec![lit];
        while let Some(lit) = pending.pop() {
            let lit = self.resolve(lit);
            if lit == Lit::TRUE {
                continue;
            }
            self.asserted.push(lit);
            if lit == Lit::FALSE || !self.propagate {
                continue;
            }
            self.nodes[lit.node()].forced = Some(lit.is_positive());
            if self.kind(lit) != Kind::And {
                continue;
            }
            if lit.is_positive() {
                pending.extend(self.operands_of(lit).iter().rev());
                continue;
            }
            // A false conjunction with all operands true but one forces that one to be false.
            let open = self.operands_of(lit).iter().filter(|&&operand| self.resolve(operand) != Lit::TRUE);
            if let Ok(&only) = open.exactly_one() {
                pending.push(!only);
            }
        }
    }

    pub fn assert_implies(&mut self, condition: Lit, consequence: Lit) {
        let implication = self.implies(condition, consequence);
        self.assert(implication);
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let a = self.resolve(a);
        let b = self.resolve(b);
        let low = a.min(b);
        let high = a.max(b);
        if low == Lit::TRUE || low == high {
            high
        } else if low == Lit::FALSE || low == !high {
            Lit::FALSE
        } else {
            self.gate(Kind::And, &[low, high])
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn implies(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(a, !b)
    }

    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        let mut operands = std::mem::take(&mut self.scratch);
        operands.clear();
        operands.extend(lits.into_iter().map(|lit| self.resolve(lit)).filter(|&lit| lit != Lit::TRUE));
        operands.sort_unstable();
        operands.dedup();
        let result = match operands[..] {
            [] => Lit::TRUE,
            [Lit::FALSE, ..] => Lit::FALSE,
            [only] => only,
            _ if operands.windows(2).any(|pair| pair[0] == !pair[1]) => Lit::FALSE,
            _ => self.gate(Kind::And, &operands),
        };
        self.scratch = operands;
        result
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(lits.into_iter().map(Lit::not))
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let a = self.resolve(a);
        let b = self.resolve(b);
        // Negations move to the output, so that all four forms share one gate.
        let positive = a.is_positive() == b.is_positive();
        let low = a.unsigned().min(b.unsigned());
        let high = a.unsigned().max(b.unsigned());
        let plain = if low == high {
            Lit::FALSE
        } else if low == Lit::TRUE {
            !high
        } else {
            self.gate(Kind::Xor, &[low, high])
        };
        plain.signed(positive)
    }

    pub fn iff(&mut self, a: Lit, b: Lit) -> Lit {
        !self.xor(a, b)
    }

    /// `then` where `condition` holds, else `otherwise`.
    pub fn ite(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        let condition = self.resolve(condition);
        let then = self.resolve(then);
        let otherwise = self.resolve(otherwise);
        if !condition.is_positive() {
            self.ite(!condition, otherwise, then)
        } else if condition == Lit::TRUE || then == otherwise {
            then
        } else if then == !otherwise {
            self.iff(condition, then)
        } else if then == Lit::TRUE || then == condition {
            self.or(condition, otherwise)
        } else if then == Lit::FALSE || then == !condition {
            self.and(!condition, otherwise)
        } else if otherwise == Lit::TRUE || otherwise == !condition {
            self.implies(condition, then)
        } else if otherwise == Lit::FALSE || otherwise == condition {
            self.and(condition, then)
        } else {
            // Negating both branches negates the result, so the first branch is stored without a negation.
            let positive = then.is_positive();
            let gate = self.gate(Kind::Ite, &[condition, then.signed(positive), otherwise.signed(positive)]);
            gate.signed(positive)
        }
    }

    /// The value of every gate, given those of the inputs.
    fn evaluate(&self, input: impl Fn(usize) -> bool) -> Valuation {
        let mut valuation = Valuation(Vec::with_capacity(self.nodes.len()));
        for (index, node) in self.nodes.iter().enumerate() {
            let value = match (node.kind, operands(&self.operands, node)) {
                (Kind::Input, _) => node.forced.unwrap_or_else(|| input(index)),
                (Kind::Xor, &[a, b]) => valuation.of(a) != valuation.of(b),
                (Kind::Ite, &[condition, a, b]) => valuation.of(if valuation.of(condition) { a } else { b }),
                (_, conjuncts) => conjuncts.iter().all(|&lit| valuation.of(lit)),
            };
            valuation.0.push(value);
        }
        valuation
    }

    fn kind(&self, lit: Lit) -> Kind {
        self.nodes[lit.node()].kind
    }

    fn operands_of(&self, lit: Lit) -> &[Lit] {
        operands(&self.operands, &self.nodes[lit.node()])
    }

    fn gate(&mut self, kind: Kind, inputs: &[Lit]) -> Lit {
        let hash = FxBuildHasher.hash_one((kind, inputs));
        let same = |&id: &u32| {
            let node = self.nodes[id as usize];
            node.kind == kind && operands(&self.operands, &node) == inputs
        };
        // A gate on a node that nothing reads yet must be new, which spares the look-up.
        let may_exist = inputs.iter().all(|input| self.nodes[input.node()].readers > 0);
        if may_exist && let Some(&id) = self.gates.find(hash, same) {
            return self.resolve(Lit::of_node(id));
        }
        let lit = self.push(kind, inputs);
        self.gates.insert_unique(hash, lit.node() as u32, |&id| {
            let node = self.nodes[id as usize];
            FxBuildHasher.hash_one((node.kind, operands(&self.operands, &node)))
        });
        lit
    }

    fn push(&mut self, kind: Kind, inputs: &[Lit]) -> Lit {
        for input in inputs {
            let readers = &mut self.nodes[input.node()].readers;
            *readers = readers.saturating_add(if kind == Kind::And { 1 } else { 2 });
        }
        let start = self.operands.len() as u32;
        let len = inputs.len() as u32;
        self.operands.extend_from_slice(inputs);
        self.nodes.push(Node { start, len, kind, readers: 0, forced: None });
        Lit::of_node(self.nodes.len() as u32 - 1)
    }
}

fn operands<'a>(all: &'a [Lit], node: &Node) -> &'a [Lit] {
    &all[node.start as usize..][..node.len as usize]
}

/// The value of each literal that existed when a solver found an assignment.
pub struct Valuation(Vec<bool>);

impl Valuation {
    pub fn of(&self, lit: Lit) -> bool {
        self.0[lit.node()] == lit.is_positive()
    }
}

#[cfg(test)]
mod tests;
