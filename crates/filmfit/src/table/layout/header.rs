//! Which rows name the columns and give their units.

use super::body::{Body, SAMPLE, names_the_numbers};
use super::plain::is_annotation;
use super::questions::TRANSPOSE;
use super::vocabulary::Keyword;
use super::{Instructions, holds_number};
use crate::Result;
use crate::error::input;
use crate::table::cell::{Meaning, is_word, meaning};
use crate::table::grid::{Cell, Row};
use crate::table::names::{count_wanted, unit_in, with_unit, without_unit};
use crate::table::units::{is_bare_unit, is_unit, unbracketed};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Range;

/// How programs start the names that they make up: `C1`, `Var2`, `Unnamed: 3`.
const MADE_UP_STEMS: [&str; 7] = ["c", "v", "var", "col", "column", "field", "unnamed:"];

pub(super) struct Header<'a> {
    /// One row of names, or two.
    pub tiers: Vec<Row<'a>>,
    pub units: Option<Row<'a>>,
    /// Each column's name, by its place in the sheet.
    pub names: BTreeMap<usize, String>,
}

impl<'a> Header<'a> {
    pub fn find(rows: &[Row<'a>], user: &Instructions) -> Result<Self> {
        let first_row = rows
            .first()
            .ok_or_else(|| input!(Layout, "it has no filled cells"))?
            .number;
        let is_open =
            |&row: &Row| !user.leaves_out(row) && (holds_number(row) || !user.includes(row));
        let shown = rows.iter().copied().filter(is_open);
        let rows = shown.take(SAMPLE).collect_vec();
        let data = first_data(&rows, user.wanted);
        let end = data.as_ref().map_or(rows.len(), |data| data.start);
        let body = Body::new(rows[data.unwrap_or(0..rows.len())].iter().copied());
        let first_named = (user.has_area && !rows.is_empty()).then_some(0);
        let at = wordiest(&rows[..end], &body, user.wanted).or(first_named).ok_or_else(|| {
            input!(Layout,"no row names the columns; add a header above row {first_row}. If each run is a column, {TRANSPOSE}")
        })?;

        let (tiers, names) = choose_tiers(&rows, at, &body);
        let last = rows[tiers.end - 1];
        let next = rows.get(tiers.end).copied();
        Ok(Self {
            tiers: rows[tiers].to_vec(),
            units: next.filter(|&row| is_units_row(row, last, &body)),
            names,
        })
    }

    pub fn first_row(&self) -> u32 {
        self.tiers[0].number
    }

    pub fn last_row(&self) -> u32 {
        self.rows().last().map_or(0, |row| row.number)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        self.tiers.iter().copied().chain(self.units)
    }

    /// Whether the row is one of the header's again, cell for cell.
    pub fn is_repeated_by(&self, row: Row) -> bool {
        self.rows().any(|own| own.has_texts_of(row))
    }
}

/// The rows of the first table's data: from the first rows of numbers that a row above them names,
/// up to the next row of words.
fn first_data(rows: &[Row], wanted: &[String]) -> Option<Range<usize>> {
    let count_numbers = |row: Row| {
        let numbers = row.cells().filter(|(_, cell)| meaning(*cell).is_numeric());
        if is_annotation(row) {
            0
        } else {
            numbers.count()
        }
    };
    let is_wanted = |names: Row| {
        let names = names.cells().map(|(_, cell)| cell.text).collect_vec();
        wanted.is_empty() || count_wanted(&names, wanted) > 0
    };
    let starts_table = |at: usize| {
        // Labels with one number each may be an instrument's preamble, so they need more to count.
        let has_several = count_numbers(rows[at]) >= 2;
        let Some(data) = rows.get(at..at + if has_several { 2 } else { 3 }) else {
            return false;
        };
        let names_data = |&names: &Row| {
            data.iter().all(|&row| names_the_numbers(names, row))
                && (has_several || is_wanted(names))
        };
        data.iter().all(|&row| count_numbers(row) > 0)
            && rows[..at].iter().rev().take(8).any(names_data)
    };
    let is_wordy = |row: &Row| !holds_number(*row) && row.cells().len() >= 2;
    let start = (1..rows.len()).find(|&at| starts_table(at))?;
    let length = rows[start..].iter().position(is_wordy);
    Some(start..length.map_or(rows.len(), |length| start + length))
}

/// The row with the most words above numbers, before the data is under way.
fn wordiest(rows: &[Row], body: &Body, wanted: &[String]) -> Option<usize> {
    let mut best: Option<usize> = None;
    let mut rows_of_data = 0;
    for (at, &row) in rows.iter().enumerate() {
        let profile = body.profile(row);
        if profile.words > 0 || body.numeric_width == 0 {
            rows_of_data = 0;
            if best.is_none_or(|earlier| beats(&rows[earlier..=at], body, wanted)) {
                best = Some(at);
            }
            continue;
        }
        let is_full = 5 * profile.filled >= 4 * body.width();
        rows_of_data = if is_full { rows_of_data + 1 } else { 0 };
        if rows_of_data == 3 && best.is_some() {
            break;
        }
    }
    best.map(|at| step_back_from_units(rows, at, body))
}

/// Whether the last of these rows is a better header than the first. Of two with as many words,
/// the first is the header and the last a remark, unless something marks the first as a title.
fn beats(rows: &[Row], body: &Body, wanted: &[String]) -> bool {
    let above = rows[0];
    let row = rows[rows.len() - 1];
    let score = |row: Row| {
        let profile = body.profile(row);
        (profile.words, profile.filled)
    };
    if score(row) != score(above) {
        return score(row) > score(above);
    }
    let is_units = is_units_row(row, above, body) && !is_annotation(above);
    let may_be_header =
        !row.has_texts_of(above) && !is_units && !is_annotation(row) && !holds_number(row);
    let is_apart = (row.number - above.number) as usize >= rows.len() && body.numeric_width > 0;
    may_be_header && (is_apart || is_title(above, row, wanted))
}

/// Whether `above` has worse names than `row`, which has as many.
fn is_title(above: Row, row: Row, wanted: &[String]) -> bool {
    let upper = above.cells().map(|(_, cell)| cell.text).collect_vec();
    let lower = row.cells().map(|(_, cell)| cell.text).collect_vec();
    let is_key = |text: &&str| text.ends_with(':') || text.starts_with("# ");
    let has_units = |names: &[&str]| names.iter().any(|name| unit_in(name).is_some());
    if count_wanted(&upper, wanted) != count_wanted(&lower, wanted) {
        return count_wanted(&upper, wanted) < count_wanted(&lower, wanted);
    }
    // A title with a comma in it is as wide as a table of two columns.
    upper.len() <= 2
        || upper.len() < lower.len()
        || upper.iter().any(is_key)
        || (!has_units(&upper) && has_units(&lower))
        || (!upper.iter().all_unique() && lower.iter().all_unique())
        || is_made_up(above)
}

/// Names such as 1470533 leave the units under them with more words than the header has.
fn step_back_from_units(rows: &[Row], at: usize, body: &Body) -> usize {
    let [.., names, units] = rows[..=at] else {
        return at;
    };
    let profile = body.profile(names);
    let is_mixed = profile.words > 0 && profile.numbers > 0 && !is_annotation(names);
    let is_over_units = is_mixed && units.adjoins(names) && is_units_row(units, names, body);
    at - usize::from(is_over_units)
}

/// Whether a program named the columns: `C1`, `C2-T`, or Origin's `A(X)`.
fn is_made_up(row: Row) -> bool {
    row.cells().all(|(_, cell)| {
        let name = cell.text.to_lowercase();
        let stem = name
            .split(|c: char| c.is_ascii_digit())
            .next()
            .unwrap_or_default();
        let is_counted = stem.len() < name.len() && MADE_UP_STEMS.contains(&stem.trim());
        is_counted || (name.len() <= 5 && (name.ends_with("(x)") || name.ends_with("(y)")))
    })
}

/// Whether the row gives the units of the columns that `names` names.
pub(super) fn is_units_row(row: Row, names: Row, body: &Body) -> bool {
    // `T` and `hours` may be units or names, so they count only if nothing speaks against them.
    let mut either = 0;
    let mut units = 0;
    let mut others = 0;
    let mut has_label = false;
    for (column, cell) in row.cells() {
        let text = cell.text;
        if names.get(column).text == text || text == "1" {
            continue;
        } else if !body.is_numeric(column) {
            has_label |= is_word(cell) && !text.to_lowercase().starts_with("unit");
            continue;
        }
        let may_be_name =
            text.bytes().all(|b| b.is_ascii_alphabetic()) && !(2..5).contains(&text.len());
        match meaning(cell) {
            Meaning::Number { .. } => return false,
            _ if unbracketed(text).is_some() => units += 1,
            _ if is_unit(text) && may_be_name => either += 1,
            _ if is_unit(text) && !text.contains(" (") => units += 1,
            // A name that has its own unit.
            _ if unit_in(text).is_some() => others += 2,
            Meaning::Text => others += 1,
            _ => {}
        }
    }
    // A quantity without a unit has a dash or a 1 there, and so may a run.
    let has = |mark: &str| row.cells().any(|(_, cell)| cell.text == mark);
    let is_dash = |(column, cell): (usize, Cell)| body.is_numeric(column) && cell.text == "-";
    if row.cells().all(is_dash) {
        row.cells().len() == body.numeric_width
    } else if units > 0 {
        units + either >= others && !(has_label && has("1"))
    } else {
        either > 0 && others == 0 && !has_label
    }
}

/// The row `at` alone or, where it leaves a column nameless or names two alike, joined with a
/// neighbour that mends this.
fn choose_tiers(rows: &[Row], at: usize, body: &Body) -> (Range<usize>, BTreeMap<usize, String>) {
    let faults = |names: &BTreeMap<usize, String>| {
        let nameless = body.columns().filter(|column| !names.contains_key(column));
        nameless.count() + names.values().duplicates().count()
    };
    let is_tier = |row: Row| {
        let is_wordy = body.profile(row).words >= 1 && row.cells().len() >= 2;
        is_wordy && !holds_number(row) && !is_annotation(row)
    };
    let joined = |upper: usize| {
        let &[above, below] = rows.get(upper..upper + 2)? else {
            return None;
        };
        let is_pair = is_tier(above) && is_tier(below) && below.adjoins(above);
        let is_pair = is_pair && !is_units_row(below, above, body) && !is_made_up(above);
        is_pair.then(|| (upper..upper + 2, joined_names(above, below)))
    };
    let alone = (at..at + 1, own_names(rows[at]));
    let pairs = [at.checked_sub(1), Some(at)]
        .into_iter()
        .flatten()
        .filter_map(joined);
    let best = pairs.min_by_key(|(_, names)| faults(names));
    best.filter(|(_, names)| faults(names) < faults(&alone.1))
        .unwrap_or(alone)
}

fn own_names(row: Row) -> BTreeMap<usize, String> {
    let name = |(at, (column, text)): (usize, (usize, &str))| {
        // A header may be written as a comment.
        let bare = text
            .strip_prefix("# ")
            .filter(|rest| at == 0 && !rest.starts_with("of"));
        (column, bare.unwrap_or(text).to_owned())
    };
    let texts = row.cells().map(|(column, cell)| (column, cell.text));
    texts.enumerate().map(name).collect()
}

/// An upper name spans the columns up to the next one. It goes before the lower names only where
/// these need it: `trial 1 time` and `Thickness mean`, but not `Inputs T`.
fn joined_names(upper: Row, lower: Row) -> BTreeMap<usize, String> {
    let mut names = own_names(upper);
    let repeated = lower
        .cells()
        .map(|(_, cell)| cell.text)
        .duplicates()
        .collect_vec();
    let span_of = |column: usize| upper.cells().rfind(|(start, _)| *start <= column);
    for (span, cells) in &lower.cells().chunk_by(|(column, _)| span_of(*column)) {
        let cells = cells
            .map(|(column, cell)| (column, cell.text))
            .collect_vec();
        let group = span.map_or("", |(_, cell)| cell.text);
        let needs_group =
            |(_, text): &(usize, &str)| repeated.contains(text) || Keyword::of(text).is_some();
        let is_prefixed = unit_in(group).is_some() || cells.iter().any(needs_group);
        for &(column, text) in &cells {
            let unit = unbracketed(text).or(Some(text).filter(|text| is_bare_unit(text)));
            let name = if group.is_empty() || group == text {
                text.to_owned()
            } else if unit.is_some() && cells.len() == 1 && upper.has(column) {
                with_unit(group, unit)
            } else if is_prefixed {
                with_unit(&format!("{} {text}", without_unit(group)), unit_in(group))
            } else {
                text.to_owned()
            };
            names.insert(column, name);
        }
    }
    names
}
