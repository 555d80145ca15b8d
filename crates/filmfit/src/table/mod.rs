//! Bytes to typed columns: delimited text, workbooks, and the layouts that laboratories give them.

mod cell;
mod column;
mod delimited;
mod frame;
mod grid;
mod header;
mod inspection;
mod layout;
pub(crate) mod names;
mod sheets;
mod units;
mod values;
mod workbook;

pub use column::{Column, ColumnKind};
pub(crate) use frame::empty_workbook;
pub use frame::{Frame, Values};
pub use inspection::{ColumnInspection, Inspection, OddCell};
pub use names::without_unit;

use crate::error::{input, require};
use crate::numbers::listing;
use crate::{Error, Result, files, limits};
use column::Marks;
use grid::{Cell, Grid, Stored, letters};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::path::Path;

/// A spreadsheet takes text that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// What the reader should not have to find out. The default finds everything.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// A workbook's sheet, by name or by number from 1.
    pub sheet: Option<String>,
    /// The table's cells with its header, such as `A3:F22`.
    pub cells: Option<String>,
    /// The encoding of text, such as `windows-1252`.
    pub encoding: Option<String>,
    /// What separates the cells of text.
    pub delimiter: Option<char>,
    /// Whether numbers in text have a decimal comma.
    pub decimal_comma: Option<bool>,
    /// What odd cells mean: `n.d.=0`, `<0.1=missing`, `o2=O2`.
    pub treat: Vec<String>,
    /// Names of columns that will be used. They pick the sheet of a workbook.
    pub wanted: Vec<String>,
}

/// Where a table came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

/// A row or cell that is not part of the runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    /// Its row in the sheet.
    pub row: u32,
    /// Its column, for a single cell.
    pub column: Option<String>,
    /// What it was taken for.
    pub reason: &'static str,
    /// How it starts.
    pub text: String,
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
    /// The sheet's row of units, if it has one.
    pub units_row: Option<u32>,
    /// The sheet's row of each run.
    pub rows: Vec<u32>,
    /// The columns, from left to right.
    pub columns: Vec<Column>,
    /// What was left out.
    pub skipped: Vec<Skipped>,
    /// Labels that the user has said are not other spellings of one another.
    kept_apart: Vec<String>,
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
            require!(options.sheet.is_none(), "it is text, and has no sheets");
            let (grid, dialect) = delimited::read(bytes, options)?;
            Self::from_grid(&grid, dialect, options)
        };
        let mut table = read().map_err(|error: Error| input!("{name}: {error}"))?;
        table.source.name = name.to_owned();
        table.source.sha256 = Some(
            Sha256::digest(bytes)
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect(),
        );
        Ok(table)
    }

    /// Takes columns that are in memory. Their rows count from 2, as if under a header. Text is read as a file's is.
    pub fn from_frame(name: &str, frame: Frame, options: &ReadOptions) -> Result<Self> {
        let (rows, treat) = (frame.rows(), treatments(&options.treat)?);
        require!(
            rows > 0 && frame.columns.iter().all(|(_, values)| values.len() == rows),
            "{name} has no rows, or columns of different lengths"
        );
        require!(
            rows <= limits::ROWS,
            "{name} has more than the limit of {} rows",
            limits::ROWS
        );
        let read = |(place, (name, values)): (usize, (String, Values))| match values {
            Values::Numbers(numbers) => {
                Column::from_numbers(name.trim().to_owned(), place, numbers)
            }
            Values::Texts(texts) => {
                let cells = texts.iter().map(|text| {
                    treated(
                        Cell {
                            text: text.trim(),
                            stored: Stored::Text,
                        },
                        &treat,
                    )
                });
                Column::read(name.trim().to_owned(), place, None, cells)
            }
        };
        let mut columns = frame
            .columns
            .into_iter()
            .enumerate()
            .map(read)
            .collect_vec();
        settle_decimals(&mut columns, None, options.decimal_comma);
        let source = Source {
            name: name.to_owned(),
            ..Source::default()
        };
        Ok(Self {
            source,
            header_row: 1,
            rows: (2..).take(rows).collect(),
            columns,
            kept_apart: kept_apart(&treat),
            ..Self::default()
        })
    }

    fn from_grid(grid: &Grid, mut dialect: Dialect, options: &ReadOptions) -> Result<Self> {
        let (across, down) = match &options.cells {
            Some(text) => grid::parse_range(text)
                .ok_or_else(|| input!("\"{text}\" is not a range of cells such as A3:F22"))?,
            None => (0..=usize::MAX, 0..=u32::MAX),
        };
        let rows = grid
            .rows()
            .filter(|row| down.contains(&row.number))
            .filter_map(|row| row.within(&across))
            .collect_vec();
        let treat = treatments(&options.treat)?;
        let layout = layout::find(
            &rows,
            dialect.delimiter,
            options.cells.is_some(),
            &kept_apart(&treat),
        )?;
        drop(rows);
        require!(
            layout.runs.len() <= limits::ROWS,
            "it has more than the limit of {} rows",
            limits::ROWS
        );
        require!(
            layout.runs.len() * layout.columns.len() <= limits::CELLS,
            "it has more than the limit of {} cells",
            limits::CELLS
        );
        let read = |(place, name): &(usize, String)| {
            let unit = layout
                .units
                .map(|row| row.get(*place).text)
                .map(|text| units::unbracketed(text).unwrap_or(text));
            let unit = unit.filter(|unit| {
                !["", "-", "–", "1", name].contains(unit)
                    && !unit.to_lowercase().starts_with("unit")
            });
            let cells = layout.runs.iter().map(|row| row.get(*place));
            Column::read(
                name.clone(),
                *place,
                unit,
                cells.map(|cell| treated(cell, &treat)),
            )
        };
        let mut columns: Vec<Column> = layout.columns.par_iter().map(read).collect();
        dialect.decimal_comma =
            settle_decimals(&mut columns, dialect.delimiter, options.decimal_comma);
        Ok(Self {
            source: Source {
                synthetic: layout
                    .skipped
                    .iter()
                    .any(|skipped| skipped.text.starts_with("# Synthetic")),
                ..Source::default()
            },
            sheets: Vec::new(),
            dialect,
            header_row: layout.header.number,
            units_row: layout.units.map(|row| row.number),
            rows: layout.runs.iter().map(|row| row.number).collect(),
            columns,
            skipped: layout.skipped,
            kept_apart: kept_apart(&treat),
        })
    }

    /// A sentence for each kind of row that was skipped under the header.
    pub fn skipped_notes(&self) -> Vec<String> {
        let among_runs = self
            .skipped
            .iter()
            .filter(|skipped| skipped.row > self.header_row && skipped.column.is_none());
        let by_reason = among_runs
            .map(|skipped| (skipped.reason, skipped.row))
            .into_group_map()
            .into_iter()
            .sorted();
        by_reason
            .map(|(reason, rows)| format!("Skipped as {reason}: {}.", crate::numbers::rows(rows)))
            .collect()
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
            "{}: more than one column is named \"{}\"; pick one by its letter: {}",
            self.source.title(),
            found[0].name,
            listing(
                found
                    .iter()
                    .map(|column| format!("\"{}\"", self.unique_name(column)))
            )
        );
        let legacy = self
            .dialect
            .encoding
            .filter(|encoding| !encoding.starts_with("UTF"));
        let hint = legacy.map(|encoding| {
            format!(". The text was read as {encoding}; if the names look wrong, add --encoding")
        });
        let at = names::find(&names, name, "column").map_err(|error| {
            input!(
                "{}: {error}{}",
                self.source.title(),
                hint.unwrap_or_default()
            )
        })?;
        Ok(&self.columns[at])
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

