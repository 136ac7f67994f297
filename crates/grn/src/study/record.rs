//! What a run keeps in order to draw its report again.

use grn_core::Table;
use grn_core::standing::Standing;
use grn_io::saved::REPORT_FILE;
use grn_io::write::Folder;
use grn_report::{Comparison, Contestant};
use serde::{Deserialize, Serialize};

/// The name of the record in a run's folder.
pub const SUMMARY: &str = "summary.json";

/// Its content.
#[derive(Serialize, Deserialize)]
pub struct SummaryRecord {
    pub version: String,
    pub jobs: Vec<String>,
    pub comparison: StoredComparison,
}

#[derive(Serialize, Deserialize)]
pub struct StoredComparison {
    pub title: String,
    pub leaderboard: Table,
    pub contestants: Vec<Contestant>,
}

impl StoredComparison {
    /// Stages the report of the run.
    pub fn write_report(&self, folder: &mut Folder) -> grn_io::Result<()> {
        let comparison = Comparison {
            title: self.title.clone(),
            leaderboard: Standing::from_leaderboard(&self.leaderboard),
            contestants: self.contestants.clone(),
            report_file: REPORT_FILE,
        };
        folder.write(REPORT_FILE, |out| out.write_all(comparison.html().as_bytes()))
    }
}
