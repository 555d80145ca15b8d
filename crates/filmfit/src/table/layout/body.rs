//! What the rows of data look like, as a measure for each single row.

use super::holds_number;
use super::vocabulary::Keyword;
use crate::table::cell::{Meaning, is_word, meaning};
use crate::table::decimals::Marks;
use crate::table::grid::{Cell, Row, Stored};
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};

/// The rows from which it is learned.
pub(super) const SAMPLE: usize = 400;

/// The columns that the rows of data fill.
pub(super) struct Body<'a> {
    columns: BTreeMap<usize, Contents<'a>>,
    /// How many of them hold numbers.
    pub numeric_width: usize,
    rows: usize,
    decimal_comma: bool,
}

#[derive(Default)]
struct Contents<'a> {
    filled: usize,
    numbers: usize,
    words: usize,
    /// The texts that are no numbers, and how often each occurs.
    labels: HashMap<&'a str, usize>,
    /// The number of words that three quarters of its cells do not pass.
    usual_words: usize,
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
                let is_summary =
                    Keyword::of(cell.text).is_some_and(|word| !word.is_often_a_level());
                contents.words += usize::from(meaning == Meaning::Text && !is_summary);
                *contents.labels.entry(cell.text).or_default() += 1;
            }
        }
        columns.retain(|_, contents| 4 * contents.filled >= data.len());
        for (&column, contents) in &mut columns {
            let texts = data.iter().map(|row| row.get(column).text);
            let words = texts.map(count_words).sorted().collect_vec();
            contents.usual_words = words[3 * (words.len() - 1) / 4].max(1);
        }
        Self {
            numeric_width: columns
                .values()
                .filter(|column| column.is_numeric())
                .count(),
            rows: data.len(),
            decimal_comma: marks.is_comma().unwrap_or(false),
            columns,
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

    /// Whether most rows of data have a cell in the column.
    pub fn is_mostly_filled(&self, column: usize) -> bool {
        let contents = self.columns.get(&column);
        contents.is_some_and(|contents| 2 * contents.filled > self.rows)
    }

    /// How many rows of data have this label in a column of labels.
    pub fn count_label(&self, column: usize, text: &str) -> usize {
        let contents = self
            .columns
            .get(&column)
            .filter(|contents| !contents.is_numeric());
        let count = contents.and_then(|contents| contents.labels.get(text));
        count.copied().unwrap_or(0)
    }

    /// Whether a row without numbers has a label that a row of data has.
    pub fn knows_a_label(&self, row: Row) -> bool {
        row.cells()
            .any(|(column, cell)| self.count_label(column, cell.text) > 0)
    }

    /// Whether a row of data has a label that another has too.
    pub fn has_a_shared_label(&self, row: Row) -> bool {
        row.cells()
            .any(|(column, cell)| self.count_label(column, cell.text) > 1)
    }

    /// Whether the row is blank where most have a label.
    pub fn lacks_a_label(&self, row: Row) -> bool {
        self.columns.iter().any(|(&column, contents)| {
            !contents.is_numeric() && 3 * contents.filled >= 2 * self.rows && !row.has(column)
        })
    }

    /// How many more words a cell has than is usual in its column.
    pub fn excess_words(&self, column: usize, cell: Cell) -> usize {
        let words = count_words(cell.text);
        let contents = self.columns.get(&column);
        contents.map_or(0, |contents| words.saturating_sub(contents.usual_words))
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

/// Formulas and amounts, as in `N2, 5 % H2`, are no words.
fn count_words(text: &str) -> usize {
    let is_word =
        |part: &&str| part.contains(char::is_lowercase) && !part.contains(char::is_numeric);
    text.split(' ').filter(is_word).count()
}
