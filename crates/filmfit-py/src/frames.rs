//! Columns to and from Python, whole: numbers as the bytes of a float64 array, and text as its
//! distinct labels with the bytes of an int32 array of codes, where −1 is a gap.

use filmfit::table::{Frame, Values};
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
            let (mut labels, mut codes) = (Vec::new(), HashMap::from([(String::new(), -1)]));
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
