use grn_core::activity::Digest;
use grn_core::enrichment::Enriched;
use grn_core::prepare::Reason;
use grn_core::{About, Dataset, Fit, Pathway, Predictor, Signatures};

use crate::Provenance;

/// Beyond this many of the best edges, a report looks only at the selected ones.
pub const REPORTED_EDGES: usize = 30_000;

/// All that a job's report is drawn from.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// What was read and fitted.
    pub about: &'a About,
    /// With which files and settings.
    pub provenance: &'a Provenance,
    /// The genes that preparation left out.
    pub left_out: &'a [(String, Reason)],
    /// The prepared data.
    pub data: &'a Dataset,
    /// The result.
    pub fit: &'a Fit,
    /// Its model, if there is one.
    pub predictor: Option<&'a dyn Predictor>,
    /// Its regulons or modules, if activities were measured.
    pub signatures: Option<&'a Signatures>,
    /// Those activities.
    pub digest: Option<&'a Digest>,
    /// The gene sets.
    pub sets: &'a [Pathway],
    /// The enrichment of its modules in them.
    pub enrichment: Option<&'a [Enriched]>,
}
