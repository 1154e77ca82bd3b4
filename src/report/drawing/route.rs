//! The curves of a scene's arrows. Most follow the layout. One that has no route there, or whose atom was dragged,
//! takes a short way that keeps clear of boxes and labels if it can.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::geometry::{Flow, Point, Rect, Size, point, spread};
use super::layout::{Layout, Route};
use super::scene::{ArrowId, Scene};
use super::shape::Outline;
use crate::instance::Atom;

pub const HEAD_LENGTH: f64 = 9.0;
/// Between two arrows on the side of a box, where there is room.
const PORT_GAP: f64 = 14.0;
/// How far an arrow may leave its route, for a smoother line.
const MAX_STRAY: f64 = 3.5;
/// How far a short way may swing aside, in the order in which that is tried.
const SWINGS: [f64; 11] = [0.0, 20.0, -20.0, 42.0, -42.0, 68.0, -68.0, 100.0, -100.0, 140.0, -140.0];
/// Beyond so many short ways in a scene, they take the first swing that is free between their atoms.
const MAX_CAREFUL: usize = 80;

/// Cubic Bézier curves: the start, and then two control points and an end for each.
pub struct Curve {
    pub points: Vec<Point>,
    /// The centre of its label.
    pub label: Point,
}

/// How far a box's loop of this number stands out.
pub fn loop_reach(number: usize) -> f64 {
    24.0 + 9.0 * number as f64
}

pub struct Router<'a> {
    pub scene: &'a Scene,
    pub layout: &'a Layout,
    pub outlines: &'a BTreeMap<Atom, Outline>,
    pub dragged: &'a BTreeSet<Atom>,
}

/// One end of an arrow: 0 for its start, and 1 for its tip.
type End = (ArrowId, usize);

