//! The recipes that may be run.

use super::dials::Dial;
use super::goals::Relation;
use super::limits::Limit;
use crate::dataset::{Control, Dataset, Recipes};
use crate::error::{input, require};
use crate::numbers::{chance, range};
use crate::validate::MANY_RECIPES;
use crate::{Result, Table};
use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};

/// Up to this many combinations are all checked against the limits.
const MOST_COMBINATIONS: f64 = 100_000.0;
/// Up to this many allowed recipes are all scored; of more, an even sample is, and then its neighbours.
const MOST_SCORED: usize = 3000;
const SAMPLE: usize = 1000;

/// What limits the recipes. By default each factor keeps to what was measured.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SpaceSettings {
    /// Such as `temperature=300..600:25` or `atmosphere=O2,N2`.
    pub ranges: Vec<String>,
    /// Such as `hours=3`.
    pub fix: Vec<String>,
    /// Linear limits, such as `a+b+c<=100`.
    pub require: Vec<String>,
    /// Factors whose setting all recipes of one answer share.
    pub same: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Space {
    pub dials: Vec<Dial>,
    pub categorical: Vec<bool>,
    pub same: Vec<usize>,
    limits: Vec<Limit>,
    controls: Vec<Control>,
    /// 1 / range, for distances.
    weights: Vec<f64>,
    /// Every allowed recipe if `is_complete`, and otherwise an even sample of them.
    pub pool: Vec<Vec<f64>>,
    pub is_complete: bool,
    /// Recipes of the pool from which a search climbs. A score costs runs², so a large table has one.
    pub starts: usize,
}

/// Equal for recipes that differ only by rounding.
pub(super) fn key(recipe: &[f64]) -> Vec<u64> {
    recipe
        .iter()
        .map(|value| {
            if value.is_nan() {
                0
            } else {
                ((value + 0.0).to_bits() + 128) >> 8
            }
        })
        .collect()
}

impl Space {
    /// Labels that the settings or candidates bring are added to `data`, and so are notes.
    pub fn new(
        data: &mut Dataset,
        settings: &SpaceSettings,
        candidates: Option<&Table>,
        seed: u64,
    ) -> Result<Self> {
        let mut typed: Vec<Option<Dial>> = vec![None; data.factors.len()];
        let (ranges, fixed) = (
            data.settings(&settings.ranges, "--range temperature=300..600:25")?,
            data.settings(&settings.fix, "--fix hours=3")?,
        );
        for (&(factor, text), at) in ranges.iter().chain(&fixed).zip(0..) {
            let (measured, name) = (
                data.recipes.column(factor).collect_vec(),
                data.factors[factor].quantity.name.clone(),
            );
            let dial = Dial::typed(&mut data.factors[factor], &measured, text)?;
            require!(
                at < ranges.len() || dial.count() == 1,
                "--fix gives {name} one value; --range takes several"
            );
            require!(
                typed[factor].replace(dial).is_none(),
                "{name} is limited twice; give it one --range or one --fix"
            );
        }
        let mut limits: Vec<Limit> = settings
            .require
            .iter()
            .map(|text| Limit::parse(text, data))
            .try_collect()?;
        let listed = candidates.map(|table| data.candidates(table)).transpose()?;
        for mixture in if listed.is_none() {
            Limit::mixtures(data)
        } else {
            Vec::new()
        } {
            if !limits.iter().any(|limit| {
                mixture
                    .terms
                    .iter()
                    .all(|&(factor, _)| limit.weight(factor).is_some())
                    && limit.terms.len() == mixture.terms.len()
            }) {
                data.notes.push(format!(
                    "Every run has {}, so that is kept; --require with the same factors replaces it.",
                    mixture.text
                ));
                limits.push(mixture);
            }
        }
        let default = |factor: usize| match &listed {
            Some(recipes) => Dial::Listed(
                recipes
                    .column(factor)
                    .filter(|value| !value.is_nan())
                    .sorted_by(f64::total_cmp)
                    .dedup()
                    .collect(),
            ),
            None => Dial::measured(data, factor),
        };
        let dials = typed
            .iter()
            .enumerate()
            .map(|(factor, dial)| dial.clone().unwrap_or_else(|| default(factor)))
            .collect_vec();
        if let Some(factor) = dials
            .iter()
            .position(|dial| dial.count() == 0)
            .map(|at| data.factors[at].quantity.bare())
        {
            return Err(input!(
                "nothing says what {factor} may be; add --range \"{factor}=300..600:25\" or --range \"{factor}=A,B\""
            ));
        }
        let weight = |(factor, dial): (usize, &Dial)| {
            let (low, high) = range(
                [dial.ends().0, dial.ends().1]
                    .into_iter()
                    .chain(data.recipes.column(factor).filter(|_| dial.count() == 1)),
            );
            if high > low { 1.0 / (high - low) } else { 0.0 }
        };
        let mut space = Self {
            categorical: data
                .factors
                .iter()
                .map(|factor| factor.levels.is_some())
                .collect(),
            same: crate::table::names::split_lists(&data.factor_names(), &settings.same)
                .into_iter()
                .map(|name| data.factor(name))
                .try_collect()?,
            weights: dials.iter().enumerate().map(weight).collect(),
            controls: data.controls.clone(),
            is_complete: true,
            starts: if data.rows.len() > MANY_RECIPES { 1 } else { 4 },
            pool: Vec::new(),
            dials,
            limits,
        };
        match listed {
            Some(recipes) => {
                let is_on = |recipe: &&[f64]| {
                    recipe.iter().zip(&typed).all(|(&value, dial)| {
                        value.is_nan()
                            || dial
                                .as_ref()
                                .is_none_or(|dial| key(&[dial.nearest(value)]) == key(&[value]))
                    })
                };
                space.pool = space.allowed(recipes.iter().filter(is_on).map(<[f64]>::to_vec));
            }
            None => space.fill(seed),
        }
        let limits = space
            .limits
            .iter()
            .map(|limit| format!(" with {}", limit.text))
            .join(" and");
        require!(
            !space.pool.is_empty(),
            "no recipe is allowed: none {} was found within the ranges and steps{limits}",
            if candidates.is_some() {
                "of the candidates"
            } else {
                "at all"
            }
        );
        Ok(space)
    }

