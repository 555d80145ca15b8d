//! The runs that one model learns from. A model sees nothing else, so held-out runs cannot reach it.

use super::{Bounds, Dataset, Recipes};
use crate::numbers::{chance, range, varies};
use itertools::Itertools;
use rand::seq::SliceRandom;
use std::cmp::Ordering;

/// Recipes closer than this share of every factor's range count as one.
const SAME_RECIPE: f64 = 0.01;
/// Unless one setting is this many times the other: 1e-7 and 1e-5 mbar differ, however wide the range.
const OTHER_SIZE: f64 = 1.3;

#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub categorical: Vec<bool>,
    pub recipes: Recipes,
    pub y: Vec<f64>,
    /// Each run's place in the dataset.
    pub runs: Vec<usize>,
    /// The user's groups, or empty.
    pub groups: Vec<f64>,
    pub bounds: Bounds,
}

impl Dataset {
    /// The runs in which a response was measured.
    pub(crate) fn sample(&self, response: usize) -> Sample {
        let response = &self.responses[response];
        let all = Sample {
            categorical: self
                .factors
                .iter()
                .map(|factor| factor.levels.is_some())
                .collect(),
            recipes: self.recipes.clone(),
            y: response.values.clone(),
            runs: (0..self.rows.len()).collect(),
            groups: self.groups.clone(),
            bounds: response.bounds,
        };
        all.subset(
            &response
                .values
                .iter()
                .positions(|value| !value.is_nan())
                .collect_vec(),
        )
    }
}

pub(crate) fn compare(a: &[f64], b: &[f64]) -> Ordering {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.total_cmp(b))
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

fn is_other_size(a: f64, b: f64) -> bool {
    a * b > 0.0 && (a / b).max(b / a) > OTHER_SIZE
}

impl Sample {
    pub fn len(&self) -> usize {
        self.y.len()
    }

    pub fn subset(&self, indices: &[usize]) -> Self {
        Self {
            categorical: self.categorical.clone(),
            recipes: self.recipes.subset(indices.iter().copied()),
            y: indices.iter().map(|&at| self.y[at]).collect(),
            runs: indices.iter().map(|&at| self.runs[at]).collect(),
            groups: indices
                .iter()
                .filter_map(|&at| self.groups.get(at).copied())
                .collect(),
            bounds: self.bounds,
        }
    }

    /// The runs other than these.
    pub fn without(&self, indices: &[usize]) -> Self {
        let mut kept = vec![true; self.len()];
        indices.iter().for_each(|&at| kept[at] = false);
        self.subset(&kept.into_iter().positions(|kept| kept).collect_vec())
    }

    pub fn ranges(&self) -> Vec<(f64, f64)> {
        (0..self.categorical.len())
            .map(|factor| range(self.recipes.column(factor)))
            .collect()
    }

    /// The user's bounds, or else zero from below where several runs measured exactly zero and none less.
    pub fn limits(&self) -> Bounds {
        let rests_on_zero =
            self.y.iter().filter(|&&y| y == 0.0).count() >= 2 && self.y.iter().all(|&y| y >= 0.0);
        Bounds {
            lower: self.bounds.lower.or(rests_on_zero.then_some(0.0)),
            ..self.bounds
        }
    }

    /// The runs of each recipe, within `tolerance` of every factor's range. The order depends on the recipes alone.
    fn clusters(&self, tolerance: f64) -> Vec<Vec<usize>> {
        let reach = |(range, &categorical): ((f64, f64), &bool)| match categorical {
            true => 0.0,
            false if varies(range) => tolerance * (range.1 - range.0),
            false => f64::INFINITY,
        };
        let reach = self
            .ranges()
            .into_iter()
            .zip(&self.categorical)
            .map(reach)
            .collect_vec();
        let is_near = |a: &[f64], b: &[f64]| {
            itertools::izip!(a, b, &reach).all(|(a, b, reach)| {
                a == b
                    || ((a - b).abs() < *reach && !is_other_size(*a, *b))
                    || (a.is_nan() && b.is_nan())
            })
        };
        let mut clusters: Vec<Vec<usize>> = Vec::new();
        // Each run joins the first run of a cluster, so a fine sweep does not chain into one recipe.
        for run in
            (0..self.len()).sorted_by(|&a, &b| compare(self.recipes.get(a), self.recipes.get(b)))
        {
            let searched = if tolerance == 0.0 {
                clusters.len().saturating_sub(1)
            } else {
                0
            };
            match clusters[searched..]
                .iter_mut()
                .rev()
                .find(|cluster| is_near(self.recipes.get(cluster[0]), self.recipes.get(run)))
            {
                Some(cluster) => cluster.push(run),
                None => clusters.push(vec![run]),
            }
        }
        clusters
    }

    /// The runs of each recipe, where 299.8 and 300.1 °C are one setting.
    pub fn replicates(&self) -> Vec<Vec<usize>> {
        self.clusters(SAME_RECIPE)
    }

    /// The runs of each recipe, with exactly equal settings.
    pub fn exact_replicates(&self) -> Vec<Vec<usize>> {
        self.clusters(0.0)
    }

    /// Sets of runs that must be held out together: replicates, joined by the user's groups.
    pub fn inseparable(&self) -> Vec<Vec<usize>> {
        let mut sets = self.replicates();
        for group in self
            .groups
            .iter()
            .filter(|group| !group.is_nan())
            .unique_by(|group| group.to_bits())
        {
            let joined = sets
                .extract_if(.., |set| set.iter().any(|&run| self.groups[run] == *group))
                .flatten()
                .collect();
            sets.push(joined);
        }
        sets
    }
}

/// Deals the sets, shuffled, into at most `count` folds.
pub(crate) fn deal(mut sets: Vec<Vec<usize>>, count: usize, seed: u64) -> Vec<Vec<usize>> {
    sets.shuffle(&mut chance(seed, []));
    (0..count.min(sets.len()))
        .map(|fold| {
            sets.iter()
                .skip(fold)
                .step_by(count)
                .flatten()
                .copied()
                .sorted()
                .collect()
        })
        .collect()
}
