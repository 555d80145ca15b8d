//! How long the chains run, on how many recipes, and which draws are kept.
//!
//! A likelihood costs recipes³. So the chains warm up on a few recipes, move on to more, and past
//! some hundreds learn the hyperparameters from a part of the table. Predictions use all of it.

use super::chains::{Chains, log_likelihood};
use super::part::{Job, Training};
use super::prior::{Prior, SHIPPED};
use super::sampler::Phase;
use super::training::Replicated;
use crate::Progress;
use crate::numbers::mean;
use filmfit_lanes::process::{Draw, Family};
use itertools::Itertools;
use rayon::prelude::*;

pub(super) const FAMILIES: [Family; 3] = [Family::Network, Family::Smooth, Family::Rough];

/// How many times the usual number of likelihoods the chains get. More serves to check the sampler.
#[derive(Clone, Copy, Debug)]
pub struct Effort(pub usize);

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

/// A draw with its log likelihood.
#[derive(Clone)]
pub(super) struct Scored {
    draw: Draw,
    log_likelihood: f64,
}

/// The draws that a part keeps.
pub(super) fn draws(training: &Training, job: Job) -> Vec<Draw> {
    let of_family = |&family: &Family| {
        let prior = training.prior(SHIPPED, family);
        sample(&prior, &training.replicated, job)
    };
    let mask = crate::knob("FAM", 7.0) as usize;
    let families = FAMILIES
        .into_iter()
        .filter(|&f| mask >> f as usize & 1 == 1)
        .collect_vec();
    let families = families.par_iter().map(of_family).collect();
    keep(families, training.replicated.recipes())
}

/// One family's draws.
fn sample(prior: &Prior, table: &Replicated, job: Job) -> Vec<Scored> {
    let progress = job.progress;
    let effort = job.effort.0 * crate::knob("EFFORT", 1.0) as usize;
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

/// A large table's draws differ little and take recipes² of memory each, so it keeps only the likeliest.
fn keep(families: Vec<Vec<Scored>>, recipes: usize) -> Vec<Draw> {
    let count = match recipes {
        ..=200 => 32,
        201..=1000 => 16,
        1001..=3000 => 8,
        _ => 4,
    };
    let families = families
        .into_iter()
        .filter(|draws| !draws.is_empty())
        .collect_vec();
    let scores = families
        .iter()
        .map(|draws| mean(&draws.iter().map(|d| d.log_likelihood).collect_vec()))
        .collect_vec();
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let weights = scores
        .iter()
        .map(|s| ((s - best) * crate::knob("TEMP", 0.0)).exp())
        .collect_vec();
    let mut kept = Vec::new();
    let total: f64 = weights.iter().sum();
    let scale = (count as f64 / total).min(16.0);
    for (draws, weight) in families.into_iter().zip(weights) {
        kept.extend(
            draws
                .into_iter()
                .rev()
                .take((weight * scale).round() as usize)
                .map(|d| d.draw),
        );
    }
    kept
}
