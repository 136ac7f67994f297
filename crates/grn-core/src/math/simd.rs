//! Small kernels that the compiler can vectorise. They give the same bits on every instruction set.

use std::ops::{Add, Div, Mul, Sub};

const LANES: usize = 8;
/// The numbers in a [`Wide`].
pub const WIDTH: usize = 64;

/// As many numbers as a sum can keep in registers.
pub type Wide = [f32; WIDTH];

/// Runs `kernel` with the widest SIMD that this processor has. Mark it, and all that it calls, `#[inline(always)]`.
#[inline(always)]
pub fn dispatch<T>(kernel: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(kernel)
}

/// The natural logarithm of a positive, normal number, without a branch or a call: to about 1e-13 in double precision,
/// and to the last digits in single.
#[inline(always)]
pub fn fast_ln<T: Float>(value: T) -> T {
    let (exponent, mantissa) = value.split();
    // ln m = 2 atanh(r) = 2 (r + r^3 / 3 + r^5 / 5 + ...), with r = (m - 1) / (m + 1).
    let ratio = (mantissa - T::of(1.0)) / (mantissa + T::of(1.0));
    let square = ratio * ratio;
    let fourth = square * square;
    let low = four_terms(1.0, square, fourth);
    let series = if T::IS_DOUBLE { low + fourth * fourth * four_terms(9.0, square, fourth) } else { low };
    exponent * T::of(std::f64::consts::LN_2) + ratio * series
}

/// 2 / n + 2 z / (n + 2) + 2 z^2 / (n + 4) + 2 z^3 / (n + 6), in two halves that the processor can work on at once.
#[inline(always)]
fn four_terms<T: Float>(n: f64, z: T, z_squared: T) -> T {
    (T::of(2.0 / n) + z * T::of(2.0 / (n + 2.0))) + z_squared * (T::of(2.0 / (n + 4.0)) + z * T::of(2.0 / (n + 6.0)))
}

/// `f32` or `f64`, as [`fast_ln`] needs them.
pub trait Float: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    /// Whether it is `f64`.
    const IS_DOUBLE: bool;

    /// A constant.
    fn of(constant: f64) -> Self;

    /// The exponent e and the mantissa m, between sqrt(1/2) and sqrt(2), for which this is 2^e m.
    fn split(self) -> (Self, Self);
}

impl Float for f64 {
    const IS_DOUBLE: bool = true;

    #[inline(always)]
    fn of(constant: f64) -> Self {
        constant
    }

    /// Before AVX-512 no instruction turns 64-bit integers into doubles, so the exponent goes through a double's bits.
    #[inline(always)]
    fn split(self) -> (Self, Self) {
        const SHIFT: u64 = 1f64.to_bits() - std::f64::consts::FRAC_1_SQRT_2.to_bits();
        const TWO_TO_52: f64 = (1u64 << 52) as f64;
        let biased = self.to_bits().wrapping_add(SHIFT) >> 52;
        let exponent = Self::from_bits(biased | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0);
        (exponent, Self::from_bits(self.to_bits().wrapping_sub(biased << 52).wrapping_add(1f64.to_bits())))
    }
}

impl Float for f32 {
    const IS_DOUBLE: bool = false;

    #[inline(always)]
    fn of(constant: f64) -> Self {
        constant as Self
    }

    #[inline(always)]
    fn split(self) -> (Self, Self) {
        let bits = self.to_bits() as i32;
        let exponent = bits.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
        (exponent as Self, Self::from_bits(bits.wrapping_sub(exponent << 23) as u32))
    }
}

/// The inner product of two slices of one length.
#[inline(always)]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left_blocks, left_rest), (right_blocks, right_rest)) =
        (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (left, right) in left_blocks.iter().zip(right_blocks) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.iter().sum::<f64>() + left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum::<f64>()
}

/// A sparse vector times a matrix: the sum of some `rows`, each times its factor.
#[inline]
pub fn combine(entries: impl Iterator<Item = (u32, f32)>, rows: &[Wide]) -> Wide {
    dispatch(
        #[inline(always)]
        || {
            let mut sum = [0.0; WIDTH];
            for (row, factor) in entries {
                add_multiple(&mut sum, factor, &rows[row as usize]);
            }
            sum
        },
    )
}

/// `sum += factor * terms`.
#[inline(always)]
pub fn add_multiple(sum: &mut Wide, factor: f32, terms: &Wide) {
    for (sum, term) in sum.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

/// The position of the first of the largest values, unless all are minus infinity or NaN.
#[inline(always)]
pub fn position_of_max(values: &[f64]) -> Option<usize> {
    let larger = |best: f64, value: f64| if value > best { value } else { best };
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut best = [f64::NEG_INFINITY; LANES];
    for block in blocks {
        best = std::array::from_fn(|lane| larger(best[lane], block[lane]));
    }
    let best = best.iter().chain(rest).copied().fold(f64::NEG_INFINITY, larger);
    values.iter().position(|&value| value == best).filter(|_| best > f64::NEG_INFINITY)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn kernels_equal_their_scalar_forms(logs in prop::collection::vec(-40.0..40.0f64, 1..50)) {
            for &log in &logs {
                prop_assert!((dispatch(|| fast_ln(log.exp())) - log).abs() < 1e-13);
                prop_assert!((f64::from(fast_ln(log.exp() as f32)) - log).abs() < 1e-5);
            }
            prop_assert!((dot(&logs, &logs) - logs.iter().map(|log| log * log).sum::<f64>()).abs() < 1e-9);
            let best = logs[position_of_max(&logs).unwrap()];
            prop_assert!(logs.iter().all(|&log| log <= best));
        }
    }
}
