use crate::support::{Scratch, assert_has};

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn reads_and_fits_the_files_that_users_bring() {
    let scratch = Scratch::new();
    for (file, shape, gene, value, missing) in [
        ("formats/r_write_table_default.txt", [90, 5], "sll0617", 0.0, 1),
        ("formats/biopython_cyano.txt", [90, 5], "sll0617", 0.0, 0),
        ("formats/r_write_table_tab.tsv", [90, 5], "sll0617", 0.0, 1),
        ("formats/r_write_csv2.csv", [90, 5], "sll0617", 0.0, 1),
        ("formats/pydeseq2_counts.csv --samples $SHARED/formats/pydeseq2_metadata.csv", [10, 100], "gene1", 12.0, 0),
        ("formats/featurecounts_head.txt", [200, 9], "gene-ACX60_RS00005", 11588.0, 0),
        ("formats/cmap_v12.gct", [10, 5], "200814_at", 11.3819, 0),
        ("formats/cmap_v13_mini.gct", [6, 6], "LJP007_MCF10A_24H:TRT_CP:BRD-K93918653:3.33", 1.0, 0),
        ("formats/dyngenie3_time_series_1.txt", [10, 21], "TBX3", 0.66651, 0),
        ("formats/dyngenie3_SS_data.txt", [10, 136], "TBX3", 0.60468, 0),
        ("formats/anndata_excel.xlsx", [2, 3], "Cbfa2t3h", 1.0, 0),
        ("formats/10x_v2", [343, 12], "DSCAM", 0.0, 0),
        ("formats/10x_v3", [507, 1107], "CH507-9B2.2", 0.0, 0),
        ("formats/10x_v3.h5", [507, 1107], "CH507-9B2.2", 0.0, 0),
        ("formats/dense_gzip.h5ad", [507, 100], "CH507-9B2.2", 0.0, 0),
        ("formats/csr_gzip.h5ad", [507, 100], "CH507-9B2.2", 0.0, 0),
        ("formats/csc_lzf.h5ad", [507, 100], "CH507-9B2.2", 0.0, 0),
        ("formats/scenic_small.loom", [200, 100], "TAF2", 0.0, 0),
        (
            "data/beeline-gsd/ExpressionData.csv --samples $SHARED/data/beeline-gsd/PseudoTime.csv",
            [19, 2000],
            "DMRT1",
            0.0024,
            0,
        ),
        ("data/gbm/tcga-gbm-agilent-2000x136.tsv --top-genes 50", [2000, 136], "A1BG", -0.869, 42),
    ] {
        let facts = scratch.ok_json(&format!("inspect $SHARED/{file} --json"));
        assert_eq!([&facts["genes"], &facts["samples"], &facts["missing"]], [shape[0], shape[1], missing], "{file}");
        assert!(
            facts["first_gene"] == gene && (facts["first_value"].as_f64().unwrap() - value).abs() < 1e-4,
            "{file}: {facts}"
        );
        scratch.ok(&format!("fit $SHARED/{file} --set sweeps=10 --out fit"));
    }
    scratch.fails(
        "inspect $SHARED/formats/GSE99709_series_matrix.txt.gz",
        1,
        &["no expression table", "GSE99709_Stat3RNA-Seq-counts.csv.gz"],
    );
    scratch.fails("inspect $SHARED/formats/anndata_v0.11.4.h5ad", 1, &["no `X`", "layers"]);
    let gold = "--gold $SHARED/data/beeline-gsd/GroundTruthNetwork.csv --json";
    assert_eq!(scratch.ok_json(&format!("score $SHARED/formats/beeline_rankedEdges.csv {gold}"))["ranked"], 342);
    let gold = "--gold $SHARED/data/dream4/size10/DREAM4_GoldStandard_InSilico_Size10_1.tsv --json";
    assert_eq!(scratch.ok_json(&format!("score $SHARED/formats/dream4_submission_size10_1.txt {gold}"))["ranked"], 32);
}

