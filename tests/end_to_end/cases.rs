//! Inputs in the shape of public bug reports. Each must agree with its clean twin.

use crate::support::{Scratch, assert_has, shared};

/// The edges of a quick fit to these words, in which a file name is one of the case's folder, and `*` each sample's number.
fn edges(scratch: &Scratch, case: &str, words: &str) -> String {
    let files = |word: &str| -> Vec<String> {
        let names: Vec<String> =
            (0..if word.contains('*') { 12 } else { 1 }).map(|number| word.replace('*', &number.to_string())).collect();
        let is_file = shared(&format!("cases/{case}/{}", names[0])).exists();
        names.into_iter().map(|name| if is_file { format!("$SHARED/cases/{case}/{name}") } else { name }).collect()
    };
    let words: Vec<String> = format!("{words} --regulators tfs.txt").split(' ').flat_map(files).collect();
    scratch.ok(&format!("fit {} --learner ridge --out fit", words.join(" ")));
    scratch.read("fit/edges.tsv")
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn each_case_agrees_with_its_clean_twin() {
    let scratch = Scratch::new();
    let twins: [(&str, &str, &[&str]); 8] = [
        (
            "annotation-columns-as-samples",
            "cbio.tsv",
            &["novo.tsv", "biomart.tsv", "width.tsv", "total.tsv", "mean.tsv", "deseq.tsv"],
        ),
        (
            "per-sample-quantifier-files",
            "clean.tsv",
            &["s*/quant.sf", "s*/abundance.tsv", "s*.genes.results", "s*_ReadsPerGene.out.tab", "txi.csv", "both.tsv"],
        ),
        ("fractional-counts", "salmon.tsv --transform counts", &["salmon.tsv"]),
        ("batch-column-ignored", "e.tsv --samples s.tsv --batch batch", &["e.tsv --samples s.tsv"]),
        (
            "time-column-not-recognised",
            "e.tsv --samples t_timepoint.csv",
            &["e.tsv --samples t_dpi.csv", "e.tsv --samples t_hpi.csv", "e.tsv --samples t_ZT.csv"],
        ),
        ("donor-names-as-days", "e.tsv --time none", &["e.tsv", "e.tsv --samples s.csv"]),
        ("condition-letter-case", "e.tsv --samples clean.csv", &["e.tsv --samples typo.csv"]),
        ("symbols-beside-ids", "e.tsv", &["piped.tsv"]),
    ];
    for (case, clean, others) in twins {
        let expected = edges(&scratch, case, clean);
        others.iter().for_each(|other| assert!(edges(&scratch, case, other) == expected, "{case}: {other}"));
    }
    for sheet in ["cellline", "r_Participant", "r_animal_id", "r_mouse", "session", "tissue", "wide"] {
        let case = "$SHARED/cases/design-columns-unknown";
        let facts = scratch.ok_json(&format!("inspect {case}/e.tsv --samples {case}/{sheet}.csv --json"));
        assert_eq!(facts["design"], "6 series of 11 time points", "{sheet}");
    }
    assert_eq!(scratch.ok_json("inspect $SHARED/data/real/mDC/expression.tsv.gz --json")["series"], 0);
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn other_tools_files_read_as_those_tools_define_them() {
    let (scratch, folder) = (Scratch::new(), "$SHARED/cases/other-tools");
    let inspect = |file: &str| scratch.ok_json(&format!("inspect {folder}/{file} --json"));
    let cells = [
        "geo2",
        "geo3",
        "kb",
        "solo_em/UniqueAndMult-EM.mtx",
        "symbol.loom",
        "nocellid.loom",
        "v2_two.h5",
        "cellxgene.h5ad",
    ];
    for file in cells.into_iter().chain(["scaled_raw.h5ad --layer raw"]) {
        let facts = inspect(file);
        assert!(facts["genes"] == 12 && facts["samples"] == 60 && facts["first_gene"] == "G0", "{file}: {facts}");
    }
    assert_eq!(inspect("citeseq.h5ad")["genes"], 10);
    assert_eq!(inspect("lineage.h5ad")["design"], "10 series of 6 time points");
    assert_eq!(inspect("dpt.h5ad")["series"], 1);
    assert_has(&inspect("dpt.h5ad")["notices"].to_string(), &["by `dpt_pseudotime`"]);
    assert_eq!(inspect("datetime.xlsx")["times"][0][1], 4.0);
    for (file, cause) in [
        ("zstd.h5ad", "gzip"),
        ("f16.h5ad", "float32"),
        ("v3latest.h5", "libver"),
        ("formula_uncached.xlsx", "cell E2"),
    ] {
        scratch.fails(&format!("inspect {folder}/{file}"), 1, &[cause]);
    }
    let score = |words: String, key: &str| scratch.ok_json(&format!("score {words} --json"))[key].as_f64().unwrap();
    assert!((score(format!("{folder}/genie3_weightMatrix.tsv --gold {folder}/gold.tsv"), "aupr") - 0.72).abs() < 0.01);
    let beeline = format!("{folder}/ranked.tsv --gold {folder}/refNetwork.csv --universe beeline");
    assert!((score(beeline, "early_precision_ratio") - 5.7).abs() < 0.05);
}
