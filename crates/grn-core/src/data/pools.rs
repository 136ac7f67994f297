use std::sync::Arc;

use crate::StreamedProfiles;

/// The cells behind samples that are pools, for a learner that can use what pooling averages out.
#[derive(Clone, Debug)]
pub struct Pools {
    /// The cells as they were read. Their genes are in the order of their names, and include those of the data set.
    pub cells: StreamedProfiles,
    /// The number of their values that are not zero.
    pub entries: usize,
    /// Whether their values are counts or the like, rather than logarithms.
    pub are_unlogged: bool,
    /// The cells of each pool, in an order that is as good as random.
    pub members: Arc<[Vec<usize>]>,
    /// The pool that each sample is. A resample may have one several times, or not at all.
    pub of_samples: Vec<usize>,
}

impl Pools {
    pub(super) fn select(&self, samples: &[usize]) -> Self {
        Self { of_samples: samples.iter().map(|&sample| self.of_samples[sample]).collect(), ..self.clone() }
    }
}

impl PartialEq for Pools {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.members, &other.members) && self.of_samples == other.of_samples
    }
}
