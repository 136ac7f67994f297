//! The library gives what the command gives.

use grn::grn_io::config::DatasetEntry;
use grn::{Data, Source};
use serde_json::json;

use crate::support::{Scratch, assert_has, shared};

/// The values of a file, as a matrix in memory.
fn in_memory(path: &std::path::Path) -> Source {
    let entry = DatasetEntry::new(json!({ "expression": path }).as_object().unwrap().clone(), "".as_ref()).unwrap();
    let data = grn::grn_io::read::dataset(&entry, None).unwrap().data.unprepared();
    Source::matrix(data.genes(), data.samples(), data.expression.values().to_vec()).unwrap()
}

#[test]
fn a_matrix_in_memory_gives_the_files_of_the_command() {
    let scratch = Scratch::new();
    scratch.ok("simulate module-network --set genes=60 --set regulators=20 --set modules=3 --set pathways=1 --set pathway_size=8 --out sim");
    scratch.ok("fit sim/expression.tsv --regulators sim/regulators.txt --pathways sim/pathways.gmt --learner module-network --out command");
    let data = Data::new(in_memory(&scratch.path("sim/expression.tsv")))
        .with("regulators", Source::names(scratch.read("sim/regulators.txt").lines()))
        .with("pathways", scratch.path("sim/pathways.gmt"));
    let result = grn::fit(data, "module-network").unwrap();
    result.save(scratch.path("library")).unwrap();
    for table in result
        .tables()
        .iter()
        .map(|table| format!("{}.tsv", table.name))
        .chain(["edges.tsv".into(), "model.json".into()])
    {
        assert_eq!(scratch.read(&format!("library/{table}")), scratch.read(&format!("command/{table}")), "{table}");
    }
    let scores = result.score(scratch.path("sim/gold.tsv"), Default::default()).unwrap();
    assert_eq!(grn::scores_as_json(&scores), scratch.ok_json("score command --gold sim/gold.tsv --json"));
    // This test program has no counting allocator, and the library brings none.
    assert!(
        result.record.cost.peak_memory_mb.is_none() && scratch.json("command/run.json")["peak_memory_mb"].is_number()
    );
}

#[test]
fn bad_values_in_memory_are_refused_with_their_place() {
    let fit = |values: Vec<f64>| grn::fit(Source::matrix(["a", "b"], ["x", "y", "z"], values)?, "correlation");
    assert_has(&fit(vec![1.0; 5]).err().unwrap().to_string(), &["5 values", "2 x 3"]);
    assert_has(
        &fit(vec![1.5, 2., 3., 4., f64::INFINITY, 6.]).err().unwrap().to_string(),
        &["<data>, line 3", "(y)", "infinite"],
    );
}

#[test]
fn an_input_that_a_learner_does_not_use_is_named() {
    let scratch = Scratch::new();
    scratch.ok("simulate hill --set genes=8 --set series=2 --set knockouts=true --out sim");
    let data = "sim/expression.tsv --priors sim/gold.tsv";
    let notices = |kind: &str| scratch.ok(&format!("fit {data} --learner {kind} --out fit")).stderr;
    assert!(!notices("sparse").contains("does not use"));
    assert_has(&notices("ridge"), &["`ridge` does not use the priors", "`ridge` does not use the knockouts"]);
    assert_has(&notices("sparse --set timing=steady"), &["`sparse` does not use the times"]);
    assert_has(&scratch.json("fit/run.json")["notices"].to_string(), &["does not use the times"]);
    assert_eq!(
        scratch.ok_json(&format!("inspect {data} --json"))["unused"]["correlation"],
        json!(["time", "knockouts", "priors"])
    );
    assert_has(&scratch.ok("learners").stdout, &["Uses extra_regulators, pathways."]);
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn the_bacterial_compendium_gives_the_same_edges_from_memory() {
    let (scratch, folder) = (Scratch::new(), "$SHARED/data/bsubtilis");
    scratch.ok(&format!("fit {folder}/expression.tsv.gz --samples {folder}/meta_data.tsv --regulators {folder}/tf_names.tsv --out command"));
    let data = Data::new(in_memory(&shared("data/bsubtilis/expression.tsv.gz")))
        .with("samples", shared("data/bsubtilis/meta_data.tsv"))
        .with("regulators", shared("data/bsubtilis/tf_names.tsv"));
    grn::fit(data, "sparse").unwrap().save(scratch.path("library")).unwrap();
    assert!(scratch.read("library/edges.tsv") == scratch.read("command/edges.tsv"));
}
