//! A column's values as numbers or as labels, or the message that says why not.

use super::address::letters;
use super::cell::{Meaning, typed_meaning};
use super::column::Fault;
use super::faults::{RECALCULATE, Role, explain};
use super::names::{fold_label, is_respelling, is_same_label, with_unit};
use super::{Column, ColumnKind, Frame, Table, Values};
use crate::Result;
use crate::error::{message, require};
use crate::message::{Message, Remedy};
use crate::numbers::{counted, listing, plain};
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
        let row = self.rows[run];
        format!(
            "{}{row}",
            letters(self.moves.place_in_sheet(row, column.place))
        )
    }

    /// The start of a message about a cell: its file, place and text.
    pub(crate) fn about_cell(&self, column: &Column, run: usize) -> Message {
        let text: String = column.text(run).chars().take(60).collect();
        let address = self.address(column, run);
        let title = self.source.title();
        let start = message!(
            Cell,
            "{title}, cell {address} ({}): \"{text}\" ",
            column.name
        );
        self.source.locate(start).at(|place| {
            place.column = Some(column.name.clone());
            place.rows = vec![self.rows[run]];
            place.cell = Some(address);
        })
    }

    /// Whether the column is one of numbers, serial numbers included.
    pub(crate) fn holds_numbers(&self, column: &Column) -> bool {
        column.kind == ColumnKind::Number
            || (column.kind == ColumnKind::Identifier && column.faults.is_empty())
    }

    /// Each run's exact number; NaN where it was not measured.
    pub(crate) fn numbers<'a>(&self, column: &'a Column) -> Result<&'a [f64]> {
        self.check_faults(column, Role::Setting)?;
        self.check_no_limit(column)?;
        Ok(&column.numbers)
    }

    /// Refuses a column that has a cell such as `<1`.
    fn check_no_limit(&self, column: &Column) -> Result<()> {
        let Some(&(run, _)) = column.limits.first() else {
            return Ok(());
        };
        let fault = explain(column, run, &Fault::Limit, Role::Setting);
        Err(self.about_cell(column, run).followed_by(fault).into())
    }

    fn check_faults(&self, column: &Column, role: Role) -> Result<()> {
        self.check_calculated(column)?;
        let Some((run, fault)) = column.faults.first() else {
            return Ok(());
        };
        let more = match column.faults.len() - 1 {
            0 => String::new(),
            more => format!(" ({} of this column too)", counted(more, "more cell")),
        };
        let message = self
            .about_cell(column, *run)
            .followed_by(explain(column, *run, fault, role));
        Err(message.then(more).into())
    }

    fn check_calculated(&self, column: &Column) -> Result<()> {
        let faults = column.faults.iter();
        let cells = faults.filter(|(_, fault)| *fault == Fault::Uncalculated);
        let cells = cells
            .map(|(run, _)| self.address(column, *run))
            .collect_vec();
        require!(
            cells.is_empty(),
            Cell,
            "{}: {} has formulas that were never calculated, in {}; {RECALCULATE}",
            self.source.title(),
            column.name,
            listing(cells)
        );
        Ok(())
    }

    /// Each run's number or limit, with [each merged cell once](Self::merged_once).
    pub(crate) fn measurements(
        &self,
        column: &Column,
        is_replicate: impl Fn(usize) -> bool,
    ) -> Result<Vec<f64>> {
        self.check_faults(column, Role::Measurement)?;
        self.merged_once(column, column.numbers.clone(), is_replicate)
    }

    /// A cell that is merged over several runs is one measurement, and counts for the first. Those
    /// runs must have one recipe, which `is_replicate` tells of a run and the one before it.
    pub(crate) fn merged_once(
        &self,
        column: &Column,
        mut values: Vec<f64>,
        is_replicate: impl Fn(usize) -> bool,
    ) -> Result<Vec<f64>> {
        let is_copy = |&run: &usize| run > 0 && values[run] == values[run - 1];
        for run in column.merged.iter().copied().filter(is_copy).collect_vec() {
            require!(
                is_replicate(run),
                self.about_cell(column, run - 1).then(format!(
                    "is merged with {}, so one measurement stands for different recipes; \
                     unmerge the cells, and leave it only in the run that was measured",
                    self.address(column, run)
                ))
            );
            values[run] = f64::NAN;
        }
        Ok(values)
    }

    /// Labels that are equal as numbers, such as 3 and 3.0, are one level under the first spelling.
    pub(crate) fn labels(&self, column: &Column) -> Result<Labels> {
        self.labels_among(column, &[])
    }

    /// The same, where the `expected` labels are known to be distinct and not gaps.
    pub(crate) fn labels_among(&self, column: &Column, expected: &[String]) -> Result<Labels> {
        self.check_calculated(column)?;
        let mut reader = LabelReader {
            table: self,
            column,
            expected,
            has_signs: expected.iter().any(|label| minus(label).is_some())
                || column.texts().any(|text| text == "+" || text == "++"),
            levels: Vec::new(),
            first_runs: HashMap::new(),
        };
        let mut known: HashMap<String, f64> = HashMap::new();
        let mut codes = Vec::with_capacity(self.rows.len());
        for (run, text) in column.texts().enumerate() {
            let code = match known.get(&*text) {
                Some(&code) => code,
                None => {
                    let code = reader.code(run, &text, &codes)?;
                    known.insert(text.into_owned(), code);
                    code
                }
            };
            codes.push(code);
        }
        let levels = reader.levels;
        Ok(Labels { levels, codes })
    }

    /// Every column with its unit: as numbers where all its cells give one or none, and otherwise as text.
    pub fn to_frame(&self) -> Frame {
        let convert = |column: &Column| {
            let name = with_unit(&self.unique_name(column), column.unit.as_deref());
            let is_numbers = match column.kind {
                ColumnKind::Number => column.is_exact() && column.failed.is_empty(),
                ColumnKind::Empty => column.texts().all(|text| text.is_empty()),
                _ => false,
            };
            if is_numbers {
                (name, Values::Numbers(column.numbers.clone()))
            } else {
                (
                    name,
                    Values::Texts(column.texts().map(Into::into).collect()),
                )
            }
        };
        Frame {
            columns: self.columns.iter().map(convert).collect(),
        }
    }

    /// The runs in which a cell of these columns says `failed`, in order.
    pub(crate) fn marked_failed<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Vec<usize> {
        let runs = columns.into_iter().flat_map(|column| &column.failed);
        runs.copied().sorted().dedup().collect()
    }

    /// The runs whose cell in a column of numbers holds a mark for "not measured".
    pub(crate) fn marked_gaps<'a>(&self, column: &'a Column) -> impl Iterator<Item = usize> + 'a {
        let is_listed =
            |run: &usize| column.has_fault(*run) || column.failed.binary_search(run).is_ok();
        let gaps = column
            .numbers
            .iter()
            .positions(|value| value.is_nan() && column.kind == ColumnKind::Number);
        gaps.filter(move |run| !column.text(*run).is_empty() && !is_listed(run))
    }
}

