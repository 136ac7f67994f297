//! Makes one sample, or one series, of several.

use crate::{Measurements, Unit};

impl Measurements {
    /// The first unit of each group, with the mean of the group's values, or their sum if they `are_counts`. The units
    /// of a group have the same times. Samples that are `left_out` do not count, and may leave a time point missing.
    pub(crate) fn merged(&self, groups: &[Vec<Unit>], left_out: impl Fn(usize) -> bool, are_counts: bool) -> Self {
        let design = self.design();
        let at_each_time = |group: &Vec<Unit>| {
            let at = |point: usize| group.iter().map(move |unit| design.samples_of(unit)[point]);
            let usable = |point: usize| at(point).filter(|&sample| !left_out(sample)).collect::<Vec<_>>();
            (0..design.samples_of(&group[0]).len()).map(usable).collect::<Vec<_>>()
        };
        let members: Vec<Vec<usize>> = groups.iter().flat_map(at_each_time).collect();
        let merge = |row: &[f64]| members.iter().map(|members| combined(row, members, are_counts)).collect::<Vec<_>>();

        let firsts: Vec<Unit> = groups.iter().map(|group| group[0]).collect();
        Self {
            expression: self
                .expression
                .alike(self.genes().to_vec(), members.len(), |gene| merge(&self.expression.row(gene))),
            context: self.context.select(&self.select_units(&firsts)),
            targets: self.targets.clone(),
            totals: self.totals.as_deref().map(merge),
        }
    }
}

/// Missing only where every member is. A sum stays a whole number, and makes up for members that are missing.
fn combined(row: &[f64], members: &[usize], are_counts: bool) -> f64 {
    let present = || members.iter().map(|&sample| row[sample]).filter(|value| !value.is_nan());
    let mean = present().sum::<f64>() / present().count() as f64;
    if are_counts { (mean * members.len() as f64).round() } else { mean }
}
