//! The leaderboard as the terminal shows it.

use grn_core::Table;
use grn_core::text::{count, significant};

use crate::summary::aligned;

/// The columns worth showing, each with its heading. One that is empty throughout a group is left out.
const SHOWN: [(&str, &str); 12] = [
    ("aupr", "AUPR"),
    ("auroc", "AUROC"),
    ("early_precision", "early prec."),
    ("random", "random"),
    ("forecast_density_gain", "forecast: gain"),
    ("forecast_r2", "R^2"),
    ("from_regulators_density_gain", "from regulators: gain"),
    ("from_regulators_r2", "R^2"),
    ("agreement", "agreement"),
    ("seconds", "seconds"),
    ("cpu_seconds", "CPU s"),
    ("memory_mb", "MB"),
];

/// One block for each group of data sets. `differences` gives each learner's distance from the leader.
pub fn show(board: &Table, differences: &Table) -> String {
    let rows: Vec<usize> = (0..board.rows()).collect();
    rows.chunk_by(|&a, &b| board.text_at("group", a) == board.text_at("group", b))
        .map(|rows| group(board, differences, rows))
        .collect()
}

fn group(board: &Table, differences: &Table, rows: &[usize]) -> String {
    let name = board.text_at("group", rows[0]);
    let shown: Vec<_> =
        SHOWN.iter().filter(|(key, _)| rows.iter().any(|&row| board.number_at(key, row).is_some())).collect();
    let (fitted, others): (Vec<usize>, Vec<usize>) =
        rows.iter().partition(|&&row| board.number_at("seconds", row).is_some());
    let line = |&row: &usize| {
        let cell = |key: &str| {
            let spelled = |value: f64| {
                if key.ends_with("seconds") || key == "memory_mb" {
                    significant(value.max(0.001), 2)
                } else {
                    format!("{value:.3}")
                }
            };
            let spread = board
                .number_at(&format!("{key}_sd"), row)
                .filter(|_| key != "seconds")
                .map_or(String::new(), |sd| format!(" ±{sd:.3}"));
            board.number_at(key, row).map_or(String::new(), |value| spelled(value) + &spread)
        };
        let start = [
            board.number_at("rank", row).map_or(String::new(), |rank| rank.to_string()),
            board.text_at("learner", row).into(),
        ];
        start.into_iter().chain(shown.iter().map(|(key, _)| cell(key))).collect()
    };
    let header =
        ["", "learner"].into_iter().chain(shown.iter().map(|(_, heading)| *heading)).map(String::from).collect();
    let mut text = match board.number_at("datasets", rows[0]).unwrap_or(1.0) as usize {
        1 => format!("{name}\n"),
        datasets => format!("{name}: the mean of {}\n", count(datasets, "data set")),
    };
    if !fitted.is_empty() {
        text += &aligned(std::iter::once(header).chain(fitted.iter().map(line)).collect());
    }
    for &row in rows.iter().filter(|row| others.contains(row) || board.text_at("status", **row) != "done") {
        text += &format!(
            "  {} {}: {}\n",
            board.text_at("learner", row),
            board.text_at("status", row),
            board.text_at("note", row)
        );
    }
    for pair in fitted.windows(2).filter(|pair| board.number_at("aupr", pair[0]).is_none()) {
        let [better, worse] = [pair[0], pair[1]].map(|row| board.text_at("learner", row));
        let is_pair = |&row: &usize| {
            ["dataset", "learner", "minus"].map(|key| differences.text_at(key, row)) == [name, better, worse]
        };
        let found = (0..differences.rows()).find(is_pair).and_then(|row| {
            Some((differences.number_at("log_density", row)?, differences.number_at("log_density_se", row)?))
        });
        text.extend(found.map(|(mean, error)| {
            format!("  {better} - {worse}: {mean:+.4} in held-out log density per value, standard error {error:.4}\n")
        }));
    }
    text + "\n"
}
