//! Puts questions about a position and the next moves to the solvers.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::smt::SmtSolver;
use super::turns::{Method, Solvers, Turns};
use crate::budget::{Budget, Stop};
use crate::sat::Backend;
use crate::source::Diagnostic;
use crate::strategy::claim::Induction;
use crate::strategy::game::Game;
use crate::strategy::logic::{Num, Prop, Ranges, Solver, Substitution, Var};

/// Each question is first asked for these small ranges, where an example is cheap and easy to read.
const SMALL_RADII: [i64; 3] = [4, 64, 4096];
/// The work for each of those. If that is not enough, it is better spent on the whole range.
const SMALL_WORK: u64 = 12_000;
/// Before those, the simplex method gets this much work on the whole range, whose size is nothing to it.
const SIMPLEX_WORK: u64 = 100_000;
/// The work for making an example smaller.
const SHRINKING_WORK: u64 = 200_000;

/// The keys of a position and of those that follow it.
pub type Path = Vec<Vec<i64>>;

/// A path that answers a question, or `None` if it is certain that there is none.
pub type Answer = Result<Option<Path>, Stop>;

/// Is there a position within `radius`, and a path of this many legal moves from it, of which `prop` holds?
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Question {
    pub prop: Prop,
    pub moves: usize,
    pub radius: i64,
}

/// What came of the search for a counterexample.
#[derive(Clone)]
pub enum Finding {
    /// There is none.
    Proved,
    Fails(Path),
    Unknown,
}

/// A finding with its grounds.
#[derive(Clone)]
pub struct Check {
    pub finding: Finding,
    /// How it was proved, or why it was not.
    pub detail: Option<String>,
    /// The question whose answers are the counterexamples, if one was put.
    pub question: Option<Question>,
}

impl Check {
    pub fn unknown(why: impl ToString) -> Check {
        Check { finding: Finding::Unknown, detail: Some(why.to_string()), question: None }
    }

    pub fn of(question: Question, answer: Answer) -> Check {
        let (finding, detail) = match answer {
            Ok(None) => (Finding::Proved, None),
            Ok(Some(path)) => (Finding::Fails(path), None),
            Err(stop) => (Finding::Unknown, Some(stop.to_string())),
        };
        Check { finding, detail, question: Some(question) }
    }

    pub fn is_proved(&self) -> bool {
        matches!(self.finding, Finding::Proved)
    }

    pub fn counterexample(&self) -> Option<&Path> {
        match &self.finding {
            Finding::Fails(path) => Some(path),
            _ => None,
        }
    }

    /// Says how it was proved, if it was.
    pub fn proved_by(self, how: impl Into<String>) -> Check {
        if self.is_proved() { Check { detail: Some(how.into()), ..self } } else { self }
    }

    /// Says what a counterexample means, if there is one.
    pub fn failing_as(self, why: impl Into<String>) -> Check {
        if self.counterexample().is_some() { Check { detail: Some(why.into()), ..self } } else { self }
    }
}

/// One move, or a move of the strategy and a reply.
#[derive(Clone, Copy)]
pub struct Step {
    pub premise: Prop,
    pub moves: usize,
}

pub const EVERY_MOVE: Step = Step { premise: Prop::TRUE, moves: 1 };

impl Step {
    pub fn noun(self) -> &'static str {
        if self.moves == 1 { "move" } else { "round" }
    }
}

pub struct Prover<'g, 'a> {
    pub game: &'g mut Game<'a>,
    pub backend: &'g Backend,
    pub budget: Budget,
    pub smt: Option<SmtSolver>,
    /// Whether each obligation is to come with its text in SMT-LIB.
    pub writes_scripts: bool,
    /// Whether the other methods, and the outside solver, get no turn for now.
    pub is_simplex_only: bool,
    /// The variables of a position, and of those one and two moves later.
    pub layers: [Vec<Var>; 3],
    /// That a move leads from each of the first two to the next.
    pub legal: [Prop; 2],
    /// The question behind each obligation, by its statement. A later attempt takes the place of an earlier one.
    pub questions: FxHashMap<String, Question>,
    answers: FxHashMap<Question, Option<Path>>,
}

