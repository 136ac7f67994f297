use std::sync::Arc;

use grn_cli::engine::Engine;
use grn_core::settings::Settings;
use grn_core::stats::Scale;
use serde_json::json;

use crate::support::{Scratch, Tsv, repository, shared};

#[test]
fn every_learner_conforms() {
    struct Nobody;
    impl grn_core::Observer for Nobody {}
    for entry in Engine::new(grn_models::builtin(), Arc::new(Nobody)).registry.entries() {
        let command = json!([
            env!("CARGO_BIN_EXE_grn"),
            "fit",
            "{expression}",
            "--samples",
            "{samples}",
            "--learner",
            "correlation",
            "--out",
            "{folder}"
        ]);
        let settings = Settings::from_iter((entry.kind == "external").then(|| ("command".into(), command)));
        assert_eq!(grn_core::conformance::check(entry, settings), Ok(()), "{}", entry.kind);
    }
}

#[test]
fn the_generated_docs_are_fresh() {
    for (option, file) in [("--reference", "docs/settings.md"), ("--schema", "docs/config.schema.json")] {
        let is_fresh = Scratch::new().ok(&format!("learners {option}")).stdout
            == std::fs::read_to_string(repository(file)).unwrap();
        assert!(is_fresh, "{file} is stale: run `cargo xtask docs`");
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn ebdbn_agrees_with_ebdbnet() {
    let scratch = Scratch::new();
    for hidden in [0, 5] {
        scratch.ok(&format!(
            "fit $SHARED/reference/hankel/manual_example.tsv --learner ebdbn --set hidden={hidden} --out fit"
        ));
        let (edges, reference) = (
            scratch.table("fit/edges.tsv"),
            Tsv::read(&shared(&format!("reference/ebdbn/manual_example_z_K{hidden}.tsv"))),
        );
        let theirs = |edge: &Vec<String>| {
            reference.numbers(&edge[0])[reference.column("target").iter().position(|name| *name == edge[1]).unwrap()]
        };
        let [ours, theirs] = [edges.numbers("z"), edges.rows.iter().map(theirs).collect()]
            .map(|z| z.iter().map(|&value| Scale::of(&z).standardise(value)).collect::<Vec<_>>());
        let correlation = grn_core::simd::dot(&ours, &theirs) / ours.len() as f64;
        println!("hidden = {hidden}: correlation {correlation}");
        assert!(correlation >= 0.9);
    }
    for (name, least) in [("stable50", 0.73), ("stable100", 0.54)] {
        scratch.ok(&format!("fit $SHARED/reference/ebdbn/{name}.tsv --learner ebdbn --set hidden=0 --out fit"));
        let precision = scratch
            .table("fit/edges.tsv")
            .average_precision(&Tsv::read(&shared(&format!("reference/ebdbn/{name}_truth.tsv"))));
        println!("{name}: {precision}");
        assert!(precision >= least);
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn the_dream4_suite_reaches_its_figures() {
    let scratch = Scratch::new();
    scratch.ok("run $REPO/configs/suites/dream4.toml --data-dir $SHARED/data");
    let board = scratch.table("out/dream4/leaderboard.tsv");
    let precision = |group: &str, learner: &str| -> f64 {
        board.column("average_precision")
            [board.rows.iter().position(|row| row[0] == group && row[3] == learner).unwrap()]
        .parse()
        .unwrap()
    };
    for (group, genie3) in [("size10", 0.569), ("size100", 0.208), ("multifactorial", 0.173)] {
        assert!((precision(group, "forest") - genie3).abs() <= 0.015, "{group}: {}", precision(group, "forest"));
    }
}
