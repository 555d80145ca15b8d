//! A batch of runs, built one run at a time.

use super::acquisition::{Acquisition, most_informative};
use super::objective::{Aim, Objective};
use super::search::Search;
use crate::dataset::{Bounds, Dataset, Recipes};
use crate::design::spread_evenly;
use crate::fit::{Limits, Model};
use crate::numbers::percent;
use crate::progress::Meter;
use crate::space::{Space, key};
use crate::{Progress, Result};
use itertools::Itertools;
use std::collections::HashSet;

/// A run to do.
pub(super) struct Chosen {
    pub recipe: Vec<f64>,
    /// A few words on why.
    pub reason: String,
}

pub(super) struct Batch {
    pub space: Space,
    pub chosen: Vec<Chosen>,
    /// Recipes that are measured, pending, failed or chosen.
    taken: HashSet<Vec<u64>>,
    count: usize,
    seed: u64,
}

impl Batch {
    pub fn new(space: Space, data: &Dataset, count: usize, seed: u64) -> Self {
        Self {
            space,
            chosen: Vec::new(),
            taken: data.recipes.iter().map(key).collect(),
            count,
            seed,
        }
    }

    pub fn recipes(&self) -> Recipes {
        self.space
            .recipes(self.chosen.iter().map(|run| &run.recipe))
    }

    fn is_open(&self, recipe: &[f64]) -> bool {
        !self.taken.contains(&key(recipe))
    }

    /// Chooses runs that are spread evenly, and away from those of `data`.
    pub fn fill_by_spacing(&mut self, data: &Dataset) {
        if !self.space.same.is_empty()
            && let Some(first) = self.spread(data, 1).pop()
        {
            self.space = self.space.sharing(&first, self.seed);
        }
        let chosen = |recipe| Chosen {
            recipe,
            reason: "fills the space".to_owned(),
        };
        self.chosen = self
            .spread(data, self.count)
            .into_iter()
            .map(chosen)
            .collect();
    }

    fn spread(&self, data: &Dataset, count: usize) -> Vec<Vec<f64>> {
        let pool = self.space.pool.iter();
        let open = pool.filter(|recipe| self.is_open(recipe)).collect_vec();
        spread_evenly(&self.space, &open, &data.recipes, count)
    }

    /// Chooses each run as if the pending ones and those before it were done.
    pub fn fill_by_model(
        &mut self,
        model: &Model,
        objectives: &[Objective],
        progress: &dyn Progress,
    ) -> Result<()> {
        let data = model.data();
        let pending = (0..data.rows.len()).filter(|&run| data.is_pending(run));
        let mut planned = pending
            .map(|run| data.recipes.get(run).to_vec())
            .collect_vec();
        let meter = Meter::new(progress, "Choosing runs", self.count);
        while self.chosen.len() < self.count {
            meter.check()?;
            let Some(run) = self.next_run(model, objectives, &planned)? else {
                break;
            };
            if self.chosen.is_empty() {
                self.space = self.space.sharing(&run.recipe, self.seed);
            }
            self.taken.insert(key(&run.recipe));
            planned.push(run.recipe.clone());
            self.chosen.push(run);
            meter.add(1);
        }
        Ok(())
    }

    fn next_run(
        &self,
        model: &Model,
        objectives: &[Objective],
        planned: &[Vec<f64>],
    ) -> Result<Option<Chosen>> {
        let is_open = |recipe: &[f64]| self.is_open(recipe);
        if objectives.is_empty() {
            let recipe = most_informative(model, &self.space, planned, &is_open)?;
            let reason = "lowers the model's uncertainty most".to_owned();
            return Ok(recipe.map(|recipe| Chosen { recipe, reason }));
        }
        let acquisition = Acquisition::new(model, &self.space, objectives, planned)?;
        let search = Search {
            space: &self.space,
            data: model.data(),
            score: &|recipes| acquisition.score(recipes),
            is_open: &is_open,
        };
        let Some(best) = search.best()? else {
            return Ok(None);
        };
        let run = self.space.recipes([&best.recipe]);
        Ok(Some(Chosen {
            reason: reason(model, objectives, acquisition.leaning(), &run)?,
            recipe: best.recipe,
        }))
    }
}

/// What one run promises for the maxima and minima, and for the limits.
fn reason(
    model: &Model,
    objectives: &[Objective],
    leaning: Option<&Objective>,
    run: &Recipes,
) -> Result<String> {
    let extremes = objectives
        .iter()
        .filter(|objective| !objective.has_limits())
        .count();
    let mut parts = Vec::new();
    match leaning {
        Some(only) if extremes == 1 => parts.push(chance_of_record(model, only, run)?),
        Some(objective) => parts.push(format!("a trade-off that leans to {}", objective.text)),
        None => {}
    }
    if extremes < objectives.len() {
        let chance = model.chances(objectives, run)?.together[0];
        parts.push(format!("{} chance of meeting the limits", percent(chance)));
    }
    Ok(parts.join("; "))
}

fn chance_of_record(model: &Model, objective: &Objective, run: &Recipes) -> Result<String> {
    let response = &model.data().responses[objective.response];
    let (low, high) = model.trusted_range(objective.response);
    let within = match objective.aim {
        Aim::Max => Bounds {
            lower: Some(high),
            upper: None,
        },
        _ => Bounds {
            lower: None,
            upper: Some(low),
        },
    };
    let limits = Limits {
        response: objective.response,
        within,
    };
    let chance = model
        .forecast([objective.response])?
        .chances(&[limits], run)?
        .together;
    let name = response.quantity.bare();
    let has_suspects = !model.learned(objective.response).suspects().is_empty();
    let aside = if has_suspects {
        ", apart from suspect rows"
    } else {
        ""
    };
    Ok(format!(
        "{} chance of the best {name} so far{aside}",
        percent(chance[0])
    ))
}
