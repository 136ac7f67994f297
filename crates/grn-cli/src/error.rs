use grn_core::{FitError, SettingError};

/// The result of a command.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a command did not finish.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] grn_io::Error),
    /// A setting among the arguments is wrong.
    #[error(transparent)]
    Usage(#[from] SettingError),
    /// The data do not suit, or a fit failed.
    #[error("{0}")]
    Failed(String),
    /// The user asked to stop.
    #[error("interrupted; earlier results are untouched")]
    Interrupted,
}

impl Error {
    /// For `map_err`: says what was being done when a fit or prediction failed.
    pub(crate) fn during(what: impl std::fmt::Display) -> impl Fn(FitError) -> Self {
        move |error| match error {
            FitError::Interrupted => Self::Interrupted,
            _ => Self::Failed(format!("{what}: {error}")),
        }
    }

    /// The exit status of the process.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::File(_) | Self::Failed(_) => 1,
            Self::Usage(_) => 2,
            Self::Interrupted => 130,
        }
    }
}
