//! Points and rectangles, in the units of the SVG: pixels at scale 1, with `y` growing downwards.

use std::ops::{Add, Mul, Sub};

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PicturePoint"))]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A width and a height.
pub type Size = Point;

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    /// Of length 1. The zero vector points down.
    pub fn unit(self) -> Point {
        if self.length() < 1e-9 { point(0.0, 1.0) } else { self * (1.0 / self.length()) }
    }

    /// Turned by a right angle.
    pub fn normal(self) -> Point {
        point(-self.y, self.x)
    }

    pub fn cross(self, other: Point) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn max(self, other: Point) -> Point {
        point(self.x.max(other.x), self.y.max(other.y))
    }

    pub fn min(self, other: Point) -> Point {
        point(self.x.min(other.x), self.y.min(other.y))
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;

    fn mul(self, factor: f64) -> Point {
        point(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub low: Point,
    pub high: Point,
}

impl Rect {
    pub fn at(low: Point, size: Size) -> Rect {
        Rect { low, high: low + size }
    }

    pub fn around(centre: Point, size: Size) -> Rect {
        Rect::at(centre - size * 0.5, size)
    }

    /// The least rectangle that holds them all; with none, the origin.
    pub fn hull(rects: impl IntoIterator<Item = Rect>) -> Rect {
        rects.into_iter().reduce(Rect::with).unwrap_or_default()
    }

    pub fn with(self, other: Rect) -> Rect {
        Rect { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn size(self) -> Size {
        self.high - self.low
    }

    pub fn centre(self) -> Point {
        (self.low + self.high) * 0.5
    }

    pub fn grown(self, margin: f64) -> Rect {
        Rect { low: self.low - point(margin, margin), high: self.high + point(margin, margin) }
    }

    pub fn overlaps(self, other: Rect) -> bool {
        let common = self.high.min(other.high) - self.low.max(other.low);
        common.x > 0.0 && common.y > 0.0
    }

    pub fn holds(self, point: Point) -> bool {
        (self.low.x..=self.high.x).contains(&point.x) && (self.low.y..=self.high.y).contains(&point.y)
    }
}

/// The way that most arrows point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Down,
    Right,
}

impl Flow {
    /// Between the picture and a plane in which the flow is downwards. It is its own inverse.
    pub fn turn(self, it: Point) -> Point {
        match self {
            Flow::Down => it,
            Flow::Right => point(it.y, it.x),
        }
    }
}

/// Places on a line, in the given order and at least `distances` apart, that are nearest to those wanted. Each wish comes
/// with its weight. Neighbours that would be too close move as one (the pool-adjacent-violators algorithm).
pub fn spread(wishes: &[(f64, f64)], distances: &[f64]) -> Vec<f64> {
    struct Pool {
        /// Where the first place of all would be, if all stood as close as they may.
        start: f64,
        weight: f64,
        count: usize,
    }
    let mut offsets = vec![0.0];
    for (index, distance) in distances.iter().enumerate() {
        offsets.push(offsets[index] + distance);
    }
    let mut pools: Vec<Pool> = Vec::new();
    for (&(wanted, weight), offset) in wishes.iter().zip(&offsets) {
        let mut pool = Pool { start: wanted - offset, weight, count: 1 };
        while let Some(left) = pools.pop_if(|left| left.start > pool.start) {
            let weight = left.weight + pool.weight;
            let start = (left.start * left.weight + pool.start * pool.weight) / weight;
            pool = Pool { start, weight, count: left.count + pool.count };
        }
        pools.push(pool);
    }
    let starts = pools.iter().flat_map(|pool| std::iter::repeat_n(pool.start, pool.count));
    starts.zip(offsets).map(|(start, offset)| start + offset).collect()
}
