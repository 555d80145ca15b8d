//! Folds of whole recipes, made once for a dataset.

use crate::dataset::{Dataset, Runs, deal};
use itertools::Itertools;

/// Up to this many recipes, each is a fold of its own.
const LEAVE_ONE_OUT: usize = 30;
/// Above this many there are fewer folds, and fewer kinds are compared.
pub(crate) const MANY_RECIPES: usize = 300;
const FOLDS: usize = 10;
const FOLDS_OF_MANY_RECIPES: usize = 5;

/// The folds of every response. Responses that were measured in the same runs share theirs.
pub(crate) struct DatasetFolds {
    distinct: Vec<Folds>,
    /// Each response's place in `distinct`.
    places: Vec<usize>,
}

impl DatasetFolds {
    pub fn new(data: &Dataset, seed: u64) -> Self {
        let mut distinct: Vec<Folds> = Vec::new();
        let mut places = Vec::new();
        for response in 0..data.responses.len() {
            let runs = data.measured_runs(response);
            let known = distinct
                .iter()
                .position(|folds| folds.runs == runs.places());
            places.push(known.unwrap_or(distinct.len()));
            if known.is_none() {
                distinct.push(Folds::new(&runs, seed));
            }
        }
        Self { distinct, places }
    }

    pub fn of(&self, response: usize) -> &Folds {
        &self.distinct[self.places[response]]
    }
}

/// How some runs are held out. The folds depend on recipes and groups, and on no measurement.
pub(crate) struct Folds {
    /// The runs, by their places in the dataset. The other fields hold places in this list.
    runs: Vec<usize>,
    /// The sets that are held out whole.
    pub sets: Vec<Vec<usize>>,
    /// The runs that each fold holds out.
    pub held_out: Vec<Vec<usize>>,
    /// Runs that always train, since no other set has one of their labels.
    pub apart: Vec<usize>,
}

impl Folds {
    fn new(runs: &Runs, seed: u64) -> Self {
        let mut sets = runs.inseparable();
        let apart = take_sets_with_own_label(&mut sets, runs);
        let count = match sets.len() {
            // Nothing would be left to train on.
            1 if apart.is_empty() => 0,
            few @ ..=LEAVE_ONE_OUT => few,
            ..=MANY_RECIPES => FOLDS,
            _ => FOLDS_OF_MANY_RECIPES,
        };
        Self {
            runs: runs.places().to_vec(),
            held_out: deal(sets.clone(), count, seed),
            sets,
            apart,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Label {
    factor: usize,
    /// The bits of its code.
    code: u64,
}

/// Removes each set that has a label which no other has, and returns their runs in order.
fn take_sets_with_own_label(sets: &mut Vec<Vec<usize>>, runs: &Runs) -> Vec<usize> {
    let recipes = runs.recipes();
    let categorical = runs.categorical();
    let labels = |set: &[usize]| {
        let categories = categorical.iter().positions(|&is_category| is_category);
        let label = |(factor, &run): (usize, &usize)| Label {
            factor,
            code: recipes.get(run)[factor].to_bits(),
        };
        categories
            .cartesian_product(set)
            .map(label)
            .unique()
            .collect_vec()
    };
    let counts = sets.iter().flat_map(|set| labels(set)).counts();
    sets.extract_if(.., |set| labels(set).iter().any(|label| counts[label] == 1))
        .flatten()
        .sorted()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ReadOptions, Selection, Table};

    #[test]
    fn responses_share_folds_only_if_they_were_measured_in_the_same_runs() {
        let text = "T,a,b,c\n1,5,2,9\n2,6,,7\n2,8,3,4\n4,7,1,3\n5,9,6,1\n";
        let table = Table::from_bytes("t.csv", text.as_bytes(), &ReadOptions::default()).unwrap();
        let data = Dataset::new(&table, &Selection::new(&["T"], &["a,b,c"])).unwrap();
        let folds = DatasetFolds::new(&data, 1);
        assert!(std::ptr::eq(folds.of(0), folds.of(2)));
        assert_eq!(folds.of(0).sets, [vec![0], vec![1, 2], vec![3], vec![4]]);
        assert_eq!(folds.of(1).runs, [0, 2, 3, 4]);
        assert_eq!(folds.of(1).sets, [[0], [1], [2], [3]]);
    }
}
