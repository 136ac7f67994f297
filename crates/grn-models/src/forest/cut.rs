//! Finds the cut that removes most squared error, without ever sorting a node.

use pulp::{Simd, WithSimd};

const LANES: usize = 16;
/// Up to this size, comparing all pairs of cases in SIMD across columns is faster than putting them in order.
const SMALL_NODE: usize = 80;

/// The inputs of every case.
pub struct Table {
    pub rows: usize,
    pub columns: usize,
    /// Row after row.
    values: Vec<f32>,
    /// Column after column: each row's place in the order of that column.
    places: Vec<u32>,
}

/// A case that a tree has drawn, `weight` times.
#[derive(Clone, Copy)]
pub struct Case {
    pub row: u32,
    pub weight: f32,
    pub output: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub column: u32,
    pub threshold: f32,
    pub gain: f32,
}

/// Room to work in.
pub struct Cutter {
    /// For each case, its weight and its weighted distance from the node's mean.
    weighted: Vec<(f32, f32)>,
    block: Vec<[f32; LANES]>,
    /// By place in a column's order: a case's value and its `weighted`, and a bit for each place that is taken.
    slots: Vec<(f32, (f32, f32))>,
    taken: Vec<u64>,
}

impl Table {
    pub fn new(rows: usize, columns: usize, value: impl Fn(usize, usize) -> f64) -> Self {
        let values: Vec<f32> = (0..rows * columns).map(|cell| value(cell / columns, cell % columns) as f32).collect();
        let mut places = vec![0; rows * columns];
        for column in 0..columns {
            let mut order: Vec<usize> = (0..rows).collect();
            order.sort_by(|a, b| values[a * columns + column].total_cmp(&values[b * columns + column]));
            order.into_iter().zip(0..).for_each(|(row, place)| places[column * rows + row] = place);
        }
        Self { rows, columns, values, places }
    }

    #[inline(always)]
    pub fn value(&self, row: u32, column: u32) -> f32 {
        self.values[row as usize * self.columns + column as usize]
    }
}

impl Case {
    /// The total weight and the mean output.
    #[inline(always)]
    pub fn totals(cases: &[Self]) -> (f32, f32) {
        let (weight, sum) =
            cases.iter().fold((0.0, 0.0), |total, case| (total.0 + case.weight, total.1 + case.weight * case.output));
        (weight, sum / weight)
    }
}

impl Cutter {
    pub fn new(rows: usize) -> Self {
        Self {
            weighted: Vec::new(),
            block: vec![[0.0; LANES]; SMALL_NODE],
            slots: vec![Default::default(); rows],
            taken: vec![0; rows.div_ceil(64)],
        }
    }

    /// The best cut in any of `columns`, unless they are all constant in these cases.
    pub fn best(&mut self, table: &Table, cases: &[Case], columns: &[u32]) -> Option<Cut> {
        pulp::Arch::new().dispatch(Search { cutter: self, table, cases, columns })
    }

    #[inline(always)]
    fn search(&mut self, simd: impl Simd, table: &Table, cases: &[Case], columns: &[u32]) -> Option<Cut> {
        let (total, mean) = Case::totals(cases);
        self.weighted.clear();
        self.weighted.extend(cases.iter().map(|case| (case.weight, case.weight * (case.output - mean))));
        // Until the end, `threshold` is the highest value on the low side, and `gain` lacks the factor `total`.
        let mut best = Cut { column: 0, threshold: 0.0, gain: -1.0 };
        if cases.len() > SMALL_NODE {
            columns.iter().for_each(|&column| self.in_order(table, cases, column, total, &mut best));
        } else {
            // No cut of two cases is better than another.
            for columns in columns.chunks(LANES) {
                self.by_pairs(simd, table, cases, columns, total, &mut best);
                if cases.len() == 2 && best.gain >= 0.0 {
                    break;
                }
            }
        }
        let values = cases.iter().map(|case| table.value(case.row, best.column));
        let next =
            values.fold(f32::INFINITY, |next, value| if value > best.threshold && value < next { value } else { next });
        let threshold = Some(best.threshold.midpoint(next)).filter(|middle| *middle < next).unwrap_or(best.threshold);
        (best.gain >= 0.0).then_some(Cut { threshold, gain: best.gain * total, ..best })
    }

    #[inline(always)]
    fn by_pairs(
        &mut self,
        simd: impl Simd,
        table: &Table,
        cases: &[Case],
        columns: &[u32],
        total: f32,
        best: &mut Cut,
    ) {
        // Spare lanes repeat a column.
        let lanes: [usize; LANES] = std::array::from_fn(|lane| columns[lane.min(columns.len() - 1)] as usize);
        let block = &mut self.block[..cases.len()];
        for (values, case) in block.iter_mut().zip(cases) {
            let row = &table.values[case.row as usize * table.columns..][..table.columns];
            for lane in 0..LANES {
                values[lane] = row[lanes[lane]];
            }
        }
        let (gains, thresholds) = best_by_lane(simd, block, &self.weighted, total);
        for (lane, &column) in columns.iter().enumerate() {
            if gains[lane] > best.gain {
                *best = Cut { column, threshold: thresholds[lane], gain: gains[lane] };
            }
        }
    }

