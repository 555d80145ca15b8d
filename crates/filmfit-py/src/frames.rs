//! Columns to and from Python, whole: numbers as the bytes of a float64 array, and text as its
//! distinct labels with the bytes of an int32 array of codes, where −1 is a gap.

use filmfit::table::{ColumnKind, Frame, Table, Values};
use pyo3::pybacked::PyBackedBytes;
use std::collections::HashMap;

pub type Incoming = Vec<(String, PyBackedBytes, Option<Vec<String>>)>;
pub type Outgoing = Vec<(String, Vec<u8>, Option<Vec<String>>)>;

pub fn take(columns: Incoming) -> Frame {
    let column = |(name, bytes, labels): (String, PyBackedBytes, Option<Vec<String>>)| {
        let label = |labels: &[String], code: &[u8; 4]| {
            labels
                .get(i32::from_ne_bytes(*code) as usize)
                .cloned()
                .unwrap_or_default()
        };
        (
            name,
            match labels {
                Some(labels) => Values::Texts(
                    bytes
                        .as_chunks()
                        .0
                        .iter()
                        .map(|code| label(&labels, code))
                        .collect(),
                ),
                None => Values::Numbers(
                    bytes
                        .as_chunks()
                        .0
                        .iter()
                        .map(|number| f64::from_ne_bytes(*number))
                        .collect(),
                ),
            },
        )
    };
    Frame {
        columns: columns.into_iter().map(column).collect(),
    }
}

pub fn give(frame: Frame) -> Outgoing {
    let column = |(name, values): (String, Values)| match values {
        Values::Numbers(numbers) => (
            name,
            numbers
                .iter()
                .flat_map(|number| number.to_ne_bytes())
                .collect(),
            None,
        ),
        Values::Texts(texts) => {
            let mut labels = Vec::new();
            let mut codes = HashMap::from([(String::new(), -1)]);
            let code = |text: String| {
                *codes.entry(text).or_insert_with_key(|text| {
                    labels.push(text.clone());
                    labels.len() as i32 - 1
                })
            };
            (
                name,
                texts
                    .into_iter()
                    .map(code)
                    .flat_map(i32::to_ne_bytes)
                    .collect(),
                Some(labels),
            )
        }
    };
    frame.columns.into_iter().map(column).collect()
}

/// The columns of numbers that the table's frame has as text, because of a cell such as `failed`:
/// the place of each, and the numbers that were read from its other cells, with a decimal point.
pub fn numbers_among_text(table: &Table) -> filmfit::Result<Vec<(usize, Vec<Option<String>>)>> {
    let frame = table.to_frame();
    let is_mixed = |&place: &usize| {
        table.columns[place].kind == ColumnKind::Number
            && matches!(frame.columns[place].1, Values::Texts(_))
    };
    let places: Vec<usize> = (0..table.columns.len()).filter(is_mixed).collect();
    if places.is_empty() {
        return Ok(Vec::new());
    }
    let inspection = table.inspect(&[])?;
    let numbers = |place: usize| {
        let column = serde_json::json!(inspection.columns[place]);
        let spell = |run: usize| {
            let value = column["values"][run].as_f64()?;
            Some(match column["errors"][run].as_f64() {
                Some(error) => format!("{value} ± {error}"),
                None => value.to_string(),
            })
        };
        (place, (0..table.rows.len()).map(spell).collect())
    };
    Ok(places.into_iter().map(numbers).collect())
}
