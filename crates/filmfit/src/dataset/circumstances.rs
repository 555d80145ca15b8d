//! What a table says of its runs apart from their recipes: which were made together, and when.

use super::Recipes;
use crate::numbers::quantile;
use itertools::Itertools;
use serde::Serialize;

/// Why runs may share an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// The user named the column.
    Stated,
    /// Some factor was set once for each group, so its effect cannot be judged within groups.
    Nested,
    /// The factors vary within the groups. The groups count only if the measurements show them.
    Crossed,
}

/// One way to divide the runs into groups, such as wafers, loads or days.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Grouping {
    /// The column's name, or the factors whose settings form the groups.
    pub name: String,
    /// Why it is considered.
    pub standing: Standing,
    /// Each run's group, from 0. A run with NaN stands alone.
    pub codes: Vec<f64>,
}

/// The sequence in which the runs were made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Order {
    /// The column's name.
    pub name: String,
    /// Whether the user named it. Otherwise it counts only if the measurements drift along it.
    pub is_stated: bool,
    /// Each run's number, or its date in days. All are finite.
    pub times: Vec<f64>,
}

impl Order {
    /// The places of the runs, the earliest first. Those of one time keep the sheet's order.
    pub(crate) fn sequence(&self) -> Vec<usize> {
        let runs = 0..self.times.len();
        runs.sorted_by(|&a, &b| self.times[a].total_cmp(&self.times[b]))
            .collect()
    }

    /// Moves a time that lies alone, far from all others, as a mistyped year does, and returns its run.
    /// It gets its neighbour's time if the rows are in order, and otherwise the median.
    pub(super) fn mend_far_time(&mut self) -> Option<usize> {
        let run = Recipes::new(1, self.times.chunks(1)).far_run(0)?;
        let mut others = self.times.clone();
        others.remove(run);
        let is_in_order = others.is_sorted() || others.iter().rev().is_sorted();
        self.times[run] = if is_in_order {
            others[run.saturating_sub(1)]
        } else {
            quantile(&others, 0.5)
        };
        Some(run)
    }
}

/// The groupings and the order that a model may take in.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Circumstances {
    /// A stated grouping stands alone. Otherwise nested ones come first, the likeliest at the front.
    pub groupings: Vec<Grouping>,
    /// `None` if the table has no dates or run numbers, or the user said no.
    pub order: Option<Order>,
}

impl Circumstances {
    /// Those of the runs at these places.
    pub(crate) fn subset(&self, runs: &[usize]) -> Self {
        let of_runs = |values: &[f64]| runs.iter().map(|&run| values[run]).collect();
        let grouping = |grouping: &Grouping| Grouping {
            name: grouping.name.clone(),
            standing: grouping.standing,
            codes: of_runs(&grouping.codes),
        };
        let order = |order: &Order| Order {
            name: order.name.clone(),
            is_stated: order.is_stated,
            times: of_runs(&order.times),
        };
        Self {
            groupings: self.groupings.iter().map(grouping).collect(),
            order: self.order.as_ref().map(order),
        }
    }

    /// The grouping that the user named.
    pub fn stated_grouping(&self) -> Option<&Grouping> {
        let first = self.groupings.first();
        first.filter(|grouping| grouping.standing == Standing::Stated)
    }
}
