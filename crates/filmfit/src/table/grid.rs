//! A sheet's filled cells as text, before anything is known of its layout.

use crate::error::require;
use crate::{Result, limits};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Titles, headers and footnotes that may stand beside the most rows of data.
const SPARE_ROWS: usize = 1000;

/// How the file stored a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    Text,
    /// A workbook's number, spelled with a decimal point whatever the user's dialect.
    Number,
    Date,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell<'a> {
    pub text: &'a str,
    pub stored: Stored,
}

impl Cell<'_> {
    pub const EMPTY: Self = Self {
        text: "",
        stored: Stored::Text,
    };
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
    column: u16,
    stored: Stored,
}

struct RowStart {
    number: u32,
    first: u32,
    fields: u32,
}

/// Only filled cells take room, so a stray cell far from the table costs nothing.
#[derive(Default)]
pub(super) struct Grid {
    text: String,
    entries: Vec<Entry>,
    rows: Vec<RowStart>,
}

/// The first column of a merged area, and its rows from 1.
pub(super) struct Merge {
    pub column: usize,
    pub rows: RangeInclusive<u32>,
}

/// One row that has something in it.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// As a spreadsheet shows it, from 1.
    pub number: u32,
    /// The fields of a line of text, empty ones too; 0 in a workbook.
    pub fields: usize,
    entries: &'a [Entry],
    text: &'a str,
}

impl Grid {
    /// Adds a cell after the last one.
    pub fn push(&mut self, row: u32, column: usize, cell: Cell) -> Result<()> {
        let text = cell.text.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
        });
        if text.is_empty() {
            return Ok(());
        }
        let last = self
            .rows
            .last()
            .zip(self.entries.last())
            .map(|(row, entry)| (row.number, entry.column.into()));
        require!(
            last < Some((row, column)),
            "it is damaged: its cells are out of order in row {row}"
        );
        if self.rows.last().is_none_or(|last| last.number != row) {
            require!(
                self.rows.len() < limits::ROWS + SPARE_ROWS,
                "it has more than the limit of {} rows",
                limits::ROWS
            );
            self.rows.push(RowStart {
                number: row,
                first: self.entries.len() as u32,
                fields: 0,
            });
        }
        require!(
            column < 16_384,
            "it has more than the limit of 16384 columns"
        );
        require!(
            self.entries.len() < limits::CELLS,
            "it has more than the limit of {} cells",
            limits::CELLS
        );
        let start = self.text.len() as u32;
        crate::files::check_size("its text", (self.text.len() + text.len()) as u64)?;
        if text.is_ascii() && !text.contains(['\t', '\n', '\r']) && !text.contains("  ") {
            self.text.push_str(text);
        } else {
            // What looks the same reads the same: any run of spaces is one, and a number may be typed full-width.
            let is_wide_number = text
                .chars()
                .all(|c| c.is_ascii() || ('＋'..='９').contains(&c));
            let text = if is_wide_number {
                super::units::comparable(text)
            } else {
                text.to_owned()
            };
            self.text
                .push_str(&itertools::join(text.split_whitespace(), " "));
        }
        self.entries.push(Entry {
            start,
            end: self.text.len() as u32,
            column: column as u16,
            stored: cell.stored,
        });
        Ok(())
    }

    /// Records how many fields the line of `row` had.
    pub fn end_line(&mut self, row: u32, fields: usize) {
        if let Some(last) = self.rows.last_mut().filter(|last| last.number == row) {
            last.fields = fields as u32;
        }
    }

    /// A cell that is merged down a column applies to every row of the merge.
    pub fn filled_down(self, mut merges: Vec<Merge>) -> Result<Self> {
        merges.retain(|merge| merge.rows.start() < merge.rows.end());
        if merges.is_empty() {
            return Ok(self);
        }
        merges.sort_by_key(|merge| *merge.rows.start());
        let (mut filled, mut merges, mut open) = (
            Self::default(),
            merges.into_iter().peekable(),
            BTreeMap::new(),
        );
        for row in self.rows() {
            open.retain(|_, (last, _)| *last >= row.number);
            while let Some(Merge { column, rows }) =
                merges.next_if(|merge| *merge.rows.start() <= row.number)
            {
                if *rows.start() == row.number && row.get(column) != Cell::EMPTY {
                    open.insert(column, (*rows.end(), row.get(column)));
                }
            }
            let cells: BTreeMap<_, _> = row
                .cells()
                .chain(open.iter().map(|(&column, &(_, cell))| (column, cell)))
                .collect();
            cells
                .into_iter()
                .try_for_each(|(column, cell)| filled.push(row.number, column, cell))?;
        }
        Ok(filled)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().enumerate().map(|(index, row)| {
            let end = self
                .rows
                .get(index + 1)
                .map_or(self.entries.len(), |next| next.first as usize);
            let entries = &self.entries[row.first as usize..end];
            Row {
                number: row.number,
                fields: row.fields as usize,
                entries,
                text: &self.text,
            }
        })
    }
}

impl<'a> Row<'a> {
    fn cell(&self, entry: &Entry) -> Cell<'a> {
        Cell {
            text: &self.text[entry.start as usize..entry.end as usize],
            stored: entry.stored,
        }
    }

    /// The filled cells with their columns, from 0.
    pub fn cells(
        self,
    ) -> impl DoubleEndedIterator<Item = (usize, Cell<'a>)> + ExactSizeIterator + Clone {
        self.entries
            .iter()
            .map(move |entry| (entry.column.into(), self.cell(entry)))
    }

    pub fn get(&self, column: usize) -> Cell<'a> {
        let found = self
            .entries
            .binary_search_by_key(&column, |entry| entry.column.into());
        found.map_or(Cell::EMPTY, |index| self.cell(&self.entries[index]))
    }

    /// The part of the row inside `columns`, if anything is there.
    pub fn within(self, columns: &RangeInclusive<usize>) -> Option<Self> {
        let first = self
            .entries
            .partition_point(|entry| usize::from(entry.column) < *columns.start());
        let end = self
            .entries
            .partition_point(|entry| usize::from(entry.column) <= *columns.end());
        (first < end).then(|| Self {
            entries: &self.entries[first..end],
            ..self
        })
    }
}

/// A, B, … Z, AA for columns 0, 1, ….
pub(super) fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 {
        last.to_string()
    } else {
        format!("{}{last}", letters(column / 26 - 1))
    }
}

/// The columns and rows of `A3:F22`. Without a last row, as in `A3:F`, it runs to the end.
pub(super) fn parse_range(text: &str) -> Option<(RangeInclusive<usize>, RangeInclusive<u32>)> {
    let corner = |text: &str, no_row: u32| {
        let text = text.trim().replace('$', "").to_ascii_uppercase();
        let (name, row) = text.split_at(
            text.find(|c: char| !c.is_ascii_uppercase())
                .unwrap_or(text.len()),
        );
        let column = (1..=3).contains(&name.len()).then(|| {
            name.bytes()
                .fold(0, |n, b| n * 26 + usize::from(b - b'A') + 1)
        })?;
        Some((
            column - 1,
            if row.is_empty() {
                no_row
            } else {
                row.parse().ok()?
            },
        ))
    };
    let (from, to) = text.split_once(':')?;
    let ((left, top), (right, bottom)) = (corner(from, 1)?, corner(to, u32::MAX)?);
    (left <= right && top <= bottom).then_some((left..=right, top..=bottom))
}
