//! Makes an instance small: first few atoms, then integers near zero, then no tuple that can go.
//!
//! Each step only adds assumptions to the solver that found the instance, and has a ration of work.
//! When that runs out, the best instance so far stands.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Query;
use super::search::{Found, Search};
use crate::circuit::{Circuit, Lit, Valuation};
use crate::encode::Cell;
use crate::model::SigId;
use crate::problem::Halt;

/// The ration of each step, besides a share of the work that the instance took.
const WORK: u64 = 1500;
/// Atoms are not counted beyond this many, since that takes gates for each pair.
const MAX_ATOMS: usize = 300;

/// What is made small.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Everything,
    /// For a `run`, whose smallest instance is often empty and shows nothing.
    Integers,
}

/// `members` are those that `found` was sought with. `effort` is the work that it took.
pub fn shrink(query: &Query, search: &mut Search, members: &[usize], found: Found, aim: Aim, effort: u64) -> Found {
    let has_numbers = query.model.fields.iter().flat_map(|it| it.ty.products()).any(|it| it.contains(&SigId::INT));
    if aim == Aim::Integers && !has_numbers {
        return found;
    }
    let Ok(states) = search.cells(found.length) else { return found };
    let tops = query.model[SigId::UNIV].children.iter().map(|sig| sig.0 as usize);
    let mut atoms: BTreeMap<Option<u32>, Vec<Lit>> = BTreeMap::new();
    for cell in states.iter().cartesian_product(tops).flat_map(|(state, sig)| &state[sig]) {
        atoms.entry(cell.entries[0].object()).or_default().push(cell.present);
    }
    let atoms = atoms.into_values().filter(|states| !states.contains(&Lit::TRUE)).collect_vec();
    let cells = states.iter().flatten().flatten().collect_vec();
    let numbers = cells.iter().copied().filter(|cell| cell.words().next().is_some()).collect_vec();

    let mut shrinking = Shrinking { members, found, kept: Vec::new() };
    // The instance is yet to be re-checked, so half of the time that is left stays for that.
    let query = query.on(query.budget.halved());
    let mut step = |work: &dyn Fn(&mut Shrinking, &mut Search) -> Result<(), Halt>| {
        let ration = query.rationed(WORK + effort / 8).budget;
        // A step that is stopped keeps what it has gained, and the next has a ration of its own.
        let _ = search.under(ration, |search| work(&mut shrinking, search));
    };
    if aim == Aim::Everything && atoms.len() <= MAX_ATOMS {
        step(&|this, search| this.fewest_atoms(search, &atoms));
    }
    step(&|this, search| this.nearest_zero(search, &numbers));
    if aim == Aim::Everything {
        step(&|this, search| this.fewest_tuples(search, &cells));
        step(&|this, search| {
            for &number in &numbers {
                this.nearest_zero(search, &[number])?;
            }
            Ok(())
        });
    }
    shrinking.found
}

struct Shrinking<'a> {
    members: &'a [usize],
    found: Found,
    /// What earlier steps have gained.
    kept: Vec<Lit>,
}

impl Shrinking<'_> {
    /// Moves on to an instance that meets the condition, if there is one.
    fn improve(&mut self, search: &mut Search, condition: Lit) -> Result<bool, Halt> {
        let conditions = [&self.kept[..], &[condition]].concat();
        let Ok(better) = search.attempt_assuming(self.found.length, self.members, &conditions)? else {
            return Ok(false);
        };
        self.found = better;
        Ok(true)
    }

    /// Lowers a measure as far as it goes, and keeps it there. `at_most` is the condition on it.
    fn minimise(
        &mut self,
        search: &mut Search,
        measure: impl Fn(&Valuation) -> i64,
        at_most: impl Fn(&mut Circuit, i64) -> Lit,
    ) -> Result<(), Halt> {
        // No instance has a measure below this.
        let mut least = 0;
        let mut result = Ok(());
        while result.is_ok() && least < measure(&self.found.valuation) {
            // The minimum is usually small, so the bound doubles from below before it bisects.
            let halfway = least.midpoint(measure(&self.found.valuation) - 1);
            let bound = halfway.min(2 * least);
            let condition = at_most(search.gates(), bound);
            match self.improve(search, condition) {
                Ok(true) => {}
                Ok(false) => least = bound + 1,
                Err(halt) => result = Err(halt),
            }
        }
        self.kept.push(at_most(search.gates(), measure(&self.found.valuation)));
        result
    }

    /// Each atom comes with its presence in each state.
    fn fewest_atoms(&mut self, search: &mut Search, atoms: &[Vec<Lit>]) -> Result<(), Halt> {
        let used = atoms.iter().map(|states| search.gates().any(states.iter().copied())).collect_vec();
        let count = |of: &Valuation| atoms.iter().filter(|states| states.iter().any(|&lit| of.of(lit))).count() as i64;
        self.minimise(search, count, |gates, most| !gates.at_least(&used, most as usize + 1))
    }

    fn nearest_zero(&mut self, search: &mut Search, cells: &[&Cell]) -> Result<(), Halt> {
        let furthest = |valuation: &Valuation| {
            let words = cells.iter().filter(|cell| valuation.of(cell.present)).flat_map(|cell| cell.words());
            words.map(|word| word.value(valuation).abs()).max().unwrap_or(0)
        };
        self.minimise(search, furthest, |gates, most| all_within(gates, cells.iter().copied(), most))
    }

    fn fewest_tuples(&mut self, search: &mut Search, cells: &[&Cell]) -> Result<(), Halt> {
        let mut open = cells.iter().map(|cell| cell.present).filter(|lit| !lit.is_constant()).unique().collect_vec();
        loop {
            let absent = open.extract_if(.., |&mut lit| !self.found.valuation.of(lit)).collect_vec();
            self.kept.push(search.gates().all(absent.into_iter().map(|lit| !lit)));
            let fewer = !search.gates().all(open.iter().copied());
            if open.is_empty() || !self.improve(search, fewer)? {
                return Ok(());
            }
        }
    }
}

/// No integer of a cell that is present is further from zero than `most`.
pub fn all_within<'a>(gates: &mut Circuit, cells: impl Iterator<Item = &'a Cell>, most: i64) -> Lit {
    let laws = cells.map(|cell| cell.is_within(gates, most)).collect_vec();
    gates.all(laws)
}
