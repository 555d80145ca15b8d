//! The model file: versioned JSON, described in docs/model-file.md.
//!
//! Each version of the format has a module of frozen types, so a change to a working type cannot
//! change the file. Only the newest version converts to and from the working types. An older one
//! is migrated to the next, in [`read_version`].

mod v1;

use super::Model;
use crate::error::{input, message, require};
use crate::spec::Task;
use crate::{Destination, Error, Message, Result, files};
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::path::Path;

const FORMAT: &str = "filmfit-model";
/// The version that is written.
const FORMAT_VERSION: u64 = 1;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The fields that every version starts with.
#[derive(Serialize, Deserialize)]
struct Heading {
    #[serde(default)]
    format: String,
    #[serde(default)]
    format_version: u64,
}

#[derive(Serialize)]
struct File {
    #[serde(flatten)]
    heading: Heading,
    #[serde(flatten)]
    body: v1::Body,
}

/// Why a file cannot be one that filmfit wrote.
struct Damage(String);

impl<Cause: Display> From<Cause> for Damage {
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

impl Model {
    /// The model file's bytes.
    pub fn to_json(&self) -> Vec<u8> {
        let file = File {
            heading: Heading {
                format: FORMAT.to_owned(),
                format_version: FORMAT_VERSION,
            },
            body: v1::Body::from(self),
        };
        serde_json::to_vec(&file).expect("a model has only text keys")
    }

    /// Reads a model file's bytes. `name` is for messages.
    pub fn from_json(name: &str, bytes: &[u8]) -> Result<Self> {
        let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        let heading = read_heading(name, bytes)?;
        let body = read_version(name, &heading, bytes)?;
        let model = Self::from(body);
        check_models(&model).map_err(|damage| damaged(name, damage))?;
        Ok(model)
    }

    /// Opens a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_json(&path.display().to_string(), &files::read(path)?)
    }

    /// Saves the model file whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Destination::chosen(path.as_ref(), &[])?.save(&self.to_json())
    }
}

fn read_heading(name: &str, bytes: &[u8]) -> Result<Heading> {
    require!(
        bytes.trim_ascii_start().starts_with(b"{"),
        not_a_model(name)
    );
    let heading: Heading = serde_json::from_slice(bytes).map_err(|error| damaged(name, error))?;
    require!(heading.format == FORMAT, not_a_model(name));
    Ok(heading)
}

fn not_a_model(name: &str) -> Message {
    message!(File, "{name} is not a filmfit model file; ")
        .task(Task::Fit)
        .then(" makes one from a table")
        .at(|place| place.file = Some(name.to_owned()))
}

/// Reads a file of any version as the newest. A new version adds an arm here, and the arm of each
/// older version then ends in its migration.
fn read_version(name: &str, heading: &Heading, bytes: &[u8]) -> Result<v1::Body> {
    match heading.format_version {
        1 => v1::read(bytes).map_err(|damage| damaged(name, damage)),
        _ => Err(input!(
            File,
            "{name} has format version {}, and filmfit {} reads version {FORMAT_VERSION}; use a newer filmfit",
            heading.format_version,
            crate::VERSION
        )),
    }
}

/// Each response must have findings, and a model with the parts that its runs call for.
fn check_models(model: &Model) -> std::result::Result<(), Damage> {
    let responses = model.data.responses.len();
    let is_valid = |response: usize| {
        let findings = &model.findings[response];
        let mut comparisons = findings.validation.iter().flat_map(|all| &all.models);
        model.learned[response].is_valid(&model.data.sample(response))
            && findings.recipes <= model.data.rows.len()
            && comparisons.all(|kind| kind.held_out.rmse.is_none_or(|rmse| rmse >= 0.0))
    };
    let is_paired = model.learned.len() == responses && model.findings.len() == responses;
    if is_paired && (0..responses).all(is_valid) {
        Ok(())
    } else {
        Err("a model's shape does not match its weights or its factors".into())
    }
}

fn damaged(name: &str, damage: impl Into<Damage>) -> Error {
    let Damage(cause) = damage.into();
    input!(File, "{name} is a damaged model file: {cause}")
}
