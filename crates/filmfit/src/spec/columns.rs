//! The options that give columns their parts.

use super::declare::section;
use super::syntax::no_assignment;
use super::value::word;
use super::{Amount, Task};
use crate::error::input;
use crate::message::Remedy;
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

section! {
    /// Which columns play which part. An entry of a list is a name, or names separated by commas.
    pub struct Selection, under "Columns" {
        /// A setting of the process; give several, or separate names by commas
        factors: Vec<String> = Vec::new(), as "NAME", for [Study, Fit, Suggest];
        /// A measured property; the responses of goals need not be named again
        responses: Vec<String> = Vec::new(), as "NAME", for [Study, Fit, Suggest];
        /// Numbers in this column are labels
        categorical: Vec<String> = Vec::new(), as "NAME", for Task::ALL;
        /// Runs with one value of this column, such as a wafer or a load, share an error; found by default, or none
        group: Option<String> = None, as "NAME", for [Fit, Suggest];
        /// The date or run number along which the process may drift; found by default, or none
        order: Option<String> = None, as "NAME", for [Fit, Suggest];
        /// A response's physical bounds: NAME=0..100, NAME=0.., or NAME=.. for none at all
        bounds: Vec<ResponseBounds> = Vec::new(), as "NAME=LOW..HIGH", for [Fit, Suggest];
        /// Each run's own noise in the default model, where its cell has no ±: LIDT=15% or thickness=0.5
        measurement_error: Vec<MeasurementError> = Vec::new(), as "NAME=SIZE", for [Study, Fit, Suggest];
    }
}

impl Selection {
    /// These factors and responses, and nothing else.
    pub fn new(factors: &[&str], responses: &[&str]) -> Self {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        Self {
            factors: owned(factors),
            responses: owned(responses),
            ..Self::default()
        }
    }
}

/// The values that a response cannot pass. As text they are `coverage=0..100` or `roughness=0..`.
#[derive(Clone, Debug, PartialEq)]
pub struct ResponseBounds {
    /// The response's name.
    pub response: String,
    /// The least value.
    pub lower: Option<Amount>,
    /// The greatest value.
    pub upper: Option<Amount>,
}

impl FromStr for ResponseBounds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let example = || no_assignment(text, Remedy::like("bounds", "coverage=0..100"));
        let (response, ends) = text.rsplit_once('=').ok_or_else(example)?;
        let (lower, upper) = ends
            .split_once("..")
            .ok_or_else(|| input!(Option, "\"{ends}\" is not a range such as 0..100"))?;
        let end = |text: &str| (!text.trim().is_empty()).then(|| text.parse()).transpose();
        Ok(Self {
            response: response.trim().to_owned(),
            lower: end(lower)?,
            upper: end(upper)?,
        })
    }
}

impl fmt::Display for ResponseBounds {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        let end = |end: &Option<Amount>| end.as_ref().map(Amount::to_string).unwrap_or_default();
        write!(
            to,
            "{}={}..{}",
            self.response,
            end(&self.lower),
            end(&self.upper)
        )
    }
}

word!(ResponseBounds, Assignment);

/// The error of a response's runs that have no ± of their own. As text it is `LIDT=15%` or `thickness=0.5`.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasurementError {
    /// The response's name.
    pub response: String,
    /// In the response's unit, or in percent of each value.
    pub size: Amount,
}

impl FromStr for MeasurementError {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let example = || no_assignment(text, Remedy::like("measurement_error", "LIDT=15%"));
        let (response, size) = text.rsplit_once('=').ok_or_else(example)?;
        Ok(Self {
            response: response.trim().to_owned(),
            size: size.parse()?,
        })
    }
}

impl fmt::Display for MeasurementError {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(to, "{}={}", self.response, self.size)
    }
}

word!(MeasurementError, Assignment);
