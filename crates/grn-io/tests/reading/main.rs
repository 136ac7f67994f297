//! Every format gives the same data set, and no bytes make a reader panic.

mod columns;
mod designs;

use std::io::Write;
use std::path::{Path, PathBuf};

use grn_core::Dataset;
use grn_io::config::DatasetEntry;
use grn_io::read::{self, Pairs};
use proptest::prelude::*;
use serde_json::{Value, json};

const VALUES: [f64; 12] = [1.5, 0., 3., 4., 0., 6., 0., 8., 9., 10., 11., 0.];

/// The same three genes and four samples in each text format.
const TEXTS: [&str; 8] = [
    "gene\ts1\ts2\ts3\ts4\na\t1.5\t0\t3\t4\nNA\t0\t6\t0\t8\nc\t9\t10\t11\t0\n",
    "Sample,a,NA,c\ns1,1.5,0,9\ns2,0,6,10\ns3,3,0,11\ns4,4,8,0\n",
    "#1.2\n3\t4\nName\tDescription\ts1\ts2\ts3\ts4\na\t7\t1.5\t0\t3\t4\nNA\t7\t0\t6\t0\t8\nc\t7\t9\t10\t11\t0\n",
    "#1.3\n3\t4\t1\t1\nid\tsize\ts1\ts2\ts3\ts4\ndose\tna\t1\t2\t3\t4\na\t7\t1.5\t0\t3\t4\nNA\t7\t0\t6\t0\t8\nc\t7\t9\t10\t11\t0\n",
    "YORF\tNAME\tGWEIGHT\ts1\ts2\ts3\ts4\nEWEIGHT\t\t\t1\t1\t1\t1\na\tx y\t1\t1.5\t0\t3\t4\nNA\t\t1\t0\t6\t0\t8\nc\tz\t1\t9\t10\t11\t0\n",
    "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ts1\ts2\ts3\ts4\na\t1\t5\t9\t+\t5\t1.5\t0\t3\t4\n\
     NA\t1;1\t5;7\t6;9\t-;-\t5\t0\t6\t0\t8\nc\t2\t5\t9\t+\t5\t9\t10\t11\t0\n",
    "!Series_title\t\"x\"\n\n!Sample_characteristics_ch1\t\"time: 0 h\"\t\"time: 30 min\"\t\"time: 1 h\"\t\"time: 2 h\"\n\
     !series_matrix_table_begin\n\"ID_REF\"\t\"s1\"\t\"s2\"\t\"s3\"\t\"s4\"\n\"a\"\t1.5\t0\t3\t4\n\"NA\"\t0\t6\t0\t8\n\"c\"\t9\t10\t11\t0\n\
     !series_matrix_table_end\n",
    "sample,Gene,Value\ns1,a,1.5\ns2,a,0\ns3,a,3\ns4,a,4\ns4,NA,8\ns3,NA,0\ns2,NA,6\ns1,NA,0\ns1,c,9\ns2,c,10\ns3,c,11\ns4,c,0\n",
];
const BINARIES: [&str; 6] = ["dense.h5ad", "csr.h5ad", "csc.h5ad", "cells.loom", "10x_v2.h5", "book.xlsx"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

fn load(table: Value) -> grn_io::Result<Dataset> {
    let entry = DatasetEntry::new(table.as_object().unwrap().clone(), Path::new("")).unwrap();
    read::dataset(&entry, None).map(|loaded| loaded.data.unprepared())
}

/// Writes files into a new folder, and reads a data set whose paths start there.
fn load_files(files: &[(&str, &str)], table: Value) -> grn_io::Result<read::Loaded> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    read::dataset(&DatasetEntry::new(table.as_object().unwrap().clone(), folder.path()).unwrap(), None)
}

fn saved(bytes: impl AsRef<[u8]>) -> tempfile::TempPath {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file.into_temp_path()
}

fn load_bytes(bytes: impl AsRef<[u8]>) -> grn_io::Result<Dataset> {
    let file = saved(bytes);
    load(json!({ "expression": *file }))
}

