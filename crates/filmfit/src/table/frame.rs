//! Results as columns, and as the bytes of a file.

use super::{Dialect, FORMULA_STARTS, Table};
use crate::error::{input, require};
use crate::{Error, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};
use std::path::Path;

/// One column of a [`Frame`].
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// NaN is an empty cell.
    Numbers(Vec<f64>),
    /// Text, which is never taken for a formula.
    Texts(Vec<String>),
}

impl Values {
    /// The number of cells.
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Named columns of equal length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Each column with its header.
    pub columns: Vec<(String, Values)>,
}

impl Frame {
    /// Adds a column of numbers.
    pub fn numbers(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = f64>,
    ) -> &mut Self {
        self.columns
            .push((name.into(), Values::Numbers(values.into_iter().collect())));
        self
    }

    /// Adds a column of text.
    pub fn texts<T: Into<String>>(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = T>,
    ) -> &mut Self {
        self.columns.push((
            name.into(),
            Values::Texts(values.into_iter().map(Into::into).collect()),
        ));
        self
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, values)| values.len())
    }

    /// The bytes of a file of the kind that `path` ends with. Text is written in `dialect`.
    pub fn to_bytes(&self, path: &Path, dialect: &Dialect) -> Result<Vec<u8>> {
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        if extension == "xlsx" {
            return self
                .to_workbook()
                .map_err(|error| input!(File, "cannot write {}: {error}", path.display()));
        }
        require!(
            ["csv", "tsv", "txt", "dat", ""].contains(&extension.as_str()),
            File,
            "cannot write {}: a table is written as .csv, .tsv, .txt or .xlsx",
            path.display()
        );
        let delimiter = if extension == "tsv" {
            Some('\t')
        } else {
            dialect.delimiter
        };
        self.to_csv(&Dialect {
            delimiter,
            ..dialect.clone()
        })
    }

    fn to_workbook(&self) -> std::result::Result<Vec<u8>, XlsxError> {
        let mut book = empty_workbook()?;
        // A long table is written through a temporary file, row by row.
        let sheet = if self.rows() > 50_000 {
            book.add_worksheet_with_constant_memory()?
        } else {
            book.add_worksheet()
        };
        sheet.set_freeze_panes(1, 0)?;
        for (column, (name, _)) in (0..).zip(&self.columns) {
            sheet.set_column_width(column, name.chars().count().clamp(8, 40) as f64 + 2.0)?;
            sheet.write_string_with_format(0, column, name, &Format::new().set_bold())?;
        }
        for (row, (column, (_, values))) in
            itertools::iproduct!(0..self.rows(), (0..).zip(&self.columns))
        {
            match values {
                Values::Texts(texts) => {
                    _ = sheet.write_string(row as u32 + 1, column, &texts[row])?
                }
                Values::Numbers(numbers) if numbers[row].is_nan() => {}
                Values::Numbers(numbers) => {
                    _ = sheet.write_number(row as u32 + 1, column, numbers[row])?
                }
            }
        }
        book.save_to_buffer()
    }

    /// Delimited text with the delimiter, decimal mark and encoding of `dialect`. Where that
    /// encoding lacks a character, or there is none, it is UTF-8 with the mark that Excel needs.
    pub fn to_csv(&self, dialect: &Dialect) -> Result<Vec<u8>> {
        let delimiter = dialect.delimiter.map_or(b',', |delimiter| {
            if delimiter == ' ' {
                b'\t'
            } else {
                delimiter as u8
            }
        });
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .from_writer(Vec::new());
        let fault = |error: csv::Error| Error::System(error.to_string());
        writer
            .write_record(
                self.columns
                    .iter()
                    .map(|(name, _)| shielded(name).into_owned()),
            )
            .map_err(fault)?;
        let mut digits = ryu::Buffer::new();
        for row in 0..self.rows() {
            for (_, values) in &self.columns {
                let field = match values {
                    Values::Texts(texts) => shielded(&texts[row]),
                    Values::Numbers(numbers) if numbers[row].is_nan() => "".into(),
                    Values::Numbers(numbers) => {
                        match digits.format(numbers[row]).trim_end_matches(".0") {
                            number if dialect.decimal_comma => number.replace('.', ",").into(),
                            number => number.into(),
                        }
                    }
                };
                writer.write_field(&*field).map_err(fault)?;
            }
            writer.write_record(None::<&[u8]>).map_err(fault)?;
        }
        let bytes = writer
            .into_inner()
            .map_err(|error| Error::System(error.to_string()))?;
        Ok(encoded(
            String::from_utf8(bytes).expect("only text was written"),
            dialect,
        ))
    }
}

impl Table {
    /// The dialect in which to write results. A table of ASCII alone shows no encoding to keep,
    /// so results that need more get the mark by which Excel knows UTF-8.
    pub fn dialect_for_results(&self) -> Dialect {
        let is_ascii = |(name, values): &(String, Values)| match values {
            Values::Numbers(_) => name.is_ascii(),
            Values::Texts(texts) => name.is_ascii() && texts.iter().all(|text| text.is_ascii()),
        };
        let mut dialect = self.dialect.clone();
        if dialect.encoding == Some(UTF_8.name()) && self.to_frame().columns.iter().all(is_ascii) {
            dialect.encoding = None;
        }
        dialect
    }
}

/// A workbook with a fixed date, so that the same results give the same bytes.
pub(crate) fn empty_workbook() -> std::result::Result<Workbook, XlsxError> {
    let mut book = Workbook::new();
    book.set_properties(
        &DocProperties::new()
            .set_author("filmfit")
            .set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    Ok(book)
}

/// An apostrophe keeps a spreadsheet from running text as a formula. A number or a lone sign needs none.
fn shielded(text: &str) -> std::borrow::Cow<'_, str> {
    let is_formula = text.starts_with(FORMULA_STARTS)
        && text.len() > 1
        && !text.parse().is_ok_and(f64::is_finite);
    if is_formula {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

fn encoded(text: String, dialect: &Dialect) -> Vec<u8> {
    let encoding = dialect
        .encoding
        .and_then(|name| Encoding::for_label(name.as_bytes()));
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| {
        [0xfeff]
            .into_iter()
            .chain(text.encode_utf16())
            .flat_map(bytes)
            .collect()
    };
    match encoding {
        Some(encoding) if encoding == UTF_16LE => utf_16(u16::to_le_bytes),
        Some(encoding) if encoding == UTF_16BE => utf_16(u16::to_be_bytes),
        Some(encoding) if encoding == UTF_8 && !dialect.byte_order_mark => text.into_bytes(),
        _ => match encoding
            .filter(|&encoding| encoding != UTF_8)
            .map(|encoding| encoding.encode(&text))
        {
            Some((bytes, _, false)) => bytes.into_owned(),
            _ if text.is_ascii() && !dialect.byte_order_mark => text.into_bytes(),
            _ => ["\u{feff}".as_bytes(), text.as_bytes()].concat(),
        },
    }
}
