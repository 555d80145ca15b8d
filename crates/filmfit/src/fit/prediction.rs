//! Predictions, as columns and as JSON.

use crate::Message;
use crate::dataset::{Factor, Quantity, Recipes};
use crate::json::{Entries, Items};
use crate::table::{Frame, LeftOut, Table, Values};
use crate::validate::Scores;
use itertools::Itertools;
use serde::{Serialize, Serializer};

/// An outcome's labels, with their chances.
#[derive(Clone, Debug)]
pub struct LabelChances {
    /// The labels, the favourable one first.
    pub levels: Vec<String>,
    /// For each label, its chance at each recipe.
    pub chances: Vec<Vec<f64>>,
}

impl LabelChances {
    /// The place of the likeliest label at one recipe, if that was predicted.
    pub fn likeliest(&self, row: usize) -> Option<usize> {
        crate::numbers::likeliest(self.chances.iter().map(|label| label[row]))
    }

    /// The label at a place, or `None` for NaN.
    fn label(&self, place: f64) -> Option<&str> {
        (!place.is_nan()).then(|| self.levels[place as usize].as_str())
    }
}

/// One response at each recipe. NaN stands where there is no number.
///
/// For an outcome, the value is the chance of its first label, the interval is the range in which that
/// chance may lie, and a measurement is its label's place.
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
    /// `None` for a number.
    pub labels: Option<LabelChances>,
}

impl Predicted {
    /// `None` unless some row has both a measurement and a prediction.
    fn check(&self) -> Option<Check> {
        let measured = self.measured.as_ref()?;
        let rows = (0..measured.len())
            .filter(|&row| !measured[row].is_nan() && !self.value[row].is_nan())
            .collect_vec();
        let has_intervals =
            self.labels.is_none() && rows.iter().any(|&row| !self.lower[row].is_nan());
        let scores = match &self.labels {
            Some(labels) => {
                let chances = |row: usize| labels.chances.iter().map(|label| label[row]).collect();
                Scores::of_labels(
                    &rows
                        .iter()
                        .map(|&row| (measured[row] as usize, chances(row)))
                        .collect_vec(),
                )
            }
            None => Scores::new(measured, &self.value),
        };
        let is_inside = |row: usize| (self.lower[row]..=self.upper[row]).contains(&measured[row]);
        (!rows.is_empty()).then(|| Check {
            quantity: self.quantity.clone(),
            rows: rows.len(),
            scores,
            inside: has_intervals.then(|| rows.iter().filter(|&&row| is_inside(row)).count()),
        })
    }

    fn estimate(&self, row: usize) -> Estimate<'_> {
        let measured = self.measured.as_ref().map(|measured| measured[row]);
        let Some(labels) = &self.labels else {
            return Estimate::Number {
                value: self.value[row],
                lower: self.lower[row],
                upper: self.upper[row],
                measured,
            };
        };
        let chances = labels.levels.iter().zip(&labels.chances);
        Estimate::Outcome {
            value: labels.likeliest(row).map(|at| labels.levels[at].as_str()),
            chances: chances
                .map(|(label, chances)| (label.clone(), chances[row].into()))
                .collect(),
            measured: measured.map(|place| labels.label(place)),
        }
    }

    fn add_to(&self, frame: &mut Frame) {
        let name = |word: &str| self.quantity.qualified(word);
        let Some(labels) = &self.labels else {
            for (word, values) in [
                ("predicted", &self.value),
                ("lower", &self.lower),
                ("upper", &self.upper),
            ] {
                frame.numbers(name(word), values.iter().copied());
            }
            return;
        };
        let likeliest = |row| labels.likeliest(row).map_or("", |at| &labels.levels[at]);
        frame.texts(name("predicted"), (0..self.value.len()).map(likeliest));
        for (label, chances) in labels.levels.iter().zip(&labels.chances) {
            frame.numbers(name(&format!("chance of {label}")), chances.iter().copied());
        }
    }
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
    /// The chance that a run of each recipe fails; `None` if no run ever has.
    pub failure: Option<Vec<f64>>,
    /// The runs that the model distrusts.
    pub notes: Vec<Message>,
    /// For each recipe, why it is not to be trusted.
    pub extrapolation: Vec<Option<String>>,
    /// The share of new runs that an interval should hold.
    pub level: f64,
    /// The rows of the table that are no recipes.
    pub left_out: Vec<LeftOut>,
}

impl Predictions {
    /// Recipes for which there is no model yet.
    pub(crate) fn of_no_response(data: &crate::Dataset, recipes: Recipes) -> Self {
        Self {
            factors: data.factors.clone(),
            extrapolation: vec![None; recipes.len()],
            recipes,
            responses: Vec::new(),
            failure: None,
            notes: Vec::new(),
            level: crate::DEFAULT_LEVEL,
            left_out: Vec::new(),
        }
    }

    /// The scores of each response that the table measured.
    pub fn checks(&self) -> Vec<Check> {
        self.responses.iter().filter_map(Predicted::check).collect()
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
        for response in &self.responses {
            if let Some(measured) = &response.measured {
                let column = match &response.labels {
                    Some(labels) => Values::Texts(
                        measured
                            .iter()
                            .map(|&place| labels.label(place).unwrap_or_default().to_owned())
                            .collect(),
                    ),
                    None => Values::Numbers(measured.clone()),
                };
                frame.columns.push((response.quantity.label(), column));
            }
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
        for response in &self.responses {
            response.add_to(frame);
        }
        if let Some(chances) = &self.failure {
            frame.numbers("chance of failure", chances.iter().copied());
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
        let settings = self.factors.iter().zip(self.recipes.get(row));
        let factors =
            settings.map(|(factor, &value)| (&factor.quantity.name, Setting::new(factor, value)));
        let responses = self
            .responses
            .iter()
            .map(move |response| (&response.quantity.name, response.estimate(row)));
        Point {
            factors: Entries(factors),
            responses: Entries(responses),
            failure: self.failure.as_ref().map(|chances| chances[row]),
            extrapolation: &self.extrapolation[row],
        }
    }
}

/// One recipe in JSON.
#[derive(Serialize)]
struct Point<'a, Factors, Responses> {
    factors: Factors,
    responses: Responses,
    failure: Option<f64>,
    extrapolation: &'a Option<String>,
}

/// One factor's value in JSON. Where it does not apply, NaN is written as `null`.
#[derive(Serialize)]
#[serde(untagged)]
enum Setting<'a> {
    Label(&'a str),
    Number(f64),
}

impl<'a> Setting<'a> {
    fn new(factor: &'a Factor, value: f64) -> Self {
        match &factor.levels {
            Some(levels) if !value.is_nan() => Self::Label(&levels[value as usize]),
            _ => Self::Number(value),
        }
    }
}

/// One response at one recipe in JSON.
#[derive(Serialize)]
#[serde(untagged)]
enum Estimate<'a> {
    Number {
        value: f64,
        lower: f64,
        upper: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        measured: Option<f64>,
    },
    Outcome {
        value: Option<&'a str>,
        chances: serde_json::Map<String, serde_json::Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        measured: Option<Option<&'a str>>,
    },
}

impl Serialize for Predictions {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Document<'a, P> {
            level: f64,
            predictions: P,
            scores: Vec<Check>,
            left_out: &'a [LeftOut],
            notes: &'a [Message],
        }
        let predictions = Items((0..self.recipes.len()).map(|row| self.point(row)));
        Document {
            level: self.level,
            predictions,
            scores: self.checks(),
            left_out: &self.left_out,
            notes: &self.notes,
        }
        .serialize(to)
    }
}
