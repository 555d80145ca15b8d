//! One draw of the hyperparameters, conditioned on the runs.

use super::covariance::Covariance;
use super::{Component, Draw, JITTER, Runs, Warp};
use crate::vector::{LEVEL, V, kernel, splat};
use fearless_simd::{dispatch, prelude::*};
use filmfit_dense::{Cholesky, dot};

/// Vectors of points that meet each run together.
const BLOCK: usize = 4;

/// A Gaussian process that has seen its runs.
#[derive(Clone, Debug)]
pub struct Posterior {
    draw: Draw,
    categorical: Vec<bool>,
    warp: Warp,
    /// The features of each recipe.
    features: Vec<f64>,
    /// L, where L Lᵀ is the recipes' covariance with their noise.
    factor: Cholesky,
    /// L⁻¹ times the transformed responses.
    whitened: Vec<f64>,
}

/// What the runs say of some points.
struct Projection {
    mean: Vec<f64>,
    variance: Vec<f64>,
    /// For each point, L⁻¹ times its covariance with the recipes; kept only on request.
    whitened: Option<Vec<f64>>,
}

impl Posterior {
    /// `planned` recipes are taken as run once and found as predicted: they narrow the process and
    /// do not move it. `None` if the covariance is not positive definite.
    pub fn new(draw: &Draw, runs: &Runs, planned: &[f64]) -> Option<Self> {
        let x = [&runs.x, planned].concat();
        let order = x.len() / runs.categorical.len();
        let (features, mut matrix) =
            dispatch!(*LEVEL, simd => prior(simd, draw, &runs.categorical, &x));
        for recipe in 0..order {
            let count = runs.counts.get(recipe).map_or(1.0, |&count| count as f64);
            matrix[recipe * order + recipe] +=
                draw.noise * draw.shared + (draw.noise * (1.0 - draw.shared) + JITTER) / count;
        }
        let (factor, warp) = (
            Cholesky::new(&mut matrix, order)?,
            Warp::new(draw.transform, &runs.y).0,
        );
        let mut whitened = warp.recipe_means(runs);
        factor.whiten(&mut whitened);
        whitened.resize(order, 0.0);
        let is_finite = whitened.iter().all(|value| value.is_finite());
        is_finite.then(|| Self {
            draw: draw.clone(),
            categorical: runs.categorical.clone(),
            warp,
            features,
            factor,
            whitened,
        })
    }

    /// The distribution at each point of `x`, which is laid out as in [`Runs`].
    pub fn predict(&self, x: &[f64]) -> Component {
        let Projection { mean, variance, .. } =
            dispatch!(*LEVEL, simd => self.project(simd, x, false));
        Component {
            warp: self.warp,
            noise: self.noise(),
            mean,
            variance,
        }
    }

    /// The noise-free covariance between all points of `x`, in transformed units.
    pub fn covariance(&self, x: &[f64]) -> Vec<f64> {
        let count = x.len() / self.categorical.len();
        let whitened = dispatch!(*LEVEL, simd => self.project(simd, x, true))
            .whitened
            .expect("it was asked for");
        let prior = dispatch!(*LEVEL, simd => prior(simd, &self.draw, &self.categorical, x)).1;
        let mut matrix = filmfit_dense::gram(&whitened, self.whitened.len(), false);
        for (at, explained) in matrix.iter_mut().enumerate() {
            let (i, j) = (at / count, at % count);
            *explained = prior[i.min(j) * count + i.max(j)] - *explained;
        }
        matrix
    }

    /// The squared error of predicting recipes from the others, over that of their mean, in
    /// transformed units; and the number of recipes tried, which is at most 100.
    pub fn leave_one_out(&self) -> (f64, usize) {
        let (order, packed) = (self.whitened.len(), self.factor.packed());
        let y: Vec<f64> = (0..order)
            .map(|i| dot(&packed[i * (i + 1) / 2..][..=i], &self.whitened[..=i]))
            .collect();
        let (mean, tried) = (
            y.iter().sum::<f64>() / order as f64,
            (0..order).step_by(order.div_ceil(100)),
        );
        // The error at recipe i is (K⁻¹ y)ᵢ / (K⁻¹)ᵢᵢ.
        let error = |recipe: usize| {
            let mut column = vec![0.0; order];
            column[recipe] = 1.0;
            self.factor.whiten(&mut column);
            dot(&column, &self.whitened) / dot(&column, &column)
        };
        let of_mean = tried
            .clone()
            .map(|recipe| ((y[recipe] - mean) * order as f64 / (order - 1) as f64).powi(2));
        (
            tried
                .clone()
                .map(|recipe| error(recipe).powi(2))
                .sum::<f64>()
                / of_mean.sum::<f64>(),
            tried.len(),
        )
    }

