//! The options of a model.

use super::declare::section;
use super::value::word;
use crate::error::input;
use crate::numbers::listing;
use crate::{Error, Result};
use serde::Serialize;
use std::fmt;
use std::str::FromStr;

section! {
    /// The model of [`fit`](crate::fit()) and of [`suggest`](crate::suggest).
    pub struct FitSettings, under "Model" {
        /// The kind of model
        model: Kind = Kind::default(), as "KIND", for [Fit, Suggest];
        /// Hold out recipes to judge the model and compare the kinds
        validate: bool = true, as "", for [Fit, Suggest];
        /// Compare all five kinds above 300 recipes too
        compare_all: bool = false, as "", for [Fit];
        /// The seed of every random choice
        seed: u64 = crate::DEFAULT_SEED, as "N", for [Fit, Suggest];
    }
}

/// A kind of model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Gaussian processes, among them the infinitely wide three-layer network, averaged over their hyperparameters.
    #[default]
    Gp,
    /// An ensemble of three-layer networks with Bayesian regularisation.
    Network,
    /// The paper's three-layer network, with its search over widths.
    Paper,
    /// Support vector regression, tuned.
    Svr,
    /// Least squares.
    Linear,
    /// The mean of the runs, which the others must beat.
    Mean,
}

impl Kind {
    /// The kinds that a user may choose.
    pub const ALL: [Self; 5] = [
        Self::Gp,
        Self::Network,
        Self::Paper,
        Self::Svr,
        Self::Linear,
    ];

    /// Its name in every front end.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gp => "gp",
            Self::Network => "network",
            Self::Paper => "paper",
            Self::Svr => "svr",
            Self::Linear => "linear",
            Self::Mean => "mean",
        }
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|kind| kind.name() == name);
        known.ok_or_else(|| {
            input!(
                Option,
                "there is no model \"{name}\"; the kinds are {}",
                listing(Self::ALL.map(Self::name))
            )
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str(self.name())
    }
}

word!(Kind, Text, ["gp", "network", "paper", "svr", "linear"]);
