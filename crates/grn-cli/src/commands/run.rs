use std::path::PathBuf;

use grn_core::text::count;
use grn_io::config::Override;

use crate::engine::{Engine, Outcome, Study};
use crate::{Result, console, leaderboard, summary};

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
}

impl Args {
    pub fn run(mut self, engine: &Engine, seed: Option<u64>) -> Result<()> {
        self.set.extend(seed.map(|seed| Override { key: "seed".into(), value: seed.into() }));
        let study = Study::open(engine, &self.config, self.data_dir.as_deref(), self.out, &self.set)?;
        let results = study.run(engine)?;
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
        console::print(format!(
            "{}Files are in {}; start with report.html.{reused}",
            format!("{text}\n{board}").trim_start(),
            study.out.display()
        ))?;
        results.check()
    }
}
