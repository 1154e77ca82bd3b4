//! Finds a state with no move of some kind, by counterexample-guided refinement.
//!
//! "There is a play after which no move is permitted" has a quantifier of each kind. So the solver is asked for a play
//! after which none of the *witnesses* so far is such a move, and then for a move after that play. If there is one, it
//! is generalised to new witnesses. Any term is a sound witness, and the new ones give that very move, so this ends.

use itertools::Itertools;

use super::game::Game;
use super::layout::Frame;
use super::stage::{Pick, Reader};
use super::unroll::is_same;
use crate::instance::{Atom, Instance, Tuple};
use crate::model::{BinaryOp, Expr, ExprKind, Type};
use crate::problem::Halt;

/// The most witnesses for one kind of move.
const MAX_WITNESSES: usize = 2000;

/// Each is the next state, written in terms of the first frame.
#[derive(Default)]
pub struct Witnesses(Vec<Frame>);

/// How a witness writes a number that has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Guess {
    /// As another number of the present state, if one is equal to it.
    Copy,
    /// By how much it has changed.
    Offset,
    Constant,
}

/// A place in a state that holds exactly one integer.
struct Number {
    slot: usize,
    key: Tuple,
    value: i64,
}

impl Witnesses {
    /// That no witness meets `step`, which is about the step after so many moves.
    pub fn all_fail(&self, game: &Game, moves: usize, step: &Expr) -> Expr {
        let frames = &game.stage.frames;
        // The fields of the stage keep to their declarations, but a term need not.
        let mut demands = vec![step.clone()];
        for (value, slot) in frames[moves + 1].iter().zip(&game.layout.slots) {
            let Some(bound) = &slot.bound else { continue };
            let fits = Expr::formula(ExprKind::In(value.clone(), bound.clone()), value.span);
            demands.push(fits);
        }
        let step = game.build.and(demands);
        game.build.and(self.0.iter().map(|witness| {
            let next = witness.iter().map(|term| game.moved(term, &frames[0], &frames[moves])).collect();
            game.build.not(&game.moved(&step, &frames[moves + 1], &next))
        }))
    }

    /// A play of so many moves that meets `play`, and after which no step meets `step`.
    pub fn dead_end(
        &mut self,
        game: &Game,
        moves: usize,
        play: &Expr,
        step: &Expr,
        pick: Pick,
    ) -> Result<Option<Instance>, Halt> {
        // Shrinking is dear, so it waits until there is known to be such a play.
        let mut present = Pick::Any;
        loop {
            let Some(found) = game.find([play.clone(), self.all_fail(game, moves, step)], present)? else {
                return Ok(None);
            };
            match game.find([game.as_played(&found, moves)?, step.clone()], Pick::Any)? {
                Some(continued) => self.learn(game, &game.reader(&continued), moves)?,
                None if present == pick => return Ok(Some(found)),
                None => present = pick,
            }
        }
    }

    fn learn(&mut self, game: &Game, reader: &Reader, moves: usize) -> Result<(), Halt> {
        let known = self.0.len();
        let step = Step::read(game, reader, moves)?;
        for guess in [Guess::Copy, Guess::Offset, Guess::Constant] {
            let witness: Frame = (0..game.layout.slots.len()).map(|slot| step.term(slot, guess)).try_collect()?;
            if !self.0.iter().any(|old| old.iter().zip(&witness).all(|(a, b)| is_same(a, b))) {
                self.0.push(witness);
            }
        }
        if self.0.len() == known || self.0.len() > MAX_WITNESSES {
            return Err(Halt::limit(format!("the moves of the game do not fit into {MAX_WITNESSES} patterns")));
        }
        Ok(())
    }
}

impl Game<'_> {
    /// Says that a play begins as this one does.
    pub fn as_played(&self, play: &Instance, moves: usize) -> Result<Expr, Halt> {
        self.reader(play).pinned(&self.build, self.stage.statics.iter().chain(self.frames(moves).iter().flatten()))
    }
}

/// One move of an instance.
struct Step<'a> {
    game: &'a Game<'a>,
    reader: &'a Reader<'a>,
    before: &'a Frame,
    after: &'a Frame,
    old_numbers: Vec<Number>,
    new_numbers: Vec<Number>,
}

