//! Predicting with a fitted model.

use super::reach::Reach;
use super::{LabelChances, Model, Predicted, Predictions};
use crate::dataset::{Bounds, Points, Recipes, Response};
use crate::error::require;
use crate::model::{CHUNK, Forecast, Forecaster};
use crate::progress::Meter;
use crate::table::names;
use crate::{Progress, Result, Table};
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

/// Factored covariances are kept between calls while recipes² × responses is under this: about 400 MB.
const KEPT_ENTRIES: usize = 25_000_000;

/// What is worked out once, when it is first needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Prepared {
    forecasters: Arc<Mutex<HashMap<usize, Arc<Forecaster>>>>,
    failure: Arc<Mutex<Option<Arc<Forecaster>>>>,
    reaches: OnceLock<Vec<Reach>>,
}

pub(crate) fn check_level(level: f64) -> Result<()> {
    require!(
        (1e-6..=0.999_999).contains(&level),
        Option,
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
        let forecaster = self.prepare(response, None)?;
        if (kept().len() + 1) * self.findings[response].recipes.pow(2) <= KEPT_ENTRIES {
            kept().insert(response, forecaster.clone());
        }
        Ok(forecaster)
    }

    /// The same, with a Gaussian process narrowed as the `planned` runs will narrow it.
    pub(crate) fn narrowed(&self, response: usize, planned: &Recipes) -> Result<Arc<Forecaster>> {
        if planned.is_empty() {
            return self.forecaster(response);
        }
        self.prepare(response, Some(planned))
    }

    fn prepare(&self, response: usize, planned: Option<&Recipes>) -> Result<Arc<Forecaster>> {
        let validation = self.findings[response].validation.as_ref();
        let error = validation.and_then(|validation| validation.error(self.settings.model));
        let sample = self.data.sample(response);
        Ok(Arc::new(self.learned[response].prepare(
            &sample,
            self.findings[response].bounds,
            planned,
            error,
        )?))
    }

    /// The verdict's answer, or else that of a Gaussian process's quick test. No other model has shown any.
    pub(crate) fn shows_evidence(&self, response: usize) -> Result<bool> {
        if let Some(answer) = self.findings[response].shows_evidence() {
            return Ok(answer);
        }
        let process = self.learned[response].process();
        process.map_or(Ok(false), |process| {
            process.shows_evidence(&self.data.sample(response))
        })
    }

    /// The model of failure, ready to predict. `None` if no run has failed.
    fn failure_forecaster(&self) -> Result<Option<Arc<Forecaster>>> {
        let kept = || {
            self.prepared
                .failure
                .lock()
                .expect("nothing panics under this lock")
        };
        let ready = kept().clone();
        let Some(learned) = self.failure.as_ref().filter(|_| ready.is_none()) else {
            return Ok(ready);
        };
        let forecaster =
            learned.prepare(&self.data.failure_sample(), Bounds::default(), None, None)?;
        Ok(Some(kept().insert(Arc::new(forecaster)).clone()))
    }

    /// The chance that a run of each recipe fails; `None` if no run ever has. Recipes are as for [`Self::predict_recipes`].
    pub fn failure(&self, recipes: &Recipes) -> Result<Option<Vec<f64>>> {
        self.data.check_recipes(recipes)?;
        Ok(self
            .failure_forecaster()?
            .map(|model| model.values(recipes)))
    }

    /// The region that the runs cover, for each response whose runs differ from those before it.
    pub(crate) fn reaches(&self) -> &[Reach] {
        let samples = || {
            (0..self.learned.len())
                .map(|response| {
                    self.data
                        .sample(response)
                        .without(&self.learned[response].slipped_settings())
                })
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
        let Points::Table(table) = points else {
            return self.predict_recipes(self.data.recipes_of(points)?, level, progress);
        };
        let measured = self.measured_in(table)?;
        let mut predictions =
            self.predict_recipes(self.data.recipes_of(points)?, level, progress)?;
        for (response, measured) in predictions.responses.iter_mut().zip(measured) {
            response.measured = measured;
        }
        predictions.left_out = table.left_out();
        Ok(predictions)
    }

    /// Each response's values in a table of recipes, if it has that column.
    fn measured_in(&self, table: &Table) -> Result<Vec<Option<Vec<f64>>>> {
        let columns = table.names();
        let factors = self.data.factor_names();
        let measured = |(at, response): (usize, &Response)| {
            let matches = names::matches(&columns, response.quantity.bare());
            let is_given = matches
                .iter()
                .any(|&column| !factors.contains(&columns[column]));
            is_given
                .then(|| self.data.measured_in(table, at))
                .transpose()
        };
        self.data
            .responses
            .iter()
            .enumerate()
            .map(measured)
            .collect()
    }

    /// One response's values, lower ends and upper ends, without flags. For an outcome they are the
    /// chance of its first label, and the range in which that chance may lie. Recipes are as for [`Self::predict_recipes`].
    pub fn predict_response(
        &self,
        response: usize,
        recipes: &Recipes,
        level: f64,
    ) -> Result<[Vec<f64>; 3]> {
        check_level(level)?;
        self.data.check_recipes(recipes)?;
        Ok(self
            .forecast([response])?
            .of(response)?
            .intervals(recipes, level))
    }

    /// The chance of each of an outcome's labels; `None` for a number. Recipes are as for [`Self::predict_recipes`].
    pub fn predict_labels(
        &self,
        response: usize,
        recipes: &Recipes,
    ) -> Result<Option<LabelChances>> {
        self.data.check_recipes(recipes)?;
        let forecast = self.forecast([response])?;
        let model = forecast.of(response)?;
        let levels = self.data.responses[response].levels.clone();
        Ok(levels.map(|levels| label_chances(model, levels, recipes, |_| false)))
    }

    /// Predicts recipes in the order of the model's factors, with labels as their codes.
    pub fn predict_recipes(
        &self,
        recipes: Recipes,
        level: f64,
        progress: &dyn Progress,
    ) -> Result<Predictions> {
        check_level(level)?;
        self.data.check_recipes(&recipes)?;
        let meter = Meter::new(progress, "Predicting", recipes.len() * self.learned.len());
        let predicted = |response| self.predict_all(response, &recipes, level, &meter);
        let responses: Vec<Predicted> = (0..self.learned.len()).map(predicted).try_collect()?;
        let mut failure = self.failure(&recipes)?;
        for (chance, recipe) in failure.iter_mut().flatten().zip(recipes.iter()) {
            if self.data.lacking(recipe).is_some() {
                *chance = f64::NAN;
            }
        }
        Ok(Predictions {
            failure,
            notes: [self.cautions(), self.beyond_limits(&responses)?].concat(),
            factors: self.data.factors.clone(),
            extrapolation: self.flags(&recipes),
            recipes,
            responses,
            level,
            left_out: Vec::new(),
        })
    }

    /// One response at every recipe; NaN where a recipe lacks a factor.
    fn predict_all(
        &self,
        response: usize,
        recipes: &Recipes,
        level: f64,
        meter: &Meter,
    ) -> Result<Predicted> {
        let model = self.forecaster(response)?;
        let is_lacking = |recipe: &[f64]| self.data.lacking(recipe).is_some();
        let parts = recipes.in_chunks(CHUNK, |chunk| {
            meter.check()?;
            let mut columns = model.intervals(chunk, level);
            for row in chunk.iter().positions(is_lacking) {
                columns.iter_mut().for_each(|column| column[row] = f64::NAN);
            }
            meter.add(chunk.len());
            Ok(columns)
        });
        let parts: Vec<[Vec<f64>; 3]> = parts.into_iter().collect::<Result<_>>()?;
        let joined = |column: usize| {
            parts
                .iter()
                .flat_map(|part| &part[column])
                .copied()
                .collect()
        };
        let [value, lower, upper] = std::array::from_fn(joined);
        let levels = self.data.responses[response].levels.clone();
        Ok(Predicted {
            labels: levels.map(|levels| label_chances(&model, levels, recipes, is_lacking)),
            quantity: self.data.responses[response].quantity.clone(),
            value,
            lower,
            upper,
            measured: None,
        })
    }

    /// For each recipe, why its prediction is missing or not to be trusted.
    fn flags(&self, recipes: &Recipes) -> Vec<Option<String>> {
        let reaches = self.reaches();
        let flag = |recipe: &[f64]| match self.data.lacking(recipe) {
            Some(factor) => {
                let name = self.data.factors[factor].quantity.bare();
                Some(format!("not predicted: {name} has no value"))
            }
            None => reaches
                .iter()
                .find_map(|reach| reach.flag(&self.data, recipe)),
        };
        let parts = recipes.in_chunks(CHUNK, |chunk| chunk.iter().map(flag).collect_vec());
        parts.into_iter().flatten().collect()
    }
}

fn label_chances(
    model: &Forecaster,
    levels: Vec<String>,
    recipes: &Recipes,
    is_lacking: impl Fn(&[f64]) -> bool,
) -> LabelChances {
    let mut chances = vec![Vec::new(); levels.len()];
    for forecast in recipes.in_chunks(CHUNK, |chunk| model.forecast(chunk)) {
        if let Forecast::Outcome(odds) = forecast {
            chances
                .iter_mut()
                .zip(odds.chances)
                .for_each(|(all, part)| all.extend(part));
        }
    }
    for row in recipes.iter().positions(is_lacking) {
        chances.iter_mut().for_each(|label| label[row] = f64::NAN);
    }
    LabelChances { levels, chances }
}
