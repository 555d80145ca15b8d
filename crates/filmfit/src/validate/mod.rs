//! How well a model predicts recipes that it has not seen.

mod folds;
mod judging;
mod scores;
mod trial;
mod verdict;

pub(crate) use folds::{Folds, MANY_RECIPES};
pub use scores::Scores;
pub(crate) use trial::{FoldResult, Trial};
pub use verdict::Verdict;

use crate::dataset::{Sample, Side};
use crate::model::HeldOutError;
use crate::numbers::deviation;
use crate::spec::Kind;
use serde::Serialize;

/// One kind of model, trained on all runs and refitted in every fold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The kind.
    pub model: Kind,
    /// On the held-out runs, pooled.
    #[serde(flatten)]
    pub held_out: Scores,
    /// The share of held-out runs inside their 90 % interval.
    pub coverage: Option<f64>,
    /// On the runs it was trained on, which flatters it.
    pub training: Scores,
}

/// One run, as the chosen kind predicted it without its recipe.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HeldOut {
    /// Its row in the sheet.
    pub row: u32,
    /// What was measured: the number, the limit that it lies beyond, or the label's place.
    pub measured: f64,
    /// What was predicted. For an outcome it is the chance of the first label.
    pub value: f64,
    /// The lower end of the 90 % interval.
    pub lower: f64,
    /// The upper end.
    pub upper: f64,
    /// Whether the error is too large to be luck.
    pub surprising: bool,
    /// On which side of `measured` the truth lies.
    #[serde(serialize_with = "side_as_word")]
    pub side: Side,
    /// Whether it is probably a slip or an outlier. Such a run counts in no score.
    #[serde(rename = "suspect")]
    pub is_suspect: bool,
    /// For an outcome, the place of the likeliest label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<usize>,
}

fn side_as_word<S: serde::Serializer>(side: &Side, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(match side {
        Side::Below => "below",
        Side::Exact => "exact",
        Side::Above => "above",
    })
}

impl HeldOut {
    /// Whether the interval holds the measurement, or reaches beyond its limit.
    pub fn is_inside(&self) -> bool {
        (self.lower..=self.upper).contains(&trial::nearest_allowed(
            self.value,
            self.measured,
            self.side,
        ))
    }
}

/// What holding out whole recipes showed of one response.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Validation {
    /// How far the chosen kind can be trusted.
    pub verdict: Verdict,
    /// The kinds side by side, and the mean.
    pub models: Vec<Comparison>,
    /// The best of the kinds that are clearly better than the chosen one, if any is.
    pub better: Option<Kind>,
    /// The number of folds.
    pub folds: usize,
    /// The recipes, or groups, that were held out.
    pub held_out_recipes: usize,
    /// The grouping whose groups were held out whole.
    pub by_group: Option<String>,
    /// The order along which each run was predicted from earlier ones only.
    pub by_order: Option<String>,
    /// The held-out runs, in the sheet's order.
    pub held_out: Vec<HeldOut>,
    /// The rows that could not be held out, since no other recipe has one of their labels.
    pub not_validated: Vec<u32>,
}

impl Validation {
    /// One kind's scores.
    pub fn of(&self, kind: Kind) -> Option<&Comparison> {
        self.models
            .iter()
            .find(|comparison| comparison.model == kind)
    }

    /// The error to expect of the chosen kind.
    pub(crate) fn error(&self, chosen: Kind) -> Option<HeldOutError> {
        Some(HeldOutError {
            rmse: self.of(chosen)?.held_out.rmse?,
            recipes: self.held_out_recipes,
        })
    }
}

/// The pooled standard deviation of replicates about their recipe's mean.
pub(crate) fn repeatability(sample: &Sample) -> Option<f64> {
    let sample = &sample.subset(&sample.exact_runs().collect::<Vec<_>>());
    let replicates = sample.replicates();
    let sum_of_squares =
        |runs: &Vec<usize>| deviation(&sample.subset(runs).y).powi(2) * runs.len() as f64;
    let squares: f64 = replicates.iter().map(sum_of_squares).sum();
    let freedom = sample.len() - replicates.len();
    (freedom > 0 && sample.labels.is_none()).then(|| (squares / freedom as f64).sqrt())
}
