//! The recipes most likely to meet a specification.

use super::check_count;
use super::found::{Found, Outlook};
use super::objective::{Aim, Objective, chances};
use super::search::{Score, Scored, Search};
use super::window::outlook;
use crate::dataset::{Dataset, Recipes};
use crate::error::{message, require};
use crate::fit::{JointForecast, Model};
use crate::message::Remedy;
use crate::numbers::{percent, range};
use crate::progress::Meter;
use crate::space::Space;
use crate::spec::RecipeSettings;
use crate::{DEFAULT_LEVEL, Message, Progress, Result, Table};
use itertools::Itertools;

/// Recipes to give, unless the user says how many.
const COUNT: usize = 3;
/// Under this chance, no recipe is called likely.
const LIKELY: f64 = 0.5;
/// Under this one, recipes are ranked by how close their predictions come.
const HOPELESS: f64 = 0.02;
/// A maximum or minimum is sought among recipes with this chance of keeping the limits,
const SAFE: f64 = 0.8;
/// or with this share of the best chance, if that is less.
const NEARLY_SAFEST: f64 = 0.9;
/// Alternatives differ by at least this much, in ranges of the factors.
const DISTINCT: f64 = 0.2;

impl Model {
    /// Distinct recipes that are most likely to meet the goals. `candidates` lists the possible runs.
    pub fn recipe(
        &self,
        settings: &RecipeSettings,
        candidates: Option<&Table>,
        progress: &dyn Progress,
    ) -> Result<Found> {
        let count = check_count(settings.count.unwrap_or(COUNT))?;
        let objectives = self.objectives(settings)?;
        let (space, mut notes) = self.space(settings, candidates)?;
        let problem = Problem {
            data: self.data(),
            forecast: self.forecast(objectives.iter().map(|objective| objective.response))?,
            objectives: &objectives,
            space: &space,
        };

        let likeliest = problem.likeliest(&objectives)?;
        let best_chance = likeliest.score;
        let meter = Meter::new(progress, "Searching", count);
        let recipes = problem.alternatives(likeliest, count, settings.seed, &meter)?;
        let outlooks: Vec<Outlook> = (recipes.iter())
            .map(|recipe| outlook(self.data(), &problem.forecast, &space, &objectives, recipe))
            .try_collect()?;
        let obstacle = (best_chance < LIKELY).then(|| problem.hardest(&outlooks[0]));
        if let Some(obstacle) = obstacle {
            notes.push(problem.explain(obstacle)?);
        }
        notes.extend(self.doubts(&objectives));

        Ok(Found {
            in_the_way: obstacle.map(|objective| objective.text.clone()),
            predictions: self.predict_recipes(space.recipes(&recipes), DEFAULT_LEVEL, progress)?,
            goals: objectives,
            outlooks,
            notes,
        })
    }

    fn objectives(&self, settings: &RecipeSettings) -> Result<Vec<Objective>> {
        let first = self.data().responses[0].quantity.bare();
        require!(
            !settings.goals.is_empty(),
            message!(Option, "give at least one goal, such as ")
                .remedy(Remedy::like("goals", format!("{first}>=2.0")))
        );
        Objective::of_goals(&settings.goals, self.data())
    }

    /// The allowed recipes, and the notes on them. A label that the model has never met is refused.
    fn space(
        &self,
        settings: &RecipeSettings,
        candidates: Option<&Table>,
    ) -> Result<(Space, Vec<Message>)> {
        let mut data = self.data().clone();
        data.notes.clear();
        let space = Space::new(&mut data, settings, candidates)?;
        for (ours, widened) in self.data().factors.iter().zip(&data.factors) {
            for label in widened.levels.iter().flatten() {
                ours.parse(label)?;
            }
        }
        Ok((space, data.notes))
    }

    /// A note for each response whose model has not been shown to predict.
    fn doubts(&self, objectives: &[Objective]) -> Vec<Message> {
        let responses = objectives.iter().map(|objective| objective.response);
        let findings = responses.unique().map(|at| &self.findings()[at]);
        findings
            .filter(|findings| findings.shows_evidence() == Some(false))
            .map(|findings| {
                let name = findings.quantity.bare();
                message!(Model, "The model of {name} has not been shown to predict, so these recipes are guesses.")
            })
            .collect()
    }
}

/// What a search for recipes works with.
struct Problem<'a> {
    data: &'a Dataset,
    forecast: JointForecast<'a>,
    objectives: &'a [Objective],
    space: &'a Space,
}

/// What makes one recipe better than another.
#[derive(Clone, Copy, PartialEq)]
enum Ranking {
    /// The chance of keeping the limits.
    Chance,
    /// The maxima and minima, among recipes with at least this chance.
    Extremes { safe_chance: f64 },
    /// How close the predictions come to the limits. Where there is no real chance, the likeliest
    /// recipe is only the least known.
    Closeness,
}

