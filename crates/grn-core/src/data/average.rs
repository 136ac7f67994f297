//! Turns unpaired samples into series of means.

use crate::{Context, Dataset, Design, Intervention, Series};

impl Dataset {
    /// The same data, with each cohort as a series of means. The sheet's columns do not survive this.
    pub fn averaged(self) -> Self {
        let (design, groups) = self.context.design.averaged();
        let regulators = self.context.regulators.averaged(&groups);
        Self { expression: self.expression.means(&groups), context: Context { design, regulators, ..self.context } }
    }
}

impl Design {
    /// The new design, and the old samples behind each of its own. Samples outside the cohorts come first.
    fn averaged(&self) -> (Self, Vec<Vec<usize>>) {
        let mut is_alone = vec![true; self.samples.len()];
        self.cohorts.iter().flat_map(|cohort| &cohort.members).for_each(|member| is_alone[member.0] = false);
        let alone: Vec<usize> = (0..self.samples.len()).filter(|&sample| is_alone[sample]).collect();
        let new_number = |sample: usize| alone.binary_search(&sample).ok();

        let mut groups: Vec<Vec<usize>> = alone.iter().map(|&sample| vec![sample]).collect();
        let mut samples: Vec<String> = alone.iter().map(|&sample| self.samples[sample].clone()).collect();
        let mut series = Vec::new();
        for Series { name, samples, times } in &self.series {
            let points = samples.iter().zip(times).filter_map(|(&sample, &time)| Some((new_number(sample)?, time)));
            let (samples, times): (Vec<usize>, Vec<f64>) = points.unzip();
            series.extend((!samples.is_empty()).then(|| Series { name: name.clone(), samples, times }));
        }
        for cohort in self.cohorts.iter().filter(|cohort| !cohort.members.is_empty()) {
            let (times, members): (Vec<f64>, Vec<Vec<usize>>) = cohort.time_points().into_iter().unzip();
            samples.extend(times.iter().map(|time| format!("{}_{time}", cohort.name)));
            series.push(Series { name: cohort.name.clone(), samples: (groups.len()..samples.len()).collect(), times });
            groups.extend(members);
        }
        let renumbered = |hit: &Intervention| Some(Intervention { sample: new_number(hit.sample)?, ..*hit });
        let design = Self {
            samples,
            series,
            time_unit: self.time_unit,
            inputs: self.inputs.means(&groups),
            interventions: self.interventions.iter().filter_map(renumbered).collect(),
            ..Self::default()
        };
        (design, groups)
    }
}
