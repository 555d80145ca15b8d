//! The Matérn 5/2 correlation at the distance r.
//!
//! ```text
//! M(r) = (1 + s + s² / 3) e⁻ˢ        s = √5 r
//! ```

use crate::vector::V;
use fearless_simd::prelude::*;

pub(super) const ROOT_5: f64 = 2.236_067_977_499_79;

/// The caller gives `decay`, which is e⁻ˢ, since it may have a cheaper way to it than `exp`.
#[inline(always)]
pub(super) fn matern<S: Simd>(s: V<S>, decay: V<S>) -> V<S> {
    s.mul_add(1.0 / 3.0, 1.0).mul_add(s, 1.0) * decay
}
