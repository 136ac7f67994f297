use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// A problem with a file: where it is, and what to do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Error {
    /// The file or folder.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The cause and the remedy.
    pub problem: String,
}

impl Error {
    /// A problem with a file as a whole.
    pub fn new(path: &Path, problem: impl Display) -> Self {
        Self { path: path.into(), line: None, problem: problem.to_string() }
    }

    /// A problem on one line.
    pub fn at(path: &Path, line: usize, problem: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, problem) }
    }

    /// For `map_err`: says what could not be done to `path`.
    pub fn cannot<E: Display>(verb: &str, path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::new(path, format!("cannot {verb} it: {cause}"))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.path.display(), self.problem),
            None => write!(f, "{}: {}", self.path.display(), self.problem),
        }
    }
}
