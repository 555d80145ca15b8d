//! Rows of a sheet, as a user names them.

use super::Form;
use super::value::Value;
use crate::error::input;
use crate::numbers::stretches;
use crate::{Error, Result};
use itertools::Itertools;
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

/// As many as a spreadsheet has.
const LAST_ROW: u32 = 1 << 20;

/// Rows by their numbers in the sheet. As text they are `7,12..15`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowSet(BTreeSet<u32>);

impl RowSet {
    /// Whether it has this row.
    pub fn contains(&self, row: u32) -> bool {
        self.0.contains(&row)
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rows, in order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().copied()
    }
}

impl FromIterator<u32> for RowSet {
    fn from_iter<I: IntoIterator<Item = u32>>(rows: I) -> Self {
        Self(rows.into_iter().collect())
    }
}

impl FromStr for RowSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|row| (1..=LAST_ROW).contains(row))
        };
        let range = |part: &str| {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            let ends = number(first).zip(number(last));
            let rows = ends.map(|(first, last)| first..=last);
            rows.filter(|rows| !rows.is_empty()).ok_or_else(|| {
                input!(
                    Option,
                    "\"{}\" is not a row of the sheet, or rows such as 12..15",
                    part.trim()
                )
            })
        };
        let parts = text
            .split([',', ';'])
            .filter(|part| !part.trim().is_empty());
        parts.map(range).flatten_ok().collect()
    }
}

impl fmt::Display for RowSet {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(
            to,
            "{}",
            stretches(&self.iter().collect_vec(), "..").join(",")
        )
    }
}

impl Value for RowSet {
    const FORM: Form = Form::Rows;
    const CHOICES: &'static [&'static str] = &[];
    const IS_LIST: bool = true;

    fn from_words(_: &'static str, words: &[String]) -> Result<Self> {
        words.join(",").parse()
    }

    fn to_words(&self) -> Vec<String> {
        Vec::from_iter((!self.is_empty()).then(|| self.to_string()))
    }
}
