//! A workbook whose formulas are the networks.
//!
//! Sheet `Predict` has one recipe to a row. The same row of `Inputs` decodes it, and the same row
//! of each `Network` sheet carries it through the layers, whose weights stand below.

use super::Exported;
use crate::dataset::{Dataset, Input};
use crate::numbers::plain;
use crate::table::empty_workbook;
use itertools::Itertools;
use rust_xlsxwriter::utility::{
    cell_range, cell_range_absolute, row_col_to_cell, row_col_to_cell_absolute,
};
use rust_xlsxwriter::{DataValidation, Format, Formula, Worksheet, XlsxError};

/// The rows of recipes, under the header.
pub(super) const ROWS: u32 = 25;
/// Where the weights and labels start on their sheets.
const BELOW: u32 = ROWS + 3;

type Written = Result<(), XlsxError>;

pub(super) fn write(data: &Dataset, responses: &[Exported]) -> Result<Vec<u8>, XlsxError> {
    let mut book = empty_workbook()?;
    let mut add = |name: &str, fill: &dyn Fn(&mut Worksheet) -> Written| {
        // With no stored result, every spreadsheet program works the formulas out on opening.
        fill(
            book.add_worksheet()
                .set_name(name)?
                .set_formula_result_default(""),
        )
    };
    add("Predict", &|sheet| predict(sheet, data, responses))?;
    add("About", &|sheet| about(sheet, data, responses))?;
    add("Inputs", &|sheet| {
        inputs(sheet, data)?;
        warnings(sheet, data)
    })?;
    for (exported, number) in responses.iter().zip(1..) {
        add(&format!("Network{number}"), &|sheet| {
            network(sheet, exported)
        })?;
    }
    book.save_to_buffer()
}

/// On `Inputs`, column A says whether the row is whole; then each factor has its value and whether it applies.
fn value_column(factor: usize) -> u16 {
    1 + 2 * factor as u16
}

/// After those, each number has its warning. All in one formula would pass Excel's 8,192 characters.
fn warning_column(data: &Dataset, factor: usize) -> u16 {
    value_column(data.factors.len()) + factor as u16
}

fn input(row: u32, column: u16) -> String {
    format!("Inputs!{}", row_col_to_cell(row, column))
}

fn labels(factor: usize, count: usize, offset: u16) -> String {
    let column = value_column(factor) + offset;
    format!(
        "Inputs!{}",
        cell_range_absolute(BELOW, column, BELOW + count as u32 - 1, column)
    )
}

fn predict(sheet: &mut Worksheet, data: &Dataset, responses: &[Exported]) -> Written {
    let (bold, entry) = (
        Format::new().set_bold(),
        Format::new()
            .set_background_color("#FFF8DC")
            .set_border(rust_xlsxwriter::FormatBorder::Hair),
    );
    let header = data
        .factors
        .iter()
        .map(|factor| factor.quantity.label())
        .chain(responses.iter().map(|exported| exported.quantity.label()));
    for (name, column) in header.chain(["warning".to_owned()]).zip(0..) {
        sheet
            .write_string_with_format(0, column, &name, &bold)?
            .set_column_width(column, name.chars().count().clamp(12, 40) as f64 + 2.0)?;
    }
    for ((at, factor), typical) in data.factors.iter().enumerate().zip(data.typical_recipe()) {
        let format = if factor.levels.is_some() {
            entry.clone().set_num_format("@")
        } else {
            entry.clone()
        };
        (1..=ROWS).try_for_each(|row| sheet.write_blank(row, at as u16, &format).map(drop))?;
        match &factor.levels {
            Some(levels) => {
                sheet.write_string_with_format(1, at as u16, factor.show(typical), &format)?;
                sheet.add_data_validation(
                    1,
                    at as u16,
                    ROWS,
                    at as u16,
                    &DataValidation::new().allow_list_formula(Formula::new(labels(
                        at,
                        levels.len(),
                        0,
                    ))),
                )?;
            }
            None if typical.is_nan() => {}
            None => _ = sheet.write_number_with_format(1, at as u16, typical, &format)?,
        }
    }
    let (first, last) = (
        data.factors.len() as u16,
        (data.factors.len() + responses.len()) as u16,
    );
    for row in 1..=ROWS {
        for (column, number) in (first..last).zip(1..) {
            sheet.write_formula(
                row,
                column,
                Formula::new(format!("=Network{number}!{}", row_col_to_cell(row, 0))),
            )?;
        }
        let outside = (0..data.factors.len())
            .filter(|&at| data.factors[at].levels.is_none())
            .map(|at| format!("&{}", input(row, warning_column(data, at))));
        let unfinished = format!(
            "IF(COUNTA({})=0,\"\",\"Give each factor a number or a known label.\")",
            cell_range(row, 0, row, first - 1)
        );
        let warning = format!(
            "=IF({},\"\"{},{unfinished})",
            input(row, 0),
            outside.collect::<String>()
        );
        sheet.write_formula_with_format(
            row,
            last,
            Formula::new(warning),
            &Format::new().set_font_color("#B3261E"),
        )?;
    }
    sheet
        .set_column_width(last, 60)?
        .set_freeze_panes(1, 0)
        .map(drop)
}

