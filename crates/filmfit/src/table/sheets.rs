//! Which sheet of a workbook holds the table.

use super::workbook::Sheet;
use super::{ColumnKind, Dialect, ReadOptions, Table, names};
use crate::error::{message, require};
use crate::message::Remedy;
use crate::numbers::listing;
use crate::{Error, Result};
use itertools::Itertools;

/// The named sheet; or else the one with the most wanted columns; or else the first that holds a table.
pub(super) fn choose(sheets: &[Sheet], options: &ReadOptions) -> Result<Table> {
    let read = |sheet: &Sheet| {
        let table = sheet
            .grid
            .as_ref()
            .map_err(Error::clone)
            .and_then(|grid| Table::from_grid(grid, Dialect::default(), options));
        let mut table = table.map_err(|error| error.in_sheet(&sheet.name))?;
        table.source.sheet = Some(sheet.name.clone());
        table.sheets = sheets.iter().map(|sheet| sheet.name.clone()).collect();
        Ok(table)
    };
    if let Some(wanted) = &options.sheet {
        let known = sheets.iter().map(|sheet| sheet.name.as_str()).collect_vec();
        let by_number = wanted
            .parse::<usize>()
            .ok()
            .filter(|number| (1..=sheets.len()).contains(number));
        let exact = known.iter().position(|name| name == wanted);
        return read(
            &sheets[exact
                .or(by_number.map(|number| number - 1))
                .map_or_else(|| names::find(&known, wanted, "sheet"), Ok)?],
        );
    }
    let is_filled = |sheet: &&Sheet| {
        !sheet.hidden
            && !sheet
                .grid
                .as_ref()
                .is_ok_and(|grid| grid.rows().next().is_none())
    };
    let mut tables = sheets
        .iter()
        .filter(is_filled)
        .map(|sheet| (sheet, read(sheet)))
        .collect_vec();
    require!(!tables.is_empty(), Layout, "its visible sheets are empty");
    let found = tables
        .iter()
        .map(|(sheet, table)| wanted_columns(sheet, table, &options.wanted))
        .collect_vec();
    let best = (0..tables.len()).max_set_by_key(|&at| found[at]);
    if found[best[0]] > 0 {
        let names = listing(best.iter().map(|&at| format!("\"{}\"", tables[at].0.name)));
        require!(
            best.len() == 1,
            message!(
                Layout,
                "several sheets have these columns: {names}; pick one with "
            )
            .remedy(Remedy::change("sheet"))
        );
        return tables.swap_remove(best[0]).1;
    }
    // A sheet of notes is short of numbers. One that has them and cannot be read is worth its message.
    let holds_data = |(sheet, table): &(&Sheet, Result<Table>)| match table {
        Ok(table) => {
            table.rows.len() > 1
                && table.columns.len() > 1
                && table
                    .columns
                    .iter()
                    .any(|column| column.kind == ColumnKind::Number)
        }
        Err(_) => sheet.grid.as_ref().map_or(true, |grid| {
            grid.rows().filter(|row| row.cells().len() > 1).count() > 5
        }),
    };
    let first = tables
        .iter()
        .position(holds_data)
        .or_else(|| tables.iter().position(|(_, table)| table.is_ok()));
    tables.swap_remove(first.unwrap_or(0)).1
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
