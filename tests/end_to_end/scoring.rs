use crate::support::{Scratch, assert_has};

#[test]
fn every_form_of_a_gold_standard_scores_the_same() {
    let scratch = Scratch::new();
    scratch.write("edges.csv", "TF,target,importance\nc,a,0.1\na,b,0.9\nb,a,0.5\na,c,0.3\n");
    for gold in [
        "a\tb\na\tc\n",
        "a b 1\r\na c 1\r\nb a 0\r\nb c 0\r\nc a 0\r\nc b 0\r\n",
        "Gene1,Gene2,Type\nA,B,+\nA,C,-\nA,C,-\nA,A,+\n",
        "Known edges\n\nTarget;Regulator\nb;a\nc;a\n",
        "a\tb\tc\na\t0\t0\t0\nb\t1\t0\t0\nc\t-1\t0\t0\n",
        "regulator,a,b,c\na,0,1,1\nb,0,0,0\nc,0,0,0\n",
    ] {
        let scores = scratch.write("gold.txt", gold).ok_json("score edges.csv --gold gold.txt --json");
        assert_eq!((scores["auroc"].as_f64(), scores["pairs"].as_u64()), (Some(7.0 / 8.0), Some(6)), "{gold}");
    }
    assert_has(
        &scratch.ok("score edges.csv --gold gold.txt").stdout,
        &["Universe: the pairs that the gold standard lists", "DREAM4"],
    );
    scratch.write("gold.txt", "x\ty\n").fails("score edges.csv --gold gold.txt", 1, &["x, y", "c, a, b"]);
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn reproduces_the_official_scores() {
    let dream4 = "data/dream4/multifactorial/DREAM4_GoldStandard_InSilico_Size100_multifactorial_1.tsv";
    for (ranking, gold, rule, expected) in [
        ("genie3_d4mf_1.txt", dream4, "aupr", [0.1575, 0.1558, 0.7505]),
        ("ennet_d4mf_1.txt", dream4, "aupr", [0.1803, 0.1789, 0.7252]),
        ("community_d5_3.txt.gz", "reference/scoring/dream5_net3_gold.tsv.gz", "aupr_dream5", [0.0857, 0.0899, 0.6499]),
    ] {
        let scores =
            Scratch::new().ok_json(&format!("score $SHARED/reference/scoring/{ranking} --gold $SHARED/{gold} --json"));
        for (key, expected) in ["average_precision", rule, "auroc"].into_iter().zip(expected) {
            assert!((scores[key].as_f64().unwrap() - expected).abs() < 2e-4, "{ranking}: {key} in {scores}");
        }
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn reads_inferelator_s_files() {
    let scratch = Scratch::new();
    let files = "$SHARED/data/bsubtilis/expression.tsv.gz --samples $SHARED/data/bsubtilis/meta_data.tsv --regulators $SHARED/data/bsubtilis/tf_names.tsv";
    assert_eq!(scratch.ok_json(&format!("inspect {files} --json"))["times"][0][6], 360.0);
    scratch.ok(&format!("fit {files} --gold $SHARED/data/bsubtilis/gold_standard.tsv.gz --universe regulators --learner correlation --out fit"));
    assert!((scratch.json("fit/run.json")["scores"]["average_precision"].as_f64().unwrap() - 0.083).abs() < 0.001);
}

#[test]
fn the_order_of_rows_decides_nothing() {
    let scratch = Scratch::new();
    scratch.write("gold.tsv", "a\tb\n");
    let score = |header: &str, values: [f64; 3], options: &str| {
        let mut rows: Vec<String> =
            ["a,b", "b,c", "c,a"].iter().zip(values).map(|(pair, value)| format!("{pair},{value}\n")).collect();
        let areas = [0, 1, 2].map(|_| {
            rows.rotate_left(1);
            scratch.write("edges.csv", format!("TF,target,{header}\n{}", rows.concat()));
            scratch.ok_json(&format!("score edges.csv --gold gold.tsv --json {options}"))["aupr"].as_f64().unwrap()
        });
        assert!(areas.iter().all(|&area| area == areas[0]), "{values:?}: {areas:?}");
        areas[0]
    };
    assert_eq!(score("score", [-3.0, 2.0, 1.0], ""), 1.0);
    assert_eq!(score("score", [2.0, 1.0, -3.0], "--ranking high"), 1.0);
    assert_eq!(score("score", [-1.0, -2.0, -3.0], ""), 1.0);
    assert_eq!(score("log_p", [-3.0, -2.0, -1.0], ""), 1.0);
    assert_eq!(score("-log10(p)", [3.0, 2.0, 1.0], ""), 1.0);
    assert_eq!(score("pvalue", [1e-40, 1e-30, 0.5], ""), 1.0);
    assert_eq!(score("score", [1.0; 3], ""), 1.0 / 3.0);
}
