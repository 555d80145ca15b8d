//! Values beyond a detection limit, where no run has shown how far they go.
//!
//! The process carries its trend on past the limit, which is a guess. Another guess is that what lies
//! under a limit is spread evenly down to zero, and that what lies over one has an even reciprocal.
//! A goal beyond a limit gets the lesser of the two chances, and an interval reaches as far
//! as either guess does.

use crate::dataset::{Bounds, Sample, Side};
use crate::numbers::range;

/// Values that span less than this ratio give no reason to expect any many times beyond a limit.
const WIDE: f64 = 3.0;

/// The limits that no measurement has passed. Both are above zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blind {
    under: Option<f64>,
    over: Option<f64>,
    /// Without a bound at zero there is no other guess under a limit.
    ends_at_zero: bool,
    is_wide: bool,
}

impl Blind {
    pub fn of(sample: &Sample, bounds: Bounds) -> Self {
        let (low, high) = range(sample.y.iter().copied());
        let limit = |end: f64, side: Side| {
            let mut runs = sample.y.iter().zip(&sample.sides);
            (end > 0.0 && runs.any(|(&y, &own)| y == end && own == side)).then_some(end)
        };
        Self {
            under: limit(low, Side::Below),
            over: limit(high, Side::Above),
            ends_at_zero: bounds.lower == Some(0.0),
            is_wide: high > WIDE * low,
        }
    }

    /// The limit beyond which this value lies, if no run could have told it from its neighbours.
    pub fn limit_before(&self, value: f64) -> Option<f64> {
        let under = self.under.filter(|&limit| value < limit);
        let over = self.over.filter(|&limit| value > limit);
        under.or(over).filter(|_| value.is_finite())
    }

    /// Moves the model's quantiles of a `share` away from its median, to the other guess's.
    pub fn widen(&self, quantiles: &mut [f64], share: f64, under: impl Fn(f64) -> Vec<f64>) {
        let is_upper = share > 0.5;
        let further = if is_upper { f64::max } else { f64::min };
        if share == 0.5 {
            return;
        }
        if let Some(limit) = self
            .under
            .filter(|_| self.ends_at_zero && (is_upper || self.is_wide))
        {
            for (quantile, beyond) in quantiles.iter_mut().zip(under(limit)) {
                if beyond > share {
                    *quantile = further(*quantile, limit * share / beyond);
                }
            }
        }
        if let Some(limit) = self.over.filter(|_| !is_upper || self.is_wide) {
            for (quantile, before) in quantiles.iter_mut().zip(under(limit)) {
                if before < share {
                    *quantile = further(*quantile, limit * (1.0 - before) / (1.0 - share));
                }
            }
        }
    }

    /// The other guess's chance of lying under `value`, from the model's own chances of lying `under` any.
    pub fn chance_under(&self, value: f64, under: impl Fn(f64) -> Vec<f64>) -> Vec<f64> {
        match (self.under, self.over) {
            (Some(limit), _) if value < limit && self.ends_at_zero => {
                let share = (value / limit).max(0.0);
                under(limit)
                    .into_iter()
                    .map(|chance| chance * share)
                    .collect()
            }
            (_, Some(limit)) if value > limit => {
                let share = limit / value;
                under(limit)
                    .into_iter()
                    .map(|chance| 1.0 - (1.0 - chance) * share)
                    .collect()
            }
            _ => under(value),
        }
    }
}
