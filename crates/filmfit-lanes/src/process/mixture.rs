//! Predictions as mixtures of warped normal distributions, and their quantiles.

use super::Warp;
use crate::math::normal;
use crate::vector::{LEVEL, V, load, splat};
use fearless_simd::{dispatch, prelude::*};

/// One normal distribution at each point, in the units of its warp.
#[derive(Clone, Debug)]
pub struct Component {
    /// From the response to its units.
    pub warp: Warp,
    /// The variance of a new run's noise, above zero.
    pub noise: f64,
    /// At each point.
    pub mean: Vec<f64>,
    /// At each point, without the noise.
    pub variance: Vec<f64>,
}

/// The distribution of a new run at each of some points. The components weigh the same.
#[derive(Clone, Debug)]
pub struct Mixture {
    /// At least one.
    pub components: Vec<Component>,
}

impl Mixture {
    fn points(&self) -> usize {
        self.components[0].mean.len()
    }

    /// The value that a new run stays under with the chance Φ(z), at each point.
    pub fn quantile(&self, z: f64) -> Vec<f64> {
        dispatch!(*LEVEL, simd => self.solve(simd, z))
    }

    /// The chance that a new run lies between the limits, which may be infinite, at each point.
    pub fn chance_between(&self, lower: f64, upper: f64) -> Vec<f64> {
        dispatch!(*LEVEL, simd => self.integrate(simd, lower, upper))
    }

    #[inline(always)]
    fn integrate<S: Simd>(&self, simd: S, lower: f64, upper: f64) -> Vec<f64> {
        let (mut chances, weight) = (vec![0.0; self.points()], 1.0 / self.components.len() as f64);
        for part in &self.components {
            let ends = part.warp.forward(&[lower.max(-1e100), upper.min(1e100)]);
            for (first, chances) in (0..)
                .step_by(V::<S>::LEN)
                .zip(chances.chunks_mut(V::<S>::LEN))
            {
                let (mean, deviation) = part.at(simd, first);
                let (from, to) = (
                    (splat(simd, ends[0]) - mean) / deviation,
                    (splat(simd, ends[1]) - mean) / deviation,
                );
                // Mirrored into the lower tail, where small chances keep their digits.
                let above = from.simd_gt(0.0);
                let chance = normal(simd, above.select(-from, to)).0
                    - normal(simd, above.select(-to, from)).0;
                chances
                    .iter_mut()
                    .zip(chance.as_slice())
                    .for_each(|(sum, chance)| *sum += weight * chance.max(0.0));
            }
        }
        chances
    }

    /// Newton's method, kept inside the bracket of the components' own quantiles. A lane that has
    /// converged is left alone, so a point's result does not depend on its company.
    #[inline(always)]
    fn solve<S: Simd>(&self, simd: S, z: f64) -> Vec<f64> {
        let (zero, target, weight) = (
            splat(simd, 0.0),
            normal(simd, splat(simd, z)).0,
            1.0 / self.components.len() as f64,
        );
        let (mut warps, mut parts, mut quantiles) =
            (Vec::new(), Vec::new(), Vec::with_capacity(self.points()));
        for part in &self.components {
            warps.push(part.warp.splat(simd));
        }
        for first in (0..self.points()).step_by(V::<S>::LEN) {
            let (mut low, mut high, mut y) = (
                splat(simd, f64::INFINITY),
                splat(simd, f64::NEG_INFINITY),
                zero,
            );
            parts.clear();
            for (part, warp) in self.components.iter().zip(&warps) {
                let (mean, deviation) = part.at(simd, first);
                let own = warp.inverse(deviation.mul_add(z, mean));
                (low, high, y) = (low.min(own), high.max(own), own.mul_add(weight, y));
                parts.push((mean, deviation.recip()));
            }
            let (mut open, mut last_move) = (low.simd_lt(high), high - low);
            y = y.min(high).max(low);
            for _ in 0..200 {
                if !open.any_true() {
                    break;
                }
                let (mut excess, mut density) = (-target, zero);
                for (&(mean, sharpness), warp) in parts.iter().zip(&warps) {
                    let (t, slope) = warp.forward(y);
                    let (below, height) = normal(simd, (t - mean) * sharpness);
                    (excess, density) = (
                        below.mul_add(weight, excess),
                        (height * slope * sharpness).mul_add(weight, density),
                    );
                }
                let is_over = excess.simd_gt(0.0);
                (low, high) = (is_over.select(low, y), is_over.select(y, high));
                let newton = y - excess / density;
                let is_sound = newton.simd_ge(low)
                    & newton.simd_le(high)
                    & ((newton - y).abs() * 2.0).simd_le(last_move);
                let next = is_sound.select(newton, (low + high) * 0.5);
                // A sound step squares the error, so the step after 1e-6 is the last.
                let is_done = (is_sound & excess.abs().simd_lt(1e-6))
                    | excess.abs().simd_lt(1e-12)
                    | next.simd_eq(y);
                last_move = (next - y).abs() * 1.5;
                y = (open & (is_sound | !is_done)).select(next, y);
                open &= !is_done;
            }
            quantiles.extend_from_slice(&y.as_slice()[..V::<S>::LEN.min(self.points() - first)]);
        }
        quantiles
    }
}

impl Component {
    /// The mean and a new run's deviation, for the points from `first`.
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, first: usize) -> (V<S>, V<S>) {
        (
            load(simd, &self.mean[first..]),
            (load(simd, &self.variance[first..]) + self.noise).sqrt(),
        )
    }
}
