//! All that is known of each pair before it is weighed. An example is described twice: without itself, as any other gene
//! would be, and without its whole cluster, as it is tested.

use std::sync::Arc;

use faer::Mat;
use grn_core::linalg::{product, select_columns};
use grn_core::{FitError, Run, Sign};
use rayon::prelude::*;

use super::embedding::Vectors;
use super::examples::Examples;
use super::ridge::Ridge;

/// The number of clues about a pair, a constant 1 included.
pub const CLUES: usize = 8;
/// The place among them of the log of the regulator's share of targets.
pub const LOG_SHARE: usize = 1;
/// A regulator without a known target has the share of this many.
const PSEUDO_TARGETS: f64 = 0.5;
/// How well a regulator's mRNA follows its targets is shrunk to zero, as if by so many more that it does not follow.
const PSEUDO_FOLLOWERS: f64 = 3.0;
/// Keeps a regulator from owning a gene that none has a claim on.
const PSEUDO_SCORE: f64 = 0.1;
const BLOCK: usize = 256;

/// The clues about every gene.
pub struct Clues {
    genes: Vec<Gene>,
    /// For each cluster that is left out, and last for none: what the other examples say of each regulator.
    regulators: Vec<Vec<Regulator>>,
}

#[derive(Clone, Default)]
struct Gene {
    /// Its place in `Clues::regulators`.
    cluster: usize,
    /// For each regulator: the ridge's score, the cosine with its mRNA, and whether the gene falls as it grows active.
    scores: Arc<[f32]>,
    cosines: Arc<[f32]>,
    is_repressed: Arc<[bool]>,
    best_score: f32,
    total_score: f32,
    /// The sum of the scores above 0, and `PSEUDO_SCORE`.
    claims: f32,
}

#[derive(Clone, Copy)]
struct Regulator {
    has_targets: bool,
    log_share: f64,
    /// 1 / sqrt(1 + known targets): the regulator's own mRNA matters where little else is known.
    obscurity: f64,
    /// The mean cosine of its mRNA with its known targets.
    fidelity: f64,
}

impl Clues {
    /// For the result, and for the tests.
    pub fn gather(
        vectors: &Vectors,
        examples: &Examples,
        regulators: &[usize],
        run: &Run,
    ) -> Result<[Self; 2], FitError> {
        run.progress("learning regulons", 0, 1)?;
        let (ridge, activities) = (Ridge::fit(&vectors.genes, examples)?, activities(vectors, examples));
        let (others, clusters) = (examples.others(), examples.clusters.len());
        let of_examples = examples.clusters.iter().map(Vec::as_slice).zip(0..);
        let blocks: Vec<(&[usize], usize)> =
            of_examples.chain(others.chunks(BLOCK).map(|block| (block, clusters))).collect();
        let steps = run.steps("scoring targets", blocks.len());
        let describe = |&(block, cluster): &(&[usize], usize)| {
            steps.tick()?;
            let members = select_columns(&vectors.genes, block);
            let mut cosines = product(vectors.regulators.transpose(), members.as_ref());
            for (column, gene) in block.iter().enumerate() {
                regulators.binary_search(gene).into_iter().for_each(|own| cosines[(own, column)] = 0.0);
            }
            let agreements = product(activities.transpose(), members.as_ref());
            let genes = |scores: &Mat<f64>, left_out: usize| -> Vec<Gene> {
                let rows = |column: usize| [scores, &cosines, &agreements].map(|matrix| matrix.col_as_slice(column));
                (0..block.len()).map(|column| Gene::new(left_out, rows(column))).collect()
            };
            if cluster == clusters {
                let genes = genes(&ridge.scores(block), clusters);
                return Ok([genes.clone(), genes]);
            }
            let [alone, together] = ridge.scores_without(block)?;
            Ok([genes(&alone, clusters), genes(&together, cluster)])
        };
        let described = blocks.par_iter().map(describe).collect::<Result<Vec<_>, FitError>>()?;
        Ok([0, 1].map(|purpose| {
            let mut genes = vec![Gene::default(); examples.known.len()];
            for ((block, _), described) in blocks.iter().zip(&described) {
                block.iter().zip(&described[purpose]).for_each(|(&number, gene)| genes[number] = gene.clone());
            }
            Self { regulators: regulators_by_cluster(&genes, examples), genes }
        }))
    }

    /// Whether the regulator has a known target that may be used for this gene. A test of one that has none would only
    /// show that its targets were in the cluster.
    pub fn can_test(&self, target: usize, place: usize) -> bool {
        self.regulators[self.genes[target].cluster][place].has_targets
    }

