//! The model file: versioned JSON, described in docs/model-file.md.

use super::{Findings, Model};
use crate::error::{input, require};
use crate::model::Learned;
use crate::{Destination, Result, files, limits};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;

const FORMAT: &str = "filmfit-model";
const FORMAT_VERSION: u64 = 1;
/// For a number in the user's units: far beyond what a table may hold, and its square is still finite.
const LARGEST_AMOUNT: f64 = 1e150;
/// For a weight or hyperparameter, which acts on values that are scaled to about 1.
const LARGEST_WEIGHT: f64 = 1e50;

#[derive(Serialize, Deserialize)]
struct Heading {
    #[serde(default)]
    format: String,
    #[serde(default)]
    format_version: u64,
}

#[derive(Serialize)]
struct File<'a> {
    #[serde(flatten)]
    heading: Heading,
    #[serde(flatten)]
    model: &'a Model,
}

impl Model {
    /// The model file's bytes.
    pub fn to_json(&self) -> Vec<u8> {
        let heading = Heading {
            format: FORMAT.to_owned(),
            format_version: FORMAT_VERSION,
        };
        serde_json::to_vec(&File {
            heading,
            model: self,
        })
        .expect("a model has only text keys")
    }

    /// Reads a model file's bytes. `name` is for messages.
    pub fn from_json(name: &str, bytes: &[u8]) -> Result<Self> {
        let damaged =
            |cause: &dyn std::fmt::Display| input!("{name} is a damaged model file: {cause}");
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        require!(
            bytes.trim_ascii_start().starts_with(b"{"),
            "{name} is not a filmfit model file; `filmfit fit` makes one from a table"
        );
        let heading: Heading = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
        require!(
            heading.format == FORMAT,
            "{name} is not a filmfit model file; `filmfit fit` makes one from a table"
        );
        require!(
            heading.format_version == FORMAT_VERSION,
            "{name} has format version {}, and filmfit {} reads version {FORMAT_VERSION}; use a newer filmfit",
            heading.format_version,
            crate::VERSION
        );
        let mut model: Self = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
        model.data.has_shares_for_percentages = model.product_version.starts_with("0.1.");
        let fields: Value = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
        if let Some(fault) = absurd_number(&fields) {
            return Err(damaged(&fault));
        }
        model
            .fault()
            .map_or(Ok(model), |fault| Err(damaged(&fault)))
    }

    /// Opens a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_json(
            &path.as_ref().display().to_string(),
            &files::read(path.as_ref())?,
        )
    }

    /// Saves the model file whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Destination::chosen(path.as_ref(), &[])?.save(&self.to_json())
    }

    fn fault(&self) -> Option<&'static str> {
        let responses = self.data.responses.len();
        let is_whole = |(at, (learned, findings)): (usize, (&Learned, &Findings))| {
            let is_error = findings
                .validation
                .iter()
                .flat_map(|validation| &validation.models)
                .all(|model| model.held_out.rmse.is_none_or(|rmse| rmse >= 0.0));
            learned.fits(&self.data.sample(at))
                && findings.recipes <= self.data.rows.len()
                && is_error
        };
        self.data.fault().or_else(|| {
            let is_paired = self.learned.len() == responses && self.findings.len() == responses;
            (!(is_paired
                && self
                    .learned
                    .iter()
                    .zip(&self.findings)
                    .enumerate()
                    .all(is_whole)))
            .then_some("a model's shape does not match its weights or its factors")
        })
    }
}

/// Names a number that no fit can have given, and with which the arithmetic would overflow.
fn absurd_number(file: &Value) -> Option<String> {
    let mut parts = file.as_object()?.iter();
    parts.find_map(|(name, part)| match name.as_str() {
        "learned" => number_beyond(LARGEST_WEIGHT, name, part),
        _ => number_beyond(LARGEST_AMOUNT, name, part),
    })
}

fn number_beyond(largest: f64, name: &str, value: &Value) -> Option<String> {
    let largest = match name {
        // Limits are the user's to choose, and a score has no lower end.
        "bounds" | "limits" | "r2" => return None,
        "centre" | "half" | "value" | "rmse" => LARGEST_AMOUNT,
        // Degrees of freedom, for which the search for a quantile must end.
        "recipes" | "held_out_recipes" if value.is_number() => limits::RUNS as f64,
        _ => largest,
    };
    match value {
        Value::Object(fields) => fields
            .iter()
            .find_map(|(name, field)| number_beyond(largest, name, field)),
        Value::Array(items) => items
            .iter()
            .find_map(|item| number_beyond(largest, name, item)),
        _ => {
            let number = value.as_f64()?;
            // Values are divided by a scale's half.
            let is_tiny_divisor = name == "half" && number != 0.0 && number < 1.0 / largest;
            (number.abs() > largest || is_tiny_divisor)
                .then(|| format!("no fit gives the number {number:e} in \"{name}\""))
        }
    }
}
