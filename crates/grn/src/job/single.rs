//! A job that is no part of a study.

use std::path::Path;

use super::files;
use super::work::Job;
use crate::load::Purpose;
use crate::study::plan::plan_learners;
use crate::{Data, Engine, FitResult, Method, Result};

impl Engine {
    /// Fits one learner to one data set. Nothing is written.
    pub fn fit(&self, data: impl Into<Data>, method: impl Into<Method>) -> Result<FitResult> {
        self.fit_one(data.into(), method.into(), None)
    }

    /// Fits and saves. A folder that cannot be written is found before the data are read.
    pub fn fit_into(
        &self,
        data: impl Into<Data>,
        method: impl Into<Method>,
        out: impl AsRef<Path>,
    ) -> Result<FitResult> {
        self.fit_one(data.into(), method.into(), Some(out.as_ref()))
    }

    fn fit_one(&self, data: Data, method: Method, out: Option<&Path>) -> Result<FitResult> {
        let (entry, given) = data.into_entry()?;
        let planned = plan_learners(method.into_entries(&self.registry)?, Path::new(""), &self.registry)?.remove(0);
        let (learner, inputs) = (planned.entry, [entry.source.paths(), planned.files].concat());
        let folder = out.map(|out| files::claim(out, inputs)).transpose()?;
        self.work(move || {
            let loaded = self.load_entry(&entry, given, self.seed(), Purpose::Fitting)?;
            // It may hold a copy of the values.
            drop(entry);
            let (fitted, record) =
                Job { loaded: &loaded, learner: &learner, seed: self.seed(), folds: 0, stand_in: None }.run(self)?;
            drop(loaded.data);
            folder.map(|folder| files::save(&fitted, &record, folder, &*self.observer)).transpose()?;
            Ok(FitResult { fitted, record, origin: loaded.origin, files: loaded.files, engine: self.clone() })
        })
    }
}
