//! The settings that one factor may take.

use crate::Result;
use crate::dataset::{Dataset, Factor, syntax};
use crate::error::require;
use crate::limits::LARGEST_VALUE;
use crate::numbers::{range, tidy};
use itertools::Itertools;

const MOST_STEPS: f64 = 1e12;
/// A range with no step of its own has at least this many.
const FEWEST_STEPS: f64 = 20.0;

#[derive(Clone, Debug)]
pub(crate) enum Dial {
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
    let coarsest = 0.min(finest + 3);
    // Parsing gives the nearest number to the power, which `powi` does not.
    let power = |exponent: i32| format!("1e{exponent}").parse().unwrap_or(1.0);
    let divides = |step: &f64| {
        let is_multiple = |value: f64| ((value / step).round() - value / step).abs() < 1e-4;
        values
            .clone()
            .all(|value| value.is_nan() || is_multiple(value))
    };
    let mut steps = (finest..=coarsest).rev().map(power);
    steps.find(divides).unwrap_or(power(finest))
}

impl Dial {
    fn stepped(low: f64, high: f64, step: f64) -> Self {
        let steps = ((high - low) / step + 1e-6).floor().min(MOST_STEPS);
        let is_whole = |value: f64| {
            (value.round() - value).abs() < 1e-13 * value.abs().max(1.0) && value.abs() < 1e14
        };
        // Powers of ten are exact up to the 22nd.
        let power = (0..=22)
            .map(|decimals| 10_f64.powi(decimals))
            .find(|power| step * power > 0.5 && is_whole(low * power) && is_whole(step * power));
        Self::Stepped {
            low,
            step,
            count: (steps + 1.0) as usize,
            power,
        }
    }

    /// The distinct ones of these values.
    pub(super) fn among(values: impl IntoIterator<Item = f64>) -> Self {
        let values = values.into_iter().filter(|value| !value.is_nan());
        Self::Listed(values.sorted_by(f64::total_cmp).dedup().collect())
    }

    /// The usual settings of the runs, at the precision they were recorded.
    pub(super) fn measured(data: &Dataset, factor: usize) -> Self {
        let values = data.usual_settings(factor).into_iter();
        let (low, high) = range(values.clone());
        if data.factors[factor].levels.is_some() || low >= high {
            return Self::among(values);
        }
        let step = precision(values, high - low);
        let first = tidy((low / step - 1e-6).ceil() * step, step);
        Self::stepped(first, high, step)
    }

    /// `300..600:25`, `300..600`, or a list. A label that is new is added to the factor.
    pub(super) fn written(data: &mut Dataset, factor: usize, text: &str) -> Result<Self> {
        let of = &mut data.factors[factor];
        if of.levels.is_some() || !text.contains("..") {
            let values = of.parse_adding(&of.split_list(text))?;
            return Self::listed(of, values);
        }
        let (ends, step) = syntax::stepped_range(text, &of.quantity)?;
        Self::spanning(data, factor, ends, step)
    }

    /// The values that the user listed.
    pub(super) fn listed(factor: &Factor, values: Vec<f64>) -> Result<Self> {
        let name = &factor.quantity.name;
        require!(!values.is_empty(), Option, "{name} was given no value");
        require!(
            values.iter().all(|value| value.abs() < LARGEST_VALUE),
            Option,
            "a setting of {name} is beyond the limit of {LARGEST_VALUE:e}"
        );
        Ok(Self::among(values))
    }

    /// The range that the user gave.
    pub(super) fn spanning(
        data: &Dataset,
        factor: usize,
        (low, high): (f64, f64),
        step: Option<f64>,
    ) -> Result<Self> {
        let name = &data.factors[factor].quantity.name;
        syntax::check_range((low, high), step, name)?;
        let size = low.abs().max(high.abs());
        require!(
            size < LARGEST_VALUE,
            Option,
            "the range of {name} is too wide"
        );
        if low == high {
            return Ok(Self::Listed(vec![low]));
        }
        let span = high - low;
        let default_step = || {
            let recorded = data.recipes.column(factor).chain([low, high]).collect_vec();
            let coarsest = 10_f64.powf((span / FEWEST_STEPS).log10().floor());
            precision(recorded.into_iter(), span).min(precision([coarsest].into_iter(), span))
        };
        Ok(Self::stepped(low, high, step.unwrap_or_else(default_step)))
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
                low, step, power, ..
            } => match power {
                // Whole numbers add exactly, so 0.1 + 2 · 0.1 is 0.3. Adding zero turns −0 into 0.
                Some(power) => {
                    ((low * power).round() + (step * power).round() * index as f64) / power + 0.0
                }
                None => tidy(low + step * index as f64, step),
            },
        }
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        (0..self.count()).map(|index| self.value(index))
    }

    /// The index of the nearest setting.
    pub fn index(&self, value: f64) -> usize {
        match self {
            Self::Listed(values) => {
                let gaps = values.iter().map(|other| (other - value).abs());
                gaps.position_min_by(f64::total_cmp).unwrap_or(0)
            }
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

    pub fn low(&self) -> f64 {
        self.value(0)
    }

    pub fn high(&self) -> f64 {
        self.value(self.count() - 1)
    }
}
