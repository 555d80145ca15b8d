//! The transform of the response, in which it is Gaussian.

use super::Runs;
use crate::math::{exp, ln};
use crate::vector::{LEVEL, V, gather, load, splat};
use fearless_simd::{dispatch, prelude::*};
use serde::{Deserialize, Serialize};

/// A power of 0 is taken as this, which is the logarithm for any practical purpose.
const LEAST_POWER: f64 = 1e-3;

/// (sign(v) |v|^power − 1) / power, for v = y + shift. Beyond the largest measured |v| it goes on as a straight line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoxCox {
    /// 1 leaves the response as it is; 0 takes its logarithm.
    pub power: f64,
    /// Added first.
    pub shift: f64,
}

impl BoxCox {
    /// No transform.
    pub const NONE: Self = Self {
        power: 1.0,
        shift: 0.0,
    };
}

/// A [`BoxCox`] transform, standardised on the measured values.
#[derive(Clone, Copy, Debug)]
pub struct Warp<T = f64> {
    power: T,
    shift: T,
    top: T,
    /// top^power.
    top_powered: T,
    centre: T,
    spread: T,
}

impl Warp {
    /// Leaves values as they are.
    pub const IDENTITY: Self = Self {
        power: 1.0,
        shift: 0.0,
        top: 1.0,
        top_powered: 1.0,
        centre: 0.0,
        spread: 1.0,
    };

    /// The transform standardised on `y`, and the logarithm of its Jacobian there.
    pub fn new(transform: BoxCox, y: &[f64]) -> (Self, f64) {
        dispatch!(*LEVEL, simd => {
            let (warp, jacobian) = Lanes::standardised(simd, &[transform], y, &mut Vec::new());
            (warp.0.map(|lanes| lanes[0]), jacobian[0])
        })
    }

    /// Responses as standardised, transformed values.
    pub fn forward(&self, y: &[f64]) -> Vec<f64> {
        dispatch!(*LEVEL, simd => self.each::<_, true>(simd, y))
    }

    /// The way back.
    pub fn inverse(&self, t: &[f64]) -> Vec<f64> {
        dispatch!(*LEVEL, simd => self.each::<_, false>(simd, t))
    }

    #[inline(always)]
    fn each<S: Simd, const FORWARD: bool>(&self, simd: S, values: &[f64]) -> Vec<f64> {
        let (lanes, mut results) = (self.splat(simd), Vec::with_capacity(values.len()));
        for chunk in values.chunks(V::<S>::LEN) {
            let result = if FORWARD {
                lanes.forward(load(simd, chunk)).0
            } else {
                lanes.inverse(load(simd, chunk))
            };
            results.extend_from_slice(&result.as_slice()[..chunk.len()]);
        }
        results
    }

    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, simd: S) -> Lanes<S> {
        Lanes(
            self.map(|number| splat(simd, number)),
            simd,
            self.power == 1.0,
        )
    }

    /// The mean of each recipe's transformed responses.
    pub(super) fn recipe_means(&self, runs: &Runs) -> Vec<f64> {
        let mut values = self.forward(&runs.y).into_iter();
        runs.counts
            .iter()
            .map(|&count| values.by_ref().take(count).sum::<f64>() / count as f64)
            .collect()
    }
}

impl<T: Copy> Warp<T> {
    #[inline(always)]
    fn map<U>(&self, f: impl Fn(T) -> U) -> Warp<U> {
        let Self {
            power,
            shift,
            top,
            top_powered,
            centre,
            spread,
        } = *self;
        Warp {
            power: f(power),
            shift: f(shift),
            top: f(top),
            top_powered: f(top_powered),
            centre: f(centre),
            spread: f(spread),
        }
    }
}

/// A warp in every lane, and whether it is known to be linear in all.
pub(super) struct Lanes<S: Simd>(Warp<V<S>>, S, bool);

impl<S: Simd> Lanes<S> {
    /// Also fills `values` with the transformed `y`, and returns the logarithm of the Jacobian.
    #[inline(always)]
    pub fn standardised(
        simd: S,
        transforms: &[BoxCox],
        y: &[f64],
        values: &mut Vec<V<S>>,
    ) -> (Self, V<S>) {
        let (zero, one, count) = (splat(simd, 0.0), splat(simd, 1.0), y.len() as f64);
        let (power, shift) = (
            gather(simd, transforms, |t| t.power.max(LEAST_POWER)),
            gather(simd, transforms, |t| t.shift),
        );
        let mut top = zero;
        for &y in y {
            top = top.max((shift + y).abs());
        }
        let warp = Warp {
            power,
            shift,
            top,
            top_powered: exp(simd, power * ln(simd, top)),
            centre: zero,
            spread: one,
        };
        let (mut lanes, mut jacobian, mut centre, mut squares) =
            (Self(warp, simd, false), zero, zero, zero);
        values.clear();
        for &y in y {
            let (value, slope) = lanes.forward(splat(simd, y));
            values.push(value);
            centre += value / count;
            jacobian += ln(simd, slope);
        }
        for value in values.iter_mut() {
            *value -= centre;
            squares = value.mul_add(*value, squares);
        }
        let spread = (squares / count).sqrt();
        for value in values.iter_mut() {
            *value /= spread;
        }
        (lanes.0.centre, lanes.0.spread) = (centre, spread);
        (lanes, jacobian - ln(simd, spread) * count)
    }

    /// The transformed value and its derivative.
    #[inline(always)]
    pub fn forward(&self, y: V<S>) -> (V<S>, V<S>) {
        let Self(
            Warp {
                power,
                shift,
                top,
                centre,
                spread,
                ..
            },
            simd,
            is_linear,
        ) = *self;
        let v = y + shift;
        if is_linear {
            return ((v - centre) / spread, spread.recip());
        }
        let held = v.abs().min(top).max(splat(simd, 1e-200));
        let powered = exp(simd, power * ln(simd, held));
        let slope = powered / held;
        // The constant −1 / power is lost in the centring, and leaving it out keeps a power of 1 exact.
        let size = (v.abs() - held).mul_add(slope, powered / power);
        ((size.copysign(v) - centre) / spread, slope / spread)
    }

    #[inline(always)]
    pub fn inverse(&self, t: V<S>) -> V<S> {
        let Self(
            Warp {
                power,
                shift,
                top,
                top_powered,
                centre,
                spread,
            },
            simd,
            is_linear,
        ) = *self;
        let signed = t.mul_add(spread, centre) * power;
        if is_linear {
            return signed - shift;
        }
        let held = signed.abs().min(top_powered).max(splat(simd, 1e-200));
        let size = (signed.abs() - held).mul_add(
            top / (top_powered * power),
            exp(simd, ln(simd, held) / power),
        );
        size.copysign(signed) - shift
    }
}
