//! The activities of a known network's regulators, or of gene sets, with nothing fitted.

use std::path::Path;

use grn_core::activity::{ActivityModel, Readout};
use grn_core::names::NameIndex;
use grn_core::settings::within;
use grn_core::text::{count, examples};
use grn_core::{FEWEST_TARGETS, Measurements, SettingError, Signatures, Table};
use grn_io::memory::Source;
use grn_io::saved::{ACTIVITIES_FILE, Model};
use grn_io::write::Folder;
use serde::{Deserialize, Serialize};

use crate::load::Purpose;
use crate::recorder::Recorder;
use crate::{Data, Engine, Error, FitResult, Result, TestedActivities, VERSION};

const RECORD: &str = "activity.json";

/// A list or matrix of edges, gene sets, or the folder of a fit.
#[derive(Clone, Debug)]
pub struct Network {
    source: Source,
    fitted: Option<OfFit>,
    /// A regulator with fewer targets in the data gets no activity.
    pub min_targets: usize,
}

impl<S: Into<Source>> From<S> for Network {
    fn from(source: S) -> Self {
        Self { source: source.into().called("network"), fitted: None, min_targets: FEWEST_TARGETS }
    }
}

impl FitResult {
    /// Its regulons or modules, or else its selected edges, to be measured in other data.
    pub fn as_network(&self) -> Network {
        let crate::Fitted { fit, data, .. } = &self.fitted;
        let signatures = fit.signatures.clone().unwrap_or_else(|| Signatures::of_edges(&fit.edges, data));
        Network { fitted: Some((signatures, data.genes().to_vec())), ..Source::names(Vec::<String>::new()).into() }
    }
}

/// The result of `grn activity`.
pub struct ActivityResult {
    /// The activities and their tests.
    pub tested: TestedActivities,
    /// What became of each sample.
    pub sample_checks: Option<Table>,
    /// The data's files, or what stands in for them.
    pub origin: String,
    /// The content of `activity.json`.
    pub record: ActivityRecord,
}

/// What `grn activity` was given, and what it had to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActivityRecord {
    /// The version of grn.
    pub version: String,
    /// The data set's settings, defaults included.
    pub dataset: serde_json::Value,
    /// The network's file, or what stands in for it.
    pub network: String,
    /// The fewest targets of a regulator.
    pub min_targets: usize,
    /// The SHA-256 of each input file.
    pub inputs: std::collections::BTreeMap<String, String>,
    /// The shape and design of the data as read.
    pub read: String,
    /// What the user should know.
    pub notices: Vec<String>,
    /// The main results in words.
    pub findings: Vec<String>,
}

/// The regulons or modules of a fit, with the names of their genes.
type OfFit = (Signatures, Vec<String>);

impl Engine {
    /// Gives each sample the activity of each regulator of `network`. The result is also saved if `out` is given.
    pub fn activity(
        &self,
        data: impl Into<Data>,
        network: impl Into<Network>,
        out: Option<&Path>,
    ) -> Result<ActivityResult> {
        let (data, network) = (data.into(), network.into());
        within("min_targets", network.min_targets, 1..)?;
        if data.has("priors") {
            return Err(SettingError::new(
                "priors",
                "cannot go with a network. Give the one or the other as `network`",
            )
            .into());
        }
        let inputs = [data.paths()?, vec![network.source.path().into()]].concat();
        let folder = out.map(|out| Folder::open(out, RECORD, &[ACTIVITIES_FILE])?.sparing(inputs)).transpose()?;
        self.work(|| {
            let result = self.measure(data, &network)?;
            folder.map(|folder| result.save(folder)).transpose()?;
            Ok(result)
        })
    }

    fn measure(&self, data: Data, network: &Network) -> Result<ActivityResult> {
        let fitted = network.fitted.clone().or_else(|| self.fitted_signatures(&network.source));
        let data = if fitted.is_some() { data } else { data.with("priors", network.source.clone()) };
        let loaded = self.load(data, Purpose::Measuring)?;
        let recorder = Recorder::new(None, &self.observer);
        let run = grn_core::Run::observed(self.seed(), recorder.clone());
        let failed = Error::during(&loaded.origin);

        let screened = loaded.prepare.screen(&loaded.data, &run).map_err(&failed)?;
        let all = signatures_in(&loaded.data, fitted);
        let mut numbers = vec![None; loaded.data.genes().len()];
        screened.kept.iter().zip(0..).for_each(|(&gene, number)| numbers[gene] = Some(number));
        let signatures = all.clone().renumbered(&numbers, network.min_targets);
        let (kept, least) = (signatures.sets.len(), count(network.min_targets, "target"));
        if kept == 0 {
            let problem = format!(
                "none of its regulators has {least} among the genes that vary. The data have {}. Use the same kind of \
                 name in both, or lower --min-targets",
                examples(loaded.data.genes())
            );
            return Err(grn_io::Error::new(network.source.path(), problem).into());
        } else if kept < all.sets.len() {
            let small = count(all.sets.len() - kept, "regulator");
            run.notice(format!("left out {small} with fewer than {least} in the data; `min_targets` changes that"));
        }

        let readout = Readout::screened(&loaded.data, &screened);
        let (_, activities) =
            ActivityModel::learn(signatures, &readout, loaded.prepare.batch.as_deref()).map_err(&failed)?;
        let size = format!("Measured {} in {}.", count(kept, "regulator"), count(activities.samples.len(), "sample"));
        let tested = TestedActivities::new(activities, &loaded.traits);
        let record = ActivityRecord {
            version: VERSION.into(),
            dataset: loaded.settings,
            network: network.source.path().display().to_string(),
            min_targets: network.min_targets,
            inputs: loaded.checksums,
            read: loaded.read,
            notices: [loaded.notices, recorder.notices()].concat(),
            findings: [vec![size], tested.findings()].concat(),
        };
        Ok(ActivityResult { tested, sample_checks: loaded.sample_checks, origin: loaded.origin.clone(), record })
    }

    /// None unless `source` is the folder of a fit that has some. Of any other fit, the selected edges are read.
    fn fitted_signatures(&self, source: &Source) -> Option<OfFit> {
        let folder = Some(source.path()).filter(|path| source.is_file() && path.is_dir())?;
        let model = Model::load(folder, &self.registry).ok()?;
        Some((model.activities?.signatures, model.preparation.genes))
    }
}

/// Those of the fit, or else of the priors, among the genes of `data`.
fn signatures_in(data: &Measurements, fitted: Option<OfFit>) -> Signatures {
    match fitted {
        Some((signatures, genes)) => signatures.renumbered(&NameIndex::new(data.genes()).find_each(&genes), 0),
        None => Signatures::of_priors(&data.context().priors, &data.names(), 0),
    }
}

impl ActivityResult {
    fn save(&self, mut folder: Folder) -> grn_io::Result<()> {
        self.tested.write(&mut folder)?;
        self.sample_checks.iter().try_for_each(|table| folder.write_table(table))?;
        folder.commit(&self.record)
    }
}
