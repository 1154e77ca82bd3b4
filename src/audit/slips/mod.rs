//! Audits of a whole model: the slips that leave every command passing and the model wrong.
//!
//! Takes a model, and gives warnings that each come once for its file. Each audit picks suspects by their shape, and
//! reports one only when the solver confirms it. The questions are asked at the scopes of the file's own commands.

mod dead_event;
mod deadlock;
mod emptiness;
mod enabled;
mod first_state;
mod footprint;
mod frame_advice;
mod frames;
mod paragraphs;
mod precedence;
mod probe;
mod scopes;
mod some_implies;
mod story;
mod successor;
mod system;

use std::cell::RefCell;

use itertools::Itertools;

use self::probe::Probe;
pub(super) use self::scopes::Ladder;
pub(super) use self::system::System;
use super::Exhibit;
use crate::budget::Budget;
use crate::model::Model;
use crate::solve::Settings;
use crate::source::{Code, Diagnostic};

/// The ration of each audit in `temper check`.
pub const SLIP_WORK: u64 = 40_000;

/// An audit sees what the earlier ones have found, so as not to report its echoes.
type Audit = fn(&Probe, &[Diagnostic]) -> Vec<Diagnostic>;

/// A slip in the text comes before what it may lead to.
const AUDITS: [(Code, Audit); 7] = [
    (Code::Precedence, |probe, _| precedence::audit(probe)),
    (Code::SomeImplies, some_implies::audit),
    (Code::FirstStateOnly, first_state::audit),
    (Code::MissingFrame, frames::audit),
    (Code::DeadEvent, |probe, _| dead_event::audit(probe)),
    (Code::Deadlock, |probe, _| deadlock::audit(probe)),
    (Code::EmptySignature, emptiness::audit),
];

#[derive(Clone, Default)]
pub struct Slips {
    pub diagnostics: Vec<Diagnostic>,
    /// The traces that show some of them.
    pub exhibits: Vec<Exhibit>,
}

/// Runs each audit whose code is not `allowed`, on a ration of `work`. A note names those that used it up.
pub fn slips(
    model: &Model,
    settings: &Settings,
    budget: &Budget,
    work: u64,
    allowed: &[Code],
    wants_exhibits: bool,
) -> Slips {
    let Some(ladder) = Ladder::of(model) else { return Slips::default() };
    let system = System::of(model);
    let mut found = Vec::new();
    let exhibits = RefCell::default();
    let mut unfinished = Vec::new();
    for (code, audit) in AUDITS.into_iter().filter(|(code, _)| !allowed.contains(code)) {
        let probe =
            Probe::new(model, system.as_ref(), &ladder, settings, budget, work, wants_exhibits.then_some(&exhibits));
        let warnings = audit(&probe, &found);
        if probe.was_cut_short() && warnings.is_empty() {
            unfinished.push(code);
        }
        found.extend(warnings);
    }
    if !unfinished.is_empty() {
        let codes = unfinished.iter().map(|code| format!("`{code}`")).join(", ");
        let message = format!("the search for {codes} ran out of work, so there may be such a slip");
        found.push(Diagnostic::note(Code::AuditIncomplete, message).hint("`temper audit` looks for longer"));
    }
    Slips { diagnostics: found, exhibits: exhibits.into_inner() }
}
