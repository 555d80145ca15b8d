//! A workbook's cells, whatever its layout.

use super::grid::{Grid, Row, Stored};
use super::workbook;
use crate::Result;

/// Sheets, their filled rows, and each row's texts by column. Hidden sheets and rows are included,
/// and a formula without a result is blank.
pub(crate) fn every_cell(bytes: &[u8]) -> Result<Vec<Vec<Vec<String>>>> {
    let rows = |grid: Grid| {
        grid.rows()
            .map(texts)
            .filter(|row| !row.is_empty())
            .collect()
    };
    let sheets = workbook::read(bytes)?.into_iter();
    sheets.map(|sheet| sheet.grid.map(rows)).collect()
}

fn texts(row: Row) -> Vec<String> {
    let mut texts = Vec::new();
    for (column, cell) in row
        .cells()
        .filter(|(_, cell)| cell.stored != Stored::Uncalculated)
    {
        texts.resize(column, String::new());
        texts.push(cell.text.to_owned());
    }
    texts
}