/// The low level of a designed experiment, with whichever dash it is typed.
fn minus(text: &str) -> Option<&'static str> {
    match text {
        "-" | "−" | "–" | "—" => Some("-"),
        "--" => Some("--"),
        _ => None,
    }
}

/// Gives each new spelling in a column its code.
struct LabelReader<'a> {
    table: &'a Table,
    column: &'a Column,
    expected: &'a [String],
    /// Whether a dash is a level here, and not a gap.
    has_signs: bool,
    levels: Vec<String>,
    /// The first run of each level, by its loosest spelling.
    first_runs: HashMap<String, usize>,
}

impl LabelReader<'_> {
    /// `codes` are those of the runs before.
    fn code(&mut self, run: usize, text: &str, codes: &[f64]) -> Result<f64> {
        let sign = minus(text).filter(|_| self.has_signs);
        if sign.is_none() && matches!(typed_meaning(text), Meaning::Empty | Meaning::NoValue) {
            return Ok(f64::NAN);
        }
        let label = sign.unwrap_or(text);
        let number = self.column.numbers[run];
        let is_number = self.column.is_exact() && number.is_finite();
        let key = if is_number {
            plain(number)
        } else {
            fold_label(label)
        };
        if let Some(&first) = self.first_runs.get(&key) {
            if is_number || is_same_label(label, &self.levels[codes[first] as usize]) {
                return Ok(codes[first]);
            }
            self.check_distinct(run, first)?;
        }
        self.first_runs.insert(key, run);
        self.levels.push(label.to_owned());
        Ok((self.levels.len() - 1) as f64)
    }

    /// Two labels that are spelled almost alike must be known to differ.
    fn check_distinct(&self, run: usize, first: usize) -> Result<()> {
        let text = self.column.text(run);
        let other = self.column.text(first);
        let is_meant = |label: &String| *label == text || *label == other;
        let is_known = self.expected.iter().any(|label| *label == text)
            || self.table.literal_labels.iter().any(is_meant);
        if is_known || !is_respelling(&text, &other) {
            return Ok(());
        }
        let address = self.table.address(self.column, first);
        let message = (self.table.about_cell(self.column, run))
            .then(format!(
                "differs from \"{other}\" in {address} only in case, spacing"
            ))
            .then(" or a mark at its end; mend the cell, or add ")
            .remedy(Remedy::set("treat", format!("{text}={other}")))
            .then(" if they are the same, or ")
            .remedy(Remedy::set("treat", format!("{text}={text}")))
            .then(" if they are not");
        Err(message.into())
    }
}
