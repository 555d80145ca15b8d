//! What the user should know about a dataset's runs, factors and responses.

use super::{Dataset, Factor, Observation, Response, quoted};
use crate::error::message;
use crate::message::{Message, Remedy, Topic};
use crate::numbers::{counted, listing, plain, range, rows, varies};
use itertools::Itertools;
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// So many whole numbers in a row, from 0 or 1, may be the codes of labels.
const CODED_LEVELS: RangeInclusive<usize> = 3..=8;

pub(super) fn add(data: &mut Dataset) {
    note_runs(data);
    note_factors(data);
    note_far_settings(data);
    let responses = data.responses.iter();
    let notes = responses.filter_map(|response| about_response(response, &data.rows));
    data.notes.extend(notes);
}

pub(super) fn about_rows(words: &str, numbers: Vec<u32>) -> Message {
    message!(Runs, "{words}: {}.", rows(numbers.iter().copied())).at(|place| place.rows = numbers)
}

pub(super) fn about_column(name: &str, words: String) -> Message {
    Message::new(Topic::Column, words).at(|place| place.column = Some(name.to_owned()))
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
        "Failed, and used to learn where the process fails".to_owned(),
        data.failed.clone(),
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
                .filter(|&run| response.observation(run) == Observation::Missing)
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
    // Labels and limits agree between true replicates.
    let has_number = |run: usize| {
        let mut shown = data
            .responses
            .iter()
            .map(|response| response.observation(run));
        shown.any(|observation| matches!(observation, Observation::Exact { .. }))
    };
    let mut seen = HashSet::new();
    runs.filter(|&run| has_number(run) && !seen.insert(cells(run)))
        .collect()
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
        && !factor.quantity.is_percent()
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

fn note_far_settings(data: &mut Dataset) {
    for (run, factor) in data.far_settings() {
        let quantity = &data.factors[factor].quantity;
        let row = data.rows[run];
        let words = format!(
            "{} is {} in row {row}, far from all other runs, and the default range leaves that out. \
             If it is a slip, mend the cell or add ",
            quantity.bare(),
            quantity.amount(plain(data.recipes.get(run)[factor]))
        );
        let note = about_column(&quantity.name, words)
            .remedy(Remedy::set("exclude", row))
            .then(".");
        data.notes.push(note.at(|place| place.rows = vec![row]));
    }
}

pub(super) fn about_far_time(name: &str, row: u32) -> Message {
    let words = format!(
        "{name} in row {row} is far from that of all other runs; check the cell. In the search for a drift, the run is placed among the others."
    );
    about_column(name, words).at(|place| place.rows = vec![row])
}

/// That it has limits, never varies, or may be an outcome.
fn about_response(response: &Response, sheet_rows: &[u32]) -> Option<Message> {
    let name = &response.quantity.name;
    let limited = response.limited_runs();
    if !limited.is_empty() {
        let count = counted(limited.len(), "run");
        let words = format!("{name} is known only by a limit in {count}, and is fitted as that");
        let numbers = limited.into_iter().map(|run| sheet_rows[run]).collect();
        return Some(about_rows(&words, numbers).at(|place| place.column = Some(name.clone())));
    }
    let values = response.values();
    let (low, high) = range(values.iter().copied());
    if !low.is_finite() || sheet_rows.len() < 2 {
        return None;
    }
    if !varies((low, high)) {
        let value = response.levels.as_ref().map_or_else(|| plain(low), quoted);
        let words = format!("{name} is {value} in every run, and is predicted as that.");
        return Some(about_column(name, words));
    }
    let is_binary = |value: &f64| value.is_nan() || [0.0, 1.0].contains(value);
    (response.levels.is_none() && values.iter().all(is_binary)).then(|| {
        let words = format!("{name} is read as the numbers 0 and 1; if they are outcomes, add ");
        about_column(name, words)
            .remedy(Remedy::set("categorical", name))
            .then(".")
    })
}
