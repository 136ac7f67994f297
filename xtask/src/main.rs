//! Project chores: `cargo xtask ci`.

use std::path::Path;
use std::process::{Command, ExitCode};

type Result<T = ()> = std::result::Result<T, String>;

fn main() -> ExitCode {
    let outcome = match std::env::args().nth(1).as_deref() {
        Some("ci") => ci(),
        _ => Err("usage: cargo xtask ci".into()),
    };
    outcome.map_or_else(
        |problem| {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Every check. `.ci/run` installs the tools first.
fn ci() -> Result {
    if std::env::var_os("GRN_TEST_DATA").is_none() {
        return Err("the real-data tests need GRN_TEST_DATA; see docs/architecture.md".into());
    }
    run("cargo test")?;
    run("cargo test --tests -- --ignored")?;
    run("cargo fmt --all --check")?;
    run("cargo clippy --workspace --all-targets -- -D warnings")?;
    run("ruff check")?;
    run("ruff format --check")?;
    run("mypy")
}

/// Runs a command line, whose arguments hold no spaces, at the top of the workspace.
fn run(line: &str) -> Result {
    eprintln!("$ {line}");
    let words: Vec<&str> = line.split(' ').collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let status = Command::new(words[0]).args(&words[1..]).current_dir(root).status();
    match status.map_err(|cause| format!("cannot start {}: {cause}", words[0]))?.success() {
        true => Ok(()),
        false => Err(format!("`{line}` failed")),
    }
}
