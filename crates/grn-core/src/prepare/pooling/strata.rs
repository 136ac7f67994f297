//! The groups of cells that no pool may mix: those of one batch, donor, time, set of knockouts and set of inputs.

use crate::data::streamed::census::CellTally;
use crate::names::groups;
use crate::prepare::PrepareConfig;
use crate::prepare::batches::find_column;
use crate::text::count;
use crate::{Design, FitError, Run};

/// Beyond this many strata the smallest are left out, as the rare combinations of guides in a large screen.
const MOST_STRATA: usize = 4000;

pub struct Strata {
    /// The cells of each, in an order that depends on their values alone.
    pub cells: Vec<Vec<usize>>,
    /// The number of combinations of batch and donor.
    pub batches: usize,
}

pub fn of(config: &PrepareConfig, design: &Design, tallies: &[CellTally], run: &Run) -> Result<Strata, FitError> {
    let columns = config.batch.iter().chain(&config.donor).map(|name| find_column(name, design));
    let columns = columns.collect::<Result<Vec<_>, _>>()?;
    let (knockouts, mut times) = (design.knockouts(), vec![Vec::new(); tallies.len()]);
    for (number, cohort) in design.cohorts().iter().enumerate() {
        cohort.members.iter().for_each(|&(cell, time)| times[cell].push((number, time.to_bits())));
    }
    let batch = |cell: usize| [0, 1].map(|column| columns.get(column).map(|column| &column.labels[cell]));
    // An input with many values is averaged instead.
    let has_few_levels =
        |input: &&[f64]| groups(input.iter().map(|value| value.to_bits())).len() <= tallies.len().isqrt();
    let inputs: Vec<&[f64]> = design.inputs().rows().filter(has_few_levels).collect();
    let doses = |cell: usize| inputs.iter().map(|input| input[cell].to_bits()).collect::<Vec<_>>();

    let mut order: Vec<usize> = (0..tallies.len()).collect();
    order.sort_by_key(|&cell| tallies[cell].fingerprint);
    let mut cells = groups(order.iter().map(|&cell| (batch(cell), &times[cell], &knockouts[cell], doses(cell))));
    cells.iter_mut().flatten().for_each(|place| *place = order[*place]);
    if cells.len() > MOST_STRATA {
        cells.sort_by_key(|stratum| std::cmp::Reverse(stratum.len()));
        let lost = count(cells.drain(MOST_STRATA..).map(|stratum| stratum.len()).sum(), "cell");
        run.notice(format!(
            "the network is fitted without {lost} whose combinations of batch, time and knockouts are the rarest"
        ));
    }
    Ok(Strata { batches: groups(cells.iter().map(|stratum| batch(stratum[0]))).len(), cells })
}
