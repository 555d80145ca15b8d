//! Every response along every factor, through one recipe.

use super::goals::Goal;
use crate::dataset::Recipes;
use crate::error::require;
use crate::fit::{Model, Predictions};
use crate::numbers::{range, spaced};
use crate::{Result, Silent};
use itertools::Itertools;
use serde::Serialize;

const CURVE_POINTS: usize = 33;

/// Every response along one factor.
#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    /// The factor's values, or its levels' codes; none where it does not apply.
    pub settings: Vec<f64>,
    /// For each response: the values, the lower ends and the upper ends.
    pub responses: Vec<[Vec<f64>; 3]>,
}

/// The result of [`Model::profile`].
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    /// The recipe itself.
    #[serde(flatten)]
    pub point: Predictions,
    /// The goals, as they were read.
    pub goals: Vec<Goal>,
    /// The chance that a new run of the recipe meets every limit, if a goal is one.
    pub chance: Option<f64>,
    /// One for each factor.
    pub sweeps: Vec<Sweep>,
}

impl Model {
    /// A prediction profile. `recipe` has a value for every factor, with labels as their codes.
    pub fn profile(&self, recipe: &[f64], goals: &[String], level: f64) -> Result<Profile> {
        let data = self.data();
        let is_whole =
            recipe.len() == data.factors.len() && recipe.iter().all(|value| value.abs() < 1e100);
        require!(
            is_whole && data.can_hold(&Recipes::new(recipe.len(), [recipe])),
            "the recipe needs a value for each factor"
        );
        let here = data.sweep(recipe, 0, [recipe[0]]);
        let settings = |factor: usize| match &data.factors[factor].levels {
            _ if here.get(0)[factor].is_nan() => Vec::new(),
            Some(levels) => (0..levels.len()).map(|code| code as f64).collect(),
            None => spaced(
                range(data.recipes.column(factor).chain([recipe[factor]])),
                CURVE_POINTS,
            )
            .dedup()
            .collect(),
        };
        let mut sweeps = (0..recipe.len())
            .map(|factor| Sweep {
                settings: settings(factor),
                responses: Vec::new(),
            })
            .collect_vec();
        let lines = sweeps
            .iter()
            .enumerate()
            .map(|(factor, sweep)| data.sweep(recipe, factor, sweep.settings.iter().copied()))
            .collect_vec();
        let all = Recipes::new(recipe.len(), lines.iter().flat_map(Recipes::iter));
        for response in 0..data.responses.len() {
            let mut columns = self
                .predict_response(response, &all, level)?
                .map(Vec::into_iter);
            for sweep in &mut sweeps {
                sweep.responses.push(
                    columns
                        .each_mut()
                        .map(|column| column.take(sweep.settings.len()).collect()),
                );
            }
        }
        let goals = Goal::parse_all(goals, data)?;
        let chance = goals
            .iter()
            .any(|goal| goal.sign().is_none())
            .then(|| self.chances(&goals, &here))
            .transpose()?;
        let chance = chance.map(|chances| chances.iter().map(|chances| chances[0]).product());
        Ok(Profile {
            point: self.predict_recipes(here, level, &Silent)?,
            goals,
            chance,
            sweeps,
        })
    }
}
