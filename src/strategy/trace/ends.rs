//! Finds the states in which a game is over although its trace goes on.
//!
//! An order uses every state of its scope, so some models pad a short game with further moves. A condition is *final*
//! if every move keeps it and none changes the goal any more. The candidates are the model's own conditions on one
//! state, and each that a counterexample refutes is dropped.

use itertools::Itertools;

use super::game::Game;
use super::stage::Pick;
use super::unroll::{is_false, is_true};
use crate::model::{Expr, ExprKind, Type};
use crate::problem::Halt;

/// The most conditions that are tried.
const MAX_CANDIDATES: usize = 64;

impl Game<'_> {
    /// A final condition, on the second frame.
    pub fn final_condition(&self) -> Result<Expr, Halt> {
        let build = &self.build;
        // No law of the start is assumed here, so these two moves may stand anywhere in any play.
        let anywhere = build.and([self.reached(1)?.legal.clone(), self.is_move(1)?]);
        if !self.admits([anywhere.clone(), self.changes_goal(1)?])? {
            return Ok(build.truth(false));
        }
        let mut conditions = self.surviving(self.candidates()?, 1, &anywhere)?;
        // One that no move starts from ends nothing that would go on.
        if !self.admits([anywhere, build.or(conditions.clone())])? {
            return Ok(build.truth(false));
        }
        // The rules and the goal may look further back than two moves, so the real plays have their say too.
        let mut play = build.and([self.reached(0)?.legal.clone(), self.is_move(0)?]);
        for moves in 1..self.moves {
            play = build.and([play, self.is_move(moves)?]);
            conditions = self.surviving(conditions, moves, &play)?;
        }
        Ok(build.or(conditions))
    }

    /// That the final condition holds after so many moves. It is not asked of a start.
    pub fn is_final(&self, condition: &Expr, moves: usize) -> Expr {
        let frames = &self.stage.frames;
        if moves == 0 { self.build.truth(false) } else { self.moved(condition, &frames[1], &frames[moves]) }
    }

    fn changes_goal(&self, moves: usize) -> Result<Expr, Halt> {
        let before = self.goal_if_ended(self.frames(moves))?;
        let after = self.goal_if_ended(self.frames(moves + 1))?;
        Ok(self.build.not(&self.build.equal(&before, &after)))
    }

    /// The conditions that the step after so many moves of `play` bears out.
    fn surviving(&self, mut conditions: Vec<Expr>, moves: usize, play: &Expr) -> Result<Vec<Expr>, Halt> {
        let build = &self.build;
        let changes_goal = self.changes_goal(moves)?;
        let breach = |condition: &Expr| {
            let is_left = build.not(&self.is_final(condition, moves + 1));
            build.and([self.is_final(condition, moves), build.or([is_left, changes_goal.clone()])])
        };
        while let Some(found) = self.find([play.clone(), build.or(conditions.iter().map(breach))], Pick::Any)? {
            let mut kept = Vec::new();
            for condition in conditions {
                if !self.reader(&found).holds(&breach(&condition))? {
                    kept.push(condition);
                }
            }
            conditions = kept;
        }
        Ok(conditions)
    }

    fn candidates(&self) -> Result<Vec<Expr>, Halt> {
        let frames = self.frames(2);
        let is_about_second = |formula: &&Expr| {
            let read = self.slots_read(formula, &frames[1]);
            let is_alone = [&frames[0], &frames[2]].iter().all(|frame| self.slots_read(formula, frame).is_empty());
            is_alone && !read.is_empty() && read.iter().all(|&slot| !self.layout.slots[slot].is_of_move)
        };
        let mut pending =
            vec![self.reached(1)?.legal.clone(), self.reached(2)?.legal.clone(), self.goal_if_ended(frames)?];
        let mut found = Vec::new();
        while let Some(formula) = pending.pop() {
            let parts = formula.children().into_iter().filter(|part| part.ty == Type::Formula);
            match &formula.kind {
                ExprKind::And(_) => found.push(self.build.and(parts.clone().filter(is_about_second).cloned())),
                ExprKind::Or(_) => found.push(self.build.or(parts.clone().filter(is_about_second).cloned())),
                _ => found.extend(Some(&formula).filter(is_about_second).cloned()),
            }
            if !matches!(formula.kind, ExprKind::Quantified { .. }) {
                pending.extend(parts.cloned());
            }
        }
        let found = found.into_iter().filter(|condition| !is_true(condition) && !is_false(condition));
        let both_ways = found.flat_map(|condition| [self.build.not(&condition), condition]);
        Ok(both_ways.unique_by(Expr::identity).take(MAX_CANDIDATES).collect())
    }
}
