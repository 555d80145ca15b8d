//! Quick tests of the residuals for a drift and for groups. They only decide whether a fit is tried.

use crate::dataset::{Grouping, Order, Sample};
use crate::model::student;
use crate::numbers::{correlation, mean};
use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

/// The chance of each sign, such as a rise or a fall, in a table that has no such cause.
const LEVEL: f64 = 0.02;
const FEWEST_RUNS: usize = 8;
/// A table was sorted if this share of its first runs only rise or only fall. Runs may have been added since.
const SORTED_SHARE: f64 = 0.75;

/// Whether the residuals go with time, or each with the one before it.
pub(super) fn shows_drift(order: &Order, sample: &Sample, residuals: &[(usize, f64)]) -> bool {
    if residuals.len() < FEWEST_RUNS {
        return false;
    }
    let time = |&(run, _): &(usize, f64)| order.times[run];
    let in_order = residuals
        .iter()
        .sorted_by(|a, b| time(a).total_cmp(&time(b)));
    let at_each_time = in_order.clone().chunk_by(|run| time(run));
    let means = at_each_time
        .into_iter()
        .map(|(_, runs)| mean(&runs.map(|run| run.1).collect_vec()));
    let means = means.collect_vec();
    if means.len() < 3 || was_sorted(in_order.clone().map(|&(run, _)| sample.y[run])) {
        return false;
    }
    let (times, errors): (Vec<f64>, Vec<f64>) = in_order.map(|run| (time(run), run.1)).unzip();
    let with_time = chance_of_more(correlation(&times, &errors).abs(), errors.len());
    let with_last = chance_of_more(
        correlation(&means[1..], &means[..means.len() - 1]),
        means.len(),
    );
    with_time < LEVEL || with_last < LEVEL
}

/// A table that was sorted by its response, and then numbered, says nothing of time.
pub(super) fn was_sorted(values: impl ExactSizeIterator<Item = f64> + Clone) -> bool {
    let count = ((SORTED_SHARE * values.len() as f64) as usize).max(FEWEST_RUNS);
    let first = values.take(count);
    first.clone().is_sorted() || first.is_sorted_by(|a, b| a >= b)
}

/// The chance that `count` unrelated pairs have a correlation above this.
fn chance_of_more(correlation: f64, count: usize) -> f64 {
    let t =
        correlation * ((count - 2) as f64 / (1.0 - correlation * correlation).max(1e-12)).sqrt();
    if t.is_nan() {
        1.0
    } else {
        student(count - 2).sf(t)
    }
}

/// The place of the grouping whose groups differ most clearly, by Fisher's F.
pub(super) fn likeliest_grouping(
    groupings: &[Grouping],
    residuals: &[(usize, f64)],
) -> Option<usize> {
    let chances = groupings
        .iter()
        .map(|grouping| chance_of_differences(grouping, residuals));
    let signs = chances
        .enumerate()
        .filter_map(|(at, chance)| Some((at, chance?)));
    let (at, chance) = signs.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (chance < LEVEL).then_some(at)
}

fn chance_of_differences(grouping: &Grouping, residuals: &[(usize, f64)]) -> Option<f64> {
    let coded = residuals
        .iter()
        .map(|&(run, residual)| (grouping.codes[run], residual));
    let coded = coded.filter(|(code, _)| !code.is_nan());
    let coded = coded.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
    let values = |runs: &[(f64, f64)]| runs.iter().map(|run| run.1).collect_vec();
    let groups = coded.chunk_by(|a, b| a.0 == b.0).map(values).collect_vec();
    let squares = |values: &[f64]| {
        let centre = mean(values);
        values
            .iter()
            .map(|value| (value - centre).powi(2))
            .sum::<f64>()
    };
    let within: f64 = groups.iter().map(|group| squares(group)).sum();
    let between = squares(&values(&coded)) - within;
    let freedom_between = groups.len() as f64 - 1.0;
    let freedom_within = (coded.len() - groups.len()) as f64;
    let ratio = (between / freedom_between) / (within / freedom_within);
    let distribution = FisherSnedecor::new(freedom_between, freedom_within).ok()?;
    (coded.len() >= FEWEST_RUNS && ratio.is_finite()).then(|| distribution.sf(ratio))
}
