//! Binary decision diagrams: one shared, reduced graph for each Boolean function of a circuit's inputs.
//!
//! Equal functions are the same [`Diagram`], so "never true" is read off, and an input can be quantified away. The
//! size depends on the order of the inputs, which the caller gives. See Bryant, "Graph-based algorithms for Boolean
//! function manipulation" (1986). Every operation can be stopped by its budget, and tried again at little cost.

use std::hash::BuildHasher;
use std::ops::Not;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Circuit, Kind, Lit};
use crate::budget::{Budget, Stop};

/// About 400 MB.
const MAX_NODES: usize = 12_000_000;
const MIN_CACHE: usize = 1 << 10;
const MAX_CACHE: usize = 1 << 22;
const STEPS_PER_POLL: u32 = 1024;

/// The place of an input in the order. Lower levels are tested first.
pub type Level = u32;

/// A node or its negation. The lowest bit is set in a negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Diagram(u32);

impl Diagram {
    pub const TRUE: Diagram = Diagram(0);
    pub const FALSE: Diagram = Diagram(1);

    fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    fn signed(self, positive: bool) -> Diagram {
        Diagram(self.0 ^ u32::from(!positive))
    }
}

impl Not for Diagram {
    type Output = Diagram;

    fn not(self) -> Diagram {
        self.signed(false)
    }
}

/// A test of one input. The branches differ and `set` is no negation, so each function has one form.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    level: Level,
    clear: Diagram,
    set: Diagram,
}

/// A result of [`Diagrams::ite`]. A later one may take its place.
#[derive(Clone, Copy)]
struct Remembered {
    operands: [Diagram; 3],
    result: Diagram,
}

/// True of any diagrams, so it can fill an empty cache.
const TRIVIAL: Remembered = Remembered { operands: [Diagram::TRUE; 3], result: Diagram::TRUE };

pub struct Diagrams {
    pub budget: Budget,
    nodes: Vec<Node>,
    unique: HashTable<u32>,
    cache: Vec<Remembered>,
    /// The diagram of each node of the circuit that has one.
    gates: FxHashMap<usize, Diagram>,
    steps: u32,
}

impl Default for Diagrams {
    fn default() -> Diagrams {
        let constant = Node { level: Level::MAX, clear: Diagram::TRUE, set: Diagram::TRUE };
        Diagrams {
            budget: Budget::default(),
            nodes: vec![constant],
            unique: HashTable::new(),
            cache: vec![TRIVIAL; MIN_CACHE],
            gates: FxHashMap::from_iter([(Lit::TRUE.node(), Diagram::TRUE)]),
            steps: 0,
        }
    }
}

impl Diagrams {
    /// Gives an input of the circuit a level of its own.
    pub fn place(&mut self, input: Lit, level: Level) {
        let test = self.node(level, Diagram::FALSE, Diagram::TRUE);
        self.gates.insert(input.node(), test);
    }

    /// The function that a literal computes. Its inputs must have been placed, and nothing asserted.
    pub fn of(&mut self, circuit: &Circuit, lit: Lit) -> Result<Diagram, Stop> {
        let mut pending = vec![lit];
        while let Some(&gate) = pending.last() {
            if self.gates.contains_key(&gate.node()) {
                pending.pop();
                continue;
            }
            let operands = circuit.operands_of(gate);
            let known: Option<Vec<Diagram>> = operands.iter().map(|&operand| self.known(operand)).collect();
            let Some(known) = known else {
                pending.extend(operands);
                continue;
            };
            let diagram = match circuit.kind(gate) {
                Kind::And => known.iter().try_fold(Diagram::TRUE, |all, &next| self.and(all, next))?,
                Kind::Xor => self.ite(known[0], !known[1], known[1])?,
                Kind::Ite => self.ite(known[0], known[1], known[2])?,
                Kind::Input => unreachable!("every input has been placed"),
            };
            self.gates.insert(gate.node(), diagram);
        }
        Ok(self.known(lit).expect("it was the last to be worked out"))
    }

    fn known(&self, lit: Lit) -> Option<Diagram> {
        Some(self.gates.get(&lit.node())?.signed(lit.is_positive()))
    }

    pub fn and(&mut self, a: Diagram, b: Diagram) -> Result<Diagram, Stop> {
        self.ite(a.min(b), a.max(b), Diagram::FALSE)
    }

    /// That some values of the inputs at these levels make the function true.
    pub fn exists(&mut self, levels: &FxHashSet<Level>, diagram: Diagram) -> Result<Diagram, Stop> {
        self.project(levels, diagram, &mut FxHashMap::default())
    }

