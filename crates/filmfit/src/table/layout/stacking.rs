//! Later batches under the header again, with more columns, fewer, or another order.
//!
//! Their cells are moved under the first header's names, so that the later steps see one table.

use super::body::Body;
use super::header::{Header, is_units_row};
use super::{Instructions, holds_number};
use crate::Result;
use crate::table::grid::{Cell, Grid, Row};
use crate::table::names::fold;
use itertools::Itertools;
use std::collections::BTreeMap;

/// A sheet's rows, as one table.
pub(in crate::table) struct Stacked<'a> {
    /// As the file has them.
    pub(super) originals: Vec<Row<'a>>,
    /// The first row of each header.
    pub(super) headers: Vec<Row<'a>>,
    /// Where any cell has moved.
    grid: Option<Grid>,
    pub moves: Moves,
}

/// The batches under later headers, from the top down.
#[derive(Clone, Debug, Default)]
pub(in crate::table) struct Moves(Vec<Batch>);

#[derive(Clone, Debug)]
struct Batch {
    header_row: u32,
    /// The table's column for each of the sheet's.
    places: BTreeMap<usize, usize>,
}

impl Moves {
    fn batch(&self, row: u32) -> Option<&Batch> {
        let after = self.0.partition_point(|batch| batch.header_row <= row);
        self.0[..after].last()
    }

    /// Where a cell of the table stands in the sheet.
    pub fn place_in_sheet(&self, row: u32, place: usize) -> usize {
        let mut places = self.batch(row).into_iter().flat_map(|batch| &batch.places);
        places
            .find(|(_, to)| **to == place)
            .map_or(place, |(from, _)| *from)
    }
}

impl Stacked<'_> {
    pub(super) fn rows(&self) -> Vec<Row<'_>> {
        match &self.grid {
            Some(grid) => grid.rows().collect(),
            None => self.originals.clone(),
        }
    }
}

pub(in crate::table) fn stack<'a>(rows: Vec<Row<'a>>, user: &Instructions) -> Result<Stacked<'a>> {
    let mut stacked = Stacked {
        headers: Vec::new(),
        grid: None,
        moves: Moves::default(),
        originals: rows,
    };
    let Some(header) = Header::find(&stacked.originals, user) else {
        return Ok(stacked);
    };
    let widest = header.tiers.iter().max_by_key(|row| row.fields);
    stacked.headers.extend(widest);
    let mut plan = Plan::new(&header, &stacked.originals);
    for (at, &row) in stacked.originals.iter().enumerate() {
        let is_open =
            row.number > header.last_row() && !user.leaves_out(row) && !user.includes(row);
        if is_open && plan.add_batch(row, &stacked.originals[at + 1..]) {
            stacked.headers.push(row);
        }
    }
    if plan.changes_anything {
        stacked.grid = Some(plan.moved_grid(&stacked.originals)?);
        stacked.moves = plan.moves;
    }
    Ok(stacked)
}

/// The columns of the whole table, as the batches add to them.
struct Plan<'a> {
    header: Row<'a>,
    units_row: Option<Row<'a>>,
    names: BTreeMap<usize, Cell<'a>>,
    /// The units of the columns that are added.
    added_units: BTreeMap<usize, Cell<'a>>,
    /// The first column to the right of the table.
    free_column: usize,
    moves: Moves,
    changes_anything: bool,
}

impl<'a> Plan<'a> {
    fn new(header: &Header<'a>, rows: &[Row<'a>]) -> Self {
        let names = header.tiers[header.tiers.len() - 1];
        let last_column = |row: &Row| row.cells().next_back().map_or(0, |(column, _)| column);
        let under = rows.iter().filter(|row| row.number >= names.number);
        let first_batch = under
            .enumerate()
            .take_while(|(at, row)| *at < 2 || holds_number(**row));
        let last = first_batch
            .take(super::body::SAMPLE)
            .map(|(_, row)| last_column(row))
            .max();
        Self {
            header: names,
            units_row: header.units,
            names: names.cells().collect(),
            added_units: BTreeMap::new(),
            free_column: last.unwrap_or(0) + 1,
            moves: Moves::default(),
            changes_anything: false,
        }
    }

    /// The column with that name, exactly or else without its case and spaces.
    fn place_of(&self, name: &str) -> Option<usize> {
        let only = |is_match: &dyn Fn(&str) -> bool| {
            let found = self.names.iter().filter(|(_, own)| is_match(own.text));
            found.exactly_one().ok().map(|(&place, _)| place)
        };
        only(&|own| own == name).or_else(|| only(&|own| fold(own) == fold(name)))
    }

    /// Takes the row as a header if it has every name of the first, or most of them and no other.
    /// With some names changed, it could as well be another table's.
    fn add_batch(&mut self, row: Row<'a>, below: &[Row<'a>]) -> bool {
        if row.cells().len() < 2 || holds_number(row) {
            return false;
        }
        let known = row
            .cells()
            .filter_map(|(column, cell)| Some((column, self.place_of(cell.text)?)));
        let mut places: BTreeMap<usize, usize> = known.collect();
        let is_kept = |(place, _): &(usize, Cell)| places.values().contains(place);
        let kept = self.header.cells().filter(is_kept).count();
        let first_count = self.header.cells().len();
        let has_only_known = places.len() == row.cells().len();
        let is_related = kept == first_count || (has_only_known && 3 * kept >= 2 * first_count);
        if !is_related || !places.values().all_unique() {
            return false;
        }
        let body = Body::new(below.iter().copied().take(10));
        let units = below
            .first()
            .filter(|&&units| is_units_row(units, row, &body));
        for (column, name) in row.cells() {
            let place = *places
                .entry(column)
                .or_insert_with(|| self.add_column(name));
            if !self.header.has(place) {
                let unit = units.map(|units| units.get(column));
                self.added_units.extend(unit.map(|unit| (place, unit)));
            }
            self.changes_anything |= place != column || self.header.get(place).text != name.text;
        }
        self.moves.0.push(Batch {
            header_row: row.number,
            places,
        });
        true
    }

    fn add_column(&mut self, name: Cell<'a>) -> usize {
        self.names.insert(self.free_column, name);
        self.free_column += 1;
        self.free_column - 1
    }

    fn moved_grid(&self, rows: &[Row<'a>]) -> Result<Grid> {
        let mut grid = Grid::default();
        for &row in rows {
            let cells = match self.moves.batch(row.number) {
                Some(batch) if batch.header_row == row.number => self.names.clone(),
                Some(batch) => self.moved_cells(row, batch),
                None if row.number == self.header.number => self.names.clone(),
                None if self
                    .units_row
                    .is_some_and(|units| units.number == row.number) =>
                {
                    row.cells().chain(self.added_units.clone()).collect()
                }
                None => row.cells().collect(),
            };
            grid.push_row(row, cells)?;
        }
        Ok(grid)
    }

    /// A cell under no name stays, unless a name has its place; then it goes to the right of the table.
    fn moved_cells(&self, row: Row<'a>, batch: &Batch) -> BTreeMap<usize, Cell<'a>> {
        let place = |column: usize| match batch.places.get(&column) {
            Some(&place) => place,
            None if column < self.free_column && !self.names.contains_key(&column) => column,
            None => self.free_column + column,
        };
        row.cells()
            .map(|(column, cell)| (place(column), cell))
            .collect()
    }
}
