/// Why there is no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    /// The data do not suit the method. The text gives the cause and the remedy.
    #[error("{0}")]
    Unsuitable(String),
    /// The computation broke down.
    #[error("the computation broke down: {0}")]
    Numerical(String),
    /// Something else went wrong, as the text says.
    #[error("{0}")]
    Other(String),
    /// A saved model contradicts itself.
    #[error("the model is damaged: {0}")]
    DamagedModel(String),
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// Parts of a data set that contradict themselves or each other.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

impl From<Invalid> for FitError {
    fn from(error: Invalid) -> Self {
        Self::Unsuitable(error.0)
    }
}

pub(crate) fn ensure(holds: bool, problem: impl FnOnce() -> String) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(problem())) }
}
