//! Expected improvement: E max(0, y − target) = σ · (φ(z) + z · Φ(z)), with z = (μ − target) / σ.

use super::Forecast;
use super::output::Output;
use filmfit_lanes::process::{Component, Mixture};
use itertools::izip;
use std::f64::consts::SQRT_2;

/// φ(0) = 1 / √(2π).
const PEAK_DENSITY: f64 = 0.398_942_280_401_432_7;
/// Keeps a deviation above zero at a measured recipe.
const LEAST_VARIANCE: f64 = 1e-12;
/// The gain of one draw in this many is cut.
const ONE_CUT_IN: usize = 8;

/// What counts as an improvement of one response.
pub(crate) struct Improvement {
    /// The response's place.
    pub response: usize,
    /// The value to pass.
    pub target: f64,
    /// 1 to pass it upwards, and −1 downwards.
    pub direction: f64,
    /// The least gain that counts, in the model's own scale.
    pub margin: f64,
    /// The model's deviation is multiplied by this.
    pub widening: f64,
}

impl Improvement {
    /// Its logarithm at each recipe, up to a constant. `None` for labels, and for a forecast with no intervals.
    pub fn log_expected(&self, forecast: &Forecast) -> Option<Vec<f64>> {
        let gains = match forecast {
            Forecast::Mixture(mixture, scale) | Forecast::Regimes(mixture, scale, _) => {
                self.over_draws(mixture, scale)
            }
            Forecast::Outcome(_) => return None,
            Forecast::Values(values, error) => {
                // The held-out error is this model's scale, so its deviation is 1.
                let unit = error.as_ref()?.rmse.max(f64::MIN_POSITIVE.sqrt());
                let gain =
                    |value: &f64| f64::MIN_POSITIVE + self.gain((value - self.target) / unit, 1.0);
                values.iter().map(gain).collect()
            }
        };
        Some(gains.into_iter().map(f64::ln).collect())
    }

    /// The mean over the draws, of the noise-free response in each draw's own units. A few draws vary
    /// wildly between the runs and promise much everywhere, so the highest gains are cut to the next.
    fn over_draws(&self, mixture: &Mixture, scale: &Output) -> Vec<f64> {
        let draws = &mixture.components;
        let target = |draw: &Component| draw.warp.forward(&[scale.apply(self.target)])[0];
        let targets: Vec<f64> = draws.iter().map(target).collect();
        let mut gains = Vec::with_capacity(draws.len());
        let of_recipe = |at: usize| {
            gains.clear();
            gains.extend(izip!(draws, &targets).map(|(draw, target)| {
                let deviation = (draw.variance[at] + LEAST_VARIANCE).sqrt();
                draw.weight[at] * self.gain(draw.mean[at] - target, deviation)
            }));
            let (_, &mut most, _) =
                gains.select_nth_unstable_by(draws.len() / ONE_CUT_IN, |a, b| b.total_cmp(a));
            f64::MIN_POSITIVE + gains.iter().map(|gain| gain.min(most)).sum::<f64>()
        };
        (0..draws[0].mean.len()).map(of_recipe).collect()
    }

    /// For a normal value whose mean lies `above` the target.
    fn gain(&self, above: f64, deviation: f64) -> f64 {
        let deviation = self.widening * deviation;
        let z = (self.direction * above - self.margin) / deviation;
        let density = (-0.5 * z * z).exp() * PEAK_DENSITY;
        deviation * (density + z * 0.5 * libm::erfc(-z / SQRT_2)).max(0.0)
    }
}