fn about(sheet: &mut Worksheet, data: &Dataset, responses: &[Exported]) -> Written {
    let kind = if data.source.synthetic {
        "synthetic runs"
    } else {
        "runs"
    };
    let lines = [
        format!("A model of {} {kind} from {}, exported by filmfit {}.", data.rows.len(), data.source.title(), crate::VERSION),
        "Type recipes into the shaded cells of Predict, in the units of its header. If the results are blank, enable editing.".to_owned(),
        "The formulas give no intervals; filmfit predict does.".to_owned(),
    ];
    sheet
        .set_column_width(0, 150)?
        .write_column(
            0,
            0,
            lines
                .into_iter()
                .chain(responses.iter().map(Exported::statement)),
        )
        .map(drop)
}

fn inputs(sheet: &mut Worksheet, data: &Dataset) -> Written {
    sheet
        .write_string(0, 0, "whole")?
        .write_string(BELOW, 0, "labels and their numbers")?;
    for (at, factor) in data.factors.iter().enumerate() {
        let column = value_column(at);
        sheet
            .write_string(0, column, factor.quantity.label())?
            .write_string(0, column + 1, "applies")?;
        for (label, place) in factor.levels.iter().flatten().zip(0..) {
            sheet
                .write_string(BELOW + place, column, label)?
                .write_number(BELOW + place, column + 1, place + 1)?;
        }
    }
    for row in 1..=ROWS {
        let mut given = Vec::new();
        for (at, factor) in data.factors.iter().enumerate() {
            let (typed, column) = (
                format!("Predict!{}", row_col_to_cell(row, at as u16)),
                value_column(at),
            );
            let (value, is_given) = match &factor.levels {
                // The label's code, or −1.
                Some(levels) => (
                    format!(
                        "=SUMPRODUCT(EXACT({},{typed}&\"\")*{})-1",
                        labels(at, levels.len(), 0),
                        labels(at, levels.len(), 1)
                    ),
                    format!("{}>=0", row_col_to_cell(row, column)),
                ),
                None => (format!("=N({typed})"), format!("ISNUMBER({typed})")),
            };
            let controls = data.controls.iter().filter(|control| control.factor == at);
            let applies = controls
                .map(|control| {
                    format!(
                        ",{}<>{}",
                        row_col_to_cell(row, value_column(control.category)),
                        control.level
                    )
                })
                .collect::<String>();
            sheet
                .write_formula(row, column, Formula::new(value))?
                .write_formula(
                    row,
                    column + 1,
                    Formula::new(format!("=AND(TRUE{applies})")),
                )?;
            given.push(format!(
                "OR(NOT({}),{is_given})",
                row_col_to_cell(row, column + 1)
            ));
        }
        sheet.write_formula(row, 0, Formula::new(format!("=AND({})", given.join(","))))?;
    }
    Ok(())
}

