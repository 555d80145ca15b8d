//! Space-filling runs.
//!
//! They minimise the maximum projection criterion of Joseph, Gul and Ba (2015), Σ over pairs of
//! Π over factors of 1 / (gap + ε)², so they are spread along each factor as well as in all together.

use crate::dataset::Recipes;
use crate::space::Space;
use itertools::Itertools;
use std::collections::VecDeque;

/// Once all runs are placed, each in turn is taken out and placed again.
const PASSES: usize = 4;

/// A chosen recipe.
struct Placed {
    /// Its place among the open recipes.
    at: usize,
    /// How much it crowds each of them.
    crowding: Vec<f64>,
}

/// Up to `count` of the `open` recipes, apart from each other and from the `existing` ones.
pub(crate) fn spread_evenly(
    space: &Space,
    open: &[&Vec<f64>],
    existing: &Recipes,
    count: usize,
) -> Vec<Vec<f64>> {
    // ε is the gap between evenly spaced settings.
    let most_settings = count + existing.len() + 1;
    let dials = space.dials.iter();
    let slacks = dials
        .map(|dial| 1.0 / dial.count().min(most_settings) as f64)
        .collect_vec();
    let crowding = |a: &[f64], b: &[f64]| {
        let gaps = space.gaps(a, b).zip(&slacks);
        let closeness: f64 = gaps.map(|(gap, slack)| slack / (gap + slack)).product();
        closeness.powi(2)
    };
    let by_existing =
        |recipe: &&Vec<f64>| existing.iter().map(|other| crowding(recipe, other)).sum();
    let from_existing = open.iter().map(by_existing).collect_vec();

    let count = count.min(open.len());
    let mut design = VecDeque::new();
    for _ in 0..count * PASSES {
        if design.len() == count {
            design.pop_front();
        }
        let at = least_crowded(&from_existing, &design);
        design.push_back(Placed {
            at,
            crowding: open
                .iter()
                .map(|recipe| crowding(recipe, open[at]))
                .collect(),
        });
    }
    design
        .iter()
        .map(|placed| open[placed.at].clone())
        .collect()
}

fn least_crowded(from_existing: &[f64], design: &VecDeque<Placed>) -> usize {
    let mut totals = from_existing.to_vec();
    for placed in design {
        for (total, part) in totals.iter_mut().zip(&placed.crowding) {
            *total += part;
        }
        totals[placed.at] = f64::INFINITY;
    }
    let least = totals.into_iter().position_min_by(f64::total_cmp);
    least.expect("a recipe is open")
}
