//! Factors scaled to [0, 1], in an order that depends on the runs alone.
//!
//! A sampler's path depends on which random number meets which factor. Sorting factors and runs by
//! their own numbers makes the model the same however the table's rows, columns or labels stand.

use crate::dataset::{Recipes, Sample, Scale};
use crate::numbers::{deviation, mean};
use itertools::Itertools;

/// The code of a category that does not apply to a recipe.
const NO_LABEL: f64 = -1.0;

/// One factor that varies.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Axis {
    pub factor: usize,
    /// `None` for a category.
    pub scale: Option<Scale>,
}

impl Axis {
    pub(super) fn is_category(&self) -> bool {
        self.scale.is_none()
    }

    pub(super) fn value(&self, recipe: &[f64]) -> f64 {
        let setting = recipe[self.factor];
        match self.scale {
            Some(scale) => 0.5 + 0.5 * scale.apply(setting),
            None if setting.is_nan() => NO_LABEL,
            None => setting,
        }
    }
}

/// The axes over `ranges`, numbers before categories. A factor that has one value there is left out.
pub(super) fn learn(sample: &Sample, ranges: &[(f64, f64)]) -> Vec<Axis> {
    let mut axes = Vec::new();
    for (factor, &(low, high)) in ranges.iter().enumerate() {
        let scale = Scale::of([low, high]);
        if scale.half > 0.0 {
            let scale = (!sample.categorical[factor]).then_some(scale);
            axes.push(Axis { factor, scale });
        }
    }
    // An outcome has sides alone.
    let y = if sample.exact_runs().next().is_some() {
        sample.y.clone()
    } else {
        sample.sides.iter().map(|side| side.sign()).collect()
    };
    let centre = mean(&y);
    let spread = deviation(&y);
    let y = y.iter().map(|y| (y - centre) / spread).collect_vec();
    axes.sort_by_cached_key(|axis| (axis.is_category(), signature(axis, &sample.recipes, &y)));
    axes
}

/// How the axis goes with three functions of the standardised response. No order of runs or naming
/// of labels changes these sums, and they are rounded so that units do not either.
fn signature(axis: &Axis, recipes: &Recipes, y: &[f64]) -> [i64; 3] {
    let functions: [fn(f64) -> f64; 3] = [|y| y, |y| y * y, |y| (3.0 * y + 1.0).sin()];
    functions.map(|function| {
        let pairs = recipes
            .iter()
            .zip(y)
            .map(|(recipe, &y)| (axis.value(recipe), function(y)))
            .filter(|(x, _)| !x.is_nan());
        let sum = if axis.is_category() {
            squares_of_label_sums(pairs)
        } else {
            pairs.map(|(x, y)| (x + x * x) * y).sum()
        };
        // The 0.3 keeps the sums of tidy designs away from the points where rounding turns.
        (sum / y.len() as f64 * 1e5 + 0.3).round() as i64
    })
}

/// Σ (a label's sum of values)², from pairs of a label's code and a value.
fn squares_of_label_sums(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let sums = pairs
        .map(|(code, value)| (code as i64, value))
        .into_grouping_map()
        .sum();
    let squares = sums.values().map(|sum| sum * sum);
    squares.sorted_by(f64::total_cmp).sum()
}

/// The value on each axis, recipe after recipe. `next` is what follows the factors of every recipe.
pub(super) fn encode(axes: &[Axis], recipes: &Recipes, next: &[f64]) -> Vec<f64> {
    let mut x = Vec::with_capacity(axes.len() * recipes.len());
    let mut whole = Vec::new();
    for recipe in recipes.iter() {
        whole.clear();
        whole.extend(recipe.iter().chain(next));
        x.extend(axes.iter().map(|axis| axis.value(&whole)));
    }
    x
}
