//! Reports from what a finished run has saved.

use std::path::Path;

use grn_io::memory::Source;
use grn_io::read::gene_sets;
use grn_io::saved::{FIT_FILE, Model, REPORT_FILE, SavedJob, VALUES_FILE};
use grn_io::write::Folder;
use grn_report::{REPORTED_EDGES, Report};

use crate::job::files::write_report;
use crate::study::record::{SUMMARY, SummaryRecord};
use crate::{Engine, JobRecord, RECORD, Result};

impl Engine {
    /// Draws the report in a job's folder again, or every report in a run's. Modules are tested for enrichment in
    /// `sets`, or else in the data set's pathways.
    pub fn redraw(&self, path: &Path, sets: Option<&Source>) -> Result<()> {
        self.work(|| self.redraw_all(path, sets))
    }

    fn redraw_all(&self, path: &Path, sets: Option<&Source>) -> Result<()> {
        let Some(SummaryRecord { jobs, comparison, .. }) = Folder::details(path, SUMMARY) else {
            return self.redraw_job(path, None, sets);
        };
        let is_inside =
            |job: &&String| Path::new(job).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        for job in jobs.iter().filter(is_inside).filter(|job| path.join(job).join(RECORD).exists()) {
            self.redraw_job(&path.join(job), Some(job), sets)?;
        }
        let mut folder = Folder::open(path, SUMMARY, &[REPORT_FILE])?;
        comparison.write_report(&mut folder)?;
        Ok(folder.amend()?)
    }

    /// `job` is its folder within that of a run.
    fn redraw_job(&self, path: &Path, job: Option<&String>, sets: Option<&Source>) -> Result<()> {
        Folder::check_intact(path, RECORD, &[FIT_FILE, VALUES_FILE])?;
        let (saved, kept) =
            rayon::join(|| SavedJob::load(path, REPORTED_EDGES), || Model::without_predictor(path).ok());
        let SavedJob { about, data, fit, digest } = saved?;
        let record: JobRecord = Folder::details(path, RECORD).unwrap_or_default();
        let record = JobRecord { job: job.cloned().or(record.job), ..record };
        let mut notices = Vec::new();
        let given = sets.map(|sets| gene_sets(sets, data.genes(), data.context(), &mut notices)).transpose()?;
        notices.into_iter().for_each(|notice| self.observer.notice(notice));
        // A plug-in's model may not load in this program, and the report can do without it.
        let model = (!data.series().is_empty()).then(|| Model::load(path, &self.registry).ok()).flatten();
        let mut folder = Folder::open(path, RECORD, &[REPORT_FILE])?;
        let report = Report {
            about: &about,
            provenance: &record.provenance(),
            left_out: kept.as_ref().map_or(&[], |kept| &kept.preparation.left_out),
            data: &data,
            fit: &fit,
            predictor: model.as_ref().and_then(|model| model.predictor.as_deref()),
            signatures: kept.as_ref().and_then(|kept| Some(&kept.activities.as_ref()?.signatures)),
            digest: digest.as_ref(),
            sets: given.as_deref().unwrap_or(data.pathways()),
            enrichment: None,
        };
        write_report(&mut folder, report)?;
        Ok(folder.amend()?)
    }
}
