//! Data that a program hands over in place of files.

mod array;
mod frame;
mod source;

pub use array::{Array, Numbers, Order};
pub use frame::Frame;
pub(crate) use source::Content;
pub use source::Source;
