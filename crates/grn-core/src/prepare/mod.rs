//! Turns data as read into data that a learner can rely on, and repeats that on new data.
//!
//! The steps, in order: the checks of samples, the transform, the filters, the pooling of many cells, centring by batch,
//! and averaging of unpaired samples.

mod batches;
mod config;
mod filter;
mod pooling;
mod preparation;
mod rescale;
mod samples;
#[cfg(test)]
mod tests;
mod transform;

pub use batches::Batches;
pub use config::PrepareConfig;
pub use filter::{Reason, Screened};
pub use preparation::{Applied, NewData, Preparation};
pub use rescale::{FEWEST_RESCALED, Mismatch, Rescaling};
pub use samples::SampleChecks;
pub use transform::{Transform, Transformed};

pub use crate::data::measurements::LARGEST_VALUE;
use crate::stats::Scale;
use crate::{Dataset, FitError, Measurements, Run};

/// Unpaired samples that would give fewer steps in time than this stay steady states.
const FEWEST_AVERAGED_STEPS: usize = 3;

impl PrepareConfig {
    /// Prepares `data`, and puts genes and samples in an order that no file can change. Unpaired samples are averaged
    /// into series if the learner `follows_time`.
    pub fn learn(
        &self,
        data: &Measurements,
        follows_time: bool,
        run: &Run,
    ) -> Result<(Preparation, Dataset), FitError> {
        if data.streamed().is_some() {
            return self.learn_from_pools(data, follows_time, run);
        }
        let Screened { transform, factors, kept, extra, left_out, .. } = self.screen_for_network(data, run)?;
        let units = data.canonical_units(&kept);
        let mut prepared = data.dense(&kept, &extra, &units);
        let samples = units.iter().flat_map(|unit| data.design().samples_of(unit));
        transform.apply(&mut prepared.expression, &samples.map(|&sample| factors[sample]).collect::<Vec<_>>());
        if prepared.all_regulators().is_empty() {
            return Err(FitError::Unsuitable("every listed regulator is constant or mostly missing".into()));
        }
        let design = prepared.design().clone();
        let batches = self
            .centring(&design)
            .map(|column| Batches::learn(&column, &mut prepared.expression, &design))
            .transpose()?;
        let averaged = follows_time && data.design().averaged_transitions() >= FEWEST_AVERAGED_STEPS;
        if averaged {
            prepared = prepared.averaged();
            run.notice(format!(
                "averaged the samples of each time point, since nothing pairs them through time: {}",
                prepared.design().describe()
            ));
        }
        let preparation = Preparation {
            transform,
            batches,
            averaged,
            time_unit: data.design().time_unit(),
            genes: prepared.genes().to_vec(),
            scales: prepared.expression.rows().map(Scale::of).collect(),
            regulators: prepared.listed_regulators().map(<[usize]>::to_vec),
            extra_regulators: prepared.extra_regulators().names().to_vec(),
            inputs: prepared.inputs().names().to_vec(),
            left_out,
        };
        Ok((preparation, prepared))
    }

    fn screen_for_network(&self, data: &Measurements, run: &Run) -> Result<Screened, FitError> {
        let screened = self.screen(data, run)?;
        if screened.kept.len() < 2 {
            return Err(FitError::Unsuitable(format!(
                "a network needs 2 genes that vary and pass the filters, and the data have {}",
                screened.kept.len()
            )));
        }
        Ok(screened)
    }
}
