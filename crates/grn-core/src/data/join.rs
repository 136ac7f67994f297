//! Puts the samples of several files side by side.

use crate::names::repeats;
use crate::{Annotation, Cohort, Design, Expression, Intervention, Invalid, Measurements, Profiles, Series};

impl Measurements {
    /// Joins the values and designs of `parts` by gene name. A gene that a part lacks is missing in its samples.
    /// Each part has a label, which goes before the names of its samples and series if those would repeat.
    /// Regulators, priors and pathways are for the caller to add to the whole.
    pub fn side_by_side(parts: Vec<Self>, labels: &[String]) -> Result<Self, Invalid> {
        let (values, mut designs): (Vec<Expression>, Vec<Design>) =
            parts.into_iter().map(|part| (part.expression, part.context.design)).unzip();
        let (expression, places) = Expression::side_by_side(values)?;
        let time_unit = designs.iter().filter_map(Design::time_unit).min_by(f64::total_cmp);
        for (design, places) in designs.iter_mut().zip(&places) {
            design.convert_times(time_unit);
            design.interventions.retain_mut(|hit| places[hit.gene].map(|gene| hit.gene = gene).is_some());
        }
        label_repeated_names(&mut designs, labels);
        let inputs = joined_inputs(&designs)?;
        let mut whole = Design { time_unit, ..Design::default() };
        designs.into_iter().for_each(|design| whole.append(design));
        Self::new(expression, whole.with_inputs(inputs)?)
    }
}

fn label_repeated_names(designs: &mut [Design], labels: &[String]) {
    let repeat = |names: Vec<String>| !repeats(&names).is_empty();
    let samples_repeat = repeat(designs.iter().flat_map(|design| design.samples.clone()).collect());
    let series_repeat = repeat(designs.iter().flat_map(Design::series).map(|series| series.name.clone()).collect());
    for (design, label) in designs.iter_mut().zip(labels) {
        let samples = design.samples.iter_mut().filter(|_| samples_repeat);
        let series = design.series.iter_mut().map(|series| &mut series.name).filter(|_| series_repeat);
        let cohorts = design.cohorts.iter_mut().map(|cohort| &mut cohort.name);
        samples.chain(series).chain(cohorts).for_each(|name| *name = format!("{label}:{name}"));
    }
}

fn joined_inputs(designs: &[Design]) -> Result<Profiles, Invalid> {
    let names = designs.first().map_or(&[][..], |design| design.inputs.names());
    if designs.iter().any(|design| design.inputs.names() != names) {
        return Err(Invalid("all parts need the same inputs".into()));
    }
    let values = (0..names.len()).flat_map(|input| designs.iter().flat_map(move |design| design.inputs.row(input)));
    Ok(Profiles::new(
        names.to_vec(),
        designs.iter().map(|design| design.samples.len()).sum(),
        values.copied().collect(),
    ))
}

impl Design {
    /// Adds all of `other` but its inputs. A column that only one side has is empty on the other.
    fn append(&mut self, other: Self) {
        let offset = self.samples.len();
        self.samples.extend(other.samples);
        for Series { name, samples, times } in other.series {
            self.series.push(Series { name, samples: samples.iter().map(|sample| offset + sample).collect(), times });
        }
        for Cohort { name, members } in other.cohorts {
            let members = members.iter().map(|&(sample, time)| (offset + sample, time)).collect();
            self.cohorts.push(Cohort { name, members });
        }
        self.interventions
            .extend(other.interventions.iter().map(|hit| Intervention { sample: offset + hit.sample, ..*hit }));
        for Annotation { name, labels } in other.annotations {
            let known = self.annotations.iter().position(|column| column.name == name).unwrap_or_else(|| {
                self.annotations.push(Annotation { name, labels: vec![String::new(); offset] });
                self.annotations.len() - 1
            });
            self.annotations[known].labels.extend(labels);
        }
        self.annotations.iter_mut().for_each(|column| column.labels.resize(self.samples.len(), String::new()));
    }
}
