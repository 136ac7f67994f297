//! Alterations: how they are read and matched, and the rules that come of them.

use grn_core::Run;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::support::{Scratch, Tsv, assert_has, shared};

const FIT: &str = "fit data.tsv --learner module-network --pathways sets.gmt --out fit";
const TUMOURS: usize = 60;
/// The last two of the tumours were not sequenced, and the sample after them is normal tissue of the first.
const SEQUENCED: usize = 58;

/// Tumours 0 to 11 have KEAP1, and 12 to 23 NFE2L2.
fn driver(tumour: usize) -> Option<&'static str> {
    ["KEAP1", "NFE2L2"].get(tumour / 12).copied()
}

fn patient(tumour: usize) -> String {
    format!("TCGA-AB-{tumour:04}")
}

/// The genes g0 to g19 are high with either driver, and `proxy` follows them closely.
fn cohort() -> Scratch {
    let (scratch, mut stream) = (Scratch::new(), Run::new(1).stream("cohort", 0));
    let names = (0..TUMOURS).map(|tumour| format!("\t{}-01A-11R", patient(tumour)).replace('-', "."));
    let mut data = format!("gene{}\tTCGA.AB.0000.11A.01R\n", names.collect::<String>());
    let activity: Vec<f64> = (0..=TUMOURS)
        .map(|tumour| 2.0 * f64::from(driver(tumour).is_some()) + stream.random_range(-0.8..0.8))
        .collect();
    for (gene, loading, noise) in
        (0..60).map(|gene| (format!("g{gene}"), f64::from(gene < 20), 1.0)).chain([("proxy".into(), 1.0, 0.1)])
    {
        let cells =
            activity.iter().map(|level| format!("\t{:.3}", loading * level + noise * stream.random_range(-1.0..1.0)));
        data += &format!("{gene}{}\n", cells.collect::<String>());
    }
    let variant = |tumour: usize| {
        let (gene, class) = driver(tumour).map_or(("KEAP1", "Silent"), |gene| (gene, "Missense_Mutation"));
        format!("{gene}\t100\t{class}\t{}\n", patient(tumour))
    };
    let variants: String = (0..SEQUENCED).map(variant).collect();
    scratch.write("data.tsv", data).write("sets.gmt", "NRF2\tcancer\tKEAP1\tNFE2L2\tCUL3\n");
    scratch.write(
        "a.maf",
        format!("#version 2.4\nHugo_Symbol\tStart_Position\tVariant_Classification\tTumor_Sample_Barcode\n{variants}"),
    );
    scratch
}

/// A header and one row for each driver, in which `cells` are those of a tumour without and with it.
fn matrix(corner: &str, label: fn(&str) -> String, cells: fn(&str) -> [&str; 2]) -> String {
    let header: String = (0..SEQUENCED).map(|tumour| format!("\t{}-01A-01D-0756", patient(tumour))).collect();
    let row = |gene: &str| {
        let cells: String = (0..SEQUENCED)
            .map(|tumour| format!("\t{}", cells(gene)[usize::from(driver(tumour) == Some(gene))]))
            .collect();
        format!("{}{cells}\n", label(gene))
    };
    format!("{corner}{header}\n{}{}", row("KEAP1"), row("NFE2L2"))
}

fn root(scratch: &Scratch) -> Vec<String> {
    let mut members: Vec<String> = scratch
        .table("fit/splits.tsv")
        .rows
        .into_iter()
        .filter(|row| row[..2] == ["M1", "1"])
        .map(|row| row[3].clone())
        .collect();
    members.sort();
    members
}

