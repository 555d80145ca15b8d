//! How long the chains run, on how many recipes, and which draws are kept.
//!
//! A likelihood costs recipes³. So the chains warm up on a few recipes, move on to more, and past
//! some hundreds learn the hyperparameters from a part of the table. Predictions use all of it.

use super::axes::Replicated;
use super::prior::Prior;
use super::sampler::Slice;
use crate::Progress;
use crate::numbers::{chance, mean};
use filmfit_lanes::process::{Chain, Draw, Runs, run_chains};
use itertools::Itertools;

const CHAINS: usize = 8;
/// Likelihoods between looks for a chain that is stuck.
const STRETCH: usize = 24;
/// A chain this far below a leading one in log likelihood is stuck, and goes on from that one's place.
const STUCK: f64 = 8.0;
/// Up to this many recipes, all of them serve from the start, and warm-up goes on for some more
/// stretches while the mean log likelihood has risen by CLIMBING in the last two.
const FEW: usize = 64;
const MOST_EXTRA: usize = 6;
const CLIMBING: f64 = 1.5;
/// Draws from each chain, and the likelihoods before each.
const DRAWS: usize = 2;
const SPACING: usize = 16;

/// The recipes for each stretch of warm-up; the last also gives the draws.
fn ladder(recipes: usize, factors: usize) -> Vec<usize> {
    let rungs = match recipes {
        ..=FEW => vec![(recipes, 4)],
        _ if recipes <= 400 => vec![(56, 8), (recipes.min(112), 1), (recipes.min(176), 1)],
        _ => vec![(56, 8), (128, 8), (256, 8), (recipes.min(512), 4)],
    };
    // More factors have more hyperparameters to settle.
    let effort = factors.div_ceil(10);
    rungs
        .into_iter()
        .flat_map(|(size, stretches)| std::iter::repeat_n(size, stretches * effort))
        .collect()
}

/// One family's draws, each with its log likelihood.
pub(super) fn sample(
    prior: &Prior,
    all: &Replicated,
    seed: u64,
    progress: &dyn Progress,
) -> Vec<(Draw, f64)> {
    let mut chains = (0..CHAINS)
        .map(|chain| Slice::new(prior, chance(seed, [prior.family as usize, chain])))
        .collect_vec();
    let advance = |chains: &mut [Slice], runs: &Runs, budget: usize, warming: bool| {
        chains
            .iter_mut()
            .for_each(|chain| chain.plan(budget, warming));
        run_chains(
            runs,
            &mut chains
                .iter_mut()
                .map(|chain| chain as &mut dyn Chain)
                .collect_vec(),
            &|| progress.cancelled(),
        );
    };
    let warm = |chains: &mut [Slice], runs: &Runs| {
        advance(chains, runs, STRETCH, true);
        free_stuck(chains);
        mean(
            &chains
                .iter()
                .filter_map(|chain| chain.likelihood)
                .collect_vec(),
        )
    };
    let ladder = ladder(all.recipes.len(), prior.spacings.len());
    let (mut runs, mut climb) = (all.runs(ladder[0]), Vec::new());
    for (done, &size) in ladder.iter().enumerate() {
        if size != runs.counts.len() {
            runs = all.runs(size);
            chains.iter_mut().for_each(|chain| chain.likelihood = None);
        }
        climb.push(warm(&mut chains, &runs));
        let cost = |sizes: &[usize]| sizes.iter().map(|&size| (size as u64).pow(3)).sum::<u64>();
        progress.advance("Sampling", cost(&ladder[..=done]), 3 * cost(&ladder));
    }
    // Runs with little noise have a narrow posterior, which the chains reach late.
    for _ in 0..if all.recipes.len() <= FEW {
        MOST_EXTRA
    } else {
        0
    } {
        if climb[climb.len() - 1] - climb[climb.len() - 3] < CLIMBING {
            break;
        }
        climb.push(warm(&mut chains, &runs));
    }
    let mut draws = Vec::new();
    for _ in 0..DRAWS {
        advance(&mut chains, &runs, SPACING, false);
        draws.extend(chains.iter().filter_map(|chain| {
            Some((
                prior.draw(&chain.z),
                chain.likelihood.filter(|value| value.is_finite())?,
            ))
        }));
    }
    draws
}

fn free_stuck(chains: &mut [Slice]) {
    let likelihood = |chain: &Slice| chain.likelihood.unwrap_or(f64::NEG_INFINITY);
    chains.sort_by(|a, b| likelihood(b).total_cmp(&likelihood(a)));
    for (leading, trailing) in [(0, CHAINS - 1), (1, CHAINS - 2)] {
        if likelihood(&chains[trailing]) < likelihood(&chains[leading]) - STUCK {
            (chains[trailing].z, chains[trailing].likelihood) =
                (chains[leading].z.clone(), chains[leading].likelihood);
        }
    }
}

/// A large table's draws differ little and take recipes² of memory each, so it keeps only the likeliest.
pub(super) fn keep(mut draws: Vec<(Draw, f64)>, recipes: usize) -> Vec<Draw> {
    draws.sort_by(|a, b| b.1.total_cmp(&a.1));
    let count = match recipes {
        ..=200 => 32,
        201..=1000 => 16,
        1001..=3000 => 8,
        _ => 4,
    };
    draws
        .into_iter()
        .take(count)
        .map(|(draw, _)| draw)
        .collect()
}
