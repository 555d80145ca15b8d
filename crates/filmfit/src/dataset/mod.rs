//! The chosen columns of a table as factors, responses and recipes.

mod encoding;
mod gaps;
mod sample;
mod select;
pub(crate) mod syntax;

pub(crate) use encoding::{Categories, Encoding, Input, Scale};
pub(crate) use sample::{Sample, compare, deal};
pub use select::Selection;
pub(crate) use select::quantity;

use crate::Result;
use crate::error::input;
use crate::numbers::{listing, null_as_nan, plain, range};
use crate::table::{Source, Values, names, without_unit};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A column's name and unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    /// As the table spells it.
    pub name: String,
    /// Its unit, where the table gives one.
    pub unit: Option<String>,
}

impl Quantity {
    /// The name without a unit.
    pub fn bare(&self) -> &str {
        without_unit(&self.name)
    }

    /// The name with its unit, for an axis or a header.
    pub fn label(&self) -> String {
        names::with_unit(&self.name, self.unit.as_deref())
    }

    /// The name, a word such as "predicted", and the unit.
    pub fn qualified(&self, word: &str) -> String {
        names::with_unit(&format!("{} {word}", self.bare()), self.unit.as_deref())
    }

    /// A number's text, followed by the unit.
    pub fn amount(&self, number: impl std::fmt::Display) -> String {
        self.unit.as_ref().map_or_else(|| number.to_string(), |unit| format!("{number} {unit}"))
    }
}

/// A setting of the process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Factor {
    /// Its name and unit.
    #[serde(flatten)]
    pub quantity: Quantity,
    /// A category's labels, in order of first appearance; `None` for a number.
    pub levels: Option<Vec<String>>,
}

impl Factor {
    /// A recipe's value as text: the number, or the label with that code. Empty where it does not apply.
    pub fn show(&self, value: f64) -> String {
        match &self.levels {
            _ if value.is_nan() => String::new(),
            Some(levels) => levels[value as usize].clone(),
            None => plain(value),
        }
    }

    fn can_be(&self, value: f64) -> bool {
        self.levels.as_ref().is_none_or(|levels| {
            value.is_nan() || (value.fract() == 0.0 && (0.0..levels.len() as f64).contains(&value))
        })
    }

    /// Values of this factor as a column of results.
    pub fn column(&self, values: impl Iterator<Item = f64>) -> Values {
        if self.levels.is_some() {
            Values::Texts(values.map(|code| self.show(code)).collect())
        } else {
            Values::Numbers(values.collect())
        }
    }

    /// The code of a label, which may be another spelling of the same number.
    pub(crate) fn code(&self, label: &str) -> Option<f64> {
        let levels = self.levels.as_deref()?;
        let same_number =
            |level: &String| syntax::number(level).is_some_and(|level| syntax::number(label) == Some(level));
        levels
            .iter()
            .position(|level| level == label)
            .or_else(|| levels.iter().position(same_number))
            .map(|code| code as f64)
    }

    /// A typed number or label as a recipe's value.
    pub(crate) fn parse(&self, text: &str) -> Result<f64> {
        let (name, text) = (&self.quantity.name, text.trim());
        match &self.levels {
            Some(levels) => self.code(text).ok_or_else(|| {
                input!("\"{text}\" is not a known level of {name}; the known ones are {}", levels.join(", "))
            }),
            None => syntax::amount(text, &self.quantity),
        }
    }

    /// Typed values between commas. A label may hold commas itself.
    pub(crate) fn parse_list(&self, text: &str) -> Result<Vec<f64>> {
        let known = self.levels.iter().flatten().map(String::as_str).collect_vec();
        names::split_lists(&known, &[text.to_owned()]).into_iter().map(|part| self.parse(part)).collect()
    }

    /// The same, where a label may be a new one.
    pub(crate) fn parse_list_adding(&mut self, text: &str) -> Result<Vec<f64>> {
        let (known, text) = (self.levels.clone().unwrap_or_default(), [text.to_owned()]);
        names::split_lists(&known.iter().map(String::as_str).collect_vec(), &text)
            .into_iter()
            .try_for_each(|label| self.add_level(label))?;
        self.parse_list(&text[0])
    }

