//! One response of a model, as the curves and the map need it.

use filmfit::dataset::{Factor, Quantity, Recipes};
use filmfit::table::Frame;
use filmfit::{DEFAULT_LEVEL, Dataset, Model, Result};
use itertools::Itertools;
use std::cmp::Reverse;

/// The factors that have more than one value in the runs.
pub(super) fn varied_factors(data: &Dataset) -> impl Iterator<Item = usize> {
    (0..data.factors.len()).filter(|&factor| {
        let (low, high) = data.range(factor);
        low < high
    })
}

pub(super) struct View<'a> {
    model: &'a Model,
    pub data: &'a Dataset,
    pub response: usize,
    pub quantity: &'a Quantity,
    /// The runs in which the response was measured.
    pub runs: Vec<Run<'a>>,
    /// Where the factors that a figure does not vary stand.
    pub typical_recipe: Vec<f64>,
}

pub(super) struct Run<'a> {
    pub recipe: &'a [f64],
    pub measured: f64,
}

/// The prediction for each of some recipes, and the ends of its interval.
pub(super) struct Predicted {
    pub value: Vec<f64>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}

impl<'a> View<'a> {
    pub fn new(model: &'a Model, response: usize) -> Self {
        let data = model.data();
        let runs = data
            .recipes
            .iter()
            .zip(data.responses[response].values())
            .filter(|(_, measured)| !measured.is_nan())
            .map(|(recipe, measured)| Run { recipe, measured });
        Self {
            model,
            data,
            response,
            quantity: &data.responses[response].quantity,
            runs: runs.collect(),
            typical_recipe: data.typical_recipe(),
        }
    }

    pub fn factor(&self, factor: usize) -> &'a Factor {
        &self.data.factors[factor]
    }

    pub fn is_category(&self, factor: usize) -> bool {
        self.factor(factor).levels.is_some()
    }

    /// The factors that vary, those that matter most to the response first.
    pub fn ranked_factors(&self) -> Vec<usize> {
        let effects = &self.model.findings()[self.response].effects;
        let rank = |&factor: &usize| {
            let name = &self.factor(factor).quantity.name;
            let rank = effects.iter().position(|effect| &effect.factor == name);
            rank.unwrap_or(usize::MAX)
        };
        varied_factors(self.data).sorted_by_key(rank).collect()
    }

    /// The codes of a category's levels in the runs that are not controls, the commonest first.
    pub fn measured_levels(&self, category: usize) -> Vec<f64> {
        let counts = self
            .runs
            .iter()
            .filter(|run| !self.data.is_control(run.recipe))
            .map(|run| run.recipe[category])
            .filter(|code| !code.is_nan())
            .counts_by(|code| code as usize);
        counts
            .into_iter()
            .sorted_by_key(|&(code, count)| (Reverse(count), code))
            .map(|(code, _)| code as f64)
            .collect()
    }

    /// Levels in the order in which they are shown: labels that are numbers by size, others as they came.
    pub fn sort_levels(&self, category: usize, codes: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let size = |code: f64| {
            let label = self.factor(category).show(code);
            label.parse().unwrap_or(f64::INFINITY)
        };
        codes
            .into_iter()
            .sorted_by(|&a, &b| size(a).total_cmp(&size(b)).then(a.total_cmp(&b)))
            .collect()
    }

    pub fn predict(&self, recipes: &Recipes) -> Result<Predicted> {
        let [value, lower, upper] =
            self.model
                .predict_response(self.response, recipes, DEFAULT_LEVEL)?;
        Ok(Predicted {
            value,
            lower,
            upper,
        })
    }

    /// Adds a column for the predictions and one for each end. `series` may be empty.
    pub fn add_predicted(&self, numbers: &mut Frame, predicted: &Predicted, series: &str) {
        let header = |word: &str| self.quantity.qualified(format!("{word} {series}").trim());
        numbers
            .numbers(header("predicted"), predicted.value.iter().copied())
            .numbers(header("lower"), predicted.lower.iter().copied())
            .numbers(header("upper"), predicted.upper.iter().copied());
    }

    /// The sentence, after a space, that says where the other factors stand. It is empty if there are none.
    pub fn describe_other_factors(&self, varied: &[usize]) -> String {
        let mut others = self.typical_recipe.clone();
        for &factor in varied {
            others[factor] = f64::NAN;
        }
        match self.data.describe(&others).as_str() {
            "" => String::new(),
            settings => format!(" Factors that are not varied stand at {settings}."),
        }
    }
}
