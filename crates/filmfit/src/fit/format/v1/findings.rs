//! What fitting found of a response, as format 1 holds it. Frozen.

use super::Kind;
use super::data::Bounds;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Findings {
    pub name: String,
    pub unit: Option<String>,
    pub rows: usize,
    pub recipes: usize,
    pub repeatability: Option<f64>,
    /// The bounds that predictions are held within.
    pub limits: Bounds,
    pub validation: Option<Validation>,
    pub effects: Vec<Effect>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Validation {
    pub verdict: Verdict,
    pub models: Vec<Comparison>,
    pub better: Option<Kind>,
    pub folds: usize,
    pub held_out_recipes: usize,
    pub held_out: Vec<HeldOut>,
    pub not_validated: Vec<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::fit::format) enum Verdict {
    Usable,
    TrendOnly,
    NoEvidence,
    TooFew,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Comparison {
    pub model: Kind,
    #[serde(flatten)]
    pub held_out: Scores,
    pub coverage: Option<f64>,
    pub training: Scores,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::fit::format) struct Scores {
    pub r2: Option<f64>,
    pub rmse: Option<f64>,
    pub mae: Option<f64>,
    pub aa: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct HeldOut {
    pub row: u32,
    pub measured: f64,
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
    pub surprising: bool,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Effect {
    pub factor: String,
    pub from: String,
    pub to: String,
    pub change: f64,
    pub uncertainty: f64,
    pub swing: f64,
}
