//! The first byte picks the part that the other bytes play in a data set.
#![no_main]

use grn_io::config::{ConfigFile, DatasetEntry};

const PARTS: [&str; 9] = [
    "expression",
    "samples",
    "regulators",
    "pathways",
    "priors",
    "knockouts",
    "extra_regulators",
    "matrix.mtx",
    "config",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let (folder, part) = (tempfile::tempdir().unwrap(), PARTS[usize::from(choice) % PARTS.len()]);
    let clean =
        [("clean", "gene,s1,s2,s3\na,1.5,2,3\nb,4,5,7\n"), ("genes.tsv", "a\ta\nb\tb\n"), ("barcodes.tsv", "s1\ns2\n")];
    for (name, content) in clean.map(|(name, text)| (name, text.as_bytes())).into_iter().chain([(part, bytes)]) {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    if part == "config" {
        return drop(ConfigFile::open(&folder.path().join(part)).and_then(|mut file| file.tree(&[])));
    }
    let mut table = serde_json::Map::from_iter([("expression".into(), "clean".into())]);
    table.insert(if part == "matrix.mtx" { "expression" } else { part }.into(), part.into());
    let _ = grn_io::read::dataset(&DatasetEntry::new(table, folder.path()).unwrap(), None);
});
