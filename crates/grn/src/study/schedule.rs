//! Runs the jobs of a plan side by side, and skips those that are finished.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use grn_core::Learner;
use grn_io::saved::EDGES_FILE;
use grn_io::write::Folder;
use serde_json::json;

use crate::engine::on_threads;
use crate::job::files;
use crate::job::work::Job;
use crate::learners::consensus::{Consensus, Finished};
use crate::load::{LoadedData, Purpose};
use crate::{Engine, Error, JobRecord, Outcome, Plan, RECORD, Result, VERSION};

/// Holds the reason, in the folder of a job that failed.
const FAILURE: &str = "failure.json";

/// A learner's code can change while the version stays the same, as when a plug-in is being written.
static BUILD: LazyLock<Option<String>> =
    LazyLock::new(|| grn_io::checksum(&PROGRAM.get().cloned().or_else(|| std::env::current_exe().ok())?).ok());
static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Names the file that holds grn's code, where that is a library such as Python's module and not the running program.
/// A study redoes the jobs that were fitted with another content of it. Call it before the first study.
pub fn set_program(path: PathBuf) {
    let _ = PROGRAM.set(path);
}

/// A plan in progress.
pub struct Schedule<'a> {
    engine: &'a Engine,
    plan: &'a Plan,
    out: &'a Path,
    /// Each data set that was needed.
    inputs: Vec<Option<Result<LoadedData>>>,
    outcomes: Vec<OnceLock<Outcome>>,
}

impl<'a> Schedule<'a> {
    /// Reads the data sets of the `wanted` jobs, so that bad input shows before any long work.
    pub fn load(engine: &'a Engine, plan: &'a Plan, out: &'a Path, wanted: &[usize]) -> Result<Self> {
        let mut inputs = Vec::new();
        for (index, entry) in plan.datasets.iter().enumerate() {
            let is_needed = wanted.iter().any(|&job| plan.jobs[job].dataset == index);
            let label = (plan.datasets.len() > 1).then_some(entry.name.as_str());
            match is_needed.then(|| engine.labelled(label).load_entry(entry, None, plan.seed, Purpose::Fitting)) {
                Some(Err(Error::Usage(error))) => return Err(error.inside(&format!("dataset.{index}")).into()),
                input => inputs.push(input),
            }
        }
        let errors: Vec<&Error> = inputs.iter().flatten().filter_map(|input| input.as_ref().err()).collect();
        if let Some(&first) = errors.first().filter(|_| errors.len() == inputs.iter().flatten().count()) {
            return Err(first.clone());
        }
        errors.iter().for_each(|error| tracing::error!("{error}"));
        Ok(Self { engine, plan, out, inputs, outcomes: plan.jobs.iter().map(|_| OnceLock::new()).collect() })
    }