#[test]
fn a_maf_gives_a_rule_and_leaves_unknown_samples_out_of_it() {
    let scratch = cohort();
    let outcome = scratch.ok(&format!("{FIT} --alterations a.maf"));
    assert_has(&outcome.stderr, &["24 of 58 variants", "covers 58 of 61 samples", "TCGA.AB.0000.11A"]);
    assert_eq!(root(&scratch), ["KEAP1:mut", "NFE2L2:mut"]);
    assert_has(
        &scratch.read("fit/rules.txt"),
        &[" mutated: high [NRF2] (p = ", "in 24 samples", "in 34 samples", "unknown in 3 samples"],
    );
    assert_eq!(scratch.table("fit/splits.tsv").numbers("own_samples"), [12.0, 12.0]);
    assert!(scratch.table("fit/module_rules.tsv").numbers("held_out_r2")[0] > 0.5);
    assert_has(&scratch.ok("export fit --format sif").stdout, &["KEAP1:mut\traises\tg3"]);
    scratch.ok("report fit");
    assert_has(&scratch.read("fit/report.html"), &["oncoprint", "higher with it"]);

    // A new cohort in which NFE2L2 is never mutated has it in no tumour.
    scratch
        .write("b.maf", scratch.read("a.maf").replace("NFE2L2", "TTN"))
        .ok("predict fit data.tsv --alterations b.maf --out new");
    let predicted = scratch.table("new/predicted.tsv");
    let level = |tumour: usize| predicted.rows[0][1 + tumour].parse::<f64>().unwrap();
    assert!(level(0) > level(30) + 1.0 && level(12) == level(30) && level(59) > level(30));

    scratch.write("list.txt", "proxy\n").ok(&format!("{FIT} --alterations a.maf --regulators list.txt"));
    assert_eq!(root(&scratch), ["KEAP1:mut", "NFE2L2:mut"]);
    assert!(scratch.table("fit/splits.tsv").column("regulator").contains(&"proxy"));
}

#[test]
fn every_format_gives_the_rule() {
    let scratch = cohort();
    let calls: fn(&str) -> [&str; 2] = |gene| if gene == "KEAP1" { ["-1", "-2"] } else { ["1", "2"] };
    let segments = (0..SEQUENCED).flat_map(|tumour| {
        [("KEAP1", 19, -1.4), ("NFE2L2", 2, 1.5)].map(|(gene, chromosome, ratio)| {
            format!(
                "{}\t{chromosome}\t1\t9000\t50\t{}\n",
                patient(tumour),
                if driver(tumour) == Some(gene) { ratio } else { 0.3 }
            )
        })
    });
    scratch.write("genes.bed", "track name=genes\nchr19\t100\t200\tKEAP1\nchr2\t100\t200\tNFE2L2\n");
    let forms = [
        (matrix("gene", str::to_owned, |_| ["0", "1"]), ["KEAP1", "NFE2L2"]),
        (
            matrix("Gene Symbol\tLocus ID\tCytoband", |gene| format!("{gene}\t9817\t19p13"), calls),
            ["KEAP1:del", "NFE2L2:amp"],
        ),
        (
            format!("ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean\n{}", segments.collect::<String>()),
            ["KEAP1:del", "NFE2L2:amp"],
        ),
        (
            matrix(
                "Unique Name\tDescriptor\tAmplitude Threshold",
                |gene| format!("Deletion Peak 1\t{gene}\t0: t>-0.1"),
                |_| ["0", "1"],
            ),
            ["KEAP1:del", "NFE2L2:del"],
        ),
    ];
    for (form, rule) in forms {
        scratch.write("calls.txt", form).ok(&format!("{FIT} --alterations calls.txt --gene-positions genes.bed"));
        assert_eq!(root(&scratch), rule);
    }
}

