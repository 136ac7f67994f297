//! The empirical Bayes cousin of the model, after Rau, Jaffrezic, Foulley and Doerge (2010).

use grn_core::{Learner, LearnerConfig, Predictor, SettingError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Config;
use super::learner::Variant;

/// ebdbNet's method: `beal`'s model with point estimates of the states, and Z scores of the direct effects alone.
///
/// Unlike ebdbNet, it has an intercept, does not depend on units, fits all series in one set of hidden coordinates, and
/// takes missing values and series of unequal length.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct EbdbnConfig {
    /// The same settings as `beal`.
    #[serde(flatten)]
    pub model: Config,
}

impl LearnerConfig for EbdbnConfig {
    const KIND: &'static str = "ebdbn";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        self.model.learner(Variant::Ebdbn)
    }

    fn load(json: &str) -> Result<Box<dyn Predictor>, String> {
        Config::load(json)
    }
}
