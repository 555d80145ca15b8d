//! The warp: the transform of the response, after which it is Gaussian.
//!
//! ```text
//! warp(y) = (sign(v) |v|^λ / λ − centre) / spread        v = y + shift
//! ```
//!
//! This is Box and Cox's transform, standardised on the measured values. Their constant −1 / λ is
//! lost in the centring, and leaving it out keeps λ = 1 exact. Beyond the largest measured |v| the
//! warp goes on as a straight line.

use super::Runs;
use crate::math::{exp, ln};
use crate::vector::{LEVEL, V, gather, load, splat};
use fearless_simd::{dispatch, prelude::*};

/// A power of 0 is taken as this, which is the logarithm for any practical purpose.
const LEAST_POWER: f64 = 1e-3;
/// The logarithm's argument is held above this.
const LEAST_SIZE: f64 = 1e-200;

/// The hyperparameters of the warp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoxCox {
    /// λ. 1 leaves the response as it is; 0 takes its logarithm.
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
    /// The largest measured |v|.
    top: T,
    /// top^λ.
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

    /// The transform, standardised on the runs.
    pub fn new(transform: BoxCox, runs: &Runs) -> Self {
        dispatch!(*LEVEL, simd => {
            let mut lanes = LaneWarp::new(simd, &[transform], &runs.y);
            lanes.standardise(runs, &mut Vec::new());
            lanes.warp.map(|lanes| lanes[0])
        })
    }

    /// The same, with its power law continued as far as `y`.
    pub fn reaching(self, y: f64) -> Self {
        let top = self.top.max((y + self.shift).abs());
        Self {
            top,
            top_powered: top.powf(self.power),
            ..self
        }
    }

    /// The derivative of the warped value by the response.
    pub fn slope(&self, y: f64) -> f64 {
        dispatch!(*LEVEL, simd => self.splat(simd).forward(splat(simd, y)).slope[0])
    }

    /// Responses as warped values.
    pub fn forward(&self, y: &[f64]) -> Vec<f64> {
        dispatch!(*LEVEL, simd => self.each::<_, true>(simd, y))
    }

    /// Warped values as responses.
    pub fn inverse(&self, warped: &[f64]) -> Vec<f64> {
        dispatch!(*LEVEL, simd => self.each::<_, false>(simd, warped))
    }

    #[inline(always)]
    fn each<S: Simd, const FORWARD: bool>(&self, simd: S, values: &[f64]) -> Vec<f64> {
        let lanes = self.splat(simd);
        let mut results = Vec::with_capacity(values.len());
        for chunk in values.chunks(V::<S>::LEN) {
            let result = if FORWARD {
                lanes.forward(load(simd, chunk)).value
            } else {
                lanes.inverse(load(simd, chunk))
            };
            results.extend_from_slice(&result.as_slice()[..chunk.len()]);
        }
        results
    }

    /// The same warp in every lane.
    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, simd: S) -> LaneWarp<S> {
        LaneWarp {
            simd,
            warp: self.map(|number| splat(simd, number)),
            is_linear: self.power == 1.0,
        }
    }
}

impl<T: Copy> Warp<T> {
    #[inline(always)]
    fn map<U>(&self, convert: impl Fn(T) -> U) -> Warp<U> {
        Warp {
            power: convert(self.power),
            shift: convert(self.shift),
            top: convert(self.top),
            top_powered: convert(self.top_powered),
            centre: convert(self.centre),
            spread: convert(self.spread),
        }
    }
}

/// A warp in every lane.
pub(super) struct LaneWarp<S: Simd> {
    simd: S,
    warp: Warp<V<S>>,
    /// Whether λ is known to be 1 in all lanes.
    is_linear: bool,
}

/// A warped response.
pub(super) struct Warped<S: Simd> {
    pub value: V<S>,
    /// Its derivative by the response.
    pub slope: V<S>,
}

impl<S: Simd> LaneWarp<S> {
    /// One transform in each lane, not yet standardised.
    #[inline(always)]
    pub fn new(simd: S, transforms: &[BoxCox], y: &[f64]) -> Self {
        let power = gather(simd, transforms, |given| given.power.max(LEAST_POWER));
        let shift = gather(simd, transforms, |given| given.shift);
        let mut top = splat(simd, LEAST_SIZE);
        for &y in y {
            top = top.max((shift + y).abs());
        }
        Self {
            simd,
            warp: Warp {
                power,
                shift,
                top,
                top_powered: exp(simd, power * ln(simd, top)),
                centre: splat(simd, 0.0),
                spread: splat(simd, 1.0),
            },
            is_linear: false,
        }
    }

    /// Sets the centre and spread from the runs, fills `values` with their warped responses, and returns
    /// the logarithm of the Jacobian. Limits alone have no scale, so they stay as they are.
    #[inline(always)]
    pub fn standardise(&mut self, runs: &Runs, values: &mut Vec<V<S>>) -> V<S> {
        let simd = self.simd;
        let count = runs.y.len() as f64;
        let exact = runs.exact_runs();
        values.clear();
        if exact == 0 {
            *self = Warp::IDENTITY.splat(simd);
            values.extend(runs.y.iter().map(|&y| splat(simd, y)));
            return splat(simd, 0.0);
        }
        let mut centre = splat(simd, 0.0);
        let mut log_slopes = splat(simd, 0.0);
        for (run, &y) in runs.y.iter().enumerate() {
            let warped = self.forward(splat(simd, y));
            values.push(warped.value);
            centre += warped.value / count;
            if run < exact {
                log_slopes += ln(simd, warped.slope);
            }
        }
        let mut squares = splat(simd, 0.0);
        for value in values.iter_mut() {
            *value -= centre;
            squares = value.mul_add(*value, squares);
        }
        let spread = (squares / count).sqrt();
        for value in values.iter_mut() {
            *value /= spread;
        }
        self.warp.centre = centre;
        self.warp.spread = spread;
        log_slopes - ln(simd, spread) * exact as f64
    }

    #[inline(always)]
    pub fn forward(&self, y: V<S>) -> Warped<S> {
        let simd = self.simd;
        let warp = &self.warp;
        let v = y + warp.shift;
        if self.is_linear {
            return Warped {
                value: (v - warp.centre) / warp.spread,
                slope: warp.spread.recip(),
            };
        }
        let inside = v.abs().min(warp.top).max(splat(simd, LEAST_SIZE));
        let powered = exp(simd, warp.power * ln(simd, inside));
        let slope = powered / inside;
        let size = (v.abs() - inside).mul_add(slope, powered / warp.power);
        Warped {
            value: (size.copysign(v) - warp.centre) / warp.spread,
            slope: slope / warp.spread,
        }
    }

    #[inline(always)]
    pub fn inverse(&self, warped: V<S>) -> V<S> {
        let simd = self.simd;
        let warp = &self.warp;
        let powered = warped.mul_add(warp.spread, warp.centre) * warp.power;
        if self.is_linear {
            return powered - warp.shift;
        }
        let inside = powered
            .abs()
            .min(warp.top_powered)
            .max(splat(simd, LEAST_SIZE));
        let root = exp(simd, ln(simd, inside) / warp.power);
        let slope_outside = warp.top / (warp.top_powered * warp.power);
        let size = (powered.abs() - inside).mul_add(slope_outside, root);
        size.copysign(powered) - warp.shift
    }
}
