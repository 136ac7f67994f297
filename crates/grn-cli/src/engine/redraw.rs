//! Reports from what a finished run has saved.

use std::path::Path;

use grn_io::model::Model;
use grn_io::report::{Comparison, REPORT_FILE, REPORTED_EDGES};
use grn_io::saved::SavedJob;
use grn_io::write::{Folder, write_report};
use serde::{Deserialize, Serialize};

use super::Engine;
use super::job::RECORD;
use crate::Result;

/// The name of the record in a run's folder.
pub(super) const SUMMARY: &str = "summary.json";

/// Its content.
#[derive(Serialize, Deserialize)]
pub(super) struct SummaryRecord {
    pub version: String,
    pub jobs: Vec<String>,
    pub comparison: Comparison,
}

impl Engine {
    /// Draws the report in a job's folder again, or every report in a run's. `gene_sets` is a GMT for enrichment.
    pub fn redraw(&self, path: &Path, gene_sets: Option<&Path>) -> Result<()> {
        let Some(SummaryRecord { jobs, comparison, .. }) = Folder::details(path, SUMMARY) else {
            return self.redraw_job(path, gene_sets);
        };
        let is_inside =
            |job: &&String| Path::new(job).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        for job in jobs.iter().filter(is_inside).map(|job| path.join(job)).filter(|job| job.join(RECORD).exists()) {
            self.redraw_job(&job, gene_sets)?;
        }
        let mut folder = Folder::open(path, SUMMARY, &[REPORT_FILE])?;
        folder.write(REPORT_FILE, |out| out.write_all(comparison.html().as_bytes()))?;
        Ok(folder.amend()?)
    }

    fn redraw_job(&self, path: &Path, gene_sets: Option<&Path>) -> Result<()> {
        Folder::check_intact(path, RECORD, &["fit.json", "prepared.f32", "edges.tsv"])?;
        let SavedJob { about, data, fit } = SavedJob::load(path, REPORTED_EDGES)?;
        let mut notices = Vec::new();
        let given = gene_sets.map(|sets| grn_io::read::gene_sets(sets, &data, &mut notices)).transpose()?;
        notices.into_iter().for_each(|notice| self.observer.notice(notice));
        // A plug-in's model may not load in this program, and the report can do without it.
        let model = (!data.series.is_empty()).then(|| Model::load(path, &self.registry).ok()).flatten();
        let mut folder = Folder::open(path, RECORD, &[REPORT_FILE])?;
        write_report(
            &mut folder,
            &about,
            &data,
            &fit,
            model.as_ref().map(|model| &*model.predictor),
            given.as_deref().unwrap_or(&data.pathways),
        )?;
        Ok(folder.amend()?)
    }
}
