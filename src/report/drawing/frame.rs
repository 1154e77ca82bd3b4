//! What holds at one moment: in one state, and with one atom of each signature that is projected over.
//!
//! Projecting takes one column from a relation: the first if it is of that signature, and else the last that is. So
//! `succ: Node -> Node` projected over `Node` still tells the successor. A set of such atoms is left whole.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{EitherOrBoth, Itertools};
use serde::{Deserialize, Serialize};

use super::catalogue::{Catalogue, Kind, Series, Sort};
use crate::instance::{Atom, Relation, Tuple};
use crate::model::SigId;
use crate::report::Names;
use crate::report::names::{family, shown_sigs, sig_name};
use crate::report::order::links;

/// A moment as the page names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Moment {
    pub state: usize,
    /// The atom of each signature that is projected over. Where none is named, it is the first.
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub projection: BTreeMap<String, String>,
}

/// A moment by numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub state: usize,
    /// For each axis, an index into its atoms.
    pub along: Vec<usize>,
}

/// How something stands to an earlier frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    Same,
    Added,
    Removed,
}

impl Change {
    /// Of a whole that has parts with these two changes.
    pub fn and(self, other: Change) -> Change {
        if self == other { self } else { Change::Same }
    }
}

/// The members of both sets, in order.
pub fn changes<'a, T: Ord>(now: &'a BTreeSet<T>, before: &'a BTreeSet<T>) -> impl Iterator<Item = (&'a T, Change)> {
    now.iter().merge_join_by(before, Ord::cmp).map(|found| match found {
        EitherOrBoth::Both(member, _) => (member, Change::Same),
        EitherOrBoth::Left(member) => (member, Change::Added),
        EitherOrBoth::Right(member) => (member, Change::Removed),
    })
}

/// The most specific signature of an atom.
pub fn home(names: Names, atom: Atom) -> SigId {
    match atom {
        Atom::Object(index) => names.instance.objects[index as usize].sig,
        Atom::Int(_) => SigId::INT,
    }
}

pub fn family_of(names: Names, atom: Atom) -> SigId {
    family(names.model, home(names, atom))
}

/// The atoms that a signature ever holds, in their order if they have one.
pub fn atoms_of(names: Names, catalogue: &Catalogue, sig: SigId) -> Vec<Atom> {
    match catalogue.order(sig) {
        Some(order) => order.atoms.clone(),
        None => names.instance.ever(sig).into_iter().map(|tuple| tuple[0]).collect(),
    }
}

/// A signature that is projected over.
pub struct Axis {
    pub sig: SigId,
    /// At least one.
    pub atoms: Vec<Atom>,
    pub is_ordered: bool,
    /// The atoms that lead from one of these to the next, as events do, each with the index that it leads to.
    /// It is shown only there, with the changes that it has made.
    events: BTreeMap<Atom, usize>,
}

pub struct Frame {
    /// Of the signatures that are not projected over.
    pub atoms: BTreeSet<Atom>,
    /// By the index of the series, without the columns that are projected away.
    pub relations: Vec<Relation>,
}

#[derive(Default)]
pub struct Projection {
    pub axes: Vec<Axis>,
}

impl Projection {
    /// Signatures without atoms are passed over.
    pub fn new(names: Names, catalogue: &Catalogue, sigs: impl IntoIterator<Item = SigId>) -> Projection {
        let axis = |sig| {
            let order = catalogue.order(sig);
            let links = order.and_then(|order| links(names.model, &names.instance.states[0], order));
            let leaving = links.into_iter().flat_map(|links| links.leaving);
            let events = leaving.flat_map(|(index, atoms)| atoms.into_iter().map(move |atom| (atom, index + 1)));
            Axis { sig, atoms: atoms_of(names, catalogue, sig), is_ordered: order.is_some(), events: events.collect() }
        };
        let mut axes = sigs.into_iter().map(axis).filter(|axis| !axis.atoms.is_empty()).collect_vec();
        // Events that are projected over themselves are chosen by their own axis.
        let projected = axes.iter().map(|axis| axis.sig).collect_vec();
        for axis in &mut axes {
            axis.events.retain(|&event, _| !projected.contains(&family_of(names, event)));
        }
        Projection { axes }
    }

    pub fn has(&self, sig: SigId) -> bool {
        self.axes.iter().any(|axis| axis.sig == sig)
    }

    pub fn events(&self) -> impl Iterator<Item = Atom> {
        self.axes.iter().flat_map(|axis| axis.events.keys().copied())
    }

