//! The leaderboard as the terminal shows it.

use grn::Difference;
use grn_core::Task;
use grn_core::standing::{Measure, Standing, Status};
use grn_core::text::{count, significant};

use crate::summary::aligned;

/// The measures worth showing, each with its heading. One that is empty throughout a group is left out.
const SHOWN: [(Measure, &str); 12] = [
    (Measure::Aupr, "AUPR"),
    (Measure::Auroc, "AUROC"),
    (Measure::EarlyPrecision, "early prec."),
    (Measure::Random, "random"),
    (Measure::DensityGain(Task::Forecast), "forecast: gain"),
    (Measure::RSquared(Task::Forecast), "R^2"),
    (Measure::DensityGain(Task::FromRegulators), "from regulators: gain"),
    (Measure::RSquared(Task::FromRegulators), "R^2"),
    (Measure::Agreement, "agreement"),
    (Measure::Seconds, "seconds"),
    (Measure::CpuSeconds, "CPU s"),
    (Measure::MemoryMb, "MB"),
];

/// One block for each group of data sets. `differences` gives each learner's distance from the next.
pub fn show(board: &[Standing], differences: &[Difference]) -> String {
    board.chunk_by(|a, b| a.group == b.group).map(|rows| group(rows, differences)).collect()
}

fn group(rows: &[Standing], differences: &[Difference]) -> String {
    let name = &rows[0].group;
    let mut text = match rows[0].datasets {
        1 => format!("{name}\n"),
        datasets => format!("{name}: the mean of {}\n", count(datasets, "data set")),
    };
    let fitted: Vec<&Standing> = rows.iter().filter(|row| row.mean(Measure::Seconds).is_some()).collect();
    if !fitted.is_empty() {
        text += &table(&fitted);
    }
    for row in rows.iter().filter(|row| row.status != Status::Done) {
        text += &format!("  {} {}: {}\n", row.learner, row.status.name(), row.status.note());
    }
    let without_gold = fitted.windows(2).filter(|pair| pair[0].mean(Measure::Aupr).is_none());
    text.extend(without_gold.filter_map(|pair| gap(pair[0], pair[1], differences)));
    text + "\n"
}

fn table(rows: &[&Standing]) -> String {
    let shown: Vec<_> =
        SHOWN.iter().filter(|(measure, _)| rows.iter().any(|row| row.mean(*measure).is_some())).collect();
    let header =
        ["", "learner"].into_iter().chain(shown.iter().map(|(_, heading)| *heading)).map(String::from).collect();
    let line = |row: &&Standing| {
        let start = [row.rank.map_or(String::new(), |rank| rank.to_string()), row.learner.clone()];
        start.into_iter().chain(shown.iter().map(|(measure, _)| cell(row, *measure))).collect()
    };
    aligned(std::iter::once(header).chain(rows.iter().map(line)).collect())
}

fn cell(row: &Standing, measure: Measure) -> String {
    match (measure, row.mean(measure), row.sd(measure)) {
        (_, None, _) => String::new(),
        (Measure::Seconds | Measure::CpuSeconds | Measure::MemoryMb, Some(cost), _) => significant(cost.max(0.001), 2),
        (_, Some(mean), None) => format!("{mean:.3}"),
        (_, Some(mean), Some(sd)) => format!("{mean:.3} ±{sd:.3}"),
    }
}

fn gap(better: &Standing, worse: &Standing, differences: &[Difference]) -> Option<String> {
    let names = [&better.group, &better.learner, &worse.learner];
    let found = differences.iter().find(|row| [&row.dataset, &row.learner, &row.minus] == names)?;
    let (mean, error) = (found.log_density.mean, found.log_density.sd?);
    Some(format!(
        "  {} - {}: {mean:+.4} in held-out log density per value, standard error {error:.4}\n",
        better.learner, worse.learner
    ))
}
