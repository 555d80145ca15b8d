//! Passes through the layers, for every run and lane.
//!
//! `values` holds, run after run, the inputs and each layer's outputs a. `deltas` has the same
//! layout and holds δ, the output's derivative by each unit's weighted sum. The Jacobian's entry
//! for a weight is δ · a, so products with it need no matrix.

use super::shape::{Layer, Shape};
use crate::math::tanh;
use crate::vector::{V, dots, kernel, splat};
use fearless_simd::prelude::*;

/// A shape with its offsets worked out.
pub(super) struct Layout {
    pub shape: Shape,
    pub layers: Vec<Layer>,
    /// Values in one run.
    pub stride: usize,
}

impl Layout {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            layers: shape.layers().collect(),
            stride: shape.values(),
        }
    }

    /// The same stretch of R runs in a row.
    #[inline(always)]
    pub fn rows<'a, T, const R: usize>(
        &self,
        all: &'a [T],
        run: usize,
        from: usize,
        length: usize,
    ) -> [&'a [T]; R] {
        let mut rows = [&all[..0]; R];
        for r in 0..R {
            rows[r] = &all[(run + r) * self.stride + from..][..length];
        }
        rows
    }
}

/// Runs `body` on blocks of `R` = 4 runs from `run`, then on the rest with `R` = 1. Four sums at
/// once hide the latency of each.
macro_rules! by_blocks {
    ($runs:expr, |$run:ident, $R:ident| $body:expr) => {{
        let whole = $runs / 4 * 4;
        for $run in (0..whole).step_by(4) {
            const $R: usize = 4;
            $body
        }
        for $run in whole..$runs {
            const $R: usize = 1;
            $body
        }
    }};
}
pub(super) use by_blocks;

/// a ← tanh(b + W a′), layer by layer; the output layer has no tanh.
pub(super) fn forward<S: Simd>(simd: S, layout: &Layout, weights: &[V<S>], values: &mut [V<S>]) {
    kernel!(simd, {
        let runs = values.len() / layout.stride;
        let stride = layout.stride;
        for layer in &layout.layers {
            let weights = &weights[layer.weight_range()];
            let to = layer.to();
            by_blocks!(runs, |run, R| {
                for j in 0..layer.units {
                    let unit = &weights[j * (layer.inputs + 1)..][..=layer.inputs];
                    let sums = dots::<S, R>(
                        [unit[0]; R],
                        layout.rows(values, run, layer.from, layer.inputs),
                        &unit[1..],
                    );
                    for r in 0..R {
                        values[(run + r) * stride + to + j] = sums[r];
                    }
                }
            });
            if !layer.is_output {
                for run in 0..runs {
                    for value in &mut values[run * stride + to..][..layer.units] {
                        *value = tanh(simd, *value);
                    }
                }
            }
        }
    })
}

/// δ′ ← (Wᵀ δ) ∘ (1 − a′²), from δ = 1 at the output.
pub(super) fn backward<S: Simd>(
    simd: S,
    layout: &Layout,
    weights: &[V<S>],
    values: &[V<S>],
    deltas: &mut [V<S>],
) {
    kernel!(simd, {
        let runs = values.len() / layout.stride;
        let stride = layout.stride;
        let one = splat(simd, 1.0);
        for run in 0..runs {
            deltas[(run + 1) * stride - 1] = one;
        }
        for layer in layout.layers[1..].iter().rev() {
            let weights = &weights[layer.weight_range()];
            by_blocks!(runs, |run, R| {
                for k in 0..layer.inputs {
                    let above = layout.rows::<_, R>(deltas, run, layer.to(), layer.units);
                    let mut sums = [splat(simd, 0.0); R];
                    for j in 0..layer.units {
                        let weight = weights[j * (layer.inputs + 1) + 1 + k];
                        for r in 0..R {
                            sums[r] = above[r][j].mul_add(weight, sums[r]);
                        }
                    }
                    for r in 0..R {
                        let at = (run + r) * stride + layer.from + k;
                        deltas[at] = sums[r] * values[at].mul_add(-values[at], one);
                    }
                }
            });
        }
    })
}

/// A network's Jacobian J, by its values and deltas.
#[derive(Clone, Copy)]
pub(super) struct Jacobian<'a, S: Simd> {
    pub simd: S,
    pub layout: &'a Layout,
    pub values: &'a [V<S>],
    pub deltas: &'a [V<S>],
    pub runs: usize,
}

impl<S: Simd> Jacobian<'_, S> {
    /// total += Jᵀ v.
    pub fn add_transposed_product(&self, v: &[V<S>], total: &mut [V<S>]) {
        kernel!(self.simd, {
            for layer in &self.layout.layers {
                let total = &mut total[layer.weight_range()];
                by_blocks!(self.runs, |run, R| {
                    let inputs =
                        self.layout
                            .rows::<_, R>(self.values, run, layer.from, layer.inputs);
                    let deltas =
                        self.layout
                            .rows::<_, R>(self.deltas, run, layer.to(), layer.units);
                    let v = &v[run..run + R];
                    for j in 0..layer.units {
                        let (bias, unit) = total[j * (layer.inputs + 1)..].split_at_mut(1);
                        let unit = &mut unit[..layer.inputs];
                        let mut shares = [v[0]; R];
                        for r in 0..R {
                            shares[r] = v[r] * deltas[r][j];
                            bias[0] += shares[r];
                        }
                        for k in 0..layer.inputs {
                            let mut sum = unit[k];
                            for r in 0..R {
                                sum = inputs[r][k].mul_add(shares[r], sum);
                            }
                            unit[k] = sum;
                        }
                    }
                });
            }
        })
    }

    /// total += J w.
    pub fn add_product(&self, w: &[V<S>], total: &mut [V<S>]) {
        kernel!(self.simd, {
            for layer in &self.layout.layers {
                by_blocks!(self.runs, |run, R| {
                    let inputs =
                        self.layout
                            .rows::<_, R>(self.values, run, layer.from, layer.inputs);
                    let deltas =
                        self.layout
                            .rows::<_, R>(self.deltas, run, layer.to(), layer.units);
                    for (j, unit) in w[layer.weight_range()]
                        .chunks_exact(layer.inputs + 1)
                        .enumerate()
                    {
                        let sums = dots::<S, R>([unit[0]; R], inputs, &unit[1..]);
                        for r in 0..R {
                            total[run + r] = sums[r].mul_add(deltas[r][j], total[run + r]);
                        }
                    }
                });
            }
        })
    }
}
