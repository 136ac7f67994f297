//! From bytes to rows of cells, for every text format.

mod dialect;
mod number;
mod rows;
mod source;

pub use number::Decimal;
pub(crate) use number::{is_missing, is_number};
pub(crate) use rows::{Row, Rows};
pub(crate) use source::open;
