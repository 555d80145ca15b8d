//! One draw of the hyperparameters, conditioned on the runs. For the recipes' means m, whose
//! covariance with their noise is L Lᵀ, and a point x whose covariance with them is k:
//!
//! ```text
//! mean = (L⁻¹ k)ᵀ (L⁻¹ m)        variance = k(x, x) − ‖L⁻¹ k‖²
//! ```

use super::covariance::Covariance;
use super::points::{BLOCK, Block, Gram};
use super::{Component, Draw, Runs, Warp, censoring, replicates};
use crate::vector::{LEVEL, V, kernel, splat};
use fearless_simd::{dispatch, prelude::*};
use filmfit_dense::Cholesky;

/// A Gaussian process that has seen its runs.
#[derive(Clone, Debug)]
pub struct Posterior {
    pub(super) draw: Draw,
    categorical: Vec<bool>,
    pub(super) warp: Warp,
    /// The variance that a stated error adds to a typical run.
    stated_noise: f64,
    /// The extra noise of each run that stands for a limit.
    pub(super) site_noises: Vec<f64>,
    /// The features of each recipe.
    features: Vec<f64>,
    /// L.
    pub(super) cholesky: Cholesky,
    /// L⁻¹ m.
    pub(super) whitened: Vec<f64>,
}

/// What the runs say of some points.
#[derive(Default)]
struct Projection {
    mean: Vec<f64>,
    variance: Vec<f64>,
    /// L⁻¹ k for each point, if it was asked for.
    whitened: Vec<f64>,
}

impl Posterior {
    /// `planned` recipes are taken as run once and found as predicted: they narrow the process and
    /// do not move it. `None` if the covariance is not positive definite.
    pub fn new(draw: &Draw, runs: &Runs, planned: &[f64]) -> Option<Self> {
        let warp = Warp::new(draw.transform, runs);
        let mut whitened = replicates::means(&runs.counts, &warp.forward(&runs.y));

        let x = [&runs.x, planned].concat();
        let order = x.len() / runs.factors();
        let mut gram = gram(draw, &runs.categorical, &x);
        let stated = stated_noises(&warp, runs);
        let stated_noise = median(stated.clone());
        for recipe in 0..order {
            let count = runs.counts.get(recipe).copied().unwrap_or(1);
            let own = stated.get(recipe).copied().unwrap_or(stated_noise);
            gram.matrix[recipe * order + recipe] += draw.noise.parts().of_mean(count) + own;
        }
        let site_noises =
            censoring::replace_limits(&runs.sides, &mut whitened, &mut gram.matrix, order)?;

        let cholesky = Cholesky::new(&mut gram.matrix, order)?;
        cholesky.whiten(&mut whitened);
        whitened.resize(order, 0.0);
        let is_finite = whitened.iter().all(|value| value.is_finite());
        is_finite.then(|| Self {
            draw: draw.clone(),
            categorical: runs.categorical.clone(),
            warp,
            stated_noise,
            site_noises,
            features: gram.features,
            cholesky,
            whitened,
        })
    }

    /// The distribution at each point of `x`, which is laid out as in [`Runs`].
    pub fn predict(&self, x: &[f64]) -> Component {
        let projection = self.project(x, false);
        Component {
            warp: self.warp,
            noise: self.noise(),
            weight: vec![1.0; projection.mean.len()],
            mean: projection.mean,
            variance: projection.variance,
        }
    }

    /// The noise-free covariance between all points of `x`, in warped units.
    pub fn covariance(&self, x: &[f64]) -> Vec<f64> {
        let count = x.len() / self.categorical.len();
        let prior = gram(&self.draw, &self.categorical, x).matrix;
        let whitened = self.project(x, true).whitened;
        let mut matrix = filmfit_dense::row_products(&whitened, self.whitened.len());
        for (at, explained) in matrix.iter_mut().enumerate() {
            let row = at / count;
            let column = at % count;
            *explained = prior[row.min(column) * count + row.max(column)] - *explained;
        }
        matrix
    }

    /// The variance of a new run's noise, in warped units.
    pub fn noise(&self) -> f64 {
        self.draw.noise.of_new_run() + self.stated_noise
    }

    fn project(&self, x: &[f64], keep_whitened: bool) -> Projection {
        dispatch!(*LEVEL, simd => self.project_in_lanes(simd, x, keep_whitened))
    }

    #[inline(always)]
    fn project_in_lanes<S: Simd>(&self, simd: S, x: &[f64], keep_whitened: bool) -> Projection {
        let zero = splat(simd, 0.0);
        let factors = self.categorical.len();
        let covariance = Covariance::new(simd, &[&self.draw], &self.categorical);
        let mut block = Block::new(simd, &covariance);
        let mut solved = vec![[zero; BLOCK]; self.whitened.len()];
        let mut result = Projection::default();
        for points in x.chunks(Block::<S>::POINTS * factors) {
            let count = block.load(points, factors);
            block.covariances(&self.features, &mut solved);
            kernel!(simd, substitute::<S>(simd, &self.cholesky, &mut solved));
            let mut mean = [zero; BLOCK];
            let mut variance = block.variances();
            for (solved, &target) in solved.iter().zip(&self.whitened) {
                for r in 0..BLOCK {
                    mean[r] = solved[r].mul_add(target, mean[r]);
                    variance[r] = solved[r].mul_add(-solved[r], variance[r]);
                }
            }
            for point in 0..count {
                let r = point / V::<S>::LEN;
                let lane = point % V::<S>::LEN;
                result.mean.push(mean[r][lane]);
                result.variance.push(variance[r][lane].max(0.0));
                if keep_whitened {
                    let whitened = solved.iter().map(|solved| solved[r][lane]);
                    result.whitened.extend(whitened);
                }
            }
        }
        result
    }
}

/// The variance of each recipe's stated error, in warped units.
fn stated_noises(warp: &Warp, runs: &Runs) -> Vec<f64> {
    let variance = |(y, &error): (f64, &f64)| match error {
        0.0 => 0.0,
        _ => (error * warp.slope(y)).powi(2),
    };
    runs.first_responses()
        .zip(&runs.errors)
        .map(variance)
        .collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

fn gram(draw: &Draw, categorical: &[bool], x: &[f64]) -> Gram {
    dispatch!(*LEVEL, simd => Gram::new(simd, draw, categorical, x))
}

/// b ← L⁻¹ b for every point, two rows of L at a time so that each entry of b is loaded once for both.
#[inline(always)]
fn substitute<S: Simd>(simd: S, cholesky: &Cholesky, b: &mut [[V<S>; BLOCK]]) {
    for i in (0..b.len()).step_by(2) {
        let next = (i + 1).min(b.len() - 1);
        let upper = cholesky.row(i);
        let lower = cholesky.row(next);
        let mut first = b[i];
        let mut second = b[next];
        for ((solved, &upper), &lower) in b[..i].iter().zip(upper).zip(lower) {
            let upper = splat(simd, -upper);
            let lower = splat(simd, -lower);
            for r in 0..BLOCK {
                first[r] = solved[r].mul_add(upper, first[r]);
                second[r] = solved[r].mul_add(lower, second[r]);
            }
        }
        for r in 0..BLOCK {
            first[r] *= 1.0 / upper[i];
            second[r] = first[r].mul_add(-lower[i], second[r]) * (1.0 / lower[next]);
        }
        b[next] = second;
        b[i] = first;
    }
}
