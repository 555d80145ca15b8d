//! Blank cells: controls, runs that are left out, and the notes that say so.

use super::select::is_among;
use super::{Control, Dataset, Quantity, quoted};
use crate::Result;
use crate::error::require;
use crate::numbers::{listing, plain, range, rows, varies};
use crate::table::{Column, LeftOut, Table};
use itertools::Itertools;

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
    data.notes.extend(left_out.iter().map(LeftOut::to_string));
    data.left_out = Some(left_out);
    note_marked_gaps(data, table, &[factors, responses].concat());
    find_failures(data, table, factors, responses);
    let whole = data
        .recipes
        .iter()
        .positions(|recipe| data.lacking(recipe).is_none());
    keep(data, &whole.collect_vec());
    require!(
        (0..data.factors.len()).all(|factor| data.range(factor).0.is_finite()),
        "{}: no run has all its factors. {}",
        data.source.title(),
        data.notes.join(" ")
    );
    note_runs(data);
    note_columns(data);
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
    data.failed = failed;
    if !measured.is_empty() {
        data.notes.push(format!(
            "Measured, and so used, although another column says failed: {}. --exclude leaves a row out.",
            rows(measured.into_iter().map(|run| data.rows[run]))
        ));
    }
}

/// The levels of one category in all of whose runs the factor is blank, if it is blank nowhere else.
fn controls_of(data: &Dataset, factor: usize) -> Vec<Control> {
    let categories = (0..data.factors.len())
        .filter(|&other| other != factor && data.factors[other].levels.is_some());
    let candidates = categories.filter_map(|category| {
        let levels = |blank: bool| {
            let runs = data.recipes.iter().filter(move |recipe| {
                recipe[factor].is_nan() == blank && !recipe[category].is_nan()
            });
            runs.map(move |recipe| recipe[category] as usize)
                .sorted()
                .dedup()
                .collect_vec()
        };
        let (blank, filled) = (levels(true), levels(false));
        let is_clean = !blank.is_empty()
            && !filled.is_empty()
            && blank.iter().all(|level| !filled.contains(level));
        is_clean.then(|| {
            blank
                .into_iter()
                .map(|level| Control {
                    category,
                    level,
                    factor,
                })
                .collect_vec()
        })
    });
    candidates.min_by_key(Vec::len).unwrap_or_default()
}

/// Keeps these runs, and only the levels that they have.
fn keep(data: &mut Dataset, runs: &[usize]) {
    let pick = |values: &mut Vec<f64>| {
        *values = runs
            .iter()
            .filter_map(|&run| values.get(run).copied())
            .collect()
    };
    for response in &mut data.responses {
        pick(&mut response.values);
        pick(&mut response.errors);
    }
    pick(&mut data.groups);
    data.rows = runs.iter().map(|&run| data.rows[run]).collect();
    data.failed = data
        .failed
        .iter()
        .filter_map(|run| runs.binary_search(run).ok())
        .collect();
    data.recipes = data.recipes.subset(runs.iter().copied());
    for (at, factor) in data.factors.iter_mut().enumerate() {
        let Some(levels) = &mut factor.levels else {
            continue;
        };
        let present = data
            .recipes
            .column(at)
            .filter(|code| !code.is_nan())
            .map(|code| code as usize)
            .unique()
            .collect_vec();
        let recode = |code: usize| present.iter().position(|&old| old == code);
        *levels = present.iter().map(|&code| levels[code].clone()).collect();
        for recipe in data
            .recipes
            .iter_mut()
            .filter(|recipe| !recipe[at].is_nan())
        {
            recipe[at] = recode(recipe[at] as usize).map_or(f64::NAN, |code| code as f64);
        }
        data.controls.retain_mut(|control| {
            control.category != at
                || recode(control.level)
                    .map(|level| control.level = level)
                    .is_some()
        });
    }
}

