//! Edges from the posterior of CB + D.

use faer::Mat;
use grn_core::linalg::{add_product, product, row_dots};
use grn_core::stats::{false_discovery_q, two_sided_p};
use grn_core::{Edge, Edges};
use rayon::prelude::*;

use super::posterior::Posterior;

/// Targets are scored this many at a time, so that no genes x genes matrix is held.
const BLOCK: usize = 32;

/// Which edges count as selected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    /// Those with at least this |Z|.
    Z(f64),
    /// Those with at most this q.
    Fdr(f64),
}

/// The mean and variance of each entry of CB + D. A `place` is a position in the list of regulators.
///
/// Column j of B is N(b, s I) and independent of [C D], whose row i has covariance S times its noise variance v. So
/// the variance of entry (i, j) is s E|C\[i\]|² + v (b' S_CC b + 2 b' S_Cj + S_jj): two terms, each a product of a
/// number for the target and one for the regulator.
pub struct Effects<'a> {
    posterior: &'a Posterior<'a>,
    /// C', states x genes.
    loadings: Mat<f64>,
    /// B, states x regulators.
    feedback: Mat<f64>,
    by_target: Vec<[f64; 2]>,
    by_regulator: Vec<[f64; 2]>,
}

impl<'a> Effects<'a> {
    pub fn new(posterior: &'a Posterior<'a>) -> Self {
        let k = posterior.hidden();
        let columns = k..k + posterior.steps.variables.regulators.len();
        let (emission, feedback) = (posterior.emission.columns(0..k), posterior.dynamics.columns(columns.clone()));
        let covariance = posterior.emission.covariance_with_states(k);
        let trace: f64 = (0..k).map(|state| covariance[(state, state)]).sum();
        let targets = row_dots(&emission, &emission).into_iter().zip(posterior.noise_variances());

        let paired = product(feedback.transpose(), covariance.get(..k, ..)) + covariance.get(columns.clone(), ..) * 2.0;
        let through_states = row_dots(&paired, &feedback.transpose().to_owned());
        let (of_feedback, of_direct) = (posterior.dynamics.variances(), posterior.emission.variances());
        Self {
            by_target: targets.map(|(square, noise)| [square + noise * trace, noise]).collect(),
            by_regulator: columns
                .zip(through_states)
                .map(|(at, more)| [of_feedback[at], of_direct[at] + more])
                .collect(),
            loadings: emission.transpose().to_owned(),
            posterior,
            feedback,
        }
    }

    /// The same for D alone.
    pub fn direct(posterior: &'a Posterior<'a>) -> Self {
        let mut effects = Self::new(posterior);
        effects.feedback.fill(0.0);
        let variances = posterior.emission.variances().split_off(posterior.hidden());
        effects.by_regulator.iter_mut().zip(variances).for_each(|(terms, variance)| *terms = [0.0, variance]);
        effects
    }

    /// The means for some targets (rows) and every regulator.
    pub fn means(&self, targets: std::ops::Range<usize>) -> Mat<f64> {
        let (k, regulators) = self.feedback.shape();
        let mut means = self.posterior.emission.block(targets.clone(), k..k + regulators);
        add_product(means.as_mut(), 1.0, self.loadings.get(.., targets).transpose(), self.feedback.as_ref());
        means
    }

    pub fn sd(&self, target: usize, place: usize) -> f64 {
        let (target, regulator) = (self.by_target[target], self.by_regulator[place]);
        (target[0] * regulator[0] + target[1] * regulator[1]).sqrt()
    }

    /// The edges by |Z|, with the columns `z`, `q`, `effect`, `direct` and `hidden`.
    pub fn edges(&self, selection: Selection) -> Edges {
        let (genes, regulators) = (self.by_target.len(), &self.posterior.steps.variables.regulators);
        let threshold = if let Selection::Z(threshold) = selection { threshold } else { f64::INFINITY };
        let mut edges = Edges::collect(genes.div_ceil(BLOCK), |block| {
            let targets = block * BLOCK..genes.min((block + 1) * BLOCK);
            let means = self.means(targets.clone());
            (0..regulators.len()).flat_map(move |place| {
                let (mut column, first) = ([0.0; BLOCK], targets.start);
                column[..targets.len()].copy_from_slice(means.col_as_slice(place));
                targets.clone().map(move |target| {
                    let z = column[target - first] / self.sd(target, place);
                    Edge { selected: z.abs() >= threshold, ..Edge::signed(regulators[place], target, z) }
                })
            })
        });
        let q = false_discovery_q(edges.ranked.par_iter().map(|edge| two_sided_p(edge.score)).collect(), edges.scored);
        if let Selection::Fdr(rate) = selection {
            edges.ranked.iter_mut().zip(&q).for_each(|(edge, &q)| edge.selected = q <= rate);
        }

        let place = |edge: &Edge| regulators.partition_point(|&gene| gene < edge.regulator);
        let z = |edge: &Edge| if edge.sign == grn_core::Sign::Minus { -edge.score } else { edge.score };
        let effect = |edge: &Edge| z(edge) * self.sd(edge.target, place(edge));
        let hidden = |edge: &Edge| {
            let pairs = self.loadings.col_as_slice(edge.target).iter().zip(self.feedback.col_as_slice(place(edge)));
            pairs.fold(0.0, |sum, (loading, feedback)| sum + loading * feedback)
        };
        edges.add_column("z", z);
        edges.columns.push(grn_core::EdgeColumn { name: "q".into(), values: q });
        edges.add_column("effect", effect);
        edges.add_column("direct", |edge| effect(edge) - hidden(edge));
        edges.add_column("hidden", hidden);
        edges
    }
}