    /// Adds a label to a category, unless it has it, or has it in another case.
    pub(crate) fn add_level(&mut self, label: &str) -> Result<()> {
        let is_known = self.code(label).is_some();
        let Some(levels) = self.levels.as_mut().filter(|_| !is_known) else { return Ok(()) };
        if let Some(twin) = levels.iter().find(|level| names::is_respelling(level, label)) {
            return Err(input!("\"{label}\" is not a level of {}; did you mean \"{twin}\"?", self.quantity.name));
        }
        crate::error::require!(
            levels.len() < crate::limits::LEVELS,
            "{} has more levels than the limit of {}",
            self.quantity.name,
            crate::limits::LEVELS
        );
        levels.push(label.to_owned());
        Ok(())
    }
}

/// A measured property.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Response {
    /// Its name and unit.
    #[serde(flatten)]
    pub quantity: Quantity,
    /// One for each run; NaN where it was not measured.
    #[serde(deserialize_with = "null_as_nan")]
    pub values: Vec<f64>,
    /// Each run's stated ±, or NaN.
    #[serde(deserialize_with = "null_as_nan")]
    pub errors: Vec<f64>,
    /// The physical limits that the user gave.
    pub bounds: Bounds,
}

/// Limits, either of which may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The least value.
    pub lower: Option<f64>,
    /// The greatest value.
    pub upper: Option<f64>,
}

impl Bounds {
    /// The nearest value inside the limits.
    pub fn hold(&self, value: f64) -> f64 {
        match (self.lower, self.upper) {
            (Some(lower), _) if value < lower => lower,
            (_, Some(upper)) if value > upper => upper,
            _ => value,
        }
    }
}

/// A level, such as "as deposited", to which a factor does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

/// Factor values, recipe after recipe. A label is its code, and NaN means "does not apply".
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipes {
    width: usize,
    #[serde(deserialize_with = "null_as_nan")]
    values: Vec<f64>,
}

impl Recipes {
    /// Recipes of `width` factors, which is at least 1.
    pub fn new<R: AsRef<[f64]>>(width: usize, recipes: impl IntoIterator<Item = R>) -> Self {
        let mut values = Vec::new();
        recipes.into_iter().for_each(|recipe| values.extend_from_slice(recipe.as_ref()));
        Self { width, values }
    }

    pub(crate) fn from_columns<C: AsRef<[f64]>>(columns: &[C]) -> Self {
        let count = columns[0].as_ref().len();
        let values = (0..count).flat_map(|run| columns.iter().map(move |column| column.as_ref()[run])).collect();
        Self { width: columns.len(), values }
    }

    /// The number of recipes.
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// One recipe.
    pub fn get(&self, index: usize) -> &[f64] {
        &self.values[index * self.width..][..self.width]
    }

    /// Each recipe in turn.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.width)
    }

    pub(crate) fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.values.chunks_exact_mut(self.width)
    }

    /// One factor's value in each recipe.
    pub fn column(&self, factor: usize) -> impl Iterator<Item = f64> + Clone {
        self.iter().map(move |recipe| recipe[factor])
    }

    /// The work's result for each stretch of `size` recipes, in order, from all threads.
    pub(crate) fn in_chunks<T: Send>(&self, size: usize, work: impl Fn(&Self) -> T + Sync) -> Vec<T> {
        self.values
            .par_chunks(size * self.width)
            .map(|values| work(&Self { width: self.width, values: values.to_vec() }))
            .collect()
    }

    pub(crate) fn subset(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        Self::new(self.width, indices.into_iter().map(|index| self.get(index)))
    }
}

/// The runs of a table that have all their factors.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    #[serde(deserialize_with = "null_as_nan")]
    pub groups: Vec<f64>,
    /// The runs that are marked `failed`.
    pub failed: Vec<usize>,
    /// What the user should know about how the table was read.
    pub notes: Vec<String>,
}

