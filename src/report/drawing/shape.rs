//! The outlines of boxes: how large each must be for its text, and where a line leaves it.

use std::f64::consts::TAU;

use itertools::Itertools;

use super::geometry::{Point, Rect, Size, point};
use super::theme::Shape;

/// How far a slanted side reaches beyond the text.
const SLANT: f64 = 9.0;
const LEAST_SIZE: Size = point(48.0, 30.0);

/// The size of a shape that holds a text of this size.
pub fn around(shape: Shape, text: Size) -> Size {
    let padded = text + point(16.0, 12.0);
    let size = match shape {
        Shape::Box | Shape::Rounded => padded,
        Shape::Octagon => padded + point(4.0, 0.0),
        Shape::Hexagon | Shape::Trapezoid | Shape::Parallelogram => padded + point(1.6 * SLANT, 0.0),
        Shape::House => padded + point(0.0, 1.6 * SLANT),
        Shape::Ellipse => point(text.x * 1.25 + 14.0, text.y * 1.45 + 8.0),
        Shape::Diamond => point(text.x * 1.6 + 16.0, text.y * 2.6 + 4.0),
        Shape::Triangle => point(text.x * 1.9 + 20.0, text.y * 2.2 + 12.0),
    };
    size.max(LEAST_SIZE)
}

/// A shape at its place.
#[derive(Clone, Copy)]
pub struct Outline {
    pub shape: Shape,
    pub rect: Rect,
}

impl Outline {
    /// The middle of the text.
    pub fn text_centre(self) -> Point {
        let drop = match self.shape {
            Shape::House => SLANT / 2.0,
            Shape::Triangle => self.rect.size().y / 4.0,
            _ => 0.0,
        };
        self.rect.centre() + point(0.0, drop)
    }

    /// Clockwise. Round shapes are approximated.
    pub fn corners(self) -> Vec<Point> {
        let Point { x, y } = self.rect.size() * 0.5;
        let cut = |by: f64| {
            vec![
                (by - x, -y),
                (x - by, -y),
                (x, by - y),
                (x, y - by),
                (x - by, y),
                (by - x, y),
                (-x, y - by),
                (-x, by - y),
            ]
        };
        let corners = match self.shape {
            Shape::Box => vec![(-x, -y), (x, -y), (x, y), (-x, y)],
            Shape::Rounded => cut(4.0),
            Shape::Octagon => cut(SLANT),
            Shape::Ellipse => (0..32)
                .map(|step| (TAU * f64::from(step) / 32.0).sin_cos())
                .map(|(sin, cos)| (x * cos, y * sin))
                .collect(),
            Shape::Diamond => vec![(0.0, -y), (x, 0.0), (0.0, y), (-x, 0.0)],
            Shape::Hexagon => {
                vec![(SLANT - x, -y), (x - SLANT, -y), (x, 0.0), (x - SLANT, y), (SLANT - x, y), (-x, 0.0)]
            }
            Shape::House => vec![(0.0, -y), (x, 1.4 * SLANT - y), (x, y), (-x, y), (-x, 1.4 * SLANT - y)],
            Shape::Trapezoid => vec![(SLANT - x, -y), (x - SLANT, -y), (x, y), (-x, y)],
            Shape::Parallelogram => vec![(SLANT - x, -y), (x, -y), (x - SLANT, y), (-x, y)],
            Shape::Triangle => vec![(0.0, -y), (x, y), (-x, y)],
        };
        corners.into_iter().map(|(x, y)| self.rect.centre() + point(x, y)).collect()
    }

    /// The last point of the outline on the line through `start`, going this way. It is `start` if the line misses.
    pub fn exit(self, start: Point, direction: Point) -> Point {
        let corners = self.corners();
        let distance = |(&a, &b): (&Point, &Point)| {
            let crossing = direction.cross(b - a);
            let share = (a - start).cross(direction) / crossing;
            (-1e-6..=1.0 + 1e-6).contains(&share).then(|| (a - start).cross(b - a) / crossing)
        };
        let sides = corners.iter().zip(corners.iter().cycle().skip(1)).collect_vec();
        start + direction * sides.into_iter().filter_map(distance).reduce(f64::max).unwrap_or(0.0)
    }
}
