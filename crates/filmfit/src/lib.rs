//! Learns how a process sets a material's properties from the 10 to 300 runs that a laboratory can
//! afford, says how far to trust that, and finds the recipe and the next experiment.
//!
//! ```
//! use filmfit::{FitSettings, Goal, Points, RecipeSettings, Selection, Silent};
//!
//! // A synthetic table. `Table::open("runs.xlsx", &ReadOptions::default())` reads your own.
//! let table = filmfit::examples::ANNEALING.table();
//! let columns = Selection::new(&["atmosphere", "temperature"], &["thickness"]);
//! let model = filmfit::fit(&table, &columns, &FitSettings::default(), &Silent)?;
//!
//! let at = ["atmosphere=O2,temperature=550".to_owned()];
//! let thickness = &model.predict(Points::At(&at), 0.9, &Silent)?.responses[0];
//! assert!(thickness.lower[0] < 44.0 && 44.0 < thickness.upper[0]);
//!
//! // The same as `"thickness=40+-1".parse()?`.
//! let goals = vec![Goal::near("thickness", 40.0, 1.0)];
//! let found = model.recipe(&RecipeSettings { goals, ..Default::default() }, None, &Silent)?;
//! assert!(found.outlooks[0].chance > 0.5);
//! # Ok::<(), filmfit::Error>(())
//! ```
//!
//! Start from [`Table`], then call [`fit()`], [`study()`] or [`suggest()`]. A [`Model`] predicts, finds
//! recipes, saves and exports. Nothing here prints, and long work reports to a [`Progress`]. Work is
//! shared among the threads of the current rayon pool, and results do not depend on their number.
#![warn(missing_docs)]

mod error;
mod files;
mod json;
pub mod limits;
pub mod message;
pub mod numbers;
mod progress;

pub mod spec;

pub mod table;

mod saving;

pub mod dataset;

mod model;

pub mod validate;

pub mod explain;

pub mod study;

pub mod fit;

mod space;

mod design;

pub mod decide;

pub mod export;

pub mod examples;

pub use dataset::{Dataset, Points};
pub use decide::suggest;
pub use error::{Error, Result};
pub use files::make_folder;
pub use fit::{Model, fit};
pub use message::Message;
pub use model::gp::{convergence, empirical_bayes};
pub use progress::{Progress, Silent};
pub use saving::{Content, Destination, save_figure};
pub use spec::{
    FitSettings, Goal, Kind, ReadOptions, RecipeSettings, SearchSettings, Selection, Spec,
    StudySettings, WidthRule,
};
pub use study::study;
pub use table::Table;

/// The product's version, as model files and reports state it.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The seed of every random choice, unless another is given.
pub const DEFAULT_SEED: u64 = 1;
/// The share of new runs that an interval should hold, unless another is given.
pub const DEFAULT_LEVEL: f64 = 0.9;
