//! Chomp on the divisors of a number. A move takes a divisor and all of its divisors; the number is poison.
//!
//! It is Chomp on a box with one axis for each prime factor. A step along an axis divides by that prime.

/// A number from 1 to 10^18, and its prime factors.
#[derive(Clone, Debug)]
pub struct Divisors {
    pub number: u64,
    /// The primes in rising order, each with its exponent.
    pub factors: Vec<(u64, u32)>,
}

impl Divisors {
    pub fn of(number: u64) -> Result<Divisors, String> {
        if number == 0 {
            return Err("the number cannot be 0: every number divides it".to_owned());
        }
        let (mut factors, mut rest) = (Vec::new(), number);
        let candidates = [2, 3].into_iter().chain((1..).flat_map(|k: u64| [6 * k - 1, 6 * k + 1]));
        for prime in candidates {
            if prime * prime > rest {
                break;
            }
            let mut exponent = 0;
            while rest.is_multiple_of(prime) {
                (rest, exponent) = (rest / prime, exponent + 1);
            }
            factors.extend((exponent > 0).then_some((prime, exponent)));
        }
        factors.extend((rest > 1).then_some((rest, 1)));
        Ok(Divisors { number, factors })
    }

    /// The sides of the box.
    pub fn sides(&self) -> Vec<usize> {
        self.factors.iter().map(|&(_, exponent)| exponent as usize + 1).collect()
    }

    /// The divisor at these coordinates, which count from 1.
    pub fn at(&self, cell: &[usize]) -> u64 {
        self.factors.iter().zip(cell).fold(self.number, |rest, ((prime, _), &step)| rest / prime.pow(step as u32 - 1))
    }
}
