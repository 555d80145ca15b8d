//! The covariance of one draw at many points, one point in each lane.

use super::Draw;
use super::covariance::Covariance;
use crate::vector::{V, kernel, splat};
use fearless_simd::prelude::*;

/// Vectors of points that meet each recipe together.
pub(super) const BLOCK: usize = 4;

/// The features of up to [`BLOCK`] vectors of points.
pub(super) struct Block<'a, S: Simd> {
    simd: S,
    covariance: &'a Covariance<S>,
    features: Vec<V<S>>,
    /// Those of four recipes, the same in every lane.
    others: Vec<V<S>>,
}

impl<'a, S: Simd> Block<'a, S> {
    /// The most points that it holds.
    pub const POINTS: usize = BLOCK * V::<S>::LEN;

    #[inline(always)]
    pub fn new(simd: S, covariance: &'a Covariance<S>) -> Self {
        Self {
            simd,
            covariance,
            features: Vec::new(),
            others: vec![splat(simd, 0.0); 4 * covariance.width()],
        }
    }

    /// Returns the number of points. Lanes past the last repeat it.
    pub fn load(&mut self, x: &[f64], factors: usize) -> usize {
        let simd = self.simd;
        let count = x.len() / factors;
        self.features.clear();
        kernel!(simd, {
            for first in (0..BLOCK).map(|r| r * V::<S>::LEN) {
                let setting = |factor: usize| {
                    V::<S>::from_fn(simd, |lane| {
                        x[(first + lane).min(count - 1) * factors + factor]
                    })
                };
                self.covariance.features(setting, &mut self.features);
            }
        });
        count
    }

    /// The features of each vector of points.
    #[inline(always)]
    fn rows(&self) -> [&[V<S>]; BLOCK] {
        quarters::<S>(&self.features)
    }

    /// Each point's covariance with itself.
    #[inline(always)]
    pub fn variances(&self) -> [V<S>; BLOCK] {
        let mut variances = [splat(self.simd, 0.0); BLOCK];
        for (r, row) in self.rows().into_iter().enumerate() {
            variances[r] = self.covariance.between([row], [row])[0][0];
        }
        variances
    }

    /// Fills `results` with the points' covariance with each recipe whose features are given.
    pub fn covariances(&mut self, recipes: &[f64], results: &mut [[V<S>; BLOCK]]) {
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

/// The covariance of some points with each other, before any run is seen.
pub(super) struct Gram {
    /// The features of each point.
    pub features: Vec<f64>,
    /// A square matrix, of which the upper triangle is set.
    pub matrix: Vec<f64>,
}

impl Gram {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, draw: &Draw, categorical: &[bool], x: &[f64]) -> Self {
        let lanes = V::<S>::LEN;
        let factors = categorical.len();
        let order = x.len() / factors;
        let covariance = Covariance::new(simd, &[draw], categorical);
        let mut block = Block::new(simd, &covariance);
        let mut features = Vec::new();
        let mut matrix = vec![0.0; order * order];
        let mut results = vec![[splat(simd, 0.0); BLOCK]; order];
        let mut first = 0;
        for points in x.chunks(Block::<S>::POINTS * factors) {
            let count = block.load(points, factors);
            let end = first + count;
            for point in 0..count {
                let row = block.rows()[point / lanes];
                features.extend(row.iter().map(|feature| feature[point % lanes]));
            }
            block.covariances(&features, &mut results);
            for (row, result) in matrix.chunks_exact_mut(order).zip(&results).take(end) {
                for (entries, result) in row[first..end].chunks_mut(lanes).zip(result) {
                    entries.copy_from_slice(&result.as_slice()[..entries.len()]);
                }
            }
            first = end;
        }
        Self { features, matrix }
    }
}
