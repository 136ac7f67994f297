//! Any program as a learner.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use grn_core::settings::within;
use grn_core::{Dataset, Fit, FitError, Input, Learner, LearnerConfig, Needs, Run, SettingError};
use grn_io::read::{Pairs, Ranking};
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::process::Process;

/// The most bytes that are kept from the end of the program's output.
const LOG_BYTES: u64 = 1 << 20;

/// Any program that reads the prepared data and writes a list of edges.
///
/// It must write `regulator target score` rows. What it prints is kept in `stderr.txt`. As many edges are selected as
/// there are genes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    /// The program and its arguments; no shell reads them. These are replaced: `{expression}` (a TSV with genes in rows),
    /// `{samples}` (its sheet), `{regulators}` (a list), `{edges}` (the file to write), `{folder}` (which holds these
    /// four), and `{seed}`.
    pub command: Vec<String>,
    /// Which of its scores are the best.
    pub ranking: Ranking,
    /// The seconds after which the program is stopped, and the job fails.
    pub timeout: f64,
    /// Whether it needs time series.
    pub time_series: bool,
    /// The folder that it runs in, relative to the config.
    pub directory: PathBuf,
}

impl Default for Config {
    fn default() -> Self {
        Self { command: Vec::new(), ranking: Ranking::Auto, timeout: 3600.0, time_series: false, directory: ".".into() }
    }
}

impl LearnerConfig for Config {
    const KIND: &'static str = "external";

    fn example() -> Self {
        Self { command: vec!["program".into()], ..Self::default() }
    }

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        within("timeout", self.timeout, 0.001..=1e9)?;
        if self.command.is_empty() {
            return Err(SettingError::new(
                "command",
                r#"is missing. Give a list such as ["python3", "my.py", "{expression}", "{edges}"]"#,
            ));
        }
        Ok(Box::new(self))
    }
}

impl Learner for Config {
    fn needs(&self) -> Needs {
        Needs { samples: 3, transitions: usize::from(self.time_series) }
    }

    /// What the program is given. Whether it looks at them, only it knows.
    fn uses(&self) -> Vec<Input> {
        vec![Input::Time, Input::Knockouts, Input::Inputs, Input::ExtraRegulators]
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        let broke = |cause: io::Error| FitError::Other(format!("cannot run `{}`: {cause}", self.command[0]));
        let (folder, mut log) = (tempfile::tempdir().map_err(broke)?, tempfile::tempfile().map_err(broke)?);
        grn_io::write::plain_inputs(folder.path(), data).map_err(broke)?;
        let process =
            self.start(folder.path(), run.stream("seed", 0).random_range(0..i32::MAX), &log).map_err(broke)?;
        let ended = self.wait(process, run);
        let log = tail(&mut log).map_err(broke)?;
        let edges = ended.and_then(|()| {
            let edges = Pairs::read(&folder.path().join("edges.tsv").into()).and_then(|mut pairs| {
                pairs.rank(self.ranking);
                // The program's folder has another name each time.
                let notices =
                    pairs.notices.iter().map(|notice| notice.replace(&*pairs.path.to_string_lossy(), "its edges"));
                notices.for_each(|notice| run.notice(notice));
                pairs.edges(data)
            });
            edges.map_err(|error| FitError::Other(format!("`{}` left no usable edges: {error}", self.command[0])))
        });
        match edges {
            Ok(edges) => Ok(Fit {
                texts: vec![("stderr.txt".into(), log)],
                ..Fit::new(edges.with_top_selected(data.genes().len()))
            }),
            Err(FitError::Other(problem)) if !log.trim().is_empty() => {
                Err(FitError::Other(format!("{problem}. It printed:\n{}", log.trim_end())))
            }
            Err(error) => Err(error),
        }
    }
}

impl Config {
    /// The arguments that are files, such as a script. A job is redone when one of them changes.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.command.iter().map(|word| self.directory.join(word)).filter(|path| path.is_file())
    }

    fn start(&self, folder: &Path, seed: i32, log: &File) -> io::Result<Process> {
        let path = |name: &str| folder.join(name).display().to_string();
        let values = [
            ("{expression}", path("expression.tsv")),
            ("{samples}", path("samples.tsv")),
            ("{regulators}", path("regulators.txt")),
            ("{edges}", path("edges.tsv")),
            ("{folder}", folder.display().to_string()),
            ("{seed}", seed.to_string()),
        ];
        let fill = |word: &String| values.iter().fold(word.clone(), |word, (mark, value)| word.replace(mark, value));
        // A bare name is looked up on the PATH, and any other starts from the directory.
        let program = Path::new(&self.command[0]);
        let mut command = Command::new(if program.components().count() > 1 {
            std::path::absolute(self.directory.join(program))?
        } else {
            program.into()
        });
        command.args(self.command[1..].iter().map(fill)).current_dir(&self.directory);
        Process::start(command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?), folder)
    }

    fn wait(&self, mut process: Process, run: &Run) -> Result<(), FitError> {
        let (start, program) = (Instant::now(), &self.command[0]);
        while start.elapsed().as_secs_f64() < self.timeout {
            match process.status() {
                Ok(Some(status)) if status.success() => return Ok(()),
                Ok(Some(status)) => return Err(FitError::Other(format!("`{program}` failed with {status}"))),
                Ok(None) => {
                    run.progress("seconds allowed", start.elapsed().as_secs() as usize, self.timeout as usize)?
                }
                Err(cause) => return Err(FitError::Other(format!("cannot wait for `{program}`: {cause}"))),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Err(FitError::Other(format!(
            "`{program}` timed out after {} s, and was stopped. Raise `timeout`",
            self.timeout
        )))
    }
}

fn tail(log: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    log.seek(io::SeekFrom::Start(log.metadata()?.len().saturating_sub(LOG_BYTES)))?;
    log.take(LOG_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
