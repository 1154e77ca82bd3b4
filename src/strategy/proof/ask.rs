//! Puts questions about a position and the next moves to the solver.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::{Budget, Stop};
use crate::sat::Backend;
use crate::strategy::game::Game;
use crate::strategy::logic::{Num, Prop, Ranges, Solver, Substitution, Var};

/// Each question is first asked for these small ranges, where an example is cheap and easy to read.
const RUNGS: [i64; 3] = [4, 64, 4096];
/// The work for making an example smaller.
const SHRINKING_WORK: u64 = 200_000;

/// The keys of a position and of those that follow it.
pub type Path = Vec<Vec<i64>>;

/// What came of the search for a counterexample.
#[derive(Clone)]
pub enum Check {
    /// There is none. It may say how that was shown.
    Proved(Option<String>),
    Fails(Path, Option<String>),
    Unknown(String),
}

/// One move, or a move of the strategy and a reply.
#[derive(Clone, Copy)]
pub struct Step {
    pub premise: Prop,
    pub moves: usize,
}

pub const EVERY_MOVE: Step = Step { premise: Prop::TRUE, moves: 1 };

pub struct Prover<'g, 'a> {
    pub game: &'g mut Game<'a>,
    pub backend: &'g Backend,
    pub budget: Budget,
    /// The variables of a position, and of those one and two moves later.
    layers: [Vec<Var>; 3],
    /// That a move leads from each of the first two to the next.
    pub legal: [Prop; 2],
    answers: FxHashMap<(Prop, usize, i64), Option<Path>>,
}

impl<'g, 'a> Prover<'g, 'a> {
    pub fn new(game: &'g mut Game<'a>, backend: &'g Backend, budget: Budget) -> Prover<'g, 'a> {
        let layers = [game.p.clone(), game.q.clone(), game.p.iter().map(|_| game.terms.fresh()).collect()];
        let mut onwards = Substitution::renaming(&mut game.terms, &layers[..2].concat(), &layers[1..].concat());
        let legal = [game.legal, onwards.prop(&mut game.terms, game.legal)];
        Prover { game, backend, budget, layers, legal, answers: FxHashMap::default() }
    }

    fn shift(&mut self, moves: usize) -> Substitution {
        Substitution::renaming(&mut self.game.terms, &self.layers[0], &self.layers[moves])
    }

    /// What a proposition says of `p`, said of the position some moves later.
    pub fn later(&mut self, prop: Prop, moves: usize) -> Prop {
        self.shift(moves).prop(&mut self.game.terms, prop)
    }

    /// By how much a term of `p` grows in some moves.
    pub fn growth(&mut self, num: Num, moves: usize) -> Num {
        let after = self.shift(moves).num(&mut self.game.terms, num);
        self.game.terms.difference(after, num)
    }

    /// Ranges that hold every solution in which `p` is a position within `radius` and the moves are legal.
    pub fn ranges(&self, moves: usize, radius: i64) -> Ranges {
        let mut ranges = self.game.within(radius);
        for (layer, prop) in self.layers[..=moves].iter().zip([self.game.valid, self.legal[0], self.legal[1]]) {
            let hull = self.game.terms.hull(prop, &ranges, layer);
            ranges.retain(|(var, _)| !layer.contains(var));
            ranges.extend(layer.iter().copied().zip(hull));
            if ranges.iter().any(|it| it.1.is_empty()) {
                break;
            }
        }
        ranges
    }

    /// A solver that holds the proposition; `None` if that plainly has no solution in the ranges.
    pub fn solver(&mut self, prop: Prop, ranges: &Ranges) -> Result<Option<Solver>, Stop> {
        let Some(ranges) = self.game.terms.narrowed(prop, ranges) else { return Ok(None) };
        let mut solver = Solver::new(ranges, self.backend);
        solver.assert(&mut self.game.terms, prop)?;
        Ok(Some(solver))
    }

    /// A position within `radius` and this many legal moves from it, of which the proposition holds.
    pub fn example(&mut self, prop: Prop, moves: usize, radius: i64) -> Result<Option<Path>, Stop> {
        if let Some(known) = self.answers.get(&(prop, moves, radius)) {
            return Ok(known.clone());
        }
        let whole = self.game.terms.all([&[self.game.valid], &self.legal[..moves], &[prop]].concat());
        let (ranges, width) = (self.ranges(moves, radius), self.game.p.len());
        let mut found = None;
        for case in self.game.terms.cases(whole, &ranges) {
            let Some(mut solver) = self.solver(case, &ranges)? else { continue };
            if let Some(values) = solver.solve(&mut self.game.terms, Prop::TRUE, &self.budget)? {
                found = Some((0..=moves).map(|layer| values[layer * width..][..width].to_vec()).collect_vec());
                break;
            }
        }
        self.answers.insert((prop, moves, radius), found.clone());
        Ok(found)
    }

    /// Asks for ever larger ranges up to `radius`. An error says how far that got.
    pub fn climb(
        &mut self,
        radius: i64,
        ask: &mut impl FnMut(&mut Self, i64) -> Result<Option<Path>, Stop>,
    ) -> Result<Option<Path>, String> {
        let mut cleared = None;
        for rung in RUNGS
            .into_iter()
            .filter(|&rung| rung < radius && !self.game.numbers.is_empty())
            .chain([radius])
            .collect_vec()
        {
            match (self.budget.check().and_then(|()| ask(self, rung)), cleared) {
                (Ok(None), _) => cleared = Some(rung),
                (Ok(found), _) => return Ok(found),
                (Err(stop), None) => return Err(stop.to_string()),
                (Err(stop), Some(rung)) => return Err(format!("{stop}; it is true for integers up to {rung}")),
            }
        }
        Ok(None)
    }

    /// As [`Prover::climb`], and makes an example as small as a little more work allows.
    pub fn search(&mut self, radius: i64, mut ask: impl FnMut(&mut Self, i64) -> Result<Option<Path>, Stop>) -> Check {
        let mut path = match self.climb(radius, &mut ask) {
            Ok(Some(path)) => path,
            Ok(None) => return Check::Proved(None),
            Err(why) => return Check::Unknown(why),
        };
        let brief = self.budget.rationed(SHRINKING_WORK);
        let (budget, mut low) = (std::mem::replace(&mut self.budget, brief), 0);
        while low < self.game.radius(&path[0]) {
            let middle = (low + self.game.radius(&path[0]) - 1) / 2;
            match ask(self, middle) {
                Ok(Some(smaller)) => path = smaller,
                Ok(None) => low = middle + 1,
                Err(_) => break,
            }
        }
        self.budget = budget;
        Check::Fails(path, None)
    }

    /// That the conclusion holds after every such step from a position within `radius`.
    pub fn always(&mut self, step: Step, conclusion: Prop, radius: i64) -> Check {
        let broken = self.game.terms.all([step.premise, !conclusion]);
        self.search(radius, |prover, radius| prover.example(broken, step.moves, radius))
    }
}
