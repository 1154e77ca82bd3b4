//! Who wins at each position of a graph with one side, by working back from the ends of play (retrograde analysis).
//!
//! A position is a win if some move leads to a loss, and a loss if every move leads to a win. One that is never found to
//! be either is a draw: best play from it ends in a draw, or never ends.

use std::collections::VecDeque;

use super::graph::{Graph, Node, Reversed, State};
use super::pace::Pace;
use crate::budget::Stop;
use crate::strategy::game::{Game, Worth};

/// Stands for no length, in half the room that an `Option` takes.
const NEVER: u32 = u32::MAX;

/// For each node that the player to move wins or loses, the number of moves that best play then takes.
struct Lengths {
    win: Vec<u32>,
    loss: Vec<u32>,
}

/// What to make of a node some of whose moves may be missing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Missing {
    /// It is a win only by a known move, and never a loss. What follows holds whatever the missing moves are.
    Distrusted,
    /// It counts as a win, and also as a loss unless a known move saves it. What does not follow even so is false
    /// whatever the missing moves are.
    Hoped,
}

pub struct Values {
    certain: Lengths,
    /// `None` if no move is missing.
    possible: Option<Lengths>,
}

/// The queue holds its nodes in the order of their lengths. So a win is found by its shortest way, and a loss only when
/// its longest way has been.
fn work_back(graph: &Graph, reversed: &Reversed, missing: Missing, pace: &mut Pace) -> Result<Lengths, Stop> {
    let count = graph.nodes().len();
    let mut lengths = Lengths { win: vec![NEVER; count], loss: vec![NEVER; count] };
    // For each node, how many of its moves are not yet known to lead to a win for the other player.
    let mut unrefuted = Vec::with_capacity(count);
    let mut queue = VecDeque::new();
    for node in graph.nodes() {
        pace.take(1)?;
        let state = graph.state(node);
        let is_hoped = state == State::Open && missing == Missing::Hoped;
        let has_unknown_escape = state == State::Open && missing == Missing::Distrusted;
        unrefuted.push(graph.moves(node).len() as u32 + u32::from(has_unknown_escape));
        if state == State::Ended(Worth::Winning) || is_hoped {
            lengths.win[node as usize] = 0;
            queue.push_back((node, Worth::Winning));
        }
        if state == State::Ended(Worth::Losing) || (is_hoped && graph.moves(node).is_empty()) {
            lengths.loss[node as usize] = 0;
            queue.push_back((node, Worth::Losing));
        }
    }
    while let Some((node, worth)) = queue.pop_front() {
        let sources = reversed.sources(node);
        pace.take(1 + sources.len())?;
        for &source in sources {
            let index = source as usize;
            if worth == Worth::Winning {
                unrefuted[index] -= 1;
                if unrefuted[index] == 0 {
                    lengths.loss[index] = lengths.win[node as usize] + 1;
                    queue.push_back((source, Worth::Losing));
                }
            } else if lengths.win[index] == NEVER {
                lengths.win[index] = lengths.loss[node as usize] + 1;
                queue.push_back((source, Worth::Winning));
            }
        }
    }
    Ok(lengths)
}

impl Values {
    pub fn of(graph: &Graph, pace: &mut Pace) -> Result<Values, Stop> {
        let reversed = graph.reversed(pace)?;
        let certain = work_back(graph, &reversed, Missing::Distrusted, pace)?;
        let possible = match graph.nodes().all(|node| graph.is_complete(node)) {
            true => None,
            false => Some(work_back(graph, &reversed, Missing::Hoped, pace)?),
        };
        Ok(Values { certain, possible })
    }

    /// Whether the node has a length of this kind, if that is known.
    fn has(&self, node: Node, kind: fn(&Lengths) -> &[u32]) -> Option<bool> {
        // A node that was added later has no entry, and nothing is known of it.
        let has_length = |lengths: &Lengths| kind(lengths).get(node as usize).map(|&length| length != NEVER);
        let is_certain = has_length(&self.certain)?;
        let is_possible = self.possible.as_ref().map_or(Some(is_certain), has_length)?;
        (is_certain == is_possible).then_some(is_certain)
    }

    /// Whether the player to move can force a win, if that is known.
    pub fn wins(&self, node: Node) -> Option<bool> {
        self.has(node, |lengths| &lengths.win)
    }

    /// Whether the other player can, if that is known.
    pub fn loses(&self, node: Node) -> Option<bool> {
        self.has(node, |lengths| &lengths.loss)
    }

    pub fn worth(&self, node: Node) -> Option<Worth> {
        match (self.wins(node), self.loses(node)) {
            (Some(true), _) => Some(Worth::Winning),
            (_, Some(true)) => Some(Worth::Losing),
            (Some(false), Some(false)) => Some(Worth::Drawn),
            _ => None,
        }
    }

    /// Whether the node is worth just this, if that is known. It may be when the worth itself is not.
    pub fn is_worth(&self, node: Node, worth: Worth) -> Option<bool> {
        match worth {
            Worth::Winning => self.wins(node),
            Worth::Losing => self.loses(node),
            Worth::Drawn => self.worth(node).map(|known| known == Worth::Drawn),
        }
    }

    /// How many moves a win or a loss takes, if the winner hurries and the loser delays. Where moves are missing, the
    /// winner may have a quicker way.
    pub fn length(&self, node: Node) -> Option<u32> {
        let Lengths { win, loss } = &self.certain;
        let length = *win.get(node as usize)?.min(&loss[node as usize]);
        (length != NEVER).then_some(length)
    }

    /// The move that wins soonest, loses latest, or keeps a draw.
    pub fn best_move(&self, game: &Game, graph: &Graph, node: Node) -> Option<Node> {
        let left_to_other = self.worth(node).unwrap_or(Worth::Drawn).reversed();
        let moves_left = self.length(node).map(|length| length.wrapping_sub(1));
        graph.smallest_move(game, node, |to| self.worth(to) == Some(left_to_other) && self.length(to) == moves_left)
    }
}
