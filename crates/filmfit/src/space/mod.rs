//! The recipes that may be run: each factor's dial, and the constraints among the factors.

mod build;
mod constraint;
mod dial;
mod mixture;
mod moves;
mod pool;

pub(crate) use dial::Dial;
pub(crate) use mixture::has_mixture;

use crate::dataset::{Control, Recipes};
use constraint::LinearConstraint;
use itertools::{Itertools, izip};

#[derive(Clone, Debug)]
pub(crate) struct Space {
    /// One for each factor.
    pub dials: Vec<Dial>,
    /// The factors whose setting one batch shares.
    pub same: Vec<usize>,
    /// Every allowed recipe if `is_complete`, and otherwise an even sample of them.
    pub pool: Vec<Vec<f64>>,
    pub is_complete: bool,
    categorical: Vec<bool>,
    constraints: Vec<LinearConstraint>,
    controls: Vec<Control>,
    /// 1 / range, for distances.
    weights: Vec<f64>,
}

/// Equal for recipes that differ only by rounding: the last eight bits of each setting are rounded away.
pub(crate) fn key(recipe: &[f64]) -> Vec<u64> {
    let rounded = |value: &f64| {
        if value.is_nan() {
            return 0;
        }
        // Adding zero turns −0 into 0.
        ((value + 0.0).to_bits() + 128) >> 8
    };
    recipe.iter().map(rounded).collect()
}

impl Space {
    /// Whether the recipe keeps the constraints.
    pub fn allows(&self, recipe: &[f64]) -> bool {
        self.broken_by(recipe).is_none()
    }

    fn broken_by(&self, recipe: &[f64]) -> Option<&LinearConstraint> {
        let mut constraints = self.constraints.iter();
        constraints.find(|constraint| constraint.excess(recipe) != 0.0)
    }

    /// Those of the recipes that keep the constraints, each once, with what does not apply blanked.
    fn allowed(&self, recipes: impl IntoIterator<Item = Vec<f64>>) -> Vec<Vec<f64>> {
        let blanked = |mut recipe: Vec<f64>| {
            for control in &self.controls {
                if control.covers(&recipe) {
                    recipe[control.factor] = f64::NAN;
                }
            }
            recipe
        };
        recipes
            .into_iter()
            .map(blanked)
            .filter(|recipe| self.allows(recipe))
            .unique_by(|recipe| key(recipe))
            .collect()
    }

    /// The part of the space that shares the `same` factors with a recipe.
    pub fn sharing(&self, recipe: &[f64], seed: u64) -> Self {
        let applies = |&factor: &usize| !recipe[factor].is_nan();
        let shared = self.same.iter().copied().filter(applies).collect_vec();
        let mut space = self.clone();
        for &factor in &shared {
            space.dials[factor] = Dial::Listed(vec![recipe[factor]]);
        }
        if !self.is_complete && !shared.is_empty() {
            space.fill_pool(seed);
        }
        let shares = |other: &Vec<f64>| shared.iter().all(|&at| other[at] == recipe[at]);
        space.pool.retain(shares);
        space
    }

    /// Each factor's difference, in ranges; 1 for another label, and 0 where the factor does not apply.
    pub fn gaps(&self, a: &[f64], b: &[f64]) -> impl Iterator<Item = f64> {
        izip!(a, b, &self.weights, &self.categorical).map(|(a, b, weight, &is_category)| {
            if is_category {
                f64::from(a != b)
            } else {
                ((a - b).abs() * weight).max(0.0)
            }
        })
    }

    pub fn squared_distance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.gaps(a, b).map(|gap| gap * gap).sum()
    }

    /// The number of factors that can be set in more than one way, and at least one.
    pub fn dimensions(&self) -> usize {
        let free = self.dials.iter().filter(|dial| dial.count() > 1);
        free.count().max(1)
    }

    pub fn recipes<R: AsRef<[f64]>>(&self, recipes: impl IntoIterator<Item = R>) -> Recipes {
        Recipes::new(self.dials.len(), recipes)
    }
}