    /// Those of the recipes that keep the limits, each once, with what does not apply blanked.
    fn allowed(&self, recipes: impl Iterator<Item = Vec<f64>>) -> Vec<Vec<f64>> {
        let blanked = recipes.map(|mut recipe| {
            self.controls.iter().for_each(|control| {
                if control.covers(&recipe) {
                    recipe[control.factor] = f64::NAN
                }
            });
            recipe
        });
        blanked
            .filter(|recipe| self.allows(recipe))
            .unique_by(|recipe| key(recipe))
            .collect()
    }

    pub fn allows(&self, recipe: &[f64]) -> bool {
        self.limits.iter().all(|limit| limit.excess(recipe) == 0.0)
    }

    fn fill(&mut self, seed: u64) {
        let mut chance = chance(seed, []);
        self.is_complete = self
            .dials
            .iter()
            .map(|dial| dial.count() as f64)
            .product::<f64>()
            <= if self.limits.is_empty() {
                MOST_SCORED as f64
            } else {
                MOST_COMBINATIONS
            };
        if self.is_complete {
            self.pool = self.allowed(
                self.dials
                    .iter()
                    .map(|dial| (0..dial.count()).map(|index| dial.value(index)))
                    .multi_cartesian_product(),
            );
            self.pool.shuffle(&mut chance);
            self.is_complete = self.pool.len() <= MOST_SCORED;
            return self.pool.truncate(MOST_SCORED);
        }
        let sobol = |index: u32| {
            self.dials
                .iter()
                .zip(0..)
                .map(|(dial, axis)| dial.at(sobol_burley::sample(index, axis, seed as u32).into()))
                .collect_vec()
        };
        let mut pool = self.allowed((0..SAMPLE as u32).map(sobol));
        if pool.len() < SAMPLE / 2 {
            // The limits leave a thin region: reach it from a few points, then walk about in it.
            let mut walkers = self.allowed((0..200).map(|index| self.repaired(sobol(index))));
            walkers.truncate(50);
            for turn in (0..walkers.len()).cycle().take(2 * SAMPLE) {
                for _ in 0..3 * self.dials.len() {
                    let factor = chance.random_range(0..self.dials.len());
                    let (dial, reach) =
                        (&self.dials[factor], 0.5_f64.powi(chance.random_range(0..5)));
                    let index = dial.index(walkers[turn][factor]) as f64
                        + (reach * dial.count() as f64).max(1.5) * chance.random_range(-1.0..1.0);
                    if let Some(moved) = (-0.5..dial.count() as f64 - 0.5)
                        .contains(&index)
                        .then(|| self.moved(&walkers[turn], factor, index.round() as usize))
                    {
                        walkers[turn] = moved.choose(&mut chance).unwrap_or(&walkers[turn]).clone();
                    }
                }
                pool.push(walkers[turn].clone());
            }
        }
        self.pool = self.allowed(pool.into_iter().rev().take(SAMPLE));
    }

    /// A recipe near this one that may keep the limits: projected onto each in turn, rounded, and the rounding made up.
    fn repaired(&self, mut recipe: Vec<f64>) -> Vec<f64> {
        let span = |factor: usize| self.dials[factor].ends().1 - self.dials[factor].ends().0;
        for limit in self.limits.iter().cycle().take(100 * self.limits.len()) {
            let pull = limit.excess(&recipe)
                / limit
                    .terms
                    .iter()
                    .map(|&(factor, weight)| (weight * span(factor)).powi(2))
                    .sum::<f64>()
                    .max(f64::MIN_POSITIVE);
            for &(factor, weight) in limit.terms.iter().filter(|_| pull.is_finite()) {
                recipe[factor] = (recipe[factor] - pull * weight * span(factor).powi(2))
                    .clamp(self.dials[factor].ends().0, self.dials[factor].ends().1);
            }
        }
        recipe
            .iter_mut()
            .zip(&self.dials)
            .for_each(|(value, dial)| *value = dial.nearest(*value));
        for (limit, &(factor, weight)) in self
            .limits
            .iter()
            .flat_map(|limit| limit.terms.iter().map(move |term| (limit, term)))
        {
            recipe[factor] =
                self.dials[factor].nearest(recipe[factor] - limit.excess(&recipe) / weight);
        }
        recipe
    }

