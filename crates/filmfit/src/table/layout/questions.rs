//! What filmfit asks where the sheet does not decide.

use super::body::Body;
use super::header::Header;
use super::{Fate, Instructions, Line, holds_number};
use crate::Result;
use crate::error::message;
use crate::error::require;
use crate::message::Remedy;
use crate::numbers::rows;
use crate::spec::RowSet;
use crate::table::address::letters;
use crate::table::cell::is_word;
use crate::table::grid::Row;
use crate::table::names::{count_wanted, unit_in};
use crate::table::units::is_bare_unit;
use itertools::Itertools;

pub(super) const TRANSPOSE: &str = "turn the table round, so that each run is a row: copy it, and paste it \
    into a new sheet with Paste Special, Transpose";

/// What a row may be, if it is no run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Doubt {
    Filtered,
    AboveHeader,
    Comment,
    Remark,
    Unsplit,
    Summary,
    OtherTable,
}

impl Doubt {
    fn cause(self) -> &'static str {
        match self {
            Self::Filtered => "hidden by the sheet's filter, which may be meant or forgotten",
            Self::AboveHeader => "above the header, with numbers like those of the runs",
            Self::Comment => "marked with # like a comment, with numbers like those of the runs",
            Self::Remark => "worded like a remark, but laid out like a run",
            Self::Unsplit => "several numbers in one cell, which may be a run to mend",
            Self::Summary => "like a summary or a row of limits, but also like a run",
            Self::OtherTable => "unlike the runs above, and may be another table",
        }
    }
}

/// Asks about the `first` row that is in doubt, and all in the same doubt.
pub(super) fn ask(doubt: Doubt, first: Row, lines: &[Line]) -> crate::Error {
    let alike = lines
        .iter()
        .filter(|line| line.fate == Fate::InDoubt(doubt));
    let numbers = alike.map(|line| line.row.number).collect_vec();
    let (verb, them) = match numbers.len() {
        1 => ("is", "it"),
        _ => ("are", "them"),
    };
    let named = rows(numbers.iter().copied());
    let mut message = message!(
        Layout,
        "{named} (\"{}\") {verb} {}",
        first.preview(),
        doubt.cause()
    );
    if doubt == Doubt::OtherTable {
        message = message
            .then(" (")
            .remedy(Remedy::change("cells"))
            .then(" names one)");
    }
    let set: RowSet = numbers.iter().copied().collect();
    message
        .then("; add ")
        .remedy(Remedy::set("exclude", &set))
        .then(format!(" to leave {them} out, or "))
        .remedy(Remedy::set("include", &set))
        .then(format!(" to use {them}"))
        .at(|place| place.rows = numbers)
        .into()
}

/// Refuses a sheet with one run to a column, whose names stand down its first column.
pub(super) fn check_orientation(
    header: &Header,
    below: &[Row],
    body: &Body,
    user: &Instructions,
) -> Result<()> {
    let Some(column) = body
        .columns()
        .next()
        .filter(|&column| !body.is_numeric(column))
    else {
        return Ok(());
    };
    let data = below.iter().take(200).filter(|&&row| holds_number(row));
    let down = data
        .map(|row| row.get(column))
        .filter(|&cell| is_word(cell));
    let down = down.map(|cell| cell.text).collect_vec();
    let across = header
        .names
        .range(column + 1..)
        .map(|(_, name)| name.as_str());
    let across = across.collect_vec();
    let wanted_in = |names: &[&str]| count_wanted(names, user.wanted);
    let has_unit = |name: &&&str| unit_in(name).is_some_and(is_bare_unit);
    let has_units_down = 2 * down.iter().filter(has_unit).count() >= down.len().max(3)
        && !across.iter().any(|name| has_unit(&name));
    let is_turned = down.iter().all_unique()
        && wanted_in(&across) == 0
        && (wanted_in(&down) > 0 || (!user.has_area && (has_units_down || counts_runs(&across))));
    require!(
        !is_turned,
        Layout,
        "its names stand down column {}, as \"{}\" does, with one run to a column; {TRANSPOSE}",
        letters(column),
        down.first().unwrap_or(&"")
    );
    Ok(())
}

/// Whether names run `Sample 1`, `Sample 2` and so on.
fn counts_runs(names: &[&str]) -> bool {
    let stem = |name: &&str| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let word = stem.trim_end_matches([' ', '_', '-', '#']).to_lowercase();
        (stem.len() < name.len()).then_some(word)
    };
    let is_run = |stem: String| ["sample", "film", "exp", "experiment"].contains(&stem.as_str());
    names.len() >= 4 && names.iter().map(stem).all(|stem| stem.is_some_and(is_run))
}
