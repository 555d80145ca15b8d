//! The pool of allowed recipes that a search scores.

use super::{Dial, Space};
use crate::numbers::generator;
use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

/// Up to this many combinations are all checked against the constraints.
const MOST_COMBINATIONS: usize = 100_000;
/// Up to this many allowed recipes are all scored; of more, an even sample is, and then its neighbours.
const MOST_SCORED: usize = 3000;
const SAMPLE: usize = 1000;
/// A thin region is reached from this many points, and up to `WALKERS` of them walk about in it.
const APPROACHES: u32 = 200;
const WALKERS: usize = 50;
/// A walker's steps for each factor, between two recipes of the pool.
const STEPS: usize = 3;
/// A step reaches over the whole dial, or over a half of it, down to this many halvings less one.
const REACHES: i32 = 5;
/// Passes over the constraints, in projecting a recipe onto them.
const PROJECTIONS: usize = 100;

impl Space {
    pub(super) fn fill_pool(&mut self, seed: u64) {
        let combinations: f64 = self.dials.iter().map(|dial| dial.count() as f64).product();
        let most = if self.constraints.is_empty() {
            MOST_SCORED
        } else {
            MOST_COMBINATIONS
        };
        if combinations > most as f64 {
            self.is_complete = false;
            self.pool = self.even_sample(seed);
            return;
        }
        self.pool = self.allowed(
            self.dials
                .iter()
                .map(Dial::values)
                .multi_cartesian_product(),
        );
        self.pool.shuffle(&mut generator(seed, []));
        self.is_complete = self.pool.len() <= MOST_SCORED;
        self.pool.truncate(MOST_SCORED);
    }

    fn even_sample(&self, seed: u64) -> Vec<Vec<f64>> {
        let mut sample = self.allowed((0..SAMPLE as u32).map(|index| self.sobol(index, seed)));
        let is_thin = sample.len() < SAMPLE / 2;
        if is_thin {
            sample.extend(self.walk(seed));
        }
        // The latest recipes of a walk have forgotten where it started.
        self.allowed(sample.into_iter().rev().take(SAMPLE))
    }

    /// A point of the scrambled Sobol sequence, on the dials.
    fn sobol(&self, index: u32, seed: u64) -> Vec<f64> {
        let share = |axis: u32| f64::from(sobol_burley::sample(index, axis, seed as u32));
        let axes = self.dials.iter().zip(0..);
        axes.map(|(dial, axis)| dial.at(share(axis))).collect()
    }

    /// Recipes from random walks inside the constraints.
    fn walk(&self, seed: u64) -> Vec<Vec<f64>> {
        let approaches = (0..APPROACHES).map(|index| self.repaired(self.sobol(index, seed)));
        let mut walkers = self.allowed(approaches);
        walkers.truncate(WALKERS);
        let mut random = generator(seed, []);
        let mut visited = Vec::new();
        for turn in (0..walkers.len()).cycle().take(2 * SAMPLE) {
            for _ in 0..STEPS * self.dials.len() {
                if let Some(next) = self.step(&walkers[turn], &mut random) {
                    walkers[turn] = next;
                }
            }
            visited.push(walkers[turn].clone());
        }
        visited
    }

    /// A random move of one factor; `None` if it leaves the dial or the constraints.
    fn step(&self, recipe: &[f64], random: &mut impl Rng) -> Option<Vec<f64>> {
        let factor = random.random_range(0..self.dials.len());
        let dial = &self.dials[factor];
        let settings = dial.count() as f64;
        let reach = (0.5_f64.powi(random.random_range(0..REACHES)) * settings).max(1.5);
        let index = dial.index(recipe[factor]) as f64 + reach * random.random_range(-1.0..1.0);
        if !(-0.5..settings - 0.5).contains(&index) {
            return None;
        }
        let moves = self.moved(recipe, factor, index.round() as usize);
        moves.choose(random).cloned()
    }

    /// A recipe near this one that may keep the constraints: projected onto them, rounded, and the rounding made up.
    fn repaired(&self, mut recipe: Vec<f64>) -> Vec<f64> {
        self.project(&mut recipe);
        for (value, dial) in recipe.iter_mut().zip(&self.dials) {
            *value = dial.nearest(*value);
        }
        for constraint in &self.constraints {
            for term in &constraint.terms {
                let wanted = constraint.made_up_by(term, &recipe);
                recipe[term.factor] = self.dials[term.factor].nearest(wanted);
            }
        }
        recipe
    }

    /// Alternating projections onto each constraint and the dials' ends, with each factor measured in its range.
    fn project(&self, recipe: &mut [f64]) {
        let span = |factor: usize| self.dials[factor].high() - self.dials[factor].low();
        for constraint in (0..PROJECTIONS).flat_map(|_| &self.constraints) {
            let terms = constraint.terms.iter();
            let squared_norm: f64 = terms
                .map(|term| (term.weight * span(term.factor)).powi(2))
                .sum();
            let pull = constraint.excess(recipe) / squared_norm.max(f64::MIN_POSITIVE);
            if !pull.is_finite() {
                continue;
            }
            for term in &constraint.terms {
                let dial = &self.dials[term.factor];
                let moved = recipe[term.factor] - pull * term.weight * span(term.factor).powi(2);
                recipe[term.factor] = moved.clamp(dial.low(), dial.high());
            }
        }
    }
}
