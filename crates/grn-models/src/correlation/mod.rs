//! Co-expression: the simplest baseline.

use faer::Mat;
use grn_core::stats::ranks;
use grn_core::{Dataset, Edges, Fit, FitError, Input, Learner, LearnerConfig, Needs, Profiles, Run, SettingError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::shared::pairs::from_products;
use grn_core::spectrum::Spectrum;

/// The correlation of two genes over all samples: plain, by rank, or shrunk partial.
///
/// It knows no direction and no time. As many edges are selected as there are genes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    /// The kind of correlation.
    pub method: Method,
}

/// The kind of correlation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Plain.
    #[default]
    #[serde(alias = "plain")]
    Pearson,
    /// Of ranks.
    #[serde(alias = "rank")]
    Spearman,
    /// Given all other genes, from the shrinkage estimate of Schaefer and Strimmer (2005).
    Partial,
}

impl LearnerConfig for Config {
    const KIND: &'static str = "correlation";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        Ok(Box::new(Correlation(self.method)))
    }
}

/// At 0 the correlation matrix may have no inverse. At 1 every score would be zero, and the ranking lost.
const LEAST_SHRINKAGE: f64 = 1e-4;
const MOST_SHRINKAGE: f64 = 0.999;

struct Correlation(Method);

impl Learner for Correlation {
    fn needs(&self) -> Needs {
        Needs { samples: 3, ..Needs::default() }
    }

    fn uses(&self) -> Vec<Input> {
        vec![Input::ExtraRegulators]
    }

    fn fit(&self, data: &Dataset, _run: &Run) -> Result<Fit, FitError> {
        let (all, samples) = (data.genes_and_extra(), data.samples().len());
        let (mut unit, _) = match self.0 {
            Method::Spearman => {
                Profiles::new(all.names().to_vec(), samples, all.rows().flat_map(ranks).collect()).standardised()
            }
            _ => all.standardised(),
        };
        for row in 0..unit.len() {
            let length = grn_core::simd::dot(unit.row(row), unit.row(row)).sqrt();
            unit.row_mut(row).iter_mut().for_each(|value| *value /= length);
        }
        let (regulators, genes) = (data.all_regulators(), data.genes().len());
        let edges = if self.0 == Method::Partial {
            partial(&unit, &regulators, genes)?
        } else {
            let left = unit.select(&regulators, &(0..samples).collect::<Vec<_>>());
            from_products(&regulators, left.matrix(), unit.matrix().subcols(0, genes), |_, _, correlation| correlation)
        };
        Ok(Fit::new(edges.with_top_selected(genes)))
    }
}

/// With R = V S^2 V', the inverse of s I + (1 - s) R is (I - V D V') / s, where D = (1 - s) S^2 / (s + (1 - s) S^2).
fn partial(unit: &Profiles, regulators: &[usize], genes: usize) -> Result<Edges, FitError> {
    let Spectrum { squares, axes, .. } = Spectrum::of(unit.matrix())?;
    let shrinkage = shrinkage(unit, &squares);
    let weights: Vec<f64> = squares
        .iter()
        .map(|square| (1.0 - shrinkage) * square)
        .map(|kept| (kept / (shrinkage + kept)).sqrt())
        .collect();
    let factors = Mat::from_fn(weights.len(), unit.len(), |axis, gene| axes[(gene, axis)] * weights[axis]);
    let roots: Vec<f64> = factors.col_iter().map(|factor| (1.0 - factor.squared_norm_l2()).sqrt()).collect();
    let left = grn_core::linalg::select_columns(&factors, regulators);
    Ok(from_products(regulators, left.as_ref(), factors.subcols(0, genes), |row, target, product| {
        product / (roots[regulators[row]] * roots[target])
    }))
}

/// The summed variance of the correlations over their summed squares, neither of which needs the pairs one by one.
fn shrinkage(unit: &Profiles, squares: &[f64]) -> f64 {
    let samples = unit.samples() as f64;
    let squared_correlations = squares.iter().map(|square| square * square).sum::<f64>() - unit.len() as f64;
    let squared_products: f64 = unit
        .matrix()
        .row_iter()
        .map(|sample| sample.squared_norm_l2().powi(2) - sample.iter().map(|value| value.powi(4)).sum::<f64>())
        .sum();
    let variance = (samples * squared_products - squared_correlations) / (samples - 1.0);
    (variance / squared_correlations.max(1e-12)).clamp(LEAST_SHRINKAGE, MOST_SHRINKAGE)
}

#[cfg(test)]
mod tests {
    use grn_core::Edge;
    use grn_core::linalg::Cholesky;
    use rand::RngExt;

    use super::*;

    #[test]
    fn equals_the_dense_formulas() {
        let mut stream = Run::new(1).stream("values", 0);
        for (genes, samples) in [(5, 30), (12, 8)] {
            let names = (0..genes).map(|gene| gene.to_string()).collect();
            let values = Profiles::from_fn(names, samples, |gene, sample| {
                stream.random::<f64>() + ((gene % 3 * sample) as f64).sin()
            });
            let (x, n) = (values.standardised().0, samples as f64);
            let r = x.matrix().transpose() * x.matrix() / n;
            let pairs = || (0..genes).flat_map(|i| (0..genes).filter(move |&j| j != i).map(move |j| (i, j)));
            let variance = |(i, j): (usize, usize)| {
                (0..samples).map(|k| (x.row(i)[k] * x.row(j)[k] - r[(i, j)]).powi(2)).sum::<f64>() / (n * (n - 1.0))
            };
            let s = pairs().map(variance).sum::<f64>() / pairs().map(|pair| r[pair].powi(2)).sum::<f64>();
            let shrunk = Mat::from_fn(genes, genes, |i, j| if i == j { 1.0 } else { (1.0 - s) * r[(i, j)] });
            let inverse = Cholesky::new(shrunk.as_ref()).unwrap().inverse();
            let partial =
                Mat::from_fn(genes, genes, |i, j| -inverse[(i, j)] / (inverse[(i, i)] * inverse[(j, j)]).sqrt());
            for (method, expected) in [(Method::Pearson, &r), (Method::Partial, &partial)] {
                for edge in
                    Correlation(method).fit(&Dataset::steady(values.clone()), &Run::new(1)).unwrap().edges.ranked
                {
                    let expected = Edge::signed(0, 0, expected[(edge.regulator, edge.target)]);
                    assert!((edge.score - expected.score).abs() < 1e-9 && edge.sign == expected.sign);
                }
            }
        }
    }

    #[test]
    fn ranks_see_any_monotone_relation() {
        let values = Profiles::from_fn(vec!["a".into(), "b".into()], 9, |gene, sample| {
            (sample as f64).powi(1 + 4 * gene as i32)
        });
        let fit = Correlation(Method::Spearman).fit(&Dataset::steady(values), &Run::new(1)).unwrap();
        assert!((fit.edges.ranked[0].score - 1.0).abs() < 1e-12);
    }
}
