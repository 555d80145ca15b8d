//! Sorts a sheet's rows into header, units, runs and the rest.

use super::Skipped;
use super::cell::{Meaning, meaning};
use super::grid::{Row, letters};
use super::header::{Body, repeats};
use crate::Result;
use crate::error::{input, require};
use itertools::Itertools;
use std::collections::{BTreeMap, HashSet};

/// Words that name a statistic and hardly ever a category.
const STATISTICS: &str = "mean|means|stdev|stddev|std dev|st dev|standard deviation|std error|standard error|\
    variance|total|totals|subtotal|grand total|sum|mittelwert|standardabweichung|summe|gesamt|moyenne|écart-type|\
    promedio|平均|平均值|均值|标准差|合计|总计|合計|標準偏差";
/// Words that name one under the last run, also in a phrase such as "Overall mean".
const FOOT_WORDS: &str = "mean|average|averages|avg|median|std|sd|stdev|total";
/// Words that are as likely to be a category.
const STATISTICS_OR_LABELS: &str = "se|sem|cv|rsd|min|max|minimum|maximum|range|count|n";
/// Words that label a row of settings under the header.
const SETTINGS: &str =
    "start|stop|step|min|max|lower|upper|low|high|target|lsl|usl|spec|tolerance|default";

pub(super) struct Layout<'a> {
    pub header: Row<'a>,
    pub units: Option<Row<'a>>,
    pub runs: Vec<Row<'a>>,
    /// The sheet's column and its name.
    pub columns: Vec<(usize, String)>,
    pub skipped: Vec<Skipped>,
}

fn is_one_of(words: &str, text: &str) -> bool {
    if text.len() > 40 {
        return false;
    }
    let text = text.to_lowercase().replace(['.', ':'], " ");
    let text = text
        .split('(')
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .join(" ");
    words.split('|').any(|word| word == text)
}

/// The row's first cell, if it is a word.
fn label<'a>(row: Row<'a>) -> Option<(usize, &'a str)> {
    row.cells()
        .next()
        .filter(|(_, cell)| meaning(*cell) == Meaning::Text)
        .map(|(column, cell)| (column, cell.text))
}

fn skip(row: Row, reason: &'static str) -> Skipped {
    let text = row.cells().map(|(_, cell)| cell.text).take(6).join(", ");
    Skipped {
        row: row.number,
        column: None,
        reason,
        text: text.chars().take(60).collect(),
    }
}

/// With `exact`, the user gave the cells, and their first row is the header unless it is a title.
pub(super) fn find<'a>(
    rows: &[Row<'a>],
    delimiter: Option<char>,
    exact: bool,
    kept: &[String],
) -> Result<Layout<'a>> {
    require!(!rows.is_empty(), "it has no filled cells");
    let body = Body::new(rows);
    let at = body.find_header(rows).or(exact.then_some(0));
    let at = at.ok_or_else(|| {
        input!(
            "no row names the columns; add a header above row {}",
            rows[0].number
        )
    })?;
    let header = rows[at];
    let mut skipped = rows[..at]
        .iter()
        .map(|&row| skip(row, "above the header"))
        .collect_vec();
    let units = rows
        .get(at + 1)
        .copied()
        .filter(|&row| body.is_units_row(row, header));
    let below = &rows[at + 1 + usize::from(units.is_some())..];
    let mut reasons = below
        .iter()
        .map(|&row| reason_to_skip(row, header, units, &body))
        .collect_vec();
    mark_settings(below, header, &body, &mut reasons);
    mark_summaries(below, &body, kept, &mut reasons);
    let mut runs: Vec<Row> = Vec::with_capacity(below.len());
    let mut other_header = None;
    for (&row, reason) in below.iter().zip(reasons) {
        if let Some(reason) = reason {
            let is_header = reason == "a remark"
                && body.profile(row).words >= body.numeric_width().div_ceil(2).max(2);
            other_header = other_header.or((is_header && !runs.is_empty()).then_some(row.number));
            skipped.push(skip(row, reason));
            continue;
        }
        if let (Some(other), Some(last)) = (other_header, runs.last()) {
            let mut columns = header.cells().map(|(column, _)| letters(column));
            let left = columns.next().unwrap_or_default();
            let first = format!(
                "{left}{}:{}{}",
                header.number,
                columns.next_back().unwrap_or(left.clone()),
                last.number
            );
            return Err(input!(
                "it holds more than one table, with headers in rows {} and {other}; name the cells of one, as in --cells {first}",
                header.number
            ));
        }
        if let Some(delimiter) = delimiter.filter(|_| !exact) {
            check_fields(row, header, delimiter)?;
        }
        runs.push(row);
    }
    require!(
        !runs.is_empty(),
        "it has a header in row {} but no rows under it",
        header.number
    );
    let columns = name_columns(header, &runs, &mut skipped);
    skipped.sort_by_key(|skipped| skipped.row);
    Ok(Layout {
        header,
        units,
        runs,
        columns,
        skipped,
    })
}

fn reason_to_skip(row: Row, header: Row, units: Option<Row>, body: &Body) -> Option<&'static str> {
    let profile = body.profile(row);
    let is_comment = |text: &str| {
        text.strip_prefix('#')
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if profile.filled == 0
        && row
            .cells()
            .all(|(column, _)| header.get(column).text.is_empty())
    {
        Some("outside the table")
    } else if label(row).is_some_and(|(_, text)| is_comment(text)) {
        Some("a comment")
    } else if repeats(row, header) || units.is_some_and(|units| repeats(row, units)) {
        Some("the header again")
    } else if row
        .cells()
        .all(|(_, cell)| cell.text.chars().all(|c| "-=_*".contains(c)))
    {
        Some("a rule")
    } else if profile.numbers == 0
        && (profile.words > 0 || (row.cells().len() == 1 && body.width() > 2))
    {
        Some("a remark")
    } else {
        None
    }
}

