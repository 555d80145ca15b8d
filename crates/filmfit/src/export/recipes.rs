//! Random recipes of the measured space, at which a copy is trained and checked.

use crate::dataset::{Dataset, Recipes, Sample};
use crate::numbers::generator;
use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// How many runs are drawn in search of one to which a category applies.
const MOST_TRIES: usize = 1000;

/// Each purpose has a random stream of its own, so that a copy is judged at recipes that it never saw.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// The values by which a user checks another program.
    Examples = 0,
    Training = 1,
    Judging = 2,
}

pub(super) struct RandomRecipes<'a> {
    data: &'a Dataset,
    pub sample: &'a Sample,
    ranges: Vec<(f64, f64)>,
    /// Where factors keep a sum, the space is that between the runs, and not their box.
    is_mixture: bool,
    random: ChaCha8Rng,
}

impl<'a> RandomRecipes<'a> {
    pub fn new(data: &'a Dataset, sample: &'a Sample, purpose: Purpose) -> Self {
        Self {
            data,
            sample,
            ranges: sample.ranges(),
            is_mixture: crate::space::has_mixture(data),
            random: generator(crate::DEFAULT_SEED, [purpose as usize]),
        }
    }

    pub fn take(&mut self, count: usize) -> Recipes {
        Recipes::new(self.ranges.len(), (0..count).map(|_| self.recipe()))
    }

    /// A third lie between two runs, and the rest in the box of the ranges.
    fn recipe(&mut self) -> Vec<f64> {
        let from = self.any_run();
        let to = self.any_run();
        let along = self.random.random::<f64>().powi(2);
        let is_between = self.is_mixture || self.random.random_bool(1.0 / 3.0);
        let setting = |factor: usize| {
            if self.sample.categorical[factor] {
                let keeps_level = is_between && !from[factor].is_nan();
                return match self.any_level(factor) {
                    Some(level) if !keeps_level => level,
                    _ => from[factor],
                };
            }
            let between = from[factor] + along * (to[factor] - from[factor]);
            if is_between && !between.is_nan() {
                between
            } else {
                self.any_number(factor)
            }
        };
        let mut recipe = (0..from.len()).map(setting).collect_vec();
        self.data.apply_controls(&mut recipe);
        recipe
    }

    fn any_run(&mut self) -> &'a [f64] {
        let run = self.random.random_range(0..self.sample.len());
        self.sample.recipes.get(run)
    }

    /// The level of a random run to which the category applies.
    fn any_level(&mut self, category: usize) -> Option<f64> {
        let mut codes = (0..MOST_TRIES).map(|_| self.any_run()[category]);
        codes.find(|code| !code.is_nan())
    }

    /// Often at an end of the range, where a copy is most likely to be wrong.
    fn any_number(&mut self, factor: usize) -> f64 {
        let (low, high) = self.ranges[factor];
        let share = self.random.random_range(-0.05..1.05_f64).clamp(0.0, 1.0);
        low + (high - low) * share
    }
}
