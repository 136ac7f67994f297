//! Experiments on a network with Hill kinetics.

use grn_core::settings::within;
use grn_core::{
    Context, Dataset, Design, Intervention, Invalid, Profiles, Regulators, Run, Series, SettingError, Stream,
};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kinetics::{Condition, Network, State};
use super::simulation::{Simulation, Simulator, gene_names, unsound};

/// Long enough for a cascade to settle.
const SETTLING_MINUTES: f64 = 600.0;

/// A nonlinear network with hubs, Hill kinetics, mRNA and protein, of which noisy mRNA is measured: time series with
/// unknown stimuli, steady states and knockouts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Hill {
    /// The number of genes.
    pub genes: usize,
    /// Only this many genes regulate, and they are listed. By default all may, and there is no list.
    pub regulators: Option<usize>,
    /// About the mean number of regulators of a gene.
    pub parents: f64,
    /// The number of time series.
    pub series: usize,
    /// The time points in each.
    pub times: usize,
    /// The mean step between them, in minutes. Half-lives are 5 to 50 minutes.
    pub step: f64,
    /// Whether steps grow longer through a series.
    pub uneven: bool,
    /// The share of genes that each series' stimulus acts on.
    pub stimulus: f64,
    /// The share of a series for which its stimulus lasts.
    pub duration: f64,
    /// The share of genes that start a series far from rest.
    pub displaced: f64,
    /// Steady states in which every gene is slightly perturbed.
    pub steady: usize,
    /// Whether to add a steady state with each regulator knocked out.
    pub knockouts: bool,
    /// The strength of the noise in transcription, translation and decay.
    pub process_noise: f64,
    /// The relative error of measurement.
    pub noise: f64,
    /// Whether values are given as their base-2 logarithms.
    pub log: bool,
}

impl Default for Hill {
    fn default() -> Self {
        Self {
            genes: 50,
            regulators: None,
            parents: 2.2,
            series: 10,
            times: 21,
            step: 50.0,
            uneven: false,
            stimulus: 0.3,
            duration: 0.5,
            displaced: 0.0,
            steady: 0,
            knockouts: false,
            process_noise: 0.05,
            noise: 0.1,
            log: false,
        }
    }
}

impl Simulator for Hill {
    type Data = Dataset;

    const NAME: &'static str = "hill";

    fn simulate(&self, run: &Run) -> Result<Simulation, SettingError> {
        self.check()?;
        let regulators = self.regulators.unwrap_or(self.genes);
        let network = Network::draw(self.genes, regulators, self.parents, &mut run.stream("network", 0));
        let mut rest = network.half_on();
        network.advance(&mut rest, &network.untreated(), 2.0 * SETTLING_MINUTES, 0.0, &mut run.stream("rest", 0));
        let lab = Lab { settings: self, network: &network, rest };

        let knockouts = if self.knockouts { regulators } else { 0 };
        let mut samples: Vec<Vec<f64>> = (0..self.series)
            .into_par_iter()
            .flat_map_iter(|index| lab.series(&mut run.stream("series", index)))
            .collect();
        samples.par_extend(
            (0..knockouts + self.steady)
                .into_par_iter()
                .map(|index| lab.steady((index < knockouts).then_some(index), &mut run.stream("steady", index))),
        );

        let expression =
            Profiles::from_fn(gene_names(self.genes, run), samples.len(), |gene, sample| samples[sample][gene]);
        let design = self.design(knockouts).map_err(unsound)?;
        let regulators = Regulators::default().with_listed(self.regulators.map(|count| (0..count).collect()));
        let data = Dataset::new(expression, Context { regulators, ..design.into() }).map_err(unsound)?;
        Ok(Simulation::new(data, network.edges()))
    }
}

impl Hill {
    /// The series, then the knockout of each of the first genes, then the other steady states.
    fn design(&self, knockouts: usize) -> Result<Design, Invalid> {
        let even = Design::even_series(&vec![self.times; self.series]);
        let steady = (1..=knockouts + self.steady).map(|number| format!("steady{number}"));
        let series = even.series().iter().map(|series| Series { times: self.time_points(), ..series.clone() });
        let hits = (0..knockouts).map(|gene| Intervention { sample: even.samples().len() + gene, gene });
        Design::steady(even.samples().iter().cloned().chain(steady).collect())
            .with_series(series.collect())?
            .with_interventions(hits.collect())
    }

