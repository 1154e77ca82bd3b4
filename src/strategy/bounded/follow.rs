//! Follows every move that a strategy permits and every reply. A start is good if the strategy is never stuck, and all
//! those plays give it the result that it claims. Play that never ends is a draw.

use rustc_hash::FxHashMap;

use super::advice::advise;
use super::caps::Caps;
use super::explore::{Assessment, explore};
use super::graph::{Graph, Node, Reversed, State};
use super::loops::shortest_loop;
use super::pace::Pace;
use super::{Finding, Findings, Starts};
use crate::budget::Stop;
use crate::strategy::game::{Game, Predicate, Worth};
use crate::strategy::{Failure, Reason};

/// A graph of more positions and moves than this is not extended just to find a shorter failing play.
const MAX_SHORTENED_SIZE: usize = 300_000;
const STRATEGY_SIDE: usize = 0;

/// How play fails at this node, for a strategy that claims at least this result.
fn fault(graph: &Graph, node: Node, least: Worth) -> Option<Reason> {
    let result = match graph.state(node) {
        State::Open | State::Listed => return None,
        State::Stuck => return Some(Reason::Stuck),
        State::Ended(worth) if graph.side(node) == STRATEGY_SIDE => worth,
        State::Ended(worth) => worth.reversed(),
    };
    match result {
        _ if result >= least => None,
        Worth::Drawn => Some(Reason::Draws),
        _ => Some(Reason::Loses),
    }
}

/// What each node can lead to. Every move in the graph is one that may be played, so mere reachability decides.
struct Prospects {
    /// The fewest moves to a node with a fault.
    fault: Vec<Option<u32>>,
    /// Whether it can lead to a cycle, where that is a failure.
    may_loop: Vec<bool>,
    /// The fewest moves to a node with moves missing.
    open: Vec<Option<u32>>,
}

impl Prospects {
    fn of(graph: &Graph, least: Worth, pace: &mut Pace) -> Result<Prospects, Stop> {
        let reversed = graph.reversed(pace)?;
        Ok(Prospects {
            fault: reversed.distances(graph.nodes().filter(|&node| fault(graph, node, least).is_some()), pace)?,
            may_loop: match least {
                Worth::Winning => looping(graph, &reversed, pace)?,
                _ => vec![false; graph.nodes().len()],
            },
            open: reversed.distances(graph.nodes().filter(|&node| !graph.is_complete(node)), pace)?,
        })
    }

    fn fails(&self, node: usize) -> bool {
        self.fault[node].is_some() || self.may_loop[node]
    }

    /// Whether no missing move could lead to a fault, or to an earlier one.
    fn is_final(&self, node: usize) -> bool {
        self.open[node].is_none_or(|open| self.fault[node].is_some_and(|fault| fault <= open))
    }

    /// The next node of a shortest play to a fault.
    fn closer(&self, game: &Game, graph: &Graph, node: Node) -> Option<Node> {
        let left = self.fault[node as usize]?.checked_sub(1)?;
        graph.smallest_move(game, node, |to| self.fault[to as usize] == Some(left))
    }
}

/// The nodes that are left when those without moves are taken away again and again. Each of them has a move to another,
/// so it leads to a cycle.
fn looping(graph: &Graph, reversed: &Reversed, pace: &mut Pace) -> Result<Vec<bool>, Stop> {
    let mut moves_left: Vec<u32> = graph.nodes().map(|node| graph.moves(node).len() as u32).collect();
    let mut ends: Vec<Node> = graph.nodes().filter(|&node| moves_left[node as usize] == 0).collect();
    while let Some(end) = ends.pop() {
        pace.take(1 + reversed.sources(end).len())?;
        for &source in reversed.sources(end) {
            moves_left[source as usize] -= 1;
            if moves_left[source as usize] == 0 {
                ends.push(source);
            }
        }
    }
    Ok(moves_left.into_iter().map(|moves| moves > 0).collect())
}

/// Lists the plays that follow the strategy, until the fate of each start is known or a cap is passed.
fn explore_plays(
    game: &mut Game,
    strategy: Predicate,
    least: Worth,
    starts: &Starts,
    caps: Caps,
) -> Result<(Graph, Prospects), Stop> {
    let permitted = game.terms.all([game.legal, strategy.prop]);
    explore(game, &[permitted, game.legal], starts, caps, |graph, pace| {
        let prospects = Prospects::of(graph, least, pace)?;
        let is_large = graph.size() > MAX_SHORTENED_SIZE;
        let is_enough = (0..starts.keys.len()).all(|it| prospects.is_final(it) || (is_large && prospects.fails(it)));
        Ok(Assessment { result: prospects, is_enough })
    })
}

/// How the strategy can be made to fail from one start.
pub struct Downfall {
    pub reason: Reason,
    /// The fewest moves that it takes; for endless play, `u32::MAX`.
    pub length: u32,
    /// The key after the first of them.
    pub next: Option<Vec<i64>>,
}