#[test]
fn unpaired_replicates_are_averaged_whatever_their_order() {
    let scratch = Scratch::new();
    scratch.ok("simulate state-space --set genes=5 --set series=3 --set times=12 --out sim");
    let mut table = scratch.table("sim/expression.tsv");
    table.header[0] = "sample".into();
    table.rows.iter_mut().zip(1..).for_each(|(row, number)| row[0] = format!("s{number}"));
    let sheet: String = table.rows.iter().map(|row| format!("{},{}\n", row[0], row[1])).collect();
    std::iter::once(&mut table.header).chain(&mut table.rows).for_each(|row| drop(row.remove(1)));
    scratch.write("sheet.csv", format!("sample,time\n{sheet}")).write("one.tsv", table.text());
    table.rows.swap(3, 15);
    scratch.write("other.tsv", table.text());
    for name in ["one", "other"] {
        assert_has(
            &scratch.ok(&format!("fit {name}.tsv --samples sheet.csv --learner beal --out {name}")).stderr,
            &["averaged", "1 series of 12"],
        );
    }
    assert_eq!(scratch.read("one/edges.tsv"), scratch.read("other/edges.tsv"));
}

#[test]
fn counts_are_normalised_and_predictions_come_back_as_counts() {
    let scratch = Scratch::new();
    scratch.ok("simulate module-network --set genes=60 --set regulators=30 --set modules=2 --set pathways=1 --out sim");
    let mut table = scratch.table("sim/expression.tsv");
    let as_count = |(sample, cell): (usize, &mut String)| {
        *cell = ((1 + sample % 5) as f64 * 500.0 * (0.2 * cell.parse::<f64>().unwrap()).exp()).round().to_string()
    };
    table.rows.iter_mut().for_each(|row| row[1..].iter_mut().enumerate().for_each(as_count));
    let targets = scratch
        .table("sim/true_modules.tsv")
        .column("gene")
        .into_iter()
        .step_by(2)
        .take(5)
        .collect::<Vec<_>>()
        .join("\n");
    scratch.write("counts.tsv", table.text()).write("targets.txt", targets);
    let fit = "fit counts.tsv --learner module-network --regulators sim/regulators.txt --targets targets.txt --out fit";
    assert_has(&scratch.ok(fit).stderr, &["counts are normalised", "25 unlisted genes"]);
    assert!(scratch.json("fit/run.json")["transform"]["counts"]["total"].is_number());
    assert!(scratch.table("fit/splits.tsv").numbers("threshold").iter().all(|&threshold| threshold > 500.0));
    scratch.ok("predict fit counts.tsv --out new");
    let predicted = scratch.table("new/predicted.tsv");
    let depth = predicted.numbers("sample5").iter().sum::<f64>() / predicted.numbers("sample1").iter().sum::<f64>();
    assert!((3.5..7.0).contains(&depth), "{depth}");
}

/// Each model was saved from `simulate hill --set genes=12 --set series=3 --set times=8`, and must load for ever.
#[test]
fn saved_models_still_load_and_predict_the_same() {
    let scratch = Scratch::new();
    for kind in ["sparse", "beal", "ebdbn", "module-network", "ridge", "forest"] {
        let folder = "$REPO/tests/fixtures/format-1";
        scratch.ok(&format!("predict {folder}/{kind}.json {folder}/expression.tsv --out new"));
        let expected: serde_json::Value = serde_json::from_slice(
            &std::fs::read(crate::support::repository("tests/fixtures/format-1/r2.json")).unwrap(),
        )
        .unwrap();
        assert!(
            (scratch.json("new/predict.json")["accuracy"]["r2"].as_f64().unwrap() - expected[kind].as_f64().unwrap())
                .abs()
                < 1e-6,
            "{kind}"
        );
    }
    scratch.fails(
        "predict $REPO/tests/fixtures/format-1/correlation.json $REPO/tests/fixtures/format-1/expression.tsv --out new",
        1,
        &["no model that predicts"],
    );
}

#[test]
fn a_forecast_does_not_depend_on_the_unit_of_time_or_on_letter_case() {
    let (scratch, values) = (Scratch::new(), "A,1.1,2.2,3.1,3.9,4.2\nB,1.0,1.2,2.1,3.0,3.8\n");
    scratch.write("hours.csv", format!("gene,0h,1h,2h,3h,4h\n{values}")).ok("fit hours.csv --out fit");
    scratch.write("minutes.csv", format!("gene,0min,60min,120min,180min,240min\n{}", values.to_lowercase()));
    let forecast = |name: &str| {
        scratch.ok(&format!("predict fit {name}.csv --out new"));
        scratch.table("new/predicted.tsv").rows
    };
    assert_eq!(forecast("minutes"), forecast("hours"));
}
