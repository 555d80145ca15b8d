//! The samples of a dataset: of each response, and of which runs failed.

use super::{Circumstances, Dataset, Observation, Sample, Side};
use itertools::Itertools;

impl Dataset {
    /// All that a model of one response may learn from.
    pub(crate) fn sample(&self, response: usize) -> Sample {
        let response = &self.responses[response];
        let runs = (0..self.rows.len()).filter(|&run| response.value(run).is_some());
        let runs = runs.collect_vec();
        let observations = runs.iter().map(|&run| response.observation(run));
        Sample {
            categorical: self.categorical(),
            recipes: self.recipes.subset(runs.iter().copied()),
            y: observations
                .clone()
                .filter_map(Observation::value)
                .collect(),
            sides: observations.clone().map(Observation::side).collect(),
            errors: observations.map(|run| run.error().unwrap_or(0.0)).collect(),
            labels: response.levels.as_ref().map(Vec::len),
            circumstances: self.circumstances.subset(&runs),
            bounds: response.bounds,
            whole: response.whole,
            is_signed: response.quantity.is_signed(),
            runs,
        }
    }

    /// The runs that were done, as an outcome whose first label is failure.
    pub(crate) fn failure_sample(&self) -> Sample {
        let has_failed = |run: &usize| self.failed.contains(run);
        let runs = (0..self.rows.len()).filter(|run| has_failed(run) || self.is_measured(*run));
        let runs = runs.collect_vec();
        Sample {
            categorical: self.categorical(),
            recipes: self.recipes.subset(runs.iter().copied()),
            y: runs.iter().map(|run| f64::from(!has_failed(run))).collect(),
            sides: vec![Side::Exact; runs.len()],
            errors: vec![0.0; runs.len()],
            labels: Some(2),
            // The sites of a wafer fail together.
            circumstances: Circumstances {
                order: None,
                ..self.circumstances.subset(&runs)
            },
            bounds: None,
            whole: None,
            is_signed: false,
            runs,
        }
    }

    /// For each factor, whether it is a category.
    fn categorical(&self) -> Vec<bool> {
        let factors = self.factors.iter();
        factors.map(|factor| factor.levels.is_some()).collect()
    }
}