    /// For each column, the index of the axis that takes it away.
    fn takers(&self, series: &Series) -> Vec<Option<usize>> {
        let mut takers = vec![None; series.sorts.len()];
        for (index, axis) in self.axes.iter().enumerate().filter(|_| series.sorts.len() > 1) {
            let last = series.sorts.iter().rposition(|&sort| sort == Some(axis.sig));
            let column = if series.sorts[0] == Some(axis.sig) { Some(0) } else { last };
            if let Some(column) = column {
                takers[column] = Some(index);
            }
        }
        takers
    }

    /// Of the columns that are left.
    pub fn sorts(&self, series: &Series) -> Vec<Sort> {
        series.sorts.iter().zip(self.takers(series)).filter(|(_, it)| it.is_none()).map(|(&sort, _)| sort).collect()
    }

    /// Whether the series is a field whose first column is still that of its owner.
    pub fn keeps_owner(&self, series: &Series) -> bool {
        series.kind == Kind::Field && self.takers(series)[0].is_none()
    }

    pub fn frame(&self, names: Names, catalogue: &Catalogue, at: &Position) -> Frame {
        let is_elsewhere = |atom: &Atom| {
            self.axes.iter().zip(&at.along).any(|(axis, index)| axis.events.get(atom).is_some_and(|own| own != index))
        };
        let state = &names.instance.states[at.state];
        let families = shown_sigs(names.model).filter(|&sig| names.model[sig].is_top_level() && !self.has(sig));
        let atoms = families.flat_map(|sig| state.sig(sig)).map(|tuple| tuple[0]).filter(|atom| !is_elsewhere(atom));
        let project = |series: &Series| {
            let takers = self.takers(series);
            let chosen = takers.iter().map(|it| it.map(|axis| self.axes[axis].atoms[at.along[axis]])).collect_vec();
            let fits = |tuple: &&Tuple| {
                let is_chosen = tuple.iter().zip(&chosen).all(|(atom, chosen)| chosen.is_none_or(|it| it == *atom));
                is_chosen && !tuple.first().is_some_and(|first| series.kind == Kind::Field && is_elsewhere(first))
            };
            let rest = |tuple: &Tuple| tuple.iter().zip(&chosen).filter(|it| it.1.is_none()).map(|it| *it.0).collect();
            series.at(at.state).iter().filter(fits).map(rest).collect()
        };
        Frame { atoms: atoms.collect(), relations: catalogue.series.iter().map(project).collect() }
    }

    /// Every moment, state by state. There may be very many.
    pub fn positions(&self, states: usize) -> impl Iterator<Item = Position> + use<> {
        let ranges = std::iter::once(0..states).chain(self.axes.iter().map(|axis| 0..axis.atoms.len())).collect_vec();
        let position = |numbers: Vec<usize>| Position { state: numbers[0], along: numbers[1..].to_vec() };
        ranges.into_iter().multi_cartesian_product().map(position)
    }

    /// The moments from which a step in time leads to this one: first the one before it, then the end of a loop.
    pub fn earlier(&self, names: Names, at: &Position) -> Vec<Position> {
        let last = names.instance.states.len() - 1;
        if let Some(loop_to) = names.instance.loop_to {
            let states = at.state.checked_sub(1).into_iter().chain((at.state == loop_to).then_some(last));
            return states.map(|state| Position { state, along: at.along.clone() }).collect();
        }
        let Some(time) = self.axes.iter().position(|axis| axis.is_ordered).filter(|&axis| at.along[axis] > 0) else {
            return Vec::new();
        };
        let mut before = at.clone();
        before.along[time] -= 1;
        vec![before]
    }

    /// `None` if the instance has no such state or atom.
    pub fn position(&self, names: Names, moment: &Moment) -> Option<Position> {
        let index = |axis: &Axis| match moment.projection.get(sig_name(names.model, axis.sig)) {
            Some(name) => axis.atoms.iter().position(|&atom| names.instance.name(atom) == *name),
            None => Some(0),
        };
        let along = self.axes.iter().map(index).collect::<Option<_>>()?;
        (moment.state < names.instance.states.len()).then_some(Position { state: moment.state, along })
    }

    pub fn moment(&self, names: Names, at: &Position) -> Moment {
        let entry = |(axis, &index): (&Axis, &usize)| {
            (sig_name(names.model, axis.sig).to_owned(), names.instance.name(axis.atoms[index]).into_owned())
        };
        Moment { state: at.state, projection: self.axes.iter().zip(&at.along).map(entry).collect() }
    }
}
