//! Solves the positions from which a rule is learned: all small ones, and those around a distant counterexample.

use itertools::Itertools;

use super::samples::Sample;
use crate::strategy::Halt;
use crate::strategy::bounded::{self, Caps, Node, Starts};
use crate::strategy::game::{Game, Reading, Worth};
use crate::strategy::logic::{Interval, Prop, fixed};
use crate::strategy::table::{Table, axes, table};

/// Each table has about this many times the positions of the one before.
const GROWTH: usize = 4;
const FIRST_SIZE: usize = 240;
/// A table with more positions or moves than this is the last.
const MAX_POSITIONS: usize = 40_000;
const MAX_MOVES: usize = 2_500_000;
const MAX_RADIUS: i64 = 1 << 40;
/// How far each integer is followed on its own, to see the period of its Grundy values.
const AXIS_LENGTH: i64 = 150;
/// About how many positions around a counterexample are solved.
const NEIGHBOURS: f64 = 400.0;

/// The positions within some radius.
pub struct Evidence {
    /// Those that could be solved, the smallest first, and their keys.
    pub samples: Vec<Sample>,
    pub keys: Vec<Vec<i64>>,
    pub radius: i64,
    /// Why not all positions within the radius are among them.
    pub shortfall: Option<String>,
    /// Whether the game has no other positions.
    pub is_whole_game: bool,
    moves: usize,
}

impl Evidence {
    pub fn first(game: &mut Game, readings: &[Reading]) -> Result<Evidence, Halt> {
        let radius = radius_for(game, FIRST_SIZE, 0);
        Evidence::within(game, readings, radius)
    }

    /// Whether a larger table would take a while.
    pub fn is_slow_to_grow(&self) -> bool {
        self.moves > MAX_MOVES / 10
    }

    /// A table with more positions, unless there are none or it would take too long.
    pub fn grown(&self, game: &mut Game, readings: &[Reading]) -> Result<Option<Evidence>, Halt> {
        if self.is_whole_game || self.shortfall.is_some() || self.keys.len() > MAX_POSITIONS || self.moves > MAX_MOVES {
            return Ok(None);
        }
        let size = GROWTH * self.keys.len() * 3 / 4;
        let radius = radius_for(game, size, self.radius + 1);
        Ok(Some(Evidence::within(game, readings, radius)?).filter(|grown| grown.keys.len() > self.keys.len()))
    }

    fn within(game: &mut Game, readings: &[Reading], radius: i64) -> Result<Evidence, Halt> {
        let starts = Starts::within(game, Prop::TRUE, radius, Caps::FULL)?;
        let solved = bounded::solve(game, &starts, Caps::FULL)?;
        let grundy = if game.ending.is_normal() { solved.grundy_values(game.budget)? } else { Vec::new() };
        let mut evidence = Evidence {
            samples: Vec::new(),
            keys: Vec::new(),
            radius,
            shortfall: starts.shortfall,
            is_whole_game: radius == MAX_RADIUS && game.has_bounds(Prop::TRUE),
            moves: solved.graph.move_count(),
        };
        for (node, key) in starts.keys.into_iter().enumerate() {
            game.budget.watch()?;
            let Some(worth) = solved.values.worth(node as Node) else {
                let undecided = || format!("it could not be worked out who wins at {}", game.show(&key).text);
                evidence.shortfall.get_or_insert_with(|| solved.graph.shortfall.clone().unwrap_or_else(undecided));
                continue;
            };
            let grundy = grundy.get(node).copied().flatten();
            evidence.samples.push(Sample { grundy, ..sample(game, readings, &key, worth == Worth::Losing) });
            evidence.keys.push(key);
        }
        Ok(evidence)
    }

    /// The same positions, as they are shown to a person.
    pub fn to_table(&self, game: &mut Game) -> Result<Table, Halt> {
        let starts = Starts::within(game, Prop::TRUE, self.radius, Caps::SIDE)?;
        let axes = axes(game, &[])?;
        Ok(Table { range: Some(self.radius).filter(|_| !self.is_whole_game), ..table(game, &starts, &axes)? })
    }

    /// The radius up to which the table is well clear of its own edge.
    pub fn inner_radius(&self) -> i64 {
        match (self.samples.first(), self.samples.last()) {
            (Some(first), Some(last)) if !self.is_whole_game => first.radius + (last.radius - first.radius) / 2,
            _ => self.radius,
        }
    }

