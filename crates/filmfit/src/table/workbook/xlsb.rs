//! XLSB: values by calamine, and their appearance from the records that [MS-XLSB] describes.

use super::appearance::{Appearance, RichText, Styles, u16_at, u32_at};
use super::archive::Archive;
use super::excel::{Filler, worksheets};
use super::value::Position;
use super::{Sheet, damaged};
use crate::Result;
use calamine::{Reader, Xlsb};
use std::collections::HashMap;
use std::io::Cursor;

pub(super) const WORKBOOK: &str = "xl/workbook.bin";

const ROW: usize = 0;
const STRING_CELL: usize = 7;
const STRING: usize = 19;
const FONT: usize = 43;
const FORMAT: usize = 44;
const STYLE: usize = 47;
const SHEET: usize = 156;
const FILTER_COLUMN: usize = 163;
const BEGIN_CELL_STYLES: usize = 617;
const END_CELL_STYLES: usize = 618;
/// Records of cells, which start with their column. The short ones lack it, and follow the last cell.
const CELLS: std::ops::RangeInclusive<usize> = 1..=11;
const SHORT_CELLS: std::ops::RangeInclusive<usize> = 12..=18;
const SHORT_STRING_CELL: usize = 18;

pub(super) fn read(bytes: &[u8], archive: &Archive) -> Result<Vec<Sheet>> {
    let book = Xlsb::new(Cursor::new(bytes)).map_err(damaged)?;
    let shared = Shared::read(archive)?;
    worksheets(book, |book, name, _| {
        let appearance = shared.appearance(archive, name)?;
        let merged = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
        let formulas = book
            .worksheet_cells_reader(name)
            .map_err(damaged)?
            .formulas();
        let formulas = formulas.map_err(damaged)?;
        let formulas: HashMap<_, _> = formulas
            .iter()
            .map(|cell| (cell.get_position(), cell.get_value().as_str()))
            .collect();
        let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
        let mut filler = Filler::new(&appearance);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let at = cell.get_position();
            filler.push(
                at,
                cell.get_value().clone().into(),
                formulas.get(&at).copied(),
            )?;
        }
        filler.finish(merged)
    })
}

/// The kind and content of each record of a part.
fn records(mut part: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    // Seven bits to a byte, and the eighth says that another follows.
    fn number(part: &mut &[u8]) -> Option<usize> {
        let last = part.iter().take(4).position(|byte| byte & 0x80 == 0)?;
        let bytes = part.split_off(..=last)?.iter().rev();
        Some(bytes.fold(0, |number, byte| number << 7 | usize::from(byte & 0x7f)))
    }
    std::iter::from_fn(move || {
        let kind = number(&mut part)?;
        let length = number(&mut part)?;
        Some((kind, part.split_off(..length)?))
    })
}

/// The UTF-16 of the XLWideString at `at`, and where it ends.
fn wide_string(content: &[u8], at: usize) -> (Vec<u16>, usize) {
    let pairs = content.get(at + 4..).unwrap_or_default().as_chunks().0;
    let pairs = pairs.iter().take(u32_at(content, at) as usize);
    let units: Vec<u16> = pairs.map(|&pair| u16::from_le_bytes(pair)).collect();
    let end = at + 4 + 2 * units.len();
    (units, end)
}

/// What all the sheets of a workbook share.
#[derive(Default)]
struct Shared {
    /// Each sheet's part, by the sheet's name.
    parts: HashMap<String, String>,
    styles: Styles,
    raised_fonts: Vec<bool>,
    /// The shared strings that have a raised part, by their index.
    raised_texts: HashMap<u32, String>,
}

impl Shared {
    fn read(archive: &Archive) -> Result<Self> {
        let mut shared = Self::default();
        let links = archive.links(WORKBOOK)?;
        for (_, sheet) in records(archive.part(WORKBOOK)).filter(|(kind, _)| *kind == SHEET) {
            let (id, end) = wide_string(sheet, 8);
            let id = String::from_utf16_lossy(&id);
            let name = String::from_utf16_lossy(&wide_string(sheet, end).0);
            let link = links.iter().find(|link| link.id == id);
            shared
                .parts
                .extend(link.map(|link| (name, link.part.clone())));
        }
        shared.read_styles(archive.part("xl/styles.bin"));
        shared.read_strings(archive.part("xl/sharedStrings.bin"));
        Ok(shared)
    }

    fn read_styles(&mut self, part: &[u8]) {
        let mut is_cell_style = false;
        for (kind, content) in records(part) {
            match kind {
                BEGIN_CELL_STYLES => is_cell_style = true,
                END_CELL_STYLES => is_cell_style = false,
                STYLE if is_cell_style => self.styles.formats.push(u16_at(content, 2)),
                FONT => self.raised_fonts.push(u16_at(content, 6) == 1),
                FORMAT => {
                    let code = String::from_utf16_lossy(&wide_string(content, 2).0);
                    self.styles.codes.insert(u16_at(content, 0), code);
                }
                _ => {}
            }
        }
    }

    fn read_strings(&mut self, part: &[u8]) {
        let has_fonts = |content: &[u8]| u16_at(content, 0) & 1 != 0;
        let strings = records(part).filter(|(kind, _)| *kind == STRING);
        for (index, (_, content)) in (0..).zip(strings).filter(|(_, (_, text))| has_fonts(text)) {
            let (units, end) = wide_string(content, 1);
            let changes = content.get(end + 4..).unwrap_or_default().chunks(4);
            let fonts = changes.take(u32_at(content, end) as usize).map(|change| {
                let font = self.raised_fonts.get(usize::from(u16_at(change, 2)));
                (u16_at(change, 0).into(), font == Some(&true))
            });
            let fonts = fonts.collect();
            let text = RichText { units, fonts }.with_raised_parts();
            self.raised_texts.extend(text.map(|text| (index, text)));
        }
    }

    fn appearance(&self, archive: &Archive, sheet: &str) -> Result<Appearance> {
        const HIDDEN: u16 = 0x1000;
        let part = self.parts.get(sheet);
        let part = part.ok_or_else(|| damaged("a sheet has no content"))?;
        let has_filter =
            |part: &String| records(archive.part(part)).any(|(kind, _)| kind == FILTER_COLUMN);
        let mut appearance = Appearance {
            is_filtered: has_filter(part) || archive.linked(part, "table")?.iter().any(has_filter),
            ..Appearance::default()
        };
        let mut at = Position::default();
        for (kind, mut content) in records(archive.part(part)) {
            if kind == ROW {
                at = Position::from_indices((u32_at(content, 0), 0));
                let is_hidden = u16_at(content, 10) & HIDDEN != 0;
                appearance.hidden_rows.extend(is_hidden.then_some(at.row));
                continue;
            } else if CELLS.contains(&kind) {
                at.column = u32_at(content, 0) as usize;
                content = content.get(4..).unwrap_or_default();
            } else if !SHORT_CELLS.contains(&kind) {
                continue;
            }
            let style = u32_at(content, 0) & 0x00ff_ffff;
            if self.styles.is_percent(style as usize) {
                appearance.percentages.insert(at);
            }
            if matches!(kind, STRING_CELL | SHORT_STRING_CELL) {
                let text = self.raised_texts.get(&u32_at(content, 4));
                appearance
                    .raised_texts
                    .extend(text.map(|text| (at, text.clone())));
            }
            at.column = at.column.saturating_add(1);
        }
        Ok(appearance)
    }
}