impl Problem<'_> {
    fn chance(&self, objectives: &[Objective], recipes: &Recipes) -> Result<Vec<f64>> {
        Ok(chances(&self.forecast, objectives, recipes)?.together)
    }

    fn best(
        &self,
        space: &Space,
        score: &Score,
        is_open: &dyn Fn(&[f64]) -> bool,
    ) -> Result<Option<Scored>> {
        let data = self.data;
        Search {
            space,
            data,
            score,
            is_open,
        }
        .best()
    }

    /// The recipe with the best chance of meeting these objectives, and that chance.
    fn likeliest(&self, objectives: &[Objective]) -> Result<Scored> {
        let chance = |recipes: &Recipes| self.chance(objectives, recipes);
        let found = self.best(self.space, &chance, &|_| true)?;
        Ok(found.expect("a space has a recipe"))
    }

    fn ranking(&self, best_chance: f64) -> Ranking {
        if best_chance < HOPELESS {
            Ranking::Closeness
        } else if self.objectives.iter().all(Objective::has_limits) {
            Ranking::Chance
        } else {
            let safe_chance = SAFE.min(NEARLY_SAFEST * best_chance);
            Ranking::Extremes { safe_chance }
        }
    }

    /// Up to `count` recipes, each the best that is distinct from those before it; best first.
    fn alternatives(
        &self,
        likeliest: Scored,
        count: usize,
        seed: u64,
        meter: &Meter,
    ) -> Result<Vec<Vec<f64>>> {
        let ranking = self.ranking(likeliest.score);
        let score = |recipes: &Recipes| self.score(ranking, recipes);
        let first = match ranking {
            Ranking::Chance => likeliest,
            _ => (self.best(self.space, &score, &|_| true)?).expect("a space has a recipe"),
        };
        let space = self.space.sharing(&first.recipe, seed);
        let mut found = vec![first];
        meter.add(1);
        meter.check()?;
        while found.len() < count {
            // A little under the distance, so that rounding does not shut out a recipe at exactly it.
            let least = 0.999 * DISTINCT * DISTINCT;
            let is_distinct = |recipe: &[f64]| {
                (found.iter()).all(|other| space.squared_distance(recipe, &other.recipe) >= least)
            };
            let Some(next) = self.best(&space, &score, &is_distinct)? else {
                break;
            };
            found.push(next);
            meter.add(1);
            meter.check()?;
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(found.into_iter().map(|scored| scored.recipe).collect())
    }

    fn score(&self, ranking: Ranking, recipes: &Recipes) -> Result<Vec<f64>> {
        match ranking {
            Ranking::Chance => self.chance(self.objectives, recipes),
            Ranking::Closeness => {
                let shortfalls = self.shortfalls(recipes, Objective::has_limits)?;
                Ok(shortfalls.into_iter().map(|shortfall| -shortfall).collect())
            }
            Ranking::Extremes { safe_chance } => {
                let chances = self.chance(self.objectives, recipes)?;
                let shortfalls = self.shortfalls(recipes, |objective| !objective.has_limits())?;
                // A safe recipe scores above 1, and so above every other.
                let score = |(chance, shortfall): (f64, f64)| {
                    if chance >= safe_chance {
                        1.0 + 1.0 / (1.0 + shortfall)
                    } else {
                        chance
                    }
                };
                Ok(chances.into_iter().zip(shortfalls).map(score).collect())
            }
        }
    }

    /// How far the predictions fall short of the objectives that count, in ranges of each response:
    /// of its limits, or of its best measured value.
    fn shortfalls(
        &self,
        recipes: &Recipes,
        counts: impl Fn(&Objective) -> bool,
    ) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; recipes.len()];
        for objective in self.objectives.iter().filter(|objective| counts(objective)) {
            let (low, high) = range(self.data.responses[objective.response].values());
            let span = (high - low).max(f64::MIN_POSITIVE);
            let values = self.forecast.of(objective.response)?.values(recipes);
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += match objective.aim {
                    Aim::Within(limits) => ((limits.hold(value) - value) / span).powi(2),
                    Aim::Max => (2.0 * (high - value) / span).exp(),
                    Aim::Min => (2.0 * (value - low) / span).exp(),
                };
            }
        }
        Ok(sums)
    }

    /// The objective that a recipe is least likely to meet.
    fn hardest(&self, outlook: &Outlook) -> &Objective {
        let least = outlook
            .chances
            .iter()
            .copied()
            .position_min_by(f64::total_cmp);
        &self.objectives[least.expect("there is an objective")]
    }

    /// Says whether the obstacle is out of reach, or only at odds with the others.
    fn explain(&self, obstacle: &Objective) -> Result<Message> {
        let alone = self.likeliest(std::slice::from_ref(obstacle))?.score;
        let cause = if alone < LIKELY {
            "even alone, its best chance is"
        } else {
            "it conflicts with the others; alone its best chance is"
        };
        Ok(message!(
            Recipes,
            "No recipe is likely to meet the goals. The one in the way is {}: {cause} {}. These are the closest.",
            obstacle.text,
            percent(alone)
        ))
    }
}
