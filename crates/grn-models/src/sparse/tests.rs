use faer::Mat;
use grn_core::linalg::Cholesky;
use grn_core::{Context, Dataset, Design, Fit, Learner, Prior, Priors, Profiles, Regulators, Run};
use rand::RngExt;
use rand_distr::StandardNormal;
use statrs::function::gamma::ln_gamma;

use super::candidates::Candidates;
use super::chain::Chain;
use super::coexpression::Coexpression;
use super::drivers::Drivers;
use super::dynamics::Dynamics;
use super::levels::Levels;
use super::nuisance::Nuisance;
use super::posterior::{self, Effort};
use super::prior::{Beliefs, MUTUAL};
use super::problem::Problem;
use super::timeline::Timeline;
use super::{Config, Sparse};
use crate::shared::probable::probability;
use crate::simulate::{Hill, Simulator};

/// The covariance of a gene's values, and the response of its mean to a drive, straight from the differential equation.
fn dense(dynamics: &Dynamics, timeline: &Timeline) -> (Mat<f64>, Mat<f64>) {
    let (size, mut place) = (timeline.len(), Vec::new());
    timeline
        .series
        .iter()
        .for_each(|rows| place.extend(timeline.times(rows).into_iter().map(|time| (rows.start, time))));
    place.extend(timeline.steady.clone().map(|row| (row, 0.0)));
    let left = |time: f64| (-dynamics.decay * time).exp();
    let covariance = Mat::from_fn(size, size, |a, b| {
        let displaced =
            if a < timeline.steady.start { dynamics.displacement * left(place[a].1 + place[b].1) } else { 0.0 };
        f64::from(place[a].0 == place[b].0) * (dynamics.process * left((place[a].1 - place[b].1).abs()) + displaced)
            + f64::from(a == b) * (1.0 - dynamics.process)
    });
    let response = Mat::from_fn(size, size, |a, b| {
        let approach = timeline.steps[b].map_or(1.0, |step| 1.0 - left(step));
        if place[a].0 == place[b].0 && b <= a { approach * left(place[a].1 - place[b].1) } else { 0.0 }
    });
    (covariance, response)
}

/// The log marginal likelihood of `target` with these drives, a flat prior on the intercept, and Jeffreys' on the noise.
fn log_evidence(dynamics: &Dynamics, timeline: &Timeline, drives: &Mat<f64>, target: &[f64]) -> f64 {
    let (covariance, response) = dense(dynamics, timeline);
    let effects = response * drives;
    let whiten = Cholesky::new((covariance + &effects * effects.transpose()).as_ref()).unwrap();
    let (ones, values) = (
        &whiten.inverse_root * faer::Col::<f64>::ones(target.len()),
        &whiten.inverse_root * faer::ColRef::from_slice(target),
    );
    let left = values.squared_norm_l2() - (values.transpose() * &ones).powi(2) / ones.squared_norm_l2();
    -0.5 * (whiten.log_det + ones.squared_norm_l2().ln() + (target.len() as f64 - 1.0) * left.ln())
}

