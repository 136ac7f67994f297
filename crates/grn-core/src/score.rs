//! Scores a ranking of edges against a gold standard. Edges are directed and unsigned, and self-edges never count.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
}

/// How good a ranking is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The area under the precision-recall curve, by the rule of DREAM4. It goes by row order.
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

impl Gold {
    /// Scores edges with their scores, best first. Genes are numbered as in `genes`, and further ones after them, up
    /// to `all_genes`. `None` if the universe has no true edge or no false one.
    pub fn score(
        &self,
        ranking: impl Iterator<Item = (Pair, f64)>,
        all_genes: usize,
        universe: Universe,
    ) -> Option<Scores> {
        let (pairs, name, is_scored) = self.universe(universe, all_genes);
        let positives = self.positives.iter().filter(|pair| pair.0 != pair.1).count();
        let (mut seen, mut hits, mut scores, mut dream5_length) = (HashSet::new(), Vec::new(), Vec::new(), 0);
        for (row, (pair, score)) in ranking.enumerate() {
            if pair.0 != pair.1 && is_scored(pair) && seen.insert(pair) {
                hits.push(self.positives.contains(&pair));
                scores.push(score);
                dream5_length += usize::from(row < DREAM5_ROWS);
            }
        }
        if positives == 0 || positives == pairs {
            return None;
        }
        let (true_edges, all) = (positives as f64, pairs as f64);
        let steps = steps(&hits, &scores, positives, pairs);
        let points = || steps.iter().map(|&(wrong, right)| (wrong as f64, right as f64));
        let spans = || points().zip(points().skip(1));
        // Within a tie, hits come at their expected rate.
        let early: f64 = spans()
            .map(|(from, to)| {
                (to.1 - from.1) * ((true_edges - from.0 - from.1) / (to.0 + to.1 - from.0 - from.1)).clamp(0.0, 1.0)
            })
            .sum();
        Some(Scores {
            aupr: dream4_aupr(&hits, true_edges, all),
            aupr_dream5: dream5_aupr(&hits[..dream5_length], true_edges, all),
            average_precision: spans().map(|(from, to)| (to.1 - from.1) * to.1 / (to.0 + to.1)).sum::<f64>()
                / true_edges,
            auroc: spans().map(|(from, to)| (to.0 - from.0) * from.1.midpoint(to.1)).sum::<f64>()
                / (true_edges * (all - true_edges)),
            early_precision: early / true_edges,
            random: true_edges / all,
            positives,
            pairs,
            ranked: hits.len(),
            universe: name.into(),
            curve: thinned(&steps),
        })
    }

    /// The size of the universe, its description, and its test of membership.
    fn universe(&self, universe: Universe, all_genes: usize) -> (usize, &'static str, Box<dyn Fn(Pair) -> bool + '_>) {
        let edges = || self.positives.iter().filter(|pair| pair.0 != pair.1);
        match universe {
            Universe::Auto if !self.negatives.is_empty() => {
                let size = self.positives.union(&self.negatives).filter(|pair| pair.0 != pair.1).count();
                (
                    size,
                    "the pairs that the gold standard lists",
                    Box::new(|pair| self.positives.contains(&pair) || self.negatives.contains(&pair)),
                )
            }
            Universe::Auto | Universe::All => {
                (all_genes * all_genes.saturating_sub(1), "all pairs", Box::new(|_| true))
            }
            Universe::Regulators => {
                let regulators: HashSet<usize> = edges().map(|pair| pair.0).collect();
                let genes: HashSet<usize> = edges().flat_map(|pair| [pair.0, pair.1]).collect();
                let size = regulators.len() * genes.len().saturating_sub(1);
                (
                    size,
                    "gold regulators x gold genes",
                    Box::new(move |pair| regulators.contains(&pair.0) && genes.contains(&pair.1)),
                )
            }
        }
    }
}

/// The false and true edges so far, at the start, after each run of tied scores, and after the unlisted pairs.
fn steps(hits: &[bool], scores: &[f64], positives: usize, pairs: usize) -> Vec<(usize, usize)> {
    let (mut steps, mut right) = (vec![(0, 0)], 0);
    for (rank, &hit) in hits.iter().enumerate() {
        right += usize::from(hit);
        if scores.get(rank + 1) != Some(&scores[rank]) {
            steps.push((rank + 1 - right, right));
        }
    }
    steps.extend((hits.len() < pairs).then_some((pairs - positives, positives)));
    steps
}

/// Keeps a step whenever recall or the share of false edges has grown by half a percent.
fn thinned(steps: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let last = steps[steps.len() - 1];
    let mut kept = steps.to_vec();
    kept.dedup_by_key(|step| (200 * step.0 / last.0, 200 * step.1 / last.1));
    kept
}

fn dream4_aupr(hits: &[bool], positives: f64, pairs: f64) -> f64 {
    let (mut area, mut right) = (0.0, 0.0);
    for (_, rank) in hits.iter().zip(1u32..).filter(|(hit, _)| **hit) {
        right += 1.0;
        let rank = f64::from(rank);
        area += if rank == 1.0 { 1.0 } else { 1.0 - (rank - right) * (rank / (rank - 1.0)).ln() };
    }
    let (length, missed) = (hits.len() as f64, positives - right);
    if missed > 0.0 {
        let rate = missed / (pairs - length);
        let head_start = if length > 0.0 { (right - length * rate) * (pairs / length).ln() } else { 0.0 };
        area += rate * (missed + head_start);
    }
    area / positives
}

fn dream5_aupr(hits: &[bool], positives: f64, pairs: f64) -> f64 {
    // Far down an unlisted tail precision barely changes, so steps can be longer than one rank.
    const TAIL_STEPS: f64 = 1e6;
    let (length, found) = (hits.len() as f64, hits.iter().filter(|hit| **hit).count() as f64);
    let listed = hits.iter().scan((0.0, 0.0), |(rank, right), &hit| {
        (*rank, *right) = (*rank + 1.0, *right + f64::from(hit));
        Some((*rank, *right))
    });
    let steps = (pairs - length).min(TAIL_STEPS);
    let tail = (1..=steps as usize)
        .map(|step| step as f64 / steps)
        .map(|share| (length + share * (pairs - length), found + share * (positives - found)));
    let (mut area, mut before) = (0.0, None);
    for (rank, right) in listed.chain(tail) {
        let precision = right / rank;
        if let Some((earlier_right, earlier_precision)) = before.replace((right, precision)) {
            area += (right - earlier_right) * precision.midpoint(earlier_precision);
        }
    }
    area / (positives - 1.0).max(1.0)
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
        }
        assert_eq!(gold.score(std::iter::empty(), 3, Universe::All).unwrap().aupr, 1.0 / 3.0);
    }

    #[test]
    fn the_universe_drops_other_pairs() {
        let gold = Gold { negatives: [(1, 0)].into(), ..gold(&[(0, 1), (1, 2)]) };
        let ranking = || [((3, 0), 3.0), ((2, 0), 2.0), ((0, 1), 1.0)].into_iter();
        let sizes = [Universe::Auto, Universe::Regulators, Universe::All]
            .map(|universe| gold.score(ranking(), 4, universe).map(|scores| (scores.pairs, scores.ranked)));
        assert_eq!(sizes, [Some((3, 1)), Some((4, 1)), Some((12, 3))]);
    }
}
