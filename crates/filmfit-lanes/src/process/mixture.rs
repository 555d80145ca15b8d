//! Predictions as mixtures of warped normal distributions, and their quantiles.

use super::Warp;
use super::warp::LaneWarp;
use crate::math::normal;
use crate::vector::{LEVEL, V, load, splat};
use fearless_simd::{dispatch, prelude::*};

/// An infinite end of a range is taken as this, which the warp keeps finite.
const FURTHEST: f64 = 1e100;
/// The search for a quantile ends after this many steps at the latest.
const MOST_STEPS: usize = 200;

/// One normal distribution at each point, in the units of its warp.
#[derive(Clone, Debug)]
pub struct Component {
    /// From the response to its units.
    pub warp: Warp,
    /// The variance of a new run's noise, above zero.
    pub noise: f64,
    /// Its share of the mixture at each point. The shares of all components add up to 1.
    pub weight: Vec<f64>,
    /// At each point.
    pub mean: Vec<f64>,
    /// At each point, without the noise.
    pub variance: Vec<f64>,
}

/// The distribution of a new run at each of some points.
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

    /// The chance that a new run lies between two values, which may be infinite, at each point.
    pub fn chance_between(&self, lower: f64, upper: f64) -> Vec<f64> {
        dispatch!(*LEVEL, simd => self.integrate(simd, lower, upper))
    }

    #[inline(always)]
    fn integrate<S: Simd>(&self, simd: S, lower: f64, upper: f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.points()];
        for component in &self.components {
            let ends = [lower.max(-FURTHEST), upper.min(FURTHEST)];
            let ends = component.warp.forward(&ends);
            for (index, sums) in sums.chunks_mut(V::<S>::LEN).enumerate() {
                let new_run = component.new_run(simd, index * V::<S>::LEN);
                let from = (splat(simd, ends[0]) - new_run.mean) / new_run.deviation;
                let to = (splat(simd, ends[1]) - new_run.mean) / new_run.deviation;
                let chances = normal_between(simd, from, to) * new_run.weight;
                for (sum, chance) in sums.iter_mut().zip(chances.as_slice()) {
                    *sum += chance.max(0.0);
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn solve<S: Simd>(&self, simd: S, z: f64) -> Vec<f64> {
        let mut lanes = LaneMixture {
            simd,
            warps: Vec::with_capacity(self.components.len()),
            normals: Vec::with_capacity(self.components.len()),
        };
        for component in &self.components {
            lanes.warps.push(component.warp.splat(simd));
        }
        let target = normal(simd, splat(simd, z)).below;
        let mut quantiles = Vec::with_capacity(self.points());
        for first in (0..self.points()).step_by(V::<S>::LEN) {
            let bracket = lanes.load(&self.components, first, z);
            let found = lanes.find_quantile(target, bracket);
            let count = V::<S>::LEN.min(self.points() - first);
            quantiles.extend_from_slice(&found.as_slice()[..count]);
        }
        quantiles
    }
}

/// Φ(to) − Φ(from). A range above zero is mirrored into the lower tail, where small chances keep their digits.
#[inline(always)]
fn normal_between<S: Simd>(simd: S, from: V<S>, to: V<S>) -> V<S> {
    let is_above = from.simd_gt(0.0);
    normal(simd, is_above.select(-from, to)).below - normal(simd, is_above.select(-to, from)).below
}

/// A new run's normal distribution at one point in each lane.
struct NewRun<S: Simd> {
    weight: V<S>,
    mean: V<S>,
    deviation: V<S>,
}

impl Component {
    /// For the points from `first`.
    #[inline(always)]
    fn new_run<S: Simd>(&self, simd: S, first: usize) -> NewRun<S> {
        NewRun {
            weight: load(simd, &self.weight[first..]),
            mean: load(simd, &self.mean[first..]),
            deviation: (load(simd, &self.variance[first..]) + self.noise).sqrt(),
        }
    }
}

/// The mixture at one point in each lane.
struct LaneMixture<S: Simd> {
    simd: S,
    warps: Vec<LaneWarp<S>>,
    normals: Vec<Standardiser<S>>,
}

/// z = (warped value − mean) · inverse deviation.
struct Standardiser<S: Simd> {
    weight: V<S>,
    mean: V<S>,
    inverse_deviation: V<S>,
}

/// A range that holds the quantile, and a first guess at it.
struct Bracket<S: Simd> {
    low: V<S>,
    high: V<S>,
    guess: V<S>,
}

/// How far the distribution function is above its target, and its derivative.
struct Excess<S: Simd> {
    value: V<S>,
    slope: V<S>,
}

impl<S: Simd> LaneMixture<S> {
    /// Takes the points from `first`. The mixture's quantile lies among those of its components.
    #[inline(always)]
    fn load(&mut self, components: &[Component], first: usize, z: f64) -> Bracket<S> {
        let mut bracket = Bracket::<S> {
            low: splat(self.simd, f64::INFINITY),
            high: splat(self.simd, f64::NEG_INFINITY),
            guess: splat(self.simd, 0.0),
        };
        self.normals.clear();
        for (component, warp) in components.iter().zip(&self.warps) {
            let new_run = component.new_run(self.simd, first);
            let quantile = warp.inverse(new_run.deviation.mul_add(z, new_run.mean));
            bracket.low = bracket.low.min(quantile);
            bracket.high = bracket.high.max(quantile);
            bracket.guess = quantile.mul_add(new_run.weight, bracket.guess);
            self.normals.push(Standardiser {
                weight: new_run.weight,
                mean: new_run.mean,
                inverse_deviation: new_run.deviation.recip(),
            });
        }
        bracket
    }

    #[inline(always)]
    fn excess(&self, y: V<S>, target: V<S>) -> Excess<S> {
        let mut value = -target;
        let mut slope = splat(self.simd, 0.0);
        for (part, warp) in self.normals.iter().zip(&self.warps) {
            let warped = warp.forward(y);
            let standard = normal(
                self.simd,
                (warped.value - part.mean) * part.inverse_deviation,
            );
            let density = standard.density * warped.slope * part.inverse_deviation;
            value = standard.below.mul_add(part.weight, value);
            slope = density.mul_add(part.weight, slope);
        }
        Excess { value, slope }
    }

    /// Newton's method, with bisection where a step would leave the bracket or is not shrinking. A
    /// lane that has converged is left alone, so a point's result does not depend on its neighbours.
    #[inline(always)]
    fn find_quantile(&self, target: V<S>, mut bracket: Bracket<S>) -> V<S> {
        let mut is_open = bracket.low.simd_lt(bracket.high);
        let mut last_move = bracket.high - bracket.low;
        let mut y = bracket.guess.min(bracket.high).max(bracket.low);
        for _ in 0..MOST_STEPS {
            if !is_open.any_true() {
                break;
            }
            let excess = self.excess(y, target);
            let is_over = excess.value.simd_gt(0.0);
            bracket.low = is_over.select(bracket.low, y);
            bracket.high = is_over.select(y, bracket.high);
            let newton = y - excess.value / excess.slope;
            let is_sound = newton.simd_ge(bracket.low)
                & newton.simd_le(bracket.high)
                & ((newton - y).abs() * 2.0).simd_le(last_move);
            let next = is_sound.select(newton, (bracket.low + bracket.high) * 0.5);
            // A sound step squares the error, so the step after 1e-6 is the last.
            let error = excess.value.abs();
            let is_done = (is_sound & error.simd_lt(1e-6)) | error.simd_lt(1e-12) | next.simd_eq(y);
            last_move = (next - y).abs() * 1.5;
            y = (is_open & (is_sound | !is_done)).select(next, y);
            is_open &= !is_done;
        }
        y
    }
}
