//! From one response's trials to its results.

use super::splits::Splits;
use super::trial::{Contender, Trial};
use super::{
    DepthResult, HoldOut, ModelResult, ResponseStudy, SearchCounts, Spread, StudyRun, StudySettings,
};
use crate::dataset::{Dataset, Response, Sample};
use crate::numbers::quantile;
use crate::validate::Scores;
use itertools::Itertools;
use std::cmp::Reverse;

/// The percentiles of a [`Spread`].
const PERCENTILES: [f64; 3] = [0.1, 0.5, 0.9];

impl ResponseStudy {
    pub(super) fn new(
        data: &Dataset,
        response: usize,
        sample: &Sample,
        splits: &Splits,
        trials: &[Trial],
        settings: &StudySettings,
    ) -> Self {
        let response = &data.responses[response];
        let summary = Summary {
            sample,
            trials,
            reported: &trials[..splits.reported],
            held_out: splits.held_out[..splits.reported].concat(),
            is_leave_one_out: settings.validation == HoldOut::LeaveOneOut,
        };
        let depth = |place: usize| DepthResult {
            widths: summary.usual_widths(Contender::Network(place)),
            result: summary.result(Contender::Network(place)),
        };
        Self {
            quantity: response.quantity.clone(),
            search: summary.search_counts(),
            depths: (0..settings.search.depths.clone().count())
                .map(depth)
                .collect(),
            linear: summary.result(Contender::Linear),
            svr: summary.result(Contender::Svr),
            mean: summary.result(Contender::Mean),
            runs: summary.runs(data, response),
            replicated_in_training: summary.replicated_in_training(),
        }
    }
}

struct Summary<'a> {
    sample: &'a Sample,
    trials: &'a [Trial],
    /// All folds of leave-one-out, or else the first split.
    reported: &'a [Trial],
    /// The runs that the reported trials hold out, in order.
    held_out: Vec<usize>,
    is_leave_one_out: bool,
}

impl Summary<'_> {
    fn result(&self, contender: Contender) -> ModelResult {
        let outcomes = self.reported.iter().map(|trial| trial.outcome(contender));
        let training = outcomes.map(|outcome| outcome.training).collect_vec();
        let first = self.reported[0].outcome(contender);
        let is_repeated = self.trials.len() > self.reported.len();
        let mut result = ModelResult {
            training: Scores::mean(&training),
            validation: first.validation,
            predicted: first.predicted.clone(),
            spread: is_repeated.then(|| self.spread(contender)),
        };
        if self.is_leave_one_out {
            result.predicted = self.pooled_predictions(contender);
            result.validation = Scores::new(&self.sample.y, &result.predicted);
        }
        result
    }

    /// Each run's prediction by the fold that left it out; NaN for a control.
    fn pooled_predictions(&self, contender: Contender) -> Vec<f64> {
        let mut predicted = vec![f64::NAN; self.sample.len()];
        for (&run, trial) in self.held_out.iter().zip(self.reported) {
            predicted[run] = trial.outcome(contender).predicted[0];
        }
        predicted
    }

    fn spread(&self, contender: Contender) -> Spread {
        let trials = self.trials.iter();
        let splits = trials
            .clone()
            .map(|trial| trial.outcome(contender).validation)
            .collect_vec();
        Spread {
            r2: percentiles(splits.iter().filter_map(|scores| scores.r2)),
            rmse: percentiles(splits.iter().filter_map(|scores| scores.rmse)),
            wins: trials
                .filter(|trial| trial.winner() == Some(contender))
                .count(),
            splits,
        }
    }

    /// The shape that most reported trials chose; of those that tie, the narrowest.
    fn usual_widths(&self, network: Contender) -> Vec<usize> {
        let shapes = self
            .reported
            .iter()
            .map(|trial| &trial.outcome(network).widths);
        shapes
            .counts()
            .into_iter()
            .max_by_key(|&(widths, count)| (count, Reverse(widths)))
            .map(|(widths, _)| widths.clone())
            .unwrap_or_default()
    }

    fn search_counts(&self) -> SearchCounts {
        let counts = self.reported.iter().map(|trial| trial.counts);
        SearchCounts {
            fits: counts.clone().map(|counts| counts.fits).sum(),
            reached_goal: counts.map(|counts| counts.reached_goal).sum(),
        }
    }

    fn runs(&self, data: &Dataset, response: &Response) -> Vec<StudyRun> {
        let run = |(at, &in_dataset): (usize, &usize)| StudyRun {
            row: data.rows[in_dataset],
            measured: self.sample.y[at],
            error: response.observation(in_dataset).error(),
            held_out: self.is_held_out(at),
        };
        self.sample.runs.iter().enumerate().map(run).collect()
    }

    fn replicated_in_training(&self) -> usize {
        let is_trained_on = |replicates: &Vec<usize>| {
            if self.is_leave_one_out {
                replicates.len() > 1
            } else {
                !replicates.iter().all(|&run| self.is_held_out(run))
            }
        };
        let trained_on = self.sample.replicates().into_iter().filter(is_trained_on);
        trained_on
            .flatten()
            .filter(|&run| self.is_held_out(run))
            .count()
    }

    fn is_held_out(&self, run: usize) -> bool {
        self.held_out.binary_search(&run).is_ok()
    }
}

fn percentiles(scores: impl Iterator<Item = f64>) -> Option<[f64; 3]> {
    let scores = scores.collect_vec();
    (!scores.is_empty()).then(|| PERCENTILES.map(|share| quantile(&scores, share)))
}
