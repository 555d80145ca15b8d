//! The chosen columns of a table as factors, responses and recipes.

mod circumstances;
mod columns;
mod controls;
mod distance;
mod encoding;
mod gaps;
mod guess;
mod matching;
mod natural_bounds;
mod notes;
mod outcome;
mod points;
mod pruning;
mod recipes;
mod replicates;
mod response;
mod runs;
mod sample;
mod select;
mod shares;
mod structure;
pub(crate) mod syntax;
mod typical;
mod usual;

pub use circumstances::{Circumstances, Grouping, Order, Standing};
pub use columns::{Bounds, Factor, Quantity};
pub use controls::Control;
pub(crate) use distance::Distance;
pub(crate) use encoding::{Categories, Encoding, Input, Scale};
pub use points::Points;
pub use recipes::Recipes;
pub(crate) use replicates::{compare, deal};
pub use response::{Observation, Response, Side};
pub(crate) use sample::{FEWEST_SETS, Sample};
pub(crate) use select::quantity;

use crate::error::require;
use crate::numbers::{listing, range};
use crate::table::{LeftOut, Source, names};
use crate::{Message, Result};
use itertools::Itertools;
use serde::Serialize;

/// The runs of a table that have all their factors.
#[derive(Clone, Debug, Serialize)]
pub struct Dataset {
    /// The table they came from.
    pub source: Source,
    /// The settings.
    pub factors: Vec<Factor>,
    /// The levels to which a factor does not apply.
    pub controls: Vec<Control>,
    /// Each run's row in the sheet.
    pub rows: Vec<u32>,
    /// Each run's settings.
    pub recipes: Recipes,
    /// The measured properties.
    pub responses: Vec<Response>,
    /// Which runs may share an error, and the sequence in which they were made.
    pub circumstances: Circumstances,
    /// The runs that are marked `failed`. Each response that such a run lacks is [`Observation::Failed`].
    /// A run stays here when the response in which it failed is set aside.
    pub failed: Vec<usize>,
    /// The table's rows that are not among these runs. Model files of filmfit 0.1 do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<Vec<LeftOut>>,
    /// What the user should know about how the table was read.
    pub notes: Vec<Message>,
    /// Whether a workbook's percentages were read as shares of one, as filmfit 0.1 did.
    #[serde(skip)]
    pub(crate) has_shares_for_percentages: bool,
}

impl Dataset {
    pub(crate) fn without_runs(
        factors: Vec<Factor>,
        responses: impl Iterator<Item = Quantity>,
    ) -> Self {
        let responses = responses
            .map(|quantity| Response::new(quantity, &[], &[]))
            .collect();
        let recipes = Recipes::new::<&[f64]>(factors.len(), []);
        Self {
            source: Source::default(),
            factors,
            controls: Vec::new(),
            rows: Vec::new(),
            recipes,
            responses,
            circumstances: Circumstances::default(),
            failed: Vec::new(),
            left_out: Some(Vec::new()),
            notes: Vec::new(),
            has_shares_for_percentages: false,
        }
    }

    pub(crate) fn factor_names(&self) -> Vec<&str> {
        self.factors
            .iter()
            .map(|factor| factor.quantity.name.as_str())
            .collect()
    }

    pub(crate) fn response_names(&self) -> Vec<&str> {
        self.responses
            .iter()
            .map(|response| response.quantity.name.as_str())
            .collect()
    }

    /// The place of a factor, by the same loose names as columns.
    pub fn factor(&self, name: &str) -> Result<usize> {
        names::find(&self.factor_names(), name, "factor")
    }

    /// The same, for a factor that must be one of numbers.
    pub(crate) fn numeric_factor(&self, name: &str) -> Result<usize> {
        let at = self.factor(name)?;
        let is_numeric = self.factors[at].levels.is_none();
        require!(
            is_numeric,
            Column,
            "{name} has labels, and numbers are needed here"
        );
        Ok(at)
    }

