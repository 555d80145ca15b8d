//! A guess at the factors and responses, to show to a user who has named none.

use super::select::is_among;
use crate::spec::Selection;
use crate::table::{Column, ColumnKind, Table};
use itertools::Itertools;

/// Runs that are looked at, to tell whether a column repeats.
const SAMPLED_RUNS: usize = 200;
/// Settings repeat, and measurements do not: at least so many tenths of their values are distinct.
const DISTINCT_TENTHS: usize = 7;

impl Selection {
    /// A guess at what is missing here, to show the user and never to act on: the last column of
    /// numbers is the response, and the other columns before it that vary are factors.
    pub fn complete(&self, table: &Table) -> Self {
        let named = [&self.factors[..], &self.responses].concat();
        let chosen = table.select(&named).unwrap_or_default();
        let is_free = |column: &&Column| is_usable(table, column) && !is_among(column, &chosen);
        let mut columns = table.columns.iter().filter(is_free).collect_vec();
        let names = |columns: &[&Column]| {
            columns
                .iter()
                .map(|column| table.unique_name(column))
                .collect()
        };

        let mut guess = Self::default();
        let last_number = columns
            .iter()
            .rposition(|column| column.kind == ColumnKind::Number);
        if let Some(last) = last_number.filter(|_| self.responses.is_empty()) {
            let before = columns[..last].iter().rev();
            let measured = before
                .take_while(|column| looks_measured(table, column))
                .count();
            // If all look measured, none is known to be.
            let first = if measured == last {
                last
            } else {
                last - measured
            };
            guess.responses = names(&columns[first..=last]);
            columns.truncate(first);
        }
        if self.factors.is_empty() {
            guess.factors = names(&columns);
        }
        guess
    }
}

fn is_usable(table: &Table, column: &Column) -> bool {
    let varies = || (1..table.rows.len()).any(|run| column.text(run) != column.text(0));
    matches!(column.kind, ColumnKind::Number | ColumnKind::Category) && varies()
}

fn looks_measured(table: &Table, column: &Column) -> bool {
    let runs = table.rows.len().min(SAMPLED_RUNS);
    let distinct = (0..runs).map(|run| column.text(run)).unique().count();
    column.kind == ColumnKind::Number && 10 * distinct >= DISTINCT_TENTHS * runs
}
