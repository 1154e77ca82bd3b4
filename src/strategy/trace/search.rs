//! Decides a game within its scope, one length of play after another, so that the first failure is a shortest one.
//!
//! A play follows the strategy while each of its moves is legal and permitted. It is over once the goal is settled, no
//! move is legal, or the final condition holds.

use super::game::Game;
use super::outcome::Fault;
use super::stage::Pick;
use super::turn::Side;
use super::unroll::is_true;
use super::witness::Witnesses;
use crate::instance::Instance;
use crate::model::Expr;
use crate::problem::Halt;

/// Whether any play is still going on is asked once for so many moves, to end the search of a roomy scope.
const MOVES_PER_LOOK: usize = 12;

/// A play that ends badly.
pub struct Found {
    pub fault: Fault,
    /// For `stuck`, its next frame is a legal move.
    pub instance: Instance,
    /// For `binds-opponent`, with the forbidden reply.
    pub moves: usize,
}

pub enum Finding {
    Fails(Found),
    /// A play of so many moves is over and won, yet the premise is false of it as a whole.
    Disowned(Instance, usize),
    Holds {
        is_cut_off: bool,
    },
}

pub struct Search<'g> {
    pub game: &'g Game<'g>,
    pub side: Side,
    pub final_condition: Expr,
    legal: Witnesses,
    permitted: Witnesses,
}

/// The ways in which a play can go wrong after some number of moves.
struct Dangers {
    /// That the play has come this far, and is not over for its goal or by the final condition.
    going: Expr,
    lost: Expr,
    /// Each of these three goes with `going`. This one is a loss if no move is legal.
    short_of_goal: Expr,
    /// The strategy is stuck if no move is permitted.
    to_move: Expr,
    forbidden_reply: Expr,
    is_move: Expr,
    is_permitted_move: Expr,
}

impl<'g> Search<'g> {
    pub fn new(game: &'g Game<'g>, side: Side) -> Search<'g> {
        let final_condition = game.build.truth(false);
        Search { game, side, final_condition, legal: Witnesses::default(), permitted: Witnesses::default() }
    }

    /// The shortest failure, if there is one.
    pub fn failure(&mut self, pick: Pick) -> Result<Option<Found>, Halt> {
        let game = self.game;
        let mut play = game.start()?;
        for moves in 0..=game.moves {
            if (moves + 1).is_multiple_of(MOVES_PER_LOOK) && !game.admits([play.clone()])? {
                break;
            }
            let dangers = self.dangers(&play, moves)?;
            if let Some(found) = self.failure_after(&dangers, moves, pick)? {
                return Ok(Some(found));
            }
            play = game.build.and([dangers.going, dangers.is_permitted_move]);
        }
        Ok(None)
    }

    pub fn decide(&mut self) -> Result<Finding, Halt> {
        if let Some(found) = self.failure(Pick::Smallest)? {
            return Ok(Finding::Fails(found));
        }
        let game = self.game;
        let mut play = game.start()?;
        let mut goes_on = play.clone();
        for moves in 0..=game.moves {
            let dangers = self.dangers(&play, moves)?;
            let asked = game.asked_at_end(moves)?;
            if !is_true(&asked) {
                let disowned = game.build.and([play, game.build.not(&asked)]);
                if let Some(instance) = self.ended(&disowned, moves)? {
                    return Ok(Finding::Disowned(instance, moves));
                }
            }
            goes_on = game.build.and([dangers.going.clone(), dangers.is_move]);
            play = game.build.and([dangers.going, dangers.is_permitted_move]);
        }
        Ok(Finding::Holds { is_cut_off: game.admits([goes_on])? })
    }

    /// Whether the rules alone let some play come to an end within the scope.
    pub fn can_end(&mut self) -> Result<bool, Halt> {
        let game = self.game;
        let mut play = game.reached(0)?.legal.clone();
        for moves in 1..=game.moves {
            play = game.build.and([play, game.is_move(moves - 1)?]);
            if self.ended(&play, moves)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// One of these plays after which the game cannot go on.
    fn ended(&mut self, play: &Expr, moves: usize) -> Result<Option<Instance>, Halt> {
        let game = self.game;
        match game.find([play.clone(), game.is_final(&self.final_condition, moves)], Pick::Any)? {
            Some(found) => Ok(Some(found)),
            None => self.legal.dead_end(game, moves, play, &game.is_move(moves)?, Pick::Any),
        }
    }

    /// `play` says that so many moves have followed the strategy.
    fn dangers(&self, play: &Expr, moves: usize) -> Result<Dangers, Halt> {
        let (game, build) = (self.game, &self.game.build);
        let goal = &game.reached(moves)?.goal;
        let is_final = game.is_final(&self.final_condition, moves);
        let is_own_turn = game.is_own_turn(&self.side, game.frames(moves))?;
        let is_move = game.is_move(moves)?;
        let permitted = game.reached(moves + 1)?.permitted.clone();
        let short_of_goal = build.not(&game.is_won_at_end(moves)?);
        let unsettled = build.and([play.clone(), build.not(&goal.must)]);
        let ends_badly = build.or([build.not(&goal.may), build.and([is_final.clone(), short_of_goal.clone()])]);
        // What would follow the last state of the scope is no part of the claim.
        let has_room = build.truth(moves < game.moves);
        Ok(Dangers {
            going: build.and([unsettled.clone(), goal.may.clone(), build.not(&is_final)]),
            lost: build.and([unsettled, ends_badly]),
            short_of_goal,
            to_move: build.and([has_room.clone(), is_own_turn.clone(), is_move.clone()]),
            forbidden_reply: build.and([has_room, build.not(&is_own_turn), is_move.clone(), build.not(&permitted)]),
            is_permitted_move: build.and([is_move.clone(), permitted]),
            is_move,
        })
    }

    fn failure_after(&mut self, dangers: &Dangers, moves: usize, pick: Pick) -> Result<Option<Found>, Halt> {
        let (game, build) = (self.game, &self.game.build);
        let going_and = |danger: &Expr| build.and([dangers.going.clone(), danger.clone()]);
        let found = |fault, moves| move |instance| Found { fault, instance, moves };

        // With the witnesses of shorter plays, one question usually clears this length.
        let no_move = self.legal.all_fail(game, moves, &dangers.is_move);
        let no_permitted_move = self.permitted.all_fail(game, moves, &dangers.is_permitted_move);
        let suspected = build.or([
            build.and([dangers.short_of_goal.clone(), no_move]),
            build.and([dangers.to_move.clone(), no_permitted_move]),
            dangers.forbidden_reply.clone(),
        ]);
        if !game.admits([going_and(&suspected)])? && !game.admits([dangers.lost.clone()])? {
            return Ok(None);
        }

        let stuck =
            self.permitted.dead_end(game, moves, &going_and(&dangers.to_move), &dangers.is_permitted_move, pick)?;
        if stuck.is_some() {
            return Ok(stuck.map(found(Fault::Stuck, moves)));
        }
        let lost = match game.find([dangers.lost.clone()], pick)? {
            Some(instance) => Some(instance),
            None => self.legal.dead_end(game, moves, &going_and(&dangers.short_of_goal), &dangers.is_move, pick)?,
        };
        if lost.is_some() {
            return Ok(lost.map(found(Fault::Loses, moves)));
        }
        let forbidden = game.find([going_and(&dangers.forbidden_reply)], pick)?;
        Ok(forbidden.map(found(Fault::BindsOpponent, moves + 1)))
    }
}
