//! A view's runs as a process takes them: with replicates together, and in order of the responses.

use super::axes::Axis;
use super::reading::View;
use crate::dataset::{Sample, Side, compare};
use filmfit_lanes::process::Runs;
use itertools::Itertools;

/// Steps of this share scatter any number of places evenly.
const GOLDEN_SHARE: f64 = 0.618_033_988_749_895;

/// Runs that enter the covariance as one: the plain replicates of a recipe, or one run with a limit
/// or an error of its own.
struct Entry {
    /// Its value on each axis.
    x: Vec<f64>,
    /// Its responses, in rising order.
    y: Vec<f64>,
    /// The place of each in the sample.
    runs: Vec<usize>,
    side: Side,
    error: f64,
}

impl Entry {
    fn new(axes: &[Axis], sample: &Sample, mut runs: Vec<usize>) -> Self {
        runs.sort_by(|&a, &b| sample.y[a].total_cmp(&sample.y[b]));
        let recipe = sample.recipes.get(runs[0]);
        let side = sample.sides[runs[0]];
        Self {
            x: axes.iter().map(|axis| axis.value(recipe)).collect(),
            y: runs.iter().map(|&run| sample.y[run]).collect(),
            side,
            error: if side == Side::Exact {
                sample.errors[runs[0]]
            } else {
                0.0
            },
            runs,
        }
    }
}

/// The entries of a view, in order of their responses.
pub(super) struct Replicated {
    categorical: Vec<bool>,
    entries: Vec<Entry>,
}

impl Replicated {
    /// The runs that are `unseen` take no part, and neither do copies.
    pub fn new(axes: &[Axis], view: &View, unseen: &[usize]) -> Self {
        let sample = &view.sample;
        let mut is_seen = vec![true; sample.len()];
        for &run in unseen.iter().chain(&view.copies) {
            is_seen[run] = false;
        }
        let is_plain = |&run: &usize| sample.sides[run] == Side::Exact && sample.errors[run] == 0.0;
        let mut entries = Vec::new();
        for runs in sample.exact_replicates() {
            let seen = runs.into_iter().filter(|&run| is_seen[run]);
            let (plain, others): (Vec<usize>, Vec<usize>) = seen.partition(is_plain);
            let sets = others.into_iter().map(|run| vec![run]).chain([plain]);
            entries.extend(
                sets.filter(|runs| !runs.is_empty())
                    .map(|runs| Entry::new(axes, sample, runs)),
            );
        }
        // The codes of labels depend on their names, so only numbers break a tie.
        let numbers = axes.iter().filter(|axis| !axis.is_category()).count();
        entries.sort_by(|a, b| {
            let by_response = compare(&a.y, &b.y).then(a.side.cmp(&b.side));
            by_response.then(compare(&a.x[..numbers], &b.x[..numbers]))
        });
        Self {
            categorical: axes.iter().map(Axis::is_category).collect(),
            entries,
        }
    }

    /// The number of entries, which sets the cost.
    pub fn recipes(&self) -> usize {
        self.entries.len()
    }

    /// The place in the sample of each run that is no limit, in the order of [`Self::all_runs`].
    pub fn exact_places(&self) -> Vec<usize> {
        let exact = self
            .entries
            .iter()
            .filter(|entry| entry.side == Side::Exact);
        exact.flat_map(|entry| &entry.runs).copied().collect()
    }

    pub fn all_runs(&self) -> Runs {
        self.runs(self.recipes())
    }

    /// The runs of at most `count` entries, taken evenly through the order and with both extremes.
    pub fn runs(&self, count: usize) -> Runs {
        let count = count.min(self.recipes());
        let places = (0..count).map(|place| place * (self.recipes() - 1) / (count - 1).max(1));
        let (exact, mut limits): (Vec<usize>, Vec<usize>) =
            places.partition(|&place| self.entries[place].side == Side::Exact);
        // Limits are taken in one at a time, which is most accurate if their sides are mixed.
        let turn = |&place: &usize| (place as f64 * GOLDEN_SHARE).fract();
        limits.sort_by(|a, b| turn(a).total_cmp(&turn(b)));

        let chosen = exact.into_iter().chain(limits);
        let chosen = chosen.map(|place| &self.entries[place]).collect_vec();
        Runs {
            categorical: self.categorical.clone(),
            x: chosen.iter().flat_map(|entry| &entry.x).copied().collect(),
            counts: chosen.iter().map(|entry| entry.y.len()).collect(),
            y: chosen.iter().flat_map(|entry| &entry.y).copied().collect(),
            sides: chosen.iter().map(|entry| entry.side).collect(),
            errors: chosen.iter().map(|entry| entry.error).collect(),
        }
    }
}
