//! The Markov chains of one family, which advance together so that they fill the lanes.

use super::prior::{Constants, Prior};
use super::sampler::{Phase, SliceChain};
use crate::Progress;
use crate::numbers::{generator, mean};
use filmfit_lanes::process::{Chain, Runs, run_chains};
use itertools::Itertools;

pub(super) const CHAINS: usize = 8;
/// Likelihoods in one stretch of warm-up.
const STRETCH: usize = 24;
/// After a stretch, this many of the least likely chains are compared with as many of the likeliest.
const COMPARED: usize = 2;
/// A chain that is this far behind in log likelihood is stuck.
const STUCK: f64 = 8.0;

pub(super) struct Chains {
    chains: Vec<SliceChain>,
    runs: Runs,
}

impl Chains {
    pub fn new(prior: &Prior, runs: Runs, seed: u64) -> Self {
        let chain = |index: usize| {
            SliceChain::new(
                prior.clone(),
                generator(seed, [prior.family as usize, index]),
            )
        };
        Self {
            chains: (0..CHAINS).map(chain).collect(),
            runs,
        }
    }

    pub fn runs(&self) -> &Runs {
        &self.runs
    }

    /// Goes on with other runs of the same table.
    pub fn set_runs(&mut self, runs: Runs) {
        self.runs = runs;
        for chain in &mut self.chains {
            chain.position.log_likelihood = None;
        }
    }

    /// Goes on under another prior.
    pub fn set_constants(&mut self, constants: Constants) {
        for chain in &mut self.chains {
            chain.set_constants(constants);
        }
    }

    /// One stretch of warm-up. Returns the chains' mean log likelihood.
    pub fn warm_up(&mut self, progress: &dyn Progress) -> f64 {
        self.advance(STRETCH, Phase::WarmUp, progress);
        self.free_stuck();
        let known = self
            .chains
            .iter()
            .filter_map(|chain| chain.position.log_likelihood);
        mean(&known.collect_vec())
    }

    /// Gives each chain `budget` likelihoods.
    pub fn advance(&mut self, budget: usize, phase: Phase, progress: &dyn Progress) {
        let mut served: Vec<&mut dyn Chain> = Vec::with_capacity(CHAINS);
        for chain in &mut self.chains {
            chain.plan(budget, phase);
            served.push(chain);
        }
        run_chains(&self.runs, &mut served, &|| progress.cancelled());
    }

    /// The chains that stand on a possible draw.
    pub fn possible(&self) -> impl Iterator<Item = &SliceChain> {
        self.chains
            .iter()
            .filter(|chain| log_likelihood(chain).is_finite())
    }

    /// Moves each stuck chain to the position of a leading one.
    fn free_stuck(&mut self) {
        let chains = &mut self.chains;
        chains.sort_by(|a, b| log_likelihood(b).total_cmp(&log_likelihood(a)));
        for leading in 0..COMPARED {
            let trailing = CHAINS - 1 - leading;
            if log_likelihood(&chains[trailing]) < log_likelihood(&chains[leading]) - STUCK {
                chains[trailing].position = chains[leading].position.clone();
            }
        }
    }
}

/// −∞ where it is not known.
pub(super) fn log_likelihood(chain: &SliceChain) -> f64 {
    chain.position.log_likelihood.unwrap_or(f64::NEG_INFINITY)
}