    /// Whether the predicate holds of exactly the losing positions, in a game with the same keys.
    pub fn bears_out(&self, game: &Game, losing: Prop) -> Result<bool, Halt> {
        for (key, sample) in self.keys.iter().zip(&self.samples) {
            game.budget.watch()?;
            if game.meets(losing, key)? != sample.is_losing {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The positions that differ from `origin` in one integer alone, as far as they have Grundy values.
pub fn along_axes(game: &mut Game, readings: &[Reading], origin: &[i64]) -> Result<Vec<Sample>, Halt> {
    let mut keys = Vec::new();
    for (&place, step) in game.numbers.iter().cartesian_product(0..AXIS_LENGTH) {
        let mut key = origin.to_vec();
        key[place] += step;
        if game.meets(game.valid, &key) == Ok(true) {
            keys.push(key);
        }
    }
    let starts = Starts { keys: game.sorted(keys.iter().map(Vec::as_slice)), shortfall: None, leads: Vec::new() };
    let grundy = bounded::solve(game, &starts, Caps::GLANCE)?.grundy_values(game.budget)?;
    let known = starts.keys.iter().zip(grundy).filter(|(_, grundy)| grundy.is_some());
    Ok(known.map(|(key, grundy)| Sample { grundy, ..sample(game, readings, key, grundy == Some(0)) }).collect())
}

/// A reading that has no value counts as zero.
pub fn sample(game: &Game, readings: &[Reading], key: &[i64], is_losing: bool) -> Sample {
    let given = fixed(&game.p, key);
    let values = readings.iter().map(|reading| game.terms.range(reading.num, &given).value().unwrap_or(0)).collect();
    Sample { values, is_losing, grundy: None, radius: game.radius(key) }
}

/// The least radius from `low` on that holds more than `size` positions, or the greatest if none does.
fn radius_for(game: &Game, size: usize, mut low: i64) -> i64 {
    let is_enough = |radius| game.terms.list(game.valid, &game.within(radius), &game.p, size).gap.is_some();
    let mut high = MAX_RADIUS;
    if game.numbers.is_empty() || !is_enough(high) {
        return high;
    }
    while low < high {
        // Nearly always the radius is small, so the step starts small.
        let middle = (low + (high - low) / 2).min(2 * low + 1);
        if is_enough(middle) { high = middle } else { low = middle + 1 }
    }
    high
}

/// Samples around a position that `guess` gets wrong, taking it to be right of all positions that are nearer to zero.
///
/// Play from so far out is too large to follow, so it is cut short on reaching those. This changes the game's moves.
pub fn around(game: &mut Game, readings: &[Reading], guess: Prop, mistake: &[i64]) -> Result<Vec<Sample>, Halt> {
    let reach = (NEIGHBOURS.powf(1.0 / game.numbers.len().max(1) as f64) / 2.0) as i64;
    let mut window = fixed(&game.p, mistake);
    for &place in &game.numbers {
        window[place].1 = window[place].1.plus(Interval::around_zero(reach));
    }
    let neighbours = game.sorted(game.terms.list(game.valid, &window, &game.p, 4 * NEIGHBOURS as usize).rows());
    let trusted_radius = game.radius(mistake) - 1;
    let (trusted, keys): (Vec<_>, Vec<_>) = neighbours.into_iter().partition(|key| game.radius(key) <= trusted_radius);

    // A trusted position gets no move, which makes it losing, so a move to one is kept only if the guess says so too.
    let is_trusted = game.is_within(trusted_radius);
    let stays_in_play = game.terms.any([!is_trusted, guess]);
    let arrives = game.of_q(stays_in_play);
    game.legal = game.terms.all([!is_trusted, game.legal, arrives]);
    let starts = Starts { keys, shortfall: None, leads: Vec::new() };
    let values = bounded::solve(game, &starts, Caps::SIDE)?.values;

    let mut samples = Vec::new();
    for key in &trusted {
        samples.push(sample(game, readings, key, game.meets(guess, key)?));
    }
    for (node, key) in (0..).zip(&starts.keys) {
        let is_losing = if key == mistake { Some(!game.meets(guess, key)?) } else { values.loses(node) };
        samples.extend(is_losing.map(|is_losing| sample(game, readings, key, is_losing)));
    }
    Ok(samples.into_iter().sorted_by_key(|sample| sample.radius).collect())
}
