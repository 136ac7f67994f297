use std::borrow::Cow;
use std::io::{self, Write};

use grn_core::activity::{ActivityModel, Digest};
use grn_core::prepare::Preparation;
use grn_core::{About, Dataset, Fit, Module, PathwayClass, Signature, Signatures, Table, Trajectories};

use super::{Folder, modules, tsv};
use crate::Result;
use crate::saved::job::{write_fit, write_values};
use crate::saved::model::Saved;
use crate::saved::{EDGES_FILE, FIT_FILE, FORMAT_VERSION, MODEL_FILE, VALUES_FILE};

/// One learner's result on one data set.
#[derive(Clone, Copy)]
pub struct JobResult<'a> {
    /// How the data were prepared.
    pub preparation: &'a Preparation,
    /// The prepared data.
    pub data: &'a Dataset,
    /// The result.
    pub fit: &'a Fit,
    /// What gives new samples their activities.
    pub activity_model: Option<&'a ActivityModel>,
    /// The activities, in brief.
    pub digest: Option<&'a Digest>,
}

impl<'a> JobResult<'a> {
    /// Stages the job's files, all but the report.
    pub fn write(&self, about: &About, folder: &mut Folder) -> Result<()> {
        let Self { data, fit, .. } = *self;
        folder.write(EDGES_FILE, |out| tsv::edges(out, &fit.edges, data))?;
        folder.write(MODEL_FILE, |out| self.write_model(&about.kind, out))?;
        self.tables().iter().try_for_each(|table| folder.write_table(table))?;
        for (name, text) in &fit.texts {
            folder.write(name, |out| out.write_all(text.as_bytes()))?;
        }
        if let Some(modules) = self.modules_in_input_units() {
            modules::write_texts(folder, &modules, data)?;
        }
        if let Some(model) = self.activity_model.filter(|_| fit.modules.is_none()) {
            folder.write("regulons.gmt", |out| regulons(out, &model.signatures, data))?;
        }
        folder.write(FIT_FILE, |out| write_fit(out, about, data, fit, self.digest))?;
        folder.write(VALUES_FILE, |out| write_values(out, data))
    }

    /// The tables that it writes beside the edges.
    pub fn tables(&self) -> Vec<Cow<'a, Table>> {
        let Self { data, fit, .. } = *self;
        let hidden = fit.trajectories.as_ref().map(|hidden| trajectories(hidden, data));
        let classes = (!fit.pathway_classes.is_empty()).then(|| PathwayClass::table(&fit.pathway_classes));
        let of_modules = self.modules_in_input_units().into_iter().flat_map(|modules| modules::tables(&modules, data));
        let typed = hidden.into_iter().chain(classes).chain(of_modules);
        fit.tables.iter().map(Cow::Borrowed).chain(typed.map(Cow::Owned)).collect()
    }

    fn modules_in_input_units(&self) -> Option<Vec<Module>> {
        let restore = |threshold: f64| self.preparation.transform.restore(threshold);
        Some(self.fit.modules.as_ref()?.iter().map(|module| module.with_thresholds(self.data, restore)).collect())
    }

    fn write_model(&self, kind: &str, out: &mut dyn Write) -> io::Result<()> {
        let model = self.fit.predictor.as_ref().map(|predictor| predictor.save()).transpose()?;
        let saved = Saved {
            format_version: FORMAT_VERSION,
            kind: kind.into(),
            preparation: self.preparation.clone(),
            model,
            activities: self.activity_model.cloned(),
        };
        Ok(serde_json::to_writer(out, &saved)?)
    }
}

fn regulons(out: &mut dyn Write, signatures: &Signatures, data: &Dataset) -> io::Result<()> {
    let targets = |set: &Signature| set.members.iter().map(|member| member.0).collect();
    let members: Vec<Vec<usize>> = signatures.sets.iter().map(targets).collect();
    let named = signatures.sets.iter().zip(&members);
    let sets: Vec<_> = named.map(|(set, members)| (set.name.as_str(), "regulon", members.as_slice())).collect();
    tsv::gene_sets(out, &sets, data)
}

/// One row for each hidden quantity and time point.
fn trajectories(hidden: &Trajectories, data: &Dataset) -> Table {
    let mut series: Vec<_> = data.series().iter().collect();
    series.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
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
