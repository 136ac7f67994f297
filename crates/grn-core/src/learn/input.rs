use crate::Context;
use crate::text::count;

/// Something that data may bring beside their values, and that a learner may or may not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Input {
    /// The times of the samples.
    Time,
    /// Which gene was knocked out or down in which sample.
    Knockouts,
    /// Known inputs, such as a dose.
    Inputs,
    /// Regulators that are no genes: alterations and other measurements.
    ExtraRegulators,
    /// Prior edges.
    Priors,
    /// Gene sets.
    Pathways,
}

impl Input {
    /// Every input.
    pub const ALL: &[Self] =
        &[Self::Time, Self::Knockouts, Self::Inputs, Self::ExtraRegulators, Self::Priors, Self::Pathways];

    /// Its name, which is that of the data set's key where there is one.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Knockouts => "knockouts",
            Self::Inputs => "inputs",
            Self::ExtraRegulators => "extra_regulators",
            Self::Priors => "priors",
            Self::Pathways => "pathways",
        }
    }

    /// The inputs that `context` has, other than the `used` ones.
    pub fn unused(context: &Context, used: &[Self]) -> Vec<Self> {
        Self::ALL.iter().copied().filter(|input| !used.contains(input) && input.amount(context) > 0).collect()
    }

    /// What becomes of this input of `context` under a learner that does not use it.
    pub fn describe_unused(self, context: &Context) -> String {
        let amount = |noun: &str| count(self.amount(context), noun);
        match self {
            Self::Time => "the times, so every sample counts as a steady state".into(),
            Self::Knockouts => format!("the knockouts, so {} count as any other value", amount("knocked-out level")),
            Self::Inputs => format!("the inputs ({})", amount("known input")),
            Self::ExtraRegulators => format!("the alterations or extra regulators ({})", amount("row")),
            Self::Priors => format!("the priors ({})", amount("edge")),
            Self::Pathways => format!("the pathways ({})", amount("set")),
        }
    }

    fn amount(self, context: &Context) -> usize {
        let design = &context.design;
        match self {
            Self::Time => design.series().len() + design.cohorts().len(),
            Self::Knockouts => design.interventions().len(),
            Self::Inputs => design.inputs().len(),
            Self::ExtraRegulators => context.regulators.extra().len(),
            Self::Priors => context.priors.len(),
            Self::Pathways => context.pathways.len(),
        }
    }
}
