//! What one picture holds, before anything has a place: boxes with their text, arrows, grids and notes.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::catalogue::Kind;
use super::frame::{Change, Frame, atoms_of, changes, family_of, home};
use super::grid::{Grid, GridId};
use super::phrase::{Items, Speller, enclosed};
use super::plan::{Plan, projectable};
use super::text::{Block, Face, Run};
use super::theme::{Colour, Shape, Show, SigChoices};
use crate::instance::{Atom, Tuple};
use crate::model::SigId;
use crate::report::Names;
use crate::report::names::is_node;

/// The widths at which text is wrapped.
const BOX_WIDTH: f64 = 230.0;
const LABEL_WIDTH: f64 = 190.0;

pub struct Node {
    pub text: Block,
    pub colour: Colour,
    pub shape: Shape,
    pub change: Change,
    pub is_skolem: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ArrowId {
    pub series: usize,
    pub from: Atom,
    pub to: Atom,
}

pub struct Arrow {
    /// Empty if the key tells the relation.
    pub label: Block,
    pub change: Change,
}

#[derive(Default)]
pub struct Scene {
    pub nodes: BTreeMap<Atom, Node>,
    pub arrows: BTreeMap<ArrowId, Arrow>,
    pub grids: BTreeMap<GridId, Grid>,
    /// Above the graph: the values that belong to no box.
    pub notes: Vec<Vec<Run>>,
    /// Below it: the atoms that only serve as values.
    pub lists: Vec<Vec<Run>>,
}

/// What is said of one atom, by series.
#[derive(Default)]
struct Facts {
    tags: BTreeMap<usize, Change>,
    labels: BTreeMap<usize, Items>,
    /// Of all the tuples for which it has a box.
    change: Option<Change>,
}

/// Sorts the tuples of a frame by where they are shown.
struct Director<'a> {
    plan: &'a Plan,
    names: Names<'a>,
    speller: Speller<'a>,
    /// Of the atoms that are things of their own.
    presence: BTreeMap<Atom, Change>,
    boxes: BTreeMap<Atom, Facts>,
    /// With the atoms of each tuple that are not its ends.
    arrows: BTreeMap<ArrowId, Items>,
    notes: BTreeMap<usize, Items>,
}

impl Scene {
    /// Whatever differs from `before` is marked, and what is gone is still there as a ghost.
    pub fn new(plan: &Plan, names: Names, now: &Frame, before: &Frame) -> Scene {
        let mut director = Director::new(plan, names, now, before);
        let is_drawn = |&index: &usize| plan.roles[index].show != Show::Hidden && !plan.roles[index].is_elsewhere;
        // A set is named on the boxes that there are, so sets come last.
        for index in (0..plan.roles.len()).filter(is_drawn).sorted_by_key(|&index| plan.roles[index].sorts.len() == 1) {
            for (tuple, change) in changes(&now.relations[index], &before.relations[index]) {
                if let Some(change) = mark(plan, tuple, change) {
                    director.add(index, &tuple[plan.roles[index].dropped..], change);
                }
            }
        }
        let mut scene = director.scene(now, before);
        scene.grids = Grid::all(plan, names, now, before);
        if scene.is_empty() && !names.model.sigs.iter().any(|sig| sig.is_var) {
            scene.lists =
                director.lists(now, projectable(names.model).filter(|&sig| !plan.has_boxes(names.model, sig)));
        }
        scene
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.grids.is_empty() && self.notes.is_empty() && self.lists.is_empty()
    }
}

/// How a tuple with this change is shown. An event is just there or not.
fn mark(plan: &Plan, tuple: &[Atom], change: Change) -> Option<Change> {
    let is_of_event = tuple.first().is_some_and(|first| plan.events.contains(first));
    if is_of_event { (change != Change::Removed).then_some(Change::Same) } else { Some(change) }
}

