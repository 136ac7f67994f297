//! Starting points. None depends on the order of the genes.

use faer::Mat;
use grn_core::linalg::{product, row_dots, scale_rows};
use grn_core::spectrum::Spectrum;
use grn_core::{FitError, Stream};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::missing::Missing;
use super::posterior::{Point, Posterior};
use super::relevance::Relevance;
use super::states::States;
use super::steps::Steps;

/// States start out nearly certain, so that the first regressions can use them.
const FIRST_VARIANCE: f64 = 0.05;
/// At first, all inputs together may explain as much as the noise in a gene, and this many times less in a state.
const FEEDBACK_CAUTION: f64 = 10.0;

/// Restart 0 gives the states the principal components of the genes. Restart 1 lets the regulators explain what they
/// can first. Later ones take the components of a random weighting of the steps.
pub fn start<'a>(
    steps: &'a Steps,
    hidden: usize,
    restart: usize,
    mut stream: Stream,
) -> Result<Posterior<'a>, FitError> {
    let table = &steps.table;
    let mut outputs = table.outputs.clone();
    if restart % 2 == 1 {
        outputs -= at(steps, Mat::zeros(0, steps.count()))?.emission.times(table.inputs.as_ref());
    }
    let mut weighted = outputs.transpose().to_owned();
    if restart > 1 {
        let weights: Vec<f64> = (0..steps.count()).map(|_| stream.sample::<f64, _>(StandardNormal).exp()).collect();
        weighted = scale_rows(weighted.as_ref(), &weights);
    }
    let scores = product(loadings(&weighted, hidden)?.transpose(), outputs.as_ref());
    let unit = |squares: &f64| (steps.count() as f64 / squares.max(1e-12)).sqrt();
    let mut factors: Vec<f64> = row_dots(&scores, &scores).iter().map(unit).collect();
    // An eigenvector's sign is arbitrary; this one makes each state's largest value positive.
    for (factor, row) in factors.iter_mut().zip(scores.row_iter()) {
        *factor *= row.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).map_or(1.0, f64::signum);
    }
    at(steps, scale_rows(scores.as_ref(), &factors))
}

/// The leading principal axes of a steps x genes matrix. Those beyond its rank are zero.
fn loadings(values: &Mat<f64>, count: usize) -> Result<Mat<f64>, FitError> {
    let axes = if count == 0 { Mat::new() } else { Spectrum::of(values.as_ref())?.axes };
    Ok(Mat::from_fn(values.ncols(), count, |gene, axis| if axis < axes.ncols() { axes[(gene, axis)] } else { 0.0 }))
}

/// The posterior for states that end each step at `scores`.
fn at(steps: &Steps, scores: Mat<f64>) -> Result<Posterior<'_>, FitError> {
    let (hidden, regulators, inputs) = (scores.nrows(), steps.variables.regulators.len(), steps.variables.inputs());
    let mut means = Mat::zeros(hidden, steps.samples.len());
    for (step, &column) in steps.later.iter().enumerate() {
        means.col_mut(column).copy_from(scores.col(step));
    }
    let point = Point {
        states: States::independent(steps, means, FIRST_VARIANCE),
        missing: Missing::initial(steps),
        dynamics: Relevance::new(hidden, regulators, inputs, 1.0, FEEDBACK_CAUTION * inputs as f64),
        emission: Relevance::new(hidden, regulators, inputs, 1.0, inputs as f64),
    };
    Posterior::new(steps, point)
}
