//! The distance between two recipes, in ranges of the factors. Another label counts as a whole range.

use super::Sample;
use crate::numbers::varies;
use itertools::izip;

#[derive(Clone, Debug)]
pub(crate) struct Distance {
    /// 1 / range; 0 for a constant and infinite for a category.
    weights: Vec<f64>,
}

impl Distance {
    /// Over the ranges of the sample.
    pub fn new(sample: &Sample) -> Self {
        let weight = |((low, high), &is_category): ((f64, f64), &bool)| {
            if is_category {
                f64::INFINITY
            } else if varies((low, high)) {
                1.0 / (high - low)
            } else {
                0.0
            }
        };
        Self {
            weights: izip!(sample.ranges(), &sample.categorical)
                .map(weight)
                .collect(),
        }
    }

    pub fn squared(&self, one: &[f64], other: &[f64]) -> f64 {
        let part = |(a, b, weight): (&f64, &f64, &f64)| match (a - b) * weight {
            gap if gap.is_nan() => 0.0,
            gap if gap.is_infinite() => 1.0,
            gap => gap * gap,
        };
        izip!(one, other, &self.weights).map(part).sum()
    }
}
