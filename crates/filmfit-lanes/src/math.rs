//! Elementary functions on every lane, accurate to a few units in the last place of 1.

use crate::vector::{V, splat};
use fearless_simd::prelude::*;
use std::f64::consts::{LN_2, LOG2_E};

/// Adding 1.5 · 2⁵² rounds to an integer and leaves it in the low bits; 1023 is the exponent's bias.
const ROUNDER: f64 = 6_755_399_441_055_744.0 + 1023.0;

/// eˣ as 2ⁿ · p / q, where x = n ln 2 + r and p / q is the [5/5] Padé approximant of eʳ.
#[inline(always)]
fn exp_parts<S: Simd>(x: V<S>) -> (V<S>, V<S>, V<S>) {
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let r = (rounded - ROUNDER).mul_add(-LN_2, x);
    let r2 = r * r;
    let even = r2.mul_add(30.0, 3360.0).mul_add(r2, 30240.0);
    let odd = (r2 + 420.0).mul_add(r2, 15120.0);
    (V::<S>::from_bits(rounded.to_bits() << 52), odd.mul_add(r, even), (-odd).mul_add(r, even))
}

/// Exactly 0 at 0, which keeps padding units silent. A NaN may come back as ±1.
#[inline(always)]
pub(crate) fn tanh<S: Simd>(simd: S, x: V<S>) -> V<S> {
    let (scale, p, q) = exp_parts::<S>((x + x).min(splat(simd, 40.0)).max(splat(simd, -40.0)));
    scale.mul_sub(p, q) / scale.mul_add(p, q)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::LEVEL;
    use fearless_simd::dispatch;

    macro_rules! worst_error {
        ($ours:ident, $reference:expr, $from:expr, $to:expr) => {
            (0..=20_000)
                .map(|i| $from + ($to - $from) * f64::from(i) / 20_000.0)
                .map(|x| (dispatch!(*LEVEL, simd => $ours(simd, splat(simd, x))[0]) - $reference(x)).abs())
                .fold(0.0, |worst: f64, error| if error > worst || error.is_nan() { error } else { worst })
        };
    }

    #[test]
    fn functions_agree_with_the_scalar_ones() {
        assert!(worst_error!(tanh, f64::tanh, -30.0, 30.0) < 1e-15);
        assert_eq!(worst_error!(tanh, f64::tanh, 0.0, 0.0), 0.0);
    }
}
