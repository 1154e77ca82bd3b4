//! Alloy's machine integers: two's complement at the instance's bitwidth.

use crate::instance::Instance;
use crate::model::ArithmeticOp;

/// The result of an operation as a machine gives it, and as mathematics does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Computed {
    pub value: i64,
    /// `None` when there is no true value, or it is beyond all measure.
    pub exact: Option<i128>,
}

impl Computed {
    pub fn overflowed(self) -> bool {
        self.exact != Some(i128::from(self.value))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Width {
    /// The width of computations, at least 1.
    bits: u32,
    /// The least and the greatest integer atom. At bitwidth 0 there are none, and these are 0 and -1.
    pub min: i64,
    pub max: i64,
}

impl Width {
    pub fn of(instance: &Instance) -> Width {
        match instance.bitwidth {
            // As in Alloy, there are then enough bits to count all the atoms, and one more for the sign.
            0 => {
                let counting_bits = instance.objects.len().max(1).ilog2() + 1;
                Width { bits: counting_bits + 1, min: 0, max: -1 }
            }
            bits => Width::with_bits(bits),
        }
    }

    fn with_bits(bits: u32) -> Width {
        Width { bits, min: -(1 << (bits - 1)), max: (1 << (bits - 1)) - 1 }
    }

    pub fn widened(self) -> Width {
        Width { bits: i64::BITS - 1, ..self }
    }

    pub fn has_atom(self, value: i64) -> bool {
        (self.min..=self.max).contains(&value)
    }

    pub fn wrap(self, exact: i128) -> Computed {
        let spare = i128::BITS - self.bits;
        Computed { value: (exact << spare >> spare) as i64, exact: Some(exact) }
    }

    pub fn apply(self, op: ArithmeticOp, left: i64, right: i64) -> Computed {
        let (a, b) = (i128::from(left), i128::from(right));
        let unsigned = |value: i128| value & ((1 << self.bits) - 1);
        let distance = b & i128::from(self.bits.next_power_of_two() - 1);
        match op {
            ArithmeticOp::Add => self.wrap(a + b),
            ArithmeticOp::Subtract => self.wrap(a - b),
            ArithmeticOp::Multiply => self.wrap(a * b),
            ArithmeticOp::Divide if b == 0 => Computed { exact: None, ..self.wrap(-a.signum()) },
            ArithmeticOp::Divide => self.wrap(a / b),
            ArithmeticOp::Remainder if b == 0 => Computed { value: left, exact: None },
            ArithmeticOp::Remainder => self.wrap(a % b),
            // The value heeds only the low bits of the distance, but the overflow flag heeds all of them.
            ArithmeticOp::ShiftLeft => {
                let exact = (a == 0 || unsigned(b) < 64).then(|| a << unsigned(b).min(64));
                Computed { exact, ..self.wrap(a << distance) }
            }
            ArithmeticOp::ShiftRightSigned => self.wrap(a >> distance),
            ArithmeticOp::ShiftRightUnsigned => self.wrap(self.wrap(unsigned(a) >> distance).value.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ArithmeticOp::*;
    use super::*;

    #[test]
    fn four_bits_behave_as_in_alloy() {
        let cases = [
            (Add, 7, 1, -8, true),
            (Subtract, -8, 1, 7, true),
            (Multiply, -2, 4, -8, false),
            (Divide, -7, 2, -3, false),
            (Divide, -8, -1, -8, true),
            (Divide, 5, 0, -1, true),
            (Divide, -5, 0, 1, true),
            (Divide, 0, 0, 0, true),
            (Remainder, -7, 2, -1, false),
            (Remainder, 5, 0, 5, true),
            (ShiftLeft, 1, 4, 1, true),
            (ShiftLeft, -1, 3, -8, false),
            (ShiftRightSigned, -8, 1, -4, false),
            (ShiftRightUnsigned, -8, 1, 4, false),
            (ShiftRightUnsigned, -8, 0, -8, false),
        ];
        for (op, a, b, value, overflowed) in cases {
            let computed = Width::with_bits(4).apply(op, a, b);
            assert_eq!((computed.value, computed.overflowed()), (value, overflowed), "{op:?} of {a} and {b}");
        }
    }
}
