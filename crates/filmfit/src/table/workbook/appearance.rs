//! What an Excel sheet shows that calamine does not tell: hidden rows, percentages and raised text.

use super::value::{Position, raised};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct Appearance {
    pub hidden_rows: Vec<u32>,
    /// Whether a filter is on.
    pub is_filtered: bool,
    /// The cells that are formatted as percentages.
    pub percentages: HashSet<Position>,
    /// The whole text of each cell that has a raised part.
    pub raised_texts: HashMap<Position, String>,
    /// Whether the writer asked for every formula to be calculated on opening. Such writers store 0.
    pub awaits_calculation: bool,
}

/// The number formats of a workbook's cell styles.
#[derive(Default)]
pub(super) struct Styles {
    /// The formats that the workbook defines, by their ids.
    pub codes: HashMap<u16, String>,
    /// Each style's format id.
    pub formats: Vec<u16>,
}

impl Styles {
    pub fn is_percent(&self, style: usize) -> bool {
        const BUILT_IN_PERCENT: [u16; 2] = [9, 10];
        self.formats.get(style).is_some_and(|id| {
            let code = self.codes.get(id);
            code.map_or(BUILT_IN_PERCENT.contains(id), |code| shows_percent(code))
        })
    }
}

/// Whether a number format multiplies by 100. A sign in quotes or after `\`, `_` or `*` is only text.
fn shows_percent(code: &str) -> bool {
    let mut marks = code.chars();
    while let Some(mark) = marks.next() {
        match mark {
            '%' => return true,
            '"' => _ = marks.find(|&mark| mark == '"'),
            '\\' | '_' | '*' => _ = marks.next(),
            _ => {}
        }
    }
    false
}

/// A string of the binary formats.
pub(super) struct RichText {
    /// In UTF-16.
    pub units: Vec<u16>,
    /// Each change of font: the unit at which it starts, and whether the font is raised.
    pub fonts: Vec<(usize, bool)>,
}

impl RichText {
    /// The text as it is shown, if a part of it is raised.
    pub fn with_raised_parts(&self) -> Option<String> {
        self.fonts.iter().find(|(_, is_raised)| *is_raised)?;
        let mut text = String::new();
        let mut start = 0;
        let mut is_raised = false;
        for &(end, next) in self.fonts.iter().chain([&(self.units.len(), false)]) {
            let part = String::from_utf16_lossy(self.units.get(start..end)?);
            text += &if is_raised { raised(&part) } else { part };
            start = end;
            is_raised = next;
        }
        Some(text)
    }
}

/// The little-endian number of two bytes at `at`; 0 in a record that is cut short.
pub(super) fn u16_at(bytes: &[u8], at: usize) -> u16 {
    let found = bytes.get(at..).and_then(<[u8]>::first_chunk);
    found.map_or(0, |&bytes| u16::from_le_bytes(bytes))
}

/// The same, of four bytes.
pub(super) fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from(u16_at(bytes, at)) | u32::from(u16_at(bytes, at.saturating_add(2))) << 16
}
