//! Compares learners in pairs.

use std::collections::HashSet;
use std::path::Path;

use grn_core::held_out::Accuracy;
use grn_core::standing::Measured;
use grn_core::stats::mean_and_sd;
use grn_core::{Table, Task};
use grn_io::saved::{EDGES_FILE, read_edges};

use super::entrant::Entrant;
use crate::Result;

/// Agreement is measured on as many top edges as there are genes, but no more than this.
const TOP_EDGES: usize = 1000;

/// How much better one learner predicts held-out data than another.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The data set.
    pub dataset: String,
    /// What both predict from.
    pub task: Task,
    /// The one learner.
    pub learner: String,
    /// The other.
    pub minus: String,
    /// The mean difference in log density per value over folds, and its standard error.
    pub log_density: Measured,
    /// The same for R^2.
    pub r_squared: Measured,
}

impl Difference {
    /// Each pair of learners with the same data set, task and folds.
    pub(super) fn all(entrants: &[Entrant]) -> Vec<Self> {
        entrants
            .iter()
            .flat_map(|first| entrants.iter().filter_map(move |second| Self::between(first, second)))
            .collect()
    }

    fn between(first: &Entrant, second: &Entrant) -> Option<Self> {
        let contest = |entrant: &Entrant| (entrant.task(), entrant.by_fold(Accuracy::r_squared).len());
        if first.dataset != second.dataset || first.learner == second.learner || contest(first) != contest(second) {
            return None;
        }
        let difference = |measure: fn(&Accuracy) -> f64| {
            let by_fold: Vec<f64> =
                first.by_fold(measure).iter().zip(second.by_fold(measure)).map(|(a, b)| a - b).collect();
            let (mean, sd) = mean_and_sd(&by_fold);
            // Another seed deals the same samples again, so it adds no independent folds.
            let independent_folds = by_fold.len() as f64 / first.records.len() as f64;
            Measured { mean, sd: sd.map(|sd| sd / independent_folds.sqrt()) }
        };
        Some(Self {
            task: first.task()?,
            dataset: first.dataset.clone(),
            learner: first.learner.clone(),
            minus: second.learner.clone(),
            log_density: difference(Accuracy::density_gain),
            r_squared: difference(Accuracy::r_squared),
        })
    }

    /// The table `differences`.
    pub fn table(rows: &[Self]) -> Table {
        Table::new("differences")
            .text("dataset", rows.iter().map(|row| &row.dataset))
            .text("task", rows.iter().map(|row| row.task.name()))
            .text("learner", rows.iter().map(|row| &row.learner))
            .text("minus", rows.iter().map(|row| &row.minus))
            .numbers("log_density", rows.iter().map(|row| row.log_density.mean))
            .numbers("log_density_se", rows.iter().map(|row| row.log_density.sd))
            .numbers("r2", rows.iter().map(|row| row.r_squared.mean))
            .numbers("r2_se", rows.iter().map(|row| row.r_squared.sd))
    }
}

/// The share of their `top` edges that two entrants have in common.
struct Overlap {
    entrant: usize,
    other: usize,
    top: usize,
    shared: f64,
}

/// Sets each entrant's `agreement`, and gives the table of the top edges that each pair of learners shares.
pub(super) fn agreement(entrants: &mut [Entrant]) -> Result<Table> {
    let (numbers, mut overlaps): (Vec<usize>, _) = ((0..entrants.len()).collect(), Vec::new());
    for rivals in
        numbers.chunk_by(|&a, &b| entrants[a].dataset == entrants[b].dataset).filter(|rivals| rivals.len() > 1)
    {
        overlaps.extend(overlaps_among(rivals, entrants)?);
    }
    for own in overlaps.chunk_by(|a, b| a.entrant == b.entrant) {
        entrants[own[0].entrant].agreement =
            Some(own.iter().map(|overlap| overlap.shared).sum::<f64>() / own.len() as f64);
    }
    Ok(Table::new("agreement")
        .text("dataset", overlaps.iter().map(|row| &entrants[row.entrant].dataset))
        .text("learner", overlaps.iter().map(|row| &entrants[row.entrant].learner))
        .text("other", overlaps.iter().map(|row| &entrants[row.other].learner))
        .numbers("top", overlaps.iter().map(|row| row.top as f64))
        .numbers("shared", overlaps.iter().map(|row| row.shared)))
}

fn overlaps_among(rivals: &[usize], entrants: &[Entrant]) -> Result<Vec<Overlap>> {
    let records = rivals.iter().flat_map(|&rival| &entrants[rival].records);
    let top = records.map(|record| record.genes.min(record.edges)).fold(TOP_EDGES, usize::min);
    let (mut names, mut tops) = (Vec::new(), Vec::new());
    for &rival in rivals.iter().filter(|_| top > 0) {
        if let Some(folder) = &entrants[rival].folder {
            tops.push((rival, top_pairs(folder, top, &mut names)?));
        }
    }
    let mut overlaps = Vec::new();
    for (entrant, own) in &tops {
        for (other, theirs) in tops.iter().filter(|(other, _)| other != entrant) {
            let shared = own.intersection(theirs).count() as f64 / top as f64;
            overlaps.push(Overlap { entrant: *entrant, other: *other, top, shared });
        }
    }
    Ok(overlaps)
}

fn top_pairs(folder: &Path, top: usize, names: &mut Vec<String>) -> Result<HashSet<(usize, usize)>> {
    Ok(read_edges(&folder.join(EDGES_FILE), names, top)?
        .ranked
        .iter()
        .map(|edge| (edge.regulator, edge.target))
        .collect())
}
