//! The hidden dimension of time series.

use grn_core::hankel::Hankel;
use grn_core::prepare::{PrepareConfig, Transformed};
use grn_core::text::examples;
use grn_core::{Dataset, FitError, Needs, Scree};
use serde_json::{Value, json};

use crate::load::{LoadedData, Purpose};
use crate::{Data, Engine, Error, Result};

/// What the Hankel rule chose.
pub struct Dimension {
    /// The dimension, and the singular values behind it.
    pub scree: Scree,
    /// The name of each series that was long enough.
    pub series: Vec<String>,
    /// The rows of the full Hankel matrix.
    size: usize,
}

impl Dimension {
    /// `dim`, `dims`, `series` and `svs`, with the whole spectrum as ebdbNet gives it.
    pub fn as_json(&self) -> Value {
        let Scree { dim, dims, mut svs, .. } = self.scree.clone();
        svs.iter_mut().for_each(|values| values.resize(self.size, 0.0));
        json!({ "dim": dim, "dims": dims, "series": self.series, "svs": svs })
    }
}

impl Engine {
    /// Applies the Hankel rule to a data set.
    pub fn hankel(&self, data: impl Into<Data>, rule: Hankel) -> Result<Dimension> {
        rule.check()?;
        let data = data.into();
        self.work(|| {
            let loaded = self.load(data, Purpose::Fitting)?;
            self.choose(&loaded, rule)
                .map_err(Error::during(format!("{}: cannot apply the Hankel rule", loaded.origin)))
        })
    }

    fn choose(&self, loaded: &LoadedData, rule: Hankel) -> std::result::Result<Dimension, FitError> {
        let data = self.prepared_if_needed(loaded, rule)?;
        Needs { transitions: 1, ..Needs::default() }.check(data.design())?;
        let scree = rule.select(&data)?;
        let (used, short): (Vec<_>, Vec<_>) = data.series().iter().partition(|series| rule.suits(series));
        if !short.is_empty() {
            let names = examples(short.iter().map(|series| &series.name));
            self.observer.notice(format!("left out the series that are too short for this lag: {names}"));
        }
        let series = used.iter().map(|series| series.name.clone()).collect();
        Ok(Dimension { scree, series, size: rule.lag * data.genes().len() })
    }

    /// Preparing reorders the series, so it is left out where it would change nothing else.
    fn prepared_if_needed(&self, loaded: &LoadedData, rule: Hankel) -> std::result::Result<Dataset, FitError> {
        let LoadedData { data, prepare, .. } = loaded;
        let is_plain =
            || *prepare == PrepareConfig::default() && prepare.transform.learn(data) == Ok(Transformed::None);
        if data.design().cohorts().is_empty() && (rule.raw || is_plain()) {
            return Ok(data.unprepared());
        }
        Ok(prepare.learn(data, true, &self.observed())?.1)
    }
}
