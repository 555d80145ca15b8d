//! What a study found.

use super::splits::Splits;
use super::{HoldOut, SearchCounts, StudySettings, Trial};
use crate::dataset::{Dataset, Quantity, Sample};
use crate::explain::Correlations;
use crate::numbers::quantile;
use crate::validate::Scores;
use itertools::Itertools;
use serde::Serialize;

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
    pub(super) fn new(
        data: &Dataset,
        response: usize,
        sample: &Sample,
        splits: &Splits,
        trials: &[Trial],
        settings: &StudySettings,
    ) -> Self {
        let (response, reported) = (&data.responses[response], &trials[..splits.reported]);
        let held_out = splits.held_out[..splits.reported].concat();
        let is_folds = settings.validation == HoldOut::LeaveOneOut;
        let result = |model: usize| {
            let outcomes = reported
                .iter()
                .map(|trial| &trial.outcomes[model])
                .collect_vec();
            let (mut predicted, mut validation) =
                (outcomes[0].predicted.clone(), outcomes[0].validation);
            if is_folds {
                predicted = vec![f64::NAN; sample.len()];
                held_out
                    .iter()
                    .zip(&outcomes)
                    .for_each(|(&at, outcome)| predicted[at] = outcome.predicted[0]);
                validation = Scores::new(&sample.y, &predicted);
            }
            let training = Scores::mean(
                &outcomes
                    .iter()
                    .map(|outcome| outcome.training)
                    .collect_vec(),
            );
            ModelResult {
                training,
                validation,
                predicted,
                spread: (trials.len() > reported.len()).then(|| Spread::new(trials, model)),
            }
        };
        let usual_widths = |model: usize| {
            let counts = reported
                .iter()
                .map(|trial| &trial.outcomes[model].widths)
                .counts();
            counts
                .into_iter()
                .max_by_key(|&(widths, count)| (count, std::cmp::Reverse(widths)))
                .map(|(widths, _)| widths.clone())
        };
        let depths = settings.search.depths.clone().count();
        let is_held_out = |at: &usize| held_out.binary_search(at).is_ok();
        let is_trained_on = |set: &&Vec<usize>| {
            if is_folds {
                set.len() > 1
            } else {
                !set.iter().all(is_held_out)
            }
        };
        let run = |(at, &run): (usize, &usize)| {
            let error = response.observation(run).error();
            StudyRun {
                row: data.rows[run],
                measured: sample.y[at],
                error,
                held_out: is_held_out(&at),
            }
        };
        Self {
            quantity: response.quantity.clone(),
            search: SearchCounts {
                fits: reported.iter().map(|trial| trial.counts.fits).sum(),
                reached_goal: reported.iter().map(|trial| trial.counts.reached_goal).sum(),
            },
            depths: (0..depths)
                .map(|model| DepthResult {
                    widths: usual_widths(model).unwrap_or_default(),
                    result: result(model),
                })
                .collect(),
            linear: result(depths),
            svr: result(depths + 1),
            mean: result(depths + 2),
            runs: sample.runs.iter().enumerate().map(run).collect(),
            replicated_in_training: sample
                .replicates()
                .iter()
                .filter(is_trained_on)
                .flatten()
                .filter(|at| is_held_out(at))
                .count(),
        }
    }

    /// The paper's choice, three hidden layers, or the nearest depth that was studied.
    pub fn featured(&self) -> &DepthResult {
        self.depths
            .iter()
            .min_by_key(|depth| depth.widths.len().abs_diff(3))
            .expect("a study has a depth")
    }
}

impl Spread {
    fn new(trials: &[Trial], model: usize) -> Self {
        let splits = trials
            .iter()
            .map(|trial| trial.outcomes[model].validation)
            .collect_vec();
        let percentiles = |values: Vec<f64>| {
            (!values.is_empty()).then(|| [0.1, 0.5, 0.9].map(|share| quantile(&values, share)))
        };
        let winner = |trial: &Trial| {
            trial
                .outcomes
                .iter()
                .map(|o| o.validation.rmse.unwrap_or(f64::MAX))
                .position_min_by(f64::total_cmp)
        };
        Self {
            r2: percentiles(splits.iter().filter_map(|scores| scores.r2).collect()),
            rmse: percentiles(splits.iter().filter_map(|scores| scores.rmse).collect()),
            wins: trials
                .iter()
                .filter(|trial| winner(trial) == Some(model))
                .count(),
            splits,
        }
    }
}
