//! The bounds that a response shows by itself, where the user has given none.

use super::{Bounds, Sample, Side};
use crate::numbers::range;

/// A response rests on a value if this many runs measured exactly that, and none passed it.
const RUNS_AT_REST: usize = 2;
/// It crowds toward a value if, for one of these pairs, a tenth or a hundredth of its range holds that
/// share of the runs. Values that fall in a line would put only a tenth or a hundredth of them there.
const CROWDS: [(f64, f64); 2] = [(0.1, 0.3), (0.01, 0.08)];
const FEWEST_CROWDED: usize = 3;
/// Runs that crowd toward 1 or 100 show a share only if one comes within this much of it.
const NEARLY_WHOLE: f64 = 0.01;

impl Sample {
    /// The user's bounds, or else the natural ones. The user's may leave either end open.
    pub fn prediction_bounds(&self) -> Bounds {
        if self.labels.is_some() {
            return Bounds::default();
        }
        let (low, high) = range(self.y.iter().copied());
        let whole = self.whole.filter(|&whole| low >= 0.0 && high <= whole);
        let whole = whole.or_else(|| self.shown_whole(low, high));
        let rests_on_zero = low >= 0.0
            && (whole.is_some()
                || self.rests_on(0.0)
                || self.crowds_toward(0.0, high)
                || (self.has_detection_limit() && !self.is_signed));
        let natural = Bounds {
            lower: rests_on_zero.then_some(0.0),
            upper: whole,
        };
        self.bounds.unwrap_or(natural)
    }

    /// 1 or 100, if the runs come from well below it and level off there.
    fn shown_whole(&self, low: f64, high: f64) -> Option<f64> {
        [1.0, 100.0].into_iter().find(|&whole| {
            (0.0..whole / 2.0).contains(&low)
                && (whole * (1.0 - NEARLY_WHOLE)..=whole).contains(&high)
                && self.crowds_toward(whole, (whole - low) / 2.0)
                && !self.sides.contains(&Side::Above)
        })
    }

    fn rests_on(&self, value: f64) -> bool {
        self.y.iter().filter(|&&y| y == value).count() >= RUNS_AT_REST
    }

    fn crowds_toward(&self, value: f64, span: f64) -> bool {
        CROWDS.iter().any(|&(reach, share)| {
            let is_near = |&run: &usize| (self.y[run] - value).abs() < reach * span;
            let near = self.exact_runs().filter(is_near).count();
            near >= FEWEST_CROWDED && near as f64 >= share * self.len() as f64
        })
    }

    /// What is too small to detect is an amount, which cannot be negative.
    fn has_detection_limit(&self) -> bool {
        let mut runs = self.y.iter().zip(&self.sides);
        runs.any(|(&limit, &side)| side == Side::Below && limit > 0.0)
    }
}
