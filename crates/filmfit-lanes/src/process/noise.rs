//! The noise. A run's noise has the variance σ², of which the replicates of a recipe share ρ:
//!
//! ```text
//! variance of the mean of n replicates = σ² ρ + σ² (1 − ρ) / n
//! ```
//!
//! A run with a stated error e has the variance (e · the warp's slope)² besides.

use crate::vector::{V, gather};
use fearless_simd::prelude::*;
use std::ops::{Add, Div};

/// Added to the noise's variance. It keeps the covariance of exact data positive definite.
const JITTER: f64 = 1e-8;

/// The hyperparameters of the noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// σ².
    pub variance: f64,
    /// ρ, the share of it that a recipe's replicates have in common.
    pub shared: f64,
}

impl Noise {
    /// The variance of a new run about f.
    pub(super) fn of_new_run(self) -> f64 {
        self.variance + JITTER
    }

    #[inline(always)]
    pub(super) fn parts(self) -> NoiseParts<f64> {
        NoiseParts {
            common: self.variance * self.shared,
            independent: self.variance * (1.0 - self.shared) + JITTER,
        }
    }
}

/// The two variances that add up to σ², as numbers or in every lane.
#[derive(Clone, Copy)]
pub(super) struct NoiseParts<T> {
    /// σ² ρ, which repeating a recipe does not average away.
    common: T,
    /// σ² (1 − ρ), the variance of replicates about their mean.
    pub independent: T,
}

impl<T: Add<Output = T> + Div<f64, Output = T>> NoiseParts<T> {
    /// The variance of the mean of `count` replicates.
    #[inline(always)]
    pub fn of_mean(self, count: usize) -> T {
        self.common + self.independent / count as f64
    }
}

/// The noise of one draw in each lane.
#[inline(always)]
pub(super) fn in_lanes<S: Simd>(simd: S, draws: &[&super::Draw]) -> NoiseParts<V<S>> {
    NoiseParts {
        common: gather(simd, draws, |draw| draw.noise.parts().common),
        independent: gather(simd, draws, |draw| draw.noise.parts().independent),
    }
}
