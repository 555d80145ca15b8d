//! Sheet `Predict`: a column to type in for each factor, one for each response, and a warning.

use super::{RECIPE_ROWS, RECIPES, Written, inputs, network, numeric_factors};
use crate::dataset::{Dataset, Factor};
use crate::export::Exported;
use itertools::chain;
use rust_xlsxwriter::utility::cell_range;
use rust_xlsxwriter::{DataValidation, Format, FormatBorder, Formula, Worksheet};

const ENTRY_SHADE: &str = "#FFF8DC";
const WARNING_COLOUR: &str = "#B3261E";

pub(super) fn write(sheet: &mut Worksheet, data: &Dataset, responses: &[Exported]) -> Written {
    write_header(sheet, data, responses)?;
    for (index, typical) in data.typical_recipe().into_iter().enumerate() {
        write_entry_cells(sheet, index, &data.factors[index], typical)?;
    }
    let first_response_column = data.factors.len() as u16;
    let warning_column = first_response_column + responses.len() as u16;
    let warning_format = Format::new().set_font_color(WARNING_COLOUR);
    for row in RECIPE_ROWS {
        for (response, column) in (first_response_column..warning_column).enumerate() {
            let result = Formula::new(network::result_cell(response, row));
            sheet.write_formula(row, column, result)?;
        }
        sheet.write_formula_with_format(
            row,
            warning_column,
            warning(data, row),
            &warning_format,
        )?;
    }
    sheet.set_column_width(warning_column, 60)?;
    sheet.set_freeze_panes(1, 0)?;
    Ok(())
}

fn write_header(sheet: &mut Worksheet, data: &Dataset, responses: &[Exported]) -> Written {
    let factors = data.factors.iter().map(|factor| factor.quantity.label());
    let responses = responses.iter().map(|exported| exported.quantity.label());
    let bold = Format::new().set_bold();
    for (name, column) in chain!(factors, responses, ["warning".to_owned()]).zip(0..) {
        let width = name.chars().count().clamp(12, 40) as f64 + 2.0;
        sheet.write_string_with_format(0, column, &name, &bold)?;
        sheet.set_column_width(column, width)?;
    }
    Ok(())
}

/// A factor's shaded cells, with its typical setting in the first. A category's cells offer its labels.
fn write_entry_cells(
    sheet: &mut Worksheet,
    index: usize,
    factor: &Factor,
    typical: f64,
) -> Written {
    let column = index as u16;
    let mut format = Format::new()
        .set_background_color(ENTRY_SHADE)
        .set_border(FormatBorder::Hair);
    if factor.levels.is_some() {
        // As text, so that a label such as 007 stays as it is typed.
        format = format.set_num_format("@");
    }
    for row in RECIPE_ROWS {
        sheet.write_blank(row, column, &format)?;
    }
    if let Some(levels) = &factor.levels {
        let labels = Formula::new(inputs::label_cells(index, levels.len()));
        let choice = DataValidation::new().allow_list_formula(labels);
        sheet.write_string_with_format(1, column, factor.show(typical), &format)?;
        sheet.add_data_validation(1, column, RECIPES, column, &choice)?;
    } else if !typical.is_nan() {
        sheet.write_number_with_format(1, column, typical, &format)?;
    }
    Ok(())
}

/// The numbers of a complete recipe that are outside the measured ranges, or what a begun recipe lacks.
fn warning(data: &Dataset, row: u32) -> Formula {
    let is_complete = inputs::is_complete_cell(row);
    let outside: String = numeric_factors(data)
        .map(|factor| format!("&{}", inputs::warning_cell(data, row, factor)))
        .collect();
    let entries = cell_range(row, 0, row, data.factors.len() as u16 - 1);
    let advice = "Give each factor a number or a known label.";
    Formula::new(format!(
        r#"=IF({is_complete},""{outside},IF(COUNTA({entries})=0,"","{advice}"))"#
    ))
}
