//! What the learner gets without a line of its own.

use std::process::Command;

fn grn(words: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grn-lagged"));
    let output = command.args(words.split(' ')).current_dir(env!("CARGO_TARGET_TMPDIR")).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn it_is_listed_checked_scored_and_resampled() {
    assert!(grn("learners").contains("one time point later"));
    assert!(grn("fit none --learner lagged --set treshold=1 --out fit").contains("Did you mean `threshold`?"));
    grn("simulate state-space --out sim");
    assert!(
        grn("fit sim/expression.tsv --gold sim/gold.tsv --learner lagged --set bootstrap=5 --out fit").contains("AUPR")
    );
    let edges = std::fs::read_to_string(concat!(env!("CARGO_TARGET_TMPDIR"), "/fit/edges.tsv")).unwrap();
    assert!(edges.starts_with("regulator\ttarget\tscore\tsign\tselected\tstability\n"));
}
