use crate::support::{Scratch, assert_has};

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

#[test]
fn no_input_is_replaced() {
    let scratch = Scratch::new();
    scratch.ok("simulate module-network --set genes=60 --set regulators=30 --set modules=2 --set pathways=1 --out sim");
    let fit = "fit sim/expression.tsv --regulators sim/regulators.txt --out m";
    scratch.ok(&format!("{fit} --learner module-network"));
    let before = ["m/modules.gmt", "m/edges.tsv"].map(|file| scratch.read(file));
    for input in ["--pathways m/modules.gmt", "--priors m", "--gold sim/../m/edges.tsv"] {
        scratch.fails(&format!("{fit} {input}"), 1, &["is an input", "--out"]);
    }
    assert_eq!(["m/modules.gmt", "m/edges.tsv"].map(|file| scratch.read(file)), before);
}

#[test]
fn exports_suit_the_programs_that_read_them() {
    let scratch = Scratch::new();
    let edges = "regulator\ttarget\tscore\tsign\tselected\n'=A\tB\t2\t+\ttrue\nB\tC\t0\t\tfalse\n";
    let export = |format: &str| scratch.ok(&format!("export fit --format {format}")).stdout;
    scratch.write("fit/edges.tsv", edges);
    assert_eq!(export("pyscenic"), "TF\ttarget\timportance\n=A\tB\t2\n");
    assert_has(&export("graphml"), &["<node id=\"=A\"><data key=\"name\">=A</data>"]);
    assert!(!export("graphml").contains("\"selected\"") && !export("cytoscape").contains("\"selected\""));
    scratch.write("fit/edges.tsv", &edges[..edges.len() - 3]).fails(
        "export fit --format sif",
        1,
        &["line 3", "cut short"],
    );
}

#[test]
fn edges_that_were_cut_at_a_line_are_refused_and_no_name_breaks_a_figure() {
    let scratch = Scratch::new();
    scratch.write("data.tsv", "gene\ts1\ts2\ts3\ts4\na\u{1}x\t1.5\t2\t3\t5\nb\t1\t2.5\t3\t4\nc\t3\t1\t2\t1\n");
    scratch.ok("fit data.tsv --learner correlation --out fit");
    assert!(!scratch.read("fit/report.html").contains('\u{1}'));
    let head: String = scratch.read("fit/edges.tsv").split_inclusive('\n').take(3).collect();
    scratch.write("fit/edges.tsv", head).fails("export fit --format sif", 1, &["cut short"]);
}
