use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::stats::Scale;
use crate::text::unknown;
use crate::{Design, FitError, Profiles};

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
        let mut batches = Self { column: column.into(), offsets: BTreeMap::new() };
        batches.offsets = batches
            .members(design)?
            .into_iter()
            .map(|(name, samples)| (name, offsets(data, &samples, &scales)))
            .collect();
        batches.apply(data, design, &scales)?;
        Ok(batches)
    }

    /// Centres `data`, and returns what it took off each value. A new batch is centred on the means in `scales`.
    pub(crate) fn apply(&self, data: &mut Profiles, design: &Design, scales: &[Scale]) -> Result<Profiles, FitError> {
        let mut taken = Profiles::from_fn(data.names().to_vec(), data.samples(), |_, _| 0.0);
        for (name, samples) in self.members(design)? {
            let offsets = self.offsets.get(&name).cloned().unwrap_or_else(|| offsets(data, &samples, scales));
            for (gene, offset) in offsets.into_iter().enumerate().take(taken.len()) {
                samples.iter().for_each(|&sample| taken.row_mut(gene)[sample] = offset);
            }
        }
        data.values_mut().iter_mut().zip(taken.values()).for_each(|(value, offset)| *value -= offset);
        Ok(taken)
    }

    fn members(&self, design: &Design) -> Result<BTreeMap<String, Vec<usize>>, FitError> {
        let column =
            design.annotations().iter().find(|column| column.name.eq_ignore_ascii_case(&self.column)).ok_or_else(
                || {
                    let names: Vec<&str> = design.annotations().iter().map(|column| column.name.as_str()).collect();
                    FitError::Unsuitable(format!(
                        "`batch` must be a column of the sample sheet (--samples): {}",
                        unknown("column", &self.column, &names)
                    ))
                },
            )?;
        let mut members: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        column
            .labels
            .iter()
            .enumerate()
            .for_each(|(sample, label)| members.entry(label.clone()).or_default().push(sample));
        Ok(members)
    }
}

/// One value cannot tell a batch's offset from its own, so it gives none.
fn offsets(data: &Profiles, samples: &[usize], scales: &[Scale]) -> Vec<f64> {
    let offset = |(row, scale): (&[f64], &Scale)| {
        let values: Vec<f64> = samples.iter().map(|&sample| row[sample]).filter(|value| !value.is_nan()).collect();
        if values.len() > 1 { Scale::of(&values).mean - scale.mean } else { 0.0 }
    };
    data.rows().zip(scales).map(offset).collect()
}
