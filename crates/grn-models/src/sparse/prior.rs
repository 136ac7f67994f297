//! The prior over networks. Each driver's share of targets has a Beta prior, and its choice of form a Dirichlet prior.
//! Both are integrated out, so hubs, and the true timing of a stimulus, borrow strength across genes.

use grn_core::Dataset;

use super::drivers::{Driver, Drivers, Source};
use crate::shared::probable::bounded_log_odds;

/// Stands for a prior probability of zero.
pub const NEVER: f32 = -1e9;

/// The log of the prior's factor for two genes that regulate each other. One edge often passes for its reverse.
pub const MUTUAL: f32 = -2.0;

/// The share of genes that a regulator is expected to act on is at most this much for each expected parent, or a small
/// panel would start out dense. Chosen on DREAM4, as were the other constants here.
const SHARE_PER_PARENT: f32 = 0.06;
const LARGEST_SHARE: f32 = 0.5;
/// The first shape of a regulator's Beta prior is this over the number of targets, within bounds. A small shape makes
/// hubs likely, and a panel of a few genes has no room for them.
const HUB_TARGETS: f32 = 15.0;
const HUB_SHAPES: (f32, f32) = (0.2, 1.5);
/// A regulator's targets may well differ in their form of response.
const REGULATOR_FORM_WEIGHT: f32 = 3.0;
/// A known input acts on a third of the genes.
const INPUT: Shape = Shape { present: 1.0, absent: 2.0, form_weight: 1.0 };
/// A stimulus acts on a fifth, and ends at the same time for nearly all.
const STIMULUS: Shape = Shape { present: 1.0, absent: 4.0, form_weight: 0.2 };
/// The edges' worth of belief that all forms are equally usual.
const EVEN_FORM_WEIGHT: f32 = 5.0;

/// A driver's Beta prior on its share of targets, and the weight of its Dirichlet prior on forms.
#[derive(Clone, Copy)]
pub struct Shape {
    pub present: f32,
    pub absent: f32,
    pub form_weight: f32,
}

/// What the prior knows before any chain starts.
pub struct Beliefs<'a> {
    pub drivers: &'a Drivers,
    /// One for each driver.
    pub shapes: Vec<Shape>,
    /// The log odds of an edge from a regulator, before any is known.
    pub usual_log_odds: f64,
    /// For each target, the driver that it is itself.
    pub own_driver: Vec<Option<usize>>,
    /// For each target, the drivers with a probability of the user's, and its log odds.
    pub given: Vec<Vec<(usize, f32)>>,
}

impl<'a> Beliefs<'a> {
    /// A gene is expected to have `parents` regulators.
    pub fn new(drivers: &'a Drivers, data: &Dataset, parents: f64) -> Self {
        let targets = data.genes().len();
        let mut driver_of = vec![None; data.rows()];
        for (index, driver) in drivers.all.iter().enumerate() {
            if let Source::Regulator(row) = driver.source {
                driver_of[row] = Some(index);
            }
        }
        let share = (parents as f32 / driver_of.iter().flatten().count() as f32)
            .min(SHARE_PER_PARENT * parents as f32)
            .min(LARGEST_SHARE);
        let hub = (HUB_TARGETS / targets as f32).clamp(HUB_SHAPES.0, HUB_SHAPES.1);
        let shape = |driver: &Driver| match driver.source {
            Source::Regulator(_) => {
                Shape { present: hub, absent: hub * (1.0 - share) / share, form_weight: REGULATOR_FORM_WEIGHT }
            }
            Source::Input(_) => INPUT,
            Source::Stimulus(_) => STIMULUS,
        };
        let mut given = vec![Vec::new(); targets];
        for prior in data.priors().iter() {
            let driver = driver_of.get(prior.regulator).copied().flatten();
            given[prior.target].extend(driver.map(|driver| (driver, bounded_log_odds(prior.probability) as f32)));
        }
        driver_of.truncate(targets);
        Self {
            drivers,
            usual_log_odds: f64::from(share / (1.0 - share)).ln(),
            shapes: drivers.all.iter().map(shape).collect(),
            own_driver: driver_of,
            given,
        }
    }
}

/// The prior of one more edge, given those that a chain has.
pub struct Urn<'a> {
    beliefs: &'a Beliefs<'a>,
    /// For each column, its share of that Dirichlet prior.
    base: Vec<f32>,
    /// The edges of each driver, and of each column. Those with a probability of the user's do not count.
    by_driver: Vec<f32>,
    pub by_column: Vec<f32>,
    /// For each column, the log odds of one more edge that takes it.
    pub log_odds: Vec<f32>,
}

impl<'a> Urn<'a> {
    pub fn new(beliefs: &'a Beliefs<'a>, width: usize) -> Self {
        let drivers = beliefs.drivers;
        let mut urn = Self {
            beliefs,
            base: drivers.owner.iter().map(|&driver| 1.0 / drivers.all[driver].forms.len() as f32).collect(),
            by_driver: vec![0.0; drivers.all.len()],
            by_column: vec![0.0; drivers.columns()],
            log_odds: vec![NEVER; width],
        };
        (0..drivers.all.len()).for_each(|driver| urn.refresh(driver));
        urn
    }

    /// Counts an edge in (1) or out (-1).
    pub fn count(&mut self, target: usize, column: usize, change: f32) {
        let driver = self.beliefs.drivers.owner[column];
        if self.given(target, driver).is_none() {
            self.by_driver[driver] += change;
            self.by_column[column] += change;
            self.refresh(driver);
        }
    }

    /// The log odds of an edge that is not counted in.
    pub fn log_odds_for(&self, target: usize, column: usize) -> f32 {
        self.given(target, self.beliefs.drivers.owner[column])
            .map_or(self.log_odds[column], |odds| odds + self.base[column].ln())
    }

    /// Lets drivers of a kind learn from each other which forms are usual, as when all series have the same timing.
    /// This changes the prior, so it is for the burn-in only.
    pub fn share_forms(&mut self) {
        let drivers = self.beliefs.drivers;
        let kind = |driver: &Driver| (std::mem::discriminant(&driver.source), driver.forms.len());
        for alike in drivers.all.chunk_by(|a, b| kind(a) == kind(b)) {
            let forms = alike[0].forms.len();
            let uses = |form: usize| {
                alike.iter().map(|driver| self.by_column[driver.forms.start + form]).sum::<f32>()
                    + EVEN_FORM_WEIGHT / forms as f32
            };
            let uses: Vec<f32> = (0..forms).map(uses).collect();
            let total: f32 = uses.iter().sum();
            alike.iter().for_each(|driver| {
                driver.forms.clone().zip(&uses).for_each(|(column, uses)| self.base[column] = uses / total)
            });
        }
        (0..drivers.all.len()).for_each(|driver| self.refresh(driver));
    }

    fn given(&self, target: usize, driver: usize) -> Option<f32> {
        self.beliefs.given[target].iter().find(|given| given.0 == driver).map(|given| given.1)
    }

    fn refresh(&mut self, driver: usize) {
        let (Shape { present, absent, form_weight: weight }, edges) =
            (self.beliefs.shapes[driver], self.by_driver[driver]);
        let odds =
            (present + edges) / (absent + (self.beliefs.given.len() as f32 - 1.0 - edges).max(0.0)) / (weight + edges);
        for column in self.beliefs.drivers.all[driver].forms.clone() {
            self.log_odds[column] =
                grn_core::simd::fast_ln(f64::from(odds * (weight * self.base[column] + self.by_column[column]))) as f32;
        }
    }
}
