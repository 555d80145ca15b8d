//! Runs divided into sets.

use itertools::Itertools;
use std::collections::HashMap;
use std::hash::Hash;

/// Each run's set, counted in order of first appearance, so that equal divisions are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Partition {
    /// `None` for a run that is in no set.
    sets: Vec<Option<usize>>,
    count: usize,
}

impl Partition {
    pub fn new<K: Eq + Hash>(keys: impl IntoIterator<Item = Option<K>>) -> Self {
        let mut known = HashMap::new();
        let mut set_of = |key: K| {
            let next = known.len();
            *known.entry(key).or_insert(next)
        };
        let sets = keys.into_iter().map(|key| key.map(&mut set_of)).collect();
        Self {
            sets,
            count: known.len(),
        }
    }

    /// By equal values. A run with NaN is in no set.
    pub fn by_value(values: &[f64]) -> Self {
        let key = |value: &f64| (!value.is_nan()).then(|| value.to_bits());
        Self::new(values.iter().map(key))
    }

    /// By equal settings, of which "does not apply" is one.
    pub fn by_setting(values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(values.into_iter().map(|value| Some(value.to_bits())))
    }

    /// The runs that share a set in every one of the partitions; `None` if there is no partition.
    pub fn crossing<'a>(partitions: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut partitions = partitions.into_iter();
        let first = partitions.next()?.clone();
        Some(partitions.fold(first, |all, other| all.cross(other)))
    }

    /// The runs that share a set in both.
    pub fn cross(&self, other: &Self) -> Self {
        Self::new(self.sets.iter().zip(&other.sets).map(|(a, b)| a.zip(*b)))
    }

    /// The number of sets.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of runs that are in some set.
    pub fn placed(&self) -> usize {
        self.sets.iter().flatten().count()
    }

    /// The runs of each set.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.count];
        for (run, set) in self.sets.iter().enumerate() {
            set.iter().for_each(|&set| members[set].push(run));
        }
        members
    }

    /// For each set, in how many of the other's sets its runs lie.
    pub fn variety(&self, other: &Self) -> impl Iterator<Item = usize> {
        let count = |runs: Vec<usize>| runs.iter().map(|&run| other.sets[run]).unique().count();
        self.members().into_iter().map(count)
    }

    /// Whether each set lies within one of the other's.
    pub fn refines(&self, other: &Self) -> bool {
        self.variety(other).all(|count| count == 1)
    }

    /// Whether the other divides the runs of these sets in the same way.
    pub fn repeats(&self, other: &Self) -> bool {
        let mut of_sets = self.members().into_iter().map(|runs| other.sets[runs[0]]);
        self.refines(other) && of_sets.all_unique()
    }

    /// Each run's set as a number, or NaN.
    pub fn codes(&self) -> Vec<f64> {
        let code = |set: &Option<usize>| set.map_or(f64::NAN, |set| set as f64);
        self.sets.iter().map(code).collect()
    }
}