impl<'a> Step<'a> {
    fn read(game: &'a Game<'a>, reader: &'a Reader<'a>, moves: usize) -> Result<Step<'a>, Halt> {
        let (before, after) = (&game.stage.frames[moves], &game.stage.frames[moves + 1]);
        let mut old_numbers = numbers(reader, before)?;
        old_numbers.retain(|number| !game.layout.slots[number.slot].is_of_move);
        Ok(Step { game, reader, before, after, old_numbers, new_numbers: numbers(reader, after)? })
    }

    fn term(&self, slot: usize, guess: Guess) -> Result<Expr, Halt> {
        let build = &self.game.build;
        let template = &self.game.stage.frames[0][slot];
        if template.ty == Type::Formula {
            return self.reader.constant(build, &self.after[slot]);
        }
        let is_of_move = self.game.layout.slots[slot].is_of_move;
        let old = if is_of_move { Vec::new() } else { self.reader.tuples(&self.before[slot])? };
        let new = self.reader.tuples(&self.after[slot])?;
        let mut added = Vec::new();
        for tuple in new.iter().filter(|tuple| !old.contains(tuple)) {
            let number = self.new_numbers.iter().find(|it| it.slot == slot && tuple.starts_with(&it.key));
            added.push(match number {
                Some(number) => self.keyed(&number.key, &self.number(number, guess)?)?,
                None => self.reader.tuple(build, tuple)?,
            });
        }
        if is_of_move || (self.game.layout.slots[slot].is_single() && old != new) {
            return Ok(build.union(template.ty.arity(), added));
        }
        let mut rest = template.clone();
        for tuple in old.iter().filter(|tuple| !new.contains(tuple)) {
            let removed = match self.old_numbers.iter().find(|it| it.slot == slot && tuple.starts_with(&it.key)) {
                Some(number) => self.keyed(&number.key, &self.place(number)?)?,
                None => self.reader.tuple(build, tuple)?,
            };
            rest = build.binary(BinaryOp::Difference, &rest, &removed);
        }
        Ok(build.union(template.ty.arity(), [rest].into_iter().chain(added)))
    }

    /// `key -> value`
    fn keyed(&self, key: &[Atom], value: &Expr) -> Result<Expr, Halt> {
        let build = &self.game.build;
        Ok(if key.is_empty() {
            value.clone()
        } else {
            build.binary(BinaryOp::Product, &self.reader.tuple(build, key)?, value)
        })
    }

    /// Where a number of the present state is, in the first frame.
    fn place(&self, number: &Number) -> Result<Expr, Halt> {
        let build = &self.game.build;
        let mut place = self.game.stage.frames[0][number.slot].clone();
        for &atom in &number.key {
            place = build.binary(BinaryOp::Join, &self.reader.tuple(build, &[atom])?, &place);
        }
        Ok(place)
    }

    fn former(&self, number: &Number) -> Option<&Number> {
        self.old_numbers.iter().find(|old| old.slot == number.slot && old.key == number.key)
    }

    fn number(&self, number: &Number, guess: Guess) -> Result<Expr, Halt> {
        let build = &self.game.build;
        let equal = self.old_numbers.iter().find(|old| old.value == number.value);
        // A number of the move often says what a number of the state becomes.
        let is_outcome =
            |new: &&Number| new.value == number.value && self.former(new).is_some_and(|old| old.value != new.value);
        let former = self.former(number).or_else(|| self.former(self.new_numbers.iter().find(is_outcome)?));
        Ok(match (guess, equal, former) {
            (Guess::Copy, Some(equal), _) => self.place(equal)?,
            (Guess::Copy | Guess::Offset, _, Some(old)) => {
                let terms = [build.as_number(&self.place(old)?), build.literal(number.value - old.value)];
                build.as_set(&build.total(terms))
            }
            _ => build.as_set(&build.literal(number.value)),
        })
    }
}

fn numbers(reader: &Reader, frame: &Frame) -> Result<Vec<Number>, Halt> {
    let mut found = Vec::new();
    for (slot, value) in frame.iter().enumerate().filter(|(_, value)| value.ty != Type::Formula) {
        let tuples = reader.tuples(value)?;
        for tuple in &tuples {
            let Some((&Atom::Int(value), key)) = tuple.split_last() else { continue };
            if tuples.iter().filter(|other| other.starts_with(key)).count() == 1 {
                found.push(Number { slot, key: key.into(), value });
            }
        }
    }
    Ok(found)
}
