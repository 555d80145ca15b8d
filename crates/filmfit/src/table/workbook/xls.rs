//! XLS: values by calamine, and their appearance from the records that [MS-XLS] describes.

use super::appearance::{Appearance, RichText, Styles, u16_at, u32_at};
use super::excel::{Filler, worksheets};
use super::value::Position;
use super::{Sheet, damaged};
use crate::error::input;
use crate::{Result, limits};
use calamine::{Xls, XlsOptions};
use std::collections::{HashMap, VecDeque};
use std::io::{Cursor, Read};

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000a;
const FONT: u16 = 0x0031;
const CONTINUE: u16 = 0x003c;
const SHEET: u16 = 0x0085;
const FILTER_MODE: u16 = 0x009b;
const SHORT_NUMBERS: u16 = 0x00bd;
const STYLE: u16 = 0x00e0;
const STRINGS: u16 = 0x00fc;
const STRING_CELL: u16 = 0x00fd;
const NUMBER: u16 = 0x0203;
const ROW: u16 = 0x0208;
const SHORT_NUMBER: u16 = 0x027e;
const FORMAT: u16 = 0x041e;
const BEGIN: u16 = 0x0809;

/// The version of Excel 97 and later. Before it, text had one byte to a character and no flags.
const BIFF_8: u16 = 0x0600;

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut options = XlsOptions::default();
    options.max_cells = limits::CELLS;
    let book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|cause| {
        input!(
            File,
            "it is damaged, cut short, protected by a password or not a workbook ({cause})"
        )
    })?;
    let stream = workbook_stream(bytes).map_err(damaged)?;
    let shared = Shared::read(&stream);
    worksheets(book, |book, name, index| {
        let start = shared.sheet_starts.get(index);
        let sheet = start.and_then(|&start| stream.get(start..));
        let appearance = shared.appearance(sheet.unwrap_or_default());
        let mut filler = Filler::new(&appearance);
        filler.push_sheet(book, name)?;
        filler.finish(book.merge_cells_by_sheet_name(name).map_err(damaged)?)
    })
}

fn workbook_stream(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let name = if file.is_stream("Workbook") {
        "Workbook"
    } else {
        "Book"
    };
    let mut stream = Vec::new();
    let mut within_file = file.open_stream(name)?.take(bytes.len() as u64);
    within_file.read_to_end(&mut stream)?;
    Ok(stream)
}

/// The kind and content of each record, up to the end of the part that `stream` starts with.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    // A chart is a part inside its sheet's.
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let kind = u16_at(stream, 0);
            let content = stream.get(4..4 + usize::from(u16_at(stream, 2)))?;
            stream = &stream[4 + content.len()..];
            depth += i32::from(kind == BEGIN) - i32::from(kind == END);
            match depth {
                ..=0 => return None,
                1 => return Some((kind, content)),
                _ => {}
            }
        }
    })
}

/// What all the sheets of a workbook share.
#[derive(Default)]
struct Shared {
    sheet_starts: Vec<usize>,
    styles: Styles,
    /// The shared strings that have a raised part, by their index.
    raised_texts: HashMap<u32, String>,
}

impl Shared {
    fn read(stream: &[u8]) -> Self {
        let mut shared = Self::default();
        let mut raised_fonts = Vec::new();
        let mut strings = Strings::default();
        let mut is_in_strings = false;
        let format_text = if u16_at(stream, 4) == BIFF_8 { 5 } else { 3 };
        for (kind, content) in records(stream) {
            is_in_strings = kind == STRINGS || (is_in_strings && kind == CONTINUE);
            match kind {
                SHEET => shared.sheet_starts.push(u32_at(content, 0) as usize),
                STYLE => shared.styles.formats.push(u16_at(content, 2)),
                FONT => raised_fonts.push(u16_at(content, 8) == 1),
                FORMAT => {
                    // Only ASCII marks matter, and they are the bytes that are not 0 in either width.
                    let bytes = content.iter().skip(format_text).filter(|&&byte| byte != 0);
                    let code = bytes.map(|&byte| char::from(byte)).collect();
                    shared.styles.codes.insert(u16_at(content, 0), code);
                }
                _ if is_in_strings => strings.0.push_back(content),
                _ => {}
            }
        }
        // Fonts are counted as if there were one more, with the index 4.
        raised_fonts.insert(raised_fonts.len().min(4), false);
        strings.skip(8);
        let texts = std::iter::from_fn(|| strings.text(&raised_fonts));
        shared.raised_texts = (0..)
            .zip(texts)
            .filter_map(|(index, text)| Some((index, text.with_raised_parts()?)))
            .collect();
        shared
    }

