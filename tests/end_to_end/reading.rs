use crate::support::Scratch;

#[test]
fn bad_data_get_file_line_and_remedy_and_no_output() {
    let scratch = Scratch::new();
    let start = "replicate\ttime\ta\tb\n1\t0\t1.5\t2\n\n1\t1\t2.5\t1\n";
    for (text, phrases) in [
        (format!("{start}1\t2\thigh\t3\n"), &["line 5", "`high`", "column 3 (a)", "NA"][..]),
        (format!("{start}1\t2\t3\n"), &["line 5", "3 cells", "has 4"]),
        (format!("{start}1\t2\t3\t4\t5\n"), &["line 5", "5 cells"]),
        (format!("{start}1\t1\t3\t4\n"), &["line 5", "time 1 is repeated", "line 4"]),
        (format!("{start}1\tlate\t3\t4\n"), &["line 5", "`late`", "not a time"]),
        (format!("{start}1\t2\tInf\t4\n"), &["line 5", "infinite"]),
        (start.into(), &["too few time points"]),
        (String::new(), &["empty"]),
        ("gene\ts1\ts2\ts3\na\t1.5\t2\t3\nb\t3\t1\t2\n".into(), &["time series", "steady states"]),
    ] {
        scratch.write("bad.tsv", text).fails(
            "fit bad.tsv --learner beal --out out/fit",
            1,
            &[&["bad.tsv"], phrases].concat(),
        );
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn every_layout_gives_the_same_network() {
    let scratch = Scratch::new();
    scratch.ok("simulate state-space --set genes=5 --set series=4 --out sim");
    let table = scratch.table("sim/expression.tsv");
    let lines = || std::iter::once(&table.header).chain(&table.rows);
    let dream: String = lines()
        .map(|row| format!("{}{}\n", if row[1] == table.rows[0][1] { "\n" } else { "" }, row[1..].join("\t")))
        .collect();
    let name = |row: &Vec<String>| format!("r{}t{}", row[0], row[1]);
    let column = |gene: usize| lines().map(|row| row[gene].clone()).collect::<Vec<_>>().join(",") + "\n";
    let by_gene = format!(
        "gene,{}\n{}",
        table.rows.iter().map(name).collect::<Vec<_>>().join(","),
        (2..7).map(column).collect::<String>()
    );
    let sheet: String = table.rows.iter().rev().map(|row| format!("{};{} h;{}\n", name(row), row[1], row[0])).collect();
    scratch
        .write("dream.tsv", dream)
        .write("genes.csv", by_gene)
        .write("sheet.csv", format!("Sample;Time;Replicate\n{sheet}"));

    let edges = |data: &str| {
        scratch.ok(&format!("fit {data} --learner beal --out fit"));
        scratch.read("fit/edges.tsv")
    };
    let expected = edges("sim/expression.tsv");
    assert_eq!(edges("dream.tsv"), expected);
    assert_eq!(edges("genes.csv --samples sheet.csv"), expected);
}

#[test]
fn a_sheet_that_does_not_match_suggests_the_likely_name() {
    let scratch = Scratch::new();
    scratch.write("data.csv", "gene,early,late\na,1.5,2\nb,2,1\n").write("sheet.csv", "sample,time\nearli,0\nlat,1\n");
    let parts = ["sheet.csv", "early, late", "Is `early` the sheet's `earli`?"];
    scratch.fails("inspect data.csv --samples sheet.csv", 1, &parts);
}

#[test]
fn known_inputs_are_no_genes() {
    let scratch = Scratch::new();
    scratch.write("data.csv", "time,dose,a,b\n0,1,1.5,2\n1,0,2,1\n");
    assert_eq!(scratch.ok_json("inspect data.csv --inputs dose --json")["genes"], 2);
    scratch.fails("inspect data.csv --inputs drug", 1, &["data.csv", "drug"]);
}
