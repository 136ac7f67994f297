//! The first byte picks the part that the other bytes play in a data set.

#![no_main]

use std::path::Path;

use grn_core::names::NameIndex;
use grn_io::config::{ConfigFile, DatasetEntry};
use grn_io::read::{self, Pairs, Ranking};
use grn_io::saved;
use serde_json::{Value, json};

const CLEAN: [(&str, &str); 5] = [
    ("clean", "gene,s1,s2,s3,s4,s5,s6\na,1.5,2,3,1,2,5\nb,4,5,7,1,3,2\n"),
    ("genes.tsv", "a\ta\nb\tb\n"),
    ("barcodes.tsv", "s1\ns2\n"),
    ("segments", "ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean\ns1\t1\t1\t99\t9\t1.5\ns2\t1\t1\t99\t9\t0\n"),
    ("bed", "chr1\t5\t50\ta\n"),
];
/// The name of the file with the other bytes, unless it must be a matrix's.
const FILE: &str = "input";
const MATRIX: &str = "matrix.mtx";

/// The keys of each data set that is tried.
fn datasets() -> Vec<Value> {
    let lone =
        ["expression", "samples", "regulators", "pathways", "priors", "knockouts", "extra_regulators", "tx2gene"];
    let others = [
        json!({ "expression": MATRIX }),
        json!({ "expression": [FILE, "clean"], "regulators": "genes.tsv" }),
        json!({ "alterations": FILE, "gene_positions": "bed" }),
        json!({ "alterations": "segments", "gene_positions": FILE }),
        json!({ "samples": FILE, "traits": "group", "survival": ["days", "event"] }),
        json!({ "samples": FILE, "time": "t", "replicate": "r", "condition": "c" }),
    ];
    lone.iter().map(|&key| json!({ key: FILE })).chain(others).collect()
}

fn read_dataset(mut keys: Value, folder: &Path) -> grn_io::Result<()> {
    let keys = keys.as_object_mut().expect("a table");
    keys.entry("expression").or_insert("clean".into());
    let entry = DatasetEntry::new(keys.clone(), folder).expect("valid keys");
    let mut loaded = read::dataset(&entry, None)?;
    read::traits(loaded.data.design(), &entry.source, Some("r"), &mut loaded.notices).map(drop)
}

fn read_ranking(path: &Path) -> grn_io::Result<()> {
    let mut pairs = Pairs::read(&path.into())?;
    pairs.rank(Ranking::Auto);
    pairs.gold(&NameIndex::new(&pairs.genes), &mut Vec::new()).map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in
        CLEAN.map(|(name, text)| (name, text.as_bytes())).into_iter().chain([(FILE, bytes), (MATRIX, bytes)])
    {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let (file, mut datasets) = (folder.path().join(FILE), datasets());
    let _ = match usize::from(choice) % (datasets.len() + 4) {
        0 => ConfigFile::open(&file).and_then(|mut file| file.tree(&[])).map(drop),
        1 => read_ranking(&file),
        2 => saved::read_edges(&file, &mut Vec::new(), usize::MAX).map(drop),
        3 => saved::read_table(&file).map(drop),
        other => read_dataset(datasets.swap_remove(other - 4), folder.path()),
    };
});
