use std::cmp::Ordering;

use crate::{Annotation, Cohort, Dataset, Intervention, Pathway, Prior, Profiles, Series};

/// An independent piece of a data set: what a fold holds out, or a bootstrap draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A whole time series.
    Series(usize),
    /// One steady-state sample.
    Sample(usize),
}

impl Dataset {
    /// Every series, then every steady-state sample.
    pub fn units(&self) -> Vec<Unit> {
        (0..self.series.len()).map(Unit::Series).chain(self.steady_samples().into_iter().map(Unit::Sample)).collect()
    }

    /// The units sorted by their values in `genes`. Names would not do: many files give none, or number by position.
    pub fn canonical_units(&self, genes: &[usize]) -> Vec<Unit> {
        let mut units = self.units();
        units.sort_by(|a, b| {
            let (first, second) = (self.samples_of(a), self.samples_of(b));
            let by_values = || {
                let rows = genes.iter().map(|&gene| self.expression.row(gene));
                let mut orders =
                    rows.flat_map(|row| first.iter().zip(second).map(|(&a, &b)| row[a].total_cmp(&row[b])));
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            };
            second.len().cmp(&first.len()).then_with(by_values)
        });
        units
    }

    /// A copy with every gene, and the given units in the given order. A unit may repeat.
    pub fn with_units(&self, units: &[Unit]) -> Self {
        let all = |rows: &Profiles| (0..rows.len()).collect::<Vec<_>>();
        self.subset(&all(&self.expression), &all(&self.extra_regulators), units)
    }

    /// A copy with the given genes, extra regulators and units, in the given order.
    pub fn subset(&self, genes: &[usize], extra: &[usize], units: &[Unit]) -> Self {
        let (mut samples, mut series) = (Vec::<usize>::new(), Vec::new());
        for unit in units {
            let first = samples.len();
            samples.extend(self.samples_of(unit));
            if let Unit::Series(index) = *unit {
                series.push(Series { samples: (first..samples.len()).collect(), ..self.series[index].clone() });
            }
        }
        let mut new_index = vec![None; self.expression.len() + self.extra_regulators.len()];
        for (new, old) in genes.iter().copied().chain(extra.iter().map(|row| self.expression.len() + row)).enumerate() {
            new_index[old] = Some(new);
        }
        let renumber = |old: &[usize]| {
            let mut new: Vec<usize> = old.iter().filter_map(|&gene| new_index[gene]).collect();
            new.sort_unstable();
            new
        };
        let mut hit = vec![Vec::new(); if self.interventions.is_empty() { 0 } else { self.samples.len() }];
        self.interventions.iter().for_each(|intervention| hit[intervention.sample].push(intervention.gene));
        let hit_in = |(sample, &old): (usize, &usize)| {
            renumber(hit.get(old).map_or(&[], Vec::as_slice)).into_iter().map(move |gene| Intervention { sample, gene })
        };
        let mut places: Vec<Vec<usize>> =
            vec![Vec::new(); if self.cohorts.is_empty() { 0 } else { self.samples.len() }];
        samples
            .iter()
            .enumerate()
            .take_while(|_| !self.cohorts.is_empty())
            .for_each(|(new, &old)| places[old].push(new));
        let cohort = |cohort: &Cohort| Cohort {
            name: cohort.name.clone(),
            members: cohort
                .members
                .iter()
                .flat_map(|&(old, time)| places[old].iter().map(move |&new| (new, time)))
                .collect(),
        };
        let pick = |labels: &[String]| samples.iter().map(|&sample: &usize| labels[sample].clone()).collect();
        Self {
            expression: self.expression.select(genes, &samples),
            samples: pick(&self.samples),
            series,
            time_unit: self.time_unit,
            cohorts: self.cohorts.iter().map(cohort).collect(),
            totals: self.totals.as_ref().map(|totals| samples.iter().map(|&sample| totals[sample]).collect()),
            targets: self.targets.as_deref().map(renumber),
            priors: self
                .priors
                .iter()
                .filter_map(|prior| {
                    Some(Prior { regulator: new_index[prior.regulator]?, target: new_index[prior.target]?, ..*prior })
                })
                .collect(),
            interventions: samples.iter().enumerate().flat_map(hit_in).collect(),
            annotations: self
                .annotations
                .iter()
                .map(|column| Annotation { name: column.name.clone(), labels: pick(&column.labels) })
                .collect(),
            inputs: self.inputs.select_samples(&samples),
            regulators: self.regulators.as_deref().map(renumber),
            extra_regulators: self.extra_regulators.select(extra, &samples),
            pathways: self
                .pathways
                .iter()
                .map(|pathway| Pathway { members: renumber(&pathway.members), ..pathway.clone() })
                .collect(),
        }
    }

    /// A copy whose genes have names only.
    pub fn without_values(&self) -> Self {
        let all: Vec<usize> = (0..self.expression.len()).collect();
        Self {
            expression: self.expression.select(&all, &[]),
            samples: self.samples.clone(),
            series: self.series.clone(),
            time_unit: self.time_unit,
            annotations: self.annotations.clone(),
            inputs: self.inputs.clone(),
            regulators: self.regulators.clone(),
            extra_regulators: self.extra_regulators.clone(),
            pathways: self.pathways.clone(),
            interventions: self.interventions.clone(),
            ..Self::default()
        }
    }

    /// The samples of these units, in order.
    pub(crate) fn samples_in<'a>(&'a self, units: &'a [Unit]) -> impl Iterator<Item = usize> {
        units.iter().flat_map(|unit| self.samples_of(unit)).copied()
    }

    fn samples_of<'a>(&'a self, unit: &'a Unit) -> &'a [usize] {
        match unit {
            Unit::Series(index) => &self.series[*index].samples,
            Unit::Sample(sample) => std::slice::from_ref(sample),
        }
    }
}
