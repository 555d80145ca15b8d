//! Whether a model predicts better than the mean, allowing for how few the runs are.

use crate::numbers::{deviation, mean};
use itertools::Itertools;
use serde::Serialize;

use crate::dataset::FEWEST_SETS;

/// The held-out R² from which a model is usable.
const USABLE: f64 = 0.7;
/// The same for an outcome. Halving the Brier score takes about six right in seven, for even labels.
const USABLE_OUTCOME: f64 = 0.5;
/// What a clear gain must exceed: the ratio of the squared errors, n times its logarithm, and Student's t.
const LEAST_RATIO: f64 = 1.05;
const LEAST_DEVIANCE: f64 = 4.0;
const LEAST_T: f64 = 1.3;

/// How far a model can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It is clearly better than the mean, and explains most of the variation.
    Usable,
    /// It is clearly better than the mean, but leaves much unexplained.
    TrendOnly,
    /// It is not clearly better than the mean.
    NoEvidence,
    /// Under five recipes could be held out.
    TooFew,
}

impl Verdict {
    /// From each held-out recipe's mean squared error under the model and under the mean.
    pub(crate) fn new(ours: &[f64], of_mean: &[f64], r2: Option<f64>, is_outcome: bool) -> Self {
        let usable = if is_outcome { USABLE_OUTCOME } else { USABLE };
        if ours.len() < FEWEST_SETS {
            return Self::TooFew;
        }
        match r2.filter(|_| is_clearly_less(ours, of_mean)) {
            Some(r2) if r2 >= usable => Self::Usable,
            Some(r2) if r2 > 0.0 => Self::TrendOnly,
            _ => Self::NoEvidence,
        }
    }
}

/// Whether one model's squared errors, paired by recipe, are less than another's by more than luck.
/// The gain must be large for their number, n ln(Σ theirs / Σ ours) > 4 as in a likelihood ratio test,
/// and must not rest on one recipe: Student's t of the paired absolute errors is above 1.3.
pub(crate) fn is_clearly_less(ours: &[f64], theirs: &[f64]) -> bool {
    let n = ours.len() as f64;
    let ratio = mean(theirs) / mean(ours);
    let gains = ours
        .iter()
        .zip(theirs)
        .map(|(ours, theirs)| theirs.sqrt() - ours.sqrt())
        .collect_vec();
    ratio > LEAST_RATIO
        && n * ratio.ln() > LEAST_DEVIANCE
        && mean(&gains) * (n - 1.0).sqrt() > LEAST_T * deviation(&gains)
}
