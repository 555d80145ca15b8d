//! Blank cells: controls, runs that are left out, and the notes that say so.

use super::Dataset;
use super::controls::controls_of;
use super::notes::{about_column, about_rows};
use super::select::Chosen;
use crate::Result;
use crate::error::require;
use crate::message::Remedy;
use crate::numbers::listing;
use crate::table::{Column, LeftOut, Table};
use itertools::Itertools;

/// Finds the controls and failures, and drops the runs that lack a factor. Gives the table's place of each run that stays.
pub(super) fn resolve(data: &mut Dataset, table: &Table, chosen: &Chosen) -> Result<Vec<usize>> {
    data.controls = (0..data.factors.len())
        .flat_map(|factor| controls_of(data, factor))
        .collect();
    let left_out = [table.left_out(), lacking_a_factor(data)].concat();
    data.notes.extend(left_out.iter().map(LeftOut::note));
    data.left_out = Some(left_out);
    note_marked_gaps(
        data,
        table,
        &[&chosen.factors[..], &chosen.responses].concat(),
    );
    find_failures(data, table, chosen);
    let whole = data
        .recipes
        .iter()
        .positions(|recipe| data.lacking(recipe).is_none())
        .collect_vec();
    data.keep_runs(&whole);
    require!(
        (0..data.factors.len()).all(|factor| data.range(factor).0.is_finite()),
        Runs,
        "{}: no run has all its factors. {}",
        data.source.title(),
        data.notes.iter().join(" ")
    );
    Ok(whole)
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
/// A measured value is always used, and in an outcome `fail` is such a value.
fn find_failures(data: &mut Dataset, table: &Table, chosen: &Chosen) {
    let responses = chosen.responses.iter().zip(&data.responses);
    let of_numbers = responses
        .filter(|(_, response)| response.levels.is_none())
        .map(|(&column, _)| column);
    let unused = table
        .columns
        .iter()
        .filter(|column| chosen.is_unused(column));
    let marked = Table::marked_failed(unused.chain(of_numbers.clone()));
    let in_response = Table::marked_failed(of_numbers);
    let is_failed = |run: &usize| !data.is_measured(*run) || in_response.binary_search(run).is_ok();
    let (failed, measured): (Vec<usize>, Vec<usize>) = marked.into_iter().partition(is_failed);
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
