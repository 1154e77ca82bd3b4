//! A check on a trace model, read as a game: what each move of a play adds to the rules, the strategy and the goal.
//!
//! The rules are the facts, and the strategy is the premise. Where the facts say nothing of steps, the part of the
//! premise that does is a rule too. A step that changes nothing is no move.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Claim, Premise, timed_laws};
use super::layout::{Frame, Layout};
use super::stage::{Pick, Reader, Stage};
use super::unroll::{Builder, End, Truth, Unroller, Window, is_false, is_same, is_true};
use crate::instance::Instance;
use crate::model::machine::Part;
use crate::model::{Expr, ExprKind, Quantifier, TemporalOp};
use crate::problem::Halt;
use crate::solve::{OPEN_ENDED_STEPS, Query};

/// The longest play that is followed.
pub const MAX_MOVES: usize = 200;
/// However short the scope, the turn and the end of the game are found on plays of two moves.
const LEAST_STATES: usize = 3;

/// What is known when a play has reached some state.
pub struct Reached {
    /// All the conjuncts of the rules and of the strategy so far.
    rules: Vec<Expr>,
    strategy: Vec<Expr>,
    /// That the rules allow the step to this state; for the first, that they allow the start.
    pub legal: Expr,
    /// The same of the strategy.
    pub permitted: Expr,
    pub goal: Truth,
}

pub struct Game<'a> {
    /// That of the check.
    pub query: Query<'a>,
    pub layout: Layout<'a>,
    pub build: Builder,
    pub stage: Stage,
    pub rules: Vec<Expr>,
    /// The premises that are among the rules.
    pub stated_rules: Vec<Premise>,
    /// The other premises, those about the start included.
    pub strategy: Vec<Premise>,
    pub goal: Expr,
    /// The most moves that the scope has room for.
    pub moves: usize,
    reached: RefCell<Vec<Rc<Reached>>>,
}

/// Those of the formulas that are not among the old ones.
pub fn added<'e>(all: impl IntoIterator<Item = &'e Expr>, old: impl IntoIterator<Item = &'e Expr>) -> Vec<Expr> {
    let old: FxHashSet<usize> = old.into_iter().map(Expr::identity).collect();
    all.into_iter().filter(|formula| !old.contains(&formula.identity())).cloned().collect()
}

fn moves_in_scope(layout: &Layout, query: &Query) -> usize {
    let atoms = |sig| query.scopes.of(sig).map_or(0, |size| size.atoms as usize);
    let Some((&states, moves)) = layout.families.split_first() else {
        return query.scopes.steps.map_or(1, |steps| steps.max.unwrap_or(OPEN_ENDED_STEPS)) as usize - 1;
    };
    let steps = atoms(states).saturating_sub(1);
    if moves.is_empty() { steps } else { steps.min(moves.iter().map(|&sig| atoms(sig)).sum()) }
}

