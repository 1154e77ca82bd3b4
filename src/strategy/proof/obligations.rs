//! The obligations that together prove each kind of claim.

use super::ask::{Check, EVERY_MOVE, Path, Prover, Step};
use super::fit::Feature;
use crate::strategy::claim::Goal;
use crate::strategy::game::Predicate;
use crate::strategy::logic::Prop;
use crate::strategy::{Failure, Obligation, Reason, Standing};

pub const IN_RANGE: &str = "stays-in-range";

/// What the user offers towards a proof.
pub struct Hints<'a> {
    pub invariant: Option<Predicate<'a>>,
    pub measure: Option<Feature>,
}

#[derive(Default)]
pub struct Attempt {
    pub obligations: Vec<Obligation>,
    /// The counterexamples, from which play may refute the claim.
    pub suspects: Vec<Path>,
    /// What the counterexamples show even if play from them is too large to follow.
    pub refutation: Option<Failure>,
    /// Whether the strategy that came with a classification is proved along with it.
    pub helper_wins: bool,
}

impl Attempt {
    pub fn is_proof(&self) -> bool {
        self.obligations.iter().all(|it| it.standing == Standing::Proved)
    }
}

impl Prover<'_, '_> {
    pub fn attempt(&mut self, goal: Goal, hints: &Hints, bound: i64) -> Attempt {
        match goal {
            Goal::Strategy { strategy, from } => self.strategy_wins(strategy, from, hints, bound),
            Goal::Losing { losing, helper: None } => self.classifies(losing, None, Prop::TRUE, hints, bound),
            Goal::Losing { losing, helper: Some(helper) } => {
                let attempt = self.classifies(losing, Some(helper), helper.prop, hints, bound);
                if attempt.is_proof() || self.budget.check().is_err() {
                    return Attempt { helper_wins: attempt.is_proof(), ..attempt };
                }
                self.classifies(losing, None, helper.prop, hints, bound)
            }
            Goal::Winning(_) => unreachable!("such a claim is refused with a proof"),
        }
    }

    fn record(&self, attempt: &mut Attempt, name: &'static str, statement: String, check: Check) {
        let (standing, path, detail) = match check {
            Check::Proved(how) => (Standing::Proved, Vec::new(), how),
            Check::Fails(path, why) => (Standing::Fails, path, why),
            Check::Unknown(why) => (Standing::Unknown, Vec::new(), Some(why)),
        };
        let example = path.iter().map(|key| self.game.show(key)).collect();
        attempt.suspects.extend((!path.is_empty() && name != IN_RANGE).then_some(path));
        attempt.obligations.push(Obligation { name, statement, standing, detail, example });
    }

    /// Runs a check on the positions that meet `premise`, and prefers a counterexample at a start.
    fn at_start(&mut self, premise: Prop, start: Prop, check: impl Fn(&mut Self, Prop) -> Check) -> Check {
        let first = check(self, premise);
        if !matches!(&first, Check::Fails(path, _) if self.game.meets(start, &path[0]) == Ok(false)) {
            return first;
        }
        let both = self.game.terms.all([premise, start]);
        Some(check(self, both)).filter(|second| matches!(second, Check::Fails(..))).unwrap_or(first)
    }

    /// The invariant holds at each of the strategy's turns, where it therefore has a move. Play ends, so it
    /// ends at a turn of the opponent.
    fn strategy_wins(&mut self, strategy: Predicate, from: Option<Predicate>, hints: &Hints, bound: i64) -> Attempt {
        let (mut attempt, invariant, name) = (Attempt::default(), hints.invariant.or(from), strategy.name);
        let [start, holds] = [from, invariant].map(|it| it.map_or(Prop::TRUE, |it| it.prop));
        if let Some(invariant) = hints.invariant {
            let check = self.always(Step { premise: start, moves: 0 }, holds, bound);
            self.record(&mut attempt, "invariant-starts", format!("every start meets `{}`", invariant.name), check);
        }
        let round = Step { premise: self.game.terms.all([holds, strategy.prop]), moves: 2 };
        let (radius, in_range) = self.region(&[(EVERY_MOVE, bound), (round, bound)]);

        let exists = self.at_start(holds, start, |it, premise| it.move_exists(premise, strategy.prop, holds, radius));
        if let Check::Fails(path, _) = &exists {
            attempt.refutation = self.halt_at(&path[0], start, name);
        }
        let place = invariant.map_or("at every position".to_owned(), |it| format!("wherever `{}` holds", it.name));
        self.record(&mut attempt, "move-exists", format!("`{name}` has a move {place}"), exists);

        let restored = self.later(holds, 2);
        let mut check =
            self.at_start(round.premise, start, |it, premise| it.always(Step { premise, ..round }, restored, radius));
        if let Check::Fails(_, why) = &mut check {
            *why = Some("`--invariant` can name a predicate that holds at all of the strategy's turns".to_owned());
        }
        let target = invariant.map_or("a position".to_owned(), |it| format!("`{}`", it.name));
        self.record(&mut attempt, "invariant-restored", format!("every reply to its move restores {target}"), check);
        self.conclude(&mut attempt, round, hints, radius, in_range);
        attempt
    }

