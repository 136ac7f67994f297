use std::io::Write;

use grn_core::prepare::Preparation;
use grn_core::{Dataset, Fit, Table, Trajectories};

use super::{Folder, tsv};
use crate::Result;
use crate::model::{FORMAT_VERSION, MODEL_FILE, Saved};

/// One learner's result on one data set.
#[derive(Clone, Copy)]
pub struct JobResult<'a> {
    /// The kind of learner.
    pub kind: &'a str,
    /// How the data were prepared.
    pub preparation: &'a Preparation,
    /// The prepared data.
    pub data: &'a Dataset,
    /// The result.
    pub fit: &'a Fit,
}

impl JobResult<'_> {
    /// The files that every job writes.
    pub const FILES: &'static [&'static str] = &["edges.tsv", MODEL_FILE];

    /// Stages the job's files.
    pub fn write(&self, folder: &mut Folder) -> Result<()> {
        let Self { data, fit, .. } = *self;
        folder.write("edges.tsv", |out| tsv::edges(out, &fit.edges, data))?;
        folder.write(MODEL_FILE, |out| self.write_model(out))?;
        let typed = fit.trajectories.as_ref().map(|hidden| trajectories(hidden, data));
        for table in typed.iter().chain(&fit.tables) {
            folder.write_table(table)?;
        }
        for (name, text) in &fit.texts {
            folder.write(name, |out| out.write_all(text.as_bytes()))?;
        }
        self.modules_in_input_units().map_or(Ok(()), |modules| super::modules::write(folder, &modules, data))
    }

    /// The modules, with the transform taken off their thresholds.
    pub fn modules_in_input_units(&self) -> Option<Vec<grn_core::Module>> {
        let mut modules = self.fit.modules.clone()?;
        let splits = modules.iter_mut().flat_map(|module| &mut module.nodes).filter_map(|node| node.split.as_mut());
        for condition in splits
            .flat_map(|split| &mut split.conditions)
            .filter(|condition| condition.regulator < self.data.genes().len())
        {
            condition.threshold = self.preparation.transform.restore(condition.threshold);
        }
        Some(modules)
    }

    fn write_model(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let model = self.fit.predictor.as_ref().map(|predictor| predictor.save()).transpose()?;
        let saved = Saved {
            format_version: FORMAT_VERSION,
            kind: self.kind.into(),
            preparation: self.preparation.clone(),
            model,
        };
        Ok(serde_json::to_writer(out, &saved)?)
    }
}

/// One row for each hidden quantity and time point.
fn trajectories(hidden: &Trajectories, data: &Dataset) -> Table {
    let mut series: Vec<_> = data.series.iter().collect();
    series.sort_by(|a, b| natord::compare(&a.name, &b.name));
    let points = series.iter().flat_map(|series| {
        series.samples.iter().zip(&series.times).map(|(&sample, &time)| (&series.name, time, sample))
    });
    let all = (0..hidden.mean.len()).flat_map(|state| points.clone().map(move |point| (state, point)));
    let rows: Vec<_> = all.filter(|&(state, (_, _, sample))| !hidden.mean.row(state)[sample].is_nan()).collect();
    Table::new("trajectories")
        .text("state", rows.iter().map(|(state, _)| &hidden.mean.names()[*state]))
        .text("series", rows.iter().map(|(_, point)| point.0))
        .numbers("time", rows.iter().map(|(_, point)| point.1))
        .numbers("mean", rows.iter().map(|&(state, point)| hidden.mean.row(state)[point.2]))
        .numbers("sd", rows.iter().map(|&(state, point)| hidden.sd.row(state)[point.2]))
}
