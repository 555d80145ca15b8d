//! The trend: a straight line in each number, and an offset for each label.
//!
//! ```text
//! k = Σⱼ 4 sⱼ² uⱼ u′ⱼ        a category adds sⱼ² [same]
//! ```

use crate::vector::V;
use fearless_simd::prelude::*;

/// One factor's trend.
pub(super) struct Trend<S: Simd> {
    /// s².
    pub variance: V<S>,
}

impl<S: Simd> Trend<S> {
    #[inline(always)]
    pub fn add(&self, sum: V<S>, u: V<S>, other: V<S>) -> V<S> {
        u.mul_add(other * 4.0 * self.variance, sum)
    }

    #[inline(always)]
    pub fn of_same_label(&self) -> V<S> {
        self.variance
    }
}
