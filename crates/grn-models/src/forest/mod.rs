//! Random-forest importance: the method of GENIE3 (Huynh-Thu et al. 2010) and dynGENIE3 (Huynh-Thu and Geurts 2018).

mod config;
mod cut;
mod model;
mod tree;

pub use config::{Config, Features};
use grn_core::settings::within;
use grn_core::simd::dot;
use grn_core::{
    Dataset, Edge, Edges, Fit, FitError, Input, Learner, LearnerConfig, Needs, Predictor, Run, SettingError, Sign,
    load_predictor,
};
use model::Model;

impl LearnerConfig for Config {
    const KIND: &'static str = "forest";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        within("trees", self.trees, 1..=model::MOST_TREES)?;
        Ok(Box::new(Forest(self)))
    }

    fn load(json: &str) -> Result<Box<dyn Predictor>, String> {
        load_predictor::<Model>(json)
    }
}

struct Forest(Config);

impl Learner for Forest {
    fn needs(&self) -> Needs {
        self.0.timing.needs()
    }

    fn follows_time(&self) -> bool {
        self.0.timing.follows_time()
    }

    fn uses(&self) -> Vec<Input> {
        self.0.timing.uses(&[Input::Knockouts, Input::Inputs, Input::ExtraRegulators])
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        let model = Model::new(&self.0, data, run)?;
        let table = model.table(None);
        let (genes, regulators) = (data.genes().len(), &model.design.regulators);
        let steps = run.steps("growing forests", genes);
        let edges = Edges::collect(genes, |target| {
            let importance =
                if steps.tick().is_ok() { model.grow(&table, target, false).importance } else { Vec::new() };
            let others = regulators.iter().zip(&importance).filter(|(regulator, _)| **regulator != target);
            let total = others.map(|(_, importance)| importance).sum::<f64>().max(f64::MIN_POSITIVE);
            let output: Vec<f64> =
                model.outputs.row(target).iter().map(|value| if value.is_nan() { 0.0 } else { *value }).collect();
            let edge = |(column, (&regulator, importance)): (usize, (&usize, &f64))| {
                // A forest has no sign of its own; this is that of the correlation.
                let sign = Sign::of(dot(model.inputs.col_as_slice(column), &output));
                Edge { regulator, target, score: importance / total, sign, selected: false }
            };
            regulators.iter().zip(&importance).enumerate().map(edge).collect::<Vec<_>>()
        });
        steps.tick()?;
        Ok(Fit::new(edges.with_top_selected(genes)).with_predictor(model))
    }
}
