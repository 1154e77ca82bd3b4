//! The positions from which a claim is tried.

use std::cmp::Ordering;

use itertools::Itertools;

use super::caps::Caps;
use super::pace::Pace;
use crate::budget::Stop;
use crate::strategy::Halt;
use crate::strategy::game::{Game, tie_break};
use crate::strategy::logic::{Gap, Listing, Prop};

/// How many keys are sorted between two looks at the budget.
const RUN_LENGTH: usize = 1 << 16;

pub struct Starts {
    /// Each once, and the smallest first.
    pub keys: Vec<Vec<i64>>,
    /// Why there may be more.
    pub shortfall: Option<String>,
    /// Positions that play may reach. They are looked at first, and not missed among too many moves.
    pub leads: Vec<Vec<i64>>,
}

impl Starts {
    /// The positions that meet the property and lie within `radius` of zero.
    pub fn within(game: &mut Game, property: Prop, radius: i64, caps: Caps) -> Result<Starts, Halt> {
        let most = caps.most_starts(game);
        let listing = game.positions(property, radius, most);
        game.budget.check()?;
        let mut keys = sorted(game, &listing, most + 1)?;
        let shortfall = match listing.gap {
            Some(Gap::Undecided) => Some("the starts could not all be worked out".to_owned()),
            None if keys.len() <= most => None,
            _ => Some(format!("there are more than {most} starts")),
        };
        keys.truncate(most);
        Ok(Starts { keys, shortfall, leads: Vec::new() })
    }
}

/// The first few of [`Game::sorted`]. It sorts short runs and merges them, so that it can be stopped at any time.
fn sorted(game: &Game, listing: &Listing, most: usize) -> Result<Vec<Vec<i64>>, Stop> {
    type Sized<'a> = ((i64, u64), &'a [i64]);
    let order = |a: &Sized, b: &Sized| a.0.cmp(&b.0).then_with(|| tie_break(a.1).cmp(tie_break(b.1)));
    let mut pace = Pace::new(game.budget);
    let mut runs = Vec::new();
    for keys in &listing.rows().chunks(RUN_LENGTH) {
        let mut run: Vec<Sized> = keys.map(|key| (game.size(key), key)).collect();
        run.sort_unstable_by(order);
        pace.take(run.len())?;
        runs.push(run);
    }
    let mut keys = Vec::new();
    for (_, key) in runs.into_iter().kmerge_by(|a, b| order(a, b) == Ordering::Less).dedup().take(most) {
        pace.take(1)?;
        keys.push(key.to_vec());
    }
    Ok(keys)
}
