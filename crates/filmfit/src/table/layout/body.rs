//! What the rows of data look like, as a measure for each single row.

use super::holds_number;
use super::vocabulary::Word;
use crate::table::cell::{Meaning, is_word, meaning};
use crate::table::decimals::Marks;
use crate::table::grid::{Cell, Row, Stored};
use itertools::Itertools;
use std::collections::{BTreeMap, HashSet};

/// The rows from which it is learned.
pub(super) const SAMPLE: usize = 400;

/// The columns that the rows of data fill.
pub(super) struct Body<'a> {
    columns: BTreeMap<usize, Contents<'a>>,
    /// How many of them hold numbers.
    pub numeric_width: usize,
    decimal_comma: bool,
}

#[derive(Default)]
struct Contents<'a> {
    filled: usize,
    numbers: usize,
    words: usize,
    /// The texts that are no numbers.
    labels: HashSet<&'a str>,
    /// The most words of a label in a row that has all its numbers.
    longest_label: usize,
}

impl Contents<'_> {
    fn is_numeric(&self) -> bool {
        self.numbers > 0 && self.numbers >= self.words
    }
}

/// How one row fills the body's columns.
#[derive(Clone, Copy, Default)]
pub(super) struct Profile {
    pub filled: usize,
    /// Numbers that stand where the data has numbers.
    pub numbers: usize,
    /// Words that stand where the data has numbers.
    pub words: usize,
}

impl<'a> Body<'a> {
    pub fn new(rows: impl IntoIterator<Item = Row<'a>>) -> Self {
        let mut data = rows.into_iter().take(SAMPLE).collect_vec();
        if data.iter().copied().any(holds_number) {
            data.retain(|&row| holds_number(row));
        }
        let mut columns: BTreeMap<usize, Contents> = BTreeMap::new();
        let mut marks = Marks::default();
        for (column, cell) in data.iter().flat_map(|row| row.cells()) {
            let contents = columns.entry(column).or_default();
            contents.filled += 1;
            let meaning = meaning(cell);
            if let (Meaning::Number { value, .. }, Stored::Text) = (meaning, cell.stored) {
                marks.note(value);
            }
            if meaning.is_numeric() {
                contents.numbers += 1;
            } else {
                // The label of a summary says nothing of the column in which it stands.
                let is_summary = Word::of(cell.text).is_some_and(|word| !word.is_often_a_level());
                contents.words += usize::from(meaning == Meaning::Text && !is_summary);
                contents.labels.insert(cell.text);
            }
        }
        columns.retain(|_, contents| 4 * contents.filled >= data.len());
        let mut body = Self {
            numeric_width: columns
                .values()
                .filter(|column| column.is_numeric())
                .count(),
            decimal_comma: marks.is_comma().unwrap_or(false),
            columns,
        };
        body.measure_labels(&data);
        body
    }

    fn measure_labels(&mut self, data: &[Row]) {
        for &row in data {
            if self.profile(row).numbers < self.numeric_width {
                continue;
            }
            for (&column, contents) in &mut self.columns {
                let words = row.get(column).text.split(' ').count();
                contents.longest_label = contents.longest_label.max(words);
            }
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.columns.keys().copied()
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.columns.get(&column).is_some_and(Contents::is_numeric)
    }

    /// Whether rows of data have this label in a column of labels.
    pub fn has_label(&self, column: usize, text: &str) -> bool {
        let contents = self.columns.get(&column);
        contents.is_some_and(|contents| !contents.is_numeric() && contents.labels.contains(text))
    }

    pub fn knows_a_label(&self, row: Row) -> bool {
        row.cells()
            .any(|(column, cell)| self.has_label(column, cell.text))
    }

    /// Whether the row starts with a sentence where the runs have a short label.
    pub fn starts_with_prose(&self, row: Row) -> bool {
        let (column, cell) = row.first();
        let longest = self
            .columns
            .get(&column)
            .map(|contents| contents.longest_label);
        longest.is_some_and(|longest| longest > 0 && cell.text.split(' ').count() > longest + 1)
    }

    /// A cell's value, if it has one.
    pub fn number(&self, cell: Cell) -> Option<f64> {
        match meaning(cell) {
            Meaning::Number { value, .. } => value.read(self.decimal_comma),
            Meaning::Duration(seconds) => Some(seconds),
            _ => None,
        }
    }

    pub fn profile(&self, row: Row) -> Profile {
        let mut profile = Profile::default();
        for (column, cell) in row.cells() {
            let Some(contents) = self.columns.get(&column) else {
                continue;
            };
            profile.filled += 1;
            if contents.is_numeric() {
                let meaning = meaning(cell);
                profile.numbers += usize::from(meaning.is_numeric());
                profile.words += usize::from(meaning == Meaning::Text);
            }
        }
        profile
    }

    /// Whether the row has numbers in most columns of numbers, and words in none.
    pub fn resembles(&self, row: Row) -> bool {
        let profile = self.profile(row);
        profile.words == 0 && 2 * profile.numbers > self.numeric_width
    }
}

/// Whether `names` has a word over most of the numbers of `row`.
pub(super) fn names_the_numbers(names: Row, row: Row) -> bool {
    let numbers = row.cells().filter(|(_, cell)| meaning(*cell).is_numeric());
    let is_named = numbers
        .map(|(column, _)| is_word(names.get(column)))
        .collect_vec();
    2 * is_named.iter().filter(|&&is_named| is_named).count() > is_named.len()
}