    /// The allowed recipes with one factor at another setting: alone, or with one other making up a limit that it broke.
    fn moved(&self, recipe: &[f64], factor: usize, index: usize) -> Vec<Vec<f64>> {
        let mut moved = recipe
            .iter()
            .zip(&self.dials)
            .map(|(&value, dial)| if value.is_nan() { dial.at(0.5) } else { value })
            .collect_vec();
        moved[factor] = self.dials[factor].value(index);
        let Some(broken) = self.limits.iter().find(|limit| limit.excess(&moved) != 0.0) else {
            return self.allowed([moved].into_iter());
        };
        self.allowed(
            broken
                .terms
                .iter()
                .filter(|(other, _)| *other != factor)
                .map(|&(other, weight)| {
                    let mut recipe = moved.clone();
                    recipe[other] =
                        self.dials[other].nearest(moved[other] - broken.excess(&moved) / weight);
                    recipe
                }),
        )
    }

    /// The allowed recipes one move away: another label, or a number moved by one step or by a share of its range.
    pub fn neighbours(&self, recipe: &[f64]) -> Vec<Vec<f64>> {
        let moves = self.dials.iter().enumerate().flat_map(|(factor, dial)| {
            let (here, last) = (dial.index(recipe[factor]), dial.count() - 1);
            let strides =
                [0.0, 0.01, 0.04, 0.15].map(|share| ((share * last as f64) as usize).max(1));
            let near = strides
                .into_iter()
                .flat_map(|stride| [here.saturating_sub(stride), (here + stride).min(last)]);
            let indices = if self.categorical[factor] {
                (0..=last).collect_vec()
            } else {
                near.unique().collect()
            };
            indices
                .into_iter()
                .filter(move |&index| index != here)
                .map(move |index| (factor, index))
        });
        moves
            .flat_map(|(factor, index)| self.moved(recipe, factor, index))
            .collect()
    }

    /// The recipe with one factor at `value`, and the rest of its mixture scaled to keep the sum.
    pub fn varied(&self, recipe: &[f64], factor: usize, value: f64) -> Vec<f64> {
        let mut varied = recipe.to_vec();
        varied[factor] = value;
        for limit in self
            .limits
            .iter()
            .filter(|limit| limit.relation == Relation::Equal && limit.weight(factor).is_some())
        {
            let others = limit
                .terms
                .iter()
                .filter(|(other, _)| *other != factor && self.dials[*other].count() > 1);
            let share = limit.excess(&varied)
                / others
                    .clone()
                    .map(|&(other, weight)| weight * recipe[other])
                    .sum::<f64>();
            others
                .filter(|_| share <= 1.0 && share.is_finite())
                .for_each(|&(other, _)| varied[other] *= 1.0 - share);
        }
        varied
    }

    /// The part of the space that shares the `same` factors with a recipe.
    pub fn sharing(&self, recipe: &[f64], seed: u64) -> Self {
        let mut space = self.clone();
        let shared = self
            .same
            .iter()
            .copied()
            .filter(|&factor| !recipe[factor].is_nan())
            .collect_vec();
        shared
            .iter()
            .for_each(|&factor| space.dials[factor] = Dial::Listed(vec![recipe[factor]]));
        if !self.is_complete && !shared.is_empty() {
            space.fill(seed);
        }
        space
            .pool
            .retain(|other| shared.iter().all(|&factor| other[factor] == recipe[factor]));
        space
    }

    /// Each factor's difference, in ranges; 1 for another label.
    pub fn gaps(&self, a: &[f64], b: &[f64]) -> impl Iterator<Item = f64> {
        let gap = |(a, b, weight, &categorical): (&f64, &f64, &f64, &bool)| {
            if categorical {
                f64::from(a != b)
            } else {
                ((a - b).abs() * weight).max(0.0)
            }
        };
        itertools::izip!(a, b, &self.weights, &self.categorical).map(gap)
    }

    pub fn squared_distance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.gaps(a, b).map(|gap| gap * gap).sum()
    }

    /// The number of factors that can be set in more than one way.
    pub fn dimensions(&self) -> f64 {
        self.dials
            .iter()
            .filter(|dial| dial.count() > 1)
            .count()
            .max(1) as f64
    }

    pub fn recipes<R: AsRef<[f64]>>(&self, recipes: impl IntoIterator<Item = R>) -> Recipes {
        Recipes::new(self.dials.len(), recipes)
    }
}
