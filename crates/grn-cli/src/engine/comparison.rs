//! Compares learners in pairs.

use std::collections::HashSet;
use std::path::PathBuf;

use grn_core::held_out::Accuracy;
use grn_core::stats::mean_and_sd;
use grn_core::{Table, Task};
use grn_io::read::Pairs;
use grn_io::report::Contestant;

use super::schedule::Schedule;
use super::{HeldOut, JobRecord, Outcome, Plan};
use crate::Result;

/// Agreement is measured on as many top edges as there are genes, but no more than this.
const TOP_EDGES: usize = 1000;

/// One learner on one data set.
pub struct Entrant {
    pub group: String,
    pub dataset: String,
    pub learner: String,
    pub kind: &'static str,
    /// `done`, `skipped` or `failed`, and the reason for the last two.
    pub status: (&'static str, String),
    /// One for each seed that gave a result.
    pub records: Vec<JobRecord>,
    /// The folder of the first of these.
    pub folder: Option<PathBuf>,
    /// The mean share of its top edges that another learner also has at its top.
    pub agreement: Option<f64>,
}

impl Entrant {
    pub fn all(plan: &Plan, schedule: &Schedule) -> Vec<Self> {
        let numbers: Vec<usize> = (0..plan.jobs.len()).collect();
        let pair = |job: usize| (plan.jobs[job].dataset, plan.jobs[job].learner);
        let entrant = |jobs: &[usize]| {
            let (dataset, learner) = (&plan.datasets[pair(jobs[0]).0], &plan.learners[pair(jobs[0]).1].entry);
            let setback = |job: &usize| match schedule.outcome(*job) {
                Outcome::Skipped(reason) => Some(("skipped", reason.clone())),
                Outcome::Failed(reason) => Some(("failed", reason.lines().next().unwrap_or_default().into())),
                _ => None,
            };
            Self {
                group: dataset.group.clone().unwrap_or_else(|| dataset.name.clone()),
                dataset: dataset.name.clone(),
                learner: learner.name.clone(),
                kind: learner.kind,
                status: jobs.iter().find_map(setback).unwrap_or(("done", String::new())),
                records: jobs.iter().filter_map(|&job| schedule.outcome(job).record().cloned()).collect(),
                folder: jobs
                    .iter()
                    .find(|&&job| schedule.outcome(job).record().is_some())
                    .map(|&job| schedule.folder(job)),
                agreement: None,
            }
        };
        numbers.chunk_by(|&a, &b| pair(a) == pair(b)).map(entrant).collect()
    }

    /// What the report of a run in `out` shows of it.
    pub fn contestant(&self, out: &std::path::Path) -> Contestant {
        let first = self.records.first();
        Contestant {
            group: self.group.clone(),
            dataset: self.dataset.clone(),
            learner: self.learner.clone(),
            folder: self
                .folder
                .as_ref()
                .and_then(|folder| Some(folder.strip_prefix(out).ok()?.to_str()?.replace('\\', "/"))),
            read: first.map(|record| record.read.clone()).unwrap_or_default(),
            outcome: first.map_or_else(
                || format!("{}: {}", self.status.0, self.status.1),
                |record| format!("{}. {}", record.stop, record.findings.join(" ")),
            ),
            notices: first.map(|record| record.notices.clone()).unwrap_or_default(),
            scores: first.and_then(|record| record.scores.clone()),
            held_out: self
                .held_out()
                .next()
                .map(|held_out| (held_out.task, held_out.folds.iter().map(Accuracy::density_gain).collect())),
        }
    }

    fn held_out(&self) -> impl Iterator<Item = &HeldOut> {
        self.records.iter().filter_map(|record| record.held_out.as_ref())
    }

    /// What its held-out scores were predicted from.
    pub fn task(&self) -> Option<Task> {
        self.held_out().next().map(|held_out| held_out.task)
    }