impl Router<'_> {
    pub fn curves(&self) -> BTreeMap<ArrowId, Curve> {
        let ids = self.scene.arrows.keys().copied().filter(|id| self.layout.routes.contains_key(id));
        let (loops, others): (Vec<_>, Vec<_>) = ids.partition(|id| id.from == id.to);
        let (laid, short): (Vec<_>, Vec<_>) = others.into_iter().partition(|&id| self.route(id).is_some());
        let ports = self.ports(&laid);
        let mut curves: BTreeMap<ArrowId, Curve> = laid.iter().map(|&id| (id, self.along(id, &ports))).collect();
        for (_, of_atom) in loops.into_iter().into_group_map_by(|id| id.from) {
            curves.extend(of_atom.iter().copied().zip(self.loops(&of_atom)));
        }
        let mut labels = curves.iter().map(|(&id, curve)| Rect::around(curve.label, self.label_size(id))).collect_vec();
        let pair = |id: &ArrowId| [id.from.min(id.to), id.from.max(id.to)];
        let is_careful = short.len() <= MAX_CAREFUL;
        for together in short.into_iter().sorted_by_key(pair).collect_vec().chunk_by(|a, b| pair(a) == pair(b)) {
            // Two arrows bow apart, and neither is straight.
            let mut swings = SWINGS[usize::from(together.len() == 2)..].to_vec();
            for &id in together {
                let cost =
                    |&swing: &f64| if is_careful { self.collisions(id, &self.swung(id, swing), &labels) } else { 0 };
                let best = swings.iter().position_min_by_key(cost);
                let curve = self.swung(id, best.map_or(0.0, |index| swings.remove(index)));
                labels.push(Rect::around(curve.label, self.label_size(id)));
                curves.insert(id, curve);
            }
        }
        curves
    }

    fn label_size(&self, id: ArrowId) -> Size {
        self.scene.arrows[&id].label.size()
    }

    fn route(&self, id: ArrowId) -> Option<&Route> {
        let is_moved = self.dragged.contains(&id.from) || self.dragged.contains(&id.to);
        self.layout.routes[&id].as_ref().filter(|_| !is_moved)
    }

    /// In the plane where the flow is downwards: the centre of the box at this end, and the stop next to it.
    fn heading(&self, (id, end): End) -> [Point; 2] {
        let via = self.route(id).map_or(&[][..], |route| &route.via);
        let [own, other] = if end == 0 { [id.from, id.to] } else { [id.to, id.from] };
        let [own, other] = [own, other].map(|atom| self.outlines[&atom].rect.centre());
        let next = if end == 0 { via.first() } else { via.last() };
        [own, next.copied().unwrap_or(other)].map(|at| self.layout.flow.turn(at))
    }

    /// Where each arrow meets the side of its box, across the flow. They stand apart, in the order of their ways.
    fn ports(&self, laid: &[ArrowId]) -> BTreeMap<End, f64> {
        let mut sides: BTreeMap<(Atom, bool), Vec<(End, f64)>> = BTreeMap::new();
        for (end, atom) in laid.iter().flat_map(|&id| [((id, 0), id.from), ((id, 1), id.to)]) {
            let [centre, next] = self.heading(end);
            sides.entry((atom, next.y > centre.y)).or_default().push((end, next.x - centre.x));
        }
        let mut ports = BTreeMap::new();
        for ((atom, _), mut ends) in sides {
            ends.sort_by(|a, b| a.1.total_cmp(&b.1));
            let rect = self.outlines[&atom].rect;
            let reach = (self.layout.flow.turn(rect.size()).x / 2.0 - 7.0).max(1.0);
            let gap = PORT_GAP.min(2.0 * reach / (ends.len() as f64 - 1.0).max(1.0));
            let wishes = ends.iter().map(|&(_, aside)| (0.8 * reach * (0.7 * aside / reach).tanh(), 1.0)).collect_vec();
            let offsets = spread(&wishes, &vec![gap; ends.len() - 1]);
            let middle = self.layout.flow.turn(rect.centre()).x;
            for (index, (&(end, _), offset)) in ends.iter().zip(offsets).enumerate() {
                let leftmost = -reach + gap * index as f64;
                let rightmost = reach - gap * (ends.len() - 1 - index) as f64;
                ports.insert(end, middle + offset.max(leftmost).min(rightmost));
            }
        }
        ports
    }

    fn along(&self, id: ArrowId, ports: &BTreeMap<End, f64>) -> Curve {
        let flow = self.layout.flow;
        // From the outline straight to the edge of its rank, so as not to cut through a larger neighbour.
        let approach = |end: usize, atom: Atom| {
            let [centre, next] = self.heading((id, end));
            let outwards = point(0.0, (next.y - centre.y).signum());
            let inside = point(ports[&(id, end)], centre.y);
            let port = flow.turn(self.outlines[&atom].exit(flow.turn(inside), flow.turn(outwards)));
            let edge = inside + outwards * (self.layout.slots[&atom].rank_thickness / 2.0 - 6.0);
            if (edge - port).y * outwards.y > HEAD_LENGTH { vec![port, edge] } else { vec![port] }
        };
        let route = self.route(id).cloned().unwrap_or_default();
        let via = route.via.iter().map(|&stop| flow.turn(stop));
        let knots = approach(0, id.from).into_iter().chain(via).chain(approach(1, id.to).into_iter().rev());
        let points = smooth(&straightened(&knots.collect_vec())).into_iter().map(|at| flow.turn(at)).collect();
        Curve { points, label: route.label }
    }

    /// One round the other, beside the box, with their labels in a stack beyond them.
    fn loops(&self, ids: &[ArrowId]) -> Vec<Curve> {
        let flow = self.layout.flow;
        let outline = self.outlines[&ids[0].from];
        let [outwards, along] = [point(1.0, 0.0), point(0.0, 1.0)].map(|direction| flow.turn(direction));
        let half = flow.turn(outline.rect.size()) * 0.5;
        let sizes = ids.iter().map(|&id| self.label_size(id)).collect_vec();
        let height: f64 = sizes.iter().map(|size| size.y).sum();
        let beyond = outline.rect.centre() + outwards * (half.x + loop_reach(ids.len() - 1));
        let curve = |(number, size): (usize, &Size)| {
            let opening = (6.0 + 4.0 * number as f64).min(half.y - 3.0);
            let [start, end] =
                [-opening, opening].map(|aside| outline.exit(outline.rect.centre() + along * aside, outwards));
            let pull =
                |aside: f64| outline.rect.centre() + outwards * (half.x + loop_reach(number) * 1.2) + along * aside;
            let above: f64 = sizes[..number].iter().map(|size| size.y).sum();
            let label = match flow {
                Flow::Down => beyond + point(size.x / 2.0 + 2.0, above + (size.y - height) / 2.0),
                Flow::Right => beyond + point(0.0, above + size.y / 2.0),
            };
            Curve { points: vec![start, pull(-opening - 12.0), pull(opening + 12.0), end], label }
        };
        sizes.iter().enumerate().map(curve).collect()
    }

    /// An arc whose middle lies `swing` to the side. The side is the same for an arrow and its reverse.
    fn swung(&self, id: ArrowId, swing: f64) -> Curve {
        let [from, to] = [id.from, id.to].map(|atom| self.outlines[&atom]);
        let across = to.rect.centre() - from.rect.centre();
        let aside = across.unit().normal() * if id.from < id.to { swing } else { -swing };
        let aim = from.rect.centre() + across * 0.5 + aside * 2.0;
        let [start, end] = [from, to].map(|it| it.exit(it.rect.centre(), (aim - it.rect.centre()).unit()));
        let pull = (start + end) * 0.5 + aside * 1.4;
        let points = vec![start, start + (pull - start) * (2.0 / 3.0), end + (pull - end) * (2.0 / 3.0), end];
        Curve { label: on_arc(&points, 0.5), points }
    }

    /// How badly an arc runs through other boxes, and its label covers boxes and labels.
    fn collisions(&self, id: ArrowId, curve: &Curve, labels: &[Rect]) -> usize {
        let samples = (1..16).map(|step| on_arc(&curve.points, f64::from(step) / 16.0)).collect_vec();
        let is_crossed = |rect: Rect| samples.iter().any(|&sample| rect.grown(4.0).holds(sample));
        let others = self.outlines.iter().filter(|(atom, _)| ![id.from, id.to].contains(atom));
        let label = Rect::around(curve.label, self.label_size(id));
        let covered = self.outlines.values().map(|it| &it.rect).chain(labels).filter(|rect| rect.overlaps(label));
        2 * others.filter(|(_, it)| is_crossed(it.rect)).count() + covered.count()
    }
}

