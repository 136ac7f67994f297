use grn_core::settings::within;
use grn_core::{Dataset, Edge, Edges, Fit, FitError, Learner, LearnerConfig, Needs, Run, SettingError};

/// The correlation of each regulator with its target one time point later.
#[derive(Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Lagged {
    /// Selects edges whose correlation is at least this strong.
    threshold: f64,
}

impl LearnerConfig for Lagged {
    const KIND: &'static str = "lagged";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        within("threshold", self.threshold, 0.0..=1.0)?;
        Ok(Box::new(self))
    }
}

impl Learner for Lagged {
    fn needs(&self) -> Needs {
        Needs { samples: 3, transitions: 2 }
    }

    fn fit(&self, data: &Dataset, _run: &Run) -> Result<Fit, FitError> {
        let (earlier, later): (Vec<usize>, Vec<usize>) = data.transitions().unzip();
        let [before, after] =
            [&earlier, &later].map(|samples| data.expression.select_samples(samples).standardised().0);
        let edge = |regulator: usize, target: usize| {
            let correlation = grn_core::simd::dot(before.row(regulator), after.row(target)) / later.len() as f64;
            Edge { selected: correlation.abs() >= self.threshold, ..Edge::signed(regulator, target, correlation) }
        };
        let into = |target| data.regulator_genes().into_iter().map(move |regulator| edge(regulator, target));
        Ok(Fit::new(Edges::collect(data.genes().len(), into)))
    }
}

fn main() -> std::process::ExitCode {
    grn_cli::main(grn_models::builtin().with::<Lagged>())
}

#[test]
fn conforms() -> Result<(), String> {
    grn_core::conformance::check(&grn_core::Registry::default().with::<Lagged>().entries()[0], Default::default())
}
