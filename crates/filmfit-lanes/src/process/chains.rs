//! Serves likelihoods to Markov chains, one chain in each lane.

use super::likelihood::Likelihood;
use super::{Draw, Runs};
use crate::vector::{LEVEL, V, kernel};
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
    let mut likelihood = Likelihood::new(simd, runs);
    for chains in chains.chunks_mut(V::<S>::LEN) {
        while !chains.iter().all(|chain| chain.is_done()) && !cancelled() {
            let draws: Vec<&Draw> = chains.iter().map(|chain| chain.proposal()).collect();
            let answers = kernel!(simd, likelihood.logarithm(&draws));
            for (lane, chain) in chains.iter_mut().enumerate() {
                if !chain.is_done() {
                    chain.answer(answers[lane]);
                }
            }
        }
    }
}
