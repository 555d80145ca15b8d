//! The network: three infinitely wide layers of erf units (Williams, 1998).
//!
//! ```text
//! inputs:      k = 1 + Σⱼ 4 uⱼ u′ⱼ / ℓⱼ²        a category adds [same] / ℓⱼ²
//! each layer:  k ← 0.3 + 2.5 asin(k n n′)       n = 1 / √(k(x, x) + ½) is a recipe's normaliser
//! ```

use crate::math::asin;
use crate::vector::{V, splat};
use fearless_simd::prelude::*;

pub(super) const LAYERS: usize = 3;
pub(super) const INPUT_BIAS: f64 = 1.0;
const BIAS: f64 = 0.3;
const GAIN: f64 = 2.5;

/// One factor's part in the covariance of the inputs.
pub(super) struct Network<S: Simd> {
    /// 1 / ℓ².
    pub relevance: V<S>,
}

impl<S: Simd> Network<S> {
    #[inline(always)]
    pub fn add(&self, sum: V<S>, u: V<S>, other: V<S>) -> V<S> {
        u.mul_add(other * 4.0 * self.relevance, sum)
    }

    #[inline(always)]
    pub fn of_same_label(&self) -> V<S> {
        self.relevance
    }

    /// The same for a recipe with itself.
    #[inline(always)]
    pub fn add_variance(&self, sum: V<S>, u: V<S>, is_category: bool) -> V<S> {
        if is_category {
            sum + self.of_same_label()
        } else {
            self.relevance.mul_add(u * u * 4.0, sum)
        }
    }
}

/// One layer, from k n n′.
#[inline(always)]
fn layer<S: Simd>(simd: S, normalised: V<S>) -> V<S> {
    asin(simd, normalised).mul_add(GAIN, BIAS)
}

/// Appends a recipe's normaliser for each layer, from the variance k(x, x) of its inputs.
#[inline(always)]
pub(super) fn push_normalisers<S: Simd>(simd: S, mut variance: V<S>, features: &mut Vec<V<S>>) {
    for _ in 0..LAYERS {
        let normaliser = splat(simd, 1.0) / (variance + 0.5).sqrt();
        features.push(normaliser);
        variance = layer(simd, variance * normaliser * normaliser);
    }
}

/// Takes the inputs' covariance of each pair through the layers. The normalisers stand from `first`
/// among the features.
#[inline(always)]
pub(super) fn apply_layers<S: Simd, const R: usize, const C: usize>(
    simd: S,
    pairs: &mut [[V<S>; R]; C],
    rows: [&[V<S>]; R],
    columns: [&[V<S>]; C],
    first: usize,
) {
    for at in first..first + LAYERS {
        for c in 0..C {
            for r in 0..R {
                pairs[c][r] = layer(simd, pairs[c][r] * (rows[r][at] * columns[c][at]));
            }
        }
    }
}
