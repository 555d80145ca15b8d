//! A sheet's filled cells as text, before anything is known of its layout.

use super::units::comparable;
use crate::error::require;
use crate::{Result, files, limits};
use itertools::Itertools;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use unicode_normalization::UnicodeNormalization;

/// Titles, headers and footnotes that may stand beside the most rows of data.
const SPARE_ROWS: usize = 1000;
/// As many as a spreadsheet has.
pub(super) const COLUMNS: usize = 16_384;

/// How the file stored a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    Text,
    /// A workbook's number, spelled with a decimal point whatever the user's dialect.
    Number,
    /// The same, as the sheet shows it: `50.7%`.
    Percent,
    /// A length of time, such as `36:00:00`.
    Duration,
    Date,
    /// A formula whose result the file does not hold.
    Uncalculated,
}

/// Where a cell's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Own,
    /// The cell above, with which it is merged.
    Merged,
    /// A formula such as AVERAGE over its own column.
    Aggregate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell<'a> {
    pub text: &'a str,
    pub stored: Stored,
    pub origin: Origin,
}

impl<'a> Cell<'a> {
    pub const EMPTY: Self = Self::new("", Stored::Text);

    pub const fn new(text: &'a str, stored: Stored) -> Self {
        let origin = Origin::Own;
        Self {
            text,
            stored,
            origin,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Visibility {
    #[default]
    Shown,
    Hidden,
    /// Hidden while a filter is on.
    Filtered,
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
    column: u16,
    stored: Stored,
    origin: Origin,
}

struct RowStart {
    number: u32,
    first: u32,
    fields: u32,
    visibility: Visibility,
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
    pub visibility: Visibility,
    entries: &'a [Entry],
    text: &'a str,
}

/// What looks the same reads the same: any run of spaces is one, an accent has one spelling, and
/// a number may be typed full-width.
pub(super) fn tidied(text: &str) -> Cow<'_, str> {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let text = text.trim_matches(is_blank);
    if text.is_ascii() && !text.contains(['\t', '\n', '\r']) && !text.contains("  ") {
        return text.into();
    }
    let is_wide_number = text
        .chars()
        .all(|c| c.is_ascii() || ('＋'..='９').contains(&c));
    let text = if is_wide_number {
        comparable(text)
    } else {
        text.nfc().collect()
    };
    text.split_whitespace().join(" ").into()
}

impl Grid {
    /// Adds a cell after the last one.
    pub fn push(&mut self, row: u32, column: usize, cell: Cell) -> Result<()> {
        let text = tidied(cell.text);
        if text.is_empty() {
            return Ok(());
        }
        self.check_room(row, column, text.len())?;
        if self.rows.last().is_none_or(|last| last.number != row) {
            self.rows.push(RowStart {
                number: row,
                first: self.entries.len() as u32,
                fields: 0,
                visibility: Visibility::Shown,
            });
        }
        let start = self.text.len() as u32;
        self.text.push_str(&text);
        self.entries.push(Entry {
            start,
            end: self.text.len() as u32,
            column: column as u16,
            stored: cell.stored,
            origin: cell.origin,
        });
        Ok(())
    }

    fn check_room(&self, row: u32, column: usize, bytes: usize) -> Result<()> {
        let last = self.rows.last().zip(self.entries.last());
        require!(
            last.is_none_or(|(last, entry)| (last.number, entry.column.into()) < (row, column)),
            File,
            "it is damaged: its cells are out of order in row {row}"
        );
        require!(
            self.rows.len() <= limits::ROWS + SPARE_ROWS,
            Size,
            "it has more than the limit of {} rows",
            limits::ROWS
        );
        require!(
            column < COLUMNS,
            Size,
            "it has more than the limit of {COLUMNS} columns"
        );
        require!(
            self.entries.len() < limits::CELLS,
            Size,
            "it has more than the limit of {} cells",
            limits::CELLS
        );
        files::check_size("its text", (self.text.len() + bytes) as u64)
    }

    /// Adds a row with the number, fields and visibility of `like`, and these cells.
    pub fn push_row(&mut self, like: Row, cells: BTreeMap<usize, Cell>) -> Result<()> {
        for (column, cell) in cells {
            self.push(like.number, column, cell)?;
        }
        self.end_line(like.number, like.fields);
        self.set_visibility(like.number, like.visibility);
        Ok(())
    }

    /// Records how many fields the line of `row` had.
    pub fn end_line(&mut self, row: u32, fields: usize) {
        if let Some(last) = self.rows.last_mut().filter(|last| last.number == row) {
            last.fields = fields as u32;
        }
    }

    pub fn set_visibility(&mut self, row: u32, visibility: Visibility) {
        if let Ok(at) = self.rows.binary_search_by_key(&row, |start| start.number) {
            self.rows[at].visibility = visibility;
        }
    }

    /// A cell that is merged down a column applies to every row of the merge.
    pub fn filled_down(self, mut merges: Vec<Merge>) -> Result<Self> {
        merges.retain(|merge| merge.rows.start() < merge.rows.end());
        if merges.is_empty() {
            return Ok(self);
        }
        merges.sort_by_key(|merge| *merge.rows.start());
        let mut merges = merges.into_iter().peekable();
        let mut filled = Self::default();
        // By column: the last row of the merge, and its cell.
        let mut open: BTreeMap<usize, (u32, Cell)> = BTreeMap::new();
        for row in self.rows() {
            open.retain(|_, (last, _)| *last >= row.number);
            let copies = open.iter().map(|(&column, &(_, cell))| (column, cell));
            filled.push_row(row, row.cells().chain(copies).collect())?;
            while let Some(merge) = merges.next_if(|merge| *merge.rows.start() <= row.number) {
                let cell = row.get(merge.column);
                if *merge.rows.start() == row.number && cell != Cell::EMPTY {
                    let origin = Origin::Merged;
                    open.insert(merge.column, (*merge.rows.end(), Cell { origin, ..cell }));
                }
            }
        }
        Ok(filled)
    }

    pub fn cell_count(&self) -> usize {
        self.entries.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().enumerate().map(|(index, row)| {
            let next = self.rows.get(index + 1);
            let end = next.map_or(self.entries.len(), |next| next.first as usize);
            Row {
                number: row.number,
                fields: row.fields as usize,
                visibility: row.visibility,
                entries: &self.entries[row.first as usize..end],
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
            origin: entry.origin,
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

    /// The first filled cell, with its column.
    pub fn first(self) -> (usize, Cell<'a>) {
        self.cells().next().expect("a row has a filled cell")
    }

    pub fn get(&self, column: usize) -> Cell<'a> {
        let found = self
            .entries
            .binary_search_by_key(&column, |entry| entry.column.into());
        found.map_or(Cell::EMPTY, |index| self.cell(&self.entries[index]))
    }

    pub fn has(&self, column: usize) -> bool {
        !self.get(column).text.is_empty()
    }

    /// Whether both have the same texts in the same columns.
    pub fn has_texts_of(self, other: Row) -> bool {
        let is_same = |(column, cell): (usize, Cell)| other.get(column).text == cell.text;
        self.entries.len() == other.entries.len() && self.cells().all(is_same)
    }

    /// Whether no blank row lies between `above` and this one.
    pub fn adjoins(&self, above: Row) -> bool {
        self.number == above.number + 1
    }

    /// How the row starts, for a message.
    pub fn preview(self) -> String {
        let text = self.cells().map(|(_, cell)| cell.text).take(6).join(", ");
        text.chars().take(60).collect()
    }

    /// The part of the row inside `columns`, if anything is there.
    pub fn within(self, columns: &RangeInclusive<usize>) -> Option<Self> {
        let column = |entry: &Entry| usize::from(entry.column);
        let first = self
            .entries
            .partition_point(|entry| column(entry) < *columns.start());
        let end = self
            .entries
            .partition_point(|entry| column(entry) <= *columns.end());
        (first < end).then(|| Self {
            entries: &self.entries[first..end],
            ..self
        })
    }
}
