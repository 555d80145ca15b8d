//! Later batches under the header again, perhaps with more columns or in another order.
//!
//! Their cells are moved under the first header's names, so that the later steps see one table.

use super::body::{Body, SAMPLE};
use super::header::{Header, is_units_row};
use super::{Instructions, holds_number};
use crate::Result;
use crate::error::message;
use crate::message::Remedy;
use crate::table::grid::{Cell, Grid, Row};
use crate::table::names::{fold, same_unit, unit_in, without_unit};
use crate::table::units::unbracketed;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A sheet's rows, as one table.
pub(in crate::table) struct Stacked<'a> {
    /// As the file has them.
    pub(super) originals: Vec<Row<'a>>,
    /// The row of names of each batch.
    pub(super) headers: Vec<Row<'a>>,
    /// The numbers of the later rows of names and of units.
    pub(super) repeats: HashSet<u32>,
    /// Where any cell has moved.
    grid: Option<Grid>,
    pub moves: Moves,
}

/// Where the cells of the later batches have gone.
#[derive(Clone, Debug, Default)]
pub(in crate::table) struct Moves {
    /// From the top down.
    batches: Vec<Batch>,
    /// The first column to the right of the table.
    free_column: usize,
}

#[derive(Clone, Debug)]
struct Batch {
    header_row: u32,
    /// The table's column for each of the sheet's.
    places: BTreeMap<usize, usize>,
}

impl Moves {
    fn batch(&self, row: u32) -> Option<&Batch> {
        let after = self
            .batches
            .partition_point(|batch| batch.header_row <= row);
        self.batches[..after].last()
    }

    /// Where a cell of the table stands in the sheet.
    pub fn place_in_sheet(&self, row: u32, place: usize) -> usize {
        let Some(batch) = self.batch(row) else {
            return place;
        };
        let named = batch.places.iter().find(|(_, to)| **to == place);
        let nameless = place.checked_sub(self.free_column).unwrap_or(place);
        named.map_or(nameless, |(from, _)| *from)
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
    let header = Header::find(&rows, user)?;
    let mut headers = Vec::from_iter(header.tiers.iter().copied().max_by_key(|row| row.fields));
    let mut plan = Plan::new(&header, &rows);
    for (at, &row) in rows.iter().enumerate() {
        let is_open =
            row.number > header.last_row() && !user.leaves_out(row) && !user.includes(row);
        if is_open && plan.add_batch(row, &rows[at + 1..])? {
            headers.push(row);
        }
    }
    let grid = plan
        .moves_a_cell
        .then(|| plan.moved_grid(&rows))
        .transpose()?;
    Ok(Stacked {
        headers,
        repeats: plan.repeats,
        moves: if grid.is_some() {
            plan.moves
        } else {
            Moves::default()
        },
        grid,
        originals: rows,
    })
}

/// The columns of the whole table, as the batches add to them.
struct Plan<'a> {
    first_names: Row<'a>,
    first_units_row: Option<u32>,
    names: BTreeMap<usize, Cell<'a>>,
    /// The places of the names, by their loosest spelling.
    places: HashMap<String, Vec<usize>>,
    /// What rows of units say.
    units: BTreeMap<usize, Cell<'a>>,
    repeats: HashSet<u32>,
    moves: Moves,
    moves_a_cell: bool,
}

