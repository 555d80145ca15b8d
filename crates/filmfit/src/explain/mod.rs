//! What the runs and a model say about the factors.

mod correlations;

pub use correlations::Correlations;
