//! The recipes most likely to meet a specification, and their process windows.

use super::found::{Found, Outlook, Window};
use super::goals::{Aim, Goal};
use super::space::{Space, SpaceSettings};
use super::{check_count, search};
use crate::dataset::Recipes;
use crate::error::require;
use crate::fit::Model;
use crate::numbers::{percent, range};
use crate::progress::Meter;
use crate::validate::Verdict;
use crate::{DEFAULT_LEVEL, Progress, Result, Table};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Under this chance, no recipe is called likely.
const LIKELY: f64 = 0.5;
/// Under this one, recipes are ranked by how close their predictions come.
const HOPELESS: f64 = 0.02;
/// A maximum or minimum is sought among recipes with this chance of keeping the limits, or nine tenths of the best.
const SAFE: f64 = 0.8;
/// A window holds the settings whose chance is at least this share of the recipe's.
const WINDOW: f64 = 0.8;
/// Alternatives differ by at least this much, in ranges of the factors.
const DISTINCT: f64 = 0.2;
const WINDOW_POINTS: usize = 200;

/// The settings of [`Model::recipe`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct RecipeSettings {
    /// Such as `index>=2.0`, `thickness=40+-1` or `max LIDT`. All hold together.
    pub goals: Vec<String>,
    /// The most recipes to give.
    pub count: usize,
    /// What may be run.
    #[serde(flatten)]
    pub space: SpaceSettings,
    /// The seed of the search.
    pub seed: u64,
}

impl Default for RecipeSettings {
    fn default() -> Self {
        Self {
            goals: Vec::new(),
            count: 3,
            space: SpaceSettings::default(),
            seed: crate::DEFAULT_SEED,
        }
    }
}

fn together(chances: &[Vec<f64>], at: usize) -> f64 {
    chances.iter().map(|chances| chances[at]).product()
}

impl Model {
    /// For each goal, the chance that a new run of each recipe meets it; 1 for a maximum or minimum.
    pub fn chances(&self, goals: &[Goal], recipes: &Recipes) -> Result<Vec<Vec<f64>>> {
        require!(
            self.data().can_hold(recipes)
                && goals
                    .iter()
                    .all(|goal| goal.response < self.findings().len()),
            "these goals or recipes are not this model's"
        );
        let of = |goal: &Goal| {
            let model = self.forecaster(goal.response)?;
            let chances = recipes
                .in_chunks(crate::model::CHUNK, |chunk| goal.chance(&model, chunk))
                .concat();
            require!(
                !chances.iter().any(|chance| chance.is_nan()),
                "this model has no intervals, so it gives no chances; fit it again without --no-validate"
            );
            Ok(chances)
        };
        goals.iter().map(of).collect()
    }

