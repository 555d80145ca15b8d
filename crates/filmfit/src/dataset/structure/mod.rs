//! Finding the [`Circumstances`] in a table's structure. No measurement has a say in them, apart
//! from showing that the rows were sorted by a result.

mod blocks;
mod dialled;
mod groups;
mod order;
mod partition;
mod vocabulary;

use super::select::Chosen;
use super::{Circumstances, Dataset};
use crate::Result;
use crate::error::of_option;
use crate::spec::Selection;
use crate::table::{Column, Table, names};
use itertools::Itertools;

/// `kept` has the table's place of each run of `data`.
pub(super) fn circumstances(
    data: &Dataset,
    table: &Table,
    kept: &[usize],
    chosen: &Chosen,
    selection: &Selection,
) -> Result<Circumstances> {
    let log = Log {
        data,
        table,
        kept,
        chosen,
    };
    let groupings = match selection.group.as_deref() {
        None => groups::found(&log),
        Some(name) if log.says_none(name) => Vec::new(),
        Some(name) => vec![groups::stated(&log, name).map_err(of_option("group"))?],
    };
    let order = match selection.order.as_deref() {
        None => order::found(&log),
        Some(name) if log.says_none(name) => None,
        Some(name) => order::stated(&log, name).map_err(of_option("order"))?,
    };
    Ok(Circumstances { groupings, order })
}

/// A dataset beside the table that it came from.
struct Log<'a> {
    data: &'a Dataset,
    table: &'a Table,
    kept: &'a [usize],
    chosen: &'a Chosen<'a>,
}

impl Log<'_> {
    fn says_none(&self, name: &str) -> bool {
        name.trim().eq_ignore_ascii_case("none")
            && names::matches(&self.table.names(), name).is_empty()
    }

    fn unused_columns(&self) -> impl Iterator<Item = &Column> {
        let columns = self.table.columns.iter();
        columns.filter(|column| self.chosen.is_unused(column))
    }

    /// Of a value for each row of the table, those of the dataset's runs.
    fn of_runs(&self, values: &[f64]) -> Vec<f64> {
        self.kept.iter().map(|&row| values[row]).collect()
    }
}

/// Whether the second number of these points never falls, or never rises, as the first grows.
fn is_monotone(points: &[(f64, f64)]) -> bool {
    [1.0, -1.0].into_iter().any(|sign| {
        let signed = points.iter().map(|&(x, y)| (x, sign * y));
        let in_order = signed.sorted_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        in_order.map(|(_, y)| y).is_sorted()
    })
}
