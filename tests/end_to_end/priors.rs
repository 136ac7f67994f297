//! Known networks: how they are read, extended and scored.

use std::collections::HashMap;

use grn_core::Run;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::support::{Scratch, Tsv, assert_has, planted_regulons, shared};

fn new_edges(edges: &Tsv) -> Vec<&Vec<String>> {
    let flags = edges.column("selected").into_iter().zip(edges.column("in_prior"));
    edges.rows.iter().zip(flags).filter(|(_, flags)| *flags == ("true", "false")).map(|(row, _)| row).collect()
}

#[test]
fn regulons_of_unmeasured_regulators_are_extended_with_their_signs() {
    let scratch = Scratch::new();
    planted_regulons(&scratch);
    for learner in ["regulon", "sparse"] {
        let summary =
            scratch.ok(&format!("fit data.tsv --priors half.tsv --gold gold.tsv --learner {learner} --out fit")).stdout;
        assert_has(&summary, &["The prior is supported", "without the prior edges.\n  With the prior edges"]);
        let (edges, gold) = (scratch.table("fit/edges.tsv"), scratch.read("gold.tsv"));
        let new: Vec<_> = new_edges(&edges).into_iter().filter(|row| row[0].starts_with('R')).collect();
        let is_right =
            |row: &&&Vec<String>| gold.contains(&format!("{}\t{}\t{}1\n", row[0], row[1], row[3].replace('+', "")));
        let right = new.iter().filter(is_right).count();
        // A quarter of these genes have no regulator, so more than the nominal tenth is false; see docs/priors.md.
        assert!(right >= 20 && 10 * right >= 8 * new.len(), "{learner}: {right} of {}", new.len());
        assert_eq!(scratch.json("fit/run.json")["scores"]["positives"], 150);
        assert_eq!(scratch.ok_json("score fit/edges.tsv --gold gold.tsv --json")["outside_priors"]["positives"], 150);
        assert_eq!(scratch.table("fit/support.tsv").rows.len(), 10);
        scratch.ok("report fit");
        assert_has(&scratch.ok("export fit --format cytoscape").stdout, &["\"in_prior\":true"]);
    }
}

#[test]
fn a_shuffled_prior_is_unsupported() {
    let scratch = Scratch::new();
    planted_regulons(&scratch);
    let mut genes: Vec<usize> = (0..400).collect();
    genes.shuffle(&mut Run::new(1).stream("shuffle", 0));
    let edges: String = genes[..200].iter().zip(0..).map(|(gene, row)| format!("R{}\tg{gene}\n", row % 10)).collect();
    let summary = scratch
        .write("shuffled.tsv", edges)
        .ok("fit data.tsv --priors shuffled.tsv --learner regulon --out fit")
        .stdout;
    assert_has(&summary, &["The prior is unsupported", "Selected 0 new edges"]);
}

#[test]
fn every_form_of_a_network_gives_the_same_activities() {
    let scratch = Scratch::new();
    planted_regulons(&scratch);
    let activities = |name: &str, network: String| {
        scratch.write(name, network).ok(&format!("activity data.tsv --network {name} --out out"));
        scratch.read("out/activities.tsv")
    };
    // The header, then a line for each of 20 targets from its regulator, its name and whether it is repressed.
    let list = |header: &str, line: &dyn Fn(&str, String, usize) -> String| {
        let lines =
            (0..20).map(|gene| line(["A", "B"][gene / 10], format!("g{gene}"), usize::from(gene % 5 == 1)) + "\n");
        header.to_owned() + &lines.collect::<String>()
    };
    let signed = activities("a.tsv", list("", &|tf, gene, down| format!("{tf}\t{gene}\t{}", ["+", "-"][down])));
    let forms = [
        list("regulator\ttarget\tsign\n", &|tf, gene, down| format!("{tf}\t{gene}\t{}", ["", "-"][down])),
        list(",source,target,weight,PMID\n", &|tf, gene, down| format!("7,{tf},{gene},{},1;2", ["1.0", "-1.0"][down])),
        list("tf,confidence,target,mor\n", &|tf, gene, down| format!("{tf},B,{gene},{}", ["1", "-1"][down])),
        list("", &|tf, gene, down| format!("{tf}\t{gene}\t{}\t123", ["Unknown", "Repression"][down])),
        list(
            "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_stimulation\tis_inhibition\n",
            &|tf, gene, down| format!("P1\tP2\t{tf}\t{gene}\t{}", ["True\tFalse", "False\tTrue"][down]),
        ),
        list("target\tA\tB\n", &|tf, gene, down| {
            let weight = ["4", "-4"][down];
            if tf == "A" { format!("{gene}\t{weight}\t0") } else { format!("{gene}\t0\t{weight}") }
        }),
    ];
    forms.into_iter().for_each(|form| assert_eq!(activities("form.txt", form.clone()), signed, "{form}"));

    let plain = activities("a.tsv", list("", &|tf, gene, _| format!("{tf}\t{gene}")));
    let members = |first: usize| (first..first + 10).map(|gene| format!("\tg{gene}")).collect::<String>();
    assert_eq!(activities("sets.gmt", format!("A\tna{}\nB\t{}\n", members(0), members(10))), plain);
    let peaks = list("peak_id,gene_short_name,A,B\n", &|tf, gene, _| {
        format!("p1,{gene},0,0\np2,{gene},{}", if tf == "A" { "1,0" } else { "0,1" })
    });
    assert!(activities("peaks.csv", peaks) == plain && plain != signed);
}

