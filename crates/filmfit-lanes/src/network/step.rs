//! The damped step: (JᵀJ + c I) Δw = Jᵀe − λw, where λ is the penalty and c = λ + Nμ.

use super::passes::{Jacobian, by_blocks};
use super::shape::Shape;
use crate::triangle::{Quad, Triangle, add_products};
use crate::vector::{V, cross_dots, dot, kernel, splat};
use fearless_simd::prelude::*;

/// Runs of J that are formed at once, few enough to stay in the second-level cache.
const RUN_BLOCK: usize = 32;
/// From one panel of that block to the next. An odd stride keeps them out of each other's cache sets.
const BLOCK_STRIDE: usize = RUN_BLOCK + 1;

/// Which of two equivalent systems gives the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Runs × runs: Δw = Jᵀ (JJᵀ + c I)⁻¹ (e + s J w) − s w, with s = λ / c. J is never formed.
    Runs,
    /// Weights × weights.
    Weights,
}

/// The work of an epoch's two parts, in multiply-adds.
pub(super) struct Costs {
    pub linearising: f64,
    /// Of trying one step.
    pub attempt: f64,
}

impl Form {
    pub(super) fn costs(self, shape: Shape, runs: usize) -> Costs {
        let n = runs as f64;
        let p = shape.weights() as f64;
        let values = shape.values() as f64;
        let forward = n * (p + 16.0 * values);
        match self {
            Self::Runs => Costs {
                linearising: n * p + n * n * values * 1.4,
                attempt: n * n * n / 6.0 + n * n + n * p + forward,
            },
            Self::Weights => Costs {
                linearising: 3.0 * n * p + n * p * p / 2.0,
                attempt: p * p * p / 6.0 + p * p + forward,
            },
        }
    }

    /// An epoch takes about two tries.
    pub(super) fn cheaper(shape: Shape, runs: usize) -> Self {
        let epoch = |form: Self| {
            let costs = form.costs(shape, runs);
            costs.linearising + 2.0 * costs.attempt
        };
        if epoch(Self::Runs) <= epoch(Self::Weights) {
            Self::Runs
        } else {
            Self::Weights
        }
    }
}

/// The point that a step starts from.
pub(super) struct Origin<'a, S: Simd> {
    pub jacobian: Jacobian<'a, S>,
    pub weights: &'a [V<S>],
    pub errors: &'a [V<S>],
    pub penalty: V<S>,
}

/// The linear system of every lane, kept while rejected steps are tried again.
pub(super) struct System<S: Simd> {
    simd: S,
    pub form: Form,
    gram: Triangle<S>,
    cholesky: Triangle<S>,
    /// J w in the runs form, Jᵀe − λw in the weights form.
    product: Vec<V<S>>,
    solution: Vec<V<S>>,
    block: Vec<Quad<S>>,
}

impl<S: Simd> System<S> {
    pub fn new(simd: S, form: Form) -> Self {
        Self {
            simd,
            form,
            gram: Triangle::new(simd),
            cholesky: Triangle::new(simd),
            product: Vec::new(),
            solution: Vec::new(),
            block: Vec::new(),
        }
    }

    /// Builds the system at `origin`, and returns ‖Jᵀe − λw‖².
    #[inline(always)]
    pub fn linearise(&mut self, origin: &Origin<S>) -> V<S> {
        let simd = self.simd;
        let zero = splat(self.simd, 0.0);
        let Origin {
            jacobian,
            weights,
            errors,
            penalty,
        } = *origin;
        self.product.clear();
        match self.form {
            Form::Runs => {
                self.product.resize(jacobian.runs, zero);
                let mut square = self.gram_of_runs(&jacobian, errors);
                if penalty.simd_gt(zero).any_true() {
                    jacobian.add_product(weights, &mut self.product);
                    square += penalty
                        * (penalty * dot(simd, weights, weights)
                            - dot(simd, errors, &self.product) * 2.0);
                }
                square
            }
            Form::Weights => {
                self.gram_of_weights(&jacobian);
                self.product.extend_from_slice(weights);
                for entry in &mut self.product {
                    *entry *= -penalty;
                }
                jacobian.add_transposed_product(errors, &mut self.product);
                dot(simd, &self.product, &self.product)
            }
        }
    }

    /// trial ← w + Δw, for the damping Nμ.
    #[inline(always)]
    pub fn step(&mut self, origin: &Origin<S>, damping: V<S>, trial: &mut [V<S>]) {
        let order = self.product.len();
        let shift = damping + origin.penalty;
        self.factor_shifted(order, shift);
        self.solution.clone_from(&self.product);
        self.solution
            .resize(order.next_multiple_of(4), splat(self.simd, 0.0));
        match self.form {
            Form::Runs => {
                let shrink = origin.penalty / shift;
                for (entry, &error) in self.solution.iter_mut().zip(origin.errors) {
                    *entry = entry.mul_add(shrink, error);
                }
                self.cholesky.solve(&mut self.solution);
                for (trial, &weight) in trial.iter_mut().zip(origin.weights) {
                    *trial = weight.mul_add(-shrink, weight);
                }
                origin
                    .jacobian
                    .add_transposed_product(&self.solution, trial);
            }
            Form::Weights => {
                self.cholesky.solve(&mut self.solution);
                for ((trial, &weight), &step) in
                    trial.iter_mut().zip(origin.weights).zip(&self.solution)
                {
                    *trial = weight + step;
                }
            }
        }
    }

