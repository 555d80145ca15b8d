//! A tanh network in the user's units. A line is the case with no hidden layer.

use crate::dataset::{Categories, Encoding, Recipes, Sample, Scale};
use crate::numbers::mean;
use crate::{Error, Result};
use filmfit_lanes::network::{Network, Problem, Shape};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The scaling of factors and response, learned from training runs alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scaling {
    pub inputs: Encoding,
    pub output: Scale,
}

impl Scaling {
    /// The scaling of a sample, and the sample scaled.
    pub fn learn(sample: &Sample, categories: Categories) -> (Self, Problem) {
        let (inputs, output) = (
            Encoding::learn(sample, categories),
            Scale::of(sample.y.iter().copied()),
        );
        let problem = Problem {
            x: inputs.encode(&sample.recipes),
            y: sample.y.iter().map(|&y| output.apply(y)).collect(),
        };
        (Self { inputs, output }, problem)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScaledNetwork {
    #[serde(flatten)]
    pub scaling: Scaling,
    #[serde(flatten)]
    pub network: Network,
}

impl ScaledNetwork {
    pub fn constant(value: f64) -> Self {
        let scaling = Scaling {
            inputs: Encoding { inputs: Vec::new() },
            output: Scale {
                centre: value,
                half: 0.0,
            },
        };
        Self {
            scaling,
            network: Network {
                shape: Shape::new(0, &[]),
                weights: vec![0.0],
            },
        }
    }

    /// Least squares. Where the runs leave the slopes open, the smallest are taken.
    pub fn line(sample: &Sample, categories: Categories) -> Result<Self> {
        let (scaling, Problem { mut x, y }) = Scaling::learn(sample, categories);
        let width = scaling.inputs.len();
        let centres = (0..width)
            .map(|k| mean(&x.iter().skip(k).step_by(width).copied().collect_vec()))
            .collect_vec();
        x.iter_mut()
            .zip(centres.iter().cycle())
            .for_each(|(x, centre)| *x -= centre);
        let slopes = if width == 0 {
            Some(Vec::new())
        } else {
            filmfit_dense::least_squares(&x, width, &y)
        };
        let mut weights =
            slopes.ok_or_else(|| Error::System("least squares did not converge".to_owned()))?;
        weights.insert(0, mean(&y) - filmfit_dense::dot(&weights, &centres));
        Ok(Self {
            scaling,
            network: Network {
                shape: Shape::new(width, &[]),
                weights,
            },
        })
    }

    pub fn predict(&self, recipes: &Recipes) -> Vec<f64> {
        let outputs = self
            .network
            .predict(&self.scaling.inputs.encode(recipes), recipes.len());
        outputs
            .into_iter()
            .map(|scaled| self.scaling.output.undo(scaled))
            .collect()
    }

    pub fn fits(&self, factors: usize) -> bool {
        self.scaling.inputs.is_valid(factors) && is_whole(&self.network, self.scaling.inputs.len())
    }
}

/// Whether a network from a file has the weights that its shape calls for.
pub(super) fn is_whole(network: &Network, inputs: usize) -> bool {
    network.shape.inputs() == inputs && network.weights.len() == network.shape.weights()
}
