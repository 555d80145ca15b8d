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
use crate::numbers::percent;
use crate::progress::Meter;
use crate::space::{Space, key};
use crate::spec::RecipeSettings;
use crate::{DEFAULT_LEVEL, Message, Progress, Result, Table};
use itertools::Itertools;
use std::collections::HashSet;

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
/// Its chance of failing is also at most this, or at most this much over that of the likeliest recipe.
const MOST_FAILURE: f64 = 0.1;
const MORE_FAILURE: f64 = 0.05;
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
            model: self,
            failed: only_failed(self.data()),
            forecast: self.forecast(objectives.iter().map(|objective| objective.response))?,
            objectives: &objectives,
            space: &space,
            ranges: (0..self.findings().len())
                .map(|response| self.trusted_range(response))
                .collect(),
        };

        let likeliest = problem.likeliest(&objectives)?;
        let best_chance = likeliest.score;
        let meter = Meter::new(progress, "Searching", count);
        let recipes = problem.alternatives(likeliest, count, settings.seed, &meter)?;
        let outlooks: Vec<Outlook> = (recipes.iter())
            .map(|recipe| outlook(self.data(), &problem.forecast, &space, &objectives, recipe))
            .try_collect()?;
        let predictions = self.predict_recipes(space.recipes(&recipes), DEFAULT_LEVEL, progress)?;
        let failure = predictions
            .failure
            .as_ref()
            .map_or(0.0, |chances| chances[0]);
        let mut in_the_way = None;
        if best_chance < LIKELY {
            let (obstacle, note) = problem.obstacle(&outlooks[0], failure)?;
            in_the_way = Some(obstacle);
            notes.push(note);
        }
        notes.extend(problem.beyond_detection()?);
        notes.extend(self.doubts(&objectives));
        notes.extend(self.cautions());

        Ok(Found {
            in_the_way,
            predictions,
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

/// The recipes whose every run has failed.
fn only_failed(data: &Dataset) -> HashSet<Vec<u64>> {
    let mut failed: HashSet<_> = data
        .failed
        .iter()
        .map(|&run| key(data.recipes.get(run)))
        .collect();
    for run in
        (0..data.rows.len()).filter(|run| data.is_measured(*run) && !data.failed.contains(run))
    {
        failed.remove(&key(data.recipes.get(run)));
    }
    failed
}

/// What a search for recipes works with.
struct Problem<'a> {
    model: &'a Model,
    /// Recipes that are not offered, unless no other is allowed.
    failed: HashSet<Vec<u64>>,
    forecast: JointForecast<'a>,
    objectives: &'a [Objective],
    space: &'a Space,
    /// Each response's least and greatest trusted value.
    ranges: Vec<(f64, f64)>,
}

/// What makes one recipe better than another.
#[derive(Clone, Copy, PartialEq)]
enum Ranking {
    /// The chance of keeping the limits.
    Chance,
    /// The maxima and minima, among recipes with at least this chance, and no more risk of failing.
    Extremes { safe_chance: f64, most_failure: f64 },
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
        let is_open = &|recipe: &[f64]| is_open(recipe) && !self.failed.contains(&key(recipe));
        Search {
            space,
            data: self.model.data(),
            score,
            is_open,
        }
        .best()
    }

    fn best_of_all(&self, score: &Score) -> Result<Scored> {
        if let Some(found) = self.best(self.space, score, &|_| true)? {
            return Ok(found);
        }
        let search = Search {
            space: self.space,
            data: self.model.data(),
            score,
            is_open: &|_| true,
        };
        Ok(search.best()?.expect("a space has a recipe"))
    }

    /// The recipe with the best chance of meeting these objectives, and that chance.
    fn likeliest(&self, objectives: &[Objective]) -> Result<Scored> {
        let chance = |recipes: &Recipes| self.chance(objectives, recipes);
        self.best_of_all(&chance)
    }

    fn ranking(&self, likeliest: &Scored) -> Result<Ranking> {
        let has_limits = |objective: &Objective| objective.has_limits();
        Ok(
            if likeliest.score < HOPELESS && self.objectives.iter().any(has_limits) {
                Ranking::Closeness
            } else if self.objectives.iter().all(has_limits) {
                Ranking::Chance
            } else {
                let failure = self
                    .model
                    .failure(&self.space.recipes([&likeliest.recipe]))?;
                Ranking::Extremes {
                    safe_chance: SAFE.min(NEARLY_SAFEST * likeliest.score),
                    most_failure: failure
                        .map_or(1.0, |chances| MOST_FAILURE.max(chances[0] + MORE_FAILURE)),
                }
            },
        )
    }

    /// Up to `count` recipes, each the best that is distinct from those before it; best first.
    fn alternatives(
        &self,
        likeliest: Scored,
        count: usize,
        seed: u64,
        meter: &Meter,
    ) -> Result<Vec<Vec<f64>>> {
        let ranking = self.ranking(&likeliest)?;
        let score = |recipes: &Recipes| self.score(ranking, recipes);
        let first = match ranking {
            Ranking::Chance => likeliest,
            _ => self.best_of_all(&score)?,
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
                let failure = self.model.failure(recipes)?;
                // A recipe that would probably fail is close to nothing.
                let score = |(at, shortfall): (usize, f64)| {
                    let fails = failure.as_ref().is_some_and(|chances| chances[at] > LIKELY);
                    1.0 / (1.0 + shortfall) - f64::from(fails)
                };
                Ok(shortfalls.into_iter().enumerate().map(score).collect())
            }
            Ranking::Extremes {
                safe_chance,
                most_failure,
            } => {
                let chances = chances(&self.forecast, self.objectives, recipes)?;
                let shortfalls = self.shortfalls(recipes, |objective| !objective.has_limits())?;
                // A safe recipe scores above 1, and so above every other.
                let score = |(at, shortfall): (usize, f64)| {
                    let failure = chances.failure.as_ref().map_or(0.0, |chances| chances[at]);
                    if chances.together[at] >= safe_chance && failure <= most_failure {
                        1.0 + 1.0 / (1.0 + shortfall)
                    } else {
                        chances.together[at]
                    }
                };
                Ok(shortfalls.into_iter().enumerate().map(score).collect())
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
            let (low, high) = self.ranges[objective.response];
            let span = (high - low).max(f64::MIN_POSITIVE);
            let values = match (objective.aim, objective.limits()) {
                (Aim::Label(_), Some(limits)) => {
                    self.forecast.chances(&[limits], recipes)?.each.remove(0)
                }
                _ => self.forecast.of(objective.response)?.values(recipes),
            };
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += match objective.aim {
                    Aim::Within(limits) => ((limits.hold(value) - value) / span).powi(2),
                    Aim::Label(_) => (1.0 - value).powi(2),
                    Aim::Max => (2.0 * (high - value) / span).exp(),
                    Aim::Min => (2.0 * (value - low) / span).exp(),
                };
            }
        }
        Ok(sums)
    }

    /// What a recipe is least likely to get past, a goal or failure, and a note that explains it.
    fn obstacle(&self, outlook: &Outlook, failure: f64) -> Result<(String, Message)> {
        let chances = outlook.chances.iter().copied();
        let least = chances
            .position_min_by(f64::total_cmp)
            .expect("there is an objective");
        if outlook.chances[least] <= 1.0 - failure {
            let hardest = &self.objectives[least];
            return Ok((hardest.text.clone(), self.explain(hardest)?));
        }
        let note = message!(
            Recipes,
            "No recipe is likely to meet the goals. Failed runs are in the way: the best recipe has a {} chance of failing. These are the closest.",
            percent(failure)
        );
        Ok(("failure".to_owned(), note))
    }

    /// A note for each goal that lies beyond what the runs could measure.
    fn beyond_detection(&self) -> Result<Vec<Message>> {
        let mut notes = Vec::new();
        for objective in self.objectives {
            let blind = self.forecast.of(objective.response)?.blind;
            let ends = match objective.aim {
                Aim::Within(limits) => [limits.lower, limits.upper],
                Aim::Max => [Some(f64::MAX), None],
                Aim::Min => [Some(f64::MIN), None],
                Aim::Label(_) => [None; 2],
            };
            if let Some(limit) = ends
                .into_iter()
                .flatten()
                .find_map(|end| blind.limit_before(end))
            {
                let quantity = &self.model.data().responses[objective.response].quantity;
                notes.push(crate::fit::beyond_limit(quantity, limit));
            }
        }
        Ok(notes)
    }

    /// Says whether the obstacle is out of reach, or only at odds with the others.
    fn explain(&self, obstacle: &Objective) -> Result<Message> {
        let alone = self.likeliest(std::slice::from_ref(obstacle))?.score;
        let cause = if alone < LIKELY && self.model.knows_failures() {
            "even alone, and allowing for failed runs, its best chance is"
        } else if alone < LIKELY {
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
