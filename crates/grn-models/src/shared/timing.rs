//! Which samples a learner predicts from which.

use grn_core::{Dataset, FitError, Input, Needs, Task};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Whether regulators act on the next time point or on their own sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    /// `series` if the data have three steps in time or more, else `steady`.
    #[default]
    Auto,
    /// On the next time point.
    Series,
    /// On their own sample, as if every sample were a steady state.
    Steady,
}

const LEAST_STEPS: usize = 3;

impl Timing {
    pub(crate) fn needs(self) -> Needs {
        Needs { samples: 3, transitions: if self == Self::Series { LEAST_STEPS } else { 0 } }
    }

    pub(crate) fn follows_time(self) -> bool {
        self != Self::Steady
    }

    /// The `others`, and time unless it is set aside.
    pub(crate) fn uses(self, others: &[Input]) -> Vec<Input> {
        self.follows_time().then_some(Input::Time).iter().chain(others).copied().collect()
    }

    pub(crate) fn task(self, data: &Dataset) -> Task {
        let follows_time = self == Self::Series || (self == Self::Auto && data.transitions().count() >= LEAST_STEPS);
        if follows_time { Task::Forecast } else { Task::FromRegulators }
    }
}

/// The samples that supply the regulators, and those that they predict.
pub(crate) fn causes_and_effects(task: Task, data: &Dataset) -> Result<(Vec<usize>, Vec<usize>), FitError> {
    if task == Task::FromRegulators {
        return Ok((0..data.samples().len()).map(|sample| (sample, sample)).unzip());
    }
    Needs { transitions: 1, ..Needs::default() }.check(data.design())?;
    Ok(data.transitions().unzip())
}