    /// Fits those of `jobs` that are not finished. Jobs that wait for others come last.
    pub fn run(&self, jobs: &[usize]) -> Result<()> {
        let (first, last): (Vec<usize>, Vec<usize>) =
            jobs.iter().partition(|&&job| self.plan.jobs[job].after.is_empty());
        for stage in [first, last] {
            let threads = rayon::current_num_threads();
            let queue = Mutex::new(Queue { jobs: &stage, idle_threads: threads });
            let next = |freed: usize| queue.lock().unwrap_or_else(PoisonError::into_inner).next(freed);
            let work = || {
                let mut held = 0;
                while let Some((job, share)) = next(held).filter(|_| !self.engine.observer.interrupted()) {
                    self.outcomes[job].get_or_init(|| self.attempt(job, share));
                    held = share;
                }
            };
            std::thread::scope(|scope| (0..threads.min(stage.len())).for_each(|_| drop(scope.spawn(work))));
        }
        if self.engine.observer.interrupted() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// How a job ended, in this run or in an earlier one.
    pub fn outcome(&self, job: usize) -> &Outcome {
        self.outcomes[job].get_or_init(|| {
            self.settled(job).unwrap_or_else(|| {
                let failure = Folder::finished::<serde_json::Value>(&self.folder(job), FAILURE);
                Outcome::Failed(
                    failure
                        .and_then(|failure| failure["error"].as_str().map(String::from))
                        .unwrap_or("it has not been run".into()),
                )
            })
        })
    }

    /// A job's folder.
    pub fn folder(&self, job: usize) -> PathBuf {
        self.out.join(&self.plan.jobs[job].id)
    }

    /// The outcome of a job that needs no work.
    fn settled(&self, job: usize) -> Option<Outcome> {
        let input = match self.input(job) {
            Ok(input) => input,
            Err(error) => return Some(Outcome::Failed(error.to_string())),
        };
        let learner = &self.plan.learners[self.plan.jobs[job].learner].entry.configured.learner;
        if let Err(reason) = learner.check(input.data.context()) {
            return Some(Outcome::Skipped(reason.to_string()));
        }
        Folder::finished::<JobRecord>(&self.folder(job), RECORD)
            .filter(|record| record.key == self.key(job, input))
            .map(Outcome::Reused)
    }

    fn attempt(&self, job: usize, threads: usize) -> Outcome {
        let id = &self.plan.jobs[job].id;
        let outcome = self.settled(job).unwrap_or_else(|| match on_threads(threads, || self.fit(job)) {
            Ok(record) => Outcome::Done(record),
            Err(error) => {
                if !matches!(error, Error::Interrupted) {
                    tracing::error!("{id}: {}", error.brief());
                    let _ = Folder::open(&self.folder(job), FAILURE, &[])
                        .and_then(|folder| folder.commit(&json!({ "error": error.to_string() })));
                }
                Outcome::Failed(error.to_string())
            }
        });
        match &outcome {
            Outcome::Skipped(reason) => self.engine.observer.notice(format!("{id}: skipped: {reason}")),
            Outcome::Reused(_) => tracing::debug!("{id}: up to date"),
            Outcome::Done(_) => Folder::withdraw(&self.folder(job), FAILURE),
            Outcome::Failed(_) => {}
        }
        outcome
    }

    fn fit(&self, index: usize) -> Result<JobRecord> {
        let (planned, input) = (&self.plan.jobs[index], self.input(index)?);
        let (learner, folder) =
            (&self.plan.learners[planned.learner], files::claim(&self.folder(index), self.plan.inputs())?);
        // Another process may have finished it while this one waited for the folder.
        if let Some(Outcome::Reused(record)) = self.settled(index) {
            return Ok(record);
        }
        let mut members = learner.unplanned.clone();
        for &member in &planned.after {
            match self.outcome(member) {
                Outcome::Skipped(_) => {}
                Outcome::Failed(_) => {
                    return Err(Error::Failed(format!("it needs {}, which has no result", self.plan.jobs[member].id)));
                }
                _ => members.push(Arc::new(Finished(self.folder(member).join(EDGES_FILE))) as Arc<dyn Learner>),
            }
        }
        let from_files = (!planned.after.is_empty()).then_some(Consensus(members));
        let job = Job {
            loaded: input,
            learner: &learner.entry,
            stand_in: from_files.as_ref().map(|learner| learner as _),
            seed: planned.seed,
            folds: planned.folds,
        };
        let (fitted, record) = job.run(&self.engine.labelled(Some(&planned.id)))?;
        let record = JobRecord { key: self.key(index, input), job: Some(planned.id.clone()), ..record };
        files::save(&fitted, &record, folder, &*self.engine.observer)?;
        Ok(record)
    }

    fn input(&self, job: usize) -> Result<&LoadedData> {
        self.inputs[self.plan.jobs[job].dataset]
            .as_ref()
            .expect("the data set of a wanted job has been read")
            .as_ref()
            .map_err(Clone::clone)
    }

    /// Sums up all that a job's result depends on. Files count by their content, wherever they lie.
    fn key(&self, job: usize, input: &LoadedData) -> String {
        let planned = &self.plan.jobs[job];
        let learner = &self.plan.learners[planned.learner];
        let files: Vec<_> = learner.files.iter().map(|path| grn_io::checksum(path).ok()).collect();
        let members: Vec<String> = planned.after.iter().map(|&member| self.key(member, input)).collect();
        let entry = &learner.entry;
        let all = json!([
            VERSION,
            *BUILD,
            input.identity,
            entry.kind,
            entry.configured.settings,
            entry.bootstrap,
            planned.seed,
            planned.folds,
            files,
            members
        ]);
        grn_io::checksum_of(all.to_string().as_bytes())
    }
}

/// The jobs that wait, and the threads that no job holds.
pub(super) struct Queue<'a> {
    pub jobs: &'a [usize],
    pub idle_threads: usize,
}

impl Queue<'_> {
    /// Takes back the threads of a finished job, and gives the next job with its share of those that are idle.
    pub fn next(&mut self, freed: usize) -> Option<(usize, usize)> {
        self.idle_threads += freed;
        let (&job, rest) = self.jobs.split_first()?;
        let share = self.idle_threads.div_ceil(self.jobs.len());
        (self.jobs, self.idle_threads) = (rest, self.idle_threads - share);
        Some((job, share))
    }
}