impl<'a> Game<'a> {
    pub fn new(query: &Query<'a>, layout: Layout<'a>, claim: &Claim) -> Result<Game<'a>, Halt> {
        let moves = moves_in_scope(&layout, query);
        if moves > MAX_MOVES {
            return Err(Halt::limit(format!("the scope has room for more than {MAX_MOVES} moves")));
        }
        let build = Builder::new(query.goal.span);
        let mut game = Game {
            // One state more than the scope has shows whether a play could go on.
            stage: Stage::new(&layout, &build, query, LEAST_STATES.max(moves + 2))?,
            query: query.clone(),
            rules: timed_laws(&layout),
            stated_rules: Vec::new(),
            strategy: claim.premises.clone(),
            goal: claim.goal.clone(),
            layout,
            build,
            moves,
            reached: RefCell::default(),
        };
        game.take_rules_from_premises()?;
        Ok(game)
    }

    pub fn unroller<'u>(&'u self, frames: &'u [Frame], end: End) -> Unroller<'u> {
        Unroller::new(&self.layout, &self.build, Window { frames, end }, &self.query.budget)
    }

    /// The states of a play of so many moves.
    pub fn frames(&self, moves: usize) -> &[Frame] {
        &self.stage.frames[..=moves]
    }

    pub fn premises(&self) -> impl Iterator<Item = &Expr> {
        self.strategy.iter().map(|premise| &premise.formula)
    }

    /// The conjuncts which say that nothing in these states breaks the laws.
    pub fn kept<'e>(
        &self,
        laws: impl IntoIterator<Item = &'e Expr>,
        frames: &[Frame],
        end: End,
    ) -> Result<Vec<Expr>, Halt> {
        let unroller = self.unroller(frames, end);
        let mut parts = Vec::new();
        for law in laws {
            let truth = unroller.read(law)?;
            // A line about the first move counts only once that is made, so that its guards pick no starts.
            if frames.len() > 1 || end != End::Open || truth.exact().is_some() || is_universal(law) {
                parts.extend(truth.may.conjuncts().into_iter().cloned());
            }
        }
        Ok(parts)
    }

    pub fn reached(&self, moves: usize) -> Result<Rc<Reached>, Halt> {
        if let Some(known) = self.reached.borrow().get(moves) {
            return Ok(known.clone());
        }
        let (mut rules, mut strategy) = match moves.checked_sub(1).map(|before| self.reached(before)).transpose()? {
            Some(before) => (before.rules.clone(), before.strategy.clone()),
            None => Default::default(),
        };
        let frames = self.frames(moves);
        let legal = added(&self.kept(&self.rules, frames, End::Open)?, &rules);
        let permitted = added(&self.kept(self.premises(), frames, End::Open)?, &strategy);
        rules.extend(legal.iter().cloned());
        strategy.extend(permitted.iter().cloned());
        let reached = Rc::new(Reached {
            rules,
            strategy,
            legal: self.build.and(legal),
            permitted: self.build.and(permitted),
            goal: self.unroller(frames, End::Open).read(&self.goal)?,
        });
        self.reached.borrow_mut().push(reached.clone());
        Ok(reached)
    }

    /// That the first state is one that the check asks about.
    pub fn start(&self) -> Result<Expr, Halt> {
        let start = self.reached(0)?;
        Ok(self.build.and([start.legal.clone(), start.permitted.clone()]))
    }

    /// That a legal move is made after so many.
    pub fn is_move(&self, moves: usize) -> Result<Expr, Halt> {
        let changes = self.build.not(&self.unchanged(&self.stage.frames[moves], &self.stage.frames[moves + 1]));
        Ok(self.build.and([self.reached(moves + 1)?.legal.clone(), changes]))
    }

    pub fn unchanged(&self, before: &Frame, after: &Frame) -> Expr {
        let slots = self.layout.slots.iter().positions(|slot| !slot.is_of_move);
        self.build.and(
            slots.map(|at| self.build.implies(&self.applies(at, before), &self.build.equal(&before[at], &after[at]))),
        )
    }

    /// That a slot has a value in a state, as a field of one kind of state or move has only in those of that kind.
    pub fn applies(&self, slot: usize, frame: &Frame) -> Expr {
        let Part::Field(field) = self.layout.slots[slot].part else { return self.build.truth(true) };
        let owner = self.layout.model[field].owner;
        let flags = self.layout.family_of(owner).into_iter().flat_map(|_| self.layout.conditions(owner));
        self.build.and(flags.map(|flag| frame[flag].clone()))
    }

    /// The states, and then the last once more, with no move leading to it.
    pub fn with_rest(&self, frames: &[Frame]) -> Vec<Frame> {
        let mut rest = frames[frames.len() - 1].clone();
        for (value, slot) in rest.iter_mut().zip(&self.layout.slots) {
            if slot.is_of_move && slot.bound.is_none() {
                *value = self.build.truth(false);
            }
        }
        [frames, &[rest]].concat()
    }

    pub fn goal_if_ended(&self, frames: &[Frame]) -> Result<Expr, Halt> {
        Ok(self.unroller(frames, End::Closed).read(&self.goal)?.must)
    }

    /// That the rules let the last of these states stay as it is.
    pub fn may_rest(&self, frames: &[Frame]) -> Result<Expr, Halt> {
        if !self.layout.is_ordered() {
            return Ok(self.build.truth(true));
        }
        let resting = self.kept(&self.rules, &self.with_rest(frames), End::Open)?;
        Ok(self.build.and(added(&resting, &self.kept(&self.rules, frames, End::Open)?)))
    }

    /// That a play which is over after so many moves meets the goal. A trace goes on at rest if the rules let it.
    pub fn is_won_at_end(&self, moves: usize) -> Result<Expr, Halt> {
        let frames = self.frames(moves);
        let at_rest = self.goal_if_ended(&self.with_rest(frames))?;
        let at_once = self.goal_if_ended(frames)?;
        if is_same(&at_rest, &at_once) {
            return Ok(at_once);
        }
        Ok(self.build.choice(&self.may_rest(frames)?, &at_rest, &at_once))
    }

    /// What the strategy asks of a play that is over after so many moves, beyond what it asked of each move.
    pub fn asked_at_end(&self, moves: usize) -> Result<Expr, Halt> {
        let whole = self.kept(self.premises(), self.frames(moves), End::Halted)?;
        Ok(self.build.and(added(&whole, &self.reached(moves)?.strategy)))
    }

    /// The formula with the values of one state in place of those of another.
    pub fn moved(&self, formula: &Expr, from: &Frame, to: &Frame) -> Expr {
        let mut values: FxHashMap<usize, Expr> = from.iter().map(Expr::identity).zip(to.iter().cloned()).collect();
        self.build.replaced(formula, &mut values)
    }

    /// The slots of a state that a formula reads.
    pub fn slots_read(&self, formula: &Expr, frame: &Frame) -> Vec<usize> {
        let nodes: FxHashSet<usize> = self.layout.model.nodes([formula]).into_iter().map(Expr::identity).collect();
        frame.iter().positions(|value| nodes.contains(&value.identity())).collect()
    }

    pub fn find(&self, formulas: impl IntoIterator<Item = Expr>, pick: Pick) -> Result<Option<Instance>, Halt> {
        let formula = self.build.and(formulas);
        if is_false(&formula) { Ok(None) } else { self.stage.find(&self.query, formula, pick) }
    }

    pub fn admits(&self, formulas: impl IntoIterator<Item = Expr>) -> Result<bool, Halt> {
        Ok(self.find(formulas, Pick::Any)?.is_some())
    }

    pub fn reader<'r>(&'r self, instance: &'r Instance) -> Reader<'r> {
        self.stage.reader(instance, &self.query.budget)
    }

    /// Whether a premise speaks of the start alone.
    pub fn is_about_start(&self, premise: &Premise) -> Result<bool, Halt> {
        Ok(self.unroller(self.frames(0), End::Open).read(&premise.formula)?.exact().is_some())
    }

    /// What the laws say of how one state follows from another.
    fn effect<'e>(&self, laws: impl IntoIterator<Item = &'e Expr> + Clone) -> Result<Effect, Halt> {
        let frames = self.frames(2);
        let step = added(&self.kept(laws.clone(), frames, End::Open)?, &self.kept(laws, &frames[..2], End::Open)?);
        let mut effect = Effect::default();
        for part in step.iter().filter(|part| !is_true(part)) {
            let slots = self.slots_read(part, &frames[2]).into_iter();
            let (of_move, of_state): (Vec<_>, Vec<_>) = slots.partition(|&slot| self.layout.slots[slot].is_of_move);
            let is_invariant = of_move.is_empty() && self.slots_read(part, &frames[1]).is_empty();
            if !is_invariant && !of_state.is_empty() {
                effect.written.extend(of_state);
                effect.is_unconditional |= !matches!(part.kind, ExprKind::Implies(..));
            }
        }
        Ok(effect)
    }

    /// A strategy that is taken for a rule could cheat unseen, so as few premises are taken as give the game a step.
    fn take_rules_from_premises(&mut self) -> Result<(), Halt> {
        let mut written = self.effect(&self.rules)?.written;
        // A fact that only passes the turn is not yet a step.
        if written.len() > 1 {
            return Ok(());
        }
        let effects: Vec<Effect> = self.premises().map(|premise| self.effect([premise])).try_collect()?;
        let rank = |&at: &usize| std::cmp::Reverse((effects[at].written.len(), effects[at].is_unconditional));
        let ranked = (0..effects.len()).sorted_by_key(rank).collect_vec();
        let mut taken = Vec::new();
        for at in ranked {
            let effect = &effects[at];
            if !effect.written.is_subset(&written) && (taken.is_empty() || effect.is_unconditional) {
                written.extend(&effect.written);
                taken.push(at);
            }
        }
        // The predicate that states the step also states the rules around it, unless it is the whole premise.
        let belongs = |at: usize, step: usize| {
            let (premise, step) = (&self.strategy[at], &self.strategy[step]);
            premise.stated_at == step.stated_at && (premise.home == step.home || effects[at].written.is_empty())
        };
        let around = (0..effects.len()).filter(|&at| taken.iter().any(|&step| belongs(at, step))).collect_vec();
        if (0..effects.len()).any(|at| !around.contains(&at) && !effects[at].written.is_empty()) {
            taken = around;
        }
        for at in taken.into_iter().sorted().rev() {
            self.stated_rules.insert(0, self.strategy.remove(at));
        }
        self.rules.extend(self.stated_rules.iter().map(|premise| premise.formula.clone()));
        Ok(())
    }
}

#[derive(Default)]
struct Effect {
    /// The slots of the next state that it speaks of.
    written: FxHashSet<usize>,
    /// Whether it says so of every step.
    is_unconditional: bool,
}

/// Whether a law is about every state, and so about the first. One that compares whole relations is.
fn is_universal(law: &Expr) -> bool {
    match &law.bare().kind {
        ExprKind::Let { body, .. } => is_universal(body),
        ExprKind::Quantified { quantifier, .. } => matches!(quantifier, Quantifier::All | Quantifier::No),
        ExprKind::Temporal(op, _) => *op == TemporalOp::Always,
        ExprKind::In(..) | ExprKind::Equal(..) | ExprKind::Size(..) | ExprKind::Disjoint(_) => true,
        ExprKind::Not(inner) => matches!(
            inner.bare().kind,
            ExprKind::Temporal(TemporalOp::Eventually, _) | ExprKind::Quantified { quantifier: Quantifier::Some, .. }
        ),
        _ => false,
    }
}
