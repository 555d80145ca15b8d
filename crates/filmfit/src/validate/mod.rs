//! How well predictions match measurements.

mod scores;

pub use scores::Scores;
