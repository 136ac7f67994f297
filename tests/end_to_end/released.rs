//! Folders that grn 0.1.0 wrote still predict, draw and export. Never write these fixtures again.

use std::path::Path;

use crate::support::{Scratch, assert_has, repository};

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            std::fs::copy(from, to).unwrap();
        }
    }
}

fn released() -> Scratch {
    let scratch = Scratch::new();
    copy(&repository("tests/fixtures/format-1/folders"), &scratch.path(""));
    scratch
}

#[test]
fn old_folders_predict_what_they_did() {
    let scratch = released();
    let of_series =
        ["sparse", "beal", "ebdbn", "ridge", "forest"].map(|kind| (kind, format!("run/series/{kind} series.tsv")));
    for (name, words) in
        of_series.into_iter().chain([("modules", "modules tumours.tsv --extra-regulators copies.tsv".into())])
    {
        scratch.ok(&format!("predict {words} --out new"));
        let (found, expected) = (scratch.table("new/predicted.tsv"), scratch.table(&format!("expected/{name}.tsv")));
        assert_eq!((&found.header, found.column("gene")), (&expected.header, expected.column("gene")));
        for sample in &expected.header[1..] {
            assert!(
                found.numbers(sample).iter().zip(expected.numbers(sample)).all(|(a, b)| (a - b).abs() < 1e-9),
                "{name}"
            );
        }
    }
}

#[test]
fn old_folders_draw_every_part_again() {
    let scratch = released();
    let pages = ["run", "run/series/sparse", "run/series/beal", "run/series/consensus", "modules"]
        .map(|folder| format!("{folder}/report.html"));
    let before = pages.clone().map(|page| scratch.read(&page));
    pages.iter().for_each(|page| std::fs::remove_file(scratch.path(page)).unwrap());
    scratch.ok("report run");
    scratch.ok("report modules");
    for (page, before) in pages.iter().zip(before) {
        let figures_and_tables = before.split(" data-name=").skip(1).filter_map(|rest| rest.split([' ', '>']).next());
        assert_has(&scratch.read(page), &figures_and_tables.collect::<Vec<_>>());
    }
    assert_has(&scratch.read("modules/report.html"), &["Use of pathways", "Against random sets", "Enrichment"]);
}

#[test]
fn old_folders_export_score_and_take_new_results() {
    let scratch = released();
    let edges = |text: &str| text[text.find("<edge ").unwrap()..].replace("is_selected", "selected");
    assert_eq!(
        edges(&scratch.ok("export run/series/ridge --format graphml").stdout),
        edges(&scratch.read("expected/ridge.graphml"))
    );
    let scores = scratch.ok_json("score run/series/sparse --gold gold.tsv --json");
    assert_eq!(scores["aupr"], scratch.json("run/series/sparse/run.json")["scores"]["aupr"]);
    scratch.ok("run study.toml --out run");
}
