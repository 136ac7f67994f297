//! From the posterior to edges, half-lives, stimuli and a model.

use std::f64::consts::LN_2;

use grn_core::stats::median;
use grn_core::text::{count, significant, thousands};
use grn_core::{Dataset, Edges, Fit, Profiles, Table, Trajectories};

use super::Config;
use super::drivers::{Drivers, Source};
use super::evidence::Evidence;
use super::forecast::Model;
use super::levels::Levels;
use super::posterior::Posterior;
use super::sampled::Sampled;
use super::tally::Tally;
use crate::shared::probable::probability;
use crate::shared::regulons::signatures;

/// Less likely edges are left out of the saved model.
const SAVED: f32 = 0.05;
/// Below this weight of the sampler, the summary gives no count of false edges.
const TRUSTED: f64 = 0.9;
/// A gene is listed as the target of a stimulus or an input from this probability.
const LISTED: f32 = 0.5;

pub struct Findings<'a> {
    pub data: &'a Dataset,
    pub levels: &'a Levels,
    pub drivers: &'a Drivers,
    pub evidence: Evidence<'a>,
    /// The run on the data with their curves and hidden causes, which all but the edges come from.
    pub whole: &'a Sampled,
    pub config: &'a Config,
}

/// A gene that a stimulus or an input acts on.
struct Hit {
    driver: usize,
    target: usize,
    probability: f64,
    effect: f64,
}

