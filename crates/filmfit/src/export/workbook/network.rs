//! One response's `Network` sheet.
//!
//! Column A has the response, and the columns after it the scaled inputs and each layer's units.
//! Under the recipes, each unit has a row with its bias and its weights.

use super::{FIRST_ROW_BELOW, RECIPE_ROWS, Written, inputs};
use crate::dataset::Input;
use crate::export::{Exported, Layer};
use rust_xlsxwriter::utility::{
    cell_range, cell_range_absolute, row_col_to_cell, row_col_to_cell_absolute,
};
use rust_xlsxwriter::{Formula, Worksheet};
use std::ops::Range;

const RESULT_COLUMN: u16 = 0;
const FIRST_INPUT_COLUMN: u16 = 1;

pub(super) fn sheet_name(response: usize) -> String {
    format!("Network{}", response + 1)
}

/// The cell with a response's value, as another sheet names it.
pub(super) fn result_cell(response: usize, row: u32) -> String {
    format!(
        "{}!{}",
        sheet_name(response),
        row_col_to_cell(row, RESULT_COLUMN)
    )
}

pub(super) fn write(sheet: &mut Worksheet, exported: &Exported) -> Written {
    let layers = exported.layers();
    write_weights(sheet, &layers)?;

    let mut column = FIRST_INPUT_COLUMN;
    for (input, number) in exported.network.scaling.inputs.inputs.iter().zip(1..) {
        let name = format!("input {number}");
        write_column(sheet, column, name, |row| scaled_input(input, row))?;
        column += 1;
    }

    let mut weights_row = FIRST_ROW_BELOW;
    for (layer, number) in layers.iter().zip(1..) {
        let input_columns = column - layer.inputs as u16..column;
        for unit in 1..=layer.units.len() {
            let sum = |row| weighted_sum(row, &input_columns, weights_row);
            if layer.is_output {
                write_column(sheet, column, "output".to_owned(), sum)?;
            } else {
                let name = format!("unit {number}.{unit}");
                write_column(sheet, column, name, |row| format!("TANH({})", sum(row)))?;
            }
            column += 1;
            weights_row += 1;
        }
    }

    let output_column = column - 1;
    let result = |row| result(exported, row, output_column);
    write_column(sheet, RESULT_COLUMN, exported.quantity.label(), result)
}

fn write_weights(sheet: &mut Worksheet, layers: &[Layer]) -> Written {
    let heading = "For each unit: its bias, then its weights";
    sheet.write_string(FIRST_ROW_BELOW - 1, 0, heading)?;
    let units = layers.iter().flat_map(|layer| &layer.units);
    for (unit, row) in units.zip(FIRST_ROW_BELOW..) {
        sheet.write_number(row, 0, unit.bias)?;
        sheet.write_row(row, 1, unit.weights.iter().copied())?;
    }
    Ok(())
}

/// A header, and a formula for each recipe's row.
fn write_column(
    sheet: &mut Worksheet,
    column: u16,
    name: String,
    formula: impl Fn(u32) -> String,
) -> Written {
    sheet.write_string(0, column, name)?;
    for row in RECIPE_ROWS {
        sheet.write_formula(row, column, Formula::new(formula(row)))?;
    }
    Ok(())
}

fn scaled_input(input: &Input, row: u32) -> String {
    let value = inputs::value_cell(row, input.factor());
    let applies = inputs::applies_cell(row, input.factor());
    match input {
        Input::Scaled { scale, absent, .. } => {
            let scaled = format!("({value}-({:E}))/{:E}", scale.centre, scale.half);
            format!("IF({applies},{scaled},{absent})")
        }
        Input::Level { level, .. } => format!("IF(AND({applies},{value}={level}),1,0)"),
    }
}

/// A unit's bias, plus its weights times its inputs.
fn weighted_sum(row: u32, input_columns: &Range<u16>, weights_row: u32) -> String {
    let bias = row_col_to_cell_absolute(weights_row, 0);
    if input_columns.is_empty() {
        return bias;
    }
    let weights = cell_range_absolute(weights_row, 1, weights_row, input_columns.len() as u16);
    let inputs = cell_range(row, input_columns.start, row, input_columns.end - 1);
    format!("{bias}+SUMPRODUCT({weights},{inputs})")
}

/// The output in the response's units and within its bounds; blank for an incomplete recipe.
fn result(exported: &Exported, row: u32, output_column: u16) -> String {
    let scale = exported.network.scaling.output;
    let output = row_col_to_cell(row, output_column);
    let mut value = format!("{:E}+{:E}*{output}", scale.centre, scale.half);
    if let Some(lower) = exported.bounds.lower {
        value = format!("MAX({lower:E},{value})");
    }
    if let Some(upper) = exported.bounds.upper {
        value = format!("MIN({upper:E},{value})");
    }
    format!(r#"IF({},{value},"")"#, inputs::is_complete_cell(row))
}
