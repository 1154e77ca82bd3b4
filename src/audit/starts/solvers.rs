//! The two solvers of a survey: one lists starts, and one tries each.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Start;
use crate::circuit::{Circuit, Lit};
use crate::encode::{Cell, Entry};
use crate::model::machine::{Part, Time};
use crate::problem::{Halt, Problem};
use crate::solve::shrink::all_within;
use crate::solve::{Query, Search};

/// For each part, the tuples that it may hold in the first state.
type Cells = Vec<Vec<Cell>>;

pub struct Listing<'a> {
    search: Search<'a>,
    parts: Cells,
    /// How far from zero the integers of the next start may be.
    radius: i64,
}

impl<'a> Listing<'a> {
    pub fn new(query: &Query, time: &Time, problem: &'a Problem) -> Result<Listing<'a>, Halt> {
        let mut search = query.side_search(problem);
        let parts = first_cells(time, &mut search)?;
        Ok(Listing { search, parts, radius: 1 })
    }

    pub fn next_start(&mut self) -> Result<Option<Start>, Halt> {
        loop {
            let is_small = all_within(self.search.gates(), self.parts.iter().flatten(), self.radius);
            if let Ok(found) = self.search.attempt_assuming(self.search.longest(), &[], &[is_small])? {
                let read = |cells: &Vec<Cell>| cells.iter().filter_map(|cell| cell.read(&found.valuation)).collect();
                let start: Start = self.parts.iter().map(read).collect();
                let is_start = equals(self.search.gates(), &self.parts, &start);
                self.search.gates().assert(!is_start);
                return Ok(Some(start));
            }
            let covers_all = is_small == Lit::TRUE || self.radius > i64::from(u32::MAX);
            if covers_all {
                return Ok(None);
            }
            self.radius *= 2;
        }
    }

    /// A start names its atoms, so they are not interchangeable in a problem that puts it to the test.
    pub fn naming_its_atoms(&self, mut problem: Problem) -> Problem {
        let entries = self.parts.iter().flatten().flat_map(|cell| &cell.entries);
        let named: FxHashSet<u32> = entries.filter_map(Entry::object).collect();
        problem.classes.retain(|class| !class.iter().any(|object| named.contains(object)));
        problem
    }
}

pub struct Trial<'a> {
    query: &'a Query<'a>,
    time: &'a Time<'a>,
    search: Search<'a>,
    /// Nothing is encoded until a start is tried.
    parts: Option<Cells>,
}

impl<'a> Trial<'a> {
    pub fn new(query: &'a Query<'a>, time: &'a Time<'a>, problem: &'a Problem) -> Trial<'a> {
        Trial { query, time, search: query.side_search(problem), parts: None }
    }

    /// Whether the problem has an instance with this start.
    pub fn allows(&mut self, start: &Start) -> Result<bool, Halt> {
        let parts = match &self.parts {
            Some(parts) => parts,
            None => self.parts.insert(first_cells(self.time, &mut self.search)?),
        };
        let is_start = equals(self.search.gates(), parts, start);
        if self.search.attempt_assuming(self.search.longest(), &[], &[is_start])?.is_ok() {
            return Ok(true);
        }
        self.query.require_bound(&self.search)?;
        Ok(false)
    }
}

pub fn first_cells(time: &Time, search: &mut Search) -> Result<Cells, Halt> {
    let state = search.cells(search.longest())?.swap_remove(0);
    let cells_of = |part: Part| match part {
        Part::Sig(sig) => &state[sig.0 as usize],
        Part::Field(field) => &state[time.model.sigs.len() + field.0 as usize],
    };
    let mut parts = Vec::new();
    for &part in &time.parts {
        let (Some(order), Some(column)) = (&time.order, time.state_column(part)) else {
            parts.push(cells_of(part).clone());
            continue;
        };
        // A tuple is in the start if its state is the first atom. That atom is the second entry of `Ord.First`.
        let mut cells = Vec::new();
        for (cell, first) in cells_of(part).iter().cartesian_product(cells_of(Part::Field(order.first_field))) {
            let mut entries = cell.entries.clone();
            if entries.remove(column).object() == first.entries[1].object() {
                cells.push(Cell { present: search.gates().and(cell.present, first.present), entries });
            }
        }
        parts.push(cells);
    }
    Ok(parts)
}

/// Says that the cells hold just the tuples of the start.
pub fn equals(gates: &mut Circuit, parts: &[Vec<Cell>], start: &Start) -> Lit {
    let mut laws = Vec::new();
    for (cells, value) in parts.iter().zip(start) {
        // `holds[c][t]` says that cell `c` holds tuple `t`.
        let row = |cell: &Cell| value.iter().map(|tuple| cell.holds(gates, tuple)).collect_vec();
        let holds = cells.iter().map(row).collect_vec();
        for (cell, row) in cells.iter().zip(&holds) {
            laws.push(gates.any(row.iter().copied().chain([!cell.present])));
        }
        for tuple in 0..value.len() {
            laws.push(gates.any(holds.iter().map(|row| row[tuple])));
        }
    }
    gates.all(laws)
}
