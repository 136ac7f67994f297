//! Finds the columns whose values are not those of a sample: positions, lengths, statistics and totals.
//!
//! Samples rank their genes alike, or else spread their values alike. The limits were chosen on simulated tables, and so
//! that every sample of the public data sets in the docs stays.

use grn_core::Profiles;
use grn_core::names::groups;
use grn_core::simd::dot;
use grn_core::stats::{Scale, median, ranks, varies};

use super::summaries;
use crate::read::clues::Clues;
use crate::read::sample_names::SampleIndex;
use crate::read::words::{has_word, key};

/// In a wide table such columns stand at an edge. One that does not is left to the checks of samples.
pub(super) const EDGE: usize = 24;
const FEWEST_GENES: usize = 12;
const FEWEST_COLUMNS: usize = 4;
const PROBED_GENES: usize = 300;
const REFERENCES: usize = 24;
/// Samples whose ranks correlate this well have a profile in common.
const SHARED_PROFILE: f64 = 0.5;
/// A column departs from that profile if it correlates this much less than samples do.
const DEPARTURE: f64 = 0.3;
/// The largest gap between the distribution functions of a sample and its like, if it departs, and if there is no profile.
const GAP_IF_DEPARTING: f64 = 0.25;
const GAP: f64 = 0.6;
/// Over the root of the number of genes, this is a gap that two samples seldom have by chance.
const GAP_BY_CHANCE: f64 = 2.8;
/// Where the name points to a position or a length, this share of each limit is enough.
const WITH_HINT: f64 = 0.6;

const HINTS: [&str; 11] =
    ["length", "width", "size", "start", "end", "position", "pos", "chr", "chromosome", "gc", "id"];
/// These are tests wherever they stand in a name, as in `log2FC_treated`. Their values may look like ratios.
const TESTS: [&str; 8] = ["log2foldchange", "logfc", "log2fc", "foldchange", "pvalue", "padj", "qvalue", "adjpval"];

/// The columns of `values` that are no samples, in ascending order.
pub(super) fn find(values: &Profiles, names: &[String], clues: &Clues) -> Vec<usize> {
    let (suspects, mut kept) = (suspects(names, clues), (0..names.len()).collect::<Vec<usize>>());
    let is_test = |column: usize| TESTS.iter().any(|test| key(&names[column]).contains(test));
    if !kept.iter().all(|&column| is_test(column)) {
        kept.retain(|&column| !(suspects.contains(&column) && is_test(column)));
    }
    if !suspects.is_empty() && values.len() >= FEWEST_GENES && kept.len() >= FEWEST_COLUMNS {
        let crowd = Crowd::new(values, &kept);
        kept.retain(|column| !suspects.contains(column) || !crowd.is_odd(*column, has_word(&names[*column], &HINTS)));
        summaries::remove(values, &suspects, &mut kept);
    }
    (0..names.len()).filter(|column| !kept.is_empty() && kept.binary_search(column).is_err()).collect()
}

/// The columns near an edge that neither the sheet lists, nor are named as most others are.
fn suspects(names: &[String], clues: &Clues) -> Vec<usize> {
    let pattern = |name: &String| name.replace(|character: char| character.is_ascii_digit(), "");
    let usual =
        groups(names.iter().map(pattern)).into_iter().find(|alike| 2 * alike.len() > names.len()).unwrap_or_default();
    let near_edge = (0..names.len()).filter(|&column| column < EDGE || column + EDGE >= names.len());
    let mut suspects: Vec<usize> = near_edge.filter(|column| usual.binary_search(column).is_err()).collect();
    if let Some(sheet) = clues.sheet.filter(|_| !suspects.is_empty()) {
        let listed = SampleIndex::new(&sheet.overlap(names).1.labels);
        suspects.retain(|&column| listed.find(&names[column]).is_none());
    }
    suspects
}

/// Some columns, with which others are compared.
struct Crowd<'a> {
    values: &'a Profiles,
    members: Vec<Column>,
    /// How well a member usually correlates with its like.
    correlation: f64,
    /// The usual shares of zeros and of whole numbers.
    zeros: f64,
    wholes: f64,
}

