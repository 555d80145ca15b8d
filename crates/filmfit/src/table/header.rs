//! Which row names the columns.

use super::cell::{Meaning, meaning};
use super::grid::Row;
use super::units::{is_unit, unbracketed};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Rows looked at to learn which columns hold the data.
const SAMPLE: usize = 400;

/// The columns that the sheet's rows of data fill, and which of them hold numbers.
pub(super) struct Body {
    columns: BTreeMap<usize, bool>,
}

/// How one row fills the body's columns.
#[derive(Clone, Copy, Default)]
pub(super) struct Profile {
    pub filled: usize,
    pub numbers: usize,
    /// Words that stand where the data has numbers.
    pub words: usize,
}

impl Body {
    pub fn new(rows: &[Row]) -> Self {
        let sample = &rows[..rows.len().min(SAMPLE)];
        let has_numbers = |row: &&Row| row.cells().any(|(_, cell)| meaning(cell).is_numeric());
        let mut data = sample.iter().filter(has_numbers).collect_vec();
        if data.is_empty() {
            data = sample.iter().collect();
        }
        // Filled, numbers and words in each column.
        let mut counts: BTreeMap<usize, [usize; 3]> = BTreeMap::new();
        for (column, cell) in data.iter().flat_map(|row| row.cells()) {
            let (count, meaning) = (counts.entry(column).or_default(), meaning(cell));
            *count = [
                count[0] + 1,
                count[1] + usize::from(meaning.is_numeric()),
                count[2] + usize::from(meaning == Meaning::Text),
            ];
        }
        let in_body = counts
            .into_iter()
            .filter(|(_, [filled, ..])| 4 * filled >= data.len());
        Self {
            columns: in_body
                .map(|(column, [_, numbers, words])| (column, numbers > 0 && numbers >= words))
                .collect(),
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn numeric_width(&self) -> usize {
        self.columns.values().filter(|&&numeric| numeric).count()
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.columns.get(&column) == Some(&true)
    }

    pub fn profile(&self, row: Row) -> Profile {
        let mut profile = Profile::default();
        for (column, cell) in row.cells() {
            let Some(&numeric) = self.columns.get(&column) else {
                continue;
            };
            let meaning = meaning(cell);
            profile.filled += 1;
            profile.numbers += usize::from(numeric && meaning.is_numeric());
            profile.words += usize::from(numeric && meaning == Meaning::Text);
        }
        profile
    }

    /// Whether the row gives the units of the columns that `header` names.
    pub fn is_units_row(&self, row: Row, header: Row) -> bool {
        let own = row
            .cells()
            .filter(|&(column, cell)| self.is_numeric(column) && header.get(column) != cell)
            .map(|(_, cell)| cell);
        // A lone letter may be a unit or a name, so it counts only if nothing speaks against it.
        let (mut units, mut letters, mut others) = (0, 0, 0);
        for cell in own.filter(|cell| cell.text != "1") {
            match meaning(cell) {
                Meaning::Number { .. } => return false,
                _ if unbracketed(cell.text).is_some() => units += 1,
                _ if is_unit(cell.text)
                    && cell.text.bytes().all(|b| b.is_ascii_alphabetic())
                    && cell.text.len() == 1 =>
                {
                    letters += 1
                }
                _ if is_unit(cell.text) && !cell.text.contains(" (") => units += 1,
                Meaning::Text => others += 1,
                _ => {}
            }
        }
        if units > 0 {
            units + letters >= others
        } else {
            letters > 0 && others == 0
        }
    }

    /// The row with the most words above numbers, before the data is under way. Of equals, the
    /// first that follows the last blank row: titles stand above a header, remarks below it.
    pub fn find_header(&self, rows: &[Row]) -> Option<usize> {
        let (mut best, mut run_of_data): (Option<(usize, _)>, _) = (None, 0);
        for (index, &row) in rows.iter().enumerate().take(SAMPLE) {
            let profile = self.profile(row);
            if profile.words == 0 && self.numeric_width() > 0 {
                run_of_data = if 5 * profile.filled >= 4 * self.width() {
                    run_of_data + 1
                } else {
                    0
                };
                if run_of_data == 3 && best.is_some() {
                    break;
                }
                continue;
            }
            run_of_data = 0;
            let score = (profile.words, profile.filled);
            let wins = best.is_none_or(|(earlier, best_score)| {
                let above = rows[earlier];
                let is_preamble = (self.numeric_width() > 0
                    && (row.number - above.number) as usize > index - earlier)
                    || above
                        .cells()
                        .any(|(_, cell)| cell.text.ends_with(':') || cell.text.starts_with("# "))
                    || (!above.cells().map(|(_, cell)| cell.text).all_unique()
                        && row.cells().map(|(_, cell)| cell.text).all_unique());
                score > best_score
                    || (score == best_score
                        && is_preamble
                        && !repeats(row, above)
                        && !self.is_units_row(row, above))
            });
            if wins {
                best = Some((index, score));
            }
        }
        // Names such as 1470533 leave the units under them with more words than the header has.
        let (index, (_, filled)) = best?;
        let above = index
            .checked_sub(1)
            .filter(|&above| self.profile(rows[above]).filled >= filled.max(2));
        let names = above.filter(|&above| {
            rows[above].number + 1 == rows[index].number && self.profile(rows[above]).words > 0
        });
        Some(
            names
                .filter(|&above| {
                    self.is_units_row(rows[index], rows[above])
                        && self.profile(rows[above]).numbers > 0
                })
                .unwrap_or(index),
        )
    }
}

pub(super) fn repeats(row: Row, header: Row) -> bool {
    row.cells().eq(header.cells())
}
