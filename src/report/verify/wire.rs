//! The JSON form of a verification, and what all answers about a game share. A field may be added, but none may go or
//! change.

use serde::Serialize;

use crate::report::json::{self, diagnostics};
use crate::source::{Diagnostic, Sources};
use crate::strategy::{self, EndRule, Grid, Player, Position, Reason, Rules, SignatureScope, Standing, Verdict};

/// An answer about the game in a file, with the rules that it used.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(concrete(T = Verified)))]
pub struct About<T> {
    file: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    answer: T,
    rule: Option<Rule>,
    scopes: Vec<SignatureScope>,
    diagnostics: Vec<json::Diagnostic>,
}

/// What a position without a move is worth.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Rule {
    text: String,
    #[serde(flatten)]
    names: EndRule,
}

pub fn about<T>(sources: &Sources, all: &[Diagnostic], rules: Option<&Rules>, answer: T) -> About<T> {
    About {
        file: sources.files().next().map(|file| file.name.clone()),
        answer,
        rule: rules.map(|rules| Rule { text: rules.ending.to_string(), names: rules.ending.clone() }),
        scopes: rules.map(|rules| rules.scopes.clone()).unwrap_or_default(),
        diagnostics: diagnostics(sources, all, None),
    }
}

pub type Report = About<Verified>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Verified {
    Decided {
        #[serde(flatten)]
        worst: Box<Outcome>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        claims: Vec<Outcome>,
    },
    Refused {
        verdict: &'static str,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Decision"))]
pub struct Outcome {
    claim: String,
    verdict: Verdict,
    reason: Option<Reason>,
    explanation: Option<String>,
    range: Option<i64>,
    play: Vec<Step>,
    loop_to: Option<usize>,
    grid: Option<Grid>,
    advice: Option<json::Diagnostic>,
    starts: Option<Census>,
    obligations: Vec<Obligation>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PlayStep"))]
struct Step {
    #[serde(flatten)]
    position: Position,
    to_move: Player,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Census {
    count: usize,
    complete: bool,
    failing: usize,
    undecided: usize,
    first_failing: Vec<FailingStart>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FailingStart {
    #[serde(flatten)]
    position: Position,
    reason: Reason,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Obligation {
    name: &'static str,
    statement: String,
    verdict: Standing,
    detail: Option<String>,
    example: Vec<Position>,
}

/// The fields of the claim that fared worst, and all under `claims` if there are several. Without a
/// verification, the verdict is `error`.
pub fn json(sources: &Sources, of_file: &[Diagnostic], verification: Option<&strategy::Verification>) -> Report {
    let Some(verification) = verification else {
        return about(sources, of_file, None, Verified::Refused { verdict: "error" });
    };
    let outcomes = &verification.outcomes;
    let several = if outcomes.len() > 1 { &outcomes[..] } else { &[] };
    let decided = Verified::Decided {
        worst: Box::new(outcome(sources, verification.worst())),
        claims: several.iter().map(|it| outcome(sources, it)).collect(),
    };
    let notes = outcomes.iter().flat_map(|outcome| &outcome.notes);
    let all: Vec<Diagnostic> = of_file.iter().chain(&verification.warnings).chain(notes).cloned().collect();
    about(sources, &all, verification.rules.as_ref(), decided)
}

fn outcome(sources: &Sources, outcome: &strategy::Outcome) -> Outcome {
    let failure = outcome.failure.as_ref();
    Outcome {
        claim: outcome.claim.clone(),
        verdict: outcome.verdict,
        reason: failure.map(|it| it.reason),
        explanation: failure.map(|it| &it.explanation).or(outcome.doubt.as_ref()).cloned(),
        range: outcome.range,
        play: failure.map_or(Vec::new(), play),
        loop_to: failure.and_then(|it| it.loop_to),
        grid: failure.and_then(|it| it.grid.clone()),
        advice: failure.and_then(|it| diagnostics(sources, it.advice.as_slice(), None).pop()),
        starts: outcome.census.as_ref().map(census),
        obligations: outcome.obligations.iter().map(obligation).collect(),
    }
}

fn play(failure: &strategy::Failure) -> Vec<Step> {
    let step =
        |(index, position): (usize, &Position)| Step { position: position.clone(), to_move: failure.mover(index) };
    failure.play.iter().enumerate().map(step).collect()
}

fn census(census: &strategy::Census) -> Census {
    let first = census.first_failing.iter().cloned().map(|(position, reason)| FailingStart { position, reason });
    Census {
        count: census.starts,
        complete: !census.is_partial,
        failing: census.failing,
        undecided: census.undecided,
        first_failing: first.collect(),
    }
}

pub fn obligation(obligation: &strategy::Obligation) -> Obligation {
    Obligation {
        name: obligation.name,
        statement: obligation.statement.clone(),
        verdict: obligation.standing,
        detail: obligation.detail.clone(),
        example: obligation.example.clone(),
    }
}