/// Three genes, uneven times, steady states and a prior of the user's: every network and every cell, enumerated.
#[test]
fn the_sampler_matches_enumeration() {
    let run = Run::new(1);
    let mut stream = run.stream("values", 0);
    let mut values =
        Profiles::from_fn(["a", "b", "c"].map(String::from).into(), 19, |_, _| stream.sample(StandardNormal));
    (1..19).for_each(|sample| {
        values.row_mut(1)[sample] += 0.6 * values.row(0)[sample - 1] + 0.5 * values.row(1)[sample - 1]
    });
    let mut series = Design::even_series(&[9, 7]).series().to_vec();
    series[0].times = vec![0.0, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 7.0, 10.0];
    let priors = Priors::new(vec![Prior { probability: 0.6, ..Prior::listed(2, 0) }]).unwrap();
    let data =
        Dataset::new(values, Context { priors, ..Design::numbered(19).with_series(series).unwrap().into() }).unwrap();
    let levels = Levels::new(&data, &Config::default(), &run).unwrap();
    let mut drivers = Drivers::default();
    drivers.add_regulators(&levels, true);
    let (mut problem, first) = Problem::new(&levels, &drivers, &Nuisance::learn(&levels).unwrap().0, Some(0.8));
    problem.cells.truncate(problem.first_cell.max(9) + 1);
    let beliefs = Beliefs::new(&drivers, &data, 2.0);
    let (forms, cells) = (drivers.all[0].forms.len(), problem.cells.len());

    // A target's option is a form, or none, for each of the other two genes.
    let others = |target: usize| [(target + 1) % 3, (target + 2) % 3];
    let options = (forms + 1) * (forms + 1);
    let columns = |target: usize, option: usize| -> Vec<usize> {
        let chosen = others(target).into_iter().zip([option / (forms + 1), option % (forms + 1)]);
        chosen.filter(|(_, form)| *form < forms).map(|(gene, form)| gene * forms + form).collect()
    };
    let likelihood = |target: usize, option: usize, cell: usize| {
        let columns = columns(target, option);
        let drives =
            Mat::from_fn(19, columns.len(), |row, index| problem.slab * drivers.values[columns[index] * 19 + row]);
        (0.8 * log_evidence(&problem.cells[cell].dynamics, &levels.timeline, &drives, levels.targets.row(target))).exp()
    };
    let table: Vec<Vec<Vec<f64>>> = (0..3)
        .map(|target| {
            (0..options).map(|option| (0..cells).map(|cell| likelihood(target, option, cell)).collect()).collect()
        })
        .collect();
    let rising = |base: f64, count: usize| (ln_gamma(base + count as f64) - ln_gamma(base)).exp();
    let (mut total, mut exact) = (0.0, [[0.0; 3]; 3]);
    for network in 0..options.pow(3) {
        let chosen = [network % options, network / options % options, network / options / options];
        let edges: Vec<(usize, usize)> = (0..3)
            .flat_map(|target| columns(target, chosen[target]).into_iter().map(move |column| (column, target)))
            .collect();
        let has =
            |regulator: usize, target: usize| edges.iter().any(|edge| (edge.0 / forms, edge.1) == (regulator, target));
        let mut weight = if has(2, 0) { 1.5 / forms as f64 } else { 1.0 };
        for (regulator, shape) in beliefs.shapes.iter().enumerate().take(3) {
            let own: Vec<usize> = edges
                .iter()
                .filter(|edge| edge.0 / forms == regulator && (regulator, edge.1) != (2, 0))
                .map(|edge| edge.0 % forms)
                .collect();
            let [present, absent, concentration] = [shape.present, shape.absent, shape.form_weight].map(f64::from);
            weight *= rising(present, own.len()) * rising(absent, 2 - own.len()) / rising(concentration, own.len());
            weight *= (0..forms)
                .map(|form| rising(concentration / forms as f64, own.iter().filter(|&&used| used == form).count()))
                .product::<f64>();
            weight *= if has(regulator, (regulator + 1) % 3) && has((regulator + 1) % 3, regulator) {
                f64::from(MUTUAL).exp()
            } else {
                1.0
            };
        }
        // The Dirichlet prior of the cells, expanded over which genes share one.
        let ([a, b, c], pseudo) = ([0, 1, 2].map(|target| &table[target][chosen[target]]), 1.03);
        let sum =
            |rows: &[&Vec<f64>]| (0..cells).map(|cell| rows.iter().map(|row| row[cell]).product::<f64>()).sum::<f64>();
        let pairs = sum(&[a, b]) * sum(&[c]) + sum(&[a, c]) * sum(&[b]) + sum(&[b, c]) * sum(&[a]);
        weight *= pseudo * pseudo * sum(&[a]) * sum(&[b]) * sum(&[c]) + pseudo * pairs + 2.0 * sum(&[a, b, c]);
        total += weight;
        edges.iter().for_each(|edge| exact[edge.1][edge.0 / forms] += weight);
    }

    let candidates = Candidates::all(&problem, &first, &beliefs, None);
    let mut chain = Chain::new(&problem, &beliefs, &candidates, run.stream("chain", 0));
    (0..60_000).for_each(|_| chain.sample());
    for (index, edge) in chain.tally.edges.iter().flatten().enumerate() {
        let (sampled, exact) = (f64::from(edge.probability / chain.tally.sweeps), exact[index / 3][index % 3] / total);
        assert!((sampled - exact).abs() < 0.01, "edge {index}: {sampled} against {exact}");
    }
}

