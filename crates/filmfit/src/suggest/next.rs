//! The runs to do next.

use super::acquisition::{Acquisition, most_informative};
use super::blank::blank;
use super::goals::{Goal, column_of, typed_name};
use super::space::{Space, SpaceSettings, key};
use super::{Suggestions, check_count, design, search};
use crate::dataset::{Dataset, Selection};
use crate::error::require;
use crate::fit::{Model, Predictions};
use crate::numbers::{counted, listing, range, varies};
use crate::progress::Meter;
use crate::{DEFAULT_LEVEL, Progress, Result, Table};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// Measured recipes from which suggestions use a model.
const FEWEST_RECIPES: usize = 4;

/// The settings of [`suggest`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct SuggestSettings {
    /// Such as `max LIDT` or `thickness=40+-1`. With none, the runs improve the model.
    pub goals: Vec<String>,
    /// The number of runs; by default one, or enough for a first design.
    pub count: Option<usize>,
    /// What may be run.
    #[serde(flatten)]
    pub space: SpaceSettings,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for SuggestSettings {
    fn default() -> Self {
        Self {
            goals: Vec::new(),
            count: None,
            space: SpaceSettings::default(),
            seed: crate::DEFAULT_SEED,
        }
    }
}

impl SuggestSettings {
    /// The columns that the goals seem to name, for [`ReadOptions::wanted`](crate::ReadOptions::wanted).
    pub fn wanted(&self) -> Vec<String> {
        self.goals
            .iter()
            .map(|goal| typed_name(goal).to_owned())
            .collect()
    }
}

/// The next runs to do. The goals' columns join the selection's responses. With no table, or under
/// four measured recipes, they are a space-filling design. `candidates` lists the possible runs.
pub fn suggest(
    table: Option<&Table>,
    selection: &Selection,
    candidates: Option<&Table>,
    settings: &SuggestSettings,
    progress: &dyn Progress,
) -> Result<Suggestions> {
    let mut data = match table {
        Some(table) => {
            let named = settings.goals.iter().map(|goal| {
                Ok(table.unique_name(&table.columns[column_of(goal, &table.names())?]))
            });
            let responses = named
                .chain(selection.responses.iter().cloned().map(Ok))
                .collect::<Result<Vec<_>>>()?;
            require!(
                !responses.is_empty(),
                "say what the runs are for: a goal such as --goal \"max thickness\", or -y NAME for a better model of it"
            );
            Dataset::new(
                table,
                &Selection {
                    responses,
                    ..selection.clone()
                },
            )?
        }
        None => blank(selection, candidates, settings)?,
    };
    let goals = Goal::parse_all(&settings.goals, &data)?;
    let space = Space::new(&mut data, &settings.space, candidates, settings.seed)?;
    let samples = (0..data.responses.len())
        .map(|response| data.sample(response))
        .collect_vec();
    let is_learnable =
        |sample: &crate::dataset::Sample| sample.exact_replicates().len() >= FEWEST_RECIPES;
    let is_needed = |at: &usize| goals.is_empty() || goals.iter().any(|goal| goal.response == *at);
    let needed = || (0..samples.len()).filter(is_needed).map(|at| &samples[at]);
    let has_runs = !samples.is_empty() && needed().all(is_learnable);
    let first_design = (2 * space.dimensions() as usize + 2)
        .max(8)
        .saturating_sub(data.rows.len())
        .max(1);
    let count = check_count(
        settings
            .count
            .unwrap_or(if has_runs { 1 } else { first_design }),
    )?;
    let mut batch = Batch {
        taken: data.recipes.iter().map(key).collect(),
        chosen: Vec::new(),
        reasons: Vec::new(),
        space,
        count,
        seed: settings.seed,
    };
    let mut notes = Vec::new();
    let predictions = if has_runs && needed().any(|sample| varies(range(sample.y.iter().copied())))
    {
        // Responses that no goal needs come after those that one does, so the goals keep their places.
        let mut keep = samples.iter().map(is_learnable);
        data.responses.retain(|_| keep.next() == Some(true));
        let ranges = batch
            .space
            .dials
            .iter()
            .enumerate()
            .map(|(at, dial)| {
                range(
                    [dial.ends().0, dial.ends().1]
                        .into_iter()
                        .chain(data.recipes.column(at)),
                )
            })
            .collect_vec();
        let model = Model::over(data.clone(), &ranges, settings.seed, progress)?;
        let unknown: Vec<bool> = (0..data.responses.len())
            .map(|at| {
                Ok::<_, crate::Error>(is_needed(&at) && !model.forecaster(at)?.shows_evidence())
            })
            .try_collect()?;
        if unknown.contains(&true) {
            let names = listing(
                unknown
                    .iter()
                    .positions(|&unknown| unknown)
                    .map(|at| data.responses[at].quantity.bare()),
            );
            notes.push(format!("The model shows no evidence yet for {names}, so these runs are only exploring: they test its first guess."));
        }
        batch.by_model(&model, &goals, unknown.contains(&true), progress)?;
        model.predict_recipes(batch.space.recipes(&batch.chosen), DEFAULT_LEVEL, progress)?
    } else {
        let cause = if has_runs {
            "The response has been the same in every run".to_owned()
        } else {
            format!("A model needs {FEWEST_RECIPES} measured recipes")
        };
        notes.push(format!("{cause}, so these runs are only exploring: they are spread evenly over what is allowed."));
        batch.by_spacing(&data);
        let (recipes, extrapolation) = (
            batch.space.recipes(&batch.chosen),
            vec![None; batch.chosen.len()],
        );
        Predictions {
            factors: data.factors.clone(),
            recipes,
            responses: Vec::new(),
            extrapolation,
            level: DEFAULT_LEVEL,
            left_out: Vec::new(),
        }
    };
    if batch.chosen.len() < count {
        let left = counted(batch.chosen.len(), "allowed recipe");
        notes.push(format!("You asked for {count}, and there is room for {left} that no run has had. Widen a --range, or repeat a run as a replicate."));
    }
    for (recipe, reason) in batch.chosen.iter().zip(&mut batch.reasons) {
        let untried = data.factors.iter().enumerate().filter(|(at, factor)| {
            factor.levels.is_some()
                && !data.rows.is_empty()
                && !recipe[*at].is_nan()
                && !data.recipes.column(*at).contains(&recipe[*at])
        });
        untried.for_each(|(at, factor)| {
            *reason += &format!(
                "; {} {} is untried",
                factor.quantity.bare(),
                factor.show(recipe[at])
            )
        });
    }
    Ok(Suggestions::new(
        predictions,
        batch.reasons,
        notes,
        data,
        table,
        settings.seed,
    ))
}

