//! From bytes to rows of cells, for every text format.

mod compression;
mod dialect;
mod number;
mod rows;
mod source;

pub(crate) use compression::ENDINGS;
pub use number::Decimal;
pub(crate) use number::{is_missing, is_number};
pub(crate) use rows::{FIRST_BODY_LINE, Row, Rows};
pub(crate) use source::open;