    /// The failure at a position without a permitted move, if it is a start.
    fn halt_at(&mut self, key: &[i64], start: Prop, name: &str) -> Option<Failure> {
        self.game.meets(start, key).ok().filter(|&is_start| is_start)?;
        let (reason, explanation) = match self.some_move(Prop::TRUE, key).ok()? {
            Some(_) => (Reason::Stuck, format!("there are legal moves, but `{name}` permits none")),
            None => (Reason::Loses, "the strategy has no legal move, and loses".to_owned()),
        };
        Some(Failure::new(reason, vec![self.game.show(key)], explanation))
    }

    /// Moving to a position that meets the predicate wins from each that does not, and from the others every
    /// move leads to such a win. The terms of `clues` may serve as witnesses.
    fn classifies(
        &mut self,
        losing: Predicate,
        helper: Option<Predicate>,
        clues: Prop,
        hints: &Hints,
        bound: i64,
    ) -> Attempt {
        let (mut attempt, name, arrives) = (Attempt::default(), losing.name, self.later(losing.prop, 1));
        let rule = helper.map_or(arrives, |helper| helper.prop);
        let round = Step { premise: self.game.terms.all([!losing.prop, rule]), moves: 2 };
        // Rounds start one move after a losing start, and pass through losing positions one move on.
        let (radius, in_range) = self.region(&[(EVERY_MOVE, bound), (round, self.reach(bound))]);
        let outer = self.midway(radius);

        let check = self.always(Step { premise: losing.prop, moves: 1 }, !arrives, outer);
        if let Check::Fails(path, _) = &check {
            let why = format!("`{name}` is true before and after this move, but a move to a losing position wins");
            let play = path.iter().map(|key| self.game.show(key)).collect();
            attempt.refutation = Some(Failure::new(Reason::Misclassified, play, why));
        }
        let statement = format!("no move leads from a position that meets `{name}` to another");
        self.record(&mut attempt, "invariant-restored", statement, check);

        let exists = self.move_exists(!losing.prop, rule, clues, radius);
        let stranded = if let Check::Fails(path, _) = &exists { Some(self.game.show(&path[0])) } else { None };
        let statement = match helper {
            Some(helper) => format!("`{}` has a move at every other position", helper.name),
            None => format!("every other position has a move to one that meets `{name}`"),
        };
        self.record(&mut attempt, "move-exists", statement, exists);
        if let Some(helper) = helper {
            let check = self.always(Step { moves: 1, ..round }, arrives, radius);
            self.record(
                &mut attempt,
                "strategy-reaches",
                format!("each move of `{}` leads to `{name}`", helper.name),
                check,
            );
        }
        let always_ends = self.conclude(&mut attempt, round, hints, radius, in_range);
        if let Some(at) = stranded.filter(|_| helper.is_none() && outer == radius && always_ends) {
            let why = format!("`{name}` is false here and after every move, but play ends, so one of those is losing");
            attempt.refutation.get_or_insert(Failure::new(Reason::Misclassified, vec![at], why));
        }
        attempt
    }

    /// Adds the last two obligations, and says whether a measure falls with every legal move.
    fn conclude(&mut self, attempt: &mut Attempt, round: Step, hints: &Hints, radius: i64, in_range: Check) -> bool {
        let outer = self.midway(radius);
        let each_move = self.ends(EVERY_MOVE, hints.measure.as_ref(), outer);
        let always_ends = matches!(each_move, Check::Proved(_));
        let check = match always_ends || self.budget.check().is_err() {
            true => each_move,
            false => self.ends(round, hints.measure.as_ref(), radius),
        };
        self.record(attempt, "play-ends", "play ends".to_owned(), check);
        if !self.game.numbers.is_empty() {
            self.record(attempt, IN_RANGE, "play stays within a finite range".to_owned(), in_range);
        }
        always_ends
    }
}
