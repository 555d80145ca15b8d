//! Whether a recipe lies among the runs, or is an extrapolation.

use crate::dataset::{Dataset, Distance, Factor, Recipes, Sample};
use crate::numbers::{plain, quantile};
use itertools::Itertools;

/// No recipe is far from a run at less than this distance, in ranges of the factors.
const LEAST_FAR: f64 = 0.25;
/// The usual gap is the distance within which this share of the recipes have a neighbour.
const USUAL_SHARE: f64 = 0.9;
/// A recipe is far at this many usual gaps from every run.
const GAPS_TO_FAR: f64 = 1.5;
/// The usual gap is found from at most this many recipes.
const MOST_PROBES: usize = 500;
/// A setting may pass a range's end by rounding: by this share of the range, and this share of its size.
const SLACK_OF_RANGE: f64 = 1e-9;
const SLACK_OF_SIZE: f64 = 1e-13;

/// The region that one response's runs cover.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    categorical: Vec<bool>,
    ranges: Vec<(f64, f64)>,
    distance: Distance,
    /// The distinct recipes.
    recipes: Recipes,
    /// The first run of each, by its place in the dataset.
    runs: Vec<usize>,
    /// The distance from the nearest run beyond which a recipe is an extrapolation.
    far: f64,
}

impl Reach {
    pub fn new(sample: &Sample) -> Self {
        let replicates = sample.replicates();
        let first_runs = replicates
            .iter()
            .filter_map(|runs| runs.iter().min().copied());
        let distinct = sample.subset(&first_runs.sorted().collect_vec());
        let ranges = sample.ranges();
        let mut reach = Self {
            categorical: distinct.categorical,
            ranges,
            distance: Distance::new(sample),
            recipes: distinct.recipes,
            runs: distinct.runs,
            far: 0.0,
        };
        reach.far = (GAPS_TO_FAR * reach.usual_gap()).max(LEAST_FAR);
        reach
    }

    /// Why the recipe is an extrapolation, with the nearest run.
    pub fn flag(&self, data: &Dataset, recipe: &[f64]) -> Option<String> {
        let outside = (0..recipe.len()).find(|&factor| self.is_outside(factor, recipe[factor]));
        let reason = match outside {
            Some(at) => why_outside(&data.factors[at], recipe[at], self.ranges[at]),
            None if self.is_near_a_run(recipe) => return None,
            None => "inside the measured ranges, but far from every run".to_owned(),
        };
        let nearest = self
            .squared_distances(recipe)
            .position_min_by(f64::total_cmp)?;
        Some(format!(
            "{reason}; the nearest run is row {}",
            data.rows[self.runs[nearest]]
        ))
    }

    fn is_outside(&self, factor: usize, value: f64) -> bool {
        if self.categorical[factor] {
            return !value.is_nan() && !self.recipes.column(factor).contains(&value);
        }
        let (low, high) = self.ranges[factor];
        let slack = SLACK_OF_RANGE * (high - low) + SLACK_OF_SIZE * low.abs();
        value < low - slack || value > high + slack
    }

    fn is_near_a_run(&self, recipe: &[f64]) -> bool {
        self.squared_distances(recipe)
            .any(|squared| squared <= self.far * self.far)
    }

    fn usual_gap(&self) -> f64 {
        let count = self.recipes.len();
        let probes = (0..count).step_by(count.div_ceil(MOST_PROBES));
        let gaps = probes.map(|at| self.gap_to_neighbour(at)).collect_vec();
        quantile(&gaps, USUAL_SHARE)
    }

    fn gap_to_neighbour(&self, at: usize) -> f64 {
        self.squared_distances(self.recipes.get(at))
            .enumerate()
            .filter(|&(other, _)| other != at)
            .fold(f64::MAX, |least, (_, squared)| least.min(squared))
            .sqrt()
    }

    /// To each run.
    fn squared_distances(&self, recipe: &[f64]) -> impl Iterator<Item = f64> {
        self.recipes
            .iter()
            .map(move |run| self.distance.squared(recipe, run))
    }
}

fn why_outside(factor: &Factor, value: f64, (low, high): (f64, f64)) -> String {
    let name = factor.quantity.bare();
    if factor.levels.is_some() {
        return format!("{name} {} has not been measured", factor.show(value));
    }
    let measured = if low < high {
        format!("{} to {}", plain(low), plain(high))
    } else {
        plain(low)
    };
    format!(
        "{name} {} is outside the measured {}",
        plain(value),
        factor.quantity.amount(measured)
    )
}
