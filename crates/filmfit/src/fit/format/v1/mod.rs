//! Format 1, which filmfit 0.1 wrote.
//!
//! The types here, in `data`, `findings` and `learned` are frozen: their fields, in this order, are the
//! file. Format 2 still uses most of them.

pub(super) mod data;
pub(super) mod findings;
pub(super) mod learned;

use serde::{Deserialize, Serialize};

/// Everything after the heading.
#[derive(Serialize, Deserialize)]
pub(super) struct Body {
    pub product_version: String,
    pub settings: Settings,
    pub data: data::Data,
    pub findings: Vec<findings::Findings>,
    pub learned: Vec<learned::Learned>,
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    pub model: Kind,
    pub validate: bool,
    pub compare_all: bool,
    pub seed: u64,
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
pub(super) enum Kind {
    Gp,
    Network,
    Paper,
    Svr,
    Linear,
    Mean,
}
