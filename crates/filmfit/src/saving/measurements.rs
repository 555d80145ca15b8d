//! The cells of an earlier table of results that may be measurements: all but its settings and
//! what filmfit itself worked out.

use super::sheet::{Role, Sheet};
use crate::numbers::significant;
use crate::table::without_unit;
use encoding_rs::Encoding;
use itertools::Itertools;

/// How filmfit writes a prediction, and so which numbers it would hardly have written.
#[derive(Clone, Copy)]
struct Precision {
    /// The relative error of a written number.
    rounding: f64,
    /// A number with no more significant digits is taken to be a person's.
    typed_digits: usize,
}

const IN_FULL: Precision = Precision {
    rounding: 1e-12,
    typed_digits: 6,
};
/// A run sheet's predictions have six digits, of which the last is never 0.
const ON_A_RUN_SHEET: Precision = Precision {
    rounding: 2e-5,
    typed_digits: 5,
};

/// Each clause of filmfit's own flags and reasons has one of these.
const OWN_WORDS: [&str; 11] = [
    "nearest run",
    "has not been measured",
    "outside the measured",
    "far from every run",
    "not predicted",
    "fills the space",
    "exploring",
    "uncertainty",
    "chance of",
    "trade-off",
    "untried",
];

/// What the writer of a table knows of it.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// The columns that say which run it is, and so hold no measurement.
    pub settings: Vec<String>,
    pub encoding: Option<&'static Encoding>,
}

/// A cell that may be a measurement, and that the new file lacks, in words.
pub(super) fn lost(earlier: &[u8], new: &[u8], layout: &Layout) -> Option<String> {
    if earlier == new {
        return None;
    }
    let read = |bytes| Sheet::read(bytes, layout.encoding);
    let (Some(earlier), Some(new)) = (read(earlier), read(new)) else {
        return Some("cells that cannot be compared".to_owned());
    };
    // A value is kept only if it stays with its run, which the settings in both files tell.
    let shared = layout
        .settings
        .iter()
        .filter(|name| earlier.column(name).is_some() && new.column(name).is_some())
        .collect_vec();
    let mut kept = possible_measurements(&new, &layout.settings, &shared)
        .map(|cell| cell.comparable())
        .counts();
    for cell in possible_measurements(&earlier, &layout.settings, &shared) {
        match kept.get_mut(&cell.comparable()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => return Some(cell.in_words()),
        }
    }
    None
}

struct Cell<'a> {
    run: String,
    column: &'a str,
    text: String,
}

impl Cell<'_> {
    /// The same for `46,60` under `d` as for `46.6` under `d (nm)`.
    fn comparable(&self) -> String {
        [&self.run, without_unit(self.column), &plain(&self.text)].join("\0")
    }

    fn in_words(&self) -> String {
        let text: String = self.text.chars().take(40).collect();
        match self.column {
            "" => format!("\"{text}\" beside the table"),
            column => format!("\"{text}\" under \"{column}\""),
        }
    }
}

/// `run_names` are the settings by which each cell's run is known.
fn possible_measurements<'a>(
    sheet: &'a Sheet,
    settings: &[String],
    run_names: &[&String],
) -> impl Iterator<Item = Cell<'a>> {
    let roles = sheet.roles();
    let is_setting = setting_columns(sheet, settings);
    let precision = if sheet.is_run_sheet() {
        ON_A_RUN_SHEET
    } else {
        IN_FULL
    };
    let run_columns = run_names
        .iter()
        .filter_map(|name| sheet.column(name))
        .collect_vec();
    sheet.rows().flat_map(move |row| {
        let may_be_measured = |&at: &usize| match roles.get(at) {
            _ if row[at].is_empty() => false,
            // A stray quotation mark makes one cell of the rows under it.
            _ if row[at].contains(['\n', '\r']) => true,
            None => true,
            Some(Role::Given) => !is_setting[at],
            Some(Role::Predicted) => is_typed_over(&row[at..], precision),
            Some(Role::Label) => !sheet.is_likeliest_label(&row, at),
            Some(Role::Computed) => number(&row[at]).is_none(),
            Some(Role::Words) => !is_own_sentence(&row[at]),
        };
        let setting = |&at: &usize| row.get(at).map_or_else(String::new, |text| plain(text));
        let cell = |at: usize| Cell {
            run: run_columns.iter().map(setting).join("\0"),
            column: sheet.header.get(at).map_or("", String::as_str),
            text: row[at].clone(),
        };
        (0..row.len())
            .filter(may_be_measured)
            .map(cell)
            .collect_vec()
    })
}

/// Whether each column is a setting: of the new result, or of the earlier one as its window shows.
/// A second column of one name is the user's, and so is a response of the earlier result.
fn setting_columns(sheet: &Sheet, settings: &[String]) -> Vec<bool> {
    let named = settings
        .iter()
        .filter_map(|name| sheet.column(name))
        .collect_vec();
    let is_setting = |(at, name): (usize, &String)| {
        let has_window = sheet.has_qualified(name, "from") && sheet.column(name) == Some(at);
        (named.contains(&at) || has_window) && !sheet.has_qualified(name, "predicted")
    };
    sheet.header.iter().enumerate().map(is_setting).collect()
}

fn is_own_sentence(text: &str) -> bool {
    text.split("; ")
        .all(|clause| OWN_WORDS.iter().any(|words| clause.contains(words)))
}

/// Whether a person has replaced a prediction. `cells` start with it and its interval.
fn is_typed_over(cells: &[String], precision: Precision) -> bool {
    let Some(value) = number(&cells[0]) else {
        return true;
    };
    let has_few_digits = significant(value, precision.typed_digits).parse() == Ok(value);
    let end = |at: usize| cells.get(at).and_then(|text| number(text));
    let (Some(lower), Some(upper)) = (end(1), end(2)) else {
        return has_few_digits;
    };
    if !(lower..=upper).contains(&value) {
        return true;
    }
    // A prediction has few digits where it is held at a bound, or where a line gives a round number.
    let is_bound = value == lower || value == upper;
    let slack = precision.rounding * (upper - lower + value.abs());
    let is_centre = (value - lower.midpoint(upper)).abs() <= slack;
    has_few_digits && !is_bound && !is_centre
}

/// One spelling for each number.
fn plain(text: &str) -> String {
    number(text).map_or_else(|| text.to_owned(), |value| value.to_string())
}

fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok()
}
