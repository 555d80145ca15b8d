//! The marginal likelihood of one draw of the hyperparameters in each lane. For the recipes' means
//! m, whose covariance with their noise is L Lᵀ, and without its constant:
//!
//! ```text
//! ln p = ln |Jacobian of the warp| − ½ ‖L⁻¹ m‖² + ln p(scatter) − Σ ln Lᵢᵢ
//! ```

use super::covariance::Covariance;
use super::noise::{self, NoiseParts};
use super::replicates::Scatter;
use super::warp::LaneWarp;
use super::{Draw, Runs};
use crate::math::ln;
use crate::triangle::{Tile, Triangle};
use crate::vector::{V, dot, splat};
use fearless_simd::prelude::*;

/// The runs, with the memory that every evaluation reuses.
pub(super) struct Likelihood<'a, S: Simd> {
    simd: S,
    runs: &'a Runs,
    /// The warped response of each run.
    values: Vec<V<S>>,
    /// Their mean for each recipe.
    means: Vec<V<S>>,
    features: Vec<V<S>>,
    cholesky: Triangle<S>,
}

impl<'a, S: Simd> Likelihood<'a, S> {
    pub fn new(simd: S, runs: &'a Runs) -> Self {
        Self {
            simd,
            runs,
            values: Vec::new(),
            means: Vec::new(),
            features: Vec::new(),
            cholesky: Triangle::new(simd),
        }
    }

    /// NaN in a lane whose covariance cannot be factored.
    #[inline(always)]
    pub fn logarithm(&mut self, draws: &[&Draw]) -> V<S> {
        let simd = self.simd;
        let log_jacobian = self.warp(draws);
        let scatter = Scatter::split(simd, &self.runs.counts, &self.values, &mut self.means);
        let covariance = Covariance::new(simd, draws, &self.runs.categorical);
        let noise = noise::in_lanes(simd, draws);
        self.find_features(&covariance);
        self.factor(&covariance, noise);
        let deviance = scatter.add_deviance(simd, self.whitened_squares(), noise.independent);
        self.subtract_log_diagonal(log_jacobian - deviance * 0.5)
    }

    /// Warps the responses, and returns the logarithm of the Jacobian.
    #[inline(always)]
    fn warp(&mut self, draws: &[&Draw]) -> V<S> {
        let transforms: Vec<_> = draws.iter().map(|draw| draw.transform).collect();
        LaneWarp::new(self.simd, &transforms, &self.runs.y)
            .standardise(&self.runs.y, &mut self.values)
    }

    #[inline(always)]
    fn find_features(&mut self, covariance: &Covariance<S>) {
        let simd = self.simd;
        self.features.clear();
        for recipe in self.runs.x.chunks_exact(self.runs.factors()) {
            covariance.features(
                #[inline(always)]
                |factor| splat(simd, recipe[factor]),
                &mut self.features,
            );
        }
    }

    /// Factors covariance + noise. Each tile is computed as the factoring asks for it.
    #[inline(always)]
    fn factor(&mut self, covariance: &Covariance<S>, noise: NoiseParts<V<S>>) {
        let simd = self.simd;
        let counts = self.runs.counts.as_slice();
        let recipes = counts.len();
        let width = covariance.width();
        let features = self.features.as_slice();
        let row = |recipe: usize| &features[recipe.min(recipes - 1) * width..][..width];
        let panel = |p: usize| [row(4 * p), row(4 * p + 1), row(4 * p + 2), row(4 * p + 3)];
        self.cholesky.factor(
            recipes,
            #[inline(always)]
            |i, j| {
                let mut tile = covariance.between(panel(i), panel(j));
                clear_rows_from(simd, &mut tile, recipes - 4 * i);
                if i == j {
                    add_noise(simd, &mut tile, noise, &counts[4 * i..]);
                }
                tile
            },
        );
    }

    /// ‖L⁻¹ m‖².
    #[inline(always)]
    fn whitened_squares(&mut self) -> V<S> {
        let padded = self.runs.recipes().next_multiple_of(4);
        self.means.resize(padded, splat(self.simd, 0.0));
        self.cholesky.whiten(&mut self.means);
        dot(self.simd, &self.means, &self.means)
    }

    /// total − Σ ln Lᵢᵢ. The factor's diagonal holds 1 / Lᵢᵢ.
    #[inline(always)]
    fn subtract_log_diagonal(&self, mut total: V<S>) -> V<S> {
        for panel in 0..self.runs.recipes().div_ceil(4) {
            let tile = self.cholesky.tile(panel, panel);
            total += ln(self.simd, tile[0][0] * tile[1][1] * tile[2][2] * tile[3][3]);
        }
        total
    }
}

/// Rows past the last recipe are those of the identity, so they have no covariance.
#[inline(always)]
fn clear_rows_from<S: Simd>(simd: S, tile: &mut Tile<S>, first: usize) {
    for row in first.min(4)..4 {
        for column in &mut *tile {
            column[row] = splat(simd, 0.0);
        }
    }
}

/// Adds each recipe's noise to a tile's diagonal, and 1 past the last recipe.
#[inline(always)]
fn add_noise<S: Simd>(simd: S, tile: &mut Tile<S>, noise: NoiseParts<V<S>>, counts: &[usize]) {
    for c in 0..4 {
        tile[c][c] += match counts.get(c) {
            Some(&count) => noise.of_mean(count),
            None => splat(simd, 1.0),
        };
    }
}
