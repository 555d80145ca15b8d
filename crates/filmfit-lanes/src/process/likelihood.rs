//! The likelihood of the hyperparameters, for one Markov chain in each lane.

use super::covariance::Covariance;
use super::warp::Lanes;
use super::{Draw, JITTER, Runs};
use crate::math::ln;
use crate::triangle::Triangle;
use crate::vector::{LEVEL, V, dot, gather, kernel, splat};
use fearless_simd::{dispatch, prelude::*};

/// A sampler that asks for one likelihood at a time.
pub trait Chain {
    /// The draw whose likelihood it needs.
    fn proposal(&self) -> &Draw;
    /// Takes that logarithm, which is NaN if the covariance could not be factored.
    fn answer(&mut self, log_likelihood: f64);
    /// Whether it needs no more.
    fn is_done(&self) -> bool;
}

/// Serves the chains, which are of one family, until all are done or `cancelled` is true.
pub fn run_chains(runs: &Runs, chains: &mut [&mut dyn Chain], cancelled: &dyn Fn() -> bool) {
    dispatch!(*LEVEL, simd => serve(simd, runs, chains, cancelled));
}

#[inline(always)]
fn serve<S: Simd>(
    simd: S,
    runs: &Runs,
    chains: &mut [&mut dyn Chain],
    cancelled: &dyn Fn() -> bool,
) {
    let mut space = Workspace::new(simd, runs);
    for chains in chains.chunks_mut(V::<S>::LEN) {
        while !chains.iter().all(|chain| chain.is_done()) && !cancelled() {
            let draws: Vec<&Draw> = chains.iter().map(|chain| chain.proposal()).collect();
            let likelihoods = kernel!(simd, space.log_likelihood(&draws));
            for (lane, chain) in chains
                .iter_mut()
                .enumerate()
                .filter(|(_, chain)| !chain.is_done())
            {
                chain.answer(likelihoods[lane]);
            }
        }
    }
}

struct Workspace<'a, S: Simd> {
    simd: S,
    runs: &'a Runs,
    factor: Triangle<S>,
    features: Vec<V<S>>,
    values: Vec<V<S>>,
    means: Vec<V<S>>,
}

impl<'a, S: Simd> Workspace<'a, S> {
    fn new(simd: S, runs: &'a Runs) -> Self {
        let [features, values, means] = Default::default();
        Self {
            simd,
            runs,
            factor: Triangle::new(simd),
            features,
            values,
            means,
        }
    }

    /// The log likelihood without its constant. A recipe's n replicates enter as their mean, whose noise is
    /// σ² (ρ + (1 − ρ) / n), and as their scatter about it, of variance σ² (1 − ρ).
    #[inline(always)]
    fn log_likelihood(&mut self, draws: &[&Draw]) -> V<S> {
        let Self {
            simd,
            runs,
            ref mut factor,
            ref mut features,
            ref mut values,
            ref mut means,
        } = *self;
        let (zero, recipes, factors) =
            (splat(simd, 0.0), runs.counts.len(), runs.categorical.len());
        let transforms: Vec<_> = draws.iter().map(|draw| draw.transform).collect();
        let jacobian = Lanes::standardised(simd, &transforms, &runs.y, values).1;
        let (mut scatter, mut rest) = (zero, values.as_slice());
        means.clear();
        for &count in &runs.counts {
            let (replicates, mut mean) = (
                rest.split_off(..count).expect("counts add up to the runs"),
                zero,
            );
            for &value in replicates {
                mean += value / count as f64;
            }
            for &value in replicates {
                scatter += (value - mean) * (value - mean);
            }
            means.push(mean);
        }
        means.resize(recipes.next_multiple_of(4), zero);

        let covariance = Covariance::new(simd, draws, &runs.categorical);
        let width = covariance.width();
        features.clear();
        for recipe in 0..recipes {
            covariance.features(
                #[inline(always)]
                |f| splat(simd, runs.x[recipe * factors + f]),
                features,
            );
        }
        let common = gather(simd, draws, |draw| draw.noise * draw.shared);
        let own = gather(simd, draws, |draw| {
            draw.noise * (1.0 - draw.shared) + JITTER
        });
        let row = |recipe: usize| &features[recipe.min(recipes - 1) * width..][..width];
        factor.factor(
            recipes,
            #[inline(always)]
            |i, j| {
                let quad = |p: usize| [row(4 * p), row(4 * p + 1), row(4 * p + 2), row(4 * p + 3)];
                let mut tile = covariance.between(quad(i), quad(j));
                // Rows past the last recipe are those of the identity.
                for r in (recipes - 4 * i).min(4)..4 {
                    for column in &mut tile {
                        column[r] = zero;
                    }
                }
                for c in 0..if i == j { 4 } else { 0 } {
                    tile[c][c] += match runs.counts.get(4 * i + c) {
                        Some(&count) => common + own / count as f64,
                        None => splat(simd, 1.0),
                    };
                }
                tile
            },
        );
        factor.whiten(means);
        let mut total = jacobian
            - (dot(simd, means, means)
                + scatter / own
                + ln(simd, own) * (runs.y.len() - recipes) as f64)
                * 0.5;
        for p in 0..recipes.div_ceil(4) {
            let diagonal = factor.tile(p, p);
            total += ln(
                simd,
                diagonal[0][0] * diagonal[1][1] * diagonal[2][2] * diagonal[3][3],
            );
        }
        total
    }
}
