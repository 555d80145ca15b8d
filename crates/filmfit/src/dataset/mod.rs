//! The chosen columns of a table as factors, responses and recipes.

mod columns;
mod encoding;
mod gaps;
mod matching;
mod points;
mod recipes;
mod sample;
mod select;
pub(crate) mod syntax;

pub use columns::{Bounds, Factor, Quantity, Response};
pub(crate) use encoding::{Categories, Encoding, Input, Scale};
pub use points::Points;
pub use recipes::Recipes;
pub(crate) use sample::{Sample, compare, deal};
pub use select::Selection;
pub(crate) use select::quantity;

use crate::Result;
use crate::numbers::{listing, range};
use crate::table::{LeftOut, Source, names};
use itertools::Itertools;
use serde::Serialize;

/// A level, such as "as deposited", to which a factor does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Control {
    /// The factor that has the level.
    pub category: usize,
    /// The level's code.
    pub level: usize,
    /// The factor that does not apply.
    pub factor: usize,
}

impl Control {
    /// Whether the recipe has this level.
    pub fn covers(&self, recipe: &[f64]) -> bool {
        recipe[self.category] == self.level as f64
    }
}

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
    /// Runs with one code here share a fold; NaN stands alone. Empty without a group column.
    pub groups: Vec<f64>,
    /// The runs that are marked `failed`, and lack a response.
    pub failed: Vec<usize>,
    /// The table's rows that are not among these runs. Model files of filmfit 0.1 do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<Vec<LeftOut>>,
    /// What the user should know about how the table was read.
    pub notes: Vec<String>,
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
            .map(|quantity| Response {
                quantity,
                values: Vec::new(),
                errors: Vec::new(),
                bounds: Bounds::default(),
            })
            .collect();
        let (recipes, source) = (Recipes::new::<&[f64]>(factors.len(), []), Source::default());
        Self {
            source,
            factors,
            controls: Vec::new(),
            rows: Vec::new(),
            recipes,
            responses,
            groups: Vec::new(),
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

    /// The place of a response, by the same loose names as columns.
    pub fn response(&self, name: &str) -> Result<usize> {
        names::find(&self.response_names(), name, "response")
    }

    /// Whether any response of the run has a value.
    pub fn is_measured(&self, run: usize) -> bool {
        self.responses
            .iter()
            .any(|response| !response.values[run].is_nan())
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

    /// The measured recipe that is most like the others: near each number's median, with common labels, and no control.
    pub fn typical_recipe(&self) -> Vec<f64> {
        let mut oddness = self
            .recipes
            .iter()
            .zip(0..)
            .map(|(recipe, run)| 1e3 * f64::from(self.is_control(recipe) || !self.is_measured(run)))
            .collect_vec();
        for (at, factor) in self.factors.iter().enumerate() {
            let (values, (low, high)) = (
                self.recipes
                    .column(at)
                    .filter(|value| !value.is_nan())
                    .collect_vec(),
                self.range(at),
            );
            let counts = values.iter().map(|value| value.to_bits()).counts();
            let median = if low < high {
                crate::numbers::quantile(&values, 0.5)
            } else {
                continue;
            };
            for (oddness, value) in oddness
                .iter_mut()
                .zip(self.recipes.column(at))
                .filter(|(_, value)| !value.is_nan())
            {
                *oddness += if factor.levels.is_some() {
                    -(counts[&value.to_bits()] as f64) / values.len() as f64
                } else {
                    ((value - median) / (high - low)).powi(2)
                };
            }
        }
        self.recipes
            .get(
                oddness
                    .into_iter()
                    .position_min_by(f64::total_cmp)
                    .unwrap_or_default(),
            )
            .to_vec()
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
