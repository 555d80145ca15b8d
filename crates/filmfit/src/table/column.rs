//! One column: its kind, unit and values. A fault in it counts only when it is used.

use super::cell::{Meaning, Spelling, meaning, typed_meaning};
use super::decimals::Marks;
use super::grid::{Cell, Origin, Stored};
use super::units::{same_unit, seconds_in, split_header};
use crate::numbers::plain;
use filmfit_lanes::process::Side;
use itertools::Itertools;
use serde::Serialize;
use std::borrow::Cow;

/// The words of a header over the runs' names or serial numbers.
const IDENTIFIER_WORDS: &str = "id # no nr run sample index wafer order specimen experiment trial \
    编号 序号 number name std";
/// The unit of `h:mm:ss`, unless the header has another.
const TIME_UNIT: &str = "min";

/// What a column holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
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
    #[default]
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
    Undetected,
    /// A limit, where an exact number is needed.
    Limit,
    Date,
    Uncalculated,
    OtherUnit(String),
    /// A bare number among percentages that may be a share of one.
    ShareOrPercent(f64),
    Ambiguous(Spelling),
}

/// A column of a [`Table`](super::Table).
#[derive(Clone, Debug, Default)]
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
    /// Each number or limit; NaN where a cell gives neither.
    pub(super) numbers: Vec<f64>,
    /// The runs whose number is only a limit, in order.
    pub(super) limits: Vec<(usize, Side)>,
    /// The ± parts, by run.
    pub(super) errors: Vec<(usize, Spelling)>,
    /// By run, in order.
    pub(super) faults: Vec<(usize, Fault)>,
    /// The runs whose cell says `failed`.
    pub(super) failed: Vec<usize>,
    /// The runs whose cell is merged with the one above.
    pub(super) merged: Vec<usize>,
    pub(super) marks: Marks,
    /// Whether a workbook stores shares of one here, and shows percentages.
    pub(crate) has_percent_format: bool,
}

impl Column {
    pub(super) fn from_numbers(name: String, place: usize, mut numbers: Vec<f64>) -> Self {
        let infinite = numbers.iter().positions(|value| value.is_infinite());
        let faults = infinite.map(|run| (run, Fault::NotANumber)).collect();
        // −0 becomes 0.
        numbers.iter_mut().for_each(|value| *value += 0.0);
        let kind = if numbers.iter().all(|value| value.is_nan()) {
            ColumnKind::Empty
        } else {
            ColumnKind::Number
        };
        Self {
            kind,
            numbers,
            faults,
            ..Self::new(name, place, None)
        }
    }

    fn new(name: String, place: usize, unit: Option<&str>) -> Self {
        Self {
            unit: unit.or(split_header(&name).unit).map(str::to_owned),
            name,
            place,
            ..Self::default()
        }
    }

