//! The default learner on real data, and on data that only look like more evidence than they are.

use grn_core::Run;
use grn_core::names::groups;
use rand::seq::SliceRandom;

use crate::support::{Scratch, Tsv, assert_has, shared};

fn selected(scratch: &Scratch, arguments: &str) -> u64 {
    scratch.ok(&format!("fit {arguments} --out fit"));
    scratch.json("fit/run.json")["selected"].as_u64().unwrap()
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn the_real_suite_reaches_its_figures() {
    let scratch = Scratch::new();
    scratch.ok("run $REPO/configs/suites/real.toml --data-dir $SHARED/data");
    let mut summary = scratch.table("out/real/summary.tsv");
    summary.rows.retain(|row| row[1] == "sparse");
    let (precisions, random) = (summary.numbers("average_precision"), summary.numbers("random"));
    let gains: Vec<f64> = precisions.iter().zip(random).map(|(precision, random)| precision / random).collect();
    let geometric_mean = gains.iter().product::<f64>().powf(1.0 / 9.0);
    assert!(gains.len() == 9 && geometric_mean >= 2.6 && gains.iter().all(|&gain| gain >= 1.25), "{gains:?}");

    let best = scratch.table("out/real/ecoli-series/sparse/edges.tsv");
    assert!(groups(&best.column("regulator")[..1000]).iter().all(|edges| edges.len() <= 120));
    assert!(groups(&best.column("score")[..1000]).len() > 990);
    let checks = scratch.table("out/real/ecoli/sparse/sample_checks.tsv");
    assert!(checks.column("action").iter().filter(|action| **action == "kept").count() >= 274);
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn t_cells_give_edges_only_while_their_replicates_are_whole() {
    let scratch = Scratch::new();
    assert!(selected(&scratch, "$SHARED/data/tcell/tcell34.tsv") >= 20);
    let (mut table, mut stream) = (Tsv::read(&shared("data/tcell/tcell34.tsv")), Run::new(1).stream("shuffle", 0));
    for rows in groups(table.column("time")) {
        for gene in 2..table.header.len() {
            let mut cells: Vec<String> = rows.iter().map(|&row| table.rows[row][gene].clone()).collect();
            cells.shuffle(&mut stream);
            rows.iter().zip(cells).for_each(|(&row, cell)| table.rows[row][gene] = cell);
        }
    }
    assert!(selected(scratch.write("shuffled.tsv", table.text()), "shuffled.tsv") <= 5);
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn predictions_follow_the_curves_and_causes_that_edges_ignore() {
    let scratch = Scratch::new();
    let config = "evaluate.folds = 2\n[[learner]]\nkind = 'sparse'\n\
        [[dataset]]\nname = 'cells'\nexpression = 'tcell/tcell34.tsv'\n\
        [[dataset]]\nname = 'coli'\nexpression = 'real/ecoli/expression.tsv.gz'\nregulators = 'real/ecoli/regulators.txt'\n";
    scratch.write("held.toml", config).ok("run held.toml --data-dir $SHARED/data");
    let summary = scratch.table("out/held/summary.tsv");
    for cell in [summary.column("forecast_r2")[0], summary.column("from_regulators_r2")[1]] {
        assert!(cell.parse::<f64>().unwrap() > 0.5, "{cell}");
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn faulty_samples_are_named_and_do_no_harm() {
    let (scratch, folder) = (Scratch::new(), "$SHARED/cases/outlier-sample");
    let with = |file: &str| selected(&scratch, &format!("{folder}/{file}.tsv --regulators {folder}/tfs.txt"));
    let clean = with("clean");
    for file in ["unlogged", "zerocounts"] {
        assert!(clean >= 20 && (clean / 2..=clean + 5).contains(&with(file)), "{file}");
        assert_has(&scratch.read("fit/sample_checks.tsv"), &["steady8\t\t\tleft out"]);
    }
    let [lanes, summed] = ["lanes12", "summed12"].map(|file| {
        scratch.ok(&format!("fit $SHARED/cases/technical-replicates/{file}.tsv --out fit"));
        scratch.read("fit/edges.tsv")
    });
    assert_eq!(lanes, summed);
    assert_eq!(selected(&scratch, "$SHARED/cases/unlogged-tpm-noise/steady.tsv"), 0);
}

#[test]
fn duplicates_are_merged_for_every_learner_unless_that_is_turned_off() {
    let scratch = Scratch::new();
    scratch.ok("simulate hill --set genes=20 --set series=0 --set steady=30 --out sim");
    let mut table = scratch.table("sim/expression.tsv");
    table.header.extend(table.header[1..].iter().map(|name| format!("{name}x")).collect::<Vec<_>>());
    table.rows.iter_mut().for_each(|row| row.extend_from_within(1..));
    scratch.write("twice.tsv", table.text());
    let fit = |arguments: &str| {
        let notices = scratch.ok(&format!("fit {arguments} --learner ridge --out fit")).stderr;
        (scratch.read("fit/edges.tsv"), notices)
    };
    let (once, (twice, notices)) = (fit("sim/expression.tsv").0, fit("twice.tsv"));
    assert_eq!(once, twice);
    assert_has(&notices, &["merged 60 samples into 30", "merge_duplicates"]);
    assert_has(&scratch.read("fit/sample_checks.tsv"), &["steady1x\t\t\tmerged\tsteady1\t"]);
    assert_ne!(fit("twice.tsv --merge-duplicates false").0, once);
}