impl Findings<'_> {
    pub fn fit(&self) -> Fit {
        let (edges, means) = (self.evidence.edges(self.config.fdr), &self.whole.posterior.means);
        let Posterior { error, trace, stop, .. } = &self.evidence.sampled.posterior;
        let selection = Some(self.describe_selection(&edges));
        let findings = vec![
            format!(
                "The sparse model has {:.0}% of the say, and {} the rest; the more genes move together, the less it has.",
                100.0 * self.evidence.weight,
                if self.has_supported_prior() { "the prior's regulons" } else { "co-expression" }
            ),
            format!(
                "Across {}, probabilities have a standard error of {error:.3}. The likelihood has the power {:.2}.",
                count(self.config.chains, "chain"),
                self.evidence.problem.power
            ),
        ];
        let mut fit = Fit { selection, findings, trace: trace.clone(), stop: *stop, ..Fit::new(edges) };
        fit.signatures = Some(signatures(&fit.edges, self.data));
        if self.evidence.within.is_some() {
            fit.findings.insert(1, "What pairs do among the cells of each pool counts as further evidence.".into());
        }
        if let Some(regulons) = self.evidence.regulons {
            fit.findings.insert(0, regulons.support.describe());
            fit.tables.push(regulons.table(&fit.edges));
        }
        if !self.levels.timeline.series.is_empty() {
            let half_lives: Vec<f64> = means.log_decay.iter().map(|decay| LN_2 / decay.exp()).collect();
            fit.findings.push(format!(
                "The median half-life is {}, in {}.",
                significant(median(half_lives.iter().copied()), 2),
                self.data.design().describe_time_unit()
            ));
            fit.tables.push(Table::new("half_lives").text("gene", self.data.genes()).numbers("half_life", half_lives));
            self.add_stimuli(means, &mut fit);
        }
        if !self.data.inputs().is_empty() {
            let hits = self.hits(|source| matches!(source, Source::Input(_)));
            let name = |hit: &Hit| &self.data.inputs().names()[hit.driver - self.levels.regulators.len()];
            fit.tables.push(self.with_targets(Table::new("inputs").text("input", hits.iter().map(name)), &hits));
        }
        fit.with_predictor(self.model())
    }

    fn has_supported_prior(&self) -> bool {
        self.evidence.regulons.is_some_and(|regulons| regulons.support.is_supported)
    }

    /// What the false discovery rate is a rate of.
    fn describe_selection(&self, edges: &Edges) -> String {
        let (selected, all, fdr) = (thousands(edges.selected()), count(edges.scored, "edge"), self.config.fdr);
        if self.evidence.weight < TRUSTED && self.has_supported_prior() {
            return format!(
                "Selected {selected} of {all} at a false discovery rate of {fdr}. That is the rate of edges that a prior like \
                 this one would not list, had it covered their targets."
            );
        } else if self.evidence.weight < TRUSTED {
            return format!(
                "Selected {selected} of {all} at a false discovery rate of {fdr}. That is the rate of pairs that only seem to \
                 move together. Hidden causes dominate these data, so it does not say how many edges are regulation."
            );
        }
        let wrong: f64 =
            edges.ranked.iter().filter(|edge| edge.selected).map(|edge| 1.0 - probability(edge.score)).sum();
        format!(
            "Selected {selected} of {all} at a false discovery rate of {fdr}. That is the rate of edges along which no \
             dependence runs: expect about {:.0}. A cause that was not measured can also make a dependence.",
            wrong.abs()
        )
    }

    fn hits(&self, is_wanted: impl Fn(Source) -> bool) -> Vec<Hit> {
        let drivers = (0..self.drivers.all.len()).filter(|&driver| is_wanted(self.drivers.all[driver].source));
        let hit = |driver: usize, target: usize| {
            let (probability, effect) = self.whole.edge(target, driver)?;
            (probability > LISTED).then_some(Hit { driver, target, probability: probability.into(), effect })
        };
        drivers.flat_map(|driver| (0..self.data.genes().len()).filter_map(move |target| hit(driver, target))).collect()
    }

    fn with_targets(&self, table: Table, hits: &[Hit]) -> Table {
        let table = table.text("target", hits.iter().map(|hit| &self.data.genes()[hit.target]));
        table
            .numbers("probability", hits.iter().map(|hit| hit.probability))
            .numbers("effect", hits.iter().map(|hit| hit.effect))
    }

    /// The table `stimuli`, and as a trajectory the probability that a series' stimulus was on in the step before a sample.
    fn add_stimuli(&self, means: &Tally, fit: &mut Fit) {
        let hits = self.hits(|source| matches!(source, Source::Stimulus(_)));
        let mut is_on = Profiles::from_fn(vec!["stimulus".into()], self.data.samples().len(), |_, _| f64::NAN);
        let mut timings = Vec::new();
        for of_series in hits.chunk_by(|a, b| a.driver == b.driver) {
            let driver = &self.drivers.all[of_series[0].driver];
            let Source::Stimulus(series) = driver.source else { continue };
            let (series, forms) = (&self.data.series()[series], driver.forms.clone());
            let uses = |column: usize| f64::from(means.columns[column]);
            let total = forms.clone().map(uses).sum::<f64>().max(1e-9);
            for (point, &sample) in series.samples.iter().enumerate() {
                is_on.row_mut(0)[sample] = forms
                    .clone()
                    .filter(|&column| self.drivers.spans[column].contains(&point))
                    .map(uses)
                    .sum::<f64>()
                    .abs()
                    / total;
            }
            let likeliest = &self.drivers.spans[forms.max_by(|&a, &b| uses(a).total_cmp(&uses(b))).unwrap_or_default()];
            timings.extend(
                of_series
                    .iter()
                    .map(|_| (&series.name, series.times[likeliest.start - 1], series.times[likeliest.end - 1])),
            );
        }
        let stimulated = hits.chunk_by(|a, b| a.driver == b.driver).count();
        if self.config.stimuli {
            fit.findings.push(format!(
                "Found a stimulus in {stimulated} of {}, with {} in all.",
                count(self.data.series().len(), "series"),
                count(hits.len(), "target")
            ));
        }
        let table = Table::new("stimuli").text("series", timings.iter().map(|timing| timing.0));
        let table = table
            .numbers("start", timings.iter().map(|timing| timing.1))
            .numbers("end", timings.iter().map(|timing| timing.2));
        fit.tables.push(self.with_targets(table, &hits));
        let mut sd = is_on.clone();
        sd.values_mut().iter_mut().for_each(|value| *value = (*value * (1.0 - *value)).abs().sqrt());
        fit.trajectories = (stimulated > 0).then_some(Trajectories { mean: is_on, sd });
    }

    fn model(&self) -> Model {
        let weight = |target: usize, driver: usize| {
            let source = match self.drivers.all[driver].source {
                Source::Regulator(row) => row,
                Source::Input(input) => self.levels.transforms.len() + input,
                Source::Stimulus(_) => return None,
            };
            let (probability, effect) = self.whole.edge(target, driver)?;
            (probability > SAVED).then_some((source, probability * effect as f32))
        };
        let weights = (0..self.data.genes().len())
            .map(|target| self.whole.tried(target).filter_map(|(driver, _)| weight(target, driver)).collect());
        Model::calibrated(self.data, self.levels, &self.whole.grid, weights.collect())
    }
}
