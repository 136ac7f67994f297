use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::statistic::raw_activities;
use super::values::Values;
use super::{Activities, of_cells};
use crate::prepare::{Batches, NewData, Preparation, Screened, Transformed};
use crate::stats::Scale;
use crate::{Block, FEWEST_TARGETS, FitError, Measurements, Profiles, Signatures};

/// All that it takes to give new samples their activities. It is saved with the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActivityModel {
    /// The sets, among the genes that were kept.
    pub signatures: Signatures,
    /// Of each set's statistic in the training samples.
    scales: Vec<Scale>,
    batches: Option<Batches>,
}

/// Samples as they were read, and where they have the genes that signatures refer to.
pub struct Readout<'a> {
    data: &'a Measurements,
    rows: Vec<Option<usize>>,
    means: Vec<f64>,
    /// The factor on each gene, which is 1 unless it is rescaled.
    stretches: Vec<f64>,
    transform: Transformed,
}

impl<'a> Readout<'a> {
    /// The genes of a fit, in these data.
    pub fn prepared(new: &NewData<'a>, preparation: &Preparation) -> Self {
        let (transform, scales) = preparation.units_of(new);
        let stretches: Vec<f64> =
            preparation.scales.iter().zip(scales).map(|(trained, own)| trained.sd / own.sd).collect();
        let means = scales.iter().zip(&stretches).map(|(scale, stretch)| scale.mean * stretch).collect();
        Self { data: new.data, rows: new.rows.clone(), means, stretches, transform }
    }

    /// The genes that pass the filters.
    pub fn screened(data: &'a Measurements, screened: &Screened) -> Self {
        let rows = screened.kept.iter().copied().map(Some).collect();
        Self {
            data,
            rows,
            means: screened.scales.iter().map(|scale| scale.mean).collect(),
            stretches: vec![1.0; screened.kept.len()],
            transform: screened.transform,
        }
    }

    pub(super) fn measure(&self, signatures: &Signatures) -> Result<Activities, FitError> {
        let (values, factors) = (self.data.expression(), self.transform.factors(self.data));
        let values = if let Some(cells) = self.data.streamed() {
            let transform = |block: &mut Block| self.transform.apply_to_block(block, &factors);
            Values::Shelved(of_cells::raw_activities(
                signatures,
                cells,
                (&self.rows, &self.means, &self.stretches),
                &transform,
            )?)
        } else {
            Values::Held(raw_activities(signatures, &self.means, values.samples(), &|gene| {
                let mut entries = values.entries(self.rows[gene]?);
                self.transform.apply_to_entries(&mut entries, &factors);
                entries.values.iter_mut().for_each(|value| *value *= self.stretches[gene]);
                Some(entries)
            }))
        };
        Ok(Activities { values, samples: self.data.design().samples().to_vec() })
    }
}

impl ActivityModel {
    /// Measures the training samples. Activities are centred within each group of the column `batch`.
    pub fn learn(
        signatures: Signatures,
        readout: &Readout,
        batch: Option<&str>,
    ) -> Result<(Self, Activities), FitError> {
        let mut activities = readout.measure(&signatures)?;
        let learnt = activities.values.change(|_, rows| {
            let batches = batch.map(|column| Batches::learn(column, rows, readout.data.design())).transpose()?;
            let scales: Vec<Scale> = (0..rows.len()).into_par_iter().map(|set| Scale::of(rows.row(set))).collect();
            standardise(rows, &scales);
            Ok::<_, FitError>((batches, scales))
        })?;
        let mut model = Self { signatures, scales: Vec::new(), batches: None };
        for band in learnt {
            let (batches, scales) = band?;
            model.scales.extend(scales);
            match (&mut model.batches, batches) {
                (Some(earlier), Some(more)) => earlier.extend(more),
                (none, first) => *none = first,
            }
        }
        Ok((model, activities))
    }

    /// Measures new samples, on the scale of the training samples. A set is left out if they have few of its genes.
    pub fn apply(&self, readout: &Readout) -> Result<Activities, FitError> {
        let mut members = self.signatures.sets.iter().flat_map(|set| &set.members);
        let has_scales = self.scales.len() == self.signatures.sets.len() && self.scales.iter().all(|own| own.sd > 0.0);
        if !has_scales || members.any(|member| member.0 >= readout.rows.len()) {
            return Err(FitError::DamagedModel("its regulons do not match its genes".into()));
        }
        readout.transform.check_new(readout.data.expression())?;
        let is_measured = |&set: &usize| {
            let members = &self.signatures.sets[set].members;
            let present = members.iter().filter(|member| readout.rows[member.0].is_some()).count();
            present >= FEWEST_TARGETS || 2 * present > members.len()
        };
        let kept: Vec<usize> = (0..self.scales.len()).filter(is_measured).collect();
        let sets = kept.iter().map(|&set| self.signatures.sets[set].clone()).collect();
        let mut activities = readout.measure(&Signatures { sets, statistic: self.signatures.statistic })?;
        activities.values.change(|band, rows| {
            let scales: Vec<Scale> = kept[band.clone()].iter().map(|&set| self.scales[set]).collect();
            if let Some(batches) = &self.batches {
                batches.select(&kept[band]).apply(rows, readout.data.design(), &scales);
            }
            standardise(rows, &scales);
        })?;
        Ok(activities)
    }
}

fn standardise(rows: &mut Profiles, scales: &[Scale]) {
    for (set, scale) in scales.iter().enumerate() {
        rows.row_mut(set).iter_mut().for_each(|value| *value = scale.standardise(*value));
    }
}
