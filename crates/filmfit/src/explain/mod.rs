//! What the runs and a model say about the factors.

mod correlations;
mod effects;

pub use correlations::Correlations;
pub(crate) use correlations::Variable;
pub use effects::Effect;
pub(crate) use effects::Sweeps;
