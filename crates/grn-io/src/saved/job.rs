//! A job's result as it is kept for drawing again: `fit.json`, `prepared.f32` and `edges.tsv`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use grn_core::activity::Digest;
use grn_core::{
    About, Annotation, Context, Controls, Dataset, Design, Fit, Intervention, Invalid, Pathway, PathwayClass,
    PathwayUse, Priors, Profiles, RegulatorKind, Regulators, Series, Table,
};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::edges::read_with_selected;
use super::format::{EDGES_FILE, FIT_FILE, FORMAT_VERSION, VALUES_FILE, damaged, read_versioned};
use crate::{Error, Result};

/// A finished job.
pub struct SavedJob {
    /// Its description.
    pub about: About,
    /// The prepared data, in single precision.
    pub data: Dataset,
    /// Its result, without the predictor and the large tables.
    pub fit: Fit,
    /// Its activities, in brief.
    pub digest: Option<Digest>,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a, F, T> {
    format_version: u32,
    about: About,
    data: StoredData,
    fit: F,
    tables: Vec<T>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    digest: Option<Cow<'a, Digest>>,
}

/// The parts of a data set that a report shows.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredData {
    /// Its genes have no values.
    expression: Profiles,
    samples: Vec<String>,
    series: Vec<Series>,
    time_unit: Option<f64>,
    annotations: Vec<Annotation>,
    inputs: Profiles,
    interventions: Vec<Intervention>,
    regulators: Option<Vec<usize>>,
    extra_regulators: Profiles,
    extra_kinds: Vec<RegulatorKind>,
    unmeasured_regulators: Vec<String>,
    pathways: Vec<Pathway>,
}

pub(crate) fn write_fit(
    out: &mut dyn Write,
    about: &About,
    data: &Dataset,
    fit: &Fit,
    digest: Option<&Digest>,
) -> io::Result<()> {
    let tables = fit.tables.iter().filter(|table| table.is_small()).collect();
    let stored = Stored {
        format_version: FORMAT_VERSION,
        about: about.clone(),
        data: StoredData::new(data),
        fit,
        tables,
        digest: digest.map(Cow::Borrowed),
    };
    Ok(serde_json::to_writer(out, &stored)?)
}

pub(crate) fn write_values(out: &mut dyn Write, data: &Dataset) -> io::Result<()> {
    let bytes = |row: &[f64]| row.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect::<Vec<u8>>();
    data.expression.rows().try_for_each(|row| out.write_all(&bytes(row)))
}

/// The names of the alterations of the job in `folder`.
pub fn alterations_of(folder: &Path) -> Result<HashSet<String>> {
    let Stored::<IgnoredAny, IgnoredAny> { data, .. } = read_versioned(&folder.join(FIT_FILE))?;
    let kinds = data.extra_regulators.names().iter().zip(data.extra_kinds);
    Ok(kinds.filter(|(_, kind)| *kind == RegulatorKind::Alteration).map(|(name, _)| name.clone()).collect())
}

impl SavedJob {
    /// Loads a job's folder, with its best `limit` edges and all selected ones.
    pub fn load(folder: &Path, limit: usize) -> Result<Self> {
        let (fit_path, values_path) = (folder.join(FIT_FILE), folder.join(VALUES_FILE));
        let Stored::<Fit, Table> { about, data, fit, tables, digest, .. } = read_versioned(&fit_path)?;
        let bytes = std::fs::read(&values_path).map_err(Error::cannot("read", &values_path))?;
        if bytes.len() != size_of::<f32>() * data.expression.len() * data.samples.len() {
            return Err(damaged(&values_path, "its size is wrong"));
        }
        let values = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect();
        let data = data.with_values(values).map_err(|cause| damaged(&fit_path, cause))?;
        let edges = read_with_selected(&folder.join(EDGES_FILE), &mut data.names(), limit, about.selected)?;
        Ok(Self { about, data, fit: migrated(Fit { edges, tables, ..fit }), digest: digest.map(Cow::into_owned) })
    }
}

/// grn 0.1.0 kept the selection among the findings, and the classes of pathways among the tables.
fn migrated(mut fit: Fit) -> Fit {
    if fit.selection.is_none() {
        fit.selection = fit.findings.extract_if(.., |finding| finding.starts_with("Selected ")).next();
    }
    if let Some(table) = fit.tables.extract_if(.., |table| table.name == PathwayClass::TABLE).next() {
        let class = |row: usize| {
            let number = |header: &str| table.number_at(header, row);
            let controls =
                || Some(Controls { merit: number("merit")?, random_merit: number("random_merit")?, p: number("p")? });
            let (regulators, splits) = (number("regulators")? as usize, number("splits")? as usize);
            let total = PathwayUse { regulators, splits, gain: number("gain")?, controls: controls() };
            Some(PathwayClass { name: table.text_at("class", row).into(), sets: number("sets")? as usize, total })
        };
        fit.pathway_classes = (0..table.rows()).filter_map(class).collect();
    }
    fit
}

impl StoredData {
    fn new(data: &Dataset) -> Self {
        let Context { design, regulators, priors, pathways, .. } = data.context();
        Self {
            expression: data.expression.select_samples(&[]),
            samples: design.samples().to_vec(),
            series: design.series().to_vec(),
            time_unit: design.time_unit(),
            annotations: design.annotations().to_vec(),
            inputs: design.inputs().clone(),
            interventions: design.interventions().to_vec(),
            regulators: regulators.listed().map(<[usize]>::to_vec),
            extra_regulators: regulators.extra().clone(),
            extra_kinds: regulators.kinds().to_vec(),
            unmeasured_regulators: priors.unmeasured().to_vec(),
            pathways: pathways.clone(),
        }
    }

    fn with_values(self, values: Vec<f64>) -> std::result::Result<Dataset, Invalid> {
        let expression = Profiles::new(self.expression.names().to_vec(), self.samples.len(), values);
        let design = Design::steady(self.samples)
            .with_series(self.series)?
            .with_time_unit(self.time_unit)?
            .with_annotations(self.annotations)?
            .with_inputs(self.inputs)?
            .with_interventions(self.interventions)?;
        let regulators = Regulators::restored(self.regulators, self.extra_regulators, self.extra_kinds);
        let priors = Priors::default().with_unmeasured(self.unmeasured_regulators)?;
        Dataset::new(expression, Context { design, regulators, priors, pathways: self.pathways, ..Context::default() })
    }
}
