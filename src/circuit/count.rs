//! Circuits that count true literals in unary.

use super::{Circuit, Lit};

/// Up to here, comparing all pairs takes no more clauses than a chain does.
const MAX_PAIRWISE: usize = 6;

impl Circuit {
    /// At most one of `lits` is true. Linear in their number (Sinz's chain).
    pub fn at_most_one(&mut self, lits: &[Lit]) -> Lit {
        let lits: Vec<Lit> = lits.iter().copied().filter(|&lit| self.resolve(lit) != Lit::FALSE).collect();
        let mut clashes = Vec::new();
        let mut earlier = Vec::new();
        for (index, &lit) in lits.iter().enumerate() {
            // The chain has a link for every three literals; within a link, pairs are compared.
            if lits.len() > MAX_PAIRWISE && index % 3 == 0 && index > 0 {
                earlier = vec![self.any(earlier)];
            }
            for &other in &earlier {
                clashes.push(self.and(other, lit));
            }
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
        let a = self.tally(a, a.len());
        let b = self.tally(b, b.len());
        // Some number is exceeded by `b` and not by `a`.
        let mut cases = Vec::new();
        for (number, &b_exceeds) in b.iter().enumerate() {
            let a_exceeds = a.get(number).copied().unwrap_or(Lit::FALSE);
            cases.push(self.and(b_exceeds, !a_exceeds));
        }
        self.any(cases)
    }

    /// Entry `i` says that more than `i` of `lits` are true, for `i` below `most`.
    fn tally(&mut self, lits: &[Lit], most: usize) -> Vec<Lit> {
        if lits.len() <= 1 {
            return lits.to_vec();
        }
        let (left, right) = lits.split_at(lits.len() / 2);
        let left = self.tally(left, most);
        let right = self.tally(right, most);
        let reaches = |tally: &[Lit], count: usize| if count == 0 { Lit::TRUE } else { tally[count - 1] };
        let mut tally = Vec::new();
        for total in 1..=most.min(left.len() + right.len()) {
            // The total is reached if the halves reach two parts that add up to it.
            let mut splits = Vec::new();
            for left_part in total.saturating_sub(right.len())..=total.min(left.len()) {
                splits.push(self.and(reaches(&left, left_part), reaches(&right, total - left_part)));
            }
            tally.push(self.any(splits));
        }
        tally
    }
}
