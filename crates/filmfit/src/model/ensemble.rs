//! The mean of several three-layer networks, each regularised by MacKay's evidence rule.
//!
//! A network minimises Σ e² + λ Σ w², where λ = σ² / τ² for noise of variance σ² and weights of
//! variance τ². Between rounds of training, both are set from the effective number of weights γ:
//!
//! ```text
//! σ² = Σ e² / (runs − γ)        τ² = Σ w² / γ
//! ```

use super::forecast::Forecast;
use super::scaled::{Scaling, is_valid_network};
use crate::dataset::{Categories, Recipes, Sample, Scale};
use crate::error::input;
use crate::numbers::{derive_seed, deviation, mean};
use crate::{Error, Progress, Result};
use filmfit_dense::{Cholesky, column_products, dot, row_products};
use filmfit_lanes::network::{Job, Network, Problem, Settings, Shape, Start, train_all};
use filmfit_lanes::process::{Component, Mixture, Warp};
use itertools::Itertools;

const MEMBERS: usize = 8;
const WIDTHS: [usize; 3] = [6, 6, 6];
/// Rounds of training, and the epochs of each.
const ROUNDS: usize = 5;
const EPOCHS: u32 = 8;
const FIRST_PENALTY: f64 = 0.03;
/// The priors on σ² and τ². They keep γ from 0, where the network is a constant, and from the number
/// of runs, where it memorises.
const NOISE_PRIOR: VariancePrior = VariancePrior {
    variance: 0.02,
    observations: 1.0,
};
const WEIGHT_PRIOR: VariancePrior = VariancePrior {
    variance: 0.1,
    observations: 20.0,
};

/// A belief about a variance, which is worth some observations.
struct VariancePrior {
    variance: f64,
    observations: f64,
}

