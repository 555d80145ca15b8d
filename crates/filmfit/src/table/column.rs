//! One column: its kind, unit and values. A fault in it counts only when it is used.

use super::cell::{Meaning, Spelling, meaning};
use super::grid::{Cell, Stored};
use super::units::{comparable, split_header};
use crate::numbers::{plain, range};
use itertools::Itertools;
use serde::Serialize;
use std::borrow::Cow;

const IDENTIFIERS: [&str; 14] = [
    "id",
    "#",
    "no",
    "nr",
    "run",
    "sample",
    "index",
    "wafer",
    "order",
    "specimen",
    "experiment",
    "trial",
    "编号",
    "序号",
];

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnKind {
    /// Numbers.
    Number,
    /// Labels, such as the atmosphere.
    Category,
    /// A name or serial number for each run.
    Identifier,
    /// Dates or times.
    Date,
    /// Nothing yet.
    Empty,
}

impl ColumnKind {
    /// Its name in JSON and on screen.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Category => "category",
            Self::Identifier => "identifier",
            Self::Date => "date",
            Self::Empty => "empty",
        }
    }
}

/// Why a cell gives no number.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fault {
    NotANumber,
    Bounded,
    Date,
    OtherUnit(String),
    Ambiguous(Spelling),
}

/// Which decimal marks have been seen where they can be nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Marks {
    pub point: bool,
    pub comma: bool,
}

/// A column of a [`Table`](super::Table).
#[derive(Clone, Debug)]
pub struct Column {
    /// The header, as the table spells it.
    pub name: String,
    /// From the header, a row of units or the cells.
    pub unit: Option<String>,
    /// What it holds.
    pub kind: ColumnKind,
    /// Its place in the sheet, from 0.
    pub(super) place: usize,
    /// The cells one after another; none for a column that was given as numbers.
    text: String,
    ends: Vec<u32>,
    /// NaN where a cell gives no number.
    pub(super) numbers: Vec<f64>,
    /// The ± parts, by run.
    pub(super) errors: Vec<(usize, Spelling)>,
    pub(super) faults: Vec<(usize, Fault)>,
    pub(super) failed: Vec<usize>,
    pub(super) marks: Marks,
}

impl Column {
    pub(super) fn from_numbers(name: String, place: usize, mut numbers: Vec<f64>) -> Self {
        let mut column = Self::read(name, place, None, std::iter::empty());
        column.faults = numbers
            .iter()
            .positions(|value| value.is_infinite())
            .map(|run| (run, Fault::NotANumber))
            .collect();
        numbers.iter_mut().for_each(|value| *value += 0.0);
        column.kind = if numbers.iter().all(|value| value.is_nan()) {
            ColumnKind::Empty
        } else {
            ColumnKind::Number
        };
        Self { numbers, ..column }
    }

