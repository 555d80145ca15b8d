//! An axis: its ends, its even ticks and their labels.

use filmfit::numbers::{range, significant};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub title: String,
    pub ends: (f64, f64),
    pub ticks: Vec<(f64, String)>,
    pub is_labels: bool,
}

/// 1, 2 or 5 times a power of ten: the least that is at least `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least * (1.0 - 1e-9))
        .unwrap_or(power)
}

impl Axis {
    /// Holds the values with a margin.
    pub fn around(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = range(values.into_iter().filter(|value| value.is_finite()));
        let margin = match high - low {
            span if span > 1e-12 * high.abs() => 0.05 * span,
            _ if low > high => return Self::between(title, (0.0, 1.0)),
            _ if low == 0.0 => 1.0,
            _ => 0.05 * low.abs(),
        };
        Self::between(title, (low - margin, high + margin))
    }

    /// From exactly one end to the other, with three to seven ticks.
    pub fn between(title: impl Into<String>, ends: (f64, f64)) -> Self {
        Self::stepped(title, ends, round_step((ends.1 - ends.0) / 6.5))
    }

    pub fn stepped(title: impl Into<String>, ends: (f64, f64), step: f64) -> Self {
        let (decimals, largest) = (
            -(step.log10() + 1e-9).floor(),
            ends.0.abs().max(ends.1.abs()),
        );
        let label = |value: f64| match decimals <= 5.0 && (largest < 1e6 || step < largest / 1e3) {
            true => format!("{:.*}", decimals.max(0.0) as usize, value + 0.0),
            false => significant(value, 9),
        };
        let values = ((ends.0 / step - 1e-9).ceil() as i64..=(ends.1 / step + 1e-9).floor() as i64)
            .take(40)
            .map(|index| index as f64 * step);
        Self {
            title: title.into(),
            ends,
            ticks: values
                .map(|value| (value, label(value).replace('-', "−")))
                .collect(),
            is_labels: false,
        }
    }

    /// One label at each of 0, 1, 2, ….
    pub fn labels<T: Into<String>>(
        title: impl Into<String>,
        labels: impl IntoIterator<Item = T>,
    ) -> Self {
        let ticks: Vec<(f64, String)> = (0..)
            .map(f64::from)
            .zip(labels.into_iter().map(Into::into))
            .collect();
        Self {
            title: title.into(),
            ends: (-0.5, ticks.len() as f64 - 0.5),
            ticks,
            is_labels: true,
        }
    }

    /// Runs the other way, so that a list reads from the top.
    pub fn reversed(self) -> Self {
        Self {
            ends: (self.ends.1, self.ends.0),
            ..self
        }
    }

    /// Where a value lies, from 0 at the first end to 1 at the second.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.ends.0) / (self.ends.1 - self.ends.0)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value).clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks
            .iter()
            .filter(|_| !hint.weight().allow_light_points())
            .map(|(value, _)| *value)
            .collect()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.ends.0..self.ends.1
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|(tick, _)| tick == value)
            .map(|(_, label)| label.clone())
            .unwrap_or_default()
    }
}