#[test]
fn every_format_gives_the_same_data() {
    let folder = tempfile::tempdir().unwrap();
    let matrix = "%%MatrixMarket matrix coordinate real general\n%\n4 4 9\n3 3 11\n1 1 1.5\n1 3 3\n1 4 4\n2 2 6\n2 4 8\n3 1 9\n3 2 10\n4 1 5\n";
    let features = "i\ta\tGene Expression\nj\tNA\tGene Expression\nk\tc\tGene Expression\nl\tCD3\tAntibody Capture\n";
    for (name, text) in [("matrix.mtx", matrix), ("features.tsv", features), ("barcodes.tsv", "s1\ns2\ns3\ns4\n")] {
        std::fs::write(folder.path().join(format!("GSM1_{name}")), text).unwrap();
    }
    let paths = BINARIES.map(fixture).into_iter().chain([folder.path().into()]);
    for (index, data) in
        TEXTS.iter().map(load_bytes).chain(paths.map(|path| load(json!({ "expression": path })))).enumerate()
    {
        let data = data.unwrap();
        assert_eq!(
            (data.genes().join(" "), data.samples().join(" "), data.expression.values()),
            ("a NA c".into(), "s1 s2 s3 s4".into(), &VALUES[..]),
            "{index}"
        );
    }
}

#[test]
fn every_stream_of_a_compressed_file_is_read() {
    for name in ["streams.tsv.bz2", "streams.tsv.xz", "streams.tsv.zst"] {
        let bytes = std::fs::read(fixture(name)).unwrap();
        assert_eq!(load_bytes(&bytes).unwrap().expression.values(), VALUES, "{name}");
        assert!(load_bytes(&bytes[..bytes.len() - 6]).is_err(), "{name}");
    }
    let (data, list) = (saved("gene,s1,s2\nBZW1,1.5,2\n"), saved("BZW1\n"));
    assert_eq!(load(json!({ "expression": *data, "regulators": *list })).unwrap().regulator_genes(), [0]);
}

#[test]
fn priors_keep_their_signs() {
    use grn_core::Sign::{Minus, Plus, Unknown};
    for (text, signs) in [
        ("a\tc\t1\nc\ta\t-1\n", [Plus, Minus]),
        ("a\tc\t-\nc\ta\t+\n", [Minus, Plus]),
        ("regulator,target,probability,sign\na,c,0.9,-\nc,a,0.2,\n", [Minus, Unknown]),
        ("a\tc\t1\nc\ta\t1\n", [Unknown, Unknown]),
    ] {
        let (data, priors) = (saved(TEXTS[0]), saved(text));
        let data = load(json!({ "expression": *data, "priors": *priors })).unwrap();
        assert_eq!(data.priors().iter().map(|prior| prior.sign).collect::<Vec<_>>(), signs, "{text}");
    }
}

#[test]
fn files_bring_their_own_designs() {
    assert_eq!(load_bytes(TEXTS[6]).unwrap().series()[0].times, [0.0, 30.0, 60.0, 120.0]);
    let layer = load(json!({ "expression": fixture("csc.h5ad"), "layer": "doubled" })).unwrap();
    assert_eq!(
        (layer.expression.row(0)[0], layer.series()[1].name.as_str(), &layer.series()[1].samples),
        (3.0, "y", &vec![2, 3])
    );
    let named = load_bytes("gene,1h_a,0h_a,0h_b,30min_b\nx,1,2,3,4.5\n").unwrap().series().to_vec();
    assert_eq!((&named[0].samples, &named[1].times), (&vec![1, 0], &vec![0.0, 30.0]));
    assert_eq!(load_bytes("gene,time,rep,expr\nx,0,1,1.5\nx,2,1,3\nx,0,2,4\nx,2,2,5\n").unwrap().series().len(), 2);
    let (cells, sheet) = (saved(TEXTS[0]), saved("cell,Pseudotime\ns1,0.9\ns2,0.1\ns3,0.3\ns4,0.7\n"));
    let binned = load(json!({ "expression": *cells, "samples": *sheet, "bins": 2 })).unwrap().averaged();
    assert_eq!((&binned.series()[0].times, binned.expression.row(0)), (&vec![0.2, 0.8], &[1.5, 2.75][..]));
}

