//! The value of an expression in all lanes, under every binding of its free variables.
//!
//! Tables are built from the leaves up, so an edit costs only the tables on the way from it to the root.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::Lanes;
use super::rows::{self, Atom, Entry, Row, RowWriter, Tally, Tuple};
use crate::model::Quantifier;

const MAX_ROWS: usize = 4096;
const MAX_ENTRIES: usize = 50_000;

/// A set of top-level signatures. The lowest bit is `Int`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kinds(pub u64);

impl Kinds {
    pub const NUMBERS: Kinds = Kinds(1);
    pub const ALL: Kinds = Kinds(u64::MAX);

    pub fn of(atom: Atom) -> Kinds {
        if rows::number_of_atom(atom).is_some() { Kinds::NUMBERS } else { Kinds(1 << (atom >> u8::BITS)) }
    }

    pub fn meets(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Kinds) -> bool {
        self.0 & !other.0 == 0
    }
}

/// A variable that stands for one atom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    pub name: u32,
    pub kinds: Kinds,
}

/// A variable with the number of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Axis {
    var: Var,
    size: usize,
}

type Axes = SmallVec<[Axis; 3]>;

#[derive(Debug)]
pub struct Table {
    /// 0 for a formula.
    pub arity: usize,
    /// Sorted. The last one changes from each row to the next.
    axes: Axes,
    /// Where each row ends among the entries.
    ends: SmallVec<[u32; 9]>,
    entries: Vec<Entry>,
}

impl Table {
    pub fn constant(arity: usize, entries: Vec<Entry>) -> Table {
        Table { arity, axes: Axes::new(), ends: smallvec![entries.len() as u32], entries }
    }

    pub fn of_truth(holds: Lanes) -> Table {
        let mut entries = Vec::new();
        RowWriter::new(&mut entries).holds(holds);
        Table::constant(0, entries)
    }

    pub fn of_var(var: Var, values: Vec<Entry>) -> Table {
        let axes = smallvec![Axis { var, size: values.len() }];
        Table { arity: 1, axes, ends: (1..=values.len() as u32).collect(), entries: values }
    }

    /// Makes each row from the rows of the operands under the same binding; `None` if that gets too large.
    pub fn combined<const N: usize>(
        operands: [&Table; N],
        arity: usize,
        mut write: impl FnMut([&Row; N], &mut RowWriter),
    ) -> Option<Table> {
        let mut axes: Axes = operands.iter().flat_map(|operand| operand.axes.iter().copied()).collect();
        axes.sort_unstable();
        axes.dedup();
        let count = axes.iter().try_fold(1, |count: usize, axis| count.checked_mul(axis.size));
        let count = count.filter(|&count| count <= MAX_ROWS && arity <= rows::MAX_ARITY)?;
        let places = operands.map(|operand| projection(&axes, &operand.axes));
        let entries = Vec::with_capacity(if arity == 0 { count } else { 4 * count });
        let mut table = Table { arity, axes, ends: SmallVec::with_capacity(count), entries };
        let rows_at = |row: usize| std::array::from_fn(|operand| operands[operand].row(places[operand][row].into()));
        for rows in (0..count).map(rows_at) {
            write(rows, &mut RowWriter::new(&mut table.entries));
            table.ends.push(table.entries.len() as u32);
            if table.entries.len() > MAX_ENTRIES {
                return None;
            }
        }
        Some(table)
    }

    /// A formula made of formulas.
    pub fn logical<const N: usize>(operands: [&Table; N], holds: impl Fn([Lanes; N]) -> Lanes) -> Option<Table> {
        Table::combined(operands, 0, |rows, writer| writer.holds(holds(rows.map(rows::truth))))
    }

    /// Whether this formula holds for so many bindings of the variables, all of which it mentions.
    pub fn quantified(&self, vars: &[Var], quantifier: Quantifier, all: Lanes) -> Table {
        let mut table = self.blank_without(vars, 0);
        let mut tallies: SmallVec<[Tally; 9]> = smallvec![Tally::default(); row_count(&table.axes)];
        for (row, place) in projection(&self.axes, &table.axes).into_iter().enumerate() {
            tallies[usize::from(place)].add(rows::truth(self.row(row)));
        }
        for tally in tallies {
            RowWriter::new(&mut table.entries).holds(tally.is(quantifier, all));
            table.ends.push(table.entries.len() as u32);
        }
        table
    }

    /// The union of this relation over all bindings of the variables.
    pub fn gathered(&self, vars: &[Var]) -> Table {
        let mut table = self.blank_without(vars, self.arity);
        let mut gathered = vec![Vec::<Entry>::new(); row_count(&table.axes)];
        for (row, place) in projection(&self.axes, &table.axes).into_iter().enumerate() {
            gathered[usize::from(place)].extend(self.row(row));
        }
        for entries in gathered {
            RowWriter::new(&mut table.entries).add_each(&entries, |entry| entry.lanes);
            table.ends.push(table.entries.len() as u32);
        }
        table
    }

    fn blank_without(&self, vars: &[Var], arity: usize) -> Table {
        let axes = self.axes.iter().copied().filter(|axis| !vars.contains(&axis.var)).collect();
        Table { arity, axes, ends: SmallVec::new(), entries: Vec::new() }
    }

    /// Whether the truth of the other formula passes the test under each binding of this one's variables.
    pub fn always_has(&self, other: &Table, test: impl Fn(Lanes, Lanes) -> bool) -> bool {
        let mut places = projection(&self.axes, &other.axes).into_iter().enumerate();
        places.all(|(row, place)| test(rows::truth(self.row(row)), rows::truth(other.row(place.into()))))
    }

    #[inline]
    pub fn row(&self, row: usize) -> &Row {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start as usize..self.ends[row] as usize]
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.axes.iter().map(|axis| axis.var)
    }

    /// Whether it has no tuple in any lane.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// A measure of the work that it took.
    pub fn size(&self) -> usize {
        self.ends.len() + self.entries.len()
    }

    /// What the first column of a relation holds.
    pub fn first_kinds(&self) -> Kinds {
        self.kinds(|tuple| rows::first(tuple, self.arity))
    }

    pub fn last_kinds(&self) -> Kinds {
        self.kinds(rows::last)
    }

    fn kinds(&self, column: impl Fn(Tuple) -> Atom) -> Kinds {
        Kinds(self.entries.iter().fold(0, |kinds, entry| kinds | Kinds::of(column(entry.tuple)).0))
    }

    /// The same for equal tables, and almost never for others.
    pub fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.arity, &self.axes, &self.ends, &self.entries))
    }
}

fn row_count(axes: &[Axis]) -> usize {
    axes.iter().map(|axis| axis.size).product()
}

/// For each row over `from`, the row over `to` that has the same values of the variables that they share.
fn projection(from: &[Axis], to: &[Axis]) -> SmallVec<[u16; 32]> {
    let mut all_places: SmallVec<[u16; 32]> = smallvec![0; row_count(from)];
    let places = all_places.as_mut_slice();
    // The rows so far are those in which the axes further out have their first values.
    let mut done = 1;
    for axis in from.iter().rev() {
        let stride = to.iter().position(|other| other == axis).map_or(0, |at| row_count(&to[at + 1..]));
        for row in done..done * axis.size {
            places[row] = places[row - done] + stride as u16;
        }
        done *= axis.size;
    }
    all_places
}
