//! One kernel ridge regression for all regulators, from a gene's vector to whether it is a known target:
//!
//! ```text
//! score[r, g] = share[r] + weights[.., r] . k(g),    A = K K' + PENALTY M,    weights = A^-1 K (known - share)'
//! ```
//!
//! k(g) is the kernel between g and some landmark examples, K has it for every example, and M for every landmark. While
//! all examples are landmarks this is exact. Past that, time grows with the examples and not with their cube (Nystroem).

use faer::Mat;
use grn_core::FitError;
use grn_core::linalg::{Cholesky, add_product, par_product, product, scale_columns, scaled_identity, select_columns};

use super::examples::Examples;

pub const PENALTY: f64 = 1.5;
pub const MOST_LANDMARKS: usize = 1500;
/// The weights pay this for their own squares too, since copies of a gene would leave them undetermined.
const PLAIN_PENALTY: f64 = 1e-4;
const BLOCK: usize = 1024;

pub struct Ridge<'a> {
    vectors: &'a Mat<f64>,
    examples: &'a Examples,
    landmarks: Mat<f64>,
    /// L^-1, where A = L L'.
    inverse_root: Mat<f64>,
    /// Landmarks x regulators.
    weights: Mat<f64>,
}

impl<'a> Ridge<'a> {
    pub fn fit(vectors: &'a Mat<f64>, examples: &'a Examples) -> Result<Self, FitError> {
        let (genes, regulators) = (&examples.genes, examples.counts.len());
        let count = genes.len().min(MOST_LANDMARKS);
        let spread: Vec<usize> = (0..count).map(|place| genes[place * genes.len() / count]).collect();
        let landmarks = select_columns(vectors, &spread);
        let mut gram = kernel(&landmarks, &landmarks) * PENALTY + scaled_identity(count, PLAIN_PENALTY);
        let mut products = Mat::zeros(count, regulators);
        for block in genes.chunks(BLOCK) {
            let features = kernel(&landmarks, &select_columns(vectors, block));
            gram += par_product(features.as_ref(), features.transpose());
            let centred = Mat::from_fn(block.len(), regulators, |row, place| {
                f64::from(examples.is_known(block[row], place)) - examples.share(place)
            });
            products += par_product(features.as_ref(), centred.as_ref());
        }
        let inverse_root = Cholesky::new(gram.as_ref())?.inverse_root;
        let halfway = par_product(inverse_root.as_ref(), products.as_ref());
        let weights = par_product(inverse_root.transpose(), halfway.as_ref());
        Ok(Self { vectors, examples, landmarks, inverse_root, weights })
    }

    /// Regulators x genes, for genes that are no examples.
    pub fn scores(&self, genes: &[usize]) -> Mat<f64> {
        self.scores_of(&self.features(genes))
    }

    /// The scores that a cluster's genes would get if each alone, and if all together, had not been among the examples.
    /// The errors of those that are left out would be (I - H)^-1 times what they are, where H = k' A^-1 k among them.
    pub fn scores_without(&self, cluster: &[usize]) -> Result<[Mat<f64>; 2], FitError> {
        let features = self.features(cluster);
        let whitened = product(self.inverse_root.as_ref(), features.as_ref());
        let mut remainder = scaled_identity(cluster.len(), 1.0);
        add_product(remainder.as_mut(), -1.0, whitened.transpose(), whitened.as_ref());
        let is_known = |place: usize, column: usize| f64::from(self.examples.is_known(cluster[column], place));
        let known = Mat::from_fn(self.weights.ncols(), cluster.len(), is_known);
        let mut errors = &known - self.scores_of(&features);
        let together = product(errors.as_ref(), Cholesky::new(remainder.as_ref())?.inverse().as_ref());
        scale_columns(&mut errors, (0..cluster.len()).map(|gene| remainder[(gene, gene)].recip()));
        Ok([&known - errors, &known - together])
    }

    fn features(&self, genes: &[usize]) -> Mat<f64> {
        kernel(&self.landmarks, &select_columns(self.vectors, genes))
    }

    fn scores_of(&self, features: &Mat<f64>) -> Mat<f64> {
        let mut scores = Mat::from_fn(self.weights.ncols(), features.ncols(), |place, _| self.examples.share(place));
        add_product(scores.as_mut(), 1.0, self.weights.transpose(), features.as_ref());
        scores
    }
}

/// ((1 + c) / 2)^4 + c^2 for each cosine c. The square lets a repressed target learn from an activated one.
pub fn kernel(left: &Mat<f64>, right: &Mat<f64>) -> Mat<f64> {
    let mut cosines = par_product(left.transpose(), right.as_ref());
    for column in 0..cosines.ncols() {
        for cosine in cosines.col_as_slice_mut(column) {
            *cosine = cosine.midpoint(1.0).powi(4) + *cosine * *cosine;
        }
    }
    cosines
}
