//! Fits the constants of the Gaussian process's prior to a collection of tables. It serves those who
//! maintain the model, through the example `fit_prior`; fitting a model does not use it.
//!
//! The method is empirical Bayes by Monte Carlo EM (Wei and Tanner, 1990). It raises the sum of the
//! log marginal likelihoods of all responses under each of the families. A round has two steps:
//!
//! 1. Draw each response's hyperparameters from their posterior under the present constants.
//! 2. Take the constants under which all those draws are likeliest.
//!
//! The chains go on from round to round. The rounds wander about the optimum by the error of the
//! draws, so there should be enough of them to see the constants settle.

mod maximise;

pub use super::prior::{Constants, Hierarchical, Normal, SHIPPED, START};

use super::chains::Chains;
use super::part::Training;
use super::reading::{Reading, Terms};
use super::sampler::Phase;
use super::schedule::FAMILIES;
use crate::dataset::{Dataset, Sample};
use crate::numbers::{derive_seed, range, varies};
use crate::{Error, Progress, Result};
use itertools::Itertools;
use maximise::Tally;
use rayon::prelude::*;

/// A response with fewer recipes says too little to be used.
const FEWEST_RECIPES: usize = 5;
/// Stretches of warm-up before the first round. This is far longer than in a fit, since chains that
/// have not left their start would make the prior too narrow.
const FIRST_STRETCHES: usize = 40;
/// Likelihoods in which a chain settles under new constants, and likelihoods before each draw.
const SETTLING: usize = 100;
const THINNING: usize = 50;

/// The settings of a [`PriorFit`].
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The constants of the first round.
    pub start: Constants,
    /// The most recipes of one response that are used.
    pub recipes: usize,
    /// The draws from each chain in a round.
    pub draws: usize,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            start: START,
            recipes: 64,
            draws: 8,
            seed: crate::DEFAULT_SEED,
        }
    }
}

/// A fit of the prior that is under way.
pub struct PriorFit {
    /// For each response, those of each family.
    chains: Vec<Chains>,
    responses: usize,
    constants: Constants,
    draws: usize,
}

impl PriorFit {
    /// Warms up chains for each response that varies and has at least five recipes. All such
    /// responses weigh the same.
    pub fn new(datasets: &[Dataset], settings: &Settings, progress: &dyn Progress) -> Self {
        let samples = datasets
            .iter()
            .flat_map(|data| (0..data.responses.len()).map(|response| data.sample(response)))
            .collect_vec();
        Self::of_samples(&samples, settings, progress)
    }

    fn of_samples(samples: &[Sample], settings: &Settings, progress: &dyn Progress) -> Self {
        let trainings = samples.iter().filter_map(usable).collect_vec();
        let mut chains = Vec::new();
        for (response, training) in trainings.iter().enumerate() {
            for family in FAMILIES {
                chains.push(Chains::new(
                    &training.prior(settings.start, family),
                    training
                        .replicated
                        .runs(settings.recipes.max(FEWEST_RECIPES)),
                    derive_seed(settings.seed, [response]),
                ));
            }
        }
        chains.par_iter_mut().for_each(|chains| {
            for _ in 0..FIRST_STRETCHES {
                chains.warm_up(progress);
            }
        });
        Self {
            chains,
            responses: trainings.len(),
            constants: settings.start,
            draws: settings.draws,
        }
    }

    /// The number of responses that are used.
    pub fn responses(&self) -> usize {
        self.responses
    }

    /// Does one round, and returns its constants. One on which no table bears keeps its value.
    pub fn round(&mut self, progress: &dyn Progress) -> Result<Constants> {
        let tallies: Vec<Tally> = self
            .chains
            .par_iter_mut()
            .map(|chains| draw(chains, self.constants, self.draws, progress))
            .collect();
        if progress.cancelled() {
            return Err(Error::Cancelled);
        }
        self.constants = maximise::likeliest(&self.constants, &tallies);
        Ok(self.constants)
    }
}

fn usable(sample: &Sample) -> Option<Training> {
    if sample.labels.is_some() || !varies(range(sample.y.iter().copied())) {
        return None;
    }
    let view = Reading::learn(sample, Terms::default()).view(sample);
    let training = Training::new(&view, &[], &sample.ranges());
    (training.replicated.recipes() >= FEWEST_RECIPES).then_some(training)
}

/// A round's first step, for one response and family.
fn draw(chains: &mut Chains, constants: Constants, draws: usize, progress: &dyn Progress) -> Tally {
    chains.set_constants(constants);
    chains.advance(SETTLING, Phase::WarmUp, progress);
    let has_replicates = chains.runs().y.len() > chains.runs().recipes();
    let mut tally = Tally::default();
    for _ in 0..draws {
        chains.advance(THINNING, Phase::Sampling, progress);
        for chain in chains.possible() {
            tally.add(chain.prior(), &chain.position.z, has_replicates);
        }
    }
    tally
}

#[cfg(test)]
mod tests {
    use super::super::synthetic;
    use super::*;
    use crate::Silent;
    use crate::numbers::{deviation, mean};

    /// The noise is large enough for 28 runs to determine it. The tolerances allow for the few tables
    /// and rounds, and for fitting each table by the other family too.
    #[test]
    fn tables_from_a_shifted_prior_give_its_constants() {
        let mut truth = START;
        truth.noise = Normal {
            mean: -1.0,
            deviation: 0.3,
        };
        truth.curvature.mean = 0.0;
        truth.curvature.between_tables = 0.3;
        let tables = (0..48)
            .map(|seed| synthetic::table(truth, 28, seed))
            .collect_vec();

        let mut start = START;
        start.noise = Normal {
            mean: -3.0,
            deviation: 1.5,
        };
        start.curvature.mean = -2.5;
        let settings = Settings {
            start,
            draws: 2,
            ..Settings::default()
        };
        let mut fit = PriorFit::of_samples(&tables, &settings, &Silent);
        let mut found = start;
        for _ in 0..20 {
            found = fit.round(&Silent).unwrap();
        }

        // The model divides each response by its standard deviation, and so every size too.
        let log_units = tables
            .iter()
            .map(|table| deviation(&table.y).ln())
            .collect_vec();
        let noise = truth.noise.mean - mean(&log_units);
        let noise_deviation = truth.noise.deviation.hypot(deviation(&log_units));
        let curvature = truth.curvature.mean - mean(&log_units);
        assert!((found.noise.mean - noise).abs() < 0.25, "{found:.2?}");
        assert!(
            (found.noise.deviation - noise_deviation).abs() < 0.2,
            "{found:.2?}"
        );
        assert!(
            (found.curvature.mean - curvature).abs() < 0.6,
            "{found:.2?}"
        );
    }

    #[test]
    fn a_constant_or_tiny_table_is_not_used() {
        let mut constant = synthetic::table(SHIPPED, 10, 0);
        constant.y.fill(3.0);
        let tables = [constant, synthetic::table(SHIPPED, 4, 1)];
        let mut fit = PriorFit::of_samples(&tables, &Settings::default(), &Silent);
        assert_eq!(fit.responses(), 0);
        assert_eq!(fit.round(&Silent).unwrap(), START);
    }
}
