//! Names and units, factors, and the bounds of a response.

use super::syntax;
use crate::Result;
use crate::error::input;
use crate::numbers::plain;
use crate::table::{Values, names, without_unit};
use itertools::Itertools;
use serde::Serialize;

/// A column's name and unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Quantity {
    /// As the table spells it.
    pub name: String,
    /// Its unit, where the table gives one.
    pub unit: Option<String>,
}

impl Quantity {
    /// The name without a unit.
    pub fn bare(&self) -> &str {
        self.unit
            .as_ref()
            .map_or(&self.name, |_| without_unit(&self.name))
    }

    /// The name with its unit, for an axis or a header.
    pub fn label(&self) -> String {
        names::with_unit(&self.name, self.unit.as_deref())
    }

    /// The name, a word such as "predicted", and the unit.
    pub fn qualified(&self, word: &str) -> String {
        names::with_unit(&format!("{} {word}", self.bare()), self.unit.as_deref())
    }

    /// A number's text, followed by the unit.
    pub fn amount(&self, number: impl std::fmt::Display) -> String {
        self.unit
            .as_ref()
            .map_or_else(|| number.to_string(), |unit| format!("{number} {unit}"))
    }
}

/// A setting of the process.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Factor {
    /// Its name and unit.
    #[serde(flatten)]
    pub quantity: Quantity,
    /// A category's labels, in order of first appearance; `None` for a number.
    pub levels: Option<Vec<String>>,
}

impl Factor {
    /// A recipe's value as text: the number, or the label with that code. Empty where it does not apply.
    pub fn show(&self, value: f64) -> String {
        match &self.levels {
            _ if value.is_nan() => String::new(),
            Some(levels) => levels[value as usize].clone(),
            None => plain(value),
        }
    }

    pub(super) fn can_be(&self, value: f64) -> bool {
        self.levels.as_ref().is_none_or(|levels| {
            value.is_nan() || (value.fract() == 0.0 && (0.0..levels.len() as f64).contains(&value))
        })
    }

    /// Values of this factor as a column of results.
    pub fn column(&self, values: impl Iterator<Item = f64>) -> Values {
        if self.levels.is_some() {
            Values::Texts(values.map(|code| self.show(code)).collect())
        } else {
            Values::Numbers(values.collect())
        }
    }

    /// The code of a label, which may be another spelling of the same letters or number.
    pub(crate) fn code(&self, label: &str) -> Option<f64> {
        place_of(label, self.levels.as_deref()?).map(|code| code as f64)
    }

    /// A typed number or label as a recipe's value.
    pub(crate) fn parse(&self, text: &str) -> Result<f64> {
        let name = &self.quantity.name;
        let text = text.trim();
        match &self.levels {
            Some(levels) => self.code(text).ok_or_else(|| {
                input!(
                    Name,
                    "\"{text}\" is not a known level of {name}; the known ones are {}",
                    levels.join(", ")
                )
            }),
            None => syntax::amount(text, &self.quantity),
        }
    }

    /// The values between the commas of a list. A label may hold commas itself if it is known, or in quotes.
    pub(crate) fn split_list(&self, text: &str) -> Vec<String> {
        let in_quotes = text.split('"').skip(1).step_by(2);
        let quoted = in_quotes.map(|label| format!("\"{label}\"")).collect_vec();
        let whole = self.levels.iter().flatten().chain(&quoted);
        let list = [text.to_owned()];
        let parts = names::split_lists(&whole.map(String::as_str).collect_vec(), &list);
        let unquoted = |part: &str| {
            let is_quoted = quoted.iter().any(|label| label == part) && self.code(part).is_none();
            if is_quoted {
                part.trim_matches('"')
            } else {
                part
            }
            .to_owned()
        };
        parts.into_iter().map(unquoted).collect()
    }

    /// Typed values between commas.
    pub(crate) fn parse_list(&self, text: &str) -> Result<Vec<f64>> {
        self.split_list(text)
            .iter()
            .map(|part| self.parse(part))
            .collect()
    }

    /// Typed values, of which a label may be a new one.
    pub(crate) fn parse_adding(&mut self, values: &[String]) -> Result<Vec<f64>> {
        let parse = |value: &String| {
            self.add_level(value.trim())?;
            self.parse(value)
        };
        values.iter().map(parse).collect()
    }

    /// Adds a label to a category, unless it has it, or has it in another case.
    pub(crate) fn add_level(&mut self, label: &str) -> Result<()> {
        let is_known = self.code(label).is_some();
        let Some(levels) = self.levels.as_mut().filter(|_| !is_known) else {
            return Ok(());
        };
        if let Some(twin) = levels
            .iter()
            .find(|level| names::is_respelling(level, label))
        {
            return Err(input!(
                Name,
                "\"{label}\" is not a level of {}; did you mean \"{twin}\"?",
                self.quantity.name
            ));
        }
        crate::error::require!(
            levels.len() < crate::limits::LEVELS,
            Size,
            "{} has more levels than the limit of {}",
            self.quantity.name,
            crate::limits::LEVELS
        );
        levels.push(label.to_owned());
        Ok(())
    }
}

/// The place among `levels` of a label, or of another spelling of the same letters or number.
pub(super) fn place_of(label: &str, levels: &[String]) -> Option<usize> {
    let same_number = |level: &String| {
        syntax::number(level).is_some_and(|level| syntax::number(label) == Some(level))
    };
    let position = |is_match: &dyn Fn(&String) -> bool| levels.iter().position(is_match);
    position(&|level| level == label)
        .or_else(|| position(&|level| names::is_same_label(level, label)))
        .or_else(|| position(&same_number))
}

/// The least and greatest value that a quantity can take. Either may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Bounds {
    /// The least value.
    pub lower: Option<f64>,
    /// The greatest value.
    pub upper: Option<f64>,
}

impl Bounds {
    /// The nearest value inside the bounds.
    pub fn hold(&self, value: f64) -> f64 {
        match (self.lower, self.upper) {
            (Some(lower), _) if value < lower => lower,
            (_, Some(upper)) if value > upper => upper,
            _ => value,
        }
    }
}
