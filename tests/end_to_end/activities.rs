//! Activities of regulons and modules, and their tests against traits.

use grn_core::stats::{Scale, ranks};

use crate::support::{Scratch, assert_has, planted_regulons};

#[test]
fn a_fit_a_prediction_and_its_folder_agree() {
    let scratch = Scratch::new();
    planted_regulons(&scratch);
    let traits = "--samples sheet.tsv --traits group";
    for learner in ["regulon --priors half.tsv", "module-network"] {
        assert_has(
            &scratch.ok(&format!("fit data.tsv --learner {learner} {traits} --out fit")).stdout,
            &["Against group"],
        );
        scratch.ok(&format!("predict fit data.tsv {traits} --out new"));
        scratch.ok(&format!("activity data.tsv --network fit {traits} --min-targets 1 --out again"));
        let fitted = scratch.table("fit/activities.tsv");
        for folder in ["new", "again"] {
            let (same, tests) = (
                scratch.table(&format!("{folder}/activities.tsv")),
                scratch.table(&format!("{folder}/associations.tsv")),
            );
            assert_eq!((&same.header, same.column("name")), (&fitted.header, fitted.column("name")));
            assert!(same.numbers("s7").iter().zip(fitted.numbers("s7")).all(|(a, b)| (a - b).abs() < 1e-5));
            assert!(tests.numbers("q")[0] < 1e-6, "{learner}");
        }
    }
    scratch.ok(&format!("activity data.tsv --network half.tsv {traits} --out out"));
    let tests = scratch.table("out/associations.tsv");
    let high = tests.rows.iter().find(|row| row[2] == "high").unwrap();
    assert!(high[..2] == ["R0", "group"] && high[3].parse::<f64>().unwrap() > 1.0);
}

#[test]
fn copies_of_samples_count_once() {
    let scratch = Scratch::new();
    planted_regulons(&scratch);
    let (mut data, mut sheet) = (scratch.table("data.tsv"), scratch.table("sheet.tsv"));
    data.header.extend(data.header[1..].iter().map(|name| format!("{name}x")).collect::<Vec<_>>());
    data.rows.iter_mut().for_each(|row| row.extend_from_within(1..));
    sheet.rows.extend(sheet.rows.iter().map(|row| [&[format!("{}x", row[0])], &row[1..]].concat()).collect::<Vec<_>>());
    scratch.write("twice.tsv", data.text()).write("both.tsv", sheet.text());
    let [once, twice] = ["data.tsv --samples sheet.tsv", "twice.tsv --samples both.tsv"].map(|data| {
        scratch.ok(&format!("activity {data} --network half.tsv --traits group --out out"));
        scratch.read("out/associations.tsv")
    });
    assert_eq!(once, twice);
}

#[test]
fn bad_traits_are_refused() {
    let scratch = Scratch::new();
    planted_regulons(&scratch);
    let refusals: [(&str, i32, &[&str]); 5] = [
        ("--traits same", 1, &["sheet.tsv", "`same`", "one level"]),
        ("--traits grup", 1, &["Did you mean `group`"]),
        ("--survival time_left,three", 1, &["`three` must have two values", "0, 1, 2"]),
        ("--survival time_left,group", 1, &["which of high, low is the event"]),
        ("--survival time_left", 2, &["TIME,EVENT"]),
    ];
    for (options, status, phrases) in refusals {
        scratch.fails(&format!("fit data.tsv --samples sheet.tsv {options} --out out"), status, phrases);
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn a_deleted_regulator_stands_out_in_its_sample() {
    let (scratch, network) = (Scratch::new(), "$SHARED/data/priors/yeast_tchourine.tsv.gz");
    let data = "$SHARED/data/real/yeast-knockouts/expression.tsv.gz";
    for command in
        [format!("activity {data} --network {network}"), format!("fit {data} --learner regulon --priors {network}")]
    {
        let out = &command[..3];
        scratch.ok(&format!("{command} --out {out}"));
        let table = scratch.table(&format!("{out}/activities.tsv"));
        let percentile = |(row, name): (usize, &&str)| {
            let sizes: Vec<f64> = table.numbers(name).iter().map(|value| value.abs()).collect();
            ranks(&sizes)[row] / sizes.len() as f64
        };
        let names = table.column("name");
        let deleted = names.iter().enumerate().filter(|(_, name)| table.header.iter().any(|sample| sample == *name));
        let mean = Scale::of(&deleted.map(percentile).collect::<Vec<_>>()).mean;
        assert!(mean >= 0.97, "{command}: {mean}");
    }
}
