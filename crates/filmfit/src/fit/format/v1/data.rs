//! The runs, as format 1 holds them. Frozen.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Data {
    pub source: Source,
    pub factors: Vec<Factor>,
    pub controls: Vec<Control>,
    /// Each run's row in the sheet.
    pub rows: Vec<u32>,
    pub recipes: Recipes,
    pub responses: Vec<Response>,
    /// Each run's group, if it has one. Empty without a group column.
    pub groups: Vec<Option<f64>>,
    /// The runs that failed, by their places in `rows`.
    pub failed: Vec<usize>,
    /// Absent from the files of filmfit 0.1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<Vec<LeftOut>>,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Source {
    pub name: String,
    pub sheet: Option<String>,
    pub sha256: Option<String>,
    pub synthetic: bool,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Factor {
    pub name: String,
    pub unit: Option<String>,
    pub levels: Option<Vec<String>>,
}

/// `factor` does not apply where the factor `category` has this `level`.
#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Control {
    pub category: usize,
    pub level: usize,
    pub factor: usize,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Recipes {
    pub width: usize,
    /// Run after run. A label is its place in `levels`, and `None` does not apply.
    pub values: Vec<Option<f64>>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Response {
    pub name: String,
    pub unit: Option<String>,
    pub values: Vec<Option<f64>>,
    pub errors: Vec<Option<f64>>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::fit::format) struct Bounds {
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct LeftOut {
    pub reason: String,
    pub rows: Vec<u32>,
}
