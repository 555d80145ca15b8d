//! The default model: Gaussian processes, averaged over draws of their hyperparameters.

mod axes;
mod prior;
mod sampler;
mod schedule;

use super::forecast::Forecast;
use crate::dataset::{Recipes, Sample, Scale};
use crate::error::require;
use crate::numbers::range;
use crate::{Error, Progress, Result};
use axes::{Axis, Replicated};
use filmfit_lanes::process::{Draw, Family, Mixture, Posterior};
use prior::Prior;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The hyperparameters' draws. With the runs, they give the predictions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Process {
    axes: Vec<Axis>,
    output: Scale,
    draws: Vec<Draw>,
}

impl Process {
    pub fn fit(
        sample: &Sample,
        ranges: &[(f64, f64)],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let axes = axes::learn(sample, ranges);
        let (low, high) = range(sample.y.iter().copied());
        // A power changes little where the values span under a tenth of their size.
        let transformable = low >= 0.0 && high > 1.1 * low;
        let output = if transformable {
            Scale {
                centre: 0.0,
                half: high,
            }
        } else {
            Scale::of([low, high])
        };
        let all = Replicated::new(&axes, sample, output);
        let runs = all.runs(usize::MAX);
        let of_family = |family| {
            schedule::sample(
                &Prior::new(family, &runs, transformable),
                &all,
                seed,
                progress,
            )
        };
        let (network, smooth) =
            rayon::join(|| of_family(Family::Network), || of_family(Family::Smooth));
        if progress.cancelled() {
            return Err(Error::Cancelled);
        }
        let draws = schedule::keep([network, smooth].concat(), all.recipes.len());
        require!(
            !draws.is_empty(),
            "no draw of the Gaussian process fits these runs; try --model network"
        );
        Ok(Self {
            axes,
            output,
            draws,
        })
    }

    /// Conditions every draw on the sample's runs, and on `planned` ones.
    pub fn condition(&self, sample: &Sample, planned: Option<&Recipes>) -> Result<Conditioned> {
        let runs = Replicated::new(&self.axes, sample, self.output).runs(usize::MAX);
        let planned = planned
            .map(|recipes| axes::encode(&self.axes, recipes))
            .unwrap_or_default();
        let posteriors = self
            .draws
            .par_iter()
            .map(|draw| Posterior::new(draw, &runs, &planned));
        let posteriors = posteriors
            .collect::<Option<_>>()
            .ok_or_else(|| Error::Input("the model's covariance cannot be factored".to_owned()))?;
        Ok(Conditioned {
            axes: self.axes.clone(),
            output: self.output,
            posteriors,
        })
    }

