//! Goals as they are typed: `index>=2.0`, `thickness=40+-1`, `max LIDT`.

use crate::dataset::{Bounds, Dataset, Quantity, Recipes, syntax};
use crate::error::input;
use crate::model::Forecaster;
use crate::numbers::tidy;
use crate::table::names;
use crate::{Error, Result};
use serde::Serialize;

/// What is wanted of a response.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// As much as can be.
    Max,
    /// As little as can be.
    Min,
    /// A value within these limits.
    Within(Bounds),
}

/// One response's aim.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Goal {
    /// As it was typed.
    pub text: String,
    /// The response's place.
    pub response: usize,
    /// What is wanted.
    pub aim: Aim,
}

/// How two sides compare.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    AtLeast,
    AtMost,
    Equal,
}

/// The text on either side of each sign of comparison, from left to right.
pub(super) fn comparisons(text: &str) -> impl Iterator<Item = (&str, Relation, &str)> + Clone {
    use Relation::{AtLeast, AtMost, Equal};
    let signs = [
        (">=", AtLeast),
        ("=>", AtLeast),
        ("<=", AtMost),
        ("=<", AtMost),
        ("==", Equal),
        ("≥", AtLeast),
        ("≤", AtMost),
        (">", AtLeast),
        ("<", AtMost),
        ("=", Equal),
    ];
    text.char_indices().filter_map(move |(at, _)| {
        signs.iter().find_map(|&(sign, relation)| {
            Some((&text[..at], relation, text[at..].strip_prefix(sign)?))
        })
    })
}

/// An error that underlines `part`, a slice of `text`, and shows a correct form.
pub(super) fn pointing(text: &str, part: &str, fault: &str, example: &str) -> Error {
    let start = (part.trim_start().as_ptr() as usize).saturating_sub(text.as_ptr() as usize);
    let (before, length) = (
        text.get(..start).unwrap_or(text).chars().count(),
        part.trim().chars().count().max(1),
    );
    input!(
        "{fault}\n  {text}\n  {}{}\nA correct one: {example}",
        " ".repeat(before),
        "^".repeat(length)
    )
}

enum Shape<'a> {
    Extreme(Aim),
    Compared(Relation, &'a str),
}

/// The place among `known` of the name in a goal, and the rest of it.
fn split<'a>(text: &'a str, known: &[&str], what: &str) -> Result<(usize, Shape<'a>)> {
    let extreme = text
        .trim_start()
        .split_once([' ', ':'])
        .and_then(|(word, name)| match word.to_lowercase().as_str() {
            "max" | "maximum" | "maximise" | "maximize" => Some((name, Shape::Extreme(Aim::Max))),
            "min" | "minimum" | "minimise" | "minimize" => Some((name, Shape::Extreme(Aim::Min))),
            _ => None,
        });
    let mut readings: Vec<_> = comparisons(text)
        .map(|(name, relation, value)| (name, Shape::Compared(relation, value)))
        .chain(extreme)
        .collect();
    let name = known
        .iter()
        .find(|name| text.contains(names::without_unit(name)))
        .or(known.last())
        .map_or("thickness", |name| names::without_unit(name));
    let example = format!("\"{name}>=2.0\", \"{name}=40+-1\", \"{name}=39..41\" or \"max {name}\"");
    if readings.is_empty() {
        return Err(pointing(
            text,
            text,
            "a goal needs >=, <= or =, or starts with max or min",
            &example,
        ));
    }
    let (name, shape) = readings.swap_remove(
        readings
            .iter()
            .position(|(name, _)| !names::matches(known, name).is_empty())
            .unwrap_or(0),
    );
    let at = names::find(known, name.trim(), what)
        .map_err(|error| pointing(text, name, &error.to_string(), &example))?;
    Ok((at, shape))
}

/// The place among a table's columns of the one that a goal names.
pub(super) fn column_of(text: &str, columns: &[&str]) -> Result<usize> {
    split(text, columns, "column").map(|(at, _)| at)
}

/// The name in a goal, where there is no table to look it up in.
pub(super) fn typed_name(text: &str) -> &str {
    comparisons(text)
        .next()
        .map(|(name, ..)| name)
        .or_else(|| Some(text.trim().split_once([' ', ':'])?.1))
        .unwrap_or(text)
        .trim()
}

