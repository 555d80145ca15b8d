//! One network's weights: how they start, and what they predict.

use super::passes::{self, Layout};
use super::shape::Shape;
use crate::vector::{LEVEL, V, splat};
use fearless_simd::{dispatch, prelude::*};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// A tanh network with one linear output.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// Its layers.
    pub shape: Shape,
    /// Layer after layer and unit after unit: the bias, then one weight for each input.
    pub weights: Vec<f64>,
}

/// A network's outputs for some runs, with their derivatives.
#[derive(Clone, Debug)]
pub struct Linearisation {
    /// One for each run.
    pub outputs: Vec<f64>,
    /// Run after run, the output's derivative by every weight.
    pub jacobian: Vec<f64>,
}

impl Network {
    /// Nguyen and Widrow's start: each of S units on R inputs gets a random direction of length
    /// 1.4 S^(1/R), and the biases are spread evenly over ± that length. The output is uniform on (-1, 1).
    pub fn start(shape: Shape, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut weights = vec![0.0; shape.weights()];
        for layer in shape.layers() {
            let weights = &mut weights[layer.weight_range()];
            if layer.is_output {
                weights.fill_with(|| random.random_range(-1.0..1.0));
                continue;
            }
            let length = 1.4 * (layer.units as f64).powf(1.0 / layer.inputs.max(1) as f64);
            for (j, unit) in weights.chunks_exact_mut(layer.inputs + 1).enumerate() {
                unit[1..].fill_with(|| random.sample(StandardNormal));
                let stretch = length / unit.iter().map(|w| w * w).sum::<f64>().sqrt();
                unit[1..].iter_mut().for_each(|w| *w *= stretch);
                let place = if layer.units > 1 {
                    2.0 * j as f64 / (layer.units - 1) as f64 - 1.0
                } else {
                    0.0
                };
                unit[0] = length.copysign(*unit.last().expect("a unit has a bias")) * place;
            }
        }
        Self { shape, weights }
    }

    /// Each layer's number of inputs and its weights.
    pub fn layers(&self) -> impl Iterator<Item = (usize, &[f64])> {
        self.shape
            .layers()
            .map(|layer| (layer.inputs, &self.weights[layer.weight_range()]))
    }

    /// The output for each of `runs` rows of `x`.
    pub fn predict(&self, x: &[f64], runs: usize) -> Vec<f64> {
        dispatch!(*LEVEL, simd => self.evaluate(simd, x, runs, None))
    }

    /// The outputs, and for each run their derivatives by every weight.
    pub fn linearise(&self, x: &[f64], runs: usize) -> Linearisation {
        let mut jacobian = Vec::with_capacity(runs * self.weights.len());
        let outputs = dispatch!(*LEVEL, simd => self.evaluate(simd, x, runs, Some(&mut jacobian)));
        Linearisation { outputs, jacobian }
    }

    /// Here the lanes hold different runs of one network.
    #[inline(always)]
    fn evaluate<S: Simd>(
        &self,
        simd: S,
        x: &[f64],
        runs: usize,
        mut jacobian: Option<&mut Vec<f64>>,
    ) -> Vec<f64> {
        let layout = Layout::new(self.shape);
        let lanes = V::<S>::LEN;
        let inputs = self.shape.inputs();
        let weights: Vec<V<S>> = self.weights.iter().map(|&w| splat(simd, w)).collect();
        let mut values = vec![splat(simd, 0.0); 4 * layout.stride];
        let mut deltas = values.clone();
        let mut outputs = Vec::with_capacity(runs);
        for first in (0..runs).step_by(4 * lanes) {
            let count = (runs - first).min(4 * lanes);
            for n in 0..count {
                for k in 0..inputs {
                    values[n / lanes * layout.stride + k][n % lanes] = x[(first + n) * inputs + k];
                }
            }
            passes::forward(simd, &layout, &weights, &mut values);
            outputs
                .extend((0..count).map(|n| values[(n / lanes + 1) * layout.stride - 1][n % lanes]));
            let Some(jacobian) = jacobian.as_deref_mut() else {
                continue;
            };
            passes::backward(simd, &layout, &weights, &values, &mut deltas);
            for n in 0..count {
                let run = n / lanes * layout.stride;
                push_gradient::<S>(&layout, &values[run..], &deltas[run..], n % lanes, jacobian);
            }
        }
        outputs
    }
}

/// Appends the derivative by every weight, for the run whose values and deltas start the slices.
#[inline(always)]
fn push_gradient<S: Simd>(
    layout: &Layout,
    values: &[V<S>],
    deltas: &[V<S>],
    lane: usize,
    jacobian: &mut Vec<f64>,
) {
    for layer in &layout.layers {
        let inputs = &values[layer.from..][..layer.inputs];
        for delta in &deltas[layer.to()..][..layer.units] {
            jacobian.push(delta[lane]);
            jacobian.extend(inputs.iter().map(|input| delta[lane] * input[lane]));
        }
    }
}
