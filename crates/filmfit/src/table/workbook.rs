//! XLSX, XLS and ODS to one grid for each sheet.

use super::grid::{Cell, Grid, Merge, Stored};
use crate::error::input;
use crate::{Error, Result, files, limits};
use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Xls, Xlsx};
use spreadsheet_ods::{OdsOptions, Value};
use std::io::{self, Cursor, Read};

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
    input!("it is damaged, cut short or not a workbook ({cause})")
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>> {
    // The readers of these formats may panic on a damaged file.
    let read = std::panic::catch_unwind(|| match bytes.starts_with(ZIP) {
        true if check_archive(bytes)?
            .iter()
            .any(|name| name == "content.xml") =>
        {
            ods(bytes)
        }
        true => xlsx(bytes),
        false => xls(bytes),
    });
    read.unwrap_or_else(|_| Err(damaged("its reader gave up")))
}

/// The archive's members. Its size is counted by unpacking, since its directory may lie.
fn check_archive(bytes: &[u8]) -> Result<Vec<String>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut size, mut names) = (0, Vec::new());
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        files::check_size("it", member.size().saturating_add(size))?;
        names.push(String::from_utf8_lossy(member.name_raw()).into_owned());
        size += io::copy(
            &mut member.take(limits::FILE_BYTES as u64 + 1),
            &mut io::sink(),
        )
        .map_err(damaged)?;
    }
    files::check_size("it", size).map(|()| names)
}

/// Adds a cell; rows and columns count from 0. A number is taken as it is stored: 0.12 for one shown as 12 %.
fn push(grid: &mut Grid, (row, column): (u32, u32), value: Data) -> Result<()> {
    let (text, stored) = match value {
        Data::Empty => return Ok(()),
        Data::Int(number) => return push(grid, (row, column), Data::Float(number as f64)),
        Data::Float(number) if number == 0.0 || (1e-5..1e15).contains(&number.abs()) => {
            (number.to_string(), Stored::Number)
        }
        Data::Float(number) => (
            format!("{number:e}"),
            if number.is_finite() {
                Stored::Number
            } else {
                Stored::Text
            },
        ),
        Data::String(text) => (text, Stored::Text),
        Data::Bool(truth) => (truth.to_string().to_uppercase(), Stored::Text),
        Data::Error(error) => (error.to_string(), Stored::Text),
        Data::DateTimeIso(text) | Data::DurationIso(text) => (text, Stored::Date),
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let text = match date.as_f64() {
                days if date.is_duration() || days < 1.0 => {
                    format!("{}:{minute:02}:{second:02}", (24.0 * days + 1e-9).floor())
                }
                days if days.fract() == 0.0 => format!("{year}-{month:02}-{day:02}"),
                _ => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
            };
            (text, Stored::Date)
        }
    };
    grid.push(
        row.saturating_add(1),
        column as usize,
        Cell {
            text: &text,
            stored,
        },
    )
}

fn merges(areas: Vec<Dimensions>) -> Vec<Merge> {
    let merge = |area: Dimensions| Merge {
        column: area.start.1 as usize,
        rows: area.start.0.saturating_add(1)..=area.end.0.saturating_add(1),
    };
    areas.into_iter().map(merge).collect()
}

fn worksheets<R: Reader<Cursor<B>>, B: AsRef<[u8]>>(
    mut book: R,
    read: impl Fn(&mut R, &str) -> Result<Grid>,
) -> Vec<Sheet> {
    let listed = book
        .sheets_metadata()
        .to_vec()
        .into_iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    listed
        .map(|sheet| Sheet {
            hidden: sheet.visible != SheetVisible::Visible,
            grid: read(&mut book, &sheet.name),
            name: sheet.name,
        })
        .collect()
}

/// Cell by cell, since a whole range would be dense from its first cell to its last.
fn xlsx(bytes: &[u8]) -> Result<Vec<Sheet>> {
    Ok(worksheets(
        Xlsx::new(Cursor::new(bytes)).map_err(damaged)?,
        |book, name| {
            let merged = merges(book.merge_cells_by_sheet_name(name).map_err(damaged)?);
            let (mut cells, mut grid) = (
                book.worksheet_cells_reader(name).map_err(damaged)?,
                Grid::default(),
            );
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                push(
                    &mut grid,
                    cell.get_position(),
                    cell.get_value().clone().into(),
                )?;
            }
            grid.filled_down(merged)
        },
    ))
}

fn xls(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let locked = |cause| {
        input!("it is damaged, cut short, protected by a password or not a workbook ({cause})")
    };
    Ok(worksheets(
        Xls::new(Cursor::new(bytes)).map_err(locked)?,
        |book, name| {
            let (range, mut grid) = (
                book.worksheet_range(name).map_err(damaged)?,
                Grid::default(),
            );
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                push(
                    &mut grid,
                    (top + row as u32, left + column as u32),
                    value.clone(),
                )?;
            }
            grid.filled_down(merges(
                book.merge_cells_by_sheet_name(name).map_err(damaged)?,
            ))
        },
    ))
}

/// calamine gives neither merged cells nor a sparse sheet for this format.
fn ods(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let options = OdsOptions::default()
        .content_only()
        .use_repeat_for_cells()
        .ignore_empty_cells();
    let book = options.read_ods(Cursor::new(bytes)).map_err(damaged)?;
    let grid = |sheet: &spreadsheet_ods::Sheet| {
        let (mut grid, mut merged, cells) = (
            Grid::default(),
            Vec::new(),
            sheet.iter().collect::<Vec<_>>(),
        );
        for line in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
            let first = line[0].0.0;
            for (row, ((_, column), cell)) in itertools::iproduct!(
                (first..=u32::MAX).take(sheet.row_repeat(first).min(1 << 20) as usize),
                line
            ) {
                let value = match cell.value {
                    Value::Empty => continue,
                    Value::Number(number)
                    | Value::Percentage(number)
                    | Value::Currency(number, _) => Data::Float(*number),
                    Value::Boolean(truth) => Data::Bool(*truth),
                    Value::DateTime(date) => {
                        Data::DateTimeIso(date.to_string().replace(" 00:00:00", ""))
                    }
                    Value::TimeDuration(time) => Data::DurationIso(time.to_string()),
                    text => Data::String(text.as_cow_str_or("").into_owned()),
                };
                for column in (*column..16_384).take(cell.repeat as usize) {
                    push(&mut grid, (row, column), value.clone())?;
                }
                if cell.span.row_span() > 1 {
                    merged.push(Merge {
                        column: *column as usize,
                        rows: row.saturating_add(1)..=row.saturating_add(cell.span.row_span()),
                    });
                }
            }
        }
        grid.filled_down(merged)
    };
    Ok(book
        .iter_sheets()
        .map(|sheet| Sheet {
            name: sheet.name().clone(),
            hidden: !sheet.display(),
            grid: grid(sheet),
        })
        .collect())
}
