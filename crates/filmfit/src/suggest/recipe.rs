//! The recipes most likely to meet a specification, and their process windows.

use super::goals::{Aim, Goal};
use super::space::{Space, SpaceSettings};
use super::{check_count, search};
use crate::dataset::Recipes;
use crate::error::require;
use crate::fit::{Model, Predictions};
use crate::numbers::{percent, range};
use crate::progress::Meter;
use crate::table::Frame;
use crate::validate::Verdict;
use crate::{DEFAULT_LEVEL, Progress, Result, Table};
use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};

/// Under this chance, no recipe is called likely.
const LIKELY: f64 = 0.5;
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
        Self { goals: Vec::new(), count: 3, space: SpaceSettings::default(), seed: crate::DEFAULT_SEED }
    }
}

/// How far one factor can move, with the others at the recipe, while the chance stays high.
#[derive(Clone, Debug, Serialize)]
pub struct Window {
    /// The factor's place.
    #[serde(skip)]
    pub factor: usize,
    /// The least setting of a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    /// The greatest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<f64>,
    /// The labels of a category that serve.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<String>,
    /// The settings that were tried.
    #[serde(skip)]
    pub settings: Vec<f64>,
    /// Each goal's chance at each of them.
    #[serde(skip)]
    pub chances: Vec<Vec<f64>>,
}

/// One recipe's chances.
#[derive(Clone, Debug)]
pub struct Outlook {
    /// That a new run meets every limit, with the responses taken as independent; 1 if there is no limit.
    pub chance: f64,
    /// The same for each goal.
    pub chances: Vec<f64>,
    /// One for each factor that may vary; none without a limit.
    pub windows: Vec<Window>,
}

/// The result of [`Model::recipe`].
#[derive(Clone, Debug)]
pub struct Found {
    /// The goals.
    pub goals: Vec<Goal>,
    /// The recipes, best first.
    pub predictions: Predictions,
    /// One for each recipe.
    pub outlooks: Vec<Outlook>,
    /// Where no recipe is likely, the goal that stands most in the way.
    pub in_the_way: Option<String>,
    /// What the user should know.
    pub notes: Vec<String>,
}

fn together(chances: &[Vec<f64>], at: usize) -> f64 {
    chances.iter().map(|chances| chances[at]).product()
}

