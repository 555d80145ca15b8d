//! The additive term: a Matérn function of each factor alone.
//!
//! ```text
//! k = Σⱼ bⱼ² M(|uⱼ − u′ⱼ| / mⱼ)        a category adds bⱼ² [same]
//! ```
//!
//! The rough family has e^(−√5 |u − u′| / m) in the place of M.
//!
//! M needs e^(−√5 |u − u′| / m) for every pair and factor. That is the lesser of two products of
//! e^(±√5 u / m), which are computed once for each recipe.

use super::matern::{ROOT_5, matern};
use crate::math::exp;
use crate::vector::{V, splat};
use fearless_simd::prelude::*;

/// The features of one factor: the fields of a [`Place`].
pub(super) const FEATURES: usize = 3;
/// Exponents are held within this, so that the product of two exponentials is finite.
const LARGEST_EXPONENT: f64 = 300.0;

/// One factor's additive term.
pub(super) struct Additive<S: Simd> {
    /// b².
    variance: V<S>,
    /// √5 / m.
    rate: V<S>,
}

impl<S: Simd> Additive<S> {
    #[inline(always)]
    pub fn new(variance: V<S>, inverse_length: V<S>) -> Self {
        Self {
            variance,
            rate: inverse_length * ROOT_5,
        }
    }

    #[inline(always)]
    pub fn add(&self, sum: V<S>, one: Place<S>, other: Place<S>) -> V<S> {
        let s = (one.u - other.u).abs() * self.rate;
        matern::<S>(s, one.decay_to(other)).mul_add(self.variance, sum)
    }

    #[inline(always)]
    pub fn add_rough(&self, sum: V<S>, one: Place<S>, other: Place<S>) -> V<S> {
        one.decay_to(other).mul_add(self.variance, sum)
    }

    #[inline(always)]
    pub fn of_same_label(&self) -> V<S> {
        self.variance
    }

    #[inline(always)]
    pub fn place(&self, simd: S, u: V<S>) -> Place<S> {
        let exponent = (u * self.rate)
            .min(splat(simd, LARGEST_EXPONENT))
            .max(splat(simd, -LARGEST_EXPONENT));
        let rise = exp(simd, exponent);
        Place {
            u,
            rise,
            fall: splat(simd, 1.0) / rise,
        }
    }
}

/// Where a recipe lies along one factor.
pub(super) struct Place<S: Simd> {
    u: V<S>,
    /// e^(√5 u / m).
    rise: V<S>,
    /// e^(−√5 u / m).
    fall: V<S>,
}

impl<S: Simd> Place<S> {
    #[inline(always)]
    fn decay_to(self, other: Self) -> V<S> {
        (self.rise * other.fall).min(self.fall * other.rise)
    }

    #[inline(always)]
    pub fn write(self, features: &mut Vec<V<S>>) {
        features.extend([self.u, self.rise, self.fall]);
    }

    #[inline(always)]
    pub fn read(features: &[V<S>], at: usize) -> Self {
        Self {
            u: features[at],
            rise: features[at + 1],
            fall: features[at + 2],
        }
    }
}
