use std::collections::HashSet;

use crate::support::{Scratch, assert_has};

const FIT: &str = "--learner module-network --regulators sim/regulators.txt --pathways sim/pathways.gmt";
const GBM: &str = "$SHARED/data/gbm";

fn simulated() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .ok("simulate module-network --set genes=260 --set regulators=100 --set modules=8 --set pathways=4 --out sim");
    scratch
}

#[test]
fn splits_are_in_the_input_s_units_and_give_the_leaves() {
    let scratch = simulated();
    let mut data = scratch.table("sim/expression.tsv");
    data.rows
        .iter_mut()
        .flat_map(|row| &mut row[1..])
        .for_each(|cell| *cell = (cell.parse::<f64>().unwrap() * 100.0 + 1000.0).to_string());
    scratch.write("scaled.tsv", data.text()).ok(&format!("fit scaled.tsv {FIT} --out fit"));
    let splits = scratch.table("fit/splits.tsv");
    assert!(splits.numbers("stability").iter().all(|share| (0.0..=1.0).contains(share)));
    assert_eq!(splits.header[..7], ["module", "node", "pathway", "regulator", "op", "threshold", "gain"]);
    assert!(splits.column("pathway").iter().any(|pathway| !pathway.is_empty()));
    for placed in scratch.table("fit/sample_leaves.tsv").rows {
        let holds = |split: &Vec<String>| {
            let gene = data.rows.iter().find(|row| row[0] == split[3]).unwrap();
            let value: f64 = gene[data.header.iter().position(|name| *name == placed[2]).unwrap()].parse().unwrap();
            (value > split[5].parse().unwrap()) == (split[4] == ">")
        };
        let at = |node: usize| {
            splits.rows.iter().filter(|row| row[0] == placed[0] && row[1] == node.to_string()).collect::<Vec<_>>()
        };
        let mut node = 1;
        while !at(node).is_empty() {
            node = 2 * node + usize::from(at(node).into_iter().any(holds));
        }
        assert_eq!(node.to_string(), placed[1]);
    }
    assert_has(&scratch.read("fit/rules.txt"), &["M1: ", "  if G", " or G", "else"]);
    assert!(scratch.table("fit/edges.tsv").average_precision(&scratch.table("sim/gold.tsv")) > 0.85);
}

#[test]
fn predicts_from_regulators_alone_and_counts_what_is_absent() {
    let scratch = simulated();
    scratch.ok(&format!("fit sim/expression.tsv {FIT} --out fit"));
    scratch.ok("predict fit sim/expression.tsv --out all");
    assert!(scratch.json("all/predict.json")["accuracy"]["r2"].as_f64().unwrap() > 0.25);
    let mut data = regulators_first(&scratch);
    data.rows.truncate(100);
    scratch.write("regulators.tsv", data.text()).ok("predict fit regulators.tsv --out some");
    assert!(scratch.read("all/predicted.tsv") == scratch.read("some/predicted.tsv"));
    data.rows.truncate(70);
    let notices = scratch.write("few.tsv", data.text()).ok("predict fit few.tsv --out few").stderr;
    assert_has(&notices, &["lack 190 of the model's 260 genes", "lack 30 of the 100 regulators"]);
}

#[test]
fn a_second_matrix_supplies_regulators() {
    let scratch = simulated();
    let (mut copies, mut genes) = (regulators_first(&scratch), regulators_first(&scratch));
    copies.rows.truncate(100);
    std::iter::once(&mut copies.header).chain(&mut copies.rows).for_each(|row| row[1..].reverse());
    // The expression file's regulators say nothing, so only the second matrix can explain the modules.
    genes.rows[..100].iter_mut().for_each(|row| row[1..].rotate_left(1));
    scratch.write("copies.tsv", copies.text()).write("genes.tsv", genes.text());
    scratch.ok(&format!("fit genes.tsv {FIT} --extra-regulators copies.tsv --out fit"));
    let splits = scratch.table("fit/splits.tsv");
    assert!(splits.rows.len() > 10 && splits.column("regulator").iter().all(|name| name.ends_with(":extra")));
    scratch.ok("predict fit genes.tsv --extra-regulators copies.tsv --out new");
    assert!(scratch.json("new/predict.json")["accuracy"]["r2"].as_f64().unwrap() > 0.25);
}

#[test]
fn lists_that_match_nothing_show_both_sides() {
    let scratch = simulated();
    scratch
        .write("ids.txt", "ENSG1\nENSG2\n")
        .write("ids.gmt", "set\tna\tENSG1\tENSG2\n")
        .write("part.gmt", "set\tG3\tG1\tg2\tENSG2\n");
    for option in ["--regulators ids.txt", "--pathways ids.gmt"] {
        scratch.fails(
            &format!("fit sim/expression.tsv --learner module-network {option} --out fit"),
            1,
            &["ids.", "ENSG1, ENSG2", "G1, G2"],
        );
    }
    assert_has(&scratch.ok("inspect sim/expression.tsv --pathways part.gmt").stderr, &["2 of 3 pathway members"]);
}

