//! The `beal` learner through the learner contract.

use grn_core::{Regulators, Series};
use std::sync::{Arc, Mutex};

use grn_core::{Column, Dataset, Fit, LearnerConfig, Observer, Profiles, Run};
use grn_models::beal::{Config, Hidden};
use grn_models::simulate::{Simulation, Simulator, StateSpace};
use serde_json::{Value, json};

fn simulate(settings: StateSpace, seed: u64) -> Simulation {
    settings.simulate(&Run::new(seed)).unwrap()
}

fn with_series(data: &Dataset, series: &[Series]) -> Dataset {
    Dataset::new(data.expression.clone(), data.design().clone().with_series(series.to_vec()).unwrap()).unwrap()
}

fn small() -> Dataset {
    simulate(StateSpace { genes: 12, series: 8, missing: 0.05, ..Default::default() }, 1).data
}

fn fit(config: Config, data: &Dataset) -> Fit {
    let fit = config.build().unwrap().fit(data, &Run::new(1)).unwrap();
    fit.check().unwrap();
    fit
}

fn with_hidden(states: usize) -> Config {
    Config { hidden: Hidden::Number(states), ..Config::default() }
}

fn average_precision(config: Config, truth: &Simulation) -> f64 {
    let ranked = fit(config, &truth.data).edges.ranked;
    let hits = (0..ranked.len())
        .filter(|&at| truth.edges.contains(&(ranked[at].regulator, ranked[at].target, ranked[at].sign)));
    hits.enumerate().map(|(found, at)| (found + 1) as f64 / (at + 1) as f64).sum::<f64>() / truth.edges.len() as f64
}

#[test]
fn hidden_states_uncover_the_network() {
    let mean = |config: Config| {
        (1..=5).map(|seed| average_precision(config.clone(), &simulate(StateSpace::default(), seed))).sum::<f64>() / 5.0
    };
    let (with, without) = (mean(Config::default()), mean(with_hidden(0)));
    assert!(with >= 0.9 && without < with - 0.1, "{with} and {without}");
}

#[test]
fn noise_gives_few_edges() {
    for (genes, series, times) in [(30, 20, 15), (100, 3, 8), (8, 1, 6)] {
        let noise = simulate(StateSpace { genes, series, times, hidden: 0, regulators: 0, ..Default::default() }, 1);
        let edges = fit(Config::default(), &noise.data).edges;
        assert!(edges.selected() * 10 <= edges.scored);
    }
}

#[test]
fn the_evidence_finds_the_number_of_factors() {
    for hidden in [0, 3] {
        let data = simulate(StateSpace { hidden, ..Default::default() }, 1).data;
        let fit = fit(Config { hidden: Hidden::Evidence, ..Config::default() }, &data);
        assert_eq!(fit.trajectories.map_or(0, |states| states.mean.len()), hidden);
    }
}

#[test]
fn threads_change_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let fit = pool.install(|| fit(Config { restarts: 5, ..Config::default() }, &small()));
        (fit.edges, fit.trace, fit.tables)
    };
    assert!(on(1) == on(3));
}

#[test]
fn units_and_the_order_of_genes_change_nothing() {
    let data = small();
    let mut other = data.clone();
    other.expression = Profiles::from_fn(data.genes().to_vec(), data.samples().len(), |gene, sample| {
        100.0 * data.expression.row(11 - gene)[sample] + 7.0
    });
    for (one, other) in
        fit(Config::default(), &data).edges.ranked.iter().zip(fit(Config::default(), &other).edges.ranked)
    {
        assert_eq!((one.regulator, one.target, one.sign), (11 - other.regulator, 11 - other.target, other.sign));
        assert!((one.score - other.score).abs() < 1e-5);
    }
}

#[test]
fn edge_columns_agree_with_the_tables() {
    let data =
        small().with(|context| context.regulators = Regulators::default().with_listed(Some(vec![2, 5, 7]))).unwrap();
    let fit = fit(Config { fdr: Some(0.05), ..Config::default() }, &data);
    let cell = |name: &str, header: &str, row: usize| {
        let table = fit.tables.iter().find(|table| table.name == name).unwrap();
        let Some((_, Column::Numbers(cells))) = table.columns.iter().find(|column| column.0 == header) else {
            panic!()
        };
        cells[row].unwrap()
    };
    assert_eq!(fit.edges.ranked.len(), 3 * 11);
    for (at, edge) in fit.edges.ranked.iter().enumerate() {
        let column = |name| fit.edges.column(name).unwrap()[at];
        let place = [2, 5, 7].iter().position(|&gene| gene == edge.regulator).unwrap();
        let states = fit.trajectories.as_ref().unwrap().mean.names().iter();
        let hidden: f64 =
            states.map(|state| cell("emission", state, edge.target) * cell("feedback", state, place)).sum();
        assert!((column("hidden") - hidden).abs() < 1e-12);
        assert!((column("direct") - cell("direct", &data.genes()[edge.regulator], edge.target)).abs() < 1e-12);
        assert_eq!(edge.selected, column("q") <= 0.05);
    }
}

