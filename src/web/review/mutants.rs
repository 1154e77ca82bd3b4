//! What `temper mutate` finds: the score, the slips that no command notices, and the tests that would.

use std::num::NonZeroUsize;

use serde::Serialize;

use super::refused;
use crate::api::{Mutated, Subject};
use crate::budget::Cancel;
use crate::compare::edits::Edit;
use crate::compare::mutate::{Claim, Offer};
use crate::model::Model;
use crate::report::{self, json};
use crate::web::look::Look;
use crate::web::models::{Draft, Models};
use crate::web::reply::Reply;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mutants {
    /// What the instances of the tests are kept under, in their order, if there are any.
    id: Option<u32>,
    /// A percentage.
    score: f64,
    /// How many of the model's commands pass, and so can catch a mutant.
    commands: usize,
    caught: usize,
    equivalent: usize,
    /// The most telling first.
    tests: Vec<Test>,
    undecided: Vec<Undecided>,
    diagnostics: Vec<json::Diagnostic>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "OfferedTest"))]
struct Test {
    name: String,
    /// Alloy to append to the model.
    text: String,
    /// What the model says of the instance.
    claim: String,
    /// The state of a trace in which it says so.
    state: usize,
    look: Look,
    /// The survivors that it would catch.
    slips: Vec<Slip>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Slip {
    place: json::Place,
    /// Its line as the slip leaves it; `None` if the text of the place is left out.
    edited: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "UndecidedSlip"))]
struct Undecided {
    slip: Slip,
    reason: String,
}

impl Models {
    pub fn mutate(&self, draft: Draft, cancel: &Cancel) -> Reply<Mutants> {
        self.solve(&draft, cancel, |service, model| {
            // With one job it takes no more memory than any other solve in a slot.
            let Mutated { mutation, score } =
                service.mutate(model, Some(NonZeroUsize::MIN), &|_| ()).map_err(refused)?;
            let model = &mutation.model;
            let no_overflow = service.request.no_overflow;
            let mut tests: Vec<Test> =
                score.tests.iter().map(|(name, offer)| Test::new(model, name, offer, no_overflow)).collect();
            for survivor in score.survivors() {
                tests[survivor.test].slips.push(Slip::new(model, &survivor.edit));
            }
            let undecided = score.unknown.iter();
            let undecided =
                undecided.map(|(edit, why)| Undecided { slip: Slip::new(model, edit), reason: why.message.clone() });
            let subjects = score.tests.iter().map(|(_, offer)| Subject::new(model, offer.instance.clone()));
            Ok(Mutants {
                id: (!tests.is_empty()).then(|| self.kept.keep(model.clone(), subjects.collect())),
                score: score.percent(),
                commands: mutation.commands(),
                caught: score.caught,
                equivalent: score.equivalent,
                tests,
                undecided: undecided.collect(),
                diagnostics: json::diagnostics(&model.sources, &mutation.warnings, None),
            })
        })
    }
}

impl Test {
    fn new(model: &Model, name: &str, offer: &Offer, no_overflow: bool) -> Test {
        Test {
            name: name.to_owned(),
            text: offer.test.text(name),
            claim: report::mutate::claim_words(model, &offer.claim),
            state: if let Claim::Holds { time, .. } = offer.claim { time } else { 0 },
            look: Look::new(model, &offer.instance, no_overflow),
            slips: Vec::new(),
        }
    }
}

impl Slip {
    fn new(model: &Model, edit: &Edit) -> Slip {
        Slip {
            place: json::place(&model.sources, edit.span),
            edited: report::mutate::edited_line(&model.sources, edit),
        }
    }
}