    /// Reads the cells. Numbers such as `1,234` stay faults until [`Self::settle`].
    pub(super) fn read<'a>(
        name: String,
        place: usize,
        unit: Option<&str>,
        cells: impl Iterator<Item = Cell<'a>>,
    ) -> Self {
        let stated = unit.or(split_header(&name).1).map(str::to_owned);
        let mut column = Self {
            name,
            unit: stated.clone(),
            kind: ColumnKind::Empty,
            place,
            text: String::new(),
            ends: Vec::new(),
            numbers: Vec::new(),
            errors: Vec::new(),
            faults: Vec::new(),
            failed: Vec::new(),
            marks: Marks::default(),
        };
        let (mut numeric, mut words, mut dates) = (0, 0, 0);
        let mut first_unit = None;
        for (run, cell) in cells.enumerate() {
            column.text.push_str(cell.text);
            column.ends.push(column.text.len() as u32);
            column.numbers.push(f64::NAN);
            let meaning = meaning(cell);
            numeric += usize::from(meaning.is_numeric());
            words += usize::from(meaning == Meaning::Text);
            dates += usize::from(meaning == Meaning::Date);
            match meaning {
                Meaning::Empty | Meaning::NoValue | Meaning::NoNumber => {}
                Meaning::Failed => column.failed.push(run),
                Meaning::Bounded => column.faults.push((run, Fault::Bounded)),
                Meaning::Date => column.faults.push((run, Fault::Date)),
                Meaning::Text => column.faults.push((run, Fault::NotANumber)),
                Meaning::Number { value, error, unit } => {
                    let expected = stated
                        .as_deref()
                        .unwrap_or_else(|| *first_unit.get_or_insert(unit));
                    if unit != expected
                        && !(unit.is_empty() && stated.is_some())
                        && comparable(unit) != comparable(expected)
                    {
                        column
                            .faults
                            .push((run, Fault::OtherUnit(expected.to_owned())));
                        continue;
                    }
                    for spelling in [value]
                        .iter()
                        .chain(&error)
                        .filter(|_| cell.stored == Stored::Text)
                    {
                        column.marks.point |= spelling.with_comma.is_none();
                        column.marks.comma |= spelling.with_point.is_none();
                    }
                    column.errors.extend(error.map(|error| (run, error)));
                    match value.unambiguous() {
                        Some(value) => column.numbers[run] = value,
                        None => column.faults.push((run, Fault::Ambiguous(value))),
                    }
                }
            }
        }
        column.kind = match () {
            () if numeric > 0 && numeric >= words + dates => ColumnKind::Number,
            () if dates > words => ColumnKind::Date,
            () if words > 0 || column.texts().any(|text| text.eq_ignore_ascii_case("none")) => {
                ColumnKind::Category
            }
            () => ColumnKind::Empty,
        };
        if column.kind == ColumnKind::Number {
            column.unit = stated.or(first_unit
                .filter(|unit| !unit.is_empty())
                .map(str::to_owned));
        } else {
            column.marks = Marks::default();
        }
        if column.names_each_run() {
            column.kind = ColumnKind::Identifier;
        }
        column
    }

    fn names_each_run(&self) -> bool {
        let name = self.name.to_lowercase();
        let mut words = name
            .split([' ', '_', '.', '-'])
            .filter(|word| !word.is_empty());
        let named_so = words
            .all(|word| IDENTIFIERS.contains(&word) || ["number", "name", "std"].contains(&word));
        let plausible = match self.kind {
            ColumnKind::Number => named_so && self.numbers.iter().all(|value| value.fract() == 0.0),
            ColumnKind::Category => named_so || self.numbers.len() >= 12,
            _ => false,
        };
        plausible && self.numbers.len() > 2 && self.texts().take(crate::limits::RUNS).all_unique()
    }

    /// Decides numbers such as `1,234` by the column's own marks or else by the file's. `stated` is the user's word.
    pub(super) fn settle(&mut self, file: Marks, stated: bool) {
        let marks = if stated || self.marks == Marks::default() {
            file
        } else {
            self.marks
        };
        let (low, high) = range(self.numbers.iter().map(|value| value.abs()));
        let near = |value: f64| (low / 3.0..=high * 3.0).contains(&value.abs());
        let choose = |spelling: Spelling| match (marks.point, marks.comma) {
            (true, false) => spelling.with_point.zip(spelling.with_comma),
            (false, true) => spelling.with_comma.zip(spelling.with_point),
            _ => None,
        };
        for (_, error) in &mut self.errors {
            // An error in thousands is never meant.
            let least = error
                .with_point
                .into_iter()
                .chain(error.with_comma)
                .reduce(f64::min);
            error.with_point = choose(*error).map(|(chosen, _)| chosen).or(least);
        }
        self.faults.retain(|&(run, ref fault)| {
            let Fault::Ambiguous(spelling) = *fault else {
                return true;
            };
            // 2,013 among 1.95 and 2.05 is more likely a slip than two thousand.
            let chosen = choose(spelling).filter(|&(chosen, other)| {
                stated || chosen.abs() < other.abs() || near(chosen) || !near(other)
            });
            self.numbers[run] = chosen.map_or(f64::NAN, |(chosen, _)| chosen);
            chosen.is_none()
        });
    }

    /// The text of one cell.
    pub fn text(&self, run: usize) -> Cow<'_, str> {
        match self.ends.get(run) {
            Some(&end) => self.text[run
                .checked_sub(1)
                .map_or(0, |before| self.ends[before] as usize)
                ..end as usize]
                .into(),
            None if self.numbers[run].is_nan() => "".into(),
            None => plain(self.numbers[run]).into(),
        }
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..self.numbers.len()).map(|run| self.text(run))
    }

    /// Each run's ± part, or NaN.
    pub(crate) fn measurement_errors(&self) -> Vec<f64> {
        let mut errors = vec![f64::NAN; self.numbers.len()];
        self.errors
            .iter()
            .for_each(|(run, error)| errors[*run] = error.with_point.map_or(f64::NAN, f64::abs));
        errors
    }
}
