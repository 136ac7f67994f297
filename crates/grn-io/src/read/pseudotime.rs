//! Cells along a trajectory, binned into time points.

use grn_core::Cohort;
use grn_core::stats::median;
use grn_core::text::shorten;

use super::sheet::Sheet;
use super::words::key;
use crate::Result;
use grn_core::names::groups;

/// One cohort for each pseudotime column, or for each value of a `branch` or `lineage` column beside the only one.
/// Bins have equal numbers of cells, by default about as many as there are bins.
pub(super) fn cohorts(sheet: &Sheet, bins: Option<usize>) -> Result<Vec<Cohort>> {
    let columns: Vec<_> = sheet.columns.iter().filter(|column| key(&column.name).contains("pseudotime")).collect();
    let branches = sheet.named("branch").or(sheet.named("lineage")).filter(|_| columns.len() == 1);
    let mut cohorts = Vec::new();
    for column in columns {
        let mut cells = Vec::new();
        // A cell that the trajectory does not reach has no time, or an infinite one.
        for (row, label) in column.labels.iter().enumerate().filter(|(_, label)| !label.eq_ignore_ascii_case("inf")) {
            let time = sheet.decimal.parse(label.as_bytes()).map_err(|problem| {
                sheet.error(row, format!("`{}` in column `{}` {problem}", shorten(label), column.name))
            })?;
            cells.extend((!time.is_nan()).then_some((row, time)));
        }
        let name = |row: usize| branches.map_or(&column.name, |branches| &branches.labels[row]);
        for branch in groups(cells.iter().map(|cell| name(cell.0))) {
            let members: Vec<(usize, f64)> = branch.iter().map(|&cell| cells[cell]).collect();
            let bins = bins.unwrap_or(members.len().isqrt().clamp(4, 50));
            cohorts.push(Cohort { name: name(members[0].0).clone(), members: binned(members, bins) });
        }
    }
    cohorts.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cohorts)
}

/// Gives each cell the median time of its bin. Cells with one time share a bin, whatever their order in the file.
fn binned(mut cells: Vec<(usize, f64)>, bins: usize) -> Vec<(usize, f64)> {
    cells.sort_by(|a, b| a.1.total_cmp(&b.1));
    let bin = |time: f64| cells.partition_point(|cell| cell.1 < time) * bins.min(cells.len()) / cells.len();
    let timed = |members: &[(usize, f64)]| {
        let time = median(members.iter().map(|cell| cell.1));
        members.iter().map(|cell| (cell.0, time)).collect::<Vec<_>>()
    };
    cells.chunk_by(|a, b| bin(a.1) == bin(b.1)).flat_map(timed).collect()
}
