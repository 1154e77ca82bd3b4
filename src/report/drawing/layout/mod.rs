//! Gives a place to everything in any of several scenes, so that nothing moves from one scene to the next.
//!
//! Each connected part is laid out alone, and the parts are packed together. Arrows point down, unless pointing right
//! fits the view better. The same scenes always give the same layout.

mod chains;
mod layers;
mod needs;
mod pack;
mod ranks;
mod spacing;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use self::needs::Needs;

use self::pack::{fit, pack};
use super::geometry::{Flow, Point, Rect, Size, point};
use super::grid::GridId;
use super::scene::{ArrowId, Scene};
use crate::instance::Atom;
use crate::model::SigId;

/// The room that an arrow takes on the side of a box.
const PORT: f64 = 9.0;
/// A box grows to this for the sake of its arrows, and no further.
const MAX_SIDE_FOR_PORTS: f64 = 170.0;

/// The place of an atom.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub centre: Point,
    /// Holds its box and its loops in every scene.
    room: Size,
    /// How much of that room is empty before it, since its loops are all on one side.
    spare: Size,
    /// Its box is no smaller, so that its arrows have room.
    pub least: Size,
    pub rank_thickness: f64,
}

impl Slot {
    /// What it takes up with its centre here.
    pub fn rect(&self, centre: Point) -> Rect {
        let room = Rect::around(centre, self.room);
        Rect { low: room.low + self.spare, ..room }
    }
}

/// The way of an arrow between its boxes.
#[derive(Clone, Default)]
pub struct Route {
    pub via: Vec<Point>,
    pub label: Point,
    label_size: Size,
}

impl Route {
    fn move_by(&mut self, change: impl Fn(Point) -> Point) {
        for stop in self.via.iter_mut().chain([&mut self.label]) {
            *stop = change(*stop);
        }
    }
}

/// A layout of numbered nodes and links.
struct Part {
    slots: Vec<Slot>,
    /// `None` for a link that takes the shortest way.
    routes: Vec<Option<Route>>,
}

impl Part {
    fn bounds(&self) -> Rect {
        let rooms = self.slots.iter().map(|slot| slot.rect(slot.centre));
        let routes = self.routes.iter().flatten();
        let stops = routes.clone().flat_map(|route| &route.via).map(|&stop| Rect::around(stop, point(4.0, 4.0)));
        let labels = routes.filter(|it| it.label_size.x > 0.0).map(|route| Rect::around(route.label, route.label_size));
        Rect::hull(rooms.chain(stops).chain(labels))
    }

    fn turned(mut self, flow: Flow) -> Part {
        for slot in &mut self.slots {
            *slot = Slot {
                centre: flow.turn(slot.centre),
                room: flow.turn(slot.room),
                least: flow.turn(slot.least),
                spare: flow.turn(slot.spare),
                ..*slot
            };
        }
        for route in self.routes.iter_mut().flatten() {
            route.move_by(|at| flow.turn(at));
            route.label_size = flow.turn(route.label_size);
        }
        self
    }
}

/// Atoms that are laid out together, with the arrows between two of them.
struct Group {
    atoms: Vec<Atom>,
    arrows: Vec<ArrowId>,
}

#[derive(Default)]
pub struct Layout {
    pub flow: Flow,
    /// An atom or arrow that is not here is left out of the picture.
    pub slots: BTreeMap<Atom, Slot>,
    pub routes: BTreeMap<ArrowId, Option<Route>>,
    /// The top left corner of each, and the size of its cells.
    pub grids: BTreeMap<GridId, (Point, Size)>,
    /// Its top left corner is the origin.
    pub size: Size,
}

impl Layout {
    /// `view` is the room that it had best fit in. `sig_of` gives the top-level signature of an atom.
    pub fn new(scenes: &[Scene], view: Size, sig_of: impl Fn(Atom) -> SigId) -> Layout {
        let mut needs = Needs::new(scenes);
        needs.cap(&sig_of);
        let groups = groups(&needs, sig_of);
        let down = Layout::flowing(&needs, &groups, view, Flow::Down);
        if fit(down.size, view) >= 1.0 || needs.labels.is_empty() {
            return down;
        }
        let right = Layout::flowing(&needs, &groups, view, Flow::Right);
        if fit(right.size, view) > fit(down.size, view) { right } else { down }
    }

