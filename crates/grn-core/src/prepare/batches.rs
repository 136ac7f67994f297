use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::names::groups;
use crate::stats::{Scale, varies};
use crate::text::unknown;
use crate::{Annotation, Design, Entries, FitError, Profiles};

/// How far each gene's mean in each batch lies from its mean over all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batches {
    /// The column of the sample sheet.
    pub column: String,
    /// For each batch, one offset for each gene.
    pub offsets: BTreeMap<String, Vec<f64>>,
}

impl Batches {
    /// Centres `data`, and keeps the offsets.
    pub(crate) fn learn(column: &str, data: &mut Profiles, design: &Design) -> Result<Self, FitError> {
        let scales: Vec<Scale> = data.rows().map(Scale::of).collect();
        let members = members(&*find_column(column, design)?).into_iter();
        let offsets = members.map(|(name, samples)| (name, offsets(data, &samples, &scales))).collect();
        let batches = Self { column: column.into(), offsets };
        batches.apply(data, design, &scales);
        Ok(batches)
    }

    /// Centres `data`, and returns what it took off each value. A new batch is centred on the means in `scales`, and
    /// samples without the column stay as they are.
    pub(crate) fn apply(&self, data: &mut Profiles, design: &Design, scales: &[Scale]) -> Profiles {
        let mut taken = Profiles::from_fn(data.names().to_vec(), data.samples(), |_, _| 0.0);
        for (name, samples) in find_column(&self.column, design).iter().flat_map(|column| members(column)) {
            let offsets = self.offsets.get(&name).cloned().unwrap_or_else(|| offsets(data, &samples, scales));
            for (gene, offset) in offsets.into_iter().enumerate().take(taken.len()) {
                samples.iter().for_each(|&sample| taken.row_mut(gene)[sample] = offset);
            }
        }
        data.values_mut().iter_mut().zip(taken.values()).for_each(|(value, offset)| *value -= offset);
        taken
    }

    /// The offsets of the given rows only.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let pick = |offsets: &Vec<f64>| rows.iter().filter_map(|&row| offsets.get(row).copied()).collect();
        Self {
            column: self.column.clone(),
            offsets: self.offsets.iter().map(|(name, all)| (name.clone(), pick(all))).collect(),
        }
    }

    /// Adds the offsets of further rows in the same batches.
    pub(crate) fn extend(&mut self, more: Self) {
        self.offsets.values_mut().zip(more.offsets.into_values()).for_each(|(offsets, more)| offsets.extend(more));
    }
}

/// Tells whether anything is left of a gene once it is centred.
pub(super) struct Centring {
    /// The group of each sample. Those that are alone in their batch stay as they are, and so form one group.
    group_of: Vec<usize>,
    sizes: Vec<usize>,
}

impl Centring {
    pub fn new(column: &str, design: &Design) -> Result<Self, FitError> {
        let (mut groups, lone): (Vec<_>, Vec<_>) =
            members(&*find_column(column, design)?).into_values().partition(|samples| samples.len() > 1);
        groups.push(lone.concat());
        let mut group_of = vec![0; design.samples().len()];
        for (group, samples) in groups.iter().enumerate() {
            samples.iter().for_each(|&sample| group_of[sample] = group);
        }
        Ok(Self { group_of, sizes: groups.iter().map(Vec::len).collect() })
    }

    pub fn leaves_variation(&self, gene: &Entries) -> bool {
        let (mut firsts, mut zeros) = (vec![f64::NAN; self.sizes.len()], self.sizes.clone());
        for (&sample, &value) in gene.samples.iter().zip(&gene.values) {
            let group = self.group_of[sample as usize];
            zeros[group] -= 1;
            if varies(&[firsts[group], value]) {
                return true;
            } else if !value.is_nan() {
                firsts[group] = value;
            }
        }
        firsts.iter().zip(zeros).any(|(&first, zeros)| zeros > 0 && varies(&[0.0, first]))
    }
}

/// Whether each group of a column has one time or knockout, whose effect centring would then remove.
pub(super) fn decides_treatment(column: &str, design: &Design) -> bool {
    let Some(column) = design.annotation(column) else { return false };
    let (times, knockouts) = (design.places_in_time(), design.knockouts());
    let treatment = |sample: usize| (times[sample].map(|place| place.1.to_bits()), &knockouts[sample]);
    let is_uniform = |samples: &Vec<usize>| samples.iter().all(|&sample| treatment(sample) == treatment(samples[0]));
    let members = groups(&column.labels);
    members.iter().all(is_uniform) && !is_uniform(&members.iter().map(|samples| samples[0]).collect())
}

/// A column, or the combinations of two that are joined by `+`.
pub(super) fn find_column<'a>(name: &str, design: &'a Design) -> Result<Cow<'a, Annotation>, FitError> {
    if let Some((first, second)) = name.rsplit_once('+').filter(|_| design.annotation(name).is_none()) {
        let (first, second) = (find_column(first, design)?, find_column(second, design)?);
        let labels = first.labels.iter().zip(&second.labels).map(|(first, second)| format!("{first}+{second}"));
        return Ok(Cow::Owned(Annotation { name: name.into(), labels: labels.collect() }));
    }
    design.annotation(name).map(Cow::Borrowed).ok_or_else(|| {
        let names: Vec<&str> = design.annotations().iter().map(|column| column.name.as_str()).collect();
        let problem = unknown("column", name, &names);
        FitError::Unsuitable(format!("`batch` and `donor` must be columns of the sample sheet (--samples): {problem}"))
    })
}

fn members(column: &Annotation) -> BTreeMap<String, Vec<usize>> {
    groups(&column.labels).into_iter().map(|samples| (column.labels[samples[0]].clone(), samples)).collect()
}

/// One value cannot tell a batch's offset from its own, so it gives none.
fn offsets(data: &Profiles, samples: &[usize], scales: &[Scale]) -> Vec<f64> {
    let offset = |(row, scale): (&[f64], &Scale)| {
        let values: Vec<f64> = samples.iter().map(|&sample| row[sample]).filter(|value| !value.is_nan()).collect();
        if values.len() > 1 { Scale::of(&values).mean - scale.mean } else { 0.0 }
    };
    data.rows().zip(scales).map(offset).collect()
}
