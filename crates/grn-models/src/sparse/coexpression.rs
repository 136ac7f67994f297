//! The evidence for an edge where hidden causes dominate: how much better a regulator goes with a target than others do.
//!
//! A sparse regression would give each hidden programme, whole, to the regulator that tracks it best. Here the leading
//! directions are toned down, and a heavily penalised ridge regression lets similar regulators share a target:
//!
//! ```text
//! x[g] = the unit vector along V[g, ..] S^POWER,    weights[.., t] = (A'A + PENALTY I)^-1 A' x[t]
//! ```
//!
//! where U S V' is the SVD of the standardised genes, and the columns of A are the x of the regulators.

use faer::Mat;
use grn_core::linalg::{Cholesky, par_product, product, scale_rows, scaled_identity, unit_columns};
use grn_core::spectrum::Spectrum;
use grn_core::stats::{Scale, median, ranks, skewness, two_sided_p};
use grn_core::{Dataset, FitError};
use rayon::prelude::*;

use super::levels::{Levels, is_mostly_seen};

/// This and the next three were chosen on the nine real data sets of `configs/suites/real.toml`.
const POWER: f64 = 0.5;
pub const PENALTY: f64 = 8.0;
/// A regulator that falls as its target rises is less often a true one, and counts this much.
const NEGATIVE: f64 = 0.5;
/// An abundant regulator is more often a true one. This is the bonus for one standard deviation of rank.
const ABUNDANCE: f64 = 0.35;
/// A target's own mean and spread are shrunk towards the overall ones, as if by so many more regulators.
const PSEUDO_REGULATORS: f64 = 20.0;
/// The variance of a dependent pair's Z score. A broad guess: it sets probabilities, and no rank.
const DEPENDENT_VARIANCE: f64 = 16.0;
/// The share of dependent pairs is judged from those beyond this Z, where chance gives few.
const CLEAR_Z: f64 = 4.0;
const BLOCK: usize = 128;

pub struct Coexpression {
    regulators: usize,
    /// Targets x regulators.
    weights: Vec<f32>,
    /// The root mean square weight. Most pairs are unrelated, so it is a little more than what chance gives.
    chance: f64,
    /// Of the strengths: over all pairs, and within each target.
    overall: Scale,
    within: Vec<Scale>,
    /// For each regulator, its standardised abundance.
    abundance: Vec<f64>,
    /// For each target and each regulator, the skewness that comes of being seen in few samples, over N^(1/4).
    target_rarity: Vec<f64>,
    regulator_rarity: Vec<f64>,
    prior_log_odds: f64,
}

impl Coexpression {
    /// `spectrum` is that of the targets, each scaled to unit length.
    pub fn new(data: &Dataset, levels: &Levels, spectrum: Spectrum) -> Result<Self, FitError> {
        let (regulators, weights) = (levels.regulators.len(), ridge_weights(levels, &spectrum)?);
        let squares: f64 = weights.iter().map(|&weight| f64::from(weight).powi(2)).sum();
        let chance = (squares / weights.len() as f64).max(f64::MIN_POSITIVE).sqrt();
        let (overall, within) = scales(&weights, regulators, chance);
        let rarity = |row: usize| rarity(data.regulator_values(row));
        let mut this = Self {
            regulators,
            weights,
            chance,
            overall,
            within,
            abundance: abundance(data, &levels.regulators),
            target_rarity: (0..data.genes().len()).into_par_iter().map(rarity).collect(),
            regulator_rarity: levels.regulators.iter().copied().map(rarity).collect(),
            prior_log_odds: 0.0,
        };
        this.prior_log_odds = this.dependent_share().ln();
        Ok(this)
    }

    /// The ridge weight of the regulator in this place.
    pub fn weight(&self, target: usize, regulator: usize) -> f64 {
        self.weights[target * self.regulators + regulator].into()
    }

    /// The log odds that a pair depends on each other more than unrelated genes do.
    pub fn log_odds(&self, target: usize, regulator: usize) -> f64 {
        let z = self.z(target, regulator);
        self.prior_log_odds + (z * z.abs() * (1.0 - 1.0 / DEPENDENT_VARIANCE) - DEPENDENT_VARIANCE.ln()) / 2.0
    }

    /// An edge's standing on the scale of a standard normal value, which is never the higher of the two.
    #[inline]
    fn z(&self, target: usize, regulator: usize) -> f64 {
        unskewed(self.standing(target, regulator), self.target_rarity[target] * self.regulator_rarity[regulator])
    }

    /// The mean of an edge's standing among all pairs and among its target's.
    #[inline]
    fn standing(&self, target: usize, regulator: usize) -> f64 {
        let strength = strength(self.weight(target, regulator) / self.chance);
        let as_if_usual = self.overall.restore(self.within[target].standardise(strength));
        strength.midpoint(as_if_usual) + ABUNDANCE * self.overall.sd * self.abundance[regulator]
    }

