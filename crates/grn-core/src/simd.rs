//! Small kernels that the compiler can vectorise. They give the same bits on every instruction set.

const LANES: usize = 8;

/// Runs `kernel` with the widest SIMD that this processor has. Mark it, and all that it calls, `#[inline(always)]`.
#[inline(always)]
pub fn dispatch<T>(kernel: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(kernel)
}

/// The natural logarithm of a positive, normal number, to about 1e-13, without a branch or a call.
#[inline(always)]
pub fn fast_ln(value: f64) -> f64 {
    // value = 2^exponent * mantissa, with the mantissa between sqrt(1/2) and sqrt(2).
    const SHIFT: u64 = 1f64.to_bits() - std::f64::consts::FRAC_1_SQRT_2.to_bits();
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    let biased = value.to_bits().wrapping_add(SHIFT) >> 52;
    let exponent = f64::from_bits(biased | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0);
    let mantissa = f64::from_bits(value.to_bits().wrapping_sub(biased << 52).wrapping_add(1f64.to_bits()));
    // ln m = 2 atanh((m - 1) / (m + 1)), as a series.
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let (z, z2) = (ratio * ratio, ratio * ratio * (ratio * ratio));
    let low = (2.0 + z * (2.0 / 3.0)) + z2 * (2.0 / 5.0 + z * (2.0 / 7.0));
    let high = (2.0 / 9.0 + z * (2.0 / 11.0)) + z2 * (2.0 / 13.0 + z * (2.0 / 15.0));
    exponent * std::f64::consts::LN_2 + ratio * (low + z2 * z2 * high)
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
            }
            prop_assert!((dot(&logs, &logs) - logs.iter().map(|log| log * log).sum::<f64>()).abs() < 1e-9);
            let best = logs[position_of_max(&logs).unwrap()];
            prop_assert!(logs.iter().all(|&log| log <= best));
        }
    }
}
