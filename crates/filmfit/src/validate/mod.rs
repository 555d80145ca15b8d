//! How well a model predicts recipes that it has not seen.

mod folds;
mod scores;
mod verdict;

pub(crate) use folds::{DatasetFolds, Folds, MANY_RECIPES};
pub use scores::Scores;
pub use verdict::Verdict;

use crate::DEFAULT_LEVEL;
use crate::dataset::{Dataset, Sample};
use crate::model::{Forecast, Forecaster, HeldOutError, Kind};
use crate::numbers::{mean, rms};
use itertools::Itertools;
use serde::Serialize;

/// A run is surprising if so large an error should come less than once in this many tables of its size.
const SURPRISE: f64 = 5.0;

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
    /// What was measured.
    pub measured: f64,
    /// What was predicted.
    pub value: f64,
    /// The lower end of the 90 % interval.
    pub lower: f64,
    /// The upper end.
    pub upper: f64,
    /// Whether the error is too large to be luck.
    pub surprising: bool,
}

impl HeldOut {
    /// Whether the interval holds the measurement.
    pub fn is_inside(&self) -> bool {
        (self.lower..=self.upper).contains(&self.measured)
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
    /// The held-out runs, in the sheet's order.
    pub held_out: Vec<HeldOut>,
    /// The rows that could not be held out, since no other recipe has one of their labels.
    pub not_validated: Vec<u32>,
}

/// One kind's predictions of one fold's runs.
pub(crate) struct FoldResult {
    /// Values, lower and upper ends, and the chances of a value at most and at least the measured one.
    columns: [Vec<f64>; 5],
}

impl FoldResult {
    pub fn new(model: &Forecaster, held_out: &Sample) -> Self {
        Self::of(
            &model.forecast(&held_out.recipes),
            model.limits,
            &held_out.y,
        )
    }

    fn of(forecast: &Forecast, limits: crate::dataset::Bounds, y: &[f64]) -> Self {
        let [value, lower, upper] = [0.5, 0.5 - DEFAULT_LEVEL / 2.0, 0.5 + DEFAULT_LEVEL / 2.0]
            .map(|share| {
                forecast
                    .quantile(share)
                    .into_iter()
                    .map(|value| limits.hold(value))
                    .collect()
            });
        let below = y
            .iter()
            .enumerate()
            .map(|(at, &y)| forecast.at(at).chance_between(f64::NEG_INFINITY, y)[0])
            .collect_vec();
        // At a limit, all that the model puts beyond it counts as that value.
        let at_most = below
            .iter()
            .zip(y)
            .map(|(&below, &y)| if limits.upper == Some(y) { 1.0 } else { below })
            .collect();
        let at_least = below
            .iter()
            .zip(y)
            .map(|(&below, &y)| {
                if limits.lower == Some(y) {
                    1.0
                } else {
                    1.0 - below
                }
            })
            .collect();
        Self {
            columns: [value, lower, upper, at_most, at_least],
        }
    }
}

/// One kind's results in every fold, and on its training runs.
pub(crate) struct Trial<'a> {
    pub kind: Kind,
    pub training: Scores,
    pub folds: Vec<&'a FoldResult>,
}

impl Trial<'_> {
    /// The columns of the folds' results by the sample's runs; NaN for a run that was never held out.
    fn pooled(&self, sample: &Sample, folds: &Folds) -> [Vec<f64>; 5] {
        let mut pooled: [Vec<f64>; 5] = std::array::from_fn(|_| vec![f64::NAN; sample.len()]);
        let place = |pooled: &mut [Vec<f64>; 5], runs: &[usize], result: &FoldResult| {
            for (pooled, column) in pooled.iter_mut().zip(&result.columns) {
                runs.iter()
                    .zip(column)
                    .for_each(|(&run, &value)| pooled[run] = value);
            }
        };
        folds
            .held_out
            .iter()
            .zip(&self.folds)
            .for_each(|(runs, result)| place(&mut pooled, runs, result));
        // A kind with no intervals takes each fold's from the errors of the other folds.
        for runs in &folds.held_out {
            if pooled[1][runs[0]].is_nan() {
                let others = folds
                    .held_out
                    .iter()
                    .filter(|other| *other != runs)
                    .flatten();
                let rmse = rms(others.map(|&run| sample.y[run] - pooled[0][run]));
                let error = HeldOutError {
                    rmse: if rmse.is_nan() { 0.0 } else { rmse },
                    recipes: folds.sets.len() - folds.sets.len() / folds.held_out.len(),
                };
                let forecast = Forecast::Values(
                    runs.iter().map(|&run| pooled[0][run]).collect(),
                    Some(error),
                );
                place(
                    &mut pooled,
                    runs,
                    &FoldResult::of(&forecast, sample.limits(), &sample.subset(runs).y),
                );
            }
        }
        pooled
    }
}

