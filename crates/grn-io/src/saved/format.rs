//! The names and the version of the saved files.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The version of the saved formats.
pub const FORMAT_VERSION: u32 = 1;

/// The network.
pub const EDGES_FILE: &str = "edges.tsv";
/// The record in a job's folder.
pub const RECORD: &str = "run.json";
/// The model with its preparation.
pub const MODEL_FILE: &str = "model.json";
/// The activity of each regulon or module in each sample.
pub const ACTIVITIES_FILE: &str = "activities.tsv";
/// It takes their place where they are too many for a table.
pub const MANY_ACTIVITIES_FILE: &str = "activities.h5ad";
/// The report.
pub const REPORT_FILE: &str = "report.html";
/// What a report is drawn from, but for the edges and the expression values.
pub const FIT_FILE: &str = "fit.json";
/// The prepared values, gene after gene, in single precision.
pub const VALUES_FILE: &str = "prepared.f32";

/// Reads a JSON file of grn's that has a `format_version`.
pub(crate) fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u64,
    }
    let bytes = std::fs::read(path).map_err(Error::cannot("read", path))?;
    let Versioned { format_version } = serde_json::from_slice(&bytes).map_err(|cause| damaged(path, cause))?;
    if format_version > FORMAT_VERSION.into() {
        let problem = format!(
            "it has format version {format_version}, from a newer grn. This one reads up to {FORMAT_VERSION}: upgrade grn"
        );
        return Err(Error::new(path, problem));
    }
    serde_json::from_slice(&bytes).map_err(|cause| damaged(path, cause))
}

pub(crate) fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(path, format!("it is damaged, or grn did not write it ({cause}). Restore it, or fit again"))
}
