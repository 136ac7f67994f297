//! The report of a whole run.

use grn_core::names::groups;
use grn_core::score::Scores;
use grn_core::standing::{Measure, Standing};
use grn_core::stats::mean_and_sd;
use grn_core::text::count;
use grn_core::{Table, Task};
use maud::{Html, html};
use serde::{Deserialize, Serialize};

use crate::colours::GREY;
use crate::plot::{Mark, Plot};
use crate::table::table;
use crate::{Provenance, page};

/// The measures that the leaderboard shows.
const SHOWN: [Measure; 12] = [
    Measure::Aupr,
    Measure::Auroc,
    Measure::EarlyPrecision,
    Measure::Random,
    Measure::DensityGain(Task::Forecast),
    Measure::RSquared(Task::Forecast),
    Measure::DensityGain(Task::FromRegulators),
    Measure::RSquared(Task::FromRegulators),
    Measure::Agreement,
    Measure::Seconds,
    Measure::CpuSeconds,
    Measure::MemoryMb,
];

/// All that the report of a run is drawn from.
pub struct Comparison {
    /// The name of the run.
    pub title: String,
    /// The rows of `leaderboard.tsv`.
    pub leaderboard: Vec<Standing>,
    /// What the report in each job's folder is called.
    pub report_file: &'static str,
    /// Each learner on each data set, in the order of the config.
    pub contestants: Vec<Contestant>,
}

/// One learner on one data set.
#[derive(Clone, Serialize, Deserialize)]
pub struct Contestant {
    /// The group of its data set.
    pub group: String,
    /// The data set.
    pub dataset: String,
    /// The learner.
    pub learner: String,
    /// The folder of its first job, within the run's, if it has a result.
    pub folder: Option<String>,
    /// The shape of the data.
    pub read: String,
    /// Why that job stopped, or why there is none.
    pub outcome: String,
    /// That job's notices.
    pub notices: Vec<String>,
    /// That job's scores.
    pub scores: Option<Scores>,
    /// What it predicts from, and its gain in held-out log density in each fold.
    pub held_out: Option<(Task, Vec<f64>)>,
    /// That gain over all folds, as the leaderboard has it. Folds count by their values.
    #[serde(default)]
    pub gain: Option<f64>,
    /// The files and settings of that job.
    #[serde(default)]
    pub provenance: Option<Provenance>,
}

impl Comparison {
    /// The whole page.
    pub fn html(&self) -> String {
        let fitted = self.contestants.iter().filter(|contestant| contestant.folder.is_some()).count();
        let summary = html! {
            p { (fitted) " of " (count(self.contestants.len(), "pair")) " of a data set and a learner have a result. Each has a report of its own, linked below." }
            ul { @for leader in self.leaderboard.iter().filter(|row| row.rank == Some(1)) {
                li { "On " (leader.group) ", " strong { (leader.learner) } " leads "
                    @match (leader.mean(Measure::Aupr), leader.mean(Measure::Random)) {
                        (Some(aupr), Some(random)) => (format!("with an AUPR of {aupr:.3}, where a random ranking gets {random:.3}.")),
                        _ if leader.mean(Measure::RSquared(Task::Forecast)).is_some() => "in forecasting held-out series.",
                        _ => "in predicting held-out samples from their regulators.",
                    }
                }
            } }
            p.note { "A lead on one data set, or with one seed, may be chance. Gold standards are incomplete, so scores compare learners and do not say how many edges are true." }
        };
        let groups = self.leaderboard.chunk_by(|a, b| a.group == b.group);
        let sections = groups.map(|rows| (rows[0].group.as_str(), self.group(rows)));
        page::page(&self.title, Html::default(), std::iter::once(("Summary", summary)).chain(sections).collect())
    }

    /// A learner has the same colour throughout.
    fn colour(&self, learner: &str) -> usize {
        let learners = groups(self.contestants.iter().map(|contestant| &contestant.learner));
        learners.iter().position(|jobs| self.contestants[jobs[0]].learner == learner).unwrap_or(0)
    }

    fn group(&self, rows: &[Standing]) -> Html {
        let members: Vec<&Contestant> =
            self.contestants.iter().filter(|contestant| contestant.group == rows[0].group).collect();
        let mut cost = Plot::new("Accuracy against time", "seconds", "AUPR");
        cost.log_x = true;
        let scored =
            rows.iter().filter_map(|row| Some((&row.learner, row.mean(Measure::Seconds)?, row.mean(Measure::Aupr)?)));
        for (learner, seconds, aupr) in scored.clone() {
            cost.add(Mark::Dots, self.colour(learner), [(seconds.max(1e-3).log10(), aupr)])
                .name(self.colour(learner), learner);
        }
        html! {
            (table(&leaderboard(rows)))
            @if scored.count() > 1 { (cost.figure("Higher is more accurate, and further left is faster.", (380.0, 250.0))) }
            @for (index, rivals) in members.chunk_by(|a, b| a.dataset == b.dataset).enumerate() { details open[index == 0] { summary { (rivals[0].dataset) } (self.dataset(rivals)) } }
        }
    }

