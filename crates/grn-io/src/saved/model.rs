//! `model.json`: a fitted model with its preparation.

use std::path::Path;

use grn_core::activity::ActivityModel;
use grn_core::prepare::Preparation;
use grn_core::{Predictor, Registry};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::format::{MODEL_FILE, damaged, read_versioned};
use crate::{Error, Result};

/// A model that is ready for new data.
pub struct Model {
    /// The kind of learner that made it.
    pub kind: String,
    /// How new data are prepared for it.
    pub preparation: Preparation,
    /// What predicts expression, if the learner has such a model.
    pub predictor: Option<Box<dyn Predictor>>,
    /// What gives activities, if it found regulons or modules.
    pub activities: Option<ActivityModel>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    pub format_version: u32,
    pub kind: String,
    pub preparation: Preparation,
    pub model: Option<Box<RawValue>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub activities: Option<ActivityModel>,
}

impl Model {
    /// Loads all but the predictor from a job's folder, whichever learner made it.
    pub fn without_predictor(folder: &Path) -> Result<Self> {
        let Saved { kind, preparation, activities, .. } = read_versioned(&folder.join(MODEL_FILE))?;
        Ok(Self { kind, preparation, predictor: None, activities })
    }

    /// Loads a `model.json`, or the one in a job's folder.
    pub fn load(path: &Path, registry: &Registry) -> Result<Self> {
        let path = &if path.is_dir() { path.join(MODEL_FILE) } else { path.into() };
        let Saved { kind, preparation, model, activities, .. } = read_versioned(path)?;
        let load = |model: Box<RawValue>| {
            let entry = registry.get(&kind).map_err(|error| Error::new(path, error.problem))?;
            (entry.load)(model.get()).map_err(|cause| damaged(path, cause))
        };
        Ok(Self { predictor: model.map(load).transpose()?, kind, preparation, activities })
    }
}
