//! What a sheet, or the names of the samples, say about time.

use grn_io::read::Loaded;
use serde_json::{Value, json};

use super::{load_bytes, load_files};

/// Two genes in as many samples as the sheet has `rows`, which are separated by spaces.
fn with_sheet(header: &str, rows: &str, mut keys: Value) -> grn_io::Result<Loaded> {
    let cells = |cell: &dyn Fn(usize) -> String| {
        (0..rows.split(' ').count()).map(|sample| format!(",{}", cell(sample))).collect::<String>()
    };
    let values = cells(&|sample| format!("{sample}.5"));
    let table = format!("gene{}\na{values}\nb{values}\n", cells(&|sample| format!("s{sample}")));
    let sheet: String = rows.split(' ').enumerate().map(|(sample, row)| format!("s{sample},{row}\n")).collect();
    (keys["expression"], keys["samples"]) = ("e".into(), "sheet".into());
    load_files(&[("e", &table), ("sheet", &format!("sample,{header}\n{sheet}"))], keys)
}

fn series(header: &str, rows: &str, keys: Value) -> Vec<Vec<usize>> {
    with_sheet(header, rows, keys).unwrap().data.design().series().iter().map(|series| series.samples.clone()).collect()
}

#[test]
fn columns_are_found_by_their_names_their_values_or_an_option() {
    for header in ["dpi,Animal ID", "ZT,cell_line", "days_post_infection,whatever", "timepoints,condition"] {
        assert_eq!(series(header, "0,wt 2,WT 0,ko 2,ko", json!({})), [[0, 1], [2, 3]].map(Vec::from), "{header}");
    }
    let named = json!({ "time": "stage", "replicate": "who", "condition": "drug" });
    assert_eq!(series("stage,who,drug", "E9,p,x E11,p,x E9,p,y E11,p,y", named), [[0, 1], [2, 3]].map(Vec::from));
    assert!(series("time,rep", "0,1 2,1", json!({ "time": "none" })).is_empty());
    assert!(with_sheet("time", "0 2", json!({ "time": "tim" })).err().unwrap().problem.contains("Did you mean `time`"));
    let dated = with_sheet("time,rep", "2024-02-28,1 2024-03-01,1 2024-03-05,2 2024-03-06,2", json!({})).unwrap();
    assert_eq!(dated.data.design().series().iter().map(|series| series.times[1]).collect::<Vec<_>>(), [2.0, 1.0]);
}

#[test]
fn a_unit_is_taken_only_where_one_is_written() {
    let unit = |name: &str| load_bytes(format!("{name},a\n0,1.5\n1,2\n")).unwrap().design().time_unit();
    assert_eq!(["timepoints", "times", "time (s)", "hpi"].map(unit), [None, None, Some(1.0), Some(3600.0)]);
}

#[test]
fn arms_share_the_samples_from_before_treatment() {
    assert_eq!(
        series("condition,time", "control,0 sham,1 sham,2 injury,1 injury,2", json!({})),
        [[0, 1, 2], [0, 3, 4]].map(Vec::from)
    );
    assert_eq!(
        series("treatment,time", "mock,0 mock,1 mock,2 drug,1 drug,2", json!({})),
        [[0, 1, 2], [0, 3, 4]].map(Vec::from)
    );
}

#[test]
fn unpaired_knockouts_survive_averaging() {
    let loaded = with_sheet("time,knockout,mouse", "0,,1 0,,2 1,,3 1,,4 0,a,5 0,a,6 1,a,7 1,a,8", json!({})).unwrap();
    let data = loaded.data.unprepared().averaged();
    let knocked: Vec<usize> = data.design().interventions().iter().map(|hit| hit.sample).collect();
    assert_eq!((data.expression.row(0), knocked), (&[1.0, 3.0, 5.0, 7.0][..], vec![2, 3]));
}

#[test]
fn no_column_is_passed_over_in_silence() {
    for (header, rows, phrase) in [
        ("harvest", "0h 2h 4h 8h", "--time harvest"),
        ("Participant", "x x y y", "--batch Participant"),
        ("plate", "x x y y", "--batch plate"),
        ("colour", "x x y y", "nothing in the sample sheet is used: colour"),
        ("batch,condition", "x,p x,p y,q y,q", "each batch has one value of `condition`"),
        ("time,drug", "0,x 0,x 1,x 1,x 0,y 0,y 1,y 1,y", "did not use 1 column of the sheet: drug"),
    ] {
        let loaded = with_sheet(header, rows, json!({})).unwrap();
        assert!(loaded.prepare.batch.is_none() && loaded.notices.concat().contains(phrase), "{:?}", loaded.notices);
    }
    let batch = |keys: Value| with_sheet("Seq batch", "one One two two", keys).unwrap().prepare.batch;
    assert_eq!([batch(json!({})), batch(json!({ "batch": "none" }))], [Some("Seq batch".into()), None]);
}

#[test]
fn names_give_a_design_only_if_it_is_unmistakable() {
    let has_times = |names: &str| load_bytes(format!("gene,{names}\na,1.5,2,3,4\n")).unwrap().design().has_times();
    for names in ["D0_a,D3_a,D0_b,D3_b", "day1_a,day2_a,day1_b,day2_b", "D1_0h,D1_6h,D2_0h,D2_6h"] {
        assert!(has_times(names), "{names}");
    }
    for names in ["D1_ctrl,D1_LPS,D2_ctrl,D2_LPS", "0h_AACCGGTTAC,2h_AACCGGTTAC,0h_TTGGCCAATG,2h_TTGGCCAATG"] {
        assert!(!has_times(names), "{names}");
    }
    let files =
        [("e", "gene,D0_a,D1_a,D0_b,D1_b\na,1.5,2,3,4\n"), ("sheet", "sample,donor\nD0_a,x\nD1_a,y\nD0_b,x\nD1_b,y\n")];
    assert!(!load_files(&files, json!({ "expression": "e", "samples": "sheet" })).unwrap().data.design().has_times());
}

#[test]
fn a_common_reference_does_not_hide_the_times() {
    for channels in [["1", "2"], ["2", "1"]] {
        let [varied, reference] =
            channels.map(|channel| format!("!Sample_characteristics_ch{channel}\ttime: 0 h\ttime:"));
        let text = format!("!Series_title\tx\n{varied} 2 h\n{reference} 0 h\nID_REF\ts1\ts2\na\t1.5\t2\n");
        assert_eq!(load_bytes(text).unwrap().series()[0].times, [0.0, 2.0]);
    }
}
