//! Whole fits of `beal` on simulated data, from the size of a gene panel to that of a genome.

use criterion::Criterion;
use grn_core::{LearnerConfig, Run};
use grn_models::beal::{Config, Hidden};
use grn_models::simulate::{Simulator, StateSpace};

fn main() {
    let shaped = |genes, series, times| StateSpace { genes, series, times, ..StateSpace::default() };
    let cases = [
        ("default", StateSpace::default(), Hidden::Hankel),
        ("missing", StateSpace { missing: 0.1, ..StateSpace::default() }, Hidden::Hankel),
        ("50 genes", shaped(50, 10, 10), Hidden::Number(7)),
        ("10000 genes", shaped(10_000, 6, 10), Hidden::Number(8)),
    ];
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, settings, hidden) in cases {
        let run = Run::new(1);
        let data = settings.simulate(&run).expect("the settings are valid").data;
        let learner = Config { hidden, ..Config::default() }.build().expect("the settings are valid");
        criterion.bench_function(&format!("beal/{name}"), |bencher| {
            bencher.iter(|| learner.fit(&data, &run).expect("the data suit the learner"));
        });
    }
    criterion.final_summary();
}
