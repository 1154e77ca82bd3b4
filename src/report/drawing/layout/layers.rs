//! Lays out one connected graph in ranks from top to bottom.
//!
//! dagre gives the ranks, the order within each, and first places. Between two ranks of nodes it has one of labels.
//! `spacing` then evens out the places, and the arrows of each bundle get their lanes.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use itertools::Itertools;

use super::ranks::Bundle;
use super::spacing::{Band, EDGE_GAP, NODE_GAP, Ranks, Stop};
use super::{Part, Route, Slot};
use crate::report::drawing::geometry::{Point, Size, point};

/// Between two arrows of one bundle, where they have no labels.
const LANE: f64 = 10.0;
/// Between two labels of one bundle.
const LABEL_GAP: f64 = 4.0;
/// An arrow may bend within a rank up to this thickness, and keeps to its lane through a thicker one.
const THIN_RANK: f64 = 24.0;

/// `links` holds the ends of each link, and `labels` the size of its label.
pub fn layered(sizes: &[Size], links: &[[usize; 2]], labels: &[Size], bundles: &[Bundle]) -> Part {
    let width = |&link: &usize| LANE.max(labels[link].x + LABEL_GAP);
    let widths = |bundle: &Bundle| bundle.links.iter().map(width).collect_vec();
    let label_size = |bundle: &Bundle| {
        let height = bundle.links.iter().map(|&link| labels[link].y).fold(0.0, f64::max);
        point(widths(bundle).iter().sum::<f64>() - LABEL_GAP, height)
    };
    let label_sizes = bundles.iter().map(label_size).collect_vec();
    let mut ranks = by_dagre(sizes, bundles, &label_sizes);
    stagger(&mut ranks, bundles);
    let label_stops = ranks.tracks.iter().zip(bundles).map(|(track, bundle)| label_stop(track, bundle)).collect_vec();
    for (&stop, &size) in label_stops.iter().zip(&label_sizes) {
        ranks.stops[stop].size = size;
    }
    let bands = ranks.space();

    let slot = |stop: &Stop| Slot {
        centre: point(stop.x, bands[stop.rank].middle),
        room: stop.size,
        rank_thickness: bands[stop.rank].thickness,
        ..Slot::default()
    };
    let mut routes = vec![None; links.len()];
    for ((bundle, track), &label) in bundles.iter().zip(&ranks.tracks).zip(&label_stops) {
        for (&link, mut route) in bundle.links.iter().zip(lanes(&ranks, &bands, track, label, &widths(bundle))) {
            if links[link][0] != bundle.upper {
                route.via.reverse();
            }
            routes[link] = Some(Route { label_size: labels[link], ..route });
        }
    }
    Part { slots: ranks.stops[..sizes.len()].iter().map(slot).collect(), routes }
}

/// The first stops are the nodes. Each bundle has a track, from its upper node to its lower one.
fn by_dagre(sizes: &[Size], bundles: &[Bundle], labels: &[Size]) -> Ranks {
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: false });
    let ids = (0..sizes.len()).map(|node| node.to_string()).collect_vec();
    for (id, size) in ids.iter().zip(sizes) {
        graph.set_node(id.clone(), Some(NodeLabel { width: size.x, height: size.y, ..NodeLabel::default() }));
    }
    for (bundle, label) in bundles.iter().zip(labels) {
        let edge = EdgeLabel {
            minlen: bundle.least_span as i32,
            width: label.x,
            // Only a label with an area gets a place.
            height: label.y.max(1.0),
            labelpos: LabelPos::Center,
            ..EdgeLabel::default()
        };
        graph.set_edge(ids[bundle.upper].clone(), ids[bundle.lower].clone(), Some(edge), None);
    }
    let options = LayoutOptions { nodesep: NODE_GAP, edgesep: EDGE_GAP, tie_keep_first: true, ..Default::default() };
    dagre::layout(&mut graph, Some(options));

    let mut ranks = Ranks::default();
    for (id, &size) in ids.iter().zip(sizes) {
        let node = graph.node(id).expect("dagre keeps the nodes");
        let rank = node.rank.unwrap_or_default() as usize;
        ranks.stops.push(Stop { rank, x: node.x.unwrap_or_default(), size, is_node: true });
    }
    for bundle in bundles {
        let edge = graph.edge(&ids[bundle.upper], &ids[bundle.lower], None).expect("dagre keeps the edges");
        let size = point(LANE * (bundle.links.len() - 1) as f64, 0.0);
        let first = ranks.stops.len();
        // Its first and last points lie on the nodes, and each other one in a rank between them.
        let between = edge.points.iter().skip(1).dropping_back(1).zip(ranks.stops[bundle.upper].rank + 1..);
        ranks.stops.extend(between.map(|(at, rank)| Stop { rank, x: at.x, size, is_node: false }));
        ranks.tracks.push([bundle.upper].into_iter().chain(first..ranks.stops.len()).chain([bundle.lower]).collect());
    }
    ranks
}

