//! A sample as a process takes it: scaled, with replicates together, and in order of the responses.

use super::axes::{self, Axis};
use super::prior::{Constants, Prior};
use crate::dataset::{Sample, Scale, compare};
use crate::numbers::range;
use filmfit_lanes::process::{Family, Runs};
use itertools::Itertools;

/// A power changes little unless the largest response is over this many times the least.
const LEAST_SPAN: f64 = 1.1;

/// The scaling that a sample calls for, and the sample scaled.
pub(super) struct Training {
    pub axes: Vec<Axis>,
    pub output: Scale,
    pub replicated: Replicated,
    is_transformable: bool,
}

impl Training {
    /// The factors are scaled over `ranges`.
    pub fn new(sample: &Sample, ranges: &[(f64, f64)]) -> Self {
        let axes = axes::learn(sample, ranges);
        let (low, high) = range(sample.y.iter().copied());
        let is_transformable = low >= 0.0 && high > LEAST_SPAN * low;
        let output = if is_transformable {
            // A power needs zero to stay zero.
            Scale {
                centre: 0.0,
                half: high,
            }
        } else {
            Scale::of([low, high])
        };
        Self {
            replicated: Replicated::new(&axes, sample, output),
            axes,
            output,
            is_transformable,
        }
    }

    pub fn prior(&self, constants: Constants, family: Family) -> Prior {
        let runs = self.replicated.all_runs();
        Prior::new(constants, family, &runs, self.is_transformable)
    }
}

/// One recipe and its runs.
struct Replicates {
    /// Its value on each axis.
    x: Vec<f64>,
    /// Its scaled responses, in rising order.
    y: Vec<f64>,
}

impl Replicates {
    fn new(axes: &[Axis], sample: &Sample, output: Scale, runs: &[usize]) -> Self {
        let recipe = sample.recipes.get(runs[0]);
        let mut y = runs
            .iter()
            .map(|&run| output.apply(sample.y[run]))
            .sorted_by(f64::total_cmp)
            .collect_vec();
        // Replicates that agree to the last digit were copied, or say only that the gauge is coarse.
        if y.iter().all_equal() {
            y.truncate(1);
        }
        Self {
            x: axes.iter().map(|axis| axis.value(recipe)).collect(),
            y,
        }
    }
}

/// The recipes of a sample, in order of their responses.
pub(super) struct Replicated {
    categorical: Vec<bool>,
    recipes: Vec<Replicates>,
}

impl Replicated {
    pub fn new(axes: &[Axis], sample: &Sample, output: Scale) -> Self {
        let mut recipes = sample
            .exact_replicates()
            .iter()
            .map(|runs| Replicates::new(axes, sample, output, runs))
            .collect_vec();
        // The codes of labels depend on their names, so only numbers break a tie.
        let numbers = axes.iter().filter(|axis| !axis.is_category()).count();
        recipes.sort_by(|a, b| compare(&a.y, &b.y).then(compare(&a.x[..numbers], &b.x[..numbers])));
        Self {
            categorical: axes.iter().map(Axis::is_category).collect(),
            recipes,
        }
    }

    /// The number of distinct recipes.
    pub fn recipes(&self) -> usize {
        self.recipes.len()
    }

    pub fn all_runs(&self) -> Runs {
        self.runs(self.recipes())
    }

    /// The runs of at most `count` recipes, taken evenly through the order and with both extremes.
    pub fn runs(&self, count: usize) -> Runs {
        let count = count.min(self.recipes());
        let mut runs = Runs {
            categorical: self.categorical.clone(),
            x: Vec::new(),
            counts: Vec::new(),
            y: Vec::new(),
        };
        for place in 0..count {
            let recipe = &self.recipes[place * (self.recipes() - 1) / (count - 1).max(1)];
            runs.x.extend(&recipe.x);
            runs.counts.push(recipe.y.len());
            runs.y.extend(&recipe.y);
        }
        runs
    }
}