fn note_marked_gaps(data: &mut Dataset, table: &Table, used: &[&Column]) {
    for column in used {
        let marked = table
            .marked_gaps(column)
            .map(|run| format!("{} \"{}\"", table.address(column, run), column.text(run)))
            .collect_vec();
        if !marked.is_empty() {
            data.notes.push(format!(
                "Read as having no value for {}: {}.",
                column.name,
                listing(marked)
            ));
        }
    }
}

fn note_runs(data: &mut Dataset) {
    let all = 0..data.rows.len();
    let mut notes = Vec::new();
    let mut note = |words: String, runs: Vec<usize>| {
        if !runs.is_empty() {
            notes.push(format!(
                "{words}: {}.",
                rows(runs.into_iter().map(|run| data.rows[run]))
            ));
        }
    };
    for (_, controls) in data
        .controls
        .iter()
        .into_group_map_by(|control| (control.category, control.level))
        .into_iter()
        .sorted_by_key(|(key, _)| *key)
    {
        let (first, unset) = (
            controls[0],
            listing(
                controls
                    .iter()
                    .map(|control| data.factors[control.factor].quantity.bare()),
            ),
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
    let pending = all.clone().filter(|run| {
        !data.responses.is_empty() && !data.is_measured(*run) && !data.failed.contains(run)
    });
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
                .filter(|&run| response.values[run].is_nan())
                .collect(),
        );
    }
    let cells = |&run: &usize| {
        data.recipes
            .get(run)
            .iter()
            .chain(data.responses.iter().map(|r| &r.values[run]))
            .map(|v| v.to_bits())
            .collect_vec()
    };
    note(
        "Identical to an earlier row, and kept; check that they were not pasted twice".to_owned(),
        {
            let mut seen = std::collections::HashSet::new();
            measured.filter(|run| !seen.insert(cells(run))).collect()
        },
    );
    data.notes.extend(notes);
}

fn is_percent(quantity: &Quantity) -> bool {
    quantity.label().contains('%') || quantity.name.to_lowercase().ends_with("pct")
}

fn note_columns(data: &mut Dataset) {
    for (at, factor) in data.factors.iter().enumerate() {
        let (name, (low, high)) = (&factor.quantity.name, data.range(at));
        let values = data
            .recipes
            .column(at)
            .filter(|value| !value.is_nan())
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect_vec();
        for twins in factor
            .levels
            .iter()
            .flatten()
            .into_group_map_by(|level| level.to_lowercase())
            .into_values()
            .filter(|twins| twins.len() > 1)
            .sorted()
        {
            data.notes.push(format!(
                "{} are kept as different levels of {name}; --treat \"{}={}\" would join them.",
                quoted(twins.iter().copied()),
                twins[1],
                twins[0]
            ));
        }
        let looks_coded = (3..=8).contains(&values.len())
            && (low == 0.0 || low == 1.0)
            && values
                .iter()
                .zip(0..)
                .all(|(value, step)| *value == low + f64::from(step));
        if data.rows.len() > 1 && !varies((low, high)) {
            data.notes.push(format!(
                "{name} is {} in every run, so no model uses it.",
                factor.show(low)
            ));
        } else if looks_coded
            && factor.levels.is_none()
            && factor.quantity.unit.is_none()
            && !is_percent(&factor.quantity)
        {
            data.notes.push(format!(
                "{name} is read as numbers from {low} to {high}; if they are labels, add --categorical \"{name}\"."
            ));
        }
    }
    for response in &data.responses {
        let (low, high) = range(response.values.iter().copied());
        if is_percent(&response.quantity)
            && low >= 0.0
            && (90.0..=100.0).contains(&high)
            && response.bounds.upper.is_none()
        {
            data.notes.push(format!(
                "If {0} cannot pass 100, fit and suggest take --bounds \"{0}=0..100\".",
                response.quantity.bare()
            ));
        }
        if low.is_finite() && data.rows.len() > 1 && !varies((low, high)) {
            data.notes.push(format!(
                "{} is {} in every run, and is predicted as that.",
                response.quantity.name,
                plain(low)
            ));
        }
    }
}
