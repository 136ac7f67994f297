//! Turns unpaired samples into series of means.

use crate::names::groups;
use crate::{Cohort, Context, Dataset, Design, Intervention, Series};

impl Dataset {
    /// The same data, with each cohort as a series of means. The sheet's columns do not survive this.
    pub fn averaged(self) -> Self {
        let (design, groups) = self.context.design.averaged();
        let regulators = self.context.regulators.averaged(&groups);
        Self {
            expression: self.expression.means(&groups),
            context: Context { design, regulators, pools: None, ..self.context },
        }
    }
}

impl Design {
    /// Names these samples as the `pools` of `cells` that they stand for, with their mean inputs and commonest labels.
    pub(super) fn describe_pools(&mut self, cells: &Self, pools: &[Vec<usize>]) {
        self.samples = (1..=pools.len()).map(|number| format!("pool{number}")).collect();
        self.inputs = cells.inputs.means(pools);
        for (own, column) in self.annotations.iter_mut().zip(&cells.annotations) {
            let commonest = |pool: &Vec<usize>| {
                let alike = groups(pool.iter().map(|&cell| &column.labels[cell])).into_iter().max_by_key(Vec::len);
                alike.map(|alike| column.labels[pool[alike[0]]].clone()).unwrap_or_default()
            };
            own.labels = pools.iter().map(commonest).collect();
        }
    }

    /// The new design, and the old samples behind each of its own. Samples outside the cohorts come first.
    fn averaged(&self) -> (Self, Vec<Vec<usize>>) {
        let mut is_alone = vec![true; self.samples.len()];
        self.cohorts.iter().flat_map(|cohort| &cohort.members).for_each(|member| is_alone[member.0] = false);
        let alone: Vec<usize> = (0..self.samples.len()).filter(|&sample| is_alone[sample]).collect();
        let new_number = |sample: usize| alone.binary_search(&sample).ok();

        let knockouts = self.knockouts();
        let mut groups: Vec<Vec<usize>> = alone.iter().map(|&sample| vec![sample]).collect();
        let mut samples: Vec<String> = alone.iter().map(|&sample| self.samples[sample].clone()).collect();
        let mut series = Vec::new();
        for Series { name, samples, times } in &self.series {
            let points = samples.iter().zip(times).filter_map(|(&sample, &time)| Some((new_number(sample)?, time)));
            let (samples, times): (Vec<usize>, Vec<f64>) = points.unzip();
            series.extend((!samples.is_empty()).then(|| Series { name: name.clone(), samples, times }));
        }
        for cohort in self.cohorts.iter().flat_map(|cohort| split_by_knockouts(cohort, &knockouts)) {
            let (times, members): (Vec<f64>, Vec<Vec<usize>>) = cohort.time_points().into_iter().unzip();
            samples.extend(times.iter().map(|time| format!("{}_{time}", cohort.name)));
            series.push(Series { name: cohort.name.clone(), samples: (groups.len()..samples.len()).collect(), times });
            groups.extend(members);
        }
        let hits = |(sample, members): (usize, &Vec<usize>)| {
            knockouts[members[0]].iter().map(move |&gene| Intervention { sample, gene })
        };
        let design = Self {
            samples,
            series,
            time_unit: self.time_unit,
            inputs: self.inputs.means(&groups),
            interventions: groups.iter().enumerate().flat_map(hits).collect(),
            ..Self::default()
        };
        (design, groups)
    }
}

/// A knockout is never averaged with a sample that lacks it.
fn split_by_knockouts(cohort: &Cohort, knockouts: &[Vec<usize>]) -> Vec<Cohort> {
    let hits = |sample: usize| &knockouts[sample];
    let is_mixed = |(_, samples): &(f64, Vec<usize>)| samples.iter().any(|&sample| hits(sample) != hits(samples[0]));
    if !cohort.members.is_empty() && !cohort.time_points().iter().any(is_mixed) {
        return vec![cohort.clone()];
    }
    let part = |(members, number): (&Vec<usize>, usize)| Cohort {
        name: format!("{}.{number}", cohort.name),
        members: members.iter().map(|&member| cohort.members[member]).collect(),
    };
    groups(cohort.members.iter().map(|member| hits(member.0))).iter().zip(1..).map(part).collect()
}
