//! Bayesian regression on uncertain states and inputs. Both equations of the model are one.

use faer::{Mat, MatRef};
use grn_core::linalg::{Cholesky, NotPositiveDefinite, add_product, product, row_dots, scale_rows};

use super::steps::Table;
use super::weights::Weights;

/// Outputs to explain by states and inputs. Matrices of means have a column for each step; the rest are sums over steps.
pub struct Regression<'a> {
    /// The inputs.
    pub table: &'a Table,
    pub states: &'a Mat<f64>,
    pub state_covariance: &'a Mat<f64>,
    pub outputs: &'a Mat<f64>,
    /// The expected sum of squares of each output.
    pub output_squares: &'a [f64],
    /// The covariance of outputs with states, unless they are independent.
    pub cross_covariance: Option<&'a Mat<f64>>,
    /// `outputs * inputs'`, if it is at hand.
    pub outputs_by_inputs: Option<&'a Mat<f64>>,
}

/// The best Gaussian posterior, with what the bound needs of it.
pub struct Solution {
    pub weights: Weights,
    /// For each output, the expected squared error plus the prior's penalty, at the mean.
    pub residuals: Vec<f64>,
    /// The log-determinant of the prior covariance less that of the posterior.
    pub contraction: f64,
}

impl Regression<'_> {
    /// Solves for a prior precision for each column, with one Cholesky factor of whichever size is smaller.
    pub fn solve(&self, precisions: &[f64]) -> Result<Solution, NotPositiveDefinite> {
        // The variance of a missing input acts as a further ridge.
        let mut ridge = precisions.to_vec();
        ridge[self.states.nrows()..].iter_mut().zip(&self.table.input_variances).for_each(|(sum, more)| *sum += more);
        let (weights, explained, log_det) = match &self.table.products {
            Some(products) => self.primal(&products.inputs, &ridge)?,
            None => self.dual(&ridge)?,
        };
        Ok(Solution {
            weights,
            residuals: self.output_squares.iter().zip(explained).map(|(total, explained)| total - explained).collect(),
            contraction: log_det - precisions.iter().map(|precision| precision.ln()).sum::<f64>(),
        })
    }

    /// The weights, the squares that they explain, and the log-determinant of their precision.
    fn primal(
        &self,
        input_products: &Mat<f64>,
        ridge: &[f64],
    ) -> Result<(Weights, Vec<f64>, f64), NotPositiveDefinite> {
        let (k, inputs) = (self.states.nrows(), self.table.inputs.as_ref());
        let mut precision = Mat::zeros(ridge.len(), ridge.len());
        precision.get_mut(..k, ..k).copy_from(self.state_covariance);
        add_product(precision.get_mut(..k, ..k), 1.0, self.states.as_ref(), self.states.transpose());
        add_product(precision.get_mut(k.., ..k), 1.0, inputs, self.states.transpose());
        precision.get_mut(k.., k..).copy_from(input_products);
        ridge.iter().enumerate().for_each(|(index, ridge)| precision[(index, index)] += ridge);

        let mut cross = Mat::zeros(self.outputs.nrows(), ridge.len());
        self.cross_covariance.inspect(|&covariance| cross.get_mut(.., ..k).copy_from(covariance));
        add_product(cross.get_mut(.., ..k), 1.0, self.outputs.as_ref(), self.states.transpose());
        match self.outputs_by_inputs {
            Some(known) => cross.get_mut(.., k..).copy_from(known),
            None => add_product(cross.get_mut(.., k..), 1.0, self.outputs.as_ref(), inputs.transpose()),
        }
        let factor = Cholesky::new(precision.as_ref())?;
        let covariance = factor.inverse();
        let mean = product(cross.as_ref(), covariance.as_ref());
        let explained = row_dots(&mean, &cross);
        Ok((Weights::Primal { mean, covariance }, explained, factor.log_det))
    }

    /// As [`Self::primal`], at a cost that is linear in the numbers of inputs and outputs.
    fn dual(&self, ridge: &[f64]) -> Result<(Weights, Vec<f64>, f64), NotPositiveDefinite> {
        // The states' covariance L L' has the effect of further steps, whose states are the columns of L.
        let (k, steps) = self.states.shape();
        let spread = Cholesky::new(self.state_covariance.as_ref())?;
        let mut design = Mat::zeros(ridge.len(), steps + k);
        design.get_mut(..k, ..steps).copy_from(self.states);
        design.get_mut(..k, steps..).copy_from(&spread.root);
        design.get_mut(k.., ..steps).copy_from(&self.table.inputs);
        let further = match self.cross_covariance {
            Some(covariance) => product(covariance.as_ref(), spread.inverse_root.transpose()),
            None => Mat::zeros(self.outputs.nrows(), k),
        };

        let prior: Vec<f64> = ridge.iter().map(|ridge| ridge.recip()).collect();
        let scaled = scale_rows(design.as_ref(), &prior);
        let mut kernel = Mat::identity(steps + k, steps + k);
        add_product(kernel.as_mut(), 1.0, design.transpose(), scaled.as_ref());
        let factor = Cholesky::new(kernel.as_ref())?;
        let whiten: MatRef<'_, f64> = factor.inverse_root.transpose();
        let mut left = product(self.outputs.as_ref(), whiten.get(..steps, ..));
        add_product(left.as_mut(), 1.0, further.as_ref(), whiten.get(steps.., ..));

        let [own, more, unexplained] = [self.outputs, &further, &left].map(|matrix| row_dots(matrix, matrix));
        let explained = (0..own.len()).map(|row| own[row] + more[row] - unexplained[row]).collect();
        let log_det = factor.log_det + ridge.iter().map(|ridge| ridge.ln()).sum::<f64>();
        Ok((Weights::Dual { left, right: product(scaled.as_ref(), whiten), prior }, explained, log_det))
    }
}
