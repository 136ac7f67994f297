use grn::Engine;
use grn_core::settings::Settings;
use grn_core::stats::Scale;
use serde_json::json;

use crate::support::{Scratch, Tsv, repository, shared};

#[test]
fn every_learner_conforms() {
    for entry in Engine::default().registry.entries() {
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
    // Only the jobs that are judged, since the whole suite takes twice as long.
    let precision = |group: &str, learner: &str| -> f64 {
        let of_network = |network: usize| {
            let job = format!("{group}-{network}/{learner}");
            scratch.ok(&format!("run $REPO/configs/suites/dream4.toml --data-dir $SHARED/data --job {job}"));
            scratch.json(&format!("out/dream4/{job}/run.json"))["scores"]["average_precision"].as_f64().unwrap()
        };
        (1..=5).map(of_network).sum::<f64>() / 5.0
    };
    for (group, genie3) in [("size10", 0.569), ("size100", 0.208), ("multifactorial", 0.173)] {
        assert!((precision(group, "forest") - genie3).abs() <= 0.015, "{group}: {}", precision(group, "forest"));
    }
    for (group, least) in [("size10", 0.75), ("size100", 0.54), ("size100-knockouts", 0.7), ("multifactorial", 0.3)] {
        assert!(precision(group, "sparse") >= least, "{group}: {}", precision(group, "sparse"));
    }
    let (mut sure, mut right) = (0, 0);
    for network in 1..=5 {
        let gold = std::fs::read_to_string(shared(&format!(
            "data/dream4/size100/DREAM4_GoldStandard_InSilico_Size100_{network}.tsv"
        )))
        .unwrap();
        let edges = scratch.table(&format!("out/dream4/size100-{network}/sparse/edges.tsv"));
        for (edge, _) in edges.rows.iter().zip(edges.numbers("probability")).filter(|edge| edge.1 > 0.9) {
            sure += 1;
            right += usize::from(gold.lines().any(|line| line == format!("{}\t{}\t1", edge[0], edge[1])));
        }
    }
    assert!(sure >= 280 && 100 * right >= 85 * sure, "{right} of {sure}");
}

#[test]
fn sparse_is_the_default_and_takes_knockouts_and_priors() {
    let scratch = Scratch::new();
    scratch.ok("simulate hill --set genes=20 --set series=3 --set knockouts=true --out sim");
    let precision = |data: &str| {
        scratch.ok(&format!("fit {data} --gold sim/gold.tsv --out fit"));
        scratch.json("fit/run.json")["scores"]["average_precision"].as_f64().unwrap()
    };
    let mut table = scratch.table("sim/expression.tsv");
    let mut screen = table.rows.split_off(63);
    screen.sort_by_key(|row| table.header.iter().position(|gene| *gene == row[2]));
    let screen = screen.iter().map(|row| row[3..].to_vec()).collect();
    scratch
        .write("series.tsv", table.text())
        .write("screen.tsv", Tsv { header: table.header[3..].to_vec(), rows: screen }.text());
    let (alone, together) = (precision("series.tsv"), precision("sim/expression.tsv"));
    assert_eq!(scratch.json("fit/run.json")["kind"], "sparse");
    assert_eq!(precision("series.tsv --knockouts screen.tsv"), together);
    assert!(together > alone + 0.1);
    scratch.ok("fit series.tsv --priors sim/gold.tsv --out fit");
    assert!(
        scratch.ok_json("score fit --gold sim/gold.tsv --json")["average_precision"].as_f64().unwrap() > alone + 0.1
    );
    scratch.write("odds.tsv", "regulator\ttarget\tprobability\nG1\tG2\t3\n").fails(
        "fit series.tsv --priors odds.tsv --out fit",
        1,
        &["odds.tsv, line 2", "not a probability"],
    );
}

#[test]
fn a_shift_of_the_values_does_not_change_the_forest() {
    let scratch = Scratch::new();
    scratch.ok("simulate hill --set genes=10 --set series=5 --out sim");
    let mut table = scratch.table("sim/expression.tsv");
    let cells = table.rows.iter_mut().flat_map(|row| &mut row[2..]);
    cells.for_each(|cell| *cell = (cell.parse::<f64>().unwrap() + 8.0).to_string());
    scratch.write("shifted.tsv", table.text());
    let [plain, shifted] = ["sim/expression.tsv", "shifted.tsv"].map(|data| {
        scratch.ok(&format!("fit {data} --learner forest --out fit"));
        scratch.table("fit/edges.tsv").numbers("score")
    });
    assert!(plain.iter().zip(shifted).all(|(plain, shifted)| (plain - shifted).abs() < 0.01));
}
