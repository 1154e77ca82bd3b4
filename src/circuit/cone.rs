//! Finds the inputs that assertions depend on, and with which sign.

use super::{Circuit, Kind, Lit};

#[derive(Default)]
pub struct Cone {
    /// For each node, whether its being false, and its being true, can help an assertion.
    helps: Vec<[bool; 2]>,
    /// How many of the circuit's assertions have been followed.
    done: usize,
}

impl Cone {
    /// Follows `roots` and all new assertions. Gives the signed inputs that were not reached before.
    pub fn grow(&mut self, circuit: &Circuit, mut roots: Vec<Lit>) -> Vec<Lit> {
        self.helps.resize(circuit.nodes.len(), [false; 2]);
        roots.extend(&circuit.asserted[self.done..]);
        self.done = circuit.asserted.len();
        let mut inputs = Vec::new();
        while let Some(lit) = roots.pop() {
            let positive = lit.is_positive();
            let was_reached = &mut self.helps[lit.node()][usize::from(positive)];
            if *was_reached {
                continue;
            }
            *was_reached = true;
            // Either value of an operand of XOR, or of a condition, can help.
            match (circuit.kind(lit), circuit.operands_of(lit)) {
                (Kind::Input, _) => inputs.push(lit),
                (Kind::Xor, &[a, b]) => roots.extend([a, !a, b, !b]),
                (Kind::Ite, &[condition, a, b]) => {
                    roots.extend([condition, !condition, a.signed(positive), b.signed(positive)]);
                }
                (_, conjuncts) => roots.extend(conjuncts.iter().map(|each| each.signed(positive))),
            }
        }
        inputs
    }
}