    /// The excess of clear pairs over what chance gives, as a share of those that dependence would give.
    fn dependent_share(&self) -> f64 {
        let is_clear =
            |target, regulator| self.standing(target, regulator) > CLEAR_Z && self.z(target, regulator) > CLEAR_Z;
        let clear_in = |target: usize| (0..self.regulators).filter(|&regulator| is_clear(target, regulator)).count();
        let clear: usize = (0..self.within.len()).into_par_iter().map(clear_in).sum();
        let pairs = self.weights.len() as f64;
        let excess = clear as f64 / pairs - two_sided_p(CLEAR_Z);
        (excess / two_sided_p(CLEAR_Z / DEPENDENT_VARIANCE.sqrt())).clamp(pairs.recip().min(0.5), 0.5)
    }
}

#[inline]
fn strength(z: f64) -> f64 {
    if z > 0.0 { z } else { -NEGATIVE * z }
}

/// The standard normal value that is as rare as `z` is under this skewness (Wilson and Hilferty). Two genes that are
/// seen in three cells each correlate strongly whenever they share one.
#[inline]
pub fn unskewed(z: f64, skewness: f64) -> f64 {
    if skewness > 0.0 && z > 0.0 { 6.0 / skewness * ((1.0 + skewness * z / 2.0).cbrt() - 1.0) } else { z }
}

/// Targets x regulators. A gene is no regulator of itself.
fn ridge_weights(levels: &Levels, Spectrum { squares, scores, axes }: &Spectrum) -> Result<Vec<f32>, FitError> {
    let powers = |exponent: f64| squares.iter().map(|square| square.powf(exponent / 2.0)).collect::<Vec<_>>();
    let coordinates = par_product(scores.transpose(), levels.measured.matrix());
    let regulators = unit_columns(scale_rows(coordinates.as_ref(), &powers(POWER - 2.0)));
    let gram = par_product(regulators.as_ref(), regulators.transpose()) + scaled_identity(squares.len(), PENALTY);
    let solved: Mat<f64> = par_product(Cholesky::new(gram.as_ref())?.inverse().as_ref(), regulators.as_ref());

    let (count, stretch) = (levels.regulators.len(), powers(POWER));
    let mut weights = vec![0.0; levels.targets.len() * count];
    weights.par_chunks_mut(BLOCK * count).enumerate().for_each(|(block, weights)| {
        let (first, length) = (block * BLOCK, weights.len() / count);
        let targets = unit_columns(scale_rows(axes.subrows(first, length).transpose(), &stretch));
        let mut found = product(solved.transpose(), targets.as_ref());
        for (offset, weights) in weights.chunks_mut(count).enumerate() {
            let found = found.col_as_slice_mut(offset);
            // Without the target itself among the regulators, the others' weights are these over 1 - its own.
            let own =
                levels.regulators.binary_search(&(first + offset)).map_or(0.0, |own| std::mem::take(&mut found[own]));
            weights.iter_mut().zip(found).for_each(|(weight, found)| *weight = (*found / (1.0 - own)) as f32);
        }
    });
    Ok(weights)
}

/// The scale of the strengths over all pairs, and within each target.
fn scales(weights: &[f32], regulators: usize, chance: f64) -> (Scale, Vec<Scale>) {
    let sums_of = |own: &[f32]| {
        let strengths = own.iter().map(|&weight| strength(f64::from(weight) / chance));
        strengths.fold([0.0; 2], |[sum, squares], strength| [sum + strength, squares + strength * strength])
    };
    let scale = |[sum, squares]: [f64; 2], count: f64| Scale {
        mean: sum / count,
        sd: (squares / count - (sum / count).powi(2)).max(f64::EPSILON).sqrt(),
    };
    let sums: Vec<[f64; 2]> = weights.par_chunks(regulators).map(sums_of).collect();
    let means = [0, 1].map(|moment| sums.iter().map(|own| own[moment]).sum::<f64>() / weights.len() as f64);
    let shrunk = |own: &[f64; 2]| {
        scale(
            [0, 1].map(|moment| own[moment] + PSEUDO_REGULATORS * means[moment]),
            regulators as f64 + PSEUDO_REGULATORS,
        )
    };
    (scale(means, 1.0), sums.iter().map(shrunk).collect())
}

/// The standardised rank of each regulator's mean level. It fades where genes hardly differ in level, as in ratios.
fn abundance(data: &Dataset, regulators: &[usize]) -> Vec<f64> {
    let (means, variances): (Vec<f64>, Vec<f64>) =
        data.expression.rows().map(Scale::of).map(|scale| (scale.mean, scale.sd.powi(2))).unzip();
    let centre = Scale::of(&means).mean;
    let between = means.iter().map(|mean| (mean - centre).powi(2)).sum::<f64>() / means.len() as f64;
    let share = between / (between + median(variances));
    // An extra regulator has units of its own, and so no rank.
    let ranks = ranks(&regulators.iter().map(|&row| means.get(row).copied().unwrap_or(f64::NAN)).collect::<Vec<_>>());
    let scale = Scale::of(&ranks);
    ranks.iter().map(|&rank| share * scale.standardise_or_zero(rank)).collect()
}

/// The skewness of a gene that most samples do not show, over N^(1/4). The product of two is the skewness of their
/// correlation by chance.
fn rarity(values: &[f64]) -> f64 {
    if is_mostly_seen(values) { 0.0 } else { skewness(values).max(0.0) / (values.len() as f64).powf(0.25) }
}
