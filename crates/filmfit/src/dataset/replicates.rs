//! Which runs repeat one recipe, and how such sets are dealt into folds.
//!
//! A set lists runs by their places among the recipes. The order of sets depends on the recipes alone.

use super::Recipes;
use crate::numbers::{generator, range, varies};
use itertools::{Itertools, izip};
use rand::seq::SliceRandom;
use std::cmp::Ordering;

/// Recipes closer than this share of every factor's range count as one.
const SAME_RECIPE: f64 = 0.01;
/// Unless one setting is this many times the other: 1e-7 and 1e-5 mbar differ, however wide the range.
const OTHER_SIZE: f64 = 1.3;

/// Orders recipes by their first factor, then by their second, and so on.
pub(crate) fn compare(a: &[f64], b: &[f64]) -> Ordering {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.total_cmp(b))
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// The runs of each recipe, where 299.8 and 300.1 °C are one setting.
pub(crate) fn near(recipes: &Recipes, categorical: &[bool]) -> Vec<Vec<usize>> {
    clusters(recipes, categorical, SAME_RECIPE)
}

/// The runs of each recipe, with exactly equal settings.
pub(super) fn exact(recipes: &Recipes, categorical: &[bool]) -> Vec<Vec<usize>> {
    clusters(recipes, categorical, 0.0)
}

/// The runs of each recipe, within `share` of every factor's range.
fn clusters(recipes: &Recipes, categorical: &[bool], share: f64) -> Vec<Vec<usize>> {
    let tolerances = tolerances(recipes, categorical, share);
    let in_order = (0..recipes.len()).sorted_by(|&a, &b| compare(recipes.get(a), recipes.get(b)));
    let mut clusters: Vec<Vec<usize>> = Vec::new();
    for run in in_order {
        // Equal recipes are neighbours in this order, so only the last cluster can hold one.
        let searched = if share == 0.0 { 1 } else { clusters.len() };
        // A run is compared with the first of a cluster, so a fine sweep does not chain into one recipe.
        let is_near = |first: usize| {
            izip!(recipes.get(first), recipes.get(run), &tolerances)
                .all(|(&a, &b, &tolerance)| is_same_setting(a, b, tolerance))
        };
        let mut latest = clusters.iter_mut().rev().take(searched);
        match latest.find(|cluster| is_near(cluster[0])) {
            Some(cluster) => cluster.push(run),
            None => clusters.push(vec![run]),
        }
    }
    clusters
}

/// For each factor, the difference under which two settings are one.
fn tolerances(recipes: &Recipes, categorical: &[bool], share: f64) -> Vec<f64> {
    let tolerance = |factor: usize| {
        let (low, high) = range(recipes.column(factor));
        if categorical[factor] {
            0.0
        } else if varies((low, high)) {
            share * (high - low)
        } else {
            f64::INFINITY
        }
    };
    (0..categorical.len()).map(tolerance).collect()
}

fn is_same_setting(a: f64, b: f64, tolerance: f64) -> bool {
    let is_other_size = || a * b > 0.0 && (a / b).max(b / a) > OTHER_SIZE;
    a == b || ((a - b).abs() < tolerance && !is_other_size()) || (a.is_nan() && b.is_nan())
}

/// Joins the sets that have runs of one group. `groups` has a code or NaN for each run, or is empty.
pub(super) fn join_groups(mut sets: Vec<Vec<usize>>, groups: &[f64]) -> Vec<Vec<usize>> {
    let codes = groups.iter().filter(|code| !code.is_nan());
    for &code in codes.unique_by(|code| code.to_bits()) {
        let has_group = |set: &mut Vec<usize>| set.iter().any(|&run| groups[run] == code);
        let joined = sets.extract_if(.., has_group).flatten().collect();
        sets.push(joined);
    }
    sets
}

/// Deals the sets, shuffled, into at most `count` folds.
pub(crate) fn deal(mut sets: Vec<Vec<usize>>, count: usize, seed: u64) -> Vec<Vec<usize>> {
    sets.shuffle(&mut generator(seed, []));
    let hand = |fold: usize| {
        let dealt = sets.iter().skip(fold).step_by(count);
        dealt.flatten().copied().sorted().collect()
    };
    (0..count.min(sets.len())).map(hand).collect()
}
