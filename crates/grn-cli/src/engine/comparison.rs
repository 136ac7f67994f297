//! The tables that compare learners.

use grn_core::held_out::Accuracy;
use grn_core::stats::mean_and_sd;
use grn_core::{Table, Task};

use super::{HeldOut, JobRecord};

/// One learner on one data set.
pub struct Entrant {
    /// The data set's name.
    pub dataset: String,
    /// The learner's name.
    pub learner: String,
    /// One for each seed.
    pub records: Vec<JobRecord>,
}

impl Entrant {
    fn held_out(&self) -> impl Iterator<Item = &HeldOut> {
        self.records.iter().filter_map(|record| record.held_out.as_ref())
    }

    /// What its held-out scores were predicted from.
    pub fn task(&self) -> Option<Task> {
        self.held_out().next().map(|held_out| held_out.task)
    }

    fn by_fold(&self, measure: fn(&Accuracy) -> f64) -> Vec<f64> {
        self.held_out().flat_map(|held_out| &held_out.folds).map(measure).collect()
    }
}

/// Each pair of learners with the same data set and task: the mean difference over folds, and its standard error.
pub fn differences(entrants: &[Entrant]) -> Table {
    let pairs = entrants.iter().flat_map(|first| entrants.iter().map(move |second| (first, second)));
    let comparable = |(a, b): &(&Entrant, &Entrant)| {
        let folds = |entrant: &Entrant| entrant.by_fold(Accuracy::r_squared).len();
        a.dataset == b.dataset
            && a.learner != b.learner
            && a.task().is_some()
            && (a.task(), folds(a)) == (b.task(), folds(b))
    };
    let pairs: Vec<(&Entrant, &Entrant)> = pairs.filter(comparable).collect();
    let mut table = Table::new("differences")
        .text("dataset", pairs.iter().map(|pair| &pair.0.dataset))
        .text("task", pairs.iter().map(|pair| pair.0.task().map_or("", Task::name)))
        .text("learner", pairs.iter().map(|pair| &pair.0.learner))
        .text("minus", pairs.iter().map(|pair| &pair.1.learner));
    for (name, measure) in
        [("log_density", Accuracy::density_gain as fn(&Accuracy) -> f64), ("r2", Accuracy::r_squared)]
    {
        let difference = |(first, second): &(&Entrant, &Entrant)| {
            let by_fold: Vec<f64> =
                first.by_fold(measure).iter().zip(second.by_fold(measure)).map(|(a, b)| a - b).collect();
            let (mean, sd) = mean_and_sd(&by_fold);
            // Another seed deals the same samples again, so it adds no independent folds.
            (mean, sd.map(|sd| sd / (by_fold.len() as f64 / first.records.len() as f64).sqrt()))
        };
        let (means, errors): (Vec<f64>, Vec<Option<f64>>) = pairs.iter().map(difference).unzip();
        table = table.numbers(name, means).numbers(&format!("{name}_se"), errors);
    }
    table
}
