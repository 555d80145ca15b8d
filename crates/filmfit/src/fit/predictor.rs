//! Predicting with a fitted model.

use super::reach::Reach;
use super::{Model, Predicted, Predictions};
use crate::dataset::{Points, Recipes};
use crate::error::require;
use crate::model::{CHUNK, Forecaster};
use crate::progress::Meter;
use crate::table::names;
use crate::{Progress, Result};
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

/// Factored covariances are kept between calls while recipes² × responses is under this: about 400 MB.
const KEPT_ENTRIES: usize = 25_000_000;

/// What is worked out once, when it is first needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Prepared {
    forecasters: Arc<Mutex<HashMap<usize, Arc<Forecaster>>>>,
    reaches: OnceLock<Vec<Reach>>,
}

pub(crate) fn check_level(level: f64) -> Result<()> {
    require!(
        (1e-6..=0.999_999).contains(&level),
        "the level must lie between 0 and 1, such as 0.9"
    );
    Ok(())
}

impl Model {
    /// One response's model, ready to predict.
    pub(crate) fn forecaster(&self, response: usize) -> Result<Arc<Forecaster>> {
        let kept = || {
            self.prepared
                .forecasters
                .lock()
                .expect("nothing panics under this lock")
        };
        if let Some(forecaster) = kept().get(&response) {
            return Ok(forecaster.clone());
        }
        let error = self.findings[response]
            .validation
            .as_ref()
            .and_then(|validation| validation.error(self.settings.model));
        let forecaster =
            Arc::new(self.learned[response].prepare(&self.data.sample(response), None, error)?);
        if (kept().len() + 1) * self.findings[response].recipes.pow(2) <= KEPT_ENTRIES {
            kept().insert(response, forecaster.clone());
        }
        Ok(forecaster)
    }

    /// The same, as it will be once the `planned` runs are done.
    pub(crate) fn narrowed(&self, response: usize, planned: &Recipes) -> Result<Arc<Forecaster>> {
        if planned.is_empty() {
            return self.forecaster(response);
        }
        self.learned[response]
            .prepare(&self.data.sample(response), Some(planned), None)
            .map(Arc::new)
    }

    /// The region that the runs cover, for each response whose runs differ from those before it.
    pub(crate) fn reaches(&self) -> &[Reach] {
        let samples = || {
            (0..self.learned.len())
                .map(|response| self.data.sample(response))
                .unique_by(|sample| sample.runs.clone())
        };
        self.prepared
            .reaches
            .get_or_init(|| samples().map(|sample| Reach::new(&sample)).collect())
    }

    /// Predicts every response, with intervals that should hold the share `level` of new runs.
    /// A table's row that lacks a factor gets no numbers, and a flag that says so.
    pub fn predict(
        &self,
        points: Points,
        level: f64,
        progress: &dyn Progress,
    ) -> Result<Predictions> {
        let mut measured = vec![None; self.learned.len()];
        if let Points::Table(table) = points {
            let is_given = |name: &str| {
                names::matches(&table.names(), name)
                    .iter()
                    .any(|&at| !self.data.factor_names().contains(&table.names()[at]))
            };
            for (at, response) in self.data.responses.iter().enumerate() {
                if is_given(response.quantity.bare()) {
                    measured[at] = Some(self.data.measured_in(table, at)?);
                }
            }
        }
        let mut predictions =
            self.predict_recipes(self.data.recipes_of(points)?, level, progress)?;
        predictions
            .responses
            .iter_mut()
            .zip(measured)
            .for_each(|(response, measured)| response.measured = measured);
        if let Points::Table(table) = points {
            predictions.left_out = table.left_out();
        }
        Ok(predictions)
    }

    /// One response's values, lower ends and upper ends, without flags. Recipes are as for [`Self::predict_recipes`].
    pub fn predict_response(
        &self,
        response: usize,
        recipes: &Recipes,
        level: f64,
    ) -> Result<[Vec<f64>; 3]> {
        check_level(level)?;
        require!(
            response < self.learned.len() && self.data.can_hold(recipes),
            "these recipes do not have the model's factors and levels"
        );
        Ok(self.forecaster(response)?.intervals(recipes, level))
    }

    /// Predicts recipes in the order of the model's factors, with labels as their codes.
    pub fn predict_recipes(
        &self,
        recipes: Recipes,
        level: f64,
        progress: &dyn Progress,
    ) -> Result<Predictions> {
        check_level(level)?;
        require!(
            self.data.can_hold(&recipes),
            "these recipes do not have the model's factors and levels"
        );
        let meter = Meter::new(progress, "Predicting", recipes.len() * self.learned.len());
        let mut responses = Vec::new();
        for (at, response) in self.data.responses.iter().enumerate() {
            let model = self.forecaster(at)?;
            let parts = recipes.in_chunks(CHUNK, |chunk| {
                meter.check()?;
                let mut columns = model.intervals(chunk, level);
                for row in chunk
                    .iter()
                    .positions(|recipe| self.data.lacking(recipe).is_some())
                {
                    columns.iter_mut().for_each(|column| column[row] = f64::NAN);
                }
                meter.add(chunk.len());
                Ok(columns)
            });
            let parts: Vec<[Vec<f64>; 3]> = parts.into_iter().collect::<Result<_>>()?;
            let [value, lower, upper] = std::array::from_fn(|column| {
                parts
                    .iter()
                    .flat_map(|part| &part[column])
                    .copied()
                    .collect()
            });
            responses.push(Predicted {
                quantity: response.quantity.clone(),
                value,
                lower,
                upper,
                measured: None,
            });
        }
        let reaches = self.reaches();
        let flag = |recipe: &[f64]| match self.data.lacking(recipe) {
            Some(factor) => Some(format!(
                "not predicted: {} has no value",
                self.data.factors[factor].quantity.bare()
            )),
            None => reaches
                .iter()
                .find_map(|reach| reach.flag(&self.data, recipe)),
        };
        let extrapolation = recipes
            .in_chunks(CHUNK, |chunk| chunk.iter().map(flag).collect_vec())
            .into_iter()
            .flatten()
            .collect();
        Ok(Predictions {
            factors: self.data.factors.clone(),
            recipes,
            responses,
            extrapolation,
            level,
            left_out: Vec::new(),
        })
    }
}