    fn flowing(needs: &Needs, groups: &[Group], view: Size, flow: Flow) -> Layout {
        let parts = groups.iter().map(|group| group.part(needs, view.x / view.y, flow)).collect_vec();
        let bounds = parts.iter().map(Part::bounds).collect_vec();
        let sizes = bounds.iter().map(|rect| rect.size()).chain(needs.grids.values().map(|&(_, whole)| whole));
        let (corners, size) = pack(&sizes.collect_vec(), view);
        let mut layout = Layout { flow, size, ..Layout::default() };
        layout.routes.extend(needs.labels.keys().map(|&id| (id, None)));
        for (((group, part), bounds), &corner) in groups.iter().zip(parts).zip(bounds).zip(&corners) {
            let shift = corner - bounds.low;
            for (&atom, slot) in group.atoms.iter().zip(part.slots) {
                layout.slots.insert(atom, Slot { centre: slot.centre + shift, ..slot });
            }
            for (&id, mut route) in group.arrows.iter().zip(part.routes) {
                if let Some(route) = &mut route {
                    route.move_by(|at| at + shift);
                }
                layout.routes.insert(id, route);
            }
        }
        for ((&id, &(cell, _)), &corner) in needs.grids.iter().zip(&corners[groups.len()..]) {
            layout.grids.insert(id, (corner, cell));
        }
        layout
    }
}

/// The connected parts, and then the atoms of each signature that no arrow joins to another.
fn groups(needs: &Needs, sig_of: impl Fn(Atom) -> SigId) -> Vec<Group> {
    let joining = needs.labels.keys().copied().filter(|id| id.from != id.to).collect_vec();
    let neighbours = joining.iter().flat_map(|id| [(id.from, id.to), (id.to, id.from)]).into_group_map();
    let mut groups = Vec::new();
    let mut seen = BTreeSet::new();
    let mut loose: BTreeMap<SigId, Vec<Atom>> = BTreeMap::new();
    for &start in needs.boxes.keys() {
        if !neighbours.contains_key(&start) {
            loose.entry(sig_of(start)).or_default().push(start);
        } else if !seen.contains(&start) {
            let mut atoms = BTreeSet::new();
            let mut pending = vec![start];
            while let Some(atom) = pending.pop() {
                if atoms.insert(atom) {
                    pending.extend(&neighbours[&atom]);
                }
            }
            let arrows = joining.iter().copied().filter(|id| atoms.contains(&id.from)).collect();
            seen.extend(atoms.iter().copied());
            groups.push(Group { atoms: atoms.into_iter().collect(), arrows });
        }
    }
    groups.extend(loose.into_values().map(|atoms| Group { atoms, arrows: Vec::new() }));
    groups
}

impl Group {
    fn part(&self, needs: &Needs, aspect: f64, flow: Flow) -> Part {
        let index = |atom: Atom| self.atoms.partition_point(|&other| other < atom);
        let links = self.arrows.iter().map(|id| [index(id.from), index(id.to)]).collect_vec();
        let labels = self.arrows.iter().map(|id| needs.labels[id]).collect_vec();
        let room = |atom: Atom, least: Size| {
            let loops = needs.loops(atom, flow);
            let size = flow.turn(needs.boxes[&atom]).max(least);
            point(size.x + 2.0 * loops.x, size.y.max(loops.y))
        };
        let plain_rooms = self.atoms.iter().map(|&atom| flow.turn(room(atom, Size::default()))).collect_vec();
        let spare = |node: usize| point(needs.loops(self.atoms[node], flow).x, 0.0);
        if links.is_empty() {
            let mut part = chains::loose(&plain_rooms, aspect);
            for (node, slot) in part.slots.iter_mut().enumerate() {
                slot.spare = flow.turn(spare(node));
            }
            return part;
        }
        let mut series = self.arrows.iter().map(|id| id.series).dedup();
        let ring_of = |series| chains::ring(&plain_rooms, &links, &labels, |link| self.arrows[link].series == series);
        // A loop would stand inside the ring, where the other arrows cross.
        let has_loops = self.atoms.iter().any(|&atom| needs.loops(atom, flow).x > 0.0);
        if !has_loops && let Some(ring) = series.find_map(ring_of) {
            return ring;
        }

        let bundles = ranks::bundles(self.atoms.len(), &links);
        let least = |node: usize| {
            let arrows_at = |end: fn(&ranks::Bundle) -> usize| -> usize {
                bundles.iter().filter(|&bundle| end(bundle) == node).map(|bundle| bundle.links.len()).sum()
            };
            let busiest_side = arrows_at(|bundle| bundle.upper).max(arrows_at(|bundle| bundle.lower));
            let ports = busiest_side.min(needs.degrees[&self.atoms[node]]);
            point((PORT * (ports + 1) as f64).min(MAX_SIDE_FOR_PORTS), 0.0)
        };
        let rooms = self.atoms.iter().enumerate().map(|(node, &atom)| room(atom, least(node))).collect_vec();
        let labels = labels.iter().map(|&size| flow.turn(size)).collect_vec();
        let mut part = layers::layered(&rooms, &links, &labels, &bundles);
        for (node, slot) in part.slots.iter_mut().enumerate() {
            slot.least = least(node);
            slot.spare = spare(node);
        }
        if flow == Flow::Right {
            chains::wind(&mut part, &links, aspect);
        }
        part.turned(flow)
    }
}