    fn dataset(&self, rivals: &[&Contestant]) -> Html {
        let scored: Vec<_> = rivals
            .iter()
            .filter_map(|rival| Some((rival.learner.as_str(), self.colour(&rival.learner), rival.scores.as_ref()?)))
            .collect();
        html! {
            @if let Some(rival) = rivals.iter().find(|rival| rival.folder.is_some()) { p { (rival.read) "." } }
            ul { @for rival in rivals { li {
                @if let Some(folder) = &rival.folder { a href={ "./" (folder) "/" (self.report_file) } { (rival.learner) } } @else { (rival.learner) }
                ": " (page::prose(&rival.outcome)) @for notice in &rival.notices { br; span.note { (page::prose(notice)) } }
                @if let Some(provenance) = &rival.provenance { details { summary.note { "Files and settings" } dl { (provenance.entries()) } } }
            } } }
            div.row {
                @if !scored.is_empty() { (curves(&scored)) }
                @for (task, title) in [(Task::Forecast, "Forecasting the next time point"), (Task::FromRegulators, "Predicting from regulators")] { (self.held_out(rivals, task, title)) }
            }
        }
    }

    fn held_out(&self, rivals: &[&Contestant], task: Task, title: &str) -> Html {
        let mut plot = Plot::new(title, "gain in held-out log density per value", "");
        for (rival, (_, folds)) in rivals
            .iter()
            .filter_map(|rival| Some((rival, rival.held_out.as_ref().filter(|held_out| held_out.0 == task)?)))
        {
            let ((mean, sd), row, colour) =
                (mean_and_sd(folds), plot.categories.len() as f64, self.colour(&rival.learner));
            let mean = rival.gain.unwrap_or(mean);
            let error = sd.unwrap_or(0.0) / (folds.len() as f64).sqrt();
            plot.add(Mark::Line, colour, [(mean - error, row), (mean + error, row)])
                .add(Mark::Dots, colour, [(mean, row)])
                .categories
                .push(rival.learner.clone());
        }
        let rows = plot.categories.len() as f64;
        plot.add(Mark::Dashed, GREY, [(0.0, -0.5), (0.0, rows - 0.5)]);
        html! { @if rows > 0.0 { (plot.by_category("Over all folds, with the standard error between them. At 0, a model is no better than each gene's mean and spread.", 400.0)) } }
    }
}

fn leaderboard(rows: &[Standing]) -> Table {
    let mut table = Table::new("leaderboard")
        .numbers("rank", rows.iter().map(|row| row.rank.map(|rank| rank as f64)))
        .text("learner", rows.iter().map(|row| &row.learner));
    for measure in SHOWN {
        table = table.numbers(&measure.name(), rows.iter().map(|row| row.mean(measure)));
        if let Some(header) = measure.spread_name().filter(|_| measure == Measure::Aupr) {
            table = table.numbers(&header, rows.iter().map(|row| row.sd(measure)));
        }
    }
    table.text("note", rows.iter().map(|row| row.status.note()))
}

/// Precision-recall and ROC curves, each learner with its colour.
pub fn curves(learners: &[(&str, usize, &Scores)]) -> Html {
    let (mut precision, mut roc) = (
        Plot::new("Precision and recall", "recall", "precision"),
        Plot::new("ROC", "false positive rate", "true positive rate"),
    );
    for &(name, colour, scores) in learners {
        let points = || {
            scores
                .curve
                .iter()
                .map(|&(wrong, right)| (wrong as f64, right as f64))
                .chain([((scores.pairs - scores.positives) as f64, scores.positives as f64)])
        };
        precision
            .add(
                Mark::Line,
                colour,
                points().map(|(wrong, right)| (right / scores.positives as f64, right / (right + wrong))),
            )
            .name(colour, name);
        roc.add(
            Mark::Line,
            colour,
            points().map(|(wrong, right)| {
                (wrong / (scores.pairs - scores.positives) as f64, right / scores.positives as f64)
            }),
        )
        .name(colour, name);
    }
    precision.add(Mark::Dashed, GREY, [0.0, 1.0].map(|recall| (recall, learners[0].2.random)));
    roc.add(Mark::Dashed, GREY, [(0.0, 0.0), (1.0, 1.0)]);
    html! { @for plot in [precision, roc] { (plot.figure("Against the gold standard. The dashed line is a random ranking.", (330.0, 280.0))) } }
}
