//! Hidden causes, such as a batch, a donor or the rate of growth, move many genes at once. A regression is not sparse,
//! nor its evidence right, until they are toned down.

use std::ops::Range;

use faer::Mat;
use grn_core::linalg::{add_product, product, scale_columns, select_columns, unit_columns};
use grn_core::spectrum::Spectrum;
use grn_core::stats::median;

use super::independence::along;

/// The median of a squared standard normal value.
const MEDIAN_SQUARE: f64 = 0.455;
/// Enough genes to tell the median correlation from.
const SAMPLED_GENES: usize = 300;
/// Among fewer genes, a hidden cause cannot be told from a regulator.
const FEWEST_GENES: usize = 20;
/// The inflation over which shrinking goes from none to full. Chosen on independent genes in batches or from donors,
/// and on the suite `dream4`.
const INFLATED: Range<f64> = 1.5..2.3;
/// The factors may be regulators. Shrinking fades as a gene's best regulator comes to explain this share of what they do.
/// Chosen on the same independent genes, and on `hill` simulations with a few regulators.
const EXPLAINED: Range<f64> = 0.67..0.77;
/// Keeps the gain of a gene that is fitted exactly finite.
const MOST_VARIANCE: f64 = 0.99;
/// Up to this many factors may be all that there is to remove: they are if the inflation falls below `CALM` without them.
const FEW: usize = 3;
const CALM: f64 = 1.3;
/// At most this share of the directions is shrunk.
const MOST_LEADING: f64 = 0.25;

/// Whitened genes, each a column of unit length, with their spectrum and their degrees of freedom.
pub struct Genes<'a> {
    pub values: &'a Mat<f64>,
    pub spectrum: &'a Spectrum,
    pub freedom: f64,
}

/// Shrinks the leading directions among the rows.
pub struct Factors {
    /// Rows x factors. The transform is I - F F'.
    directions: Mat<f64>,
}

impl Factors {
    pub fn learn(genes: &Genes, regulators: &[usize], has_series: bool) -> Self {
        let Genes { values, spectrum, freedom } = *genes;
        let picked: Vec<usize> = (0..values.ncols()).step_by(values.ncols().div_ceil(SAMPLED_GENES)).collect();
        let sampled = select_columns(values, &picked);
        let (leading, usual) = leading(&spectrum.squares, values.ncols() as f64, freedom);
        let shrinking = |factors: usize, strength: f64| {
            let mut directions = spectrum.scores.subcols(0, factors).to_owned();
            let removed = |square: &f64| 1.0 - (usual / square).min(1.0).powf(strength / 2.0);
            scale_columns(&mut directions, spectrum.squares.iter().map(|square| (removed(square) / square).sqrt()));
            Self { directions }
        };
        let inflated = along(INFLATED, inflation(&sampled, freedom));
        if inflated == 0.0 || leading == 0 || values.ncols() < FEWEST_GENES {
            return Self::none();
        }
        let explained = gain_of_regulators(genes, &picked, regulators) / gain_of_factors(genes, &picked, leading);
        let hidden = 1.0 - along(EXPLAINED, explained);
        if hidden == 0.0 {
            return Self::none();
        }
        let is_enough = |few: &Self| {
            let mut rest = sampled.clone();
            few.remove(&mut rest);
            inflation(&unit_columns(rest), freedom) < CALM
        };
        let few = (1..=leading.min(FEW)).map(|factors| shrinking(factors, hidden)).find(is_enough);
        // In series, whitening has taken out what stays with a series. Many factors that are left are stimuli and
        // their waves through the network, which the sampler explains.
        few.unwrap_or_else(|| shrinking(if has_series { 0 } else { leading }, inflated * hidden))
    }

    pub fn none() -> Self {
        Self { directions: Mat::new() }
    }

    pub fn count(&self) -> usize {
        self.directions.ncols()
    }

    pub fn remove(&self, columns: &mut Mat<f64>) {
        if self.count() > 0 {
            let scores = product(self.directions.transpose(), columns.as_ref());
            add_product(columns.as_mut(), -1.0, self.directions.as_ref(), scores.as_ref());
        }
    }
}

/// The median squared correlation of two genes, over that of independent ones. A regulator's targets are too few to
/// raise it much; a cause that moves most genes does.
fn inflation(genes: &Mat<f64>, freedom: f64) -> f64 {
    let correlations = &product(genes.transpose(), genes.as_ref());
    let squares = (0..genes.ncols()).flat_map(|a| (0..a).map(move |b| correlations[(a, b)].powi(2)));
    median(squares) * freedom / MEDIAN_SQUARE
}

/// The number of eigenvalues that stand out from the rest, and the usual size of one of the rest. Those of independent
/// genes end at (1 + sqrt(genes / rows))^2 times their variance (Marchenko and Pastur).
fn leading(squares: &[f64], genes: f64, freedom: f64) -> (usize, f64) {
    let most = (squares.len() as f64 * MOST_LEADING) as usize;
    let (edge, centre) = ((1.0 + (genes / freedom).sqrt()).powi(2), 1.0 + genes / freedom);
    let (mut leading, mut left) = (0, 1.0);
    while leading < most && squares[leading] > edge * left {
        left -= squares[leading] / genes;
        leading += 1;
    }
    (leading, centre * left.max(0.0))
}

/// The log likelihood that the `picked` genes gain by their best regulator, after a charge for the choice.
fn gain_of_regulators(genes: &Genes, picked: &[usize], regulators: &[usize]) -> f64 {
    let regulators = &regulators[..regulators.partition_point(|&row| row < genes.values.ncols())];
    let causes = select_columns(genes.values, regulators);
    let correlations = product(causes.transpose(), select_columns(genes.values, picked).as_ref());
    let of_gene = |(place, gene): (usize, &usize)| {
        let others =
            regulators.iter().zip(correlations.col_as_slice(place)).filter(|(regulator, _)| *regulator != gene);
        let best = others.map(|(_, correlation)| correlation * correlation).fold(0.0, f64::max);
        (gain(best, genes.freedom) - (regulators.len().max(1) as f64).ln()).max(0.0)
    };
    picked.iter().enumerate().map(of_gene).sum()
}

/// The same by the best number of factors, each made of the other genes, after a charge of 1 for each.
fn gain_of_factors(genes: &Genes, picked: &[usize], leading: usize) -> f64 {
    let (mut explained, mut best) = (vec![0.0; picked.len()], f64::MIN_POSITIVE);
    for (factor, &square) in genes.spectrum.squares.iter().enumerate().take(leading) {
        for (explained, &gene) in explained.iter_mut().zip(picked) {
            // The squared correlation of a gene with the factor's scores, less its own part in them.
            let own = genes.spectrum.axes[(gene, factor)].powi(2);
            *explained += own * (square - 1.0).max(0.0).powi(2) / (square * (1.0 - 2.0 * own) + own).max(f64::EPSILON);
        }
        best = best.max(explained.iter().map(|&share| gain(share, genes.freedom) - (factor + 1) as f64).sum());
    }
    best
}

/// The log likelihood that is gained by explaining this share of a gene's variance.
fn gain(share: f64, freedom: f64) -> f64 {
    -freedom / 2.0 * (-share.min(MOST_VARIANCE)).ln_1p()
}
