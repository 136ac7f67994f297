//! The drivers that the sampler tries for one target. In a large problem they are a shortlist.

use std::ops::Range;

use super::drivers::Drivers;
use super::lanes::LANES;

/// Some drivers, whose columns lie side by side in slots.
pub struct Window {
    /// In ascending order.
    pub drivers: Vec<u32>,
    /// For each slot, its column, and the place of its driver in `drivers`.
    pub columns: Vec<u32>,
    pub owners: Vec<u32>,
    /// Whether each slot is the column of the same number.
    is_whole: bool,
}

impl Window {
    pub fn whole(all: &Drivers) -> Self {
        Self::new((0..all.all.len() as u32).collect(), all)
    }

    pub fn new(mut drivers: Vec<u32>, all: &Drivers) -> Self {
        drivers.sort_unstable();
        drivers.dedup();
        let slots = (0..).zip(&drivers).flat_map(|(place, &driver)| {
            all.all[driver as usize].forms.clone().map(move |column| (column as u32, place))
        });
        let (columns, owners) = slots.unzip();
        Self { is_whole: drivers.len() == all.all.len(), drivers, columns, owners }
    }

    /// The number of slots, padded to whole SIMD registers.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.columns.len().next_multiple_of(LANES)
    }

    #[inline(always)]
    pub fn slot(&self, column: usize) -> Option<usize> {
        if self.is_whole { Some(column) } else { self.columns.binary_search(&(column as u32)).ok() }
    }

    /// The slots of a driver's forms; none if it is outside.
    #[inline(always)]
    pub fn slots(&self, forms: &Range<usize>) -> Range<usize> {
        self.slot(forms.start).map_or(0..0, |first| first..first + forms.len())
    }

    /// The place of a driver in `drivers`.
    pub fn place(&self, driver: usize) -> Option<usize> {
        if self.is_whole { Some(driver) } else { self.drivers.binary_search(&(driver as u32)).ok() }
    }

    /// The value of each slot, from those of all columns. They are gathered in `room` if need be, and padded.
    #[inline(always)]
    pub fn view<'a>(&self, all: &'a [f32], padding: f32, room: &'a mut [f32]) -> &'a [f32] {
        if self.is_whole {
            return all;
        }
        let (own, rest) = room[..self.width()].split_at_mut(self.columns.len());
        own.iter_mut().zip(&self.columns).for_each(|(value, &column)| *value = all[column as usize]);
        rest.fill(padding);
        &room[..self.width()]
    }
}