    fn factor_shifted(&mut self, order: usize, shift: V<S>) {
        let Self {
            simd,
            gram,
            cholesky,
            ..
        } = self;
        kernel!(
            *simd,
            cholesky.factor(
                order,
                #[inline(always)]
                |i, j| {
                    let mut tile = *gram.tile(i, j);
                    if i == j {
                        for c in 0..4 {
                            tile[c][c] += shift;
                        }
                    }
                    tile
                }
            )
        )
    }

    /// JJᵀ. Returns eᵀ JJᵀ e.
    fn gram_of_runs(&mut self, jacobian: &Jacobian<S>, errors: &[V<S>]) -> V<S> {
        kernel!(self.simd, {
            let runs = jacobian.runs;
            let zero = splat(self.simd, 0.0);
            self.gram.resize(runs);
            self.gram.panel_mut((runs - 1) / 4).fill([zero; 4]);
            let mut square = zero;
            by_blocks!(runs, |run, R| {
                let panel = self.gram.panel_mut(run / 4);
                let mut other = 0;
                // Two columns at once need 24 registers, which only the widest vectors have.
                while V::<S>::LEN >= 8 && other + 2 <= run + R {
                    products_of_runs::<S, R, 2>(jacobian, run, other, panel);
                    other += 2;
                }
                for other in other..run + R {
                    products_of_runs::<S, R, 1>(jacobian, run, other, panel);
                }
                let mut weighted = [zero; R];
                for other in 0..run + R {
                    // Entries left of the block stand for their mirror images too.
                    let error = if other < run {
                        errors[other] * 2.0
                    } else {
                        errors[other]
                    };
                    for r in 0..R {
                        weighted[r] = panel[other][(run + r) % 4].mul_add(error, weighted[r]);
                    }
                }
                for r in 0..R {
                    square = weighted[r].mul_add(errors[run + r], square);
                }
            });
            square
        })
    }

    /// JᵀJ, from a few runs of J at a time.
    fn gram_of_weights(&mut self, jacobian: &Jacobian<S>) {
        kernel!(self.simd, {
            let zero = splat(self.simd, 0.0);
            let order = jacobian.layout.shape.weights();
            let panels = order.div_ceil(4);
            self.gram.resize(order);
            self.block.resize(panels * BLOCK_STRIDE, [zero; 4]);
            self.block[(panels - 1) * BLOCK_STRIDE..].fill([zero; 4]);
            for first in (0..jacobian.runs).step_by(RUN_BLOCK) {
                let count = RUN_BLOCK.min(jacobian.runs - first);
                self.form_block(jacobian, first, count);
                self.add_block(panels, count, first == 0);
            }
        })
    }

    /// Writes `count` runs of J from `first` into the block, four weights to a panel.
    #[inline(always)]
    fn form_block(&mut self, jacobian: &Jacobian<S>, first: usize, count: usize) {
        let layout = jacobian.layout;
        let values = &jacobian.values[first * layout.stride..];
        let deltas = &jacobian.deltas[first * layout.stride..];
        for layer in &layout.layers {
            for j in 0..layer.units {
                for k in 0..=layer.inputs {
                    let weight = layer.weights + j * (layer.inputs + 1) + k;
                    let panel = &mut self.block[weight / 4 * BLOCK_STRIDE..][..count];
                    for (n, quad) in panel.iter_mut().enumerate() {
                        let run = n * layout.stride;
                        let delta = deltas[run + layer.to() + j];
                        quad[weight % 4] = if k == 0 {
                            delta
                        } else {
                            delta * values[run + layer.from + k - 1]
                        };
                    }
                }
            }
        }
    }

    /// Adds the products of the block's `count` runs to JᵀJ, which the first block starts from zero.
    #[inline(always)]
    fn add_block(&mut self, panels: usize, count: usize, is_first: bool) {
        let zero = splat(self.simd, 0.0);
        for i in 0..panels {
            let rows = &self.block[i * BLOCK_STRIDE..][..count];
            for j in 0..=i {
                let columns = &self.block[j * BLOCK_STRIDE..][..count];
                let mut tile = if is_first {
                    [[zero; 4]; 4]
                } else {
                    *self.gram.tile(i, j)
                };
                add_products::<S, false>(&mut tile, rows, columns);
                *self.gram.tile_mut(i, j) = tile;
            }
        }
    }
}

/// R rows from `run` and C columns from `other` of JJᵀ = Σ over layers of (δδᵀ) ∘ (aaᵀ + 1).
#[inline(always)]
fn products_of_runs<S: Simd, const R: usize, const C: usize>(
    jacobian: &Jacobian<S>,
    run: usize,
    other: usize,
    panel: &mut [Quad<S>],
) {
    let Jacobian {
        simd,
        layout,
        values,
        deltas,
        ..
    } = *jacobian;
    let zero = splat(simd, 0.0);
    let one = splat(simd, 1.0);
    let mut sums = [[zero; R]; C];
    for layer in &layout.layers {
        let from = layer.from;
        let inputs = layer.inputs;
        let to = layer.to();
        let units = layer.units;
        let a = cross_dots::<S, R, C>(
            [[one; R]; C],
            layout.rows(values, run, from, inputs),
            layout.rows(values, other, from, inputs),
        );
        let delta = match layer.is_output {
            true => [[one; R]; C],
            false => cross_dots::<S, R, C>(
                [[zero; R]; C],
                layout.rows(deltas, run, to, units),
                layout.rows(deltas, other, to, units),
            ),
        };
        for c in 0..C {
            for r in 0..R {
                sums[c][r] = a[c][r].mul_add(delta[c][r], sums[c][r]);
            }
        }
    }
    for c in 0..C {
        for r in 0..R {
            panel[other + c][(run + r) % 4] = sums[c][r];
        }
    }
}
