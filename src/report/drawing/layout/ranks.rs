//! Turns any graph into one that dagre lays out well and soon: with no cycle, no two edges between the same nodes, and
//! a bounded length of edges.

use std::collections::BTreeMap;

use itertools::Itertools;

/// The most ranks that all edges of a component may span together. dagre makes two nodes for each, and takes more than
/// quadratic time in those.
const MAX_SPAN: usize = 400;
/// A node with more leaves than this has them on both sides, and then in several ranks.
const MAX_LEAVES_IN_RANK: usize = 8;
const MAX_TIERS: usize = 3;

/// The links between two nodes, whichever way they point.
pub struct Bundle {
    pub upper: usize,
    pub lower: usize,
    pub links: Vec<usize>,
    /// How many ranks it spans at least.
    pub least_span: usize,
    /// Its end that is one of many leaves at the other.
    pub leaf: Option<usize>,
}

/// Each link is a pair of different nodes, of which there are `count`. The longest links may be in no bundle.
pub fn bundles(count: usize, links: &[[usize; 2]]) -> Vec<Bundle> {
    let place = order(count, links);
    let mut between: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
    for (index, &[from, to]) in links.iter().enumerate() {
        between.entry(if place[from] < place[to] { [from, to] } else { [to, from] }).or_default().push(index);
    }
    let bundle = |([upper, lower], links): ([usize; 2], _)| Bundle { upper, lower, links, least_span: 1, leaf: None };
    let mut bundles = between.into_iter().map(bundle).collect_vec();

    let mut rank = vec![0; count];
    for bundle in bundles.iter().sorted_by_key(|bundle| place[bundle.upper]) {
        rank[bundle.lower] = rank[bundle.lower].max(rank[bundle.upper] + 1);
    }
    // A node with nothing above it sinks to just above its highest neighbour.
    for node in (0..count).filter(|&node| !bundles.iter().any(|bundle| bundle.lower == node)) {
        let below = bundles.iter().filter(|bundle| bundle.upper == node).map(|bundle| rank[bundle.lower] - 1);
        rank[node] = below.min().unwrap_or(0);
    }
    // dagre finds the ranks with the least sum of spans, so the sum under these ranks bounds its own.
    let span = |bundle: &Bundle| rank[bundle.lower] - rank[bundle.upper];
    bundles.sort_by_key(span);
    let mut total = 0;
    bundles.retain(|bundle| {
        total += span(bundle);
        total <= MAX_SPAN
    });
    bundles.sort_by_key(|bundle| bundle.links[0]);
    spread_leaves(count, &mut bundles);
    bundles
}

/// The place of each node in an order along which most links point. It takes next the node that the fewest links from
/// the rest point at, and among those the one that the most lead away from (after Eades, Lin and Smyth).
fn order(count: usize, links: &[[usize; 2]]) -> Vec<usize> {
    let mut place = vec![None; count];
    let mut entering = vec![0isize; count];
    let mut leaving = vec![0isize; count];
    for &[from, to] in links {
        leaving[from] += 1;
        entering[to] += 1;
    }
    let mut free_places = 0..count;
    loop {
        let open = (0..count).filter(|&node| place[node].is_none());
        let sink = open.clone().rfind(|&node| leaving[node] == 0);
        let best = open.min_by_key(|&node| (entering[node] > 0, entering[node] - leaving[node]));
        let Some(node) = sink.or(best) else { return place.into_iter().flatten().collect() };
        place[node] = if sink.is_some() { free_places.next_back() } else { free_places.next() };
        for &[from, to] in links {
            entering[to] -= isize::from(from == node);
            leaving[from] -= isize::from(to == node);
        }
    }
}

/// Forty leaves in one rank would make a thin strip. A leaf lies on no cycle, so it may stand on either side.
fn spread_leaves(count: usize, bundles: &mut [Bundle]) {
    let degree = bundles.iter().flat_map(|bundle| [bundle.upper, bundle.lower]).counts();
    for hub in 0..count {
        let is_to_leaf = |bundle: &&mut Bundle| {
            (bundle.upper == hub && degree[&bundle.lower] == 1) || (bundle.lower == hub && degree[&bundle.upper] == 1)
        };
        let mut leaves = bundles.iter_mut().filter(is_to_leaf).collect_vec();
        if leaves.len() <= MAX_LEAVES_IN_RANK {
            continue;
        }
        let half = leaves.len().div_ceil(2);
        let tiers = half.div_ceil(MAX_LEAVES_IN_RANK).min(MAX_TIERS);
        for (number, bundle) in leaves.iter_mut().enumerate() {
            bundle.leaf = Some(bundle.upper + bundle.lower - hub);
            if (bundle.lower == hub) != (number < half) {
                std::mem::swap(&mut bundle.upper, &mut bundle.lower);
            }
            bundle.least_span = tiers;
        }
    }
}
