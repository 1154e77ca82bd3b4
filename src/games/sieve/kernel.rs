//! The instruction sets that the sieve is compiled for, and the choice among them at run time.
//!
//! All `unsafe` code of the games is here, and none of it reads or writes through a pointer. A value of type
//! `Avx2` or `Avx512` comes only from its `detect`, so holding one proves that the processor has the
//! instructions that its methods use.

use super::bits::Line;

/// The steps of the sieve that depend on the processor. Every kernel gives the same results.
pub trait Kernel: Copy {
    /// Runs `work`, whose inlined loops the compiler may then vectorise for this kernel.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Bit `i` tells whether word `i` of the line has a clear bit.
    fn open_words(self, line: &Line) -> u32;

    /// The bits of `word` that `mask` selects, packed towards bit 0.
    fn pack(self, word: u64, mask: u64) -> u64;
}

/// Asks the processor to bring `items[index]` into the cache. An index out of range does no harm.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this instruction, and it neither reads nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub enum Choice {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Choice {
    /// Every kernel that this processor can run, the fastest last.
    pub fn available() -> Vec<Choice> {
        #[cfg(target_arch = "x86_64")]
        let vector = [x86::Avx2::detect().map(Choice::Avx2), x86::Avx512::detect().map(Choice::Avx512)];
        #[cfg(not(target_arch = "x86_64"))]
        let vector = [None];
        std::iter::once(Choice::Portable).chain(vector.into_iter().flatten()).collect()
    }

    pub fn best(vectors: bool) -> Choice {
        Choice::available().pop().filter(|_| vectors).unwrap_or(Choice::Portable)
    }
}

/// Evaluates an expression that is generic over the kernel, for the chosen one.
macro_rules! with_kernel {
    ($choice:expr, $kernel:ident => $body:expr) => {
        match $choice {
            Choice::Portable => {
                let $kernel = super::kernel::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512($kernel) => $body,
        }
    };
}
pub(super) use with_kernel;

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn open_words(self, line: &Line) -> u32 {
        line.0.iter().rev().fold(0, |open, &word| open << 1 | u32::from(word != u64::MAX))
    }

    /// Moves one run of selected bits at a time.
    #[inline(always)]
    fn pack(self, word: u64, mut mask: u64) -> u64 {
        let (mut packed, mut filled) = (0, 0);
        while mask != 0 {
            let start = mask.trailing_zeros();
            let rest = mask & mask.wrapping_add(1 << start);
            packed |= (word & (mask ^ rest)) >> start << filled;
            filled += (mask >> start).trailing_ones();
            mask = rest;
        }
        packed
    }
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use std::arch::x86_64::*;

    use super::{Kernel, Line};

    #[derive(Clone, Copy, Debug)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Avx2> {
            let bits = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
            (bits && is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("avx2")).then_some(Avx2(()))
        }
    }

    impl Kernel for Avx2 {
        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn enabled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `self` proves these four features.
            unsafe { enabled(work) }
        }

        #[inline(always)]
        fn open_words(self, line: &Line) -> u32 {
            // SAFETY: `self` proves AVX2, and any eight words are two valid vectors.
            let full = unsafe {
                let [low, high] = std::mem::transmute::<Line, [__m256i; 2]>(*line);
                let ones = _mm256_set1_epi64x(-1);
                _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(low, ones)))
                    | _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(high, ones))) << 4
            };
            full as u32 ^ 0xff
        }

        #[inline(always)]
        fn pack(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` proves BMI2.
            unsafe { _pext_u64(word, mask) }
        }
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Avx512(Avx2);

    impl Avx512 {
        pub fn detect() -> Option<Avx512> {
            let wide = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
            Avx2::detect().filter(|_| wide).map(Avx512)
        }
    }

    impl Kernel for Avx512 {
        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,bmi2,popcnt")]
            fn enabled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `self` proves these six features.
            unsafe { enabled(work) }
        }

        #[inline(always)]
        fn open_words(self, line: &Line) -> u32 {
            // SAFETY: `self` proves AVX-512F, and any eight words are a valid vector.
            unsafe { _mm512_cmpneq_epi64_mask(std::mem::transmute::<Line, __m512i>(*line), _mm512_set1_epi64(-1)) }
                .into()
        }

        #[inline(always)]
        fn pack(self, word: u64, mask: u64) -> u64 {
            self.0.pack(word, mask)
        }
    }
}
