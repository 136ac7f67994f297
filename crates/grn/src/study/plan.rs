//! A config as a list of jobs, some of which wait for others.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use grn_core::settings::parse;
use grn_core::text::unknown;
use grn_core::{Learner, LearnerConfig, Registry, SettingError};
use grn_io::config::{Config, DatasetEntry, LearnerEntry};

use crate::learners::{consensus, external};

/// The folds where several learners meet a data set that has no gold standard to rank them.
const DEFAULT_FOLDS: usize = 5;

/// Every job of a config.
pub struct Plan {
    /// The seed of simulated data.
    pub seed: u64,
    /// The data sets.
    pub datasets: Vec<DatasetEntry>,
    /// The learners.
    pub learners: Vec<PlannedLearner>,
    /// The jobs, by data set, then learner, then seed.
    pub jobs: Vec<PlannedJob>,
}

/// A learner, and what it depends on.
pub struct PlannedLearner {
    /// Its part of the config.
    pub entry: LearnerEntry,
    /// Files that it runs.
    pub files: Vec<PathBuf>,
    /// For a consensus: the learners of the config that it averages.
    pub members: Vec<usize>,
    /// For a consensus: its members that have no job of their own.
    pub(super) unplanned: Vec<Arc<dyn Learner>>,
}

/// One learner on one data set with one seed.
pub struct PlannedJob {
    /// `<dataset>/<learner>`, which is also its folder.
    pub id: String,
    /// A position in [`Plan::datasets`].
    pub dataset: usize,
    /// A position in [`Plan::learners`].
    pub learner: usize,
    /// Its seed.
    pub seed: u64,
    /// The folds of cross-validation; 0 for none.
    pub folds: usize,
    /// The jobs whose edges it needs.
    pub after: Vec<usize>,
}

impl Plan {
    /// Plans a config whose own folder is `home`.
    pub fn new(config: Config, home: &Path, registry: &Registry) -> Result<Self, SettingError> {
        let Config { seed, seeds, datasets, learners, evaluate } = config;
        let learners = plan_learners(learners, home, registry)?;
        let mut jobs = Vec::new();
        for (dataset, data) in datasets.iter().enumerate() {
            let has_gold = data.source.gold.is_some() || data.source.simulate.is_some();
            let folds = evaluate.folds.unwrap_or(if has_gold || learners.len() == 1 { 0 } else { DEFAULT_FOLDS });
            for (learner, planned) in learners.iter().enumerate() {
                for (repeat, &seed) in seeds.iter().enumerate() {
                    let suffix = if seeds.len() > 1 { format!("_seed={seed}") } else { String::new() };
                    let after = planned
                        .members
                        .iter()
                        .map(|member| (dataset * learners.len() + member) * seeds.len() + repeat)
                        .collect();
                    jobs.push(PlannedJob {
                        id: format!("{}/{}{suffix}", data.name, planned.entry.name),
                        dataset,
                        learner,
                        seed,
                        folds,
                        after,
                    });
                }
            }
        }
        Ok(Self { seed, datasets, learners, jobs })
    }

    /// Every file that a job reads.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        let of_learners = self.learners.iter().flat_map(|learner| learner.files.clone());
        self.datasets.iter().flat_map(|dataset| dataset.source.paths()).chain(of_learners).collect()
    }
}

/// Ties each learner to the files, and to the other learners, that it names. `home` is the config's folder.
pub fn plan_learners(
    mut entries: Vec<LearnerEntry>,
    home: &Path,
    registry: &Registry,
) -> Result<Vec<PlannedLearner>, SettingError> {
    let settings = |entry: &LearnerEntry| entry.configured.settings.as_object().cloned().unwrap_or_default();
    let mut files = vec![Vec::new(); entries.len()];
    for (entry, files) in entries.iter_mut().zip(&mut files).filter(|(entry, _)| entry.kind == external::Config::KIND) {
        let mut config: external::Config = parse(settings(entry))?;
        config.directory = home.join(&config.directory);
        files.extend(config.files());
        entry.configured.learner = config.build()?.into();
    }
    let plan = |(entry, files): (&LearnerEntry, Vec<PathBuf>)| {
        let mut planned = PlannedLearner { entry: entry.clone(), files, members: Vec::new(), unplanned: Vec::new() };
        if entry.kind == consensus::Config::KIND {
            let of = parse::<consensus::Config>(settings(entry))?.of;
            planned
                .find_members(&of, &entries, registry)
                .map_err(|error| error.inside(&format!("learner.{}", entry.table)))?;
        }
        Ok(planned)
    };
    entries.iter().zip(files).map(plan).collect()
}

impl PlannedLearner {
    fn find_members(
        &mut self,
        of: &[String],
        others: &[LearnerEntry],
        registry: &Registry,
    ) -> Result<(), SettingError> {
        let eligible = || (0..others.len()).filter(|&other| others[other].kind != consensus::Config::KIND);
        let is_called = |other: usize, name: &String| [&others[other].name, &others[other].family].contains(&name);
        self.members =
            eligible().filter(|&other| of.is_empty() || of.iter().any(|name| is_called(other, name))).collect();
        for name in of.iter().filter(|name| !eligible().any(|other| is_called(other, name))) {
            let mut valid: Vec<&str> = eligible().map(|other| others[other].name.as_str()).collect();
            valid.extend(
                registry
                    .entries()
                    .iter()
                    .map(|entry| entry.kind)
                    .filter(|kind| others.iter().all(|other| other.name != *kind)),
            );
            self.unplanned.push(
                consensus::on_defaults(name, registry)
                    .map_err(|_| SettingError::new("of", unknown("learner", name, &valid)))?,
            );
        }
        let all: Vec<_> = self
            .members
            .iter()
            .map(|&member| others[member].configured.learner.clone())
            .chain(self.unplanned.clone())
            .collect();
        if !all.is_empty() {
            self.entry.configured.learner = Arc::new(consensus::Consensus(all));
        }
        Ok(())
    }
}
