//! One attempt at a proof: the obligations so far, and any refutation that their counterexamples gave.

use strum::{EnumIter, IntoStaticStr};

use super::Switches;
use super::ask::{Check, Finding, Path, Prover};
use crate::strategy::bounded::{self, Caps, Starts};
use crate::strategy::claim::Goal;
use crate::strategy::{Failure, Obligation, Standing};

/// Play from within this of zero is quick to follow.
const NEAR: i64 = 100;

/// The kinds of obligation. docs/verify.md explains each under its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    InvariantStarts,
    MoveExists,
    InvariantRestored,
    StrategyReaches,
    EndsAsClaimed,
    PlayEnds,
    StaysInRange,
    ShortPlay,
}

/// An obligation, and how it fared.
pub struct Entry {
    pub kind: Kind,
    pub obligation: Obligation,
}

pub struct Attempt<'a> {
    goal: Goal<'a>,
    pub switches: Switches,
    pub entries: Vec<Entry>,
    /// Once there is one, no more obligations are tried.
    pub refutation: Option<Failure>,
    /// Whether every obligation of the proof was tried.
    pub is_complete: bool,
    /// Whether the strategy that came with a classification is proved along with it.
    pub helper_wins: bool,
}

impl<'a> Attempt<'a> {
    pub fn new(goal: Goal<'a>, switches: Switches) -> Attempt<'a> {
        Attempt { goal, switches, entries: Vec::new(), refutation: None, is_complete: false, helper_wins: false }
    }

    pub fn is_proof(&self) -> bool {
        self.is_complete && self.refutation.is_none() && self.first_open().is_none()
    }

    /// Whether no more obligations are to be tried.
    pub fn is_over(&self) -> bool {
        self.refutation.is_some() || (!self.switches.persists && self.first_open().is_some())
    }

    pub fn first_open(&self) -> Option<&Obligation> {
        self.entries.iter().map(|entry| &entry.obligation).find(|obligation| obligation.standing != Standing::Proved)
    }

    pub fn obligations(&self) -> Vec<Obligation> {
        self.entries.iter().map(|entry| entry.obligation.clone()).collect()
    }

    /// Notes how an obligation fared, and plays from its counterexample, which is returned.
    pub fn record(&mut self, prover: &mut Prover<'_, 'a>, kind: Kind, statement: String, check: Check) -> Option<Path> {
        if self.switches.omits(kind) {
            return None;
        }
        let (standing, path) = match check.finding {
            Finding::Proved => (Standing::Proved, None),
            Finding::Fails(path) => (Standing::Fails, Some(path)),
            Finding::Unknown => (Standing::Unknown, None),
        };
        let example = path.iter().flatten().map(|key| prover.game.show(key)).collect();
        let obligation =
            Obligation { name: kind.into(), statement, standing, detail: check.detail, example, script: None };
        match check.question {
            Some(question) => prover.questions.insert(obligation.statement.clone(), question),
            None => prover.questions.remove(&obligation.statement),
        };
        self.entries.push(Entry { kind, obligation });
        // A step out of the range is no sign that the claim is false there.
        if let Some(path) = &path
            && kind != Kind::StaysInRange
        {
            // A classification can mostly be refuted by an argument, for which long play from far out need not wait.
            let is_far = prover.game.radius(&path[0]) > NEAR;
            let has_argument = matches!(self.goal, Goal::Losing { .. });
            self.play_along(prover, path, if is_far && has_argument { Caps::GLANCE } else { Caps::SIDE });
        }
        path
    }

    /// Looks for a refuting play from the starts on a path, unless there is a refutation already.
    pub fn play_along(&mut self, prover: &mut Prover<'_, 'a>, path: &Path, caps: Caps) {
        if !self.switches.plays || self.refutation.is_some() {
            return;
        }
        let game = &mut *prover.game;
        let starts = path.iter().filter(|key| game.meets(self.goal.start(), key) == Ok(true));
        let keys = game.sorted(starts.map(Vec::as_slice));
        let starts = Starts { keys, shortfall: None, leads: path.clone() };
        self.refutation = bounded::examine(game, self.goal, &starts, caps).ok().and_then(|outcome| outcome.failure);
    }
}
