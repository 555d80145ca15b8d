//! Results as sentences and tables, which the terminal, the reports and the page all show.

pub mod choices;
pub mod data;
pub mod discoveries;
pub mod export;
pub mod fit;
pub mod inspection;
pub mod outcome;
pub mod predictions;
pub mod study;
pub mod verdict;

use filmfit::dataset::Response;
use filmfit::fit::Findings;
use filmfit::numbers::significant;
use filmfit::{Kind, Message, Model};

/// One response of a model, with what fitting found of it.
#[derive(Clone, Copy)]
pub struct Fitted<'a> {
    /// The whole model.
    pub model: &'a Model,
    /// Its place among the responses.
    pub at: usize,
    /// Its runs and labels.
    pub response: &'a Response,
    /// What was found.
    pub findings: &'a Findings,
    /// The kind of model that was saved.
    pub chosen: Kind,
}

impl<'a> Fitted<'a> {
    /// Each response of the model.
    pub fn all(model: &'a Model) -> impl Iterator<Item = Self> {
        let pairs = model.data().responses.iter().zip(model.findings());
        pairs
            .enumerate()
            .map(move |(at, (response, findings))| Self {
                model,
                at,
                response,
                findings,
                chosen: model.settings().model,
            })
    }

    /// An outcome's labels, the favourable one first; `None` for a number.
    pub fn labels(&self) -> Option<&'a [String]> {
        self.response.levels.as_deref()
    }
}

/// One piece of a summary.
#[derive(Clone, Debug)]
pub enum Block {
    /// The name of what follows.
    Heading(String),
    /// A few sentences.
    Line(String),
    /// A few sentences that may name options, which each front end words in its own terms.
    Note(Message),
    /// A table.
    Table(Listing),
}

/// A table of text.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The columns' names.
    pub header: Vec<String>,
    /// The cells, row by row.
    pub rows: Vec<Vec<String>>,
}

impl Listing {
    pub(crate) fn new<T: ToString>(
        header: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            header: header.into_iter().map(|name| name.to_string()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    fn insert_column(&mut self, at: usize, name: &str, cells: impl Iterator<Item = String>) {
        self.header.insert(at, name.to_owned());
        for (row, cell) in self.rows.iter_mut().zip(cells) {
            row.insert(at, cell);
        }
    }

    /// Whether a column holds numbers, and so is set flush right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let starts_as_number = |cell: &str| {
            cell.trim_start_matches(['-', '±', '<', '>'])
                .starts_with(|c: char| c.is_ascii_digit())
        };
        column > 0
            && self.rows.iter().all(|row| {
                row[column].is_empty() || row[column] == UNDEFINED || starts_as_number(&row[column])
            })
    }
}

const UNDEFINED: &str = "–";

/// A counted share, which unlike a chance may be 0 or 100 %.
pub(crate) fn share(value: Option<f64>) -> String {
    value.map_or(UNDEFINED.to_owned(), |value| {
        format!("{} %", (100.0 * value).round() + 0.0)
    })
}

/// R² or AA, to three decimals.
pub(crate) fn score(value: Option<f64>) -> String {
    match value {
        Some(value) if value <= -100.0 => significant(value, 2),
        Some(value) if value <= -10.0 => format!("{value:.1}"),
        Some(value) => format!("{value:.3}").replace("-0.000", "0.000"),
        None => UNDEFINED.to_owned(),
    }
}

/// An error, to three significant digits.
pub(crate) fn size(value: Option<f64>) -> String {
    value.map_or(UNDEFINED.to_owned(), |value| {
        significant(value, if value < 1e-4 { 2 } else { 3 })
    })
}

/// A value with the digits that its uncertainty deserves: two digits of `doubt`, or five of its own without one.
pub(crate) fn rounded(value: f64, doubt: f64) -> String {
    let decimals = 1.0 - doubt.log10().floor();
    match decimals {
        _ if value.is_nan() => UNDEFINED.to_owned(),
        0.0..=7.0 if value.abs() < 1e7 => format!("{:.*}", decimals as usize, value + 0.0),
        _ if decimals.is_finite() => significant(
            value,
            (value.abs().log10().floor() + 1.0 + decimals).clamp(2.0, 12.0) as usize,
        ),
        _ => significant(value, 5),
    }
}
