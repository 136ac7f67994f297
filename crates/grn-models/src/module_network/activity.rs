//! The default score, which takes the sample as the unit of evidence:
//!
//! y\[g,s\] = level\[g\] + loading\[g\] h\[m,s\] + N(0, noise\[g\]), with h\[m,s\] drawn from the leaf of sample s.
//!
//! h has a Gaussian q, and the leaves' parameters are integrated out of the variational bound.

use std::f64::consts::{E, TAU};

use faer::Mat;
use rayon::prelude::*;

use super::genes::Genes;
use super::leaf::{Moments, NormalGamma};
use super::network::{Graph, Network};
use super::predictor::Response;
use super::scan::Evidence;
use super::search::Score;
use super::tree::Tree;

/// Activities have about unit variance, and a leaf has a good part of that.
const PRIOR: NormalGamma = NormalGamma { mean: 0.0, weight: 0.5, shape: 2.0, rate: 0.8 };
/// Keeps a module from collapsing onto two copies of one gene.
const LEAST_NOISE: f64 = 0.03;

pub struct Activities<'a> {
    genes: &'a Genes,
    pub modules: Vec<Activity>,
    pub responses: Vec<Response>,
    /// What a gene pays for joining a module: the choice of one, and its loading.
    pub charge: f64,
}

/// q(h) of one module.
#[derive(Clone)]
pub struct Activity {
    pub mean: Vec<f64>,
    variance: Vec<f64>,
}

/// The two modules that suit a gene best, each with what the gene would gain there. No module gains nothing.
pub type Choices = [(Option<usize>, f64); 2];

impl Activity {
    /// Starts from one gene.
    pub fn seeded(values: &[f64]) -> Self {
        Self { mean: values.to_vec(), variance: vec![0.0; values.len()] }
    }

    fn moments(&self) -> Vec<Moments> {
        (0..self.mean.len()).map(|sample| self.at(sample)).collect()
    }

    fn at(&self, sample: usize) -> Moments {
        Moments { count: 1.0, sum: self.mean[sample], squares: self.mean[sample].powi(2) + self.variance[sample] }
    }

    fn total(&self) -> Moments {
        (0..self.mean.len()).fold(Moments::default(), |total, sample| total + self.at(sample))
    }

    /// The module's own terms of the bound: the leaves' scores and the entropy of q(h).
    pub fn bound(&self, tree: &Tree) -> f64 {
        tree.score(&PRIOR, &self.moments())
            + self.variance.iter().map(|variance| (TAU * E * variance).ln() / 2.0).sum::<f64>()
    }

    /// Rescales to mean 0 and variance 1, the scale that the prior expects.
    pub fn standardise(&mut self) {
        let Moments { count, sum, squares } = self.total();
        let variance = squares / count - (sum / count).powi(2);
        self.mean.iter_mut().for_each(|value| *value = (*value - sum / count) / variance.sqrt());
        self.variance.iter_mut().for_each(|value| *value /= variance);
    }
}

impl<'a> Activities<'a> {
    pub fn new(genes: &'a Genes, modules: Vec<Activity>) -> Self {
        let charge = (modules.len().max(1) as f64).ln() + (genes.samples() as f64).ln() / 2.0;
        Self { genes, modules, responses: vec![Response::UNEXPLAINED; genes.len()], charge }
    }

    /// The best modules for every gene, among those that `is_open(gene, module)` allows.
    pub fn choices(&self, is_open: impl Fn(usize, usize) -> bool + Sync) -> Vec<Choices> {
        let means =
            Mat::from_fn(self.genes.samples(), self.modules.len(), |sample, module| self.modules[module].mean[sample]);
        let totals: Vec<Moments> = self.modules.iter().map(Activity::total).collect();
        let inverse_scatter = |seen: Moments| 1.0 / (seen.squares - seen.sum * seen.sum / seen.count).max(1e-9);
        let complete: Vec<f64> = totals.iter().copied().map(inverse_scatter).collect();
        self.genes.map_products(&means, |gene, products| {
            let is_complete = self.genes.missing[gene].is_empty();
            let mut best = [(None, 0.0); 2];
            for (module, &product) in products.iter().enumerate() {
                let scale = if is_complete {
                    complete[module]
                } else {
                    inverse_scatter(self.seen_by(gene, module, totals[module]))
                };
                let explained = product * product.abs() * scale;
                if explained > best[1].1 && is_open(gene, module) {
                    best = if explained > best[0].1 {
                        [(Some(module), explained), best[0]]
                    } else {
                        [best[0], (Some(module), explained)]
                    };
                }
            }
            best.map(|(module, explained)| {
                let gain = self.gain(gene, explained) - self.charge;
                if gain > 0.0 { (module, gain) } else { (None, 0.0) }
            })
        })
    }

