//! The small pieces that flags are made of: `NAME=VALUE`, numbers and ranges.

use super::{Bounds, Quantity};
use crate::Result;
use crate::error::{input, require};
use crate::table::names;

pub(crate) fn number(text: &str) -> Option<f64> {
    text.trim()
        .replace('−', "-")
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// A number, which may be followed by the quantity's own unit.
pub(crate) fn amount(text: &str, quantity: &Quantity) -> Result<f64> {
    let bare = quantity
        .unit
        .as_deref()
        .and_then(|unit| text.trim().strip_suffix(unit));
    let hint = match &quantity.unit {
        _ if text.contains(['<', '>', '=']) => {
            "; give each goal or limit a flag of its own".to_owned()
        }
        _ if text.contains(',') => "; write it with a decimal point".to_owned(),
        _ if text.trim().get(1..).is_some_and(|rest| rest.contains('-')) => {
            "; a range is written 300..600".to_owned()
        }
        Some(unit) => format!(", in {unit}"),
        None => String::new(),
    };
    number(text).or_else(|| number(bare?)).ok_or_else(|| {
        input!(
            "\"{}\" is not a number, which {} needs{hint}",
            text.trim(),
            quantity.name
        )
    })
}

/// `1..5`, `1..` or `..5`.
pub(crate) fn bounds(text: &str, quantity: &Quantity) -> Result<Bounds> {
    let (lower, upper) = text
        .split_once("..")
        .ok_or_else(|| input!("\"{text}\" is not a range such as 0..100"))?;
    let end = |text: &str| {
        (!text.trim().is_empty())
            .then(|| amount(text, quantity))
            .transpose()
    };
    let bounds = Bounds {
        lower: end(lower)?,
        upper: end(upper)?,
    };
    require!(
        bounds
            .lower
            .zip(bounds.upper)
            .is_none_or(|(lower, upper)| lower <= upper),
        "the range {text} of {} runs backwards",
        quantity.name
    );
    Ok(bounds)
}

/// `300..600` or `300..600:25`: the ends and the step.
pub(crate) fn stepped_range(text: &str, quantity: &Quantity) -> Result<((f64, f64), Option<f64>)> {
    let (ends, step) = text
        .split_once(':')
        .map_or((text, None), |(ends, step)| (ends, Some(step)));
    let (Bounds { lower, upper }, step) = (
        bounds(ends, quantity)?,
        step.map(|step| amount(step, quantity)).transpose()?,
    );
    require!(
        step.is_none_or(|step| step > 0.0),
        "the step of {} must be above zero",
        quantity.name
    );
    Ok((
        lower.zip(upper).ok_or_else(|| {
            input!(
                "the range of {} needs both ends, as in 300..600:25",
                quantity.name
            )
        })?,
        step,
    ))
}

/// The place of NAME among `known`, and the VALUE, of `NAME=VALUE`. Either may hold `=` itself.
pub(crate) fn assignment<'a>(
    text: &'a str,
    known: &[&str],
    what: &str,
    example: &str,
) -> Result<(usize, &'a str)> {
    let mut signs = text.match_indices('=').map(|(at, _)| at);
    let at = signs
        .clone()
        .find(|&at| !names::matches(known, &text[..at]).is_empty())
        .or_else(|| signs.next());
    let at = at.ok_or_else(|| input!("\"{text}\" should look like {example}"))?;
    Ok((
        names::find(known, &text[..at], what)?,
        text[at + 1..].trim(),
    ))
}