#[test]
fn planted_pathways_beat_their_controls_and_idle_ones_do_not() {
    let scratch = Scratch::new();
    scratch.ok("simulate module-network --set genes=500 --set regulators=400 --set modules=4 --set pathways=10 --set pathway_size=15 --out sim");
    scratch.ok(&format!("fit sim/expression.tsv {FIT} --set controls=39 --out fit"));
    let (study, truth) = (scratch.table("fit/pathways.tsv"), scratch.table("sim/true_splits.tsv"));
    for (pathway, p) in study.column("pathway").iter().zip(study.numbers("p")) {
        assert_eq!(p <= 0.05, truth.column("pathway").contains(pathway), "{pathway}: {p}");
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn the_default_predicts_held_out_tumours() {
    let scratch = Scratch::new();
    let learners = [
        ("none", "max_depth = 0"),
        ("single", "max_disjuncts = 1"),
        ("default", ""),
        ("pooled", "score = \"pooled\"\nmax_disjuncts = 1\nmax_depth = 3"),
    ];
    let learners = learners
        .map(|(name, settings)| format!("[[learner]]\nname = \"{name}\"\nkind = \"module-network\"\n{settings}\n"))
        .concat();
    let data = "[[dataset]]\nexpression = \"gbm-8000x119.tsv.gz\"\nregulators = \"gbm-regulators-800.txt\"\npathways = \"gbm-15-sets.gmt\"";
    scratch
        .write("c.toml", format!("{data}\n{learners}[evaluate]\nfolds = 5\n"))
        .ok(&format!("run c.toml --data-dir {GBM}"));
    let differences = scratch.table("out/c/differences.tsv");
    let over = |other: &str| {
        let row = differences.rows.iter().position(|row| row[2] == "default" && row[3] == other).unwrap();
        (differences.numbers("log_density")[row], differences.numbers("log_density_se")[row])
    };
    assert!(over("none").0 > 0.04 && over("pooled").0 > 0.0);
    assert!(over("single").0 > -over("single").1, "{:?}", over("single"));
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn selected_edges_come_back_under_another_seed() {
    let scratch = Scratch::new();
    for (folder, list) in [("bsubtilis", "tf_names.tsv"), ("real/yeast", "regulators.txt")] {
        let [first, second] = [1, 2].map(|seed| {
            let files = format!("$SHARED/data/{folder}/expression.tsv.gz --regulators $SHARED/data/{folder}/{list}");
            scratch.ok(&format!("fit {files} --learner module-network --seed {seed} --out fit"));
            scratch.ok("export fit --format sif").stdout.lines().map(String::from).collect::<HashSet<_>>()
        });
        assert!(first.len() > 300 && 10 * first.intersection(&second).count() >= 8 * first.len(), "{folder}");
    }
}

#[test]
fn another_platform_is_noticed_and_rescaled() {
    let scratch = simulated();
    scratch.ok(&format!("fit sim/expression.tsv {FIT} --out fit"));
    assert!(!scratch.ok("predict fit sim/expression.tsv --out same").stderr.contains("scale"));
    let mut data = scratch.table("sim/expression.tsv");
    for (row, shift) in data.rows.iter_mut().zip(5..) {
        row[1..]
            .iter_mut()
            .for_each(|cell| *cell = (cell.parse::<f64>().unwrap() * 3.0 - f64::from(shift)).to_string());
    }
    assert_has(
        &scratch.write("other.tsv", data.text()).ok("predict fit other.tsv --out other").stderr,
        &["another scale", "rescaled"],
    );
    let first = |file: &str| scratch.table(file).rows.last().unwrap()[1].parse::<f64>().unwrap();
    let gene = scratch.table("same/predicted.tsv").rows.pop().unwrap().remove(0);
    let shift = 5.0 + data.rows.iter().position(|row| row[0] == gene).unwrap() as f64;
    assert!((first("other/predicted.tsv") - (3.0 * first("same/predicted.tsv") - shift)).abs() < 1e-6);
    assert!((first("other/activities.tsv") - first("same/activities.tsv")).abs() < 1e-5);
    std::iter::once(&mut data.header).chain(&mut data.rows).for_each(|row| row.truncate(4));
    scratch.write("few.tsv", data.text()).fails("predict fit few.tsv --out few", 1, &["another scale", "10 samples"]);
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn takes_copy_numbers_and_all_of_reactome() {
    let scratch = Scratch::new();
    let files = format!(
        "--extra-regulators {GBM}/tcga-gbm-copynumber-886x136.tsv --regulators {GBM}/gbm-regulators-800.txt --pathways {GBM}/reactome-2021.gmt"
    );
    scratch.ok(&format!(
        "fit {GBM}/tcga-gbm-agilent-2000x136.tsv --learner module-network {files} --set modules=12 --out fit"
    ));
    assert_eq!(scratch.table("fit/pathways.tsv").rows.len(), 2504);
    assert!(scratch.table("fit/splits.tsv").column("pathway").iter().any(|pathway| !pathway.is_empty()));
}

fn regulators_first(scratch: &Scratch) -> crate::support::Tsv {
    let (mut data, list) = (scratch.table("sim/expression.tsv"), scratch.read("sim/regulators.txt"));
    data.rows.sort_by_key(|row| list.lines().all(|name| name != row[0]));
    data
}