/// Rows such as start, stop and step, between the header and the runs.
fn mark_settings(rows: &[Row], header: Row, body: &Body, reasons: &mut [Option<&'static str>]) {
    let is_unnamed = |column: usize| header.get(column).text.is_empty();
    let labelled = rows
        .iter()
        .take_while(|&&row| label(row).is_some_and(|(column, _)| is_unnamed(column)))
        .count();
    let set_apart = labelled > 0
        && rows
            .get(labelled)
            .is_some_and(|next| next.number > rows[labelled - 1].number + 1)
        && rows[labelled..]
            .iter()
            .all(|&row| label(row).is_none_or(|(column, _)| !is_unnamed(column)));
    let is_setting = |row: Row| {
        label(row).is_some_and(|(column, text)| {
            (is_unnamed(column) || body.is_numeric(column)) && is_one_of(SETTINGS, text)
        })
    };
    let count = if set_apart {
        labelled
    } else {
        rows.iter().take_while(|&&row| is_setting(row)).count()
    };
    reasons[..count].fill(Some("settings, not a run"));
}

/// A word such as "std" or "max" marks a summary only where no run could stand: in a column of
/// numbers, next under a summary, or at the foot as a new label. The `kept` labels never do.
fn mark_summaries(
    rows: &[Row],
    body: &Body,
    kept: &[String],
    reasons: &mut [Option<&'static str>],
) {
    let says = |row: Row, words: &str| label(row).is_some_and(|(_, text)| is_one_of(words, text));
    let in_phrase = |row: Row| {
        label(row).is_some_and(|(_, text)| {
            !text.contains(|c: char| c.is_ascii_digit())
                && text.split(' ').any(|word| is_one_of(FOOT_WORDS, word))
        })
    };
    let may_be =
        |row: Row| says(row, STATISTICS) || in_phrase(row) || says(row, STATISTICS_OR_LABELS);
    let foot = rows.len()
        - rows
            .iter()
            .zip(&*reasons)
            .rev()
            .take_while(|(row, reason)| reason.is_some() || may_be(**row))
            .count();
    let labels: HashSet<_> = rows[..foot].iter().filter_map(|&row| label(row)).collect();
    let is_new = |row: Row| foot > 0 && label(row).is_some_and(|label| !labels.contains(&label));
    let plain_foot = rows[foot..]
        .iter()
        .any(|&row| says(row, STATISTICS) || (in_phrase(row) && is_new(row)));
    let mut under_summary = false;
    for (index, (&row, reason)) in rows.iter().zip(reasons).enumerate() {
        let open = label(row).filter(|(_, text)| {
            reason.is_none() && !kept.iter().any(|label| label == text) && may_be(row)
        });
        let has_gaps =
            || body.profile(row).filled != body.width() || row.cells().len() > body.width();
        let at_foot = || index >= foot && is_new(row) && (plain_foot || has_gaps());
        under_summary = open.is_some_and(|(column, _)| {
            says(row, STATISTICS)
                || body.is_numeric(column)
                || (under_summary && (says(row, FOOT_WORDS) || says(row, STATISTICS_OR_LABELS)))
                || at_foot()
        });
        if under_summary {
            *reason = Some("a summary");
        }
    }
}

/// A line whose cells may have slipped from under their names is never read.
fn check_fields(row: Row, header: Row, delimiter: char) -> Result<()> {
    if let Some((column, cell)) = row.cells().find(|(column, _)| *column >= header.fields) {
        require!(
            cell.text.starts_with('#'),
            "row {} has more cells than the header: {}{} is \"{}\"; put quotes around any cell that holds \"{delimiter}\", or name the table's cells with --cells or what separates them with --delimiter",
            row.number,
            letters(column),
            row.number,
            cell.text
        );
    }
    require!(
        delimiter != ' ' || row.fields >= header.fields,
        "row {} has {} cells and the header has {}; between spaces, write - for an empty cell and quote names that hold a space",
        row.number,
        row.fields,
        header.fields
    );
    Ok(())
}

/// A column without a name is kept under its letter if most runs fill it; otherwise it is a margin.
fn name_columns(header: Row, runs: &[Row], skipped: &mut Vec<Skipped>) -> Vec<(usize, String)> {
    let mut names: BTreeMap<usize, String> = header
        .cells()
        .map(|(column, cell)| (column, cell.text.to_owned()))
        .collect();
    if let Some(first) = names
        .values_mut()
        .next()
        .filter(|name| name.starts_with("# ") && !name.starts_with("# of"))
    {
        first.drain(..2);
    }
    let unnamed = runs.iter().flat_map(|row| {
        row.cells()
            .map(|(column, cell)| (column, (row.number, cell.text)))
    });
    for (column, cells) in unnamed
        .filter(|(column, _)| !names.contains_key(column))
        .into_group_map()
        .into_iter()
        .sorted()
    {
        if 2 * cells.len() > runs.len() {
            names.insert(column, format!("Column {}", letters(column)));
        } else {
            let margin = |(row, text): (u32, &str)| Skipped {
                row,
                column: Some(letters(column)),
                reason: "in a margin",
                text: text.chars().take(60).collect(),
            };
            skipped.extend(cells.into_iter().map(margin));
        }
    }
    names.into_iter().collect()
}
