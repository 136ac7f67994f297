//! Whole fits of `sparse`: series of the size of DREAM4's, and a genome that hidden programmes move.

use criterion::Criterion;
use grn_core::{Dataset, LearnerConfig, Profiles, Regulators, Run};
use grn_models::simulate::{Hill, Simulator};
use grn_models::sparse::Config;
use rand::RngExt;
use rand_distr::StandardNormal;

const GENES: usize = 20_000;
const SAMPLES: usize = 500;
const REGULATORS: usize = 1600;
const PROGRAMMES: usize = 30;
/// The programmes that move each gene.
const MEMBERSHIPS: usize = 4;

fn genome(run: &Run) -> Dataset {
    let mut stream = run.stream("genome", 0);
    let activities: Vec<f64> = (0..PROGRAMMES * SAMPLES).map(|_| stream.sample(StandardNormal)).collect();
    let names = (0..GENES).map(|gene| format!("G{gene}")).collect();
    let mut genes = Profiles::from_fn(names, SAMPLES, |_, _| stream.sample(StandardNormal));
    for gene in (0..GENES).flat_map(|gene| [gene; MEMBERSHIPS]) {
        let (programme, loading) = (stream.random_range(0..PROGRAMMES), stream.random_range(-1.0..1.0));
        let moved = genes.row_mut(gene).iter_mut().zip(&activities[programme * SAMPLES..]);
        moved.for_each(|(value, activity)| *value += loading * activity);
    }
    let regulators = Regulators::default().with_listed(Some((0..REGULATORS).collect()));
    Dataset::steady(genes).with(|context| context.regulators = regulators).expect("the regulators are genes")
}

fn main() {
    let run = Run::new(1);
    let series = Hill { genes: 100, ..Hill::default() }.simulate(&run).expect("the settings are valid").data;
    let learner = Config::default().build().expect("the settings are valid");
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, data) in [("100 genes in series", series), ("20000 genes", genome(&run))] {
        criterion.bench_function(&format!("sparse/{name}"), |bencher| {
            bencher.iter(|| learner.fit(&data, &run).expect("the data suit the learner"));
        });
    }
    criterion.final_summary();
}
