//! One step of a game, for games in which a step depends only on the state before it and the state after.
//!
//! The step is read off with no state before the pair, then with one, and so on. Formulas are shared, so a step that
//! looks at nothing else comes out as the very same formula each time.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::game::{Game, added};
use super::layout::Frame;
use super::obstacle;
use super::turn::Side;
use super::unroll::{End, Truth, disjuncts, is_same};
use crate::model::{BinaryOp, Expr, ExprKind, TemporalOp, UnaryOp};
use crate::problem::Halt;

/// Formulas on the states `p` and `q`.
pub struct Local {
    /// On `p`: what the rules ask of every state.
    pub valid: Expr,
    /// On `p`: what the rules and the premise ask of a start beyond that, and how the goal stands there.
    pub start: Expr,
    pub goal_at_start: Truth,
    /// On `p`.
    pub is_own_turn: Expr,
    pub legal: Expr,
    pub permitted: Expr,
    /// That this step settles the goal, one way or the other.
    pub wins: Expr,
    pub loses: Expr,
    /// On `p`: that the goal is met, if the play ends here with the goal unsettled.
    pub wins_at_end: Expr,
    /// On `p`: this is enough for the premise to be true of a play that ends here.
    pub asked_at_end: Expr,
}

const LOOKS_BACK: &str = "depends on more of the play than the state before a move and the state after it";

/// How many states away from a given one a formula can reach by `next`, primes and their like.
fn reach(formula: &Expr) -> usize {
    let is_step = matches!(
        formula.kind,
        ExprKind::Binary(BinaryOp::Join, ..)
            | ExprKind::Unary(UnaryOp::Prime, _)
            | ExprKind::Temporal(TemporalOp::After | TemporalOp::Before, _)
    );
    let operands = formula.children().into_iter().map(reach);
    if is_step { 1 + operands.sum::<usize>() } else { operands.max().unwrap_or(0) }
}

