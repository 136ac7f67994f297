//! The library's calls.

use std::path::PathBuf;

use grn::{Method, Network, Override, Study, Universe, scores_as_json};
use grn_core::hankel::Hankel;
use grn_core::settings::parse;
use pyo3::prelude::*;

use crate::error::raise;
use crate::inputs::{Data, Source, parse_settings};
use crate::listener::listen;
use crate::outputs::{Columns, Fit, Labelled, activities, columns, labelled};

/// The predicted genes and the activities.
type Prediction<'py> = (Option<Labelled<'py>>, Option<Labelled<'py, f32>>);
/// The content of `activity.json`, the activities, and the other tables.
type Measured<'py> = (String, Labelled<'py, f32>, Vec<(String, Columns<'py>)>);

#[derive(FromPyObject)]
enum Model<'py> {
    InMemory(Bound<'py, Fit>),
    Saved(PathBuf),
}

#[derive(FromPyObject)]
enum Edges<'py> {
    InMemory(Bound<'py, Fit>),
    Other(Bound<'py, Source>),
}

#[pyclass(frozen)]
pub struct Engine(grn::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(seed: Option<Bound<'_, PyAny>>, threads: Option<Bound<'_, PyAny>>) -> PyResult<Self> {
        let whole = |name: &str, value: Option<Bound<'_, PyAny>>| {
            let refuse = |_| raise(format!("`{name}`: must be a whole number, 0 or more"));
            value.map(|value| value.extract::<u64>().map_err(refuse)).transpose()
        };
        let (seed, threads) = (whole("seed", seed)?, whole("threads", threads)?.unwrap_or(0) as usize);
        Ok(Self(grn::Engine { seed, threads, ..grn::Engine::default() }))
    }

    fn fit(&self, py: Python<'_>, data: &mut Data, kind: &str, settings: &str, out: Option<PathBuf>) -> PyResult<Fit> {
        let method = parse_settings(settings)?
            .into_iter()
            .fold(Method::new(kind), |method, (key, value)| method.set(&key, value));
        let data = data.take();
        let result = self.call(py, move |engine| match out {
            Some(out) => engine.fit_into(data, method, out),
            None => engine.fit(data, method),
        });
        Ok(Fit(result?.into()))
    }

    fn predict<'py>(&self, py: Python<'py>, model: Model<'py>, data: &mut Data) -> PyResult<Prediction<'py>> {
        let data = data.take();
        let predicted = match model {
            Model::Saved(path) => self.call(py, move |engine| engine.predict(&path, data, None))?,
            Model::InMemory(fit) => {
                let result = fit.get().0.clone();
                self.call(py, move |engine| engine.predict_with(&result, data))?
            }
        };
        let expression = predicted.expression.as_ref().map(|own| labelled(py, &own.prediction.mean, own.samples()));
        let activities = predicted.activities.as_ref().map(|tested| activities(py, tested));
        Ok((expression.transpose()?, activities.transpose()?))
    }

    fn activity<'py>(
        &self,
        py: Python<'py>,
        data: &mut Data,
        network: Edges<'py>,
        min_targets: usize,
        out: Option<PathBuf>,
    ) -> PyResult<Measured<'py>> {
        let mut network: Network = match network {
            Edges::InMemory(fit) => fit.get().0.as_network(),
            Edges::Other(source) => source.get().0.clone().into(),
        };
        network.min_targets = min_targets;
        let data = data.take();
        let result = self.call(py, move |engine| engine.activity(data, network, out.as_deref()))?;
        let tables = result.tested.table().into_iter().chain(result.sample_checks);
        let tables = tables.map(|table| (table.name.clone(), columns(py, table))).collect();
        Ok((serde_json::to_string(&result.record).map_err(raise)?, activities(py, &result.tested)?, tables))
    }

    /// The scores as JSON.
    fn score(
        &self,
        py: Python<'_>,
        edges: Edges<'_>,
        gold: &Source,
        universe: &str,
        ranking: &str,
    ) -> PyResult<String> {
        let universe: Universe =
            serde_json::from_value(universe.into()).map_err(|cause| raise(format!("`universe`: {cause}")))?;
        let ranking = serde_json::from_value(ranking.into()).map_err(|cause| raise(format!("`ranking`: {cause}")))?;
        let gold = gold.0.clone();
        let scores = match edges {
            Edges::InMemory(fit) => {
                let result = fit.get().0.clone();
                self.call(py, move |engine| engine.score_result(&result, gold, universe))?
            }
            Edges::Other(source) => {
                let source = source.get().0.clone();
                self.call(py, move |engine| engine.score_ranked(source, ranking, gold, universe))?
            }
        };
        Ok(scores_as_json(&scores).to_string())
    }

    /// The dimension as JSON.
    fn hankel(&self, py: Python<'_>, data: &mut Data, rule: &str) -> PyResult<String> {
        let (data, rule): (_, Hankel) = (data.take(), parse(parse_settings(rule)?).map_err(raise)?);
        self.call(py, move |engine| Ok(engine.hankel(data, rule)?.as_json().to_string()))
    }

    /// Runs a config, or only collects its finished jobs. Returns the folder of its results.
    fn run(
        &self,
        py: Python<'_>,
        config: PathBuf,
        data_dir: Option<PathBuf>,
        out: Option<PathBuf>,
        changes: &str,
        collects: bool,
    ) -> PyResult<PathBuf> {
        let overrides: Vec<Override> =
            parse_settings(changes)?.into_iter().map(|(key, value)| Override { key, value }).collect();
        self.call(py, move |engine| {
            let study = Study::open(&engine, &config, data_dir.as_deref(), out, &overrides)?;
            let results = if collects { study.collect() } else { study.run() };
            results?.check().map(|()| study.out)
        })
    }
}

impl Engine {
    fn call<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(grn::Engine) -> grn::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let engine = self.0.clone();
        listen(py, move |observer| work(grn::Engine { observer, ..engine }))
    }
}
