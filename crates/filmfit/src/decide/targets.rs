//! The values that the next run should beat, where goals are maxima or minima.
//!
//! Each such response runs from 0 at its worst known value to 1 at its best. One run aims along one
//! direction in that scale, as far out as a known recipe that keeps the limits reaches in all of them.

use super::objective::{Aim, Objective};
use crate::Result;
use crate::dataset::Recipes;
use crate::fit::JointForecast;
use crate::numbers::range;
use itertools::Itertools;

/// Every response keeps at least this share of a direction.
const LEAST_SHARE: f64 = 0.1;
/// The length of the Sobol sequence.
const DIRECTIONS: usize = 65_536;

/// What one maximum or minimum should beat.
pub(super) struct Target<'a> {
    pub objective: &'a Objective,
    /// 1 for a maximum and −1 for a minimum.
    pub direction: f64,
    pub value: f64,
    /// How much this run leans to it.
    pub share: f64,
}

/// One maximum or minimum, over the known recipes.
struct Axis<'a> {
    objective: &'a Objective,
    direction: f64,
    values: Vec<f64>,
    worst: f64,
    /// From the worst value to the best, with its sign.
    span: f64,
    share: f64,
}

/// `known` are the recipes that are measured or planned.
pub(super) fn targets<'a>(
    forecast: &JointForecast,
    objectives: &'a [Objective],
    known: &Recipes,
) -> Result<Vec<Target<'a>>> {
    let mut axes = Vec::new();
    let mut keeps_limits = vec![true; known.len()];
    for objective in objectives {
        let values = forecast.of(objective.response)?.values(known);
        if let Aim::Within(limits) = objective.aim {
            for (keeps, &value) in keeps_limits.iter_mut().zip(&values) {
                *keeps &= limits.hold(value) == value;
            }
        }
        if let (Aim::Label(_), Some(limits)) = (objective.aim, objective.limits()) {
            let chances = forecast.chances(&[limits], known)?.each.remove(0);
            for (keeps, chance) in keeps_limits.iter_mut().zip(chances) {
                *keeps &= chance >= 0.5;
            }
        }
        if let Some(direction) = objective.direction() {
            let (low, high) = range(values.iter().copied());
            axes.push(Axis {
                objective,
                direction,
                values,
                worst: if direction > 0.0 { low } else { high },
                span: direction * (high - low),
                share: share(known.len(), axes.len()),
            });
        }
    }
    let reach = |run: usize| {
        let along = |axis: &Axis| (axis.values[run] - axis.worst) / axis.span / axis.share;
        axes.iter().map(along).fold(f64::MAX, f64::min)
    };
    let within_limits = keeps_limits.into_iter().positions(|keeps| keeps);
    let furthest = within_limits.map(reach).fold(0.0, f64::max);
    let target = |axis: &Axis<'a>| Target {
        objective: axis.objective,
        direction: axis.direction,
        value: axis.worst + axis.span * (furthest * axis.share).min(1.0),
        share: axis.share,
    };
    Ok(axes.iter().map(target).collect())
}

/// A low-discrepancy sequence of directions, so that successive runs spread along the trade-off.
/// Two neighbouring axes take u and 1 − u.
fn share(run: usize, axis: usize) -> f64 {
    let u = sobol_burley::sample((run % DIRECTIONS) as u32, axis as u32 / 2, 0);
    let mirrored = if axis.is_multiple_of(2) { u } else { 1.0 - u };
    LEAST_SHARE + f64::from(mirrored)
}
