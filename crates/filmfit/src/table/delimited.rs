//! Delimited text to a grid.

use super::grid::{Cell, Grid, Stored};
use super::{Dialect, ReadOptions};
use crate::Result;
use crate::error::{input, require};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<(Grid, Dialect)> {
    let encoding = match &options.encoding {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            input!("\"{label}\" is not an encoding; examples are utf-8, windows-1252, gbk and shift_jis")
        })?,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(Some(region(options).as_bytes()), Utf8Detection::Allow)
        }
    };
    let (text, encoding, malformed) = encoding.decode(bytes);
    require!(
        !text.starts_with("%PDF"),
        "it is a PDF, not a table; save the table as CSV or XLSX"
    );
    require!(
        !text.contains('\0'),
        "it is not a table in text or a workbook; for UTF-16 without a mark, add --encoding utf-16le"
    );
    require!(
        !malformed,
        "it is not valid {}; name its encoding with --encoding",
        encoding.name()
    );
    require!(!text.trim().is_empty(), "the file is empty");
    let delimiter = match options.delimiter {
        Some(delimiter) => u8::try_from(delimiter)
            .ok()
            .filter(u8::is_ascii)
            .ok_or_else(|| input!("the delimiter must be an ASCII character"))?,
        None => sniff(&text)?,
    };
    let dialect = Dialect {
        delimiter: Some(delimiter.into()),
        encoding: Some(encoding.name()),
        byte_order_mark: Encoding::for_bom(bytes).is_some(),
        ..Dialect::default()
    };
    Ok((split(&text, delimiter)?, dialect))
}

/// The country that the detector should expect, since a short header is valid in many encodings:
/// the computer's in East Asia, China for columns asked for in Chinese, and otherwise a Western one.
fn region(options: &ReadOptions) -> &'static str {
    let locale = sys_locale::get_locale().unwrap_or_default().to_lowercase();
    let is_chinese = options
        .wanted
        .iter()
        .any(|name| name.contains(|c| ('\u{4e00}'..='\u{9fff}').contains(&c)));
    ["cn", "tw", "hk", "jp", "kr"]
        .into_iter()
        .find(|country| locale.ends_with(country))
        .unwrap_or(if is_chinese { "cn" } else { "de" })
}

/// The sniffer chooses among the marks that most lines have. Commas that are all decimal commas
/// beside another mark are no candidate, and spaces, which names and cells hold, only when nothing else is.
fn sniff(text: &str) -> Result<u8> {
    let lines = text
        .split(['\n', '\r'])
        .filter(|line| line.contains(char::is_alphanumeric) && !line.starts_with('#'));
    let mut lines: Vec<&str> = lines.take(300).collect();
    // Titles and comments are at the top, so the later lines speak for the table.
    lines.drain(..(lines.len() / 2).min(lines.len().saturating_sub(6)));
    let is_common = |mark: u8| {
        2 * lines
            .iter()
            .filter(|line| line.trim_matches(' ').contains(char::from(mark)))
            .count()
            > lines.len()
    };
    let mut marks: Vec<u8> = b";\t|,"
        .iter()
        .copied()
        .filter(|&mark| is_common(mark))
        .collect();
    let only_decimal = |line: &&&str| {
        line.split(',').collect::<Vec<_>>().windows(2).all(|pair| {
            pair[0].ends_with(char::is_numeric) && pair[1].starts_with(char::is_numeric)
        })
    };
    if marks.len() > 1 && 2 * lines.iter().filter(only_decimal).count() > lines.len() {
        marks.retain(|&mark| mark != b',');
    }
    match marks[..] {
        [] => Ok(if is_common(b' ') { b' ' } else { b',' }),
        [only] => Ok(only),
        _ => match csv_scout::Sniffer::new()
            .candidates(&marks)
            .sniff_reader(std::io::Cursor::new(lines.join("\n")))
        {
            Ok(found) => Ok(found.dialect.delimiter),
            Err(_) => Err(input!(
                "what separates its cells is not clear; name it with --delimiter"
            )),
        },
    }
}

fn split(text: &str, delimiter: u8) -> Result<Grid> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut grid, mut record, mut row, mut start) =
        (Grid::default(), csv::StringRecord::new(), 0, 0);
    while reader
        .read_record(&mut record)
        .map_err(|error| input!("{error}"))?
    {
        let end = reader.position().byte() as usize;
        let line = text.get(start..end).unwrap_or_default();
        // The reader passes over empty lines, which a spreadsheet counts.
        let breaks = &line[..line.len() - line.trim_start_matches(['\r', '\n']).len()];
        let breaks = if start > 0 && text.as_bytes()[start - 1] == b'\r' {
            breaks.strip_prefix('\n').unwrap_or(breaks)
        } else {
            breaks
        };
        row += 1 + (breaks.len() - breaks.matches("\r\n").count()) as u32;
        start = end;
        let swallowed = record.as_slice().trim_end().contains(['\n', '\r'])
            && line.matches('"').count() % 2 == 1;
        require!(
            !swallowed,
            "a quotation mark in row {row} is never closed, so the rows after it would be lost"
        );
        let mut count = 0;
        let mut push = |text: &str| {
            count += 1;
            grid.push(
                row,
                count - 1,
                Cell {
                    text: unquoted(text),
                    stored: Stored::Text,
                },
            )
        };
        if delimiter == b' ' {
            aligned_fields(&record)
                .iter()
                .try_for_each(|field| push(field))?
        } else {
            record.iter().try_for_each(push)?
        }
        grid.end_line(row, count);
    }
    Ok(grid)
}

/// Without the quotes that the reader leaves after a space, as in `1, "O2"`, and without the
/// apostrophe that keeps text from being a formula.
fn unquoted(field: &str) -> &str {
    let inner = field
        .strip_prefix(' ')
        .and_then(|rest| rest.trim().strip_prefix('"')?.strip_suffix('"'));
    inner
        .or(field
            .strip_prefix('\'')
            .filter(|rest| rest.starts_with(super::FORMULA_STARTS)))
        .unwrap_or(field)
}

/// Runs of spaces are one separator, and a unit in brackets or a leading `#` stays with its name.
fn aligned_fields(record: &csv::StringRecord) -> Vec<String> {
    let mut fields: Vec<String> = Vec::new();
    for word in record.iter().filter(|word| !word.is_empty()) {
        match fields.as_mut_slice() {
            [.., last]
                if last == "#" || (word.starts_with(['(', '[']) && !last.ends_with([')', ']'])) =>
            {
                *last = format!("{last} {word}")
            }
            _ => fields.push(word.to_owned()),
        }
    }
    fields
}
