//! The routes about a model that is a game: deciding a claim, and single turns against its strategy.

use serde::Deserialize;
use serde_json::json;

use super::http::{Refusal, Reply, Status};
use super::models::{Draft, Models};
use crate::budget::Cancel;
use crate::report::{self, json};
use crate::source::Diagnostic;
use crate::strategy::{self, Claim, Induction, Method};

/// How many starts the page offers to play from.
const MAX_STARTS: usize = 400;

/// The options of `temper verify`. Without `up_to`, the claim is to be proved.
#[derive(Deserialize)]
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
pub struct Starts {
    #[serde(flatten)]
    draft: Draft,
    from: Option<String>,
    up_to: u32,
}

#[derive(Deserialize)]
pub struct Turn {
    #[serde(flatten)]
    draft: Draft,
    strategy: String,
    key: Vec<i64>,
}

fn refused(error: Diagnostic) -> Refusal {
    Status::BadRequest.because(error.message)
}

impl Models {
    pub fn verify(&self, asked: Verify, cancel: &Cancel) -> Reply {
        let Verify { draft, strategy, from, losing, winning, invariant, measure, up_to } = asked;
        let (model, claim) = (self.model(&draft)?, Claim { strategy, from, losing, winning });
        let backend = self.settings.request.backend();
        let method = match up_to {
            Some(radius) => Method::UpTo(radius),
            None => Method::Prove(Induction { invariant, measure, backend, ..Induction::default() }),
        };
        let (found, time) = self.solve(cancel, || strategy::verify(&model, &claim, &method, &self.budget(cancel)))?;
        let error = found.as_ref().err().cloned();
        let mut reply = report::verify::json(&model.sources, error.as_slice(), found.as_ref().ok());
        reply["coverage"] = json!(found.ok().map(|found| report::verify::coverage(found.worst())));
        reply["seconds"] = json!(time.as_secs_f64());
        Ok(reply)
    }

    pub fn starts(&self, Starts { draft, from, up_to }: Starts, cancel: &Cancel) -> Reply {
        let model = self.model(&draft)?;
        let list = || strategy::starts(&model, from.as_deref(), up_to, MAX_STARTS, &self.budget(cancel));
        Ok(json!(self.solve(cancel, list)?.0.map_err(refused)?))
    }

    pub fn turn(&self, Turn { draft, strategy, key }: Turn, cancel: &Cancel) -> Reply {
        let model = self.model(&draft)?;
        let look = || strategy::turn(&model, Some(&strategy), &key, &self.budget(cancel));
        let turn = self.solve(cancel, look)?.0.map_err(refused)?;
        let mut reply = json!(turn);
        reply["ruled_out_by"] = json!(turn.ruled_out_by.map(|span| json::place(&model.sources, span)));
        Ok(reply)
    }
}
