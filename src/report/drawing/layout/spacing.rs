//! Spaces a graph whose ranks, and whose order within each rank, are given.
//!
//! Across the flow, everything is drawn towards its neighbours, so that arrows are short and nearly straight. Along the
//! flow, ranks stand further apart where arrows travel far sideways, since arrows that run almost level merge.

use itertools::Itertools;

use crate::report::drawing::geometry::{Size, spread};

pub const NODE_GAP: f64 = 18.0;
pub const EDGE_GAP: f64 = 12.0;
const LEAST_RANK_GAP: f64 = 20.0;
const MAX_RANK_GAP: f64 = 90.0;
/// The gap before a rank is this share of the longest way sideways, and at least that share of all those ways together.
const STEEPNESS: f64 = 0.3;
const CROWDING: f64 = 0.08;
/// How often each rank is set anew from those beside it.
const SWEEPS: usize = 40;

/// A node, or a place where an edge crosses a rank.
#[derive(Clone, Copy)]
pub struct Stop {
    pub rank: usize,
    pub x: f64,
    pub size: Size,
    pub is_node: bool,
}

/// Where a rank lies along the flow.
#[derive(Clone, Copy, Default)]
pub struct Band {
    pub thickness: f64,
    pub middle: f64,
}

#[derive(Default)]
pub struct Ranks {
    pub stops: Vec<Stop>,
    /// The stops of each edge, from the top.
    pub tracks: Vec<Vec<usize>>,
    /// The stops of each rank, from the left.
    rows: Vec<Vec<usize>>,
}

impl Ranks {
    /// Moves the stops, and gives the band of each rank. The tracks lose their stops in ranks that hold nothing else.
    pub fn space(&mut self) -> Vec<Band> {
        let count = self.stops.iter().map(|stop| stop.rank + 1).max().unwrap_or(0);
        let mut bands = vec![Band::default(); count];
        for stop in &self.stops {
            bands[stop.rank].thickness = bands[stop.rank].thickness.max(stop.size.y);
        }
        for track in &mut self.tracks {
            track.retain(|&stop| bands[self.stops[stop].rank].thickness > 0.0);
        }
        let nodes = (0..self.stops.len()).filter(|&stop| self.stops[stop].is_node);
        let used = nodes.chain(self.tracks.iter().flatten().copied()).unique();
        self.rows = vec![Vec::new(); count];
        for stop in used.sorted_by(|&a, &b| self.stops[a].x.total_cmp(&self.stops[b].x)) {
            self.rows[self.stops[stop].rank].push(stop);
        }
        self.balance();
        self.stack(&mut bands);
        bands
    }

    /// The least distance between the middles of two stops that stand side by side.
    fn distance(&self, left: usize, right: usize) -> f64 {
        let claim = |stop: &Stop| stop.size.x + if stop.is_node { NODE_GAP } else { EDGE_GAP };
        (claim(&self.stops[left]) + claim(&self.stops[right])) / 2.0
    }

    /// How far an edge may stray from a stop to either side. It leaves half of the free room to its neighbours.
    pub fn slack(&self, stop: usize) -> f64 {
        let pairs = self.rows[self.stops[stop].rank].iter().copied().tuple_windows();
        let free =
            |(left, right): (usize, usize)| self.stops[right].x - self.stops[left].x - self.distance(left, right);
        let least = pairs.filter(|&(left, right)| left == stop || right == stop).map(free).fold(f64::MAX, f64::min);
        (least.max(0.0) + EDGE_GAP) / 2.0
    }

    /// Lessens the sum of the squares of how far each edge travels sideways, one rank at a time.
    fn balance(&mut self) {
        let mut neighbours = vec![Vec::new(); self.stops.len()];
        for (&upper, &lower) in self.tracks.iter().flat_map(|track| track.iter().tuple_windows()) {
            neighbours[upper].push(lower);
            neighbours[lower].push(upper);
        }
        let down_and_up = (0..self.rows.len()).chain((0..self.rows.len()).rev());
        for rank in std::iter::repeat_n(down_and_up, SWEEPS).flatten() {
            let row = &self.rows[rank];
            let pull = |&stop: &usize| match neighbours[stop].len() as f64 {
                0.0 => (self.stops[stop].x, 1.0),
                count => (neighbours[stop].iter().map(|&other| self.stops[other].x).sum::<f64>() / count, count),
            };
            let distances = row.iter().tuple_windows().map(|(&left, &right)| self.distance(left, right)).collect_vec();
            for (&stop, x) in row.iter().zip(spread(&row.iter().map(pull).collect_vec(), &distances)) {
                self.stops[stop].x = x;
            }
        }
    }

    /// Sets the middle of each band.
    fn stack(&self, bands: &mut [Band]) {
        let mut sideways = vec![0.0f64; bands.len()];
        let mut crowds = vec![0.0f64; bands.len()];
        for (&upper, &lower) in self.tracks.iter().flat_map(|track| track.iter().tuple_windows()) {
            let rank = self.stops[lower].rank;
            let way = (self.stops[lower].x - self.stops[upper].x).abs();
            sideways[rank] = sideways[rank].max(way);
            crowds[rank] += way * CROWDING;
        }
        let mut bottom = 0.0;
        let mut gaps = 0.0;
        for ((band, sideways), crowd) in bands.iter_mut().zip(sideways).zip(crowds) {
            // A rank without labels takes no room, but the gaps on both its sides remain.
            gaps += 1.0;
            if band.thickness > 0.0 {
                bottom += (sideways * STEEPNESS).max(crowd).clamp(LEAST_RANK_GAP * gaps, MAX_RANK_GAP * gaps);
                gaps = 0.0;
            }
            band.middle = bottom + band.thickness / 2.0;
            bottom += band.thickness;
        }
    }
}
