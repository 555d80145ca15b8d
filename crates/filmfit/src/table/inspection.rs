//! How a table was read, cell by cell.

use super::address::letters;
use super::faults::{Role, explain};
use super::{Column, ColumnKind, Dialect, LeftOut, Skipped, Table};
use crate::error::message;
use crate::json::Items;
use crate::numbers::range;
use crate::{Message, Result};
use filmfit_lanes::process::Side;
use itertools::Itertools;
use serde::{Serialize, Serializer};

/// Odd cells listed for one column; the rest are counted.
const MOST_ODD_CELLS: usize = 100;

/// A cell that is not a plain value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OddCell {
    /// Its address, such as `C5`.
    pub cell: String,
    /// Its run, from 0.
    pub run: usize,
    /// What it says.
    pub text: String,
    /// What was made of it, or what to do.
    pub meaning: Message,
    /// Whether it stops a command that uses the column.
    pub is_fault: bool,
}

/// One column, as it was read.
#[derive(Clone, Debug, Serialize)]
pub struct ColumnInspection<'a> {
    /// Its header.
    pub name: &'a str,
    /// Its letter in the sheet.
    pub letter: String,
    /// Its unit.
    pub unit: Option<&'a str>,
    /// What it holds.
    pub kind: ColumnKind,
    /// The cells that have a value.
    pub filled: usize,
    /// The least and greatest number, in a column of numbers.
    pub range: Option<(f64, f64)>,
    /// The labels, in a category.
    pub levels: Vec<String>,
    /// The first of its odd cells.
    pub odd_cells: Vec<OddCell>,
    /// How many there are in all.
    pub odd_count: usize,
    /// Why its labels cannot be used as they are.
    pub fault: Option<Message>,
    values: CellValues<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<f64>,
}

/// Numbers where the column has them, text for labels, limits and faults, and null for gaps.
#[derive(Clone, Debug)]
struct CellValues<'a> {
    column: &'a Column,
    /// For a category, each run's code.
    labels: Option<super::values::Labels>,
    is_numeric: bool,
}

impl Serialize for CellValues<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let Self {
            column,
            labels,
            is_numeric,
        } = self;
        let value = |run: usize| match labels {
            Some(labels) => Some(labels.codes[run])
                .filter(|code| !code.is_nan())
                .map(|code| labels.levels[code as usize].as_str())
                .into(),
            None if *is_numeric && !column.has_fault(run) && column.side(run) == Side::Exact => {
                column.numbers[run].into()
            }
            None => serde_json::Value::from(Some(column.text(run)).filter(|text| !text.is_empty())),
        };
        Items((0..column.numbers.len()).map(value)).serialize(to)
    }
}

/// What `inspect` shows.
#[derive(Clone, Debug, Serialize)]
pub struct Inspection<'a> {
    /// The workbook's sheet.
    pub sheet: Option<&'a str>,
    /// All its sheets.
    pub sheets: &'a [String],
    /// How its text was written.
    #[serde(flatten)]
    pub dialect: &'a Dialect,
    /// The sheet's row that names the columns.
    pub header_row: u32,
    /// The next row, where the names take two.
    pub second_header_row: Option<u32>,
    /// The sheet's row of units.
    pub units_row: Option<u32>,
    /// The number of runs.
    pub rows: usize,
    /// The sheet's row of each run.
    pub row_numbers: &'a [u32],
    /// From left to right.
    pub columns: Vec<ColumnInspection<'a>>,
    /// Every other row that has something in it, and the cells in the margins.
    pub skipped: &'a [Skipped],
    /// The same by reason, apart from titles and margins.
    pub left_out: Vec<LeftOut>,
}

