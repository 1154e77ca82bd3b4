//! Evaluates a circuit on many inputs at once. Each wire holds one bit for each *lane*, so a gate costs a few machine
//! instructions for all lanes together (bit slicing). Assertions play no part.

use super::{Circuit, Kind, Lit};

const WORDS: usize = 4;
/// How many inputs are evaluated at once.
pub const LANES: usize = 64 * WORDS;

/// One bit for each lane.
#[derive(Clone, Copy, Default)]
pub struct Lanes([u64; WORDS]);

impl Lanes {
    pub fn get(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    /// The lanes whose bit is set, in order.
    pub fn ones(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let rests = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }

    fn zip(self, other: Lanes, operation: impl Fn(u64, u64) -> u64) -> Lanes {
        Lanes(std::array::from_fn(|index| operation(self.0[index], other.0[index])))
    }
}

impl FromIterator<bool> for Lanes {
    /// Takes at most [`LANES`] bits.
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Lanes {
        let mut lanes = Lanes::default();
        let mut bits = bits.into_iter();
        for word in &mut lanes.0 {
            *word = (0..64).zip(&mut bits).fold(0, |word, (lane, bit)| word | u64::from(bit) << lane);
        }
        lanes
    }
}

pub struct Simulator {
    circuit: Circuit,
    /// The gates that the outputs depend on, each after its operands.
    gates: Vec<usize>,
    /// By node.
    values: Vec<Lanes>,
}

impl Simulator {
    pub fn new(circuit: Circuit, outputs: impl IntoIterator<Item = Lit>) -> Simulator {
        let mut is_needed = vec![false; circuit.nodes.len()];
        let mut pending: Vec<Lit> = outputs.into_iter().collect();
        while let Some(lit) = pending.pop() {
            if !std::mem::replace(&mut is_needed[lit.node()], true) {
                pending.extend(circuit.operands_of(lit));
            }
        }
        let is_needed_gate = |&node: &usize| is_needed[node] && circuit.nodes[node].kind != Kind::Input;
        let gates = (0..circuit.nodes.len()).filter(is_needed_gate).collect();
        let mut values = vec![Lanes::default(); circuit.nodes.len()];
        values[Lit::TRUE.node()] = Lanes([u64::MAX; WORDS]);
        Simulator { circuit, gates, values }
    }

    /// `input` is as [`Circuit::input`] gave it.
    pub fn set(&mut self, input: Lit, value: Lanes) {
        self.values[input.node()] = value;
    }

    /// The value of an output, as of the last [`Simulator::run`].
    pub fn get(&self, lit: Lit) -> Lanes {
        let negation = if lit.is_positive() { 0 } else { u64::MAX };
        self.values[lit.node()].zip(Lanes([negation; WORDS]), |a, b| a ^ b)
    }

    pub fn run(&mut self) {
        for &gate in &self.gates {
            let node = &self.circuit.nodes[gate];
            self.values[gate] = match (node.kind, super::operands(&self.circuit.operands, node)) {
                (Kind::Xor, &[a, b]) => self.get(a).zip(self.get(b), |a, b| a ^ b),
                (Kind::Ite, &[condition, then, otherwise]) => {
                    let then = self.get(condition).zip(self.get(then), |a, b| a & b);
                    let otherwise = self.get(!condition).zip(self.get(otherwise), |a, b| a & b);
                    then.zip(otherwise, |a, b| a | b)
                }
                (_, conjuncts) => {
                    conjuncts.iter().fold(self.get(Lit::TRUE), |all, &lit| all.zip(self.get(lit), |a, b| a & b))
                }
            };
        }
    }
}
