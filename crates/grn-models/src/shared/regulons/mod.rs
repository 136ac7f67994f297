//! Extends a known network. Genes that share a regulator move together, even where the regulator's own mRNA does not, so
//! a regulator's targets can be learnt from the genes that the prior covers:
//!
//! 1. `embedding` makes each gene a unit vector.
//! 2. `examples` picks the genes to learn from, and puts them in clusters.
//! 3. `ridge` scores every gene for every regulator, an example without itself or its cluster.
//! 4. `calibration` turns those scores into probabilities.
//! 5. `support` asks whether that did better than counting targets.
//!
//! Constants were chosen on half of the gold standards of B. subtilis, E. coli and yeast, and checked on six smaller ones.

mod calibration;
mod clues;
mod embedding;
mod examples;
mod logistic;
mod ridge;
mod support;
#[cfg(test)]
mod tests;

use calibration::{Calibration, TestPairs};
use clues::Clues;
use examples::Examples;
use grn_core::stats::median;
use grn_core::{Dataset, Edges, FEWEST_TARGETS, FitError, Run, Sign, Signatures, Table};
pub use support::Support;

use super::probable::bounded_log_odds;

/// What a prior and the data together say about each edge.
pub struct Regulons<'a> {
    data: &'a Dataset,
    /// Those that were asked for and those of the prior, in ascending order.
    pub regulators: Vec<usize>,
    pub support: Support,
    examples: Examples,
    clues: Clues,
    calibration: Calibration,
}

impl<'a> Regulons<'a> {
    /// Learns the targets of the prior's regulators, and of the `others`.
    pub fn learn(data: &'a Dataset, others: &[usize], run: &Run) -> Result<Self, FitError> {
        let regulators = with_those_of_priors(others, data);
        run.progress("comparing genes", 0, 1)?;
        let vectors = embedding::embed(data, &regulators)?;
        let examples = Examples::new(data, &regulators, &vectors.genes, run);
        let [clues, tested] = Clues::gather(&vectors, &examples, &regulators, run)?;
        let pairs = TestPairs::draw(&examples, &tested, run);
        let calibration = Calibration::learn(&pairs, &examples, &tested)?;
        let support = Support::new(&pairs, &calibration, &examples, &tested);
        Ok(Self { data, regulators, support, examples, clues, calibration })
    }

    /// About the most bytes that [`learn`](Self::learn) allocates for so many regulators.
    pub fn memory(data: &Dataset, regulators: usize) -> usize {
        const BYTES_PER_PAIR: usize = 18;
        let genes = data.genes().len();
        let landmarks = ridge::MOST_LANDMARKS.min(genes);
        let of_embedding = 3 * size_of_val(data.expression.values());
        of_embedding + BYTES_PER_PAIR * genes * regulators + 6 * size_of::<f64>() * landmarks * landmarks
    }

    /// The log odds of the edge from the regulator in this place. A prior edge starts from the user's probability, which
    /// the data raise or lower; any other starts from the regulator's share of targets.
    pub fn log_odds(&self, target: usize, place: usize) -> f64 {
        let of_listing = self.calibration.log_odds(&self.clues.of(target, place));
        match self.data.priors().find(self.regulators[place], target) {
            Some(prior) => bounded_log_odds(prior.probability) + of_listing - self.calibration.by_mistake[place],
            None if self.examples.counts[place] == 0 => of_listing - self.calibration.of_unknown,
            None => of_listing,
        }
    }

    /// The prior's own sign, or else whether the target rises with the regulator's activity.
    pub fn sign(&self, target: usize, place: usize) -> Sign {
        let given = self.data.priors().find(self.regulators[place], target).map(|prior| prior.sign);
        given.filter(|&sign| sign != Sign::Unknown).unwrap_or_else(|| self.clues.sign(target, place))
    }

    /// Whether they can be relied on for the regulator in this place. A prior of a few regulators does not show what a
    /// target of any other looks like.
    pub fn speak_for(&self, place: usize) -> bool {
        self.support.is_supported && (self.examples.counts[place] > 0 || !self.examples.is_narrow)
    }

    /// The table `support`, for the edges that came of this.
    pub fn table(&self, edges: &Edges) -> Table {
        let mut new_targets = vec![0; self.regulators.len()];
        let is_new = |edge: &&grn_core::Edge| edge.selected && !self.data.priors().has(edge.regulator, edge.target);
        for edge in edges.ranked.iter().filter(is_new) {
            new_targets[self.regulators.partition_point(|&regulator| regulator < edge.regulator)] += 1;
        }
        self.support.table(|place| self.data.regulator_name(self.regulators[place]), &new_targets)
    }
}

/// `regulators` and those of the priors, in ascending order.
pub fn with_those_of_priors(regulators: &[usize], data: &Dataset) -> Vec<usize> {
    let is_allowed = |row: &usize| {
        *row >= data.genes().len() || data.listed_regulators().is_none_or(|listed| listed.binary_search(row).is_ok())
    };
    let of_priors = data.priors().by_regulator().map(|edges| edges[0].regulator).filter(is_allowed);
    let mut all: Vec<usize> = regulators.iter().copied().chain(of_priors).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// The regulons that activities are measured by: the prior's, with the selected new edges at its typical weight.
pub fn signatures(edges: &Edges, data: &Dataset) -> Signatures {
    let priors = data.priors();
    let typical = Some(median(priors.iter().map(|prior| prior.weight))).filter(|&weight| weight > 0.0).unwrap_or(1.0);
    let known = priors.iter().map(|prior| (prior.regulator, prior.target, prior.weight * prior.sign.factor()));
    let new = edges.ranked.iter().filter(|edge| edge.selected && !priors.has(edge.regulator, edge.target));
    let new = new.map(|edge| (edge.regulator, edge.target, typical * edge.sign.factor()));
    Signatures::regulons(known.chain(new), &data.names(), FEWEST_TARGETS)
}