impl Validation {
    /// `trials` include the chosen kind and the mean.
    pub(crate) fn new(
        data: &Dataset,
        sample: &Sample,
        folds: &Folds,
        trials: &[Trial],
        chosen: Kind,
    ) -> Self {
        let pooled = trials
            .iter()
            .map(|trial| trial.pooled(sample, folds))
            .collect_vec();
        let runs = folds
            .held_out
            .iter()
            .flatten()
            .copied()
            .sorted()
            .collect_vec();
        let (low, high) = crate::numbers::range(sample.y.iter().copied());
        let held_out = |[value, lower, upper, at_most, at_least]: &[Vec<f64>; 5]| {
            let is_surprising = |run: usize| {
                2.0 * at_most[run].min(at_least[run]) * SURPRISE * (runs.len() as f64) < 1.0
                    && (value[run] - sample.y[run]).abs() > 1e-3 * (high - low)
            };
            let (measured, row) = (&sample.y, |run: usize| data.rows[sample.runs[run]]);
            let of = |&run: &usize| HeldOut {
                row: row(run),
                measured: measured[run],
                value: value[run],
                lower: lower[run],
                upper: upper[run],
                surprising: is_surprising(run),
            };
            runs.iter().map(of).collect_vec()
        };
        let compare = |(trial, pooled): (&Trial, &[Vec<f64>; 5])| Comparison {
            model: trial.kind,
            held_out: Scores::new(&sample.y, &pooled[0]),
            coverage: (!runs.is_empty()).then(|| {
                mean(
                    &held_out(pooled)
                        .iter()
                        .map(|run| f64::from(run.is_inside()))
                        .collect_vec(),
                )
            }),
            training: trial.training,
        };
        let models = trials.iter().zip(&pooled).map(compare).collect_vec();
        let errors = |at: usize| {
            folds
                .sets
                .iter()
                .map(|set| rms(set.iter().map(|&run| sample.y[run] - pooled[at][0][run])).powi(2))
                .collect_vec()
        };
        let [ours, of_mean] = [chosen, Kind::Mean].map(|kind| {
            trials
                .iter()
                .position(|trial| trial.kind == kind)
                .expect("both were tried")
        });
        let verdict = Verdict::new(&errors(ours), &errors(of_mean), models[ours].held_out.r2);
        // Errors under a thousandth of the range are rounding, whichever is less.
        let is_open =
            verdict != Verdict::TooFew && models[ours].held_out.rmse > Some(1e-3 * (high - low));
        let is_better = |&at: &usize| {
            is_open
                && at != of_mean
                && verdict::is_clearly_less(&errors(at), &errors(ours))
                && verdict::is_clearly_less(&errors(at), &errors(of_mean))
        };
        let better = (0..trials.len())
            .filter(is_better)
            .min_by(|&a, &b| mean(&errors(a)).total_cmp(&mean(&errors(b))));
        Self {
            verdict,
            better: better.map(|at| trials[at].kind),
            folds: folds.held_out.len(),
            held_out_recipes: if runs.is_empty() { 0 } else { folds.sets.len() },
            held_out: held_out(&pooled[ours]),
            not_validated: folds
                .apart
                .iter()
                .map(|&run| data.rows[sample.runs[run]])
                .collect(),
            models,
        }
    }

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
pub(crate) fn repeatability(sample: &Sample, replicates: &[Vec<usize>]) -> Option<f64> {
    let squares = replicates
        .iter()
        .map(|runs| crate::numbers::deviation(&sample.subset(runs).y).powi(2) * runs.len() as f64);
    (sample.len() > replicates.len())
        .then(|| (squares.sum::<f64>() / (sample.len() - replicates.len()) as f64).sqrt())
}