#[test]
fn a_sheet_of_one_column_keeps_its_header() {
    for sheet in [
        ",time\ns1,0\ns2,5\ns3,7\ns4,9\n",
        "time\ns1\t0\ns2\t5\ns3\t7\ns4\t9\n",
        "My design\nid,time\ns1,0\ns2,5\ns3,7\ns4,9\n",
    ] {
        let (data, sheet) = (saved(TEXTS[0]), saved(sheet));
        assert_eq!(
            load(json!({ "expression": *data, "samples": *sheet })).unwrap().series()[0].times,
            [0.0, 5.0, 7.0, 9.0]
        );
    }
}

#[test]
fn what_is_no_gene_or_sample_is_not_read_as_one() {
    for text in [
        ",gene,s1,s2\n0,a,1.5,2\n1,b,3,4\n",
        ",sample,a,b\n0,s1,1.5,3\n1,s2,2,4\n",
        "sample,batch,a,b\ns1,1,1.5,3\ns2,2,2,4\nTotal,,3.5,7\n",
        "s1,s2,gene\n1.5,2,a\n3,4,b\n",
        "gene,s1,s2,baseMean,padj\na,1.5,2,7,0.1\nb,3,4,7,0.2\n__no_feature,9,9,9,9\n",
        "Var1,Var2,value\na,s1,1.5\nb,s1,3\na,s2,2\nb,s2,4\nTotal,,10.5\n",
        "gene,name,value\na,s1,1.5\nb,s1,3\na,s2,2\nb,s2,4\n",
    ] {
        let data = load_bytes(text).unwrap();
        assert_eq!(
            (data.genes().join(" "), data.samples().join(" "), data.expression.values()),
            ("a b".into(), "s1 s2".into(), &[1.5, 2., 3., 4.][..]),
            "{text}"
        );
    }
    assert_eq!(load_bytes("a\t81\nb\t10\n__ambiguous\t5\n").unwrap().expression.values(), [81.0, 10.0]);
    assert!(load_bytes("a\t81\t78\nb\t10\t25\n").unwrap_err().problem.contains("holds values"));
    let grouped: String = (0..30).map(|gene| format!("g{gene};1.{gene:03};{gene}\n")).collect();
    assert!(load_bytes(format!("gene;s1;s2\n{grouped}")).unwrap_err().problem.contains("thousands"));
    let (data, list) = (saved(TEXTS[0]), saved("Symbol,Is TF?\na,No\nc,Yes\n"));
    assert_eq!(load(json!({ "expression": *data, "regulators": *list })).unwrap().regulator_genes(), [2]);
}

#[test]
fn times_are_not_misread() {
    for header in ["0d,1w,1m,3m", "1D,1H,2D,2H"] {
        assert!(load_bytes(format!("gene,{header}\na,1.5,2,3,4\n")).unwrap().series().is_empty(), "{header}");
    }
    let (hours, minutes) = (saved("gene,0h,1h\na,1.5,2\n"), saved("gene,0min,30min\na,1.5,2\n"));
    assert_eq!(load(json!({ "expression": [*hours, *minutes] })).unwrap().series()[0].times, [0.0, 60.0]);
    let (data, sheet) = (saved(TEXTS[0]), saved("sample,time,condition\ns1,0,wt\ns2,1,wt\ns3,0,ko\ns4,1,ko\n"));
    assert_eq!(load(json!({ "expression": *data, "samples": *sheet })).unwrap().series()[1].samples, [2, 3]);
    let shuffled = load_bytes("time,a\n1,1.5\n0,2\n2,3\n1,4\n2,5\n0,6\n2,7\n1,8\n").unwrap();
    assert!(shuffled.series().is_empty() && shuffled.design().cohorts().len() == 1);
}

