//! The figures of a fit's validation.

mod effects;
mod errors;

pub use effects::effects;
pub use errors::{held_out, residuals};
