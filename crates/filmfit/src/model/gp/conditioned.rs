//! A process that has seen its runs, and is ready to predict.

use super::Process;
use super::part::Posteriors;
use super::records::Records;
use crate::Result;
use crate::dataset::{Recipes, Sample};
use crate::model::forecast::Forecast;
use crate::model::output::Output;
use filmfit_dense::dot;
use filmfit_lanes::process::{Component, Mixture};

/// This many draws are enough for choosing among recipes.
const DRAWS_FOR_CHOOSING: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Conditioned {
    output: Output,
    main: Posteriors,
    upper: Option<Upper>,
    records: Records,
}

#[derive(Clone, Debug)]
struct Upper {
    part: Posteriors,
    gate: Posteriors,
}

impl Conditioned {
    /// Conditions every draw on the sample's runs, and on `planned` ones.
    pub fn new(process: &Process, sample: &Sample, planned: Option<&Recipes>) -> Result<Self> {
        let view = process.reading.view(sample);
        let upper = match &process.upper {
            Some(upper) => Some(Upper {
                part: upper.part.condition(&view, planned)?,
                gate: upper.gate.condition(&process.gate_view(&view), None)?,
            }),
            None => None,
        };
        Ok(Self {
            output: process.reading.output,
            main: process.main.condition(&view, planned)?,
            upper,
            records: Records::new(process, sample, planned),
        })
    }

    /// For the next run, in a new group.
    pub fn forecast(&self, recipes: &Recipes) -> Forecast {
        self.in_units(self.mixture_of(recipes))
    }

    fn in_units(&self, mixture: Mixture) -> Forecast {
        match self.upper {
            Some(_) => Forecast::Regimes(mixture, self.output, self.main.each.len()),
            None => Forecast::Mixture(mixture, self.output),
        }
    }

    /// The same in scaled units.
    pub fn mixture_of(&self, recipes: &Recipes) -> Mixture {
        let mut mixture = self.mixture(|part| part.components(recipes));
        self.records.allow_for(recipes, &mut mixture);
        mixture
    }

    /// For recipes that end with their own group and time.
    pub(super) fn forecast_in_place(&self, recipes: &Recipes) -> Forecast {
        self.in_units(self.mixture_in_place(recipes))
    }

    /// The same in scaled units.
    pub(super) fn mixture_in_place(&self, recipes: &Recipes) -> Mixture {
        self.mixture(|part| part.components_in_place(recipes))
    }

    fn mixture(&self, components_of: impl Fn(&Posteriors) -> Vec<Component>) -> Mixture {
        let mut components = components_of(&self.main);
        if let Some(upper) = &self.upper {
            let gate = Mixture {
                components: components_of(&upper.gate),
            };
            let chances = gate.chance_between(0.0, f64::INFINITY);
            weigh(&mut components, chances.iter().map(|chance| 1.0 - chance));
            let mut of_upper = components_of(&upper.part);
            weigh(&mut of_upper, chances.iter().copied());
            components.extend(of_upper);
        }
        Mixture { components }
    }

    /// For each recipe i, the share of the variance at all of them that a run there would remove,
    /// summed over some draws: Σⱼ cov(i, j)² / (var(i) + noise), over Σⱼ var(j).
    pub fn fall_in_variance(&self, recipes: &Recipes) -> Vec<f64> {
        let parts = self
            .upper
            .iter()
            .map(|upper| &upper.part)
            .chain([&self.main]);
        let count = recipes.len();
        let mut falls = vec![0.0; count];
        for part in parts {
            let x = part.encode(recipes);
            let step = part.each.len().div_ceil(DRAWS_FOR_CHOOSING);
            for (posterior, between) in part.each.iter().zip(&part.group_variances).step_by(step) {
                let mut covariance = posterior.covariance(&x);
                covariance.iter_mut().for_each(|entry| *entry -= between);
                let total = covariance.iter().step_by(count + 1).sum::<f64>().max(1e-12);
                for (recipe, row) in covariance.chunks(count).enumerate() {
                    let variance_of_run = row[recipe].max(0.0) + posterior.noise() + between;
                    falls[recipe] += dot(row, row) / variance_of_run / total;
                }
            }
        }
        falls
    }
}

fn weigh(components: &mut [Component], shares: impl Iterator<Item = f64> + Clone) {
    for component in components {
        for (weight, share) in component.weight.iter_mut().zip(shares.clone()) {
            *weight *= share.clamp(0.0, 1.0);
        }
    }
}
