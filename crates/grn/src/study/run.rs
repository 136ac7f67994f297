//! A config from its file to its summary.

use std::path::{Path, PathBuf};

use grn_core::SettingError;
use grn_core::standing::Standing;
use grn_io::config::{Config, ConfigFile, Override};
use grn_io::saved::REPORT_FILE;
use grn_io::write::Folder;

use super::comparison::{Difference, agreement};
use super::entrant::Entrant;
use super::record::{SUMMARY, StoredComparison, SummaryRecord};
use super::schedule::Schedule;
use super::standings;
use crate::{Engine, Error, Outcome, Plan, Result, VERSION};

/// A checked config, and where its results go.
pub struct Study {
    /// Its jobs.
    pub plan: Plan,
    /// The folder for the results.
    pub out: PathBuf,
    file: ConfigFile,
    pub(super) engine: Engine,
}

/// What a study found.
pub struct Results {
    /// How each job of the plan ended.
    pub outcomes: Vec<Outcome>,
    /// One for each data set and learner.
    pub summary: Vec<Standing>,
    /// One for each group of data sets and learner, best first.
    pub leaderboard: Vec<Standing>,
    /// The differences in held-out prediction between each pair of learners.
    pub differences: Vec<Difference>,
}

impl Study {
    /// Reads and checks a config. Its paths start from `data_dir`, or else from its own folder; results go to `out`, or
    /// else to `out/<name of the config>`.
    pub fn open(
        engine: &Engine,
        path: &Path,
        data_dir: Option<&Path>,
        out: Option<PathBuf>,
        overrides: &[Override],
    ) -> Result<Self> {
        let mut file = ConfigFile::open(path)?;
        let seed = engine.seed.map(|seed| Override { key: "seed".into(), value: seed.into() });
        let overrides = [overrides, seed.as_slice()].concat();
        let (tree, home) = (file.tree(&overrides)?, path.parent().unwrap_or(Path::new("")));
        let plan = Config::new(tree, data_dir.unwrap_or(home), &engine.registry)
            .and_then(|config| Plan::new(config, home, &engine.registry));
        let out = out.unwrap_or_else(|| Path::new("out").join(path.file_stem().unwrap_or_default()));
        Ok(Self { plan: plan.map_err(|error: SettingError| file.locate(&error))?, out, file, engine: engine.clone() })
    }

    /// Runs every job that is not finished, and writes the summary.
    pub fn run(&self) -> Result<Results> {
        self.engine.work(|| self.summarise(true))
    }

    /// Writes the summary of what has been run. A job without an up-to-date result counts as failed.
    pub fn collect(&self) -> Result<Results> {
        self.engine.work(|| self.summarise(false))
    }

    /// Runs one job, and those that it waits for, unless they are finished.
    pub fn run_job(&self, id: &str) -> Result<Outcome> {
        let jobs = &self.plan.jobs;
        let job = jobs.iter().position(|job| job.id == id).ok_or_else(|| {
            let nearest = grn_core::text::nearest(id, jobs.iter().map(|job| job.id.as_str())).unwrap_or_default();
            SettingError::new(
                "--job",
                format!("there is no job `{id}`. Did you mean `{nearest}`? --list-jobs lists them"),
            )
        })?;
        let wanted = [&jobs[job].after[..], &[job]].concat();
        self.engine.work(|| {
            let schedule = self.schedule(&wanted)?;
            schedule.run(&wanted)?;
            Ok(schedule.outcome(job).clone())
        })
    }

    fn summarise(&self, fits: bool) -> Result<Results> {
        let mut folder = Folder::open(&self.out, SUMMARY, &["summary.tsv", "leaderboard.tsv", REPORT_FILE])?
            .sparing(self.plan.inputs())?;
        let all: Vec<usize> = (0..self.plan.jobs.len()).collect();
        let schedule = self.schedule(&all)?;
        if fits {
            schedule.run(&all)?;
        }
        let mut entrants = Entrant::all(&self.plan, &schedule);
        let agreement = agreement(&mut entrants)?;
        let results = Results {
            outcomes: all.iter().map(|&job| schedule.outcome(job).clone()).collect(),
            summary: standings::summary(&entrants),
            leaderboard: standings::leaderboard(&entrants),
            differences: Difference::all(&entrants),
        };
        let leaderboard = Standing::leaderboard(&results.leaderboard);
        let tables =
            [&Standing::summary(&results.summary), &leaderboard, &Difference::table(&results.differences), &agreement];
        tables.into_iter().filter(|table| table.rows() > 0).try_for_each(|table| folder.write_table(table))?;
        let comparison = StoredComparison {
            title: self.out.file_name().unwrap_or_default().to_string_lossy().into(),
            leaderboard,
            contestants: entrants.iter().map(|entrant| entrant.contestant(&self.out)).collect(),
        };
        comparison.write_report(&mut folder)?;
        let jobs = self.plan.jobs.iter().map(|job| job.id.clone()).collect();
        folder.commit(&SummaryRecord { version: VERSION.into(), jobs, comparison })?;
        Ok(results)
    }

    fn schedule(&self, wanted: &[usize]) -> Result<Schedule<'_>> {
        Schedule::load(&self.engine, &self.plan, &self.out, wanted).map_err(|error| match error {
            Error::Usage(error) => self.file.locate(&error).into(),
            other => other,
        })
    }
}

impl Results {
    /// An error if any job failed, or if none could be fitted.
    pub fn check(&self) -> Result<()> {
        let failed = self.outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Failed(_))).count();
        if failed > 0 {
            return Err(Error::Failed(format!(
                "{failed} of {} failed; summary.tsv has the reasons",
                grn_core::text::count(self.outcomes.len(), "job")
            )));
        }
        if self.outcomes.iter().all(|outcome| outcome.record().is_none()) {
            return Err(Error::Failed("no learner suits the data; summary.tsv has the reasons".into()));
        }
        Ok(())
    }
}
