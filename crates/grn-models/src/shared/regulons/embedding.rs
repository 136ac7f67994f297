//! Each gene as a unit vector, in which the few programmes that move all genes count little more than the rest:
//!
//! ```text
//! x[g] = the unit vector along V[g, ..] S / sqrt(S^2 + FLOOR median(S^2))
//! ```
//!
//! where U S V' is the SVD of the standardised genes.

use faer::Mat;
use grn_core::linalg::{par_product, scale_rows, unit_columns};
use grn_core::spectrum::Spectrum;
use grn_core::stats::{Scale, median};
use grn_core::{Dataset, FitError};

/// Directions that are this many times the median one, or weaker, are not stretched. They are mostly noise.
const FLOOR: f64 = 4.0;
/// Further directions of single cells add only noise.
const MOST_DIRECTIONS: usize = 300;

/// Directions x genes, and directions x regulators. A regulator that was not measured is zero.
pub struct Vectors {
    pub genes: Mat<f64>,
    pub regulators: Mat<f64>,
}

pub fn embed(data: &Dataset, regulators: &[usize]) -> Result<Vectors, FitError> {
    let Spectrum { squares, scores, axes } = Spectrum::of(data.expression.standardised().0.matrix())?;
    let kept = squares.len().min(MOST_DIRECTIONS);
    let floor = FLOOR * median(squares[..kept].iter().copied());
    let stretch: Vec<f64> = squares[..kept].iter().map(|square| (square / (square + floor)).sqrt()).collect();
    let genes = unit_columns(scale_rows(axes.subcols(0, kept).transpose(), &stretch));

    let mut measured = Mat::zeros(data.samples().len(), regulators.len());
    for (place, &regulator) in regulators.iter().enumerate() {
        let values = data.regulator_values(regulator);
        let scale = Scale::of(values);
        measured
            .col_as_slice_mut(place)
            .iter_mut()
            .zip(values)
            .for_each(|(to, &value)| *to = scale.standardise_or_zero(value));
    }
    // U S carries the square of a gene's own S, which these factors take off again.
    let factors: Vec<f64> = stretch.iter().zip(&squares).map(|(stretch, square)| stretch / square).collect();
    let coordinates = par_product(scores.subcols(0, kept).transpose(), measured.as_ref());
    Ok(Vectors { genes, regulators: unit_columns(scale_rows(coordinates.as_ref(), &factors)) })
}
