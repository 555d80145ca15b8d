//! Columns, cells and ranges as a spreadsheet names them.

use std::ops::RangeInclusive;

/// A rectangle of a sheet. Columns count from 0, and rows from 1.
pub(super) struct Area {
    pub columns: RangeInclusive<usize>,
    pub rows: RangeInclusive<u32>,
}

/// A, B, … Z, AA for columns 0, 1, ….
pub(super) fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 {
        last.to_string()
    } else {
        format!("{}{last}", letters(column / 26 - 1))
    }
}

/// The column and row of `C5`, or the column of `C`.
pub(super) fn parse_cell(text: &str) -> Option<(usize, Option<u32>)> {
    let length = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    if !(1..=3).contains(&length) {
        return None;
    }
    let (name, row) = text.split_at(length);
    let number = name.bytes().fold(0, |number, letter| {
        number * 26 + usize::from(letter.to_ascii_uppercase() - b'A') + 1
    });
    let row = match row {
        "" => None,
        digits => Some(digits.parse().ok()?),
    };
    Some((number - 1, row))
}

impl Area {
    pub const ALL: Self = Self {
        columns: 0..=usize::MAX,
        rows: 0..=u32::MAX,
    };

    /// `A3:F22`. Without a last row, as in `A3:F`, it runs to the end.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace('$', "");
        let (from, to) = text.split_once(':')?;
        let (left, top) = parse_cell(from.trim())?;
        let (right, bottom) = parse_cell(to.trim())?;
        let area = Self {
            columns: left..=right,
            rows: top.unwrap_or(1)..=bottom.unwrap_or(u32::MAX),
        };
        (!area.columns.is_empty() && !area.rows.is_empty()).then_some(area)
    }
}

impl std::fmt::Display for Area {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        let left = letters(*self.columns.start());
        let right = letters(*self.columns.end());
        write!(to, "{left}{}:{right}{}", self.rows.start(), self.rows.end())
    }
}
