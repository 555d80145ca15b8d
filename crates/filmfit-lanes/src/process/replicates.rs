//! Replicates. The runs of one recipe share f, so only their mean needs the covariance. Their
//! scatter about it tells of the independent noise v alone:
//!
//! ```text
//! −2 ln p(scatter) = Σ (y − mean)² / v + (runs − recipes) ln v + a constant
//! ```

use crate::math::ln;
use crate::vector::{V, splat};
use fearless_simd::prelude::*;

/// The mean of each recipe's values. `counts` has the number of runs of each.
pub(super) fn means(counts: &[usize], mut values: &[f64]) -> Vec<f64> {
    let mean = |&count: &usize| take(&mut values, count).iter().sum::<f64>() / count as f64;
    counts.iter().map(mean).collect()
}

/// The scatter of the runs about their recipes' means, in every lane.
pub(super) struct Scatter<S: Simd> {
    /// Σ (y − mean)².
    squares: V<S>,
    /// Runs − recipes.
    freedom: usize,
}

impl<S: Simd> Scatter<S> {
    /// Divides the values into the recipes' means, with which it fills `means`, and the scatter.
    #[inline(always)]
    pub fn split(simd: S, counts: &[usize], mut values: &[V<S>], means: &mut Vec<V<S>>) -> Self {
        let freedom = values.len() - counts.len();
        let mut squares = splat(simd, 0.0);
        means.clear();
        for &count in counts {
            let replicates = take(&mut values, count);
            let mut mean = splat(simd, 0.0);
            for &value in replicates {
                mean += value / count as f64;
            }
            for &value in replicates {
                squares += (value - mean) * (value - mean);
            }
            means.push(mean);
        }
        Self { squares, freedom }
    }

    /// −2 ln p(scatter).
    #[inline(always)]
    pub fn deviance(&self, simd: S, variance: V<S>) -> V<S> {
        self.squares / variance + ln(simd, variance) * self.freedom as f64
    }
}

#[inline(always)]
fn take<'a, T>(values: &mut &'a [T], count: usize) -> &'a [T] {
    values
        .split_off(..count)
        .expect("counts add up to the runs")
}
