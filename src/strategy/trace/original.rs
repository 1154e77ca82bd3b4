//! Questions about the user's own traces, where the other modules speak only of plays.

use itertools::Itertools;

use super::game::Game;
use super::layout::{FieldRole, Frame};
use super::obstacle;
use super::outcome::{Fault, Refutation};
use super::search::Search;
use super::stage::{Reader, without_timed_facts};
use super::unroll::End;
use crate::model::machine::{Part, Time};
use crate::model::{BinaryOp, Expr, ExprKind, Quantifier, SigId, TemporalOp, UnaryOp};
use crate::problem::Halt;
use crate::solve::Query;
use crate::source::{Code, Diagnostic};

impl Game<'_> {
    /// The state with this index of a trace of the user's model.
    fn original_frame(&self, time: &Time, index: usize) -> Result<Frame, Halt> {
        let (build, model) = (&self.build, self.layout.model);
        let join = |a: &Expr, b: &Expr| build.binary(BinaryOp::Join, a, b);
        let atom = |sig: SigId| match self.layout.family_of(sig) {
            Some(0) => self.original_state(time, index),
            _ => {
                build.binary(BinaryOp::Intersection, &build.sig(sig), &build.union(1, self.original_moves(time, index)))
            }
        };
        let primed = |now: Expr| {
            (0..index)
                .fold(now, |now, _| Expr::new(ExprKind::Unary(UnaryOp::Prime, now.clone()), now.ty.clone(), now.span))
        };
        let mut frame = Frame::new();
        for slot in &self.layout.slots {
            frame.push(match slot.part {
                Part::Sig(sig) if slot.bound.is_some() => primed(build.sig(sig)),
                Part::Sig(sig) => {
                    build.sized(Quantifier::Some, &build.binary(BinaryOp::Intersection, &atom(sig), &build.sig(sig)))
                }
                Part::Field(id) => {
                    let field = slot.without_owner(build, &build.field(model, id));
                    let dropped = model[id].ty.arity() - field.ty.arity();
                    match self.layout.role_of(id) {
                        Some(FieldRole::Timed { column, holder, .. }) if column == dropped => {
                            join(&atom(holder), &field)
                        }
                        Some(FieldRole::Timed { column, holder, .. }) if column + 1 == model[id].ty.arity() => {
                            join(&field, &atom(holder))
                        }
                        Some(FieldRole::Timed { .. }) => {
                            return Err(obstacle("the states are not the last column of this field", model[id].span));
                        }
                        _ => primed(field),
                    }
                }
            });
        }
        Ok(frame)
    }

    fn original_state(&self, time: &Time, index: usize) -> Expr {
        let order = time.order.as_ref().expect("only an order has atoms of states");
        (0..index).fold(order.first.clone(), |state, _| self.build.binary(BinaryOp::Join, &state, &order.next))
    }

    /// For each link, the moves that it places just before the state with this index.
    fn original_moves(&self, time: &Time, index: usize) -> Vec<Expr> {
        let placed = |&link| {
            let is_before = matches!(self.layout.role_of(link), Some(FieldRole::Link { is_before: true }));
            let state = self.original_state(time, index - usize::from(is_before));
            self.build.binary(BinaryOp::Join, &self.build.field(self.layout.model, link), &state)
        };
        time.links.iter().filter(|_| index > 0).map(placed).collect()
    }

    /// Says of a trace that it is one play: each move leads from a state to the next, and no step has two of a kind.
    fn is_one_play(&self, time: &Time, states: usize) -> Expr {
        let (build, model) = (&self.build, self.layout.model);
        let mut laws = Vec::new();
        let steps = (1..states).map(|index| self.original_moves(time, index)).collect_vec();
        for &root in self.layout.families.iter().skip(1) {
            let of_kind = |sig: SigId, moves: &[Expr]| {
                build.binary(BinaryOp::Intersection, &build.sig(sig), &build.union(1, moves.to_vec()))
            };
            laws.extend(steps.iter().map(|moves| build.sized(Quantifier::Lone, &of_kind(root, moves))));
            laws.push(build.subset(&build.sig(root), &build.union(1, steps.concat())));
            for moves in &steps {
                let links = time.links.iter().zip(moves);
                laws.extend(links.map(|(&link, placed)| build.equal(placed, &of_kind(model[link].owner, moves))));
            }
        }
        build.and(laws)
    }

    /// Confirms that each rule, each premise and the goal mean of a play what they mean of the user's trace, for
    /// every trace of the scope that is one finished play. No fact about time is assumed, so this shows both that
    /// the game has every move of the model and that it has no other.
    pub fn confirm_agreement(&self, time: &Time) -> Result<(), Halt> {
        let build = &self.build;
        let states = match self.layout.families.first() {
            Some(&sig) => self.query.scopes.of(sig).map_or(1, |size| size.atoms as usize),
            None => self.moves + 1,
        };
        let frames: Vec<Frame> = (0..states).map(|index| self.original_frame(time, index)).try_collect()?;
        let is_play = match self.layout.is_ordered() {
            true => self.is_one_play(time, states),
            false => time.at_step(states - 1, time.stutters(self.goal.span).always()),
        };
        let model = without_timed_facts(&self.layout);
        let query = Query { model: &model, ..self.query.clone() };
        let unroller = self.unroller(&frames, End::Closed);
        for law in self.rules.iter().chain(self.premises()).chain([&self.goal]) {
            let same = Expr::formula(ExprKind::Iff(law.clone(), unroller.read(law)?.must), law.span);
            let query = query.seeking(&[is_play.clone(), build.not(&same)]);
            let problem = query.problem()?;
            let mut search = query.side_search(&problem);
            if search.attempt(search.longest(), &[])?.is_ok() {
                return Err(obstacle("within the scope, the derived game does not agree with this", law.span));
            }
        }
        Ok(())
    }
}

impl Search<'_> {
    /// With `var`, a counterexample to the check in which every step is a move. It is a play that never ends.
    pub fn endless_play(&self, time: &Time) -> Result<Option<Refutation>, Halt> {
        let game = self.game;
        if game.layout.is_ordered() {
            return Ok(None);
        }
        let span = game.goal.span;
        let rests = Expr::formula(ExprKind::Temporal(TemporalOp::Eventually, time.stutters(span)), span);
        let query = game.query.seeking(&[game.query.goal.formula.negated(), rests.negated()]);
        let problem = query.problem()?;
        let mut search = query.side_search(&problem);
        let Some(found) = search.shortest()? else { return Ok(None) };
        let instance = search.instance(query.model, &found)?;
        query.recheck(&instance)?;

        let frames: Vec<Frame> =
            (0..=instance.states.len()).map(|index| game.original_frame(time, index)).try_collect()?;
        let reader = Reader { model: query.model, instance: &instance, names: &[], budget: &query.budget };
        let state = |index: usize| {
            let is_own_turn = reader.holds(&game.is_own_turn(&self.side, &frames[..=index])?)?;
            game.state(&reader, &frames[index], index == 0, is_own_turn)
        };
        Ok(Some(Refutation {
            fault: Fault::Loses,
            setting: None,
            play: (0..frames.len()).map(state).try_collect()?,
            loop_to: instance.loop_to,
            explanation: "play can go round like this for ever, and the goal is not met".to_owned(),
            blame: Diagnostic::note(Code::RuledOut, "this is false of the endless play").at(span),
        }))
    }
}
