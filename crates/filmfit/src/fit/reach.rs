//! Whether a recipe lies among the runs, or is an extrapolation.

use crate::dataset::{Dataset, Recipes, Sample};
use crate::numbers::{plain, quantile, varies};
use itertools::Itertools;

/// No recipe is far from a run at less than this distance, in ranges of the factors.
const LEAST_FAR: f64 = 0.25;

/// The region that one response's runs cover.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    categorical: Vec<bool>,
    ranges: Vec<(f64, f64)>,
    /// 1 / range; 0 for a constant and infinite for a category.
    weights: Vec<f64>,
    recipes: Recipes,
    runs: Vec<usize>,
    /// Half as far again as nine in ten recipes are from their nearest neighbour.
    far: f64,
}

impl Reach {
    pub fn new(sample: &Sample) -> Self {
        let distinct = sample.subset(
            &sample
                .replicates()
                .iter()
                .filter_map(|runs| runs.iter().min().copied())
                .sorted()
                .collect_vec(),
        );
        let ranges = sample.ranges();
        let weight = |(&range, &categorical): (&(f64, f64), &bool)| match () {
            () if categorical => f64::INFINITY,
            () if varies(range) => 1.0 / (range.1 - range.0),
            () => 0.0,
        };
        let weights = ranges.iter().zip(&sample.categorical).map(weight).collect();
        let mut reach = Self {
            categorical: distinct.categorical,
            ranges,
            weights,
            recipes: distinct.recipes,
            runs: distinct.runs,
            far: 0.0,
        };
        let neighbour = |(at, recipe)| {
            reach
                .distances(recipe)
                .enumerate()
                .filter(|(other, _)| *other != at)
                .fold(f64::MAX, |least, (_, d)| least.min(d))
        };
        let gaps = reach
            .recipes
            .iter()
            .enumerate()
            .step_by(reach.runs.len().div_ceil(500))
            .map(neighbour)
            .map(f64::sqrt)
            .collect_vec();
        reach.far = (1.5 * quantile(&gaps, 0.9)).max(LEAST_FAR);
        reach
    }

    /// Squared, to each run. Another label counts as a whole range.
    fn distances(&self, recipe: &[f64]) -> impl Iterator<Item = f64> {
        let part = |(a, b, weight): (&f64, &f64, &f64)| match (a - b) * weight {
            gap if gap.is_nan() => 0.0,
            gap if gap.is_infinite() => 1.0,
            gap => gap * gap,
        };
        self.recipes
            .iter()
            .map(move |run| itertools::izip!(recipe, run, &self.weights).map(part).sum())
    }

    /// Why the recipe is an extrapolation, with the nearest run.
    pub fn flag(&self, data: &Dataset, recipe: &[f64]) -> Option<String> {
        let outside = |&at: &usize| {
            let ((low, high), value) = (self.ranges[at], recipe[at]);
            let slack = 1e-9 * (high - low) + 1e-13 * low.abs();
            if self.categorical[at] {
                !value.is_nan() && !self.recipes.column(at).contains(&value)
            } else {
                value < low - slack || value > high + slack
            }
        };
        let reason = match (0..recipe.len())
            .find(outside)
            .map(|at| (&data.factors[at], recipe[at], self.ranges[at]))
        {
            Some((factor, value, _)) if factor.levels.is_some() => {
                format!(
                    "{} {} has not been measured",
                    factor.quantity.bare(),
                    factor.show(value)
                )
            }
            Some((factor, value, (low, high))) => {
                let measured = if low < high {
                    format!("{} to {}", plain(low), plain(high))
                } else {
                    plain(low)
                };
                format!(
                    "{} {} is outside the measured {}",
                    factor.quantity.bare(),
                    plain(value),
                    factor.quantity.amount(measured)
                )
            }
            None if self
                .distances(recipe)
                .any(|distance| distance <= self.far * self.far) =>
            {
                return None;
            }
            None => "inside the measured ranges, but far from every run".to_owned(),
        };
        let nearest = self.distances(recipe).position_min_by(f64::total_cmp)?;
        Some(format!(
            "{reason}; the nearest run is row {}",
            data.rows[self.runs[nearest]]
        ))
    }
}