    /// Fits each gene's level, loading and noise to its module.
    pub fn fit_responses(&mut self, network: &Network) {
        let totals: Vec<Moments> = self.modules.iter().map(Activity::total).collect();
        let fit = |(gene, module): (usize, &Option<usize>)| {
            module.map_or(Response::UNEXPLAINED, |module| self.regress(gene, module, totals[module]).0)
        };
        self.responses = network.module_of.par_iter().enumerate().map(fit).collect();
    }

    /// Updates q(h) from the genes and the leaves.
    pub fn infer(&mut self, network: &Network) {
        let Self { genes, modules, responses, .. } = self;
        modules.par_iter_mut().zip(network.members()).zip(&network.trees).for_each(|((activity, members), tree)| {
            let moments = activity.moments();
            let (mut precision, mut pull) = (vec![0.0; genes.samples()], vec![0.0; genes.samples()]);
            for leaf in tree.leaves() {
                let posterior = PRIOR.posterior(Moments::over(&moments, leaf));
                for &sample in leaf {
                    (precision[sample], pull[sample]) = (posterior.precision(), posterior.precision() * posterior.mean);
                }
            }
            let (mut shared_precision, mut shared_pull) = (0.0, 0.0);
            for gene in members {
                let Response { level, loading, noise } = responses[gene];
                let weight = loading / noise;
                (shared_precision, shared_pull) = (shared_precision + weight * loading, shared_pull - weight * level);
                pull.iter_mut().zip(genes.standard.row(gene)).for_each(|(pull, value)| *pull += weight * value);
                for &sample in &genes.missing[gene] {
                    precision[sample] -= weight * loading;
                    pull[sample] += weight * level;
                }
            }
            activity.variance = precision.iter().map(|own| 1.0 / (own + shared_precision)).collect();
            activity.mean =
                pull.iter().zip(&activity.variance).map(|(own, variance)| (own + shared_pull) * variance).collect();
        });
    }

    /// The moments of an activity over the samples in which a gene was measured.
    fn seen_by(&self, gene: usize, module: usize, total: Moments) -> Moments {
        self.genes.missing[gene].iter().fold(total, |seen, &sample| seen - self.modules[module].at(sample))
    }

    /// The best response of a gene to a module, and the sum of squares that it explains. Loadings are not negative, so
    /// that a module's genes rise and fall together.
    fn regress(&self, gene: usize, module: usize, total: Moments) -> (Response, f64) {
        let seen = self.seen_by(gene, module, total);
        let product = grn_core::simd::dot(self.genes.standard.row(gene), &self.modules[module].mean).max(0.0);
        let loading = product / (seen.squares - seen.sum * seen.sum / seen.count).max(1e-9);
        let noise = (1.0 - loading * product / seen.count).max(LEAST_NOISE);
        (Response { level: -loading * seen.sum / seen.count, loading, noise }, loading * product)
    }

    /// A gene's expected log likelihood, over that in no module.
    fn gain(&self, gene: usize, explained: f64) -> f64 {
        let count = self.genes.count(gene);
        let left = 1.0 - explained / count;
        let noise = left.max(LEAST_NOISE);
        -count / 2.0 * (noise.ln() + left / noise - 1.0)
    }
}

impl Score for Activities<'_> {
    fn evidence(&self, module: usize, _members: &[usize]) -> Evidence {
        Evidence::new(PRIOR, self.modules[module].moments())
    }

    fn reassign(&mut self, network: &mut Network, graph: &mut Graph) {
        self.fit_responses(network);
        self.infer(network);
        let is_alive: Vec<bool> = network.members().iter().map(|members| !members.is_empty()).collect();
        let closed: Vec<Option<Vec<bool>>> = (0..self.genes.len())
            .into_par_iter()
            .map(|gene| graph.is_tested(gene).then(|| graph.closed_to(gene)))
            .collect();
        let choices =
            self.choices(|gene, module| is_alive[module] && closed[gene].as_ref().is_none_or(|closed| !closed[module]));
        for (gene, [(best, _), _]) in choices.into_iter().enumerate() {
            // Two moves that are each legal can close a cycle together.
            if best != network.module_of[gene] && best.is_none_or(|module| !graph.closed_to(gene)[module]) {
                graph.move_gene(network, gene, best);
            }
        }
        self.fit_responses(network);
    }

    fn objective(&self, network: &Network) -> f64 {
        let module = |(module, members): (usize, Vec<usize>)| {
            let (activity, total) = (&self.modules[module], self.modules[module].total());
            let genes: f64 =
                members.iter().map(|&gene| self.gain(gene, self.regress(gene, module, total).1) - self.charge).sum();
            if members.is_empty() { 0.0 } else { genes + activity.bound(&network.trees[module]) }
        };
        self.genes.null_score()
            + network.members().into_par_iter().enumerate().map(module).collect::<Vec<f64>>().iter().sum::<f64>()
    }

    fn response(&self, gene: usize) -> Response {
        self.responses[gene]
    }
}
