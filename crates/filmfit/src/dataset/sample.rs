//! One response's numbers in some runs. A model sees nothing else, so held-out runs cannot reach it.

use super::{Bounds, Circumstances, Grouping, Recipes, Side, replicates};
use crate::numbers::range;
use itertools::Itertools;

/// A verdict needs this many sets of runs to hold out.
pub(crate) const FEWEST_SETS: usize = 5;

/// One response in some of the runs that measured it.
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
    /// Whether its name says that it may be negative.
    pub is_signed: bool,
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
            is_signed: self.is_signed,
            bounds: self.bounds,
        }
    }

    /// The runs other than these.
    pub fn without(&self, indices: &[usize]) -> Self {
        let mut is_kept = vec![true; self.len()];
        for &at in indices {
            is_kept[at] = false;
        }
        self.subset(
            &is_kept
                .into_iter()
                .positions(|is_kept| is_kept)
                .collect_vec(),
        )
    }

    pub fn ranges(&self) -> Vec<(f64, f64)> {
        (0..self.categorical.len())
            .map(|factor| range(self.recipes.column(factor)))
            .collect()
    }

    /// The places of the runs that have a measurement, and not only a limit.
    pub fn exact_runs(&self) -> impl Iterator<Item = usize> {
        self.sides.iter().positions(|&side| side == Side::Exact)
    }

    /// Whether it has only measured numbers, from which every kind of model can learn.
    pub fn is_plain(&self) -> bool {
        self.labels.is_none() && self.exact_runs().count() == self.len()
    }

    /// The same runs, known only to lie above zero or below it.
    pub fn of_sides(&self, is_above: impl Fn(usize) -> bool) -> Self {
        let side = |run| {
            if is_above(run) {
                Side::Above
            } else {
                Side::Below
            }
        };
        Self {
            y: vec![0.0; self.len()],
            sides: (0..self.len()).map(side).collect(),
            errors: vec![0.0; self.len()],
            labels: None,
            ..self.clone()
        }
    }

    /// The same runs with their time as the only factor, if they have an order.
    pub fn by_time_alone(&self) -> Option<Self> {
        let mut sample = self.clone();
        let order = sample.circumstances.order.take()?;
        sample.recipes = Recipes::new(1, order.times.chunks(1));
        sample.categorical = vec![false];
        Some(sample)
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
        self.inseparable_in(self.circumstances.stated_grouping())
    }

    /// The same for any grouping. A control recipe that every load repeats would join all the loads,
    /// so where too few sets are left, the groups count before the replicates.
    pub fn inseparable_in(&self, grouping: Option<&Grouping>) -> Vec<Vec<usize>> {
        let replicates = self.replicates();
        let Some(Grouping { codes, .. }) = grouping else {
            return replicates;
        };
        let count_groups = |runs: &mut dyn Iterator<Item = usize>| {
            let groups = runs.map(|run| codes[run]).filter(|code| !code.is_nan());
            groups.unique_by(|code| code.to_bits()).count()
        };
        // Recipes that lie in more groups than `most` join none.
        let joined = |most: usize| {
            let parted = replicates.iter().flat_map(|runs| {
                if count_groups(&mut runs.iter().copied()) > most {
                    runs.iter().map(|&run| vec![run]).collect()
                } else {
                    vec![runs.clone()]
                }
            });
            replicates::join_groups(parted.collect(), codes)
        };
        let groups = count_groups(&mut (0..self.len()));
        let mut choices = [groups, groups / 2].into_iter().map(joined);
        choices
            .find(|sets| sets.len() >= FEWEST_SETS)
            .unwrap_or_else(|| joined(1))
    }
}
