//! The recipes to predict: the rows of a table, typed points, or a grid.

use super::{Dataset, Factor, Recipes, syntax};
use crate::error::{input, message, require};
use crate::message::Remedy;
use crate::numbers::{plain, spaced, tidy, varies};
use crate::table::{Column, LeftOut, Table, names};
use crate::{Result, limits};
use itertools::Itertools;
use std::collections::HashSet;

/// Points along a factor of a grid that gives no step.
const GRID_POINTS: usize = 11;

/// What to predict.
#[derive(Clone, Copy, Debug)]
pub enum Points<'a> {
    /// Every row of a table. Columns match by name.
    Table(&'a Table),
    /// Typed settings, such as `["T=500", "atm=O2"]` or `["T=500,atm=O2"]`. A factor named again starts the next point.
    At(&'a [String]),
    /// Every combination of `axes`, such as `T=300..800:50`, `atm=O2,N2` or just `T`, and of the settings `at`.
    /// With no axes, every factor that is not set is one.
    Grid {
        /// The factors that vary.
        axes: &'a [String],
        /// The factors that are set.
        at: &'a [String],
    },
}

impl Dataset {
    /// The value of a factor that never varied, which need not be given.
    fn constant(&self, factor: usize) -> Option<f64> {
        Some(self.range(factor))
            .filter(|&range| range.0.is_finite() && !varies(range))
            .map(|(low, _)| low)
    }

    /// The recipes that `points` names. A table's row may lack a factor.
    pub(crate) fn recipes_of(&self, points: Points) -> Result<Recipes> {
        let width = self.factors.len();
        match points {
            Points::Table(table) => self.rows_of(table),
            Points::At(settings) => {
                let mut recipes = Recipes::new(width, self.typed(settings)?);
                recipes
                    .iter()
                    .try_for_each(|recipe| self.check_controls(recipe))?;
                self.complete(&mut recipes)?;
                Ok(recipes)
            }
            Points::Grid { axes, at } => {
                let mut recipes = Recipes::new(width, self.grid(axes, at)?);
                self.complete(&mut recipes)?;
                Ok(self.with_each_control_once(recipes))
            }
        }
    }

    /// Refuses a value for a factor that does not apply to the recipe.
    fn check_controls(&self, recipe: &[f64]) -> Result<()> {
        for control in self
            .controls
            .iter()
            .filter(|control| control.covers(recipe))
        {
            require!(
                recipe[control.factor].is_nan() || self.constant(control.factor).is_some(),
                Option,
                "{} does not apply to the control \"{}\"; leave it out",
                self.factors[control.factor].quantity.name,
                self.factors[control.category].show(control.level as f64)
            );
        }
        Ok(())
    }

    /// Fills in the factors that never varied, blanks those that do not apply, and asks for any other.
    fn complete(&self, recipes: &mut Recipes) -> Result<()> {
        let constants = (0..self.factors.len())
            .map(|factor| self.constant(factor))
            .collect_vec();
        for recipe in recipes.iter_mut() {
            for (value, constant) in recipe.iter_mut().zip(&constants) {
                if value.is_nan() {
                    *value = constant.unwrap_or(f64::NAN);
                }
            }
            self.apply_controls(recipe);
            if let Some(factor) = self.lacking(recipe) {
                let quantity = &self.factors[factor].quantity;
                let example = Remedy::like("at", format!("{}=…", quantity.bare()));
                return Err(message!(Option, "{} has no value; add ", quantity.name)
                    .remedy(example)
                    .into());
            }
        }
        Ok(())
    }

    /// A grid repeats a control for every value of a factor that does not apply to it.
    fn with_each_control_once(&self, recipes: Recipes) -> Recipes {
        if self.controls.is_empty() {
            return recipes;
        }
        let mut seen = HashSet::new();
        let is_new = |recipe: &&[f64]| {
            !self.is_control(recipe)
                || seen.insert(recipe.iter().map(|value| value.to_bits()).collect_vec())
        };
        Recipes::new(self.factors.len(), recipes.iter().filter(is_new))
    }

    /// The whole recipes in a table of possible runs. Labels that are new are added to their categories.
    pub(crate) fn candidates(&mut self, table: &Table) -> Result<Recipes> {
        for factor in self
            .factors
            .iter_mut()
            .filter(|factor| factor.levels.is_some())
        {
            if let Ok(column) = Self::matching(table, &factor.quantity) {
                let labels =
                    table.labels_among(column, factor.levels.as_deref().unwrap_or_default())?;
                labels
                    .levels
                    .iter()
                    .try_for_each(|label| factor.add_level(label))?;
            }
        }
        let recipes = self.rows_of(table)?;
        let (whole, lacking): (Vec<usize>, Vec<usize>) =
            (0..recipes.len()).partition(|&row| self.lacking(recipes.get(row)).is_none());
        let lacking = (!lacking.is_empty()).then(|| LeftOut {
            reason: "for lack of a factor".to_owned(),
            rows: lacking.into_iter().map(|row| table.rows[row]).collect(),
        });
        for left_out in table.left_out().into_iter().chain(lacking) {
            self.notes.push(left_out.note().after("Candidates: "));
        }
        Ok(recipes.subset(whole))
    }

    fn rows_of(&self, table: &Table) -> Result<Recipes> {
        let mut columns = Vec::new();
        for (at, factor) in self.factors.iter().enumerate() {
            let is_absent = [factor.quantity.name.as_str(), factor.quantity.bare()]
                .iter()
                .all(|name| names::matches(&table.names(), name).is_empty());
            let fallback = self.constant(at).or(self
                .controls
                .iter()
                .any(|control| control.factor == at)
                .then_some(f64::NAN));
            columns.push(match (Self::matching(table, &factor.quantity), fallback) {
                (Err(_), Some(value)) if is_absent => vec![value; table.rows.len()],
                (column, _) if factor.levels.is_some() => codes(table, column?, factor)?,
                (column, _) => self.settings_in(table, column?, at)?,
            });
        }
        let mut recipes = Recipes::from_columns(&columns);
        recipes
            .iter_mut()
            .for_each(|recipe| self.apply_controls(recipe));
        if let Some(factor) = recipes
            .iter()
            .map(|recipe| self.lacking(recipe))
            .collect::<Option<Vec<_>>>()
            .and_then(|all| Some(&self.factors[*all.first()?]))
        {
            Self::matching(table, &factor.quantity)?;
            return Err(input!(
                Cell,
                "{}: no row has a value for every factor; the first lacks {}",
                table.source.title(),
                factor.quantity.name
            ));
        }
        Ok(recipes)
    }

    /// `T=500,atm=O2` as its parts. A comma divides only where a factor's name and `=` follow it.
    pub(crate) fn settings<'a>(
        &self,
        texts: &'a [String],
        example: &Remedy,
    ) -> Result<Vec<(usize, &'a str)>> {
        let known = self.factor_names();
        let mut settings = Vec::new();
        for text in texts {
            let mut rest = Some(text.as_str());
            while let Some(text) = rest {
                let (factor, value) = syntax::assignment(text, &known, example)?;
                let starts_setting = |at: &usize| {
                    let after = &value[at + 1..];
                    syntax::assignment(after, &known, example).is_ok()
                        || (after
                            .split(',')
                            .next()
                            .is_some_and(|next| next.contains('='))
                            && self.factors[factor].code(value).is_none())
                };
                let end = value
                    .match_indices(',')
                    .map(|(at, _)| at)
                    .find(starts_setting);
                settings.push((factor, &value[..end.unwrap_or(value.len())]));
                rest = end.map(|end| &value[end + 1..]);
            }
        }
        Ok(settings)
    }

    fn typed(&self, texts: &[String]) -> Result<Vec<Vec<f64>>> {
        let mut points = vec![vec![f64::NAN; self.factors.len()]];
        for (factor, text) in self.settings(texts, &example_point())? {
            if points.last().is_some_and(|point| !point[factor].is_nan()) {
                points.push(vec![f64::NAN; self.factors.len()]);
            }
            points.last_mut().expect("there is a point")[factor] =
                self.factors[factor].parse(text)?;
        }
        Ok(points)
    }

    fn grid(&self, axes: &[String], at: &[String]) -> Result<Vec<Vec<f64>>> {
        let mut values: Vec<Vec<f64>> = vec![Vec::new(); self.factors.len()];
        for (factor, text) in self.settings(at, &example_point())? {
            values[factor].push(self.factors[factor].parse(text)?);
        }
        let (ranged, whole): (Vec<String>, Vec<String>) = axes
            .iter()
            .cloned()
            .partition(|axis| axis.contains('=') && self.factor(axis).is_err());
        for (factor, text) in
            self.settings(&ranged, &Remedy::like("grid", "temperature=300..800:50"))?
        {
            values[factor] = axis(&self.factors[factor], text)?;
        }
        let whole: Vec<usize> = names::split_lists(&self.factor_names(), &whole)
            .into_iter()
            .map(|name| self.factor(name))
            .try_collect()?;
        for (factor, values) in values
            .iter_mut()
            .enumerate()
            .filter(|(_, values)| values.is_empty())
        {
            *values = match &self.factors[factor].levels {
                Some(levels) => (0..levels.len()).map(|code| code as f64).collect(),
                None if axes.is_empty() || whole.contains(&factor) => {
                    spaced(self.range(factor), GRID_POINTS).dedup().collect()
                }
                None => vec![f64::NAN],
            };
        }
        let count = values
            .iter()
            .map(|values| values.len() as f64)
            .product::<f64>();
        require!(
            count <= limits::ROWS as f64,
            message!(
                Size,
                "the grid has {} points, and the limit is {}; set some factors with ",
                plain(count),
                limits::ROWS
            )
            .remedy(Remedy::change("at"))
        );
        Ok(values.into_iter().multi_cartesian_product().collect())
    }
}

