//! Goals: `index>=2.0`, `thickness=40+-1`, `max LIDT`.

use super::Amount;
use super::syntax::{Comparison, Relation, comparisons, underlined, with_hint_for_several};
use super::value::word;
use crate::error::input;
use crate::table::{is_unit, names, without_unit};
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// What is wanted of a response.
#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    /// As much as can be.
    Max,
    /// As little as can be.
    Min,
    /// This much or more.
    AtLeast(Amount),
    /// This much or less.
    AtMost(Amount),
    /// From the first to the second.
    Between(Amount, Amount),
    /// This label of an outcome.
    Label(String),
    /// Close to a value.
    Near {
        /// The value.
        target: Amount,
        /// How far off is close enough: in the response's unit, or in percent of the target.
        tolerance: Amount,
    },
}

/// What is wanted of one response. It can be built, or parsed from text such as `index>=2.0`,
/// `thickness=40+-1`, `thickness=39..41`, `tape=pass` or `max LIDT`.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    response: String,
    want: Want,
    /// Results name a goal as it was typed.
    text: String,
}

impl Goal {
    /// A goal for the response of that name.
    pub fn new(response: &str, want: Want) -> Self {
        let text = match &want {
            Want::Max => format!("max {response}"),
            Want::Min => format!("min {response}"),
            Want::AtLeast(limit) => format!("{response}>={limit}"),
            Want::AtMost(limit) => format!("{response}<={limit}"),
            Want::Between(low, high) => format!("{response}={low}..{high}"),
            Want::Label(label) => format!("{response}={label}"),
            Want::Near { target, tolerance } => format!("{response}={target}+-{tolerance}"),
        };
        Self {
            response: response.to_owned(),
            want,
            text,
        }
    }

    /// The goal that the response lies within `tolerance` of `target`.
    pub fn near(response: &str, target: f64, tolerance: f64) -> Self {
        let want = Want::Near {
            target: target.into(),
            tolerance: tolerance.into(),
        };
        Self::new(response, want)
    }

    /// The response's name, as it was given.
    pub fn response(&self) -> &str {
        &self.response
    }

    /// What is wanted of it.
    pub fn want(&self) -> &Want {
        &self.want
    }

    /// The same goal, unless its text names one of the `known` responses only when read the other
    /// way: `max R>90` is a limit on "max R", or else the maximum of "R>90".
    pub(crate) fn among(&self, known: &[&str]) -> Self {
        let is_known = |name: &str| !names::matches(known, name).is_empty();
        match extreme(&self.text) {
            Some((name, want)) if !is_known(&self.response) && is_known(name) => Self {
                response: name.trim().to_owned(),
                want,
                text: self.text.clone(),
            },
            _ => self.clone(),
        }
    }

    /// The error, pointing at this goal's numbers.
    pub(crate) fn fault_in_numbers(&self, error: Error) -> Error {
        let last = comparisons(&self.text).last();
        let numbers = last.map_or(self.text.as_str(), |comparison| comparison.right);
        fault(error, &self.text, numbers, &self.response)
    }

    /// The error of a search for the response among the `known` names.
    pub(crate) fn unknown(&self, error: Error, known: &[&str]) -> Error {
        let error = with_hint_for_several(error, &self.response);
        let is_named = |name: &&&str| self.text.contains(without_unit(name));
        let likely = known.iter().find(is_named).or(known.last());
        let name = self.text.matches(&self.response).next().unwrap_or_default();
        fault(error, &self.text, name, likely.unwrap_or(&""))
    }
}

/// The error over the goal's `text`, with correct goals for the response `name`.
fn fault(error: Error, text: &str, part: &str, name: &str) -> Error {
    let name = match without_unit(name.trim()) {
        "" => "NAME",
        name => name,
    };
    let examples =
        format!("\"{name}>=2.0\", \"{name}=40+-1\", \"{name}=39..41\" or \"max {name}\"");
    error.amended(|message| underlined(message, text, part).then(examples))
}

/// The name and the want of `max NAME` or `min NAME`.
fn extreme(text: &str) -> Option<(&str, Want)> {
    let (word, name) = text.split_once([' ', ':'])?;
    match word.to_lowercase().as_str() {
        "max" | "maximum" | "maximise" | "maximize" => Some((name, Want::Max)),
        "min" | "minimum" | "minimise" | "minimize" => Some((name, Want::Min)),
        _ => None,
    }
}

fn limits(text: &str, comparison: Comparison) -> Result<Want> {
    let Comparison { left, right, .. } = comparison;
    let amount = |part: &str| part.parse().map_err(|error| fault(error, text, part, left));
    let around = ["+-", "±", "+/-"]
        .iter()
        .find_map(|sign| right.split_once(sign));
    Ok(
        match (comparison.relation, around, right.split_once("..")) {
            (Relation::AtLeast, ..) => Want::AtLeast(amount(right)?),
            (Relation::AtMost, ..) => Want::AtMost(amount(right)?),
            (_, Some((target, tolerance)), _) => Want::Near {
                target: amount(target)?,
                tolerance: amount(tolerance)?,
            },
            (_, _, Some((low, high))) => Want::Between(amount(low)?, amount(high)?),
            _ if right.trim().is_empty() => {
                return Err(fault(
                    input!(Option, "a value is missing"),
                    text,
                    right,
                    left,
                ));
            }
            _ => Want::Label(right.trim().to_owned()),
        },
    )
}

/// Whether what follows the sign is no limit but the rest of a name, as in `max Ra (λ<5 µm)`.
fn is_inside_name(comparison: Comparison) -> bool {
    let count = |marks: [char; 2]| comparison.left.matches(marks).count();
    let is_bracketed = count(['(', '[']) > count([')', ']']);
    let is_limit = |amount: Amount| amount.unit.as_deref().is_none_or(is_unit);
    let has_two_ends = ["+-", "±", "+/-", ".."]
        .iter()
        .any(|sign| comparison.right.contains(sign));
    let is_single_limit =
        comparison.relation != Relation::Equal && comparison.right.parse().is_ok_and(is_limit);
    is_bracketed || !(has_two_ends || is_single_limit)
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        // A name may hold signs and a number cannot, so the last sign divides them.
        let comparison = comparisons(text).last();
        let extreme = extreme(text).filter(|_| comparison.is_none_or(is_inside_name));
        let (response, want) = match (extreme, comparison) {
            (Some(extreme), _) => extreme,
            (None, Some(comparison)) => (comparison.left, limits(text, comparison)?),
            (None, None) => {
                let error = input!(
                    Option,
                    "a goal needs >=, <= or =, or starts with max or min"
                );
                return Err(fault(error, text, text, ""));
            }
        };
        Ok(Self {
            response: response.trim().to_owned(),
            want,
            text: text.to_owned(),
        })
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str(&self.text)
    }
}

word!(Goal, Text);
