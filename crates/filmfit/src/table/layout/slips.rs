//! Lines of text whose cells may have slipped from under their names.

use super::Stacked;
use super::body::{Body, SAMPLE};
use super::tally::{self, Tallies};
use crate::Result;
use crate::error::message;
use crate::error::require;
use crate::message::Remedy;
use crate::table::address::letters;
use crate::table::cell::is_word;
use crate::table::grid::{Cell, Row};
use itertools::Itertools;

/// The misfit of a word among numbers, or of a number far from its column's: in spans of the column.
const WORST_MISFIT: f64 = 3.0;
/// A line has slipped if moving its cells lowers their misfit by more than this.
const TELLING_GAIN: f64 = 0.5;

/// Checks each run, as the file has it, against the header above it.
pub(super) fn check(sheet: &Stacked, runs: &[Row], delimiter: Option<char>) -> Result<()> {
    let Some(delimiter) = delimiter else {
        return Ok(());
    };
    let mut numbers = runs.iter().map(|run| run.number).peekable();
    let is_run = |row: &&Row| numbers.next_if_eq(&row.number).is_some();
    let runs = sheet.originals.iter().filter(is_run).copied().collect_vec();
    let header_of = |run: &Row| {
        let after = sheet
            .headers
            .partition_point(|header| header.number < run.number);
        after.saturating_sub(1)
    };
    for batch in runs.chunk_by(|a, b| header_of(a) == header_of(b)) {
        let header = sheet.headers[header_of(&batch[0])];
        batch
            .iter()
            .try_for_each(|&run| check_length(run, header, delimiter))?;
        check_places(batch, header, delimiter)?;
    }
    Ok(())
}

fn check_length(run: Row, header: Row, delimiter: char) -> Result<()> {
    let row = run.number;
    if let Some((column, cell)) = run.cells().find(|(column, _)| *column >= header.fields) {
        require!(
            cell.text.starts_with('#'),
            message!(Layout, "row {row} has more cells than the header: ")
                .then(format!("{}{row} is \"{}\"; ", letters(column), cell.text))
                .then(format!(
                    "put quotes around any cell that holds \"{delimiter}\", "
                ))
                .then("or name the table's cells with ")
                .remedy(Remedy::change("cells"))
                .then(" or what separates them with ")
                .remedy(Remedy::change("delimiter"))
                .at(|place| place.rows = vec![row])
        );
    }
    require!(
        delimiter != ' ' || run.fields >= header.fields,
        Layout,
        "row {} has {} cells and the header has {}; between spaces, write - for an empty cell and quote names that hold a space",
        run.number,
        run.fields,
        header.fields
    );
    Ok(())
}

/// A line with too few fields may lack its last values, or one in the middle. Its values tell which.
fn check_places(runs: &[Row], header: Row, delimiter: char) -> Result<()> {
    // Every line may lack a last column for notes, or end in a delimiter.
    let counts = runs.iter().counts_by(|run| run.fields).into_iter();
    let commonest = counts.max_by_key(|&(fields, count)| (count, fields));
    let usual = commonest.map_or(header.fields, |(fields, _)| fields);
    let is_whole = |run: &Row| run.fields == usual || (usual..=header.fields).contains(&run.fields);
    if runs.iter().all(is_whole) {
        return Ok(());
    }
    let columns = Columns::new(runs.iter().copied().filter(is_whole).take(SAMPLE).collect());
    for &run in runs.iter().filter(|run| !is_whole(run)) {
        let lacking = usual as isize - run.fields as isize;
        let shifts = [lacking.signum(), lacking].into_iter().dedup();
        let gain = shifts
            .map(|shift| columns.gain(run, shift))
            .fold(0.0, f64::max);
        require!(
            gain <= TELLING_GAIN,
            Layout,
            "row {} has {} cells where the others have {usual}, and its values seem to have slipped from under their names; mend that line so that it has a \"{delimiter}\" for each column, also for an empty cell",
            run.number,
            run.fields
        );
    }
    Ok(())
}

/// What the whole lines have in each column.
struct Columns<'a> {
    body: Body<'a>,
    numbers: Tallies,
}

impl<'a> Columns<'a> {
    fn new(runs: Vec<Row<'a>>) -> Self {
        let body = Body::new(runs.iter().copied());
        let mut numbers = Tallies::default();
        runs.iter()
            .for_each(|&run| numbers.add(&tally::numbers(run, &body)));
        Self { body, numbers }
    }

    /// How much better the cells fit if, from the best place on, they move `shift` columns to the right.
    fn gain(&self, run: Row, shift: isize) -> f64 {
        let gains = run.cells().rev().map_while(|(column, cell)| {
            let moved = column.checked_add_signed(shift)?;
            Some(self.misfit(cell, column) - self.misfit(cell, moved))
        });
        let totals = gains.scan(0.0, |total, gain| {
            *total += gain;
            Some(*total)
        });
        totals.fold(0.0, f64::max)
    }

    fn misfit(&self, cell: Cell, column: usize) -> f64 {
        let tally = self.numbers.columns.get(&column);
        match (
            self.body.number(cell),
            tally.filter(|_| self.body.is_numeric(column)),
        ) {
            (Some(value), Some(tally)) => {
                let outside = (tally.low - value).max(value - tally.high).max(0.0);
                let span = (tally.high - tally.low).max(0.05 * tally.high.abs());
                (outside / span.max(f64::MIN_POSITIVE)).min(WORST_MISFIT)
            }
            (None, None) if self.body.count_label(column, cell.text) > 0 => 0.0,
            (None, None) => 2.0 * TELLING_GAIN,
            // `failed` and `n/a` belong among numbers.
            (None, Some(_)) if !is_word(cell) => 0.0,
            _ => WORST_MISFIT,
        }
    }
}
