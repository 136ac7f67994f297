//! Weighs the sampler's evidence for each edge against that of co-expression.

use std::f64::consts::LN_10;

use grn_core::{Dataset, Edge, EdgeColumn, Edges};

use super::coexpression::Coexpression;
use super::prior::Beliefs;
use super::problem::Problem;
use super::sampled::Sampled;
use super::tally::EdgeTally;

/// From this probability on, chains hardly ever let go of an edge, so its last log odds rank it.
const CERTAIN: f64 = 0.99;
/// Those are of one state of the chain, and overstate. Their excess counts by its logarithm, times this.
const TIE_BREAK: f64 = 2.0;
/// An edge that missed the shortlist has its prior log odds less this, as one without any effect would.
const NO_EFFECT: f64 = 3.0;

pub struct Evidence<'a> {
    pub data: &'a Dataset,
    /// The rows of the data set that may regulate.
    pub regulators: &'a [usize],
    pub problem: &'a Problem,
    pub beliefs: &'a Beliefs<'a>,
    pub sampled: &'a Sampled,
    pub coexpression: &'a Coexpression,
    /// That of the sampler. Co-expression has the rest.
    pub weight: f64,
}

impl Evidence<'_> {
    /// The best edges, selected down to a false discovery rate of `fdr`.
    pub fn edges(&self, fdr: f64) -> Edges {
        let mut is_knocked_out = vec![false; self.data.rows()];
        self.data.design().interventions().iter().for_each(|hit| is_knocked_out[hit.gene] = true);
        let mut edges = Edges::collect(self.data.genes().len(), |target| {
            let log_odds = self.log_odds(target, &is_knocked_out);
            self.regulators
                .iter()
                .zip(log_odds)
                .map(move |(&regulator, log_odds)| Edge::signed(regulator, target, score(log_odds)))
        });
        // The false discovery rate of selecting an edge and all before it.
        let (mut wrong, mut q) = (0.0, Vec::with_capacity(edges.ranked.len()));
        for edge in &mut edges.ranked {
            wrong += (-edge.score * LN_10).exp();
            q.push(wrong / (q.len() + 1) as f64);
            edge.selected = q[q.len() - 1] <= fdr;
        }
        edges.add_column("probability", |edge| probability(edge.score));
        edges.columns.push(EdgeColumn { name: "q".into(), values: q });
        edges.add_column("effect", |edge| self.effect(edge));
        let effects = &edges.columns[edges.columns.len() - 1].values;
        edges.ranked.iter_mut().zip(effects).for_each(|(edge, &effect)| edge.sign = grn_core::Sign::of(effect));
        edges
    }

    /// For each regulator.
    fn log_odds(&self, target: usize, is_knocked_out: &[bool]) -> Vec<f64> {
        let usual = self.beliefs.usual_log_odds;
        let mut priors = vec![usual; self.regulators.len()];
        self.beliefs.given[target].iter().for_each(|&(driver, log_odds)| priors[driver] = log_odds.into());
        let mut sampled = vec![usual - NO_EFFECT; self.regulators.len()];
        for (driver, tally) in self.sampled.tried(target).take_while(|(driver, _)| *driver < self.regulators.len()) {
            sampled[driver] = sampled_log_odds(tally);
            // A knockout is one sample too, but one that the experimenter made.
            if sampled[driver] > priors[driver] && !is_knocked_out[self.regulators[driver]] {
                sampled[driver] = priors[driver] + self.supported(sampled[driver] - priors[driver], target, driver);
            }
        }
        let weighed = |driver: usize| {
            let together = self.coexpression.log_odds(target, driver) + priors[driver] - usual;
            self.weight * sampled[driver] + (1.0 - self.weight) * together
        };
        (0..self.regulators.len()).map(weighed).collect()
    }

    /// A log Bayes factor, held softly below what the samples that carry it can bear. One odd sample, a heavy tail or a
    /// gene that is seen in three cells makes any two genes correlate.
    fn supported(&self, evidence: f64, target: usize, driver: usize) -> f64 {
        let forms = self.beliefs.drivers.all[driver].forms.clone();
        let most = self.problem.support(forms.start, target).max(self.problem.support(forms.end - 1, target));
        evidence / (1.0 + (evidence / most).powi(4)).powf(0.25)
    }

    fn effect(&self, edge: &Edge) -> f64 {
        let driver = self.regulators.partition_point(|&row| row < edge.regulator);
        let ridge = self.coexpression.weight(edge.target, driver);
        self.sampled.edge(edge.target, driver).filter(|_| self.weight >= 0.5).map_or(ridge, |(_, effect)| effect)
    }
}

fn sampled_log_odds(tally: &EdgeTally) -> f64 {
    let probability = f64::from(tally.probability).clamp(1e-12, CERTAIN);
    let log_odds = (probability / (1.0 - probability)).ln();
    if probability < CERTAIN {
        return log_odds;
    }
    log_odds + soft_plus(f64::from(tally.last_log_odds) - log_odds).ln_1p() * TIE_BREAK
}

/// Minus the base-10 logarithm of the chance that an edge is not there. Unlike a probability, it has no ceiling.
fn score(log_odds: f64) -> f64 {
    soft_plus(log_odds) / LN_10
}

pub fn probability(score: f64) -> f64 {
    -(-score * LN_10).exp_m1()
}

/// ln(1 + e^x).
fn soft_plus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}
