//! Packs rectangles into about the shape of a view.

use itertools::Itertools;

use crate::report::drawing::geometry::{Point, Rect, Size, point};

const GAP: f64 = 28.0;

/// The scale at which something of this size just fills the view.
pub fn fit(size: Size, view: Size) -> f64 {
    (view.x / size.x.max(1.0)).min(view.y / size.y.max(1.0))
}

/// The top left corner of each, and the size of the whole.
pub fn pack(sizes: &[Size], view: Size) -> (Vec<Point>, Size) {
    let area: f64 = sizes.iter().map(|size| (size.x + GAP) * (size.y + GAP)).sum();
    let ideal_width = (area * view.x / view.y).sqrt();
    let packings = [1.0, 0.8, 1.2, 1.5, 2.0, 3.0].into_iter().map(|share| within(sizes, ideal_width * share));
    packings.min_by(|a, b| fit(b.1, view).total_cmp(&fit(a.1, view))).unwrap_or_default()
}

/// Puts each rectangle, from the largest down, as high and then as far left as it goes.
fn within(sizes: &[Size], width: f64) -> (Vec<Point>, Size) {
    let width = sizes.iter().map(|size| size.x).fold(width, f64::max);
    let mut corners = vec![Point::default(); sizes.len()];
    let mut placed: Vec<Rect> = Vec::new();
    let area = |index: &usize| sizes[*index].x * sizes[*index].y;
    for index in (0..sizes.len()).sorted_by(|a, b| area(b).total_cmp(&area(a))) {
        let size = sizes[index];
        let beside = |rect: &Rect| [point(rect.high.x + GAP, rect.low.y), point(rect.low.x, rect.high.y + GAP)];
        let below_all = point(0.0, placed.iter().map(|rect| rect.high.y + GAP).fold(0.0, f64::max));
        let mut candidates =
            placed.iter().flat_map(beside).sorted_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
        let is_free = |&corner: &Point| {
            let claimed = Rect::at(corner, size).grown(GAP - 1.0);
            corner.x + size.x <= width && !placed.iter().any(|rect| rect.overlaps(claimed))
        };
        corners[index] = candidates.find(is_free).unwrap_or(below_all);
        placed.push(Rect::at(corners[index], size));
    }
    (corners, Rect::hull(placed).size())
}