fn example_point() -> Remedy {
    Remedy::like("at", "temperature=500")
}

/// `300..800:50`, `300..800` or a list.
fn axis(factor: &Factor, text: &str) -> Result<Vec<f64>> {
    if factor.levels.is_some() || !text.contains("..") {
        return factor.parse_list(text);
    }
    let (ends, step) = syntax::stepped_range(text, &factor.quantity)?;
    let Some(step) = step else {
        return Ok(spaced(ends, GRID_POINTS).dedup().collect());
    };
    let count = ((ends.1 - ends.0) / step + 1e-9).floor() + 1.0;
    require!(
        count <= limits::ROWS as f64,
        Size,
        "the grid has more than the limit of {} points",
        limits::ROWS
    );
    Ok((0..count as usize)
        .map(|index| tidy(ends.0 + step * index as f64, step))
        .collect())
}

fn codes(table: &Table, column: &Column, factor: &Factor) -> Result<Vec<f64>> {
    let labels = table.labels_among(column, factor.levels.as_deref().unwrap_or_default())?;
    let recode = |(code, label): (usize, &String)| {
        let run = || {
            labels
                .codes
                .iter()
                .position(|&other| other == code as f64)
                .unwrap_or_default()
        };
        factor.code(label).ok_or_else(|| {
            let known = factor.levels.iter().flatten().join(", ");
            let fault = format!("is not a known level; the known ones are {known}");
            crate::Error::from(table.about_cell(column, run()).then(fault))
        })
    };
    let known: Vec<f64> = labels.levels.iter().enumerate().map(recode).try_collect()?;
    Ok(labels
        .codes
        .iter()
        .map(|&code| {
            if code.is_nan() {
                code
            } else {
                known[code as usize]
            }
        })
        .collect())
}
