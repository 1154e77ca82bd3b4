//! Limits on the size of a graph, for a verdict and for lesser searches.

use crate::strategy::game::Game;

/// The most integers that the keys of all starts may hold together.
const MAX_START_VALUES: usize = 16_000_000;

#[derive(Clone, Copy)]
pub struct Caps {
    starts: usize,
    pub(super) positions: usize,
    /// On positions with an integer larger than any start's, in a game that may have infinitely many.
    pub(super) outside: usize,
    pub(super) moves: usize,
    /// On the moves from one position.
    pub(super) branching: usize,
    /// On positions whose moves could not be worked out, each of which has used up a search.
    pub(super) undecided: usize,
    /// When to try compiling the rules. A try costs time, so it waits until the search has shown itself to be long.
    pub(super) compilations: &'static [Compilation],
}

#[derive(Clone, Copy)]
pub(super) struct Compilation {
    /// How many positions are searched first.
    pub after: usize,
    pub branches: usize,
    /// The latest kind of game for which it is tried.
    pub kind: GameKind,
}

/// A search lists a whole run of integers in one step, but has to try sets one by one. So compiling gains most for the
/// first kind, and least for the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GameKind {
    WithoutIntegers,
    Finite,
    Any,
}

impl Caps {
    pub const FULL: Caps = Caps {
        starts: 2_000_000,
        positions: 16_000_000,
        outside: 500_000,
        moves: 100_000_000,
        branching: 1_000_000,
        undecided: 20,
        compilations: &[
            Compilation { after: 0, branches: 400, kind: GameKind::WithoutIntegers },
            Compilation { after: 64, branches: 200, kind: GameKind::Finite },
            Compilation { after: 4_000, branches: 1_000, kind: GameKind::Any },
        ],
    };
    /// For a search that only adds to an answer.
    pub const SIDE: Caps = Caps {
        starts: 20_000,
        positions: 40_000,
        outside: 5_000,
        moves: 2_000_000,
        branching: 5_000,
        undecided: 2,
        compilations: &[
            Compilation { after: 20, branches: 200, kind: GameKind::WithoutIntegers },
            Compilation { after: 1_000, branches: 200, kind: GameKind::Finite },
        ],
    };
    /// For a first look.
    pub const GLANCE: Caps = Caps {
        starts: 2_000,
        positions: 4_000,
        outside: 500,
        moves: 100_000,
        branching: 500,
        undecided: 1,
        compilations: &[Compilation { after: 100, branches: 200, kind: GameKind::WithoutIntegers }],
    };
    #[cfg(test)]
    pub const COMPILED: Caps =
        Caps { compilations: &[Compilation { after: 0, branches: 1_000, kind: GameKind::Any }], ..Caps::FULL };

    pub(super) fn most_starts(self, game: &Game) -> usize {
        self.starts.min(MAX_START_VALUES / (game.p.len() + 1))
    }
}
