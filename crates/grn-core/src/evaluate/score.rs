//! Scores a ranking of edges against a gold standard. Edges are directed and unsigned, and self-edges never count.

use std::collections::HashSet;

use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use crate::Run;
use crate::text::significant;

/// A regulator and a target, as positions in [`Gold::genes`].
pub type Pair = (usize, usize);

/// DREAM5 reads no more of a ranking than this.
const DREAM5_ROWS: usize = 100_000;

/// The true network.
#[derive(Clone, Debug, Default)]
pub struct Gold {
    /// The names of the genes.
    pub genes: Vec<String>,
    /// The true edges.
    pub positives: HashSet<Pair>,
    /// The pairs that are listed as no edge, if any are.
    pub negatives: HashSet<Pair>,
    /// What learners were told, which is not scored.
    pub told: Told,
}

/// The part of a gold standard that a learner could repeat from its priors.
#[derive(Clone, Debug, Default)]
pub struct Told {
    /// Prior edges, true or not.
    pub pairs: HashSet<Pair>,
    /// Targets all of whose true regulators are among the priors.
    pub targets: HashSet<usize>,
}

impl Told {
    fn contains(&self, pair: Pair) -> bool {
        self.pairs.contains(&pair) || self.targets.contains(&pair.1)
    }
}

/// The pairs that are scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Universe {
    /// The gold standard's own pairs if it lists negatives, else all pairs.
    #[default]
    Auto,
    /// All pairs of the genes in the gold standard or the ranking.
    All,
    /// The regulators of the true edges, times their genes.
    Regulators,
    /// All pairs of the genes of the true edges, as in BEELINE.
    Beeline,
}

/// How good a ranking is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// Where a ranking that is scored as a whole marks true edges as `in_prior`: the scores of the other pairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside_priors: Option<Box<Scores>>,
    /// The area under the precision-recall curve, by the rule of DREAM4. Tied edges count in random order.
    pub aupr: f64,
    /// The same, by the rule of DREAM5.
    pub aupr_dream5: f64,
    /// As in scikit-learn, where tied edges enter together.
    pub average_precision: f64,
    /// The area under the ROC curve.
    pub auroc: f64,
    /// The precision of as many top edges as there are true ones.
    pub early_precision: f64,
    /// The precision of a random ranking.
    pub random: f64,
    /// The number of true edges.
    pub positives: usize,
    /// The number of scored pairs.
    pub pairs: usize,
    /// The number of those that the ranking has. The rest follow in random order.
    pub ranked: usize,
    /// The scored pairs, in words.
    pub universe: String,
    /// Points along the ranking, as (false edges so far, true edges so far), for drawing curves.
    pub curve: Vec<(usize, usize)>,
}

impl Scores {
    /// BEELINE's EPR: how many times the early precision is that of a random ranking.
    pub fn early_precision_ratio(&self) -> f64 {
        self.early_precision / self.random
    }

    /// The main figures as a sentence.
    pub fn describe(&self) -> String {
        let precision = |value: f64| if value < 0.01 { significant(value, 2) } else { format!("{value:.3}") };
        format!(
            "AUPR {} (random {}) and AUROC {:.3}, over {}.",
            precision(self.aupr),
            precision(self.random),
            self.auroc,
            self.universe
        )
    }
}

impl Gold {
    /// Scores edges with their scores, best first. Genes are numbered as in `genes`, and further ones after them, up
    /// to `all_genes`. `None` if the universe has no true edge or no false one.
    pub fn score(
        &self,
        ranking: impl Iterator<Item = (Pair, f64)>,
        all_genes: usize,
        universe: Universe,
    ) -> Option<Scores> {
        let scored = ScoredPairs::new(self, universe, all_genes);
        let positives = self.true_edges().filter(|&&pair| !self.told.contains(pair)).count();
        let pairs = scored.len() - self.told_among(&scored, all_genes);
        if positives == 0 || positives == pairs {
            return None;
        }
        let (mut seen, mut hits, mut scores, mut read_by_dream5) = (HashSet::new(), Vec::new(), Vec::new(), 0);
        for (row, (pair, score)) in ranking.enumerate() {
            if scored.contains(pair) && !self.told.contains(pair) && seen.insert(pair) {
                hits.push(self.positives.contains(&pair));
                scores.push(score);
                read_by_dream5 += usize::from(row < DREAM5_ROWS);
            }
        }
        let curve = Curve::new(&hits, &scores, positives, pairs);
        Some(Scores {
            outside_priors: None,
            aupr: curve.dream4_aupr(),
            aupr_dream5: Curve::new(&hits[..read_by_dream5], &scores[..read_by_dream5], positives, pairs).dream5_aupr(),
            average_precision: curve.average_precision(),
            auroc: curve.auroc(),
            early_precision: curve.early_precision(),
            random: positives as f64 / pairs as f64,
            positives,
            pairs,
            ranked: hits.len(),
            universe: format!("{}{}", scored.describe(), self.describe_told()),
            curve: curve.thinned(),
        })
    }