fn limits(text: &str, relation: Relation, value: &str, quantity: &Quantity) -> Result<Bounds> {
    let name = quantity.bare();
    let example = if relation == Relation::Equal {
        format!("\"{name}=40+-1\" or \"{name}=39..41\"")
    } else {
        format!("\"{name}>=2.0\" or \"{name}<=2.0\"")
    };
    let number = |part: &str| {
        syntax::amount(part, quantity)
            .map_err(|error| pointing(text, part, &error.to_string(), &example))
    };
    let (lower, upper) = match (
        relation,
        ["+-", "±", "+/-"]
            .iter()
            .find_map(|sign| value.split_once(sign)),
    ) {
        (Relation::AtLeast, _) => (Some(number(value)?), None),
        (Relation::AtMost, _) => (None, Some(number(value)?)),
        (_, Some((centre, margin))) => {
            let (centre, share) = (
                number(centre)?,
                margin
                    .trim()
                    .strip_suffix('%')
                    .filter(|_| quantity.unit.as_deref() != Some("%")),
            );
            let margin =
                number(share.unwrap_or(margin))? * share.map_or(1.0, |_| centre.abs() / 100.0);
            (
                Some(tidy(centre - margin, margin.abs())),
                Some(tidy(centre + margin, margin.abs())),
            )
        }
        _ => match value.split_once("..") {
            Some((lower, upper)) => (Some(number(lower)?), Some(number(upper)?)),
            None => {
                return Err(number(value).err().unwrap_or_else(|| {
                    pointing(text, value, "a target needs a tolerance", &example)
                }));
            }
        },
    };
    match lower.zip(upper) {
        Some((lower, upper)) if lower >= upper => Err(pointing(
            text,
            value,
            "no value lies between these limits",
            &example,
        )),
        _ => Ok(Bounds { lower, upper }),
    }
}

impl Goal {
    /// Reads goals on the responses of `data`. Limits on one response become one goal.
    pub fn parse_all(texts: &[String], data: &Dataset) -> Result<Vec<Self>> {
        let mut goals: Vec<Self> = Vec::new();
        for text in texts {
            let (response, shape) = split(text, &data.response_names(), "response")?;
            let aim = match shape {
                Shape::Extreme(aim) => aim,
                Shape::Compared(relation, value) => Aim::Within(limits(
                    text,
                    relation,
                    value,
                    &data.responses[response].quantity,
                )?),
            };
            let goal = Self {
                text: text.trim().to_owned(),
                response,
                aim,
            };
            let Some(earlier) = goals.iter_mut().find(|other| {
                other.response == response && other.sign().is_some() == goal.sign().is_some()
            }) else {
                goals.push(goal);
                continue;
            };
            let both = format!("{} and {}", earlier.text, goal.text);
            *earlier = match (earlier.aim, aim) {
                (Aim::Within(a), Aim::Within(b)) => {
                    let (lower, upper) = (
                        a.lower.into_iter().chain(b.lower).reduce(f64::max),
                        a.upper.into_iter().chain(b.upper).reduce(f64::min),
                    );
                    crate::error::require!(
                        lower.zip(upper).is_none_or(|(lower, upper)| lower < upper),
                        "no value meets both {both}"
                    );
                    Self {
                        text: both,
                        response,
                        aim: Aim::Within(Bounds { lower, upper }),
                    }
                }
                (a, b) if a == b => goal,
                _ => return Err(input!("the goals {both} contradict each other")),
            };
        }
        Ok(goals)
    }

    /// 1 for a maximum and −1 for a minimum.
    pub(super) fn sign(&self) -> Option<f64> {
        match self.aim {
            Aim::Max => Some(1.0),
            Aim::Min => Some(-1.0),
            Aim::Within(_) => None,
        }
    }

    /// The chance of meeting the limits, for a response that is held within the model's. 1 for a maximum or minimum.
    pub(super) fn chance(&self, model: &Forecaster, recipes: &Recipes) -> Vec<f64> {
        let Aim::Within(wanted) = self.aim else {
            return vec![1.0; recipes.len()];
        };
        let ends = |bounds: Bounds| {
            (
                bounds.lower.unwrap_or(f64::NEG_INFINITY),
                bounds.upper.unwrap_or(f64::INFINITY),
            )
        };
        let ((lower, upper), (floor, ceiling)) = (ends(wanted), ends(model.limits));
        if lower > ceiling || upper < floor {
            return vec![0.0; recipes.len()];
        }
        let chances = model.forecast(recipes).chance_between(
            if lower <= floor {
                f64::NEG_INFINITY
            } else {
                lower
            },
            if upper >= ceiling {
                f64::INFINITY
            } else {
                upper
            },
        );
        chances
            .into_iter()
            .map(|chance| chance.clamp(0.0, 1.0))
            .collect()
    }
}
