use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Cohort, Profiles};

/// Expression values and what is known about their genes and samples. A gold standard is no part of it.
///
/// A learner receives a prepared data set: its genes are sorted by name, its samples are in an order that does not
/// depend on the file, and every gene varies. Values keep their units, and may be missing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dataset {
    /// One row for each gene.
    pub expression: Profiles,
    /// The name of each sample.
    pub samples: Vec<String>,
    /// The time series. Samples outside any series are steady states.
    pub series: Vec<Series>,
    /// The seconds in one unit of time, if the files say.
    pub time_unit: Option<f64>,
    /// Samples with times that form no series.
    pub cohorts: Vec<Cohort>,
    /// Each sample's total count, if genes were left out on reading.
    pub totals: Option<Vec<f64>>,
    /// The genes that the user wants as targets, in ascending order. Preparation keeps these and the listed regulators.
    pub targets: Option<Vec<usize>>,
    /// Columns of the sample sheet, such as a tumour's subtype.
    pub annotations: Vec<Annotation>,
    /// Known inputs, such as a dose. The value at one time point drives the step to the next. None is missing.
    pub inputs: Profiles,
    /// The genes that may regulate, in ascending order. `None` allows all.
    pub regulators: Option<Vec<usize>>,
    /// Regulators that are no genes of `expression`, such as copy numbers. As regulators they are numbered after the genes.
    pub extra_regulators: Profiles,
    /// Sets of genes that act together.
    pub pathways: Vec<Pathway>,
    /// The genes that were knocked out or down.
    pub interventions: Vec<Intervention>,
    /// What the user believes of some edges before the data.
    pub priors: Vec<Prior>,
}

/// The prior probability of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prior {
    /// A gene or an extra regulator.
    pub regulator: usize,
    /// A gene.
    pub target: usize,
    /// From 0 to 1.
    pub probability: f64,
}

/// In this sample the experimenter, not the gene's regulators, set its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Intervention {
    /// The sample.
    pub sample: usize,
    /// The gene that was knocked out or down.
    pub gene: usize,
}

/// A named set of genes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pathway {
    /// Its name.
    pub name: String,
    /// The second column of its GMT, which may serve as a class.
    pub description: String,
    /// Its genes and extra regulators, in ascending order.
    pub members: Vec<usize>,
}

/// Samples of one experiment, followed through time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// The name of the replicate.
    pub name: String,
    /// Its samples, earliest first.
    pub samples: Vec<usize>,
    /// The time of each sample, strictly increasing.
    pub times: Vec<f64>,
}

/// A label for each sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// The name of the sheet's column.
    pub name: String,
    /// One label for each sample, empty where unknown.
    pub labels: Vec<String>,
}

impl Dataset {
    /// Ends the name of an extra regulator that would otherwise be called like a gene.
    pub const EXTRA_MARK: &'static str = ":extra";

    /// An extra regulator's name in its own file.
    pub fn plain_name(name: &str) -> &str {
        name.strip_suffix(Self::EXTRA_MARK).unwrap_or(name)
    }

    /// Steady-state data with samples named `sample1`, `sample2` and so on.
    pub fn steady(expression: Profiles) -> Self {
        let samples = (1..=expression.samples()).map(|number| format!("sample{number}")).collect();
        Self { expression, samples, ..Self::default() }
    }

    /// Series of the given lengths, one after the other in `expression`, at times 0, 1, 2 and so on.
    pub fn even_series(expression: Profiles, lengths: &[usize]) -> Self {
        let mut data = Self { expression, ..Self::default() };
        for (index, &length) in lengths.iter().enumerate() {
            let (name, first) = ((index + 1).to_string(), data.samples.len());
            data.samples.extend((0..length).map(|time| format!("{name}_{time}")));
            let times = (0..length).map(|time| time as f64).collect();
            data.series.push(Series { name, samples: (first..first + length).collect(), times });
        }
        data
    }

    /// The name of each gene.
    pub fn genes(&self) -> &[String] {
        self.expression.names()
    }

    /// The genes that may regulate: the user's list, or all.
    pub fn regulator_genes(&self) -> Vec<usize> {
        self.regulators.clone().unwrap_or_else(|| (0..self.expression.len()).collect())
    }

    /// The name behind [`Edge::regulator`](crate::Edge::regulator).
    pub fn regulator_name(&self, regulator: usize) -> &str {
        self.genes().get(regulator).unwrap_or_else(|| &self.extra_regulators.names()[regulator - self.expression.len()])
    }

    /// The names of an edge's regulator and target.
    pub fn edge_names(&self, edge: &crate::Edge) -> (&str, &str) {
        (self.regulator_name(edge.regulator), &self.genes()[edge.target])
    }

    /// The values of a gene or an extra regulator.
    pub fn regulator_values(&self, regulator: usize) -> &[f64] {
        regulator
            .checked_sub(self.expression.len())
            .map_or_else(|| self.expression.row(regulator), |extra| self.extra_regulators.row(extra))
    }

    /// The genes that may regulate, then the extra regulators.
    pub fn all_regulators(&self) -> Vec<usize> {
        let extra = (self.expression.len()..).take(self.extra_regulators.len());
        self.regulator_genes().into_iter().chain(extra).collect()
    }

    /// The genes, followed by the extra regulators.
    pub fn genes_and_extra(&self) -> Cow<'_, Profiles> {
        if self.extra_regulators.is_empty() {
            return Cow::Borrowed(&self.expression);
        }
        let names = [self.genes(), self.extra_regulators.names()].concat();
        Cow::Owned(Profiles::new(
            names,
            self.samples.len(),
            [self.expression.values(), self.extra_regulators.values()].concat(),
        ))
    }

    /// Every gene, in the order of their names.
    pub fn genes_by_name(&self) -> Vec<usize> {
        self.expression.rows_by_name()
    }

    /// Each pair of consecutive samples of a series, as (earlier, later).
    pub fn transitions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.series.iter().flat_map(|series| series.samples.windows(2).map(|pair| (pair[0], pair[1])))
    }

    /// The same, with the length of each step in time.
    pub fn timed_transitions(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let lengths = self.series.iter().flat_map(|series| series.times.windows(2).map(|pair| pair[1] - pair[0]));
        self.transitions().zip(lengths).map(|((earlier, later), length)| (earlier, later, length))
    }

    /// Counts time in another unit, given in seconds, if both units are known.
    pub fn convert_times(&mut self, unit: Option<f64>) {
        let Some(factor) = self.time_unit.zip(unit).map(|(own, other)| own / other) else { return };
        let in_cohorts = self.cohorts.iter_mut().flat_map(|cohort| &mut cohort.members).map(|member| &mut member.1);
        self.series.iter_mut().flat_map(|series| &mut series.times).chain(in_cohorts).for_each(|time| *time *= factor);
        self.time_unit = unit;
    }

    /// The samples that belong to no series.
    pub fn steady_samples(&self) -> Vec<usize> {
        let mut steady = vec![true; self.samples.len()];
        for &sample in self.series.iter().flat_map(|series| &series.samples) {
            steady[sample] = false;
        }
        (0..steady.len()).filter(|&sample| steady[sample]).collect()
    }

    /// Whether the steps between time points differ in length.
    pub fn has_uneven_times(&self) -> bool {
        let mut steps = self.timed_transitions().map(|step| step.2);
        steps.next().is_some_and(|first| steps.any(|step| (step - first).abs() > 1e-3 * first))
    }
}
