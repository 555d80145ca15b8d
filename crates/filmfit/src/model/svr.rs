//! Support vector regression with a Gaussian kernel, by libsvm.

use super::scaled::Scaling;
use crate::dataset::{Categories, Recipes, Sample, deal};
use crate::numbers::{deviation, quantile};
use crate::{Error, Progress, Result};
use filmfit_lanes::network::Problem;
use itertools::{Itertools, iproduct};
use libsvm_rs::{SvmNode, SvmParameter, SvmProblem, SvmType};
use serde::{Deserialize, Serialize};

/// Tuning tries 45 fits, so a larger table is tuned on about this many of its runs.
const TUNING_RUNS: usize = 300;

/// f(x) = bias + Σ coefficientᵢ exp(−gamma ‖x − vectorᵢ‖²), in scaled units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Svr {
    #[serde(flatten)]
    scaling: Scaling,
    gamma: f64,
    bias: f64,
    coefficients: Vec<f64>,
    vectors: Vec<f64>,
}

impl Svr {
    /// MATLAB's defaults: C = IQR / 1.349, ε = IQR / 13.49, a kernel scale of 1; 1 and 0.1 if the IQR is 0.
    pub fn untuned(sample: &Sample) -> Self {
        let (scaling, problem) = Scaling::learn(sample, Categories::Codes);
        let spread = quantile(&problem.y, 0.75) - quantile(&problem.y, 0.25);
        let c = if spread > 0.0 { spread / 1.349 } else { 1.0 };
        Self::train(scaling, &problem, c, c / 10.0, 1.0)
    }

    /// C and the kernel's width are chosen on five folds of whole recipes.
    pub fn tuned(sample: &Sample, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let part = sample.subset(
            &deal(
                sample.inseparable(),
                sample.len().div_ceil(TUNING_RUNS),
                seed,
            )[0],
        );
        let folds = deal(part.inseparable(), 5, seed);
        let mut best = (f64::INFINITY, 1.0, 0.3);
        for (c, sharpness) in
            iproduct!([1.0, 10.0, 100.0], [0.3, 1.0, 3.0]).filter(|_| folds.len() > 1)
        {
            if progress.cancelled() {
                return Err(Error::Cancelled);
            }
            let squared_error = |fold: &Vec<usize>| {
                let (model, held_out) = (
                    Self::with(&part.without(fold), c, sharpness),
                    part.subset(fold),
                );
                model
                    .predict(&held_out.recipes)
                    .iter()
                    .zip(&held_out.y)
                    .map(|(p, y)| (p - y).powi(2))
                    .sum::<f64>()
            };
            let error = folds.iter().map(squared_error).sum();
            if error < best.0 {
                best = (error, c, sharpness);
            }
        }
        Ok(Self::with(sample, best.1, best.2))
    }

    /// C and ε = 0.1 are in units of the response's deviation.
    fn with(sample: &Sample, c: f64, sharpness: f64) -> Self {
        let (scaling, problem) = Scaling::learn(sample, Categories::OneHot);
        let factors = scaling
            .inputs
            .inputs
            .iter()
            .map(|input| input.factor())
            .dedup()
            .count()
            .max(1);
        let unit = deviation(&problem.y).max(1e-6);
        Self::train(
            scaling,
            &problem,
            c * unit,
            0.1 * unit,
            sharpness / factors as f64,
        )
    }

    fn train(scaling: Scaling, problem: &Problem, c: f64, p: f64, gamma: f64) -> Self {
        libsvm_rs::set_quiet(true);
        let width = scaling.inputs.len();
        let nodes = |run: usize| {
            problem.x[run * width..][..width]
                .iter()
                .zip(1..)
                .map(|(&value, index)| SvmNode { index, value })
                .collect()
        };
        let runs = SvmProblem {
            labels: problem.y.clone(),
            instances: (0..problem.y.len()).map(nodes).collect(),
        };
        let settings = SvmParameter {
            svm_type: SvmType::EpsilonSvr,
            c,
            p,
            gamma,
            ..SvmParameter::default()
        };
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
        let (x, width) = (
            self.scaling.inputs.encode(recipes),
            self.scaling.inputs.len(),
        );
        let term = |run: usize, (at, coefficient): (usize, &f64)| {
            let pairs = x[run * width..][..width]
                .iter()
                .zip(&self.vectors[at * width..]);
            coefficient * (-self.gamma * pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f64>()).exp()
        };
        let scaled = (0..recipes.len()).map(|run| {
            self.bias
                + self
                    .coefficients
                    .iter()
                    .enumerate()
                    .map(|vector| term(run, vector))
                    .sum::<f64>()
        });
        scaled
            .map(|value| self.scaling.output.undo(value))
            .collect()
    }

    pub fn fits(&self, factors: usize) -> bool {
        self.scaling.inputs.is_valid(factors)
            && self.gamma > 0.0
            && self.vectors.len() == self.coefficients.len() * self.scaling.inputs.len()
    }
}