#[test]
fn what_is_ambiguous_is_not_guessed() {
    let ids = saved("x,s1,s2\n7157,1.5,2\n1956,3,4\n");
    assert!(load(json!({ "expression": *ids })).unwrap_err().problem.contains("--genes-in"));
    assert_eq!(load(json!({ "expression": *ids, "genes_in": "rows" })).unwrap().genes(), ["7157", "1956"]);
    let (turned, list) = (saved(",a,b\ns1,1.5,2\ns2,3,4\n"), saved("B\n"));
    assert_eq!(load(json!({ "expression": *turned, "regulators": *list })).unwrap().genes(), ["a", "b"]);
    let twice = saved("gene,s1,s2\na,1.5,2\na,3.5,8\n");
    let merged =
        |policy: &str| load(json!({ "expression": *twice, "repeated": policy })).unwrap().expression.row(0).to_vec();
    assert_eq!(["mean", "sum", "most_variable"].map(merged), [[2.5, 5.0], [5.0, 10.0], [3.5, 8.0]]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_table_in_any_dialect_reads_back(
        rows in prop::collection::vec(prop::collection::vec(prop::option::weighted(0.95, -1e4..1e4f64), 4), 4..9),
        separator in prop::sample::select(&["\t", ",", ";", " "][..]),
        ending in prop::sample::select(&["\n", "\r\n", "\r", "\n\n"][..]),
        [quotes, short_header, title, comma, utf16, gzip]: [bool; 6],
    ) {
        let quoted = |name: String| if quotes { format!("\"{name}, é\"") } else { name };
        let number = |value: &Option<f64>| value.map_or("NA".into(), |value| value.to_string().replace('.', if comma && separator == ";" { "," } else { "." }));
        let header: Vec<String> = (usize::from(short_header)..=4).map(|column| quoted(format!("name{column}"))).collect();
        let body = rows.iter().enumerate().map(|(gene, row)| std::iter::once(quoted(format!("g{gene}"))).chain(row.iter().map(number)).collect::<Vec<_>>().join(separator));
        let text = title.then(|| "Results".into()).into_iter().chain([header.join(separator)]).chain(body).collect::<Vec<String>>().join(ending);
        let mut bytes = if utf16 { format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into_bytes() };
        if gzip {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(&bytes).unwrap();
            bytes = encoder.finish().unwrap();
        }
        let data = load_bytes(bytes).unwrap();
        let read: Vec<Option<f64>> = data.expression.values().iter().map(|&value| (!value.is_nan()).then_some(value)).collect();
        prop_assert_eq!(read, rows.concat());
        prop_assert_eq!((&data.genes()[0], &data.samples()[3]), (&quoted("g0".into()).replace('"', ""), &quoted("name4".into()).replace('"', "")));
    }

    #[test]
    fn mutated_bytes_give_data_or_an_error(which in 0..TEXTS.len() + BINARIES.len(), edits in prop::collection::vec((any::<usize>(), prop::sample::select(&b"\t\n,;\" #09-e\xff"[..])), 1..6), cut: Option<usize>) {
        let mut bytes = TEXTS.get(which).map_or_else(|| std::fs::read(fixture(BINARIES[which - TEXTS.len()])).unwrap(), |text| text.as_bytes().to_vec());
        let length = bytes.len();
        edits.iter().for_each(|&(place, byte)| bytes[place % length] = byte);
        bytes.truncate(cut.map_or(length, |cut| cut % length));
        let (file, clean) = (saved(bytes), saved(TEXTS[0]));
        let roles = ["samples", "regulators", "pathways", "priors", "knockouts"].map(|key| json!({ "expression": *clean, key: *file }));
        for table in roles.into_iter().chain([json!({ "expression": *file })]) {
            match load(table) {
                Ok(data) => prop_assert_eq!(data.expression.samples(), data.samples().len()),
                Err(error) => prop_assert!(!error.problem.is_empty()),
            }
        }
        prop_assert!(Pairs::read(&(&*file).into()).map_or(true, |pairs| pairs.rows.iter().all(|row| row.value.is_finite())));
    }
}
