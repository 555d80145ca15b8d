//! One response of a model, as the curves and the map need it.

use super::standing::Standing;
use crate::text::outcome::chance_title;
use filmfit::dataset::{Factor, Observation, Quantity, Recipes};
use filmfit::fit::Findings;
use filmfit::numbers::{listing, range};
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

/// An outcome is seen as the chance of its first label, in per cent.
pub(super) struct View<'a> {
    pub model: &'a Model,
    pub data: &'a Dataset,
    pub response: usize,
    pub quantity: &'a Quantity,
    pub findings: &'a Findings,
    /// An outcome's labels; none for a number.
    pub labels: &'a [String],
    /// The runs in which the response was measured, and those that failed.
    pub runs: Vec<Run<'a>>,
    /// Where the factors that a figure does not vary stand.
    pub typical_recipe: Vec<f64>,
    /// Each run and factor whose setting would stretch an axis.
    far_settings: Vec<(usize, usize)>,
}

pub(super) struct Run<'a> {
    pub recipe: &'a [f64],
    /// The number, its limit or the label's place; NaN if the run failed.
    pub measured: f64,
    pub standing: Standing,
}

/// The prediction for each of some recipes, and the ends of its interval.
pub(super) struct Predicted {
    pub value: Vec<f64>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    /// For each of an outcome's labels, its chance in per cent.
    pub labels: Vec<Vec<f64>>,
    /// The chance that a run fails, from 0 to 1; `None` if no run ever has.
    pub failure: Option<Vec<f64>>,
}

fn runs(model: &Model, response: usize) -> Vec<Run<'_>> {
    let data = model.data();
    let suspects = &model.findings()[response].discoveries.suspects;
    let run = |(at, observation): (usize, Observation)| {
        let is_suspect = suspects.iter().any(|suspect| suspect.row == data.rows[at]);
        let standing = match observation {
            Observation::Missing => return None,
            Observation::Failed => Standing::Failed,
            _ => Standing::of(observation.side(), is_suspect),
        };
        Some(Run {
            recipe: data.recipes.get(at),
            measured: observation.value().unwrap_or(f64::NAN),
            standing,
        })
    };
    let observations = data.responses[response].observations();
    observations.enumerate().filter_map(run).collect()
}

fn in_percent(chances: Vec<f64>) -> Vec<f64> {
    chances.into_iter().map(|chance| 100.0 * chance).collect()
}

impl<'a> View<'a> {
    pub fn new(model: &'a Model, response: usize) -> Self {
        let data = model.data();
        Self {
            model,
            data,
            response,
            quantity: &data.responses[response].quantity,
            findings: &model.findings()[response],
            labels: data.responses[response]
                .levels
                .as_deref()
                .unwrap_or_default(),
            runs: runs(model, response),
            typical_recipe: data.typical_recipe(),
            far_settings: data.far_settings(),
        }
    }

    pub fn is_outcome(&self) -> bool {
        !self.labels.is_empty()
    }

    /// Whether the first label's chance leaves those of the others open.
    pub fn has_many_labels(&self) -> bool {
        self.labels.len() > 2
    }

    pub fn has_failed_runs(&self) -> bool {
        self.runs.iter().any(|run| run.standing == Standing::Failed)
    }

    /// The title of the response's axis.
    pub fn title(&self) -> String {
        match self.labels.first() {
            Some(_) if self.has_many_labels() => "Chance (%)".to_owned(),
            Some(label) => chance_title(self.quantity.bare(), label),
            None => self.quantity.label(),
        }
    }

    /// What is predicted, to start a caption.
    pub fn subject(&self) -> String {
        let name = self.quantity.bare();
        match self.labels.first() {
            Some(_) if self.has_many_labels() => format!("The chance of each label of {name}"),
            Some(label) => format!("The chance of {name} = {label}"),
            None => name.to_owned(),
        }
    }

