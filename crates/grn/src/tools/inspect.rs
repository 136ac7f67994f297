//! How a data set is read, and which learners suit it.

use grn_core::prepare::Transformed;
use grn_core::settings::Settings;
use grn_core::{Entry, Input, Measurements};
use grn_io::read::FileFacts;

use crate::load::Purpose;
use crate::{Data, Engine, Error, Result};

/// What was found and decided about a data set, short of fitting it.
pub struct Inspection {
    /// Its files, or what stands in for them.
    pub origin: String,
    /// What each expression file turned out to be.
    pub files: Vec<FileFacts>,
    /// The data.
    pub data: Measurements,
    /// What the user should know.
    pub notices: Vec<String>,
    /// The lowest and the highest value, unless all are missing.
    pub range: Option<(f64, f64)>,
    /// What would be done to the values.
    pub transform: Transformed,
    /// The number of genes that would be fitted.
    pub genes_kept: usize,
    /// Each learner that runs on its defaults.
    pub learners: Vec<Suitability>,
}

/// What one learner makes of a data set.
pub struct Suitability {
    /// Its kind.
    pub kind: &'static str,
    /// What it has against the data, if anything.
    pub objection: Option<String>,
    /// The inputs that it uses, where data have them.
    pub uses: Vec<Input>,
    /// The inputs of these data that it would not use.
    pub unused: Vec<Input>,
}

impl Engine {
    /// Reads a data set, and fits nothing.
    pub fn inspect(&self, data: impl Into<Data>) -> Result<Inspection> {
        let data = data.into();
        self.work(|| {
            let loaded = self.load(data, Purpose::Inspecting)?;
            let data = loaded.data;
            let screened = loaded.prepare.screen(&data, &self.observed()).map_err(Error::during(&loaded.origin))?;
            Ok(Inspection {
                origin: loaded.origin,
                files: loaded.files,
                notices: loaded.notices,
                range: data.expression().range(),
                transform: screened.transform,
                genes_kept: screened.kept.len(),
                learners: self.registry.entries().iter().filter_map(|entry| suitability(entry, &data)).collect(),
                data,
            })
        })
    }
}

fn suitability(entry: &Entry, data: &Measurements) -> Option<Suitability> {
    let learner = (entry.configure)(Settings::new()).ok()?.learner;
    let (objection, uses) = (learner.check(data.context()).err().map(|error| error.to_string()), learner.uses());
    Some(Suitability { kind: entry.kind, objection, unused: Input::unused(data.context(), &uses), uses })
}
