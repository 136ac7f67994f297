use std::io::Write;

use grn_core::prepare::Preparation;
use grn_core::{Dataset, Fit, Pathway, Predictor, Table, Trajectories};

use super::{Folder, tsv};
use crate::Result;
use crate::model::{FORMAT_VERSION, MODEL_FILE, Saved};
use crate::report::{REPORT_FILE, Report};
use crate::saved::About;

/// One learner's result on one data set.
#[derive(Clone, Copy)]
pub struct JobResult<'a> {
    /// What was read and fitted.
    pub about: &'a About,
    /// How the data were prepared.
    pub preparation: &'a Preparation,
    /// The prepared data.
    pub data: &'a Dataset,
    /// The result.
    pub fit: &'a Fit,
}

impl JobResult<'_> {
    /// The files that every job writes.
    pub const FILES: &'static [&'static str] = &["edges.tsv", MODEL_FILE, REPORT_FILE];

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
        if let Some(mut modules) = fit.modules.clone() {
            for split in modules.iter_mut().flat_map(|module| &mut module.nodes).filter_map(|node| node.split.as_mut())
            {
                *split = split.with_thresholds(data, |threshold| self.about.transform.restore(threshold));
            }
            super::modules::write(folder, &modules, data)?;
        }
        crate::saved::write(folder, self.about, data, fit)?;
        write_report(folder, self.about, data, fit, fit.predictor.as_deref(), &data.pathways)
    }

    fn write_model(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let model = self.fit.predictor.as_ref().map(|predictor| predictor.save()).transpose()?;
        let saved = Saved {
            format_version: FORMAT_VERSION,
            kind: self.about.kind.clone(),
            preparation: self.preparation.clone(),
            model,
        };
        Ok(serde_json::to_writer(out, &saved)?)
    }
}

/// Stages the report, and the enrichment of any modules in `sets`.
pub fn write_report(
    folder: &mut Folder,
    about: &About,
    data: &Dataset,
    fit: &Fit,
    predictor: Option<&dyn Predictor>,
    sets: &[Pathway],
) -> Result<()> {
    let modules = fit.modules.as_ref().filter(|_| !sets.is_empty());
    let enrichment = modules.map(|modules| grn_core::enrichment::enrichment(modules, sets, data.genes().len()));
    enrichment.iter().try_for_each(|table| folder.write_table(table))?;
    let report = Report { about, data, fit, predictor, enrichment: enrichment.as_ref() };
    folder.write(REPORT_FILE, |out| out.write_all(report.html().as_bytes()))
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
