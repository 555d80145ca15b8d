//! What a model expects of a new run, over several responses together.
//!
//! The responses are taken to be independent. That assumption is made in this file and nowhere else.

use super::Model;
use crate::dataset::{Bounds, Recipes};
use crate::error::{input, message, require};
use crate::message::Remedy;
use crate::model::{CHUNK, Forecaster, Improvement};
use crate::numbers::generator;
use crate::{Message, Result};
use itertools::Itertools;
use rand::RngExt;
use rand::distr::Open01;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The limits that one response should keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The response's place.
    pub response: usize,
    /// The least and the greatest value that serve.
    pub within: Bounds,
}

/// The chances that a new run keeps some limits. Each list has one chance for each recipe.
#[derive(Clone, Debug, PartialEq)]
pub struct Chances {
    /// Of keeping each of the limits, whatever becomes of the others.
    pub each: Vec<Vec<f64>>,
    /// Of keeping them all.
    pub together: Vec<f64>,
}

/// The distribution of a new run's responses, at any recipe. Recipes are as for [`Model::predict_recipes`].
#[derive(Clone, Debug)]
pub struct JointForecast<'a> {
    model: &'a Model,
    by_response: BTreeMap<usize, Arc<Forecaster>>,
}

impl Model {
    /// The forecast of these responses, by their places.
    pub fn forecast(
        &self,
        responses: impl IntoIterator<Item = usize>,
    ) -> Result<JointForecast<'_>> {
        self.forecast_after(
            responses,
            &Recipes::new::<&[f64]>(self.data.factors.len(), []),
        )
    }

    /// The same, with each Gaussian process narrowed as the `planned` runs will narrow it. Other kinds stay as they are.
    pub(crate) fn forecast_after(
        &self,
        responses: impl IntoIterator<Item = usize>,
        planned: &Recipes,
    ) -> Result<JointForecast<'_>> {
        let mut by_response = BTreeMap::new();
        for response in responses.into_iter().unique() {
            let is_ours = response < self.data.responses.len();
            require!(
                is_ours,
                Model,
                "the model has no response at place {response}"
            );
            by_response.insert(response, self.narrowed(response, planned)?);
        }
        Ok(JointForecast {
            model: self,
            by_response,
        })
    }
}

impl JointForecast<'_> {
    /// Why a model that takes its intervals from held-out errors has none.
    fn no_intervals(&self) -> Message {
        let fault = message!(
            Model,
            "this model has no intervals, so it gives no chances; "
        );
        if self.model.settings.validate {
            let remedy = Remedy::set("model", "gp");
            fault.then("no run could be held out to measure its error, so it needs more recipes or groups, or ").remedy(remedy)
        } else {
            fault
                .then("it needs a fit with ")
                .remedy(Remedy::set("validate", true))
        }
    }

    /// One response's own model.
    pub(crate) fn of(&self, response: usize) -> Result<&Forecaster> {
        let found = self.by_response.get(&response).map(Arc::as_ref);
        found.ok_or_else(|| input!(Model, "the forecast has no response at place {response}"))
    }

    /// For each recipe, the value that a new run's response stays under with this chance.
    pub fn quantile(&self, response: usize, recipes: &Recipes, chance: f64) -> Result<Vec<f64>> {
        self.model.data.check_recipes(recipes)?;
        require!(
            0.0 < chance && chance < 1.0,
            Option,
            "a chance lies between 0 and 1, and {chance} does not"
        );
        let [values] = self.of(response)?.quantiles(recipes, [chance]);
        require!(
            !values.iter().any(|value| value.is_nan()),
            self.no_intervals()
        );
        Ok(values)
    }

    /// The chances of keeping the limits, of which each response may have one pair.
    pub fn chances(&self, limits: &[Limits], recipes: &Recipes) -> Result<Chances> {
        self.model.data.check_recipes(recipes)?;
        let is_one_each = limits.iter().map(|limits| limits.response).all_unique();
        require!(is_one_each, Option, "give each response one pair of limits");
        let of_one = |limits: &Limits| {
            let model = self.of(limits.response)?;
            let parts = recipes.in_chunks(CHUNK, |chunk| model.chance_within(limits.within, chunk));
            let chances = parts.concat();
            require!(
                !chances.iter().any(|chance| chance.is_nan()),
                self.no_intervals()
            );
            Ok(chances)
        };
        let each: Vec<Vec<f64>> = limits.iter().map(of_one).try_collect()?;
        let together = |at: usize| each.iter().map(|chances| chances[at]).product();
        Ok(Chances {
            together: (0..recipes.len()).map(together).collect(),
            each,
        })
    }

    /// The logarithm of the chance of keeping them all. It still tells recipes apart where that chance is 0.
    pub(crate) fn log_chance(&self, limits: &[Limits], recipes: &Recipes) -> Result<Vec<f64>> {
        let each = self.chances(limits, recipes)?.each;
        let sum = |at: usize| {
            each.iter()
                .map(|chances| chances[at].max(f64::MIN_POSITIVE).ln())
                .sum()
        };
        Ok((0..recipes.len()).map(sum).collect())
    }

    /// The logarithm of the expected product of the improvements, up to a constant. For up to about [`CHUNK`] recipes.
    pub(crate) fn log_improvement(
        &self,
        improvements: &[Improvement],
        recipes: &Recipes,
    ) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; recipes.len()];
        for improvement in improvements {
            let forecast = self.of(improvement.response)?.forecast(recipes);
            let logarithms = improvement.log_expected(&forecast);
            add(&mut sums, logarithms.ok_or_else(|| self.no_intervals())?);
        }
        Ok(sums)
    }

    /// For each recipe, the share of the variance over all of them that a run there would remove, summed
    /// over the responses that have a Gaussian process. One that never varied has none, and nothing to learn.
    pub(crate) fn fall_in_variance(
        model: &Model,
        planned: &Recipes,
        recipes: &Recipes,
    ) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; recipes.len()];
        // One response at a time, since a narrowed process takes runs² of memory.
        for response in 0..model.data.responses.len() {
            if let Some(process) = model.narrowed(response, planned)?.process() {
                add(&mut sums, process.fall_in_variance(recipes));
            }
        }
        Ok(sums)
    }

    /// One simulated run of each recipe: its responses, in the order of their places.
    /// Each run is drawn on its own, so the runs share no error of the model.
    pub fn sample(&self, recipes: &Recipes, seed: u64) -> Result<Vec<Vec<f64>>> {
        self.model.data.check_recipes(recipes)?;
        let run = |(at, recipe): (usize, &[f64])| {
            let mut random = generator(seed, [at]);
            let one = Recipes::new(recipe.len(), [recipe]);
            let draw =
                |&response: &usize| Ok(self.quantile(response, &one, random.sample(Open01))?[0]);
            self.by_response.keys().map(draw).collect()
        };
        recipes.iter().enumerate().map(run).collect()
    }
}

fn add(sums: &mut [f64], parts: Vec<f64>) {
    for (sum, part) in sums.iter_mut().zip(parts) {
        *sum += part;
    }
}
