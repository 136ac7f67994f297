//! `model.json`: a fitted model with its preparation.

use std::path::Path;

use grn_core::prepare::Preparation;
use grn_core::{Predictor, Registry};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::format::{MODEL_FILE, damaged, read_versioned};
use crate::{Error, Result};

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
