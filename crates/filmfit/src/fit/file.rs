//! The model file: versioned JSON, described in docs/model-file.md.

use super::{Findings, Model};
use crate::error::{input, require};
use crate::model::Learned;
use crate::{Destination, Result, files};
use serde::{Deserialize, Serialize};
use std::path::Path;

const FORMAT: &str = "filmfit-model";
const FORMAT_VERSION: u64 = 1;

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
