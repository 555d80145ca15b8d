//! What a model expects of a new run, over several responses together.
//!
//! The errors of numbers are joined by a Gaussian copula. Labels, and whether the run fails, are taken
//! to be independent of them and of each other, given the recipe.

use super::Model;
use super::copula::{self, Stretch};
use crate::dataset::{Bounds, Recipes};
use crate::error::{input, message, require};
use crate::message::Remedy;
use crate::model::{CHUNK, Forecaster, Improvement};
use crate::numbers::generator;
use crate::{Message, Result};
use itertools::Itertools;
use rand::RngExt;
use rand_distr::StandardNormal;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A joint chance under this has lost its digits.
const LEAST_RESOLVED: f64 = 1e-12;

/// The limits that one response should keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The response's place.
    pub response: usize,
    /// The least and the greatest value that serve. The value of a label is its place.
    pub within: Bounds,
}

/// The chances that a new run keeps some limits. Each list has one chance for each recipe.
#[derive(Clone, Debug, PartialEq)]
pub struct Chances {
    /// Of keeping each of the limits, whatever becomes of the others.
    pub each: Vec<Vec<f64>>,
    /// That the run fails; `None` if no run ever has.
    pub failure: Option<Vec<f64>>,
    /// That it does not fail, and keeps them all.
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

    fn is_outcome(&self, response: usize) -> bool {
        self.model.data.responses[response].levels.is_some()
    }

    /// One response's own model.
    pub(crate) fn of(&self, response: usize) -> Result<&Forecaster> {
        let found = self.by_response.get(&response).map(Arc::as_ref);
        found.ok_or_else(|| input!(Model, "the forecast has no response at place {response}"))
    }

    /// For each recipe, the value that a new run's response stays under with this chance.
    /// For an outcome it is a label's place.
    pub fn quantile(&self, response: usize, recipes: &Recipes, chance: f64) -> Result<Vec<f64>> {
        self.model.data.check_recipes(recipes)?;
        require!(
            0.0 < chance && chance < 1.0,
            Option,
            "a chance lies between 0 and 1, and {chance} does not"
        );
        let model = self.of(response)?;
        if let Some(levels) = &self.model.data.responses[response].levels {
            let mut places = vec![0.0; recipes.len()];
            for place in 0..levels.len().saturating_sub(1) {
                let within = Bounds {
                    lower: None,
                    upper: Some(place as f64),
                };
                let through = self.chance(Limits { response, within }, recipes)?;
                add(
                    &mut places,
                    through
                        .into_iter()
                        .map(|through| f64::from(through < chance))
                        .collect(),
                );
            }
            return Ok(places);
        }
        let [values] = model.quantiles(recipes, [chance]);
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
        let each: Vec<Vec<f64>> = limits
            .iter()
            .map(|&limits| self.chance(limits, recipes))
            .try_collect()?;
        let mut together = self.all_kept(limits, &each, recipes)?;
        let failure = self.model.failure(recipes)?;
        for (chance, failure) in together.iter_mut().zip(failure.iter().flatten()) {
            *chance *= 1.0 - failure;
        }
        Ok(Chances {
            each,
            failure,
            together,
        })
    }

    fn chance(&self, limits: Limits, recipes: &Recipes) -> Result<Vec<f64>> {
        let model = self.of(limits.response)?;
        let parts = recipes.in_chunks(CHUNK, |chunk| model.chance_within(limits.within, chunk));
        let chances = parts.concat();
        require!(
            !chances.iter().any(|chance| chance.is_nan()),
            self.no_intervals()
        );
        Ok(chances)
    }

