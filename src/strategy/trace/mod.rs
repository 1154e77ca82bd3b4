//! Decides a `check` on a trace model as a game: whatever the opponent does, does the strategy have a move, and does
//! it reach the goal?
//!
//! Takes a check of the form `start and strategy implies goal`. Gives a [`Ruling`], or for `temper check` a warning.
//! A check cannot ask this itself, since it sees only the whole traces that meet its premise. So `unroll` reads each
//! formula on the first few states of a play, `game` finds what each move adds, and `search` asks a solver for a play
//! that goes wrong. `derive` writes the same steps as a game of positions, which `prove` hands to the prover.

mod claim;
mod derive;
mod ends;
mod game;
mod layout;
mod local;
mod original;
mod outcome;
mod prove;
mod resemble;
mod search;
mod show;
mod stage;
mod turn;
mod unroll;
mod warning;
mod witness;

use itertools::Itertools;

pub use outcome::{Fault, Reading, Refutation, Ruling, State};
pub use resemble::{GameCheck, game_checks};
pub use warning::excluded_play;

use super::{Induction, Verdict};
use crate::model::machine::Time;
use crate::model::{Command, CommandKind, Expr, FieldId, SigId};
use crate::problem::Halt;
use crate::solve::{Query, describe_halt};
use crate::source::{Code, Diagnostic, Severity, Span};
use claim::Claim;
use game::Game;
use layout::{Layout, root_of};
use search::{Finding, Found, Search};
use stage::{Pick, has_nameless_atoms};
use turn::Side;
use unroll::End;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A formula that is true when the strategy's side is to move.
    pub turn: Option<String>,
    /// With these, a claim that holds within the scope is proved beyond it.
    pub proof: Option<Induction>,
    /// Whether the derived game is wanted even without a proof.
    pub wants_game: bool,
}

/// Something in the model that keeps the check from being decided. `why` is a clause.
fn obstacle(why: impl Into<String>, span: Span) -> Halt {
    Diagnostic::error(Code::UnsupportedInGame, why).at(span).into()
}

/// `query` is that of the command. An error means that the command cannot run, or that the options do not fit it.
pub fn verify(query: &Query, command: &Command, options: &Options) -> Result<Ruling, Diagnostic> {
    if command.kind != CommandKind::Check {
        let error = Diagnostic::error(Code::BadClaim, format!("`{}` is a `run`, and makes no claim", command.label));
        return Err(error.at(command.span).hint("name a check of the form `start and strategy implies goal`"));
    }
    let mut ruling = Ruling::default();
    let Err(halt) = rule(query, command, options, &mut ruling) else { return Ok(ruling) };
    let doubt = match halt {
        Halt::Invalid(error) if error.code != Code::UnsupportedInGame => return Err(*error),
        halt => describe_halt(halt, command.span).1,
    };
    if ruling.verdict == Verdict::Holds && options.proof.is_some() {
        ruling.verdict = Verdict::Unknown;
    }
    ruling.doubt = Some(Diagnostic { severity: Severity::Note, ..doubt });
    Ok(ruling)
}

fn time_of<'a>(query: &Query<'a>, command: &Command) -> Result<Time<'a>, Halt> {
    let why = "nothing in the model changes: a game needs `var` fields, or an ordering of states";
    Time::of(query.model, command).ok_or_else(|| obstacle(why, command.span))
}

/// Fills in the ruling as far as it gets.
fn rule(query: &Query, command: &Command, options: &Options, ruling: &mut Ruling) -> Result<(), Halt> {
    // A cut-off gives a made-up value, and nothing here keeps track of which plays rest on one.
    let is_cut_off = |node: &&Expr| node.callee().is_some_and(|func| query.model.unrolling.cut_offs.contains(&func));
    if let Some(call) = query.reached().into_iter().find(is_cut_off) {
        return Err(obstacle("a check that uses recursion cannot be read as a game", call.span));
    }
    let claim = Claim::of(query.model, command)?;
    let layout = Layout::of(&time_of(query, command)?, false)?;
    let given = options.turn.as_ref().map(|text| turn::parse_turn(&layout, text)).transpose()?;
    let query = &Query { model: given.as_ref().map_or(query.model, |(model, _)| model), ..query.clone() };
    let time = time_of(query, command)?;
    let (game, slot) = read_game(query, &time, &claim)?;
    if !game.admits([game.start()?])? {
        return Err(obstacle("no start meets both the facts and the premise", command.span));
    }
    let side = match (&given, slot) {
        (Some((_, turn)), _) => Side::Given(turn.clone()),
        (None, Some(slot)) => Side::First(slot),
        (None, None) => {
            let why = "no field alternates from move to move; say with `--turn` when the strategy's side is to move";
            return Err(obstacle(why, command.span));
        }
    };
    ruling.reading = Some(game.reading(&side)?);
    let mut search = Search::new(&game, side);
    search.final_condition = game.final_condition()?;
    decide_in_scope(&mut search, &time, ruling)?;

    let proof = options.proof.as_ref().filter(|_| ruling.holds_in_scope);
    if proof.is_some() || options.wants_game {
        let derived = derive::derive(&search, command)?;
        ruling.game = Some(derived.text.clone()).filter(|_| options.wants_game);
        game.confirm_agreement(&time)?;
        if let Some(induction) = proof {
            prove::prove(&game, &derived, induction, ruling)?;
        }
    }
    Ok(())
}

