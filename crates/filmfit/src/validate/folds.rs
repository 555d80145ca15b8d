//! Folds of whole recipes or groups. For a drifting process they look only back in time.

use crate::dataset::{FEWEST_SETS, Grouping, Order, Sample, Standing, deal};
use itertools::Itertools;

/// Up to this many recipes, each is a fold of its own.
const LEAVE_ONE_OUT: usize = 30;
/// Above this many there are fewer folds, and fewer kinds are compared.
pub(crate) const MANY_RECIPES: usize = 300;
const FOLDS: usize = 10;
const FOLDS_OF_MANY_RECIPES: usize = 5;

/// The earliest third of a drifting process only trains, and at least this many of its runs.
const FEWEST_EARLIER: usize = 4;

/// How a sample's runs are held out. All fields hold places in the sample.
pub(crate) struct Folds {
    /// The sets that are held out whole.
    pub sets: Vec<Vec<usize>>,
    /// The runs that each fold holds out.
    pub held_out: Vec<Vec<usize>>,
    /// Runs that always train, since no other set has one of their labels.
    pub apart: Vec<usize>,
    /// The name of the grouping whose groups are the sets.
    pub group: Option<String>,
    /// The name of the order in which the folds stand, if each trains only on what came before it.
    pub order: Option<String>,
}

fn count_folds(sets: usize) -> usize {
    if sets <= LEAVE_ONE_OUT {
        sets
    } else if sets <= MANY_RECIPES {
        FOLDS
    } else {
        FOLDS_OF_MANY_RECIPES
    }
}

impl Folds {
    /// Given the grouping, these depend on the recipes alone.
    pub fn new(sample: &Sample, mut grouping: Option<&Grouping>, seed: u64) -> Self {
        let mut sets = sample.inseparable_in(grouping);
        // Where the factors vary within a few groups, recipes can be judged across them.
        if sets.len() < FEWEST_SETS && grouping.is_some_and(|it| it.standing == Standing::Crossed) {
            grouping = None;
            sets = sample.replicates();
        }
        let apart = take_sets_with_own_label(&mut sets, sample);
        // With one set and no other run, nothing would be left to train on.
        let has_others = sets.len() > 1 || !apart.is_empty();
        let count = if has_others {
            count_folds(sets.len())
        } else {
            0
        };
        Self {
            held_out: deal(sets.clone(), count, seed),
            sets,
            apart,
            group: grouping.map(|grouping| grouping.name.clone()),
            order: None,
        }
    }

    /// Stretches of time, each to be predicted from those before it. `None` if they would be too few.
    pub fn looking_back(
        sample: &Sample,
        grouping: Option<&Grouping>,
        order: &Order,
    ) -> Option<Self> {
        let mut sets = stretches(sample, grouping, order);
        let mut earlier = Vec::new();
        while earlier.len() < FEWEST_EARLIER.max(sample.len() / 3) && !sets.is_empty() {
            earlier.extend(sets.remove(0));
        }
        let size = sets.len().div_ceil(count_folds(sets.len()).max(1));
        let folds = Self {
            held_out: sets.chunks(size.max(1)).map(<[_]>::concat).collect(),
            sets,
            apart: Vec::new(),
            group: grouping.map(|grouping| grouping.name.clone()),
            order: Some(order.name.clone()),
        };
        (folds.sets.len() >= FEWEST_SETS).then_some(folds)
    }

    /// The runs that a fold's model may not see.
    pub fn unseen(&self, fold: usize) -> Vec<usize> {
        match self.order {
            Some(_) => self.held_out[fold..].concat(),
            None => self.held_out[fold].clone(),
        }
    }
}

/// The runs in order of time, cut wherever that parts neither one time nor one group.
fn stretches(sample: &Sample, grouping: Option<&Grouping>, order: &Order) -> Vec<Vec<usize>> {
    let time = |run: usize| order.times[run];
    let end_of_group = |run: usize| {
        let is_mate = |&other: &usize| grouping.is_some_and(|it| it.codes[other] == it.codes[run]);
        (0..sample.len())
            .filter(is_mate)
            .map(time)
            .fold(time(run), f64::max)
    };
    let mut sets: Vec<Vec<usize>> = Vec::new();
    let mut end = f64::NEG_INFINITY;
    for run in (0..sample.len()).sorted_by(|&a, &b| time(a).total_cmp(&time(b))) {
        match sets.last_mut() {
            Some(set) if time(run) <= end => set.push(run),
            _ => sets.push(vec![run]),
        }
        end = end.max(end_of_group(run));
    }
    sets
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Label {
    factor: usize,
    /// The bits of its code.
    code: u64,
}

/// Removes each set that has a label which no other has, and returns their runs in order.
fn take_sets_with_own_label(sets: &mut Vec<Vec<usize>>, sample: &Sample) -> Vec<usize> {
    let Sample {
        recipes,
        categorical,
        ..
    } = sample;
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
    use crate::{Dataset, ReadOptions, Selection, Table};

    fn sample(text: &str, response: &str) -> Sample {
        let table = Table::from_bytes("t.csv", text.as_bytes(), &ReadOptions::default()).unwrap();
        Dataset::new(&table, &Selection::new(&["T"], &[response]))
            .unwrap()
            .sample(0)
    }

    #[test]
    fn replicates_are_held_out_together() {
        let text = "T,a,b\n1,5,2\n2,6,\n2,8,3\n4,7,1\n5,9,6\n";
        let sets = |response| Folds::new(&sample(text, response), None, 1).sets;
        assert_eq!(sets("a"), [vec![0], vec![1, 2], vec![3], vec![4]]);
        assert_eq!(sets("b"), [[0], [1], [2], [3]]);
    }

    #[test]
    fn folds_that_look_back_see_no_run_of_their_own_time_or_later() {
        let rows = (0..12).map(|run| format!("{},{run}\n", run * 5 % 12));
        let sample = sample(&format!("T,a\n{}", rows.format("")), "a");
        let times = [9, 8, 7, 7, 6, 5, 4, 3, 3, 2, 1, 0].map(f64::from).to_vec();
        let order = Order {
            name: "day".to_owned(),
            is_stated: true,
            times,
        };
        let folds = Folds::looking_back(&sample, None, &order).unwrap();
        assert_eq!(
            folds.held_out,
            [vec![6], vec![5], vec![4], vec![2, 3], vec![1], vec![0]]
        );
        assert_eq!(folds.unseen(3), [2, 3, 1, 0]);
    }
}
