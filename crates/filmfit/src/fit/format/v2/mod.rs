//! Format 2, which filmfit 0.2 writes. It adds limits, labels, circumstances, suspect runs, regimes,
//! failure and correlations to format 1, and uses that format's types for all that has not changed.
//!
//! The types here and in `learned` are frozen: their fields, in this order, are the file.

pub(super) mod learned;
mod migration;

use super::v1;
use serde::{Deserialize, Serialize};

/// Everything after the heading.
#[derive(Serialize, Deserialize)]
pub(super) struct Body {
    pub product_version: String,
    pub settings: v1::Settings,
    pub data: Data,
    pub findings: Vec<Findings>,
    pub learned: Vec<learned::Learned>,
    pub failure: Option<learned::Learned>,
    /// Of the responses' errors, with a row for each response.
    pub correlations: Vec<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Data {
    pub source: v1::data::Source,
    pub factors: Vec<v1::data::Factor>,
    pub controls: Vec<v1::data::Control>,
    /// Each run's row in the sheet.
    pub rows: Vec<u32>,
    pub recipes: v1::data::Recipes,
    pub responses: Vec<Response>,
    pub groupings: Vec<Grouping>,
    pub order: Option<Order>,
    /// The runs that failed, by their places in `rows`.
    pub failed: Vec<usize>,
    /// `None` if filmfit 0.1 fitted the model.
    pub left_out: Option<Vec<v1::data::LeftOut>>,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Response {
    pub name: String,
    pub unit: Option<String>,
    /// An outcome's labels. Its values are their places.
    pub levels: Option<Vec<String>>,
    pub values: Vec<Option<f64>>,
    pub errors: Vec<Option<f64>>,
    /// The runs whose value is a limit that they lie under, and one that they lie over.
    pub below: Vec<usize>,
    pub above: Vec<usize>,
    /// The user's.
    pub bounds: Option<v1::data::Bounds>,
    pub whole: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Grouping {
    pub name: String,
    pub standing: Standing,
    pub codes: Vec<Option<f64>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Standing {
    Stated,
    Nested,
    Crossed,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub name: String,
    pub stated: bool,
    pub times: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Findings {
    #[serde(flatten)]
    pub basic: v1::findings::Findings,
    pub scatter: Option<Scatter>,
    pub drift: Option<Drift>,
    /// The grouping and the order that the folds followed.
    pub by_group: Option<String>,
    pub by_order: Option<String>,
    /// For an outcome, the likeliest label of each held-out run.
    pub likeliest: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scatter {
    pub name: String,
    pub groups: usize,
    pub between: f64,
    pub within: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Drift {
    pub name: String,
    pub first: f64,
    pub last: f64,
    pub swing: f64,
}
