//! One response's numbers in some runs. A model sees nothing else, so held-out runs cannot reach it.

use super::runs::others;
use super::{Bounds, Circumstances, Recipes, Side, replicates};
use crate::numbers::range;

/// A response rests on zero if this many runs measured exactly zero, and none less.
const ZEROS_AT_REST: usize = 2;

/// A view of [`Runs`](super::Runs) for one response.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    /// For each factor, whether it is a category.
    pub categorical: Vec<bool>,
    pub recipes: Recipes,
    /// Each run's measurement, the limit that it lies beyond, or its label's place.
    pub y: Vec<f64>,
    /// On which side of `y` each run's truth lies.
    pub sides: Vec<Side>,
    /// Each run's stated ±, or 0.
    pub errors: Vec<f64>,
    /// The number of an outcome's labels; `None` for a number.
    pub labels: Option<usize>,
    /// Each run's place in the dataset.
    pub runs: Vec<usize>,
    pub circumstances: Circumstances,
    /// The bounds that the user gave.
    pub bounds: Option<Bounds>,
    /// 100 or 1, for a share of a whole.
    pub whole: Option<f64>,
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
            sides: indices.iter().map(|&at| self.sides[at]).collect(),
            errors: indices.iter().map(|&at| self.errors[at]).collect(),
            labels: self.labels,
            circumstances: self.circumstances.subset(indices),
            whole: self.whole,
            bounds: self.bounds,
        }
    }

    /// The runs other than these.
    pub fn without(&self, indices: &[usize]) -> Self {
        self.subset(&others(indices, self.len()))
    }

    pub fn ranges(&self) -> Vec<(f64, f64)> {
        (0..self.categorical.len())
            .map(|factor| range(self.recipes.column(factor)))
            .collect()
    }

    /// The user's bounds, or else zero from below where several runs measured exactly zero and none less.
    pub fn prediction_bounds(&self) -> Bounds {
        let zeros = self.y.iter().filter(|&&y| y == 0.0).count();
        let rests_on_zero = zeros >= ZEROS_AT_REST && self.y.iter().all(|&y| y >= 0.0);
        let stated = self.bounds.unwrap_or_default();
        Bounds {
            lower: stated.lower.or(rests_on_zero.then_some(0.0)),
            ..stated
        }
    }

    /// The runs of each recipe, where 299.8 and 300.1 °C are one setting.
    pub fn replicates(&self) -> Vec<Vec<usize>> {
        replicates::near(&self.recipes, &self.categorical)
    }

    /// The runs of each recipe, with exactly equal settings.
    pub fn exact_replicates(&self) -> Vec<Vec<usize>> {
        replicates::exact(&self.recipes, &self.categorical)
    }

    /// Sets of runs that must be held out together: replicates, joined by the user's groups.
    pub fn inseparable(&self) -> Vec<Vec<usize>> {
        let stated = self.circumstances.stated_grouping();
        replicates::join_groups(
            self.replicates(),
            stated.map_or(&[], |grouping| &grouping.codes),
        )
    }
}