#[test]
fn a_column_of_the_sheet_matches_tumours_but_not_their_normals() {
    let scratch = cohort();
    let mut data = scratch.table("data.tsv");
    data.header[1..].iter_mut().zip(0..).for_each(|(name, sample)| *name = format!("S{sample}"));
    let row =
        |sample: usize| format!("S{sample}\tP{:04}\t{}\n", sample % TUMOURS, ["Tumor", "Normal"][sample / TUMOURS]);
    scratch
        .write("data.tsv", data.text())
        .write("sheet.tsv", format!("sample\tcase\tkind\n{}", (0..=TUMOURS).map(row).collect::<String>()));
    let maf: String = scratch
        .read("a.maf")
        .lines()
        .map(|line| line.replace("TCGA-AB-", "P") + if line.contains("TCGA") { "_T\n" } else { "\n" })
        .collect();
    scratch.write("a.maf", maf).fails(
        &format!("{FIT} --alterations a.maf"),
        1,
        &["a.maf", "none of the samples", "--samples"],
    );
    assert_has(
        &scratch.ok(&format!("{FIT} --alterations a.maf --samples sheet.tsv")).stderr,
        &["by column `case`", "S58, S59, S60"],
    );
}

#[test]
fn files_in_the_wrong_place_are_refused() {
    let scratch = cohort();
    scratch.write("a.seg", "ID\tchrom\tloc.start\tloc.end\tseg.mean\nS1\t1\t5\t90\t0.2\nS1\t2\t5\t90\t0.1\n");
    scratch.fails(&format!("{FIT} --alterations a.seg"), 1, &["a.seg", "--gene-positions"]);
    scratch.fails(&format!("{FIT} --alterations data.tsv"), 1, &["no call", "--extra-regulators"]);
    scratch.fails(&format!("{FIT} --alterations a.maf --variants Intron"), 1, &["Missense_Mutation, Silent"]);
    for file in ["a.maf", "a.seg"] {
        scratch.fails(&format!("{FIT} --extra-regulators {file}"), 1, &[file, "--alterations"]);
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn textbook_rules_come_out_of_three_cohorts() {
    let scratch = Scratch::new();
    let cohorts = [
        (
            "lusc",
            "@/mutations.maf.gz --pathways @/../tcga10.gmt",
            &["KEAP1:mut", "NFE2L2:mut"][..],
            ["AKR1C1", "AKR1C3", "GPX2", "ME1", "ALDH3A1"],
        ),
        (
            "laml",
            "@/alterations.tsv --pathways @/pathways.gmt",
            &["KMT2A_fusion", "NPM1"],
            ["HOXA3", "HOXA4", "HOXA9", "HOXA10", "PBX3"],
        ),
        (
            "ucec",
            "@/mutations.maf.gz --pathways @/../tcga10.gmt --samples @/clinical.tsv",
            &["CTNNB1:mut"],
            ["NKD1", "AXIN2", "NOTUM", "DKK4", "ZNRF3"],
        ),
    ];
    for (cohort, files, rule, markers) in cohorts {
        let command = format!("fit @/expression.tsv.gz --learner module-network --alterations {files} --out fit");
        scratch.ok(&command.replace('@', &format!("$SHARED/data/cancer/{cohort}")));
        let (members, splits) = (scratch.table("fit/modules.tsv"), scratch.table("fit/splits.tsv"));
        let homes = markers.map(|marker| &members.rows.iter().find(|row| row[0] == marker).unwrap()[1]);
        let mut found: Vec<&str> =
            splits.rows.iter().filter(|row| row[0] == *homes[0] && row[1] == "1").map(|row| &*row[3]).collect();
        found.sort_unstable();
        assert!(found == rule && homes == [homes[0]; 5], "{cohort}: {found:?} {homes:?}");
    }
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn shuffled_tumours_give_next_to_no_split() {
    let (scratch, mut stream) = (Scratch::new(), Run::new(1).stream("shuffle", 0));
    let mut table = Tsv::unzip(&shared("data/cancer/lusc/alterations.tsv.gz"));
    let files =
        "$SHARED/data/cancer/lusc/expression.tsv.gz --alterations a.tsv --pathways $SHARED/data/cancer/tcga10.gmt";
    let splits = |_| {
        table.header[1..].shuffle(&mut stream);
        scratch.write("a.tsv", table.text()).ok(&format!("fit {files} --learner module-network --out fit"));
        scratch.table("fit/splits.tsv").rows.len()
    };
    assert!((0..5).map(splits).sum::<usize>() <= 2);
}
