//! Planning and scheduling, with a learner that does no work.

use std::path::Path;
use std::sync::Arc;

use grn_core::{
    Dataset, Edge, Edges, Fit, FitError, Learner, LearnerConfig, Needs, Observer, Registry, Run, SettingError,
};
use tempfile::TempDir;

use super::schedule::Queue;
use crate::{Engine, Error, Outcome, Study};

#[derive(Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Stub {
    /// `fail`, `panic`, `refuse`, or anything else to succeed.
    act: String,
}

impl LearnerConfig for Stub {
    const KIND: &'static str = "stub";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        Ok(Box::new(self))
    }
}

impl Learner for Stub {
    fn needs(&self) -> Needs {
        Needs { samples: if self.act == "refuse" { 1000 } else { 0 }, transitions: 0 }
    }

    fn fit(&self, _data: &Dataset, _run: &Run) -> Result<Fit, FitError> {
        assert!(self.act != "panic");
        if self.act == "fail" {
            return Err(FitError::Other("no luck".into()));
        }
        Ok(Fit::new(Edges::collect(1, |_| [Edge::signed(0, 1, 1.0)])))
    }
}

const DATA: &str = "[[dataset]]\nname = 'a'\nexpression = 'data.tsv'\n";

fn stub(name: &str, act: &str) -> String {
    format!("[[learner]]\nkind = 'stub'\nname = '{name}'\nact = '{act}'\n")
}

fn consensus(of: &str) -> String {
    format!("[[learner]]\nkind = 'consensus'\nof = [{of}]\n")
}

fn engine() -> Engine {
    Engine::new(Registry::default().with::<Stub>())
}

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data.tsv"), "gene,s1,s2,s3\nx,1.5,2,3\ny,4,6,5\n").unwrap();
    folder
}

fn open(engine: &Engine, folder: &Path, parts: &[&str]) -> crate::Result<Study> {
    std::fs::write(folder.join("c.toml"), parts.concat()).unwrap();
    Study::open(engine, &folder.join("c.toml"), None, Some(folder.join("out")), &[])
}

fn endings(outcomes: &[Outcome]) -> Vec<&str> {
    let name = |outcome: &Outcome| match outcome {
        Outcome::Done(_) => "done",
        Outcome::Reused(_) => "reused",
        Outcome::Skipped(_) => "skipped",
        Outcome::Failed(_) => "failed",
    };
    outcomes.iter().map(name).collect()
}

#[test]
fn a_consensus_waits_for_its_members_on_the_same_data_and_seed() {
    let parts =
        ["seeds = [4, 9]\n", DATA, &DATA.replace("'a'", "'b'"), &consensus("'y'"), &stub("x", ""), &stub("y", "")];
    let jobs = open(&engine(), folder().path(), &parts).unwrap().plan.jobs;
    assert_eq!((jobs.len(), jobs[3].id.as_str(), jobs[3].seed), (12, "a/x_seed=9", 9));
    for job in &jobs {
        let after: Vec<String> = job.after.iter().map(|&other| jobs[other].id.clone()).collect();
        assert_eq!(after, Vec::from_iter(job.id.contains("consensus").then(|| job.id.replace("consensus", "y"))));
    }
}

#[test]
fn a_consensus_takes_a_whole_grid_and_refuses_a_stranger() {
    let grid = "[[learner]]\nkind = 'stub'\ngrid = { act = ['p', 'q'] }\n";
    assert_eq!(
        open(&engine(), folder().path(), &[DATA, grid, &consensus("'stub'")]).unwrap().plan.jobs[2].after,
        [0, 1]
    );
    let error = open(&engine(), folder().path(), &[DATA, grid, &consensus("'stbu'")]).err().unwrap();
    assert!(error.to_string().contains("Did you mean `stub`"), "{error}");
}

#[test]
fn folds_are_planned_where_only_they_can_rank_the_learners() {
    let (one, two) = (stub("x", ""), stub("x", "") + &stub("y", ""));
    let folds = |parts: &[&str]| open(&engine(), folder().path(), parts).unwrap().plan.jobs[0].folds;
    assert_eq!([folds(&[DATA, &two]), folds(&[DATA, &one]), folds(&[DATA, "gold = 'g'\n", &two])], [5, 0, 0]);
    assert_eq!(folds(&[DATA, &one, "[evaluate]\nfolds = 3"]), 3);
}

#[test]
fn a_setback_stops_only_the_jobs_that_need_it() {
    let learners =
        [stub("fine", ""), stub("unsuited", "refuse"), stub("broken", "fail"), stub("buggy", "panic")].concat();
    for (of, ending) in [("'fine', 'unsuited'", "done"), ("'fine', 'broken'", "failed")] {
        let folder = folder();
        let results = open(&engine(), folder.path(), &[DATA, &consensus(of), &learners]).unwrap().run().unwrap();
        assert_eq!(endings(&results.outcomes), [ending, "done", "skipped", "failed", "failed"]);
        assert!(results.check().is_err());
    }
}

#[test]
fn a_job_is_redone_only_when_something_behind_it_changes() {
    let folder = folder();
    let run = |act: &str| {
        let parts = [DATA, &stub("x", ""), &stub("y", act), &consensus("'y'")];
        open(&engine(), folder.path(), &parts).unwrap().run().unwrap().outcomes
    };
    assert_eq!(endings(&run("")), ["done"; 3]);
    assert_eq!(endings(&run("")), ["reused"; 3]);
    assert_eq!(endings(&run("other")), ["reused", "done", "done"]);
    std::fs::remove_file(folder.path().join("out/a/x/edges.tsv")).unwrap();
    assert_eq!(endings(&run("other")), ["done", "reused", "reused"]);
    std::fs::write(folder.path().join("data.tsv"), "gene,s1,s2,s3\nx,1.5,2,9\ny,4,6,5\n").unwrap();
    assert_eq!(endings(&run("other")), ["done"; 3]);
}

#[test]
fn one_job_runs_its_members_and_no_others() {
    let folder = folder();
    let study = open(&engine(), folder.path(), &[DATA, &stub("x", ""), &stub("y", ""), &consensus("'y'")]).unwrap();
    assert_eq!(endings(&[study.run_job("a/consensus").unwrap()]), ["done"]);
    assert_eq!(endings(&study.collect().unwrap().outcomes), ["failed", "reused", "reused"]);
}

#[test]
fn no_job_starts_after_an_interruption() {
    struct Impatient;
    impl Observer for Impatient {
        fn interrupted(&self) -> bool {
            true
        }
    }
    let (folder, engine) = (folder(), Engine { observer: Arc::new(Impatient), ..engine() });
    let outcome = open(&engine, folder.path(), &[DATA, &stub("x", "")]).unwrap().run();
    assert!(matches!(outcome, Err(Error::Interrupted)) && !folder.path().join("out").exists());
}

#[test]
fn jobs_share_the_threads_and_never_exceed_them() {
    let mut few = Queue { jobs: &[0, 1, 2], idle_threads: 8 };
    assert_eq!([0; 3].map(|freed| few.next(freed).unwrap().1), [3, 3, 2]);
    let mut many = Queue { jobs: &[0, 1, 2, 3], idle_threads: 2 };
    assert_eq!([0, 0, 1, 1].map(|freed| many.next(freed).unwrap().1), [1; 4]);
}