    /// The variance of a new run's noise, in transformed units.
    pub fn noise(&self) -> f64 {
        self.draw.noise + JITTER
    }

    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, x: &[f64], keep: bool) -> Projection {
        let (zero, lanes, order) = (splat(simd, 0.0), V::<S>::LEN, self.whitened.len());
        let covariance = Covariance::new(simd, &[&self.draw], &self.categorical);
        let mut result = Projection {
            mean: Vec::new(),
            variance: Vec::new(),
            whitened: keep.then(Vec::new),
        };
        let (mut block, mut solved) = (Block::new(simd, &covariance), vec![[zero; BLOCK]; order]);
        for points in x.chunks(BLOCK * lanes * self.categorical.len()) {
            let count = block.load(points, self.categorical.len());
            block.covariances(&self.features, &mut solved);
            kernel!(
                simd,
                substitute::<S>(simd, self.factor.packed(), &mut solved)
            );
            let (mut mean, mut variance) = ([zero; BLOCK], [zero; BLOCK]);
            for (r, row) in block.rows().into_iter().enumerate() {
                variance[r] = covariance.between([row], [row])[0][0];
            }
            for (solved, &target) in solved.iter().zip(&self.whitened) {
                for r in 0..BLOCK {
                    mean[r] = solved[r].mul_add(target, mean[r]);
                    variance[r] = solved[r].mul_add(-solved[r], variance[r]);
                }
            }
            for (r, lane) in (0..count).map(|point| (point / lanes, point % lanes)) {
                result.mean.push(mean[r][lane]);
                result.variance.push(variance[r][lane].max(0.0));
                result
                    .whitened
                    .iter_mut()
                    .for_each(|kept| kept.extend(solved.iter().map(|solved| solved[r][lane])));
            }
        }
        result
    }
}

/// The features of up to BLOCK vectors of points.
struct Block<'a, S: Simd> {
    simd: S,
    covariance: &'a Covariance<S>,
    features: Vec<V<S>>,
    /// Those of four recipes, the same in every lane.
    others: Vec<V<S>>,
}

impl<'a, S: Simd> Block<'a, S> {
    #[inline(always)]
    fn new(simd: S, covariance: &'a Covariance<S>) -> Self {
        Self {
            simd,
            covariance,
            features: Vec::new(),
            others: vec![splat(simd, 0.0); 4 * covariance.width()],
        }
    }

    /// Returns the number of points. Lanes past the last repeat it.
    fn load(&mut self, x: &[f64], factors: usize) -> usize {
        let (simd, count) = (self.simd, x.len() / factors);
        self.features.clear();
        kernel!(simd, {
            for first in (0..BLOCK).map(|r| r * V::<S>::LEN) {
                let factor = |f: usize| {
                    V::<S>::from_fn(simd, |lane| x[(first + lane).min(count - 1) * factors + f])
                };
                self.covariance.features(factor, &mut self.features);
            }
        });
        count
    }

    #[inline(always)]
    fn rows(&self) -> [&[V<S>]; BLOCK] {
        quarters::<S>(&self.features)
    }

    /// Fills `results` with the points' covariance with each recipe whose features are given.
    fn covariances(&mut self, recipes: &[f64], results: &mut [[V<S>; BLOCK]]) {
        kernel!(self.simd, {
            let width = self.covariance.width();
            for (recipes, results) in recipes.chunks(4 * width).zip(results.chunks_mut(4)) {
                for (lanes, &feature) in self.others.iter_mut().zip(recipes) {
                    *lanes = splat(self.simd, feature);
                }
                let tile = self
                    .covariance
                    .between(self.rows(), quarters::<S>(&self.others));
                for (result, column) in results.iter_mut().zip(tile) {
                    *result = column;
                }
            }
        })
    }
}

#[inline(always)]
fn quarters<S: Simd>(all: &[V<S>]) -> [&[V<S>]; 4] {
    let width = all.len() / 4;
    [
        &all[..width],
        &all[width..][..width],
        &all[2 * width..][..width],
        &all[3 * width..],
    ]
}

/// The recipes' features, and the upper triangle of their covariance.
#[inline(always)]
fn prior<S: Simd>(simd: S, draw: &Draw, categorical: &[bool], x: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let (lanes, order) = (V::<S>::LEN, x.len() / categorical.len());
    let covariance = Covariance::new(simd, &[draw], categorical);
    let (mut block, mut features, mut matrix) = (
        Block::new(simd, &covariance),
        Vec::new(),
        vec![0.0; order * order],
    );
    let (mut results, mut first) = (vec![[splat(simd, 0.0); BLOCK]; order], 0);
    for points in x.chunks(BLOCK * lanes * categorical.len()) {
        let count = block.load(points, categorical.len());
        for point in 0..count {
            features.extend(
                block.rows()[point / lanes]
                    .iter()
                    .map(|feature| feature[point % lanes]),
            );
        }
        block.covariances(&features, &mut results);
        for (row, result) in matrix
            .chunks_exact_mut(order)
            .zip(&results)
            .take(first + count)
        {
            for (entries, result) in row[first..first + count].chunks_mut(lanes).zip(result) {
                entries.copy_from_slice(&result.as_slice()[..entries.len()]);
            }
        }
        first += count;
    }
    (features, matrix)
}

/// b ← L⁻¹ b for every point, two rows of L at a time so that each b[k] is loaded once for both.
#[inline(always)]
fn substitute<S: Simd>(simd: S, packed: &[f64], b: &mut [[V<S>; BLOCK]]) {
    let row = |i: usize| &packed[i * (i + 1) / 2..][..=i];
    for i in (0..b.len()).step_by(2) {
        let next = (i + 1).min(b.len() - 1);
        let (upper, lower, mut first, mut second) = (row(i), row(next), b[i], b[next]);
        for ((solved, &upper), &lower) in b[..i].iter().zip(upper).zip(lower) {
            let (upper, lower) = (splat(simd, -upper), splat(simd, -lower));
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
