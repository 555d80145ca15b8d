//! One kind's predictions of the held-out runs, fold by fold and then pooled.

use super::scores::brier;
use super::{Folds, Scores};
use crate::DEFAULT_LEVEL;
use crate::dataset::{Bounds, Sample, Side};
use crate::model::{Forecast, HeldOutError};
use crate::numbers::rms;
use crate::spec::Kind;
use itertools::Itertools;

/// What a model that had not seen a run expected of it. NaN stands for what the model cannot say.
#[derive(Clone)]
pub(super) struct Expectation {
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
    /// The chance of a value at least as far out as the measured one, on its side.
    pub tail_chance: f64,
    /// The size of the error. It is none where both lie beyond the run's limit. For an outcome it is
    /// the root of the Brier score.
    pub error: f64,
    /// Of each label, for an outcome.
    pub chances: Vec<f64>,
}

impl Expectation {
    pub const NEVER_HELD_OUT: Self = Self {
        value: f64::NAN,
        lower: f64::NAN,
        upper: f64::NAN,
        tail_chance: f64::NAN,
        error: f64::NAN,
        chances: Vec::new(),
    };
}

/// One kind's predictions of one fold's runs.
#[derive(Clone)]
pub(crate) struct FoldResult {
    runs: Vec<Expectation>,
}

impl FoldResult {
    /// `sample` has the runs that were predicted.
    pub fn scores(&self, sample: &Sample) -> Scores {
        scores(sample, &self.runs)
    }

    pub fn new(forecast: &Forecast, bounds: Bounds, sample: &Sample) -> Self {
        let value = forecast.values();
        let lower = forecast.quantile(0.5 - DEFAULT_LEVEL / 2.0);
        let upper = forecast.quantile(0.5 + DEFAULT_LEVEL / 2.0);
        let expectation = |run: usize| {
            let measured = sample.y[run];
            let value = bounds.hold(value[run]);
            let one = forecast.at(run);
            let mut expectation = Expectation {
                value,
                lower: bounds.hold(lower[run]),
                upper: bounds.hold(upper[run]),
                tail_chance: tail_chance(&one, bounds, measured, sample.sides[run]),
                error: (value - nearest_allowed(value, measured, sample.sides[run])).abs(),
                chances: Vec::new(),
            };
            if let Forecast::Outcome(odds) = &one {
                expectation.chances = odds.chances.iter().map(|label| label[0]).collect();
                expectation.error = brier(measured as usize, &expectation.chances).sqrt();
                expectation.tail_chance = expectation.chances[measured as usize];
            }
            expectation
        };
        Self {
            runs: (0..sample.len()).map(expectation).collect(),
        }
    }

    fn copy_to(&self, pooled: &mut [Expectation], places: &[usize]) {
        for (&place, expectation) in places.iter().zip(&self.runs) {
            pooled[place] = expectation.clone();
        }
    }
}

/// Of the values that a run may have had, the nearest to `value`.
pub(super) fn nearest_allowed(value: f64, measured: f64, side: Side) -> f64 {
    match side {
        Side::Below => value.min(measured),
        Side::Exact => measured,
        Side::Above => value.max(measured),
    }
}

/// Of the runs that were predicted.
pub(super) fn scores(sample: &Sample, expected: &[Expectation]) -> Scores {
    let runs = sample
        .y
        .iter()
        .zip(expected)
        .filter(|(_, run)| !run.error.is_nan());
    if sample.labels.is_some() {
        let runs = runs.map(|(&label, run)| (label as usize, run.chances.clone()));
        return Scores::of_labels(&runs.collect_vec());
    }
    let (measured, errors): (Vec<f64>, Vec<f64>) = runs.map(|(&y, run)| (y, run.error)).unzip();
    Scores::of_errors(&measured, &errors)
}

/// min(P(y ≤ measured), P(y ≥ measured)), from the forecast of one run.
fn tail_chance(forecast: &Forecast, bounds: Bounds, measured: f64, side: Side) -> f64 {
    let below = forecast.chance_between(f64::NEG_INFINITY, measured)[0];
    // At a bound, all that the model puts beyond it counts as that value.
    let is_at = |bound: Option<f64>| bound == Some(measured);
    let at_most = if is_at(bounds.upper) || side == Side::Above {
        1.0
    } else {
        below
    };
    let at_least = if is_at(bounds.lower) || side == Side::Below {
        1.0
    } else {
        1.0 - below
    };
    at_most.min(at_least)
}

/// One kind's results in every fold, and on its training runs.
pub(crate) struct Trial {
    pub kind: Kind,
    pub training: Scores,
    pub folds: Vec<FoldResult>,
}

impl Trial {
    /// What was expected of each of the sample's runs, by the fold that held it out.
    pub(super) fn pooled(
        &self,
        sample: &Sample,
        folds: &Folds,
        suspects: &[usize],
    ) -> Vec<Expectation> {
        let mut pooled = vec![Expectation::NEVER_HELD_OUT; sample.len()];
        for (runs, result) in folds.held_out.iter().zip(&self.folds) {
            result.copy_to(&mut pooled, runs);
        }
        for runs in &folds.held_out {
            let has_intervals = !pooled[runs[0]].lower.is_nan();
            if !has_intervals {
                with_borrowed_intervals(runs, &pooled, sample, folds, suspects)
                    .copy_to(&mut pooled, runs);
            }
        }
        pooled
    }
}

/// A kind with no intervals of its own takes each fold's from the errors of the other folds.
fn with_borrowed_intervals(
    fold: &[usize],
    pooled: &[Expectation],
    sample: &Sample,
    folds: &Folds,
    suspects: &[usize],
) -> FoldResult {
    let others = folds.held_out.iter().filter(|other| *other != fold);
    let trusted = others.flatten().filter(|run| !suspects.contains(run));
    let rmse = rms(trusted.map(|&run| pooled[run].error));
    let sets_in_a_fold = folds.sets.len() / folds.held_out.len();
    let error = HeldOutError {
        rmse: if rmse.is_nan() { 0.0 } else { rmse },
        recipes: folds.sets.len() - sets_in_a_fold,
    };
    let values = fold.iter().map(|&run| pooled[run].value).collect();
    let forecast = Forecast::Values(values, Some(error));
    FoldResult::new(
        &forecast,
        sample
            .without(&[fold, suspects].concat())
            .prediction_bounds(),
        &sample.subset(fold),
    )
}