/// The values of one column in the probed genes.
struct Column {
    place: usize,
    sorted: Vec<f64>,
    /// In standard units.
    ranks: Vec<f64>,
}

impl<'a> Crowd<'a> {
    fn new(values: &'a Profiles, columns: &[usize]) -> Self {
        let chosen = columns.iter().step_by(columns.len().div_ceil(REFERENCES));
        let members: Vec<Column> = chosen.map(|&place| Column::new(values, place)).collect();
        let (zeros, wholes) = (median(members.iter().map(Column::zeros)), median(members.iter().map(Column::wholes)));
        let crowd = Self { values, members, correlation: 0.0, zeros, wholes };
        Self { correlation: median(crowd.members.iter().map(|member| crowd.correlation_of(member))), ..crowd }
    }

    fn is_odd(&self, place: usize, has_hint: bool) -> bool {
        let (column, share) = (Column::new(self.values, place), if has_hint { WITH_HINT } else { 1.0 });
        let has_profile = self.correlation >= SHARED_PROFILE;
        let follows = has_profile && self.correlation_of(&column) >= self.correlation - share * DEPARTURE;
        // An empty or shallow library is a sample, if a bad one.
        let is_shallow = column.zeros() == 1.0 || (self.zeros > 0.1 && column.zeros() >= self.zeros);
        if follows || is_shallow || column.sorted.len() < FEWEST_GENES {
            return false;
        }
        let gap = -self.closeness(&column, |other| -column.gap(other));
        let is_alone_whole = column.wholes() == 1.0 && self.wholes < 0.5;
        let by_chance = GAP_BY_CHANCE / (column.sorted.len() as f64).sqrt();
        is_alone_whole || gap > by_chance.max(share * if has_profile { GAP_IF_DEPARTING } else { GAP })
    }

    fn correlation_of(&self, column: &Column) -> f64 {
        self.closeness(column, |other| dot(&column.ranks, &other.ranks) / column.ranks.len() as f64)
    }

    /// The likeness that a quarter of the members reach, so that a small group of samples vouches for its own.
    fn closeness(&self, column: &Column, likeness: impl Fn(&Column) -> f64) -> f64 {
        let mut all: Vec<f64> =
            self.members.iter().filter(|member| member.place != column.place).map(likeness).collect();
        all.sort_by(|a, b| b.total_cmp(a));
        all[(all.len() / 4).max(1)]
    }
}

impl Column {
    fn new(values: &Profiles, place: usize) -> Self {
        let probed: Vec<f64> =
            values.rows().step_by(values.len().div_ceil(PROBED_GENES)).map(|row| row[place]).collect();
        let mut ranks = ranks(&probed);
        let (scale, is_flat) = (Scale::of(&ranks), !varies(&ranks));
        ranks.iter_mut().for_each(|rank| *rank = if is_flat { 0.0 } else { scale.standardise_or_zero(*rank) });
        let mut sorted: Vec<f64> = probed.into_iter().filter(|value| !value.is_nan()).collect();
        sorted.sort_by(f64::total_cmp);
        Self { place, sorted, ranks }
    }

    fn zeros(&self) -> f64 {
        self.share(|value| value == 0.0)
    }

    fn wholes(&self) -> f64 {
        self.share(|value| value.fract() == 0.0)
    }

    fn share(&self, test: impl Fn(f64) -> bool) -> f64 {
        self.sorted.iter().filter(|&&value| test(value)).count() as f64 / self.sorted.len().max(1) as f64
    }

    /// The statistic of Kolmogorov and Smirnov, on a grid.
    fn gap(&self, other: &Self) -> f64 {
        const STEP: usize = 5;
        let below = |sorted: &[f64], bound: f64| {
            sorted.partition_point(|&value| value <= bound) as f64 / sorted.len().max(1) as f64
        };
        let bounds = [self, other]
            .into_iter()
            .flat_map(|column| column.sorted.iter().step_by(if column.sorted.len() > 100 { STEP } else { 1 }));
        bounds.map(|&bound| (below(&self.sorted, bound) - below(&other.sorted, bound)).abs()).fold(0.0, f64::max)
    }
}
