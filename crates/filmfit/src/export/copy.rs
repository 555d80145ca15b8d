//! Copies a model into a three-layer network, by training on its predictions.

use super::Exported;
use crate::dataset::{Categories, Dataset, Recipes, Sample};
use crate::error::{input, require};
use crate::fit::Model;
use crate::model::{CHUNK, Forecaster, Learned, ScaledNetwork, Scaling};
use crate::numbers::{chance, derive_seed, quantile, range, significant};
use crate::{Error, Progress, Result};
use filmfit_lanes::network::{Job, Network, Problem, Settings, Shape, Start, train_all};
use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

pub(super) const FRESH_POINTS: usize = 5000;
/// Ever larger networks: their widths, their first training points, and their rounds of training.
const SIZES: [([usize; 3], usize, usize); 3] = [
    ([7, 5, 4], 400, 4),
    ([14, 9, 6], 1000, 6),
    ([24, 12, 6], 2000, 4),
];
pub(super) const PARTS: usize = 1000;
const MOST_WEIGHTS: usize = 620;
const EPOCHS: u32 = 60;
const STARTS: usize = 8;
/// As shares of the model's held-out error: a difference at which training stops, one after which no
/// larger network is tried, and one that is refused.
const CLOSE: f64 = 0.05;
const ENOUGH: f64 = 0.1;
const TOO_FAR: f64 = 0.5;

/// Random recipes of the measured space.
pub(super) struct Points<'a> {
    data: &'a Dataset,
    sample: &'a Sample,
    ranges: Vec<(f64, f64)>,
    /// Where factors keep a sum, the space is that between the runs, and not their box.
    is_mixture: bool,
    chance: ChaCha8Rng,
}

impl<'a> Points<'a> {
    pub fn new(data: &'a Dataset, sample: &'a Sample, stream: usize) -> Self {
        Self {
            data,
            sample,
            ranges: sample.ranges(),
            is_mixture: crate::suggest::has_mixture(data),
            chance: chance(crate::DEFAULT_SEED, [stream]),
        }
    }

    /// A third lie between two runs, and the rest in the box of the ranges, often on its faces.
    fn next(&mut self) -> Vec<f64> {
        let Self {
            data,
            sample,
            chance,
            ..
        } = self;
        let run =
            |chance: &mut ChaCha8Rng| sample.recipes.get(chance.random_range(0..sample.len()));
        let (from, to, along, is_between) = (
            run(chance),
            run(chance),
            chance.random::<f64>().powi(2),
            self.is_mixture || chance.random_bool(1.0 / 3.0),
        );
        let value = |(factor, &(low, high)): (usize, &(f64, f64))| match (
            sample.categorical[factor],
            from[factor] + along * (to[factor] - from[factor]),
        ) {
            (true, _) => std::iter::repeat_with(|| run(chance)[factor])
                .take(1000)
                .find(|code| !code.is_nan())
                .filter(|_| !is_between || from[factor].is_nan())
                .unwrap_or(from[factor]),
            (false, between) if is_between && !between.is_nan() => between,
            _ => low + (high - low) * chance.random_range(-0.05..1.05_f64).clamp(0.0, 1.0),
        };
        let mut recipe = self.ranges.iter().enumerate().map(value).collect_vec();
        data.apply_controls(&mut recipe);
        recipe
    }

    pub fn take(&mut self, count: usize) -> Recipes {
        Recipes::new(self.ranges.len(), (0..count).map(|_| self.next()))
    }
}

/// The network that stands for one response's model.
pub(super) fn network(model: &Model, response: usize, progress: &dyn Progress) -> Result<Exported> {
    let (sample, findings) = (model.data().sample(response), &model.findings()[response]);
    let held_out_error = findings
        .validation
        .as_ref()
        .and_then(|validation| validation.of(model.settings().model)?.held_out.rmse);
    let exported = |network| Exported {
        quantity: findings.quantity.clone(),
        is_copy: false,
        largest_difference: 0.0,
        held_out_error,
        limits: findings.bounds,
        network,
    };
    match model.learned(response) {
        Learned::Network(network) => return Ok(exported(network.clone())),
        Learned::Constant { value, .. } => return Ok(exported(ScaledNetwork::constant(*value))),
        _ => {}
    }
    let (original, (low, high)) = (model.forecaster(response)?, range(sample.y.iter().copied()));
    // Without validation, a new run's deviation stands in. An error under a five-hundredth of the range is not chased.
    let [upper, value] = original.quantiles(&sample.recipes, [0.8413, 0.5]);
    let error = held_out_error.unwrap_or_else(|| {
        quantile(
            &upper
                .iter()
                .zip(value)
                .map(|(upper, value)| upper - value)
                .collect_vec(),
            0.5,
        )
    });
    require!(
        !error.is_nan(),
        "a copy is judged by the model's held-out error; fit it again without --no-validate"
    );
    let error = error.max(0.002 * (high - low));
    let mut copy = Exported {
        is_copy: true,
        ..exported(train(
            &mut Points::new(model.data(), &sample, 1),
            &original,
            error,
            progress,
        )?)
    };
    let fresh = Points::new(model.data(), &sample, 2).take(FRESH_POINTS);
    copy.largest_difference = copy
        .predict(&fresh)
        .iter()
        .zip(original.values(&fresh))
        .map(|(ours, theirs)| (ours - theirs).abs())
        .fold(0.0, f64::max);
    if copy.largest_difference > TOO_FAR * error {
        let [difference, error] = [copy.largest_difference, error]
            .map(|size| findings.quantity.amount(significant(size, 2)));
        return Err(input!(
            "the model of {} is not exported: its best copy differs from it by up to {difference}, which matters beside its error of {error}. \
             Use `filmfit predict`, or fit --model network, which copies more easily",
            findings.quantity.bare()
        ));
    }
    Ok(copy)
}