fn warnings(sheet: &mut Worksheet, data: &Dataset) -> Written {
    for at in (0..data.factors.len()).filter(|&at| data.factors[at].levels.is_none()) {
        let column = warning_column(data, at);
        let (low, high) = data.range(at);
        // The name is taken from the header, so that no text of the user's is inside a formula.
        let words = format!(
            "Predict!{}&\" is outside the measured {} to {}. \"",
            row_col_to_cell_absolute(0, at as u16),
            plain(low),
            plain(high)
        );
        sheet.write_string(0, column, data.factors[at].quantity.qualified("warning"))?;
        for row in 1..=ROWS {
            let value = row_col_to_cell(row, value_column(at));
            let applies = row_col_to_cell(row, value_column(at) + 1);
            let is_outside = format!("AND({applies},OR({value}<{low:E},{value}>{high:E}))");
            let formula = Formula::new(format!("=IF({is_outside},{words},\"\")"));
            sheet.write_formula(row, column, formula)?;
        }
    }
    Ok(())
}

/// Column A has the response, and the columns after it the scaled inputs and each layer's units.
fn network(sheet: &mut Worksheet, exported: &Exported) -> Written {
    let (scaling, layers) = (
        &exported.network.scaling,
        exported.network.network.layers().collect_vec(),
    );
    sheet
        .write_string(0, 0, exported.quantity.label())?
        .write_string(BELOW - 1, 0, "For each unit: its bias, then its weights")?;
    let units = layers
        .iter()
        .flat_map(|(inputs, weights)| weights.chunks(inputs + 1));
    units
        .zip(BELOW..)
        .try_for_each(|(unit, row)| sheet.write_row(row, 0, unit.iter().copied()).map(drop))?;
    for row in 1..=ROWS {
        let mut column = 1;
        let mut put = |name: String, formula: String| {
            sheet.write_string(0, column, name)?.write_formula(
                row,
                column,
                Formula::new(formula),
            )?;
            column += 1;
            Ok::<_, XlsxError>(column)
        };
        for (number, encoded) in (1..).zip(&scaling.inputs.inputs) {
            let (value, applies) = (
                input(row, value_column(encoded.factor())),
                input(row, value_column(encoded.factor()) + 1),
            );
            put(
                format!("input {number}"),
                match encoded {
                    Input::Scaled { scale, absent, .. } => {
                        format!(
                            "=IF({applies},({value}-({:E}))/{:E},{absent})",
                            scale.centre, scale.half
                        )
                    }
                    Input::Level { level, .. } => {
                        format!("=IF(AND({applies},{value}={level}),1,0)")
                    }
                },
            )?;
        }
        let (mut from, mut unit_row, mut next) = (1, BELOW, 0);
        for (layer, &(inputs, weights)) in layers.iter().enumerate() {
            for unit in 1..=weights.len() / (inputs + 1) {
                let products = (inputs > 0).then(|| {
                    format!(
                        "+SUMPRODUCT({},{})",
                        cell_range_absolute(unit_row, 1, unit_row, inputs as u16),
                        cell_range(row, from, row, from + inputs as u16 - 1)
                    )
                });
                let sum = format!(
                    "{}{}",
                    row_col_to_cell_absolute(unit_row, 0),
                    products.unwrap_or_default()
                );
                next = if layer + 1 < layers.len() {
                    put(
                        format!("unit {}.{unit}", layer + 1),
                        format!("=TANH({sum})"),
                    )?
                } else {
                    put("output".to_owned(), format!("={sum}"))?
                };
                unit_row += 1;
            }
            from += inputs as u16;
        }
        let raw = format!(
            "{:E}+{:E}*{}",
            scaling.output.centre,
            scaling.output.half,
            row_col_to_cell(row, next - 1)
        );
        let held = [
            ("MAX", exported.limits.lower),
            ("MIN", exported.limits.upper),
        ]
        .into_iter()
        .fold(raw, |inner, (hold, limit)| {
            limit.map_or(inner.clone(), |limit| format!("{hold}({limit:E},{inner})"))
        });
        sheet.write_formula(
            row,
            0,
            Formula::new(format!("=IF({},{held},\"\")", input(row, 0))),
        )?;
    }
    Ok(())
}
