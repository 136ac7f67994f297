//! Parts of a data set: what a fold holds out, a bootstrap draws, or a filter keeps.

use std::cmp::Ordering;

use crate::{Annotation, Cohort, Design, Expression, Intervention, Series};

/// An independent piece of a data set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A whole time series.
    Series(usize),
    /// One steady-state sample.
    Sample(usize),
}

/// Some rows and samples, in a new order.
pub(super) struct Selection {
    /// The old number of each sample and each extra regulator that is kept.
    pub samples: Vec<usize>,
    pub extra: Vec<usize>,
    /// The series, with the new numbers of their samples.
    pub series: Vec<Series>,
    /// The new number of each gene, then of each extra regulator.
    pub numbers: Vec<Option<usize>>,
}

impl Selection {
    /// Every sample in its place. `size` is the old number of genes and of extra regulators.
    pub fn of_rows(design: &Design, size: (usize, usize), genes: &[usize], extra: &[usize]) -> Self {
        let mut numbers = vec![None; size.0 + size.1];
        for (new, old) in genes.iter().copied().chain(extra.iter().map(|row| size.0 + row)).enumerate() {
            numbers[old] = Some(new);
        }
        let samples = (0..design.samples.len()).collect();
        Self { samples, extra: extra.to_vec(), series: design.series.clone(), numbers }
    }

    /// The same rows, with these units only. A unit may repeat.
    pub fn with_units(self, design: &Design, units: &[Unit]) -> Self {
        let (mut samples, mut series) = (Vec::new(), Vec::new());
        for unit in units {
            let first = samples.len();
            samples.extend(design.samples_of(unit));
            if let Unit::Series(index) = *unit {
                series.push(Series { samples: (first..samples.len()).collect(), ..design.series[index].clone() });
            }
        }
        Self { samples, series, ..self }
    }

    /// The new numbers of those of `rows` that are kept, in ascending order.
    pub fn renumber(&self, rows: &[usize]) -> Vec<usize> {
        let mut new: Vec<usize> = rows.iter().filter_map(|&row| self.numbers[row]).collect();
        new.sort_unstable();
        new
    }
}

impl Design {
    /// Every series, then every steady-state sample.
    pub fn units(&self) -> Vec<Unit> {
        (0..self.series.len()).map(Unit::Series).chain(self.steady_samples().into_iter().map(Unit::Sample)).collect()
    }

    /// The units, longest first, then by their values in `genes`. Names would not do: many files give none, or number
    /// by position.
    pub(super) fn canonical_units(&self, expression: &Expression, genes: &[usize]) -> Vec<Unit> {
        let mut units = self.units();
        if let Expression::Streamed(cells) = expression {
            let tallies = &cells.census().cells;
            units.sort_by_key(|unit| tallies[self.samples_of(unit)[0]].fingerprint);
            return units;
        }
        let by_length = |a: &Unit, b: &Unit| self.samples_of(b).len().cmp(&self.samples_of(a).len());
        let mut ties = sort_and_find_ties(&mut units, by_length);
        // One gene usually tells all units apart, so further rows are seldom looked at.
        for &gene in genes {
            if ties.is_empty() {
                break;
            }
            let row = expression.row(gene);
            let by_values = |a: &Unit, b: &Unit| {
                let mut orders =
                    self.samples_of(a).iter().zip(self.samples_of(b)).map(|(&a, &b)| row[a].total_cmp(&row[b]));
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            };
            ties = ties.into_iter().flat_map(|tied| sort_and_find_ties(tied, by_values)).collect();
        }
        units
    }

    pub(super) fn select(&self, selection: &Selection) -> Self {
        let mut places = vec![Vec::new(); self.samples.len()];
        selection.samples.iter().enumerate().for_each(|(new, &old)| places[old].push(new));
        let copies = |old: usize| places[old].iter().copied();

        let cohort = |cohort: &Cohort| Cohort {
            name: cohort.name.clone(),
            members: cohort.members.iter().flat_map(|&(old, time)| copies(old).map(move |new| (new, time))).collect(),
        };
        let kept_hits = self.interventions.iter().filter_map(|hit| Some((hit.sample, selection.numbers[hit.gene]?)));
        let mut interventions: Vec<Intervention> =
            kept_hits.flat_map(|(old, gene)| copies(old).map(move |sample| Intervention { sample, gene })).collect();
        interventions.sort_unstable();
        let pick = |labels: &[String]| selection.samples.iter().map(|&sample| labels[sample].clone()).collect();
        let annotation = |column: &Annotation| Annotation { name: column.name.clone(), labels: pick(&column.labels) };
        Self {
            samples: pick(&self.samples),
            series: selection.series.clone(),
            cohorts: self.cohorts.iter().map(cohort).collect(),
            time_unit: self.time_unit,
            inputs: self.inputs.select_samples(&selection.samples),
            interventions,
            annotations: self.annotations.iter().map(annotation).collect(),
        }
    }

    /// The samples of a unit, in order.
    pub fn samples_of<'a>(&'a self, unit: &'a Unit) -> &'a [usize] {
        match unit {
            Unit::Series(index) => &self.series[*index].samples,
            Unit::Sample(sample) => std::slice::from_ref(sample),
        }
    }
}

fn sort_and_find_ties(units: &mut [Unit], order: impl Fn(&Unit, &Unit) -> Ordering) -> Vec<&mut [Unit]> {
    units.sort_by(&order);
    units.chunk_by_mut(|a, b| order(a, b).is_eq()).filter(|tied| tied.len() > 1).collect()
}
