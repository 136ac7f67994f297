//! A job's folder.

use std::path::Path;

use grn_core::enrichment::{Enriched, enrichment};
use grn_core::{Dataset, Fit, Observer, Pathway};
use grn_io::saved::{EDGES_FILE, MODEL_FILE, REPORT_FILE};
use grn_io::write::Folder;
use grn_report::Report;

use crate::{Error, Fitted, JobRecord, RECORD, Result};

/// Claims the folder of a job that reads these files. Do this before long work.
pub fn claim(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Folder> {
    Ok(Folder::open(path, RECORD, &[EDGES_FILE, MODEL_FILE, REPORT_FILE])?.sparing(inputs)?)
}

/// Writes a job's files, unless the user has asked to stop.
pub fn save(fitted: &Fitted, record: &JobRecord, mut folder: Folder, observer: &dyn Observer) -> Result<()> {
    let (Fitted { data, fit, preparation, activity_model, digest, .. }, about) = (fitted, &record.about());
    fitted.as_result().write(about, &mut folder)?;
    fitted.activities.iter().try_for_each(|activities| activities.write(&mut folder))?;
    let report = Report {
        about,
        provenance: &record.provenance(),
        left_out: &preparation.left_out,
        data,
        fit,
        predictor: fit.predictor.as_deref(),
        signatures: activity_model.as_ref().map(|model| &model.signatures),
        digest: digest.as_ref(),
        sets: data.pathways(),
        enrichment: None,
    };
    write_report(&mut folder, report)?;
    if observer.interrupted() {
        return Err(Error::Interrupted);
    }
    Ok(folder.commit(record)?)
}

/// Stages the report, with the enrichment of any modules in its sets.
pub fn write_report(folder: &mut Folder, report: Report) -> Result<()> {
    let enrichment = enrichment_in(report.sets, report.fit, report.data);
    enrichment.iter().try_for_each(|rows| folder.write_table(&Enriched::table(rows)))?;
    let page = Report { enrichment: enrichment.as_deref(), ..report }.html();
    Ok(folder.write(REPORT_FILE, |out| out.write_all(page.as_bytes()))?)
}

/// None unless there are both modules and sets.
pub fn enrichment_in(sets: &[Pathway], fit: &Fit, data: &Dataset) -> Option<Vec<Enriched>> {
    fit.modules.as_ref().filter(|_| !sets.is_empty()).map(|modules| enrichment(modules, sets, data.genes().len()))
}
