//! First designs: runs for when there is nothing to learn from yet.

mod blank;
mod spacing;

pub(crate) use blank::blank;
pub(crate) use spacing::spread_evenly;
