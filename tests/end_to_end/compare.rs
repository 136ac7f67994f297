use std::process::Stdio;
use std::time::Duration;

use crate::support::{Scratch, assert_has};

fn study(learners: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("simulate hill --set genes=12 --set series=6 --out series");
    scratch.ok("simulate hill --set genes=12 --set series=0 --set steady=40 --out steady");
    let dataset = |name: &str| format!("[[dataset]]\nname = \"{name}\"\nexpression = \"{name}/expression.tsv\"\n");
    scratch.write(
        "c.toml",
        format!("seeds = 2\n{}gold = \"series/gold.tsv\"\n{}{learners}", dataset("series"), dataset("steady")),
    );
    scratch
}

const LEARNERS: &str = "[[learner]]\nkind = \"beal\"\ngrid = { hidden = [0, 1] }\n[[learner]]\nkind = \"forest\"\ntrees = 10\n\
    [[learner]]\nkind = \"ridge\"\n[[learner]]\nkind = \"consensus\"\nof = [\"beal\", \"ridge\"]\n";

#[test]
fn fits_grids_and_seeds_and_skips_what_does_not_suit() {
    let scratch = study(LEARNERS);
    assert_has(
        &scratch.ok("run c.toml").stdout,
        &["AUPR", "±", "beal_hidden=0 skipped: it needs time series", "standard error"],
    );
    let summary = scratch.table("out/c/summary.tsv");
    assert_eq!(summary.column("learner")[..5], ["beal_hidden=0", "beal_hidden=1", "forest", "ridge", "consensus"]);
    assert_eq!(summary.column("status")[4..8], ["done", "skipped", "skipped", "done"]);
    let aupr = |seed: u8| {
        scratch.ok_json(&format!("score out/c/series/forest_seed={seed} --gold series/gold.tsv --json"))["aupr"]
            .as_f64()
            .unwrap()
    };
    let cell = |column: &str, row: usize| summary.column(column)[row].parse::<f64>().unwrap();
    assert!((cell("aupr", 2) - aupr(1).midpoint(aupr(2))).abs() < 1e-9);
    assert!((cell("aupr_sd", 2) - (aupr(1) - aupr(2)).abs() / 2f64.sqrt()).abs() < 1e-9);
    assert!(cell("from_regulators_r2", 8) > 0.0 && cell("memory_mb", 8) > 0.0 && cell("agreement", 8) > 0.0);
    // Where ridge is its only member, a consensus is ridge.
    let order =
        |learner: &str| scratch.table(&format!("out/c/steady/{learner}_seed=1/edges.tsv")).column("target").join(" ");
    assert_eq!(order("consensus"), order("ridge"));
}

#[test]
fn the_two_tasks_are_ranked_apart() {
    let scratch = study("[[learner]]\nkind = \"ridge\"\ngrid = { timing = [\"series\", \"steady\"] }\n");
    scratch.write("c.toml", scratch.read("c.toml").replace("gold = ", "# ")).ok("run c.toml");
    let board = scratch.table("out/c/leaderboard.tsv");
    assert_eq!(board.column("rank")[..2], ["1", "1"]);
    assert_eq!([board.column("forecast_r2")[1], board.column("from_regulators_r2")[0]], ["", ""]);
}

#[test]
fn a_rerun_redoes_only_what_changed() {
    let scratch = study(LEARNERS);
    scratch.ok("run c.toml");
    assert_has(&scratch.ok("run c.toml").stdout, &["16 jobs up to date"]);
    // Ridge, and the consensus that depends on it.
    assert_has(&scratch.ok("run c.toml --set learner.ridge.penalty=2").stdout, &["8 jobs up to date"]);
    std::fs::remove_file(scratch.path("out/c/series/forest_seed=1/edges.tsv")).unwrap();
    scratch.ok("simulate hill --set genes=12 --set series=0 --set steady=41 --out steady");
    assert_has(&scratch.ok("run c.toml --set learner.ridge.penalty=2").stdout, &["9 jobs up to date"]);
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_the_same() {
    let scratch = study(LEARNERS);
    scratch.ok("run c.toml --out whole");
    for milliseconds in (4..60).step_by(4) {
        let mut child =
            scratch.command("run c.toml --out killed").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(milliseconds));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    scratch.ok("run c.toml --out killed");
    for job in scratch.json("whole/summary.json")["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|job| job.as_str().unwrap())
        .filter(|job| !job.starts_with("steady/beal"))
    {
        assert_eq!(
            scratch.json(&format!("killed/{job}/run.json"))["files"],
            scratch.json(&format!("whole/{job}/run.json"))["files"]
        );
    }
    assert_eq!(scratch.table("killed/summary.tsv").column("aupr"), scratch.table("whole/summary.tsv").column("aupr"));
}

#[test]
fn one_bad_data_set_does_not_stop_the_others() {
    let scratch = study("[[learner]]\nkind = \"correlation\"\n");
    scratch.write("series/expression.tsv", "").fails("run c.toml", 1, &["empty", "2 of 4 jobs failed"]);
    assert_eq!(scratch.table("out/c/summary.tsv").column("status"), ["failed", "done"]);
}

#[test]
fn true_edges_are_stable_under_the_bootstrap() {
    for design in ["--set series=20", "--set series=1 --set times=300"] {
        let scratch = Scratch::new();
        scratch.ok(&format!("simulate state-space --set hidden=0 {design} --out sim"));
        scratch.ok("fit sim/expression.tsv --learner ridge --set bootstrap=20 --out fit");
        let stability = scratch.table("fit/edges.tsv").numbers("stability");
        assert!(stability[0] > 0.9 && stability[200..].iter().all(|&share| share < 0.2));
        assert!(stability.iter().any(|&share| share > 0.2 && share < 0.8));
    }
}
