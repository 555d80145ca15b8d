//! A column's values as numbers or as labels, or the message that says why not.

use super::cell::{Meaning, meaning};
use super::column::Fault;
use super::grid::{Cell, Stored, letters};
use super::names::with_unit;
use super::{Column, ColumnKind, Frame, Table, Values};
use crate::Result;
use crate::error::input;
use crate::numbers::{counted, plain};
use itertools::Itertools;
use std::collections::HashMap;

/// A column read as labels.
#[derive(Clone, Debug)]
pub(crate) struct Labels {
    /// In order of first appearance.
    pub levels: Vec<String>,
    /// Each run's place in `levels`, or NaN.
    pub codes: Vec<f64>,
}

impl Table {
    /// A cell's address, such as `C5`.
    pub(crate) fn address(&self, column: &Column, run: usize) -> String {
        format!("{}{}", letters(column.place), self.rows[run])
    }

    /// The start of a message about a cell: its file, place and text.
    pub(crate) fn quote(&self, column: &Column, run: usize) -> String {
        let text: String = column.text(run).chars().take(60).collect();
        format!(
            "{}, cell {} ({}): \"{text}\"",
            self.source.title(),
            self.address(column, run),
            column.name
        )
    }

    /// Whether the column is one of numbers, serial numbers included.
    pub(crate) fn holds_numbers(&self, column: &Column) -> bool {
        column.kind == ColumnKind::Number
            || (column.kind == ColumnKind::Identifier && column.faults.is_empty())
    }