    /// Whether these prior edges include a true one.
    pub fn overlaps(&self, priors: &HashSet<Pair>) -> bool {
        self.true_edges().any(|pair| priors.contains(pair))
    }

    /// Gives away the true edges of a random `share` of the targets, among the first `genes`. Only the other targets are
    /// then scored.
    pub fn split(&mut self, share: f64, genes: usize, run: &Run) -> Vec<Pair> {
        let mut targets: Vec<usize> = self.true_edges().map(|pair| pair.1).filter(|&target| target < genes).collect();
        targets.sort_by_key(|&target| &self.genes[target]);
        targets.dedup();
        targets.shuffle(&mut run.stream("prior targets", 0));
        targets.truncate((share * targets.len() as f64).round() as usize);
        self.told.targets = targets.into_iter().collect();
        self.true_edges().copied().filter(|pair| self.told.targets.contains(&pair.1)).collect()
    }

    fn told_among(&self, scored: &ScoredPairs, all_genes: usize) -> usize {
        let Told { pairs, targets } = &self.told;
        let of_targets = targets.iter().flat_map(|&target| (0..all_genes).map(move |regulator| (regulator, target)));
        let others = pairs.iter().copied().filter(|pair| !targets.contains(&pair.1));
        of_targets.chain(others).filter(|&pair| scored.contains(pair)).count()
    }

    fn describe_told(&self) -> &'static str {
        match (self.told.targets.is_empty(), self.told.pairs.is_empty()) {
            (false, _) => ", on the targets that were held out of the prior",
            (true, false) => ", without the prior edges",
            (true, true) => "",
        }
    }

    fn true_edges(&self) -> impl Iterator<Item = &Pair> {
        self.positives.iter().filter(|pair| pair.0 != pair.1)
    }
}

/// A universe, spelled out for one gold standard.
enum ScoredPairs<'a> {
    Listed(&'a Gold),
    All { genes: usize },
    Among(HashSet<usize>),
    Crossed { regulators: HashSet<usize>, genes: HashSet<usize> },
}

impl<'a> ScoredPairs<'a> {
    fn new(gold: &'a Gold, universe: Universe, all_genes: usize) -> Self {
        match universe {
            Universe::Auto if !gold.negatives.is_empty() => Self::Listed(gold),
            Universe::Auto | Universe::All => Self::All { genes: all_genes },
            Universe::Regulators => Self::Crossed {
                regulators: gold.true_edges().map(|pair| pair.0).collect(),
                genes: gold.true_edges().flat_map(|pair| [pair.0, pair.1]).collect(),
            },
            // A gene that only regulates itself counts too.
            Universe::Beeline => Self::Among(gold.positives.iter().flat_map(|pair| [pair.0, pair.1]).collect()),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Listed(gold) => gold.positives.union(&gold.negatives).filter(|pair| pair.0 != pair.1).count(),
            Self::All { genes } => genes * genes.saturating_sub(1),
            Self::Among(genes) => genes.len() * genes.len().saturating_sub(1),
            Self::Crossed { regulators, genes } => regulators.len() * genes.len().saturating_sub(1),
        }
    }

    fn contains(&self, pair: Pair) -> bool {
        match self {
            _ if pair.0 == pair.1 => false,
            Self::Listed(gold) => gold.positives.contains(&pair) || gold.negatives.contains(&pair),
            Self::All { .. } => true,
            Self::Among(genes) => genes.contains(&pair.0) && genes.contains(&pair.1),
            Self::Crossed { regulators, genes } => regulators.contains(&pair.0) && genes.contains(&pair.1),
        }
    }

