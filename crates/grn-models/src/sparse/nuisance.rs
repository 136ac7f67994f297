//! All that keeps the rows from being independent: dynamics, shared curves and hidden causes.

use faer::Mat;
use grn_core::FitError;
use grn_core::linalg::unit_columns;
use grn_core::spectrum::Spectrum;

use super::curves::Curves;
use super::dynamics::Dynamics;
use super::factors::{Factors, Genes};
use super::independence::Independence;
use super::levels::Levels;
use super::whiten::{Whitener, best_grid};

pub struct Nuisance {
    /// The dynamics that genes choose from, and those that suit most.
    pub grid: Vec<Dynamics>,
    pub first_cell: usize,
    /// The independent rows that are left, less one for the intercept.
    pub freedom: f64,
    pub independence: Independence,
    curves: Curves,
    factors: Factors,
}

impl Nuisance {
    /// Also gives the spectrum of the whitened genes.
    pub fn learn(levels: &Levels) -> Result<(Self, Spectrum), FitError> {
        let (targets, timeline) = (&levels.targets, &levels.timeline);
        let (grid, first_cell) = best_grid(targets, timeline);
        let mut genes = unit_columns(Whitener::new(&grid[first_cell], timeline).levels(targets.matrix()));
        let curves = Curves::learn(targets.matrix(), genes.as_ref(), timeline);
        curves.remove(&mut genes);
        let genes = unit_columns(genes);
        let freedom = (timeline.len() as f64 - 1.0 - curves.lost_rows()).max(1.0);
        let spectrum = Spectrum::of(genes.as_ref())?;
        let series = timeline.series.len();
        let independence = Independence::new(&spectrum.squares, genes.ncols(), freedom, series);
        let factors =
            Factors::learn(&Genes { values: &genes, spectrum: &spectrum, freedom }, &levels.regulators, series > 0);
        Ok((Self { grid, first_cell, freedom, independence, curves, factors }, spectrum))
    }

    /// Whether so much is removed that a model of the rest would predict poorly.
    pub fn is_large(&self) -> bool {
        self.curves.are_strong() || self.factors.count() > 0
    }

    /// The same dynamics, with nothing removed.
    pub fn kept(&self, levels: &Levels) -> Self {
        let freedom = (levels.timeline.len() as f64 - 1.0).max(1.0);
        Self { grid: self.grid.clone(), freedom, curves: Curves::default(), factors: Factors::none(), ..*self }
    }

    /// Tones down the curves and the hidden causes in whitened columns.
    pub fn remove(&self, mut columns: Mat<f64>) -> Mat<f64> {
        self.curves.remove(&mut columns);
        self.factors.remove(&mut columns);
        columns
    }
}
