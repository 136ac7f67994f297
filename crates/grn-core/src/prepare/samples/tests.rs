use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::prepare::{PrepareConfig, Transform, Transformed};
use crate::{Design, Intervention, Measurements, Profiles, Run, Table};

const GENES: usize = 60;
/// Of a gene in a sample.
type Value<'a> = &'a dyn Fn(usize, usize) -> f64;

/// Genes x samples, with mean 0 and variance 1.
fn noise(samples: usize, seed: u64) -> Profiles {
    let mut stream = Run::new(seed).stream("noise", 0);
    let names = (0..GENES).map(|gene| format!("G{gene}")).collect();
    Profiles::from_fn(names, samples, |_, _| (0..12).map(|_| stream.random::<f64>()).sum::<f64>() - 6.0)
}

/// `value(gene, sample)` above a level of 8.
fn values(samples: usize, value: impl Fn(usize, usize) -> f64) -> Profiles {
    Profiles::from_fn(noise(0, 0).names().to_vec(), samples, |gene, sample| 8.0 + value(gene, sample))
}

fn check(values: Profiles, design: Design) -> (Measurements, Table) {
    let data = Measurements::new(values, design).unwrap();
    let checks = PrepareConfig::default().check_samples(&data, &Run::new(1));
    (checks.apply(data), checks.table)
}

fn rows_with(action: &str, table: &Table) -> Vec<usize> {
    (0..table.rows()).filter(|&row| table.text_at("action", row) == action).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn technical_replicates_become_their_mean_in_any_order(copies in 2..5usize, spread in 0.0..0.3, seed in 0..1000u64) {
        let (originals, errors) = (noise(20, seed), noise(20 * copies, seed + 1));
        let mut origins: Vec<usize> = (0..20 * copies).map(|sample| sample / copies).collect();
        origins.shuffle(&mut Run::new(seed).stream("order", 0));
        let read = values(origins.len(), |gene, at| originals.row(gene)[origins[at]] + spread * errors.row(gene)[at]);
        let (merged, table) = check(read.clone(), Design::numbered(origins.len()));

        prop_assert_eq!((merged.design().samples().len(), rows_with("merged", &table).len()), (20, origins.len()));
        let place = merged.design().samples().iter().position(|name| name == table.text_at("used_as", 0)).unwrap();
        let own = (0..origins.len()).filter(|&sample| origins[sample] == origins[0]);
        let mean = own.map(|sample| read.row(7)[sample]).sum::<f64>() / copies as f64;
        prop_assert!((merged.expression().row(7)[place] - mean).abs() < 1e-12);
    }
}

#[test]
fn lanes_of_counts_are_summed() {
    let levels = noise(15, 1);
    let lane = |gene: usize, sample: usize| (100.0 * levels.row(gene)[sample / 2].exp()).round();
    let (merged, table) = check(values(30, lane), Design::numbered(30));
    let place = merged.design().samples().iter().position(|name| name == "sample1").unwrap();
    assert_eq!(merged.expression().row(3)[place], 2.0 * (8.0 + lane(3, 0)));
    assert_eq!((table.text_at("used_as", 1), table.text_at("values", 1)), ("sample1", "normalised and logged"));
}

#[test]
fn a_series_that_was_measured_twice_counts_once() {
    let (originals, errors) = (noise(20, 1), noise(40, 2));
    let twice = values(40, |gene, sample| originals.row(gene)[sample % 20] + 0.2 * errors.row(gene)[sample]);
    let (merged, table) = check(twice, Design::even_series(&[5; 8]));
    assert_eq!(merged.design().series().len(), 4);
    assert_eq!((table.text_at("sample", 22), table.text_at("used_as", 22)), ("5_2", "1_2"));
    assert_eq!((table.text_at("series", 22), table.number_at("time", 22)), ("5", Some(2.0)));
}

#[test]
fn honest_data_are_left_alone() {
    let (own, shared, programmes, activities) = (noise(40, 1), noise(40, 2), noise(4, 3), noise(40, 4));
    let of_programmes =
        |gene: usize, at: usize| (0..4).map(|one| programmes.row(gene)[one] * activities.row(one)[at]).sum::<f64>();
    let cases: [(&str, Value); 5] = [
        ("close biological replicates", &|gene, at| {
            of_programmes(gene, at / 2) + shared.row(gene)[at / 2] + 0.2 * of_programmes(gene, 20 + at % 20)
        }),
        ("noisy replicates", &|gene, at| shared.row(gene)[at / 2] + 0.6 * own.row(gene)[at]),
        ("a rare cell type", &|gene, at| own.row(gene)[at] + if at < 3 { 6.0 * shared.row(gene)[0] } else { 0.0 }),
        ("controls", &|gene, at| 0.1 * own.row(gene)[at] + if at < 6 { 0.0 } else { shared.row(gene)[at] }),
        ("one strong response", &|gene, at| own.row(gene)[at] + if at == 0 && gene < 15 { 10.0 } else { 0.0 }),
    ];
    for (name, value) in cases {
        assert_eq!(rows_with("kept", &check(values(40, value), Design::numbered(40)).1).len(), 40, "{name}");
    }
    let one_curve = values(40, |gene, at| shared.row(gene)[at % 5] + 0.1 * own.row(gene)[at]);
    assert_eq!(rows_with("kept", &check(one_curve, Design::even_series(&[5; 8])).1).len(), 40);
}

#[test]
fn what_the_experimenter_set_apart_stays() {
    let own = noise(30, 1);
    let value = |gene: usize, at: usize| own.row(gene)[at.max(1)] * if at == 9 { 8.0 } else { 1.0 };
    let plain = check(values(30, value), Design::numbered(30)).1;
    assert_eq!((rows_with("merged", &plain), rows_with("left out", &plain)), (vec![0, 1], vec![9]));

    let hits = [0, 9].map(|sample| Intervention { sample, gene: 0 });
    let knocked_out = check(values(30, value), Design::numbered(30).with_interventions(hits.into()).unwrap()).1;
    assert_eq!(rows_with("kept", &knocked_out).len(), 30);

    let off = PrepareConfig { merge_duplicates: false, drop_wild_samples: false, ..PrepareConfig::default() };
    let table =
        off.check_samples(&Measurements::new(values(30, value), Design::numbered(30)).unwrap(), &Run::new(1)).table;
    assert_eq!(rows_with("kept", &table).len(), 30);
}

#[test]
fn an_empty_or_unlogged_time_point_becomes_missing() {
    let own = noise(30, 1);
    let value = |gene: usize, at: usize| match at {
        4 => -8.0,
        12 | 13 => (8.0 + own.row(gene)[at]).exp2(),
        _ => own.row(gene)[at],
    };
    let (checked, table) = check(values(30, value), Design::even_series(&[10; 3]));
    assert_eq!((rows_with("left out", &table), table.text_at("values", 0)), (vec![4, 12, 13], "as read"));
    assert_eq!((checked.design().samples().len(), checked.expression().missing()), (30, 3 * GENES));
}

#[test]
fn only_clearly_unlogged_values_are_logged() {
    let own = noise(30, 1);
    let learnt = |value: &dyn Fn(f64) -> f64| {
        let read = values(30, |gene, sample| value(own.row(gene)[sample]));
        Transform::Auto.learn(&Measurements::new(read, Design::numbered(30)).unwrap()).unwrap()
    };
    assert_eq!(learnt(&|value| (4.0 + value).exp()), Transformed::Log);
    assert_eq!(learnt(&|value| 1000.0 + 100.0 * value), Transformed::None);
    assert_eq!(learnt(&|value| (0.5 * value).exp()), Transformed::None);
}
