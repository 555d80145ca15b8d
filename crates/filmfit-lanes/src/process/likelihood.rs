//! The marginal likelihood of one draw of the hyperparameters in each lane. For the recipes' means
//! m, whose covariance with their noise is L Lᵀ, and without its constant:
//!
//! ```text
//! ln p = ln |Jacobian of the warp| − ½ ‖L⁻¹ m‖² + ln p(scatter) − Σ ln Lᵢᵢ
//! ```
//!
//! A run that has only a limit gives the logarithm of its chance instead (`censoring`).

use super::censoring::truncate;
use super::covariance::Covariance;
use super::noise::{self, NoiseParts};
use super::replicates::Scatter;
use super::warp::LaneWarp;
use super::{Draw, Runs, Side};
use crate::math::ln;
use crate::triangle::{Quad, Tile, Triangle, eliminate};
use crate::vector::{V, splat};
use fearless_simd::prelude::*;

/// The runs, with the memory that every evaluation reuses.
pub(super) struct Likelihood<'a, S: Simd> {
    simd: S,
    runs: &'a Runs,
    /// The warped response of each run.
    values: Vec<V<S>>,
    /// Their mean for each recipe.
    means: Vec<V<S>>,
    /// The variance of each recipe's mean about f.
    noises: Vec<V<S>>,
    /// L⁻¹ m.
    whitened: Vec<V<S>>,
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
            noises: Vec::new(),
            whitened: Vec::new(),
            features: Vec::new(),
            cholesky: Triangle::new(simd),
        }
    }

    /// NaN in a lane whose covariance cannot be factored.
    #[inline(always)]
    pub fn logarithm(&mut self, draws: &[&Draw]) -> V<S> {
        let simd = self.simd;
        let transforms: Vec<_> = draws.iter().map(|draw| draw.transform).collect();
        let mut warp = LaneWarp::new(simd, &transforms, &self.runs.y);
        let log_jacobian = warp.standardise(self.runs, &mut self.values);
        let scatter = Scatter::split(simd, &self.runs.counts, &self.values, &mut self.means);
        let covariance = Covariance::new(simd, draws, &self.runs.categorical);
        let noise = noise::in_lanes(simd, draws);
        self.find_noises(noise, &warp);
        self.find_features(&covariance);
        let of_means = self.factor(&covariance);
        log_jacobian + of_means - scatter.deviance(simd, noise.independent) * 0.5
    }

    #[inline(always)]
    fn find_noises(&mut self, noise: NoiseParts<V<S>>, warp: &LaneWarp<S>) {
        self.noises.clear();
        for (recipe, y) in self.runs.first_responses().enumerate() {
            let mut variance = noise.of_mean(self.runs.counts[recipe]);
            if self.runs.errors[recipe] > 0.0 {
                let error = warp.forward(splat(self.simd, y)).slope * self.runs.errors[recipe];
                variance += error * error;
            }
            self.noises.push(variance);
        }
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

    /// Factors covariance + noise, and returns ln p(m). Each tile is computed as the factoring asks for it.
    #[inline(always)]
    fn factor(&mut self, covariance: &Covariance<S>) -> V<S> {
        let simd = self.simd;
        let recipes = self.runs.recipes();
        let width = covariance.width();
        let features = self.features.as_slice();
        let noises = self.noises.as_slice();
        let row = |recipe: usize| &features[recipe.min(recipes - 1) * width..][..width];
        let panel = |p: usize| [row(4 * p), row(4 * p + 1), row(4 * p + 2), row(4 * p + 3)];
        self.whitened.clear();
        let mut chain_rule = ChainRule {
            simd,
            means: &self.means,
            sides: &self.runs.sides,
            whitened: &mut self.whitened,
            logarithm: splat(simd, 0.0),
        };
        self.cholesky.factor_with(
            recipes,
            #[inline(always)]
            |i, j| {
                let mut tile = covariance.between(panel(i), panel(j));
                clear_rows_from(simd, &mut tile, recipes - 4 * i);
                if i == j {
                    add_noise(simd, &mut tile, &noises[4 * i..]);
                }
                tile
            },
            #[inline(always)]
            |left, tile| chain_rule.add_panel(left, tile),
        );
        chain_rule.logarithm
    }
}

/// ln p(m) as a sum over the recipes, each given those before it.
struct ChainRule<'a, S: Simd> {
    simd: S,
    means: &'a [V<S>],
    sides: &'a [Side],
    /// L⁻¹ m, for the recipes so far.
    whitened: &'a mut Vec<V<S>>,
    logarithm: V<S>,
}

impl<S: Simd> ChainRule<'_, S> {
    /// Factors the diagonal tile of the next four recipes, whose diagonal has their variances.
    #[inline(always)]
    fn add_panel(&mut self, left: &[Quad<S>], tile: &mut Tile<S>) {
        let simd = self.simd;
        let one = splat(simd, 1.0);
        let first = left.len();
        let mut errors = [splat(simd, 0.0); 4];
        for (error, &mean) in errors.iter_mut().zip(&self.means[first..]) {
            *error = mean;
        }
        for (column, &whitened) in left.iter().zip(&*self.whitened) {
            for r in 0..4 {
                errors[r] = column[r].mul_add(-whitened, errors[r]);
            }
        }
        // The product of 1 / Lᵢᵢ over the measured recipes.
        let mut reciprocals = one;
        for c in 0..4 {
            let side = self.sides.get(first + c).copied().unwrap_or(Side::Exact);
            let whitened = if side == Side::Exact {
                eliminate::<S>(tile, c, one);
                let whitened = errors[c] * tile[c][c];
                reciprocals *= tile[c][c];
                self.logarithm -= whitened * whitened * 0.5;
                whitened
            } else {
                let limit = truncate(simd, errors[c] * -side.sign() / tile[c][c].sqrt());
                self.logarithm += limit.log_chance;
                tile[c][c] /= limit.narrowing;
                eliminate::<S>(tile, c, one);
                limit.shift * side.sign() / limit.narrowing.sqrt()
            };
            for r in c + 1..4 {
                errors[r] = tile[c][r].mul_add(-whitened, errors[r]);
            }
            self.whitened.push(whitened);
        }
        self.logarithm += ln(simd, reciprocals);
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
fn add_noise<S: Simd>(simd: S, tile: &mut Tile<S>, noises: &[V<S>]) {
    for c in 0..4 {
        tile[c][c] += noises.get(c).copied().unwrap_or(splat(simd, 1.0));
    }
}
