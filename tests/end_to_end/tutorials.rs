//! The commands of the README and the tutorials, as a reader would type them.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Scratch, repository, shared};

/// The words after `grn` in each line of a page's shell blocks that runs it.
fn commands(page: &str) -> Vec<&str> {
    let lines = page.split("```sh\n").skip(1).filter_map(|block| block.split("```").next()).flat_map(str::lines);
    let words = lines.filter_map(|line| line.strip_prefix("grn ").or(line.strip_prefix("cargo run --release -- ")));
    words.filter_map(|words| words.split(" #").next()).collect()
}

#[test]
#[ignore = "needs GRN_TEST_DATA"]
fn every_command_runs() {
    let tutorials = fs::read_dir(repository("docs/tutorials")).unwrap().map(|entry| entry.unwrap().path());
    for path in tutorials.chain([repository("README.md")]) {
        let (scratch, page) = (Scratch::new(), fs::read_to_string(&path).unwrap());
        // With its files in place, `grn download` only checks them.
        for (name, source) in
            [("data", shared("data")), ("configs", repository("configs")), ("examples", repository("examples"))]
        {
            symlink(source, scratch.path(name)).unwrap();
        }
        assert!(!commands(&page).is_empty(), "{}", path.display());
        commands(&page).into_iter().for_each(|words| _ = scratch.ok(words));
        for report in page.split('`').filter(|text| text.starts_with("out/") && text.ends_with(".html")) {
            assert!(scratch.path(report).exists(), "{}: {report}", path.display());
        }
    }
}
