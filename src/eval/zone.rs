//! Sets of tuples with too many integers to list.
//!
//! A zone fixes some columns to one object each, and bounds the integers in the others and the
//! differences between them. That is enough for `Int`, `iden`, `next` and `^next`, and unions of
//! zones are closed under every relational operator but closure. The work does not depend on the bitwidth.

use smallvec::SmallVec;

use crate::instance::{Atom, Tuple};

/// Never empty. Node 0 stands for the constant 0 and node `c + 1` for column `c`; a column that
/// holds an object counts as 0 too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Zone {
    objects: SmallVec<[Option<u32>; 4]>,
    /// For each pair of nodes `(i, j)`, the greatest value that `j - i` really takes.
    gaps: Vec<i64>,
}

fn split(atom: Atom) -> (Option<u32>, i64) {
    match atom {
        Atom::Object(index) => (Some(index), 0),
        Atom::Int(value) => (None, value),
    }
}

impl Zone {
    fn from_fn(objects: SmallVec<[Option<u32>; 4]>, gap: impl Fn(usize, usize) -> i64) -> Zone {
        let nodes = objects.len() + 1;
        Zone { objects, gaps: (0..nodes * nodes).map(|cell| gap(cell / nodes, cell % nodes)).collect() }
    }

    /// The unary zone of the integers from `low` to `high`.
    pub fn interval(low: i64, high: i64) -> Option<Zone> {
        (low <= high).then(|| Zone { objects: SmallVec::from_slice(&[None]), gaps: vec![0, high, -low, 0] })
    }

    /// The pairs `i -> i + 1` of integers from `low` to `high`.
    pub fn successor(low: i64, high: i64) -> Option<Zone> {
        let all = Zone::interval(low, high)?;
        all.product(&all).constrain(1, 2, 1)?.constrain(2, 1, -1)
    }

    pub fn point(tuple: &[Atom]) -> Zone {
        let value = |node: usize| node.checked_sub(1).map_or(0, |column| split(tuple[column]).1);
        Zone::from_fn(tuple.iter().map(|&atom| split(atom).0).collect(), |i, j| value(j) - value(i))
    }

    fn arity(&self) -> usize {
        self.objects.len()
    }

    fn gap(&self, from: usize, to: usize) -> i64 {
        self.gaps[from * (self.arity() + 1) + to]
    }

