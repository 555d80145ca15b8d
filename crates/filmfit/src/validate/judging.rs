//! From every kind's held-out predictions to a [`Validation`].

use super::trial::{Expectation, scores};
use super::verdict::is_clearly_less;
use super::{Comparison, Folds, HeldOut, Trial, Validation, Verdict};
use crate::dataset::{Dataset, Sample};
use crate::numbers::{likeliest, mean, range, rms};
use crate::spec::Kind;
use itertools::Itertools;

/// A run is surprising if so large an error should come less than once in this many tables of its size.
const SURPRISE: f64 = 5.0;
/// The error must also be this many times the run's stated ±.
const OWN_ERRORS: f64 = 3.0;
/// An error under this share of the response's range is rounding.
const ROUNDING: f64 = 1e-3;

impl Validation {
    /// `trials` include the chosen kind and the mean. The `suspects` are listed, and count in no score.
    pub(crate) fn new(
        data: &Dataset,
        sample: &Sample,
        folds: &Folds,
        trials: &[Trial],
        chosen: Kind,
        suspects: &[usize],
    ) -> Self {
        let judge = Judge::new(data, sample, folds, suspects);
        let records = trials.iter().map(|trial| judge.record(trial)).collect_vec();
        let record_of = |kind: Kind| {
            let found = records
                .iter()
                .find(|record| record.comparison.model == kind);
            found.expect("the chosen kind and the mean were tried")
        };
        let ours = record_of(chosen);
        let of_mean = record_of(Kind::Mean);

        let scores = ours.comparison.held_out;
        let verdict = Verdict::new(
            &ours.squared_errors,
            &of_mean.squared_errors,
            scores.r2,
            sample.labels.is_some(),
        );
        let can_be_beaten = verdict != Verdict::TooFew && scores.rmse > Some(judge.rounding);
        Self {
            verdict,
            models: records
                .iter()
                .map(|record| record.comparison.clone())
                .collect(),
            better: clearly_better(&records, ours, of_mean).filter(|_| can_be_beaten),
            folds: folds.held_out.len(),
            held_out_recipes: if judge.held_out.is_empty() {
                0
            } else {
                folds.sets.len()
            },
            by_group: folds.group.clone(),
            by_order: folds.order.clone(),
            held_out: ours.runs.clone(),
            not_validated: folds.apart.iter().map(|&run| judge.row(run)).collect(),
        }
    }
}

/// How one kind did on the held-out runs.
struct Record {
    comparison: Comparison,
    runs: Vec<HeldOut>,
    /// The mean squared error in each set of runs that was held out whole.
    squared_errors: Vec<f64>,
}

/// Of the kinds that are clearly better than ours and than the mean, the one with the least error.
fn clearly_better(records: &[Record], ours: &Record, of_mean: &Record) -> Option<Kind> {
    let beats = |a: &Record, b: &Record| is_clearly_less(&a.squared_errors, &b.squared_errors);
    records
        .iter()
        .filter(|record| beats(record, ours) && beats(record, of_mean))
        .min_by(|a, b| mean(&a.squared_errors).total_cmp(&mean(&b.squared_errors)))
        .map(|record| record.comparison.model)
}

/// The measurements that every kind is held against.
struct Judge<'a> {
    data: &'a Dataset,
    sample: &'a Sample,
    folds: &'a Folds,
    suspects: &'a [usize],
    /// The runs that some fold holds out, in order.
    held_out: Vec<usize>,
    /// The size of an error that is only rounding.
    rounding: f64,
}

impl<'a> Judge<'a> {
    fn new(data: &'a Dataset, sample: &'a Sample, folds: &'a Folds, suspects: &'a [usize]) -> Self {
        let (low, high) = range(sample.without(suspects).y);
        Self {
            data,
            sample,
            folds,
            suspects,
            held_out: folds.held_out.iter().flatten().copied().sorted().collect(),
            rounding: ROUNDING * (high - low),
        }
    }

    fn record(&self, trial: &Trial) -> Record {
        let mut pooled = trial.pooled(self.sample, self.folds, self.suspects);
        let judged = |&run: &usize| self.held_out_run(run, &pooled[run]);
        let runs = self.held_out.iter().map(judged).collect_vec();
        for &run in self.suspects {
            pooled[run] = Expectation::NEVER_HELD_OUT;
        }
        Record {
            comparison: Comparison {
                model: trial.kind,
                held_out: scores(self.sample, &pooled),
                coverage: coverage(&runs),
                training: trial.training,
            },
            runs,
            squared_errors: self.squared_errors(&pooled),
        }
    }

    fn held_out_run(&self, run: usize, expected: &Expectation) -> HeldOut {
        let measured = self.sample.y[run];
        let two_sided_chance = 2.0 * expected.tail_chance;
        let is_rare = two_sided_chance * SURPRISE * (self.held_out.len() as f64) < 1.0;
        HeldOut {
            row: self.row(run),
            measured,
            value: expected.value,
            lower: expected.lower,
            upper: expected.upper,
            surprising: is_rare
                && expected.error > self.rounding.max(OWN_ERRORS * self.sample.errors[run]),
            side: self.sample.sides[run],
            is_suspect: self.suspects.contains(&run),
            label: likeliest(expected.chances.iter().copied()),
        }
    }

    fn squared_errors(&self, pooled: &[Expectation]) -> Vec<f64> {
        let of_set = |set: &Vec<usize>| {
            let errors = set.iter().map(|&run| pooled[run].error);
            rms(errors.filter(|error| !error.is_nan())).powi(2)
        };
        let squares = self.folds.sets.iter().map(of_set);
        squares.filter(|square| !square.is_nan()).collect()
    }

    fn row(&self, run: usize) -> u32 {
        self.data.rows[self.sample.runs[run]]
    }
}

/// The share of the trusted runs that lie inside their interval. Labels have none.
fn coverage(runs: &[HeldOut]) -> Option<f64> {
    let runs = runs
        .iter()
        .filter(|run| !run.is_suspect && run.label.is_none())
        .collect_vec();
    let inside = runs.iter().filter(|run| run.is_inside()).count();
    (!runs.is_empty()).then(|| inside as f64 / runs.len() as f64)
}
