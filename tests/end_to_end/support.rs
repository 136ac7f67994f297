//! A scratch folder to run `grn` in, and readers for what it writes.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Scratch(tempfile::TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn table(&self, name: &str) -> Tsv {
        Tsv::read(&self.path(name))
    }

    /// `grn` with these words. `$SHARED` stands for the real data, and `$REPO` for the checkout.
    pub fn command(&self, words: &str) -> Command {
        let expand = |word: &str| match word.split_once('/') {
            Some(("$SHARED", rest)) => shared(rest),
            Some(("$REPO", rest)) => repository(rest),
            _ => word.into(),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_grn"));
        command.args(words.split_whitespace().map(expand)).current_dir(self.0.path());
        command
    }

    pub fn run(&self, words: &str) -> Outcome {
        let output = self.command(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn ok(&self, words: &str) -> Outcome {
        let outcome = self.run(words);
        assert_eq!(outcome.status, Some(0), "grn {words}\n{}", outcome.stderr);
        outcome
    }

    #[track_caller]
    pub fn ok_json(&self, words: &str) -> Value {
        serde_json::from_str(&self.ok(words).stdout).unwrap()
    }

    /// Expects this exit status, and each of `phrases` in the message.
    #[track_caller]
    pub fn fails(&self, words: &str, status: i32, phrases: &[&str]) {
        let outcome = self.run(words);
        assert_eq!(outcome.status, Some(status), "grn {words}\n{}", outcome.stderr);
        assert_has(&outcome.stderr, phrases);
    }
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

pub fn shared(name: &str) -> PathBuf {
    let folder = std::env::var_os("GRN_TEST_DATA").expect("GRN_TEST_DATA names the folder with the real data");
    std::path::absolute(Path::new(&folder).join(name)).unwrap()
}

pub fn repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

/// A tab-separated file with a header.
pub struct Tsv {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Tsv {
    pub fn read(path: &Path) -> Self {
        Self::parse(&fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display())))
    }

    pub fn unzip(path: &Path) -> Self {
        Self::parse(&std::io::read_to_string(flate2::read::GzDecoder::new(fs::File::open(path).unwrap())).unwrap())
    }

    fn parse(text: &str) -> Self {
        let mut rows = text.lines().map(|line| line.split('\t').map(String::from).collect());
        Self { header: rows.next().unwrap(), rows: rows.collect() }
    }

    pub fn column(&self, name: &str) -> Vec<&str> {
        let index = self.header.iter().position(|header| header == name).unwrap_or_else(|| panic!("no column {name}"));
        self.rows.iter().map(|row| row[index].as_str()).collect()
    }

    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.column(name).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    pub fn text(&self) -> String {
        std::iter::once(&self.header).chain(&self.rows).map(|row| row.join("\t") + "\n").collect()
    }

    /// The average precision of these edges, in row order, against a table of the true ones.
    pub fn average_precision(&self, truth: &Self) -> f64 {
        let truth: HashSet<&[String]> =
            truth.rows.iter().map(|row| &row[..2]).filter(|pair| pair[0] != pair[1]).collect();
        let hits = self.rows.iter().zip(1..).filter(|(row, _)| truth.contains(&row[..2]));
        hits.zip(1..).map(|((_, rank), found)| f64::from(found) / f64::from(rank)).sum::<f64>() / truth.len() as f64
    }
}

/// Writes `data.tsv`, in which the unmeasured regulators R0 to R9 each have 30 of 400 genes, and every fifth target is
/// repressed; `gold.tsv` with those edges; `half.tsv` with every other one; and `sheet.tsv`, where `group` follows R0.
pub fn planted_regulons(scratch: &Scratch) {
    const SAMPLES: usize = 40;
    let mut stream = grn_core::Run::new(1).stream("regulons", 0);
    let mut draw = || (0..SAMPLES).map(|_| rand::RngExt::random_range(&mut stream, -1.0..1.0)).collect::<Vec<f64>>();
    let activities: Vec<Vec<f64>> = (0..10).map(|_| draw()).collect();
    let mut data = format!("gene{}\n", (0..SAMPLES).map(|sample| format!("\ts{sample}")).collect::<String>());
    let mut edges = Vec::new();
    for gene in 0..400 {
        let (regulator, sign) = (gene / 30, if gene % 5 == 0 { -1.0 } else { 1.0 });
        let drive = |sample: usize| activities.get(regulator).map_or(0.0, |own| sign * own[sample]);
        let cells: String =
            draw().iter().enumerate().map(|(sample, noise)| format!("\t{:.3}", drive(sample) + noise)).collect();
        data += &format!("g{gene}{cells}\n");
        edges.extend((regulator < 10).then(|| format!("R{regulator}\tg{gene}\t{sign}\n")));
    }
    let row = |(sample, activity): (usize, &f64)| {
        format!("s{sample}\t{}\tone\t{sample}\t{}\n", ["low", "high"][usize::from(*activity > 0.0)], sample % 3)
    };
    let rows: String = activities[0].iter().enumerate().map(row).collect();
    scratch
        .write("data.tsv", data)
        .write("gold.tsv", edges.concat())
        .write("sheet.tsv", format!("sample\tgroup\tsame\ttime_left\tthree\n{rows}"));
    scratch.write("half.tsv", edges.into_iter().step_by(2).collect::<String>());
}
