//! Sheet `Inputs`, which turns what was typed into numbers and checks it.
//!
//! Column A says whether the recipe is complete. Then each factor has two columns: its value, and
//! whether it applies. Under those stand a category's labels and their numbers. Last, each numeric
//! factor has a column for its warning, since all in one formula would pass Excel's 8,192 characters.

use super::{FIRST_ROW_BELOW, RECIPE_ROWS, Written, numeric_factors};
use crate::dataset::Dataset;
use crate::numbers::plain;
use itertools::Itertools;
use rust_xlsxwriter::utility::{cell_range_absolute, row_col_to_cell, row_col_to_cell_absolute};
use rust_xlsxwriter::{Formula, Worksheet};

const IS_COMPLETE_COLUMN: u16 = 0;

fn value_column(factor: usize) -> u16 {
    1 + 2 * factor as u16
}

fn applies_column(factor: usize) -> u16 {
    value_column(factor) + 1
}

fn warning_column(data: &Dataset, factor: usize) -> u16 {
    value_column(data.factors.len()) + factor as u16
}

/// A cell as another sheet names it.
fn cell(row: u32, column: u16) -> String {
    format!("Inputs!{}", row_col_to_cell(row, column))
}

pub(super) fn is_complete_cell(row: u32) -> String {
    cell(row, IS_COMPLETE_COLUMN)
}

pub(super) fn value_cell(row: u32, factor: usize) -> String {
    cell(row, value_column(factor))
}

pub(super) fn applies_cell(row: u32, factor: usize) -> String {
    cell(row, applies_column(factor))
}

pub(super) fn warning_cell(data: &Dataset, row: u32, factor: usize) -> String {
    cell(row, warning_column(data, factor))
}

pub(super) fn label_cells(category: usize, levels: usize) -> String {
    cells_below(value_column(category), levels)
}

fn cells_below(column: u16, count: usize) -> String {
    let last_row = FIRST_ROW_BELOW + count as u32 - 1;
    let cells = cell_range_absolute(FIRST_ROW_BELOW, column, last_row, column);
    format!("Inputs!{cells}")
}

pub(super) fn write(sheet: &mut Worksheet, data: &Dataset) -> Written {
    sheet.write_string(0, IS_COMPLETE_COLUMN, "whole")?;
    sheet.write_string(FIRST_ROW_BELOW, 0, "labels and their numbers")?;
    for row in RECIPE_ROWS {
        sheet.write_formula(row, IS_COMPLETE_COLUMN, is_complete(data, row))?;
    }
    for factor in 0..data.factors.len() {
        write_factor(sheet, data, factor)?;
    }
    for factor in numeric_factors(data) {
        write_warnings(sheet, data, factor)?;
    }
    Ok(())
}

fn write_factor(sheet: &mut Worksheet, data: &Dataset, factor: usize) -> Written {
    sheet.write_string(
        0,
        value_column(factor),
        data.factors[factor].quantity.label(),
    )?;
    sheet.write_string(0, applies_column(factor), "applies")?;
    for row in RECIPE_ROWS {
        sheet.write_formula(row, value_column(factor), value(data, row, factor))?;
        sheet.write_formula(row, applies_column(factor), applies(data, row, factor))?;
    }
    for (label, code) in data.factors[factor].levels.iter().flatten().zip(0..) {
        let row = FIRST_ROW_BELOW + code;
        sheet.write_string(row, value_column(factor), label)?;
        sheet.write_number(row, applies_column(factor), code + 1)?;
    }
    Ok(())
}

fn typed_cell(row: u32, factor: usize) -> String {
    format!("Predict!{}", row_col_to_cell(row, factor as u16))
}

/// The number that was typed, or the code of the label, which is −1 for an unknown one.
fn value(data: &Dataset, row: u32, factor: usize) -> Formula {
    let typed = typed_cell(row, factor);
    let Some(levels) = &data.factors[factor].levels else {
        return Formula::new(format!("=N({typed})"));
    };
    let labels = label_cells(factor, levels.len());
    let numbers = cells_below(applies_column(factor), levels.len());
    Formula::new(format!(
        r#"=SUMPRODUCT(EXACT({labels},{typed}&"")*{numbers})-1"#
    ))
}

/// True unless the recipe is a control to which the factor does not apply.
fn applies(data: &Dataset, row: u32, factor: usize) -> Formula {
    let controls = data
        .controls
        .iter()
        .filter(|control| control.factor == factor);
    let conditions = controls.map(|control| {
        let category = row_col_to_cell(row, value_column(control.category));
        format!(",{category}<>{}", control.level)
    });
    Formula::new(format!("=AND(TRUE{})", conditions.format("")))
}

/// True if each factor that applies has a number or a known label.
fn is_complete(data: &Dataset, row: u32) -> Formula {
    let condition = |factor: usize| {
        let applies = row_col_to_cell(row, applies_column(factor));
        let is_given = match data.factors[factor].levels {
            Some(_) => format!("{}>=0", row_col_to_cell(row, value_column(factor))),
            None => format!("ISNUMBER({})", typed_cell(row, factor)),
        };
        format!("OR(NOT({applies}),{is_given})")
    };
    let conditions = (0..data.factors.len()).map(condition).join(",");
    Formula::new(format!("=AND({conditions})"))
}

fn write_warnings(sheet: &mut Worksheet, data: &Dataset, factor: usize) -> Written {
    let column = warning_column(data, factor);
    let (low, high) = data.range(factor);
    // The name is taken from the header, so that no text of the user's is inside a formula.
    let words = format!(
        r#"Predict!{}&" is outside the measured {} to {}. ""#,
        row_col_to_cell_absolute(0, factor as u16),
        plain(low),
        plain(high)
    );
    sheet.write_string(
        0,
        column,
        data.factors[factor].quantity.qualified("warning"),
    )?;
    for row in RECIPE_ROWS {
        let value = row_col_to_cell(row, value_column(factor));
        let applies = row_col_to_cell(row, applies_column(factor));
        let is_outside = format!("AND({applies},OR({value}<{low:E},{value}>{high:E}))");
        let formula = Formula::new(format!(r#"=IF({is_outside},{words},"")"#));
        sheet.write_formula(row, column, formula)?;
    }
    Ok(())
}
