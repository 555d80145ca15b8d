//! A table from a sheet's grid, or from columns in memory.

use super::address::Area;
use super::grid::{Cell, Grid, Row, Stored, tidied};
use super::layout::{self, Instructions, Layout};
use super::treat::Treatments;
use super::units::unbracketed;
use super::{
    Column, Dialect, Frame, ReadOptions, Reason, Skipped, Source, Table, Values, decimals,
};
use crate::error::{input, require};
use crate::{Result, limits};
use itertools::{Either, Itertools};
use rayon::prelude::*;

impl Table {
    pub(super) fn from_grid(grid: &Grid, dialect: Dialect, options: &ReadOptions) -> Result<Self> {
        let treatments = Treatments::new(&options.treat);
        let user = Instructions::new(options, treatments.literal_labels(), grid)?;
        let (rows, outside) = named_cells(grid, options.cells.as_deref())?;
        if let Some(lost) = outside.iter().find(|row| options.include.contains(row.row)) {
            return Err(input!(
                Layout,
                "row {} is included, but is outside the named cells",
                lost.row
            ));
        }
        let sheet = layout::stack(rows, &user)?;
        let layout = layout::find(&sheet, dialect.delimiter, &user)?;
        let mut columns = read_columns(&layout, &treatments)?;
        let decimal_comma =
            decimals::settle(&mut columns, dialect.delimiter, options.decimal_comma);

        let mut skipped = [outside, layout.skipped].concat();
        skipped.sort_by(|a, b| (a.row, &a.column).cmp(&(b.row, &b.column)));
        let says_synthetic = |skipped: &Skipped| skipped.text.starts_with("# Synthetic");
        Ok(Self {
            source: Source {
                synthetic: skipped.iter().any(says_synthetic),
                ..Source::default()
            },
            sheets: Vec::new(),
            dialect: Dialect {
                decimal_comma,
                ..dialect
            },
            header_row: layout.header_rows[0],
            second_header_row: layout.header_rows.get(1).copied(),
            units_row: layout.units.map(|row| row.number),
            rows: layout.runs.iter().map(|row| row.number).collect(),
            columns,
            skipped,
            literal_labels: treatments.literal_labels(),
            moves: sheet.moves.clone(),
        })
    }

    /// Takes columns that are in memory. Their rows count from 2, as if under a header, and each is
    /// a run unless it is excluded. Text is read as a file's is.
    pub fn from_frame(name: &str, frame: Frame, options: &ReadOptions) -> Result<Self> {
        let count = frame.rows();
        require!(
            count > 0
                && frame
                    .columns
                    .iter()
                    .all(|(_, values)| values.len() == count),
            Layout,
            "{name} has no rows, or columns of different lengths"
        );
        require!(
            count <= limits::ROWS,
            Size,
            "{name} has more than the limit of {} rows",
            limits::ROWS
        );
        let all = 2..count as u32 + 2;
        let excluded = &options.exclude;
        require!(
            excluded.iter().count() < count && excluded.iter().all(|row| all.contains(&row)),
            Layout,
            "{name} has rows 2 to {}; only these can be excluded, and not all of them",
            count + 1
        );
        let rows = all.filter(|&row| !excluded.contains(row)).collect_vec();
        let treatments = Treatments::new(&options.treat);
        let read = |(place, (name, values)): (usize, &(String, Values))| {
            frame_column(name, place, values, &rows, &treatments)
        };
        let mut columns = frame.columns.iter().enumerate().map(read).collect_vec();
        decimals::settle(&mut columns, None, options.decimal_comma);
        let skip = |row| Skipped {
            row,
            column: None,
            reason: Reason::Excluded,
            text: String::new(),
            holds_number: true,
        };
        Ok(Self {
            source: Source {
                name: name.to_owned(),
                ..Source::default()
            },
            header_row: 1,
            rows,
            columns,
            skipped: excluded.iter().map(skip).collect(),
            literal_labels: treatments.literal_labels(),
            ..Self::default()
        })
    }
}

/// The rows inside the cells that the user named, and the record of the others.
fn named_cells<'a>(grid: &'a Grid, cells: Option<&str>) -> Result<(Vec<Row<'a>>, Vec<Skipped>)> {
    let parse = |text| {
        Area::parse(text)
            .ok_or_else(|| input!(Option, "\"{text}\" is not a range of cells such as A3:F22"))
    };
    let area = cells.map_or(Ok(Area::ALL), parse)?;
    Ok(grid.rows().partition_map(|row| {
        match row
            .within(&area.columns)
            .filter(|_| area.rows.contains(&row.number))
        {
            Some(inside) => Either::Left(inside),
            None => Either::Right(layout::skipped(row, Reason::OutsideCells)),
        }
    }))
}

fn read_columns(layout: &Layout, treatments: &Treatments) -> Result<Vec<Column>> {
    require!(
        layout.runs.len() <= limits::ROWS,
        Size,
        "it has more than the limit of {} rows",
        limits::ROWS
    );
    require!(
        layout.runs.len() * layout.names.len() <= limits::CELLS,
        Size,
        "it has more than the limit of {} cells",
        limits::CELLS
    );
    let read = |(&place, name): (&usize, &String)| {
        let unit = layout.units.and_then(|row| unit(row.get(place).text, name));
        let cells = layout
            .runs
            .iter()
            .map(|row| treatments.apply(row.get(place)));
        Column::read(name.clone(), place, unit, cells)
    };
    Ok(layout.names.par_iter().map(read).collect())
}

/// What a cell in the row of units says, under the column's `name`.
fn unit<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let unit = unbracketed(text).unwrap_or(text);
    let is_none =
        ["", "-", "–", "1", name].contains(&unit) || unit.to_lowercase().starts_with("unit");
    (!is_none).then_some(unit)
}

fn frame_column(
    name: &str,
    place: usize,
    values: &Values,
    rows: &[u32],
    treatments: &Treatments,
) -> Column {
    let name = name.trim().to_owned();
    let kept = rows.iter().map(|&row| row as usize - 2);
    match values {
        Values::Numbers(numbers) => {
            Column::from_numbers(name, place, kept.map(|at| numbers[at]).collect())
        }
        Values::Texts(texts) => {
            let texts = kept.map(|at| tidied(&texts[at])).collect_vec();
            let cells = texts
                .iter()
                .map(|text| treatments.apply(Cell::new(text, Stored::Text)));
            Column::read(name, place, None, cells)
        }
    }
}
