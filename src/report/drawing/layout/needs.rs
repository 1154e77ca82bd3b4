//! The room that each box, label and grid needs in any of the scenes that share a layout.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::instance::Atom;
use crate::model::SigId;
use crate::report::drawing::geometry::{Flow, Size, point};
use crate::report::drawing::grid::{Grid, GridId};
use crate::report::drawing::route::loop_reach;
use crate::report::drawing::scene::{ArrowId, Scene};
use crate::report::drawing::shape::around;

/// The most atoms that get a box.
const MAX_ATOMS: usize = 200;
/// The most arrows in one layout.
const MAX_ARROWS: usize = 500;

#[derive(Default)]
pub struct Needs {
    pub boxes: BTreeMap<Atom, Size>,
    /// The most arrows at each atom in one scene.
    pub degrees: BTreeMap<Atom, usize>,
    pub labels: BTreeMap<ArrowId, Size>,
    /// The size of a cell, and of the whole.
    pub grids: BTreeMap<GridId, (Size, Size)>,
}

impl Needs {
    pub fn new(scenes: &[Scene]) -> Needs {
        let mut needs = Needs::default();
        let grow = |known: &mut Size, size: Size| *known = known.max(size);
        let mut cells: BTreeMap<usize, Size> = BTreeMap::new();
        for scene in scenes {
            for (&atom, node) in &scene.nodes {
                grow(needs.boxes.entry(atom).or_default(), around(node.shape, node.text.size()));
            }
            for (&id, arrow) in &scene.arrows {
                let margin = if arrow.label.is_empty() { Size::default() } else { point(6.0, 0.0) };
                grow(needs.labels.entry(id).or_default(), arrow.label.size() + margin);
            }
            for (atom, degree) in scene.arrows.keys().flat_map(|id| [id.from, id.to]).counts() {
                let known = needs.degrees.entry(atom).or_default();
                *known = degree.max(*known);
            }
            for (&(board, _), grid) in &scene.grids {
                grow(cells.entry(board).or_default(), Grid::cell_size(grid));
            }
        }
        for (&id, grid) in scenes.iter().flat_map(|scene| &scene.grids) {
            let cell = cells[&id.0];
            grow(&mut needs.grids.entry(id).or_insert((cell, Size::default())).1, grid.size(cell));
        }
        needs
    }

    /// Drops what is beyond the caps. Each signature keeps its first atoms, and each relation its first arrows.
    pub fn cap(&mut self, sig_of: impl Fn(Atom) -> SigId) {
        let atoms = evenly(self.boxes.keys().copied(), |&atom| sig_of(atom), MAX_ATOMS);
        self.boxes.retain(|atom, _| atoms.contains(atom));
        let between_boxes = self.labels.keys().copied().filter(|id| atoms.contains(&id.from) && atoms.contains(&id.to));
        let arrows = evenly(between_boxes, |id| id.series, MAX_ARROWS);
        self.labels.retain(|id, _| arrows.contains(id));
    }

    /// How far the loops of an atom and their labels reach beyond its box, and how long they are along it.
    /// Like the result, that is in the plane where the flow is downwards.
    pub fn loops(&self, atom: Atom, flow: Flow) -> Size {
        let labels = self.labels.iter().filter(|(id, _)| id.from == atom && id.to == atom).map(|(_, &size)| size);
        let count = labels.clone().count();
        let stack = flow.turn(labels.fold(Size::default(), |all, it| point(all.x.max(it.x), all.y + it.y)));
        if count == 0 { Size::default() } else { point(loop_reach(count - 1) + stack.x, stack.y) }
    }
}

/// At most `most` items, taken from their groups in turn.
fn evenly<T: Ord, G: Ord>(items: impl Iterator<Item = T>, group: impl Fn(&T) -> G, most: usize) -> BTreeSet<T> {
    let mut counts: BTreeMap<G, usize> = BTreeMap::new();
    let turn = |item: &T| *counts.entry(group(item)).and_modify(|count| *count += 1).or_default();
    items.sorted_by_cached_key(turn).take(most).collect()
}
