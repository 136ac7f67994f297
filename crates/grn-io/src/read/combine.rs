//! Puts the samples of several files side by side.

use std::collections::HashMap;
use std::path::PathBuf;

use grn_core::text::{count, examples};
use grn_core::{Annotation, Dataset, Profiles, Series};

use super::names::repeats;
use crate::{Error, Result};

/// Joins data sets by gene name. A gene that a file lacks is missing in its samples.
pub(super) fn combine(mut parts: Vec<Dataset>, paths: &[PathBuf], notices: &mut Vec<String>) -> Result<Dataset> {
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let time_unit = parts.iter().filter_map(|part| part.time_unit).min_by(f64::total_cmp);
    parts.iter_mut().for_each(|part| part.convert_times(time_unit));
    let expression = side_by_side(parts.iter().map(|part| &part.expression));
    for (part, path) in parts.iter().zip(paths) {
        let absent = expression.len() - part.expression.len();
        if !part.genes().iter().any(|gene| parts[0].genes().contains(gene)) {
            let problem = format!(
                "it shares no gene with {}. It has {}, and that has {}",
                paths[0].display(),
                examples(part.genes()),
                examples(parts[0].genes())
            );
            return Err(Error::new(path, problem));
        } else if absent > 0 {
            notices.push(format!(
                "{} lacks {} of the other files, which count as missing there",
                path.display(),
                count(absent, "gene")
            ));
        }
    }
    let inputs = side_by_side(parts.iter().map(|part| &part.inputs));
    let clash = |names: Vec<String>| !repeats(&names).is_empty();
    let samples_clash = clash(parts.iter().flat_map(|part| part.samples.clone()).collect());
    let series_clash = clash(parts.iter().flat_map(|part| &part.series).map(|series| series.name.clone()).collect());

    let totals = parts.iter().map(|part| part.totals.clone()).collect::<Option<Vec<_>>>().map(|totals| totals.concat());
    let mut whole = Dataset { expression, inputs, totals, time_unit, ..Dataset::default() };
    for (part, label) in parts.into_iter().zip(file_labels(paths)) {
        let offset = whole.samples.len();
        let gene = |own: usize| whole.expression.names().iter().position(|name| *name == part.expression.names()[own]);
        whole.interventions.extend(
            part.interventions
                .iter()
                .filter_map(|hit| Some(grn_core::Intervention { sample: offset + hit.sample, gene: gene(hit.gene)? })),
        );
        let unique = |name: String, clashes: bool| if clashes { format!("{label}:{name}") } else { name };
        whole.samples.extend(part.samples.into_iter().map(|name| unique(name, samples_clash)));
        let shifted =
            |members: Vec<(usize, f64)>| members.into_iter().map(|(sample, time)| (offset + sample, time)).collect();
        whole.cohorts.extend(
            part.cohorts
                .into_iter()
                .map(|cohort| grn_core::Cohort { name: unique(cohort.name, true), members: shifted(cohort.members) }),
        );
        whole.series.extend(part.series.into_iter().map(|series| Series {
            name: unique(series.name, series_clash),
            samples: series.samples.iter().map(|sample| offset + sample).collect(),
            times: series.times,
        }));
        for column in part.annotations {
            let position = whole.annotations.iter().position(|known| known.name == column.name).unwrap_or_else(|| {
                whole.annotations.push(Annotation { name: column.name, labels: Vec::new() });
                whole.annotations.len() - 1
            });
            whole.annotations[position].labels.resize(offset, String::new());
            whole.annotations[position].labels.extend(column.labels);
        }
    }
    for column in &mut whole.annotations {
        column.labels.resize(whole.samples.len(), String::new());
    }
    Ok(whole)
}

fn side_by_side<'a>(parts: impl Iterator<Item = &'a Profiles> + Clone) -> Profiles {
    let (mut index, mut names) = (HashMap::new(), Vec::new());
    for name in parts.clone().flat_map(Profiles::names) {
        index.entry(name).or_insert_with(|| {
            names.push(name.clone());
            names.len() - 1
        });
    }
    let mut whole = Profiles::from_fn(names, parts.clone().map(Profiles::samples).sum(), |_, _| f64::NAN);
    let mut offset = 0;
    for part in parts {
        for (name, row) in part.names().iter().zip(part.rows()) {
            whole.row_mut(index[name])[offset..][..row.len()].copy_from_slice(row);
        }
        offset += part.samples();
    }
    whole
}

/// The name of each file, or its position if names repeat.
fn file_labels(paths: &[PathBuf]) -> Vec<String> {
    let stems: Vec<String> =
        paths.iter().map(|path| path.file_stem().unwrap_or_default().to_string_lossy().into()).collect();
    if repeats(&stems).is_empty() { stems } else { (1..=paths.len()).map(|number| format!("file{number}")).collect() }
}