    fn by_fold(&self, measure: fn(&Accuracy) -> f64) -> Vec<f64> {
        self.held_out().flat_map(|held_out| &held_out.folds).map(measure).collect()
    }
}

/// Each pair of learners with the same data set and task: the mean difference over folds, and its standard error.
pub fn differences(entrants: &[Entrant]) -> Table {
    let pairs = entrants.iter().flat_map(|first| entrants.iter().map(move |second| (first, second)));
    let comparable = |(a, b): &(&Entrant, &Entrant)| {
        let folds = |entrant: &Entrant| entrant.by_fold(Accuracy::r_squared).len();
        a.dataset == b.dataset
            && a.learner != b.learner
            && a.task().is_some()
            && (a.task(), folds(a)) == (b.task(), folds(b))
    };
    let pairs: Vec<(&Entrant, &Entrant)> = pairs.filter(comparable).collect();
    let mut table = Table::new("differences")
        .text("dataset", pairs.iter().map(|pair| &pair.0.dataset))
        .text("task", pairs.iter().map(|pair| pair.0.task().map_or("", Task::name)))
        .text("learner", pairs.iter().map(|pair| &pair.0.learner))
        .text("minus", pairs.iter().map(|pair| &pair.1.learner));
    for (name, measure) in
        [("log_density", Accuracy::density_gain as fn(&Accuracy) -> f64), ("r2", Accuracy::r_squared)]
    {
        let difference = |(first, second): &(&Entrant, &Entrant)| {
            let by_fold: Vec<f64> =
                first.by_fold(measure).iter().zip(second.by_fold(measure)).map(|(a, b)| a - b).collect();
            let (mean, sd) = mean_and_sd(&by_fold);
            // Another seed deals the same samples again, so it adds no independent folds.
            (mean, sd.map(|sd| sd / (by_fold.len() as f64 / first.records.len() as f64).sqrt()))
        };
        let (means, errors): (Vec<f64>, Vec<Option<f64>>) = pairs.iter().map(difference).unzip();
        table = table.numbers(name, means).numbers(&format!("{name}_se"), errors);
    }
    table
}

/// Sets each entrant's `agreement`, and gives the table of the top edges that each pair of learners shares.
pub fn agreement(entrants: &mut [Entrant]) -> Result<Table> {
    let mut rows = Vec::new();
    for rivals in entrants.chunk_by_mut(|a, b| a.dataset == b.dataset).filter(|rivals| rivals.len() > 1) {
        let top = rivals
            .iter()
            .flat_map(|rival| &rival.records)
            .map(|record| record.genes.min(record.edges))
            .fold(TOP_EDGES, usize::min);
        let best = |folder: &PathBuf| -> Result<HashSet<(String, String)>> {
            let Pairs { genes, rows, .. } = Pairs::read_first(&folder.join("edges.tsv"), top)?;
            Ok(rows.iter().map(|row| (genes[row.regulator].clone(), genes[row.target].clone())).collect())
        };
        let tops = rivals
            .iter()
            .map(|rival| rival.folder.as_ref().filter(|_| top > 0).map(best).transpose())
            .collect::<Result<Vec<_>>>()?;
        for (first, own) in tops.iter().enumerate().filter_map(|(index, own)| Some((index, own.as_ref()?))) {
            let others = tops
                .iter()
                .enumerate()
                .filter_map(|(index, other)| Some((index, other.as_ref().filter(|_| index != first)?)));
            let shares: Vec<(usize, f64)> =
                others.map(|(second, other)| (second, own.intersection(other).count() as f64 / top as f64)).collect();
            rivals[first].agreement =
                (!shares.is_empty()).then(|| shares.iter().map(|share| share.1).sum::<f64>() / shares.len() as f64);
            rows.extend(shares.iter().map(|&(second, share)| {
                (
                    [&rivals[first].dataset, &rivals[first].learner, &rivals[second].learner].map(String::clone),
                    top,
                    share,
                )
            }));
        }
    }
    let names = ["dataset", "learner", "other"].into_iter().enumerate();
    let table = names
        .fold(Table::new("agreement"), |table, (column, name)| table.text(name, rows.iter().map(|row| &row.0[column])));
    Ok(table.numbers("top", rows.iter().map(|row| row.1 as f64)).numbers("shared", rows.iter().map(|row| row.2)))
}