    /// The settings of a number that figures span: those of all runs, apart from a far one.
    pub fn range(&self, factor: usize) -> (f64, f64) {
        let settings = self.data.recipes.column(factor).enumerate();
        let usual = settings.filter(|&(run, _)| !self.far_settings.contains(&(run, factor)));
        range(usual.map(|(_, setting)| setting))
    }

    /// The runs that have a place on the axes of these factors.
    pub fn runs_along(&self, factors: &[usize]) -> Vec<&Run<'a>> {
        let ranges = factors.iter().map(|&factor| (factor, self.range(factor)));
        let ranges = ranges.collect_vec();
        let has_place = |run: &&Run| {
            (ranges.iter()).all(|&(factor, (low, high))| (low..=high).contains(&run.recipe[factor]))
        };
        self.runs.iter().filter(has_place).collect()
    }

    pub fn factor(&self, factor: usize) -> &'a Factor {
        &self.data.factors[factor]
    }

    pub fn is_category(&self, factor: usize) -> bool {
        self.factor(factor).levels.is_some()
    }

    /// The factors that vary, those that matter most to the response first.
    pub fn ranked_factors(&self) -> Vec<usize> {
        let effects = &self.findings.effects;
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
        let model = self.model;
        let mut columns = model.predict_response(self.response, recipes, DEFAULT_LEVEL)?;
        if self.is_outcome() {
            columns = columns.map(in_percent);
        }
        let [value, lower, upper] = columns;
        let labels = model.predict_labels(self.response, recipes)?;
        let labels = labels.into_iter().flat_map(|labels| labels.chances);
        Ok(Predicted {
            value,
            lower,
            upper,
            labels: labels.map(in_percent).collect(),
            failure: model.failure(recipes)?,
        })
    }

    /// Adds a column for the predictions and one for each end, or for each label. `series` may be empty.
    pub fn add_predicted(&self, numbers: &mut Frame, predicted: &Predicted, series: &str) {
        let in_series = |word: &str| format!("{word} {series}").trim().to_owned();
        let unit = if self.is_outcome() { " (%)" } else { "" };
        let header = |word: &str| self.quantity.qualified(&in_series(word)) + unit;
        for (label, chances) in self.labels.iter().zip(&predicted.labels) {
            numbers.numbers(
                header(&format!("chance of {label}")),
                chances.iter().copied(),
            );
        }
        let of_first = match self.labels.first() {
            Some(label) => format!(" chance of {label}"),
            None => {
                numbers.numbers(header("predicted"), predicted.value.iter().copied());
                String::new()
            }
        };
        numbers
            .numbers(
                header(&format!("lower{of_first}")),
                predicted.lower.iter().copied(),
            )
            .numbers(
                header(&format!("upper{of_first}")),
                predicted.upper.iter().copied(),
            );
        if let Some(chances) = &predicted.failure {
            numbers.numbers(
                in_series("chance of failure") + " (%)",
                in_percent(chances.clone()),
            );
        }
    }

    /// The sentences, after a space, on a drift and on far settings of these factors. They are mostly empty.
    pub fn describe_oddities(&self, factors: &[usize]) -> String {
        let mut words = String::new();
        if self.findings.discoveries.drift.is_some() {
            words += " The process drifts, and predictions are for the next run.";
        }
        let far = self.far_settings.iter();
        let far = far.filter(|(_, factor)| factors.contains(factor));
        let far = far.map(|&(run, factor)| self.describe_setting(run, factor));
        let far = far.collect_vec();
        if !far.is_empty() {
            words += &format!(" Beyond the axes: {}.", listing(far));
        }
        words
    }

    /// "T 6000 °C in row 8".
    fn describe_setting(&self, run: usize, factor: usize) -> String {
        let mut alone = vec![f64::NAN; self.data.factors.len()];
        alone[factor] = self.data.recipes.get(run)[factor];
        format!(
            "{} in row {}",
            self.data.describe(&alone),
            self.data.rows[run]
        )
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
