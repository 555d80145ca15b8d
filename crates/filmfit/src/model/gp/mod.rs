//! The default model: Gaussian processes, averaged over draws of their hyperparameters.
//!
//! The process itself, for given hyperparameters, is `filmfit_lanes::process`. This module scales a
//! sample for it (`axes`, `training`), says which hyperparameters are plausible (`prior`), and draws
//! them (`sampler`, `chains`, `schedule`).

mod axes;
mod chains;
pub mod empirical_bayes;
mod prior;
mod sampler;
mod schedule;
#[cfg(test)]
mod synthetic;
mod training;

pub(crate) use axes::Axis;

use super::forecast::Forecast;
use crate::dataset::{Recipes, Sample, Scale};
use crate::error::{input, message, require};
use crate::message::Remedy;
use crate::numbers::mean;
use crate::{Error, Progress, Result};
use filmfit_dense::dot;
use filmfit_lanes::process::{Draw, Family, Mixture, Posterior};
use itertools::Itertools;
use rayon::prelude::*;
use training::{Replicated, Training};

/// A model file with more draws than this is damaged.
const MOST_DRAWS: usize = 64;
/// This many draws are enough for choosing among recipes.
const DRAWS_FOR_CHOOSING: usize = 8;

/// The hyperparameters' draws. With the runs, they give the predictions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Process {
    pub axes: Vec<Axis>,
    pub output: Scale,
    pub draws: Vec<Draw>,
}

impl Process {
    /// The factors are scaled over `ranges`.
    pub fn fit(
        sample: &Sample,
        ranges: &[(f64, f64)],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let training = Training::new(sample, ranges);
        let draws_of = |family| {
            let prior = training.prior(prior::SHIPPED, family);
            schedule::sample(&prior, &training.replicated, seed, progress)
        };
        let (network, smooth) =
            rayon::join(|| draws_of(Family::Network), || draws_of(Family::Smooth));
        if progress.cancelled() {
            return Err(Error::Cancelled);
        }
        let draws = schedule::keep([network, smooth].concat(), training.replicated.recipes());
        require!(
            !draws.is_empty(),
            message!(
                Model,
                "no draw of the Gaussian process fits these runs; try "
            )
            .remedy(Remedy::set("model", "network"))
        );
        Ok(Self {
            axes: training.axes,
            output: training.output,
            draws,
        })
    }

    /// Conditions every draw on the sample's runs, and on `planned` ones.
    pub fn condition(&self, sample: &Sample, planned: Option<&Recipes>) -> Result<Conditioned> {
        let runs = Replicated::new(&self.axes, sample, self.output).all_runs();
        let planned = planned
            .map(|recipes| axes::encode(&self.axes, recipes))
            .unwrap_or_default();
        let posteriors = self
            .draws
            .par_iter()
            .map(|draw| Posterior::new(draw, &runs, &planned));
        let posteriors = posteriors
            .collect::<Option<_>>()
            .ok_or_else(|| input!(Model, "the model's covariance cannot be factored"))?;
        Ok(Conditioned {
            axes: self.axes.clone(),
            output: self.output,
            posteriors,
        })
    }

    /// Whether a process from a file has the parts that its sample calls for.
    pub fn is_valid(&self, sample: &Sample) -> bool {
        let is_axis =
            |axis: &Axis| sample.categorical.get(axis.factor) == Some(&axis.is_category());
        let is_draw =
            |draw: &Draw| draw.noise.variance >= 0.0 && draw.factors.len() == self.axes.len();
        !self.axes.is_empty()
            && self.axes.iter().all(is_axis)
            && (1..=MOST_DRAWS).contains(&self.draws.len())
            && self.draws.iter().all(is_draw)
    }
}

/// A process that is ready to predict.
#[derive(Clone, Debug)]
pub(crate) struct Conditioned {
    axes: Vec<Axis>,
    output: Scale,
    posteriors: Vec<Posterior>,
}

impl Conditioned {
    pub fn forecast(&self, recipes: &Recipes) -> Forecast {
        let x = axes::encode(&self.axes, recipes);
        let components = self
            .posteriors
            .iter()
            .map(|posterior| posterior.predict(&x))
            .collect();
        Forecast::Mixture(Mixture { components }, self.output)
    }

    /// For each recipe i, the share of the variance at all of them that a run there would remove,
    /// summed over some draws: Σⱼ cov(i, j)² / (var(i) + noise), over Σⱼ var(j).
    pub fn fall_in_variance(&self, recipes: &Recipes) -> Vec<f64> {
        let x = axes::encode(&self.axes, recipes);
        let count = recipes.len();
        let mut falls = vec![0.0; count];
        for posterior in self.some_draws() {
            let covariance = posterior.covariance(&x);
            let total_variance = covariance.iter().step_by(count + 1).sum::<f64>().max(1e-12);
            for (recipe, row) in covariance.chunks(count).enumerate() {
                let variance_of_run = row[recipe].max(0.0) + posterior.noise();
                falls[recipe] += dot(row, row) / variance_of_run / total_variance;
            }
        }
        falls
    }

    /// Whether each recipe is predicted from the others clearly better than by their mean. The
    /// hyperparameters have seen every run, which flatters this, so the bar is twice the verdict's.
    pub fn shows_evidence(&self) -> bool {
        let trials = self
            .some_draws()
            .map(Posterior::leave_one_out)
            .collect_vec();
        let ratio = mean(&trials.iter().map(|trial| trial.error_ratio).collect_vec());
        let recipes = trials[0].recipes as f64;
        ratio < 0.95 && -recipes * ratio.ln() > 8.0
    }

    fn some_draws(&self) -> impl Iterator<Item = &Posterior> {
        let step = self.posteriors.len().div_ceil(DRAWS_FOR_CHOOSING);
        self.posteriors.iter().step_by(step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;

    /// Learns from 15 runs of a table from the prior. For each of 10 more, returns the forecast
    /// chance of a lower value than the measured one.
    fn chances_below_new_runs(seed: u64) -> Vec<f64> {
        let all = synthetic::table(prior::SHIPPED, 25, seed);
        let held_out = (15..25).collect_vec();
        let seen = all.without(&held_out);
        let new = all.subset(&held_out);
        let process = Process::fit(&seen, &seen.ranges(), 1, &Silent).unwrap();
        let forecast = process
            .condition(&seen, None)
            .unwrap()
            .forecast(&new.recipes);
        (0..new.len())
            .map(|run| forecast.chance_between(f64::NEG_INFINITY, new.y[run])[run])
            .collect()
    }

    #[test]
    fn intervals_are_calibrated_on_tables_from_the_prior() {
        let chances: Vec<f64> = (0..400)
            .into_par_iter()
            .flat_map(chances_below_new_runs)
            .collect();
        for level in [0.5, 0.9, 0.99] {
            let is_inside = |chance: &&f64| (*chance - 0.5).abs() < level / 2.0;
            let coverage = chances.iter().filter(is_inside).count() as f64 / chances.len() as f64;
            assert!(
                (coverage - level).abs() < 0.1 * (level * (1.0 - level)).sqrt(),
                "{coverage} inside the {level} interval"
            );
        }
    }
}