pub struct Foreseen {
    /// One for each start.
    pub downfalls: Vec<Option<Downfall>>,
    /// Whether the starts without one are known to be good.
    pub is_complete: bool,
}

/// As [`follow`], but it gives the beginning of a failing play for every bad start.
pub fn foresee(
    game: &mut Game,
    strategy: Predicate,
    least: Worth,
    starts: &Starts,
    caps: Caps,
) -> Result<Foreseen, Stop> {
    let (graph, prospects) = explore_plays(game, strategy, least, starts, caps)?;
    let findings = Plays { game, graph: &graph, prospects: &prospects, least }.findings(starts);
    let downfall = |(start, finding): (Node, &Finding)| {
        let &Finding::Bad(reason) = finding else { return None };
        let next = match reason {
            Reason::Endless => shortest_loop(&graph, &prospects.may_loop, start).get(1).copied(),
            _ => prospects.closer(game, &graph, start),
        };
        let length = prospects.fault[start as usize].unwrap_or(u32::MAX);
        Some(Downfall { reason, length, next: next.map(|node| graph.key(node)) })
    };
    Ok(Foreseen {
        downfalls: (0..).zip(&findings).map(downfall).collect(),
        is_complete: !findings.contains(&Finding::Undecided),
    })
}

/// That the strategy gets at least this result, a win or a draw, from each start.
pub(super) fn follow(
    game: &mut Game,
    strategy: Predicate,
    least: Worth,
    starts: &Starts,
    caps: Caps,
) -> Result<Findings, Stop> {
    let (graph, prospects) = explore_plays(game, strategy, least, starts, caps)?;
    let plays = Plays { game, graph: &graph, prospects: &prospects, least };
    let each = plays.findings(starts);
    let mut failure = (0..).zip(&each).find_map(|(start, finding)| match *finding {
        Finding::Bad(reason) => Some(plays.failure(start, reason, strategy.name)),
        _ => None,
    });
    if let Some(failure) = &mut failure {
        failure.advice = advise(game, strategy, least, failure, &starts.leads);
    }
    Ok(Findings { each, failure, shortfall: graph.shortfall })
}

/// Reads failing plays out of a graph.
struct Plays<'a> {
    game: &'a Game<'a>,
    graph: &'a Graph,
    prospects: &'a Prospects,
    least: Worth,
}

impl Plays<'_> {
    fn findings(&self, starts: &Starts) -> Vec<Finding> {
        let prospects = self.prospects;
        let mut reasons = FxHashMap::default();
        let finding = |start: usize| match prospects.fault[start] {
            Some(_) => Finding::Bad(self.reason(start as Node, &mut reasons)),
            None if prospects.may_loop[start] => Finding::Bad(Reason::Endless),
            None if prospects.open[start].is_some() => Finding::Undecided,
            None => Finding::Good,
        };
        (0..starts.keys.len()).map(finding).collect()
    }

    /// Why the shortest play to a fault fails. Plays merge, so each node's reason is remembered.
    fn reason(&self, start: Node, known: &mut FxHashMap<Node, Reason>) -> Reason {
        let mut way = Vec::new();
        let mut node = start;
        let reason = loop {
            if let Some(&reason) = known.get(&node) {
                break reason;
            }
            way.push(node);
            match self.prospects.closer(self.game, self.graph, node) {
                Some(next) => node = next,
                None => break fault(self.graph, node, self.least).expect("the way ends at a fault"),
            }
        };
        known.extend(way.into_iter().map(|node| (node, reason)));
        reason
    }

    fn failure(&self, start: Node, reason: Reason, strategy: &str) -> Failure {
        let Plays { game, graph, prospects, .. } = *self;
        let nodes = match reason {
            Reason::Endless => shortest_loop(graph, &prospects.may_loop, start),
            _ => std::iter::successors(Some(start), |&node| prospects.closer(game, graph, node)).collect(),
        };
        let (&last, earlier) = nodes.split_last().expect("a play has a start");
        let explanation = match reason {
            Reason::Endless => "the position repeats, so play can go on for ever".to_owned(),
            Reason::Stuck => format!("there are legal moves, but `{strategy}` permits none"),
            Reason::Draws => "there is no legal move, and the game is a draw".to_owned(),
            _ if graph.side(last) == STRATEGY_SIDE => "the strategy has no legal move, and loses".to_owned(),
            _ => "the opponent has no legal move, and wins".to_owned(),
        };
        let play = nodes.iter().map(|&node| game.show(&graph.key(node))).collect();
        let loop_to = earlier.iter().position(|&node| node == last);
        Failure { loop_to, grid: game.grid(&graph.key(last)), ..Failure::new(reason, play, explanation) }
    }
}
