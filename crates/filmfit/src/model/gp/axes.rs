//! Factors scaled to [0, 1], in an order that depends on the runs alone.
//!
//! A sampler's path depends on which random number meets which factor. Sorting factors and runs by
//! their own numbers makes the model the same however the table's rows, columns or labels stand.

use crate::dataset::{Recipes, Sample, Scale, compare};
use crate::numbers::{deviation, mean};
use filmfit_lanes::process::Runs;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// One factor that varies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Axis {
    pub factor: usize,
    /// `None` for a category.
    pub scale: Option<Scale>,
}

impl Axis {
    fn value(&self, recipe: &[f64]) -> f64 {
        match (self.scale, recipe[self.factor]) {
            (Some(scale), value) => 0.5 + 0.5 * scale.apply(value),
            (None, code) if code.is_nan() => -1.0,
            (None, code) => code,
        }
    }
}

/// The axes over `ranges`, leaving out factors that have one value there.
pub(super) fn learn(sample: &Sample, ranges: &[(f64, f64)]) -> Vec<Axis> {
    let scales = ranges
        .iter()
        .map(|&(low, high)| Scale::of([low, high]))
        .enumerate()
        .filter(|(_, scale)| scale.half > 0.0);
    let axes = scales.map(|(factor, scale)| Axis {
        factor,
        scale: (!sample.categorical[factor]).then_some(scale),
    });
    let (centre, spread) = (mean(&sample.y), deviation(&sample.y));
    let y = sample.y.iter().map(|y| (y - centre) / spread).collect_vec();
    axes.sorted_by_cached_key(|axis| (axis.scale.is_none(), signature(axis, sample, &y)))
        .collect()
}

/// Sums that no order of runs or naming of labels changes, rounded so that units do not either.
fn signature(axis: &Axis, sample: &Sample, y: &[f64]) -> [i64; 3] {
    let values = sample
        .recipes
        .iter()
        .map(|recipe| axis.value(recipe))
        .collect_vec();
    [|y: f64| y, |y: f64| y * y, |y: f64| (3.0 * y + 1.0).sin()].map(|feature| {
        let pairs = values
            .iter()
            .zip(y)
            .filter(|(x, _)| !x.is_nan())
            .map(|(&x, &y)| (x, feature(y)));
        let sum: f64 = match axis.scale {
            Some(_) => pairs.map(|(x, y)| (x + x * x) * y).sum(),
            None => pairs
                .map(|(code, y)| (code as i64, y))
                .into_grouping_map()
                .sum()
                .values()
                .map(|sum| sum * sum)
                .sorted_by(f64::total_cmp)
                .sum(),
        };
        (sum / y.len() as f64 * 1e5 + 0.3).round() as i64
    })
}

pub(super) fn encode(axes: &[Axis], recipes: &Recipes) -> Vec<f64> {
    recipes
        .iter()
        .flat_map(|recipe| axes.iter().map(|axis| axis.value(recipe)))
        .collect()
}

/// Each recipe's scaled factors and responses, in order of the responses.
pub(super) struct Replicated {
    categorical: Vec<bool>,
    pub recipes: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Replicated {
    pub fn new(axes: &[Axis], sample: &Sample, output: Scale) -> Self {
        let of = |runs: Vec<usize>| {
            let mut y = runs
                .iter()
                .map(|&run| output.apply(sample.y[run]))
                .sorted_by(f64::total_cmp)
                .collect_vec();
            // Replicates that agree to the last digit were copied, or say only that the gauge is coarse.
            if y.iter().all_equal() {
                y.truncate(1);
            }
            (
                axes.iter()
                    .map(|axis| axis.value(sample.recipes.get(runs[0])))
                    .collect_vec(),
                y,
            )
        };
        let numbers = axes.iter().filter(|axis| axis.scale.is_some()).count();
        let recipes = sample
            .exact_replicates()
            .into_iter()
            .map(of)
            .sorted_by(|a, b| compare(&a.1, &b.1).then(compare(&a.0[..numbers], &b.0[..numbers])));
        Self {
            categorical: axes.iter().map(|axis| axis.scale.is_none()).collect(),
            recipes: recipes.collect(),
        }
    }

    /// At most `count` recipes, evenly through the order of responses and with both extremes.
    pub fn runs(&self, count: usize) -> Runs {
        let (all, count) = (self.recipes.len(), count.min(self.recipes.len()));
        let chosen = (0..count).map(|place| &self.recipes[place * (all - 1) / (count - 1).max(1)]);
        Runs {
            categorical: self.categorical.clone(),
            x: chosen.clone().flat_map(|(x, _)| x).copied().collect(),
            counts: chosen.clone().map(|(_, y)| y.len()).collect(),
            y: chosen.flat_map(|(_, y)| y).copied().collect(),
        }
    }
}
