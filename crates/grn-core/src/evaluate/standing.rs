//! Where each learner stands in a comparison.

use std::collections::BTreeMap;

use crate::{Table, Task};

/// Something that learners are compared on. The two tasks of prediction have measures of their own, since their errors
/// cannot be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// The area under the precision-recall curve, by the rule of DREAM4.
    Aupr,
    /// As in scikit-learn.
    AveragePrecision,
    /// The area under the ROC curve.
    Auroc,
    /// The precision of as many top edges as there are true ones.
    EarlyPrecision,
    /// The precision of a random ranking.
    Random,
    /// Held-out R^2.
    RSquared(Task),
    /// The held-out root mean squared error.
    Rmse(Task),
    /// The held-out log density per value.
    LogDensity(Task),
    /// The same, over that of a normal distribution for each gene.
    DensityGain(Task),
    /// The number of selected edges.
    Selected,
    /// Time on the clock.
    Seconds,
    /// Time on the processors.
    CpuSeconds,
    /// Peak memory.
    MemoryMb,
    /// The mean share of its top edges that another learner also has at its top.
    Agreement,
}

impl Measure {
    /// Every measure, in the order of the tables' columns.
    pub fn all() -> Vec<Self> {
        let scores = [Self::Aupr, Self::AveragePrecision, Self::Auroc, Self::EarlyPrecision, Self::Random];
        let of_task = |task| [Self::RSquared(task), Self::Rmse(task), Self::LogDensity(task), Self::DensityGain(task)];
        let others = [Self::Selected, Self::Seconds, Self::CpuSeconds, Self::MemoryMb, Self::Agreement];
        [&scores[..], &of_task(Task::Forecast), &of_task(Task::FromRegulators), &others].concat()
    }

    /// The header of its column.
    pub fn name(self) -> String {
        match self {
            Self::Aupr => "aupr".into(),
            Self::AveragePrecision => "average_precision".into(),
            Self::Auroc => "auroc".into(),
            Self::EarlyPrecision => "early_precision".into(),
            Self::Random => "random".into(),
            Self::RSquared(task) => format!("{}_r2", task.name()),
            Self::Rmse(task) => format!("{}_rmse", task.name()),
            Self::LogDensity(task) => format!("{}_log_density", task.name()),
            Self::DensityGain(task) => format!("{}_density_gain", task.name()),
            Self::Selected => "selected".into(),
            Self::Seconds => "seconds".into(),
            Self::CpuSeconds => "cpu_seconds".into(),
            Self::MemoryMb => "memory_mb".into(),
            Self::Agreement => "agreement".into(),
        }
    }

    /// The header of the column for its spread over seeds, if it has one.
    pub fn spread_name(self) -> Option<String> {
        use Measure::{Agreement, CpuSeconds, DensityGain, MemoryMb, Random, Selected};
        let has_spread = !matches!(self, Random | DensityGain(_) | Selected | CpuSeconds | MemoryMb | Agreement);
        has_spread.then(|| self.name() + "_sd")
    }
}

/// The value of a measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measured {
    /// The mean over data sets and seeds.
    pub mean: f64,
    /// The standard deviation over seeds, if there are several.
    pub sd: Option<f64>,
}

/// Whether a learner has a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// Every job has one.
    Done,
    /// It does not suit the data, for this reason.
    Skipped(String),
    /// A job failed, for this reason.
    Failed(String),
}

impl Status {
    /// `done`, `skipped` or `failed`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Skipped(_) => "skipped",
            Self::Failed(_) => "failed",
        }
    }

    /// The reason; empty for `Done`.
    pub fn note(&self) -> &str {
        match self {
            Self::Done => "",
            Self::Skipped(reason) | Self::Failed(reason) => reason,
        }
    }
}

/// One learner on one data set, or on a group of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// The name of the data set or the group.
    pub group: String,
    /// The number of data sets.
    pub datasets: usize,
    /// Its place among the learners that it can be compared with, from 1.
    pub rank: Option<usize>,
    /// The learner's name in the config.
    pub learner: String,
    /// Its kind.
    pub kind: String,
    /// Whether it has a result.
    pub status: Status,
    /// The number of seeds with a result.
    pub seeds: usize,
    /// The measures that apply to it.
    pub measures: BTreeMap<Measure, Measured>,
}

impl Standing {
    /// The mean of a measure, if it applies.
    pub fn mean(&self, measure: Measure) -> Option<f64> {
        self.measures.get(&measure).map(|measured| measured.mean)
    }

    /// Its spread over seeds, for a measure that is shown with one.
    pub fn sd(&self, measure: Measure) -> Option<f64> {
        measure.spread_name().and(self.measures.get(&measure)?.sd)
    }

    /// The table `summary`, from one standing for each data set and learner.
    pub fn summary(rows: &[Self]) -> Table {
        Self::add_columns(Table::new("summary").text("dataset", rows.iter().map(|row| &row.group)), rows)
    }

    /// The table `leaderboard`.
    pub fn leaderboard(rows: &[Self]) -> Table {
        let table = Table::new("leaderboard")
            .text("group", rows.iter().map(|row| &row.group))
            .numbers("rank", rows.iter().map(|row| row.rank.map(|rank| rank as f64)))
            .numbers("datasets", rows.iter().map(|row| row.datasets as f64));
        Self::add_columns(table, rows)
    }

    /// The standings behind a [`leaderboard`](Self::leaderboard), which is how a run stores them.
    pub fn from_leaderboard(table: &Table) -> Vec<Self> {
        let standing = |row: usize| {
            let text = |header: &str| table.text_at(header, row).to_owned();
            let whole = |header: &str| table.number_at(header, row).map(|number| number as usize);
            let measured = |measure: Measure| {
                let sd = measure.spread_name().and_then(|header| table.number_at(&header, row));
                Some((measure, Measured { mean: table.number_at(&measure.name(), row)?, sd }))
            };
            let setbacks = [Status::Skipped(text("note")), Status::Failed(text("note"))];
            Self {
                group: text("group"),
                datasets: whole("datasets").unwrap_or(1),
                rank: whole("rank"),
                learner: text("learner"),
                kind: text("kind"),
                status: setbacks.into_iter().find(|status| status.name() == text("status")).unwrap_or(Status::Done),
                seeds: whole("seeds").unwrap_or(0),
                measures: Measure::all().into_iter().filter_map(measured).collect(),
            }
        };
        (0..table.rows()).map(standing).collect()
    }

    fn add_columns(table: Table, rows: &[Self]) -> Table {
        let mut table = table
            .text("learner", rows.iter().map(|row| &row.learner))
            .text("kind", rows.iter().map(|row| &row.kind))
            .text("status", rows.iter().map(|row| row.status.name()))
            .numbers("seeds", rows.iter().map(|row| row.seeds as f64));
        for measure in Measure::all() {
            table = table.numbers(&measure.name(), rows.iter().map(|row| row.mean(measure)));
            if let Some(header) = measure.spread_name() {
                table = table.numbers(&header, rows.iter().map(|row| row.sd(measure)));
            }
        }
        table.text("note", rows.iter().map(|row| row.status.note()))
    }
}
