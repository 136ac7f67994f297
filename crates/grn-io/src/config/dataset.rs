use std::ops::Deref;
use std::path::{Path, PathBuf};

use grn_core::SettingError;
use grn_core::prepare::PrepareConfig;
use grn_core::settings::{self, Settings, take_text};
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use super::download::take_downloads;
use super::{Download, GenesIn, Repeated};
use crate::memory::Source;
use crate::read::Decimal;
use grn_core::score::Universe;

/// One `[[dataset]]`.
#[derive(Clone, Debug, Serialize)]
pub struct DatasetEntry {
    /// The name of its folder.
    pub name: String,
    /// The group that it is averaged with in the leaderboard.
    pub group: Option<String>,
    /// Where its files are published.
    #[serde(skip)]
    pub downloads: Vec<Download>,
    /// The share of the gold standard's targets whose edges become its priors; see [`Evaluate`](super::Evaluate).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prior_share: Option<f64>,
    /// Where the data come from.
    #[serde(flatten)]
    pub source: DatasetConfig,
    /// How they are prepared.
    #[serde(flatten)]
    pub prepare: PrepareConfig,
}

/// The files of a data set, and how to read them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DatasetConfig {
    /// The expression file, or a list of files whose samples are put side by side.
    #[schemars(extend("x-file" = true))]
    pub expression: Many<Source>,
    /// Simulated data in place of files: `{ model = "state-space" }`, with any settings of that simulator and
    /// perhaps a `seed`. Their true network is the gold standard.
    pub simulate: Option<Settings>,
    /// A sample sheet: one row for each sample, with columns such as `time` and `replicate`.
    #[schemars(extend("x-file" = true))]
    pub samples: Option<Source>,
    /// The column that gives each sample's time or pseudotime, or `none` for steady states. By default it is found by
    /// its name.
    pub time: Option<String>,
    /// The column that pairs samples through time, such as a subject.
    pub replicate: Option<String>,
    /// The columns each of whose values has time courses of its own.
    pub condition: Many<String>,
    /// A table of transcripts and their genes. The transcripts of each gene are summed.
    #[schemars(extend("x-file" = true))]
    pub tx2gene: Option<Source>,
    /// A list of the genes that may regulate. Without it, all may.
    #[schemars(extend("x-file" = true))]
    pub regulators: Option<Source>,
    /// A list of the genes to keep, beside the listed regulators.
    #[schemars(extend("x-file" = true))]
    pub targets: Option<Source>,
    /// A second matrix on the same samples, such as copy number, all of whose rows are regulators.
    #[schemars(extend("x-file" = true))]
    pub extra_regulators: Option<Source>,
    /// Mutations and copy number of the same samples: MAF, 0/1 matrices, calls from -2 to 2, GISTIC's `all_lesions`, or SEG.
    #[schemars(extend("x-file" = true))]
    pub alterations: Many<Source>,
    /// The classes of variant that count in a MAF, or `all`. By default those that change the protein.
    pub variants: Many<String>,
    /// A BED file with the position and name of each gene, which a SEG file needs.
    #[schemars(extend("x-file" = true))]
    pub gene_positions: Option<Source>,
    /// Gene sets in GMT format.
    #[schemars(extend("x-file" = true))]
    pub pathways: Option<Source>,
    /// Tables of steady states in each of which one gene was knocked out or down. A sample is named after its gene, or
    /// sample i is that of gene i.
    #[schemars(extend("x-file" = true))]
    pub knockouts: Many<Source>,
    /// A known network: a list or matrix of edges, a GMT, or the folder of a fit. Values from 0 to 1 are probabilities, and
    /// others are weights, which are negative for a repression. An edge without a value is likely (0.5).
    #[schemars(extend("x-file" = true))]
    pub priors: Option<Source>,
    /// The true network, as a list or a matrix. It is used for scoring only.
    #[schemars(extend("x-file" = true))]
    pub gold: Option<Source>,
    /// The pairs that are scored against the gold standard.
    pub universe: Universe,
    /// Columns of the sheet or the table that are known inputs, such as a dose.
    pub inputs: Many<String>,
    /// Columns of the sheet that each activity is tested against: groups or numbers. `NAME:groups` takes numbers as groups.
    pub traits: Many<String>,
    /// Two columns of the sheet, a time and whether it ended with the event, that each activity is tested against.
    pub survival: Many<String>,
    /// Whether a prediction first gives each gene its mean and spread in the training data. By default it does if the
    /// scales clearly differ, unless it is a forecast.
    pub rescale: Option<bool>,
    /// Where a table has its genes.
    pub genes_in: GenesIn,
    /// The layer of an h5ad or loom file to read, in place of its main matrix; `raw`; or the genome of a 10x file.
    pub layer: Option<String>,
    /// The worksheet of an xlsx file to read. By default it is the first with a table of numbers.
    pub worksheet: Option<String>,
    /// The time points that pseudotime is binned into. By default the square root of the number of cells, from 4 to 50.
    pub bins: Option<usize>,
    /// The decimal mark of a table.
    pub decimal: Decimal,
    /// How the rows of a repeated gene become one.
    pub repeated: Repeated,
}