impl VariancePrior {
    /// The variance after `count` more observations, whose squares add up to `squares`.
    fn estimate(&self, squares: f64, count: f64) -> f64 {
        (squares + self.observations * self.variance) / (count + self.observations)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ensemble {
    pub scaling: Scaling,
    pub members: Vec<Member>,
}

impl Ensemble {
    pub fn fit(sample: &Sample, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let (mut scaling, mut problem) = Scaling::learn(sample, Categories::OneHot);
        scaling.output = Scale {
            centre: mean(&sample.y),
            half: 2.0 * deviation(&sample.y),
        };
        problem.y = sample.y.iter().map(|&y| scaling.output.apply(y)).collect();
        let mut members = (0..MEMBERS)
            .map(|member| Member::start(scaling.inputs.len(), derive_seed(seed, [member])))
            .collect_vec();
        for _ in 0..ROUNDS {
            members = train_one_round(&members, &problem, progress)?;
        }
        Ok(Self { scaling, members })
    }

    /// `sample` is the one that it learned from.
    pub fn linearise(&self, sample: &Sample) -> Result<LinearisedEnsemble> {
        let x = self.scaling.inputs.encode(&sample.recipes);
        let curvature = |member: &Member| {
            let jacobian = member.network.linearise(&x, sample.len()).jacobian;
            Curvature::new(jacobian, member.network.weights.len(), member.penalty)
        };
        Ok(LinearisedEnsemble {
            curvatures: self.members.iter().map(curvature).try_collect()?,
            ensemble: self.clone(),
        })
    }

    /// Whether an ensemble from a file has the parts that its shapes and its factors call for.
    pub fn is_valid(&self, factors: usize) -> bool {
        let is_member = |member: &Member| {
            is_valid_network(&member.network, self.scaling.inputs.len())
                && member.penalty > 0.0
                && member.noise > 0.0
        };
        self.scaling.is_valid(factors)
            && !self.members.is_empty()
            && self.members.iter().all(is_member)
    }
}

/// Trains each member with its present penalty, and then sets the penalty anew.
fn train_one_round(
    members: &[Member],
    problem: &Problem,
    progress: &dyn Progress,
) -> Result<Vec<Member>> {
    let jobs = members
        .iter()
        .map(|member| member.job(problem))
        .collect_vec();
    let settings = Settings {
        epochs: EPOCHS,
        patience: 0,
        ..Settings::default()
    };
    let trained = train_all(&jobs, &settings, &|| progress.cancelled()).ok_or(Error::Cancelled)?;
    trained
        .into_iter()
        .zip(members)
        .map(|(trained, old)| Member::by_evidence(trained.network, old.penalty, problem))
        .collect()
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub network: Network,
    /// λ.
    pub penalty: f64,
    /// σ².
    pub noise: f64,
}

impl Member {
    fn start(inputs: usize, seed: u64) -> Self {
        let mut network = Network::start(Shape::new(inputs, &WIDTHS), seed);
        // Half of Nguyen and Widrow's length, which is nearer to what the penalty allows.
        for weight in &mut network.weights {
            *weight *= 0.5;
        }
        Self {
            network,
            penalty: FIRST_PENALTY,
            noise: 0.0,
        }
    }

    fn job<'a>(&'a self, problem: &'a Problem) -> Job<'a> {
        Job {
            problem,
            shape: self.network.shape,
            start: Start::Weights(&self.network.weights),
            penalty: self.penalty,
        }
    }

    /// A network that was trained with `penalty`, with the σ² and λ that the evidence rule gives it.
    fn by_evidence(network: Network, penalty: f64, problem: &Problem) -> Result<Self> {
        let runs = problem.y.len();
        let weights = &network.weights;
        let linear = network.linearise(&problem.x, runs);
        let curvature = Curvature::new(linear.jacobian.clone(), weights.len(), penalty)?;
        let gradients = linear.jacobian.chunks_exact(weights.len());
        let effective_weights: f64 = gradients.map(|gradient| curvature.leverage(gradient)).sum();
        let errors = linear
            .outputs
            .iter()
            .zip(&problem.y)
            .map(|(output, y)| output - y);
        let squared_errors = errors.map(|error| error.powi(2)).sum();
        let noise = NOISE_PRIOR.estimate(squared_errors, runs as f64 - effective_weights);
        let weight_variance = WEIGHT_PRIOR.estimate(dot(weights, weights), effective_weights);
        Ok(Self {
            network,
            penalty: noise / weight_variance,
            noise,
        })
    }
}

/// JᵀJ + λI, for the Jacobian J of a network at its weights. Its inverse, times σ², is the
/// covariance of the weights in Laplace's approximation.
#[derive(Clone, Debug)]
enum Curvature {
    /// The Cholesky factor of JᵀJ + λI itself.
    OfWeights(Cholesky),
    /// With fewer runs than weights, the factor of the smaller JJᵀ + λI serves instead.
    OfRuns {
        cholesky: Cholesky,
        jacobian: Vec<f64>,
        penalty: f64,
    },
}

impl Curvature {
    fn new(jacobian: Vec<f64>, weights: usize, penalty: f64) -> Result<Self> {
        let runs = jacobian.len() / weights;
        if runs < weights {
            let cholesky = penalised_cholesky(row_products(&jacobian, weights), runs, penalty)?;
            Ok(Self::OfRuns {
                cholesky,
                jacobian,
                penalty,
            })
        } else {
            penalised_cholesky(column_products(&jacobian, weights), weights, penalty)
                .map(Self::OfWeights)
        }
    }

    /// gᵀ (JᵀJ + λI)⁻¹ g: the variance of an output whose gradient is g, in units of σ².
    fn leverage(&self, gradient: &[f64]) -> f64 {
        match self {
            Self::OfWeights(cholesky) => whitened_square(cholesky, gradient.to_vec()),
            Self::OfRuns {
                cholesky,
                jacobian,
                penalty,
            } => {
                let rows = jacobian.chunks_exact(gradient.len());
                let products = rows.map(|row| dot(row, gradient)).collect();
                let explained = whitened_square(cholesky, products);
                (dot(gradient, gradient) - explained).max(0.0) / penalty
            }
        }
    }
}

/// The Cholesky factor of matrix + λI.
fn penalised_cholesky(mut matrix: Vec<f64>, order: usize, penalty: f64) -> Result<Cholesky> {
    for diagonal in matrix.iter_mut().step_by(order + 1) {
        *diagonal += penalty;
    }
    Cholesky::new(&mut matrix, order)
        .ok_or_else(|| input!(Model, "a network's curvature cannot be factored"))
}

/// ‖L⁻¹ v‖².
fn whitened_square(cholesky: &Cholesky, mut vector: Vec<f64>) -> f64 {
    cholesky.whiten(&mut vector);
    dot(&vector, &vector)
}

/// An ensemble that is ready to predict.
#[derive(Clone, Debug)]
pub(crate) struct LinearisedEnsemble {
    ensemble: Ensemble,
    /// One for each member.
    curvatures: Vec<Curvature>,
}

impl LinearisedEnsemble {
    /// One normal distribution with the mean and variance of the members' mixture.
    pub fn forecast(&self, recipes: &Recipes) -> Forecast {
        let Ensemble { scaling, members } = &self.ensemble;
        let x = scaling.inputs.encode(recipes);
        let share = 1.0 / members.len() as f64;
        let mut mean = vec![0.0; recipes.len()];
        let mut mean_square = vec![0.0; recipes.len()];
        for (member, curvature) in members.iter().zip(&self.curvatures) {
            let linear = member.network.linearise(&x, recipes.len());
            let gradients = linear.jacobian.chunks_exact(member.network.weights.len());
            for (recipe, gradient) in gradients.enumerate() {
                let output = linear.outputs[recipe];
                let variance = member.noise * curvature.leverage(gradient);
                mean[recipe] += share * output;
                mean_square[recipe] += share * (output * output + variance);
            }
        }
        let variance = mean_square
            .iter()
            .zip(&mean)
            .map(|(square, mean)| (square - mean * mean).max(0.0))
            .collect();
        let components = vec![Component {
            warp: Warp::IDENTITY,
            weight: vec![1.0; recipes.len()],
            noise: share * members.iter().map(|member| member.noise).sum::<f64>(),
            mean,
            variance,
        }];
        Forecast::Mixture(Mixture { components }, scaling.output.into())
    }
}
