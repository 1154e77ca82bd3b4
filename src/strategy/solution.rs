//! Solves one position of a game: its outcome, and what each move from it is worth.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::Itertools;

use super::bounded::{self, Caps, Node, Solved, Starts};
use super::game::{Fields, Game, Role, Setup, Worth};
use super::grid::Grid;
use super::logic::{Interval, Prop};
use super::{Halt, Position, Study, study};
use crate::budget::{Budget, Stop};
use crate::model::Model;
use crate::source::{Code, Diagnostic};

const START: Node = 0;
/// The most moves that a solution lists. The best come first.
const MAX_MOVES: usize = 2000;
/// Enough solutions to tell one position from several, though the search may list one many times.
const MAX_CANDIDATES: usize = 200;

/// How the user picks a position.
#[derive(Clone, Debug)]
pub enum Start {
    /// The only one that meets the predicate, if there is one, and has these integers, if there are some.
    Described { from: Option<String>, integers: Vec<i64> },
    /// By its [`Position::key`].
    Key(Vec<i64>),
    /// By its [`Position::fields`].
    Fields(Fields),
}

impl Start {
    pub(super) fn key(&self, game: &mut Game) -> Result<Vec<i64>, Halt> {
        match self {
            Start::Described { from, integers } => only_position(game, from.as_deref(), integers),
            Start::Key(key) => Ok(game.checked(key)?.to_vec()),
            Start::Fields(fields) => game.locate(fields),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub position: Position,
    pub grid: Option<Grid>,
    /// For the player to move.
    pub worth: Worth,
    /// The number of moves in best play; `None` for a draw.
    pub length: Option<u32>,
    /// The best first: the quickest win, or the slowest loss.
    pub moves: Vec<RatedMove>,
    /// Whether some legal moves are missing.
    pub is_partial: bool,
    /// How many positions were listed.
    pub positions: usize,
    pub grundy: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct RatedMove {
    pub to: Position,
    /// For the player who makes it; `None` if that is not known.
    pub worth: Option<Worth>,
    /// The number of moves in best play, with this one.
    pub length: Option<u32>,
}

impl Solution {
    /// The legal moves, in an order that does not give away which are good.
    pub fn menu(&self) -> Vec<&Position> {
        let targets = self.moves.iter().map(|rated| &rated.to);
        targets.sorted_by_cached_key(|to| reading_order(&self.position.key, to.key.clone())).collect()
    }

    /// The moves that keep the outcome.
    pub fn best_moves(&self) -> impl Iterator<Item = &RatedMove> {
        self.moves.iter().filter(|rated| rated.worth == Some(self.worth))
    }

    /// The computer's move: one of the best with this probability, and otherwise any. `None` if the game is over.
    pub fn choose(&self, share_of_best: f64, rng: &mut Rng) -> Option<&RatedMove> {
        let best = self.moves.first()?;
        // The quickest win is needed, since a move that merely keeps the win may go round in a cycle.
        let is_as_good = |rated: &&RatedMove| (rated.worth, rated.length) == (best.worth, best.length);
        let plays_well = rng.f64() < share_of_best;
        let choices = if plays_well { self.moves.iter().take_while(is_as_good).count() } else { self.moves.len() };
        self.moves.get(rng.u32(..choices as u32) as usize)
    }
}

/// An error means that the model is no game, or that `start` does not pick one position. The Grundy value takes longer,
/// so it comes on request.
pub fn solve(
    model: &Model,
    setup: &Setup,
    start: &Start,
    wants_grundy: bool,
    budget: &Budget,
) -> Result<Study<Solution>, Diagnostic> {
    let asked = match start {
        Start::Described { from: Some(from), .. } => vec![from.as_str()],
        _ => Vec::new(),
    };
    study(model, setup, &asked, budget, |game| {
        let starts = Starts { keys: vec![start.key(game)?], shortfall: None, leads: Vec::new() };
        let solved = bounded::solve(game, &starts, Caps::FULL)?;
        let mut solution = solution(game, &solved)?;
        if wants_grundy && game.ending.is_normal() {
            solution.grundy = solved.grundy_values(budget)?[START as usize];
        }
        Ok(solution)
    })
}

fn solution(game: &Game, solved: &Solved) -> Result<Solution, Stop> {
    let Solved { graph, values } = solved;
    let Some(worth) = values.worth(START) else {
        game.budget.check()?;
        return Err(Stop::Limit(graph.shortfall.clone().unwrap_or_else(|| "the outcome is not known".to_owned())));
    };
    let key = graph.key(START);
    let preference = |&&to: &&Node| {
        let length = i64::from(values.length(to).unwrap_or(0));
        let worth = values.worth(to).map(Worth::reversed);
        let haste = if worth == Some(Worth::Winning) { length } else { -length };
        // A move of unknown worth comes last.
        (Reverse(worth), haste, reading_order(&key, graph.key(to)))
    };
    let rated = |&to: &Node| RatedMove {
        to: game.show(&graph.key(to)),
        worth: values.worth(to).map(Worth::reversed),
        length: values.length(to).map(|length| length + 1),
    };
    let moves = graph.moves(START);
    Ok(Solution {
        position: game.show(&key),
        grid: game.grid(&key),
        worth,
        length: values.length(START),
        moves: moves.iter().sorted_by_cached_key(preference).take(MAX_MOVES).map(rated).collect(),
        is_partial: moves.len() > MAX_MOVES || !graph.is_complete(START),
        positions: graph.nodes().len(),
        grundy: None,
    })
}

/// Orders moves by the first place that they change, so that those on a board come in the order of its cells.
fn reading_order(from: &[i64], to: Vec<i64>) -> impl Ord + use<> {
    (from.iter().zip(&to).position(|(old, new)| old != new), to)
}

fn only_position(game: &mut Game, from: Option<&str>, integers: &[i64]) -> Result<Vec<i64>, Halt> {
    let from = from.map(|name| game.predicate(name, Role::Property)).transpose()?;
    let names = game.integer_names();
    if !integers.is_empty() && integers.len() != names.len() {
        let message = match names.len() {
            0 => "a position of this game has no integers".to_owned(),
            _ => format!("a position of this game needs a number for each of: {}", names.join(", ")),
        };
        return Err(Diagnostic::error(Code::NoPosition, message).into());
    }
    let mut demands = vec![game.valid, from.map_or(Prop::TRUE, |from| from.prop)];
    for (var, &value) in game.integers(&game.p).into_iter().zip(integers) {
        let num = game.terms.var(var);
        demands.push(game.terms.within(num, Interval::point(value)));
    }
    let wanted = game.terms.all(demands);
    let listing = game.terms.list_near(wanted, &[], (&game.p, &game.integers(&game.p)), MAX_CANDIDATES);
    game.budget.check()?;

    let equations = names.iter().zip(integers).map(|(name, value)| format!("{name} = {value}"));
    let described = from.iter().map(|from| format!("`{}`", from.name)).chain(equations).join(" and ");
    let described = if described.is_empty() { "`valid`".to_owned() } else { described };
    let error = match &game.sorted(listing.rows())[..] {
        [first, second, ..] => {
            let [first, second] = [first, second].map(|key| game.show(key).text);
            Diagnostic::error(Code::BadClaim, format!("more than one position meets {described}"))
                .hint(format!("one is {first}, and another is {second}"))
                .hint("`--from` must name a predicate that says what each field is")
        }
        _ if listing.gap.is_some() => {
            return Err(Stop::Limit(format!("the positions that meet {described} could not be worked out")).into());
        }
        [only] => return Ok(only.clone()),
        [] => Diagnostic::error(Code::NoPosition, format!("no position meets {described}")),
    };
    Err(error.at(from.map_or(game.valid_span, |from| game.model[from.id].span)).into())
}
