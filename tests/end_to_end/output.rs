use crate::support::Scratch;

const FIT: &str = "fit sim/expression.tsv --learner beal --out fit";

fn fitted() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("simulate state-space --set genes=6 --out sim");
    scratch.ok(FIT);
    scratch
}

#[test]
fn a_rerun_replaces_its_own_files_and_no_others() {
    let scratch = fitted();
    scratch.write("fit/notes.txt", "mine").ok("predict fit sim/expression.tsv --out fit");
    assert!(scratch.path("fit/trajectories.tsv").exists());
    scratch.ok(&format!("{FIT} --set hidden=0"));
    assert!(!scratch.path("fit/trajectories.tsv").exists());
    assert!(scratch.path("fit/predicted.tsv").exists());
    assert_eq!(scratch.read("fit/notes.txt"), "mine");

    scratch.write("fit/edges.tsv", "edited").fails(FIT, 1, &["edges.tsv", "left alone"]);
    assert_eq!(scratch.read("fit/edges.tsv"), "edited");
}

#[test]
fn a_failed_fit_leaves_earlier_results_whole() {
    let scratch = fitted();
    let before = scratch.read("fit/edges.tsv");
    scratch.write("sim/expression.tsv", "").fails(FIT, 1, &["empty"]);
    assert_eq!(scratch.read("fit/edges.tsv"), before);
}

#[test]
fn a_newer_or_damaged_model_is_refused() {
    let scratch = fitted();
    let model = scratch.read("fit/model.json");
    let predict = "predict model.json sim/expression.tsv --out new";
    scratch.write("model.json", model.replace("\"format_version\":1", "\"format_version\":99")).fails(
        predict,
        1,
        &["version 99", "upgrade"],
    );
    scratch.write("model.json", &model[..model.len() / 2]).fails(predict, 1, &["model.json", "damaged"]);
    scratch.write("model.json", model.replacen("\"G1\",", "", 1)).fails(predict, 1, &["model.json", "damaged"]);
}

#[test]
fn names_do_not_become_formulas() {
    let scratch = fitted();
    scratch.write("sim/expression.tsv", scratch.read("sim/expression.tsv").replacen("G1", "=G1", 1)).ok(FIT);
    assert!(scratch.table("fit/edges.tsv").column("target").contains(&"'=G1"));
    scratch.ok("predict fit sim/expression.tsv --out new");
    assert_eq!(scratch.ok_json("inspect new/predicted.tsv --json")["first_gene"], "=G1");
}
