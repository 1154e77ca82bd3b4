//! Proves a claim about a game whose plays are short, however large its integers, by writing out the tree of all plays
//! as one formula of the start.
//!
//! Moves are the game's branches, so each position in the tree is a list of terms of the start. The formula is false
//! wherever the tree is cut off, and wherever play leaves the range in which the branches are complete. So it implies
//! the claim, and a counterexample to it counts only if play confirms it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::ask::{Prover, Step};
use super::attempt::{Attempt, Kind};
use super::obligations::Task;
use crate::strategy::claim::Goal;
use crate::strategy::game::{Branch, Game, Worth};
use crate::strategy::logic::{Interval, Num, Prop, Substitution};
use crate::strategy::{Outcome, Verdict};

/// The lengths at which the tree is cut off, one try after another.
const DEPTHS: [usize; 3] = [8, 16, 32];
const MAX_NODES: usize = 2_000;
const MAX_BRANCHES: usize = 64;
const BRANCH_WORK: u64 = 200_000;
/// The most ways in which the starts may differ apart from their integers.
const MAX_SHAPES: usize = 64;
/// Play may reach integers this many times as large as those of a start.
const HEADROOM: i64 = 64;

/// What one player, the claimant, must get.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Aim {
    least: Worth,
    /// If there is one, every move that it permits must do. Otherwise some move must.
    strategy: Option<Prop>,
    is_to_move: bool,
}

struct Tree<'g, 'a> {
    game: &'g mut Game<'a>,
    branches: &'g [Branch],
    /// That `p` lies where the branches are complete.
    is_covered: Prop,
    known: FxHashMap<(Vec<Num>, Aim, usize), Prop>,
    is_cut: bool,
}

impl Tree<'_, '_> {
    /// That the claimant reaches the aim from this position, with play over in fewer than `depth` moves. `None` if the
    /// tree is too large.
    fn reaches(&mut self, position: &[Num], aim: Aim, depth: usize) -> Option<Prop> {
        if depth == 0 {
            self.is_cut = true;
            return Some(Prop::FALSE);
        }
        let node = (position.to_vec(), aim, depth);
        if let Some(&known) = self.known.get(&node) {
            return Some(known);
        }
        if self.known.len() > MAX_NODES || self.game.budget.check().is_err() {
            return None;
        }
        let mut here: Substitution = self.game.p.iter().copied().zip(position.iter().copied()).collect();
        let rule = aim.strategy.filter(|_| aim.is_to_move).unwrap_or(Prop::TRUE);
        let mut legal = Vec::new();
        let mut good = Vec::new();
        let mut bad = Vec::new();
        for branch in self.branches {
            let game = &mut *self.game;
            let next = branch.iter().map(|&term| here.num(&mut game.terms, term)).collect_vec();
            let vars = game.p.iter().chain(&game.q).copied();
            let mut of_move: Substitution = vars.zip(position.iter().chain(&next).copied()).collect();
            let is_legal = of_move.prop(&mut game.terms, game.legal);
            let is_permitted = of_move.prop(&mut game.terms, rule);
            let is_played = game.terms.all([is_legal, is_permitted]);
            legal.push(is_legal);
            if is_played != Prop::FALSE {
                let goes_well = self.reaches(&next, Aim { is_to_move: !aim.is_to_move, ..aim }, depth - 1)?;
                good.push(self.game.terms.all([is_played, goes_well]));
                bad.push(self.game.terms.all([is_played, !goes_well]));
            }
        }
        let ends_well = self.ends_well(aim);
        let terms = &mut self.game.terms;
        let has_move = terms.any(legal);
        let has_good_move = terms.any(good);
        let has_bad_move = terms.any(bad);
        let has_choice = aim.is_to_move && aim.strategy.is_none();
        let goes_on_well = if has_choice { has_good_move } else { terms.all([has_good_move, !has_bad_move]) };
        let ends_well = here.prop(terms, ends_well);
        let is_covered = here.prop(terms, self.is_covered);
        let is_reached = terms.either(has_move, goes_on_well, ends_well);
        let result = terms.all([is_covered, is_reached]);
        self.known.insert(node, result);
        Some(result)
    }

