//! Folds of whole recipes.

use crate::dataset::{Sample, deal};
use itertools::Itertools;

/// Up to this many recipes, each is a fold of its own.
const LEAVE_ONE_OUT: usize = 30;
/// Above this many there are five folds in place of ten, and fewer kinds are compared.
pub(crate) const MANY_RECIPES: usize = 300;

/// Runs by their places in the sample.
pub(crate) struct Folds {
    /// The sets that are held out whole.
    pub sets: Vec<Vec<usize>>,
    pub held_out: Vec<Vec<usize>>,
    /// Runs that always train, since no other set has one of their labels.
    pub apart: Vec<usize>,
}

impl Folds {
    pub fn new(sample: &Sample, seed: u64) -> Self {
        let mut sets = sample.inseparable();
        let labels = |set: &[usize]| {
            let categories = sample
                .categorical
                .iter()
                .positions(|&categorical| categorical);
            categories
                .cartesian_product(set)
                .map(|(factor, &run)| (factor, sample.recipes.get(run)[factor].to_bits()))
                .unique()
                .collect_vec()
        };
        let counts = sets.iter().flat_map(|set| labels(set)).counts();
        let apart = sets
            .extract_if(.., |set| labels(set).iter().any(|label| counts[label] == 1))
            .flatten()
            .sorted()
            .collect_vec();
        let count = match sets.len() {
            1 if apart.is_empty() => 0,
            few @ ..=LEAVE_ONE_OUT => few,
            ..=MANY_RECIPES => 10,
            _ => 5,
        };
        Self {
            held_out: deal(sets.clone(), count, seed),
            sets,
            apart,
        }
    }
}
