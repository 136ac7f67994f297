use serde::{Deserialize, Serialize};

use crate::{Dataset, Intervention, Profiles, Series};

/// Samples that have times, but that nothing pairs through time: unpaired replicates, or cells binned by pseudotime.
/// They count as steady states, unless they are averaged into a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    /// The name of the series that they form.
    pub name: String,
    /// Each sample with its time. Times repeat, and come in any order.
    pub members: Vec<(usize, f64)>,
}

impl Cohort {
    /// Each time, earliest first, with its samples.
    pub fn time_points(&self) -> Vec<(f64, Vec<usize>)> {
        let mut members = self.members.clone();
        members.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        members
            .chunk_by(|a, b| a.1 == b.1)
            .map(|tied| (tied[0].1, tied.iter().map(|member| member.0).collect()))
            .collect()
    }
}

impl Dataset {
    /// The steps in time that averaging the cohorts gives.
    pub fn averaged_transitions(&self) -> usize {
        self.cohorts.iter().map(|cohort| cohort.time_points().len().saturating_sub(1)).sum()
    }

    /// The same data, with each cohort as a series of means.
    pub fn averaged(self) -> Self {
        let mut new_index: Vec<Option<usize>> = vec![Some(0); self.samples.len()];
        self.cohorts.iter().flat_map(|cohort| &cohort.members).for_each(|member| new_index[member.0] = None);
        new_index.iter_mut().flatten().zip(0..).for_each(|(index, new)| *index = new);
        let mut groups: Vec<Vec<usize>> =
            (0..self.samples.len()).filter(|&sample| new_index[sample].is_some()).map(|sample| vec![sample]).collect();
        let mut samples: Vec<String> = groups.iter().map(|group| self.samples[group[0]].clone()).collect();
        let renumbered = |series: &Series| Series {
            samples: series.samples.iter().filter_map(|&sample| new_index[sample]).collect(),
            ..series.clone()
        };
        let mut series: Vec<Series> = self.series.iter().map(renumbered).collect();
        for cohort in self.cohorts.iter().filter(|cohort| !cohort.members.is_empty()) {
            let (times, members): (Vec<f64>, Vec<Vec<usize>>) = cohort.time_points().into_iter().unzip();
            samples.extend(times.iter().map(|time| format!("{}_{time}", cohort.name)));
            series.push(Series { name: cohort.name.clone(), samples: (groups.len()..samples.len()).collect(), times });
            groups.extend(members);
        }
        let means = |rows: &Profiles| {
            Profiles::from_fn(rows.names().to_vec(), groups.len(), |row, group| {
                let values =
                    || groups[group].iter().map(|&sample| rows.row(row)[sample]).filter(|value| !value.is_nan());
                values().sum::<f64>() / values().count() as f64
            })
        };
        Self {
            expression: means(&self.expression),
            inputs: means(&self.inputs),
            extra_regulators: means(&self.extra_regulators),
            interventions: self
                .interventions
                .iter()
                .filter_map(|hit| Some(Intervention { sample: new_index[hit.sample]?, ..*hit }))
                .collect(),
            samples,
            series,
            cohorts: Vec::new(),
            annotations: Vec::new(),
            totals: None,
            ..self
        }
    }
}
