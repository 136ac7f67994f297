//! The settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timing;

/// The importance of each regulator in a random forest for each gene: GENIE3's method, and dynGENIE3's on time series.
///
/// As many edges are selected as there are genes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    /// The trees for each gene.
    pub trees: usize,
    /// The regulators that a split chooses from.
    pub features: Features,
    /// When regulators act.
    pub timing: Timing,
}

/// The regulators that a split chooses from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Features {
    /// `all` for time series with up to 200 regulators, else `sqrt`.
    Auto,
    /// The square root of their number, drawn at random.
    Sqrt,
    /// All of them.
    All,
}

impl Default for Config {
    fn default() -> Self {
        Self { trees: 100, features: Features::Auto, timing: Timing::Auto }
    }
}
