//! The genes that regulons are learnt from.
//!
//! A gene's neighbours in an operon or a family give its regulators away, and a new gene has no such help. So examples are
//! tested a whole cluster of co-expressed genes at a time.

use faer::Mat;
use grn_core::linalg::{par_product, select_columns, unit_columns};
use grn_core::simd::position_of_max;
use grn_core::{Dataset, Run, Sign};
use rand::seq::IndexedRandom;

/// An edge is learnt from if it has this probability, or half that of the prior's surest edge.
const KNOWN: f64 = 0.2;
/// A prior is narrow if two of its edges have the same regulator with more than this chance.
const NARROW: f64 = 0.2;
const GENES_PER_CLUSTER: usize = 24;
const FEWEST_CLUSTERS: usize = 10;
const MOST_CLUSTERS: usize = 200;
/// Leaving a cluster out takes the cube of its size.
const LARGEST_CLUSTER: usize = 400;
const CLUSTERING_ROUNDS: usize = 3;

pub struct Examples {
    /// For each gene, the places of its known regulators in ascending order, with the signs of their edges.
    pub known: Vec<Vec<(usize, Sign)>>,
    /// For each regulator, the number of its known targets.
    pub counts: Vec<usize>,
    pub edges: usize,
    /// The genes with a known regulator or, if the prior is narrow, all genes.
    pub genes: Vec<usize>,
    /// The same genes, in clusters.
    pub clusters: Vec<Vec<usize>>,
    /// How much a gene without a known regulator counts as evidence that it has none. A prior of many regulators covers
    /// the genes that have been studied, but a prior of one covers just its targets.
    pub weight_of_others: f64,
    pub is_narrow: bool,
}

impl Examples {
    pub fn new(data: &Dataset, regulators: &[usize], vectors: &Mat<f64>, run: &Run) -> Self {
        let surest = data.priors().iter().map(|prior| prior.probability).fold(f64::MIN_POSITIVE, f64::max);
        let (mut known, mut counts) = (vec![Vec::new(); data.genes().len()], vec![0; regulators.len()]);
        for prior in data.priors().iter().filter(|prior| prior.probability >= KNOWN.min(surest / 2.0)) {
            if let Ok(place) = regulators.binary_search(&prior.regulator) {
                known[prior.target].push((place, prior.sign));
                counts[place] += 1;
            }
        }
        let edges: usize = counts.iter().sum();
        let same_regulator =
            if edges > 0 { counts.iter().map(|&count| (count as f64 / edges as f64).powi(2)).sum() } else { 1.0 };
        let is_narrow = same_regulator > NARROW;
        let genes: Vec<usize> = (0..known.len()).filter(|&gene| is_narrow || !known[gene].is_empty()).collect();
        let clusters = cluster(&genes, vectors, run);
        let weight_of_others = if is_narrow { 1.0 } else { same_regulator };
        Self { known, counts, edges, genes, clusters, weight_of_others, is_narrow }
    }

    pub fn is_known(&self, gene: usize, place: usize) -> bool {
        self.known[gene].binary_search_by_key(&place, |edge| edge.0).is_ok()
    }

    pub fn regulators_with_targets(&self) -> usize {
        self.counts.iter().filter(|&&count| count > 0).count()
    }

    /// The genes that are no examples.
    pub fn others(&self) -> Vec<usize> {
        (0..self.known.len()).filter(|gene| self.genes.binary_search(gene).is_err()).collect()
    }

    /// The share of the examples that are targets of a regulator.
    pub fn share(&self, place: usize) -> f64 {
        self.counts[place] as f64 / self.genes.len() as f64
    }
}

/// A few rounds of k-means on the unit sphere.
fn cluster(genes: &[usize], vectors: &Mat<f64>, run: &Run) -> Vec<Vec<usize>> {
    let count = (genes.len() / GENES_PER_CLUSTER).clamp(FEWEST_CLUSTERS, MOST_CLUSTERS);
    let mut clusters: Vec<Vec<usize>> =
        genes.sample(&mut run.stream("clusters", 0), count).map(|&seed| vec![seed]).collect();
    let members = select_columns(vectors, genes);
    for _ in 0..CLUSTERING_ROUNDS {
        let sum =
            |direction: usize, cluster: usize| clusters[cluster].iter().map(|&gene| vectors[(direction, gene)]).sum();
        let centres = unit_columns(Mat::from_fn(vectors.nrows(), clusters.len(), sum));
        let cosines = par_product(centres.transpose(), members.as_ref());
        clusters.iter_mut().for_each(Vec::clear);
        for (place, &gene) in genes.iter().enumerate() {
            clusters[position_of_max(cosines.col_as_slice(place)).unwrap_or(0)].push(gene);
        }
    }
    clusters.iter().flat_map(|cluster| cluster.chunks(LARGEST_CLUSTER)).map(<[usize]>::to_vec).collect()
}
