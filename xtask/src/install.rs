//! Installs grn in each supported way, outside the checkout, and runs `grn init` and `grn run` with each.
//! The ways that use git see the last commit.

use std::path::Path;
use std::process::Command;

use crate::{Result, root, succeed};

const CRATES: [&str; 6] = ["grn-core", "grn-models", "grn-io", "grn-report", "grn", "grn-cli"];

pub fn check() -> Result {
    let (root, scratch) =
        (root().canonicalize().map_err(|cause| cause.to_string())?, std::env::temp_dir().join("grn-install-check"));
    let _ = std::fs::remove_dir_all(&scratch);
    std::fs::create_dir(&scratch).map_err(|cause| cause.to_string())?;
    let (url, target) = (format!("file://{}", root.display()), root.join("target"));
    // One build folder, so that the dependencies are built once.
    let run_in = |folder: &Path, words: &[&str]| {
        succeed(Command::new(words[0]).args(&words[1..]).current_dir(folder).env("CARGO_TARGET_DIR", &target))
    };
    let run = |words: &[&str]| run_in(&scratch, words);
    let inside = |name: &str| scratch.join(name).display().to_string();
    let try_out = |way: &str| {
        let (grn, demo) = (inside(&format!("{way}/bin/grn")), format!("{way}-demo"));
        run(&[&grn, "init", &demo])?;
        run(&[&grn, "run", "--quiet", &format!("{demo}/grn.toml"), "--out", &format!("{demo}/out")])
    };

    run(&["cargo", "install", "--quiet", "--locked", "--git", &url, "grn-cli", "--root", "git"])?;
    try_out("git")?;

    let mut package = vec!["cargo", "package", "--quiet", "--no-verify", "--allow-dirty"];
    package.extend(CRATES.iter().flat_map(|name| ["--package", name]));
    run_in(&root, &package)?;
    let unpacked = |name: &str| format!("{name}-{}", env!("CARGO_PKG_VERSION"));
    for name in CRATES {
        run(&["tar", "--touch", "-xf", &format!("{}/package/{}.crate", target.display(), unpacked(name))])?;
    }
    let patches = CRATES[..CRATES.len() - 1]
        .iter()
        .map(|name| format!("--config=patch.crates-io.{name}.path={:?}", inside(&unpacked(name))))
        .collect::<Vec<_>>();
    let command = unpacked("grn-cli");
    let mut install = vec!["cargo", "install", "--quiet", "--path", &command, "--root", "crates"];
    install.extend(patches.iter().map(String::as_str));
    run(&install)?;
    try_out("crates")?;

    run_in(&root, &["maturin", "build", "--quiet", "--release", "--out", &inside("wheels")])?;
    let wheel = std::fs::read_dir(scratch.join("wheels"))
        .ok()
        .and_then(|mut files| files.next()?.ok())
        .ok_or("maturin built no wheel")?;
    for (way, source) in [("wheel", wheel.path().display().to_string()), ("pip", format!("git+{url}"))] {
        run(&["python3", "-m", "venv", way])?;
        run(&[&inside(&format!("{way}/bin/pip")), "install", "--quiet", "--disable-pip-version-check", &source])?;
        try_out(way)?;
    }
    std::fs::remove_dir_all(&scratch).map_err(|cause| cause.to_string())
}
