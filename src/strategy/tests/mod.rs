//! Property tests of the verifier. A failure prints its seed and its model.

mod arithmetic;
mod formulas;
mod minimax;
mod relations;

use fastrand::Rng;

use crate::model::{self, Dialect, Model};
use crate::source::Memory;

fn load(text: &str) -> Model {
    let loaded = model::load("game.als".as_ref(), &Memory::default().with("game.als", text), Dialect::V6);
    loaded.model.unwrap_or_else(|| panic!("{:#?} in\n{text}", loaded.diagnostics))
}

/// Runs a test on each seed. `TEMPER_ROUNDS` multiplies their number.
fn for_seeds(count: u64, mut test: impl FnMut(u64, &mut Rng)) {
    let factor = std::env::var("TEMPER_ROUNDS").map_or(1, |text| text.parse().expect("TEMPER_ROUNDS is a number"));
    (0..count * factor).for_each(|seed| test(seed, &mut Rng::with_seed(seed)));
}

fn names(all: &[&str]) -> Vec<String> {
    all.iter().map(|&name| name.to_owned()).collect()
}
