//! One kind's predictions of the held-out runs, fold by fold and then pooled.

use super::{Folds, Scores};
use crate::DEFAULT_LEVEL;
use crate::dataset::{Bounds, Sample};
use crate::model::{Forecast, Forecaster, HeldOutError};
use crate::numbers::rms;
use crate::spec::Kind;

/// What a model that had not seen a run expected of it. NaN stands for what the model cannot say.
#[derive(Clone, Copy)]
pub(super) struct Expectation {
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
    /// The chance of a value at least as far out as the measured one, on its side.
    pub tail_chance: f64,
}

impl Expectation {
    const NEVER_HELD_OUT: Self = Self {
        value: f64::NAN,
        lower: f64::NAN,
        upper: f64::NAN,
        tail_chance: f64::NAN,
    };
}

/// One kind's predictions of one fold's runs.
pub(crate) struct FoldResult {
    runs: Vec<Expectation>,
}

impl FoldResult {
    pub fn new(model: &Forecaster, held_out: &Sample) -> Self {
        let forecast = model.forecast(&held_out.recipes);
        Self::from_forecast(&forecast, model.bounds, &held_out.y)
    }

    fn from_forecast(forecast: &Forecast, bounds: Bounds, measured: &[f64]) -> Self {
        let value = forecast.quantile(0.5);
        let lower = forecast.quantile(0.5 - DEFAULT_LEVEL / 2.0);
        let upper = forecast.quantile(0.5 + DEFAULT_LEVEL / 2.0);
        let expectation = |run: usize| Expectation {
            value: bounds.hold(value[run]),
            lower: bounds.hold(lower[run]),
            upper: bounds.hold(upper[run]),
            tail_chance: tail_chance(&forecast.at(run), bounds, measured[run]),
        };
        Self {
            runs: (0..measured.len()).map(expectation).collect(),
        }
    }

    fn copy_to(&self, pooled: &mut [Expectation], places: &[usize]) {
        for (&place, &expectation) in places.iter().zip(&self.runs) {
            pooled[place] = expectation;
        }
    }
}

/// min(P(y ≤ measured), P(y ≥ measured)), from the forecast of one run.
fn tail_chance(forecast: &Forecast, bounds: Bounds, measured: f64) -> f64 {
    let below = forecast.chance_between(f64::NEG_INFINITY, measured)[0];
    // At a bound, all that the model puts beyond it counts as that value.
    let is_at = |bound: Option<f64>| bound == Some(measured);
    let at_most = if is_at(bounds.upper) { 1.0 } else { below };
    let at_least = if is_at(bounds.lower) {
        1.0
    } else {
        1.0 - below
    };
    at_most.min(at_least)
}

/// One kind's results in every fold, and on its training runs.
pub(crate) struct Trial<'a> {
    pub kind: Kind,
    pub training: Scores,
    pub folds: Vec<&'a FoldResult>,
}

impl Trial<'_> {
    /// What was expected of each of the sample's runs, by the fold that held it out.
    pub(super) fn pooled(&self, sample: &Sample, folds: &Folds) -> Vec<Expectation> {
        let mut pooled = vec![Expectation::NEVER_HELD_OUT; sample.len()];
        for (runs, result) in folds.held_out.iter().zip(&self.folds) {
            result.copy_to(&mut pooled, runs);
        }
        for runs in &folds.held_out {
            let has_intervals = !pooled[runs[0]].lower.is_nan();
            if !has_intervals {
                with_borrowed_intervals(runs, &pooled, sample, folds).copy_to(&mut pooled, runs);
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
) -> FoldResult {
    let others = folds.held_out.iter().filter(|other| *other != fold);
    let rmse = rms(others
        .flatten()
        .map(|&run| sample.y[run] - pooled[run].value));
    let sets_in_a_fold = folds.sets.len() / folds.held_out.len();
    let error = HeldOutError {
        rmse: if rmse.is_nan() { 0.0 } else { rmse },
        recipes: folds.sets.len() - sets_in_a_fold,
    };
    let values = fold.iter().map(|&run| pooled[run].value).collect();
    let forecast = Forecast::Values(values, Some(error));
    FoldResult::from_forecast(
        &forecast,
        sample.prediction_bounds(),
        &sample.subset(fold).y,
    )
}
