//! Cells along a trajectory, binned into time points.

use grn_core::names::groups;
use grn_core::stats::median;
use grn_core::text::{examples, shorten};
use grn_core::{Annotation, Cohort};

use super::Courses;
use crate::Result;
use crate::read::sheet::Sheet;
use crate::read::words::key;

/// A row of the sheet, and its pseudotime.
type Placed = (usize, f64);

/// Whether a column has a pseudotime, by its name.
pub(super) fn is_pseudotime(column: &Annotation) -> bool {
    key(&column.name).contains("pseudotime")
}

/// One cohort for each of `columns`, or for each value of a `branch` or `lineage` column beside the only one. Columns that
/// place the same cells are orderings of one trajectory, of which the first is taken.
/// Bins have equal numbers of cells, by default about as many as there are bins.
pub(super) fn courses(sheet: &Sheet, columns: &[&Annotation], bins: Option<usize>) -> Result<Courses> {
    let placed = columns.iter().map(|column| cells(sheet, column)).collect::<Result<Vec<_>>>()?;
    let trajectories = groups(placed.iter().map(|cells| cells.iter().map(|cell| cell.0).collect::<Vec<_>>()));
    let branches = sheet.named("branch").or(sheet.named("lineage")).filter(|_| trajectories.len() == 1);
    let mut courses = Courses::default();
    for orderings in &trajectories {
        let (column, cells) = (columns[orderings[0]], &placed[orderings[0]]);
        if orderings.len() > 1 {
            let others = examples(orderings[1..].iter().map(|&other| &columns[other].name));
            let taken = shorten(&column.name);
            courses.notices.push(format!("ordered the cells by `{taken}`, and not by {others}; `time` changes that"));
        }
        let name = |row: usize| branches.map_or(&column.name, |branches| &branches.labels[row]);
        for branch in groups(cells.iter().map(|cell| name(cell.0))) {
            let members: Vec<Placed> = branch.iter().map(|&cell| cells[cell]).collect();
            let bins = bins.unwrap_or(members.len().isqrt().clamp(4, 50));
            courses.cohorts.push(Cohort { name: name(members[0].0).clone(), members: binned(members, bins) });
        }
    }
    courses.cohorts.sort_by(|a, b| a.name.cmp(&b.name));
    courses.columns = columns.iter().copied().chain(branches).map(|column| column.name.clone()).collect();
    Ok(courses)
}

/// A cell that the trajectory does not reach has no time, or an infinite one.
fn cells(sheet: &Sheet, column: &Annotation) -> Result<Vec<Placed>> {
    let mut cells = Vec::new();
    for (row, label) in column.labels.iter().enumerate().filter(|(_, label)| !label.eq_ignore_ascii_case("inf")) {
        let refuse = |problem| sheet.error(row, format!("`{}` in column `{}` {problem}", shorten(label), column.name));
        let time = sheet.decimal.parse(label.as_bytes()).map_err(refuse)?;
        cells.extend((!time.is_nan()).then_some((row, time)));
    }
    Ok(cells)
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
