//! What came of a check that was read as a game. Sentences here start in lower case and have no full stop.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::source::Diagnostic;
use crate::strategy::{Grid, Obligation, Player, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "CheckFault"))]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// The rules allow a move, and the strategy permits none.
    Stuck,
    /// The premise forbids a legal reply.
    BindsOpponent,
    Loses,
}

/// One state of a play.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "CheckState"))]
pub struct State {
    /// A number or a name for a single value, and a list for a set or a relation.
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub position: Map<String, Value>,
    /// As in `rows = 3, cols = 5`.
    pub text: String,
    /// The fields of the move that led here, in a model that has a signature of moves.
    #[serde(rename = "move")]
    pub reached_by: Option<String>,
    pub to_move: Player,
    /// If the state is a board of cells.
    #[serde(skip)]
    pub grid: Option<Grid>,
}

/// A shortest play that refutes the claim.
#[derive(Clone, Debug)]
pub struct Refutation {
    pub fault: Fault,
    /// What the facts leave open, and no move changes.
    pub setting: Option<String>,
    /// From the start on.
    pub play: Vec<State>,
    /// In an endless play, the index of the state that the last one repeats.
    pub loop_to: Option<usize>,
    pub explanation: String,
    /// At the line to blame.
    pub blame: Diagnostic,
}

impl Refutation {
    /// For each line of the play, who has moved and what the state is then. The first halves have one width.
    pub fn lines(&self) -> Vec<(String, String)> {
        let mut lines = Vec::new();
        lines.extend(self.setting.clone().map(|setting| ("with".to_owned(), setting)));
        lines.extend(self.play.first().map(|start| ("start at".to_owned(), start.text.clone())));
        for (index, (before, state)) in self.play.iter().tuple_windows().enumerate() {
            let mover = if before.to_move == Player::Strategy { "strategy" } else { "opponent" };
            let by = state.reached_by.as_ref().map(|fields| format!("  ({fields})")).unwrap_or_default();
            lines.push((format!("{}. the {mover} moves to", index + 1), format!("{}{by}", state.text)));
        }
        let width = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        lines.into_iter().map(|(label, text)| (format!("{label:width$}"), text)).collect()
    }
}

/// How the check was read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "CheckReading"))]
pub struct Reading {
    /// The premises that were taken as rules, beside the facts.
    pub rules: Vec<String>,
    pub start: Vec<String>,
    pub strategy: Vec<String>,
    pub goal: String,
    /// Says when the strategy's side is to move.
    pub turn: String,
    /// The most moves that the scope has room for.
    pub moves: usize,
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    /// `None` if the check could not be read as a game.
    pub reading: Option<Reading>,
    pub refutation: Option<Refutation>,
    /// Whether the strategy wins within the scope, whatever the verdict beyond it.
    pub holds_in_scope: bool,
    /// Whether the end of the scope cuts off some play that follows the strategy.
    pub is_cut_off: bool,
    /// Why the verdict is `unknown`, or why there is no derived game.
    pub doubt: Option<Diagnostic>,
    /// A proof covers the starts whose integers lie this near to zero. `None` if it covers all.
    pub range: Option<i64>,
    pub obligations: Vec<Obligation>,
    /// The derived game, as Alloy.
    pub game: Option<String>,
}

impl Default for Ruling {
    fn default() -> Ruling {
        Ruling {
            verdict: Verdict::Unknown,
            reading: None,
            refutation: None,
            holds_in_scope: false,
            is_cut_off: false,
            doubt: None,
            range: None,
            obligations: Vec::new(),
            game: None,
        }
    }
}
