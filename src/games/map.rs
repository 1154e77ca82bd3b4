//! The losing positions of a game whose position is two numbers, up to a size.

use itertools::Itertools;

use super::position::Game;
use super::resources::Resources;
use super::staircase::Staircase;
use super::table::Table;
use crate::budget::Stop;

pub struct Map {
    pub game: Game,
    pub size: usize,
    /// The two sides of a bar, or in Chomp the first and the second row, in rising order.
    pub losing: Vec<[usize; 2]>,
}

impl Map {
    /// Maps the positions whose numbers are at most `size`, which must not be 0. Chomp has two rows here.
    pub fn new(game: Game, size: usize, resources: &Resources) -> Result<Map, Stop> {
        let losing = match game {
            Game::Bar(bar) => {
                let bars = (1..=size).cartesian_product(1..=size).map(<[usize; 2]>::from);
                bars.filter(|sides| bar.grundy(sides.map(|side| side as u64)) == 0).collect()
            }
            Game::Chomp => {
                let table = Table::sieve(&Staircase::rectangle(2, size), resources)?;
                let rows = |position: &Staircase| [position.width(), position.tiles() - position.width()];
                table.losing_positions().iter().map(rows).sorted().collect()
            }
        };
        Ok(Map { game, size, losing })
    }
}
