//! Makes one sample, or one series, of several.

use crate::{Measurements, Unit};

impl Measurements {
    /// The first unit of each group, with the mean of the group's values, or their sum if they `are_counts`. The units
    /// of a group have the same times. Samples that are `left_out` do not count, and may leave a time point missing.
    pub(crate) fn merged(&self, groups: &[Vec<Unit>], left_out: impl Fn(usize) -> bool, are_counts: bool) -> Self {
        // A copy of a cell adds nothing to it.
        if self.streamed().is_some() {
            return self.with_units(&groups.iter().map(|group| group[0]).collect::<Vec<_>>());
        }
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
            context: self.context.select(self.genes(), &self.select_units(&firsts)),
            targets: self.targets.clone(),
            totals: self.totals.as_deref().map(merge),
        }
    }
}

/// Missing only where every member is. A sum makes up for missing members by a whole number, so that counts stay counts.
fn combined(row: &[f64], members: &[usize], are_counts: bool) -> f64 {
    let present = || members.iter().map(|&sample| row[sample]).filter(|value| !value.is_nan());
    let (sum, count) = (present().sum::<f64>(), present().count());
    let mean = sum / count as f64;
    if are_counts { sum + (mean * (members.len() - count) as f64).round() } else { mean }
}

#[cfg(test)]
mod tests {
    use super::combined;

    #[test]
    fn fractional_counts_are_not_rounded() {
        let row = [0.25, 1.5, f64::NAN, 3.0, 4.0];
        assert_eq!([&[0][..], &[0, 1], &[2, 3, 4]].map(|members| combined(&row, members, true)), [0.25, 1.75, 11.0]);
        assert!(combined(&row, &[2], true).is_nan() && combined(&row, &[], true).is_nan());
    }
}
