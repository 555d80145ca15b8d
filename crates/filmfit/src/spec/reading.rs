//! The options for reading a table.

use super::declare::section;
use super::value::word;
use super::{RowSet, Task};
use crate::error::message;
use crate::message::Remedy;
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

section! {
    /// What the reader should not have to find out. The default finds everything.
    pub struct ReadOptions, under "Reading the table" {
        {
            /// Names of columns that will be used. They pick the sheet of a workbook.
            wanted: Vec<String>
        }
        /// The workbook's sheet, by name or by number from 1; by default the one with the named columns
        sheet: Option<String> = None, as "NAME", for Task::ALL;
        /// The table's cells, header included
        cells: Option<String> = None, as "A3:F22", for Task::ALL;
        /// The text's encoding, such as windows-1252 or gbk
        encoding: Option<String> = None, as "NAME", for Task::ALL;
        /// What separates the cells: a character, tab or space
        delimiter: Option<char> = None, as "CHAR", for Task::ALL;
        /// Settles the decimal mark, where 1,234 could be read two ways
        decimal_comma: Option<bool> = None, as "MARK", for Task::ALL;
        /// What an odd cell means: "n.d.=<0.1", "cracked=failed", "lost=missing" or "o2=O2"
        treat: Vec<Treatment> = Vec::new(), as "TEXT=VALUE", for Task::ALL;
        /// Leave out these rows of the sheet: 7, or 7,12..15
        exclude: RowSet = RowSet::default(), as "ROW", for Task::ALL;
        /// These rows are runs, although they are hidden or look like something else
        include: RowSet = RowSet::default(), as "ROW", for Task::ALL;
    }
}

impl ReadOptions {
    /// Without what describes one file only.
    pub fn for_another_file(&self) -> Self {
        Self {
            decimal_comma: self.decimal_comma,
            treat: self.treat.clone(),
            ..Self::default()
        }
    }
}

/// What an odd cell means. As text it is `n.d.=<0.1`, `cracked=failed` or `o2=O2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Treatment {
    /// What the cell says.
    pub from: String,
    /// What is read in its place.
    pub to: String,
}

impl FromStr for Treatment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // In `n.d.=<=1` the last sign belongs to the limit.
        let divides = |&at: &usize| !text[..at].ends_with("=<") && !text[..at].ends_with("=>");
        let at = text.rmatch_indices('=').map(|(at, _)| at).find(divides);
        let at = at.ok_or_else(|| {
            message!(Option, "\"{text}\" should look like ")
                .remedy(Remedy::like("treat", "n.d.=0"))
                .then(" or ")
                .remedy(Remedy::like("treat", "lost=missing"))
        })?;
        Ok(Self {
            from: text[..at].to_owned(),
            to: text[at + 1..].to_owned(),
        })
    }
}

impl fmt::Display for Treatment {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(to, "{}={}", self.from, self.to)
    }
}

word!(Treatment, Assignment);
