//! The routes that review a model as a whole: its profile, and the mutants that none of its commands notices.

mod mutants;
mod profile;

use super::reply::{Refusal, Status};
use crate::api::Rejected;

/// The hints are for the command line, and are left out.
fn refused(Rejected { diagnostics, .. }: Rejected) -> Refusal {
    let first = diagnostics.iter().find(|it| it.is_error());
    Status::BadRequest.because(first.map_or("", |error| &error.message))
}