/// After each round, the checked points at which the best network is furthest out join the training points.
fn train(
    points: &mut Points,
    original: &Forecaster,
    error: f64,
    progress: &dyn Progress,
) -> Result<ScaledNetwork> {
    // Before the limits, whose corner the export makes itself.
    let teach = |recipes: &Recipes| {
        recipes
            .in_chunks(CHUNK, |chunk| original.forecast(chunk).quantile(0.5))
            .concat()
    };
    let (scaling, checked) = (
        Scaling::learn(points.sample, Categories::OneHot).0,
        points.take(2 * FRESH_POINTS),
    );
    let scaled = |recipes: &Recipes| Problem {
        x: scaling.inputs.encode(recipes),
        y: teach(recipes)
            .into_iter()
            .map(|y| scaling.output.apply(y))
            .collect(),
    };
    let (inputs, check, error) = (
        scaling.inputs.len(),
        scaled(&checked),
        error / scaling.output.half,
    );
    let misses = |network: &Network| {
        network
            .predict(&check.x, check.y.len())
            .iter()
            .zip(&check.y)
            .map(|(ours, theirs)| (ours - theirs).abs())
            .collect_vec()
    };
    let mut best: Option<(f64, Network)> = None;
    for (size, (widths, count, rounds)) in SIZES.into_iter().enumerate() {
        let (shape, mut problem) = (Shape::new(inputs, &widths), scaled(&points.take(count)));
        // Many inputs make the larger networks too slow to be worth their gain.
        if best
            .as_ref()
            .is_some_and(|(miss, _)| *miss < ENOUGH * error || shape.weights() > MOST_WEIGHTS)
        {
            break;
        }
        let start = |start: usize| {
            Network::start(shape, derive_seed(0, [size, start]))
                .weights
                .into_iter()
                .map(|weight| 0.4 * weight)
                .collect_vec()
        };
        let mut weights = (0..STARTS).map(start).collect_vec();
        for round in 0..rounds {
            // A slight penalty keeps the network smooth between its points.
            let jobs = weights
                .iter()
                .map(|weights| Job {
                    problem: &problem,
                    shape,
                    start: Start::Weights(weights),
                    penalty: 1e-4 * error * error,
                })
                .collect_vec();
            let trained = train_all(
                &jobs,
                &Settings {
                    epochs: EPOCHS,
                    ..Settings::default()
                },
                &|| progress.cancelled(),
            )
            .ok_or(Error::Cancelled)?;
            let judged = trained
                .iter()
                .map(|trained| (misses(&trained.network), &trained.network))
                .map(|(misses, network)| (range(misses.iter().copied()).1, misses, network));
            let (miss, misses, network) = judged
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .expect("there are starts");
            if best.as_ref().is_none_or(|(least, _)| miss < *least) {
                best = Some((miss, network.clone()));
            }
            progress.advance(
                "",
                [0, 20, 300][size] + (round as u64 + 1) * [5, 45, 175][size],
                PARTS as u64,
            );
            if miss < CLOSE * error {
                break;
            }
            for at in
                (0..misses.len()).k_largest_by(count / 10, |&a, &b| misses[a].total_cmp(&misses[b]))
            {
                problem
                    .x
                    .extend_from_slice(&check.x[at * inputs..][..inputs]);
                problem.y.push(check.y[at]);
            }
            weights = trained
                .into_iter()
                .map(|trained| trained.network.weights)
                .collect();
        }
    }
    Ok(ScaledNetwork {
        scaling,
        network: best.expect("a network was trained").1,
    })
}
