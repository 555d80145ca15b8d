//! The columns whose correlations a study shows.

use crate::dataset::{Dataset, quantity};
use crate::explain::{Correlations, Variable};
use crate::{Result, Table};
use itertools::Itertools;

/// Between the factors, the `further` columns and the responses, each once.
pub(super) fn correlations(
    table: &Table,
    data: &Dataset,
    further: &[String],
) -> Result<Correlations> {
    let variables = ordered_factors(data)
        .chain(further_columns(table, data, further)?)
        .chain(responses(data))
        .unique_by(|variable| variable.quantity.name.clone());
    Ok(Correlations::new(variables.collect()))
}

/// Codes of three or more labels have no order, so such categories are left out.
fn ordered_factors(data: &Dataset) -> impl Iterator<Item = Variable> {
    data.factors
        .iter()
        .enumerate()
        .filter(|(_, factor)| {
            factor
                .levels
                .as_ref()
                .is_none_or(|levels| levels.len() == 2)
        })
        .map(|(at, factor)| Variable {
            quantity: factor.quantity.clone(),
            values: data.recipes.column(at).collect(),
        })
}

fn further_columns(table: &Table, data: &Dataset, names: &[String]) -> Result<Vec<Variable>> {
    let mut variables = Vec::new();
    for column in table.select(names)? {
        let numbers = table.numbers(column)?;
        let in_table = data
            .rows
            .iter()
            .filter_map(|row| table.rows.binary_search(row).ok());
        variables.push(Variable {
            quantity: quantity(table, column),
            values: in_table.map(|run| numbers[run]).collect(),
        });
    }
    Ok(variables)
}

fn responses(data: &Dataset) -> impl Iterator<Item = Variable> {
    data.responses.iter().map(|response| Variable {
        quantity: response.quantity.clone(),
        values: response.values(),
    })
}
