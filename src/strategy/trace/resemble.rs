//! Takes a model; gives the checks that look like claims about a game. It asks no solver, so it only guesses, and
//! suits a list that is made again as one types.

use itertools::Itertools;
use serde::Serialize;

use super::claim::Claim;
use super::layout::{Layout, Slot};
use super::stage::atom_names;
use super::warning::speaks_of_players;
use crate::model::machine::Time;
use crate::model::{CommandKind, Model, Type};
use crate::problem::Reach;

/// A check of the form `premises implies goal`, on states with a part that could say whose turn it is.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameCheck {
    /// Among the commands.
    pub index: usize,
    /// Whether that part holds one of two named atoms, as it does in most games.
    pub has_two_players: bool,
}

pub fn game_checks(model: &Model) -> Vec<GameCheck> {
    let checks = model.commands.iter().positions(|command| command.kind == CommandKind::Check).collect_vec();
    if checks.is_empty() {
        return Vec::new();
    }
    let layouts = Time::candidates(model).iter().filter_map(|time| Layout::of(time, false).ok()).collect_vec();
    let has_two_players = layouts.iter().flat_map(|layout| &layout.slots).any(|slot| names_two(model, slot));
    let is_game_check = |&index: &usize| {
        let command = &model.commands[index];
        // `Reach` refuses recursion, which a claim cannot be read through.
        if layouts.is_empty() || Reach::of(model, &command.formula).is_err() {
            return false;
        }
        let Ok(claim) = Claim::of(model, command) else { return false };
        let has_turn_in_goal = |layout: &Layout| {
            let could_be_turn = |slot: &Slot| slot.is_single() || slot.ty == Type::Formula;
            layout.slots.iter().positions(could_be_turn).any(|slot| speaks_of_players(layout, &claim.goal, slot))
        };
        has_two_players || layouts.iter().any(has_turn_in_goal)
    };
    checks.into_iter().filter(is_game_check).map(|index| GameCheck { index, has_two_players }).collect()
}

/// Whether the slot ranges over exactly two atoms, which have names.
fn names_two(model: &Model, slot: &Slot) -> bool {
    let names: Option<Vec<_>> = slot.ty.products().iter().map(|product| atom_names(model, product[0])).collect();
    !slot.is_of_move && slot.ty.arity() == 1 && names.is_some_and(|names| names.concat().len() == 2)
}
