//! How long the chains run, on how many recipes, and which draws are kept.
//!
//! A likelihood costs recipes³. So the chains warm up on a few recipes, move on to more, and past
//! some hundreds learn the hyperparameters from a part of the table. Predictions use all of it.

use super::chains::{CHAINS, Chains, log_likelihood};
use super::part::{Job, Training};
use super::prior::{Prior, SHIPPED};
use super::sampler::Phase;
use super::training::Replicated;
use crate::Progress;
use crate::numbers::{mean, range};
use filmfit_lanes::process::{Draw, Family};
use itertools::Itertools;
use rayon::prelude::*;

pub(super) const FAMILIES: [Family; 3] = [Family::Network, Family::Smooth, Family::Rough];

/// How many times the usual number of likelihoods the chains get. More serves to check the sampler.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort(pub usize);

impl Effort {
    /// That of every fit.
    pub const USUAL: Self = Self(1);
}

/// Up to this many recipes, all of them serve from the start.
const FEW_RECIPES: usize = 64;
/// Such a table gets at most this many extra stretches of warm-up,
const MOST_EXTRA_STRETCHES: usize = 6;
/// while the mean log likelihood has risen by this much in the last two.
const LEAST_RISE: f64 = 1.5;
/// Draws from each chain.
const DRAWS: usize = 2;
/// Likelihoods before each of them.
const THINNING: usize = 16;
/// A family keeps all its draws while its mean log likelihood is within this of the best family's,
/// which is about the error of that mean. Beyond that, its share falls at this rate.
const CLOSE_ENOUGH: f64 = 2.0;
const FALL_OF_SHARE: f64 = 0.5;

/// A draw with its log likelihood.
#[derive(Clone)]
struct Scored {
    draw: Draw,
    log_likelihood: f64,
}

/// The draws that a part keeps.
pub(super) fn draws(training: &Training, job: Job) -> Vec<Draw> {
    let of_family = |&family: &Family| {
        let prior = training.prior(SHIPPED, family);
        sample(&prior, &training.replicated, job)
    };
    let families = FAMILIES.par_iter().map(of_family).collect();
    keep(families, training.replicated.recipes())
}

/// One family's draws.
fn sample(prior: &Prior, table: &Replicated, job: Job) -> Vec<Scored> {
    let progress = job.progress;
    let effort = job.effort.0;
    let sizes = warm_up_sizes(table.recipes(), prior.factors());
    let sizes = sizes
        .into_iter()
        .flat_map(|size| std::iter::repeat_n(size, effort))
        .collect_vec();
    let mut chains = Chains::new(prior, table.runs(sizes[0]), job.seed);
    let history = warm_up(&mut chains, table, &sizes, progress);
    if table.recipes() <= FEW_RECIPES {
        warm_up_while_rising(&mut chains, history, progress);
    }
    take_draws(&mut chains, effort, progress)
}

/// The number of recipes in each stretch of warm-up. The last also gives the draws.
fn warm_up_sizes(recipes: usize, factors: usize) -> Vec<usize> {
    // More factors have more hyperparameters to settle.
    let repeats = factors.div_ceil(10);
    let mut sizes = Vec::new();
    let mut add = |stretches: usize, size: usize| {
        sizes.extend(std::iter::repeat_n(size.min(recipes), stretches * repeats));
    };
    if recipes <= FEW_RECIPES {
        add(4, recipes);
    } else if recipes <= 400 {
        add(8, 56);
        add(1, 112);
        add(1, 176);
    } else {
        add(8, 56);
        add(8, 128);
        add(8, 256);
        add(4, 512);
    }
    sizes
}

/// Returns the mean log likelihood after each stretch.
fn warm_up(
    chains: &mut Chains,
    table: &Replicated,
    sizes: &[usize],
    progress: &dyn Progress,
) -> Vec<f64> {
    let cost = |sizes: &[usize]| sizes.iter().map(|&size| (size as u64).pow(3)).sum::<u64>();
    let mut history = Vec::new();
    for (stretch, &size) in sizes.iter().enumerate() {
        if size != chains.runs().recipes() {
            chains.set_runs(table.runs(size));
        }
        history.push(chains.warm_up(progress));
        // Warm-up counts as a third of the work.
        progress.advance("Sampling", cost(&sizes[..=stretch]), 3 * cost(sizes));
    }
    history
}

/// Runs with little noise have a narrow posterior, which the chains reach late.
fn warm_up_while_rising(chains: &mut Chains, mut history: Vec<f64>, progress: &dyn Progress) {
    for _ in 0..MOST_EXTRA_STRETCHES {
        let rise = history[history.len() - 1] - history[history.len() - 3];
        if rise < LEAST_RISE {
            break;
        }
        history.push(chains.warm_up(progress));
    }
}

fn take_draws(chains: &mut Chains, effort: usize, progress: &dyn Progress) -> Vec<Scored> {
    let mut draws = Vec::new();
    for _ in 0..DRAWS {
        chains.advance(THINNING * effort, Phase::Sampling, progress);
        draws.extend(chains.possible().map(|chain| Scored {
            draw: chain.draw(),
            log_likelihood: log_likelihood(chain),
        }));
    }
    draws
}

/// Each family keeps its likeliest draws, and more of them the better it fits the runs.
fn keep(mut families: Vec<Vec<Scored>>, recipes: usize) -> Vec<Draw> {
    families.retain(|draws| !draws.is_empty());
    let fit_of =
        |draws: &Vec<Scored>| mean(&draws.iter().map(|it| it.log_likelihood).collect_vec());
    let fits = families.iter().map(fit_of).collect_vec();
    let (_, best) = range(fits.iter().copied());
    let share = |fit: &f64| (-FALL_OF_SHARE * (best - fit - CLOSE_ENOUGH).max(0.0)).exp();
    let shares = fits.iter().map(share).collect_vec();
    let of_best = most_draws(recipes) as f64 / shares.iter().sum::<f64>();
    let of_best = of_best.min((DRAWS * CHAINS) as f64);

    let mut kept = Vec::new();
    for (mut draws, share) in families.into_iter().zip(shares) {
        draws.sort_by(|a, b| b.log_likelihood.total_cmp(&a.log_likelihood));
        draws.truncate((share * of_best).round() as usize);
        kept.extend(draws.into_iter().map(|scored| scored.draw));
    }
    kept
}

/// A large table's draws differ little, and take recipes² of memory each.
fn most_draws(recipes: usize) -> usize {
    match recipes {
        ..=100 => 48,
        101..=200 => 32,
        201..=1000 => 15,
        1001..=3000 => 7,
        _ => 4,
    }
}
