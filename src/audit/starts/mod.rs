//! Finds the starts that some formulas rule out. A start is the values of the first state's fields.
//!
//! One solver lists the starts that the facts allow, those with small integers first. Another is asked
//! for each whether the formulas can hold from there. Starts that differ by a renaming count as one.

mod describe;
mod states;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::circuit::{Circuit, Lit};
use crate::encode::{Cell, Entry};
use crate::instance::{Instance, Relation};
use crate::model::Expr;
use crate::problem::{Halt, Problem};
use crate::solve::shrink::{Aim, all_within, shrink};
use crate::solve::{Query, Search};
use describe::Describer;
pub use states::States;

/// No more starts than this are listed, whatever the ration.
const MAX_STARTS: usize = 5000;
const MAX_EXAMPLES: usize = 3;

/// The value of each part of the first state.
type Start = Vec<Relation>;

pub struct Starts {
    pub excluded: usize,
    pub total: usize,
    /// Some excluded starts, as text.
    pub examples: Vec<String>,
    /// A formula that holds of the excluded starts and of no other that was tried.
    pub description: Option<String>,
    /// Why not all starts were tried.
    pub halt: Option<Halt>,
    plainest: Option<Start>,
}

impl Starts {
    /// As in "7 of 49 starts, those with `rows = cols`".
    pub fn summary(&self) -> String {
        let Starts { excluded, total, .. } = self;
        let noun = if *excluded == 1 { "start" } else { "starts" };
        let (count, tried) = match self.halt {
            None => (format!("{excluded} of {total} starts"), "those"),
            Some(_) => (format!("at least {excluded} {noun} (of {total} tried)"), "so far those"),
        };
        if let (1, [only]) = (excluded, &self.examples[..]) {
            return format!("{count}, the one with `{only}`");
        }
        self.description.iter().fold(count, |count, text| format!("{count}, {tried} with `{text}`"))
    }
}

/// Of the starts that the facts and `allowing` have, those from which `audited` cannot hold as well.
pub fn compare(query: &Query, states: &States, allowing: &[Expr], audited: &[Expr]) -> Result<Starts, Halt> {
    let loose = query.seeking(allowing).problem()?;
    let strict = query.seeking(&[allowing, audited].concat()).problem()?;
    let describer = Describer { states, problem: &loose };
    let (mut listing, mut tried) = (Listing::new(query, states, &loose)?, Vec::new());

    // A start names its atoms, so they are not interchangeable where it is put to the test.
    let named: FxHashSet<u32> =
        listing.parts.iter().flatten().flat_map(|cell| &cell.entries).filter_map(Entry::object).collect();
    let classes = strict.classes.iter().filter(|class| !class.iter().any(|atom| named.contains(atom)));
    let strict = Problem { classes: classes.cloned().collect(), ..strict };
    let mut search = query.side_search(&strict);
    let mut seen = FxHashSet::default();
    let mut try_all = || {
        let mut parts = None;
        while let Some(start) = listing.next_start()? {
            if tried.len() == MAX_STARTS {
                return Err(Halt::limit(format!("there are more than {MAX_STARTS}")));
            }
            if seen.insert(describer.fingerprint(&start)) {
                let parts = if let Some(known) = &parts { known } else { parts.insert(states.cells(&mut search)?) };
                let is_start = equals(search.gates(), parts, &start);
                let is_excluded = search.attempt_assuming(search.longest(), &[], &[is_start])?.is_err();
                if is_excluded {
                    query.require_bound(&search)?;
                }
                tried.push((start, is_excluded));
            }
        }
        Ok(())
    };
    let halt = try_all().err();
    tried.sort_by_cached_key(|(start, _)| (describe::size(start), start.clone()));
    let excluded = tried.iter().filter(|(_, is_excluded)| *is_excluded).map(|(start, _)| start).collect_vec();
    Ok(Starts {
        excluded: excluded.len(),
        total: tried.len(),
        examples: excluded.iter().take(MAX_EXAMPLES).map(|start| describer.spell(start, &tried)).collect(),
        description: (!excluded.is_empty()).then(|| describer.describe(&tried)).flatten(),
        plainest: excluded.first().map(|&start| start.clone()),
        halt,
    })
}

/// A small instance of the query from the plainest of the excluded starts.
pub fn plainest_instance(query: &Query, states: &States, starts: &Starts) -> Result<Option<Instance>, Halt> {
    let Some(start) = &starts.plainest else { return Ok(None) };
    let problem = query.problem()?;
    let mut search = query.side_search(&problem);
    let parts = states.cells(&mut search)?;
    let is_start = equals(search.gates(), &parts, start);
    search.gates().assert(is_start);
    let Some(found) = search.shortest()? else { return Ok(None) };
    let found = shrink(query, &mut search, &[], found, Aim::Everything, 0);
    let instance = search.instance(query.model, &found)?;
    query.recheck(&instance).map(|_| Some(instance))
}

struct Listing<'a> {
    search: Search<'a>,
    parts: Vec<Vec<Cell>>,
    /// How far from zero the integers of the next start may be.
    most: i64,
}

impl<'a> Listing<'a> {
    fn new(query: &Query, states: &States, problem: &'a Problem) -> Result<Listing<'a>, Halt> {
        let mut search = query.side_search(problem);
        Ok(Listing { parts: states.cells(&mut search)?, search, most: 1 })
    }

    fn next_start(&mut self) -> Result<Option<Start>, Halt> {
        let Listing { search, parts, most } = self;
        loop {
            let is_small = all_within(search.gates(), parts.iter().flatten(), *most);
            match search.attempt_assuming(search.longest(), &[], &[is_small])? {
                Ok(found) => {
                    let read =
                        |cells: &Vec<Cell>| cells.iter().filter_map(|cell| cell.read(&found.valuation)).collect();
                    let start: Start = parts.iter().map(read).collect();
                    let is_start = equals(search.gates(), parts, &start);
                    search.gates().assert(!is_start);
                    return Ok(Some(start));
                }
                Err(_) if is_small == Lit::TRUE || *most > i64::from(u32::MAX) => return Ok(None),
                Err(_) => *most *= 2,
            }
        }
    }
}

fn equals(gates: &mut Circuit, parts: &[Vec<Cell>], start: &Start) -> Lit {
    let mut laws = Vec::new();
    for (cells, value) in parts.iter().zip(start) {
        let row = |cell: &Cell| value.iter().map(|tuple| cell.holds(gates, tuple)).collect_vec();
        let holds = cells.iter().map(row).collect_vec();
        for (cell, row) in cells.iter().zip(&holds) {
            laws.push(gates.any(row.iter().copied().chain([!cell.present])));
        }
        laws.extend((0..value.len()).map(|tuple| gates.any(holds.iter().map(|row| row[tuple]))));
    }
    gates.all(laws)
}
