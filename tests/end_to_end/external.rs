#![cfg(unix)]

use crate::support::{Scratch, assert_has};

fn with_program(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    let data = "[[dataset]]\nsimulate = { model = \"hill\", genes = 6 }\n[[learner]]\nkind = \"correlation\"";
    scratch.write("study/c.toml", format!("{data}\n[[learner]]\nkind = \"external\"\n{settings}\n"));
    scratch
}

#[test]
fn a_program_gets_its_arguments_as_typed_and_its_edges_are_scored() {
    let scratch = with_program(r#"command = ["sh", "my.sh", "{edges}", "$HOME; *"]"#);
    scratch.write("study/my.sh", "printf 'G2,G1,0.5\\nG1,G3,2\\n' > \"$1\"; echo \"$2\" >&2").ok("run study/c.toml");
    assert_eq!(scratch.table("out/c/simulated/external/edges.tsv").column("regulator"), ["G1", "G2"]);
    assert_eq!(scratch.read("out/c/simulated/external/stderr.txt"), "$HOME; *\n");
    assert!(scratch.table("out/c/summary.tsv").numbers("aupr")[1] > 0.0);
    scratch.write("study/my.sh", "echo G1 nobody 1 > \"$1\"").fails("run study/c.toml", 1, &["nobody"]);
}

#[test]
fn a_failure_or_a_time_out_spares_the_other_jobs() {
    for (settings, phrase) in [
        (r#"command = ["sh", "-c", "echo out of luck >&2; exit 3"]"#, "out of luck"),
        ("command = [\"sleep\", \"60\"]\ntimeout = 0.1", "timed out"),
        (r#"command = ["no-such-program"]"#, "cannot run"),
    ] {
        let scratch = with_program(settings);
        scratch.fails("run study/c.toml", 1, &[phrase, "1 of 2 jobs failed"]);
        assert_eq!(scratch.table("out/c/summary.tsv").column("status"), ["done", "failed"]);
        assert_has(&scratch.read("out/c/simulated/external/failure.json"), &[phrase]);
    }
}

#[test]
fn one_score_for_all_is_no_better_than_chance() {
    let scratch = with_program(r#"command = ["sh", "my.sh", "{regulators}", "{edges}"]"#);
    scratch
        .write("study/my.sh", r#"for a in $(cat "$1"); do for b in $(cat "$1"); do echo $a $b -1; done; done > "$2""#);
    assert_has(&scratch.ok("run study/c.toml").stderr, &["no score is above zero", "`ranking`"]);
    let scores = &scratch.json("out/c/simulated/external/run.json")["scores"];
    assert!((scores["aupr"].as_f64().unwrap() - scores["random"].as_f64().unwrap()).abs() < 1e-12);
}

#[test]
fn nothing_of_a_program_outlives_its_job() {
    for signal in ["", "TERM", "HUP", "KILL"] {
        let scratch = with_program(r#"command = ["sh", "my.sh", "{folder}"]"#);
        let end = if signal.is_empty() { "exit 3".into() } else { format!("kill -s {signal} $PPID; wait") };
        // The pipe stays open for as long as any child lives.
        scratch.write(
            "study/my.sh",
            format!("exec 3> pipe; echo \"$1\" >&3; (sleep 30; echo alive >&3) & sleep 0.2; {end}"),
        );
        assert!(std::process::Command::new("mkfifo").arg(scratch.path("study/pipe")).status().unwrap().success());
        let mut grn = scratch.command("run study/c.toml --quiet").stderr(std::process::Stdio::null()).spawn().unwrap();
        let written = scratch.read("study/pipe");
        assert!(!written.contains("alive"), "{signal}");
        let folder = std::path::Path::new(written.trim());
        let status = grn.wait().unwrap();
        let is_gone = |_: &u32| {
            !folder.exists() || {
                std::thread::sleep(std::time::Duration::from_millis(50));
                false
            }
        };
        assert!(!status.success() && (0..200).find(is_gone).is_some(), "{signal}");
    }
}
