//! Where the process is usually run: without the runs that failed, and without a slipped setting.

use super::{Dataset, Recipes};
use crate::numbers::{quantile, range, varies};
use itertools::Itertools;

/// A setting is far beyond a gap of this many times the range of all others.
const FAR: f64 = 4.0;
/// Fewer distinct settings than this do not show what is usual.
const FEWEST_OTHERS: usize = 5;
/// Settings by decades span at least this ratio,
const DECADE: f64 = 10.0;
/// and half of them lie in this lowest share of their range.
const CROWDED: f64 = 0.3;

impl Dataset {
    /// The least and greatest setting of the runs that did not fail, apart from controls and a far
    /// setting. If none worked, or they do not vary, failed runs count too.
    pub fn usual_range(&self, factor: usize) -> (f64, f64) {
        range(self.usual_settings(factor))
    }

    /// The settings that [`Self::usual_range`] spans. A category keeps the labels that failed.
    pub(crate) fn usual_settings(&self, factor: usize) -> Vec<f64> {
        let far = self.far_run(factor);
        let setting = |run: usize| self.recipes.get(run)[factor];
        let runs = (0..self.recipes.len())
            .filter(|&run| Some(run) != far && !self.is_control(self.recipes.get(run)));
        let unfailed = runs.clone().filter(|run| !self.failed.contains(run));
        let has_usual_range = self.factors[factor].levels.is_none()
            && unfailed.clone().any(|run| self.is_measured(run))
            && varies(range(unfailed.clone().map(setting)));
        if has_usual_range {
            unfailed.map(setting).collect()
        } else {
            runs.map(setting).collect()
        }
    }

    /// Each run and factor whose setting lies alone, far from all others, as 6000 for 600 does.
    pub fn far_settings(&self) -> Vec<(usize, usize)> {
        (0..self.factors.len())
            .filter_map(|factor| Some((self.far_run(factor)?, factor)))
            .collect()
    }

    fn far_run(&self, factor: usize) -> Option<usize> {
        let is_number = self.factors[factor].levels.is_none();
        self.recipes.far_run(factor).filter(|_| is_number)
    }
}

impl Recipes {
    /// The run whose setting of a numerical factor lies alone, far from all others.
    pub(crate) fn far_run(&self, factor: usize) -> Option<usize> {
        let column = self.column(factor);
        let set = column.clone().filter(|value| !value.is_nan());
        let distinct = set.sorted_by(f64::total_cmp).dedup().collect_vec();
        let ends = [distinct.split_first()?, distinct.split_last()?];
        let (far, _) = ends
            .into_iter()
            .find(|(end, others)| is_far(**end, others))?;
        column.positions(|value| value == *far).exactly_one().ok()
    }
}

/// `others` are distinct, and in order.
fn is_far(value: f64, others: &[f64]) -> bool {
    let (low, high) = range(others.iter().copied());
    others.len() >= FEWEST_OTHERS
        && (low - value).max(value - high) > FAR * (high - low)
        && !is_by_decades(others)
}

fn is_by_decades(values: &[f64]) -> bool {
    let sizes = values.iter().map(|value| value.abs());
    let sizes = sizes.filter(|&size| size > 0.0).collect_vec();
    let (low, high) = range(sizes.iter().copied());
    high >= DECADE * low && quantile(&sizes, 0.5) < low + CROWDED * (high - low)
}