impl<'a> Plan<'a> {
    fn new(header: &Header<'a>, rows: &[Row<'a>]) -> Self {
        let names = header.tiers[header.tiers.len() - 1];
        let under = rows
            .iter()
            .filter(|row| row.number >= names.number)
            .take(SAMPLE);
        let first_batch =
            under.take_while(|row| row.number <= header.last_row() || holds_number(**row));
        let columns = first_batch.flat_map(|row| row.cells().next_back());
        let last_column = columns.map(|(column, _)| column).max().unwrap_or(0);
        let places = names
            .cells()
            .map(|(place, name)| (fold(without_unit(name.text)), place));
        Self {
            first_names: names,
            first_units_row: header.units.map(|row| row.number),
            names: names.cells().collect(),
            places: places.into_group_map(),
            units: header.units.into_iter().flat_map(Row::cells).collect(),
            repeats: HashSet::new(),
            moves: Moves {
                batches: Vec::new(),
                free_column: last_column + 1,
            },
            moves_a_cell: false,
        }
    }

    /// The column with that name: exactly, or else without its unit, case and spaces.
    fn place_of(&self, name: &str) -> Option<usize> {
        let alike = self.places.get(&fold(without_unit(name)))?;
        let same = alike.iter().filter(|place| self.names[place].text == name);
        same.exactly_one()
            .or_else(|_| alike.iter().exactly_one())
            .ok()
            .copied()
    }

    /// Takes the row as a header if it has every name of the first. With fewer, it could as well
    /// head a table of means.
    fn add_batch(&mut self, row: Row<'a>, below: &[Row<'a>]) -> Result<bool> {
        if row.cells().len() < self.first_names.cells().len().max(2) || holds_number(row) {
            return Ok(false);
        }
        let known = row
            .cells()
            .filter_map(|(column, name)| Some((column, self.place_of(name.text)?)));
        let mut places: BTreeMap<usize, usize> = known.collect();
        let kept = places
            .values()
            .filter(|&&place| self.first_names.has(place));
        if kept.count() < self.first_names.cells().len() || !places.values().all_unique() {
            return Ok(false);
        }
        let body = Body::new(below.iter().copied().take(10));
        let units = below
            .first()
            .filter(|&&units| is_units_row(units, row, &body));
        for (column, name) in row.cells() {
            let unit = units.map_or(Cell::EMPTY, |units| units.get(column));
            let place = *places
                .entry(column)
                .or_insert_with(|| self.add_column(name, unit));
            self.check_unit(place, name, unit, row)?;
            self.moves_a_cell |= place != column || !self.first_names.has(place);
        }
        self.repeats.insert(row.number);
        self.repeats.extend(units.map(|units| units.number));
        self.moves.batches.push(Batch {
            header_row: row.number,
            places,
        });
        Ok(true)
    }

    fn add_column(&mut self, name: Cell<'a>, unit: Cell<'a>) -> usize {
        let place = self.moves.free_column;
        self.moves.free_column += 1;
        self.names.insert(place, name);
        self.units.insert(place, unit);
        self.places
            .entry(fold(without_unit(name.text)))
            .or_default()
            .push(place);
        place
    }

    /// A later batch may leave a unit out, but not give one that the first does not have.
    fn check_unit(&self, place: usize, name: Cell, unit: Cell, header: Row) -> Result<()> {
        fn stated<'a>(name: Cell<'a>, unit: Cell<'a>) -> Option<&'a str> {
            let unit = unbracketed(unit.text).unwrap_or(unit.text);
            let is_given =
                !["", "-", "1"].contains(&unit) && !unit.to_lowercase().starts_with("unit");
            is_given.then_some(unit).or(unit_in(name.text))
        }
        let first_unit = self.units.get(&place).copied().unwrap_or(Cell::EMPTY);
        match (stated(self.names[&place], first_unit), stated(name, unit)) {
            (first, Some(later)) if !same_unit(first.unwrap_or_default(), later) => {
                let name = without_unit(name.text);
                let row = header.number;
                let earlier = first.map_or("has no unit".to_owned(), |unit| format!("in {unit}"));
                let message = message!(
                    Layout,
                    "{name} is in {later} from row {row}, and {earlier} above it; "
                )
                .then("give every run in one unit, or name the cells of one batch with ")
                .remedy(Remedy::change("cells"));
                Err(message.at(|place| place.rows = vec![row]).into())
            }
            _ => Ok(()),
        }
    }

    fn moved_grid(&self, rows: &[Row<'a>]) -> Result<Grid> {
        let mut grid = Grid::default();
        for &row in rows {
            let cells = match self.moves.batch(row.number) {
                Some(batch) if !self.repeats.contains(&row.number) => self.moved_cells(row, batch),
                None if row.number == self.first_names.number => self.names.clone(),
                None if Some(row.number) == self.first_units_row => self.units.clone(),
                _ => row.cells().collect(),
            };
            grid.push_row(row, cells)?;
        }
        Ok(grid)
    }

    /// A cell under no name stays, unless a name has its place; then it goes to the right of the table.
    fn moved_cells(&self, row: Row<'a>, batch: &Batch) -> BTreeMap<usize, Cell<'a>> {
        let free = self.moves.free_column;
        let place = |column: usize| match batch.places.get(&column) {
            Some(&place) => place,
            None if column < free && !self.names.contains_key(&column) => column,
            None => free + column,
        };
        row.cells()
            .map(|(column, cell)| (place(column), cell))
            .collect()
    }
}