#[test]
fn a_known_input_drives_the_next_step() {
    let plain = simulate(StateSpace { genes: 5, hidden: 0, regulators: 0, ..Default::default() }, 1).data;
    let dose = Profiles::from_fn(vec!["dose".into()], 300, |_, sample| 1000.0 + (sample * sample % 7) as f64);
    let mut data = Dataset::new(plain.expression.clone(), plain.design().clone().with_inputs(dose).unwrap()).unwrap();
    for (earlier, later) in data.transitions().collect::<Vec<_>>() {
        data.expression.row_mut(0)[later] += 5.0 * (data.inputs().row(0)[earlier] - 1000.0);
    }
    let forecast = fit(Config::default(), &data).predictor.unwrap().predict(&data).unwrap();
    let errors = forecast.samples.iter().zip(forecast.mean.row(0)).map(|(&at, mean)| data.expression.row(0)[at] - mean);
    assert!(errors.map(|error| error * error).sum::<f64>() / 280.0 < 1.3);
}

#[test]
fn saved_models_forecast_new_series_with_honest_densities() {
    for (genes, training) in [(15, 20), (80, 4)] {
        let all = simulate(StateSpace { genes, series: training + 5, missing: 0.02, ..Default::default() }, 1).data;
        let part = |series: &[_]| with_series(&all, series);
        let (train, test) = (part(&all.series()[..training]), part(&all.series()[training..]));
        let saved = fit(Config::default(), &train).predictor.unwrap().save().unwrap();
        let forecast = Config::load(saved.get()).unwrap().predict(&test).unwrap();
        assert_eq!(forecast.samples.len(), 5 * 14);
        let mut gain = 0.0;
        for gene in 0..genes {
            let (values, scale) = (all.expression.row(gene), grn_core::stats::Scale::of(all.expression.row(gene)));
            for (&sample, density) in forecast.samples.iter().zip(forecast.log_density.row(gene)) {
                assert_eq!(density.is_nan(), values[sample].is_nan());
                let flat = grn_core::stats::normal_log_density(values[sample] - scale.mean, scale.sd.powi(2));
                gain += if density.is_nan() { 0.0 } else { density - flat };
            }
        }
        assert!(gain / (70 * genes) as f64 > 0.1, "{gain}");
    }
}

#[test]
fn a_damaged_model_is_an_error() {
    let data = small();
    let saved = fit(Config::default(), &data).predictor.unwrap().save().unwrap();
    let tiny = json!({ "rows": 1, "columns": 1, "values": [1.0] });
    for (place, value) in [
        ("/variables/regulators/0", json!(99)),
        ("/variables/genes", json!([])),
        ("/dynamics/rows", json!(77)),
        ("/dynamics", tiny.clone()),
        ("/emission/primal/covariance", tiny),
        ("/noise_variances/0", json!(-1.0)),
        ("/initial_variance", json!(0.0)),
    ] {
        let mut model: Value = serde_json::from_str(saved.get()).unwrap();
        *model.pointer_mut(place).unwrap() = value;
        assert!(!Config::load(&model.to_string()).is_ok_and(|model| model.predict(&data).is_ok()), "{place}");
    }
}

#[test]
fn degenerate_data_still_fit() {
    let twins = Profiles::from_fn(vec!["a".into(), "b".into(), "c".into()], 8, |_, time| time as f64);
    let alone = twins.select(&[0], &[0, 1, 2, 3]);
    let long = simulate(StateSpace { genes: 3, series: 1, times: 3000, ..Default::default() }, 1).data;
    for data in [
        Dataset::even_series(twins.clone(), &[8]),
        Dataset::even_series(twins, &[2; 4]),
        Dataset::even_series(alone, &[4]),
        long,
    ] {
        for config in [Config::default(), with_hidden(50)] {
            fit(config, &data).predictor.unwrap().predict(&data).unwrap();
        }
    }
}

#[test]
fn says_what_it_ignores() {
    #[derive(Default)]
    struct Notices(Mutex<String>);
    impl Observer for Notices {
        fn notice(&self, text: String) {
            self.0.lock().unwrap().push_str(&text);
        }
    }
    let mut series = small().series().to_vec();
    series.pop();
    series[0].times[14] = 100.0;
    let (data, notices) = (with_series(&small(), &series), Arc::new(Notices::default()));
    with_hidden(50).build().unwrap().fit(&data, &Run::observed(1, notices.clone())).unwrap();
    let text = notices.0.lock().unwrap();
    assert!(["unevenly", "Ignored 15 samples", "starts from 12"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn bad_settings_are_explained() {
    for (settings, message) in [
        (json!({ "hidden": "hankle" }), "`hidden`: must be \"hankel\", \"evidence\" or a whole number"),
        (json!({ "hidden": -1 }), "not -1"),
        (json!({ "z": 2, "fdr": 0.1 }), "`fdr`: give only one"),
        (json!({ "confidence": 95 }), "`confidence`: must be above 0 and below 1"),
        (json!({ "restarts": 0 }), "`restarts`: must be at least 1"),
    ] {
        let configure = grn_models::builtin().get("beal").unwrap().configure;
        let error = configure(settings.as_object().unwrap().clone()).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}