/// dagre has put all the leaves of a fan into its farthest rank. They move up their tracks to each rank in turn, so that
/// the arrows of the far ones pass between the near ones.
fn stagger(ranks: &mut Ranks, bundles: &[Bundle]) {
    let fan = |(index, bundle): (usize, &Bundle)| {
        let leaf = bundle.leaf?;
        Some(((bundle.upper + bundle.lower - leaf, leaf == bundle.upper), (index, leaf)))
    };
    for ((_, is_above), mut leaves) in bundles.iter().enumerate().filter_map(fan).into_group_map() {
        leaves.sort_by(|a, b| ranks.stops[a.1].x.total_cmp(&ranks.stops[b.1].x));
        for (number, (index, leaf)) in leaves.into_iter().enumerate() {
            let track = &mut ranks.tracks[index];
            let passed = 2 * (number % bundles[index].least_span);
            let last = track.len() - 1;
            let taken = track[if is_above { passed } else { last - passed }];
            track.drain(if is_above { 1..1 + passed } else { last - passed..last });
            ranks.stops[leaf] = Stop { size: ranks.stops[leaf].size, is_node: true, ..ranks.stops[taken] };
        }
    }
}

/// The stop that holds a bundle's labels: one in a rank of labels, next to its leaf or else in its middle.
fn label_stop(track: &[usize], bundle: &Bundle) -> usize {
    match bundle.leaf {
        Some(leaf) if leaf == bundle.upper => track[1],
        Some(_) => track[track.len() - 2],
        None => track[((track.len() - 2) / 2) | 1],
    }
}

/// A route for each link of a bundle, side by side. `widths` is the room that the label of each takes.
fn lanes(ranks: &Ranks, bands: &[Band], track: &[usize], label: usize, widths: &[f64]) -> Vec<Route> {
    let total: f64 = widths.iter().sum();
    let place = |stop: usize| point(ranks.stops[stop].x, bands[ranks.stops[stop].rank].middle);
    let mut routes = vec![Route::default(); widths.len()];
    for (&before, &stop, &after) in track.iter().tuple_windows() {
        let thickness = bands[ranks.stops[stop].rank].thickness;
        let [entering, leaving] = [place(stop) - place(before), place(after) - place(stop)].map(|way| way.x / way.y);
        // Where its way goes on to one side, it leans that way as far as its neighbours allow.
        let slope = if entering * leaving > 0.0 { entering.abs().min(leaving.abs()).copysign(entering) } else { 0.0 };
        let slack =
            if stop == label && widths.len() > 1 { ranks.slack(stop).min(LANE / 2.0) } else { ranks.slack(stop) };
        let half: Point = point((slope * thickness / 2.0).clamp(-slack, slack), thickness / 2.0);
        for (lane, route) in routes.iter_mut().enumerate() {
            let aside = if stop == label {
                widths[..lane].iter().sum::<f64>() + (widths[lane] - total) / 2.0
            } else {
                (lane as f64 - (widths.len() - 1) as f64 / 2.0) * LANE
            };
            let middle = place(stop) + point(aside, 0.0);
            if stop == label {
                route.label = middle;
            }
            route.via.extend(if thickness > THIN_RANK { vec![middle - half, middle + half] } else { vec![middle] });
        }
    }
    routes
}
