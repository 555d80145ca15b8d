//! The damped step: (JᵀJ + c I) Δw = Jᵀe − λw, where λ is the penalty and c = λ + Nμ.

use super::passes::{Jacobian, by_blocks};
use super::shape::Shape;
use crate::triangle::{Quad, Triangle, add_products};
use crate::vector::{V, cross_dots, dot, kernel, splat};
use fearless_simd::prelude::*;

/// Runs of J that are formed at once, few enough to stay in the second-level cache.
const RUN_BLOCK: usize = 32;

/// Which of two equivalent systems gives the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Runs × runs: Δw = Jᵀ (JJᵀ + c I)⁻¹ (e + s J w) − s w, with s = λ / c. J is never formed.
    Runs,
    /// Weights × weights.
    Weights,
}

impl Form {
    /// Multiply-adds to linearise, and to try one step.
    pub(super) fn costs(self, shape: Shape, runs: usize) -> (f64, f64) {
        let (n, p, values) = (runs as f64, shape.weights() as f64, shape.values() as f64);
        let forward = n * (p + 16.0 * values);
        match self {
            Self::Runs => (
                n * p + n * n * values * 1.4,
                n * n * n / 6.0 + n * n + n * p + forward,
            ),
            Self::Weights => (
                3.0 * n * p + n * p * p / 2.0,
                p * p * p / 6.0 + p * p + forward,
            ),
        }
    }

    /// An epoch takes about two tries.
    pub(super) fn cheaper(shape: Shape, runs: usize) -> Self {
        let epoch = |form: Self| {
            let (linearise, attempt) = form.costs(shape, runs);
            linearise + 2.0 * attempt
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
    factor: Triangle<S>,
    /// J w in the runs form, Jᵀe − λw in the weights form.
    product: Vec<V<S>>,
    solution: Vec<V<S>>,
    block: Vec<Quad<S>>,
}

impl<S: Simd> System<S> {
    pub fn new(simd: S, form: Form) -> Self {
        let (gram, factor) = (Triangle::new(simd), Triangle::new(simd));
        Self {
            simd,
            form,
            gram,
            factor,
            product: Vec::new(),
            solution: Vec::new(),
            block: Vec::new(),
        }
    }

    /// Builds the system at `origin`, and returns ‖Jᵀe − λw‖².
    #[inline(always)]
    pub fn linearise(&mut self, origin: &Origin<S>) -> V<S> {
        let (simd, zero) = (self.simd, splat(self.simd, 0.0));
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
        let (order, shift) = (self.product.len(), damping + origin.penalty);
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
                self.factor.solve(&mut self.solution);
                for (trial, &weight) in trial.iter_mut().zip(origin.weights) {
                    *trial = weight.mul_add(-shrink, weight);
                }
                origin
                    .jacobian
                    .add_transposed_product(&self.solution, trial);
            }
            Form::Weights => {
                self.factor.solve(&mut self.solution);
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
            simd, gram, factor, ..
        } = self;
        kernel!(
            *simd,
            factor.factor(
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
            let (runs, zero) = (jacobian.runs, splat(self.simd, 0.0));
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
            let Jacobian {
                simd,
                layout,
                values,
                deltas,
                runs,
            } = *jacobian;
            let (zero, order) = (splat(simd, 0.0), layout.shape.weights());
            let panels = order.div_ceil(4);
            // An odd stride keeps the panels out of each other's cache sets.
            let stride = RUN_BLOCK + 1;
            self.gram.resize(order);
            self.block.resize(panels * stride, [zero; 4]);
            self.block[(panels - 1) * stride..].fill([zero; 4]);
            for first in (0..runs).step_by(RUN_BLOCK) {
                let count = RUN_BLOCK.min(runs - first);
                let (values, deltas) = (
                    &values[first * layout.stride..],
                    &deltas[first * layout.stride..],
                );
                for layer in &layout.layers {
                    for j in 0..layer.units {
                        for k in 0..=layer.inputs {
                            let weight = layer.weights + j * (layer.inputs + 1) + k;
                            for (n, quad) in self.block[weight / 4 * stride..][..count]
                                .iter_mut()
                                .enumerate()
                            {
                                let (run, delta) = (
                                    n * layout.stride,
                                    deltas[n * layout.stride + layer.to() + j],
                                );
                                quad[weight % 4] = if k == 0 {
                                    delta
                                } else {
                                    delta * values[run + layer.from + k - 1]
                                };
                            }
                        }
                    }
                }
                for i in 0..panels {
                    let rows = &self.block[i * stride..][..count];
                    for j in 0..=i {
                        let mut tile = if first == 0 {
                            [[zero; 4]; 4]
                        } else {
                            *self.gram.tile(i, j)
                        };
                        add_products::<S, false>(
                            &mut tile,
                            rows,
                            &self.block[j * stride..][..count],
                        );
                        *self.gram.tile_mut(i, j) = tile;
                    }
                }
            }
        })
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
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let mut sums = [[zero; R]; C];
    for layer in &layout.layers {
        let (from, inputs, to, units) = (layer.from, layer.inputs, layer.to(), layer.units);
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
