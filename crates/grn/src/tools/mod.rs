//! What the engine does beside fitting.

mod export;
mod redraw;

pub mod activity;
pub mod hankel;
pub mod inspect;
pub mod predict;
pub mod score;
pub mod simulate;
