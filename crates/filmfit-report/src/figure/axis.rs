//! An axis: its ends, its even ticks and their labels.

use super::with_minus_sign;
use filmfit::numbers::{range, significant};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use std::ops::Range;

/// Allows for rounding, so that a value that is meant to be round counts as round.
const ROUNDING: f64 = 1e-9;
const MOST_TICKS: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub title: String,
    /// The value at the left or the bottom.
    pub start: f64,
    /// The value at the right or the top.
    pub end: f64,
    pub ticks: Vec<Tick>,
    /// Whether its ticks are names, none of which may be left out.
    pub is_categorical: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Tick {
    pub value: f64,
    pub label: String,
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least * (1.0 - ROUNDING))
        .unwrap_or(power)
}

impl Axis {
    /// Holds the values with a margin.
    pub fn around(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = range(values.into_iter().filter(|value| value.is_finite()));
        let margin = match high - low {
            span if span > 1e-12 * high.abs() => 0.05 * span,
            // There is no value.
            _ if low > high => return Self::between(title, 0.0..1.0),
            _ if low == 0.0 => 1.0,
            _ => 0.05 * low.abs(),
        };
        Self::between(title, low - margin..high + margin)
    }

    /// From exactly one end to the other, with three to seven ticks.
    pub fn between(title: impl Into<String>, ends: Range<f64>) -> Self {
        let step = round_step((ends.end - ends.start) / 6.5);
        Self::stepped(title, ends, step)
    }

    /// With a tick at each multiple of `step`.
    pub fn stepped(title: impl Into<String>, ends: Range<f64>, step: f64) -> Self {
        let Range { start, end } = ends;
        let first = (start / step - ROUNDING).ceil() as i64;
        let last = (end / step + ROUNDING).floor() as i64;
        let largest = start.abs().max(end.abs());
        let tick = |multiple: i64| {
            let value = multiple as f64 * step;
            let label = tick_label(value, step, largest);
            Tick { value, label }
        };
        Self {
            title: title.into(),
            start,
            end,
            ticks: (first..=last).take(MOST_TICKS).map(tick).collect(),
            is_categorical: false,
        }
    }

    /// A chance from 0 to 100 %, with a margin.
    pub fn of_chance(title: impl Into<String>) -> Self {
        Self::stepped(title, -4.0..104.0, 20.0)
    }

    /// With neither a title nor ticks.
    pub fn blank(ends: Range<f64>) -> Self {
        Self {
            title: String::new(),
            start: ends.start,
            end: ends.end,
            ticks: Vec::new(),
            is_categorical: false,
        }
    }

    /// One label at each of 0, 1, 2, ….
    pub fn categorical<T: Into<String>>(
        title: impl Into<String>,
        labels: impl IntoIterator<Item = T>,
    ) -> Self {
        let tick = |(index, label): (usize, T)| Tick {
            value: index as f64,
            label: label.into(),
        };
        let ticks: Vec<Tick> = labels.into_iter().enumerate().map(tick).collect();
        Self {
            title: title.into(),
            start: -0.5,
            end: ticks.len() as f64 - 0.5,
            ticks,
            is_categorical: true,
        }
    }

    /// Runs the other way, so that a list reads from the top.
    pub fn reversed(self) -> Self {
        Self {
            start: self.end,
            end: self.start,
            ..self
        }
    }

    /// The value at a share of the way from the start to the end.
    pub fn at_share(&self, share: f64) -> f64 {
        self.start + share * (self.end - self.start)
    }

    /// Where a value lies, from 0 at the start to 1 at the end.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.start) / (self.end - self.start)
    }
}

/// With the decimals that the step needs, unless that would be a long row of zeros.
fn tick_label(value: f64, step: f64, largest: f64) -> String {
    let decimals = -(step.log10() + ROUNDING).floor();
    let is_short = decimals <= 5.0 && (largest < 1e6 || step < largest / 1e3);
    let digits = if is_short {
        // Adding zero turns −0 into 0.
        format!("{:.*}", decimals.max(0.0) as usize, value + 0.0)
    } else {
        significant(value, 9)
    };
    with_minus_sign(&digits)
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value).clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        // Light points are plotters' minor ticks.
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|tick| tick.value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.start..self.end
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.value == *value);
        tick.map(|tick| tick.label.clone()).unwrap_or_default()
    }
}
