//! Interval arithmetic. A result holds every true result, and is exact on single values below 2^63.
//! A number beyond that lies in an interval with an infinite end, so it is never taken for another.

use super::Operator;

const INFINITY: i64 = i64::MAX;

/// The integers from `low` to `high`. An end of magnitude `i64::MAX` is no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

/// An end, with infinity so far out that dividing by any finite number leaves it there.
fn far(end: i64) -> i128 {
    if end.abs() == INFINITY { i128::from(end.signum()) * i128::MAX } else { end.into() }
}

/// `value * 2^distance`, rounded down. A distance past 63 counts as 63: to the right that gives the same 0 or -1, and
/// to the left it is already beyond every finite end.
fn shift(value: i64, distance: i64) -> i128 {
    match distance {
        _ if value.abs() == INFINITY => far(value),
        0.. => i128::from(value) << distance.min(63),
        _ => i128::from(value) >> distance.unsigned_abs().min(63),
    }
}

impl Interval {
    pub const ALL: Interval = Interval { low: -INFINITY, high: INFINITY };
    pub const EMPTY: Interval = Interval { low: 1, high: 0 };

    /// An end out of range moves outwards to no end, or inwards to the last finite one. Either only adds values.
    pub fn new(low: i128, high: i128) -> Interval {
        let end = i128::from(INFINITY);
        Interval { low: low.clamp(-end, end - 1) as i64, high: high.clamp(1 - end, end) as i64 }
    }

    pub fn point(value: i64) -> Interval {
        Interval::new(value.into(), value.into())
    }

    pub fn at_least(low: i64) -> Interval {
        Interval::new(low.into(), i128::MAX)
    }

    pub fn at_most(high: i64) -> Interval {
        Interval::new(i128::MIN, high.into())
    }

    /// The integers within `radius` of zero.
    pub fn around_zero(radius: i64) -> Interval {
        Interval { low: -radius, high: radius }
    }

    fn spanning(values: [i128; 4]) -> Interval {
        let [a, b, c, d] = values;
        Interval::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    /// The results of an operation that is monotone in each operand, whose extremes therefore lie at the corners.
    fn corners(self, other: Interval, apply: impl Fn(i64, i64) -> i128) -> Interval {
        let (a, b) = (self, other);
        Interval::spanning([apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)])
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_finite(self) -> bool {
        self.radius() < INFINITY
    }

    pub fn value(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn values(self) -> std::ops::RangeInclusive<i64> {
        self.low..=self.high
    }

    pub fn contains(self, value: i64) -> bool {
        self.values().contains(&value)
    }

    /// `u64::MAX` for infinitely many.
    pub fn count(self) -> u64 {
        match self {
            _ if self.is_empty() => 0,
            _ if self.is_finite() => self.high.abs_diff(self.low) + 1,
            _ => u64::MAX,
        }
    }

    /// The greatest magnitude.
    pub fn radius(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn nearest_zero(self) -> i64 {
        0.max(self.low).min(self.high)
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn join(self, other: Interval) -> Interval {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Interval { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }

    pub fn plus(self, other: Interval) -> Interval {
        let add = |a: i64, b: i64, endless: i64| {
            if a == endless || b == endless { endless.into() } else { i128::from(a) + i128::from(b) }
        };
        Interval::new(add(self.low, other.low, -INFINITY), add(self.high, other.high, INFINITY))
    }

    pub fn times(self, factor: i64) -> Interval {
        let [a, b] = [self.low, self.high].map(|end| i128::from(end) * i128::from(factor));
        Interval::new(a.min(b), a.max(b))
    }

    /// The integers whose product with `factor`, which is not zero, lies in the interval.
    pub fn over(self, factor: i64) -> Interval {
        match factor {
            1 => self,
            ..=0 => self.times(-1).over(-factor),
            _ => {
                let rounded_up = -(-far(self.low)).div_euclid(factor.into());
                let rounded_down = far(self.high).div_euclid(factor.into());
                Interval::new(rounded_up, rounded_down)
            }
        }
    }

    /// Two parts, the one nearer to zero first. It must hold more than one value.
    pub fn halves(self) -> [Interval; 2] {
        if self.high <= 0 {
            return self.times(-1).halves().map(|half| half.times(-1));
        }
        if self.low < 0 {
            return [Interval { low: 0, ..self }, Interval { high: -1, ..self }];
        }
        // A vast range is cut near its low end, so that small values are reached in few steps.
        let near_low = self.low.saturating_mul(2).saturating_add(16);
        let middle = (self.low + (self.high - self.low) / 2).min(near_low);
        [Interval { high: middle, ..self }, Interval { low: middle + 1, ..self }]
    }

    pub fn apply(self, operator: Operator, other: Interval) -> Interval {
        match operator {
            Operator::Multiply => self.corners(other, |a, b| i128::from(a) * i128::from(b)),
            Operator::Shift => self.corners(other, shift),
            Operator::Xor => match self.value().zip(other.value()) {
                Some((a, b)) => Interval::point(a ^ b),
                // Of two naturals, the exclusive or is their sum without the carries.
                None if self.low >= 0 && other.low >= 0 => self.plus(other).join(Interval::point(0)),
                None => Interval::ALL,
            },
            Operator::Divide => self.quotient(other),
            Operator::Remainder => self.remainder(other),
        }
    }

    /// Division is monotone only while the divisor keeps its sign, so each sign is taken alone.
    fn quotient(self, divisor: Interval) -> Interval {
        let mut quotients = Interval::EMPTY;
        if divisor.contains(0) {
            quotients = Interval { low: -self.high.signum(), high: -self.low.signum() };
        }
        for sign in [Interval::at_most(-1), Interval::at_least(1)] {
            let side = sign.meet(divisor);
            if !side.is_empty() {
                quotients = quotients.join(self.corners(side, |a, b| far(a) / far(b)));
            }
        }
        quotients
    }

    /// A remainder lies between zero and the dividend, and is nearer to zero than any divisor but zero.
    fn remainder(self, divisor: Interval) -> Interval {
        let up_to_dividend = self.join(Interval::point(0));
        match divisor.value() {
            Some(0) => self,
            // With one quotient throughout, the remainder rises with the dividend.
            Some(by) if self.is_finite() && self.low / by == self.high / by => {
                Interval { low: self.low % by, high: self.high % by }
            }
            _ if divisor.contains(0) || !divisor.is_finite() => up_to_dividend,
            _ => up_to_dividend.meet(Interval::around_zero(divisor.radius() - 1)),
        }
    }

    /// Where a factor lies if the product is in this interval and the other factor in `other`.
    pub fn factor(self, other: Interval) -> Interval {
        match other.value() {
            _ if self.contains(0) && other.contains(0) => Interval::ALL,
            Some(0) => Interval::EMPTY,
            Some(by) => self.over(by),
            None => self.apply(Operator::Divide, other),
        }
    }
}
