//! `model.json`: a fitted model with its preparation.

use std::path::Path;

use grn_core::prepare::Preparation;
use grn_core::{Predictor, Registry};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Error, Result};

/// The version of the saved formats. Every earlier one must still load.
pub const FORMAT_VERSION: u32 = 1;

/// The name of the file.
pub const MODEL_FILE: &str = "model.json";

/// A model that is ready to predict.
pub struct Model {
    /// The kind of learner that made it.
    pub kind: String,
    /// How new data are prepared for it.
    pub preparation: Preparation,
    /// The model itself.
    pub predictor: Box<dyn Predictor>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    pub format_version: u32,
    pub kind: String,
    pub preparation: Preparation,
    pub model: Option<Box<RawValue>>,
}

impl Model {
    /// Loads a `model.json`, or the one in a job's folder.
    pub fn load(path: &Path, registry: &Registry) -> Result<Self> {
        let path = &if path.is_dir() { path.join(MODEL_FILE) } else { path.into() };
        let Saved { kind, preparation, model, .. } = read_versioned(path)?;
        let entry = registry.get(&kind).map_err(|error| Error::new(path, error.problem))?;
        let model =
            model.ok_or_else(|| Error::new(path, format!("`{kind}` gives a network, but no model that predicts")))?;
        let predictor = (entry.load)(model.get()).map_err(|cause| damaged(path, cause))?;
        Ok(Self { kind, preparation, predictor })
    }
}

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