    fn appearance(&self, sheet: &[u8]) -> Appearance {
        const HIDDEN: u16 = 0x20;
        let mut appearance = Appearance::default();
        for (kind, content) in records(sheet) {
            let first = (u16_at(content, 0).into(), u16_at(content, 2).into());
            let at = Position::from_indices(first);
            match kind {
                ROW if u16_at(content, 12) & HIDDEN != 0 => appearance.hidden_rows.push(at.row),
                FILTER_MODE => appearance.is_filtered = true,
                NUMBER | SHORT_NUMBER | SHORT_NUMBERS | FORMULA => {
                    // Several numbers take six bytes each, and each starts with its style.
                    let count = match kind {
                        SHORT_NUMBERS => content.len().saturating_sub(6) / 6,
                        _ => 1,
                    };
                    for cell in 0..count {
                        if self.styles.is_percent(u16_at(content, 4 + 6 * cell).into()) {
                            let column = at.column + cell;
                            appearance.percentages.insert(Position { column, ..at });
                        }
                    }
                }
                STRING_CELL => {
                    let text = self.raised_texts.get(&u32_at(content, 6));
                    let entry = text.map(|text| (at, text.clone()));
                    appearance.raised_texts.extend(entry);
                }
                _ => {}
            }
        }
        appearance
    }
}

/// The table of shared strings, which runs on from record to record.
#[derive(Default)]
struct Strings<'a>(VecDeque<&'a [u8]>);

impl Strings<'_> {
    fn byte(&mut self) -> Option<u8> {
        while self.0.front()?.is_empty() {
            self.0.pop_front();
        }
        self.0.front_mut()?.split_off_first().copied()
    }

    /// A little-endian number of so many bytes.
    fn number(&mut self, bytes: usize) -> Option<usize> {
        (0..bytes).try_fold(0, |number, at| {
            Some(number | usize::from(self.byte()?) << (8 * at))
        })
    }

    fn skip(&mut self, bytes: usize) {
        _ = (0..bytes).try_for_each(|_| self.byte().map(drop));
    }

    /// The next XLUnicodeRichExtendedString.
    fn text(&mut self, raised_fonts: &[bool]) -> Option<RichText> {
        const WIDE: u8 = 0x01;
        const HAS_HINTS: u8 = 0x04;
        const HAS_FONTS: u8 = 0x08;
        let length = self.number(2)?;
        let mut flags = self.byte()?;
        let font_count = self.number(if flags & HAS_FONTS != 0 { 2 } else { 0 })?;
        let hint_bytes = self.number(if flags & HAS_HINTS != 0 { 4 } else { 0 })?;
        let mut units = Vec::new();
        for _ in 0..length {
            // Characters that run on into the next record say their width again.
            if self.0.front()?.is_empty() {
                flags = self.byte()?;
            }
            units.push(self.number(if flags & WIDE != 0 { 2 } else { 1 })? as u16);
        }
        let mut fonts = Vec::new();
        for _ in 0..font_count {
            let start = self.number(2)?;
            fonts.push((start, raised_fonts.get(self.number(2)?) == Some(&true)));
        }
        self.skip(hint_bytes);
        Some(RichText { units, fonts })
    }
}
