//! The mean of several three-layer networks, each regularised by MacKay's evidence rule.
//!
//! A network minimises Σ e² + λ Σ w², where λ = σ² / τ² for noise of variance σ² and weights of
//! variance τ². Between stretches of training, both are set from the effective number of weights γ.

use super::forecast::Forecast;
use super::scaled::{Scaling, is_whole};
use crate::dataset::{Categories, Recipes, Sample, Scale};
use crate::numbers::{derive_seed, deviation, mean};
use crate::{Error, Progress, Result};
use filmfit_dense::{Cholesky, dot, gram};
use filmfit_lanes::network::{Job, Network, Problem, Settings, Shape, Start, train_all};
use filmfit_lanes::process::{Component, Mixture, Warp};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const MEMBERS: usize = 8;
const WIDTHS: [usize; 3] = [6, 6, 6];
/// Stretches of training, and the epochs of each.
const ROUNDS: usize = 5;
const EPOCHS: u32 = 8;
const FIRST_PENALTY: f64 = 0.03;
/// Priors on σ² and τ², each as a variance and the number of observations that it is worth. They
/// keep γ from 0, where the network is a constant, and from N, where it memorises.
const NOISE_PRIOR: (f64, f64) = (0.02, 1.0);
const WEIGHT_PRIOR: (f64, f64) = (0.1, 20.0);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Member {
    #[serde(flatten)]
    network: Network,
    /// λ.
    penalty: f64,
    /// σ².
    noise: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ensemble {
    #[serde(flatten)]
    scaling: Scaling,
    members: Vec<Member>,
}

/// A network's posterior, linearised at its weights.
#[derive(Clone, Debug)]
struct Linearised {
    /// J, if there are fewer runs than weights.
    jacobian: Option<Vec<f64>>,
    /// Of JJᵀ + λI in that case, and otherwise of JᵀJ + λI.
    factor: Cholesky,
    penalty: f64,
}

impl Linearised {
    fn new(jacobian: Vec<f64>, weights: usize, penalty: f64) -> Result<Self> {
        let runs = jacobian.len() / weights;
        let (mut matrix, order) = (gram(&jacobian, weights, runs >= weights), runs.min(weights));
        matrix
            .iter_mut()
            .step_by(order + 1)
            .for_each(|entry| *entry += penalty);
        let factor = Cholesky::new(&mut matrix, order)
            .ok_or_else(|| Error::Input("a network's curvature cannot be factored".to_owned()))?;
        Ok(Self {
            jacobian: (runs < weights).then_some(jacobian),
            factor,
            penalty,
        })
    }

    /// gᵀ (JᵀJ + λI)⁻¹ g: the variance of an output whose gradient is g, in units of σ².
    fn leverage(&self, gradient: &[f64]) -> f64 {
        let mut solved = match &self.jacobian {
            Some(jacobian) => jacobian
                .chunks_exact(gradient.len())
                .map(|row| dot(row, gradient))
                .collect(),
            None => gradient.to_vec(),
        };
        self.factor.whiten(&mut solved);
        let square = dot(&solved, &solved);
        if self.jacobian.is_some() {
            (dot(gradient, gradient) - square).max(0.0) / self.penalty
        } else {
            square
        }
    }
}

impl Ensemble {
    pub fn fit(sample: &Sample, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let (mut scaling, mut problem) = Scaling::learn(sample, Categories::OneHot);
        scaling.output = Scale {
            centre: mean(&sample.y),
            half: 2.0 * deviation(&sample.y),
        };
        problem.y = sample.y.iter().map(|&y| scaling.output.apply(y)).collect();
        let start = |member: usize| {
            // Half of Nguyen and Widrow's length, which is nearer to what the penalty allows.
            let mut network = Network::start(
                Shape::new(scaling.inputs.len(), &WIDTHS),
                derive_seed(seed, [member]),
            );
            network.weights.iter_mut().for_each(|weight| *weight *= 0.5);
            Member {
                network,
                penalty: FIRST_PENALTY,
                noise: 0.0,
            }
        };
        let mut members = (0..MEMBERS).map(start).collect_vec();
        for _ in 0..ROUNDS {
            let job = |member| Self::job(member, &problem);
            let settings = Settings {
                epochs: EPOCHS,
                patience: 0,
                ..Settings::default()
            };
            let trained = train_all(&members.iter().map(job).collect_vec(), &settings, &|| {
                progress.cancelled()
            })
            .ok_or(Error::Cancelled)?;
            members = trained
                .into_iter()
                .zip(members)
                .map(|(trained, old)| Member::reweighed(trained.network, old.penalty, &problem))
                .try_collect()?;
        }
        Ok(Self { scaling, members })
    }

    fn job<'a>(member: &'a Member, problem: &'a Problem) -> Job<'a> {
        Job {
            problem,
            shape: member.network.shape,
            start: Start::Weights(&member.network.weights),
            penalty: member.penalty,
        }
    }

    pub fn linearise(&self, sample: &Sample) -> Result<LinearisedEnsemble> {
        let x = self.scaling.inputs.encode(&sample.recipes);
        let of = |Member {
                      network, penalty, ..
                  }: &Member| {
            Linearised::new(
                network.linearise(&x, sample.len()).1,
                network.weights.len(),
                *penalty,
            )
        };
        Ok(LinearisedEnsemble {
            posteriors: self.members.iter().map(of).try_collect()?,
            ensemble: self.clone(),
        })
    }

    pub fn fits(&self, factors: usize) -> bool {
        let is_member = |member: &Member| {
            is_whole(&member.network, self.scaling.inputs.len())
                && member.penalty > 0.0
                && member.noise > 0.0
        };
        self.scaling.inputs.is_valid(factors)
            && !self.members.is_empty()
            && self.members.iter().all(is_member)
    }
}

impl Member {
    fn reweighed(network: Network, penalty: f64, problem: &Problem) -> Result<Self> {
        let (runs, weights) = (problem.y.len(), network.weights.len());
        let (outputs, jacobian) = network.linearise(&problem.x, runs);
        let posterior = Linearised::new(jacobian.clone(), weights, penalty)?;
        let effective: f64 = jacobian
            .chunks_exact(weights)
            .map(|row| posterior.leverage(row))
            .sum();
        let squares: f64 = outputs
            .iter()
            .zip(&problem.y)
            .map(|(output, y)| (output - y).powi(2))
            .sum();
        let estimate = |sum: f64, count: f64, (prior, worth): (f64, f64)| {
            (sum + worth * prior) / (count + worth)
        };
        let noise = estimate(squares, runs as f64 - effective, NOISE_PRIOR);
        let spread = estimate(
            dot(&network.weights, &network.weights),
            effective,
            WEIGHT_PRIOR,
        );
        Ok(Self {
            network,
            penalty: noise / spread,
            noise,
        })
    }
}

/// An ensemble that is ready to predict.
#[derive(Clone, Debug)]
pub(crate) struct LinearisedEnsemble {
    ensemble: Ensemble,
    posteriors: Vec<Linearised>,
}

impl LinearisedEnsemble {
    /// One normal distribution with the mean and variance of the members' mixture.
    pub fn forecast(&self, recipes: &Recipes) -> Forecast {
        let Ensemble { scaling, members } = &self.ensemble;
        let (x, count, share) = (
            scaling.inputs.encode(recipes),
            recipes.len(),
            1.0 / members.len() as f64,
        );
        let (mut mean, mut variance) = (vec![0.0; count], vec![0.0; count]);
        for (Member { network, noise, .. }, posterior) in members.iter().zip(&self.posteriors) {
            let (outputs, gradients) = network.linearise(&x, count);
            for (at, (output, gradient)) in outputs
                .into_iter()
                .zip(gradients.chunks_exact(network.weights.len()))
                .enumerate()
            {
                mean[at] += share * output;
                variance[at] += share * (output * output + noise * posterior.leverage(gradient));
            }
        }
        variance
            .iter_mut()
            .zip(&mean)
            .for_each(|(variance, mean)| *variance = (*variance - mean * mean).max(0.0));
        let noise = share * members.iter().map(|member| member.noise).sum::<f64>();
        Forecast::Mixture(
            Mixture {
                components: vec![Component {
                    warp: Warp::IDENTITY,
                    noise,
                    mean,
                    variance,
                }],
            },
            scaling.output,
        )
    }
}