    /// Distinct recipes that are most likely to meet the goals. `candidates` lists the possible runs.
    pub fn recipe(
        &self,
        settings: &RecipeSettings,
        candidates: Option<&Table>,
        progress: &dyn Progress,
    ) -> Result<Found> {
        let (count, mut data) = (check_count(settings.count)?, self.data().clone());
        let goals = Goal::parse_all(&settings.goals, &data)?;
        require!(
            !goals.is_empty(),
            "give at least one goal, such as --goal \"{}>=2.0\"",
            data.responses[0].quantity.bare()
        );
        data.notes.clear();
        let mut space = Space::new(&mut data, &settings.space, candidates, settings.seed)?;
        for (ours, given) in self.data().factors.iter().zip(&data.factors) {
            given
                .levels
                .iter()
                .flatten()
                .try_for_each(|label| ours.parse(label).map(drop))?;
        }
        self.chances(&goals, &space.recipes(&space.pool[..1]))?;
        let models: Vec<_> = goals
            .iter()
            .map(|goal| self.forecaster(goal.response))
            .try_collect()?;
        let chance = |recipes: &Recipes| {
            let chances = goals
                .iter()
                .zip(&models)
                .map(|(goal, model)| goal.chance(model, recipes))
                .collect_vec();
            (0..recipes.len())
                .map(|at| together(&chances, at))
                .collect_vec()
        };
        let mut likeliest = search::best(&space, &chance, &|_| true);
        let best = likeliest.as_ref().map_or(0.0, |(_, chance)| *chance);
        let by_chance = best >= HOPELESS && goals.iter().all(|goal| goal.sign().is_none());
        // How far each prediction falls short, in ranges of its response: of its limits, or of the best measured value.
        let shortfalls = |recipes: &Recipes, of_limits: bool| {
            let mut squares = vec![0.0; recipes.len()];
            for (goal, model) in goals
                .iter()
                .zip(&models)
                .filter(|(goal, _)| goal.sign().is_none() == of_limits)
            {
                let (low, high) = range(data.responses[goal.response].values());
                for (square, value) in squares.iter_mut().zip(model.values(recipes)) {
                    let span = (high - low).max(f64::MIN_POSITIVE);
                    *square += match goal.aim {
                        Aim::Within(bounds) => ((bounds.hold(value) - value) / span).powi(2),
                        Aim::Max => (2.0 * (high - value) / span).exp(),
                        Aim::Min => (2.0 * (value - low) / span).exp(),
                    };
                }
            }
            squares
        };
        let score = |recipes: &Recipes| match () {
            // Where there is no real chance, the likeliest recipe is only the least known, so the closest is shown.
            () if best < HOPELESS => shortfalls(recipes, true)
                .into_iter()
                .map(|square| -square)
                .collect(),
            () if by_chance => chance(recipes),
            () => chance(recipes)
                .into_iter()
                .zip(shortfalls(recipes, false))
                .map(|(chance, short)| {
                    if chance >= SAFE.min(0.9 * best) {
                        1.0 + 1.0 / (1.0 + short)
                    } else {
                        chance
                    }
                })
                .collect(),
        };
        let (mut recipes, whole, meter): (Vec<(Vec<f64>, f64)>, _, _) = (
            Vec::new(),
            space.clone(),
            Meter::new(progress, "Searching", count),
        );
        while recipes.len() < count {
            meter.check()?;
            let is_distinct = |recipe: &[f64]| {
                recipes.iter().all(|(other, _)| {
                    space.squared_distance(recipe, other) >= 0.999 * DISTINCT * DISTINCT
                })
            };
            let Some(found) = likeliest
                .take()
                .filter(|_| by_chance)
                .or_else(|| search::best(&space, &score, &is_distinct))
            else {
                break;
            };
            if recipes.is_empty() {
                space = space.sharing(&found.0, settings.seed);
            }
            recipes.push(found);
            meter.add(1);
        }
        let recipes = recipes
            .into_iter()
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .map(|(recipe, _)| recipe)
            .collect_vec();
        let outlooks: Vec<Outlook> = recipes
            .iter()
            .map(|recipe| self.outlook(&whole, &goals, recipe))
            .try_collect()?;
        let hardest = outlooks[0]
            .chances
            .iter()
            .position_min_by(|a, b| a.total_cmp(b))
            .filter(|_| best < LIKELY);
        let mut notes = data.notes.clone();
        if let Some(at) = hardest {
            let alone = search::best(
                &whole,
                &|recipes| goals[at].chance(&models[at], recipes),
                &|_| true,
            )
            .map_or(0.0, |(_, chance)| chance);
            let cause = if alone < LIKELY {
                "even alone, its best chance is"
            } else {
                "it conflicts with the others; alone its best chance is"
            };
            notes.push(format!(
                "No recipe is likely to meet the goals. The one in the way is {}: {cause} {}. These are the closest.",
                goals[at].text,
                percent(alone)
            ));
        }
        for findings in goals
            .iter()
            .map(|goal| goal.response)
            .unique()
            .map(|response| &self.findings()[response])
        {
            if findings.validation.as_ref().is_some_and(|validation| {
                matches!(validation.verdict, Verdict::NoEvidence | Verdict::TooFew)
            }) {
                notes.push(format!(
                    "The model of {} has not been shown to predict, so these recipes are guesses.",
                    findings.quantity.bare()
                ));
            }
        }
        let predictions = self.predict_recipes(space.recipes(&recipes), DEFAULT_LEVEL, progress)?;
        Ok(Found {
            in_the_way: hardest.map(|at| goals[at].text.clone()),
            goals,
            predictions,
            outlooks,
            notes,
        })
    }

    fn outlook(&self, space: &Space, goals: &[Goal], recipe: &[f64]) -> Result<Outlook> {
        let own = self.chances(goals, &space.recipes([recipe]))?;
        let window = |factor: usize| {
            let (dial, levels) = (&space.dials[factor], &self.data().factors[factor].levels);
            let indices = (0..dial.count())
                .step_by(dial.count().div_ceil(WINDOW_POINTS))
                .chain([dial.index(recipe[factor]), dial.count() - 1]);
            let settings = indices
                .sorted()
                .dedup()
                .map(|index| dial.value(index))
                .collect_vec();
            let varied = settings
                .iter()
                .map(|&value| space.varied(recipe, factor, value))
                .collect_vec();
            let chances = self.chances(goals, &space.recipes(&varied))?;
            let serves = |at: &usize| {
                space.allows(&varied[*at])
                    && together(&chances, *at) >= WINDOW * together(&own, 0)
                    && !self.data().is_control(&varied[*at])
            };
            let here = settings
                .iter()
                .position(|&value| value >= recipe[factor])
                .unwrap_or(0);
            let ends = [
                (0..here).rev().take_while(serves).last(),
                (here..settings.len()).take_while(serves).last(),
            ]
            .map(|end| levels.is_none().then(|| settings[end.unwrap_or(here)]));
            let levels = levels
                .iter()
                .flat_map(|levels| {
                    (0..settings.len())
                        .filter(serves)
                        .map(|at| levels[settings[at] as usize].clone())
                })
                .collect();
            Ok(Window {
                factor,
                from: ends[0],
                to: ends[1],
                levels,
                settings,
                chances,
            })
        };
        let has_limits = goals.iter().any(|goal| goal.sign().is_none());
        let windows = (0..recipe.len())
            .filter(|&factor| {
                has_limits && space.dials[factor].count() > 1 && !recipe[factor].is_nan()
            })
            .map(window)
            .collect::<Result<_>>()?;
        Ok(Outlook {
            chance: together(&own, 0),
            chances: own.iter().map(|chances| chances[0]).collect(),
            windows,
        })
    }
}
