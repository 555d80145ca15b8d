//! What a model expects of a new run at each of some recipes.

use super::outcome::Odds;
use super::output::Output;
use filmfit_lanes::process::{Component, Mixture};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The held-out error of a kind that has no intervals of its own. New errors are taken to follow
/// Student's t with this scale, on as many degrees of freedom as there were recipes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HeldOutError {
    pub rmse: f64,
    pub recipes: usize,
}

pub(crate) fn student(freedom: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom.max(1) as f64).expect("the degrees of freedom are positive")
}

pub(crate) enum Forecast {
    /// In scaled units.
    Mixture(Mixture, Output),
    /// The same for two regimes, with the number of components that belong to the lower.
    Regimes(Mixture, Output, usize),
    /// The value of a run is its label's place, but quantiles are of the first label's chance.
    Outcome(Odds),
    /// Values, with the error to expect if it is known.
    Values(Vec<f64>, Option<HeldOutError>),
}

impl Forecast {
    /// The forecast of one recipe.
    pub fn at(&self, at: usize) -> Self {
        match self {
            Self::Values(values, error) => Self::Values(vec![values[at]], *error),
            Self::Outcome(odds) => Self::Outcome(odds.at(at)),
            Self::Mixture(mixture, scale) | Self::Regimes(mixture, scale, _) => {
                let one = |part: &Component| Component {
                    weight: vec![part.weight[at]],
                    mean: vec![part.mean[at]],
                    variance: vec![part.variance[at]],
                    ..*part
                };
                Self::Mixture(
                    Mixture {
                        components: mixture.components.iter().map(one).collect(),
                    },
                    *scale,
                )
            }
        }
    }

    /// The medians. Where the regime is in doubt, a median would leap from one to the other, so there
    /// it is the mean of the regimes' medians, weighted by their chances.
    pub fn values(&self) -> Vec<f64> {
        let Self::Regimes(mixture, scale, lower) = self else {
            return self.quantile(0.5);
        };
        let mut values = vec![0.0; mixture.components[0].mean.len()];
        for regime in <[_; 2]>::from(mixture.components.split_at(*lower)) {
            let mut components = regime.to_vec();
            for component in &mut components {
                component.weight.fill(1.0 / regime.len() as f64);
            }
            let medians = Mixture { components }.quantile(0.0);
            for (at, median) in medians.into_iter().enumerate() {
                let chance: f64 = regime.iter().map(|component| component.weight[at]).sum();
                values[at] += chance * scale.undo(median);
            }
        }
        values
    }

    /// The value that a new run stays under with the chance `share`, which is inside (0, 1). NaN without intervals.
    pub fn quantile(&self, share: f64) -> Vec<f64> {
        match self {
            Self::Mixture(mixture, scale) | Self::Regimes(mixture, scale, _) => mixture
                .quantile(Normal::standard().inverse_cdf(share))
                .into_iter()
                .map(|y| scale.undo(y))
                .collect(),
            Self::Outcome(odds) => odds.quantile(share),
            Self::Values(values, _) if share == 0.5 => values.clone(),
            Self::Values(values, error) => {
                let offset = error.map_or(f64::NAN, |error| {
                    error.rmse * student(error.recipes).inverse_cdf(share)
                });
                values.iter().map(|value| value + offset).collect()
            }
        }
    }

    /// The chance that a new run lies between the limits, which may be infinite. NaN without intervals.
    pub fn chance_between(&self, lower: f64, upper: f64) -> Vec<f64> {
        match self {
            Self::Mixture(mixture, scale) | Self::Regimes(mixture, scale, _) => {
                mixture.chance_between(scale.apply(lower), scale.apply(upper))
            }
            Self::Outcome(odds) => odds.chance_between(lower, upper),
            Self::Values(values, None) => vec![f64::NAN; values.len()],
            Self::Values(values, Some(error)) if error.rmse == 0.0 => values
                .iter()
                .map(|value| f64::from((lower..=upper).contains(value)))
                .collect(),
            Self::Values(values, Some(error)) => {
                let t = student(error.recipes);
                // statrs panics on NaN.
                let chance_below = |gap: f64| match gap / error.rmse {
                    scaled if scaled.is_nan() => f64::NAN,
                    scaled => t.cdf(scaled),
                };
                values
                    .iter()
                    .map(|value| chance_below(upper - value) - chance_below(lower - value))
                    .collect()
            }
        }
    }
}
