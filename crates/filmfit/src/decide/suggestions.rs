//! Suggested runs, as JSON and as a run sheet.

use crate::dataset::{Dataset, Quantity};
use crate::fit::Predictions;
use crate::numbers::generator;
use crate::table::{Column, Frame, Values};
use crate::{Message, Table};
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
    pub notes: Vec<Message>,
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
        notes: Vec<Message>,
        data: Dataset,
        table: Option<&Table>,
        seed: u64,
    ) -> Self {
        let beside = predictions_and_reasons(&predictions, &reasons);
        let mut sheet = runs_to_fill_in(&predictions, &data, table);
        // An earlier sheet that became the table has these columns already.
        let is_beside = |name: &String| beside.columns.iter().any(|(other, _)| other == name);
        sheet.columns.retain(|(name, _)| !is_beside(name));
        sheet.columns.extend(beside.columns);
        for (_, values) in &mut sheet.columns {
            // One seed gives every column the same order.
            let mut random = generator(seed, [data.rows.len()]);
            match values {
                Values::Numbers(numbers) => numbers.shuffle(&mut random),
                Values::Texts(texts) => texts.shuffle(&mut random),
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

    /// The notes on the table, and then those on the choice.
    pub fn all_notes(&self) -> Vec<Message> {
        [&self.data.notes[..], &self.notes].concat()
    }
}

fn predictions_and_reasons(predictions: &Predictions, reasons: &[String]) -> Frame {
    let mut frame = Frame::default();
    if !predictions.responses.is_empty() {
        predictions.add_to(&mut frame);
    }
    frame.texts("why", reasons);
    for (_, values) in &mut frame.columns {
        if let Values::Numbers(numbers) = values {
            for number in numbers {
                *number = with_six_digits(*number);
            }
        }
    }
    frame
}

/// The table's columns, or else the factors and responses. Only the factors are filled.
fn runs_to_fill_in(predictions: &Predictions, data: &Dataset, table: Option<&Table>) -> Frame {
    let quantities = match table {
        Some(table) => {
            let quantity = |column: &Column| Quantity {
                name: table.unique_name(column),
                unit: column.unit.clone(),
            };
            table.columns.iter().map(quantity).collect_vec()
        }
        None => {
            let factors = data.factors.iter().map(|factor| &factor.quantity);
            let responses = data.responses.iter().map(|response| &response.quantity);
            factors.chain(responses).cloned().collect()
        }
    };
    let recipes = &predictions.recipes;
    let column = |quantity: &Quantity| {
        let mut factors = data.factors.iter();
        match factors.find_position(|factor| factor.quantity.name == quantity.name) {
            Some((at, factor)) => (factor.quantity.label(), factor.column(recipes.column(at))),
            None => (
                quantity.label(),
                Values::Numbers(vec![f64::NAN; recipes.len()]),
            ),
        }
    };
    Frame {
        columns: quantities.iter().map(column).collect(),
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
        let whole = serde_json::json!({
            "suggestions": self.reasons.iter().enumerate().map(run).collect_vec(),
            "left_out": self.data.left_out,
            "notes": self.all_notes(),
        });
        whole.serialize(to)
    }
}
