//! What a row is at first sight, before it is compared with its neighbours.

use super::body::Body;
use super::header::Header;
use super::questions::Doubt;
use super::vocabulary::Keyword;
use super::{Fate, Instructions, Line, holds_number};
use crate::table::Reason;
use crate::table::cell::{is_word, typed_meaning};
use crate::table::grid::{Row, Visibility};
use rayon::prelude::*;
use std::collections::HashSet;

/// The rows under the header. `repeats` are those that head a later batch.
pub(super) fn first_fates<'a>(
    rows: &[Row<'a>],
    header: &Header,
    repeats: &HashSet<u32>,
    body: &Body,
    user: &Instructions,
) -> Vec<Line<'a>> {
    let line = |&row: &Row<'a>| {
        let fate = match user.reason(row) {
            Some(reason) => Fate::LeftOut(reason),
            None if user.includes(row) => Fate::Run,
            None if repeats.contains(&row.number) => Fate::LeftOut(Reason::HeaderAgain),
            None if row.visibility == Visibility::Filtered => Fate::InDoubt(Doubt::Filtered),
            None => at_sight(row, header, body),
        };
        Line { row, fate }
    };
    rows.par_iter().with_min_len(1000).map(line).collect()
}

fn at_sight(row: Row, header: &Header, body: &Body) -> Fate {
    let is_named = |(column, _)| header.names.contains_key(&column);
    let profile = body.profile(row);
    if profile.filled == 0 && !row.cells().any(is_named) {
        Fate::LeftOut(Reason::OutsideTable)
    } else if header.is_repeated_by(row) {
        Fate::LeftOut(Reason::HeaderAgain)
    } else if is_comment(row) {
        comment(row, body)
    } else if is_rule(row, body) {
        Fate::LeftOut(Reason::Rule)
    } else if profile.numbers == 0 && !holds_number(row) {
        without_numbers(row, body)
    } else if is_prose(row, body) && !(body.resembles(row) && profile.filled > 2) {
        Fate::InDoubt(Doubt::Remark)
    } else {
        Fate::Run
    }
}

/// `# oven 2`, but not the sample `#2`.
fn is_comment(row: Row) -> bool {
    let (_, cell) = row.first();
    let rest = cell.text.strip_prefix('#');
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())) && is_word(cell)
}

/// `#A1` before a run's numbers is a sample's name, or a run that was commented out.
fn comment(row: Row, body: &Body) -> Fate {
    if body.resembles(row) {
        Fate::InDoubt(Doubt::Comment)
    } else {
        Fate::LeftOut(Reason::Comment)
    }
}

/// Short dashes in every column are the low levels of a designed experiment, or gaps.
fn is_rule(row: Row, body: &Body) -> bool {
    let is_alone = row.cells().len() == 1 && body.width() > 2;
    row.cells().all(|(_, cell)| {
        cell.text.chars().all(|c| "-=_*:".contains(c)) && (cell.text.len() >= 3 || is_alone)
    })
}

/// Whether the row starts with a sentence where the runs have a short label.
fn is_prose(row: Row, body: &Body) -> bool {
    let (column, cell) = row.first();
    let is_key = cell.text.ends_with(':') && !body.resembles(row);
    (is_key || body.excess_words(column, cell) > 2) && Keyword::of(cell.text).is_none()
}

/// A run that is not measured yet has labels and no number; so has a remark.
fn without_numbers(row: Row, body: &Body) -> Fate {
    let text = row.first().1.text;
    let is_alone = row.cells().len() == 1;
    let is_sentence = row.fields == 1 || text.starts_with('*') || text.split(' ').count() > 2;
    let is_remark = body.profile(row).words > 0
        || text.ends_with(':')
        || (is_alone && (body.width() > 2 || (body.width() == 2 && is_sentence)));
    let is_known = body.numeric_width > 0 && body.knows_a_label(row);
    let is_long = |(column, cell)| body.excess_words(column, cell) > 0;
    if is_alone && is_unsplit(text) {
        Fate::InDoubt(Doubt::Unsplit)
    } else if is_remark && !is_known {
        Fate::LeftOut(Reason::Remark)
    } else if !is_alone && !is_known && row.cells().any(is_long) {
        Fate::InDoubt(Doubt::Remark)
    } else {
        Fate::Run
    }
}

/// Whether one cell holds a whole line of numbers, such as `500;2;48.1`.
fn is_unsplit(text: &str) -> bool {
    let parts = text
        .split([' ', ',', ';', '|'])
        .filter(|part| !part.is_empty());
    let numbers = parts
        .clone()
        .filter(|part| typed_meaning(part).is_numeric());
    let numbers = numbers.count();
    numbers >= 2 && 2 * numbers > parts.count()
}

/// Whether the row starts as a comment, as `Key:`, or as a summary does.
pub(super) fn is_annotation(row: Row) -> bool {
    let text = row.first().1.text;
    is_comment(row)
        || text.ends_with(':')
        || Keyword::of(text).is_some_and(|word| !word.is_often_a_level())
}

/// A row above the header is a title, unless it is like the runs.
pub(super) fn above_header<'a>(row: Row<'a>, body: &Body, user: &Instructions) -> Line<'a> {
    let fate = match user.reason(row) {
        Some(reason) => Fate::LeftOut(reason),
        None if user.includes(row) => Fate::Run,
        None if body.resembles(row) && !is_annotation(row) => Fate::InDoubt(Doubt::AboveHeader),
        None => Fate::LeftOut(Reason::AboveHeader),
    };
    Line { row, fate }
}

/// The user may have named a row between the names and the units.
pub(super) fn in_header<'a>(row: Row<'a>, header: &Header, user: &Instructions) -> Line<'a> {
    let fate = match header.rows().any(|own| own.number == row.number) {
        true => Fate::Header,
        false => user.reason(row).map_or(Fate::Run, Fate::LeftOut),
    };
    Line { row, fate }
}
