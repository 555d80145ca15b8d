//! Format 1, which filmfit 0.1 and 0.2 write.
//!
//! The types here, in `data`, `findings` and `learned` are frozen: their fields, in this order, are the
//! file. `saving` and `opening` convert from and to the working types, and change when those do.
//! `learned` has its own conversions, below its types.

mod checks;
mod data;
mod findings;
mod learned;
mod opening;
mod saving;

use super::Damage;
use serde::{Deserialize, Serialize};

/// Everything after the heading.
#[derive(Serialize, Deserialize)]
pub(super) struct Body {
    product_version: String,
    settings: Settings,
    data: data::Data,
    findings: Vec<findings::Findings>,
    learned: Vec<learned::Learned>,
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    model: Kind,
    validate: bool,
    compare_all: bool,
    seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            model: Kind::Gp,
            validate: true,
            compare_all: false,
            seed: 1,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Gp,
    Network,
    Paper,
    Svr,
    Linear,
    Mean,
}

/// Reads a file whose numbers are of a sane size, and whose runs, factors and responses agree.
pub(super) fn read(bytes: &[u8]) -> Result<Body, Damage> {
    let body: Body = serde_json::from_slice(bytes)?;
    checks::check_numbers(&serde_json::from_slice(bytes)?)?;
    checks::check_data(&body.data)?;
    Ok(body)
}

/// Working values as the file has them.
fn freeze<'a, Working, Frozen: From<&'a Working>>(items: &'a [Working]) -> Vec<Frozen> {
    items.iter().map(Frozen::from).collect()
}

/// The file's values as working ones.
fn thaw<Frozen, Working: From<Frozen>>(items: Vec<Frozen>) -> Vec<Working> {
    items.into_iter().map(Working::from).collect()
}
