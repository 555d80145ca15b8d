//! What became of each row of a sheet. All that is said of rows that were left out comes from here.

use crate::Message;
use crate::error::message;
use crate::numbers::rows;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use std::fmt;

/// Why a row or cell is not part of the runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    /// The user asked for it.
    Excluded,
    /// It is outside the cells that the user named.
    OutsideCells,
    /// The sheet hides it.
    Hidden,
    /// A title, or anything else above the header.
    AboveHeader,
    /// It fills none of the table's columns.
    OutsideTable,
    /// A single cell beside a run.
    Margin,
    /// It starts with `#`.
    Comment,
    /// Words, and no number.
    Remark,
    /// A line of dashes.
    Rule,
    /// It repeats the header or the units.
    HeaderAgain,
    /// Limits of the factors or responses, such as `start` and `stop`.
    Settings,
    /// A mean or another statistic of the runs.
    Summary,
}

impl Reason {
    /// What the row was taken for, or where it stands.
    pub fn words(self) -> &'static str {
        match self {
            Self::Excluded => "on request",
            Self::OutsideCells => "outside the named cells",
            Self::Hidden => "hidden in the sheet",
            Self::AboveHeader => "above the header",
            Self::OutsideTable => "outside the table",
            Self::Margin => "in a margin",
            Self::Comment => "a comment",
            Self::Remark => "a remark",
            Self::Rule => "a rule",
            Self::HeaderAgain => "the header again",
            Self::Settings => "settings, not a run",
            Self::Summary => "a summary",
        }
    }

    /// The words that follow "Left out".
    fn phrase(self) -> String {
        match self {
            Self::Excluded => self.words().to_owned(),
            _ => format!("as {}", self.words()),
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.words())
    }
}

/// A row or cell that is not part of the runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    /// Its row in the sheet.
    pub row: u32,
    /// Its column, for a single cell.
    pub column: Option<String>,
    /// Why it is no run.
    pub reason: Reason,
    /// How it starts.
    pub text: String,
    /// Whether it holds a number.
    pub holds_number: bool,
}

impl Skipped {
    /// Nobody takes a title for a run, and a cell in a margin belongs to a row that is one.
    fn is_announced(&self) -> bool {
        match self.reason {
            Reason::Margin => false,
            Reason::AboveHeader | Reason::OutsideCells => self.holds_number,
            _ => true,
        }
    }
}

/// The rows that were left out for one reason. It is displayed as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LeftOut {
    /// Such as "as a summary" or "for lack of temperature".
    pub reason: String,
    /// Their rows in the sheet.
    pub rows: Vec<u32>,
}

impl LeftOut {
    /// The sentence, with its rows as its place.
    pub fn note(&self) -> Message {
        message!(Runs, "{self}").at(|place| place.rows = self.rows.clone())
    }

    pub(super) fn by_reason(skipped: &[Skipped]) -> Vec<Self> {
        let announced = skipped.iter().filter(|skipped| skipped.is_announced());
        let groups = announced.map(|skipped| (skipped.reason, skipped.row));
        let group = |(reason, rows): (Reason, _)| Self {
            reason: reason.phrase(),
            rows,
        };
        groups
            .into_group_map()
            .into_iter()
            .sorted()
            .map(group)
            .collect()
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        let rows = rows(self.rows.iter().copied());
        write!(to, "Left out {}: {rows}.", self.reason)
    }
}
