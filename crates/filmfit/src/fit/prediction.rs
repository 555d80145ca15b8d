//! Predictions, as columns and as JSON.

use crate::dataset::{Factor, Quantity, Recipes};
use crate::json::{Entries, Items};
use crate::table::{Frame, LeftOut, Table, Values};
use crate::validate::Scores;
use serde::{Serialize, Serializer};

/// One response at each recipe. NaN stands where there is no number.
#[derive(Clone, Debug)]
pub struct Predicted {
    /// The response.
    pub quantity: Quantity,
    /// The median of a new run.
    pub value: Vec<f64>,
    /// The lower end of a new run's interval.
    pub lower: Vec<f64>,
    /// The upper end.
    pub upper: Vec<f64>,
    /// What the table measured, where it has the column.
    pub measured: Option<Vec<f64>>,
}

/// Predictions against new measurements.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// The response.
    #[serde(flatten)]
    pub quantity: Quantity,
    /// The rows that have both.
    pub rows: usize,
    /// Their scores.
    #[serde(flatten)]
    pub scores: Scores,
    /// How many lie inside their interval, where there is one.
    pub inside: Option<usize>,
}

/// Every response at each recipe.
#[derive(Clone, Debug)]
pub struct Predictions {
    /// The model's factors.
    pub factors: Vec<Factor>,
    /// The recipes, in the order given.
    pub recipes: Recipes,
    /// One for each response.
    pub responses: Vec<Predicted>,
    /// For each recipe, why it is not to be trusted.
    pub extrapolation: Vec<Option<String>>,
    /// The share of new runs that an interval should hold.
    pub level: f64,
    /// The rows of the table that are no recipes.
    pub left_out: Vec<LeftOut>,
}

impl Predictions {
    /// The scores of each response that the table measured.
    pub fn checks(&self) -> Vec<Check> {
        let check = |response: &Predicted| {
            let measured = response.measured.as_ref()?;
            let rows = (0..measured.len())
                .filter(|&row| !measured[row].is_nan() && !response.value[row].is_nan());
            let inside = rows
                .clone()
                .filter(|&row| (response.lower[row]..=response.upper[row]).contains(&measured[row]))
                .count();
            let inside = rows
                .clone()
                .any(|row| !response.lower[row].is_nan())
                .then_some(inside);
            Some(Check {
                quantity: response.quantity.clone(),
                rows: rows.count(),
                scores: Scores::new(measured, &response.value),
                inside,
            })
        };
        self.responses
            .iter()
            .filter_map(check)
            .filter(|check| check.rows > 0)
            .collect()
    }

    /// The factors, then each response with its interval, then the flags.
    pub fn to_frame(&self) -> Frame {
        let mut frame = Frame::default();
        for (at, factor) in self.factors.iter().enumerate() {
            frame.columns.push((
                factor.quantity.label(),
                factor.column(self.recipes.column(at)),
            ));
        }
        for Predicted {
            quantity, measured, ..
        } in &self.responses
        {
            frame.columns.extend(
                measured
                    .clone()
                    .map(|measured| (quantity.label(), Values::Numbers(measured))),
            );
        }
        self.add_to(&mut frame);
        frame
    }

    /// The table that was predicted, with all its columns, and the predictions beside them.
    pub fn beside(&self, table: &Table) -> Frame {
        let mut frame = table.to_frame();
        self.add_to(&mut frame);
        frame
    }

    /// Adds the columns of the responses and the flags.
    pub(crate) fn add_to(&self, frame: &mut Frame) {
        for Predicted {
            quantity,
            value,
            lower,
            upper,
            ..
        } in &self.responses
        {
            for (word, values) in [("predicted", value), ("lower", lower), ("upper", upper)] {
                frame.numbers(quantity.qualified(word), values.iter().copied());
            }
        }
        frame.texts(
            "extrapolation",
            self.extrapolation
                .iter()
                .map(|flag| flag.clone().unwrap_or_default()),
        );
    }

    /// One recipe with its predictions, and the fields of `more`.
    pub(crate) fn point_with(&self, row: usize, more: serde_json::Value) -> serde_json::Value {
        let parts = [serde_json::json!(self.point(row)), more];
        parts
            .iter()
            .filter_map(serde_json::Value::as_object)
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    }

    /// One recipe with its predictions, as JSON has it.
    fn point(&self, row: usize) -> impl Serialize {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Setting<'a> {
            Label(&'a str),
            Number(f64),
        }
        #[derive(Serialize)]
        struct Estimate {
            value: f64,
            lower: f64,
            upper: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            measured: Option<f64>,
        }
        #[derive(Serialize)]
        struct Point<'a, F, R> {
            factors: F,
            responses: R,
            extrapolation: &'a Option<String>,
        }
        let factors = self
            .factors
            .iter()
            .zip(self.recipes.get(row))
            .map(|(factor, &value)| {
                let label = factor
                    .levels
                    .as_ref()
                    .filter(|_| !value.is_nan())
                    .map(|levels| Setting::Label(&levels[value as usize]));
                (
                    &factor.quantity.name,
                    label.unwrap_or(Setting::Number(value)),
                )
            });
        let responses = self.responses.iter().map(move |r| {
            let measured = r.measured.as_ref().map(|measured| measured[row]);
            (
                &r.quantity.name,
                Estimate {
                    value: r.value[row],
                    lower: r.lower[row],
                    upper: r.upper[row],
                    measured,
                },
            )
        });
        Point {
            factors: Entries(factors),
            responses: Entries(responses),
            extrapolation: &self.extrapolation[row],
        }
    }
}

impl Serialize for Predictions {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Document<'a, P> {
            level: f64,
            predictions: P,
            scores: Vec<Check>,
            left_out: &'a [LeftOut],
        }
        let predictions = Items((0..self.recipes.len()).map(|row| self.point(row)));
        Document {
            level: self.level,
            predictions,
            scores: self.checks(),
            left_out: &self.left_out,
        }
        .serialize(to)
    }
}
