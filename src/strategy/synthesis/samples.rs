//! Solved positions as the learner sees them: a few columns of numbers, and whether each position is losing.

use itertools::Itertools;

use super::bits::Bits;

/// A solved position.
#[derive(Clone)]
pub struct Sample {
    /// One for each column.
    pub values: Vec<i64>,
    pub is_losing: bool,
    pub grundy: Option<u32>,
    /// The greatest magnitude among its integers.
    pub radius: i64,
}

/// Samples by column, the smallest first, with a set of bits for each property.
pub struct Samples {
    pub columns: Vec<Vec<i64>>,
    pub radii: Vec<i64>,
    pub losing: Bits,
}

impl Samples {
    /// There must be at least one.
    pub fn new<'s>(samples: impl IntoIterator<Item = &'s Sample>) -> Samples {
        let samples = samples.into_iter().collect_vec();
        let column = |place: usize| samples.iter().map(|sample| sample.values[place]).collect();
        Samples {
            columns: (0..samples[0].values.len()).map(column).collect(),
            radii: samples.iter().map(|sample| sample.radius).collect(),
            losing: samples.iter().map(|sample| sample.is_losing).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.radii.len()
    }

    pub fn all(&self) -> Bits {
        Bits::all_of(self.count())
    }
}