impl<'a> Director<'a> {
    fn new(plan: &'a Plan, names: Names<'a>, now: &Frame, before: &Frame) -> Director<'a> {
        let things: BTreeSet<SigId> = projectable(names.model).filter(|&it| plan.has_boxes(names.model, it)).collect();
        let present = changes(&now.atoms, &before.atoms).filter(|&(&atom, _)| things.contains(&family_of(names, atom)));
        let presence: BTreeMap<Atom, Change> =
            present.filter_map(|(&atom, change)| Some((atom, mark(plan, &[atom], change)?))).collect();
        let is_quiet = |atom: Atom| {
            let mut lineage = std::iter::successors(Some(home(names, atom)), |&sig| names.model[sig].parent());
            lineage.any(|sig| plan.quiet.contains(&sig))
        };
        let boxes = presence.keys().filter(|&&atom| !is_quiet(atom)).map(|&atom| (atom, Facts::default())).collect();
        let speller = Speller { names, theme: &plan.theme };
        Director { plan, names, speller, presence, boxes, arrows: BTreeMap::new(), notes: BTreeMap::new() }
    }

    fn add(&mut self, series: usize, tuple: &[Atom], change: Change) {
        let role = &self.plan.roles[series];
        match *tuple {
            [atom] if self.can_be_tagged(atom) => {
                self.boxes.entry(atom).or_default().tags.insert(series, change);
            }
            [from, _, ..] if role.show == Show::Arrow => {
                let to = tuple[role.target];
                if role.is_symmetric && to < from {
                    return;
                }
                self.facts(from, change);
                self.facts(to, change);
                let others = [&tuple[1..role.target], &tuple[role.target + 1..]].concat();
                self.arrows.entry(ArrowId { series, from, to }).or_default().push((others.into(), change));
            }
            [first, _, ..] if self.plan.can_own(family_of(self.names, first)) => {
                let items = self.facts(first, change).labels.entry(series).or_default();
                items.push((Tuple::from_slice(&tuple[1..]), change));
            }
            _ => self.notes.entry(series).or_default().push((Tuple::from_slice(tuple), change)),
        }
    }

    fn can_be_tagged(&self, atom: Atom) -> bool {
        let is_enum_event = self.plan.events.contains(&atom) && !is_node(self.names.model, home(self.names, atom));
        let may_have_box = is_enum_event && self.plan.can_own(family_of(self.names, atom));
        self.boxes.contains_key(&atom) || self.presence.contains_key(&atom) || may_have_box
    }

    /// Gives the atom a box for the sake of a tuple that has this change.
    fn facts(&mut self, atom: Atom, change: Change) -> &mut Facts {
        let facts = self.boxes.entry(atom).or_default();
        facts.change = Some(facts.change.map_or(change, |so_far| so_far.and(change)));
        facts
    }

    fn scene(&self, now: &Frame, before: &Frame) -> Scene {
        let choices: BTreeMap<Atom, SigChoices> =
            self.boxes.keys().map(|&atom| (atom, self.choices(atom, now, before))).collect();
        let is_shown = |atom: &Atom| choices[atom].hidden != Some(true);
        let shown_arrows = self.arrows.iter().filter(|(id, _)| is_shown(&id.from) && is_shown(&id.to));
        let arrows: BTreeMap<_, _> = shown_arrows.map(|(&id, items)| (id, self.arrow(id, items))).collect();
        let connected: BTreeSet<Atom> = arrows.keys().flat_map(|id| [id.from, id.to]).collect();
        let is_wanted = |atom: &Atom| connected.contains(atom) || choices[atom].hide_unconnected != Some(true);
        let boxes = self.boxes.iter().filter(|(atom, _)| is_shown(atom) && is_wanted(atom));
        let note = |(&series, items): (&usize, &Items)| {
            let role = &self.plan.roles[series];
            self.speller.field(&role.label, items, &role.sorts, self.face(series, Face::Key))
        };
        Scene {
            nodes: boxes.map(|(&atom, facts)| (atom, self.node(atom, facts, &choices[&atom]))).collect(),
            arrows,
            grids: BTreeMap::new(),
            notes: self.notes.iter().map(note).collect(),
            lists: self.lists(now, self.plan.listed.iter().copied()),
        }
    }

    /// A theme may colour the atoms of a set that it does not name on them.
    fn choices(&self, atom: Atom, now: &Frame, before: &Frame) -> SigChoices {
        let frame = if self.presence.get(&atom) == Some(&Change::Removed) { before } else { now };
        let holding =
            self.plan.catalogue.series.iter().zip(&frame.relations).filter(|(_, it)| it.contains(&[atom][..]));
        let sets = holding.map(|(series, _)| series.key.as_str()).collect_vec();
        self.plan.theme.of_atom(self.names.model, home(self.names, atom), &sets)
    }

    fn face(&self, series: usize, usual: Face) -> Face {
        if self.plan.catalogue.series[series].kind == Kind::Skolem { Face::Skolem } else { usual }
    }

    fn node(&self, atom: Atom, facts: &Facts, choices: &SigChoices) -> Node {
        let change = self.presence.get(&atom).copied().or(facts.change).unwrap_or(Change::Same);
        let tag = |(&series, &change): (&usize, &Change)| {
            Run::new(&self.plan.roles[series].label, self.face(series, Face::Tag), change)
        };
        let mut tags = facts.tags.iter().map(tag).filter(|tag| !tag.text.is_empty()).collect_vec();
        tags.sort_by_key(|tag| tag.change != Change::Removed);
        for tag in tags.iter_mut().rev().skip(1).filter(|tag| tag.change != Change::Removed) {
            tag.text.push(',');
        }
        let label = |(&series, items): (&usize, &Items)| {
            let role = &self.plan.roles[series];
            self.speller.field(&role.label, items, &role.sorts[1..], self.face(series, Face::Key))
        };
        let name_change = if change == Change::Removed { change } else { Change::Same };
        let mut text = Block::of(&[Run::new(self.speller.atom(atom), Face::Name, name_change)], BOX_WIDTH);
        for mut runs in std::iter::once(tags).chain(facts.labels.iter().map(label)) {
            // All that is said of a new atom is new, and its box tells that.
            for run in runs.iter_mut().filter(|run| run.change == change) {
                run.change = Change::Same;
            }
            text.push(&runs, BOX_WIDTH);
        }
        let (colour, shape) = self.plan.look(home(self.names, atom));
        Node {
            text,
            colour: choices.colour.unwrap_or(colour),
            shape: choices.shape.unwrap_or(shape),
            change,
            is_skolem: facts.tags.keys().any(|&series| self.plan.catalogue.series[series].kind == Kind::Skolem),
        }
    }

    /// Its label is `edge`, `edge[Name$0]` for atoms in between, or `edge: 3` for a value behind its target.
    fn arrow(&self, id: ArrowId, items: &Items) -> Arrow {
        let role = &self.plan.roles[id.series];
        let change = items.iter().map(|&(_, change)| change).reduce(Change::and).unwrap_or(Change::Same);
        let others = || self.speller.list(items, Face::Label);
        let runs = match (role.sorts.len(), role.target) {
            _ if role.is_keyed => Vec::new(),
            (2, _) => vec![Run::new(self.event(id).as_ref().unwrap_or(&role.label), Face::Label, change)],
            (_, 1) => [vec![Run::new(format!("{}:", role.label), Face::Label, change)], others()].concat(),
            _ => [vec![Run::new(&role.label, Face::Label, change)], enclosed("[", others(), "]")].concat(),
        };
        let runs = runs.into_iter().filter(|run| !run.text.is_empty()).collect_vec();
        Arrow { label: Block::of(&runs, LABEL_WIDTH), change }
    }

    /// The event that leads along an arrow of the order of states.
    fn event(&self, id: ArrowId) -> Option<String> {
        let mut steps = self.names.instance.transitions.iter();
        let step = steps.find(|step| step.atoms == Some([id.from, id.to]))?;
        let event = step.events.iter().exactly_one().ok().filter(|event| event.is_named)?;
        (self.plan.catalogue.series[id.series].kind == Kind::Order).then(|| self.names.event(event))
    }

    fn lists(&self, now: &Frame, sigs: impl Iterator<Item = SigId>) -> Vec<Vec<Run>> {
        let model = self.names.model;
        let list = |sig| {
            let atoms = atoms_of(self.names, &self.plan.catalogue, sig).into_iter();
            let unboxed = atoms.filter(|atom| now.atoms.contains(atom) && !self.boxes.contains_key(atom));
            let items: Items = unboxed.map(|atom| (Tuple::from_slice(&[atom]), Change::Same)).collect();
            let is_hidden = self.plan.theme.of_atom(model, sig, &[]).hidden == Some(true);
            let order = if self.plan.catalogue.order(sig).is_some() { ", in order" } else { "" };
            let heading = Run::plain(format!("{}{order}:", model.short_label(sig)), Face::Key);
            (!items.is_empty() && !is_hidden).then(|| [vec![heading], self.speller.list(&items, Face::Key)].concat())
        };
        sigs.filter_map(list).collect()
    }
}
