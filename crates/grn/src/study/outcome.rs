use crate::JobRecord;

/// How a job ended.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It was fitted now.
    Done(JobRecord),
    /// An earlier run had finished it.
    Reused(JobRecord),
    /// The learner does not suit the data, for this reason.
    Skipped(String),
    /// It failed, for this reason.
    Failed(String),
}

impl Outcome {
    /// The record of a job that has a result.
    pub fn record(&self) -> Option<&JobRecord> {
        match self {
            Self::Done(record) | Self::Reused(record) => Some(record),
            Self::Skipped(_) | Self::Failed(_) => None,
        }
    }
}
