//! The user's goals, matched to a dataset's responses and units.

use crate::Result;
use crate::dataset::{Bounds, Dataset, Recipes, Response};
use crate::error::{input, of_option, require};
use crate::fit::{Chances, JointForecast, Limits, Model};
use crate::numbers::tidy;
use crate::spec::{Amount, Goal, Want};
use itertools::Itertools;
use serde::Serialize;

/// What is wanted of a response, in its own unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// As much as can be.
    Max,
    /// As little as can be.
    Min,
    /// A value within these limits.
    Within(Bounds),
    /// The label at this place.
    Label(usize),
}

/// One response's aim.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Objective {
    /// The goal or goals that it comes from, as they were typed.
    pub text: String,
    /// The response's place.
    pub response: usize,
    /// What is wanted.
    pub aim: Aim,
}

impl Objective {
    /// Matches goals to the responses of `data`. Limits on one response become one objective.
    pub fn of_goals(goals: &[Goal], data: &Dataset) -> Result<Vec<Self>> {
        let mut objectives: Vec<Self> = Vec::new();
        for goal in goals {
            let new = Self::new(goal, data).map_err(of_option("goals"))?;
            let is_alike = |other: &&mut Self| {
                other.response == new.response && other.has_limits() == new.has_limits()
            };
            match objectives.iter_mut().find(is_alike) {
                Some(earlier) => *earlier = earlier.joined(new).map_err(of_option("goals"))?,
                None => objectives.push(new),
            }
        }
        Ok(objectives)
    }

    fn new(goal: &Goal, data: &Dataset) -> Result<Self> {
        let goal = &goal.among(&data.response_names());
        let found = data.response(goal.response());
        let response = found.map_err(|error| goal.unknown(error, &data.response_names()))?;
        Ok(Self {
            text: goal.to_string(),
            response,
            aim: aim(goal, &data.responses[response])?,
        })
    }

    fn joined(&self, other: Self) -> Result<Self> {
        let both = format!("{} and {}", self.text, other.text);
        let (Aim::Within(a), Aim::Within(b)) = (self.aim, other.aim) else {
            require!(
                self.aim == other.aim,
                Option,
                "the goals {both} contradict each other"
            );
            return Ok(other);
        };
        let overlap = Bounds {
            lower: a.lower.into_iter().chain(b.lower).reduce(f64::max),
            upper: a.upper.into_iter().chain(b.upper).reduce(f64::min),
        };
        require!(has_room(overlap), Option, "no value meets both {both}");
        Ok(Self {
            text: both,
            aim: Aim::Within(overlap),
            ..other
        })
    }

    /// 1 for a maximum and −1 for a minimum.
    pub(super) fn direction(&self) -> Option<f64> {
        match self.aim {
            Aim::Max => Some(1.0),
            Aim::Min => Some(-1.0),
            Aim::Within(_) | Aim::Label(_) => None,
        }
    }

    /// The limits to keep; none for a maximum or minimum.
    pub(super) fn limits(&self) -> Option<Limits> {
        let within = match self.aim {
            Aim::Max | Aim::Min => return None,
            Aim::Within(within) => within,
            Aim::Label(place) => Bounds {
                lower: Some(place as f64),
                upper: Some(place as f64),
            },
        };
        Some(Limits {
            response: self.response,
            within,
        })
    }

    /// Whether it is neither a maximum nor a minimum.
    pub fn has_limits(&self) -> bool {
        self.limits().is_some()
    }
}

fn has_room(limits: Bounds) -> bool {
    let ends = limits.lower.zip(limits.upper);
    ends.is_none_or(|(lower, upper)| lower < upper)
}

fn aim(goal: &Goal, response: &Response) -> Result<Aim> {
    let quantity = &response.quantity;
    if let Some(levels) = &response.levels {
        let name = quantity.bare();
        return match goal.want() {
            Want::Label(label) => Ok(Aim::Label(response.code(label)?)),
            _ => Err(input!(
                Option,
                "{name} has labels, so its goal names one, such as \"{name}={}\"",
                levels[0]
            )),
        };
    }
    let value = |amount: &Amount| {
        let value = quantity.value_of(amount);
        value.map_err(|error| goal.fault_in_numbers(error))
    };
    let between = |lower, upper| Bounds { lower, upper };
    let limits = match goal.want() {
        Want::Max => return Ok(Aim::Max),
        Want::Min => return Ok(Aim::Min),
        Want::Label(text) => {
            let error = text.parse::<Amount>().err();
            let error = error.unwrap_or_else(|| input!(Option, "a target needs a tolerance"));
            return Err(goal.fault_in_numbers(error));
        }
        Want::AtLeast(limit) => between(Some(value(limit)?), None),
        Want::AtMost(limit) => between(None, Some(value(limit)?)),
        Want::Between(low, high) => between(Some(value(low)?), Some(value(high)?)),
        Want::Near { target, tolerance } => {
            let target = value(target)?;
            // Of a response in percent, "90+-5%" means five points.
            let is_share = tolerance.is_percent() && quantity.unit.as_deref() != Some("%");
            let margin = if is_share {
                value(&tolerance.value.into())? * (target.abs() / 100.0)
            } else {
                value(tolerance)?
            };
            let end = |end: f64| Some(tidy(end, margin.abs()));
            between(end(target - margin), end(target + margin))
        }
    };
    if !has_room(limits) {
        let error = input!(Option, "no value lies between these limits");
        return Err(goal.fault_in_numbers(error));
    }
    Ok(Aim::Within(limits))
}

/// The chances of the objectives at each recipe. A maximum or minimum is always met.
pub(super) fn chances(
    forecast: &JointForecast,
    objectives: &[Objective],
    recipes: &Recipes,
) -> Result<Chances> {
    let limits = objectives
        .iter()
        .filter_map(Objective::limits)
        .collect_vec();
    let mut chances = forecast.chances(&limits, recipes)?;
    for at in objectives
        .iter()
        .positions(|objective| !objective.has_limits())
    {
        chances.each.insert(at, vec![1.0; recipes.len()]);
    }
    Ok(chances)
}

impl Model {
    /// The chances that a new run of each recipe meets the objectives; 1 for a maximum or minimum.
    pub fn chances(&self, objectives: &[Objective], recipes: &Recipes) -> Result<Chances> {
        let forecast = self.forecast(objectives.iter().map(|objective| objective.response))?;
        chances(&forecast, objectives, recipes)
    }
}
