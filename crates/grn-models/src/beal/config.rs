//! The settings.

use grn_core::hankel::Hankel;
use grn_core::settings::{between, within};
use grn_core::stats::two_sided_z;
use grn_core::{Learner, LearnerConfig, Predictor, SettingError, load_predictor};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ascent::Limits;
use super::forecast::Forecaster;
use super::hidden::Hidden;
use super::learner::{Beal, Variant};
use super::network::Selection;

/// About 90% confidence, as in the paper.
const DEFAULT_Z: f64 = 1.69;

/// Linear state-space model with hidden factors, for time series (Beal et al. 2005).
///
/// A gene acts on another one step later, directly and through hidden states. Variational Bayes gives each such effect
/// a Z score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Config {
    /// The number of hidden states to start from: "hankel" (by singular values), "evidence" (by the lower bound) or a
    /// number, 0 included. The fit removes those that it does not need.
    pub hidden: Hidden,
    /// Fits from different starting points, run in parallel. The one with the highest bound is kept.
    pub restarts: usize,
    /// The most iterations of one fit.
    pub max_iterations: usize,
    /// A fit has converged when iterations raise the bound by less than this for each value of the data.
    pub tolerance: f64,
    /// Selects edges with at least this |Z|. It is 1.69 unless one of `z`, `confidence` and `fdr` is given.
    pub z: Option<f64>,
    /// Selects edges whose credible interval at this level, such as 0.99, excludes zero.
    pub confidence: Option<f64>,
    /// Selects edges at this false discovery rate, such as 0.05.
    pub fdr: Option<f64>,
    /// The lag of the Hankel matrix, for `hidden = "hankel"`.
    pub lag: usize,
    /// The share of the Hankel singular values that the states must explain, for `hidden = "hankel"`.
    pub cutoff: f64,
}

impl Default for Config {
    fn default() -> Self {
        let Hankel { lag, cutoff, .. } = Hankel::default();
        Self {
            hidden: Hidden::Hankel,
            restarts: 2,
            max_iterations: 1000,
            tolerance: 1e-5,
            z: None,
            confidence: None,
            fdr: None,
            lag,
            cutoff,
        }
    }
}

impl LearnerConfig for Config {
    const KIND: &'static str = "beal";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        self.learner(Variant::Beal)
    }

    fn load(json: &str) -> Result<Box<dyn Predictor>, String> {
        load_predictor::<Forecaster>(json)
    }
}

impl Config {
    pub(super) fn learner(self, variant: Variant) -> Result<Box<dyn Learner>, SettingError> {
        within("restarts", self.restarts, 1..=1000)?;
        within("max_iterations", self.max_iterations, 1..=1_000_000)?;
        within("tolerance", self.tolerance, 0.0..1.0)?;
        let hankel = Hankel { lag: self.lag, cutoff: self.cutoff, ..Hankel::default() };
        hankel.check()?;
        let limits = Limits { max_iterations: self.max_iterations, tolerance: self.tolerance };
        Ok(Box::new(Beal {
            hidden: self.hidden,
            restarts: self.restarts,
            selection: self.selection()?,
            variant,
            limits,
            hankel,
        }))
    }

    fn selection(&self) -> Result<Selection, SettingError> {
        match (self.z, self.confidence, self.fdr) {
            (None, None, None) => Ok(Selection::Z(DEFAULT_Z)),
            (Some(z), None, None) => within("z", z, 0.0..=1000.0).map(|()| Selection::Z(z)),
            (None, Some(level), None) => {
                between("confidence", level, 0.0, 1.0).map(|()| Selection::Z(two_sided_z(1.0 - level)))
            }
            (None, None, Some(rate)) => between("fdr", rate, 0.0, 1.0).map(|()| Selection::Fdr(rate)),
            (_, _, rate) => {
                let key = if rate.is_some() { "fdr" } else { "confidence" };
                Err(SettingError::new(key, "give only one of `z`, `confidence` and `fdr`"))
            }
        }
    }
}
