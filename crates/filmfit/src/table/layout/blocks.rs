//! A second table under the first, with or without a header of its own.

use super::body::{Body, names_the_numbers};
use super::header::Header;
use super::questions::Doubt;
use super::tally::{self, Tallies, Tally};
use super::vocabulary::{Keyword, Topic};
use super::{Fate, Instructions, Line, holds_number};
use crate::Result;
use crate::error::message;
use crate::message::Remedy;
use crate::table::Reason;
use crate::table::address::Area;
use crate::table::cell::{Meaning, meaning};
use crate::table::grid::Row;
use itertools::Itertools;
use std::collections::BTreeMap;

/// Two blocks have nothing in common in a column if the one's numbers are all this many times the other's.
const APART: f64 = 2.0;
const FAR_APART: f64 = 10.0;

/// Refuses a sheet in which a row of other names stands over more rows of numbers.
pub(super) fn check_one_table(
    lines: &[Line],
    header: &Header,
    body: &Body,
    user: &Instructions,
) -> Result<()> {
    let is_data = |line: &Line| {
        let is_elsewhere = line.fate == Fate::LeftOut(Reason::OutsideTable);
        (line.fate == Fate::Run || is_elsewhere) && holds_number(line.row)
    };
    let is_words = |line: &Line| match line.fate {
        Fate::LeftOut(Reason::Remark | Reason::OutsideTable) => true,
        Fate::Run => body.numeric_width > 0 && !user.includes(line.row),
        _ => false,
    };
    let mut has_data = false;
    let mut words: Vec<Row> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        if is_data(line) {
            let is_header = |names: &Row| is_header_of(*names, line.row, body);
            if let Some(second) = words.drain(..).find(is_header).filter(|_| has_data) {
                return Err(two_tables(header, second, &lines[..at], &lines[at..]));
            }
            has_data = true;
        } else if is_words(line) {
            words.push(line.row);
        }
    }
    Ok(())
}

fn is_header_of(names: Row, row: Row, body: &Body) -> bool {
    let is_wide_enough = names.cells().len() >= row.cells().len().min(2);
    is_wide_enough
        && !names.first().1.text.ends_with(':')
        && !body.knows_a_label(names)
        && names_the_numbers(names, row)
}

fn two_tables(header: &Header, second: Row, above: &[Line], below: &[Line]) -> crate::Error {
    let area = |names: Row, lines: &[Line]| {
        let rows = lines
            .iter()
            .map(|line| line.row)
            .filter(|&row| holds_number(row));
        let columns = rows.clone().take(1).chain([names]).flat_map(Row::cells);
        let columns = columns.map(|(column, _)| column).minmax().into_option();
        let (left, right) = columns.unwrap_or_default();
        Area {
            columns: left..=right,
            rows: names.number..=rows.map(|row| row.number).max().unwrap_or(names.number),
        }
    };
    let first = header.first_row();
    let row = second.number;
    message!(
        Layout,
        "it holds more than one table, with headers in rows {first} and {row}; "
    )
    .then("name the cells of one, as in ")
    .remedy(Remedy::set("cells", area(header.tiers[0], above)))
    .then(" or ")
    .remedy(Remedy::set("cells", area(second, below)))
    .then(format!(". If row {row} is only a remark, add "))
    .remedy(Remedy::set("exclude", row))
    .then("; if it is a run, ")
    .remedy(Remedy::set("include", row))
    .at(|place| place.rows = vec![first, row])
    .into()
}

/// Puts in doubt each block of runs, after a blank row or a remark, that is unlike all before it.
pub(super) fn mark_unlike(lines: &mut [Line], body: &Body, user: &Instructions) {
    let is_run = |line: &Line| line.fate == Fate::Run;
    let is_joined = |a: &Line, b: &Line| is_run(a) == is_run(b) && b.row.adjoins(a.row);
    let blocks = lines.chunk_by(is_joined).filter(|block| is_run(&block[0]));
    if blocks.take(2).count() < 2 || user.has_area {
        return;
    }
    let mut earlier = Block::default();
    let mut above: Option<Line> = None;
    for lines in lines.chunk_by_mut(is_joined) {
        let title = above.filter(|line| line.fate == Fate::LeftOut(Reason::Remark));
        above = lines.last().copied();
        if !is_run(&lines[0]) {
            continue;
        }
        let mut block = Block::default();
        block.add(lines, body);
        let is_unlike = block.is_unlike(&earlier)
            || title.is_some_and(|title| block.is_other_under(title.row, &earlier));
        if is_unlike && !lines.iter().any(|line| user.includes(line.row)) {
            lines
                .iter_mut()
                .for_each(|line| line.fate = Fate::InDoubt(Doubt::OtherTable));
        } else {
            earlier.add(lines, body);
        }
    }
}

#[derive(Default)]
struct Block {
    numbers: Tallies,
    /// How many words each column has.
    words: BTreeMap<usize, usize>,
}

impl Block {
    fn add(&mut self, lines: &[Line], body: &Body) {
        for line in lines {
            self.numbers.add(&tally::numbers(line.row, body));
            for (column, cell) in line.row.cells() {
                if matches!(meaning(cell), Meaning::Text | Meaning::Plus) {
                    *self.words.entry(column).or_default() += 1;
                }
            }
        }
    }

    fn is_unlike(&self, earlier: &Self) -> bool {
        let rows = self.numbers.rows.min(earlier.numbers.rows);
        let has_other_kinds = self.has_words_for(earlier) || earlier.has_words_for(self);
        (rows >= 2 && has_other_kinds)
            || (rows >= 3 && 2 * self.count_apart(earlier, APART) > self.numbers.columns.len())
    }

    /// Under a title it takes less: a title such as `Summary`, or one column of quite another size.
    fn is_other_under(&self, title: Row, earlier: &Self) -> bool {
        let keyword = Keyword::of(title.first().1.text);
        let says_summary = keyword
            .is_some_and(|keyword| matches!(keyword.topic, Topic::Centre | Topic::Statistic));
        earlier.numbers.rows >= 3 && (says_summary || self.count_apart(earlier, FAR_APART) > 0)
    }

    /// Whether a column holds labels here, and numbers there.
    fn has_words_for(&self, other: &Self) -> bool {
        self.words.iter().any(|(column, &words)| {
            let numbers = other.numbers.columns.get(column);
            let is_numbers =
                numbers.is_some_and(|tally| tally.count as usize == other.numbers.rows);
            let is_labels =
                words >= self.numbers.rows.min(2) && !self.numbers.columns.contains_key(column);
            is_numbers && is_labels
        })
    }

    /// The columns in which one block's numbers are all `ratio` times the other's. Groups of
    /// replicates may be so far apart, and show it by a setting that stays; they have none.
    fn count_apart(&self, earlier: &Self, ratio: f64) -> usize {
        let own = self.numbers.columns.iter();
        let shared =
            own.filter_map(|(column, own)| Some((own, earlier.numbers.columns.get(column)?)));
        let is_above = |a: &Tally, b: &Tally| a.low > b.high && a.low >= ratio * b.high.max(0.0);
        let apart = shared.filter(|(a, b)| is_above(a, b) || is_above(b, a));
        let is_replicated = apart.clone().any(|(own, _)| own.low == own.high);
        if is_replicated { 0 } else { apart.count() }
    }
}
