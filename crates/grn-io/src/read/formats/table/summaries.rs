//! Finds the columns that were computed from others: sums, means, spreads, medians and extremes.

use std::ops::Range;

use grn_core::Profiles;
use grn_core::stats::{median, range, varies};

use super::odd_columns::EDGE;

const PROBED_GENES: usize = 20;
const FEWEST_GENES: usize = 8;
/// One gene in this many may disagree, through rounding or missing values.
const GENES_PER_MISS: usize = 5;
/// A summary is off by at most this share of the spread of what it sums up.
const TOLERANCE: f64 = 0.05;
/// In a wider table, only summaries of nearly all columns are sought.
const WIDEST_WITH_GROUPS: usize = 128;

/// Takes those `suspects` out of `kept` that sum up others.
pub(super) fn remove(values: &Profiles, suspects: &[usize], kept: &mut Vec<usize>) {
    // The largest values suffer least from rounding.
    let size = |row: &&[f64]| median(row.iter().map(|value| value.abs()));
    let mut genes: Vec<&[f64]> =
        values.rows().step_by(values.len().div_ceil(10 * PROBED_GENES)).filter(|row| varies(row)).collect();
    genes.sort_by_cached_key(|row| std::cmp::Reverse(size(row).to_bits()));
    genes.truncate(PROBED_GENES);
    if genes.len() < FEWEST_GENES {
        return;
    }
    // From the right, since the maximum equals the deepest library as much as that equals the maximum.
    for &suspect in suspects.iter().rev() {
        let Ok(place) = kept.binary_search(&suspect) else { continue };
        let others: Vec<usize> = kept.iter().copied().filter(|&column| column != suspect).collect();
        let probes: Vec<Probe> = genes.iter().map(|row| Probe::new(row, suspect, &others)).collect();
        let holds = |test: &dyn Fn(&Probe) -> bool| {
            probes.iter().filter(|probe| !test(probe)).nth(probes.len() / GENES_PER_MISS).is_none()
        };
        if runs(others.len(), place).any(|run| holds(&|probe| probe.is_moment_of(run.clone())))
            || holds(&Probe::is_order_statistic)
        {
            kept.remove(place);
        }
    }
}

/// The runs of neighbours that may be summed up, all on one side of the summary at `place`.
fn runs(columns: usize, place: usize) -> impl Iterator<Item = Range<usize>> {
    let is_bound = move |bound: &usize| columns <= WIDEST_WITH_GROUPS || *bound < EDGE || bound + EDGE > columns;
    let from = move |start: usize| (start + 2..=columns).filter(is_bound).map(move |end| start..end);
    (0..columns).filter(is_bound).flat_map(from).filter(move |run| run.end <= place || run.start >= place)
}

/// One gene's value in the suspected column, and in the others.
struct Probe {
    value: f64,
    others: Vec<f64>,
    /// The count, sum and sum of squares of the others before each place.
    before: Vec<[f64; 3]>,
}

impl Probe {
    fn new(row: &[f64], suspect: usize, others: &[usize]) -> Self {
        let others: Vec<f64> = others.iter().map(|&column| row[column]).collect();
        let mut before = vec![[0.0; 3]];
        for &value in &others {
            let [count, sum, squares] = before[before.len() - 1];
            before.push(if value.is_nan() {
                [count, sum, squares]
            } else {
                [count + 1.0, sum + value, squares + value * value]
            });
        }
        Self { value: row[suspect], others, before }
    }

    fn is_moment_of(&self, run: Range<usize>) -> bool {
        let [count, sum, squares] = [0, 1, 2].map(|power| self.before[run.end][power] - self.before[run.start][power]);
        let variance = (squares - sum * sum / count) / (count - 1.0);
        let sd = variance.sqrt();
        let is_near = |summary: f64, scale: f64| (self.value - summary).abs() < TOLERANCE * scale;
        // A spread is told from a small sample by chance only if it is all but exact.
        let is_spread = is_near(sd, TOLERANCE * sd) || is_near(variance, TOLERANCE * variance);
        let is_copy = self.others[run].contains(&self.value);
        !is_copy && (is_near(sum, sd) || is_near(sum / count, sd) || is_spread)
    }

    fn is_order_statistic(&self) -> bool {
        const FEWEST_COLUMNS: usize = 4;
        const MOST_TIED: usize = 2;
        let Some((lowest, highest)) =
            range(self.others.iter().copied()).filter(|_| self.others.len() >= FEWEST_COLUMNS)
        else {
            return false;
        };
        let is_near = |summary: f64| (self.value - summary).abs() < 1e-3 * (highest - lowest);
        // A value that many columns have, as the zeros of single cells, proves nothing.
        let is_common =
            self.others.iter().filter(|&&other| other == self.value).count() > MOST_TIED.max(self.others.len() / 20);
        !is_common && (is_near(lowest) || is_near(highest) || is_near(median(self.others.iter().copied())))
    }
}
