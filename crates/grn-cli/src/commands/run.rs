use std::path::PathBuf;

use grn::{Engine, Error, Outcome, Override, Result, Study};
use grn_core::text::count;
use serde_json::{Value, json};

use crate::console::print;
use crate::{leaderboard, summary};

/// The fits that are described one by one; a larger study gets the leaderboard alone.
const DESCRIBED: usize = 8;

/// Fit every learner of a config to every data set of it, and compare them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn run study.toml --data-dir data --set learner.beal.hidden=7")]
pub struct Args {
    /// A TOML file; `grn init` writes one to start from
    config: PathBuf,
    /// The folder for the results; finished jobs in it are skipped [default: out/<name of the config>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The folder that the config's paths start from [default: that of the config]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Change a key of the config: seeds=3, learner.NAME.hidden=7, or learner.bootstrap=50 for every learner
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Print the ID of each job, for a scheduler
    #[arg(long, group = "part", help_heading = "Clusters")]
    list_jobs: bool,
    /// With --list-jobs: print JSON, with the jobs that each one waits for
    #[arg(long, requires = "list_jobs", help_heading = "Clusters")]
    json: bool,
    /// Run this job alone, and any that it waits for. Jobs may run side by side
    #[arg(long, value_name = "ID", group = "part", help_heading = "Clusters")]
    job: Option<String>,
    /// Fit nothing, and write the summary of the jobs that have been run
    #[arg(long, group = "part", help_heading = "Clusters")]
    collect: bool,
}

impl Args {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let study = Study::open(engine, &self.config, self.data_dir.as_deref(), self.out, &self.set)?;
        let jobs = &study.plan.jobs;
        if self.json {
            let described = jobs.iter().map(|job| json!({ "id": job.id, "after": job.after.iter().map(|&other| &jobs[other].id).collect::<Vec<_>>() }));
            return print(described.collect::<Value>());
        } else if self.list_jobs {
            return print(jobs.iter().map(|job| job.id.as_str()).collect::<Vec<_>>().join("\n"));
        } else if let Some(id) = &self.job {
            return print(match study.run_job(id)? {
                Outcome::Done(record) => summary::findings(id, &record).trim_end().into(),
                Outcome::Reused(_) => format!("{id} is up to date"),
                Outcome::Skipped(reason) => format!("{id} is skipped: {reason}"),
                Outcome::Failed(_) => return Err(Error::Failed(format!("{id} failed"))),
            });
        }
        let results = if self.collect { study.collect() } else { study.run() }?;
        let described = study
            .plan
            .jobs
            .iter()
            .zip(&results.outcomes)
            .filter(|_| study.plan.jobs.len() <= DESCRIBED && study.plan.datasets.len() == 1);
        let records: Vec<_> = described.filter_map(|(job, outcome)| Some((&job.id, outcome.record()?))).collect();
        let mut text: String = records.first().map(|(_, record)| format!("Read {}\n", record.read)).unwrap_or_default();
        text.extend(
            records
                .iter()
                .filter(|(_, record)| !record.findings.is_empty())
                .map(|(id, record)| summary::findings(id, record)),
        );
        let reused = results.outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Reused(_))).count();
        let reused = if reused > 0 {
            format!(" {} up to date, and not run again.", count(reused, "job"))
        } else {
            String::new()
        };
        let board = leaderboard::show(&results.leaderboard, &results.differences);
        print(format!(
            "{}Files are in {}; start with report.html.{reused}",
            format!("{text}\n{board}").trim_start(),
            study.out.display()
        ))?;
        results.check()
    }
}