fn treatments(rules: &[String]) -> Result<Vec<(&str, Cell<'_>)>> {
    let mut parsed = Vec::new();
    for rule in rules {
        let (from, to) = rule.rsplit_once('=').ok_or_else(|| {
            input!(
                "--treat \"{rule}\" should look like --treat \"n.d.=0\" or --treat \"<0.1=missing\""
            )
        })?;
        let stored = if to.trim().parse().is_ok_and(f64::is_finite) {
            Stored::Number
        } else {
            Stored::Text
        };
        parsed.push((
            from.trim(),
            Cell {
                text: to.trim(),
                stored,
            },
        ));
    }
    Ok(parsed)
}

fn treated<'a>(cell: Cell<'a>, treatments: &[(&str, Cell<'a>)]) -> Cell<'a> {
    treatments
        .iter()
        .find(|(from, _)| *from == cell.text)
        .map_or(cell, |(_, to)| *to)
}

fn kept_apart(treatments: &[(&str, Cell)]) -> Vec<String> {
    treatments
        .iter()
        .filter(|(from, to)| *from == to.text)
        .map(|(from, _)| from.to_string())
        .collect()
}

/// Decides numbers such as `1,234` where the file or the user can. True if the file has decimal commas.
fn settle_decimals(
    columns: &mut [Column],
    delimiter: Option<char>,
    decimal_comma: Option<bool>,
) -> bool {
    let seen = Marks {
        point: columns.iter().any(|c| c.marks.point),
        comma: columns.iter().any(|c| c.marks.comma),
    };
    let stated = decimal_comma.map(|comma| Marks {
        point: !comma,
        comma,
    });
    for column in columns {
        // With nothing against it, 1.234 has a decimal point; but semicolons suggest a decimal comma.
        let usual = seen == Marks::default()
            && delimiter != Some(';')
            && !column.texts().any(|text| text.contains(','));
        column.settle(
            stated.unwrap_or(Marks {
                point: seen.point || usual,
                ..seen
            }),
            stated.is_some(),
        );
    }
    decimal_comma.unwrap_or(if seen == Marks::default() {
        delimiter == Some(';')
    } else {
        !seen.point
    })
}