/// The game, and the slot that alternates. Which end of a move is its start shows in which way round a move is legal.
fn read_game<'a>(query: &Query<'a>, time: &Time<'a>, claim: &Claim) -> Result<(Game<'a>, Option<usize>), Halt> {
    let mut game = Game::new(query, Layout::of(time, false)?, claim)?;
    if !time.links.is_empty() && !game.admits([game.reached(0)?.legal.clone(), game.is_move(0)?])? {
        game = Game::new(query, Layout::of(time, true)?, claim)?;
    }
    let slot = game.alternating_slot()?;
    Ok((game, slot))
}

fn decide_in_scope(search: &mut Search, time: &Time, ruling: &mut Ruling) -> Result<(), Halt> {
    let game = search.game;
    match search.decide()? {
        Finding::Fails(found) if game.may_lack_atoms(&found) => {
            let why =
                "a state points at an atom with fields of its own, and the scope may lack the one that a move needs";
            return Err(obstacle(why, game.query.goal.span));
        }
        Finding::Fails(found) => {
            let mut refutation = search.refutation(&found)?;
            if let (Side::First(slot), Fault::BindsOpponent) = (search.side.clone(), found.fault) {
                search.side = Side::Second(slot);
                if search.failure(Pick::Any)?.is_none_or(|other| other.fault != Fault::BindsOpponent) {
                    let hint = "the strategy's side was taken to move first; if it does not, say so with `--turn`";
                    refutation.blame = refutation.blame.hint(hint);
                }
                search.side = Side::First(slot);
            }
            ruling.refutation = Some(refutation);
        }
        Finding::Disowned(instance, moves) => {
            let play = search.play(&instance, moves)?.into_iter().map(|state| state.text).join("; ");
            let why = format!("this speaks of a whole play, not of one move, and is false of a legal play: {play}");
            let line = game.broken_line(&instance, moves, End::Halted)?;
            return Err(obstacle(why, line.unwrap_or(game.query.goal.span)));
        }
        Finding::Holds { is_cut_off } => {
            ruling.is_cut_off = is_cut_off;
            if is_cut_off {
                ruling.refutation = search.endless_play(time)?;
            }
        }
    }
    ruling.holds_in_scope = ruling.refutation.is_none();
    ruling.verdict = if ruling.holds_in_scope { Verdict::Holds } else { Verdict::Fails };
    Ok(())
}

impl Game<'_> {
    /// Whether a play may have ended only because the atoms of some record, such as a move that states point at, were
    /// chosen before it began. Atoms that point at each other are no records, but a board such as a graph.
    fn may_lack_atoms(&self, found: &Found) -> bool {
        let model = self.layout.model;
        let is_record = |root: SigId| {
            let fields = model.field_ids().filter(|&id| root_of(model, model[id].owner) == Some(root)).collect_vec();
            let is_plain = |&id: &FieldId| {
                let mut values = model[id].ty.products().iter().flat_map(|product| &product[1..]);
                self.layout.role_of(id).is_none() && values.all(|&sig| root_of(model, sig) != Some(root))
            };
            has_nameless_atoms(model, root) && !fields.is_empty() && fields.iter().all(is_plain)
        };
        let singles = self.layout.slots.iter().filter(|slot| slot.is_single());
        let mut targets = singles.flat_map(|slot| slot.ty.products()).filter_map(|product| root_of(model, product[0]));
        found.fault != Fault::BindsOpponent && targets.any(is_record)
    }
}
