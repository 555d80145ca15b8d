//! The model file: versioned JSON, described in docs/model-file.md.
//!
//! Each version of the format has a module of frozen types, so a change to a working type cannot
//! change the file. Only the newest version converts to and from the working types. An older one
//! is migrated to the next, in [`read_version`].

mod checks;
mod opening;
mod saving;
mod v1;
mod v2;

use super::Model;
use crate::error::{input, message, require};
use crate::spec::Task;
use crate::{Destination, Error, Message, Result, files};
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::path::Path;

const FORMAT: &str = "filmfit-model";
/// The version that is written.
const FORMAT_VERSION: u64 = 2;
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
    body: v2::Body,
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
            body: v2::Body::from(self),
        };
        serde_json::to_vec(&file).expect("a model has only text keys")
    }

    /// Reads a model file's bytes. `name` is for messages.
    pub fn from_json(name: &str, bytes: &[u8]) -> Result<Self> {
        let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        let heading = read_heading(name, bytes)?;
        let body = read_version(name, &heading, bytes)?;
        open(body, bytes).map_err(|damage| damaged(name, damage))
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
fn read_version(name: &str, heading: &Heading, bytes: &[u8]) -> Result<v2::Body> {
    let damage = |error: serde_json::Error| damaged(name, error);
    match heading.format_version {
        1 => Ok(serde_json::from_slice::<v1::Body>(bytes)
            .map_err(damage)?
            .into()),
        2 => serde_json::from_slice(bytes).map_err(damage),
        _ => Err(input!(
            File,
            "{name} has format version {}, and filmfit {} reads up to version {FORMAT_VERSION}; use a newer filmfit",
            heading.format_version,
            crate::VERSION
        )),
    }
}

/// The model of a file whose numbers are of a sane size, and whose parts belong together.
fn open(body: v2::Body, bytes: &[u8]) -> std::result::Result<Model, Damage> {
    checks::check_numbers(&serde_json::from_slice(bytes)?)?;
    checks::check_data(&body.data)?;
    let mut model = Model::from(body);
    checks::check_models(&model)?;
    opening::complete_findings(&mut model);
    Ok(model)
}

/// Working values as the file has them.
fn freeze<'a, Working, Frozen: From<&'a Working>>(items: &'a [Working]) -> Vec<Frozen> {
    items.iter().map(Frozen::from).collect()
}

/// The file's values as working ones.
fn thaw<Frozen, Working: From<Frozen>>(items: Vec<Frozen>) -> Vec<Working> {
    items.into_iter().map(Working::from).collect()
}

fn damaged(name: &str, damage: impl Into<Damage>) -> Error {
    let Damage(cause) = damage.into();
    input!(File, "{name} is a damaged model file: {cause}")
}
