//! What a study found.

use super::{SearchCounts, StudySettings};
use crate::dataset::{Dataset, Quantity};
use crate::explain::Correlations;
use crate::validate::Scores;
use serde::Serialize;

/// The hidden layers of the network that the paper chose.
const PAPER_DEPTH: usize = 3;

/// The result of [`study`](super::study).
#[derive(Clone, Debug, Serialize)]
pub struct Study {
    /// One for each response.
    pub responses: Vec<ResponseStudy>,
    /// Between the factors, any further columns and the responses.
    pub correlations: Correlations,
    /// The settings it ran with.
    pub settings: StudySettings,
    /// The runs it used.
    pub data: Dataset,
}

/// Every model of one response.
#[derive(Clone, Debug, Serialize)]
pub struct ResponseStudy {
    /// The response.
    #[serde(flatten)]
    pub quantity: Quantity,
    /// The networks trained for the reported split, or for all folds of leave-one-out.
    pub search: SearchCounts,
    /// The best network of each depth.
    pub depths: Vec<DepthResult>,
    /// Least squares.
    pub linear: ModelResult,
    /// Support vector regression.
    pub svr: ModelResult,
    /// Guessing the mean of the training runs.
    pub mean: ModelResult,
    /// The runs in which it was measured.
    pub runs: Vec<StudyRun>,
    /// How many held-out runs have a replicate among the training runs, which flatters their scores.
    pub replicated_in_training: usize,
}

/// One measured run.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct StudyRun {
    /// Its row in the sheet.
    pub row: u32,
    /// Its value.
    pub measured: f64,
    /// Its stated ±.
    pub error: Option<f64>,
    /// Whether the reported result holds it out.
    pub held_out: bool,
}

/// The best network of one depth.
#[derive(Clone, Debug, Serialize)]
pub struct DepthResult {
    /// Its hidden layers; in leave-one-out, the shape that most folds chose.
    pub widths: Vec<usize>,
    /// Its scores.
    #[serde(flatten)]
    pub result: ModelResult,
}

/// One model's scores and predictions.
#[derive(Clone, Debug, Serialize)]
pub struct ModelResult {
    /// On the training runs; in leave-one-out, the mean over the folds.
    pub training: Scores,
    /// On the held-out runs, pooled.
    pub validation: Scores,
    /// For each run; in leave-one-out, from the fold that held it out.
    pub predicted: Vec<f64>,
    /// Over repeated splits, where there are any.
    pub spread: Option<Spread>,
}

/// The luck of the split.
#[derive(Clone, Debug, Serialize)]
pub struct Spread {
    /// The validation scores of each split; the first is the reported one.
    pub splits: Vec<Scores>,
    /// The 10th, 50th and 90th percentile of their R².
    pub r2: Option<[f64; 3]>,
    /// The same of their RMSE.
    pub rmse: Option<[f64; 3]>,
    /// The splits in which this model had the lowest validation RMSE.
    pub wins: usize,
}

impl ResponseStudy {
    /// The paper's choice, three hidden layers, or the nearest depth that was studied.
    pub fn featured(&self) -> &DepthResult {
        self.depths
            .iter()
            .min_by_key(|depth| depth.widths.len().abs_diff(PAPER_DEPTH))
            .expect("a study has a depth")
    }
}
