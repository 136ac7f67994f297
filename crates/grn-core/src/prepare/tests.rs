use super::*;
use crate::{Annotation, Context, Design, Prediction, Profiles, Regulators};

fn rows(names: &[&str], values: &[f64]) -> Profiles {
    Profiles::new(names.iter().map(ToString::to_string).collect(), values.len() / names.len(), values.to_vec())
}

fn listing(regulators: &[usize], samples: usize) -> Context {
    let regulators = Regulators::default().with_listed(Some(regulators.into()));
    Context { regulators, ..Design::numbered(samples).into() }
}

#[test]
fn names_and_values_stay_aligned() {
    let nan = f64::NAN;
    let values = rows(&["z", "flat", "a", "gaps"], &[1.5, 2., 3., 5., 5., 5., 9., 8., 7., nan, nan, 1.]);
    let raw = Measurements::new(values, listing(&[0, 1], 3)).unwrap();
    let (preparation, prepared) = PrepareConfig::default().learn(&raw, false, &Run::new(1)).unwrap();
    assert_eq!(preparation.left_out, [("flat".into(), Reason::Constant), ("gaps".into(), Reason::MostlyMissing)]);
    assert_eq!(prepared.expression, rows(&["a", "z"], &[7., 8., 9., 3., 2., 1.5]));
    assert_eq!(prepared.samples(), ["sample3", "sample2", "sample1"]);
    assert_eq!(prepared.regulator_genes(), [1]);

    let new = Dataset::steady(rows(&["other", "Z"], &[1., 2.])).into();
    let new = preparation.apply(&preparation.find_in(&new, &Run::new(1)).unwrap()).unwrap().data;
    assert!(new.expression.row(0)[0].is_nan());
    assert_eq!(new.expression.row(1), [2.0]);
}

#[test]
fn a_listed_regulator_survives_the_variance_filters() {
    let values = rows(&["quiet", "b", "c", "d"], &[0., 0.1, 0., 1., 0., 2., 0., 3.]);
    let raw = Measurements::new(values, listing(&[0], 2)).unwrap();
    for config in [
        PrepareConfig { top_genes: Some(2), ..Default::default() },
        PrepareConfig { min_variance: 0.5, ..Default::default() },
    ] {
        assert_eq!(config.learn(&raw, false, &Run::new(1)).unwrap().0.genes, ["c", "d", "quiet"]);
    }
}

#[test]
fn counts_and_batches_go_there_and_back() {
    let values = rows(&["a", "b"], &[3., 14., 30., 1., 13., 18., 2., 7.]);
    let labs = Annotation { name: "Lab".into(), labels: ["x", "x", "y", "y"].map(String::from).into() };
    let raw = Measurements::new(values.clone(), Design::numbered(4).with_annotations(vec![labs]).unwrap()).unwrap();
    let (run, config) = (Run::new(1), PrepareConfig { batch: Some("lab".into()), ..Default::default() });
    // The totals are 16, 32, 32 and 8, with the median 24.
    let plain = PrepareConfig::default().learn(&raw, false, &run).unwrap();
    assert_eq!((plain.0.transform, plain.1.expression.row(0)[0]), (Transformed::Counts { total: 24.0 }, 2.0));

    let preparation = config.learn(&raw, false, &run).unwrap().0;
    let new = preparation.find_in(&raw, &run).unwrap();
    let applied = preparation.apply(&new).unwrap();
    let row = applied.data.expression.row(0);
    assert!((row[0] + row[1] - row[2] - row[3]).abs() < 1e-12);
    let mut perfect = Prediction::from_fn(&applied.data, (0..4).collect(), |_, _, measured| (measured, 0.0));
    preparation.restore(&new, &applied, &mut perfect);
    assert!(perfect.mean.values().iter().zip(values.values()).all(|(a, b)| (a - b).abs() < 1e-9));
}

#[test]
fn a_gene_that_only_differs_between_batches_is_constant() {
    let values = rows(&["a", "b", "c"], &[0.1, 0.1, 0.7, 0.7, 1.5, 2., 3., 1., 0., 0., 0., 4.]);
    let labs = Annotation { name: "lab".into(), labels: ["x", "x", "y", "y"].map(String::from).into() };
    let raw = Measurements::new(values, Design::numbered(4).with_annotations(vec![labs]).unwrap()).unwrap();
    let config = PrepareConfig { batch: Some("lab".into()), ..Default::default() };
    assert_eq!(config.learn(&raw, false, &Run::new(1)).unwrap().0.genes, ["b", "c"]);
}

#[test]
fn a_few_fractions_are_still_counts_and_rounded_logarithms_are_not() {
    let transform = |value: fn(usize) -> f64| {
        let values = Profiles::from_fn((0..20).map(|gene| format!("g{gene}")).collect(), 20, |gene, sample| {
            value(20 * gene + sample)
        });
        Transform::Auto.learn(&Measurements::new(values, Design::numbered(20)).unwrap()).unwrap()
    };
    assert!(matches!(transform(|cell| cell as f64 + (cell % 2) as f64 / 3.0), Transformed::Counts { .. }));
    assert_eq!(transform(|cell| [1.0, 1.0, 1.0, 1.585, 2.0][cell % 5]), Transformed::None);
}