fn fit(data: &Dataset) -> Fit {
    Sparse(Config::default()).fit(data, &Run::new(1)).unwrap()
}

fn noise(genes: usize, samples: usize, name: &str) -> Profiles {
    let mut stream = Run::new(1).stream(name, 0);
    Profiles::from_fn((0..genes).map(|gene| gene.to_string()).collect(), samples, |_, _| stream.sample(StandardNormal))
}

#[test]
fn selects_almost_nothing_in_noise() {
    let noise = noise(50, 200, "noise");
    for data in [Dataset::even_series(noise.clone(), &[20; 10]), Dataset::steady(noise)] {
        let fit = fit(&data);
        assert!(
            fit.edges.selected() <= 1 && fit.tables.iter().all(|table| table.name != "stimuli" || table.rows() <= 2)
        );
    }
}

#[test]
fn selects_almost_nothing_where_genes_share_only_a_nuisance() {
    let (own, shared) = (noise(60, 100, "own"), noise(60, 100, "shared"));
    type Nuisance = fn(f64, &[f64], usize) -> f64;
    let cases: [(&str, Nuisance); 5] = [
        ("heavy tails", |own, shared, at| own * (0.8 * shared[at]).exp()),
        ("batches", |own, shared, at| own + shared[0] * f64::from(at >= 50)),
        ("donors", |own, shared, at| own + shared[at / 10]),
        ("curves", |own, shared, at| 0.3 * own + shared[..=at % 10].iter().sum::<f64>() / 2.0),
        ("rare genes", |own, _, _| (own - 1.9).max(0.0)),
    ];
    for (name, value) in cases {
        let values =
            Profiles::from_fn(own.names().to_vec(), 100, |gene, at| value(own.row(gene)[at], shared.row(gene), at));
        for data in [Dataset::even_series(values.clone(), &[10; 10]), Dataset::steady(values)] {
            let selected = fit(&data).edges.selected();
            assert!(selected <= 3, "{name}, {} series: {selected}", data.series().len());
        }
    }
}

#[test]
fn coexpression_is_a_ridge_regression_of_each_target_on_the_other_genes() {
    let data = Dataset::steady(noise(12, 7, "noise"));
    let levels = Levels::new(&data, &Config::default(), &Run::new(1)).unwrap();
    let found = Coexpression::new(&data, &levels, Nuisance::learn(&levels).unwrap().1).unwrap();

    // Six singular values of seven are above zero, since the genes are centred.
    let svd = levels.targets.matrix().thin_svd().unwrap();
    let genes =
        grn_core::linalg::unit_columns(Mat::from_fn(6, 12, |axis, gene| svd.V()[(gene, axis)] * svd.S()[axis].sqrt()));
    for target in 0..12 {
        let others: Vec<usize> = (0..12).filter(|&gene| gene != target).collect();
        let causes = grn_core::linalg::select_columns(&genes, &others);
        let gram = causes.transpose() * &causes + grn_core::linalg::scaled_identity(11, super::coexpression::PENALTY);
        let weights = Cholesky::new(gram.as_ref()).unwrap().inverse() * causes.transpose() * genes.col(target);
        for (place, &regulator) in others.iter().enumerate() {
            assert!((found.weight(target, regulator) - weights[place]).abs() < 1e-6);
        }
    }
}

