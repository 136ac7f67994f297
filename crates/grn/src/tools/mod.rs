//! What the engine does beside fitting.

mod export;
mod predict;
mod redraw;

pub mod hankel;
pub mod inspect;
pub mod score;
pub mod simulate;