    /// Drops the cases into their places in the column's order, and walks the places that are taken.
    #[inline(always)]
    fn in_order(&mut self, table: &Table, cases: &[Case], column: u32, total: f32, best: &mut Cut) {
        let places = &table.places[column as usize * table.rows..][..table.rows];
        for (case, &weighted) in cases.iter().zip(&self.weighted) {
            let place = places[case.row as usize] as usize;
            self.slots[place] = (table.value(case.row, column), weighted);
            self.taken[place / 64] |= 1 << (place % 64);
        }
        let (mut weight, mut sum, mut last) = (0.0, 0.0, f32::INFINITY);
        for (word, slots) in self.taken.iter_mut().zip(self.slots.chunks(64)) {
            let mut bits = std::mem::take(word);
            while bits != 0 {
                let (value, own) = slots[bits.trailing_zeros() as usize];
                let balance = weight * (total - weight);
                if sum * sum > best.gain * balance && value > last {
                    *best = Cut { column, threshold: last, gain: sum * sum / balance };
                }
                (weight, sum, last, bits) = (weight + own.0, sum + own.1, value, bits & (bits - 1));
            }
        }
    }
}

/// The arguments of [`Cutter::best`], on their way to the widest SIMD that the processor has.
struct Search<'a> {
    cutter: &'a mut Cutter,
    table: &'a Table,
    cases: &'a [Case],
    columns: &'a [u32],
}

impl WithSimd for Search<'_> {
    type Output = Option<Cut>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Option<Cut> {
        self.cutter.search(simd, self.table, self.cases, self.columns)
    }
}

/// For each lane, the best gain of a cut just above one of its values, and that value.
#[inline(always)]
fn best_by_lane<S: Simd>(
    simd: S,
    block: &[[f32; LANES]],
    weighted: &[(f32, f32)],
    total: f32,
) -> ([f32; LANES], [f32; LANES]) {
    let (mut gains, mut thresholds) = ([-1.0; LANES], [0.0; LANES]);
    let (zero, total) = (simd.splat_f32s(0.0), simd.splat_f32s(total));
    let registers = S::as_mut_simd_f32s(&mut gains).0.iter_mut().zip(S::as_mut_simd_f32s(&mut thresholds).0);
    for (register, (best, threshold)) in registers.enumerate() {
        for own in block {
            let own = S::as_simd_f32s(own).0[register];
            let (mut weights, mut sums) = (zero, zero);
            for (other, &(weight, sum)) in block.iter().zip(weighted) {
                let is_low = simd.less_than_or_equal_f32s(S::as_simd_f32s(other).0[register], own);
                weights = simd.select_f32s(is_low, simd.add_f32s(weights, simd.splat_f32s(weight)), weights);
                sums = simd.select_f32s(is_low, simd.add_f32s(sums, simd.splat_f32s(sum)), sums);
            }
            let gain = simd.div_f32s(simd.mul_f32s(sums, sums), simd.mul_f32s(weights, simd.sub_f32s(total, weights)));
            let is_better = simd.and_m32s(simd.less_than_f32s(weights, total), simd.less_than_f32s(*best, gain));
            (*best, *threshold) =
                (simd.select_f32s(is_better, gain, *best), simd.select_f32s(is_better, own, *threshold));
        }
    }
    (gains, thresholds)
}

#[cfg(test)]
mod tests {
    use grn_core::Run;
    use rand::RngExt;

    use super::*;

    #[test]
    fn small_and_large_nodes_equal_brute_force() {
        let mut stream = Run::new(1).stream("cases", 0);
        let values: Vec<f64> = (0..150 * 21).map(|_| f64::from(stream.random_range(0..30))).collect();
        let table = Table::new(150, 21, |row, column| values[row * 21 + column]);
        let columns: Vec<u32> = (1..21).collect();
        for size in [2, 3, 17, SMALL_NODE, SMALL_NODE + 1, 150] {
            let cases: Vec<Case> = (0..size as u32)
                .map(|row| Case { row, weight: stream.random_range(1..4u8).into(), output: stream.random() })
                .collect();
            let error = |cases: &[Case]| {
                cases.iter().map(|case| case.weight * (case.output - Case::totals(cases).1).powi(2)).sum::<f32>()
            };
            let gain = |column: u32, threshold: f32| {
                let (low, high): (Vec<Case>, Vec<Case>) =
                    cases.iter().partition(|case| table.value(case.row, column) <= threshold);
                error(&cases) - error(&low) - error(&high)
            };
            let optimum = columns
                .iter()
                .flat_map(|&column| (0..30u8).map(move |value| (column, value)))
                .map(|(column, value)| gain(column, value.into()))
                .fold(0.0, f32::max);
            let cut = Cutter::new(150).best(&table, &cases, &columns).unwrap();
            assert!(
                (cut.gain - optimum).abs() < 1e-4 && (gain(cut.column, cut.threshold) - optimum).abs() < 1e-4,
                "{size}"
            );
        }
    }
}