    fn check(&self) -> Result<(), SettingError> {
        within("genes", self.genes, 2..=if self.knockouts { 10_000 } else { 100_000 })?;
        within("regulators", self.regulators.unwrap_or(1), 1..=self.genes)?;
        within("parents", self.parents, 1.0..=10.0)?;
        within("times", self.times, 2..=10_000)?;
        within(
            "series",
            self.series,
            usize::from(self.steady == 0 && !self.knockouts)..=100_000_000 / self.genes / self.times,
        )?;
        within("steady", self.steady, 0..=100_000_000 / self.genes)?;
        within("step", self.step, 0.1..=1000.0)?;
        let shares = [
            ("stimulus", self.stimulus),
            ("duration", self.duration),
            ("displaced", self.displaced),
            ("process_noise", self.process_noise),
            ("noise", self.noise),
        ];
        shares.into_iter().try_for_each(|(key, share)| within(key, share, 0.0..=1.0))
    }

    fn time_points(&self) -> Vec<f64> {
        let last = (self.times - 1) as f64;
        let stretched = |point: f64| if self.uneven { point * (1.0 + 3.0 * point / last) / 4.0 } else { point };
        (0..self.times).map(|point| (1000.0 * self.step * stretched(point as f64)).round() / 1000.0).collect()
    }
}

struct Lab<'a> {
    settings: &'a Hill,
    network: &'a Network,
    rest: State,
}

impl Lab<'_> {
    fn series(&self, stream: &mut Stream) -> Vec<Vec<f64>> {
        let Hill { stimulus, duration, displaced, process_noise, .. } = *self.settings;
        let (untreated, times) = (self.network.untreated(), self.settings.time_points());
        let (stimulated, earlier) = (self.strong_shifts(stimulus, stream), self.strong_shifts(displaced, stream));
        let mut state = self.rest.clone();
        self.network.advance(&mut state, &earlier, SETTLING_MINUTES / 2.0, process_noise, stream);
        let mut samples = vec![self.measure(&state, stream)];
        for pair in times.windows(2) {
            let is_on = pair[0].midpoint(pair[1]) < duration * times[times.len() - 1];
            self.network.advance(
                &mut state,
                if is_on { &stimulated } else { &untreated },
                pair[1] - pair[0],
                process_noise,
                stream,
            );
            samples.push(self.measure(&state, stream));
        }
        samples
    }

    fn steady(&self, knockout: Option<usize>, stream: &mut Stream) -> Vec<f64> {
        let shifts = (0..self.settings.genes)
            .map(|_| if knockout.is_some() { 0.0 } else { 0.15 * stream.sample::<f64, _>(StandardNormal) })
            .collect();
        let mut state = self.rest.clone();
        self.network.advance(
            &mut state,
            &Condition { shifts, knockout },
            SETTLING_MINUTES,
            self.settings.process_noise,
            stream,
        );
        self.measure(&state, stream)
    }

    /// Resets the basal transcription of a share of genes at random.
    fn strong_shifts(&self, share: f64, stream: &mut Stream) -> Condition {
        let shifts = self
            .network
            .genes
            .iter()
            .map(|gene| if stream.random_bool(share) { stream.random::<f64>() - gene.basal } else { 0.0 });
        Condition { shifts: shifts.collect(), knockout: None }
    }

    fn measure(&self, state: &State, stream: &mut Stream) -> Vec<f64> {
        let Hill { noise, log, .. } = *self.settings;
        let measure = |&level: &f64| {
            // As on an array, there is a background, and faint spots are less precise.
            let error = noise * (1.0 + 0.03 / (level + 0.03)) * stream.sample::<f64, _>(StandardNormal);
            let value = (level + 0.005) * error.exp();
            (1e6 * if log { value.log2() } else { value }).round() / 1e6
        };
        state.mrna.iter().map(measure).collect()
    }
}