impl Table {
    /// How the table was read. The numbers in the `categorical` columns are shown as labels.
    pub fn inspect(&self, categorical: &[String]) -> Result<Inspection<'_>> {
        let labelled = self
            .select(categorical)?
            .iter()
            .map(|column| column.place)
            .collect_vec();
        Ok(Inspection {
            sheet: self.source.sheet.as_deref(),
            sheets: &self.sheets,
            dialect: &self.dialect,
            header_row: self.header_row,
            second_header_row: self.second_header_row,
            units_row: self.units_row,
            rows: self.rows.len(),
            row_numbers: &self.rows,
            columns: self
                .columns
                .iter()
                .map(|column| self.inspect_column(column, labelled.contains(&column.place)))
                .collect(),
            skipped: &self.skipped,
            left_out: self.left_out(),
        })
    }

    fn inspect_column<'a>(&self, column: &'a Column, labelled: bool) -> ColumnInspection<'a> {
        let kind = if labelled {
            ColumnKind::Category
        } else {
            column.kind
        };
        let is_numeric = !labelled && self.holds_numbers(column);
        let (labels, fault) = match (kind == ColumnKind::Category).then(|| self.labels(column)) {
            Some(Err(error)) => (None, Some(error.into_message())),
            labels => (labels.and_then(Result::ok), None),
        };
        let (odd_cells, odd_count) = self.odd_cells(column, is_numeric);
        let count_known = |values: &[f64]| values.iter().filter(|value| !value.is_nan()).count();
        let (low, high) = range(column.numbers.iter().copied());
        ColumnInspection {
            name: &column.name,
            letter: letters(column.place),
            unit: column.unit.as_deref(),
            kind,
            filled: match &labels {
                Some(labels) => count_known(&labels.codes),
                None if is_numeric => count_known(&column.numbers),
                None => column.texts().filter(|text| !text.is_empty()).count(),
            },
            range: (is_numeric && low <= high).then_some((low, high)),
            levels: labels
                .iter()
                .flat_map(|labels| labels.levels.clone())
                .collect(),
            odd_cells,
            odd_count,
            fault,
            values: CellValues {
                column,
                labels,
                is_numeric,
            },
            errors: if column.errors.is_empty() {
                Vec::new()
            } else {
                column.measurement_errors()
            },
        }
    }

    /// The first of a column's odd cells, faults before the others, and how many it has.
    fn odd_cells(&self, column: &Column, is_numeric: bool) -> (Vec<OddCell>, usize) {
        let faults = if is_numeric { &column.faults[..] } else { &[] };
        let merged = if is_numeric { &column.merged[..] } else { &[] };
        let gaps = self
            .marked_gaps(column)
            .filter(|_| is_numeric)
            .collect_vec();
        let limits = column.limits.iter().map(|limit| limit.0);
        let limits = limits
            .filter(|&run| is_numeric && !column.has_fault(run))
            .collect_vec();
        let is_label = !is_numeric && column.kind != ColumnKind::Empty;
        let failed = if is_label {
            "is a label in a response, and elsewhere marks a failed run if nothing was measured"
        } else {
            "marks a failed run, if the response is missing"
        };
        let harmless = [
            (&column.failed[..], failed),
            (
                &limits,
                "is a limit, and a response is fitted as lying beyond it",
            ),
            (merged, "is merged with the cell above"),
            (&gaps, "is read as not measured"),
        ];
        let odd = |run: usize, meaning: Message, is_fault| OddCell {
            cell: self.address(column, run),
            run,
            text: column.text(run).into(),
            meaning,
            is_fault,
        };
        let others = harmless.iter().flat_map(|(runs, meaning)| {
            runs.iter()
                .map(move |&run| odd(run, message!(Cell, "{meaning}"), false))
        });
        let all = faults
            .iter()
            .map(|(run, fault)| odd(*run, explain(column, *run, fault, Role::Measurement), true))
            .chain(others);
        let count = faults.len() + harmless.iter().map(|(runs, _)| runs.len()).sum::<usize>();
        (all.take(MOST_ODD_CELLS).collect(), count)
    }
}
