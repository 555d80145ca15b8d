//! A choice of a dataset's runs, such as those that one fold trains on.

use super::{Circumstances, Dataset, Observation, Recipes, Sample, replicates};
use itertools::Itertools;

/// Some of a dataset's runs, with the observations of every response. It shows nothing of the others.
#[derive(Clone)]
pub(crate) struct Runs<'a> {
    data: &'a Dataset,
    /// Each run's place in the dataset.
    places: Vec<usize>,
}

impl Dataset {
    /// The runs in which a response was measured.
    pub(crate) fn measured_runs(&self, response: usize) -> Runs<'_> {
        let all = Runs {
            data: self,
            places: (0..self.rows.len()).collect(),
        };
        all.measuring(response)
    }

    /// All that a model of one response may learn from.
    pub(crate) fn sample(&self, response: usize) -> Sample {
        self.measured_runs(response).sample(response)
    }
}

impl Runs<'_> {
    /// Each run's place in the dataset.
    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// The runs at these places among these runs.
    pub fn subset(&self, indices: &[usize]) -> Self {
        Self {
            data: self.data,
            places: indices.iter().map(|&at| self.places[at]).collect(),
        }
    }

    /// The runs other than those.
    pub fn without(&self, indices: &[usize]) -> Self {
        self.subset(&others(indices, self.places.len()))
    }

    /// One response's numbers, in those of the runs that measured it.
    pub fn sample(&self, response: usize) -> Sample {
        let measured = self.measuring(response);
        let response = &self.data.responses[response];
        let observations = measured.places.iter().map(|&run| response.observation(run));
        Sample {
            categorical: self.categorical(),
            recipes: measured.recipes(),
            y: observations
                .clone()
                .filter_map(Observation::value)
                .collect(),
            sides: observations.clone().map(Observation::side).collect(),
            errors: observations.map(|run| run.error().unwrap_or(0.0)).collect(),
            labels: response.levels.as_ref().map(Vec::len),
            circumstances: measured.circumstances(),
            runs: measured.places,
            bounds: response.bounds,
            whole: response.whole,
        }
    }

    /// Sets of runs that must be held out together: replicates, joined by the user's groups.
    pub fn inseparable(&self) -> Vec<Vec<usize>> {
        let sets = replicates::near(&self.recipes(), &self.categorical());
        let circumstances = self.circumstances();
        let stated = circumstances.stated_grouping();
        replicates::join_groups(sets, stated.map_or(&[], |grouping| &grouping.codes))
    }

    /// For each factor, whether it is a category.
    pub fn categorical(&self) -> Vec<bool> {
        let factors = self.data.factors.iter();
        factors.map(|factor| factor.levels.is_some()).collect()
    }

    pub fn recipes(&self) -> Recipes {
        self.data.recipes.subset(self.places.iter().copied())
    }

    fn circumstances(&self) -> Circumstances {
        self.data.circumstances.subset(&self.places)
    }

    fn measuring(&self, response: usize) -> Self {
        let response = &self.data.responses[response];
        let is_measured = |&run: &usize| response.value(run).is_some();
        Self {
            data: self.data,
            places: self.places.iter().copied().filter(is_measured).collect(),
        }
    }
}

/// The places under `count` that are not among `indices`, in order.
pub(super) fn others(indices: &[usize], count: usize) -> Vec<usize> {
    let mut is_kept = vec![true; count];
    for &at in indices {
        is_kept[at] = false;
    }
    is_kept.into_iter().positions(|is_kept| is_kept).collect()
}