/// The point at this share of one cubic curve.
pub fn on_arc(points: &[Point], share: f64) -> Point {
    let rest = 1.0 - share;
    let weights = [rest * rest * rest, 3.0 * rest * rest * share, 3.0 * rest * share * share, share * share * share];
    points.iter().zip(weights).fold(Point::default(), |sum, (&at, weight)| sum + at * weight)
}

/// Without the knots that lie close to the line between those that are kept (Douglas and Peucker).
fn straightened(knots: &[Point]) -> Vec<Point> {
    let [first, last] = [knots[0], knots[knots.len() - 1]];
    let distance = |knot: &Point| (*knot - first).cross((last - first).unit()).abs();
    match knots.iter().position_max_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(farthest) if distance(&knots[farthest]) > MAX_STRAY => {
            [&straightened(&knots[..=farthest]), &straightened(&knots[farthest..])[1..]].concat()
        }
        _ => vec![first, last],
    }
}

/// A curve through knots that follow each other in `y`. It never swings beyond them in `x` (Fritsch and Butland).
fn smooth(knots: &[Point]) -> Vec<Point> {
    let secant = |(a, b): (&Point, &Point)| if (b.y - a.y).abs() < 1e-6 { 0.0 } else { (b.x - a.x) / (b.y - a.y) };
    let secants = knots.iter().tuple_windows().map(secant).collect_vec();
    let slope = |index: usize| match (index.checked_sub(1).map(|it| secants[it]), secants.get(index).copied()) {
        (Some(before), Some(after)) if before * after > 0.0 => 2.0 * before * after / (before + after),
        // An arrow leans a little where it meets its box.
        (Some(only), None) | (None, Some(only)) => (0.8 * only).clamp(-1.0, 1.0),
        _ => 0.0,
    };
    let mut points = vec![knots[0]];
    for (index, (&from, &to)) in knots.iter().tuple_windows().enumerate() {
        let third = (to.y - from.y) / 3.0;
        points.extend([from + point(slope(index), 1.0) * third, to - point(slope(index + 1), 1.0) * third, to]);
    }
    points
}
