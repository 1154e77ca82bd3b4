//! The routes about a model that is a game: deciding a claim, and single turns against its strategy.

use serde::{Deserialize, Serialize};

use super::models::{Draft, Models};
use super::reply::{Refusal, Reply, Status};
use crate::budget::{Cancel, Instant};
use crate::report::{self, json};
use crate::source::Diagnostic;
use crate::strategy::{self, Claim, Induction, Method, Position};

/// How many starts the page offers to play from.
const MAX_STARTS: usize = 400;

/// The options of `temper verify`. Without `up_to`, the claim is to be proved.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Verify {
    #[serde(flatten)]
    draft: Draft,
    strategy: Option<String>,
    from: Option<String>,
    losing: Option<String>,
    winning: Option<String>,
    invariant: Option<String>,
    measure: Option<String>,
    up_to: Option<u32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Starts {
    #[serde(flatten)]
    draft: Draft,
    from: Option<String>,
    up_to: u32,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TurnRequest"))]
pub struct Turn {
    #[serde(flatten)]
    draft: Draft,
    strategy: String,
    key: Vec<i64>,
}

/// The JSON of `temper verify`, with what its text adds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Verification"))]
pub struct Verified {
    #[serde(flatten)]
    report: report::verify::Report,
    coverage: Option<String>,
    seconds: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Turn"))]
pub struct TurnTaken {
    #[serde(flatten)]
    turn: strategy::Turn,
    ruled_out_by: Option<json::Place>,
}

fn refused(error: Diagnostic) -> Refusal {
    Status::BadRequest.because(error.message)
}

impl Models {
    pub fn verify(&self, asked: Verify, cancel: &Cancel) -> Reply<Verified> {
        let Verify { draft, strategy, from, losing, winning, invariant, measure, up_to } = asked;
        let claim = Claim { strategy, from, losing, winning, ..Claim::default() };
        let method = match up_to {
            Some(radius) => Method::UpTo(radius),
            None => Method::Prove(Induction { invariant, measure, ..Induction::default() }),
        };
        self.solve(&draft, cancel, |service, model| {
            let start = Instant::now();
            let found = service.verify(&model, &claim, method);
            let seconds = start.elapsed().as_secs_f64();
            let error = found.as_ref().err().cloned();
            let report = report::verify::json(&model.sources, error.as_slice(), found.as_ref().ok());
            let coverage = found.ok().map(|found| report::verify::coverage(found.worst()));
            Ok(Verified { report, coverage, seconds })
        })
    }

    pub fn starts(&self, Starts { draft, from, up_to }: Starts, cancel: &Cancel) -> Reply<Vec<Position>> {
        self.solve(&draft, cancel, |service, model| {
            service.starts(&model, from.as_deref(), up_to, MAX_STARTS).map_err(refused)
        })
    }

    pub fn turn(&self, Turn { draft, strategy, key }: Turn, cancel: &Cancel) -> Reply<TurnTaken> {
        self.solve(&draft, cancel, |service, model| {
            let turn = service.turn(&model, Some(&strategy), &key).map_err(refused)?;
            let ruled_out_by = turn.ruled_out_by.map(|span| json::place(&model.sources, span));
            Ok(TurnTaken { turn, ruled_out_by })
        })
    }
}
