//! Suggested runs, as JSON and as a run sheet.

use crate::Table;
use crate::dataset::{Dataset, Quantity};
use crate::fit::Predictions;
use crate::numbers::chance;
use crate::table::{Frame, Values};
use itertools::Itertools;
use rand::seq::SliceRandom;
use serde::{Serialize, Serializer};

/// The result of [`suggest`](super::suggest).
#[derive(Clone, Debug)]
pub struct Suggestions {
    /// The runs in the order they were chosen, best first. A first design predicts no response.
    pub predictions: Predictions,
    /// Why each was chosen.
    pub reasons: Vec<String>,
    /// What the user should know of the choice.
    pub notes: Vec<String>,
    /// The runs so far.
    pub data: Dataset,
    /// The runs under the table's own columns, with their predictions beside them, in random order
    /// so that a drift of the process is not taken for an effect.
    pub sheet: Frame,
}

impl Suggestions {
    pub(super) fn new(
        predictions: Predictions,
        reasons: Vec<String>,
        notes: Vec<String>,
        data: Dataset,
        table: Option<&Table>,
        seed: u64,
    ) -> Self {
        let mut beside = Frame::default();
        if !predictions.responses.is_empty() {
            predictions.add_to(&mut beside);
        }
        beside.texts("why", &reasons);
        let own = data
            .factors
            .iter()
            .map(|factor| factor.quantity.clone())
            .chain(
                data.responses
                    .iter()
                    .map(|response| response.quantity.clone()),
            );
        let layout = table.map_or_else(
            || own.collect_vec(),
            |table| {
                table
                    .columns
                    .iter()
                    .map(|column| Quantity {
                        name: table.unique_name(column),
                        unit: column.unit.clone(),
                    })
                    .collect()
            },
        );
        let column = |quantity: &Quantity| match data
            .factors
            .iter()
            .position(|factor| factor.quantity.name == quantity.name)
        {
            Some(at) => (
                data.factors[at].quantity.label(),
                data.factors[at].column(predictions.recipes.column(at)),
            ),
            None => (
                quantity.label(),
                Values::Numbers(vec![f64::NAN; reasons.len()]),
            ),
        };
        // An earlier sheet that became the table has these columns already.
        let mut sheet = Frame {
            columns: layout
                .iter()
                .map(column)
                .filter(|(name, _)| beside.columns.iter().all(|(other, _)| other != name))
                .collect(),
        };
        for (_, values) in &mut beside.columns {
            if let Values::Numbers(numbers) = values {
                numbers
                    .iter_mut()
                    .for_each(|number| *number = with_six_digits(*number));
            }
        }
        sheet.columns.extend(beside.columns);
        for (_, values) in &mut sheet.columns {
            match values {
                Values::Numbers(numbers) => numbers.shuffle(&mut chance(seed, [data.rows.len()])),
                Values::Texts(texts) => texts.shuffle(&mut chance(seed, [data.rows.len()])),
            }
        }
        Self {
            predictions,
            reasons,
            notes,
            data,
            sheet,
        }
    }
}

/// Rounded, with a last digit that is not 0, so that a measurement that is typed over it shows by having fewer.
fn with_six_digits(number: f64) -> f64 {
    let rounded = format!("{number:.5e}");
    let is_exact = rounded.parse() == Ok(number);
    let text = if is_exact {
        rounded
    } else {
        rounded.replace("0e", "1e")
    };
    text.parse().unwrap_or(number)
}

impl Serialize for Suggestions {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let run = |(row, why): (usize, &String)| {
            self.predictions
                .point_with(row, serde_json::json!({ "why": why }))
        };
        let notes = self.data.notes.iter().chain(&self.notes).collect_vec();
        serde_json::json!({ "suggestions": self.reasons.iter().enumerate().map(run).collect_vec(), "left_out": self.data.left_out, "notes": notes })
            .serialize(to)
    }
}
