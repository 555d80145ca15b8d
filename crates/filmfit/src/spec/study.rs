//! The options of the paper's procedure.

use super::declare::section;
use super::value::word;
use crate::error::input;
use crate::{Error, Result};
use filmfit_lanes::network::{self, MAX_DEPTH};
use serde::Serialize;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

section! {
    /// The settings of [`study`](crate::study()). The defaults are the paper's.
    #[derive(Serialize)]
    pub struct StudySettings, under "Splits" {
        {
            /// The networks to try.
            search: SearchSettings
        }
        /// Runs to hold out: a number of them at random, loo for each in turn, or none
        validation: HoldOut = HoldOut::Share, as "N|loo|none", for [Study];
        /// Hold out equally many runs of each label in this column
        stratify: Option<String> = None, as "NAME", for [Study];
        /// A column that says training or validation
        split_column: Option<String> = None, as "NAME", for [Study];
        /// Splits to run, the reported one included; by default 30, and fewer above 30 runs
        repeats: Option<usize> = None, as "N", for [Study];
        /// More columns for the matrix of correlations
        correlate: Vec<String> = Vec::new(), as "NAME", for [Study];
        /// The seed of the splits and the starting weights
        seed: u64 = crate::DEFAULT_SEED, as "N", for [Study];
    }
}

section! {
    /// How networks are searched and trained. The defaults are the paper's.
    #[derive(Serialize)]
    pub struct SearchSettings, under "Searching and training" {
        /// Numbers of hidden layers
        depths: RangeInclusive<usize> = 1..=MAX_DEPTH, as "1..4", for [Study];
        /// Try every shape with these widths, in place of the paper's rule
        widths: Option<RangeInclusive<usize>> = None, as "3..12", for [Study];
        /// Deeper shapes total the best single width, or are capped by it; by default cap up to 5, else total
        width_rule: Option<WidthRule> = None, as "RULE", for [Study];
        /// Starts for each shape
        restarts: usize = 1, as "N", for [Study];
        /// The most epochs for each network
        epochs: u32 = network::Settings::default().epochs, as "N", for [Study];
        /// Stop at this mean squared error, in units scaled from -1 to 1
        loss_goal: f64 = network::Settings::default().loss_goal, as "MSE", for [Study];
        /// Stop after this many epochs without a gain of 1 %; 0 never does
        patience: u32 = network::Settings::default().patience, as "N", for [Study];
    }
}

/// Which runs are held out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HoldOut {
    /// A random 30 %.
    #[default]
    Share,
    /// This many, at random.
    Runs(usize),
    /// Each in turn.
    LeaveOneOut,
    /// None.
    None,
}

impl FromStr for HoldOut {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "30%" => Ok(Self::Share),
            "loo" => Ok(Self::LeaveOneOut),
            "none" | "0" => Ok(Self::None),
            _ => text.parse().map(Self::Runs).map_err(|_| {
                input!(
                    Option,
                    "validation is a number of runs, loo or none, not \"{text}\""
                )
            }),
        }
    }
}

impl fmt::Display for HoldOut {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Share => write!(to, "30%"),
            Self::Runs(count) => write!(to, "{count}"),
            Self::LeaveOneOut => write!(to, "loo"),
            Self::None => write!(to, "none"),
        }
    }
}

word!(HoldOut, Text);

/// How the best single width L sets the shapes of deeper networks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WidthRule {
    /// Every shape whose units total L.
    Total,
    /// Every shape with at most L units a layer.
    Cap,
}

impl FromStr for WidthRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "total" => Ok(Self::Total),
            "cap" => Ok(Self::Cap),
            _ => Err(input!(
                Option,
                "the width rule is total or cap, not \"{text}\""
            )),
        }
    }
}

impl fmt::Display for WidthRule {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str(match self {
            Self::Total => "total",
            Self::Cap => "cap",
        })
    }
}

word!(WidthRule, Text, ["total", "cap"]);
