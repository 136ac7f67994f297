//! Single cells of several types, as droplets count them.

use std::sync::Arc;

use grn_core::settings::within;
use grn_core::{
    Annotation, CellWriter, Context, Design, Measurements, MemoryShelf, Regulators, Run, SettingError, Sign, Stream,
};
use rand::RngExt;
use rand::seq::index::sample;
use rand_distr::{Poisson, StandardNormal};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::simulation::{Simulation, Simulator, unsound};

/// The standard deviation of the genes' mean log levels.
const LEVELS: f64 = 1.3;
/// The standard deviations of a regulator's log level between types, along the programmes, and on its own.
const BETWEEN_TYPES: f64 = 0.6;
const ALONG_PROGRAMMES: f64 = 0.4;
const ON_ITS_OWN: f64 = 0.5;
/// The share of the edges that repress.
const REPRESSING: f64 = 0.25;
/// The cells that are drawn before any is written.
const WAVE: usize = 1024;

/// Counts of single cells. Regulators differ between cell types, follow shared programmes, and vary on their own; each
/// target follows its regulators. Depth varies, and most counts drop out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Cells {
    /// The number of cells.
    pub cells: usize,
    /// The number of genes, regulators included.
    pub genes: usize,
    /// The number of regulators.
    pub regulators: usize,
    /// The number of cell types.
    pub types: usize,
    /// The number of programmes that vary within a type, as the cell cycle does.
    pub programmes: usize,
    /// The regulators of each target; 0 gives no network.
    pub parents: usize,
    /// The molecules in a usual cell.
    pub depth: f64,
    /// The standard deviation of the log of a cell's depth.
    pub depth_spread: f64,
    /// The chance that a count is lost, beyond the zeros that shallow sampling gives.
    pub dropout: f64,
    /// The number of donors.
    pub donors: usize,
    /// The standard deviation of each gene's log level between donors.
    pub donor_effect: f64,
}

impl Default for Cells {
    fn default() -> Self {
        Self {
            cells: 3000,
            genes: 4000,
            regulators: 100,
            types: 6,
            programmes: 5,
            parents: 2,
            depth: 1500.0,
            depth_spread: 0.4,
            dropout: 0.1,
            donors: 1,
            donor_effect: 0.3,
        }
    }
}

/// What all cells share. Genes are in the order of their names.
struct Tissue {
    /// For each regulator: its gene, its shift in each type, and its programme with its loading.
    regulators: Vec<(usize, Vec<f64>, usize, f64)>,
    /// For each gene, the regulators that it follows with their weights. A regulator's own gene follows it alone.
    parents: Vec<Vec<(usize, f64)>>,
    /// For each donor, each gene's mean log level.
    levels: Vec<Vec<f64>>,
}

impl Simulator for Cells {
    type Data = Measurements;

    const NAME: &'static str = "single-cell";

    fn simulate(&self, run: &Run) -> Result<Simulation<Measurements>, SettingError> {
        self.check()?;
        let tissue = self.draw_tissue(&mut run.stream("tissue", 0));
        let mut writer = CellWriter::new(Arc::new(MemoryShelf::default()), self.cells);
        for first in (0..self.cells).step_by(WAVE) {
            let wave = first..self.cells.min(first + WAVE);
            let draw = |cell: usize| self.draw_cell(cell, &tissue, &mut run.stream("cell", cell));
            for (cell, counts) in wave.clone().zip(wave.into_par_iter().map(draw).collect::<Vec<_>>()) {
                counts.into_iter().for_each(|(gene, count)| writer.add(gene, cell, count));
            }
        }
        let listed = tissue.regulators.iter().map(|regulator| regulator.0).collect();
        let context = Context {
            regulators: Regulators::default().with_listed(Some(listed)),
            ..self.design().map_err(unsound)?.into()
        };
        let names = (1..=self.genes).map(|number| format!("G{number}")).collect();
        let data = Measurements::new(writer.finish(names).map_err(unsound)?, context).map_err(unsound)?;
        let edges = tissue.parents.iter().enumerate().flat_map(|(target, parents)| {
            parents.iter().map(move |&(regulator, weight)| (regulator, target, Sign::of(weight)))
        });
        let edges = edges.map(|(regulator, target, sign)| (tissue.regulators[regulator].0, target, sign));
        Ok(Simulation::new(data, edges.filter(|edge| edge.0 != edge.1).collect()))
    }
}

impl Cells {
    fn check(&self) -> Result<(), SettingError> {
        within("genes", self.genes, 2..=100_000)?;
        within("cells", self.cells, 2..=5_000_000)?;
        within("regulators", self.regulators, 1..self.genes)?;
        within("types", self.types, 1..=1000)?;
        within("programmes", self.programmes, 1..=1000)?;
        within("parents", self.parents, 0..=self.regulators.min(10))?;
        within("depth", self.depth, 1.0..=1e10 / self.cells as f64)?;
        within("depth_spread", self.depth_spread, 0.0..=3.0)?;
        within("dropout", self.dropout, 0.0..1.0)?;
        within("donors", self.donors, 1..=1000)?;
        within("donor_effect", self.donor_effect, 0.0..=3.0)
    }

