//! Which values of a ranking are the best.

use grn_core::Sign;
use grn_core::stats::range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Meaning, Pairs};

/// Which values of a ranking are the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    /// `low` under a header such as `rank`, `pvalue` or `log_p`; `size` for values of both signs; else `high`.
    #[default]
    Auto,
    /// The highest.
    High,
    /// The lowest.
    Low,
    /// The farthest from zero. A value below zero is a repression.
    Size,
}

impl Pairs {
    /// Puts the best first, and makes each value a score. The order of the rows decides nothing.
    pub fn rank(&mut self, ranking: Ranking) {
        let (lowest, highest) = range(self.rows.iter().map(|row| row.value).chain([0.0])).unwrap_or_default();
        let ranking = match ranking {
            Ranking::Auto if self.meaning == Meaning::LessIsBetter => Ranking::Low,
            Ranking::Auto if lowest < 0.0 && highest > 0.0 => {
                self.notices
                    .push("the scores have both signs, and were ranked by their size; `ranking` changes that".into());
                Ranking::Size
            }
            Ranking::Auto if lowest < 0.0 => {
                let remedy = "If the lowest are the best, as for log p-values, set `ranking` to low";
                self.notices.push(format!("no score is above zero, and the highest were ranked first. {remedy}"));
                Ranking::High
            }
            given => given,
        };
        for row in &mut self.rows {
            match ranking {
                // Subtracting would make ties of the smallest p-values.
                Ranking::Low if lowest >= 0.0 && highest <= 1.0 => {
                    row.value = 0.0 - row.value.max(f64::MIN_POSITIVE).log10()
                }
                Ranking::Low => row.value = highest - row.value,
                Ranking::Size => (row.sign, row.value) = (Sign::of(row.value), row.value.abs()),
                Ranking::High | Ranking::Auto => row.value -= lowest,
            }
        }
        self.rows.sort_by(|a, b| b.value.total_cmp(&a.value));
    }
}
