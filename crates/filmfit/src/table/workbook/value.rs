//! A workbook's values as the text of cells.

use crate::Result;
use crate::table::address::parse_cell;
use crate::table::grid::{Cell, Grid, Origin, Stored};

/// The functions that summarise a range.
const AGGREGATES: &str = "AVERAGE AVERAGEA AVERAGEIF AVERAGEIFS GEOMEAN MEDIAN STDEV STDEVA STDEVP VAR VARP \
    SUM SUMIF SUBTOTAL AGGREGATE MIN MAX COUNT COUNTA COUNTIF QUARTILE PERCENTILE";

/// A cell's place. Its row counts from 1, and its column from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub row: u32,
    pub column: usize,
}

impl Position {
    /// From a row and a column that both count from 0.
    pub fn from_indices((row, column): (u32, u32)) -> Self {
        Self {
            row: row.saturating_add(1),
            column: column as usize,
        }
    }
}

#[derive(Clone)]
pub(super) struct Value {
    text: String,
    stored: Stored,
    origin: Origin,
}

impl Value {
    fn new(text: String, stored: Stored) -> Self {
        let origin = Origin::Own;
        Self {
            text,
            stored,
            origin,
        }
    }

    pub fn text(text: String) -> Self {
        Self::new(text, Stored::Text)
    }

    pub fn truth(truth: bool) -> Self {
        Self::text(truth.to_string().to_uppercase())
    }

    pub fn number(number: f64) -> Self {
        if !number.is_finite() {
            Self::text(number.to_string())
        } else if number == 0.0 || (1e-5..1e15).contains(&number.abs()) {
            Self::new(number.to_string(), Stored::Number)
        } else {
            Self::new(format!("{number:e}"), Stored::Number)
        }
    }

    /// `50.7%` for 0.507. A spreadsheet keeps 15 digits, and so hides the rounding of the product.
    pub fn percent(share: f64) -> Self {
        let shown = format!("{:.14e}", 100.0 * share).parse();
        match Self::number(shown.unwrap_or(f64::NAN)) {
            number if number.stored == Stored::Text => number,
            number => Self::new(number.text + "%", Stored::Percent),
        }
    }

    pub fn date(text: String) -> Self {
        Self::new(text, Stored::Date)
    }

    /// `h:mm:ss`, as a length of time or as the time of day.
    pub fn time(seconds: f64, is_duration: bool) -> Self {
        let sign = if seconds < 0.0 { "-" } else { "" };
        let milliseconds = (1000.0 * seconds.abs()).round() as u64;
        let hour = milliseconds / 3_600_000;
        let minute = milliseconds / 60_000 % 60;
        let second = (milliseconds % 60_000) as f64 / 1000.0;
        let padding = if second < 10.0 { "0" } else { "" };
        let text = format!("{sign}{hour}:{minute:02}:{padding}{second}");
        let stored = if is_duration {
            Stored::Duration
        } else {
            Stored::Text
        };
        Self::new(text, stored)
    }

    pub fn uncalculated(formula: &str) -> Self {
        Self::new(format!("={formula}"), Stored::Uncalculated)
    }

    /// The same value, as the result of `formula` in `column`.
    pub fn of_formula(mut self, formula: &str, column: usize) -> Self {
        if summarises(formula, column) {
            self.origin = Origin::Aggregate;
        }
        self
    }

    pub fn put(&self, grid: &mut Grid, at: Position) -> Result<()> {
        let cell = Cell {
            text: &self.text,
            stored: self.stored,
            origin: self.origin,
        };
        grid.push(at.row, at.column, cell)
    }
}

/// Whether a formula takes a statistic of cells in its own column and sheet.
fn summarises(formula: &str, column: usize) -> bool {
    let formula = formula.replace('$', "");
    let mut words = formula.split(|c: char| !c.is_alphanumeric());
    let is_aggregate = |word: &str| AGGREGATES.split_whitespace().any(|name| name == word);
    let is_own_cell = |word| matches!(parse_cell(word), Some((at, Some(_))) if at == column);
    // Raw!C2 in Excel, and [Raw.C2] beside [.C2] in ODS.
    let names_a_sheet = formula.contains('!')
        || formula
            .split('[')
            .skip(1)
            .any(|rest| !rest.starts_with('.'));
    // The row of totals of an Excel table names its column: SUBTOTAL(101,Runs[d]).
    let is_table_total = formula.starts_with("SUBTOTAL(") && formula.contains('[');
    is_table_total || (!names_a_sheet && words.clone().any(is_aggregate) && words.any(is_own_cell))
}

/// Text that the sheet shows raised, so that 10² is not 102. Letters have no raised form.
pub(super) fn raised(text: &str) -> String {
    const PLAIN: &str = "0123456789+-−–o";
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻°";
    let raise = |c: char| {
        let mut pairs = PLAIN.chars().zip(RAISED.chars());
        pairs.find(|pair| pair.0 == c).map_or(c, |pair| pair.1)
    };
    text.chars().map(raise).collect()
}
