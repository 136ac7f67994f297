use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::text::shorten;
use crate::{Cohort, Invalid, Profiles};

/// Steps that differ by less than this share count as equally long.
const EVEN_WITHIN: f64 = 1e-3;

/// The samples: their names, how they lie in time, and what was done to them.
///
/// Each part is checked as it is added, so every sample that a design refers to exists.
///
/// ```
/// use grn_core::{Design, Series};
/// let series = |times: [f64; 2]| vec![Series { name: "a".into(), samples: vec![0, 2], times: times.into() }];
/// assert_eq!(Design::numbered(3).with_series(series([0.0, 5.0]))?.steady_samples(), [1]);
/// assert!(Design::numbered(3).with_series(series([5.0, 5.0])).is_err());
/// # Ok::<(), grn_core::Invalid>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Design {
    pub(super) samples: Vec<String>,
    pub(super) series: Vec<Series>,
    pub(super) cohorts: Vec<Cohort>,
    pub(super) time_unit: Option<f64>,
    pub(super) inputs: Profiles,
    pub(super) interventions: Vec<Intervention>,
    pub(super) annotations: Vec<Annotation>,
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

/// In this sample the experimenter, not the gene's regulators, set its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Intervention {
    /// The sample.
    pub sample: usize,
    /// The gene that was knocked out or down.
    pub gene: usize,
}

/// A label for each sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// The name of the sheet's column.
    pub name: String,
    /// One label for each sample, empty where unknown.
    pub labels: Vec<String>,
}

impl Design {
    /// Steady states with these names.
    pub fn steady(samples: Vec<String>) -> Self {
        Self { samples, ..Self::default() }
    }

    /// Steady states named `sample1`, `sample2` and so on.
    pub fn numbered(samples: usize) -> Self {
        Self::steady((1..=samples).map(|number| format!("sample{number}")).collect())
    }

    /// Series of the given lengths, one after the other, at times 0, 1, 2 and so on.
    pub fn even_series(lengths: &[usize]) -> Self {
        let mut design = Self::default();
        for (number, &length) in (1..).zip(lengths).filter(|(_, length)| **length > 0) {
            let (name, first) = (format!("{number}"), design.samples.len());
            design.samples.extend((0..length).map(|time| format!("{name}_{time}")));
            let times = (0..length).map(|time| time as f64).collect();
            design.series.push(Series { name, samples: (first..first + length).collect(), times });
        }
        design
    }

    /// The same samples with these time series. Samples outside any series are steady states.
    pub fn with_series(self, series: Vec<Series>) -> Result<Self, Invalid> {
        for Series { name, samples, times } in &series {
            let refuse = |problem: &str| format!("series {} {problem}", shorten(name));
            ensure(!samples.is_empty() && samples.len() == times.len(), || refuse("needs samples, each with a time"))?;
            let rise = times.iter().all(|time| time.is_finite()) && times.is_sorted_by(|a, b| a < b);
            ensure(rise, || refuse("needs finite times, each later than the one before"))?;
            self.check_samples(samples.iter().copied(), "a series")?;
        }
        Ok(Self { series, ..self })
    }

    /// The same samples, of which these have times but form no series.
    pub fn with_cohorts(self, cohorts: Vec<Cohort>) -> Result<Self, Invalid> {
        let members = || cohorts.iter().flat_map(|cohort| &cohort.members);
        ensure(members().all(|member| member.1.is_finite()), || "a cohort needs finite times".into())?;
        self.check_samples(members().map(|member| member.0), "a cohort")?;
        Ok(Self { cohorts, ..self })
    }

    /// The same design, with the seconds in its unit of time.
    pub fn with_time_unit(self, seconds: Option<f64>) -> Result<Self, Invalid> {
        let is_length = seconds.is_none_or(|seconds| seconds.is_finite() && seconds > 0.0);
        ensure(is_length, || "a unit of time must be longer than 0 seconds".into())?;
        Ok(Self { time_unit: seconds, ..self })
    }

    /// The same samples with known inputs, such as a dose.
    pub fn with_inputs(self, inputs: Profiles) -> Result<Self, Invalid> {
        let is_whole = inputs.samples() == self.samples.len() && inputs.values().iter().all(|value| value.is_finite());
        ensure(inputs.is_empty() || is_whole, || "an input needs a number in every sample".into())?;
        Ok(Self { inputs, ..self })
    }

