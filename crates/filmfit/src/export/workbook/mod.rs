//! A workbook whose formulas are the networks.
//!
//! Sheet `Predict` has one recipe to a row. The same row of `Inputs` decodes it, and the same row
//! of each `Network` sheet carries it through the layers, whose weights stand below.

mod inputs;
mod network;
mod predict;

use super::Exported;
use crate::dataset::Dataset;
use crate::table::empty_workbook;
use rust_xlsxwriter::{Workbook, Worksheet, XlsxError};
use std::ops::RangeInclusive;

/// How many recipes the workbook has room for.
pub(super) const RECIPES: u32 = 25;
/// Their rows, under the header. Rows and columns count from 0.
const RECIPE_ROWS: RangeInclusive<u32> = 1..=RECIPES;
/// Where the weights and the labels start on their sheets.
const FIRST_ROW_BELOW: u32 = RECIPES + 3;

type Written = Result<(), XlsxError>;

pub(super) fn write(data: &Dataset, responses: &[Exported]) -> Result<Vec<u8>, XlsxError> {
    let mut book = empty_workbook()?;
    predict::write(add_sheet(&mut book, "Predict")?, data, responses)?;
    write_about(add_sheet(&mut book, "About")?, data, responses)?;
    inputs::write(add_sheet(&mut book, "Inputs")?, data)?;
    for (response, exported) in responses.iter().enumerate() {
        let name = network::sheet_name(response);
        network::write(add_sheet(&mut book, &name)?, exported)?;
    }
    book.save_to_buffer()
}

fn add_sheet<'a>(book: &'a mut Workbook, name: &str) -> Result<&'a mut Worksheet, XlsxError> {
    let sheet = book.add_worksheet().set_name(name)?;
    // With no stored result, every spreadsheet program works the formulas out on opening.
    Ok(sheet.set_formula_result_default(""))
}

fn write_about(sheet: &mut Worksheet, data: &Dataset, responses: &[Exported]) -> Written {
    let runs = if data.source.synthetic {
        "synthetic runs"
    } else {
        "runs"
    };
    let origin = format!(
        "A model of {} {runs} from {}, exported by filmfit {}.",
        data.rows.len(),
        data.source.title(),
        crate::VERSION
    );
    let usage = "Type recipes into the shaded cells of Predict, in the units of its header. \
                 If the results are blank, enable editing.";
    let intervals = "The formulas give no intervals; filmfit predict does.";
    let mut lines = vec![origin, usage.to_owned(), intervals.to_owned()];
    lines.extend(responses.iter().map(Exported::statement));
    sheet.set_column_width(0, 150)?.write_column(0, 0, lines)?;
    Ok(())
}

/// The factors that are numbers.
fn numeric_factors(data: &Dataset) -> impl Iterator<Item = usize> {
    (0..data.factors.len()).filter(|&factor| data.factors[factor].levels.is_none())
}
