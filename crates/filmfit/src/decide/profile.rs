//! Every response along every factor, through one recipe.

use super::objective::Objective;
use crate::dataset::{Dataset, Recipes};
use crate::error::require;
use crate::fit::{Model, Predictions};
use crate::limits::LARGEST_VALUE;
use crate::numbers::{range, spaced};
use crate::spec::Goal;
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
    /// For each response, and each of its labels: the chance at each setting. A number has no labels.
    pub labels: Vec<Vec<Vec<f64>>>,
    /// The chance that a run fails, at each setting; `None` if no run ever has.
    pub failure: Option<Vec<f64>>,
}

/// The result of [`Model::profile`].
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    /// The recipe itself.
    #[serde(flatten)]
    pub point: Predictions,
    /// The goals, as they were read.
    pub goals: Vec<Objective>,
    /// The chance that a new run of the recipe meets every limit, if a goal is one.
    pub chance: Option<f64>,
    /// One for each factor.
    pub sweeps: Vec<Sweep>,
}

impl Model {
    /// A prediction profile. `recipe` has a value for every factor, with labels as their codes.
    pub fn profile(&self, recipe: &[f64], goals: &[Goal], level: f64) -> Result<Profile> {
        let data = self.data();
        let is_whole = recipe.len() == data.factors.len()
            && recipe.iter().all(|value| value.abs() < LARGEST_VALUE);
        require!(
            is_whole && data.can_hold(&Recipes::new(recipe.len(), [recipe])),
            Option,
            "the recipe needs a value for each factor"
        );
        let mut applied = recipe.to_vec();
        data.apply_controls(&mut applied);
        let here = Recipes::new(recipe.len(), [&applied]);
        let objectives = Objective::of_goals(goals, data)?;
        let has_limits = objectives.iter().any(Objective::has_limits);
        let chances = has_limits.then(|| self.chances(&objectives, &here));
        Ok(Profile {
            chance: chances.transpose()?.map(|chances| chances.together[0]),
            sweeps: self.sweeps(recipe, &applied, level)?,
            point: self.predict_recipes(here, level, &Silent)?,
            goals: objectives,
        })
    }

    /// `applied` is the recipe without the factors that do not apply to it.
    fn sweeps(&self, recipe: &[f64], applied: &[f64], level: f64) -> Result<Vec<Sweep>> {
        let data = self.data();
        let empty_sweep = |(factor, &value): (usize, &f64)| Sweep {
            settings: settings_along(data, factor, value),
            responses: Vec::new(),
            labels: Vec::new(),
            failure: None,
        };
        let mut sweeps = applied.iter().enumerate().map(empty_sweep).collect_vec();
        let lines = (sweeps.iter().enumerate())
            .map(|(factor, sweep)| data.sweep(recipe, factor, sweep.settings.iter().copied()))
            .collect_vec();
        // One call for all the lines fills the lanes.
        let all = Recipes::new(recipe.len(), lines.iter().flat_map(Recipes::iter));
        for response in 0..data.responses.len() {
            let mut columns = self
                .predict_response(response, &all, level)?
                .map(Vec::into_iter);
            let labels = self.predict_labels(response, &all)?;
            let labels = labels.into_iter().flat_map(|labels| labels.chances);
            let mut labels = labels.map(Vec::into_iter).collect_vec();
            for sweep in &mut sweeps {
                let length = sweep.settings.len();
                let curves = columns
                    .each_mut()
                    .map(|column| column.take(length).collect());
                sweep.responses.push(curves);
                let chances = labels.iter_mut().map(|label| label.take(length).collect());
                sweep.labels.push(chances.collect());
            }
        }
        if let Some(chances) = self.failure(&all)? {
            let mut chances = chances.into_iter();
            for sweep in &mut sweeps {
                sweep.failure = Some(chances.by_ref().take(sweep.settings.len()).collect());
            }
        }
        Ok(sweeps)
    }
}

/// Every label, or numbers over the measured range and the recipe's own `value`.
fn settings_along(data: &Dataset, factor: usize, value: f64) -> Vec<f64> {
    match &data.factors[factor].levels {
        _ if value.is_nan() => Vec::new(),
        Some(levels) => (0..levels.len()).map(|code| code as f64).collect(),
        None => {
            let ends = range(data.recipes.column(factor).chain([value]));
            spaced(ends, CURVE_POINTS).dedup().collect()
        }
    }
}
