use std::path::{Path, PathBuf};

use grn_core::Task;
use grn_core::held_out::Accuracy;
use grn_core::standing::Status;
use grn_core::stats::mean_and_sd;
use grn_report::Contestant;

use super::schedule::Schedule;
use crate::{HeldOut, JobRecord, Outcome, Plan};

/// One learner on one data set.
pub struct Entrant {
    pub group: String,
    pub dataset: String,
    pub learner: String,
    pub kind: &'static str,
    pub status: Status,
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
                Outcome::Skipped(reason) => Some(Status::Skipped(reason.clone())),
                Outcome::Failed(reason) => Some(Status::Failed(reason.lines().next().unwrap_or_default().into())),
                _ => None,
            };
            Self {
                group: dataset.group.clone().unwrap_or_else(|| dataset.name.clone()),
                dataset: dataset.name.clone(),
                learner: learner.name.clone(),
                kind: learner.kind,
                status: jobs.iter().find_map(setback).unwrap_or(Status::Done),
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
    pub fn contestant(&self, out: &Path) -> Contestant {
        let first = self.records.first();
        let gains: Vec<f64> = self.held_out().map(|held_out| held_out.total().density_gain()).collect();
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
                || format!("{}: {}", self.status.name(), self.status.note()),
                |record| format!("{}. {}", record.stop, record.findings.join(" ")),
            ),
            notices: first.map(|record| record.notices.clone()).unwrap_or_default(),
            scores: first.and_then(|record| record.scores.clone()),
            held_out: self.task().map(|task| (task, self.by_fold(Accuracy::density_gain))),
            gain: self.task().map(|_| mean_and_sd(&gains).0),
            provenance: first.map(JobRecord::provenance),
        }
    }

    fn held_out(&self) -> impl Iterator<Item = &HeldOut> {
        self.records.iter().filter_map(|record| record.held_out.as_ref())
    }

    /// What its held-out scores were predicted from.
    pub fn task(&self) -> Option<Task> {
        self.held_out().next().map(|held_out| held_out.task)
    }

    pub fn by_fold(&self, measure: fn(&Accuracy) -> f64) -> Vec<f64> {
        self.held_out().flat_map(|held_out| &held_out.folds).map(measure).collect()
    }
}
