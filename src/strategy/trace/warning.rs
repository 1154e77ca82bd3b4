//! `excluded-play`: a check on a game that passes because its premise throws plays away.
//!
//! A false warning costs more than a missed one. So the model must look like a game in every way: a field alternates,
//! the goal speaks of a player, and play can end. And the strategy must fail whichever side it is meant for.

use itertools::Itertools;

use super::claim::Claim;
use super::game::Game;
use super::layout::Layout;
use super::outcome::{Fault, Refutation};
use super::read_game;
use super::search::{Found, Search};
use super::stage::Pick;
use super::turn::Side;
use crate::model::machine::{Part, Time};
use crate::model::{Command, Expr, ExprKind, SigId, Type};
use crate::problem::Halt;
use crate::solve::{Query, describe_halt};
use crate::source::{Code, Diagnostic};

/// The warning for a check that has passed, or a note that the query's ration ran out. `has_start_warning` says that
/// `excluded-start` has been given, which says all there is to say of a play with no move.
pub fn excluded_play(query: &Query, command: &Command, has_start_warning: bool) -> Option<Diagnostic> {
    // Without overflow, a formula and its negation can both be false, and the search relies on negation.
    if query.settings.no_overflow {
        return None;
    }
    let claim = Claim::of(query.model, command).ok()?;
    let time = Time::of(query.model, command)?;
    let layout = Layout::of(&time, false).ok()?;
    if !(0..layout.slots.len()).any(|slot| speaks_of_players(&layout, &claim.goal, slot)) {
        return None;
    }
    let (game, slot) = read_game(query, &time, &claim).ok()?;
    let slot = slot.filter(|&slot| speaks_of_players(&game.layout, &game.goal, slot))?;
    match thrown_away(&game, slot) {
        Ok(found) => {
            found.filter(|found| found.play.len() > 1 || !has_start_warning).map(|found| warning(&game, found))
        }
        Err(Halt::Invalid(_)) => None,
        Err(halt) => {
            let why = describe_halt(halt, command.span).1.message;
            let code = Code::ExcludedPlay;
            let message = format!("the audit `{code}` could not tell whether the premise throws plays away: {why}");
            Some(Diagnostic::note(Code::AuditIncomplete, message).at(command.span))
        }
    }
}

/// Whether a slot could be the turn, and the goal mentions it or one of its values.
pub(super) fn speaks_of_players(layout: &Layout, goal: &Expr, slot: usize) -> bool {
    let (model, slot) = (layout.model, &layout.slots[slot]);
    let mentions = |node: &&Expr| match node.kind {
        ExprKind::Field(field) => slot.part == Part::Field(field),
        ExprKind::Sig(sig) if slot.ty == Type::Formula => slot.part == Part::Sig(sig),
        ExprKind::Sig(sig) => sig > SigId::STRING && model.may_overlap(&node.ty, &slot.ty),
        _ => false,
    };
    !slot.is_of_move && slot.ty.arity() <= 1 && model.nodes([goal]).iter().any(mentions)
}

fn thrown_away(game: &Game, slot: usize) -> Result<Option<Refutation>, Halt> {
    let mut search = Search::new(game, Side::First(slot));
    let is_strategy = game.strategy.iter().map(|premise| game.is_about_start(premise));
    if is_strategy.process_results(|mut is_about_start| is_about_start.all(|it| it))?
        || search.failure(Pick::Any)?.is_none()
        || !game.comes_back(slot)?
    {
        return Ok(None);
    }
    search.final_condition = game.final_condition()?;
    if !search.can_end()? {
        return Ok(None);
    }
    let mut sides = vec![Side::First(slot), Side::Second(slot)];
    sides.extend(game.turn_values(slot)?.into_iter().map(|value| Side::Named(slot, value)));
    let mut failures = Vec::new();
    for side in sides {
        search.side = side.clone();
        let Some(found) = search.failure(Pick::Any)? else { return Ok(None) };
        failures.push((side, found));
    }
    // For the wrong side, the strategy's own first choice counts as binding the opponent.
    let is_plausible = |found: &Found| found.fault != Fault::BindsOpponent;
    let likeliest = failures.into_iter().rev().max_by_key(|(_, found)| (is_plausible(found), found.moves));
    search.side = likeliest.expect("there are two sides").0;
    let found = search.failure(Pick::Smallest)?.filter(|found| !game.may_lack_atoms(found));
    found.map(|found| search.refutation(&found)).transpose()
}

fn warning(game: &Game, found: Refutation) -> Diagnostic {
    let message = match found.fault {
        Fault::Stuck => "the premise throws away a play in which the strategy is stuck",
        Fault::BindsOpponent => "the premise forbids a legal reply of the opponent",
        Fault::Loses => "this check leaves out a play that the strategy loses",
    };
    let play = found.lines().into_iter().map(|(label, text)| format!("\n  {label} {text}")).join("");
    // A shell would read the `$` in the name of an unnamed command, so that goes by its number.
    let Query { model, goal, .. } = &game.query;
    let number =
        model.commands.iter().position(|command| command.span == goal.span).filter(|_| goal.name.contains('$'));
    let label = number.map_or_else(|| goal.name.clone(), |number| number.to_string());
    Diagnostic::warning(Code::ExcludedPlay, message)
        .at(found.blame.span.unwrap_or(game.query.goal.span))
        .hint(format!("the check says nothing about this play:{play}\n  {}", found.explanation))
        .hint(format!("`temper verify --command {label}` decides the claim against every reply"))
}
