//! Checks of samples. A learner takes the number of samples for the amount of evidence, so copies must count once,
//! and one wild sample makes any two genes correlate.

mod cells;
mod duplicates;
mod probe;
#[cfg(test)]
mod tests;
mod wild;

use probe::Probe;
use wild::Fault;

use super::{PrepareConfig, Transformed};
use crate::text::{count, examples};
use crate::{Design, Measurements, Run, Table, Unit};

/// What becomes of a sample.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Kept,
    /// It is merged with its copies, under the name of this one of them.
    Merged(usize),
    LeftOut(Fault),
}

/// What is to become of each sample of a data set.
pub struct SampleChecks {
    /// The table `sample_checks`, with a row for each sample as it was read.
    pub table: Table,
    verdicts: Vec<Verdict>,
    groups: Vec<Vec<Unit>>,
    are_counts: bool,
}

impl SampleChecks {
    /// The `data` that were checked, without wild or empty samples, and with copies merged.
    pub fn apply(&self, data: Measurements) -> Measurements {
        if self.verdicts.iter().all(|&verdict| verdict == Verdict::Kept) {
            return data;
        }
        let is_left_out = |sample: usize| matches!(self.verdicts[sample], Verdict::LeftOut(_));
        data.merged(&self.groups, is_left_out, self.are_counts)
    }
}

impl PrepareConfig {
    /// Finds wild and empty samples, and near-duplicates, and names them. Call it once, on all samples, so that no fold
    /// holds out the copy of a sample that it is fitted to.
    pub fn check_samples(&self, data: &Measurements, run: &Run) -> SampleChecks {
        // Values that cannot take the transform are refused when they are prepared.
        let transform = self.transform.learn(data).unwrap_or_default();
        let (verdicts, groups) = self.judge_samples(data, transform);
        announce(&verdicts, data.design(), run);
        let table = tabulate(&verdicts, data.design(), transform);
        SampleChecks { table, verdicts, groups, are_counts: matches!(transform, Transformed::Counts { .. }) }
    }

    /// The verdict on each sample, and the units that remain, each with its copies.
    fn judge_samples(&self, data: &Measurements, transform: Transformed) -> (Vec<Verdict>, Vec<Vec<Unit>>) {
        let design = data.design();
        let mut verdicts = vec![Verdict::Kept; design.samples().len()];
        let faint = cells::faint(data, self.min_genes.or((!self.drop_wild_samples).then_some(0)));
        faint.iter().for_each(|&sample| verdicts[sample] = Verdict::LeftOut(Fault::Faint));
        if !self.drop_wild_samples && !self.merge_duplicates && faint.is_empty() {
            return (verdicts, Vec::new());
        }
        // Among many cells, one wild one drowns in its pool.
        let mut probe = data.streamed().is_none().then(|| Probe::new(data, transform));
        if let Some(probe) = &mut probe {
            faint.iter().for_each(|&sample| probe.forget(sample));
            for (sample, fault) in if self.drop_wild_samples { wild::find(data, probe) } else { Vec::new() } {
                verdicts[sample] = Verdict::LeftOut(fault);
                probe.forget(sample);
            }
        }
        let mut units = data.canonical_units(probe.as_ref().map_or(&[], |probe| &probe.genes));
        units.retain(|unit| design.samples_of(unit).iter().any(|&sample| verdicts[sample] == Verdict::Kept));
        let mut groups = match (&probe, data.streamed()) {
            (Some(probe), _) if self.merge_duplicates => {
                duplicates::group(&units, probe, design, self.batch.as_deref())
            }
            (_, Some(streamed)) if self.merge_duplicates => cells::copies(&units, streamed, design),
            _ => units.into_iter().map(|unit| vec![unit]).collect(),
        };
        for group in groups.iter_mut().filter(|group| group.len() > 1) {
            group.sort_by_key(|unit| &design.samples()[design.samples_of(unit)[0]]);
            let pairs = group.iter().flat_map(|unit| design.samples_of(unit).iter().zip(design.samples_of(&group[0])));
            for (&sample, &first) in pairs {
                if verdicts[sample] == Verdict::Kept {
                    verdicts[sample] = Verdict::Merged(first);
                }
            }
        }
        // Results that have a column for each sample follow the order of the file.
        groups.sort_by_key(|group| design.samples_of(&group[0])[0]);
        (verdicts, groups)
    }
}

fn announce(verdicts: &[Verdict], design: &Design, run: &Run) {
    let judged = || design.samples().iter().zip(verdicts);
    for fault in [Fault::Empty, Fault::Faint, Fault::Wild] {
        let names: Vec<&String> =
            judged().filter(|(_, verdict)| **verdict == Verdict::LeftOut(fault)).map(|(name, _)| name).collect();
        if !names.is_empty() {
            let samples = count(names.len(), fault.noun());
            run.notice(format!("left out {samples}: {}; `{}` changes that", examples(names), fault.setting()));
        }
    }
    let merged: Vec<&String> =
        judged().filter(|(_, verdict)| matches!(verdict, Verdict::Merged(_))).map(|(name, _)| name).collect();
    if !merged.is_empty() {
        let left = (0..verdicts.len()).filter(|&sample| verdicts[sample] == Verdict::Merged(sample)).count();
        run.notice(format!(
            "merged {} into {left}, as duplicates or technical replicates: {}; `merge_duplicates` changes that",
            count(merged.len(), "sample"),
            examples(merged)
        ));
    }
}

fn tabulate(verdicts: &[Verdict], design: &Design, transform: Transformed) -> Table {
    let (names, places) = (design.samples(), design.places_in_time());
    let describe = |(sample, verdict): (usize, &Verdict)| match *verdict {
        Verdict::Kept => ["kept", names[sample].as_str(), ""],
        Verdict::Merged(first) => ["merged", &names[first], "a duplicate or a technical replicate"],
        Verdict::LeftOut(fault) => ["left out", "", fault.reason()],
    };
    let cells: Vec<[&str; 3]> = verdicts.iter().enumerate().map(describe).collect();
    let scale = match transform {
        Transformed::None => "as read",
        Transformed::Log => "logged",
        Transformed::Counts { .. } => "normalised and logged",
    };
    Table::new("sample_checks")
        .text("sample", names)
        .text("series", places.iter().map(|place| place.map_or("", |(series, _)| series)))
        .numbers("time", places.iter().map(|place| place.map(|(_, time)| time)))
        .text("action", cells.iter().map(|cells| cells[0]))
        .text("used_as", cells.iter().map(|cells| cells[1]))
        .text("reason", cells.iter().map(|cells| cells[2]))
        .text("values", names.iter().map(|_| scale))
}