    /// That `p`, if it has no move, gives the claimant enough.
    fn ends_well(&mut self, aim: Aim) -> Prop {
        if aim.is_to_move {
            self.game.end_is_at_least(aim.least)
        } else {
            !self.game.end_is_at_least(aim.least.spoiler())
        }
    }
}

/// A draw is what each player can get at least.
fn aims(goal: Goal) -> Vec<Aim> {
    let aim = |least, strategy, is_to_move| Aim { least, strategy, is_to_move };
    match goal {
        Goal::Strategy { strategy, .. } => vec![aim(Worth::Winning, Some(strategy.prop), true)],
        Goal::NeverLoses { strategy, .. } => vec![aim(Worth::Drawn, Some(strategy.prop), true)],
        Goal::Worth(_, Worth::Drawn) => vec![aim(Worth::Drawn, None, true), aim(Worth::Drawn, None, false)],
        Goal::Worth(_, worth) => vec![aim(Worth::Winning, None, worth == Worth::Winning)],
        Goal::Losing { .. } => Vec::new(),
    }
}

/// The starts as lists of terms, whose places other than integers are constants, each with the condition that `p` is of
/// that shape. Constants let most branches fold away.
fn shapes(game: &mut Game, start: Prop) -> Option<Vec<(Prop, Vec<Num>)>> {
    let places = (0..game.p.len()).filter(|place| !game.numbers.contains(place)).collect_vec();
    let choices = places.iter().map(|&place| game.p[place]).collect_vec();
    let is_start = game.terms.all([start, game.valid]);
    let listing = game.terms.list(is_start, &[], &choices, MAX_SHAPES);
    if listing.gap.is_some() {
        return None;
    }
    let mut shapes = Vec::new();
    for values in listing.rows().unique() {
        let mut position = game.p.iter().map(|&var| game.terms.var(var)).collect_vec();
        let mut equations = Vec::new();
        for (&place, &value) in places.iter().zip(values) {
            equations.push(game.terms.within(position[place], Interval::point(value)));
            position[place] = game.terms.constant(value);
        }
        shapes.push((game.terms.all(equations), position));
    }
    Some(shapes)
}

impl<'a> Prover<'_, 'a> {
    /// A proof or a refutation, if the game is short enough for either.
    pub fn by_unrolling(&mut self, task: Task<'_, 'a>) -> Option<Outcome> {
        let aims = aims(task.goal);
        if aims.is_empty() {
            return None;
        }
        let game = &mut *self.game;
        let shapes = shapes(game, task.goal.start())?;
        let window = game.within(task.bound * HEADROOM);
        let ranges = game.p.iter().copied().zip(game.terms.hull(game.valid, &window, &game.p)).collect();
        let branches = game.branches(&ranges, MAX_BRANCHES, &self.budget.rationed(BRANCH_WORK))?;
        let mut bounds = Vec::new();
        for (var, range) in window {
            let num = game.terms.var(var);
            bounds.push(game.terms.within(num, range));
        }
        let is_covered = game.terms.all(bounds);

        for depth in DEPTHS {
            let known = FxHashMap::default();
            let mut tree = Tree { game: self.game, branches: &branches, is_covered, known, is_cut: false };
            let mut cases = Vec::new();
            for (has_shape, position) in &shapes {
                let reached: Option<Vec<Prop>> = aims.iter().map(|&aim| tree.reaches(position, aim, depth)).collect();
                cases.push(tree.game.terms.all(reached?.into_iter().chain([*has_shape])));
            }
            let is_cut = tree.is_cut;
            let holds = self.game.terms.any(cases);
            let check = self.always(Step { premise: task.goal.start(), moves: 0 }, holds, task.bound);
            let is_proved = check.is_proved();
            let mut attempt = Attempt::new(task.goal, task.switches);
            let statement = format!("the tree of all plays of fewer than {depth} moves bears the claim out");
            attempt.record(self, Kind::ShortPlay, statement, check);
            if is_proved {
                return Some(Outcome { obligations: attempt.obligations(), ..Outcome::new(Verdict::Proved) });
            }
            if attempt.refutation.is_some() || !is_cut {
                return attempt.refutation.map(Outcome::fails);
            }
        }
        None
    }
}
