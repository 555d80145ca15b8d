//! Support vector regression with a Gaussian kernel, by libsvm.

use super::scaled::Scaling;
use crate::dataset::{Categories, Recipes, Sample, deal};
use crate::numbers::{deviation, quantile};
use crate::{Error, Progress, Result};
use filmfit_lanes::network::Problem;
use itertools::{Itertools, iproduct};
use libsvm_rs::{SvmNode, SvmParameter, SvmProblem, SvmType};

/// Tuning tries 45 fits, so a larger table is tuned on about this many of its runs.
const TUNING_RUNS: usize = 300;
const TUNING_FOLDS: usize = 5;
/// The values that tuning tries, in the units of [`Candidate`].
const COSTS: [f64; 3] = [1.0, 10.0, 100.0];
const SHARPNESSES: [f64; 3] = [0.3, 1.0, 3.0];
/// ε of a tuned model, in units of the response's standard deviation.
const EPSILON: f64 = 0.1;

/// Settings that tuning tries, in units that suit any table.
#[derive(Clone, Copy)]
struct Candidate {
    /// C, over the response's standard deviation.
    cost: f64,
    /// gamma, times the number of factors.
    sharpness: f64,
}

/// f(x) = bias + Σ coefficientᵢ exp(−gamma ‖x − vectorᵢ‖²), in scaled units.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Svr {
    pub scaling: Scaling,
    pub gamma: f64,
    pub bias: f64,
    pub coefficients: Vec<f64>,
    /// The support vectors, one after another.
    pub vectors: Vec<f64>,
}

impl Svr {
    /// MATLAB's defaults: C = IQR / 1.349, ε = IQR / 13.49, a kernel scale of 1; 1 and 0.1 if the IQR is 0.
    pub fn untuned(sample: &Sample) -> Self {
        let (scaling, problem) = Scaling::learn(sample, Categories::Codes);
        let spread = quantile(&problem.y, 0.75) - quantile(&problem.y, 0.25);
        let cost = if spread > 0.0 { spread / 1.349 } else { 1.0 };
        Self::train(scaling, &problem, cost, cost / 10.0, 1.0)
    }

    /// C and the kernel's width are chosen on five folds of whole recipes.
    pub fn tuned(sample: &Sample, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let parts = deal(
            sample.inseparable(),
            sample.len().div_ceil(TUNING_RUNS),
            seed,
        );
        let best = best_candidate(&sample.subset(&parts[0]), seed, progress)?;
        Ok(Self::with(sample, best))
    }

    fn with(sample: &Sample, candidate: Candidate) -> Self {
        let (scaling, problem) = Scaling::learn(sample, Categories::OneHot);
        let inputs = scaling.inputs.inputs.iter();
        let factors = inputs.map(|input| input.factor()).dedup().count().max(1);
        let unit = deviation(&problem.y).max(1e-6);
        let gamma = candidate.sharpness / factors as f64;
        Self::train(
            scaling,
            &problem,
            candidate.cost * unit,
            EPSILON * unit,
            gamma,
        )
    }

    fn train(scaling: Scaling, problem: &Problem, cost: f64, epsilon: f64, gamma: f64) -> Self {
        libsvm_rs::set_quiet(true);
        let settings = SvmParameter {
            svm_type: SvmType::EpsilonSvr,
            c: cost,
            p: epsilon,
            gamma,
            ..SvmParameter::default()
        };
        let runs = for_libsvm(problem, scaling.inputs.len());
        let mut model = libsvm_rs::train::svm_train(&runs, &settings);
        let vectors = model.sv.iter().flatten().map(|node| node.value).collect();
        Self {
            scaling,
            gamma,
            bias: -model.rho[0],
            coefficients: model.sv_coef.swap_remove(0),
            vectors,
        }
    }

    pub fn predict(&self, recipes: &Recipes) -> Vec<f64> {
        let x = self.scaling.inputs.encode(recipes);
        let width = self.scaling.inputs.len();
        (0..recipes.len())
            .map(|recipe| self.scaled_value(&x[recipe * width..][..width]))
            .map(|value| self.scaling.output.undo(value))
            .collect()
    }

    /// f(x).
    fn scaled_value(&self, x: &[f64]) -> f64 {
        let term = |(at, coefficient): (usize, &f64)| {
            let pairs = x.iter().zip(&self.vectors[at * x.len()..]);
            let squared_distance: f64 = pairs.map(|(a, b)| (a - b) * (a - b)).sum();
            coefficient * (-self.gamma * squared_distance).exp()
        };
        self.bias + self.coefficients.iter().enumerate().map(term).sum::<f64>()
    }

    /// Whether a model from a file has the parts that its factors call for.
    pub fn is_valid(&self, factors: usize) -> bool {
        self.scaling.is_valid(factors)
            && self.gamma > 0.0
            && self.vectors.len() == self.coefficients.len() * self.scaling.inputs.len()
    }
}

/// The candidate with the least held-out error, or the smoothest if no run can be held out.
fn best_candidate(sample: &Sample, seed: u64, progress: &dyn Progress) -> Result<Candidate> {
    let folds = deal(sample.inseparable(), TUNING_FOLDS, seed);
    let mut best = Candidate {
        cost: COSTS[0],
        sharpness: SHARPNESSES[0],
    };
    if folds.len() < 2 {
        return Ok(best);
    }
    let mut least_error = f64::INFINITY;
    for (cost, sharpness) in iproduct!(COSTS, SHARPNESSES) {
        if progress.cancelled() {
            return Err(Error::Cancelled);
        }
        let candidate = Candidate { cost, sharpness };
        let errors = folds
            .iter()
            .map(|fold| held_out_squares(sample, fold, candidate));
        let error = errors.sum();
        if error < least_error {
            least_error = error;
            best = candidate;
        }
    }
    Ok(best)
}

/// The sum of squared errors on a fold, of a model that learned from the other runs.
fn held_out_squares(sample: &Sample, fold: &[usize], candidate: Candidate) -> f64 {
    let held_out = sample.subset(fold);
    let predicted = Svr::with(&sample.without(fold), candidate).predict(&held_out.recipes);
    let pairs = predicted.iter().zip(&held_out.y);
    pairs.map(|(predicted, y)| (predicted - y).powi(2)).sum()
}

/// The runs as libsvm takes them, with inputs numbered from 1.
fn for_libsvm(problem: &Problem, width: usize) -> SvmProblem {
    let nodes = |run: usize| {
        problem.x[run * width..][..width]
            .iter()
            .zip(1..)
            .map(|(&value, index)| SvmNode { index, value })
            .collect()
    };
    SvmProblem {
        labels: problem.y.clone(),
        instances: (0..problem.y.len()).map(nodes).collect(),
    }
}
