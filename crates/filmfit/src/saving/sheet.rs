//! A table of results, read back cell by cell, and the part that each of its columns plays.
//!
//! The reader of runs is not used, since it leaves rows out and asks questions.

use crate::table::{every_cell, without_unit};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use itertools::Itertools;

/// Predictions and recipes have the first, and a run sheet ends with the second.
const FLAGS: &str = "extrapolation";
const REASONS: &str = "why";
const FAILURE: &str = "chance of failure";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// From the user: a setting, a measurement or a remark.
    Given,
    /// The next two columns are the ends of its interval.
    Predicted,
    /// The likeliest label of an outcome. The next columns are the chances of its labels.
    Label,
    /// Another number that filmfit worked out.
    Computed,
    /// Filmfit's own sentences.
    Words,
}

pub(super) struct Sheet {
    pub header: Vec<String>,
    body: Body,
}

enum Body {
    Cells(Vec<Vec<String>>),
    /// Split as it is read, since a million rows of separate cells would fill the memory.
    Text {
        text: String,
        delimiter: u8,
    },
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

impl Sheet {
    /// `None` unless the file is one table with the header of a result. `legacy` decodes text that is not Unicode.
    pub fn read(bytes: &[u8], legacy: Option<&'static Encoding>) -> Option<Self> {
        if is_workbook(bytes) {
            let sheets = every_cell(bytes).ok()?.into_iter();
            let mut rows = sheets.filter(|rows| !rows.is_empty()).exactly_one().ok()?;
            let header = rows.remove(0);
            let body = Body::Cells(rows);
            return is_result(&header).then_some(Self { header, body });
        }
        let text = decoded(bytes, legacy);
        // A result keeps the delimiter of its input, which is whatever stands before filmfit's column.
        let before_own_columns = [FLAGS, REASONS]
            .into_iter()
            .filter_map(|name| text[..text.find(name)?].bytes().last());
        let delimiters = b",;\t".iter().copied().chain(before_own_columns);
        let (delimiter, header) = delimiters
            .filter(u8::is_ascii)
            .filter_map(|delimiter| Some((delimiter, split(&text, delimiter).next()?)))
            .find(|(_, header)| is_result(header))?;
        let body = Body::Text { text, delimiter };
        Some(Self { header, body })
    }

    /// The rows under the header.
    pub fn rows(&self) -> Box<dyn Iterator<Item = Vec<String>> + '_> {
        match &self.body {
            Body::Cells(rows) => Box::new(rows.iter().cloned()),
            Body::Text { text, delimiter } => Box::new(split(text, *delimiter).skip(1)),
        }
    }

    /// The first column of this name, or else the first with it but for the unit.
    pub fn column(&self, name: &str) -> Option<usize> {
        // A CSV shields a name such as `=1+1` with an apostrophe.
        let names = || {
            self.header
                .iter()
                .map(|name| name.strip_prefix('\'').unwrap_or(name))
        };
        names()
            .position(|other| other == name)
            .or_else(|| names().position(|other| without_unit(other) == without_unit(name)))
    }

    pub fn is_run_sheet(&self) -> bool {
        self.header.iter().any(|name| name == REASONS)
    }

    /// Whether the header has the column of that name with a word added, such as `d predicted (nm)` for `d (nm)`.
    pub fn has_qualified(&self, name: &str, word: &str) -> bool {
        let wanted = Some(without_unit(name));
        self.header
            .iter()
            .any(|other| qualified(other, word) == wanted)
    }

    /// Whether the cell of a [`Role::Label`] column holds a label with the highest chance, as filmfit wrote it.
    pub fn is_likeliest_label(&self, row: &[String], at: usize) -> bool {
        let labels = chances_after_label(&self.header[at..]).unwrap_or(0);
        let chance = |column: usize| {
            let text = row.get(column)?.replace(',', ".");
            text.parse::<f64>().ok()
        };
        let columns = at + 1..=at + labels;
        let highest = columns.clone().filter_map(chance).reduce(f64::max);
        let label = row[at].strip_prefix('\'').unwrap_or(&row[at]);
        let words = format!("chance of {label}");
        let mut own = columns.filter(|&column| qualified(&self.header[column], &words).is_some());
        own.any(|column| highest.is_some() && chance(column) == highest)
    }

    /// One for each column of the header.
    pub fn roles(&self) -> Vec<Role> {
        let mut roles = Vec::new();
        while let rest @ [name, ..] = &self.header[roles.len()..] {
            let is_after_flags = roles.contains(&Role::Words);
            if starts_with_group(rest, &["predicted", "lower", "upper"]) {
                roles.extend([Role::Predicted, Role::Computed, Role::Computed]);
            } else if let Some(labels) = chances_after_label(rest) {
                roles.push(Role::Label);
                roles.extend(vec![Role::Computed; labels]);
            } else if name == FAILURE {
                roles.push(Role::Computed);
            } else if is_after_flags && starts_with_group(rest, &["from", "to"]) {
                roles.extend([Role::Computed; 2]);
            } else if is_after_flags && name == "chance" {
                roles.push(Role::Computed);
            } else if name == FLAGS || name == REASONS {
                roles.push(Role::Words);
            } else {
                roles.push(Role::Given);
            }
        }
        roles
    }
}

fn is_result(header: &[String]) -> bool {
    let has = |wanted: &str| header.iter().any(|name| name == wanted);
    let has_predictions = header
        .iter()
        .any(|name| qualified(name, "predicted").is_some());
    has(REASONS) || (has(FLAGS) && has_predictions)
}

/// `d`, for `d predicted (nm)` and the word `predicted`.
fn qualified<'a>(name: &'a str, word: &str) -> Option<&'a str> {
    let (bare, rest) = name.rsplit_once(&format!(" {word}"))?;
    (rest.is_empty() || rest.starts_with(" (")).then_some(bare)
}

/// Whether the first names are one quantity with each of these words.
fn starts_with_group(names: &[String], words: &[&str]) -> bool {
    let quantities = names
        .iter()
        .zip(words)
        .map(|(name, word)| qualified(name, word));
    let quantities = quantities.flatten().collect_vec();
    quantities.len() == words.len() && quantities.iter().all_equal()
}

/// The number of columns such as `tape chance of pass`, if they follow `tape predicted`.
fn chances_after_label(names: &[String]) -> Option<usize> {
    let start = format!("{} chance of ", qualified(&names[0], "predicted")?);
    let chances = names[1..]
        .iter()
        .take_while(|name| name.starts_with(&start));
    Some(chances.count()).filter(|&count| count > 0)
}

/// Filmfit's own words and all numbers are ASCII, so a wrong encoding can only make a name unknown.
fn decoded(bytes: &[u8], legacy: Option<&'static Encoding>) -> String {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        legacy.unwrap_or(WINDOWS_1252).decode(bytes).0.into_owned()
    } else {
        text.into_owned()
    }
}

fn split(text: &str, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
        .into_records()
        .map(|record| record.expect("text in memory is valid, and rows may differ in length"))
        .map(|record| record.iter().map(str::to_owned).collect())
}
