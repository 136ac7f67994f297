//! Project chores: `cargo xtask ci | docs | bench | install`.

mod install;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

type Result<T = ()> = std::result::Result<T, String>;

fn main() -> ExitCode {
    let outcome = match std::env::args().nth(1).as_deref() {
        Some("ci") => ci(),
        Some("docs") => docs(),
        Some("bench") => bench(),
        Some("install") => install::check(),
        _ => Err("usage: cargo xtask ci | docs | bench | install".into()),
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
    run("cargo test --test end_to_end -- --ignored")?;
    run("cargo run --quiet --example fit_matrix")?;
    run("cargo run --quiet --example forecast_series")?;
    run("cargo fmt --all --check")?;
    run("cargo clippy --workspace --all-targets -- -D warnings")?;
    outside("tests/plugin", true)?;
    outside("fuzz", false)?;
    run("maturin develop --quiet")?;
    run("ruff check")?;
    run("ruff format --check")?;
    run("mypy")?;
    run("pytest --quiet")
}

/// Checks a crate outside the workspace. It borrows the lock file, profile and build folder, so that little is built twice.
fn outside(folder: &str, has_tests: bool) -> Result {
    std::fs::copy(root().join("Cargo.lock"), root().join(folder).join("Cargo.lock"))
        .map_err(|cause| cause.to_string())?;
    let manifest = format!("--manifest-path {folder}/Cargo.toml");
    if has_tests {
        // Cargo builds grn's own crates anew for another workspace, and these few tests do not repay optimising them.
        let plain = ["core", "models", "io", "report"]
            .map(|name| format!("--config profile.dev.package.grn-{name}.opt-level=0"));
        run(&format!("cargo test {manifest} --target-dir target {}", plain.join(" ")))?;
    }
    run(&format!("cargo clippy {manifest} --target-dir target --all-targets -- -D warnings"))?;
    run(&format!("cargo fmt {manifest} --check"))
}

/// Needs a Python environment with `.ci/requirements.txt` in it.
fn bench() -> Result {
    run("cargo build --release")?;
    run("maturin develop --quiet --release")?;
    let script = if std::env::args().nth(2).as_deref() == Some("cells") { "cells" } else { "bench" };
    succeed(
        command(&format!("python3 benches/{script}.py"))
            .args(std::env::args().skip(2))
            .env("GRN", root().join("target/release/grn")),
    )
}

/// Writes the pages that come from the config structs. A test fails while they are stale.
fn docs() -> Result {
    for (option, file) in [("--reference", "docs/settings.md"), ("--schema", "docs/config.schema.json")] {
        let output = command(&format!("cargo run --quiet -- learners {option}")).stderr(Stdio::inherit()).output();
        let text = output.ok().filter(|output| output.status.success()).ok_or("grn did not run")?.stdout;
        std::fs::write(root().join(file), text).map_err(|cause| format!("cannot write {file}: {cause}"))?;
    }
    Ok(())
}

fn run(line: &str) -> Result {
    succeed(&mut command(line))
}

fn succeed(command: &mut Command) -> Result {
    eprintln!("$ {command:?}");
    let status = command.status().map_err(|cause| format!("cannot start {command:?}: {cause}"))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed")) }
}

/// A command line, whose arguments hold no spaces, at the top of the workspace.
fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).current_dir(root());
    command
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}
