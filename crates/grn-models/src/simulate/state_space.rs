//! Linear dynamics with a sparse network and hidden factors.

use grn_core::settings::within;
use grn_core::{Dataset, Profiles, Run, SettingError, Sign, Stream};
use rand::RngExt;
use rand_distr::StandardNormal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::simulation::{Simulation, Simulator, gene_names};

/// The steps before the first sample, in which a series forgets that it began at zero.
const BURN_IN: usize = 20;
/// The most values, and the most weights, that are drawn.
const MOST_VALUES: usize = 200_000_000;
/// The most that the absolute weights on one gene sum to. Below 1, the network is stable whatever its cycles.
const MOST_WEIGHT: f64 = 0.95;

/// Time series from a sparse linear network, with hidden factors that act on every gene.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StateSpace {
    /// The number of genes.
    pub genes: usize,
    /// The number of series.
    pub series: usize,
    /// The time points in each series.
    pub times: usize,
    /// The number of hidden factors.
    pub hidden: usize,
    /// The regulators of each gene.
    pub regulators: usize,
    /// The typical size of a factor's effect on a gene, where the gene's own noise is 1.
    pub strength: f64,
    /// The correlation of a factor with itself one step later.
    pub persistence: f64,
    /// How strongly one gene drives each factor. Effects through a factor are not listed as true edges.
    pub feedback: f64,
    /// The share of values that are missing.
    pub missing: f64,
}

impl Default for StateSpace {
    fn default() -> Self {
        Self {
            genes: 30,
            series: 20,
            times: 15,
            hidden: 2,
            regulators: 2,
            strength: 2.0,
            persistence: 0.7,
            feedback: 0.0,
            missing: 0.0,
        }
    }
}

impl Simulator for StateSpace {
    type Data = Dataset;

    const NAME: &'static str = "state-space";

    fn simulate(&self, run: &Run) -> Result<Simulation, SettingError> {
        self.check()?;
        let network = Network::draw(self, &mut run.stream("network", 0));
        let samples = self.series * self.times;
        let mut expression = Profiles::new(gene_names(self.genes, run), samples, vec![0.0; self.genes * samples]);
        for series in 0..self.series {
            let (stream, mut gaps) = (&mut run.stream("series", series), run.stream("missing", series));
            let (mut factors, mut levels) = (vec![0.0; self.hidden], vec![0.0; self.genes]);
            (0..BURN_IN).for_each(|_| network.step(self, &mut factors, &mut levels, stream));
            for sample in series * self.times..(series + 1) * self.times {
                network.step(self, &mut factors, &mut levels, stream);
                for (gene, &level) in levels.iter().enumerate() {
                    expression.row_mut(gene)[sample] = if gaps.random_bool(self.missing) { f64::NAN } else { level };
                }
            }
        }
        let edges = network.direct.iter().map(|&(regulator, target, weight)| (regulator, target, Sign::of(weight)));
        Ok(Simulation::new(Dataset::even_series(expression, &vec![self.times; self.series]), edges.collect()))
    }
}

impl StateSpace {
    fn check(&self) -> Result<(), SettingError> {
        within("genes", self.genes, 2..=1_000_000)?;
        within("times", self.times, 2..=MOST_VALUES / self.genes)?;
        within("series", self.series, 1..=MOST_VALUES / self.genes / self.times)?;
        within("hidden", self.hidden, 0..=100)?;
        within("regulators", self.regulators, 0..self.genes.min(100))?;
        within("strength", self.strength, 0.0..=100.0)?;
        within("persistence", self.persistence, 0.0..1.0)?;
        within("feedback", self.feedback, 0.0..=1.0)?;
        within("missing", self.missing, 0.0..1.0)
    }
}

struct Network {
    /// D, as (regulator, target, weight).
    direct: Vec<(usize, usize, f64)>,
    /// C, gene after gene.
    emission: Vec<f64>,
    /// The gene that drives each factor.
    drivers: Vec<usize>,
}

impl Network {
    fn draw(settings: &StateSpace, stream: &mut Stream) -> Self {
        let largest = (MOST_WEIGHT / settings.regulators as f64).min(0.7);
        let mut direct = Vec::new();
        for target in 0..settings.genes {
            for other in rand::seq::index::sample(stream, settings.genes - 1, settings.regulators) {
                let weight = largest * stream.random_range(0.5..1.0) * if stream.random() { 1.0 } else { -1.0 };
                direct.push((other + usize::from(other >= target), target, weight));
            }
        }
        Self {
            direct,
            emission: (0..settings.genes * settings.hidden).map(|_| settings.strength * normal(stream)).collect(),
            drivers: (0..settings.hidden).map(|_| stream.random_range(0..settings.genes)).collect(),
        }
    }

    fn step(&self, settings: &StateSpace, factors: &mut [f64], levels: &mut Vec<f64>, stream: &mut Stream) {
        let renewal = (1.0 - settings.persistence.powi(2)).sqrt();
        for (factor, &driver) in factors.iter_mut().zip(&self.drivers) {
            // The drive saturates, so that no loop through a factor can blow up.
            let drive = (levels[driver] / (1.0 + settings.strength)).tanh();
            *factor = settings.persistence * *factor + settings.feedback * drive + renewal * normal(stream);
        }
        let shared =
            |gene: usize| self.emission[gene * factors.len()..].iter().zip(&*factors).map(|(c, x)| c * x).sum::<f64>();
        let mut next: Vec<f64> = (0..levels.len()).map(|gene| shared(gene) + normal(stream)).collect();
        self.direct.iter().for_each(|&(regulator, target, weight)| next[target] += weight * levels[regulator]);
        *levels = next;
    }
}

fn normal(stream: &mut Stream) -> f64 {
    stream.sample(StandardNormal)
}
