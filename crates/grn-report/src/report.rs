use grn_core::enrichment::Enriched;
use grn_core::{About, Dataset, Fit, Predictor};

/// A report looks at no more edges than this.
pub const REPORTED_EDGES: usize = 20_000;

/// All that a job's report is drawn from.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// What was read and fitted.
    pub about: &'a About,
    /// The prepared data.
    pub data: &'a Dataset,
    /// The result.
    pub fit: &'a Fit,
    /// Its model, if there is one.
    pub predictor: Option<&'a dyn Predictor>,
    /// The enrichment of its modules, if there are gene sets.
    pub enrichment: Option<&'a [Enriched]>,
}
