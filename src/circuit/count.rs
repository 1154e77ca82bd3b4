//! Circuits that count true literals in unary.

use super::{Circuit, Lit};

/// Up to here, comparing all pairs takes no more clauses than a chain does.
const PAIRWISE: usize = 6;

impl Circuit {
    /// At most one of `lits` is true. Linear in their number (Sinz's chain).
    pub fn at_most_one(&mut self, lits: &[Lit]) -> Lit {
        let lits: Vec<Lit> = lits.iter().copied().filter(|&lit| self.resolve(lit) != Lit::FALSE).collect();
        let mut clashes = Vec::new();
        let mut earlier = Vec::new();
        for (index, &lit) in lits.iter().enumerate() {
            // The chain has a link for every three literals; within a link, pairs are compared.
            if lits.len() > PAIRWISE && index % 3 == 0 && index > 0 {
                earlier = vec![self.any(earlier)];
            }
            clashes.extend(earlier.iter().map(|&other| self.and(other, lit)));
            earlier.push(lit);
        }
        !self.any(clashes)
    }

    /// At least `count` of `lits` are true. The size is their number times `count` (a totalizer).
    pub fn at_least(&mut self, lits: &[Lit], count: usize) -> Lit {
        let certain = lits.iter().filter(|&&lit| self.resolve(lit) == Lit::TRUE).count();
        let open: Vec<Lit> = lits.iter().copied().filter(|&lit| !self.resolve(lit).is_constant()).collect();
        match count.saturating_sub(certain) {
            0 => Lit::TRUE,
            needed if needed > open.len() => Lit::FALSE,
            1 => self.any(open),
            needed if needed == open.len() => self.all(open),
            2 => !self.at_most_one(&open),
            needed => self.tally(&open, needed)[needed - 1],
        }
    }

    /// Fewer of `a` than of `b` are true. The size is quadratic in their numbers.
    pub fn fewer(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let (a, b) = (self.tally(a, a.len()), self.tally(b, b.len()));
        let gaps = b
            .iter()
            .enumerate()
            .map(|(index, &reached)| self.and(reached, a.get(index).map_or(Lit::TRUE, |&lit| !lit)));
        let gaps: Vec<Lit> = gaps.collect();
        self.any(gaps)
    }

    /// Entry `i` says that more than `i` of `lits` are true, for `i` below `most`.
    fn tally(&mut self, lits: &[Lit], most: usize) -> Vec<Lit> {
        if lits.len() <= 1 {
            return lits.to_vec();
        }
        let (left, right) = lits.split_at(lits.len() / 2);
        let (left, right) = (self.tally(left, most), self.tally(right, most));
        let reaches = |tally: &[Lit], count: usize| count.checked_sub(1).map_or(Lit::TRUE, |index| tally[index]);
        (1..=most.min(left.len() + right.len()))
            .map(|total| {
                let splits = total.saturating_sub(right.len())..=total.min(left.len());
                let ways: Vec<Lit> =
                    splits.map(|part| self.and(reaches(&left, part), reaches(&right, total - part))).collect();
                self.any(ways)
            })
            .collect()
    }
}
