//! How long the chains run, on how many recipes, and which draws are kept.
//!
//! A likelihood costs recipes³. So the chains warm up on a few recipes, move on to more, and past
//! some hundreds learn the hyperparameters from a part of the table. Predictions use all of it.

use super::chains::{Chains, log_likelihood};
use super::prior::Prior;
use super::sampler::Phase;
use super::training::Replicated;
use crate::Progress;
use filmfit_lanes::process::Draw;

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

/// A draw with its log likelihood.
#[derive(Clone)]
pub(super) struct Scored {
    draw: Draw,
    log_likelihood: f64,
}

/// One family's draws.
pub(super) fn sample(
    prior: &Prior,
    table: &Replicated,
    seed: u64,
    progress: &dyn Progress,
) -> Vec<Scored> {
    let sizes = warm_up_sizes(table.recipes(), prior.factors());
    let mut chains = Chains::new(prior, table.runs(sizes[0]), seed);
    let history = warm_up(&mut chains, table, &sizes, progress);
    if table.recipes() <= FEW_RECIPES {
        warm_up_while_rising(&mut chains, history, progress);
    }
    take_draws(&mut chains, progress)
}

/// The number of recipes in each stretch of warm-up. The last also gives the draws.
fn warm_up_sizes(recipes: usize, factors: usize) -> Vec<usize> {
    // More factors have more hyperparameters to settle.
    let effort = factors.div_ceil(10);
    let mut sizes = Vec::new();
    let mut add = |stretches: usize, size: usize| {
        sizes.extend(std::iter::repeat_n(size.min(recipes), stretches * effort));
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

fn take_draws(chains: &mut Chains, progress: &dyn Progress) -> Vec<Scored> {
    let mut draws = Vec::new();
    for _ in 0..DRAWS {
        chains.advance(THINNING, Phase::Sampling, progress);
        draws.extend(chains.possible().map(|chain| Scored {
            draw: chain.draw(),
            log_likelihood: log_likelihood(chain),
        }));
    }
    draws
}

/// A large table's draws differ little and take recipes² of memory each, so it keeps only the likeliest.
pub(super) fn keep(mut draws: Vec<Scored>, recipes: usize) -> Vec<Draw> {
    let count = match recipes {
        ..=200 => 32,
        201..=1000 => 16,
        1001..=3000 => 8,
        _ => 4,
    };
    draws.sort_by(|a, b| b.log_likelihood.total_cmp(&a.log_likelihood));
    draws.truncate(count);
    draws.into_iter().map(|scored| scored.draw).collect()
}
