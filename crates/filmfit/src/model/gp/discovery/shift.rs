//! A shift in the last few runs, as after a repair of the tool. They are too few to show a drift, and a
//! process would take them for slips, or for a bump among their recipes.

use super::odd::most;
use super::signs::was_sorted;
use crate::Result;
use crate::dataset::{Sample, Side};
use crate::model::gp::{Conditioned, Process};
use itertools::Itertools;

/// At most so many of the last runs are predicted from those before them.
const LATEST: usize = 4;
const FEWEST_SHIFTED: usize = 2;
/// The last two must lie in one tail of this chance: first by the present draws, which have seen
/// them, and then by a fit without them.
const TAIL_FOR_SIGN: f64 = 0.05;
const TAIL: f64 = 0.002;

/// The last runs, the latest first, if they show a sign of a shift.
pub(super) fn sign(process: &Process, sample: &Sample) -> Result<Option<Vec<usize>>> {
    let order = sample.circumstances.order.as_ref();
    let Some(order) = order.filter(|_| process.upper.is_none()) else {
        return Ok(None);
    };
    let sequence = order.sequence();
    let is_seen =
        |run: &usize| sample.sides[*run] == Side::Exact && !process.main.unseen.contains(run);
    let latest = sequence.iter().rev().copied().filter(is_seen);
    let latest = latest.take(LATEST.min(most(sample))).collect_vec();
    if latest.len() < FEWEST_SHIFTED || was_sorted(sequence.iter().map(|&run| sample.y[run])) {
        return Ok(None);
    }
    let mut earlier = process.clone();
    earlier.main.unseen.extend(&latest);
    Ok(lie_in_one_tail(&earlier, sample, &latest, TAIL_FOR_SIGN)?.then_some(latest))
}

/// By a process that was fitted without the `latest` runs.
pub(super) fn is_borne_out(process: &Process, sample: &Sample, latest: &[usize]) -> Result<bool> {
    lie_in_one_tail(process, sample, latest, TAIL)
}

fn lie_in_one_tail(
    process: &Process,
    sample: &Sample,
    latest: &[usize],
    tail: f64,
) -> Result<bool> {
    let last = sample.subset(&latest[..FEWEST_SHIFTED]);
    let forecast = Conditioned::new(process, sample, None)?.forecast(&last.recipes);
    let chance_of_less =
        |(at, &y): (usize, &f64)| forecast.chance_between(f64::NEG_INFINITY, y)[at];
    let mut chances = last.y.iter().enumerate().map(chance_of_less);
    Ok(chances.clone().all(|chance| chance < tail) || chances.all(|chance| chance > 1.0 - tail))
}
