//! Fitted models: one for each response, with their file and their predictions.

mod file;
mod points;
mod prediction;
mod predictor;
mod reach;

pub use points::Points;
pub use prediction::{Check, Predicted, Predictions};

use crate::dataset::{Dataset, Selection};
use crate::error::require;
use crate::model::{Kind, Learned};
use crate::{Progress, Result, Table};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const FEWEST_RUNS: usize = 3;

/// The settings of [`fit`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FitSettings {
    /// The kind of model.
    pub model: Kind,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for FitSettings {
    fn default() -> Self {
        Self { model: Kind::default(), seed: crate::DEFAULT_SEED }
    }
}

/// A fitted model of each response, with the runs it learned from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    product_version: String,
    settings: FitSettings,
    data: Dataset,
    learned: Vec<Learned>,
}

/// Fits one model to each chosen response.
pub fn fit(table: &Table, selection: &Selection, settings: &FitSettings, progress: &dyn Progress) -> Result<Model> {
    let data = Dataset::new(table, selection)?;
    require!(!data.responses.is_empty(), "name at least one response");
    let samples = (0..data.responses.len()).map(|response| data.sample(response)).collect_vec();
    for (sample, response) in samples.iter().zip(&data.responses) {
        let (name, runs) = (&response.quantity.name, sample.len());
        require!(runs >= FEWEST_RUNS, "{name} was measured in {runs} runs, and a model needs at least {FEWEST_RUNS}");
    }
    let learned =
        samples.iter().map(|sample| Learned::fit(settings.model, sample, settings.seed, progress)).try_collect()?;
    Ok(Model { product_version: crate::VERSION.to_owned(), settings: settings.clone(), data, learned })
}

impl Model {
    /// The runs it learned from.
    pub fn data(&self) -> &Dataset {
        &self.data
    }
}
