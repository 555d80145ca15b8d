//! The bend, which takes a factor t in [0, 1] to the u that the terms see. It goes from a straight
//! line at c = 0 towards a logarithm.
//!
//! ```text
//! u = ln(1 + ct) / ln(1 + c) − ½
//! ```
//!
//! For a negative c the curve is mirrored. Outside [0, 1] it goes on as a straight line, and a
//! factor that does not apply has u = 0.

use crate::math::ln;
use crate::vector::{V, splat};
use fearless_simd::prelude::*;

/// A smaller bend counts as none.
const LEAST_BEND: f64 = 1e-3;
/// Scaled factors are held within this, so that squares of them stay finite.
const FURTHEST: f64 = 1e6;

pub(super) struct Bend<S: Simd> {
    is_straight: S::mask64s,
    sign: V<S>,
    /// |c|.
    size: V<S>,
    /// sign / ln(1 + |c|).
    stretch: V<S>,
    /// The logarithm's slope at t = 1.
    last_slope: V<S>,
}

impl<S: Simd> Bend<S> {
    #[inline(always)]
    pub fn new(simd: S, bend: V<S>) -> Self {
        let sign = splat(simd, 1.0).copysign(bend);
        let size = bend.abs();
        Self {
            is_straight: size.simd_lt(LEAST_BEND),
            sign,
            size,
            stretch: sign / ln(simd, size + 1.0),
            last_slope: size / (size + 1.0),
        }
    }

    /// `t` is NaN where the factor does not apply.
    #[inline(always)]
    pub fn apply(&self, simd: S, t: V<S>) -> V<S> {
        let zero = splat(simd, 0.0);
        let one = splat(simd, 1.0);
        let centred = (t - 0.5)
            .min(splat(simd, FURTHEST))
            .max(splat(simd, -FURTHEST));
        let straight = t.is_nan().select(zero, centred);
        if self.is_straight.all_true() {
            return straight;
        }
        let mirrored = straight.mul_add(self.sign, 0.5);
        let inside = mirrored.min(one).max(zero);
        let logarithm = ln(simd, self.size.mul_add(inside, one));
        let slope_outside = mirrored.simd_lt(zero).select(self.size, self.last_slope);
        let continued = (mirrored - inside).mul_add(slope_outside, logarithm);
        let bent = continued.mul_sub(self.stretch, self.sign * 0.5);
        (self.is_straight | t.is_nan()).select(straight, bent)
    }
}
