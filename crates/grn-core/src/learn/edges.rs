use std::cmp::Ordering;
use std::sync::Mutex;

use rayon::prelude::*;

use crate::{Dataset, Sign};

/// The most edges that a result keeps.
pub const MAX_EDGES: usize = 1_000_000;

/// One directed edge between genes of the prepared data set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// The regulator; see [`Dataset::regulator_name`].
    pub regulator: usize,
    /// The target gene.
    pub target: usize,
    /// The evidence for the edge: finite, not negative, and larger is better.
    pub score: f64,
    /// The direction of the effect.
    pub sign: Sign,
    /// Whether the edge passes the learner's own threshold.
    pub selected: bool,
}

impl Edge {
    /// An unselected edge that takes its score and sign from a signed effect.
    #[inline]
    pub fn signed(regulator: usize, target: usize, effect: f64) -> Self {
        Self { regulator, target, score: effect.abs(), sign: Sign::of(effect), selected: false }
    }

    /// The names of its regulator and its target.
    pub fn names<'a>(&self, data: &'a Dataset) -> (&'a str, &'a str) {
        (data.regulator_name(self.regulator), &data.genes()[self.target])
    }

    /// Best first. Ties go by gene, so that the order never depends on who came first.
    fn rank(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then((self.regulator, self.target).cmp(&(other.regulator, other.target)))
    }
}

/// A learner's own column of the edge table, such as `z` or `probability`.
#[derive(Clone, Debug, PartialEq)]
pub struct EdgeColumn {
    /// The header.
    pub name: String,
    /// One value for each ranked edge.
    pub values: Vec<f64>,
}

impl EdgeColumn {
    /// The header of the column that says whether the priors have an edge.
    pub const IN_PRIOR: &str = "in_prior";

    /// Whether its values are 1 and 0 for `true` and `false`.
    pub fn is_flag(&self) -> bool {
        self.name == Self::IN_PRIOR
    }
}

/// The best edges in rank order, without self-edges.
///
/// ```
/// use grn_core::{Edge, Edges};
/// let edges = Edges::collect(3, |target| (0..3).map(move |from| Edge::signed(from, target, from as f64 - 2.0)));
/// assert_eq!((edges.ranked.len(), edges.ranked[0].regulator), (6, 0));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edges {
    /// Best first; at most [`MAX_EDGES`].
    pub ranked: Vec<Edge>,
    /// The learner's own columns.
    pub columns: Vec<EdgeColumn>,
    /// The number of edges that were scored, those past the cut included.
    pub scored: usize,
    /// The number of selected edges that fell past the cut.
    pub selected_past_cut: usize,
}

impl Edges {
    /// Runs `block(0)`, `block(1)` and so on in parallel, and keeps the best of the edges that they yield.
    /// A block is any share of the work: a target, or a few hundred.
    pub fn collect<I: IntoIterator<Item = Edge>>(blocks: usize, block: impl Fn(usize) -> I + Sync) -> Self {
        Self::best(MAX_EDGES, blocks, block)
    }

    fn best<I: IntoIterator<Item = Edge>>(limit: usize, blocks: usize, block: impl Fn(usize) -> I + Sync) -> Self {
        let shared = Mutex::new(Best { limit, floor: f64::NEG_INFINITY, ..Best::default() });
        let lock = || shared.lock().expect("no block panics while it holds the lock");
        (0..blocks).into_par_iter().for_each(|index| {
            let floor = lock().floor;
            let (mut scored, mut selected, mut passed) = (0, 0, Vec::new());
            block(index).into_iter().filter(|edge| edge.regulator != edge.target).for_each(|edge| {
                scored += 1;
                selected += usize::from(edge.selected);
                // A NaN is kept, so that the check of the fit reports it.
                if edge.score >= floor || edge.score.is_nan() {
                    passed.push(edge);
                }
            });
            lock().add(passed, scored, selected);
        });
        let mut best = std::mem::take(&mut *lock());
        best.trim();
        best.edges.shrink_to_fit();
        best.edges.par_sort_unstable_by(Edge::rank);
        let selected_past_cut = best.selected - best.edges.iter().filter(|edge| edge.selected).count();
        Self { ranked: best.edges, columns: Vec::new(), scored: best.scored, selected_past_cut }
    }

    /// About the most bytes that the edges of `data` take while they are collected.
    pub fn memory(data: &Dataset) -> usize {
        const BYTES_PER_EDGE: usize = 100;
        BYTES_PER_EDGE
            * MAX_EDGES.min(data.genes().len() * (data.all_regulators().len() + data.priors().unmeasured().len()))
    }

    /// Selects the best `count` edges, for a method that has no threshold of its own.
    #[must_use]
    pub fn with_top_selected(mut self, count: usize) -> Self {
        self.ranked.iter_mut().take(count).for_each(|edge| edge.selected = edge.score > 0.0);
        self
    }

    /// Adds a column with `value(edge)` for each ranked edge.
    pub fn add_column(&mut self, name: &str, value: impl Fn(&Edge) -> f64 + Sync + Send) {
        self.columns.push(EdgeColumn { name: name.into(), values: self.ranked.par_iter().map(value).collect() });
    }

    /// The values of the column of this name.
    pub fn column(&self, name: &str) -> Option<&[f64]> {
        self.columns.iter().find(|column| column.name == name).map(|column| column.values.as_slice())
    }

    /// The number of selected edges, those past the cut included.
    pub fn selected(&self) -> usize {
        self.selected_past_cut + self.ranked.iter().filter(|edge| edge.selected).count()
    }
}

#[derive(Default)]
struct Best {
    limit: usize,
    edges: Vec<Edge>,
    /// No edge that scores less can still be among the best.
    floor: f64,
    scored: usize,
    selected: usize,
}

impl Best {
    fn add(&mut self, edges: Vec<Edge>, scored: usize, selected: usize) {
        self.scored += scored;
        self.selected += selected;
        self.edges.extend(edges);
        if self.edges.len() >= self.limit + self.limit / 2 {
            self.trim();
        }
    }

    fn trim(&mut self) {
        if self.edges.len() > self.limit {
            self.floor = self.edges.select_nth_unstable_by(self.limit - 1, Edge::rank).1.score;
            self.edges.truncate(self.limit);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn keeps_the_head_of_a_full_sort(scores in prop::collection::vec(0..6u8, 100), limit in 1..120usize) {
            let edge = |cell: usize| Edge { selected: scores[cell] > 2, ..Edge::signed(cell % 10, cell / 10, scores[cell].into()) };
            let best = Edges::best(limit, 10, |target| (0..10).map(move |from| edge(10 * target + from)));
            let mut all: Vec<Edge> = (0..100).map(edge).filter(|edge| edge.regulator != edge.target).collect();
            all.sort_by(Edge::rank);
            prop_assert_eq!(best.selected(), all.iter().filter(|edge| edge.selected).count());
            all.truncate(limit);
            prop_assert_eq!((best.ranked, best.scored), (all, 90));
        }
    }
}
