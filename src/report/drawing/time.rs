//! Whether an instance opens projected over an ordered signature of states.
//!
//! It does if what changes would otherwise be a tangle of arrows. States that only hold a few values each read better
//! as one chain, which shows the whole trace at once.

use std::cmp::Reverse;

use super::board::{self, Content};
use super::catalogue::Catalogue;
use super::frame::{Position, Projection};
use crate::model::machine::{Part, Time};
use crate::model::{Model, SigId};
use crate::report::Names;
use crate::report::names::{family, is_node};

/// What a signature of states is usually called, or its name ends in.
const TIME_WORDS: [&str; 6] = ["time", "state", "tick", "step", "instant", "moment"];

pub fn is_named_as_time(model: &Model, sig: SigId) -> bool {
    let name = model[sig].name.to_lowercase();
    TIME_WORDS.iter().any(|word| name.ends_with(word))
}

pub fn default_axis(names: Names, catalogue: &Catalogue) -> Option<SigId> {
    let model = names.model;
    if names.instance.loop_to.is_some() {
        return None;
    }
    let mut candidates = Vec::new();
    for time in Time::candidates(model) {
        let Some(sig) = time.order.as_ref().map(|order| order.sig) else { continue };
        let is_wide = |part: &Part| matches!(*part, Part::Field(id) if model[id].ty.arity() > 2);
        let joins_boxes = |part: &Part| {
            let Part::Field(id) = *part else { return false };
            let has_fields = |column| model.fields.iter().any(|it| family(model, it.owner) == family(model, column));
            let is_single = catalogue.series.iter().any(|series| series.field == Some(id) && series.is_single(model));
            let is_other_box = |&column: &SigId| {
                family(model, column) != sig && is_node(model, column) && (!is_single || has_fields(column))
            };
            model[id].ty.products().iter().flatten().any(is_other_box)
        };
        let has_wide_part = time.parts.iter().any(is_wide);
        let is_tangled = has_wide_part || time.parts.iter().any(joins_boxes);
        let is_named = is_named_as_time(model, sig);
        let is_time = is_named || (has_wide_part && is_stepped_through(model, sig));
        if is_time && is_tangled && model[sig].is_top_level() && !names.instance.ever(sig).is_empty() {
            candidates.push((Reverse((is_named, time.parts.len())), sig));
        }
    }
    candidates.sort();
    candidates.into_iter().map(|(_, sig)| sig).find(|&sig| !is_of_board(names, catalogue, sig))
}

fn is_stepped_through(model: &Model, sig: SigId) -> bool {
    let time = model.commands.first().and_then(|command| Time::of(model, command));
    time.and_then(|time| time.order).is_some_and(|order| order.sig == sig)
}

/// The ordered columns of a board look like time too, and so do the digits of a sudoku.
fn is_of_board(names: Names, catalogue: &Catalogue, sig: SigId) -> bool {
    let whole = Projection::default();
    let frame = whole.frame(names, catalogue, &Position { state: 0, along: Vec::new() });
    let is_value = |content: &Content| {
        !is_named_as_time(names.model, sig) && catalogue.series[content.series].sorts.last() == Some(&Some(sig))
    };
    let boards = board::find(names, catalogue, &whole, &[frame]);
    boards.iter().any(|board| board.sorts.contains(&sig) || board.contents.iter().any(is_value))
}
