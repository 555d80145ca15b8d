//! Values beyond a detection limit, where no run has shown how far they go.
//!
//! The process carries its trend on past the limit, which is a guess. Another guess is that what lies
//! under a limit is spread evenly down to zero, and that what lies over one has an even reciprocal.
//! A goal beyond a limit gets the lesser of the two chances.

use crate::dataset::{Sample, Side};
use crate::numbers::range;

/// The limits that no measurement has passed. Both are above zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blind {
    under: Option<f64>,
    over: Option<f64>,
}

impl Blind {
    pub fn of(sample: &Sample) -> Self {
        let (low, high) = range(sample.y.iter().copied());
        let limit = |end: f64, side: Side| {
            let mut runs = sample.y.iter().zip(&sample.sides);
            (end > 0.0 && runs.any(|(&y, &own)| y == end && own == side)).then_some(end)
        };
        Self {
            under: limit(low, Side::Below),
            over: limit(high, Side::Above),
        }
    }

    /// The limit beyond which this value lies, if no run could have told it from its neighbours.
    pub fn limit_before(&self, value: f64) -> Option<f64> {
        let under = self.under.filter(|&limit| value < limit);
        let over = self.over.filter(|&limit| value > limit);
        under.or(over).filter(|_| value.is_finite())
    }

    /// The other guess's chance of lying under `value`, from the model's own chances of lying `under` any.
    pub fn chance_under(&self, value: f64, under: impl Fn(f64) -> Vec<f64>) -> Vec<f64> {
        match (self.under, self.over) {
            (Some(limit), _) if value < limit => {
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
