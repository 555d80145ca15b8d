//! Blank cells: controls, runs that are left out, and the notes that say so.

use super::controls::controls_of;
use super::select::is_among;
use super::{Dataset, Factor, Quantity, quoted};
use crate::Result;
use crate::error::{message, require};
use crate::message::{Message, Remedy, Topic};
use crate::numbers::{listing, plain, range, rows, varies};
use crate::table::{Column, LeftOut, Table};
use itertools::Itertools;
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// So many whole numbers in a row, from 0 or 1, may be the codes of labels.
const CODED_LEVELS: RangeInclusive<usize> = 3..=8;

/// Finds the controls, drops the runs that lack a factor, and writes the notes.
pub(super) fn resolve(
    data: &mut Dataset,
    table: &Table,
    factors: &[&Column],
    responses: &[&Column],
) -> Result<()> {
    data.controls = (0..data.factors.len())
        .flat_map(|factor| controls_of(data, factor))
        .collect();
    let left_out = [table.left_out(), lacking_a_factor(data)].concat();
    data.notes.extend(left_out.iter().map(LeftOut::note));
    data.left_out = Some(left_out);
    note_marked_gaps(data, table, &[factors, responses].concat());
    find_failures(data, table, factors, responses);
    let whole = data
        .recipes
        .iter()
        .positions(|recipe| data.lacking(recipe).is_none());
    data.keep_runs(&whole.collect_vec());
    require!(
        (0..data.factors.len()).all(|factor| data.range(factor).0.is_finite()),
        Runs,
        "{}: no run has all its factors. {}",
        data.source.title(),
        data.notes.iter().join(" ")
    );
    note_runs(data);
    note_factors(data);
    note_responses(data);
    Ok(())
}

fn lacking_a_factor(data: &Dataset) -> Vec<LeftOut> {
    let runs = data.recipes.iter().zip(&data.rows);
    let lacking = runs.filter_map(|(recipe, &row)| Some((data.lacking(recipe)?, row)));
    let left_out = |(factor, rows): (usize, _)| LeftOut {
        reason: format!("for lack of {}", data.factors[factor].quantity.name),
        rows,
    };
    lacking
        .into_group_map()
        .into_iter()
        .sorted()
        .map(left_out)
        .collect()
}

/// A run has failed if a response says so, or if another cell does and nothing was measured.
/// A measured value is always used.
fn find_failures(data: &mut Dataset, table: &Table, factors: &[&Column], responses: &[&Column]) {
    let others = table
        .columns
        .iter()
        .filter(|column| !is_among(column, factors));
    let in_response = Table::marked_failed(responses.iter().copied());
    let is_failed = |run: &usize| !data.is_measured(*run) || in_response.binary_search(run).is_ok();
    let (failed, measured): (Vec<usize>, Vec<usize>) = Table::marked_failed(others)
        .into_iter()
        .partition(is_failed);
    data.mark_failed(failed);
    if !measured.is_empty() {
        let numbers = measured.into_iter().map(|run| data.rows[run]).collect_vec();
        data.notes.push(
            about_rows(
                "Measured, and so used, although another column says failed",
                numbers,
            )
            .then(" ")
            .remedy(Remedy::change("exclude"))
            .then(" leaves a row out."),
        );
    }
}

fn about_rows(words: &str, numbers: Vec<u32>) -> Message {
    message!(Runs, "{words}: {}.", rows(numbers.iter().copied())).at(|place| place.rows = numbers)
}

fn about_column(name: &str, words: String) -> Message {
    Message::new(Topic::Column, words).at(|place| place.column = Some(name.to_owned()))
}

fn note_marked_gaps(data: &mut Dataset, table: &Table, used: &[&Column]) {
    for column in used {
        let marked = table
            .marked_gaps(column)
            .map(|run| format!("{} \"{}\"", table.address(column, run), column.text(run)))
            .collect_vec();
        if !marked.is_empty() {
            let words = format!(
                "Read as having no value for {}: {}.",
                column.name,
                listing(marked)
            );
            data.notes.push(about_column(&column.name, words));
        }
    }
}

