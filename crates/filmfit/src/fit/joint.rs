//! What a model expects of a new run, over several responses together.
//!
//! The responses are taken to be independent. That assumption is made in this file and nowhere else.

use super::Model;
use crate::dataset::{Bounds, Dataset, Recipes};
use crate::error::{input, message, require};
use crate::message::Remedy;
use crate::model::{CHUNK, Forecaster};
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
    data: &'a Dataset,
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

    /// The same, as it will be once the `planned` runs are done.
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
            data: &self.data,
            by_response,
        })
    }
}

/// Why a model that takes its intervals from held-out errors gives no chances.
pub(crate) fn no_intervals() -> Message {
    message!(
        Model,
        "this model has no intervals, so it gives no chances; fit it again without "
    )
    .remedy(Remedy::like("validate", false))
}

impl JointForecast<'_> {
    /// One response's own model.
    pub(crate) fn of(&self, response: usize) -> Result<&Forecaster> {
        let found = self.by_response.get(&response).map(Arc::as_ref);
        found.ok_or_else(|| input!(Model, "the forecast has no response at place {response}"))
    }

    /// For each recipe, the value that a new run's response stays under with the chance `share`.
    pub fn quantile(&self, response: usize, recipes: &Recipes, share: f64) -> Result<Vec<f64>> {
        self.data.check_recipes(recipes)?;
        require!(
            0.0 < share && share < 1.0,
            Option,
            "a share lies between 0 and 1, and {share} does not"
        );
        let [values] = self.of(response)?.quantiles(recipes, [share]);
        require!(!values.iter().any(|value| value.is_nan()), no_intervals());
        Ok(values)
    }

    /// The chances of keeping the limits, of which each response may have one pair.
    pub fn chances(&self, limits: &[Limits], recipes: &Recipes) -> Result<Chances> {
        self.data.check_recipes(recipes)?;
        let is_one_each = limits.iter().map(|limits| limits.response).all_unique();
        require!(is_one_each, Option, "give each response one pair of limits");
        let of_one = |limits: &Limits| {
            let model = self.of(limits.response)?;
            let parts = recipes.in_chunks(CHUNK, |chunk| model.chance_within(limits.within, chunk));
            let chances = parts.concat();
            require!(
                !chances.iter().any(|chance| chance.is_nan()),
                no_intervals()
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

    /// One simulated run of each recipe: its responses, in the order of their places.
    /// Each run is drawn on its own, so the runs share no error of the model.
    pub fn sample(&self, recipes: &Recipes, seed: u64) -> Result<Vec<Vec<f64>>> {
        self.data.check_recipes(recipes)?;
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
