//! The rough term, whose draws are continuous and have no slope. It is the limit of a forest of
//! random trees (Balog et al., 2016), and follows a kink or a change of regime.
//!
//! ```text
//! k = e⁻ʳ        r = Σⱼ |uⱼ − u′ⱼ| / ℓⱼ        a category adds (1 − [same]) / 2ℓⱼ to r
//! ```

use crate::math::exp;
use crate::vector::V;
use fearless_simd::prelude::*;

/// One factor's part in r.
pub(super) struct Rough<S: Simd> {
    /// 1 / ℓ.
    pub rate: V<S>,
}

impl<S: Simd> Rough<S> {
    #[inline(always)]
    pub fn add(&self, sum: V<S>, u: V<S>, other: V<S>) -> V<S> {
        (u - other).abs().mul_add(self.rate, sum)
    }

    #[inline(always)]
    pub fn of_other_label(&self) -> V<S> {
        self.rate * 0.5
    }
}

/// Replaces each pair's r by e⁻ʳ.
#[inline(always)]
pub(super) fn apply_decay<S: Simd>(simd: S, pairs: &mut [V<S>]) {
    for r in pairs {
        *r = exp(simd, -*r);
    }
}
