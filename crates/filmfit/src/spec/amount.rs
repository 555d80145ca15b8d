//! A number as it is typed, with or without a unit.

use super::syntax::number;
use crate::error::input;
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// A number, and the unit that was typed after it. A plain `f64` converts to one without a unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    /// The number.
    pub value: f64,
    /// The unit. It must be the column's own, or `%` where a share is allowed.
    pub unit: Option<String>,
}

impl Amount {
    /// A share of another value, in percent.
    pub fn percent(value: f64) -> Self {
        Self {
            value,
            unit: Some("%".to_owned()),
        }
    }

    pub(crate) fn is_percent(&self) -> bool {
        self.unit.as_deref() == Some("%")
    }

    /// The number, for the column `name` whose unit is `unit`.
    pub(crate) fn of(&self, name: &str, unit: Option<&str>) -> Result<f64> {
        if self.value.is_finite() && self.unit.as_deref().is_none_or(|own| Some(own) == unit) {
            return Ok(self.value);
        }
        let wanted = unit.map(|unit| format!(", in {unit}")).unwrap_or_default();
        Err(input!(
            Option,
            "\"{self}\" is not a number, which {name} needs{wanted}"
        ))
    }
}

impl From<f64> for Amount {
    fn from(value: f64) -> Self {
        Self { value, unit: None }
    }
}

/// How to mend a slip that is often made in a number.
fn hint(text: &str, after_number: &str) -> Option<&'static str> {
    if text.contains(['<', '>', '=']) {
        Some("if these are several, give each on its own")
    } else if after_number.starts_with(',') {
        Some("write it with a decimal point")
    } else if after_number.starts_with(['-', '–']) {
        Some("a range is written 300..600")
    } else {
        None
    }
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let ends = text.char_indices().map(|(at, c)| at + c.len_utf8()).rev();
        let mut readings = ends.filter_map(|end| Some((number(&text[..end])?, text[end..].trim())));
        let longest = readings.next();
        if let Some(hint) = hint(
            text,
            longest.map_or_else(|| text.trim_start_matches(|c| c != ','), |(_, rest)| rest),
        ) {
            return Err(input!(Option, "\"{text}\" is not a number; {hint}"));
        }
        let (value, unit) = longest.ok_or_else(|| input!(Option, "\"{text}\" is not a number"))?;
        Ok(Self {
            value,
            unit: (!unit.is_empty()).then(|| unit.to_owned()),
        })
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        // Debug writes the shortest digits that read back the same, with an exponent where they are many.
        let number = format!("{:?}", self.value);
        to.write_str(number.strip_suffix(".0").unwrap_or(&number))?;
        match self.unit.as_deref() {
            None => Ok(()),
            Some("%") => write!(to, "%"),
            Some(unit) => write!(to, " {unit}"),
        }
    }
}