    fn type_of(&self, cell: usize) -> usize {
        cell % self.types
    }

    fn donor_of(&self, cell: usize) -> usize {
        cell / self.types % self.donors
    }

    fn design(&self) -> Result<Design, grn_core::Invalid> {
        let column = |name: &str, prefix: &str, number: fn(&Self, usize) -> usize| Annotation {
            name: name.into(),
            labels: (0..self.cells).map(|cell| format!("{prefix}{}", number(self, cell) + 1)).collect(),
        };
        let donors = (self.donors > 1).then(|| column("donor", "donor", Self::donor_of));
        let columns = [column("cell_type", "type", Self::type_of)].into_iter().chain(donors).collect();
        Design::steady((1..=self.cells).map(|number| format!("cell{number}")).collect()).with_annotations(columns)
    }

    fn draw_tissue(&self, stream: &mut Stream) -> Tissue {
        let edge = |stream: &mut Stream, regulator: usize| {
            (regulator, stream.random_range(0.4..1.0) * if stream.random_bool(REPRESSING) { -1.0 } else { 1.0 })
        };
        let of_target = |_| {
            sample(stream, self.regulators, self.parents).into_iter().map(|regulator| edge(stream, regulator)).collect()
        };
        let mut parents: Vec<Vec<(usize, f64)>> = (0..self.genes).map(of_target).collect();
        let genes = sample(stream, self.genes, self.regulators).into_vec();
        genes.iter().enumerate().for_each(|(regulator, &gene)| parents[gene] = vec![(regulator, 1.0)]);
        let regulator = |gene: usize| {
            let shifts = (0..self.types).map(|_| normal(stream, BETWEEN_TYPES)).collect();
            (gene, shifts, stream.random_range(0..self.programmes), normal(stream, ALONG_PROGRAMMES))
        };
        let regulators = genes.into_iter().map(regulator).collect();
        let means: Vec<f64> = (0..self.genes).map(|_| normal(stream, LEVELS)).collect();
        let effect = if self.donors > 1 { self.donor_effect } else { 0.0 };
        let levels =
            (0..self.donors).map(|_| means.iter().map(|mean| mean + normal(stream, effect)).collect()).collect();
        Tissue { regulators, parents, levels }
    }

    /// The genes that a cell shows, with their counts.
    fn draw_cell(&self, cell: usize, tissue: &Tissue, stream: &mut Stream) -> Vec<(usize, f64)> {
        let programmes: Vec<f64> = (0..self.programmes).map(|_| normal(stream, 1.0)).collect();
        let activity = |(_, shifts, programme, loading): &(usize, Vec<f64>, usize, f64)| {
            shifts[self.type_of(cell)] + loading * programmes[*programme] + normal(stream, ON_ITS_OWN)
        };
        let activities: Vec<f64> = tissue.regulators.iter().map(activity).collect();
        let level = |(parents, mean): (&Vec<(usize, f64)>, &f64)| {
            (parents.iter().fold(*mean, |level, &(regulator, weight)| level + weight * activities[regulator]) as f32)
                .exp()
        };
        let levels: Vec<f32> = tissue.parents.iter().zip(&tissue.levels[self.donor_of(cell)]).map(level).collect();
        let depth = self.depth * normal(stream, self.depth_spread).exp();
        let per_level = depth / levels.iter().map(|&level| f64::from(level)).sum::<f64>();
        let count = |(gene, &level): (usize, &f32)| {
            let count = poisson(stream, per_level * f64::from(level));
            (count > 0.0 && !stream.random_bool(self.dropout)).then_some((gene, count))
        };
        levels.iter().enumerate().filter_map(count).collect()
    }
}

fn normal(stream: &mut Stream, sd: f64) -> f64 {
    sd * stream.sample::<f64, _>(StandardNormal)
}

fn poisson(stream: &mut Stream, rate: f64) -> f64 {
    if rate >= 1.0 {
        return Poisson::new(rate).map_or(rate.round(), |counts| stream.sample(counts));
    }
    // By inversion. The chance of a zero is at least 1 - rate, which settles most genes without an exponential.
    let mut left = f64::from(stream.random::<f32>());
    if left < 1.0 - rate {
        return 0.0;
    }
    let (mut count, mut chance) = (0.0, (-rate).exp());
    while left > chance && chance > 0.0 {
        left -= chance;
        count += 1.0;
        chance *= rate / count;
    }
    count
}