    /// The chance of keeping all the limits in a run that works, from the chance of `each`.
    fn all_kept(
        &self,
        limits: &[Limits],
        each: &[Vec<f64>],
        recipes: &Recipes,
    ) -> Result<Vec<f64>> {
        let responses = limits.iter().map(|limits| limits.response).collect_vec();
        let correlations = &self.model.correlations;
        let factor = correlations
            .links(&responses)
            .then(|| correlations.factor(&responses));
        let Some(factor) = factor.flatten() else {
            let product = |at: usize| each.iter().map(|chances| chances[at]).product();
            return Ok((0..recipes.len()).map(product).collect());
        };
        let under = |(limits, within): (&Limits, &Vec<f64>)| {
            let through = match limits.within {
                Bounds { lower: None, .. } => within.clone(),
                Bounds { upper: None, .. } => vec![1.0; within.len()],
                Bounds { upper, .. } => {
                    let within = Bounds { lower: None, upper };
                    self.chance(Limits { within, ..*limits }, recipes)?
                }
            };
            let stretch = |(through, &within): (f64, &f64)| Stretch {
                under: (through - within).max(0.0),
                within,
            };
            Ok(through.into_iter().zip(within).map(stretch).collect_vec())
        };
        let stretches = limits
            .iter()
            .zip(each)
            .map(under)
            .collect::<Result<Vec<_>>>()?;
        let joined = |at: usize| {
            let of_recipe = stretches.iter().map(|response| response[at]).collect_vec();
            copula::chance_of_all(&of_recipe, &factor)
        };
        Ok((0..recipes.len()).map(joined).collect())
    }

    /// The logarithm of [`Chances::together`], with the chances of working and of each wanted label
    /// raised to the power `caution`. It still tells recipes apart where that chance is 0.
    pub(crate) fn log_chance(
        &self,
        limits: &[Limits],
        recipes: &Recipes,
        caution: f64,
    ) -> Result<Vec<f64>> {
        let chances = self.chances(limits, recipes)?;
        let logarithm = |chance: f64| chance.max(f64::MIN_POSITIVE).ln();
        let of_recipe = |at: usize| {
            let working = chances
                .failure
                .as_ref()
                .map_or(0.0, |failure| logarithm(1.0 - failure[at]));
            let independent: f64 = chances.each.iter().map(|each| logarithm(each[at])).sum();
            let joint = logarithm(chances.together[at]) - working;
            let is_resolved = chances.together[at] > LEAST_RESOLVED;
            let each = limits.iter().zip(&chances.each);
            let of_labels = each.filter(|(limits, _)| self.is_outcome(limits.response));
            let labels: f64 = of_labels.map(|(_, each)| logarithm(each[at])).sum();
            caution * working
                + (caution - 1.0) * labels
                + if is_resolved {
                    joint
                } else {
                    independent.min(LEAST_RESOLVED.ln())
                }
        };
        Ok((0..recipes.len()).map(of_recipe).collect())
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
            for process in model.narrowed(response, planned)?.processes() {
                add(&mut sums, process.fall_in_variance(recipes));
            }
        }
        Ok(sums)
    }

    /// One simulated run of each recipe, which does not fail: its responses, in the order of their places.
    /// Each run is drawn on its own, so the runs share no error of the model.
    pub fn sample(&self, recipes: &Recipes, seed: u64) -> Result<Vec<Vec<f64>>> {
        self.model.data.check_recipes(recipes)?;
        let responses = self.by_response.keys().copied().collect_vec();
        let factor = self
            .model
            .correlations
            .factor(&responses)
            .expect("the correlations are positive definite");
        let run = |(at, recipe): (usize, &[f64])| {
            let mut random = generator(seed, [at]);
            let one = Recipes::new(recipe.len(), [recipe]);
            let normals = responses
                .iter()
                .map(|_| random.sample(StandardNormal))
                .collect_vec();
            let shares = factor
                .colour(&normals)
                .into_iter()
                .map(copula::chance_under);
            let draw = |(&response, share)| Ok(self.quantile(response, &one, share)?[0]);
            responses.iter().zip(shares).map(draw).collect()
        };
        recipes.iter().enumerate().map(run).collect()
    }
}

fn add(sums: &mut [f64], parts: Vec<f64>) {
    for (sum, part) in sums.iter_mut().zip(parts) {
        *sum += part;
    }
}