    /// The same samples, with the genes that were knocked out or down in them.
    pub fn with_interventions(self, interventions: Vec<Intervention>) -> Result<Self, Invalid> {
        self.check_samples(interventions.iter().map(|hit| hit.sample), "a knockout")?;
        Ok(Self { interventions, ..self })
    }

    /// The same samples, with the columns of their sheet.
    pub fn with_annotations(self, annotations: Vec<Annotation>) -> Result<Self, Invalid> {
        for Annotation { name, labels } in &annotations {
            let problem = || format!("column `{}` needs one label for each sample", shorten(name));
            ensure(labels.len() == self.samples.len(), problem)?;
        }
        Ok(Self { annotations, ..self })
    }

    /// Counts time in another unit, given in seconds, if both units are known.
    pub(crate) fn convert_times(&mut self, unit: Option<f64>) {
        let Some(factor) = self.time_unit.zip(unit).map(|(own, other)| own / other) else { return };
        let in_cohorts = self.cohorts.iter_mut().flat_map(|cohort| &mut cohort.members).map(|member| &mut member.1);
        self.series.iter_mut().flat_map(|series| &mut series.times).chain(in_cohorts).for_each(|time| *time *= factor);
        self.time_unit = unit;
    }

    fn check_samples(&self, mut samples: impl Iterator<Item = usize>, owner: &str) -> Result<(), Invalid> {
        let count = self.samples.len();
        ensure(samples.all(|sample| sample < count), || {
            format!("{owner} refers to a sample beyond the {count} there are")
        })
    }

    /// The name of each sample.
    pub fn samples(&self) -> &[String] {
        &self.samples
    }

    /// The time series.
    pub fn series(&self) -> &[Series] {
        &self.series
    }

    /// Samples with times that form no series.
    pub fn cohorts(&self) -> &[Cohort] {
        &self.cohorts
    }

    /// The seconds in one unit of time, if they are known.
    pub fn time_unit(&self) -> Option<f64> {
        self.time_unit
    }

    /// Known inputs. The value at one time point drives the step to the next. None is missing.
    pub fn inputs(&self) -> &Profiles {
        &self.inputs
    }

    /// The genes that were knocked out or down.
    pub fn interventions(&self) -> &[Intervention] {
        &self.interventions
    }

    /// For each sample, those genes in ascending order.
    pub(crate) fn knockouts(&self) -> Vec<Vec<usize>> {
        let mut genes = vec![Vec::new(); self.samples.len()];
        self.interventions.iter().for_each(|hit| genes[hit.sample].push(hit.gene));
        genes.iter_mut().for_each(|genes| genes.sort_unstable());
        genes
    }

    /// The column of the sheet with this name, in any letter case.
    pub fn annotation(&self, name: &str) -> Option<&Annotation> {
        self.annotations.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    /// Columns of the sample sheet, such as a tumour's subtype.
    pub fn annotations(&self) -> &[Annotation] {
        &self.annotations
    }

    /// Whether any sample has a time.
    pub fn has_times(&self) -> bool {
        !self.series.is_empty() || !self.cohorts.is_empty()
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

    /// The steps in time that averaging the cohorts gives.
    pub fn averaged_transitions(&self) -> usize {
        self.cohorts.iter().map(|cohort| cohort.time_points().len().saturating_sub(1)).sum()
    }

    /// The samples that belong to no series.
    pub fn steady_samples(&self) -> Vec<usize> {
        let mut steady = vec![true; self.samples.len()];
        for &sample in self.series.iter().flat_map(|series| &series.samples) {
            steady[sample] = false;
        }
        (0..steady.len()).filter(|&sample| steady[sample]).collect()
    }

    /// For each sample that has a time: the name of its series or cohort, and that time.
    pub fn places_in_time(&self) -> Vec<Option<(&str, f64)>> {
        let mut places = vec![None; self.samples.len()];
        for Series { name, samples, times } in &self.series {
            samples.iter().zip(times).for_each(|(&sample, &time)| places[sample] = Some((name.as_str(), time)));
        }
        for Cohort { name, members } in &self.cohorts {
            members.iter().for_each(|&(sample, time)| places[sample] = Some((name.as_str(), time)));
        }
        places
    }

    /// Whether the steps between time points differ in length.
    pub fn has_uneven_times(&self) -> bool {
        let mut steps = self.timed_transitions().map(|step| step.2);
        steps.next().is_some_and(|first| steps.any(|step| (step - first).abs() > EVEN_WITHIN * first))
    }
}