fn note_runs(data: &mut Dataset) {
    let all = 0..data.rows.len();
    let mut notes = Vec::new();
    let mut note = |words: String, runs: Vec<usize>| {
        if !runs.is_empty() {
            let numbers = runs.into_iter().map(|run| data.rows[run]);
            notes.push(about_rows(&words, numbers.collect()));
        }
    };
    let by_level = data
        .controls
        .iter()
        .into_group_map_by(|control| (control.category, control.level));
    for (_, controls) in by_level.into_iter().sorted_by_key(|(key, _)| *key) {
        let first = controls[0];
        let unset = listing(
            controls
                .iter()
                .map(|control| data.factors[control.factor].quantity.bare()),
        );
        let level = data.factors[first.category].show(first.level as f64);
        let verb = if controls.len() == 1 { "does" } else { "do" };
        note(
            format!("\"{level}\" is kept as a control, to which {unset} {verb} not apply"),
            data.recipes
                .iter()
                .positions(|recipe| first.covers(recipe))
                .collect(),
        );
    }
    note(
        "Marked as failed, and not fitted".to_owned(),
        data.failed
            .iter()
            .copied()
            .filter(|&run| !data.is_measured(run))
            .collect(),
    );
    let pending = all.clone().filter(|&run| data.is_pending(run));
    note(
        "Pending, with no response measured".to_owned(),
        pending.collect(),
    );
    let measured = all.filter(|&run| data.is_measured(run));
    for response in &data.responses {
        note(
            format!("{} was not measured in", response.quantity.name),
            measured
                .clone()
                .filter(|&run| response.value(run).is_none())
                .collect(),
        );
    }
    note(
        "Identical to an earlier row, and kept; check that they were not pasted twice".to_owned(),
        copies_among(data, measured),
    );
    data.notes.extend(notes);
}

/// The runs whose settings and measurements are those of an earlier one.
fn copies_among(data: &Dataset, runs: impl Iterator<Item = usize>) -> Vec<usize> {
    let cells = |run: usize| {
        let settings = data.recipes.get(run).iter().copied().map(Some);
        let measurements = data.responses.iter().map(|response| response.value(run));
        let numbers = settings.chain(measurements);
        numbers.map(|number| number.map(f64::to_bits)).collect_vec()
    };
    let mut seen = HashSet::new();
    runs.filter(|&run| !seen.insert(cells(run))).collect()
}

fn is_percent(quantity: &Quantity) -> bool {
    quantity.label().contains('%') || quantity.name.to_lowercase().ends_with("pct")
}

/// Each set of levels that differ only in case.
fn twin_levels(factor: &Factor) -> Vec<Vec<&String>> {
    let levels = factor.levels.iter().flatten();
    levels
        .into_group_map_by(|level| level.to_lowercase())
        .into_values()
        .filter(|twins| twins.len() > 1)
        .sorted()
        .collect()
}

/// Whether a factor of numbers has no unit, and the values 0, 1, 2, … or 1, 2, 3, ….
fn looks_coded(factor: &Factor, settings: impl Iterator<Item = f64>) -> bool {
    let values = settings
        .filter(|value| !value.is_nan())
        .sorted_by(f64::total_cmp)
        .dedup()
        .collect_vec();
    factor.levels.is_none()
        && factor.quantity.unit.is_none()
        && !is_percent(&factor.quantity)
        && CODED_LEVELS.contains(&values.len())
        && (values[0] == 0.0 || values[0] == 1.0)
        && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

fn note_factors(data: &mut Dataset) {
    for (at, factor) in data.factors.iter().enumerate() {
        let name = &factor.quantity.name;
        let (low, high) = data.range(at);
        for twins in twin_levels(factor) {
            let levels = quoted(twins.iter().copied());
            data.notes.push(
                about_column(
                    name,
                    format!("{levels} are kept as different levels of {name}; "),
                )
                .remedy(Remedy::set("treat", format!("{}={}", twins[1], twins[0])))
                .then(" would join them."),
            );
        }
        if data.rows.len() > 1 && !varies((low, high)) {
            let words = format!(
                "{name} is {} in every run, so no model uses it.",
                factor.show(low)
            );
            data.notes.push(about_column(name, words));
        } else if looks_coded(factor, data.recipes.column(at)) {
            let words =
                format!("{name} is read as numbers from {low} to {high}; if they are labels, add ");
            let remedy = Remedy::set("categorical", name);
            data.notes
                .push(about_column(name, words).remedy(remedy).then("."));
        }
    }
}

fn note_responses(data: &mut Dataset) {
    for response in &data.responses {
        let name = &response.quantity.name;
        let (low, high) = range(response.values());
        if low.is_finite() && data.rows.len() > 1 && !varies((low, high)) {
            let words = format!(
                "{name} is {} in every run, and is predicted as that.",
                plain(low)
            );
            data.notes.push(about_column(name, words));
        }
    }
}
