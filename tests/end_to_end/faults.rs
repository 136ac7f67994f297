#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{Scratch, assert_has};

const FIT: &str = "fit sim/expression.tsv --out fit";

fn fitted() -> (Scratch, String) {
    let scratch = Scratch::new();
    scratch.ok("simulate hill --set genes=30 --out sim");
    scratch.ok(&format!("{FIT} --learner correlation"));
    let edges = scratch.read("fit/edges.tsv");
    (scratch, edges)
}

/// Runs grn after some shell commands that limit it, and expects exit status 1.
fn fails_under(scratch: &Scratch, limits: &str, words: &str) -> String {
    let script = format!("{limits}; exec \"$0\" --threads 2 {words}");
    let output = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_grn")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    message
}

#[test]
fn a_write_that_fails_leaves_earlier_results_whole() {
    let (scratch, edges) = fitted();
    assert_has(
        &fails_under(&scratch, "trap '' XFSZ; ulimit -f 8", &format!("{FIT} --learner ridge")),
        &["edges.tsv", "cannot write"],
    );
    assert_eq!(scratch.read("fit/edges.tsv"), edges);
    assert!(
        std::fs::read_dir(scratch.path("fit")).unwrap().all(|entry| !entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with('.'))
    );
}

#[test]
fn an_unwritable_folder_is_found_before_the_data_are_read() {
    let scratch = Scratch::new();
    scratch.write("file", "").fails("fit absent.tsv --out file/fit", 1, &["file/fit", "cannot create"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Scratch::new().command("learners --reference").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn ctrl_c_ends_cleanly() {
    let (scratch, edges) = fitted();
    let endless = format!("{FIT} -v --set sweeps=10000 --set chains=64");
    let mut child = scratch.command(&endless).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    assert_has(&lines.next().unwrap(), &["read sim"]);
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_has(&lines.last().unwrap(), &["interrupted"]);
    assert_eq!((child.wait().unwrap().code(), scratch.read("fit/edges.tsv")), (Some(130), edges));
}

#[test]
fn too_much_is_refused_under_a_memory_cap() {
    let scratch = Scratch::new();
    let cap = "ulimit -v 1000000";
    scratch.write("big.gct", "#1.2\n1900000\t4000000\nName\tDescription\ta\nx\ty\t1\n");
    assert_has(&fails_under(&scratch, cap, "inspect big.gct"), &["line 2", "claims"]);
    scratch.write("x/matrix.mtx", "%%MatrixMarket matrix coordinate integer general\n1 1 99999999999\n1 1 1\n");
    assert_has(
        &fails_under(scratch.write("x/genes.tsv", "a\ta\n").write("x/barcodes.tsv", "b\n"), cap, "inspect x"),
        &["line 2", "claims"],
    );
    assert_has(
        &fails_under(scratch.write("line.tsv", vec![b'a'; 65 << 20]), cap, "inspect line.tsv"),
        &["longer than 64 MB"],
    );
    scratch.ok("simulate state-space --set genes=4000 --set series=2 --out sim");
    assert_has(
        &fails_under(&scratch, cap, &format!("{FIT} --set max_regulators=4000")),
        &["MB of memory", "top_genes"],
    );
}
