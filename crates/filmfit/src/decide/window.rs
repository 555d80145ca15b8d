//! A recipe's chances, and how far each factor may move from it.

use super::found::{Outlook, Window};
use super::objective::{Objective, chances};
use crate::Result;
use crate::dataset::Dataset;
use crate::fit::JointForecast;
use crate::space::{Dial, Space};
use itertools::Itertools;

/// A window holds the settings whose chance is at least this share of the recipe's.
const KEPT_SHARE: f64 = 0.8;
/// About this many settings of a factor are tried.
const SETTINGS: usize = 200;

pub(super) fn outlook(
    data: &Dataset,
    forecast: &JointForecast,
    space: &Space,
    objectives: &[Objective],
    recipe: &[f64],
) -> Result<Outlook> {
    let own = chances(forecast, objectives, &space.recipes([recipe]))?;
    let chance = own.together[0];
    let window = |factor: usize| {
        let settings = settings_to_try(&space.dials[factor], recipe[factor]);
        let varied = settings
            .iter()
            .map(|&value| space.varied(recipe, factor, value));
        let varied = varied.collect_vec();
        let chances = chances(forecast, objectives, &space.recipes(&varied))?;
        let serves = |(other, its_chance): (&Vec<f64>, &f64)| {
            space.allows(other) && *its_chance >= KEPT_SHARE * chance && !data.is_control(other)
        };
        let serving = varied
            .iter()
            .zip(&chances.together)
            .map(serves)
            .collect_vec();
        let mut window = Window {
            factor,
            from: None,
            to: None,
            levels: Vec::new(),
            settings,
            chances: chances.each,
            together: chances.together,
            failure: chances.failure,
        };
        match &data.factors[factor].levels {
            Some(levels) => window.list_labels(levels, &serving),
            None => window.find_ends(recipe[factor], &serving),
        }
        Ok(window)
    };
    let has_limits = objectives.iter().any(Objective::has_limits);
    let may_vary = |&factor: &usize| space.dials[factor].count() > 1 && !recipe[factor].is_nan();
    let factors = (0..recipe.len()).filter(|factor| has_limits && may_vary(factor));
    Ok(Outlook {
        chance,
        chances: own.each.iter().map(|chances| chances[0]).collect(),
        windows: factors.map(window).collect::<Result<_>>()?,
    })
}

/// Evenly spaced settings, with the recipe's own and the last.
fn settings_to_try(dial: &Dial, own: f64) -> Vec<f64> {
    let spaced = (0..dial.count()).step_by(dial.count().div_ceil(SETTINGS));
    let indices = spaced.chain([dial.index(own), dial.count() - 1]);
    indices
        .sorted()
        .dedup()
        .map(|index| dial.value(index))
        .collect()
}

impl Window {
    fn list_labels(&mut self, levels: &[String], serving: &[bool]) {
        let places = serving.iter().positions(|&serves| serves);
        let label = |at: usize| levels[self.settings[at] as usize].clone();
        self.levels = places.map(label).collect();
    }

    /// The ends of the unbroken stretch of serving settings around the recipe's own.
    fn find_ends(&mut self, own: f64, serving: &[bool]) {
        let here = self.settings.iter().position(|&value| value >= own);
        let here = here.unwrap_or(0);
        let first = (0..here).rev().take_while(|&at| serving[at]).last();
        let last = (here..serving.len()).take_while(|&at| serving[at]).last();
        self.from = Some(self.settings[first.unwrap_or(here)]);
        self.to = Some(self.settings[last.unwrap_or(here)]);
    }
}
