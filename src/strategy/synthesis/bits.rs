//! Sets of samples, one bit for each.

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bits(Vec<u64>);

impl FromIterator<bool> for Bits {
    fn from_iter<I: IntoIterator<Item = bool>>(members: I) -> Bits {
        let mut words = Vec::new();
        for (index, is_member) in members.into_iter().enumerate() {
            if index % 64 == 0 {
                words.push(0);
            }
            words[index / 64] |= u64::from(is_member) << (index % 64);
        }
        Bits(words)
    }
}

impl Bits {
    pub fn none_of(count: usize) -> Bits {
        Bits(vec![0; count.div_ceil(64)])
    }

    pub fn all_of(count: usize) -> Bits {
        std::iter::repeat_n(true, count).collect()
    }

    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len() * 64).filter(|&index| self.contains(index))
    }

    pub fn and(&self, other: &Bits) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    pub fn or(&self, other: &Bits) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(a, b)| a | b).collect())
    }

    pub fn without(&self, other: &Bits) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(a, b)| a & !b).collect())
    }

    pub fn sparse(&self) -> Sparse {
        Sparse(self.0.iter().copied().enumerate().filter(|&(_, word)| word != 0).collect())
    }
}

/// The words of a set that are not zero, with their places.
pub struct Sparse(Vec<(usize, u64)>);

impl Sparse {
    pub fn count_in(&self, other: &Bits) -> u32 {
        self.0.iter().map(|&(place, word)| (word & other.0[place]).count_ones()).sum()
    }
}
