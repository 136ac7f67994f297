//! The textbook score: every value of a leaf is an independent draw from its normal.

use faer::Mat;
use grn_core::stats::normal_log_density;

use super::genes::Genes;
use super::leaf::{Moments, NormalGamma};
use super::network::{Graph, Network};
use super::predictor::Response;
use super::scan::Evidence;
use super::search::Score;
use super::split::best_by;

const PRIOR: NormalGamma = NormalGamma { mean: 0.0, weight: 0.1, shape: 0.1, rate: 0.1 };

pub struct Pooled<'a> {
    pub genes: &'a Genes,
    /// What a gene pays for joining a module.
    pub charge: f64,
}

/// The samples and the values of one leaf.
type Leaf = (Vec<usize>, Moments);

impl Pooled<'_> {
    fn moments(&self, gene: usize) -> Vec<Moments> {
        let mut moments: Vec<Moments> = self.genes.standard.row(gene).iter().copied().map(Moments::of).collect();
        self.genes.missing[gene].iter().for_each(|&sample| moments[sample] = Moments::default());
        moments
    }

    fn by_sample(&self, members: &[usize]) -> Vec<Moments> {
        let mut total = vec![Moments::default(); self.genes.samples()];
        for &gene in members {
            total.iter_mut().zip(self.moments(gene)).for_each(|(total, own)| *total = *total + own);
        }
        total
    }

    fn leaves(&self, network: &Network) -> Vec<Vec<Leaf>> {
        let modules = network.members().into_iter().zip(&network.trees).map(|(members, tree)| {
            let by_sample = self.by_sample(&members);
            tree.leaves().map(|leaf| (leaf.clone(), Moments::over(&by_sample, leaf))).collect()
        });
        modules.collect()
    }

    /// A gene's score in no module, plus the charge that it then saves.
    fn alone(&self, gene: usize) -> f64 {
        self.genes.count(gene) * normal_log_density(1.0, 1.0) + self.charge
    }

    /// The module whose leaves, as they are, give each gene the highest density.
    fn screen(&self, leaves: &[Vec<Leaf>]) -> Vec<Option<usize>> {
        let table = || Mat::zeros(self.genes.samples(), leaves.len());
        let (mut linear, mut quadratic, mut constant) = (table(), table(), table());
        for (module, (samples, moments)) in
            leaves.iter().enumerate().flat_map(|(module, leaves)| leaves.iter().map(move |leaf| (module, leaf)))
        {
            let posterior = PRIOR.posterior(*moments);
            let variance = posterior.predictive_variance();
            for &sample in samples {
                linear[(sample, module)] = posterior.mean / variance;
                quadratic[(sample, module)] = -0.5 / variance;
                constant[(sample, module)] = normal_log_density(posterior.mean, variance);
            }
        }
        let totals: Vec<f64> = constant.col_iter().map(|column| column.sum()).collect();
        self.genes.map_products(&linear, |gene, products| {
            let squares: Vec<f64> = self.genes.standard.row(gene).iter().map(|value| value * value).collect();
            let density = |module: usize| {
                let unseen: f64 = self.genes.missing[gene].iter().map(|&sample| constant[(sample, module)]).sum();
                (
                    module,
                    products[module] + grn_core::simd::dot(&squares, quadratic.col_as_slice(module)) + totals[module]
                        - unseen,
                )
            };
            let alive = (0..leaves.len()).filter(|&module| leaves[module].iter().any(|leaf| leaf.1.count > 0.0));
            best_by(alive.map(density), |found| found.1).filter(|found| found.1 > self.alone(gene)).map(|found| found.0)
        })
    }
}

impl Score for Pooled<'_> {
    fn evidence(&self, _module: usize, members: &[usize]) -> Evidence {
        Evidence::new(PRIOR, self.by_sample(members))
    }

    fn reassign(&mut self, network: &mut Network, graph: &mut Graph) {
        let mut leaves = self.leaves(network);
        // L is not additive over genes, so each move that the screen proposes is judged exactly, one at a time.
        for (gene, to) in self.screen(&leaves).into_iter().enumerate() {
            let from = network.module_of[gene];
            if to == from || to.is_some_and(|module| graph.closed_to(gene)[module]) {
                continue;
            }
            let own = self.moments(gene);
            let changed = |module: Option<usize>, change: fn(Moments, Moments) -> Moments| -> Vec<Moments> {
                module
                    .iter()
                    .flat_map(|&module| &leaves[module])
                    .map(|(samples, moments)| change(*moments, Moments::over(&own, samples)))
                    .collect()
            };
            let changes = [(from, changed(from, std::ops::Sub::sub), -1.0), (to, changed(to, std::ops::Add::add), 1.0)];
            let gain = |(module, new, sign): &(Option<usize>, Vec<Moments>, f64)| match module {
                Some(module) => {
                    leaves[*module].iter().zip(new).map(|(old, new)| PRIOR.score(*new) - PRIOR.score(old.1)).sum()
                }
                None => sign * self.alone(gene),
            };
            if changes.iter().map(gain).sum::<f64>() > 1e-9 {
                graph.move_gene(network, gene, to);
                for (module, new, _) in changes {
                    module
                        .into_iter()
                        .for_each(|module| leaves[module].iter_mut().zip(&new).for_each(|(leaf, new)| leaf.1 = *new));
                }
            }
        }
    }

    fn objective(&self, network: &Network) -> f64 {
        let modules: f64 = self.leaves(network).iter().flatten().map(|leaf| PRIOR.score(leaf.1)).sum();
        let others: f64 =
            (0..self.genes.len()).filter(|&gene| network.module_of[gene].is_none()).map(|gene| self.alone(gene)).sum();
        modules + others - self.charge * self.genes.len() as f64
    }

    fn response(&self, _gene: usize) -> Response {
        Response { level: 0.0, loading: 1.0, noise: 0.0 }
    }
}
