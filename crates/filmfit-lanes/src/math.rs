//! Elementary functions on every lane, with errors under 1e-12.

use crate::vector::{V, splat};
use fearless_simd::prelude::*;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E};

/// Adding 1.5 · 2⁵² rounds to an integer and leaves it in the low bits; 1023 is the exponent's bias.
const ROUNDER: f64 = 6_755_399_441_055_744.0 + 1023.0;

/// eˣ = scale · numerator / denominator.
struct Exponential<S: Simd> {
    scale: V<S>,
    numerator: V<S>,
    denominator: V<S>,
}

/// With x = n ln 2 + r, the scale is 2ⁿ and the fraction is Padé's approximant of eʳ, of degree 5.
#[inline(always)]
fn exp_parts<S: Simd>(x: V<S>) -> Exponential<S> {
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let r = (rounded - ROUNDER).mul_add(-LN_2, x);
    let r2 = r * r;
    let even = r2.mul_add(30.0, 3360.0).mul_add(r2, 30240.0);
    let odd = (r2 + 420.0).mul_add(r2, 15120.0);
    Exponential {
        scale: V::<S>::from_bits(rounded.to_bits() << 52),
        numerator: odd.mul_add(r, even),
        denominator: (-odd).mul_add(r, even),
    }
}

/// Exactly 0 at 0, which keeps padding units silent. A NaN may come back as ±1.
#[inline(always)]
pub(crate) fn tanh<S: Simd>(simd: S, x: V<S>) -> V<S> {
    let Exponential {
        scale,
        numerator,
        denominator,
    } = exp_parts::<S>((x + x).min(splat(simd, 40.0)).max(splat(simd, -40.0)));
    scale.mul_sub(numerator, denominator) / scale.mul_add(numerator, denominator)
}

/// The argument is held within ±700, so the result is finite.
#[inline(always)]
pub(crate) fn exp<S: Simd>(simd: S, x: V<S>) -> V<S> {
    let Exponential {
        scale,
        numerator,
        denominator,
    } = exp_parts::<S>(x.min(splat(simd, 700.0)).max(splat(simd, -700.0)));
    scale * (numerator / denominator)
}

/// Σ coefficients[k] xᵏ, as two chains in x² so that each waits half as long.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, x: V<S>, coefficients: &[f64; N]) -> V<S> {
    let square = x * x;
    let mut even = splat(simd, coefficients[N - 2]);
    let mut odd = splat(simd, coefficients[N - 1]);
    for k in (0..N / 2 - 1).rev() {
        even = even.mul_add(square, coefficients[2 * k]);
        odd = odd.mul_add(square, coefficients[2 * k + 1]);
    }
    odd.mul_add(x, even)
}

/// For positive, normal x = 2ⁿ m with m near 1: n ln 2 + 2 atanh((m − 1) / (m + 1)), by its series.
#[inline(always)]
pub(crate) fn ln<S: Simd>(simd: S, x: V<S>) -> V<S> {
    const SERIES: [f64; 10] = [
        2.0,
        2.0 / 3.0,
        0.4,
        2.0 / 7.0,
        2.0 / 9.0,
        2.0 / 11.0,
        2.0 / 13.0,
        2.0 / 15.0,
        2.0 / 17.0,
        2.0 / 19.0,
    ];
    let bits = x.to_bits() + (1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let n = V::<S>::from_bits((bits >> 52) + (ROUNDER - 1023.0).to_bits()) - ROUNDER;
    let m = V::<S>::from_bits((bits & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let s = (m - 1.0) / (m + 1.0);
    n.mul_add(LN_2, s * polynomial(simd, s * s, &SERIES))
}

/// π/2 − √(1 − |x|) P(|x|), with P interpolated at Chebyshev's points of [0, 1].
#[inline(always)]
pub(crate) fn asin<S: Simd>(simd: S, x: V<S>) -> V<S> {
    #[rustfmt::skip]
    const P: [f64; 14] = [
        1.5707963267945748, -0.21460183647487266, 0.08904861412540399, -0.0507925940458484,
        0.03367824483806108, -0.02434886987814466, 0.018531948175737965, -0.014348910635092185,
        0.010735498620696098, -0.0072060198311062, 0.003964646087427224, -0.0016099145369870324,
        0.00041747465729713445, -5.10455242225102e-5,
    ];
    let size = x.abs();
    (splat(simd, 1.0) - size)
        .abs()
        .sqrt()
        .mul_add(-polynomial(simd, size, &P), FRAC_PI_2)
        .copysign(x)
}

/// The standard normal distribution at some z.
pub(crate) struct Normal<S: Simd> {
    /// Φ(z).
    pub below: V<S>,
    pub density: V<S>,
}

/// The tail is e^(−z²/2) t P(t), where
/// t = 4 / (4 + |z|) and P is interpolated at Chebyshev's points, so it keeps its relative accuracy.
#[inline(always)]
pub(crate) fn normal<S: Simd>(simd: S, z: V<S>) -> Normal<S> {
    #[rustfmt::skip]
    const P: [f64; 16] = [
        0.0997355682040789, 0.09973566774357558, 0.09349989215492274, 0.08106404901751814,
        0.06325834474877427, 0.04466347233480353, 0.017672698931567588, 0.023247430547022635,
        -0.032939996830480885, 0.02386743366971734, -0.0008891796399823973, -0.06592271504855124,
        0.10293816409384034, -0.07057362081398313, 0.023965454079959998, -0.003322663193132956,
    ];
    let bell = exp(simd, z * z * -0.5);
    let t = splat(simd, 4.0) / (z.abs() + 4.0);
    let tail = bell * t * polynomial(simd, t, &P);
    Normal {
        below: z.simd_lt(0.0).select(tail, splat(simd, 1.0) - tail),
        density: bell * 0.398_942_280_401_432_7,
    }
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

    fn below<S: Simd>(simd: S, z: V<S>) -> V<S> {
        normal(simd, z).below
    }

    #[test]
    fn functions_agree_with_the_scalar_ones() {
        assert!(worst_error!(tanh, f64::tanh, -30.0, 30.0) < 1e-15);
        assert!(worst_error!(exp, f64::exp, -800.0, 3.0) < 1e-13);
        assert!(worst_error!(ln, f64::ln, 1e-9, 3.0) < 1e-14);
        assert!(worst_error!(ln, f64::ln, 1e-300, 1e300) < 1e-12);
        assert!(worst_error!(asin, f64::asin, -1.0, 1.0) < 1e-12);
        assert!(
            worst_error!(
                below,
                |z: f64| 0.5 * libm::erfc(-z * FRAC_1_SQRT_2),
                -9.0,
                9.0
            ) < 1e-12
        );
        assert_eq!(worst_error!(tanh, f64::tanh, 0.0, 0.0), 0.0);
    }
}
