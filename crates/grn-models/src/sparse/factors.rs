//! Real compendia are not sparse until the hidden factors that thousands of genes share are toned down.

use faer::Mat;
use grn_core::FitError;
use grn_core::linalg::{add_product, product};

use grn_core::spectrum::Spectrum;

/// At most, a singular value is raised to the power 1 - 2 * this. Chosen on the B. subtilis compendium.
const STRENGTH: f64 = 0.33;
/// Among this many genes or fewer, a leading direction is more likely one regulator's work, and is left alone.
const FEW_GENES: f64 = 150.0;

/// Shrinks the leading directions among the rows.
pub struct Factors {
    /// Rows x factors. The transform is I - F F'.
    directions: Option<Mat<f64>>,
    /// How many independent rows one row is worth, from 0 to 1.
    pub independence: f64,
}

impl Factors {
    /// Learns them from whitened genes, one in each column.
    pub fn learn(mut genes: Mat<f64>) -> Result<Self, FitError> {
        genes.col_iter_mut().for_each(|mut gene| gene /= faer::Scale(gene.as_ref().norm_l2().max(1e-9)));
        let Spectrum { squares, scores, .. } = Spectrum::of(genes.as_ref())?;
        let (rows, count) = (genes.nrows() as f64, genes.ncols() as f64);
        // An eigenvalue is the number of genes that a direction is worth.
        let chance = (1.0 + (count / rows).sqrt()).powi(2);
        let expected = count * (1.0 + (count - 1.0) / rows);
        let independence = (expected / squares.iter().map(|square| square * square).sum::<f64>()).min(1.0);
        let floor = (chance * independence).max(1.0);
        let strength = STRENGTH * (1.0 - FEW_GENES / count).max(0.0) * (1.0 - independence);
        let leading = squares.iter().take_while(|&&square| square > floor).count();
        let weights: Vec<f64> =
            squares.iter().map(|square| ((1.0 - (floor / square).powf(strength)) / square).sqrt()).collect();
        let directions = (leading > 0 && strength > 0.0)
            .then(|| Mat::from_fn(genes.nrows(), leading, |row, factor| scores[(row, factor)] * weights[factor]));
        Ok(Self { directions, independence })
    }

    pub fn remove(&self, columns: &mut Mat<f64>) {
        if let Some(directions) = &self.directions {
            let scores = product(directions.transpose(), columns.as_ref());
            add_product(columns.as_mut(), -1.0, directions.as_ref(), scores.as_ref());
        }
    }
}
