//! Delimited text to a grid.

use super::cell::{Meaning, typed_meaning};
use super::grid::{Cell, Grid, Stored};
use super::{Dialect, FORMULA_STARTS, ReadOptions};
use crate::Result;
use crate::error::message;
use crate::error::{input, require};
use crate::message::Remedy;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::StringRecord;
use csv_scout::{Sniffer, metadata::Quote};
use encoding_rs::Encoding;
use itertools::Itertools;
use std::borrow::Cow;
use std::io::Cursor;

/// A short header is valid in many encodings. On every computer, the detector expects a Western one.
const EXPECTED_COUNTRY: &[u8] = b"de";

const SEPARATORS: &str = ";\t|";

/// How some files start that are named like a table and are none, and what they are.
const OTHER_FORMATS: [(&str, &str); 7] = [
    ("%pdf", "a PDF"),
    ("<?xml", "XML, such as Excel's \"XML Spreadsheet 2003\""),
    ("<!doctype html", "a web page (HTML)"),
    ("<html", "a web page (HTML)"),
    ("<table", "a web page (HTML)"),
    ("mime-version:", "a web archive (MHTML)"),
    ("{\\rtf", "a text document (RTF)"),
];

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<(Grid, Dialect)> {
    let (text, encoding) = decode(bytes, options.encoding.as_deref())?;
    let (declared, text) = declared_delimiter(&text);
    let delimiter = options
        .delimiter
        .or(declared)
        .unwrap_or_else(|| sniff(text));
    require!(
        delimiter.is_ascii(),
        Option,
        "the delimiter must be an ASCII character"
    );
    let dialect = Dialect {
        delimiter: Some(delimiter),
        encoding: Some(encoding.name()),
        byte_order_mark: Encoding::for_bom(bytes).is_some(),
        ..Dialect::default()
    };
    Ok((split(text, delimiter)?, dialect))
}

fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<(Cow<'a, str>, &'static Encoding)> {
    let encoding = match label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            input!(Option,
                "\"{label}\" is not an encoding; examples are utf-8, windows-1252, gbk and shift_jis"
            )
        })?,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(Some(EXPECTED_COUNTRY), Utf8Detection::Allow)
        }
    };
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    let start: String = text.trim_start().chars().take(20).collect();
    for (signature, format) in OTHER_FORMATS {
        require!(
            !start.to_lowercase().starts_with(signature),
            File,
            "it is {format}, not a table; open it, and save the table as XLSX or CSV"
        );
    }
    require!(
        !text.contains('\0'),
        message!(
            File,
            "it is not a table in text or a workbook; for UTF-16 without a mark, add "
        )
        .remedy(Remedy::set("encoding", "utf-16le"))
    );
    require!(
        !is_malformed,
        message!(
            File,
            "it is not valid {}; name its encoding with ",
            encoding.name()
        )
        .remedy(Remedy::change("encoding"))
    );
    require!(!start.is_empty(), File, "the file is empty");
    Ok((text, encoding))
}

/// The delimiter of a first line such as `sep=;`, and the text after it. The line keeps its number.
fn declared_delimiter(text: &str) -> (Option<char>, &str) {
    let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(0));
    let declared = line.trim_matches('"').strip_prefix("sep=");
    match declared.and_then(|mark| mark.chars().exactly_one().ok()) {
        Some(delimiter) => (Some(delimiter), rest),
        None => (None, text),
    }
}

/// The sniffer sees one typical run, since titles, remarks and lines of other lengths mislead it.
/// Commas and spaces stand inside numbers and names too, so they separate only where nothing else does.
fn sniff(text: &str) -> char {
    let line = typical_line(text);
    let found = Sniffer::new()
        .candidates(SEPARATORS.as_bytes())
        .quote(Quote::None)
        .require_steady(true)
        .sniff_reader(Cursor::new(&line));
    match found {
        Ok(found) => found.dialect.delimiter.into(),
        Err(_) if line.contains(' ') && !line.contains(',') => ' ',
        Err(_) => ',',
    }
}

/// Of the lines with the least share of letters, one with few separators, since a label may hold
/// more. What it quotes is left out.
fn typical_line(text: &str) -> String {
    let is_usable = |line: &&str| {
        line.contains(|c: char| c.is_alphanumeric() || c == '+')
            && line.matches('"').count().is_multiple_of(2)
    };
    let share_of_letters =
        |line: &&str| 1000 * line.matches(char::is_alphabetic).count() / line.len();
    let lines = text.split(['\r', '\n']).filter(is_usable).take(300);
    let lines = lines.sorted_by_key(share_of_letters).collect_vec();
    let likely_runs = lines[..(2 * lines.len() + 1) / 3].iter();
    let unquoted = likely_runs.map(|line| line.split('"').step_by(2).join("_"));
    let separators = |line: &String| line.matches(|c| SEPARATORS.contains(c)).count();
    let mut sorted = unquoted.sorted_by_key(separators);
    sorted
        .nth(sorted.len().saturating_sub(1) / 4)
        .unwrap_or_default()
}

