//! The sequence of the runs, from dates or run numbers.

use super::partition::Partition;
use super::vocabulary::{names_serial_number, rank_as_run_number};
use super::{Log, is_monotone};
use crate::Result;
use crate::dataset::Order;
use crate::dataset::select::{check_sizes, is_among};
use crate::error::{message, require};
use crate::limits::LARGEST_VALUE;
use crate::message::Remedy;
use crate::numbers::{range, varies};
use crate::table::{Column, ColumnKind, Dates};
use itertools::Itertools;

/// Fewer runs, or run numbers, cannot show a drift.
const FEWEST_RUNS: usize = 8;
/// So many different dates are better than run numbers.
const MANY_DATES: usize = 5;
/// So many serve where nothing else does.
const FEWEST_DATES: usize = 3;
/// Fewer numbers than this are often in order by chance.
const FEWEST_SORTED: usize = 6;

/// The order by the named column; `None` while all runs have one time.
pub(super) fn stated(log: &Log, name: &str) -> Result<Option<Order>> {
    let column = log.table.column(name)?;
    require!(
        log.chosen.is_unused(column),
        Column,
        "\"{}\" cannot be both the order and a factor or response",
        column.name
    );
    let times = log.of_runs(&stated_times(log, column)?);
    if let Some(run) = first_lacking(log, &times) {
        let fault = "does not say when this run was made; fill it in, or add ";
        let message = log.table.about_cell(column, log.kept[run]).then(fault);
        let exclude = Remedy::set("exclude", log.data.rows[run]);
        return Err(message.remedy(exclude).into());
    }
    let has_order = varies(range(times.iter().copied()));
    Ok(has_order.then(|| order(log, column, times, true)))
}

/// Each row's number or date, or NaN.
fn stated_times(log: &Log, column: &Column) -> Result<Vec<f64>> {
    if log.table.holds_numbers(column) || column.holds_times() {
        let numbers = log.table.numbers(column)?;
        check_sizes(log.table, column, numbers)?;
        return Ok(numbers.to_vec());
    }
    let unlike_the_rest = |row: usize| {
        let fault = "is no date or run number like the rest of its column";
        log.table.about_cell(column, row).then(fault).into()
    };
    match column.dates() {
        Ok(Dates { days, is_decided }) => {
            require!(
                is_decided,
                message!(
                    Column,
                    "the dates of \"{}\" could have the day or the month first; write them as 2026-03-19",
                    column.name
                )
                .at(|place| place.column = Some(column.name.clone()))
            );
            Ok(days)
        }
        Err(row) if column.kind == ColumnKind::Date => Err(unlike_the_rest(row)),
        Err(_) => serial_numbers(column).map_err(unlike_the_rest),
    }
}

/// The order that the table suggests.
pub(super) fn found(log: &Log) -> Option<Order> {
    let made = (0..log.kept.len()).filter(|&run| !log.data.is_pending(run));
    if made.count() < FEWEST_RUNS {
        return None;
    }
    let usable = |times: &[f64], fewest: usize| {
        let times = log.of_runs(times);
        let is_usable =
            first_lacking(log, &times).is_none() && Partition::by_value(&times).count() >= fewest;
        is_usable.then_some(times)
    };
    let by_dates = |fewest: usize| {
        log.unused_columns().find_map(|column| {
            let dates = column.dates().ok().filter(|dates| dates.is_decided)?;
            Some((column, usable(&dates.days, fewest)?))
        })
    };
    let by_number = || {
        let columns = log.unused_columns();
        let named = columns.filter_map(|column| Some((column, rank_as_run_number(&column.name)?)));
        named
            .sorted_by_key(|(_, rank)| *rank)
            .find_map(|(column, _)| {
                let times = usable(&serial_numbers(column).ok()?, FEWEST_RUNS)?;
                (!is_sorted_by_result(log, &times)).then_some((column, times))
            })
    };
    let (column, times) = by_dates(MANY_DATES)
        .or_else(by_number)
        .or_else(|| by_dates(FEWEST_DATES))?;
    Some(order(log, column, times, false))
}

/// The first run that needs a time and has none. A pending or failed run needs none.
fn first_lacking(log: &Log, times: &[f64]) -> Option<usize> {
    let needs_time = |run| log.data.is_measured(run) && !log.data.failed.contains(&run);
    (0..times.len()).find(|&run| times[run].is_nan() && needs_time(run))
}

/// Runs with no time come one usual step after the last. At least two `times` differ.
fn order(log: &Log, column: &Column, mut times: Vec<f64>, is_stated: bool) -> Order {
    let (first, last) = range(times.iter().copied());
    let step = (last - first) / (Partition::by_value(&times).count() - 1) as f64;
    for time in times.iter_mut().filter(|time| time.is_nan()) {
        *time = last + step;
    }
    Order {
        name: log.table.unique_name(column),
        is_stated,
        times,
    }
}

/// The number in each of `7`, `S07` or `R-7`, or NaN for a gap; or else the first row that is not like those before it.
fn serial_numbers(column: &Column) -> std::result::Result<Vec<f64>, usize> {
    let mut shared_prefix = None;
    let serial = |(row, &number): (usize, &f64)| {
        if column.is_gap(row) {
            return Ok(f64::NAN);
        }
        let text = column.text(row);
        let (prefix, number) = if number.is_nan() {
            let prefix = text.trim_end_matches(|c: char| c.is_ascii_digit());
            (prefix, text[prefix.len()..].parse().map_err(|_| row)?)
        } else {
            ("", number)
        };
        let prefix = prefix.to_lowercase();
        let is_alike = *shared_prefix.get_or_insert_with(|| prefix.clone()) == prefix;
        let is_serial = is_alike && number.fract() == 0.0 && number.abs() < LARGEST_VALUE;
        is_serial.then_some(number).ok_or(row)
    };
    column
        .legible_numbers()
        .iter()
        .enumerate()
        .map(serial)
        .collect()
}

/// Whether the rows were sorted by some result and then numbered, so that the numbers are no times.
fn is_sorted_by_result(log: &Log, times: &[f64]) -> bool {
    let follows = |column: &Column| {
        let points = times
            .iter()
            .copied()
            .zip(log.of_runs(column.legible_numbers()));
        let points = points.filter(|(time, value)| !time.is_nan() && !value.is_nan());
        let points = points.collect_vec();
        let is_count = points.iter().map(|(time, value)| value - time).all_equal();
        let is_serial = log.chosen.is_unused(column)
            && column.holds_whole_numbers()
            && (is_count || names_serial_number(&column.name));
        points.len() >= FEWEST_SORTED
            && !is_serial
            && varies(range(points.iter().map(|point| point.1)))
            && is_monotone(&points)
    };
    let columns = log.table.columns.iter();
    columns
        .filter(|column| log.table.holds_numbers(column) && !is_among(column, &log.chosen.factors))
        .any(follows)
}
