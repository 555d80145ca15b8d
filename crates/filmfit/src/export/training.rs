//! Trains ever larger networks on a model's predictions, until one is close enough to it.

use super::recipes::RandomRecipes;
use crate::dataset::{Categories, Recipes};
use crate::model::{CHUNK, Forecaster, ScaledNetwork, Scaling};
use crate::numbers::{derive_seed, range};
use crate::{Error, Progress, Result};
use filmfit_lanes::network::{Job, Network, Problem, Settings, Shape, Start, train_all};
use itertools::Itertools;

/// One size of network, and how it is trained.
struct Stage {
    widths: [usize; 3],
    /// The training points of the first round. Each round adds a tenth as many.
    points: usize,
    rounds: u64,
    /// In [`PARTS`].
    work_per_round: u64,
}

const STAGES: [Stage; 3] = [
    Stage {
        widths: [7, 5, 4],
        points: 400,
        rounds: 4,
        work_per_round: 5,
    },
    Stage {
        widths: [14, 9, 6],
        points: 1000,
        rounds: 6,
        work_per_round: 45,
    },
    Stage {
        widths: [24, 12, 6],
        points: 2000,
        rounds: 4,
        work_per_round: 175,
    },
];
/// The work of one response, as progress counts it.
pub(super) const PARTS: usize = 1000;
/// Many inputs make the larger networks too slow to be worth their gain.
const MOST_WEIGHTS: usize = 620;
const CHECK_POINTS: usize = 10_000;
const EPOCHS: u32 = 60;
const STARTS: usize = 8;
/// Training stops at this difference, as a share of the model's error.
const CLOSE: f64 = 0.05;
/// No larger network is tried after this one.
const CLOSE_ENOUGH: f64 = 0.1;

/// The closest copy of `original` that was found. `error` is the model's own, in the response's units.
pub(super) fn train_copy(
    original: &Forecaster,
    error: f64,
    recipes: &mut RandomRecipes,
    progress: &dyn Progress,
) -> Result<ScaledNetwork> {
    let (scaling, _) = Scaling::learn(recipes.sample, Categories::OneHot);
    let mut trainer = Trainer {
        check: examples(original, &scaling, &recipes.take(CHECK_POINTS)),
        error: error / scaling.output.half,
        best: None,
        progress,
    };
    for (index, stage) in STAGES.iter().enumerate() {
        let shape = Shape::new(scaling.inputs.len(), &stage.widths);
        if !trainer.is_worth_trying(shape) {
            break;
        }
        let problem = examples(original, &scaling, &recipes.take(stage.points));
        trainer.run_stage(index, shape, problem)?;
    }
    let network = trainer.best.expect("a network was trained").network;
    Ok(ScaledNetwork { scaling, network })
}

/// Recipes and the model's medians, both scaled.
/// The medians are not held within the bounds, since the export makes that corner itself.
fn examples(original: &Forecaster, scaling: &Scaling, recipes: &Recipes) -> Problem {
    let medians = recipes.in_chunks(CHUNK, |chunk| original.forecast(chunk).quantile(0.5));
    let medians = medians.into_iter().flatten();
    Problem {
        x: scaling.inputs.encode(recipes),
        y: medians.map(|median| scaling.output.apply(median)).collect(),
    }
}

/// Its errors and differences are in scaled units.
struct Trainer<'a> {
    /// The points at which networks are compared with the model.
    check: Problem,
    error: f64,
    best: Option<Candidate>,
    progress: &'a dyn Progress,
}

struct Candidate {
    network: Network,
    /// From the model, at each point of the check.
    differences: Vec<f64>,
    largest_difference: f64,
}

impl Trainer<'_> {
    fn is_worth_trying(&self, shape: Shape) -> bool {
        let Some(best) = &self.best else {
            return true;
        };
        let is_close_enough = best.largest_difference < CLOSE_ENOUGH * self.error;
        !is_close_enough && shape.weights() <= MOST_WEIGHTS
    }

    /// After each round, the points at which the closest network is furthest out join the training points.
    fn run_stage(&mut self, index: usize, shape: Shape, mut problem: Problem) -> Result<()> {
        let stage = &STAGES[index];
        let earlier_work: u64 = STAGES[..index]
            .iter()
            .map(|stage| stage.rounds * stage.work_per_round)
            .sum();
        let mut networks = (0..STARTS)
            .map(|start| starting_network(shape, derive_seed(0, [index, start])))
            .collect_vec();
        for round in 1..=stage.rounds {
            networks = self.train_further(&networks, &problem)?;
            let closest = self.closest(&networks);
            let is_close = closest.largest_difference < CLOSE * self.error;
            self.add_worst_points(&mut problem, &closest, stage.points / 10);
            self.keep_if_best(closest);
            let work = earlier_work + round * stage.work_per_round;
            self.progress.advance("", work, PARTS as u64);
            if is_close {
                break;
            }
        }
        Ok(())
    }

    fn train_further(&self, networks: &[Network], problem: &Problem) -> Result<Vec<Network>> {
        let jobs = networks.iter().map(|network| Job {
            problem,
            shape: network.shape,
            start: Start::Weights(&network.weights),
            // A slight penalty keeps the network smooth between its points.
            penalty: 1e-4 * self.error * self.error,
        });
        let settings = Settings {
            epochs: EPOCHS,
            ..Settings::default()
        };
        let is_cancelled = || self.progress.cancelled();
        let trained =
            train_all(&jobs.collect_vec(), &settings, &is_cancelled).ok_or(Error::Cancelled)?;
        Ok(trained.into_iter().map(|trained| trained.network).collect())
    }

    fn closest(&self, networks: &[Network]) -> Candidate {
        networks
            .iter()
            .map(|network| self.compare(network))
            .min_by(|a, b| a.largest_difference.total_cmp(&b.largest_difference))
            .expect("there are starts")
    }

    fn compare(&self, network: &Network) -> Candidate {
        let copied = network.predict(&self.check.x, self.check.y.len());
        let pairs = copied.iter().zip(&self.check.y);
        let differences = pairs
            .map(|(copied, original)| (copied - original).abs())
            .collect_vec();
        let (_, largest_difference) = range(differences.iter().copied());
        Candidate {
            network: network.clone(),
            differences,
            largest_difference,
        }
    }

    fn add_worst_points(&self, problem: &mut Problem, candidate: &Candidate, count: usize) {
        let differences = &candidate.differences;
        let inputs = self.check.x.len() / self.check.y.len();
        let by_difference = |&a: &usize, &b: &usize| differences[a].total_cmp(&differences[b]);
        for point in (0..differences.len()).k_largest_by(count, by_difference) {
            problem.x.extend(&self.check.x[point * inputs..][..inputs]);
            problem.y.push(self.check.y[point]);
        }
    }

    fn keep_if_best(&mut self, candidate: Candidate) {
        let is_better = |best: &Candidate| candidate.largest_difference < best.largest_difference;
        if self.best.as_ref().is_none_or(is_better) {
            self.best = Some(candidate);
        }
    }
}

/// The usual random start, shrunk so that the network begins smooth.
fn starting_network(shape: Shape, seed: u64) -> Network {
    let mut network = Network::start(shape, seed);
    for weight in &mut network.weights {
        *weight *= 0.4;
    }
    network
}
