use crate::support::{Scratch, assert_has};

const DATA: &str = "[[dataset]]\nsimulate = { model = \"state-space\" }\n";

#[test]
fn init_writes_a_config_that_runs_and_is_never_overwritten() {
    let scratch = Scratch::new();
    scratch.ok("init demo");
    scratch.ok("run demo/grn.toml --out results");
    assert!(scratch.table("results/summary.tsv").column("learner").contains(&"beal"));
    scratch.fails("init demo", 1, &["exists already"]);
}

#[test]
fn errors_show_the_line_and_the_nearest_key() {
    let scratch = Scratch::new();
    for (learner, phrases) in [
        ("kind = \"beal\"\nhiden = 2", &["line 5", "hiden = 2", "Did you mean `hidden`"][..]),
        ("kind = \"beal\"\nrestarts = \"two\"", &["line 5", "restarts = \"two\"", "whole number"]),
        ("kind = \"beal\"\nrestarts = 0", &["line 5", "at least 1"]),
        ("kind = \"beal\"\ntolerance = nan", &["line 5", "finite"]),
        ("kind = \"bael\"", &["line 4", "Did you mean `beal`"]),
        ("kind = \"beal\"\nname = \"../up\"", &["line 5", "folder"]),
        ("kind = \"beal\"\n[[learner]]\nkind = \"beal\"", &["line 5", "taken"]),
        ("kind = beal", &["line 4", "TOML"]),
        ("kind = \"beal\"\n[[dataset]]\nexpresion = \"a\"", &["line 6", "Did you mean `expression`"]),
        (
            "kind = \"beal\"\n[[dataset]]\nname = \"b\"\nsimulate = { model = \"state-space\", gens = 3 }",
            &["line 7", "`genes`"],
        ),
    ] {
        scratch.write("bad.toml", format!("{DATA}[[learner]]\n{learner}\n")).fails(
            "run bad.toml",
            1,
            &[&["bad.toml"], phrases].concat(),
        );
        assert!(!scratch.path("out").exists());
    }
    scratch.fails("fit data.tsv --learner beal --set hiden=2 --out out", 2, &["Did you mean `hidden`"]);
}

#[test]
fn set_reaches_one_learner_or_all() {
    let scratch = Scratch::new();
    scratch
        .write("c.toml", format!("{DATA}[[learner]]\nkind = \"beal\"\n[[learner]]\nname = \"b\"\nkind = \"beal\"\n"));
    scratch.ok("run c.toml --set learner.hidden=1 --set learner.b.hidden=0 --set seed=5");
    let record = |name: &str| scratch.json(&format!("out/c/simulated/{name}/run.json"));
    assert_eq!(
        [&record("beal")["settings"]["hidden"], &record("b")["settings"]["hidden"], &record("b")["seed"]],
        [1, 0, 5]
    );
    scratch.fails("run c.toml --set learner.b.restarts=0", 1, &["--set `restarts`"]);
}

#[test]
fn a_learner_s_template_is_a_valid_config() {
    let scratch = Scratch::new();
    assert_has(&scratch.ok("learners").stdout, &["beal"]);
    scratch.write("c.toml", format!("{DATA}{}", scratch.ok("learners beal").stdout)).ok("run c.toml");
    assert_eq!(scratch.json("out/c/simulated/beal/run.json")["settings"]["hidden"], "hankel");
}
