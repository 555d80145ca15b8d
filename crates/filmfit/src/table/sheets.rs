//! Which sheet of a workbook holds the table.

use super::workbook::Sheet;
use super::{ColumnKind, Dialect, ReadOptions, Table, names};
use crate::error::{message, require};
use crate::message::Remedy;
use crate::numbers::listing;
use crate::{Error, Result};
use itertools::Itertools;

/// A sheet that cannot be read is taken for a table if more rows than this have several cells.
const ROWS_OF_NOTES: usize = 5;

/// A sheet, and what came of reading it.
struct Reading<'a> {
    sheet: &'a Sheet,
    table: Result<Table>,
}

/// The named sheet; or else the one with the most wanted columns; or else the first that holds a table.
pub(super) fn choose(sheets: &[Sheet], options: &ReadOptions) -> Result<Table> {
    let read = |sheet: &Sheet| {
        let grid = sheet.grid.as_ref().map_err(Error::clone);
        let table = grid.and_then(|grid| Table::from_grid(grid, Dialect::default(), options));
        let mut table = table.map_err(|error| error.in_sheet(&sheet.name))?;
        table.source.sheet = Some(sheet.name.clone());
        table.sheets = sheets.iter().map(|sheet| sheet.name.clone()).collect();
        Ok(table)
    };
    if let Some(name) = &options.sheet {
        return read(&sheets[named(sheets, name)?]);
    }
    let shown = sheets
        .iter()
        .filter(|sheet| !sheet.hidden && !is_empty(sheet));
    let mut readings = shown
        .map(|sheet| Reading {
            sheet,
            table: read(sheet),
        })
        .collect_vec();
    require!(!readings.is_empty(), Layout, "its visible sheets are empty");
    let chosen = with_most_wanted(&readings, &options.wanted)?
        .or_else(|| readings.iter().position(holds_data))
        .or_else(|| readings.iter().position(|reading| reading.table.is_ok()));
    readings.swap_remove(chosen.unwrap_or(0)).table
}

/// By its exact name, by its number from 1, or by a loose name.
fn named(sheets: &[Sheet], name: &str) -> Result<usize> {
    let known = sheets.iter().map(|sheet| sheet.name.as_str()).collect_vec();
    if let Some(exact) = known.iter().position(|&known| known == name) {
        return Ok(exact);
    }
    match name.parse::<usize>() {
        Ok(number) if (1..=sheets.len()).contains(&number) => Ok(number - 1),
        _ => names::find(&known, name, "sheet"),
    }
}

fn is_empty(sheet: &Sheet) -> bool {
    sheet
        .grid
        .as_ref()
        .is_ok_and(|grid| grid.rows().next().is_none())
}

/// The one sheet with the most of the wanted columns; `None` if no sheet has any.
fn with_most_wanted(readings: &[Reading], wanted: &[String]) -> Result<Option<usize>> {
    let count = |reading: &Reading| wanted_columns(reading.sheet, &reading.table, wanted);
    let counts = readings.iter().map(count).collect_vec();
    let best = (0..counts.len()).max_set_by_key(|&at| counts[at]);
    if counts[best[0]] == 0 {
        return Ok(None);
    }
    let names = listing(
        best.iter()
            .map(|&at| format!("\"{}\"", readings[at].sheet.name)),
    );
    require!(
        best.len() == 1,
        message!(
            Layout,
            "several sheets have these columns: {names}; pick one with "
        )
        .remedy(Remedy::change("sheet"))
    );
    Ok(Some(best[0]))
}

/// A sheet of notes is short of numbers. One that has them and cannot be read is worth its message.
fn holds_data(reading: &Reading) -> bool {
    match (&reading.table, &reading.sheet.grid) {
        (Ok(table), _) => {
            let mut kinds = table.columns.iter().map(|column| column.kind);
            table.rows.len() > 1 && table.columns.len() > 1 && kinds.contains(&ColumnKind::Number)
        }
        (Err(_), Ok(grid)) => {
            grid.rows().filter(|row| row.cells().len() > 1).count() > ROWS_OF_NOTES
        }
        (Err(_), Err(_)) => true,
    }
}

/// How many of the wanted names a sheet has: among its columns or, if it could not be read, its cells.
fn wanted_columns(sheet: &Sheet, table: &Result<Table>, wanted: &[String]) -> usize {
    let known = match (table, &sheet.grid) {
        (Ok(table), _) => table.names(),
        (_, Ok(grid)) => grid
            .rows()
            .flat_map(|row| row.cells())
            .map(|(_, cell)| cell.text)
            .take(2000)
            .unique()
            .collect(),
        _ => Vec::new(),
    };
    names::count_wanted(&known, wanted)
}
