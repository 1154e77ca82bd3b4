//! Draws varied instances of a query, for whoever wants to try many formulas on them.
//!
//! It is a random walk with a fixed seed: each step asks the solver for an instance with a few tuples switched on or
//! off. The instances are not uniform, not all different and not re-checked, so no verdict may rest on them.

use itertools::Itertools;

use super::{Query, Search};
use crate::circuit::Lit;
use crate::encode::Cell;
use crate::instance::Instance;
use crate::problem::Halt;

const SEED: u64 = 1;
/// Traces are this much longer than the least that the scopes allow, at most.
const MAX_EXTRA_STATES: u32 = 3;
/// The chance of a tuple to be switched on, which changes from stretch to stretch of the walk.
const DENSITIES: [f64; 4] = [0.5, 0.2, 0.7, 0.35];
const STEPS_PER_STRETCH: usize = 4;
/// How many of the lowest bits of an integer are switched.
const SWITCHED_BITS: usize = 2;

/// At most `count`, and fewer if the budget ends first.
pub fn sample(query: &Query, count: usize) -> Vec<Instance> {
    let mut instances = Vec::new();
    // What was found before a limit was reached will do.
    let _ = walk(query, count, &mut instances);
    instances
}

fn walk(query: &Query, count: usize, instances: &mut Vec<Instance>) -> Result<(), Halt> {
    let problem = query.problem()?;
    let search = query.side_search(&problem);
    let mut search = search.without_symmetry().unwrap_or(search);
    let Some(shortest) = search.shortest()? else { return Ok(()) };
    let lengths = shortest.length..=search.longest().min(shortest.length + MAX_EXTRA_STATES);
    let switches: Vec<Vec<Switch>> = lengths.clone().map(|length| switches(&mut search, length)).try_collect()?;

    let mut random = fastrand::Rng::with_seed(SEED);
    for step in 0..count {
        let density = DENSITIES[step / STEPS_PER_STRETCH % DENSITIES.len()];
        let extra = random.usize(..switches.len());
        let mut switches = switches[extra].clone();
        random.shuffle(&mut switches);
        let mut wishes = switches.iter().map(|switch| switch.thrown(density, &mut random)).collect_vec();
        loop {
            wishes.truncate(wishes.len() / 2);
            if let Ok(found) = search.attempt_assuming(lengths.start() + extra as u32, &[], &wishes)? {
                instances.push(search.instance(query.model, &found)?);
                break;
            }
            if wishes.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Switch {
    Tuple(Lit),
    /// Of an integer.
    Bit(Lit),
}

impl Switch {
    fn thrown(self, density: f64, random: &mut fastrand::Rng) -> Lit {
        let (lit, chance) = match self {
            Switch::Tuple(lit) => (lit, density),
            Switch::Bit(lit) => (lit, 0.5),
        };
        if random.f64() < chance { lit } else { !lit }
    }
}

fn switches(search: &mut Search, length: u32) -> Result<Vec<Switch>, Halt> {
    let cells: Vec<Cell> = search.cells(length)?.into_iter().flatten().flatten().collect();
    let tuples = cells.iter().map(|cell| cell.present).filter(|lit| !lit.is_constant()).unique();
    let words = cells.iter().flat_map(Cell::words);
    let bits = words.flat_map(|word| (0..SWITCHED_BITS).map(|bit| word.bit(bit))).filter(|lit| !lit.is_constant());
    Ok(tuples.map(Switch::Tuple).chain(bits.unique().map(Switch::Bit)).collect())
}
