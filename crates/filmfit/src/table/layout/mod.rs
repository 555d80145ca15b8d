//! Decides what becomes of each row of a sheet.
//!
//! Every filled row gets one [`Fate`]. A row starts as a run, and each step below may take it out
//! on firm evidence, or put it in doubt. Any doubt that the user has not settled is a question.

mod blocks;
mod body;
mod header;
mod labels;
mod plain;
mod questions;
mod slips;
mod stacking;
mod summaries;
mod tally;
mod vocabulary;

pub(super) use stacking::{Moves, Stacked, stack};

use super::address::letters;
use super::cell::meaning;
use super::grid::{Grid, Row, Visibility};
use super::{Reason, Skipped};
use crate::Result;
use crate::error::{input, require};
use crate::spec::{ReadOptions, RowSet};
use body::Body;
use header::Header;
use itertools::Itertools;
use questions::Doubt;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Header,
    Run,
    LeftOut(Reason),
    InDoubt(Doubt),
}

/// A row, and what becomes of it so far.
#[derive(Clone, Copy)]
struct Line<'a> {
    row: Row<'a>,
    fate: Fate,
}

/// What the user has said of the sheet.
pub(super) struct Instructions<'a> {
    excluded: &'a RowSet,
    included: &'a RowSet,
    /// Whether the table's cells were named.
    has_area: bool,
    wanted: &'a [String],
    literal_labels: Vec<String>,
}

pub(super) struct Layout<'a> {
    /// The rows that name the columns: one, or two tiers.
    pub header_rows: Vec<u32>,
    pub units: Option<Row<'a>>,
    pub runs: Vec<Row<'a>>,
    /// Each column's name, by its place in the sheet.
    pub names: BTreeMap<usize, String>,
    pub skipped: Vec<Skipped>,
}

pub(super) fn find<'a>(
    sheet: &'a Stacked,
    delimiter: Option<char>,
    user: &Instructions,
) -> Result<Layout<'a>> {
    let rows = sheet.rows();
    let header = Header::find(&rows, user)?;
    let (above, rest) = rows.split_at(rows.partition_point(|row| row.number < header.first_row()));
    let (within, below) =
        rest.split_at(rest.partition_point(|row| row.number <= header.last_row()));
    let body = Body::new(below.iter().copied().filter(|&row| !user.leaves_out(row)));
    questions::check_orientation(&header, below, &body, user)?;

    let mut lines = plain::first_fates(below, &header, &sheet.repeats, &body, user);
    summaries::mark(&mut lines, &header, &body, user);
    blocks::check_one_table(&lines, &header, &body, user)?;
    blocks::mark_unlike(&mut lines, &body, user);

    let titles = above
        .iter()
        .map(|&row| plain::above_header(row, &body, user));
    let headings = within
        .iter()
        .map(|&row| plain::in_header(row, &header, user));
    lines.splice(..0, titles.chain(headings));

    let layout = Layout::new(header, &lines, &sheet.moves)?;
    if !user.has_area {
        slips::check(sheet, &layout.runs, delimiter)?;
    }
    Ok(layout)
}

impl<'a> Instructions<'a> {
    pub fn new(options: &'a ReadOptions, literal_labels: Vec<String>, grid: &Grid) -> Result<Self> {
        let user = Self {
            excluded: &options.exclude,
            included: &options.include,
            has_area: options.cells.is_some(),
            wanted: &options.wanted,
            literal_labels,
        };
        if let Some(row) = user
            .included
            .iter()
            .find(|&row| user.excluded.contains(row))
        {
            return Err(input!(Option, "row {row} is both included and excluded"));
        }
        let last = grid.rows().last().map_or(0, |row| row.number);
        let mut named = user.included.iter().chain(user.excluded.iter());
        if let Some(row) = named.find(|&row| row == 0 || row > last) {
            return Err(input!(
                Option,
                "there is no row {row}; the last is row {last}"
            ));
        }
        Ok(user)
    }

    fn includes(&self, row: Row) -> bool {
        self.included.contains(row.number)
    }

    /// Why the user has left the row out, by naming it or by hiding it.
    fn reason(&self, row: Row) -> Option<Reason> {
        if self.excluded.contains(row.number) {
            Some(Reason::Excluded)
        } else if row.visibility == Visibility::Hidden && !self.includes(row) {
            Some(Reason::Hidden)
        } else {
            None
        }
    }

    fn leaves_out(&self, row: Row) -> bool {
        self.reason(row).is_some()
    }
}

impl<'a> Layout<'a> {
    fn new(header: Header<'a>, lines: &[Line<'a>], moves: &Moves) -> Result<Self> {
        let mut layout = Self {
            header_rows: header.tiers.iter().map(|row| row.number).collect(),
            units: header.units,
            runs: Vec::new(),
            names: header.names,
            skipped: Vec::new(),
        };
        for &Line { row, fate } in lines {
            match fate {
                Fate::Run => layout.runs.push(row),
                Fate::LeftOut(reason) => layout.skipped.push(skipped(row, reason)),
                Fate::InDoubt(doubt) => return Err(questions::ask(doubt, row, lines)),
                Fate::Header => {}
            }
        }
        require!(
            !layout.runs.is_empty(),
            Layout,
            "it has a header in row {} but no rows under it that are runs. {}",
            layout.header_rows[0],
            super::LeftOut::by_reason(&layout.skipped).iter().join(" ")
        );
        layout.name_other_columns(moves);
        Ok(layout)
    }

    /// A column without a name is kept under its letter if most runs fill it; otherwise it is a margin.
    fn name_other_columns(&mut self, moves: &Moves) {
        let cells = self
            .runs
            .iter()
            .flat_map(|&row| row.cells().map(move |(column, _)| (column, row)));
        let unnamed = cells.filter(|(column, _)| !self.names.contains_key(column));
        for (column, rows) in unnamed.into_group_map() {
            if 2 * rows.len() > self.runs.len() {
                self.names
                    .insert(column, format!("Column {}", letters(column)));
                continue;
            }
            let cells = rows
                .into_iter()
                .filter_map(|row| row.within(&(column..=column)));
            self.skipped.extend(cells.map(|cell| Skipped {
                column: Some(letters(moves.place_in_sheet(cell.number, column))),
                ..skipped(cell, Reason::Margin)
            }));
        }
    }
}

pub(super) fn skipped(row: Row, reason: Reason) -> Skipped {
    Skipped {
        row: row.number,
        column: None,
        reason,
        text: row.preview(),
        holds_number: holds_number(row),
    }
}

fn holds_number(row: Row) -> bool {
    row.cells().any(|(_, cell)| meaning(cell).is_numeric())
}
