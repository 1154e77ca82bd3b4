//! The graphs that ranks suit badly: a ring is laid round a circle, and a long chain winds to and fro.

use std::f64::consts::TAU;

use itertools::Itertools;

use super::{Part, Slot};
use crate::report::drawing::geometry::{Point, Rect, Size, point};

const MAX_RING: usize = 12;
/// A chain is left straight up to this length.
const MAX_STRAIGHT: f64 = 800.0;
/// The most arrows that may go round one bend.
const MAX_BENT: usize = 3;
/// A graph that branches is left straight up to this many ranks, since a bend would hide its shape.
const MAX_BRANCHING_RANKS: usize = 8;
/// The fewest ranks between two bends.
const LEAST_RUN: usize = 3;
const BEND_GAP: f64 = 56.0;

/// If the links that `is_of_ring` picks are one cycle through all nodes, and few others cross it.
/// The first node is at the top, and the links lead clockwise.
pub fn ring(sizes: &[Size], links: &[[usize; 2]], labels: &[Size], is_of_ring: impl Fn(usize) -> bool) -> Option<Part> {
    let count = sizes.len();
    let own = links.iter().enumerate().filter(|&(link, _)| is_of_ring(link)).map(|(_, &ends)| ends).collect_vec();
    if own.len() != count || !(3..=MAX_RING).contains(&count) || links.len() > 2 * count {
        return None;
    }
    let next = |&node: &usize| own.iter().find(|[from, _]| *from == node).map(|&[_, to]| to);
    let cycle = std::iter::successors(Some(0), next).take(count + 1).collect_vec();
    if cycle.get(count) != Some(&0) || !cycle[..count].iter().all_unique() {
        return None;
    }
    let [largest, label] = [sizes, labels].map(|all| all.iter().copied().fold(Size::default(), Size::max));
    let step = largest + label + point(44.0, 44.0);
    let radii = step * (0.5 / (TAU / 2.0 / count as f64).sin());
    // An even ring lies on a side, which makes it lower.
    let start = if count.is_multiple_of(2) { 0.5 } else { 0.0 };
    let mut slots = vec![Slot::default(); count];
    for (place, &node) in cycle[..count].iter().enumerate() {
        let (sin, cos) = (TAU * (place as f64 - start) / count as f64).sin_cos();
        slots[node] = Slot { centre: point(radii.x * sin, -radii.y * cos), room: sizes[node], ..Slot::default() };
    }
    Some(Part { slots, routes: vec![None; links.len()] })
}

/// Winds a part that is far longer than it is wide, so that its length is about `aspect` times its width.
/// The arrows that go round a bend lose their routes.
pub fn wind(part: &mut Part, links: &[[usize; 2]], aspect: f64) {
    let size = part.bounds().size();
    let pitch = size.x + BEND_GAP;
    let runs = (size.y / (aspect * pitch)).sqrt().round() as usize;
    if size.y <= MAX_STRAIGHT || runs < 2 {
        return;
    }
    let ranks = part.slots.iter().map(|slot| slot.centre.y).sorted_by(f64::total_cmp).dedup().collect_vec();
    let run_length = ranks.len().div_ceil(runs);
    let is_chain = ranks.len() == part.slots.len() || ranks.len() > MAX_BRANCHING_RANKS;
    if run_length < LEAST_RUN || !is_chain {
        return;
    }
    let rank_of = |node: usize| ranks.partition_point(|&y| y < part.slots[node].centre.y);
    let ends = links.iter().map(|ends| ends.map(rank_of)).collect_vec();
    let bent = ends.iter().filter(|[from, to]| from / run_length != to / run_length).collect_vec();
    if bent.len() > MAX_BENT * (runs - 1) || bent.iter().any(|[from, to]| from.abs_diff(*to) > 1) {
        return;
    }
    // Each run starts level with the end of the one before it.
    let mut starts = vec![ranks[0]];
    for (run, its_ranks) in ranks.chunks(run_length).enumerate() {
        let length = its_ranks[its_ranks.len() - 1] - its_ranks[0];
        starts.push(starts[run] + if run.is_multiple_of(2) { length } else { -length });
    }
    let moved = |at: Point, rank: usize| {
        let run = rank / run_length;
        let along = at.y - ranks[run * run_length];
        point(at.x + pitch * run as f64, starts[run] + if run.is_multiple_of(2) { along } else { -along })
    };
    let node_ranks = (0..part.slots.len()).map(rank_of).collect_vec();
    for (slot, rank) in part.slots.iter_mut().zip(node_ranks) {
        slot.centre = moved(slot.centre, rank);
    }
    for (route, [from, to]) in part.routes.iter_mut().zip(ends) {
        route.take_if(|_| from / run_length != to / run_length);
        if let Some(route) = route {
            route.move_by(|at| moved(at, from));
        }
    }
}

/// Atoms that no arrow touches, in rows.
pub fn loose(sizes: &[Size], aspect: f64) -> Part {
    let cell = sizes.iter().copied().fold(Size::default(), Size::max) + point(14.0, 14.0);
    let fitting = (aspect * sizes.len() as f64 * cell.y / cell.x).sqrt().ceil() as usize;
    let columns = sizes.len().div_ceil(sizes.len().div_ceil(fitting.max(1)));
    let slot = |(index, &room): (usize, &Size)| {
        let corner = point((index % columns) as f64 * cell.x, (index / columns) as f64 * cell.y);
        Slot { centre: Rect::at(corner, cell).centre(), room, ..Slot::default() }
    };
    Part { slots: sizes.iter().enumerate().map(slot).collect(), routes: Vec::new() }
}
