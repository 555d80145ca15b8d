//! Text that can be read only against a dataset's names and units.

use super::Quantity;
use crate::Result;
use crate::error::{input, require};
use crate::message::Remedy;
use crate::spec::Amount;
use crate::spec::syntax::no_assignment;
pub(crate) use crate::spec::syntax::number;
use crate::table::names;

impl Quantity {
    /// The number of an amount that has this quantity's unit, or none.
    pub(crate) fn value_of(&self, amount: &Amount) -> Result<f64> {
        amount.of(&self.name, self.unit.as_deref())
    }
}

/// A number, which may be followed by the quantity's own unit.
pub(crate) fn amount(text: &str, quantity: &Quantity) -> Result<f64> {
    let amount = text.parse().map_err(|error: crate::Error| {
        error.amended(|message| message.after(format!("{}: ", quantity.name)))
    })?;
    quantity.value_of(&amount)
}

/// Refuses a range that runs backwards, or a step that is not above zero.
pub(crate) fn check_range((low, high): (f64, f64), step: Option<f64>, name: &str) -> Result<()> {
    let [first, last] = [low, high].map(Amount::from);
    require!(
        low <= high,
        Option,
        "the range {first}..{last} of {name} runs backwards"
    );
    let is_step = |step: f64| step > 0.0 && step.is_finite();
    require!(
        step.is_none_or(is_step),
        Option,
        "the step of {name} must be above zero"
    );
    Ok(())
}

/// `300..600` or `300..600:25`: the ends and the step.
pub(crate) fn stepped_range(text: &str, quantity: &Quantity) -> Result<((f64, f64), Option<f64>)> {
    let name = &quantity.name;
    let (ends, step) = match text.split_once(':') {
        Some((ends, step)) => (ends, Some(amount(step, quantity)?)),
        None => (text, None),
    };
    let (low, high) = ends
        .split_once("..")
        .filter(|(low, high)| !low.trim().is_empty() && !high.trim().is_empty())
        .ok_or_else(|| {
            input!(
                Option,
                "the range of {name} needs both ends, as in 300..600:25"
            )
        })?;
    let ends = (amount(low, quantity)?, amount(high, quantity)?);
    check_range(ends, step, name)?;
    Ok((ends, step))
}

/// The place of NAME among the `factors`, and the VALUE, of `NAME=VALUE`. Either may hold `=` itself.
pub(crate) fn assignment<'a>(
    text: &'a str,
    factors: &[&str],
    example: &Remedy,
) -> Result<(usize, &'a str)> {
    let mut signs = text.match_indices('=').map(|(at, _)| at);
    let ends_name = |&at: &usize| !names::matches(factors, &text[..at]).is_empty();
    let at = signs.clone().find(ends_name).or_else(|| signs.next());
    let at = at.ok_or_else(|| no_assignment(text, example.clone()))?;
    let factor = names::find(factors, &text[..at], "factor")?;
    Ok((factor, text[at + 1..].trim()))
}
