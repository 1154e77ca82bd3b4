//! Lays out one connected graph in ranks from top to bottom, with dagre.
//!
//! dagre gives the ranks and the places within them. The distances between ranks are set here, by how far arrows travel
//! sideways, since arrows that run almost level cannot be told apart.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use itertools::Itertools;

use super::ranks::Bundle;
use super::{Part, Route, Slot};
use crate::report::drawing::geometry::{Point, Size, point};

const NODE_GAP: f64 = 18.0;
const EDGE_GAP: f64 = 10.0;
/// Between two arrows of one bundle, where they have no labels.
const LANE: f64 = 9.0;
const LEAST_RANK_GAP: f64 = 22.0;
const MAX_RANK_GAP: f64 = 90.0;
/// An arrow goes straight through a rank that is thicker than this, and may bend within a thinner one.
const THIN_RANK: f64 = 24.0;

/// A rank of nodes, or of labels.
#[derive(Clone, Copy)]
struct Band {
    /// Where dagre put it.
    given: f64,
    thickness: f64,
    middle: f64,
}

/// The way of a bundle from its upper node to its lower one.
struct Track {
    /// Each with the index of its band, the nodes included.
    stops: Vec<(usize, f64)>,
    label_band: usize,
}

/// `labels` holds the size of each link's label, and `links` its ends.
pub fn layered(sizes: &[Size], links: &[[usize; 2]], labels: &[Size], bundles: &[Bundle]) -> Part {
    let widths = |bundle: &Bundle| bundle.links.iter().map(|&link| labels[link].x.max(LANE - 4.0) + 4.0).collect_vec();
    let label_size = |bundle: &Bundle| {
        point(
            widths(bundle).iter().sum::<f64>() - 4.0,
            bundle.links.iter().map(|&link| labels[link].y).fold(0.0, f64::max),
        )
    };
    let (centres, ways) = run_dagre(sizes, bundles, &bundles.iter().map(label_size).collect_vec());

    let heights = centres.iter().chain(ways.iter().flat_map(|(stops, _)| stops)).map(|stop| stop.y);
    let heights = heights.sorted_by(f64::total_cmp).dedup_by(|a, b| (a - b).abs() < 0.5);
    let mut bands = heights.map(|given| Band { given, thickness: 0.0, middle: 0.0 }).collect_vec();
    let band_of = |at: Point| bands.partition_point(|band| band.given < at.y - 0.5).min(bands.len() - 1);
    let node_bands = centres.iter().map(|&centre| band_of(centre)).collect_vec();
    let track = |(bundle, (stops, label)): (&Bundle, &(Vec<Point>, Point))| {
        let all = std::iter::once(&centres[bundle.upper]).chain(stops).chain([&centres[bundle.lower]]);
        Track { stops: all.map(|&stop| (band_of(stop), stop.x)).collect(), label_band: band_of(*label) }
    };
    let mut tracks = bundles.iter().zip(&ways).map(track).collect_vec();
    let of_labels = tracks.iter().zip(bundles).map(|(track, bundle)| (track.label_band, label_size(bundle).y));
    for (band, thickness) in node_bands.iter().copied().zip(sizes.iter().map(|size| size.y)).chain(of_labels) {
        bands[band].thickness = bands[band].thickness.max(thickness);
    }
    for track in &mut tracks {
        track.stops.retain(|&(band, _)| bands[band].thickness > 0.0);
    }
    space(&mut bands, &tracks);

    let slot = |((centre, &band), &size): ((&Point, &usize), &Size)| Slot {
        centre: point(centre.x, bands[band].middle),
        room: size,
        least: Size::default(),
        rank_thickness: bands[band].thickness,
    };
    let mut routes = vec![None; links.len()];
    for (bundle, track) in bundles.iter().zip(&tracks) {
        for (&link, mut route) in bundle.links.iter().zip(lanes(track, &widths(bundle), &bands)) {
            if links[link][0] != bundle.upper {
                route.via.reverse();
            }
            routes[link] = Some(Route { label_size: labels[link], ..route });
        }
    }
    Part { slots: centres.iter().zip(&node_bands).zip(sizes).map(slot).collect(), routes }
}

/// The centre of each node; and for each bundle, its stops between its nodes and the centre of its label.
fn run_dagre(sizes: &[Size], bundles: &[Bundle], labels: &[Size]) -> (Vec<Point>, Vec<(Vec<Point>, Point)>) {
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

    let at = |x: Option<f64>, y: Option<f64>| point(x.unwrap_or_default(), y.unwrap_or_default());
    let centres = ids.iter().map(|id| graph.node(id).map(|node| at(node.x, node.y)).unwrap_or_default()).collect();
    let way = |bundle: &Bundle| {
        let edge = graph.edge(&ids[bundle.upper], &ids[bundle.lower], None).cloned().unwrap_or_default();
        let between = edge.points.iter().skip(1).dropping_back(1);
        (between.map(|stop| point(stop.x, stop.y)).collect(), at(edge.x, edge.y))
    };
    (centres, bundles.iter().map(way).collect())
}

/// Sets the middle of each band.
fn space(bands: &mut [Band], tracks: &[Track]) {
    let mut sideways = vec![0.0f64; bands.len()];
    for track in tracks {
        for (&(_, from), &(band, to)) in track.stops.iter().tuple_windows() {
            sideways[band] = sideways[band].max((to - from).abs());
        }
    }
    let mut bottom = 0.0;
    let mut follows_empty_band = false;
    for (band, sideways) in bands.iter_mut().zip(sideways) {
        if band.thickness > 0.0 {
            let scale = if follows_empty_band { 2.0 } else { 1.0 };
            bottom += (sideways * 0.25).clamp(LEAST_RANK_GAP * scale, MAX_RANK_GAP * scale);
        }
        band.middle = bottom + band.thickness / 2.0;
        bottom += band.thickness;
        follows_empty_band = band.thickness == 0.0;
    }
}

/// A route for each link of a bundle, side by side. `widths` is the room that the label of each takes.
fn lanes(track: &Track, widths: &[f64], bands: &[Band]) -> Vec<Route> {
    let total: f64 = widths.iter().sum();
    let mut routes = Vec::new();
    for (lane, width) in widths.iter().enumerate() {
        let at_label = widths[..lane].iter().sum::<f64>() + (width - total) / 2.0;
        let elsewhere = (lane as f64 - (widths.len() - 1) as f64 / 2.0) * LANE / 2.0;
        let mut route = Route::default();
        for &(index, x) in track.stops.iter().skip(1).dropping_back(1) {
            let Band { thickness, middle, .. } = bands[index];
            let x = x + if index == track.label_band { at_label } else { elsewhere };
            if index == track.label_band {
                route.label = point(x, middle);
            }
            if thickness > THIN_RANK {
                route.via.extend([point(x, middle - thickness / 2.0), point(x, middle + thickness / 2.0)]);
            } else {
                route.via.push(point(x, middle));
            }
        }
        routes.push(route);
    }
    routes
}
