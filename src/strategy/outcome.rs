//! What came of a claim. Sentences here start in lower case and have no full stop.

use serde::Serialize;

use super::game::{EndRule, Position, SignatureScope};
use super::grid::Grid;
use crate::source::Diagnostic;

/// Ordered from the best news to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ClaimVerdict"))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Proved,
    Holds,
    Unknown,
    Fails,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// There are legal moves, and the strategy permits none.
    Stuck,
    /// Play ends, and the strategy has lost.
    Loses,
    /// Play ends in a draw, where a win was claimed.
    Draws,
    Endless,
    Misclassified,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Player {
    Strategy,
    Opponent,
    First,
    Second,
}

/// A play that refutes a claim.
#[derive(Clone, Debug)]
pub struct Failure {
    pub reason: Reason,
    /// From the start on.
    pub play: Vec<Position>,
    /// In an endless play, the index of the position that the last one repeats.
    pub loop_to: Option<usize>,
    /// The last position, if it is a board of cells.
    pub grid: Option<Grid>,
    /// The first positions, if they are boards of cells.
    pub grids: Vec<Grid>,
    pub explanation: String,
    /// What the strategy should have done, at the line that kept it from doing so.
    pub advice: Option<Diagnostic>,
}

impl Failure {
    pub fn new(reason: Reason, play: Vec<Position>, explanation: impl Into<String>) -> Failure {
        Failure {
            reason,
            play,
            loop_to: None,
            grid: None,
            grids: Vec::new(),
            explanation: explanation.into(),
            advice: None,
        }
    }

    /// Who is to move at a position of the play.
    pub fn mover(&self, index: usize) -> Player {
        match self.reason {
            Reason::Misclassified => [Player::First, Player::Second][index % 2],
            _ => [Player::Strategy, Player::Opponent][index % 2],
        }
    }
}

/// How the starts fared.
#[derive(Clone, Debug, Default)]
pub struct Census {
    pub starts: usize,
    /// Whether the range holds starts that were not listed.
    pub is_partial: bool,
    pub failing: usize,
    pub undecided: usize,
    /// The smallest failing starts.
    pub first_failing: Vec<(Position, Reason)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Proved,
    /// It has a counterexample, which need not refute the claim.
    Fails,
    Unknown,
}

/// One step of a proof.
#[derive(Clone, Debug)]
pub struct Obligation {
    /// A stable name, such as `move-exists`.
    pub name: &'static str,
    pub statement: String,
    pub standing: Standing,
    /// How it was proved, or why it was not.
    pub detail: Option<String>,
    /// The position at which it fails, and the moves from there.
    pub example: Vec<Position>,
    /// As SMT-LIB, if that was asked for and it is a single question.
    pub script: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub claim: String,
    pub verdict: Verdict,
    /// The verdict is about the starts whose integers lie this near to zero. `None` if it is about all.
    pub range: Option<i64>,
    pub failure: Option<Failure>,
    /// Why the verdict is `unknown`.
    pub doubt: Option<String>,
    pub census: Option<Census>,
    pub obligations: Vec<Obligation>,
    pub notes: Vec<Diagnostic>,
}

impl Outcome {
    pub(super) fn new(verdict: Verdict) -> Outcome {
        Outcome {
            claim: String::new(),
            verdict,
            range: None,
            failure: None,
            doubt: None,
            census: None,
            obligations: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(super) fn unknown(why: impl ToString) -> Outcome {
        Outcome { doubt: Some(why.to_string()), ..Outcome::new(Verdict::Unknown) }
    }

    pub(super) fn fails(failure: Failure) -> Outcome {
        Outcome { failure: Some(failure), ..Outcome::new(Verdict::Fails) }
    }
}

/// What an answer rests on, beside `valid` and `move`.
#[derive(Clone, Debug)]
pub struct Rules {
    pub ending: EndRule,
    pub scopes: Vec<SignatureScope>,
}

#[derive(Clone, Debug)]
pub struct Verification {
    /// One for each part of the claim; never empty.
    pub outcomes: Vec<Outcome>,
    /// `None` if the work was stopped before the game had been read.
    pub rules: Option<Rules>,
    /// Signs that the game is not the one that was meant.
    pub warnings: Vec<Diagnostic>,
}

impl Verification {
    /// The first outcome with the worst verdict.
    pub fn worst(&self) -> &Outcome {
        self.outcomes.iter().rev().max_by_key(|outcome| outcome.verdict).expect("a claim has a part")
    }
}
