//! Single cells, from raw counts to each cell type's regulators.

use crate::support::{Scratch, Tsv, assert_has};

const FIT: &str = "fit sim/cells.h5ad --regulators sim/regulators.txt --traits cell_type --out fit";

/// The regulons with the largest effect in a cell type.
fn ten_most_active<'a>(tests: &'a Tsv, level: &str) -> Vec<&'a str> {
    let mut rows: Vec<_> = tests.rows.iter().zip(tests.numbers("effect")).filter(|row| row.0[2] == level).collect();
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    rows.iter().take(10).map(|row| row.0[0].as_str()).collect()
}

#[test]
fn pools_find_the_network_and_activities_are_of_cells() {
    let scratch = Scratch::new();
    scratch.ok("simulate single-cell --set regulators=40 --out sim");
    let outcome = scratch.ok(&format!("{FIT} --gold sim/gold.tsv --pools 200"));
    assert_has(&outcome.stderr, &["1 nearly empty cell", "fitted 2,999 cells as 200 pools"]);
    let scores = &scratch.json("fit/run.json")["scores"];
    assert!(scores["aupr"].as_f64().unwrap() > 50.0 * scores["random"].as_f64().unwrap(), "{}", scores["aupr"]);

    let activities = scratch.table("fit/activities.tsv");
    assert_eq!(
        (activities.header.len(), activities.rows.len()),
        (3000, scratch.read("fit/regulons.gmt").lines().count())
    );
    scratch.ok("predict fit sim/cells.h5ad --out new");
    let again = scratch.table("new/activities.tsv").numbers("cell7");
    assert!(again.iter().zip(activities.numbers("cell7")).all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn depth_and_donors_make_no_regulon() {
    let scratch = Scratch::new();
    scratch.ok("simulate single-cell --set parents=0 --set types=2 --set depth_spread=0.8 --set donors=6 --out sim");
    assert_has(&scratch.ok(&format!("{FIT} --pools 200")).stderr, &["6 donors"]);
    assert_no_targets(&scratch);
    // These are too few to be pooled.
    scratch.ok("simulate single-cell --set parents=0 --set types=2 --set cells=500 --set depth=300 --set genes=2000 --set donors=6 --out sim");
    assert_has(&scratch.ok(FIT).stderr, &["6 donors"]);
    assert_no_targets(&scratch);
}

fn assert_no_targets(scratch: &Scratch) {
    // The regulators themselves share programmes.
    let (edges, regulators) = (scratch.table("fit/edges.tsv"), scratch.read("sim/regulators.txt"));
    let selected = edges.rows.iter().filter(|edge| edge[4] == "true");
    assert!(selected.filter(|edge| regulators.lines().all(|name| name != edge[1])).count() <= 5);
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn blood_cells_have_their_known_regulators() {
    let known: [(&str, &[&str]); 5] = [
        ("B", &["SPIB", "POU2AF1", "IRF8", "MEF2C"]),
        ("CD14+ Mono", &["SPI1", "CEBPD", "MAFB", "KLF4"]),
        ("NK", &["TBX21", "EOMES", "RUNX3"]),
        ("CD8 T", &["TBX21", "EOMES", "RUNX3"]),
        ("Naive CD4 T", &["LEF1", "TCF7"]),
    ];
    let (scratch, data) = (Scratch::new(), "$SHARED/data/real/pbmc3k");
    for priors in ["", "--priors $SHARED/data/priors/human_collectri.tsv.gz"] {
        scratch.ok(&format!(
            "fit {data}/expression.tsv.gz --samples {data}/samples.tsv --regulators {data}/regulators.txt \
             --traits cell_type {priors} --out fit"
        ));
        let tests = scratch.table("fit/associations.tsv");
        for (level, regulators) in known {
            let found = ten_most_active(&tests, level);
            assert!(regulators.iter().filter(|name| found.contains(name)).count() >= 2, "{level}: {found:?} {priors}");
        }
    }
}
