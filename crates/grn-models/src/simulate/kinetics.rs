//! A network of genes with Hill kinetics, mRNA and protein. Time is in minutes, and levels lie between 0 and about 1.

use grn_core::{Sign, Stream};
use rand::RngExt;
use rand_distr::StandardNormal;

pub struct Network {
    pub genes: Vec<Gene>,
}

pub struct Gene {
    /// Transcription with no regulator bound, as a share of the most.
    pub basal: f64,
    sites: Vec<Site>,
    mrna_decay: f64,
    protein_decay: f64,
}

/// Regulators that act together: all of them must be in the right state.
struct Site {
    effect: f64,
    inputs: Vec<Input>,
}

struct Input {
    regulator: usize,
    /// Whether it must be bound, or absent.
    binds: bool,
    half_level: f64,
    hill: i32,
}

#[derive(Clone)]
pub struct State {
    pub mrna: Vec<f64>,
    protein: Vec<f64>,
}

/// What is done to the cells.
#[derive(Clone)]
pub struct Condition {
    /// Added to each gene's basal transcription.
    pub shifts: Vec<f64>,
    pub knockout: Option<usize>,
}

impl Network {
    /// The first `regulators` genes regulate. A few of them are hubs, and genes often share their regulator's regulators.
    pub fn draw(genes: usize, regulators: usize, mean_parents: f64, stream: &mut Stream) -> Self {
        let popularity =
            rand::distr::weighted::WeightedIndex::new((1..=regulators).map(|rank| (rank as f64 + 1.0).powf(-1.1)))
                .expect("there is a regulator");
        let mut parents: Vec<Vec<usize>> = Vec::new();
        for gene in 0..genes {
            let mut own: Vec<usize> = Vec::new();
            let wanted = 1 + (0..12).filter(|_| stream.random_bool((mean_parents - 1.0) / 12.0)).count();
            for _ in 0..wanted {
                let grandparents = own
                    .last()
                    .and_then(|&parent| parents.get(parent))
                    .filter(|above| !above.is_empty() && stream.random_bool(0.3));
                let parent = grandparents.map_or(stream.sample(&popularity), |above| above[0]);
                // Most edges run down the hierarchy.
                if parent != gene && !own.contains(&parent) && (parent < gene || stream.random_bool(0.2)) {
                    own.push(parent);
                }
            }
            parents.push(own);
        }
        Self { genes: parents.iter().map(|parents| Gene::draw(parents, stream)).collect() }
    }

    pub fn edges(&self) -> Vec<(usize, usize, Sign)> {
        let sites =
            self.genes.iter().enumerate().flat_map(|(target, gene)| gene.sites.iter().map(move |site| (target, site)));
        sites
            .flat_map(|(target, site)| {
                site.inputs.iter().map(move |input| {
                    (input.regulator, target, Sign::of(if input.binds { site.effect } else { -site.effect }))
                })
            })
            .collect()
    }

    pub fn untreated(&self) -> Condition {
        Condition { shifts: vec![0.0; self.genes.len()], knockout: None }
    }

    pub fn half_on(&self) -> State {
        State { mrna: vec![0.5; self.genes.len()], protein: vec![0.5; self.genes.len()] }
    }

    /// Runs the chemical Langevin equation for `minutes`.
    pub fn advance(&self, state: &mut State, condition: &Condition, minutes: f64, noise: f64, stream: &mut Stream) {
        let steps = (minutes / 2.5).ceil();
        let step = minutes / steps;
        let mut react = |level: f64, made: f64, rate: f64| {
            let spread = noise * (rate * (made + level) * step).sqrt();
            (level + rate * step * (made - level) + spread * stream.sample::<f64, _>(StandardNormal)).max(0.0)
        };
        for _ in 0..steps as usize {
            for (index, gene) in self.genes.iter().enumerate() {
                let made = if condition.knockout == Some(index) {
                    0.0
                } else {
                    gene.transcription(&state.protein, condition.shifts[index])
                };
                state.mrna[index] = react(state.mrna[index], made, gene.mrna_decay);
                state.protein[index] = react(state.protein[index], state.mrna[index], gene.protein_decay);
            }
        }
    }
}

impl Gene {
    fn draw(parents: &[usize], stream: &mut Stream) -> Self {
        let mut sites: Vec<Site> = Vec::new();
        for &regulator in parents {
            let joins = !sites.is_empty() && stream.random_bool(0.5);
            if !joins {
                sites.push(Site {
                    effect: stream.random_range(0.25..1.0) * if stream.random_bool(0.6) { 1.0 } else { -1.0 },
                    inputs: Vec::new(),
                });
            }
            let input = Input {
                regulator,
                binds: !joins || stream.random_bool(0.6),
                half_level: stream.random_range(0.05..0.9),
                hill: [1, 2, 2, 3, 4, 6][stream.random_range(0..6)],
            };
            sites.last_mut().expect("a site was just made").inputs.push(input);
        }
        let (raises, lowers) = (sites.iter().any(|site| site.effect > 0.0), sites.iter().any(|site| site.effect < 0.0));
        let basal = match (raises, lowers) {
            (true, false) => stream.random_range(0.01..0.15),
            (false, true) => stream.random_range(0.8..1.0),
            _ => stream.random_range(0.3..0.7),
        };
        let mut decay =
            || std::f64::consts::LN_2 / (stream.random_range(5.0..50.0) + stream.random_range(5.0..50.0)) * 2.0;
        Self { basal, sites, mrna_decay: decay(), protein_decay: decay() }
    }

    fn transcription(&self, protein: &[f64], shift: f64) -> f64 {
        let fitting = |input: &Input| {
            let odds = (protein[input.regulator] / input.half_level).powi(input.hill);
            (if input.binds { odds } else { 1.0 }) / (1.0 + odds)
        };
        let regulated: f64 =
            self.sites.iter().map(|site| site.effect * site.inputs.iter().map(fitting).product::<f64>()).sum();
        (self.basal + shift + regulated).clamp(0.005, 1.0)
    }
}
