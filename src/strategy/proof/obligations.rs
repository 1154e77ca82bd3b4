//! The obligations that together prove each kind of claim, and what a counterexample to one shows.

use super::Switches;
use super::ask::{Check, EVERY_MOVE, Prover, Step};
use super::attempt::{Attempt, Kind};
use super::fit::Feature;
use super::region::Region;
use crate::strategy::bounded::Caps;
use crate::strategy::claim::Goal;
use crate::strategy::game::{Predicate, Worth};
use crate::strategy::logic::Prop;
use crate::strategy::{Failure, Reason};

/// What is to be proved, with what the user offers towards it.
#[derive(Clone, Copy)]
pub struct Task<'t, 'a> {
    pub goal: Goal<'a>,
    /// The starts lie within this of zero.
    pub bound: i64,
    pub invariant: Option<Predicate<'a>>,
    pub measure: Option<&'t Feature>,
    pub switches: Switches,
}

impl<'a> Prover<'_, 'a> {
    pub fn attempt(&mut self, task: Task<'_, 'a>) -> Attempt<'a> {
        match task.goal {
            Goal::Strategy { strategy, from } => self.strategy_gets(Worth::Winning, task, strategy, from),
            Goal::NeverLoses { strategy, from } => self.strategy_gets(Worth::Drawn, task, strategy, from),
            Goal::Losing { losing, helper: None } => self.classifies(task, losing, None, Prop::TRUE),
            Goal::Losing { losing, helper: Some(helper) } => {
                let mut attempt = self.classifies(task, losing, Some(helper), helper.prop);
                attempt.helper_wins = attempt.is_proof();
                if attempt.is_proof() || attempt.is_over() || self.budget.check().is_err() {
                    return attempt;
                }
                // The fault may be the helper's alone.
                self.classifies(task, losing, None, helper.prop)
            }
            Goal::Worth(..) => unreachable!("such a claim is proved by way of another"),
        }
    }

    /// The invariant holds at the start and after each round, so at each of the strategy's turns, where it therefore
    /// has a move, or else play has ended well for it. No move of it ends play badly. So no play ends with less than
    /// `least`, and that is all that a draw needs. For a win, play must also end.
    fn strategy_gets(
        &mut self,
        least: Worth,
        task: Task<'_, 'a>,
        strategy: Predicate,
        from: Option<Predicate>,
    ) -> Attempt<'a> {
        let mut attempt = Attempt::new(task.goal, task.switches);
        let name = strategy.name;
        let start = task.goal.start();
        let invariant = task.invariant.or(from);
        let holds = invariant.map_or(Prop::TRUE, |invariant| invariant.prop);
        if let Some(invariant) = task.invariant {
            let check = self.always(Step { premise: start, moves: 0 }, holds, task.bound);
            attempt.record(self, Kind::InvariantStarts, format!("every start meets `{}`", invariant.name), check);
            if attempt.refutation.is_some() {
                return attempt;
            }
        }
        let round = Step { premise: self.game.terms.all([holds, strategy.prop]), moves: 2 };
        let region = self.region_of(task, round, task.bound);
        let radius = region.radius;

        let has_move = |prover: &mut Self, premise| prover.move_exists(premise, strategy.prop, holds, radius);
        let has_ended_well = self.game.ends_at_least(least);
        let needs_move = self.game.terms.all([holds, !has_ended_well]);
        let check = self.preferring_starts(needs_move, start, has_move);
        let place = invariant.map_or("at every position".to_owned(), |it| format!("wherever `{}` holds", it.name));
        let unless = if has_ended_well == Prop::FALSE { "" } else { ", unless play has ended well" };
        if let Some(path) =
            attempt.record(self, Kind::MoveExists, format!("`{name}` has a move {place}{unless}"), check)
            && attempt.refutation.is_none()
        {
            attempt.refutation = self.halts_at_start(&path[0], start, name);
        }
        if attempt.refutation.is_some() {
            return attempt;
        }

        let is_spoiled = self.game.ends_at_least(least.spoiler());
        if is_spoiled != Prop::FALSE {
            let spoils = self.later(is_spoiled, 1);
            let ends_well = |prover: &mut Self, premise| prover.always(Step { premise, moves: 1 }, !spoils, radius);
            let check = self.preferring_starts(round.premise, start, ends_well);
            let result = if least == Worth::Winning { "a draw or a loss" } else { "a loss" };
            attempt.record(self, Kind::EndsAsClaimed, format!("no move of `{name}` ends play with {result}"), check);
            if attempt.refutation.is_some() {
                return attempt;
            }
        }

        let restored = self.later(holds, 2);
        let restores = |prover: &mut Self, premise| prover.always(Step { premise, ..round }, restored, radius);
        let check = self
            .preferring_starts(round.premise, start, restores)
            .failing_as("`--invariant` can name a predicate that holds at all of the strategy's turns");
        let target = invariant.map_or("a position".to_owned(), |invariant| format!("`{}`", invariant.name));
        attempt.record(self, Kind::InvariantRestored, format!("every reply to its move restores {target}"), check);
        match least {
            _ if attempt.refutation.is_some() => {}
            Worth::Winning => _ = self.conclude(&mut attempt, task, round, &region),
            _ => self.complete(&mut attempt, &region),
        }
        attempt
    }

    /// Runs a check on the positions that meet `premise`, and prefers a counterexample at a start.
    fn preferring_starts(&mut self, premise: Prop, start: Prop, check: impl Fn(&mut Self, Prop) -> Check) -> Check {
        let anywhere = check(self, premise);
        if anywhere.counterexample().is_none_or(|path| self.game.meets(start, &path[0]) != Ok(false)) {
            return anywhere;
        }
        let premise = self.game.terms.all([premise, start]);
        let at_starts = check(self, premise);
        // That it holds at the starts proves nothing, so only a counterexample may take the place of the first.
        if at_starts.counterexample().is_some() { at_starts } else { anywhere }
    }

    /// The failure at a position without a permitted move, if it is a start.
    fn halts_at_start(&mut self, key: &[i64], start: Prop, name: &str) -> Option<Failure> {
        if self.game.meets(start, key) != Ok(true) {
            return None;
        }
        let (reason, explanation) = match self.some_move(Prop::TRUE, key).ok()? {
            Some(_) => (Reason::Stuck, format!("there are legal moves, but `{name}` permits none")),
            None => match self.game.worth_at_end(key).ok()? {
                Worth::Losing => (Reason::Loses, "the strategy has no legal move, and loses".to_owned()),
                Worth::Drawn => (Reason::Draws, "there is no legal move, and the game is a draw".to_owned()),
                Worth::Winning => return None,
            },
        };
        Some(Failure::new(reason, vec![self.game.show(key)], explanation))
    }

    /// Moving to a position that meets the predicate wins from each that does not, and from the others every
    /// move leads to such a win. Where there is no move, the rule for the end must agree. The terms of `clues` may serve as witnesses.
    fn classifies(
        &mut self,
        task: Task<'_, 'a>,
        losing: Predicate,
        helper: Option<Predicate>,
        clues: Prop,
    ) -> Attempt<'a> {
        let mut attempt = Attempt::new(task.goal, task.switches);
        let name = losing.label();
        let arrives = self.later(losing.prop, 1);
        let rule = helper.map_or(arrives, |helper| helper.prop);
        let round = Step { premise: self.game.terms.all([!losing.prop, rule]), moves: 2 };
        // Rounds start one move after a losing start, and pass through losing positions one move on.
        let region = self.region_of(task, round, self.reach(task.bound));
        let midway = self.midway_of(&region);

        let check = self.always(Step { premise: losing.prop, moves: 1 }, !arrives, midway);
        let statement = format!("no move leads from a position that meets `{name}` to another");
        if let Some(path) = attempt.record(self, Kind::InvariantRestored, statement, check) {
            let why = format!("`{name}` is true before and after this move, but a move to a losing position wins");
            let play = path.iter().map(|key| self.game.show(key)).collect();
            attempt.refutation.get_or_insert(Failure::new(Reason::Misclassified, play, why));
            return attempt;
        }

        let is_no_loss = self.game.ends_at_least(Worth::Drawn);
        if is_no_loss != Prop::FALSE {
            let check = self.always(Step { premise: losing.prop, moves: 0 }, !is_no_loss, midway);
            let statement = format!("a position that meets `{name}` and has no move is a loss");
            attempt.record(self, Kind::EndsAsClaimed, statement, check);
            if attempt.refutation.is_some() {
                return attempt;
            }
        }

        let has_won = self.game.ends_at_least(Worth::Winning);
        let needs_move = self.game.terms.all([!losing.prop, !has_won]);
        let check = self.move_exists(needs_move, rule, clues, region.radius);
        let statement = match helper {
            Some(helper) => format!("`{}` has a move at every other position", helper.name),
            None => format!("every other position has a move to one that meets `{name}`"),
        };
        let stranded = attempt.record(self, Kind::MoveExists, statement, check);
        if let Some(helper) = helper
            && !attempt.is_over()
        {
            let check = self.always(Step { moves: 1, ..round }, arrives, region.radius);
            let statement = format!("each move of `{}` leads to `{name}`", helper.name);
            attempt.record(self, Kind::StrategyReaches, statement, check);
        }
        if attempt.is_over() {
            return attempt;
        }

        let every_move_falls = self.conclude(&mut attempt, task, round, &region);
        // Where all play ends, and never in a draw, a position is losing or has a move to one that is. The measure shows that it ends only
        // if it stays in the region: from a start it does, and from anywhere if no move leaves the region.
        if let (Some(path), None, true) = (&stranded, helper, every_move_falls)
            && self.game.ending.draws == Prop::FALSE
            && ((region.holds_all_play && self.game.radius(&path[0]) <= task.bound)
                || self.stays(EVERY_MOVE, midway).is_proved())
        {
            let why = format!("`{name}` is false here and after every move, but play ends, so one of those is losing");
            attempt.refutation.get_or_insert(Failure::new(Reason::Misclassified, vec![self.game.show(&path[0])], why));
        }
        if let (Some(path), None) = (&stranded, helper) {
            attempt.play_along(self, path, Caps::SIDE);
        }
        attempt
    }

    fn region_of(&mut self, task: Task, round: Step, round_bound: i64) -> Region {
        if task.switches.omits(Kind::StaysInRange) {
            return Region::unproved(task.bound, Check::unknown("it was left out"));
        }
        self.region(task.bound, round, round_bound)
    }

    /// A radius that holds every position of play, also in the middle of a round.
    fn midway_of(&mut self, region: &Region) -> i64 {
        if region.holds_all_play { region.radius } else { self.midway(region.radius) }
    }

    /// Adds the last two obligations, and says whether a measure falls with every legal move.
    fn conclude(&mut self, attempt: &mut Attempt<'a>, task: Task, round: Step, region: &Region) -> bool {
        let midway = self.midway_of(region);
        let mut check = self.ends(EVERY_MOVE, task.measure, midway);
        let every_move_falls = check.is_proved();
        if !every_move_falls && self.budget.check().is_ok() {
            check = self.ends(round, task.measure, region.radius);
        }
        attempt.record(self, Kind::PlayEnds, "play ends".to_owned(), check);
        self.complete(attempt, region);
        every_move_falls
    }

    /// Adds the last obligation, on which the ranges of all the others rest.
    fn complete(&mut self, attempt: &mut Attempt<'a>, region: &Region) {
        // Without integers there are only finitely many positions.
        if !self.game.numbers.is_empty() {
            let statement = "play stays within a finite range".to_owned();
            attempt.record(self, Kind::StaysInRange, statement, region.check.clone());
        }
        attempt.is_complete = true;
    }
}
