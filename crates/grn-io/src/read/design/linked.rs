//! Inferelator's sheet, in which each sample names the one before it (`prevCol`) and the time since (`del.t`).

use grn_core::Series;
use grn_core::text::shorten;

use crate::Result;
use crate::read::sheet::Sheet;
use crate::read::text::is_missing;
use grn_core::names::NameIndex;

/// The columns that describe the series.
pub(super) const COLUMNS: [&str; 4] = ["prevCol", "del.t", "isTs", "is1stLast"];

/// The series of a sheet that has been joined to `samples`; none if it is of another kind.
pub(super) fn series(sheet: &Sheet, samples: &[String]) -> Result<Vec<Series>> {
    let (Some(previous), Some(steps)) = (sheet.named("prevCol"), sheet.named("del.t")) else { return Ok(Vec::new()) };
    if samples.len() != previous.labels.len() {
        return Err(sheet.error(0, "`prevCol` needs samples with names"));
    }
    let index = NameIndex::new(samples);
    let (mut next, mut follows) = (vec![None; samples.len()], vec![false; samples.len()]);
    for (sample, name) in previous.labels.iter().enumerate().filter(|(_, name)| !is_missing(name.as_bytes())) {
        // Where the data lack the earlier sample, or a series forks, a new series starts.
        let Some(earlier) = index.find(name).filter(|&earlier| next[earlier].is_none()) else { continue };
        let step = sheet.decimal.parse(steps.labels[sample].as_bytes()).ok().filter(|step| *step > 0.0);
        let problem =
            || format!("`del.t` is `{}`. It must be the time since `prevCol`, above 0", shorten(&steps.labels[sample]));
        (next[earlier], follows[sample]) = (Some((sample, step.ok_or_else(|| sheet.error(sample, problem()))?)), true);
    }
    let chain = |first: usize| {
        let points = std::iter::successors(Some((first, 0.0)), |&(sample, time)| {
            next[sample].map(|(later, step)| (later, time + step))
        });
        let (members, times) = points.unzip();
        Series { name: samples[first].clone(), samples: members, times }
    };
    let series: Vec<Series> =
        (0..samples.len()).filter(|&sample| !follows[sample] && next[sample].is_some()).map(chain).collect();
    series.iter().flat_map(|series| &series.samples).for_each(|&sample| follows[sample] = false);
    match follows.iter().position(|&unreached| unreached) {
        Some(sample) => {
            Err(sheet.error(sample, "`prevCol` leads in a circle. The first sample of a series needs NA there"))
        }
        None => Ok(series),
    }
}
