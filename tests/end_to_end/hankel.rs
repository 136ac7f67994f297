use std::collections::HashMap;

use crate::support::{Scratch, Tsv, shared};

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn raw_reproduces_ebdbnet() {
    let scratch = Scratch::new();
    let mut spectra = HashMap::new();
    for row in Tsv::read(&shared("reference/hankel/dims.tsv")).rows {
        let [input, lag, cutoff, average, dim, dims] = &row[..] else { panic!("{row:?}") };
        let found = scratch.ok_json(&format!(
            "hankel $SHARED/reference/hankel/{input} --raw --json --lag {lag} --cutoff {cutoff} --type {average}"
        ));
        assert_eq!(
            (found["dim"].to_string(), found["dims"].to_string()),
            (dim.clone(), format!("[{dims}]")),
            "{row:?}"
        );
        spectra.insert([input.clone(), lag.clone()], found["svs"].clone());
    }
    for row in Tsv::read(&shared("reference/hankel/singular_values.tsv")).rows {
        let position = |column: usize| row[column].parse::<usize>().unwrap() - 1;
        let found = spectra[&row[..2]][position(2)][position(3)].as_f64().unwrap();
        assert!((found - row[4].parse::<f64>().unwrap()).abs() < 1e-12, "{row:?}");
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn standardising_uncovers_the_t_cells_dimension() {
    let dim = |options: &str| {
        Scratch::new().ok_json(&format!("hankel $SHARED/data/tcell/tcell34.tsv --json {options}"))["dim"].clone()
    };
    assert_eq!((dim("--raw"), dim("")), (1.into(), 7.into()));
}

#[test]
fn refuses_a_lag_or_cutoff_that_cannot_work() {
    let scratch = Scratch::new();
    scratch.ok("simulate state-space --out sim");
    scratch.fails("hankel sim/expression.tsv --lag 8", 1, &["expression.tsv", "at least 16"]);
    scratch.fails("hankel sim/expression.tsv --cutoff nan", 2, &["cutoff"]);
}