    /// Reads the cells. Numbers such as `1,234` stay faults until the decimal mark is settled.
    pub(super) fn read<'a>(
        name: String,
        place: usize,
        unit: Option<&str>,
        cells: impl Iterator<Item = Cell<'a>>,
    ) -> Self {
        let mut reader = Reader {
            column: Self::new(name, place, unit),
            ..Reader::default()
        };
        cells.for_each(|cell| reader.add(cell));
        reader.finish()
    }

    /// Whether it says which run a row is, by a name or a date, and so holds no measurement.
    pub fn identifies_runs(&self) -> bool {
        matches!(self.kind, ColumnKind::Identifier | ColumnKind::Date)
            || (self.is_named_as_identifier() && self.holds_whole_numbers())
    }

    /// Whether none of its numbers has a fraction, or is a limit.
    pub(crate) fn holds_whole_numbers(&self) -> bool {
        let is_whole = |value: &f64| value.is_nan() || value.fract() == 0.0;
        self.limits.is_empty() && self.numbers.iter().all(is_whole)
    }

    /// Whether every cell gives an exact number, or none.
    pub(super) fn is_exact(&self) -> bool {
        self.faults.is_empty() && self.limits.is_empty()
    }

    /// Whether it has words, and not one number. Words beside a number stand where a measurement is missing.
    pub(crate) fn holds_only_labels(&self) -> bool {
        let mut faults = self.faults.iter().map(|(_, fault)| fault);
        let is_word = |fault: &Fault| *fault == Fault::NotANumber;
        self.numbers.iter().all(|value| value.is_nan())
            && faults.clone().any(is_word)
            && faults.all(|fault| is_word(fault) || *fault == Fault::Undetected)
    }

    /// Each run's number or limit, and NaN for any other cell, whatever is wrong with it.
    pub(crate) fn legible_numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// On which side of its number a run's truth lies.
    pub(crate) fn side(&self, run: usize) -> Side {
        let found = self.limits.binary_search_by_key(&run, |limit| limit.0);
        found.map_or(Side::Exact, |at| self.limits[at].1)
    }

    pub(super) fn has_fault(&self, run: usize) -> bool {
        let found = self.faults.binary_search_by_key(&run, |fault| fault.0);
        found.is_ok()
    }

    /// Whether a cell is empty, or has a mark such as `n/a` or `pending`. `none` and sodium are labels.
    pub(crate) fn is_gap(&self, run: usize) -> bool {
        let text = self.text(run);
        match typed_meaning(&text) {
            Meaning::Empty | Meaning::NoValue => true,
            Meaning::NoNumber => !text.eq_ignore_ascii_case("none") && text != "Na",
            _ => false,
        }
    }

    fn is_named_as_identifier(&self) -> bool {
        let name = self.name.to_lowercase();
        let mut words = name
            .split([' ', '_', '.', '-'])
            .filter(|word| !word.is_empty());
        words.all(|word| IDENTIFIER_WORDS.split(' ').contains(&word))
    }

    fn names_each_run(&self) -> bool {
        let is_named_so = self.is_named_as_identifier();
        let is_plausible = match self.kind {
            ColumnKind::Number => {
                is_named_so
                    && self.holds_whole_numbers()
                    && !self.numbers.iter().any(|value| value.is_nan())
            }
            ColumnKind::Category => is_named_so || self.numbers.len() >= 12,
            _ => false,
        };
        is_plausible
            && self.numbers.len() > 2
            && self.texts().take(crate::limits::RUNS).all_unique()
    }

    /// Whether every cell is `h:mm:ss`. That may be the time of day, so it is a number only when it is used as one.
    pub(crate) fn holds_times(&self) -> bool {
        self.kind == ColumnKind::Date && self.faults.is_empty()
    }

    /// The unit of its numbers.
    pub(crate) fn unit_of_numbers(&self) -> Option<&str> {
        let implied = self.holds_times().then_some(TIME_UNIT);
        self.unit.as_deref().or(implied)
    }

    /// The text of one cell.
    pub fn text(&self, run: usize) -> Cow<'_, str> {
        match self.ends.get(run) {
            Some(&end) => {
                let start = run.checked_sub(1).map_or(0, |before| self.ends[before]);
                self.text[start as usize..end as usize].into()
            }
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
        for (run, error) in &self.errors {
            errors[*run] = error.with_point.map_or(f64::NAN, f64::abs);
        }
        errors
    }
}