/// A batch, built one run at a time.
struct Batch {
    space: Space,
    /// Recipes that are measured, pending, failed or chosen.
    taken: HashSet<Vec<u64>>,
    chosen: Vec<Vec<f64>>,
    reasons: Vec<String>,
    count: usize,
    seed: u64,
}

impl Batch {
    fn by_spacing(&mut self, data: &Dataset) {
        let exist = data.recipes.iter().map(<[f64]>::to_vec).collect_vec();
        let fill = |space: &Space, count: usize| {
            design::fill(
                space,
                &space
                    .pool
                    .iter()
                    .filter(|recipe| !self.taken.contains(&key(recipe)))
                    .collect_vec(),
                &exist,
                count,
            )
        };
        let first = fill(&self.space, 1)
            .pop()
            .filter(|_| !self.space.same.is_empty());
        self.chosen = fill(
            &first.map_or_else(
                || self.space.clone(),
                |first| self.space.sharing(&first, self.seed),
            ),
            self.count,
        );
        self.reasons = vec!["fills the space".to_owned(); self.chosen.len()];
    }

    fn by_model(
        &mut self,
        model: &Model,
        goals: &[Goal],
        is_exploring: bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        let data = model.data();
        let pending = (0..data.rows.len())
            .filter(|run| !data.is_measured(*run) && !data.failed.contains(run));
        let (mut planned, meter) = (
            pending
                .map(|run| data.recipes.get(run).to_vec())
                .collect_vec(),
            Meter::new(progress, "Choosing runs", self.count),
        );
        while self.chosen.len() < self.count {
            meter.check()?;
            let is_open = |recipe: &[f64]| !self.taken.contains(&key(recipe));
            let (next, shares) = if goals.is_empty() {
                (
                    most_informative(model, &self.space, &planned, &is_open)?,
                    Vec::new(),
                )
            } else {
                let acquisition = Acquisition::new(model, &self.space, goals, &planned)?;
                (
                    search::best(&self.space, &|recipes| acquisition.score(recipes), &is_open)
                        .map(|(recipe, _)| recipe),
                    acquisition.shares,
                )
            };
            let Some(recipe) = next else { break };
            self.reasons.push(if is_exploring {
                "only exploring".to_owned()
            } else {
                self.reason(model, goals, &recipe, &shares)?
            });
            if self.chosen.is_empty() {
                self.space = self.space.sharing(&recipe, self.seed);
            }
            self.taken.insert(key(&recipe));
            planned.push(recipe.clone());
            self.chosen.push(recipe);
            meter.add(1);
        }
        Ok(())
    }

    /// A few words on why a run was chosen.
    fn reason(
        &self,
        model: &Model,
        goals: &[Goal],
        recipe: &[f64],
        shares: &[f64],
    ) -> Result<String> {
        let (recipes, extremes) = (
            self.space.recipes([recipe]),
            goals
                .iter()
                .filter(|goal| goal.sign().is_some())
                .collect_vec(),
        );
        let mut parts = Vec::new();
        match extremes[..] {
            [] if goals.is_empty() => parts.push("lowers the model's uncertainty most".to_owned()),
            [] => {}
            [goal] => {
                let (response, forecast) = (
                    &model.data().responses[goal.response],
                    model.forecaster(goal.response)?.forecast(&recipes),
                );
                let (low, high) = range(response.values());
                let chance = if goal.sign() > Some(0.0) {
                    forecast.chance_between(high, f64::INFINITY)
                } else {
                    forecast.chance_between(f64::NEG_INFINITY, low)
                };
                parts.push(format!(
                    "{} chance of the best {} so far",
                    crate::numbers::percent(chance[0]),
                    response.quantity.bare()
                ));
            }
            _ => parts.push(format!(
                "a trade-off that leans to {}",
                extremes[shares
                    .iter()
                    .position_max_by(|a, b| a.total_cmp(b))
                    .unwrap_or(0)]
                .text
            )),
        }
        if extremes.len() < goals.len() {
            let chance = model
                .chances(goals, &recipes)?
                .iter()
                .map(|chances| chances[0])
                .product();
            parts.push(format!(
                "{} chance of meeting the limits",
                crate::numbers::percent(chance)
            ));
        }
        Ok(parts.join("; "))
    }
}