    fn describe(&self) -> &'static str {
        match self {
            Self::Listed(_) => "the pairs that the gold standard lists",
            Self::All { .. } => "all pairs",
            Self::Among(_) => "all pairs of gold genes",
            Self::Crossed { .. } => "gold regulators x gold genes",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gold(positives: &[Pair]) -> Gold {
        Gold { positives: positives.iter().copied().collect(), ..Gold::default() }
    }

    #[test]
    fn a_small_case_by_hand() {
        // Hit, miss, hit, a self-edge and a repeat; three pairs are unlisted.
        let ranking = [((0, 1), 5.0), ((1, 0), 4.0), ((0, 2), 3.0), ((1, 1), 2.0), ((0, 1), 1.0)];
        let scores = gold(&[(0, 1), (0, 2), (2, 2)]).score(ranking.into_iter(), 3, Universe::Auto).unwrap();
        assert_eq!((scores.positives, scores.pairs, scores.ranked), (2, 6, 3));
        assert!((scores.aupr - (2.0 - 1.5f64.ln()) / 2.0).abs() < 1e-12);
        assert!((scores.average_precision - (1.0 + 2.0 / 3.0) / 2.0).abs() < 1e-12);
        assert_eq!((scores.auroc, scores.early_precision), (7.0 / 8.0, 0.5));
    }

    #[test]
    fn ties_and_unlisted_pairs_count_as_random() {
        let gold = gold(&[(0, 1), (0, 2)]);
        let tied = (0..9).map(|cell| ((cell / 3, cell % 3), 1.0));
        for scores in
            [gold.score(tied, 3, Universe::All).unwrap(), gold.score(std::iter::empty(), 3, Universe::All).unwrap()]
        {
            assert_eq!(
                (scores.auroc, scores.average_precision, scores.early_precision),
                (0.5, scores.random, scores.random)
            );
            assert!((scores.aupr - scores.random).abs() < 1e-12);
        }
    }

    #[test]
    fn a_tie_scores_as_its_orders_do_on_average() {
        let gold = gold(&(1..=30).map(|target| (0, target)).collect::<Vec<_>>());
        let mut pairs: Vec<Pair> = (1..=100).map(|target| (0, target)).collect();
        let areas = |pairs: &[Pair], is_tied: bool| {
            let ranking = pairs
                .iter()
                .zip(0..)
                .map(|(&pair, rank)| (pair, if is_tied && rank >= 10 { -10.0 } else { -f64::from(rank) }));
            let scores = gold.score(ranking, 101, Universe::All).unwrap();
            [scores.aupr, scores.aupr_dream5]
        };
        let (tied, mut stream, mut mean) = (areas(&pairs, true), Run::new(1).stream("orders", 0), [0.0; 2]);
        for _ in 0..200 {
            pairs[10..].shuffle(&mut stream);
            assert_eq!(areas(&pairs, true), tied);
            mean.iter_mut().zip(areas(&pairs, false)).for_each(|(mean, area)| *mean += area / 200.0);
        }
        assert!((0..2).all(|rule| (mean[rule] - tied[rule]).abs() < 0.02), "{mean:?} {tied:?}");
    }

    #[test]
    fn one_true_edge_at_the_top_is_perfect() {
        let scores = gold(&[(0, 1)]).score([((0, 1), 2.0), ((1, 0), 1.0)].into_iter(), 3, Universe::All).unwrap();
        assert_eq!((scores.aupr, scores.aupr_dream5), (1.0, 1.0));
    }

    #[test]
    fn the_universe_drops_other_pairs() {
        let gold = Gold { negatives: [(1, 0)].into(), ..gold(&[(0, 1), (1, 2)]) };
        let ranking = || [((3, 0), 3.0), ((2, 0), 2.0), ((0, 1), 1.0)].into_iter();
        let sizes = [Universe::Auto, Universe::Regulators, Universe::Beeline, Universe::All]
            .map(|universe| gold.score(ranking(), 4, universe).map(|scores| (scores.pairs, scores.ranked)));
        assert_eq!(sizes, [Some((3, 1)), Some((4, 1)), Some((6, 2)), Some((12, 3))]);
    }
}
