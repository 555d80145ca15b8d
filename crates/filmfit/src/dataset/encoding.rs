//! Factors and responses scaled to [-1, 1], as networks, lines and support vectors take them.

use super::{Recipes, Sample};
use crate::numbers::{range, varies};
use itertools::Itertools;
use serde::Serialize;

/// scaled = (value − centre) / half.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Scale {
    pub centre: f64,
    /// 0 for a constant.
    pub half: f64,
}

impl Scale {
    /// The scale that takes the values' range to [-1, 1].
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = range(values);
        if varies((low, high)) {
            Self {
                centre: low.midpoint(high),
                half: (high - low) / 2.0,
            }
        } else {
            Self {
                centre: low,
                half: 0.0,
            }
        }
    }

    pub fn apply(&self, value: f64) -> f64 {
        if self.half == 0.0 {
            0.0
        } else {
            (value - self.centre) / self.half
        }
    }

    pub fn undo(&self, scaled: f64) -> f64 {
        self.centre + self.half * scaled
    }
}

/// How labels become numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Categories {
    /// One input with the level's code, as in the paper. What does not apply takes the lowest value.
    Codes,
    /// One input for each level. What does not apply takes the middle of its range.
    OneHot,
}

/// One input of a model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    /// A number or a code, scaled; `absent` where the factor does not apply.
    Scaled {
        factor: usize,
        scale: Scale,
        absent: f64,
    },
    /// 1 at this level and 0 at others.
    Level { factor: usize, level: usize },
}

impl Input {
    pub fn factor(&self) -> usize {
        let (Self::Scaled { factor, .. } | Self::Level { factor, .. }) = self;
        *factor
    }

    fn value(&self, recipe: &[f64]) -> f64 {
        match *self {
            Self::Scaled { factor, absent, .. } if recipe[factor].is_nan() => absent,
            Self::Scaled { factor, scale, .. } => scale.apply(recipe[factor]),
            Self::Level { factor, level } => f64::from(recipe[factor] == level as f64),
        }
    }
}

/// The inputs of a model. A factor that is constant in its runs has none.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub(crate) struct Encoding {
    pub inputs: Vec<Input>,
}

impl Encoding {
    pub fn learn(sample: &Sample, categories: Categories) -> Self {
        let mut inputs = Vec::new();
        for factor in 0..sample.categorical.len() {
            let values = sample.recipes.column(factor);
            let scale = Scale::of(values.clone());
            if scale.half == 0.0 {
                continue;
            }
            if sample.categorical[factor] && categories == Categories::OneHot {
                let levels = values
                    .filter(|code| !code.is_nan())
                    .map(|code| code as usize)
                    .sorted()
                    .dedup();
                inputs.extend(levels.map(|level| Input::Level { factor, level }));
            } else {
                let absent = match categories {
                    Categories::Codes => -1.0,
                    Categories::OneHot => 0.0,
                };
                inputs.push(Input::Scaled {
                    factor,
                    scale,
                    absent,
                });
            }
        }
        Self { inputs }
    }

    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    /// The inputs, recipe after recipe.
    pub fn encode(&self, recipes: &Recipes) -> Vec<f64> {
        recipes
            .iter()
            .flat_map(|recipe| self.inputs.iter().map(|input| input.value(recipe)))
            .collect()
    }

    /// Whether every input reads one of so many factors.
    pub fn is_valid(&self, factors: usize) -> bool {
        self.inputs.iter().all(|input| input.factor() < factors)
    }
}