    pub fn fits(&self, sample: &Sample) -> bool {
        let is_axis =
            |axis: &Axis| sample.categorical.get(axis.factor) == Some(&axis.scale.is_none());
        let is_draw = |draw: &Draw| draw.noise >= 0.0 && draw.factors.len() == self.axes.len();
        !self.axes.is_empty()
            && self.axes.iter().all(is_axis)
            && (1..=64).contains(&self.draws.len())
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
    /// Eight draws are enough for choosing.
    fn some_draws(&self) -> impl Iterator<Item = &Posterior> + Clone {
        self.posteriors
            .iter()
            .step_by(self.posteriors.len().div_ceil(8))
    }

    /// Σⱼ cov(i, j)² / (var(i) + noise), over Σⱼ var(j).
    pub fn fall_in_variance(&self, recipes: &Recipes) -> Vec<f64> {
        let (x, count) = (axes::encode(&self.axes, recipes), recipes.len());
        let mut falls = vec![0.0; count];
        for posterior in self.some_draws() {
            let covariance = posterior.covariance(&x);
            let total = covariance.iter().step_by(count + 1).sum::<f64>().max(1e-12);
            for (at, (fall, row)) in falls.iter_mut().zip(covariance.chunks(count)).enumerate() {
                *fall +=
                    filmfit_dense::dot(row, row) / (row[at].max(0.0) + posterior.noise()) / total;
            }
        }
        falls
    }

    /// Whether each recipe is predicted from the others clearly better than by their mean. The
    /// hyperparameters have seen every run, which flatters this, so the bar is twice the verdict's.
    pub fn shows_evidence(&self) -> bool {
        let ratios: Vec<(f64, usize)> = self.some_draws().map(Posterior::leave_one_out).collect();
        let ratio = ratios.iter().map(|(ratio, _)| ratio).sum::<f64>() / ratios.len() as f64;
        ratio < 0.95 && -(ratios[0].1 as f64) * ratio.ln() > 8.0
    }

    pub fn forecast(&self, recipes: &Recipes) -> Forecast {
        let x = axes::encode(&self.axes, recipes);
        let components = self
            .posteriors
            .iter()
            .map(|posterior| posterior.predict(&x))
            .collect();
        Forecast::Mixture(Mixture { components }, self.output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;
    use crate::dataset::Bounds;
    use crate::numbers::chance;
    use filmfit_lanes::process::Runs;
    use rand::RngExt;
    use rand_distr::StandardNormal;

    /// 15 runs to learn from and 10 to predict, from one draw of the prior.
    fn table_from_the_prior(seed: u64) -> Sample {
        let mut chance = chance(seed, []);
        // Runs with a vast noise say nothing, which leaves the prior's covariance.
        let silent = Runs {
            categorical: vec![false; 3],
            x: vec![0.5; 3],
            counts: vec![2],
            y: vec![0.0, 1.0],
        };
        let prior = Prior::new(
            if seed.is_multiple_of(2) {
                Family::Network
            } else {
                Family::Smooth
            },
            &silent,
            false,
        );
        let x: Vec<f64> = (0..25 * 3).map(|_| chance.random()).collect();
        let mut normals = |count: usize| {
            (0..count)
                .map(|_| chance.sample(StandardNormal))
                .collect::<Vec<f64>>()
        };
        let draw = prior.draw(&normals(prior.dimensions()));
        let mut covariance = Posterior::new(
            &Draw {
                noise: 1e20,
                ..draw.clone()
            },
            &silent,
            &[],
        )
        .unwrap()
        .covariance(&x);
        covariance
            .iter_mut()
            .step_by(26)
            .for_each(|entry| *entry += draw.noise);
        let (factor, z) = (
            filmfit_dense::Cholesky::new(&mut covariance, 25).unwrap(),
            normals(25),
        );
        let y = (0..25)
            .map(|i| filmfit_dense::dot(&factor.packed()[i * (i + 1) / 2..][..=i], &z[..=i]))
            .collect();
        let (recipes, runs) = (Recipes::new(3, x.chunks(3)), (0..25).collect());
        Sample {
            categorical: vec![false; 3],
            recipes,
            y,
            runs,
            groups: Vec::new(),
            bounds: Bounds::default(),
        }
    }

    #[test]
    fn intervals_are_calibrated_on_tables_from_the_prior() {
        let ranks = |seed: u64| {
            let (all, new) = (table_from_the_prior(seed), (15..25).collect::<Vec<_>>());
            let (seen, new) = (all.without(&new), all.subset(&new));
            let forecast = Process::fit(&seen, &seen.ranges(), 1, &Silent)
                .unwrap()
                .condition(&seen, None)
                .unwrap()
                .forecast(&new.recipes);
            (0..10)
                .map(|run| forecast.chance_between(f64::NEG_INFINITY, new.y[run])[run])
                .collect::<Vec<_>>()
        };
        let ranks: Vec<f64> = (0..400).into_par_iter().flat_map(ranks).collect();
        for level in [0.5, 0.9, 0.99] {
            let inside = ranks
                .iter()
                .filter(|rank| (*rank - 0.5).abs() < level / 2.0)
                .count() as f64
                / ranks.len() as f64;
            assert!(
                (inside - level).abs() < 0.1 * (level * (1.0 - level)).sqrt(),
                "{inside} inside the {level} interval"
            );
        }
    }
}
