//! Puts expression from another platform on the scale of a model's training data, gene by gene.

use rayon::prelude::*;

use super::{Preparation, Transform, Transformed};
use crate::stats::{Scale, median};
use crate::{FitError, Measurements};

/// Means and spreads of fewer samples are too uncertain to rescale by.
pub const FEWEST_RESCALED: usize = 10;
/// Among fewer genes, one strong response looks like another platform.
const FEWEST_GENES: usize = 20;
/// Scales differ if the median gene's mean has moved by this many standard deviations, beyond what the number of samples
/// explains, or if its spread has grown by this factor. A smaller spread may just be a cohort of one subtype. Other
/// conditions of the bacterial and yeast compendia moved by 0.3 at most; glioblastomas of another platform vary 1.9 times as much.
const LARGE_SHIFT: f64 = 1.0;
const LARGE_STRETCH: f64 = 1.6;

/// A transform for the new data, and the scale of each of the model's genes in them.
pub struct Rescaling {
    /// What is done to the new values first.
    pub transform: Transformed,
    /// A gene that is absent or constant keeps the spread that it had in training.
    pub scales: Vec<Scale>,
}

/// How the median gene of new data compares with the training data.
pub struct Mismatch {
    /// The distance of its mean, in standard deviations.
    pub shift: f64,
    /// The ratio of its standard deviations.
    pub stretch: f64,
}

impl Rescaling {
    /// `rows` has each of the model's genes in `new`.
    pub fn learn(preparation: &Preparation, new: &Measurements, rows: &[Option<usize>]) -> Result<Self, FitError> {
        let transform = Transform::Auto.learn(new)?;
        let own = scales_in(new, rows, transform).into_iter().zip(&preparation.scales);
        let scale = |(own, trained): (Option<(Scale, bool)>, &Scale)| match own {
            Some((scale, true)) => scale,
            Some((Scale { mean, .. }, false)) => Scale { mean, ..*trained },
            None => *trained,
        };
        Ok(Self { transform, scales: own.map(scale).collect() })
    }
}

impl Mismatch {
    /// None unless the scales clearly differ.
    pub fn find(preparation: &Preparation, new: &Measurements, rows: &[Option<usize>]) -> Option<Self> {
        let own = scales_in(new, rows, preparation.transform).into_iter().zip(&preparation.scales);
        let pairs: Vec<((Scale, bool), &Scale)> = own.filter_map(|(own, trained)| Some((own?, trained))).collect();
        let shift = median(pairs.iter().map(|((own, _), trained)| trained.standardise(own.mean).abs()));
        let stretch =
            median(pairs.iter().filter(|((_, varies), _)| *varies).map(|((own, _), trained)| own.sd / trained.sd));
        let samples = new.expression().samples();
        let is_shifted = shift > LARGE_SHIFT + 2.0 / (samples as f64).sqrt();
        let is_stretched = samples >= FEWEST_RESCALED && stretch > LARGE_STRETCH;
        (pairs.len() >= FEWEST_GENES && (is_shifted || is_stretched)).then_some(Self { shift, stretch })
    }
}

/// The scale of each row that has a value, and whether it varies.
fn scales_in(new: &Measurements, rows: &[Option<usize>], transform: Transformed) -> Vec<Option<(Scale, bool)>> {
    let factors = transform.factors(new);
    if let Some(cells) = new.streamed() {
        let scales = transform.scales(cells, &factors);
        let absent = (Scale { mean: 0.0, sd: 1.0 }, false);
        return rows.iter().map(|row| Some(scales[(*row)?].map_or(absent, |scale| (scale, true)))).collect();
    }
    let scale = |row: &Option<usize>| {
        let mut entries = new.expression().entries((*row)?);
        transform.apply_to_entries(&mut entries, &factors);
        (entries.missing() < entries.row_length()).then(|| (entries.scale(), entries.varies()))
    };
    rows.par_iter().map(scale).collect()
}