    /// The levels of the inputs that are set in one solution. An input is left clear wherever it can be, in order.
    pub fn solution(&self, mut diagram: Diagram) -> Option<FxHashSet<Level>> {
        let mut levels = FxHashSet::default();
        while diagram != Diagram::TRUE {
            if diagram == Diagram::FALSE {
                return None;
            }
            let level = self.level(diagram);
            let [clear, set] = self.branches(diagram, level);
            // In a reduced diagram, every branch but the false one leads to a solution.
            diagram = clear;
            if clear == Diagram::FALSE {
                levels.insert(level);
                diagram = set;
            }
        }
        Some(levels)
    }

    fn project(
        &mut self,
        levels: &FxHashSet<Level>,
        diagram: Diagram,
        done: &mut FxHashMap<Diagram, Diagram>,
    ) -> Result<Diagram, Stop> {
        let level = self.level(diagram);
        if level == Level::MAX {
            return Ok(diagram);
        }
        if let Some(&known) = done.get(&diagram) {
            return Ok(known);
        }
        self.step()?;
        let [clear, set] = self.branches(diagram, level);
        let clear = self.project(levels, clear, done)?;
        let set = self.project(levels, set, done)?;
        let result = if levels.contains(&level) { !self.and(!clear, !set)? } else { self.node(level, clear, set) };
        done.insert(diagram, result);
        Ok(result)
    }

    /// `then` where `condition` holds, else `otherwise`.
    fn ite(&mut self, condition: Diagram, then: Diagram, otherwise: Diagram) -> Result<Diagram, Stop> {
        if !condition.is_positive() {
            return self.ite(!condition, otherwise, then);
        }
        // In each branch the value of the condition is known.
        let knowing = |branch: Diagram, value: Diagram| match branch {
            _ if branch == condition => value,
            _ if branch == !condition => !value,
            _ => branch,
        };
        if condition == Diagram::TRUE {
            return Ok(then);
        }
        let then = knowing(then, Diagram::TRUE);
        let otherwise = knowing(otherwise, Diagram::FALSE);
        match (then, otherwise) {
            _ if then == otherwise => return Ok(then),
            (Diagram::TRUE, Diagram::FALSE) => return Ok(condition),
            (Diagram::FALSE, Diagram::TRUE) => return Ok(!condition),
            _ => {}
        }
        let operands = [condition, then, otherwise];
        let remembered = self.cache[self.cache_place(operands)];
        if remembered.operands == operands {
            return Ok(remembered.result);
        }
        self.step()?;
        let level = self.level(condition).min(self.level(then)).min(self.level(otherwise));
        let condition = self.branches(condition, level);
        let then = self.branches(then, level);
        let otherwise = self.branches(otherwise, level);
        let clear = self.ite(condition[0], then[0], otherwise[0])?;
        let set = self.ite(condition[1], then[1], otherwise[1])?;
        let result = self.node(level, clear, set);
        let place = self.cache_place(operands);
        self.cache[place] = Remembered { operands, result };
        Ok(result)
    }

    fn cache_place(&self, operands: [Diagram; 3]) -> usize {
        FxBuildHasher.hash_one(operands) as usize & (self.cache.len() - 1)
    }

    fn step(&mut self) -> Result<(), Stop> {
        self.steps += 1;
        if self.steps < STEPS_PER_POLL {
            return Ok(());
        }
        self.steps = 0;
        if self.nodes.len() > MAX_NODES {
            return Err(Stop::Limit(format!("its decision diagrams have more than {MAX_NODES} nodes")));
        }
        if self.cache.len() < self.nodes.len().min(MAX_CACHE) {
            // Each entry is then in both of the places where it may be sought.
            self.cache.extend_from_within(..);
        }
        self.budget.check()
    }

    fn level(&self, diagram: Diagram) -> Level {
        self.nodes[diagram.0 as usize >> 1].level
    }

    /// The function with the input at `level` clear, and with it set. No input before that may matter to it.
    fn branches(&self, diagram: Diagram, level: Level) -> [Diagram; 2] {
        let node = self.nodes[diagram.0 as usize >> 1];
        if node.level != level {
            return [diagram; 2];
        }
        [node.clear.signed(diagram.is_positive()), node.set.signed(diagram.is_positive())]
    }

    fn node(&mut self, level: Level, clear: Diagram, set: Diagram) -> Diagram {
        if clear == set {
            return set;
        }
        if !set.is_positive() {
            return !self.node(level, !clear, !set);
        }
        let node = Node { level, clear, set };
        let hash = FxBuildHasher.hash_one(node);
        if let Some(&index) = self.unique.find(hash, |&index| self.nodes[index as usize] == node) {
            return Diagram(index << 1);
        }
        let index = self.nodes.len() as u32;
        self.nodes.push(node);
        self.unique.insert_unique(hash, index, |&index| FxBuildHasher.hash_one(self.nodes[index as usize]));
        Diagram(index << 1)
    }
}
