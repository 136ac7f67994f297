//! Groups of samples with a like number of alterations. A hypermutated tumour has a mutation in every long gene, and an
//! expression profile of its own, so only samples of one group are compared.

use grn_core::names::groups;
use grn_core::{Dataset, Profiles};

use super::Alteration;

/// Added to each burden. In a short list of drivers, a burden of 3 against 1 is the signal itself, and no nuisance.
const BASE_BURDEN: f64 = 10.0;
/// The highest burden of a group is at most this many times its lowest, unless the group would be too small.
const WIDEST: f64 = 2.0;
const FEWEST_SAMPLES: usize = 6;
/// Samples that have just the same alterations, and this many, are of one tumour.
const FINGERPRINT: usize = 8;

/// Each sample's group; none if no alteration is known of it, or if it repeats another. The samples of a group are covered by the same files.
pub fn by_burden(data: &Dataset, all: &[Alteration]) -> Vec<Option<usize>> {
    let (samples, given) = (data.samples().len(), data.context().regulators.burdens());
    let burdens = if given.is_empty() { &counted(all, samples) } else { given };
    let mut strata =
        groups((0..samples).map(|sample| burdens.rows().map(|row| row[sample].is_nan()).collect::<Vec<_>>()));
    strata.retain(|stratum| burdens.rows().any(|row| !row[stratum[0]].is_nan()));
    let is_copy = copies(all, samples);
    strata.iter_mut().for_each(|stratum| stratum.retain(|&sample| !is_copy[sample]));
    for row in burdens.rows() {
        strata = strata.into_iter().flat_map(|stratum| cut(stratum, row)).collect();
    }
    let mut numbers = vec![None; samples];
    for (number, stratum) in strata.iter().enumerate() {
        stratum.iter().for_each(|&sample| numbers[sample] = Some(number));
    }
    numbers
}

/// Marks each further sample of one tumour, which is no further evidence about its alterations.
fn copies(all: &[Alteration], samples: usize) -> Vec<bool> {
    let mut by_sample = vec![Vec::new(); samples];
    for (place, alteration) in all.iter().enumerate() {
        alteration.altered.iter().for_each(|&sample| by_sample[sample].push(place));
    }
    let mut is_copy = vec![false; samples];
    for same in groups(&by_sample).iter().filter(|same| by_sample[same[0]].len() >= FINGERPRINT) {
        same[1..].iter().for_each(|&sample| is_copy[sample] = true);
    }
    is_copy
}

/// The burden among the alterations that there are.
fn counted(all: &[Alteration], samples: usize) -> Profiles {
    let (mut altered, mut unknown) = (vec![0.0; samples], vec![0; samples]);
    for alteration in all {
        alteration.altered.iter().for_each(|&sample| altered[sample] += 1.0);
        alteration.unknown.iter().for_each(|&sample| unknown[sample] += 1);
    }
    Profiles::from_fn(vec![String::new()], samples, |_, sample| {
        if unknown[sample] == all.len() { f64::NAN } else { altered[sample] }
    })
}

/// From the highest burden down, since that is where it matters.
fn cut(mut samples: Vec<usize>, burdens: &[f64]) -> Vec<Vec<usize>> {
    samples.sort_by(|&a, &b| burdens[b].total_cmp(&burdens[a]));
    let mut strata: Vec<Vec<usize>> = Vec::new();
    let mut left = samples.len();
    for tied in samples.chunk_by(|&a, &b| burdens[a] == burdens[b]) {
        let is_far = |stratum: &[usize]| burdens[stratum[0]] + BASE_BURDEN > WIDEST * (burdens[tied[0]] + BASE_BURDEN);
        match strata.last_mut() {
            Some(last) if !is_far(last) || last.len().min(left) < FEWEST_SAMPLES => last.extend(tied),
            _ => strata.push(tied.to_vec()),
        }
        left -= tied.len();
    }
    strata
}