/// A column while its cells are added.
#[derive(Default)]
struct Reader<'a> {
    column: Column,
    numeric_cells: usize,
    words: usize,
    dates: usize,
    /// The cells that are `+`, `-` or 0.
    signs: usize,
    /// The unit of each number, by run, where some cell has one.
    units: Vec<(usize, &'a str)>,
    /// The seconds of each `h:mm:ss`, by run.
    clocks: Vec<(usize, f64)>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, cell: Cell<'a>) {
        let run = self.column.numbers.len();
        self.column.text.push_str(cell.text);
        self.column.ends.push(self.column.text.len() as u32);
        self.column.numbers.push(f64::NAN);
        self.column.has_percent_format |= cell.stored == Stored::Percent;
        if cell.origin == Origin::Merged {
            self.column.merged.push(run);
        }
        let meaning = meaning(cell);
        self.count(cell, meaning);
        let fault = match meaning {
            Meaning::Empty | Meaning::NoValue | Meaning::NoNumber => return,
            Meaning::Failed => return self.column.failed.push(run),
            Meaning::Duration(seconds) => return self.add_duration(run, seconds),
            Meaning::Number { value, error, unit } => {
                return self.add_number(run, cell.stored, value, error, unit);
            }
            Meaning::Limit { side, value, unit } => {
                self.column.limits.push((run, side));
                return self.add_number(run, cell.stored, value, None, unit);
            }
            Meaning::Clock(seconds) => {
                self.clocks.push((run, seconds));
                Fault::Date
            }
            Meaning::Date => Fault::Date,
            Meaning::Undetected => Fault::Undetected,
            Meaning::Uncalculated => Fault::Uncalculated,
            Meaning::Text | Meaning::Plus => Fault::NotANumber,
        };
        self.column.faults.push((run, fault));
    }

    fn count(&mut self, cell: Cell, meaning: Meaning) {
        self.numeric_cells += usize::from(meaning.is_numeric());
        self.words += usize::from(matches!(meaning, Meaning::Text | Meaning::Plus));
        self.dates += usize::from(matches!(meaning, Meaning::Date | Meaning::Clock(_)));
        self.signs += usize::from(meaning == Meaning::Plus || cell.text == "0");
    }

    fn add_number(
        &mut self,
        run: usize,
        stored: Stored,
        value: Spelling,
        error: Option<Spelling>,
        unit: &'a str,
    ) {
        let column = &mut self.column;
        if !unit.is_empty() {
            self.units.push((run, unit));
        }
        if stored == Stored::Text {
            column.marks.note(value);
            error.into_iter().for_each(|error| column.marks.note(error));
        }
        column.errors.extend(error.map(|error| (run, error)));
        match value.unambiguous() {
            Some(value) => column.numbers[run] = value,
            None => column.faults.push((run, Fault::Ambiguous(value))),
        }
    }

    fn add_duration(&mut self, run: usize, seconds: f64) {
        match self.column.unit.as_deref().and_then(seconds_in) {
            Some(size) => self.column.numbers[run] = seconds / size,
            None => {
                self.column.numbers[run] = seconds / 60.0;
                self.units.push((run, TIME_UNIT));
            }
        }
    }

    fn finish(mut self) -> Column {
        self.column.kind = self.kind();
        match self.column.kind {
            ColumnKind::Number => self.check_units(),
            ColumnKind::Date => self.read_clocks(),
            _ => self.column.marks = Marks::default(),
        }
        if self.column.names_each_run() {
            self.column.kind = ColumnKind::Identifier;
        }
        self.column
    }

    fn kind(&self) -> ColumnKind {
        // The 0 of a centre point is a level between - and +.
        let is_signs = self.words > 0 && self.signs == self.words + self.numeric_cells;
        let has_none = || {
            self.column
                .texts()
                .any(|text| text.eq_ignore_ascii_case("none"))
        };
        if self.numeric_cells > 0 && self.numeric_cells >= self.words + self.dates && !is_signs {
            ColumnKind::Number
        } else if self.dates > self.words {
            ColumnKind::Date
        } else if self.words > 0 || has_none() {
            ColumnKind::Category
        } else {
            ColumnKind::Empty
        }
    }

    fn read_clocks(&mut self) {
        let column = &mut self.column;
        let is_all_clocks = self.clocks.len() == column.faults.len() && self.numeric_cells == 0;
        let size = seconds_in(column.unit.as_deref().unwrap_or(TIME_UNIT));
        if let Some(size) = size.filter(|_| is_all_clocks) {
            column.faults.clear();
            for &(run, seconds) in &self.clocks {
                column.numbers[run] = seconds / size;
            }
        }
    }

    /// Every number must be in the header's unit or, without one, in that of the first number.
    fn check_units(&mut self) {
        if self.units.is_empty() {
            return;
        }
        let numbers = self.unit_of_each_number();
        let column = &self.column;
        let percentages = numbers.iter().filter(|(_, unit)| *unit == "%");
        let sizes = percentages.map(|&(run, _)| column.numbers[run].abs());
        let percentages = sizes.minmax().into_option();
        let own = percentages.map_or(numbers[0].1, |_| "%");
        let expected = column.unit.clone().unwrap_or_else(|| own.to_owned());
        let is_stated = column.unit.is_some();
        let fault = |&(run, unit): &(usize, &str)| {
            let value = column.numbers[run];
            let fault = match (unit, percentages) {
                ("", Some(sizes)) => {
                    may_be_share(value, sizes, is_stated).then_some(Fault::ShareOrPercent(value))
                }
                ("", None) if is_stated => None,
                // The header may say which per cent: wt% or at.%.
                ("%", _) if expected.contains('%') => None,
                _ => (!same_unit(unit, &expected)).then(|| Fault::OtherUnit(expected.clone())),
            };
            Some((run, fault?))
        };
        let faults = numbers.iter().filter_map(fault).collect_vec();
        self.add_faults(faults);
        self.column.unit = Some(expected).filter(|unit| !unit.is_empty());
    }

    /// Each run that has a number, with its unit or with empty text.
    fn unit_of_each_number(&self) -> Vec<(usize, &'a str)> {
        let faults = self.column.faults.iter();
        let ambiguous = faults.filter(|(_, fault)| matches!(fault, Fault::Ambiguous(_)));
        let certain = self
            .column
            .numbers
            .iter()
            .positions(|value| !value.is_nan());
        let bare = certain
            .merge(ambiguous.map(|(run, _)| *run))
            .map(|run| (run, ""));
        let all = self.units.iter().copied().merge_by(bare, |a, b| a.0 <= b.0);
        all.dedup_by(|a, b| a.0 == b.0).collect()
    }

    /// They take the place of earlier faults of the same runs.
    fn add_faults(&mut self, faults: Vec<(usize, Fault)>) {
        let column = &mut self.column;
        for (run, _) in &faults {
            column.numbers[*run] = f64::NAN;
        }
        let all = faults
            .into_iter()
            .merge_by(column.faults.drain(..), |a, b| a.0 <= b.0);
        column.faults = all.dedup_by(|a, b| a.0 == b.0).collect();
    }
}

/// Whether a bare number could be a share of one, among percentages from `low` to `high`. Under a
/// header that says %, it must also be too small to be one of them.
fn may_be_share(value: f64, (low, high): (f64, f64), is_stated: bool) -> bool {
    let size = value.abs();
    size > 0.0 && size <= (3.0 * high / 100.0).max(1.0) && (!is_stated || size < low / 3.0)
}
