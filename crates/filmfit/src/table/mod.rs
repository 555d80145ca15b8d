//! Bytes to typed columns: delimited text, workbooks, and the layouts that laboratories give them.

mod address;
mod assemble;
mod cell;
mod column;
mod dates;
mod decimals;
mod delimited;
mod faults;
mod frame;
mod grid;
mod inspection;
mod layout;
pub(crate) mod names;
mod raw;
mod record;
mod sheets;
mod treat;
mod units;
mod values;
mod workbook;

pub use column::{Column, ColumnKind};
pub(crate) use dates::Dates;
pub(crate) use frame::empty_workbook;
pub use frame::{Frame, Values};
pub use inspection::{ColumnInspection, Inspection, OddCell};
pub use names::without_unit;
pub(crate) use raw::every_cell;
pub use record::{LeftOut, Reason, Skipped};
pub(crate) use units::is_unit;

use crate::error::require;
use crate::message::{Message, Remedy};
use crate::numbers::listing;
use crate::spec::ReadOptions;
use crate::{Error, Result, files};
use address::letters;
use itertools::Itertools;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::path::Path;

/// A spreadsheet takes text that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// Where a table came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Source {
    /// The file's name, without its folder.
    pub name: String,
    /// The workbook's sheet.
    pub sheet: Option<String>,
    /// The SHA-256 of the file's bytes, in hexadecimal.
    pub sha256: Option<String>,
    /// Whether a comment starts with `# Synthetic`, as in the examples.
    pub synthetic: bool,
}

impl Source {
    /// Records that a message is about this table.
    pub(crate) fn locate(&self, message: Message) -> Message {
        message.at(|place| {
            place.file = Some(self.name.clone());
            place.sheet = self.sheet.clone();
        })
    }

    /// The name, with the sheet if there is one.
    pub fn title(&self) -> String {
        self.sheet.as_ref().map_or_else(
            || self.name.clone(),
            |sheet| format!("{}, sheet \"{sheet}\"", self.name),
        )
    }
}

/// How a text file is written. Results are written the same way.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Dialect {
    /// `None` for a workbook.
    pub delimiter: Option<char>,
    /// Whether numbers have a decimal comma.
    pub decimal_comma: bool,
    /// `None` for a workbook.
    pub encoding: Option<&'static str>,
    /// Whether the file starts with a byte order mark.
    pub byte_order_mark: bool,
}

/// A table of runs, as it was understood.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Where it came from.
    pub source: Source,
    /// All the sheets of its workbook.
    pub sheets: Vec<String>,
    /// How its text was written.
    pub dialect: Dialect,
    /// The sheet's row that names the columns, from 1.
    pub header_row: u32,
    /// The next row, where the names take two.
    pub second_header_row: Option<u32>,
    /// The sheet's row of units, if it has one.
    pub units_row: Option<u32>,
    /// The sheet's row of each run.
    pub rows: Vec<u32>,
    /// The columns, from left to right.
    pub columns: Vec<Column>,
    /// Every other row that has something in it, and the cells in the margins.
    pub skipped: Vec<Skipped>,
    /// Labels that the user has said are not other spellings of one another.
    literal_labels: Vec<String>,
    moves: layout::Moves,
}

impl Table {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let name = if path == Path::new("-") {
            "standard input".into()
        } else {
            path.file_name().unwrap_or_default().to_string_lossy()
        };
        Self::from_bytes(&name, &files::read(path)?, options)
    }

    /// Reads a file's bytes. The format is told from them; `name` is for messages.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        files::check_size(name, bytes.len() as u64)?;
        let read = || {
            if workbook::is_workbook(bytes) {
                return sheets::choose(&workbook::read(bytes)?, options);
            }
            require!(
                options.sheet.is_none(),
                Option,
                "it is text, and has no sheets"
            );
            let (grid, dialect) = delimited::read(bytes, options)?;
            Self::from_grid(&grid, dialect, options)
        };
        let mut table = read().map_err(|error: Error| error.in_file(name))?;
        table.source.name = name.to_owned();
        table.source.sha256 = Some(
            Sha256::digest(bytes)
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect(),
        );
        Ok(table)
    }

    /// The rows that are no runs, by reason, apart from titles.
    pub fn left_out(&self) -> Vec<LeftOut> {
        LeftOut::by_reason(&self.skipped)
    }

    /// The same, as a sentence for each reason.
    pub fn skipped_notes(&self) -> Vec<Message> {
        self.left_out().iter().map(LeftOut::note).collect()
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.columns
            .iter()
            .map(|column| column.name.as_str())
            .collect()
    }

    /// The column of that name, also without its unit, case or spaces. Of two with one name, `d@C` is the one in column C.
    pub fn column(&self, name: &str) -> Result<&Column> {
        let names = self.names();
        let found = names::matches(&names, name)
            .into_iter()
            .map(|at| &self.columns[at])
            .collect_vec();
        if let Some((bare, letter)) = name.rsplit_once('@').filter(|_| found.is_empty()) {
            let mut named = names::matches(&names, bare)
                .into_iter()
                .map(|at| &self.columns[at]);
            if let Some(column) =
                named.find(|column| letters(column.place).eq_ignore_ascii_case(letter))
            {
                return Ok(column);
            }
        }
        require!(
            found.len() < 2 || !found.iter().map(|column| &column.name).all_equal(),
            Name,
            "{}: more than one column is named \"{}\"; pick one by its letter: {}",
            self.source.title(),
            found[0].name,
            listing(
                found
                    .iter()
                    .map(|column| format!("\"{}\"", self.unique_name(column)))
            )
        );
        let found = names::find(&names, name, "column");
        let at = found.map_err(|error| error.amended(|message| self.no_such_column(message)))?;
        Ok(&self.columns[at])
    }

    /// Adds the table's title, and a doubt about an encoding that had to be guessed.
    fn no_such_column(&self, message: Message) -> Message {
        let message = self
            .source
            .locate(message)
            .after(format!("{}: ", self.source.title()));
        match self.dialect.encoding {
            Some(encoding) if !encoding.starts_with("UTF") => message
                .then(format!(
                    ". The text was read as {encoding}; if the names look wrong, add "
                ))
                .remedy(Remedy::change("encoding")),
            _ => message,
        }
    }

    /// The column's name, with its letter if another has that name too.
    pub fn unique_name(&self, column: &Column) -> String {
        let shared = self
            .columns
            .iter()
            .any(|other| other.name == column.name && other.place != column.place);
        if shared {
            format!("{}@{}", column.name, letters(column.place))
        } else {
            column.name.clone()
        }
    }

    /// The columns that lists such as `["a,b", "c"]` name, each once.
    pub(crate) fn select(&self, lists: &[String]) -> Result<Vec<&Column>> {
        let columns: Vec<&Column> = names::split_lists(&self.names(), lists)
            .into_iter()
            .map(|name| self.column(name))
            .try_collect()?;
        Ok(columns
            .into_iter()
            .unique_by(|column| column.place)
            .collect())
    }
}
