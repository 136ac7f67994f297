use std::collections::HashMap;

use crate::support::{Scratch, Tsv, assert_has, shared};

fn simulated() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("simulate state-space --out sim");
    scratch
}

#[test]
fn recovers_a_simulated_network_and_forecasts_it() {
    let scratch = simulated();
    let summary = scratch.ok("fit sim/expression.tsv --learner beal --out fit").stdout;
    assert_has(
        &summary,
        &["30 genes x 300 samples", "20 series of 15", "converged", "by chance", "Top edges", "Files are in fit"],
    );
    let edges = scratch.table("fit/edges.tsv");
    assert_eq!(edges.header[..5], ["regulator", "target", "score", "sign", "selected"]);
    assert_eq!(edges.rows.len(), 30 * 29);
    assert!(edges.average_precision(&scratch.table("sim/gold.tsv")) >= 0.9);
    assert_eq!(scratch.json("fit/run.json")["stop"]["reason"], "converged");

    scratch.ok("predict fit/model.json sim/expression.tsv --out new");
    let predicted = scratch.table("new/predicted.tsv");
    assert_eq!((predicted.rows.len(), predicted.header.len()), (30, 1 + 20 * 14));
}

#[test]
fn threads_gene_order_and_units_change_nothing() {
    let scratch = simulated();
    scratch.ok("fit sim/expression.tsv --learner beal --out one --threads 1");
    let mut table = scratch.table("sim/expression.tsv");
    std::iter::once(&mut table.header).chain(&mut table.rows).for_each(|row| row[2..].reverse());
    table.rows.reverse();
    scratch.write("reordered.tsv", table.text()).ok("fit reordered.tsv --learner beal --out two --threads 2");
    for file in ["edges.tsv", "model.json", "trajectories.tsv"] {
        assert!(scratch.read(&format!("one/{file}")) == scratch.read(&format!("two/{file}")), "{file}");
    }

    table
        .rows
        .iter_mut()
        .flat_map(|row| &mut row[2..])
        .for_each(|cell| *cell = (cell.parse::<f64>().unwrap() * 100.0).to_string());
    scratch.write("scaled.tsv", table.text()).ok("fit scaled.tsv --learner beal --out scaled");
    let z = |folder: &str| {
        let edges = scratch.table(&format!("{folder}/edges.tsv"));
        edges.rows.iter().map(|row| row[..2].to_vec()).zip(edges.numbers("z")).collect::<HashMap<_, _>>()
    };
    let scaled = z("scaled");
    assert!(z("one").iter().all(|(pair, z)| (z - scaled[pair]).abs() < 1e-3));
}

#[test]
fn constant_genes_are_left_out_and_the_regulator_list_is_respected() {
    let scratch = simulated();
    let mut table = scratch.table("sim/expression.tsv");
    table.rows.iter_mut().for_each(|row| row[4] = "7".into());
    scratch.write("flat.tsv", table.text()).write("list.txt", "g1\nG2\nNOPE\n");
    let notices = scratch.ok("fit flat.tsv --learner beal --regulators list.txt --out fit").stderr;
    assert_has(&notices, &["1 constant gene: G3", "2 of 3 regulators", "NOPE"]);
    let edges = scratch.table("fit/edges.tsv");
    assert_eq!(edges.rows.len(), 2 * 28);
    assert!(edges.column("regulator").iter().all(|name| ["G1", "G2"].contains(name)));
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn reaches_ebdbnet_s_accuracy_on_stable50() {
    let scratch = Scratch::new();
    scratch.ok("fit $SHARED/reference/ebdbn/stable50.tsv --learner beal --set hidden=7 --out fit");
    let truth = Tsv::read(&shared("reference/ebdbn/stable50_truth.tsv"));
    assert!(scratch.table("fit/edges.tsv").average_precision(&truth) >= 0.79);
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn the_t_cell_config_converges() {
    let scratch = Scratch::new();
    let notices = scratch.ok("run $REPO/configs/tcell.toml --data-dir $SHARED/data").stderr;
    assert_has(&notices, &["uneven"]);
    assert_eq!(scratch.table("out/tcell/tcell34/beal/edges.tsv").rows.len(), 58 * 57);
    assert_eq!(scratch.json("out/tcell/tcell34/beal/run.json")["stop"]["reason"], "converged");
}