    /// Each run's number; NaN where it was not measured.
    pub(crate) fn numbers<'a>(&self, column: &'a Column) -> Result<&'a [f64]> {
        let Some((run, fault)) = column.faults.first() else {
            return Ok(&column.numbers);
        };
        let more = column.faults.len() - 1;
        let more = if more > 0 {
            format!(" ({} of this column too)", counted(more, "more cell"))
        } else {
            String::new()
        };
        Err(input!(
            "{} {}{more}",
            self.quote(column, *run),
            explain(column, *run, fault)
        ))
    }

    /// Labels that are equal as numbers, such as 3 and 3.0, are one level under the first spelling.
    pub(crate) fn labels(&self, column: &Column) -> Result<Labels> {
        self.labels_among(column, &[])
    }

    /// The same, where the `expected` labels are known to be distinct and not gaps.
    pub(crate) fn labels_among(&self, column: &Column, expected: &[String]) -> Result<Labels> {
        let is_sign =
            expected.iter().any(|label| label == "-") || column.texts().any(|text| text == "+");
        let (mut levels, mut codes) = (Vec::new(), Vec::with_capacity(self.rows.len()));
        let (mut known, mut folded): (HashMap<String, f64>, HashMap<String, usize>) =
            Default::default();
        for (run, text) in column.texts().enumerate() {
            if let Some(&code) = known.get(&*text) {
                codes.push(code);
                continue;
            }
            let is_gap = matches!(
                meaning(Cell {
                    text: &text,
                    stored: Stored::Text
                }),
                Meaning::Empty | Meaning::NoValue
            );
            let as_number = column.faults.is_empty() && column.numbers[run].is_finite();
            let key = if as_number {
                plain(column.numbers[run])
            } else {
                super::names::fold(&text)
            };
            let code = match folded.get(&key) {
                _ if is_gap && !(is_sign && text == "-") => f64::NAN,
                Some(&first) if as_number => codes[first],
                Some(&first)
                    if !expected.iter().any(|label| *label == text)
                        && !self.are_distinct(&text, &column.text(first)) =>
                {
                    let (other, address) = (column.text(first), self.address(column, first));
                    return Err(input!(
                        "{} differs from \"{other}\" in {address} only in case or spacing; mend the cell, or add --treat \"{text}={other}\" if they are the same, or --treat \"{text}={text}\" if they are not",
                        self.quote(column, run)
                    ));
                }
                _ => {
                    folded.insert(key, run);
                    levels.push(text.to_string());
                    (levels.len() - 1) as f64
                }
            };
            known.insert(text.into_owned(), code);
            codes.push(code);
        }
        Ok(Labels { levels, codes })
    }

    /// Whether two labels that differ only in case are meant to.
    fn are_distinct(&self, a: &str, b: &str) -> bool {
        self.kept_apart.iter().any(|label| label == a || label == b)
            || !super::names::is_respelling(a, b)
    }

    /// Every column with its unit: as numbers where all its cells give one or none, and otherwise as text.
    pub fn to_frame(&self) -> Frame {
        let convert = |column: &Column| {
            let name = with_unit(&self.unique_name(column), column.unit.as_deref());
            let is_plain = column.kind != ColumnKind::Identifier
                && column.faults.is_empty()
                && column.failed.is_empty();
            let is_numbers = is_plain && column.kind != ColumnKind::Category;
            (
                name,
                if is_numbers {
                    Values::Numbers(column.numbers.clone())
                } else {
                    Values::Texts(column.texts().map(Into::into).collect())
                },
            )
        };
        Frame {
            columns: self.columns.iter().map(convert).collect(),
        }
    }

    /// The runs in which a cell outside `factors` says `failed`. A column that also says `passed` is the
    /// result of a test, and counts only for runs in which no response was measured.
    pub(crate) fn failed_runs(&self, factors: &[&Column], responses: &[&Column]) -> Vec<usize> {
        let others = self
            .columns
            .iter()
            .filter(|column| factors.iter().all(|factor| factor.place != column.place));
        let marked = others.flat_map(|column| {
            let is_test = !column.failed.is_empty()
                && column.texts().any(|text| {
                    ["pass", "passed"]
                        .iter()
                        .any(|word| text.eq_ignore_ascii_case(word))
                });
            column.failed.iter().copied().filter(move |&run| {
                !is_test
                    || responses
                        .iter()
                        .all(|response| response.numbers[run].is_nan())
            })
        });
        marked.sorted().dedup().collect()
    }

    /// The runs whose cell in a column of numbers holds a mark for "not measured".
    pub(crate) fn marked_gaps<'a>(&self, column: &'a Column) -> impl Iterator<Item = usize> + 'a {
        let is_listed = |run: &usize| {
            column
                .faults
                .binary_search_by_key(run, |fault| fault.0)
                .is_ok()
                || column.failed.binary_search(run).is_ok()
        };
        let gaps = column
            .numbers
            .iter()
            .positions(|value| value.is_nan() && column.kind == ColumnKind::Number);
        gaps.filter(move |run| !column.text(*run).is_empty() && !is_listed(run))
    }
}

/// What is wrong with a cell, and the remedy.
pub(super) fn explain(column: &Column, run: usize, fault: &Fault) -> String {
    let text = column.text(run);
    let treat =
        format!("say what it means with --treat \"{text}=missing\" or --treat \"{text}=NUMBER\"");
    match fault {
        Fault::NotANumber if column.kind != ColumnKind::Number => "is a label, and numbers are needed here".to_owned(),
        Fault::NotANumber => format!("is not a number; mend it, or {treat}; a column of labels needs --categorical"),
        Fault::Bounded => format!("gives no value; {treat}"),
        Fault::Date => "is a date or time, not a number; a spreadsheet may have converted what was typed".to_owned(),
        Fault::OtherUnit(unit) if unit.is_empty() => {
            "has a unit and the cells above it have none; put the unit in the header, and give every cell in it"
                .to_owned()
        }
        Fault::OtherUnit(unit) => format!(
            "is not in {unit} like the rest of its column; give every cell in one unit, or add --categorical if they are labels"
        ),
        Fault::Ambiguous(spelling) => {
            let [point, comma] =
                [spelling.with_point, spelling.with_comma].map(|value| plain(value.unwrap_or(f64::NAN)));
            format!("could be {point} or {comma}; add --decimal point for the first or --decimal comma for the second")
        }
    }
}