impl Game<'_> {
    /// How many states must stand before `p` for every look back to show.
    pub fn history_needed(&self) -> Result<usize, Halt> {
        let mut most = 0;
        for law in self.rules.iter().chain(self.premises()).chain([&self.goal]) {
            let inlined =
                self.layout.model.inlined(law).ok_or_else(|| obstacle("this is too large to read", law.span))?;
            most = most.max(reach(&inlined) + 3);
        }
        Ok(most)
    }

    /// `frames` ends with `p` and `q`.
    pub fn local_step(&self, side: &Side, frames: &[Frame]) -> Result<Local, Halt> {
        let build = &self.build;
        let pair = &frames[frames.len() - 2..];
        let of_goal =
            |read: &dyn Fn(&[Frame]) -> Result<Expr, Halt>| self.uniform(frames, &self.goal, "the goal", read);
        let goal = |frames: &[Frame]| self.unroller(frames, End::Open).read(&self.goal);
        let wins = of_goal(&|frames| {
            let before = goal(without_last(frames))?.must;
            Ok(build.or(added(disjuncts(&goal(frames)?.must), disjuncts(&before))))
        })?;
        let is_safe = of_goal(&|frames| {
            let before = goal(without_last(frames))?.may;
            Ok(build.and(added(goal(frames)?.may.conjuncts(), before.conjuncts())))
        })?;
        let wins_at_end = of_goal(&|frames| self.unsettled_goal_at_end(without_last(frames)))?;

        let mut legal = Vec::new();
        for rule in &self.rules {
            legal.push(self.uniform(frames, rule, "this rule", &|frames| self.step_of(rule, frames))?);
        }
        let mut permitted = Vec::new();
        let mut asked = Vec::new();
        for premise in self.premises() {
            permitted.push(self.uniform(frames, premise, "this premise", &|frames| self.step_of(premise, frames))?);
            asked.push(
                self.uniform(frames, premise, "this premise", &|frames| self.end_of(premise, without_last(frames)))?,
            );
        }
        let is_own_turn = self.uniform(frames, &self.query.goal.formula, "the turn", &|frames| {
            self.is_own_turn(side, without_last(frames))
        })?;

        let backwards = [pair[1].clone(), pair[0].clone()];
        let valid = self.invariants(&backwards)?;
        let mut start = self.kept(&self.rules, &pair[..1], End::Open)?;
        start.extend(self.kept(self.premises(), &pair[..1], End::Open)?);
        Ok(Local {
            start: build.and(added(&start, &valid)),
            valid: build.and(valid),
            goal_at_start: goal(&pair[..1])?,
            is_own_turn,
            legal: build.and(added(build.and(legal).conjuncts(), &self.invariants(pair)?)),
            permitted: build.and(permitted),
            wins,
            loses: build.not(&is_safe),
            wins_at_end,
            asked_at_end: build.and(asked),
        })
    }

    /// What `read` gives, if that is the same however many states come before the last two.
    fn uniform(
        &self,
        frames: &[Frame],
        source: &Expr,
        subject: &str,
        read: &dyn Fn(&[Frame]) -> Result<Expr, Halt>,
    ) -> Result<Expr, Halt> {
        let alone = read(&frames[frames.len() - 2..])?;
        for from in (0..frames.len() - 2).rev() {
            if !is_same(&alone, &read(&frames[from..])?) {
                return Err(obstacle(format!("{subject} {LOOKS_BACK}"), source.span));
            }
        }
        Ok(alone)
    }

    /// What a law asks of the last step.
    fn step_of(&self, law: &Expr, frames: &[Frame]) -> Result<Expr, Halt> {
        let before = self.kept([law], without_last(frames), End::Open)?;
        Ok(self.build.and(added(&self.kept([law], frames, End::Open)?, &before)))
    }

    /// What the rules ask of the second state both as a start and after a step.
    fn invariants(&self, pair: &[Frame]) -> Result<Vec<Expr>, Halt> {
        let as_start = self.kept(&self.rules, &pair[1..], End::Open)?;
        let only_as_start = added(&as_start, &self.kept(&self.rules, pair, End::Open)?);
        let of_statics = self.kept(&self.rules, &pair[..1], End::Open)?;
        Ok(added(&as_start, only_as_start.iter().chain(&of_statics)))
    }

    /// What a premise asks of a play that ends here. Of alternatives, it keeps those about the last state.
    fn end_of(&self, premise: &Expr, frames: &[Frame]) -> Result<Expr, Halt> {
        let asked = added(&self.kept([premise], frames, End::Halted)?, &self.kept([premise], frames, End::Open)?);
        let is_about_last =
            |part: &&Expr| without_last(frames).iter().all(|frame| self.slots_read(part, frame).is_empty());
        let enough = |part: &Expr| self.build.or(disjuncts(part).into_iter().filter(is_about_last).cloned());
        Ok(self.build.and(asked.iter().map(enough)))
    }

    fn unsettled_goal_at_end(&self, frames: &[Frame]) -> Result<Expr, Halt> {
        let build = &self.build;
        let so_far = self.unroller(frames, End::Open).read(&self.goal)?;
        let unmet = disjuncts(&so_far.must).into_iter().map(|part| (part.identity(), build.truth(false)));
        let unbroken = so_far.may.conjuncts().into_iter().map(|part| (part.identity(), build.truth(true)));
        let known = unmet.chain(unbroken).collect_vec();
        // At rest, the last state's own part of the goal comes again, and is as unsettled as before.
        let at_end = |frames: &[Frame]| {
            let mut values: FxHashMap<usize, Expr> = known.iter().cloned().collect();
            self.goal_if_ended(frames).map(|goal| build.replaced(&goal, &mut values))
        };
        Ok(build.choice(&self.may_rest(frames)?, &at_end(&self.with_rest(frames))?, &at_end(frames)?))
    }
}

fn without_last(frames: &[Frame]) -> &[Frame] {
    &frames[..frames.len() - 1]
}
