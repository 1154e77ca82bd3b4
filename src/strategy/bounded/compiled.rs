//! Lists the moves from many positions at once, by operations on bits.
//!
//! The game's branches write its moves as terms of the position. Each becomes a circuit over the packed key: one wire
//! says whether the rule allows that move, and others which bits of the key it flips. The result is the same as that of
//! a search: the rule itself is tested, and the branches are proved to cover every legal move.

use super::graph::State;
use super::layout::{Field, Layout};
use crate::circuit::{LANES, Lanes, Lit, Simulator};
use crate::strategy::game::{Branch, Game, Worth};
use crate::strategy::logic::{Blaster, Interval, Prop, Substitution};

/// The solver's work for each branch that may be found.
const WORK_PER_BRANCH: u64 = 2_000;
/// A larger circuit is no quicker than a search.
const MAX_GATES: usize = 1_000_000;

/// One bit of a packed key.
struct Input {
    word: usize,
    bit: u32,
    lit: Lit,
}

/// Bits of one word that a move flips where the wire is true.
struct Flip {
    word: usize,
    mask: u64,
    lit: Lit,
}

/// One branch as a circuit.
struct Move {
    /// For each side, that its rule allows the move.
    allowed: Vec<Lit>,
    flips: Vec<Flip>,
}

pub struct Compiled {
    simulator: Simulator,
    inputs: Vec<Input>,
    moves: Vec<Move>,
    has_legal_move: Lit,
    wins: Lit,
    draws: Lit,
    /// The integers without bounds, each with the range in which the branches are complete.
    windows: Vec<(Field, Interval)>,
    /// For each lane, the indices of the moves that are allowed there.
    allowed: Vec<Vec<u32>>,
}

impl Compiled {
    /// Each of the `rules` implies `legal`. An integer without bounds is covered as far as `radius`. `None` if the game
    /// needs more than `most` branches, or has no circuit.
    pub fn new(game: &mut Game, layout: &Layout, rules: &[Prop], radius: i64, most: usize) -> Option<Compiled> {
        let mut blaster = Blaster::default();
        let mut inputs = Vec::new();
        let mut windows = Vec::new();
        for (&var, &field) in game.p.iter().zip(&layout.fields) {
            let mut range = field.range;
            if !range.is_finite() {
                range = range.meet(Interval::around_zero(radius));
                windows.push((field, range));
            }
            if range.is_empty() {
                return None;
            }
            // Two's complement can be cut to the bits that a value needs, so the low bits of the field will do.
            let digits = blaster.declare(var, range).ok()?.inputs;
            inputs.extend((field.shift..).zip(digits).map(|(bit, lit)| Input { word: field.word, bit, lit }));
        }
        let wins = blaster.lit(&game.terms, game.ending.wins).ok()?;
        let draws = blaster.lit(&game.terms, game.ending.draws).ok()?;

        let budget = game.budget.rationed(WORK_PER_BRANCH * most as u64);
        let rules = [rules, &[game.legal]].concat();
        let mut moves = Vec::new();
        for branch in game.branches(&blaster.ranges, most, &budget)? {
            if game.budget.check().is_err() || blaster.circuit.size() > MAX_GATES {
                return None;
            }
            moves.push(compile_move(game, layout, &rules, &branch, &mut blaster)?);
        }
        // `legal` came last among the rules, and belongs to no side.
        let has_legal_move = blaster.circuit.any(moves.iter_mut().filter_map(|it| it.allowed.pop()));

        let of_moves = moves.iter().flat_map(|it| it.flips.iter().map(|flip| flip.lit).chain(it.allowed.clone()));
        let simulator = Simulator::new(blaster.circuit, of_moves.chain([has_legal_move, wins, draws]));
        let allowed = vec![Vec::new(); LANES];
        Some(Compiled { simulator, inputs, moves, has_legal_move, wins, draws, windows, allowed })
    }

    /// Whether all moves from this position can be listed.
    pub fn covers(&self, packed: &[u64]) -> bool {
        self.windows.iter().all(|(field, window)| window.contains(field.value(packed)))
    }

    /// Works out the moves from at most [`LANES`] covered positions, each with its side. Each gets the lane of its index.
    pub fn load(&mut self, positions: &[(&[u64], usize)]) {
        for input in &self.inputs {
            let bits = positions.iter().map(|(packed, _)| packed[input.word] >> input.bit & 1 == 1);
            self.simulator.set(input.lit, bits.collect::<Lanes>());
        }
        self.simulator.run();
        for allowed in &mut self.allowed {
            allowed.clear();
        }
        for (index, branch) in (0..).zip(&self.moves) {
            for (side, &allowed) in branch.allowed.iter().enumerate() {
                for lane in self.simulator.get(allowed).ones().take_while(|&lane| lane < positions.len()) {
                    if positions[lane].1 == side {
                        self.allowed[lane].push(index);
                    }
                }
            }
        }
    }

    /// Appends the packed keys to which the moves lead from `packed`, the position in this lane. Some may repeat.
    pub fn list_moves(&self, lane: usize, packed: &[u64], targets: &mut Vec<u64>) {
        for &index in &self.allowed[lane] {
            let start = targets.len();
            targets.extend_from_slice(packed);
            for flip in &self.moves[index as usize].flips {
                if self.holds(flip.lit, lane) {
                    targets[start + flip.word] ^= flip.mask;
                }
            }
        }
    }

    pub fn state(&self, lane: usize) -> State {
        if !self.allowed[lane].is_empty() {
            State::Listed
        } else if self.holds(self.has_legal_move, lane) {
            State::Stuck
        } else if self.holds(self.wins, lane) {
            State::Ended(Worth::Winning)
        } else if self.holds(self.draws, lane) {
            State::Ended(Worth::Drawn)
        } else {
            State::Ended(Worth::Losing)
        }
    }

    fn holds(&self, lit: Lit, lane: usize) -> bool {
        self.simulator.get(lit).get(lane)
    }
}

/// A move that a rule allows leads to a position, so its new values fit their fields, and the low bits say all.
fn compile_move(
    game: &mut Game,
    layout: &Layout,
    rules: &[Prop],
    branch: &Branch,
    blaster: &mut Blaster,
) -> Option<Move> {
    let mut next: Substitution = game.q.iter().copied().zip(branch.iter().copied()).collect();
    let mut allowed = Vec::new();
    for &rule in rules {
        let holds = next.prop(&mut game.terms, rule);
        allowed.push(blaster.lit(&game.terms, holds).ok()?);
    }
    let mut flips: Vec<Flip> = Vec::new();
    for ((&var, &term), field) in game.p.iter().zip(branch).zip(&layout.fields) {
        let present = game.terms.var(var);
        let old = blaster.word(&game.terms, present).ok()?;
        let new = blaster.word(&game.terms, term).ok()?;
        for bit in 0..field.bits {
            let lit = blaster.circuit.xor(old.bit(bit as usize), new.bit(bit as usize));
            let mask = 1 << (field.shift + bit);
            match flips.iter_mut().find(|flip| flip.word == field.word && flip.lit == lit) {
                Some(flip) => flip.mask |= mask,
                None if lit == Lit::FALSE => {}
                None => flips.push(Flip { word: field.word, mask, lit }),
            }
        }
    }
    Some(Move { allowed, flips })
}

#[cfg(test)]
mod tests;