    /// What the calibration weighs for the regulator in this place.
    #[inline]
    pub fn of(&self, target: usize, place: usize) -> [f64; CLUES] {
        let gene = &self.genes[target];
        let Regulator { log_share, obscurity, fidelity, .. } = self.regulators[gene.cluster][place];
        let (score, cosine) = (f64::from(gene.scores[place]), f64::from(gene.cosines[place]));
        // A gene that clearly belongs to one regulator belongs less to the others.
        let (rival, part) = (f64::from(gene.best_score), score / f64::from(gene.claims));
        [1.0, log_share, score, score.max(0.0).sqrt(), rival, part, cosine.max(0.0) * obscurity, cosine * fidelity]
    }

    pub fn score(&self, target: usize, place: usize) -> f64 {
        self.genes[target].scores[place].into()
    }

    /// The number of regulators that the ridge expects a gene to have.
    pub fn total_score(&self, target: usize) -> f64 {
        self.genes[target].total_score.into()
    }

    pub fn sign(&self, target: usize, place: usize) -> Sign {
        if self.genes[target].is_repressed[place] { Sign::Minus } else { Sign::Plus }
    }
}

impl Gene {
    fn new(cluster: usize, [scores, cosines, agreements]: [&[f64]; 3]) -> Self {
        let single = |values: &[f64]| values.iter().map(|&value| value as f32).collect();
        Self {
            cluster,
            scores: single(scores),
            cosines: single(cosines),
            is_repressed: agreements.iter().map(|&agreement| agreement < 0.0).collect(),
            best_score: scores.iter().copied().fold(0.0, f64::max) as f32,
            claims: (PSEUDO_SCORE + scores.iter().map(|score| score.max(0.0)).sum::<f64>()) as f32,
            total_score: scores.iter().sum::<f64>() as f32,
        }
    }
}

/// Directions x regulators: the sum of each one's targets, with their signs. Without any sign they count as
/// activated, and without any target its own mRNA stands in.
fn activities(vectors: &Vectors, examples: &Examples) -> Mat<f64> {
    let mut is_signed = vec![false; examples.counts.len()];
    examples.known.iter().flatten().for_each(|&(place, sign)| is_signed[place] |= sign != Sign::Unknown);
    let mut sums = Mat::zeros(vectors.genes.nrows(), is_signed.len());
    for (gene, known) in examples.known.iter().enumerate() {
        for &(place, sign) in known.iter().filter(|&&(place, sign)| sign != Sign::Unknown || !is_signed[place]) {
            let terms = sums.col_as_slice_mut(place).iter_mut().zip(vectors.genes.col_as_slice(gene));
            terms.for_each(|(sum, value)| *sum += sign.factor() * value);
        }
    }
    for place in (0..is_signed.len()).filter(|&place| examples.counts[place] == 0) {
        sums.col_as_slice_mut(place).copy_from_slice(vectors.regulators.col_as_slice(place));
    }
    sums
}

fn regulators_by_cluster(genes: &[Gene], examples: &Examples) -> Vec<Vec<Regulator>> {
    // For each regulator, its known targets among some genes, and the sum of their cosines with it.
    let tally = |members: &[usize]| {
        let mut sums = vec![(0.0, 0.0); examples.counts.len()];
        for (&gene, &(place, _)) in
            members.iter().flat_map(|gene| examples.known[*gene].iter().map(move |edge| (gene, edge)))
        {
            sums[place] = (sums[place].0 + 1.0, sums[place].1 + f64::from(genes[gene].cosines[place]));
        }
        sums
    };
    let all = tally(&examples.genes);
    // No regulator is more obscure than those that the calibration sees.
    let fewest = examples.counts.iter().filter(|&&count| count > 0).min().map_or(1.0, |&count| count as f64);
    let without = |cluster: &[usize]| {
        let others = (examples.genes.len() - cluster.len()).max(1) as f64;
        let regulator = |(all, own): (&(f64, f64), (f64, f64))| {
            let (targets, cosines) = (all.0 - own.0, all.1 - own.1);
            Regulator {
                has_targets: targets > 0.0,
                log_share: ((targets + PSEUDO_TARGETS) / others).ln(),
                obscurity: (targets.max(fewest) + 1.0).sqrt().recip(),
                fidelity: cosines / (targets + PSEUDO_FOLLOWERS),
            }
        };
        all.iter().zip(tally(cluster)).map(regulator).collect()
    };
    examples.clusters.iter().map(Vec::as_slice).chain([&[][..]]).map(without).collect()
}