impl<'g, 'a> Prover<'g, 'a> {
    pub fn new(game: &'g mut Game<'a>, induction: &'g Induction) -> Result<Prover<'g, 'a>, Diagnostic> {
        let smt = induction.smt.as_deref().map(SmtSolver::find).transpose()?;
        let after_reply = game.p.iter().map(|_| game.terms.fresh()).collect();
        let layers = [game.p.clone(), game.q.clone(), after_reply];
        let mut onwards = Substitution::renaming(&mut game.terms, &layers[..2].concat(), &layers[1..].concat());
        let legal = [game.legal, onwards.prop(&mut game.terms, game.legal)];
        Ok(Prover {
            budget: game.budget.clone(),
            game,
            backend: &induction.backend,
            smt,
            writes_scripts: induction.writes_scripts,
            is_simplex_only: false,
            layers,
            legal,
            questions: FxHashMap::default(),
            answers: FxHashMap::default(),
        })
    }

    /// Runs a task on another budget.
    pub fn spending<T>(&mut self, budget: Budget, task: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.budget, budget);
        let result = task(self);
        self.budget = outer;
        result
    }

    fn renaming(&mut self, moves: usize) -> Substitution {
        Substitution::renaming(&mut self.game.terms, &self.layers[0], &self.layers[moves])
    }

    /// What a proposition says of `p`, said of the position some moves later.
    pub fn later(&mut self, prop: Prop, moves: usize) -> Prop {
        self.renaming(moves).prop(&mut self.game.terms, prop)
    }

    /// By how much a term of `p` grows in some moves.
    pub fn growth(&mut self, num: Num, moves: usize) -> Num {
        let after = self.renaming(moves).num(&mut self.game.terms, num);
        self.game.terms.difference(after, num)
    }

    /// Ranges that hold every solution in which `p` is a position within `radius` and the moves are legal. They are
    /// in the order of a path, unless one is empty.
    pub fn ranges(&self, moves: usize, radius: i64) -> Ranges {
        let mut ranges = self.game.within(radius);
        for (layer, prop) in self.layers[..=moves].iter().zip([self.game.valid, self.legal[0], self.legal[1]]) {
            let hull = self.game.terms.hull(prop, &ranges, layer);
            ranges.retain(|(var, _)| !layer.contains(var));
            ranges.extend(layer.iter().copied().zip(hull));
            if ranges.iter().any(|(_, range)| range.is_empty()) {
                break;
            }
        }
        ranges
    }

    /// All that a question demands of a path, but for its radius.
    pub fn demands(&mut self, question: Question) -> Prop {
        self.game.terms.all([&[self.game.valid], &self.legal[..question.moves], &[question.prop]].concat())
    }

    /// A solver that holds the proposition; `None` if that plainly has no solution in the ranges.
    pub fn solver(&mut self, prop: Prop, ranges: &Ranges) -> Result<Option<Solver>, Stop> {
        let Some(ranges) = self.game.terms.narrowed(prop, ranges) else { return Ok(None) };
        let mut solver = Solver::new(ranges, self.backend);
        solver.assert(&mut self.game.terms, prop)?;
        Ok(Some(solver))
    }

    pub fn answer(&mut self, question: Question) -> Answer {
        self.remembering(question, |prover| prover.answer_by_cases(question))
    }

    /// The answer that `solve` gives, unless the question has one already.
    pub fn remembering(&mut self, question: Question, solve: impl FnMut(&mut Self) -> Answer) -> Answer {
        if let Some(known) = self.answers.get(&question) {
            return Ok(known.clone());
        }
        self.budget.check()?;
        let found = self.with_help(question, solve)?;
        self.answers.insert(question, found.clone());
        Ok(found)
    }

    /// There is no path only if every case is shown to have none.
    fn answer_by_cases(&mut self, question: Question) -> Answer {
        let demands = self.demands(question);
        let ranges = self.ranges(question.moves, question.radius);
        let mut turns = Turns([Method::Simplex, Method::Clauses, Method::Diagrams]);
        for case in self.game.terms.cases(demands, &ranges) {
            let Some(ranges) = self.game.terms.narrowed(case, &ranges) else { continue };
            let mut solvers = Solvers::new(case, ranges);
            let solution = turns.take(self, |prover, method| {
                solvers.solve(method, &mut prover.game.terms, prover.backend, &prover.budget)
            })?;
            if let Some(values) = solution {
                return Ok(Some(self.path_of(&values, question.moves)));
            }
        }
        Ok(None)
    }

    /// Cuts the values of the variables of [`Prover::ranges`] into positions.
    pub fn path_of(&self, values: &[i64], moves: usize) -> Path {
        let width = self.game.p.len();
        (0..=moves).map(|layer| values[layer * width..][..width].to_vec()).collect()
    }

    /// Asks for ever larger ranges, up to that of the question. An error says how far that got.
    pub fn climb(&mut self, question: Question, ask: &mut impl FnMut(&mut Self, Question) -> Answer) -> Answer {
        let has_integers = !self.game.numbers.is_empty();
        if has_integers && self.backend.is_incremental() {
            self.is_simplex_only = true;
            let answer = self.spending(self.budget.rationed(SIMPLEX_WORK), |prover| ask(prover, question));
            self.is_simplex_only = false;
            if answer == Ok(None) {
                return answer;
            }
        }
        let smaller = SMALL_RADII.into_iter().filter(|&radius| has_integers && radius < question.radius);
        let mut cleared = None;
        for radius in smaller.collect_vec() {
            match self.spending(self.budget.rationed(SMALL_WORK), |prover| ask(prover, Question { radius, ..question }))
            {
                Ok(None) => cleared = Some(radius),
                Ok(found) => return Ok(found),
                Err(_) => break,
            }
        }
        ask(self, question).map_err(|stop| match cleared {
            Some(radius) => Stop::Limit(format!("{stop}; it is true for integers up to {radius}")),
            None => stop,
        })
    }

    /// As [`Prover::climb`], and makes an example as small as a little more work allows.
    pub fn search(&mut self, question: Question, mut ask: impl FnMut(&mut Self, Question) -> Answer) -> Check {
        let mut answer = self.climb(question, &mut ask);
        if let Ok(Some(path)) = &mut answer {
            self.spending(self.budget.rationed(SHRINKING_WORK), |prover| prover.shrink(path, question, &mut ask));
        }
        Check::of(question, answer)
    }

    /// Bisects the radius of the path's first position.
    fn shrink(&mut self, path: &mut Path, question: Question, ask: &mut impl FnMut(&mut Self, Question) -> Answer) {
        let mut low = 0;
        while low < self.game.radius(&path[0]) {
            let radius = (low + self.game.radius(&path[0]) - 1) / 2;
            match ask(self, Question { radius, ..question }) {
                Ok(Some(smaller)) => *path = smaller,
                Ok(None) => low = radius + 1,
                Err(_) => break,
            }
        }
    }

    /// Is there such a step from a position within `radius`, after which the conclusion fails?
    pub fn exception(&mut self, step: Step, conclusion: Prop, radius: i64) -> Question {
        let terms = &mut self.game.terms;
        // The conclusion is part of the premise if adding it changes nothing.
        let is_premised = terms.all([step.premise, conclusion]) == step.premise;
        let prop = if is_premised { Prop::FALSE } else { terms.all([step.premise, !conclusion]) };
        Question { prop, moves: step.moves, radius }
    }

    /// That the conclusion holds after every such step from a position within `radius`.
    pub fn always(&mut self, step: Step, conclusion: Prop, radius: i64) -> Check {
        let question = self.exception(step, conclusion, radius);
        self.search(question, Prover::answer)
    }
}