/// A list that may be written as its only item.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(from = "OneOrMore<T>")]
pub struct Many<T>(pub Vec<T>);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "must be text in quotes, or a list of such")]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> From<OneOrMore<T>> for Many<T> {
    fn from(given: OneOrMore<T>) -> Self {
        match given {
            OneOrMore::One(item) => Self(vec![item]),
            OneOrMore::More(items) => Self(items),
        }
    }
}

impl<T> Deref for Many<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// A data set: its files, and how they are read and prepared.
#[derive(Deserialize, JsonSchema)]
#[expect(dead_code, reason = "only its schema is used: serde's flatten would lose the place of a bad value")]
struct AllKeys {
    /// The name of the data set's folder. By default it is that of the first file.
    name: Option<String>,
    /// Data sets of one group are averaged in the leaderboard.
    group: Option<String>,
    /// Where `grn download` fetches the expression file. Any file can also be written as
    /// `{ path = "...", url = "...", sha256 = "...", member = "..." }`.
    url: Option<String>,
    /// The SHA-256 of that file.
    sha256: Option<String>,
    /// Its path within the archive, if `url` is a zip.
    member: Option<String>,
    #[serde(flatten)]
    source: DatasetConfig,
    #[serde(flatten)]
    prepare: PrepareConfig,
}

impl DatasetEntry {
    /// The JSON Schema of a `[[dataset]]` table.
    pub fn schema() -> Schema {
        settings::schema::<AllKeys>()
    }

    /// Checks a `[[dataset]]` table. Paths are taken relative to `folder`.
    pub fn new(mut table: Settings, folder: &Path) -> Result<Self, SettingError> {
        settings::check_keys(&table, &Self::schema())?;
        let (name, group) = (take_text(&mut table, "name")?, take_text(&mut table, "group")?);
        let downloads = take_downloads(&mut table, folder)?;
        let prepare: PrepareConfig = settings::take(&mut table)?;
        prepare.check()?;
        let mut source: DatasetConfig = settings::parse(table)?;
        settings::within("bins", source.bins.unwrap_or(2), 2..=100_000)?;
        if ![0, 2].contains(&source.survival.len()) {
            return Err(SettingError::new("survival", "must name two columns of the sample sheet: TIME,EVENT"));
        }
        if source.expression.is_empty() == source.simulate.is_none() {
            return Err(SettingError::new("expression", "a data set needs either `expression` or `simulate`"));
        }
        if source.simulate.is_some() && source.files().next().is_some() {
            return Err(SettingError::new("simulate", "simulated data take no files"));
        }
        for file in source.files() {
            *file = folder.join(file.path()).into();
        }
        let stem =
            source.expression.first().and_then(|file| file.path().file_prefix()).map(|stem| stem.to_string_lossy());
        let default = stem.map_or("simulated".into(), |stem| {
            stem.chars().take(25).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect()
        });
        Ok(Self { name: name.unwrap_or(default), group, downloads, prior_share: None, source, prepare })
    }
}

impl DatasetConfig {
    /// Its expression files, for messages.
    pub fn describe(&self) -> String {
        let paths: Vec<String> = self.expression.iter().map(|file| file.path().display().to_string()).collect();
        if paths.len() <= 3 { paths.join(", ") } else { format!("{} and {} more", paths[0], paths.len() - 1) }
    }

    /// Every file that the data set names.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.clone().files().filter(|file| file.is_file()).map(|file| file.path().into()).collect()
    }

    /// Each file, and whatever stands in for one, to change in place.
    pub fn files(&mut self) -> impl Iterator<Item = &mut Source> {
        self.expression.0.iter_mut().chain(&mut self.knockouts.0).chain(&mut self.alterations.0).chain(
            [
                &mut self.samples,
                &mut self.tx2gene,
                &mut self.regulators,
                &mut self.targets,
                &mut self.extra_regulators,
                &mut self.gene_positions,
                &mut self.pathways,
                &mut self.priors,
                &mut self.gold,
            ]
            .into_iter()
            .flatten(),
        )
    }
}
