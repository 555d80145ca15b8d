//! The settings that one factor may take.

use crate::Result;
use crate::dataset::{Dataset, Factor, syntax};
use crate::error::require;
use crate::numbers::{range, tidy};
use itertools::Itertools;

#[derive(Clone, Debug)]
pub(super) enum Dial {
    /// A category's codes, or numbers in rising order.
    Listed(Vec<f64>),
    /// low + step · i. `power` is the power of ten that makes each of them a whole number.
    Stepped {
        low: f64,
        step: f64,
        count: usize,
        power: Option<f64>,
    },
}

/// The coarsest of 1, 0.1, 0.01 … of which all the values are multiples, down to a ten-thousandth of their span.
fn precision(values: impl Iterator<Item = f64> + Clone, span: f64) -> f64 {
    let finest = span.log10().floor() as i32 - 3;
    let divides = |step: &f64| {
        values
            .clone()
            .all(|value| value.is_nan() || ((value / step).round() - value / step).abs() < 1e-4)
    };
    let power = |exponent: i32| format!("1e{exponent}").parse().unwrap_or(1.0);
    (finest..=0.min(finest + 3))
        .rev()
        .map(power)
        .find(divides)
        .unwrap_or(power(finest))
}

impl Dial {
    fn stepped((low, high): (f64, f64), step: f64) -> Self {
        let count = (((high - low) / step + 1e-6).floor().min(1e12) + 1.0) as usize;
        let is_whole = |value: f64| {
            (value.round() - value).abs() < 1e-13 * value.abs().max(1.0) && value.abs() < 1e14
        };
        Self::Stepped {
            low,
            step,
            count,
            power: (0..=22)
                .map(|decimals| 10_f64.powi(decimals))
                .find(|power| {
                    step * power > 0.5 && is_whole(low * power) && is_whole(step * power)
                }),
        }
    }

    /// What was run, at the precision it was recorded, and no control.
    pub fn measured(data: &Dataset, factor: usize) -> Self {
        let values = data
            .recipes
            .iter()
            .filter(|recipe| !data.is_control(recipe))
            .map(|recipe| recipe[factor])
            .filter(|value| !value.is_nan());
        let (low, high) = range(values.clone());
        if data.factors[factor].levels.is_some() || low >= high {
            return Self::Listed(values.sorted_by(f64::total_cmp).dedup().collect());
        }
        let step = precision(values, high - low);
        Self::stepped((tidy((low / step - 1e-6).ceil() * step, step), high), step)
    }

    /// `300..600:25`, `300..600`, or a list. A label that is new is added to the factor.
    pub fn typed(factor: &mut Factor, measured: &[f64], text: &str) -> Result<Self> {
        if factor.levels.is_some() || !text.contains("..") {
            let values = factor
                .parse_list_adding(text)?
                .into_iter()
                .sorted_by(f64::total_cmp)
                .dedup()
                .collect_vec();
            require!(
                !values.is_empty(),
                "{} was given no value",
                factor.quantity.name
            );
            return Ok(Self::Listed(values));
        }
        let (ends @ (low, high), step) = syntax::stepped_range(text, &factor.quantity)?;
        require!(
            (high - low).is_finite() && low.abs().max(high.abs()) < 1e100,
            "the range of {} is too wide",
            factor.quantity.name
        );
        if low == high {
            return Ok(Self::Listed(vec![low]));
        }
        let recorded = || {
            precision(measured.iter().copied().chain([low, high]), high - low).min(precision(
                [(high - low) / 20.0]
                    .into_iter()
                    .map(|step| 10_f64.powf(step.log10().floor())),
                high - low,
            ))
        };
        Ok(Self::stepped(ends, step.unwrap_or_else(recorded)))
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Listed(values) => values.len(),
            Self::Stepped { count, .. } => *count,
        }
    }

    pub fn value(&self, index: usize) -> f64 {
        match *self {
            Self::Listed(ref values) => values[index],
            Self::Stepped {
                low,
                step,
                power: Some(power),
                ..
            } => ((low * power).round() + (step * power).round() * index as f64) / power + 0.0,
            Self::Stepped { low, step, .. } => tidy(low + step * index as f64, step),
        }
    }

    /// The index of the nearest setting.
    pub fn index(&self, value: f64) -> usize {
        match self {
            Self::Listed(values) => values
                .iter()
                .map(|other| (other - value).abs())
                .position_min_by(f64::total_cmp)
                .unwrap_or(0),
            Self::Stepped {
                low, step, count, ..
            } => (((value - low) / step).round() as usize).min(count - 1),
        }
    }

    pub fn nearest(&self, value: f64) -> f64 {
        self.value(self.index(value))
    }

    /// The setting at a share, from 0 to under 1, of the way along.
    pub fn at(&self, share: f64) -> f64 {
        self.value(((share * self.count() as f64) as usize).min(self.count() - 1))
    }

    pub fn ends(&self) -> (f64, f64) {
        (self.value(0), self.value(self.count() - 1))
    }
}
