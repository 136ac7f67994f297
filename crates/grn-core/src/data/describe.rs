use crate::text::count;
use crate::{Design, Measurements, RegulatorKind};

impl Measurements {
    /// The shape and design in a few words: `58 genes x 340 samples; 34 series of 10 time points, unevenly spaced`.
    pub fn describe(&self) -> String {
        let (design, context) = (self.design(), self.context());
        let shape = format!("{} x {}", count(self.genes().len(), "gene"), count(design.samples.len(), "sample"));
        let mut parts = vec![shape, design.describe()];
        let alterations = context.regulators.kinds().iter().filter(|&&kind| kind == RegulatorKind::Alteration).count();
        let counts = [
            (self.expression.missing(), "missing value"),
            (context.regulators.listed().map_or(0, <[usize]>::len), "regulator"),
            (alterations, "alteration"),
            (context.regulators.extra().len() - alterations, "extra regulator"),
            (context.pathways.len(), "pathway"),
            (design.interventions.len(), "intervention"),
            (context.priors.len(), "prior edge"),
            (design.inputs.len(), "known input"),
        ];
        parts.extend(counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)));
        parts.join("; ")
    }
}

impl Design {
    /// The unit of time in words, such as `hours`.
    pub fn describe_time_unit(&self) -> &'static str {
        let names = [
            (1.0, "seconds"),
            (60.0, "minutes"),
            (3600.0, "hours"),
            (86_400.0, "days"),
            (604_800.0, "weeks"),
            (2_629_800.0, "months"),
        ];
        names.iter().find(|name| Some(name.0) == self.time_unit).map_or("the data's unit of time", |name| name.1)
    }

    /// The series and steady states in a few words.
    pub fn describe(&self) -> String {
        if let Some(longest) = self.cohorts.iter().map(|cohort| cohort.time_points().len()).max() {
            return format!(
                "unpaired samples, which average into {} of up to {}",
                count(self.cohorts.len(), "series"),
                count(longest, "time point")
            );
        }
        let lengths = self.series.iter().map(|series| series.samples.len());
        let (Some(shortest), Some(longest)) = (lengths.clone().min(), lengths.max()) else {
            return "steady states".into();
        };
        let from = if shortest < longest { format!("{shortest} to ") } else { String::new() };
        let spacing = if self.has_uneven_times() { ", unevenly spaced" } else { "" };
        let series =
            format!("{} of {from}{}{spacing}", count(self.series.len(), "series"), count(longest, "time point"));
        match self.steady_samples().len() {
            0 => series,
            steady => format!("{series}, and {}", count(steady, "steady state")),
        }
    }
}
