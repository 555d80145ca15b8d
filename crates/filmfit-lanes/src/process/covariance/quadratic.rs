//! The quadratic: the square of each factor, and the product of each pair.
//!
//! ```text
//! k = (Σⱼ 4 qⱼ uⱼ u′ⱼ)²        a category adds qⱼ [same] to the sum
//! ```

use crate::vector::V;
use fearless_simd::prelude::*;

/// One factor's part in the sum.
pub(super) struct Quadratic<S: Simd> {
    /// q.
    pub curvature: V<S>,
}

impl<S: Simd> Quadratic<S> {
    #[inline(always)]
    pub fn add(&self, sum: V<S>, u: V<S>, other: V<S>) -> V<S> {
        u.mul_add(other * 4.0 * self.curvature, sum)
    }

    #[inline(always)]
    pub fn of_same_label(&self) -> V<S> {
        self.curvature
    }
}

/// total + sum².
#[inline(always)]
pub(super) fn add_square<S: Simd>(total: V<S>, sum: V<S>) -> V<S> {
    sum.mul_add(sum, total)
}
