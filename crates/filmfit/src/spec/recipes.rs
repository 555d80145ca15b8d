//! The options that say which recipes are wanted, and which are allowed.
//!
//! Names and labels may hold `=`, `,`, `+` and `-`, as in `composition=x=0.2`. So the text of a range
//! or a constraint can be divided only once the factors are known, and is kept whole until then.

use super::declare::section;
use super::value::word;
use super::{Amount, Goal, Relation};
use crate::{Error, Result};
use itertools::Itertools;
use std::fmt;
use std::str::FromStr;

section! {
    /// What [`Model::recipe`](crate::Model::recipe) and [`suggest`](crate::suggest) look for.
    /// `suggest` takes its seed from [`FitSettings`](crate::FitSettings).
    pub struct RecipeSettings, under "Goals and allowed recipes" {
        /// "index>=2.0", "thickness=40+-1", "thickness=39..41", "max LIDT" or "min absorption"; several hold together
        goals: Vec<Goal> = Vec::new(), as "GOAL", for [Recipe, Suggest];
        /// How many to give; by default 3 recipes, 1 next run, or enough runs for a first design
        count: Option<usize> = None, as "N", for [Recipe, Suggest];
        /// temperature=300..600:25 or atmosphere=O2,N2; by default what was measured
        ranges: Vec<FactorRange> = Vec::new(), as "NAME=RANGE", for [Recipe, Suggest];
        /// A factor that keeps one value
        fix: Vec<FactorRange> = Vec::new(), as "NAME=VALUE", for [Recipe, Suggest];
        /// A linear constraint, such as "a+b+c<=100"
        require: Vec<Constraint> = Vec::new(), as "CONSTRAINT", for [Recipe, Suggest];
        /// A factor whose setting the whole batch shares, as one furnace load does
        same: Vec<String> = Vec::new(), as "NAME", for [Recipe, Suggest];
        /// The seed of the search for recipes
        seed: u64 = crate::DEFAULT_SEED, as "N", for [Recipe];
    }
}

/// The settings that a factor may take.
#[derive(Clone, Debug, PartialEq)]
pub enum FactorRange {
    /// Numbers from one end to the other.
    Span {
        /// The factor's name.
        factor: String,
        /// The least setting.
        low: f64,
        /// The greatest setting.
        high: f64,
        /// By default, the precision at which the runs were recorded.
        step: Option<f64>,
    },
    /// Only these numbers.
    Numbers {
        /// The factor's name.
        factor: String,
        /// The settings.
        values: Vec<f64>,
    },
    /// Only these labels. One that no run has had is added to the category.
    Labels {
        /// The factor's name.
        factor: String,
        /// The settings.
        labels: Vec<String>,
    },
    /// Text such as `temperature=300..600:25` or `atmosphere=O2,N2`.
    Written(String),
}

impl FromStr for FactorRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::Written(text.to_owned()))
    }
}

impl fmt::Display for FactorRange {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        let number = |value: &f64| Amount::from(*value);
        match self {
            Self::Span {
                factor,
                low,
                high,
                step,
            } => {
                write!(to, "{factor}={}..{}", number(low), number(high))?;
                step.iter()
                    .try_for_each(|step| write!(to, ":{}", number(step)))
            }
            Self::Numbers { factor, values } => {
                write!(to, "{factor}={}", values.iter().map(number).join(","))
            }
            Self::Labels { factor, labels } => write!(to, "{factor}={}", labels.join(",")),
            Self::Written(text) => to.write_str(text),
        }
    }
}

word!(FactorRange, Assignment);

/// A linear restriction on the factors.
#[derive(Clone, Debug, PartialEq)]
pub enum Constraint {
    /// Σ weight · factor, compared with a total.
    Sum {
        /// Each factor's name and weight.
        terms: Vec<(String, f64)>,
        /// How the sum compares with the total.
        relation: Relation,
        /// The other side.
        total: f64,
    },
    /// Text such as `a+b+c<=100` or `2*a-b>=0`.
    Written(String),
}

impl FromStr for Constraint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::Written(text.to_owned()))
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sum {
                terms,
                relation,
                total,
            } => {
                let term = |(name, weight): &(String, f64)| format!("{weight:+}*{name}");
                let sum: String = terms.iter().map(term).collect();
                write!(to, "{}{relation}{total}", sum.trim_start_matches('+'))
            }
            Self::Written(text) => to.write_str(text.trim()),
        }
    }
}

word!(Constraint, Text);
