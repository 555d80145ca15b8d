//! A tanh network in the user's units. A line is the case with no hidden layer.

use crate::dataset::{Categories, Encoding, Recipes, Sample, Scale};
use crate::numbers::mean;
use crate::{Error, Result};
use filmfit_lanes::network::{Network, Problem, Shape};
use itertools::Itertools;
use serde::{Serialize, Serializer};

/// The scaling of factors and response, learned from training runs alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scaling {
    pub inputs: Encoding,
    pub output: Scale,
}

impl Scaling {
    /// The scaling of a sample, and the sample scaled.
    pub fn learn(sample: &Sample, categories: Categories) -> (Self, Problem) {
        let inputs = Encoding::learn(sample, categories);
        let output = Scale::of(sample.y.iter().copied());
        let problem = Problem {
            x: inputs.encode(&sample.recipes),
            y: sample.y.iter().map(|&y| output.apply(y)).collect(),
        };
        (Self { inputs, output }, problem)
    }

    /// Whether a scaling from a file reads only factors that the model has.
    pub fn is_valid(&self, factors: usize) -> bool {
        self.inputs.is_valid(factors)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScaledNetwork {
    pub scaling: Scaling,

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
        let centres = centre_columns(&mut x, width);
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

    /// Whether a network from a file has the parts that its shape and its factors call for.
    pub fn is_valid(&self, factors: usize) -> bool {
        self.scaling.is_valid(factors) && is_valid_network(&self.network, self.scaling.inputs.len())
    }
}

/// An export's JSON shows its networks in this form.
impl Serialize for ScaledNetwork {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shown<'a> {
            inputs: &'a Encoding,
            output: Scale,
            /// The number of inputs, then the width of each hidden layer.
            shape: Vec<usize>,
            weights: &'a [f64],
        }
        let shape = self.network.shape;
        let shown = Shown {
            inputs: &self.scaling.inputs,
            output: self.scaling.output,
            shape: std::iter::once(shape.inputs())
                .chain(shape.hidden())
                .collect(),
            weights: &self.network.weights,
        };
        shown.serialize(to)
    }
}

/// Subtracts its mean from each column of a matrix, and returns the means.
fn centre_columns(matrix: &mut [f64], width: usize) -> Vec<f64> {
    let column = |at: usize| matrix.iter().skip(at).step_by(width).copied().collect_vec();
    let centres = (0..width).map(|at| mean(&column(at))).collect_vec();
    for (entry, centre) in matrix.iter_mut().zip(centres.iter().cycle()) {
        *entry -= centre;
    }
    centres
}

/// Whether a network from a file has the weights that its shape calls for.
pub(super) fn is_valid_network(network: &Network, inputs: usize) -> bool {
    network.shape.inputs() == inputs && network.weights.len() == network.shape.weights()
}
