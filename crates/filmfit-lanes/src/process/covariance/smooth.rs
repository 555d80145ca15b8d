//! The smooth term: one Matérn function of all factors together.
//!
//! ```text
//! k = M(r)        r² = Σⱼ (uⱼ − u′ⱼ)² / ℓⱼ²        a category adds (1 − [same]) / 2ℓⱼ² to r²
//! ```

use super::matern::matern;
use crate::math::exp;
use crate::vector::V;
use fearless_simd::prelude::*;

/// One factor's part in r².
pub(super) struct Smooth<S: Simd> {
    /// 1 / ℓ².
    pub relevance: V<S>,
}

impl<S: Simd> Smooth<S> {
    #[inline(always)]
    pub fn add(&self, sum: V<S>, u: V<S>, other: V<S>) -> V<S> {
        let gap = (u - other).abs();
        (gap * gap).mul_add(self.relevance, sum)
    }

    #[inline(always)]
    pub fn of_other_label(&self) -> V<S> {
        self.relevance * 0.5
    }
}

/// Replaces each pair's r² by M(r). The roots are taken first, so that the slow ones overlap.
#[inline(always)]
pub(super) fn apply_matern<S: Simd>(simd: S, pairs: &mut [V<S>]) {
    for pair in &mut *pairs {
        *pair = (*pair * 5.0).sqrt();
    }
    for s in pairs {
        *s = matern::<S>(*s, exp(simd, -*s));
    }
}