    /// The place of a response, by the same loose names as columns.
    pub fn response(&self, name: &str) -> Result<usize> {
        names::find(&self.response_names(), name, "response")
    }

    /// Whether any response of the run has a value.
    pub fn is_measured(&self, run: usize) -> bool {
        self.responses
            .iter()
            .any(|response| response.value(run).is_some())
    }

    /// Whether the run waits for its measurements: it has none, and has not failed.
    pub fn is_pending(&self, run: usize) -> bool {
        let is_missing = |response: &Response| response.observation(run) == Observation::Missing;
        !self.responses.is_empty() && self.responses.iter().all(is_missing)
    }

    /// Records that these runs failed.
    pub(crate) fn mark_failed(&mut self, runs: Vec<usize>) {
        for response in &mut self.responses {
            for &run in &runs {
                response.mark_failed(run);
            }
        }
        self.failed = runs;
    }

    /// Whether every row of the table is a run with a measurement, apart from titles.
    pub fn uses_every_row(&self) -> bool {
        self.left_out.as_ref().is_some_and(Vec::is_empty)
            && (0..self.rows.len()).all(|run| self.is_measured(run))
    }

    /// Whether a factor does not apply to the recipe.
    pub fn is_control(&self, recipe: &[f64]) -> bool {
        self.controls.iter().any(|control| control.covers(recipe))
    }

    /// Blanks each factor that does not apply to the recipe.
    pub(crate) fn apply_controls(&self, recipe: &mut [f64]) {
        for control in &self.controls {
            if control.covers(recipe) {
                recipe[control.factor] = f64::NAN;
            }
        }
    }

    /// The first factor that applies to the recipe and has no value.
    pub(crate) fn lacking(&self, recipe: &[f64]) -> Option<usize> {
        let excused = |factor: usize| {
            self.controls
                .iter()
                .any(|control| control.factor == factor && control.covers(recipe))
        };
        (0..recipe.len()).find(|&factor| recipe[factor].is_nan() && !excused(factor))
    }

    /// The least and greatest value of a factor in the runs.
    pub fn range(&self, factor: usize) -> (f64, f64) {
        range(self.recipes.column(factor))
    }

    /// `base` with one factor set to each of `values`. A factor that does not apply is blanked.
    pub fn sweep(
        &self,
        base: &[f64],
        factor: usize,
        values: impl IntoIterator<Item = f64>,
    ) -> Recipes {
        let moved = |value: f64| {
            let mut recipe = base.to_vec();
            recipe[factor] = value;
            self.apply_controls(&mut recipe);
            recipe
        };
        Recipes::new(base.len(), values.into_iter().map(moved))
    }

    /// A recipe in words: "atmosphere O2, temperature 500 °C".
    pub fn describe(&self, recipe: &[f64]) -> String {
        let set = self
            .factors
            .iter()
            .zip(recipe)
            .filter(|(_, value)| !value.is_nan());
        let words = |factor: &Factor, value| {
            if factor.levels.is_some() {
                factor.show(value)
            } else {
                factor.quantity.amount(factor.show(value))
            }
        };
        set.map(|(factor, &value)| format!("{} {}", factor.quantity.bare(), words(factor, value)))
            .join(", ")
    }

    /// Refuses recipes that the dataset cannot hold.
    pub(crate) fn check_recipes(&self, recipes: &Recipes) -> Result<()> {
        require!(
            self.can_hold(recipes),
            Model,
            "these recipes do not have the model's factors and levels"
        );
        Ok(())
    }

    /// Whether the recipes have these factors, and only their levels.
    pub(crate) fn can_hold(&self, recipes: &Recipes) -> bool {
        let is_recipe = |recipe: &[f64]| {
            self.factors
                .iter()
                .zip(recipe)
                .all(|(factor, &value)| factor.can_be(value))
        };
        recipes.has_width(self.factors.len()) && recipes.iter().all(is_recipe)
    }
}

/// The names, in quotes.
pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    listing(names.into_iter().map(|name| format!("\"{name}\"")))
}