fn split(text: &str, delimiter: char) -> Result<Grid> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut grid = Grid::default();
    let mut record = StringRecord::new();
    let mut row = 0;
    let mut start = 0;
    while reader
        .read_record(&mut record)
        .map_err(|error| input!(File, "{error}"))?
    {
        let end = reader.position().byte() as usize;
        row += 1 + blank_lines(text, start);
        if record.as_slice().contains(['\n', '\r']) {
            check_quotes(text.get(start..end).unwrap_or_default(), row, delimiter)?;
        }
        if delimiter == ' ' {
            push_line(&mut grid, row, &aligned_fields(&record))?;
        } else {
            push_line(&mut grid, row, &record)?;
        }
        start = end;
    }
    Ok(grid)
}

/// The empty lines from `start`, which the reader passes over and a spreadsheet counts.
fn blank_lines(text: &str, start: usize) -> u32 {
    let bytes = text.as_bytes();
    let breaks = (start..bytes.len()).take_while(|&at| matches!(bytes[at], b'\r' | b'\n'));
    let ends_pair = |at: usize| bytes[at] == b'\n' && at > 0 && bytes[at - 1] == b'\r';
    breaks.filter(|&at| !ends_pair(at)).count() as u32
}

#[derive(Clone, Copy, PartialEq)]
enum FieldKind {
    Number,
    Word,
    Other,
}

/// A quoted cell may span lines, but not lines that are runs: a ditto or inch mark opened that one.
fn check_quotes(record: &str, row: u32, delimiter: char) -> Result<()> {
    require!(
        record.matches('"').count().is_multiple_of(2) || record.trim().lines().count() == 1,
        Layout,
        "a quotation mark in row {row} is never closed, so the rows after it would be lost"
    );
    let kind = |field: &str| match typed_meaning(field.trim().trim_matches('"')) {
        Meaning::Text => FieldKind::Word,
        meaning if meaning.is_numeric() => FieldKind::Number,
        _ => FieldKind::Other,
    };
    let mut lines = record
        .split(['\r', '\n'])
        .filter(|line| !line.is_empty())
        .map(|line| line.split(delimiter).map(kind).collect_vec());
    let first = lines.next().unwrap_or_default();
    let is_like_first = |line: Vec<FieldKind>| {
        let under_numbers = line
            .iter()
            .zip(&first)
            .filter(|(_, above)| **above == FieldKind::Number);
        let kinds = under_numbers.map(|(kind, _)| *kind).collect_vec();
        let numbers = kinds
            .iter()
            .filter(|kind| **kind == FieldKind::Number)
            .count();
        let is_as_long = line.len() >= first.len() && line.len() > 1;
        // A note's line starts with words, where the runs have their first number.
        kinds.first() != Some(&FieldKind::Word) && (numbers >= 2 || is_as_long)
    };
    require!(
        !lines.any(is_like_first),
        Layout,
        "a quotation mark in row {row} makes one cell of the lines after it, whose runs would be lost; remove the mark, or write out what it stands for"
    );
    Ok(())
}

fn push_line(grid: &mut Grid, row: u32, fields: &StringRecord) -> Result<()> {
    for (column, field) in fields.iter().enumerate() {
        grid.push(row, column, Cell::new(unquoted(field), Stored::Text))?;
    }
    grid.end_line(row, fields.len());
    Ok(())
}

/// Without the quotes that the reader leaves after a space, as in `1, "O2"`, and without the
/// apostrophe that keeps text from being a formula.
fn unquoted(field: &str) -> &str {
    let inner = field
        .strip_prefix(' ')
        .and_then(|rest| rest.trim().strip_prefix('"')?.strip_suffix('"'));
    let shielded = field
        .strip_prefix('\'')
        .filter(|rest| rest.starts_with(FORMULA_STARTS));
    inner.or(shielded).unwrap_or(field)
}

/// Runs of spaces are one separator, and a unit in brackets or a leading `#` stays with its name.
fn aligned_fields(record: &StringRecord) -> StringRecord {
    let mut fields: Vec<String> = Vec::new();
    for word in record.iter().filter(|word| !word.is_empty()) {
        let takes_word = |last: &&mut String| {
            *last == "#" || (word.starts_with(['(', '[']) && !last.ends_with([')', ']']))
        };
        match fields.last_mut().filter(takes_word) {
            Some(last) => *last = format!("{last} {word}"),
            None => fields.push(word.to_owned()),
        }
    }
    fields.into()
}
