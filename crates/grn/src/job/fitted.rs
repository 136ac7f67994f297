use grn_core::activity::{ActivityModel, Digest, Readout};
use grn_core::prepare::{Preparation, PrepareConfig};
use grn_core::{Dataset, EdgeColumn, FEWEST_TARGETS, Fit, FitError, Learner, Measurements, Run, Signatures};
use grn_io::write::JobResult;

use crate::TestedActivities;
use crate::cost::memory;
use crate::load::LoadedData;

/// A result with the data that it was fitted to.
pub struct Fitted {
    /// How the data were prepared.
    pub preparation: Preparation,
    /// The prepared data.
    pub data: Dataset,
    /// The result.
    pub fit: Fit,
    /// The activities of its regulons or modules, if it has any.
    pub activities: Option<TestedActivities>,
    /// What gives new samples theirs.
    pub activity_model: Option<ActivityModel>,
    /// What the report shows of them.
    pub digest: Option<Digest>,
}

impl Fitted {
    /// Prepares `data`, and fits `learner` to them.
    pub fn new(
        data: &Measurements,
        prepare: &PrepareConfig,
        learner: &dyn Learner,
        run: &Run,
    ) -> Result<Self, FitError> {
        learner.check(data.context())?;
        let (preparation, data) = prepare.learn(data, learner.follows_time(), run)?;
        learner.check(data.context())?;
        memory::check(learner, &data)?;
        let fit = learner.fit(&data, run)?;
        fit.check()?;
        Ok(Self { preparation, data, fit, activities: None, activity_model: None, digest: None })
    }

    /// Adds the column `in_prior`, if there are priors.
    pub(super) fn mark_prior_edges(&mut self) {
        let priors = self.data.priors();
        if !priors.is_empty() && self.fit.edges.column(EdgeColumn::IN_PRIOR).is_none() {
            self.fit.edges.add_column(EdgeColumn::IN_PRIOR, |edge| priors.has(edge.regulator, edge.target).into());
        }
    }

    /// Measures the learner's regulons or modules in the samples as they were read. If it has none and there are
    /// traits to test, its selected edges stand in.
    pub(super) fn add_activities(&mut self, loaded: &LoadedData, run: &Run) -> Result<(), FitError> {
        let LoadedData { data, traits, prepare, .. } = loaded;
        let of_edges = || (!traits.is_empty()).then(|| Signatures::of_edges(&self.fit.edges, &self.data));
        let mut signatures = self.fit.signatures.clone().or_else(of_edges);
        if self.fit.modules.is_none() && data.expression().is_of_cells() {
            signatures = signatures.map(|own| own.filled_for_cells(&self.fit.edges, &self.data));
        }
        let Some(signatures) = signatures.filter(|own| !own.sets.is_empty()) else {
            if !traits.is_empty() {
                run.notice(format!("no trait was tested, since no module was found, nor a regulator with {FEWEST_TARGETS} selected targets"));
            }
            return Ok(());
        };
        // Not within donors, who are what the tests compare.
        let batch = prepare.batch.as_deref();
        let (model, activities) = ActivityModel::learn(
            signatures,
            &Readout::prepared(&self.preparation.find_in(data, run)?, &self.preparation),
            batch,
        )?;
        let tested = TestedActivities::new(activities, traits);
        self.fit.findings.extend(tested.findings());
        self.digest = Some(Digest::new(&tested.activities, traits, &tested.associations));
        (self.activities, self.activity_model) = (Some(tested), Some(model));
        Ok(())
    }

    pub(super) fn as_result(&self) -> JobResult<'_> {
        let Self { preparation, data, fit, activity_model, digest, .. } = self;
        JobResult { preparation, data, fit, activity_model: activity_model.as_ref(), digest: digest.as_ref() }
    }
}