#[test]
fn a_shortlist_keeps_the_edges_that_the_whole_sampler_is_sure_of() {
    let (run, own) = (Run::new(1), noise(90, 80, "own"));
    let driven = |gene: usize, at: usize| if gene < 70 { 0.0 } else { own.row(gene - 70)[at] - own.row(gene - 50)[at] };
    let data =
        Dataset::steady(Profiles::from_fn(own.names().to_vec(), 80, |gene, at| own.row(gene)[at] + driven(gene, at)));
    let data =
        data.with(|context| context.regulators = Regulators::default().with_listed(Some((0..70).collect()))).unwrap();
    let levels = Levels::new(&data, &Config::default(), &run).unwrap();
    let mut drivers = Drivers::default();
    drivers.add_regulators(&levels, false);
    let (problem, first) = Problem::new(&levels, &drivers, &Nuisance::learn(&levels).unwrap().0, None);
    let beliefs = Beliefs::new(&drivers, &data, 2.0);
    let sure_edges = |shortlist: Option<usize>| {
        let candidates = Candidates::all(&problem, &first, &beliefs, shortlist);
        let effort = Effort { chains: 2, sweeps: 50, rounds: 1, tolerance: 0.0, weight: 1.0 };
        let means = posterior::sample(&problem, &beliefs, &candidates, effort, &run).unwrap().means;
        let mut sure = Vec::new();
        for (target, (own, tallies)) in candidates.iter().zip(&means.edges).enumerate() {
            let tried = own.window.drivers.iter().zip(tallies);
            sure.extend(
                tried.filter(|(_, tally)| tally.probability > 0.9).map(|(&driver, _)| (driver as usize, target)),
            );
        }
        sure
    };
    let truth: Vec<_> = (70..90).flat_map(|gene| [(gene - 70, gene), (gene - 50, gene)]).collect();
    assert_eq!((sure_edges(None), sure_edges(Some(8))), (truth.clone(), truth));
}

#[test]
fn finds_the_end_of_the_stimuli_the_signs_and_the_half_lives() {
    let truth = Hill { duration: 0.3, ..Hill::default() }.simulate(&Run::new(1)).unwrap();
    let fit = fit(&truth.data);
    let numbers = |table: &str, column: &str| {
        let table = fit.tables.iter().find(|found| found.name == table).unwrap();
        (0..table.rows()).map(|row| table.number_at(column, row).unwrap()).collect::<Vec<_>>()
    };
    let ends = numbers("stimuli", "end");
    assert!(ends.len() > 50 && 10 * ends.iter().filter(|&&end| end == 300.0).count() > 8 * ends.len());
    assert!((10.0..60.0).contains(&grn_core::stats::median(numbers("half_lives", "half_life"))));
    let sure: Vec<_> = fit.edges.ranked.iter().filter(|edge| probability(edge.score) > 0.7).collect();
    let right = sure.iter().filter(|edge| truth.edges.contains(&(edge.regulator, edge.target, edge.sign))).count();
    assert!(sure.len() >= 10 && 10 * right >= 7 * sure.len(), "{right} of {}", sure.len());
}

#[test]
fn a_known_input_finds_its_target() {
    let mut stream = Run::new(1).stream("noise", 0);
    let dose = Profiles::from_fn(vec!["dose".into()], 60, |_, _| stream.random_range(0..3).into());
    let response = |gene: usize, sample: usize| {
        if gene == 2 && !sample.is_multiple_of(10) { 2.0 * dose.row(0)[sample - 1] } else { 0.0 }
    };
    let genes = Profiles::from_fn((0..5).map(|gene| format!("G{gene}")).collect(), 60, |gene, sample| {
        response(gene, sample) + stream.sample::<f64, _>(StandardNormal)
    });
    let fit = fit(&Dataset::new(genes, Design::even_series(&[10; 6]).with_inputs(dose.clone()).unwrap()).unwrap());
    let inputs = fit.tables.iter().find(|table| table.name == "inputs").unwrap();
    assert_eq!((inputs.rows(), inputs.text_at("target", 0)), (1, "G2"));
}
