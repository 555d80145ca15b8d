//! Another table's columns, as the factors and responses of a dataset.

use super::{Dataset, Quantity, Side};
use crate::Result;
use crate::error::require;
use crate::numbers::range;
use crate::table::{Column, Table, names};
use std::cmp::Ordering;

/// A value is near a range down to this share of its lower end below it,
const NEAR_BELOW: f64 = 0.7;
/// and up to this many times its upper end above it.
const NEAR_ABOVE: f64 = 2.0;

impl Dataset {
    /// The table's column for a factor or response, which must be in the same unit. Any text in a
    /// unit's place counts as one.
    pub(crate) fn matching<'a>(table: &'a Table, quantity: &Quantity) -> Result<&'a Column> {
        let column = table
            .column(&quantity.name)
            .or_else(|error| table.column(quantity.bare()).map_err(|_| error))?;
        let is_renamed = names::suffix_of(&column.name) != names::suffix_of(quantity.bare());
        let suffix = names::suffix_of(&column.name).filter(|_| is_renamed);
        let theirs = column.unit_of_numbers().or(suffix);
        let ours = quantity.unit.as_deref().or(names::unit_in(&quantity.name));
        if let Some((ours, theirs)) = ours.zip(theirs) {
            require!(
                names::same_unit(ours, theirs),
                Column,
                "{}: \"{}\" is in {theirs}, and the model's is in {ours}",
                table.source.title(),
                column.name
            );
        }
        Ok(column)
    }

    /// A response's exact measurements in another table, each once, or the places of its known labels.
    pub(crate) fn measured_in(&self, table: &Table, response: usize) -> Result<Vec<f64>> {
        let response = &self.responses[response];
        let column = Self::matching(table, &response.quantity)?;
        if response.levels.is_some() {
            let place = |run| response.code(&column.text(run)).ok();
            let places = (0..table.rows.len()).map(place);
            let codes = places.map(|place| place.map_or(f64::NAN, |place| place as f64));
            return table.merged_once(column, codes.collect(), |_| true);
        }
        let mut values = table.measurements(column, |_| true)?;
        for (run, value) in values.iter_mut().enumerate() {
            if column.side(run) != Side::Exact {
                *value = f64::NAN;
            }
        }
        let own = range(response.values());
        Ok(self.rescaled(values, column, &response.quantity, own))
    }

    /// A factor's settings in another table.
    pub(super) fn settings_in(
        &self,
        table: &Table,
        column: &Column,
        factor: usize,
    ) -> Result<Vec<f64>> {
        let values = table.numbers(column)?.to_vec();
        let quantity = &self.factors[factor].quantity;
        Ok(self.rescaled(values, column, quantity, self.range(factor)))
    }

    /// 20 % is 0.2 to a quantity that was given in shares of one. Its `own` range tells whether it was.
    fn rescaled(
        &self,
        values: Vec<f64>,
        column: &Column,
        quantity: &Quantity,
        own: (f64, f64),
    ) -> Vec<f64> {
        let may_be_shares = match quantity.unit {
            None => column.unit.as_deref() == Some("%"),
            Some(_) => column.has_percent_format && self.has_shares_for_percentages,
        };
        if !may_be_shares {
            return values;
        }
        // To 15 digits, 50.7 / 100 is the 0.507 that the workbook stores.
        let share = |value: &f64| format!("{:.14e}", value / 100.0).parse().unwrap_or(*value);
        let shares: Vec<f64> = values.iter().map(share).collect();
        let (low, high) = own;
        let near = low - NEAR_BELOW * low.abs()..=high + NEAR_ABOVE * high.abs();
        let count_near =
            |values: &[f64]| values.iter().filter(|value| near.contains(value)).count();
        let is_small = low.abs().max(high.abs()) <= 1.0;
        match count_near(&shares).cmp(&count_near(&values)) {
            Ordering::Greater if is_small || column.has_percent_format => shares,
            Ordering::Equal if is_small && column.has_percent_format => shares,
            _ => values,
        }
    }
}