#[test]
fn bad_networks_are_refused() {
    let scratch = Scratch::new();
    planted_regulons(&scratch);
    let reversed: String = (10..200).map(|gene| format!("g{gene}\tg{}\n", gene % 7)).collect();
    scratch.write("reversed.tsv", reversed).write("other.tsv", "MYC\tTERT\nSPI1\tCD14\n").write("small.tsv", "A\tg1\n");
    for command in ["fit data.tsv --out out --priors", "activity data.tsv --out out --network"] {
        scratch.fails(&format!("{command} reversed.tsv"), 1, &["reversed.tsv", "wrong way round", "Swap"]);
        scratch.fails(&format!("{command} other.tsv"), 1, &["other.tsv", "no target", "TERT", "g0"]);
    }
    scratch.fails("activity data.tsv --network small.tsv --out out", 1, &["small.tsv", "5 targets", "--min-targets"]);
    scratch.fails("fit data.tsv --learner regulon --out out", 1, &["--priors"]);
}

#[test]
fn a_gold_standard_is_split_into_a_prior_and_a_test() {
    let scratch = Scratch::new();
    planted_regulons(&scratch);
    let config = "evaluate.prior_share = 0.6\n[[learner]]\nkind = 'regulon'\n[[learner]]\nkind = 'correlation'\n\
        [[dataset]]\nexpression = 'data.tsv'\ngold = 'gold.tsv'\nuniverse = 'regulators'\n";
    scratch.write("split.toml", config).ok("run split.toml");
    for learner in ["regulon", "correlation"] {
        let scores = &scratch.json(&format!("out/split/data/{learner}/run.json"))["scores"];
        assert_eq!([&scores["positives"], &scores["pairs"]], [120, 10 * (120 + 9)]);
        assert_eq!(scores["average_precision"].as_f64().unwrap() > 0.9, learner == "regulon");
    }
    scratch.fails("run split.toml --set dataset.priors=half.tsv", 1, &["prior_share"]);
}

const REAL: [(&str, &str, f64); 3] =
    [("bsubtilis", "bsubtilis", 0.57), ("real/ecoli", "ecoli", 0.36), ("real/yeast", "yeast", 0.42)];

fn held_out(name: &str) -> Tsv {
    Tsv::unzip(&shared(&format!("data/priors/{name}_other_half.tsv.gz")))
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn half_of_a_real_network_finds_the_other_half() {
    let scratch = Scratch::new();
    for (folder, name, least) in REAL {
        let truth = held_out(name);
        let truth: HashMap<&[String], bool> = truth.rows.iter().map(|row| (&row[..2], row[2] == "1")).collect();
        for (learner, share) in [("sparse", 0.9), ("regulon", 1.0)] {
            scratch.ok(&format!(
                "fit $SHARED/data/{folder}/expression.tsv.gz --priors $SHARED/data/priors/{name}_half.tsv --learner {learner} \
                 --gold $SHARED/data/priors/{name}_other_half.tsv.gz --out fit"
            ));
            let precision = scratch.json("fit/run.json")["scores"]["average_precision"].as_f64().unwrap();
            assert!(precision >= share * least, "{name} {learner}: {precision}");
        }
        let edges = scratch.table("fit/edges.tsv");
        let likely = edges.rows.iter().zip(edges.numbers("probability")).filter(|(_, probability)| *probability > 0.5);
        let errors: Vec<f64> =
            likely.filter_map(|(row, probability)| Some(probability - f64::from(*truth.get(&row[..2])?))).collect();
        assert!(errors.len() > 100 && errors.iter().sum::<f64>().abs() < 0.1 * errors.len() as f64, "{name}");
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn a_noisy_prior_is_cleaned_and_a_shuffled_one_is_not_believed() {
    let (scratch, mut stream) = (Scratch::new(), Run::new(1).stream("noise", 0));
    for (folder, name, _) in REAL {
        let fit = format!("fit $SHARED/data/{folder}/expression.tsv.gz --priors prior.tsv --learner regulon --out fit");
        let other = held_out(name).rows.into_iter().filter(|row| row[2] == "1");
        let all = Tsv::read(&shared(&format!("data/priors/{name}_half.tsv"))).rows.into_iter().chain(other);
        let truth =
            Tsv { header: vec!["regulator".into(), "target".into()], rows: all.map(|row| row[..2].to_vec()).collect() };
        let half: Vec<Vec<String>> = truth.rows.sample(&mut stream, truth.rows.len() / 2).cloned().collect();
        let mut draw = |end: usize| truth.rows.choose(&mut stream).unwrap()[end].clone();
        let wrong: Vec<Vec<String>> = (0..3 * half.len()).map(|_| vec![draw(0), draw(1)]).collect();
        let mut noisy = Tsv { header: truth.header.clone(), rows: [&half[..], &wrong].concat() };
        noisy.rows.shuffle(&mut stream);
        scratch.write("prior.tsv", noisy.text()).write("gold.tsv", truth.text()).ok(&fit);
        let [alone, cleaned] = ["prior.tsv", "fit"].map(|edges| {
            scratch.ok_json(&format!("score {edges} --gold gold.tsv --json"))["average_precision"].as_f64().unwrap()
        });
        assert!(cleaned >= 1.4 * alone, "{name}: {cleaned} against {alone}");

        let summary = scratch.write("prior.tsv", Tsv { rows: wrong, ..noisy }.text()).ok(&fit).stdout;
        assert_has(&summary, &["unsupported", "Selected 0 new edges"]);
    }
}