impl Model {
    /// For each goal, the chance that a new run of each recipe meets it; 1 for a maximum or minimum.
    pub fn chances(&self, goals: &[Goal], recipes: &Recipes) -> Result<Vec<Vec<f64>>> {
        require!(
            self.data().can_hold(recipes) && goals.iter().all(|goal| goal.response < self.findings().len()),
            "these goals or recipes are not this model's"
        );
        let of = |goal: &Goal| {
            let model = self.forecaster(goal.response)?;
            let chances = recipes
                .in_chunks(crate::model::CHUNK, |chunk| goal.chance(&model.forecast(chunk), model.limits, chunk.len()))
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
            given.levels.iter().flatten().try_for_each(|label| ours.parse(label).map(drop))?;
        }
        self.chances(&goals, &space.recipes(&space.pool[..1]))?;
        let models: Vec<_> = goals.iter().map(|goal| self.forecaster(goal.response)).try_collect()?;
        let chance = |recipes: &Recipes| {
            let chances = goals
                .iter()
                .zip(&models)
                .filter(|(goal, _)| goal.sign().is_none())
                .map(|(goal, model)| goal.chance(&model.forecast(recipes), model.limits, recipes.len()))
                .collect_vec();
            (0..recipes.len()).map(|at| together(&chances, at)).collect_vec()
        };
        let best = search::best(&space, &chance, &|_| true).map_or(0.0, |(_, chance)| chance);
        // How far each prediction falls short, in ranges of its response: of its limits, or of the best measured value.
        let shortfalls = |recipes: &Recipes, of_limits: bool| {
            let mut squares = vec![0.0; recipes.len()];
            for (goal, model) in goals.iter().zip(&models).filter(|(goal, _)| goal.sign().is_none() == of_limits) {
                let (low, high) = range(data.responses[goal.response].values.iter().copied());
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
            () if best < 0.02 => shortfalls(recipes, true).into_iter().map(|square| -square).collect(),
            () if goals.iter().all(|goal| goal.sign().is_none()) => chance(recipes),
            () => chance(recipes)
                .into_iter()
                .zip(shortfalls(recipes, false))
                .map(|(chance, short)| if chance >= SAFE.min(0.9 * best) { 1.0 + 1.0 / (1.0 + short) } else { chance })
                .collect(),
        };
        let (mut recipes, whole, meter): (Vec<(Vec<f64>, f64)>, _, _) =
            (Vec::new(), space.clone(), Meter::new(progress, "Searching", count));
        while recipes.len() < count {
            meter.check()?;
            let is_distinct = |recipe: &[f64]| {
                recipes.iter().all(|(other, _)| space.squared_distance(recipe, other) >= 0.999 * DISTINCT * DISTINCT)
            };
            let Some(found) = search::best(&space, &score, &is_distinct) else { break };
            if recipes.is_empty() {
                space = space.sharing(&found.0, settings.seed);
            }
            recipes.push(found);
            meter.add(1);
        }
        let recipes = recipes.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(recipe, _)| recipe).collect_vec();
        let outlooks: Vec<Outlook> = recipes.iter().map(|recipe| self.outlook(&whole, &goals, recipe)).try_collect()?;
        let hardest = outlooks[0].chances.iter().position_min_by(|a, b| a.total_cmp(b)).filter(|_| best < LIKELY);
        let mut notes = data.notes.clone();
        if let Some(at) = hardest {
            let alone = search::best(
                &whole,
                &|recipes| goals[at].chance(&models[at].forecast(recipes), models[at].limits, recipes.len()),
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
        for findings in goals.iter().map(|goal| goal.response).unique().map(|response| &self.findings()[response]) {
            if findings
                .validation
                .as_ref()
                .is_some_and(|validation| matches!(validation.verdict, Verdict::NoEvidence | Verdict::TooFew))
            {
                notes.push(format!(
                    "The model of {} has not been shown to predict, so these recipes are guesses.",
                    findings.quantity.bare()
                ));
            }
        }
        let predictions = self.predict_recipes(space.recipes(&recipes), DEFAULT_LEVEL, progress)?;
        Ok(Found { in_the_way: hardest.map(|at| goals[at].text.clone()), goals, predictions, outlooks, notes })
    }

    fn outlook(&self, space: &Space, goals: &[Goal], recipe: &[f64]) -> Result<Outlook> {
        let own = self.chances(goals, &space.recipes([recipe]))?;
        let window = |factor: usize| {
            let (dial, levels) = (&space.dials[factor], &self.data().factors[factor].levels);
            let indices = (0..dial.count())
                .step_by(dial.count().div_ceil(WINDOW_POINTS))
                .chain([dial.index(recipe[factor]), dial.count() - 1]);
            let settings = indices.sorted().dedup().map(|index| dial.value(index)).collect_vec();
            let varied = settings.iter().map(|&value| space.varied(recipe, factor, value)).collect_vec();
            let chances = self.chances(goals, &space.recipes(&varied))?;
            let serves = |at: &usize| {
                space.allows(&varied[*at])
                    && together(&chances, *at) >= WINDOW * together(&own, 0)
                    && !self.data().is_control(&varied[*at])
            };
            let here = settings.iter().position(|&value| value >= recipe[factor]).unwrap_or(0);
            let ends = [(0..here).rev().take_while(serves).last(), (here..settings.len()).take_while(serves).last()]
                .map(|end| levels.is_none().then(|| settings[end.unwrap_or(here)]));
            let levels = levels
                .iter()
                .flat_map(|levels| (0..settings.len()).filter(serves).map(|at| levels[settings[at] as usize].clone()))
                .collect();
            Ok(Window { factor, from: ends[0], to: ends[1], levels, settings, chances })
        };
        let has_limits = goals.iter().any(|goal| goal.sign().is_none());
        let windows = (0..recipe.len())
            .filter(|&factor| has_limits && space.dials[factor].count() > 1 && !recipe[factor].is_nan())
            .map(window)
            .collect::<Result<_>>()?;
        Ok(Outlook { chance: together(&own, 0), chances: own.iter().map(|chances| chances[0]).collect(), windows })
    }
}

impl Found {
    /// Each recipe with its predictions, its chance and the ends of its windows.
    pub fn to_frame(&self) -> Frame {
        let mut frame = self.predictions.to_frame();
        frame.numbers("chance", self.outlooks.iter().map(|outlook| outlook.chance));
        for (at, factor) in self.predictions.factors.iter().enumerate().filter(|(_, factor)| factor.levels.is_none()) {
            let windows = self.outlooks.iter().map(|outlook| outlook.windows.iter().find(|window| window.factor == at));
            if windows.clone().any(|window| window.is_some()) {
                frame.numbers(
                    factor.quantity.qualified("from"),
                    windows.clone().map(|window| window.and_then(|window| window.from).unwrap_or(f64::NAN)),
                );
                frame.numbers(
                    factor.quantity.qualified("to"),
                    windows.map(|window| window.and_then(|window| window.to).unwrap_or(f64::NAN)),
                );
            }
        }
        frame
    }
}

impl Serialize for Found {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        use serde_json::{Value, json};
        let recipe = |(row, outlook): (usize, &Outlook)| {
            let window = Value::from_iter(
                outlook
                    .windows
                    .iter()
                    .map(|window| (self.predictions.factors[window.factor].quantity.name.clone(), json!(window))),
            );
            let chances = Value::from_iter(
                self.goals
                    .iter()
                    .zip(&outlook.chances)
                    .filter(|(goal, _)| goal.sign().is_none())
                    .map(|(goal, &chance)| (goal.text.clone(), chance)),
            );
            self.predictions.point_with(row, json!({ "chance": outlook.chance, "chances": chances, "window": window }))
        };
        json!({ "recipes": self.outlooks.iter().enumerate().map(recipe).collect_vec(), "in_the_way": self.in_the_way, "notes": self.notes }).serialize(to)
    }
}
