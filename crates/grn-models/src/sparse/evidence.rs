//! Weighs the sampler's evidence for each edge against that of co-expression. Where a prior is supported, its regulons
//! set the odds instead, and the sampler's evidence is added to them.

use grn_core::{Dataset, Edge, Edges, Sign};
use rayon::prelude::*;

use super::coexpression::Coexpression;
use super::prior::Beliefs;
use super::problem::Problem;
use super::sampled::Sampled;
use super::tally::EdgeTally;
use super::within::{self, WithinPools};
use crate::shared::probable::{bounded_log_odds, score, select, soft_plus};
use crate::shared::regulons::{Regulons, with_those_of_priors};

/// From this probability on, chains hardly ever let go of an edge, so its last log odds rank it.
const CERTAIN: f64 = 0.99;
/// Those are of one state of the chain, and overstate. Their excess counts by its logarithm, times this.
const TIE_BREAK: f64 = 2.0;
/// An edge that missed the shortlist has its prior log odds less this, as one without any effect would.
const NO_EFFECT: f64 = 3.0;
/// From this weight on, effects and signs are the sampler's.
const LEADING: f64 = 0.5;
/// An edge with less of a score has no clear sign within pools, which saves looking a million of them up.
const FAINT: f64 = 0.005;

pub struct Evidence<'a> {
    pub data: &'a Dataset,
    /// The rows of the data set that may regulate.
    pub regulators: &'a [usize],
    pub problem: &'a Problem,
    pub beliefs: &'a Beliefs<'a>,
    pub sampled: &'a Sampled,
    pub coexpression: &'a Coexpression,
    pub regulons: Option<&'a Regulons<'a>>,
    /// Independent of all the rest, and so added to it.
    pub within: Option<&'a WithinPools>,
    /// That of the sampler. Co-expression has the rest.
    pub weight: f64,
}

impl Evidence<'_> {
    /// The best edges, selected down to a false discovery rate of `fdr`.
    pub fn edges(&self, fdr: f64) -> Edges {
        let mut is_knocked_out = vec![false; self.data.rows()];
        self.data.design().interventions().iter().for_each(|hit| is_knocked_out[hit.gene] = true);
        let all = with_those_of_priors(self.regulators, self.data);
        let mut edges = Edges::collect(self.data.genes().len(), |target| {
            let measured = self.log_odds(target, &is_knocked_out).into_iter().map(Some);
            let unmeasured =
                (self.regulators.len()..all.len()).map(|place| self.unmeasured_log_odds(target, place, all[place]));
            let log_odds: Vec<Option<f64>> = measured.chain(unmeasured).collect();
            all.iter()
                .zip(log_odds)
                .filter_map(move |(&regulator, log_odds)| Some(Edge::signed(regulator, target, score(log_odds?))))
        });
        select(&mut edges, self.data.priors(), fdr);
        let place = |edge: &Edge| all.partition_point(|&row| row < edge.regulator);
        edges.add_column("effect", |edge| self.effect(edge.target, place(edge)));
        let effects = &edges.columns[edges.columns.len() - 1].values;
        edges
            .ranked
            .par_iter_mut()
            .zip(effects)
            .for_each(|(edge, &effect)| edge.sign = self.sign(edge, place(edge), effect));
        edges
    }

    /// The regulons, if they stand in for co-expression for the regulator in this place.
    fn regulons_for(&self, place: usize) -> Option<&Regulons<'_>> {
        self.regulons.filter(|regulons| regulons.speak_for(place))
    }

    fn unmeasured_log_odds(&self, target: usize, place: usize, regulator: usize) -> Option<f64> {
        let as_given = || self.data.priors().find(regulator, target).map(|prior| bounded_log_odds(prior.probability));
        self.regulons_for(place).map(|regulons| regulons.log_odds(target, place)).or_else(as_given)
    }

    /// Where mRNA says little about a regulator, it says little about the sign too.
    fn sign(&self, edge: &Edge, place: usize, effect: f64) -> Sign {
        let within = self.within.filter(|_| edge.score > FAINT).map(|within| within.z(edge.target, place));
        if let Some(z) = within.filter(|z| z.abs() >= within::CLEAR) {
            return Sign::of(z);
        } else if place < self.regulators.len() && self.weight >= LEADING {
            return Sign::of(effect);
        }
        let given = self.data.priors().find(edge.regulator, edge.target).map(|prior| prior.sign);
        let of_regulons = || Some(self.regulons_for(place)?.sign(edge.target, place));
        given.filter(|&sign| sign != Sign::Unknown).or_else(of_regulons).unwrap_or(Sign::of(effect))
    }

    /// For each measured regulator.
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
            if let Some(regulons) = self.regulons_for(driver) {
                return regulons.log_odds(target, driver) + self.weight * (sampled[driver] - priors[driver]);
            }
            let together = self.coexpression.log_odds(target, driver) + priors[driver] - usual;
            self.weight * sampled[driver] + (1.0 - self.weight) * together
        };
        let within = |driver: usize| self.within.map_or(0.0, |within| within.evidence(target, driver));
        (0..self.regulators.len()).map(|driver| weighed(driver) + within(driver)).collect()
    }

    /// A log Bayes factor, held softly below what the samples that carry it can bear. One odd sample, a heavy tail or a
    /// gene that is seen in three cells makes any two genes correlate.
    fn supported(&self, evidence: f64, target: usize, driver: usize) -> f64 {
        let forms = self.beliefs.drivers.all[driver].forms.clone();
        let most = self.problem.support(forms.start, target).max(self.problem.support(forms.end - 1, target));
        evidence / (1.0 + (evidence / most).powi(4)).powf(0.25)
    }

    /// Zero for a regulator that was not measured.
    fn effect(&self, target: usize, driver: usize) -> f64 {
        if driver >= self.regulators.len() {
            return 0.0;
        }
        let sampled = (self.weight >= LEADING).then(|| self.sampled.edge(target, driver)).flatten();
        sampled.map_or_else(|| self.coexpression.weight(target, driver), |(_, effect)| effect)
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
