//! Single-precision arithmetic on values that are padded to whole SIMD registers.

/// The values in a register.
pub const LANES: usize = 16;

#[inline(always)]
pub fn lanes(value: impl Fn(usize) -> f32) -> [f32; LANES] {
    let mut values = [0.0; LANES];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Folds padded values lane by lane, and then across the lanes.
#[inline(always)]
fn fold(values: &[f32], start: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let mut totals = [start; LANES];
    for block in values.as_chunks::<LANES>().0 {
        totals = lanes(|lane| combine(totals[lane], block[lane]));
    }
    std::hint::black_box(totals).into_iter().fold(start, combine)
}

#[inline(always)]
pub fn sum(values: &[f32]) -> f32 {
    fold(values, 0.0, |a, b| a + b)
}

#[inline(always)]
pub fn max(values: &[f32]) -> f32 {
    fold(values, f32::MIN, larger)
}

#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut totals = [0.0; LANES];
    for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
        totals = lanes(|lane| totals[lane] + left[lane] * right[lane]);
    }
    std::hint::black_box(totals).into_iter().sum()
}

/// The exponential of a number that is not positive, to about 1e-4 of itself; 0 below -60.
#[inline(always)]
pub fn exp(value: f32) -> f32 {
    const VANISHING: f32 = -60.0;
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let clipped = larger(value, VANISHING);
    let rounded = clipped * std::f32::consts::LOG2_E + ROUNDER;
    let rest = clipped - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0))));
    if value > VANISHING { f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23)) } else { 0.0 }
}

/// The position at which the running sum of `weights` passes `point`; none if that is below zero.
#[inline(always)]
pub fn pick(weights: &[f32], mut point: f32) -> Option<usize> {
    if point < 0.0 {
        return None;
    }
    for (block, values) in weights.as_chunks::<LANES>().0.iter().enumerate() {
        let total = values.iter().sum::<f32>();
        if point < total {
            let passes = |value: &f32| {
                point -= value;
                point < 0.0
            };
            return values.iter().position(passes).map(|lane| block * LANES + lane);
        }
        point -= total;
    }
    None
}
