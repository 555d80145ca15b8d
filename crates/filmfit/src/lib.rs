//! Learns how a process sets a material's properties from the few runs that a laboratory can afford.
#![warn(missing_docs)]

mod error;
mod files;
mod json;
pub mod limits;
pub mod numbers;
mod progress;

pub mod table;

pub mod dataset;

mod model;

pub mod validate;

pub mod explain;

pub mod study;

pub mod fit;

pub mod suggest;

pub mod examples;

pub use dataset::{Dataset, Selection};
pub use error::{Error, Result};
pub use files::{Destination, make_folder};
pub use fit::{FitSettings, Model, Points, fit};
pub use model::{Kind, SearchSettings, WidthRule};
pub use progress::{Progress, Silent};
pub use study::{StudySettings, study};
pub use suggest::{RecipeSettings, SuggestSettings, suggest};
pub use table::{ReadOptions, Table};

/// The product's version, as model files and reports state it.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The seed of every random choice, unless another is given.
pub const DEFAULT_SEED: u64 = 1;
/// The share of new runs that an interval should hold, unless another is given.
pub const DEFAULT_LEVEL: f64 = 0.9;
