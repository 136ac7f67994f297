//! `summary.tsv` and `leaderboard.tsv`.

use grn_core::held_out::Accuracy;
use grn_core::stats::mean_and_sd;
use grn_core::{Table, Task};

use super::JobRecord;
use super::comparison::Entrant;

type Measure = fn(&JobRecord) -> Option<f64>;

/// Each measure of a job, and whether its spread over seeds gets a column. The two tasks of prediction have columns of
/// their own, since their errors cannot be compared.
const MEASURES: [(&str, Measure, bool); 17] = [
    ("aupr", |record| Some(record.scores.as_ref()?.aupr), true),
    ("average_precision", |record| Some(record.scores.as_ref()?.average_precision), true),
    ("auroc", |record| Some(record.scores.as_ref()?.auroc), true),
    ("early_precision", |record| Some(record.scores.as_ref()?.early_precision), true),
    ("random", |record| Some(record.scores.as_ref()?.random), false),
    ("forecast_r2", |record| Some(held_out(record, Task::Forecast)?.r_squared()), true),
    ("forecast_rmse", |record| Some(held_out(record, Task::Forecast)?.rmse()), true),
    ("forecast_log_density", |record| Some(held_out(record, Task::Forecast)?.mean_log_density()), true),
    ("forecast_density_gain", |record| Some(held_out(record, Task::Forecast)?.density_gain()), false),
    ("from_regulators_r2", |record| Some(held_out(record, Task::FromRegulators)?.r_squared()), true),
    ("from_regulators_rmse", |record| Some(held_out(record, Task::FromRegulators)?.rmse()), true),
    ("from_regulators_log_density", |record| Some(held_out(record, Task::FromRegulators)?.mean_log_density()), true),
    ("from_regulators_density_gain", |record| Some(held_out(record, Task::FromRegulators)?.density_gain()), false),
    ("selected", |record| Some(record.selected as f64), false),
    ("seconds", |record| Some(record.cost.seconds), true),
    ("cpu_seconds", |record| Some(record.cost.cpu_seconds), false),
    ("memory_mb", |record| Some(record.cost.peak_memory_mb), false),
];

fn held_out(record: &JobRecord, task: Task) -> Option<Accuracy> {
    record.held_out.as_ref().filter(|held_out| held_out.task == task).map(|held_out| held_out.total())
}

/// One row for each data set and learner, in the order of the config.
pub fn summary(entrants: &[Entrant]) -> Table {
    let table = Table::new("summary").text("dataset", entrants.iter().map(|entrant| &entrant.dataset));
    with_measures(table, &entrants.iter().map(|entrant| vec![entrant]).collect::<Vec<_>>())
}

/// One row for each group of data sets and learner. Learners are ranked by AUPR or, without a gold standard, by
/// held-out density within each task.
pub fn leaderboard(entrants: &[Entrant]) -> Table {
    let mut rows: Vec<Vec<&Entrant>> = Vec::new();
    for entrant in entrants {
        match rows.iter_mut().find(|row| (&row[0].group, &row[0].learner) == (&entrant.group, &entrant.learner)) {
            Some(row) => row.push(entrant),
            None => rows.push(vec![entrant]),
        }
    }
    // The contest that a row takes part in, and its merit there.
    let standing = |row: &[&Entrant]| {
        let group = entrants.iter().position(|entrant| entrant.group == row[0].group);
        let contests = ["aupr", "forecast_density_gain", "from_regulators_density_gain"];
        let merit =
            |name: &str| over_seeds(row, MEASURES.iter().find(|measure| measure.0 == name)?.1).map(|spread| spread.0);
        let entered = contests.iter().enumerate().find_map(|(contest, name)| Some((contest, merit(name)?)));
        let entered = entered.filter(|_| row.iter().all(|entrant| !entrant.records.is_empty()));
        ((group, entered.map_or(contests.len(), |entered| entered.0)), entered.map(|entered| entered.1))
    };
    rows.sort_by(|a, b| {
        let (a, b) = (standing(a), standing(b));
        a.0.cmp(&b.0).then(b.1.unwrap_or(0.0).total_cmp(&a.1.unwrap_or(0.0)))
    });
    let contests = rows.chunk_by(|a, b| standing(a).0 == standing(b).0);
    let ranks = contests
        .flat_map(|contest| contest.iter().zip(1..).map(|(row, rank)| standing(row).1.map(|_| f64::from(rank))));
    let table = Table::new("leaderboard").text("group", rows.iter().map(|row| &row[0].group)).numbers("rank", ranks);
    with_measures(table.numbers("datasets", rows.iter().map(|row| row.len() as f64)), &rows)
}

fn with_measures(table: Table, rows: &[Vec<&Entrant>]) -> Table {
    let statuses: Vec<_> = rows
        .iter()
        .map(|row| &row.iter().find(|entrant| entrant.status.0 != "done").unwrap_or(&row[0]).status)
        .collect();
    let mut table = table
        .text("learner", rows.iter().map(|row| &row[0].learner))
        .text("kind", rows.iter().map(|row| row[0].kind))
        .text("status", statuses.iter().map(|status| status.0))
        .numbers("seeds", rows.iter().map(|row| row[0].records.len() as f64));
    for (name, measure, has_spread) in MEASURES {
        let cells: Vec<Option<(f64, Option<f64>)>> = rows.iter().map(|row| over_seeds(row, measure)).collect();
        table = table.numbers(name, cells.iter().map(|cell| cell.map(|cell| cell.0)));
        if has_spread {
            table = table.numbers(&format!("{name}_sd"), cells.iter().map(|cell| cell.and_then(|cell| cell.1)));
        }
    }
    table
        .numbers("agreement", rows.iter().map(|row| mean(row.iter().filter_map(|entrant| entrant.agreement))))
        .text("note", statuses.iter().map(|status| &status.1))
}

/// The mean over data sets, and how that mean spreads over seeds.
fn over_seeds(entrants: &[&Entrant], measure: Measure) -> Option<(f64, Option<f64>)> {
    let seeds = entrants.iter().map(|entrant| entrant.records.len()).max()?;
    let by_seed: Vec<f64> = (0..seeds)
        .filter_map(|seed| mean(entrants.iter().filter_map(|entrant| measure(entrant.records.get(seed)?))))
        .collect();
    (!by_seed.is_empty()).then(|| mean_and_sd(&by_seed))
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.collect();
    (!values.is_empty()).then(|| mean_and_sd(&values).0)
}
