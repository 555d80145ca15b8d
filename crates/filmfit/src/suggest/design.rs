//! Space-filling runs, for when there is nothing to learn from yet.
//!
//! They minimise the maximum projection criterion of Joseph, Gul and Ba (2015), Σ over pairs of
//! Π over factors of 1 / (gap + ε)², so they are spread along each factor as well as in all together.

use super::space::Space;
use itertools::Itertools;

const PASSES: usize = 4;

/// Up to `count` of the `open` recipes, apart from each other and from those that `exist`.
pub(super) fn fill(
    space: &Space,
    open: &[&Vec<f64>],
    exist: &[Vec<f64>],
    count: usize,
) -> Vec<Vec<f64>> {
    let slack = space
        .dials
        .iter()
        .map(|dial| 1.0 / dial.count().min(count + exist.len() + 1) as f64)
        .collect_vec();
    let crowding = |a: &[f64], b: &[f64]| {
        space
            .gaps(a, b)
            .zip(&slack)
            .map(|(gap, slack)| slack / (gap + slack))
            .product::<f64>()
            .powi(2)
    };
    let from_existing = open
        .iter()
        .map(|recipe| {
            exist
                .iter()
                .map(|other| crowding(recipe, other))
                .sum::<f64>()
        })
        .collect_vec();
    // Each chosen recipe, with its crowding of every open one.
    let mut chosen: Vec<(usize, Vec<f64>)> = Vec::new();
    let count = count.min(open.len());
    // Once all are placed, each in turn is taken out and placed again.
    for _ in 0..count * PASSES {
        if chosen.len() == count {
            chosen.remove(0);
        }
        let mut totals = from_existing.clone();
        for (at, crowding) in &chosen {
            totals
                .iter_mut()
                .zip(crowding)
                .for_each(|(total, part)| *total += part);
            totals[*at] = f64::INFINITY;
        }
        let at = totals
            .into_iter()
            .position_min_by(f64::total_cmp)
            .expect("a recipe is open");
        chosen.push((
            at,
            open.iter()
                .map(|recipe| crowding(recipe, open[at]))
                .collect(),
        ));
    }
    chosen.into_iter().map(|(at, _)| open[at].clone()).collect()
}
