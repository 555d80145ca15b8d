//! What the three Excel formats share: calamine's cells, joined with their appearance.

use super::appearance::Appearance;
use super::value::{Position, Value};
use super::{Sheet, add_sheet, damaged};
use crate::Result;
use crate::table::grid::{Grid, Merge, Visibility};
use calamine::{Data, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible};
use std::collections::HashMap;
use std::io::Cursor;

/// Each worksheet, by `read`, which gets its name and its place among all the sheets.
pub(super) fn worksheets<'a, R: Reader<Cursor<&'a [u8]>>>(
    mut book: R,
    read: impl Fn(&mut R, &str, usize) -> Result<Grid>,
) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::new();
    for (index, listed) in book.sheets_metadata().to_vec().into_iter().enumerate() {
        if listed.typ == SheetType::WorkSheet {
            let sheet = Sheet {
                hidden: listed.visible != SheetVisible::Visible,
                grid: read(&mut book, &listed.name, index),
                name: listed.name,
            };
            add_sheet(&mut sheets, sheet)?;
        }
    }
    Ok(sheets)
}

/// Fills the grid of one sheet.
pub(super) struct Filler<'a> {
    grid: Grid,
    appearance: &'a Appearance,
}

impl<'a> Filler<'a> {
    pub fn new(appearance: &'a Appearance) -> Self {
        let grid = Grid::default();
        Self { grid, appearance }
    }

    pub fn push(&mut self, indices: (u32, u32), data: Data, formula: Option<&str>) -> Result<()> {
        let at = Position::from_indices(indices);
        let value = match formula {
            None => self.shown(at, data),
            Some(formula) if self.is_placeholder(&data) => Value::uncalculated(formula),
            Some(_) => self.shown(at, data),
        };
        let value = value.of_formula(formula.unwrap_or_default(), at.column);
        value.put(&mut self.grid, at)
    }

    /// Whether a formula's stored result is not a result.
    fn is_placeholder(&self, data: &Data) -> bool {
        let is_nothing = match data {
            Data::Empty => return true,
            Data::Float(number) => *number == 0.0,
            Data::DateTime(date) => date.as_f64() == 0.0,
            Data::String(text) => text.is_empty(),
            _ => false,
        };
        is_nothing && self.appearance.awaits_calculation
    }

    fn shown(&self, at: Position, data: Data) -> Value {
        match data {
            Data::Empty => Value::text(String::new()),
            Data::Int(number) => self.shown(at, Data::Float(number as f64)),
            Data::Float(share) if self.appearance.percentages.contains(&at) => {
                Value::percent(share)
            }
            Data::Float(number) => Value::number(number),
            Data::String(text) => {
                let raised = self.appearance.raised_texts.get(&at);
                Value::text(raised.cloned().unwrap_or(text))
            }
            Data::Bool(truth) => Value::truth(truth),
            Data::Error(error) => Value::text(error.to_string()),
            Data::DateTimeIso(text) | Data::DurationIso(text) => Value::date(text),
            Data::DateTime(date) => date_or_time(date),
        }
    }

    pub fn finish(mut self, merged: Vec<Dimensions>) -> Result<Grid> {
        let visibility = if self.appearance.is_filtered {
            Visibility::Filtered
        } else {
            Visibility::Hidden
        };
        for &row in &self.appearance.hidden_rows {
            self.grid.set_visibility(row, visibility);
        }
        let merge = |area: Dimensions| {
            let first = Position::from_indices(area.start);
            Merge {
                column: first.column,
                rows: first.row..=Position::from_indices(area.end).row,
            }
        };
        self.grid
            .filled_down(merged.into_iter().map(merge).collect())
    }

    /// Every cell of a sheet that calamine holds whole.
    pub fn push_sheet<'b, R>(&mut self, book: &mut R, name: &str) -> Result<()>
    where
        R: Reader<Cursor<&'b [u8]>, Error: std::fmt::Display>,
    {
        let formulas = book.worksheet_formula(name).map_err(damaged)?;
        let formulas: HashMap<_, _> = used_cells(&formulas).collect();
        let values = book.worksheet_range(name).map_err(damaged)?;
        used_cells(&values).try_for_each(|(at, data)| {
            let formula = formulas.get(&at).map(|formula| formula.as_str());
            self.push(at, data.clone(), formula)
        })
    }
}

fn used_cells<T: calamine::CellType>(
    range: &calamine::Range<T>,
) -> impl Iterator<Item = ((u32, u32), &T)> {
    let (top, left) = range.start().unwrap_or_default();
    let cells = range.used_cells();
    cells.map(move |(row, column, value)| ((top + row as u32, left + column as u32), value))
}

fn date_or_time(date: ExcelDateTime) -> Value {
    let days = date.as_f64();
    if date.is_duration() || days < 1.0 {
        return Value::time(86_400.0 * days, date.is_duration());
    }
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let day = format!("{year}-{month:02}-{day:02}");
    if days.fract() == 0.0 {
        Value::date(day)
    } else {
        Value::date(format!("{day} {hour:02}:{minute:02}:{second:02}"))
    }
}