    fn node_pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        itertools::iproduct!(0..=self.arity(), 0..=self.arity())
    }

    /// The least and the greatest integer in a column.
    pub fn extent(&self, column: usize) -> (i64, i64) {
        (-self.gap(column + 1, 0), self.gap(0, column + 1))
    }

    /// Whether some tuple has `atom` in `column`.
    pub fn allows(&self, column: usize, atom: Atom) -> bool {
        let ((object, value), (low, high)) = (split(atom), self.extent(column));
        self.objects[column] == object && (low..=high).contains(&value)
    }

    pub fn contains(&self, tuple: &[Atom]) -> bool {
        let value = |column: usize| split(tuple[column]).1;
        let columns = 0..tuple.len();
        columns.clone().all(|column| self.allows(column, tuple[column]))
            && itertools::iproduct!(columns.clone(), columns)
                .all(|(i, j)| value(j) - value(i) <= self.gap(i + 1, j + 1))
    }

    /// The part in which `to - from` is at most `bound`.
    fn constrain(self, from: usize, to: usize, bound: i64) -> Option<Zone> {
        if bound >= self.gap(from, to) {
            return Some(self);
        }
        let through = |i, j| self.gap(i, j).min(self.gap(i, from) + bound + self.gap(to, j));
        (self.gap(to, from) + bound >= 0).then(|| Zone::from_fn(self.objects.clone(), through))
    }

    pub fn intersection(&self, other: &Zone) -> Option<Zone> {
        if self.objects != other.objects {
            return None;
        }
        self.node_pairs().try_fold(self.clone(), |zone, (i, j)| zone.constrain(i, j, other.gap(i, j)))
    }

    /// Disjoint zones that hold what is not in `other`.
    pub fn difference(self, other: &Zone) -> Vec<Zone> {
        if self.intersection(other).is_none() {
            return vec![self];
        }
        let mut pieces = Vec::new();
        self.node_pairs().try_fold(self, |rest, (i, j)| {
            pieces.extend(rest.clone().constrain(j, i, -other.gap(i, j) - 1));
            rest.constrain(i, j, other.gap(i, j))
        });
        pieces
    }

    /// The given columns, which may come in any order and more than once.
    pub fn select(&self, columns: &[usize]) -> Zone {
        let old = |node: usize| node.checked_sub(1).map_or(0, |column| columns[column] + 1);
        Zone::from_fn(columns.iter().map(|&column| self.objects[column]).collect(), |i, j| self.gap(old(i), old(j)))
    }

    pub fn product(&self, other: &Zone) -> Zone {
        let seam = self.arity();
        let objects = self.objects.iter().chain(&other.objects).copied().collect();
        Zone::from_fn(objects, |i, j| match (i > seam, j > seam) {
            (false, false) => self.gap(i, j),
            (true, true) => other.gap(i - seam, j - seam),
            (false, true) => self.gap(i, 0) + other.gap(0, j - seam),
            (true, false) => other.gap(i - seam, 0) + self.gap(0, j),
        })
    }

    /// The part of the product in which `column` equals the first column of `other`.
    fn linked(&self, column: usize, other: &Zone) -> Option<Zone> {
        if self.objects[column] != other.objects[0] {
            return None;
        }
        let (left, right) = (column + 1, self.arity() + 1);
        self.product(other).constrain(left, right, 0)?.constrain(right, left, 0)
    }

    pub fn join(&self, other: &Zone) -> Option<Zone> {
        let seam = self.arity();
        let kept: Vec<usize> = (0..seam - 1).chain(seam + 1..seam + other.arity()).collect();
        Some(self.linked(seam - 1, other)?.select(&kept))
    }

    /// The tuples whose atom in `column` lies in the unary `set`.
    pub fn restrict(&self, column: usize, set: &Zone) -> Option<Zone> {
        Some(self.linked(column, set)?.select(&Vec::from_iter(0..self.arity())))
    }

    /// The transitive closure of a binary zone that steps up or down by one; otherwise the zone itself.
    pub fn accelerated(&self) -> Zone {
        let (from, to) = match (self.gap(1, 2), self.gap(2, 1)) {
            (1, -1) => (2, 1),
            (-1, 1) => (1, 2),
            _ => return self.clone(),
        };
        let on_integers = self.objects.iter().all(Option::is_none);
        let closure = self.select(&[0]).product(&self.select(&[1])).constrain(from, to, -1);
        closure.filter(|_| on_integers).unwrap_or_else(|| self.clone())
    }

    /// The number of tuples, if each column is either free of the earlier ones or fixed by one of them.
    pub fn count(&self) -> Option<i128> {
        (1..=self.arity()).try_fold(1i128, |count, node| {
            let fixed = |i| self.gap(i, node) + self.gap(node, i) == 0;
            let free = |i| {
                self.gap(i, node) == self.gap(i, 0) + self.gap(0, node)
                    && self.gap(node, i) == self.gap(node, 0) + self.gap(0, i)
            };
            if (0..node).any(fixed) {
                Some(count)
            } else if (1..node).all(free) {
                count.checked_mul(i128::from(self.gap(0, node) + self.gap(node, 0) + 1))
            } else {
                None
            }
        })
    }

    /// The first tuples in ascending order, at most `limit` of them.
    pub fn first_tuples(&self, limit: usize) -> Vec<Tuple> {
        let mut tuples = Vec::new();
        self.complete(&mut vec![0], limit, &mut tuples);
        tuples
    }

    /// Adds the tuples that begin with the node values in `prefix`. The gaps are tight, so there is always one.
    fn complete(&self, prefix: &mut Vec<i64>, limit: usize, tuples: &mut Vec<Tuple>) {
        let node = prefix.len();
        if node > self.arity() {
            let atom = |(object, &value): (&Option<u32>, &i64)| object.map_or(Atom::Int(value), Atom::Object);
            return tuples.push(self.objects.iter().zip(&prefix[1..]).map(atom).collect());
        }
        let low = (0..node).map(|i| prefix[i] - self.gap(node, i)).fold(i64::MIN, i64::max);
        let high = (0..node).map(|i| prefix[i] + self.gap(i, node)).fold(i64::MAX, i64::min);
        for value in low..=high {
            if tuples.len() >= limit {
                break;
            }
            prefix.push(value);
            self.complete(prefix, limit, tuples);
            prefix.pop();
        }
    }
}
