//! Finds the starts that some formulas rule out. A start is the values of the changing parts in the first state.
//!
//! One solver lists the starts that the facts allow, those with small integers first. Another is asked for each
//! whether the formulas can hold from there. Starts that differ by a renaming count as one.

mod describe;
mod padding;
mod solvers;
mod spell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::solvers::{Listing, Trial};
use self::spell::Speller;
use crate::instance::{Atom, Instance, Relation};
use crate::model::Expr;
use crate::model::machine::Time;
use crate::problem::{Halt, Problem};
use crate::solve::Query;
use crate::solve::canonical::CanonicalForm;
use crate::solve::shrink::{Aim, shrink};

/// No more starts than this are listed, whatever the ration.
const MAX_STARTS: usize = 5000;
const MAX_EXAMPLES: usize = 3;

/// The value of each part in the first state.
type Start = Vec<Relation>;

struct Tried {
    start: Start,
    is_excluded: bool,
    /// Whether it is excluded only because of the states that fill the order once the outcome is settled.
    is_padded: bool,
}

pub struct Starts {
    pub excluded: usize,
    pub total: usize,
    /// Some excluded starts, as text. Those that padding excludes are not among them.
    pub examples: Vec<String>,
    /// A formula that holds of the excluded starts and of no other that was tried, those that padding excludes apart.
    pub description: Option<String>,
    /// Its opposite, as a formula about the first state.
    pub condition: Option<String>,
    /// How many of the excluded starts padding excludes, and some of them as text.
    pub padded: usize,
    pub padded_examples: Vec<String>,
    /// Why not all starts were tried.
    pub halt: Option<Halt>,
    plainest: Option<Start>,
}

impl Starts {
    /// As in "7 of 49 starts, those with `rows = cols`".
    pub fn summary(&self) -> String {
        let Starts { excluded, total, padded, .. } = *self;
        let noun = if excluded == 1 { "start" } else { "starts" };
        let count = match self.halt {
            None => format!("{excluded} of {total} starts"),
            Some(_) => format!("at least {excluded} {noun} (of {total} tried)"),
        };
        let those = if self.halt.is_some() { "so far those" } else { "those" };
        let described = match (&self.examples[..], &self.description) {
            ([only], _) => Some(format!("the one with `{only}`")),
            (_, Some(description)) => Some(format!("{those} with `{description}`")),
            _ => None,
        };
        match (described, padded) {
            (None, 0) => count,
            (Some(described), 0) => format!("{count}, {described}"),
            (None, _) if padded == excluded => format!("{count}, all because of padding"),
            (None, _) => format!("{count}, {padded} of them because of padding"),
            (Some(described), _) => format!("{count}: {described}, and {padded} more because of padding"),
        }
    }
}

/// The starts that were tried, the plainest first.
pub struct Survey<'a> {
    time: &'a Time<'a>,
    /// The problem whose atoms the starts are made of.
    problem: Problem,
    tried: Vec<Tried>,
    halt: Option<Halt>,
}

impl<'a> Survey<'a> {
    /// Tries whether `audited` can hold as well from each start that the facts and `allowing` have.
    pub fn of(query: &Query, time: &'a Time<'a>, allowing: &[Expr], audited: &[Expr]) -> Result<Survey<'a>, Halt> {
        let problem = query.seeking(allowing).problem()?;
        let mut listing = Listing::new(query, time, &problem)?;
        let strict = listing.naming_its_atoms(query.seeking(&[allowing, audited].concat()).problem()?);
        let mut trial = Trial::new(query, time, &strict);
        let mut tried = Vec::new();
        let halt = try_each(query, &problem, &mut listing, &mut trial, &mut tried).err();
        tried.sort_by_cached_key(|it| (size(&it.start), it.start.clone()));
        drop(listing);
        Ok(Survey { time, problem, tried, halt })
    }

    pub fn summarise(self) -> Starts {
        let speller = Speller::new(self.time, &self.problem, &self.tried);
        let (padded, others): (Vec<&Tried>, Vec<&Tried>) = self.tried.iter().partition(|it| it.is_padded);
        let ruled_out = others.iter().copied().filter(|it| it.is_excluded).collect_vec();
        let spell = |starts: &[&Tried]| starts.iter().take(MAX_EXAMPLES).map(|it| speller.start(&it.start)).collect();
        let describe = |speller: &Speller, is_excluded| {
            if ruled_out.is_empty() { None } else { describe::those(speller, &others, is_excluded) }
        };
        Starts {
            excluded: ruled_out.len() + padded.len(),
            total: self.tried.len(),
            examples: spell(&ruled_out),
            description: describe(&speller, true),
            // Sets of several atoms are not spelled as Alloy would.
            condition: describe(&speller.for_formulas(), false).filter(|text| !text.contains('{')),
            padded: padded.len(),
            padded_examples: spell(&padded),
            plainest: ruled_out.first().map(|it| it.start.clone()),
            halt: self.halt,
        }
    }
}

/// Adds to `tried` as it goes, so that what it has found outlasts the budget.
fn try_each(
    query: &Query,
    problem: &Problem,
    listing: &mut Listing,
    trial: &mut Trial,
    tried: &mut Vec<Tried>,
) -> Result<(), Halt> {
    // Atoms of different classes must not be swapped, so the members of each class are one more relation.
    let as_relation = |class: &Vec<u32>| class.iter().map(|&object| [Atom::Object(object)][..].into()).collect();
    let classes: Vec<Relation> = problem.classes.iter().map(as_relation).collect();
    let is_interchangeable = |object: u32| problem.classes.iter().any(|class| class.contains(&object));
    let mut seen = FxHashSet::default();
    while let Some(start) = listing.next_start()? {
        query.budget.watch()?;
        if tried.len() == MAX_STARTS {
            return Err(Halt::limit(format!("there are more than {MAX_STARTS}")));
        }
        let used: FxHashSet<Atom> = start.iter().flatten().flatten().copied().collect();
        let members = |class: &Relation| class.iter().filter(|tuple| used.contains(&tuple[0])).cloned().collect();
        let members: Vec<Relation> = classes.iter().map(members).collect();
        if seen.insert(CanonicalForm::of(start.iter().chain(&members), is_interchangeable, &query.budget)?) {
            let is_excluded = !trial.allows(&start)?;
            tried.push(Tried { start, is_excluded, is_padded: false });
        }
    }
    Ok(())
}

/// The number of tuples, and then the size of the integers.
fn size(start: &Start) -> (usize, u64) {
    let magnitude = |atom: &Atom| if let Atom::Int(value) = atom { value.unsigned_abs() } else { 0 };
    (start.iter().map(Relation::len).sum(), start.iter().flatten().flatten().map(magnitude).sum())
}

/// A small instance of the query from the plainest of the excluded starts.
pub fn plainest_instance(query: &Query, time: &Time, starts: &Starts) -> Result<Option<Instance>, Halt> {
    let Some(start) = &starts.plainest else { return Ok(None) };
    let problem = query.problem()?;
    let mut search = query.side_search(&problem);
    let parts = solvers::first_cells(time, &mut search)?;
    let is_start = solvers::equals(search.gates(), &parts, start);
    search.gates().assert(is_start);
    let Some(found) = search.shortest()? else { return Ok(None) };
    let found = shrink(query, &mut search, &[], found, Aim::Everything, 0);
    let instance = search.instance(query.model, &found)?;
    query.recheck(&instance)?;
    Ok(Some(instance))
}
