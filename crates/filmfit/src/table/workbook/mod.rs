//! XLSX, XLSB, XLS and ODS to one grid for each sheet, with the cells as the sheet shows them.

mod appearance;
mod archive;
mod excel;
mod ods;
mod value;
mod xls;
mod xlsb;
mod xlsx;
mod xml;

use super::grid::Grid;
use crate::error::{input, require};
use crate::{Error, Result, limits};
use archive::Archive;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) struct Sheet {
    pub name: String,
    pub hidden: bool,
    pub grid: Result<Grid>,
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    input!(File, "it is damaged, cut short or not a workbook ({cause})")
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>> {
    // calamine may panic on a damaged file.
    std::panic::catch_unwind(|| read_by_format(bytes))
        .unwrap_or_else(|_| Err(damaged("its reader gave up")))
}

fn read_by_format(bytes: &[u8]) -> Result<Vec<Sheet>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return xls::read(bytes);
    }
    let archive = Archive::unpack(bytes)?;
    if archive.has(ods::CONTENT) {
        ods::read(&archive)
    } else if archive.has(xlsb::WORKBOOK) {
        xlsb::read(bytes, &archive)
    } else {
        xlsx::read(bytes, &archive)
    }
}

/// Adds a sheet, unless all together have more cells than one table may. Merged and repeated cells
/// take no room in a file.
fn add_sheet(sheets: &mut Vec<Sheet>, sheet: Sheet) -> Result<()> {
    sheets.push(sheet);
    let grids = sheets.iter().flat_map(|sheet| &sheet.grid);
    require!(
        grids.map(Grid::cell_count).sum::<usize>() <= limits::CELLS,
        Size,
        "it has more than the limit of {} cells",
        limits::CELLS
    );
    Ok(())
}