impl Dataset {
    pub(crate) fn without_runs(factors: Vec<Factor>, responses: impl Iterator<Item = Quantity>) -> Self {
        let responses = responses
            .map(|quantity| Response { quantity, values: Vec::new(), errors: Vec::new(), bounds: Bounds::default() })
            .collect();
        let (recipes, source) = (Recipes { width: factors.len(), values: Vec::new() }, Source::default());
        Self {
            source,
            factors,
            controls: Vec::new(),
            rows: Vec::new(),
            recipes,
            responses,
            groups: Vec::new(),
            failed: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn factor_names(&self) -> Vec<&str> {
        self.factors.iter().map(|factor| factor.quantity.name.as_str()).collect()
    }

    pub(crate) fn response_names(&self) -> Vec<&str> {
        self.responses.iter().map(|response| response.quantity.name.as_str()).collect()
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
        self.responses.iter().any(|response| !response.values[run].is_nan())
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
        let excused =
            |factor: usize| self.controls.iter().any(|control| control.factor == factor && control.covers(recipe));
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
            let (values, (low, high)) =
                (self.recipes.column(at).filter(|value| !value.is_nan()).collect_vec(), self.range(at));
            let counts = values.iter().map(|value| value.to_bits()).counts();
            let median = if low < high { crate::numbers::quantile(&values, 0.5) } else { continue };
            for (oddness, value) in oddness.iter_mut().zip(self.recipes.column(at)).filter(|(_, value)| !value.is_nan())
            {
                *oddness += if factor.levels.is_some() {
                    -(counts[&value.to_bits()] as f64) / values.len() as f64
                } else {
                    ((value - median) / (high - low)).powi(2)
                };
            }
        }
        self.recipes.get(oddness.into_iter().position_min_by(f64::total_cmp).unwrap_or_default()).to_vec()
    }

    /// `base` with one factor set to each of `values`. A factor that does not apply is blanked.
    pub fn sweep(&self, base: &[f64], factor: usize, values: impl IntoIterator<Item = f64>) -> Recipes {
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
        let set = self.factors.iter().zip(recipe).filter(|(_, value)| !value.is_nan());
        let words = |factor: &Factor, value| {
            if factor.levels.is_some() { factor.show(value) } else { factor.quantity.amount(factor.show(value)) }
        };
        set.map(|(factor, &value)| format!("{} {}", factor.quantity.bare(), words(factor, value))).join(", ")
    }

    /// Whether the recipes have these factors, and only their levels.
    pub(crate) fn can_hold(&self, recipes: &Recipes) -> bool {
        let is_recipe = |recipe: &[f64]| self.factors.iter().zip(recipe).all(|(factor, &value)| factor.can_be(value));
        recipes.width == self.factors.len()
            && recipes.values.len().is_multiple_of(recipes.width)
            && recipes.iter().all(is_recipe)
    }

    /// Why these parts cannot belong together, if they were read from a file.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let (runs, width) = (self.rows.len(), self.factors.len());
        let is_control = |c: &Control| {
            c.factor < width
                && self.factors.get(c.category).is_some_and(|f| f.levels.is_some() && f.can_be(c.level as f64))
        };
        let is_whole = |r: &Response| {
            r.values.len() == runs && r.errors.len() == runs && r.values.iter().any(|value| !value.is_nan())
        };
        if width == 0 || width > crate::limits::FACTORS || runs > crate::limits::RUNS {
            Some("it has no factors, or more factors or runs than the limits")
        } else if !self.can_hold(&self.recipes)
            || self.recipes.len() != runs
            || self.failed.iter().any(|&run| run >= runs)
        {
            Some("its recipes do not match its factors and runs")
        } else if self.responses.is_empty() || !self.responses.iter().all(is_whole) {
            Some("a response does not have one value for each run")
        } else if !self.controls.iter().all(is_control) || !(self.groups.is_empty() || self.groups.len() == runs) {
            Some("its controls or groups do not match its runs")
        } else {
            None
        }
    }
}

/// The names, in quotes.
pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    listing(names.into_iter().map(|name| format!("\"{name}\"")))
}
