use grn_core::{FitError, Invalid, SettingError};

/// The result of any work.
pub type Result<T> = std::result::Result<T, Error>;

/// Why work did not finish.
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

impl From<Invalid> for Error {
    fn from(cause: Invalid) -> Self {
        Self::Failed(cause.0)
    }
}

impl Error {
    /// For `map_err`: says what was being done when a fit or prediction failed.
    pub(crate) fn during(what: impl std::fmt::Display) -> impl Fn(FitError) -> Self {
        move |error| match error {
            FitError::Interrupted => Self::Interrupted,
            _ => Self::Failed(format!("{what}: {error}")),
        }
    }

    /// The message, without the middle of a long one such as another program's output.
    pub fn brief(&self) -> String {
        const LAST_LINES: usize = 15;
        let text = self.to_string();
        let mut lines: Vec<&str> = text.lines().collect();
        if lines.len() > LAST_LINES + 2 {
            lines.splice(1..lines.len() - LAST_LINES, ["..."]);
        }
        lines.join("\n")
    }
}
