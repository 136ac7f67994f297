use std::sync::Arc;

use rand::RngExt;

use super::{ActivityModel, Readout};
use crate::prepare::{PrepareConfig, Transform};
use crate::stats::Scale;
use crate::{
    CellWriter, Design, Expression, Measurements, MemoryShelf, Profiles, Run, Signature, Signatures, SparseProfiles,
    Statistic,
};

const GENES: usize = 600;
const SAMPLES: usize = 9;

/// Every third gene is mostly zero, and a few values are missing.
fn values(seed: u64) -> Profiles {
    let mut stream = Run::new(seed).stream("values", 0);
    Profiles::from_fn((0..GENES).map(|gene| format!("g{gene:03}")).collect(), SAMPLES, |gene, sample| {
        match (gene % 3, (gene + sample) % 4, (gene * SAMPLES + sample) % 101) {
            (_, _, 0) => f64::NAN,
            (0, 0 | 1, _) => 0.0,
            _ => f64::from(stream.random_range(5.0_f32..9.0)),
        }
    })
}

fn signatures(statistic: Statistic) -> Signatures {
    let set = |step: usize| Signature {
        name: format!("every {step}"),
        members: (0..GENES).step_by(step).map(|gene| (gene, (gene % 5) as f64 - 1.5)).collect(),
    };
    Signatures { statistic, sets: vec![set(7), set(33)] }
}

/// The slope of a least-squares line over its standard error.
fn t_value(x: &[f64], y: &[f64]) -> f64 {
    let (x_mean, y_mean) = (Scale::of(x).mean, Scale::of(y).mean);
    let scatter: f64 = x.iter().map(|x| (x - x_mean).powi(2)).sum();
    let slope = x.iter().zip(y).map(|(x, y)| (x - x_mean) * (y - y_mean)).sum::<f64>() / scatter;
    let left: f64 = x.iter().zip(y).map(|(x, y)| (y - y_mean - slope * (x - x_mean)).powi(2)).sum();
    slope / (left / (x.len() - 2) as f64 / scatter).sqrt()
}

#[test]
fn raw_activities_match_a_dense_regression() {
    let config = PrepareConfig { transform: Transform::None, ..PrepareConfig::default() };
    for (seed, statistic) in [(1, Statistic::Slope), (2, Statistic::Slope), (3, Statistic::Sum)] {
        let (dense, sets) = (values(seed), signatures(statistic));
        let sparse = SparseProfiles::from_rows(dense.names().to_vec(), SAMPLES, |gene| dense.row(gene));
        let mut writer = CellWriter::new(Arc::new(MemoryShelf::default()), SAMPLES);
        // Among streamed cells, a gene with a missing value is left out.
        let whole = Profiles::from_fn(dense.names().to_vec(), SAMPLES, |gene, cell| dense.row(gene)[cell].max(0.0));
        whole.values().iter().enumerate().for_each(|(at, &value)| writer.add(at / SAMPLES, at % SAMPLES, value));
        let streamed = writer.finish(dense.names().to_vec()).unwrap();
        let forms = [
            (&dense, Expression::from(dense.clone()), 1e-9),
            (&dense, sparse.into(), 1e-9),
            (&whole, streamed.into(), 1e-4),
        ];
        for (dense, expression, tolerance) in forms {
            let data = Measurements::new(expression, Design::numbered(SAMPLES)).unwrap();
            let found = Readout::screened(&data, &config.screen(&data, &Run::new(1)).unwrap())
                .measure(&sets)
                .unwrap()
                .values()
                .into_owned();
            for (set, sample) in (0..2).flat_map(|set| (0..SAMPLES).map(move |sample| (set, sample))) {
                let centre = |row: &[f64]| Scale { sd: 1.0, ..Scale::of(row) }.standardise_or_zero(row[sample]);
                let (centred, mut weights) = (dense.rows().map(centre).collect::<Vec<_>>(), [0.0; GENES]);
                sets.sets[set].members.iter().for_each(|&(gene, weight)| weights[gene] = weight);
                let expected = match statistic {
                    Statistic::Slope => t_value(&weights, &centred),
                    Statistic::Sum => crate::simd::dot(&weights, &centred),
                };
                assert!((found.row(set)[sample] - expected).abs() < tolerance, "{seed} {set} {sample}");
            }
        }
    }
}

#[test]
fn a_new_sample_alone_gets_the_activity_that_it_had_in_the_fit() {
    let (data, run) = (Measurements::new(values(4), Design::numbered(SAMPLES)).unwrap(), Run::new(1));
    let (preparation, _) = PrepareConfig::default().learn(&data, false, &run).unwrap();
    let readout = Readout::prepared(&preparation.find_in(&data, &run).unwrap(), &preparation);
    let (model, fitted) = ActivityModel::learn(signatures(Statistic::Slope), &readout, None).unwrap();
    let scale = Scale::of(fitted.values().row(0));
    assert!(scale.mean.abs() < 1e-12 && (scale.sd - 1.0).abs() < 1e-12);

    let one = data.with_units(&data.design().units()[3..4]);
    let alone = model.apply(&Readout::prepared(&preparation.find_in(&one, &run).unwrap(), &preparation)).unwrap();
    assert!((alone.values().row(1)[0] - fitted.values().row(1)[3]).abs() < 1e-9);
}
