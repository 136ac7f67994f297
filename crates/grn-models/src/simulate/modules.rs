//! Module networks with planted disjunctions.

use grn_core::settings::within;
use grn_core::stats::two_sided_z;
use grn_core::{
    Condition, Dataset, Module, Pathway, Profiles, Regulators, Run, SettingError, Sign, Split, Stream, TreeNode,
};
use grn_core::{Context, Design};
use rand::RngExt;
use rand::seq::index::sample;
use rand_distr::StandardNormal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::simulation::{Simulation, Simulator, gene_names, unsound};

/// Steady states in which each module's activity jumps when any of a few members of one pathway passes a threshold.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Modules {
    /// The number of genes, regulators included. The others are dealt evenly into modules.
    pub genes: usize,
    /// The number of samples.
    pub samples: usize,
    /// The number of regulators.
    pub regulators: usize,
    /// The number of modules.
    pub modules: usize,
    /// The share of modules that have no regulator.
    pub unregulated: f64,
    /// The number of pathways.
    pub pathways: usize,
    /// The regulators in each pathway.
    pub pathway_size: usize,
    /// The conditions in each rule. Together they hold in about 40% of samples.
    pub rays: usize,
    /// The jump, in standard deviations of the noise that a module's genes share in each sample.
    pub effect: f64,
    /// The standard deviation of each gene's own noise, in the same unit.
    pub noise: f64,
}

impl Default for Modules {
    fn default() -> Self {
        Self {
            genes: 2000,
            samples: 120,
            regulators: 800,
            modules: 30,
            unregulated: 0.2,
            pathways: 15,
            pathway_size: 25,
            rays: 3,
            effect: 3.0,
            noise: 1.5,
        }
    }
}

impl Simulator for Modules {
    type Data = Dataset;

    const NAME: &'static str = "module-network";

    fn simulate(&self, run: &Run) -> Result<Simulation, SettingError> {
        self.check()?;
        let (stream, samples) = (&mut run.stream("simulate", 0), self.samples);
        let mut expression =
            Profiles::from_fn(gene_names(self.genes, run), samples, |_, _| stream.sample(StandardNormal));
        let pathways = self.draw_pathways(stream);
        let (mut modules, mut edges) = (Vec::new(), Vec::new());
        for index in 0..self.modules {
            let genes: Vec<usize> = (self.regulators + index..self.genes).step_by(self.modules).collect();
            let is_regulated = (index as f64) < (1.0 - self.unregulated) * self.modules as f64 - 1e-9;
            let split = is_regulated.then(|| self.draw_rule(&pathways, stream));
            let conditions = split.as_ref().map_or(&[][..], |split| &split.conditions);
            let jump = if stream.random() { self.effect } else { -self.effect };
            let fires: Vec<bool> = (0..samples)
                .map(|sample| conditions.iter().any(|ray| ray.holds(expression.row(ray.regulator)[sample])))
                .collect();
            let activity: Vec<f64> =
                fires.iter().map(|&fires| jump * f64::from(fires) + stream.sample::<f64, _>(StandardNormal)).collect();
            for &gene in &genes {
                let loading = stream.random_range(0.6..1.4);
                expression
                    .row_mut(gene)
                    .iter_mut()
                    .zip(&activity)
                    .for_each(|(value, activity)| *value = loading * activity + self.noise * *value);
                edges.extend(
                    conditions.iter().map(|ray| (ray.regulator, gene, Sign::of(if ray.above { jump } else { -jump }))),
                );
            }
            modules.push(Module {
                name: format!("M{}", index + 1),
                genes,
                nodes: nodes(split, &fires, jump),
                held_out_r2: None,
            });
        }
        let regulators = Regulators::default().with_listed(Some((0..self.regulators).collect()));
        let context = Context { regulators, pathways, ..Design::numbered(expression.samples()).into() };
        let data = Dataset::new(expression, context).map_err(unsound)?;
        Ok(Simulation { modules, ..Simulation::new(data, edges) })
    }
}

impl Modules {
    fn check(&self) -> Result<(), SettingError> {
        within("genes", self.genes, 2..=200_000)?;
        within("samples", self.samples, 2..=500_000_000 / self.genes)?;
        within("regulators", self.regulators, 1..self.genes)?;
        within("modules", self.modules, 1..=self.genes - self.regulators)?;
        within("unregulated", self.unregulated, 0.0..=1.0)?;
        within("pathways", self.pathways, 1..=10_000)?;
        within("pathway_size", self.pathway_size, 1..=self.regulators)?;
        within("rays", self.rays, 1..=self.pathway_size)?;
        within("effect", self.effect, 0.0..=1e6)?;
        within("noise", self.noise, 0.0..=1e6)
    }

    /// Pathways share no member while there are regulators enough.
    fn draw_pathways(&self, stream: &mut Stream) -> Vec<Pathway> {
        let order = sample(stream, self.regulators, self.regulators).into_vec();
        let pathway = |index: usize| {
            let mut members: Vec<usize> = order
                .iter()
                .copied()
                .cycle()
                .skip(index * self.pathway_size % self.regulators)
                .take(self.pathway_size)
                .collect();
            members.sort_unstable();
            Pathway { name: format!("P{}", index + 1), description: "simulated".into(), members }
        };
        (0..self.pathways).map(pathway).collect()
    }

    fn draw_rule(&self, pathways: &[Pathway], stream: &mut Stream) -> Split {
        let pathway = stream.random_range(0..pathways.len());
        let distance = two_sided_z(2.0 * (1.0 - 0.6f64.powf(1.0 / self.rays as f64)));
        let members = sample(stream, self.pathway_size, self.rays);
        let condition = |member: usize| {
            let above = stream.random();
            Condition {
                regulator: pathways[pathway].members[member],
                above,
                threshold: if above { distance } else { -distance },
            }
        };
        let conditions = members.into_iter().map(condition).collect();
        Split { pathway: (self.rays > 1).then_some(pathway), conditions, ..Split::default() }
    }
}

fn nodes(split: Option<Split>, fires: &[bool], jump: f64) -> Vec<TreeNode> {
    let node = |number: usize, keeps: &dyn Fn(bool) -> bool, split| {
        let samples: Vec<usize> = (0..fires.len()).filter(|&sample| keeps(fires[sample])).collect();
        let share = samples.iter().filter(|&&sample| fires[sample]).count() as f64 / samples.len().max(1) as f64;
        TreeNode { number, samples, mean: jump * share, sd: (1.0 + jump * jump * share * (1.0 - share)).sqrt(), split }
    };
    match split {
        None => vec![node(1, &|_| true, None)],
        split => vec![node(1, &|_| true, split), node(2, &|fires| !fires, None), node(3, &|fires| fires, None)],
    }
}
