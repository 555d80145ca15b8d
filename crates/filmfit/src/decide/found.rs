//! Recipes that were found, as columns and as JSON.

use super::objective::Objective;
use crate::Message;
use crate::fit::Predictions;
use crate::table::Frame;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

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
    /// The chance at each of them that the run does not fail, and meets every goal.
    #[serde(skip)]
    pub together: Vec<f64>,
    /// The chance at each of them that the run fails; `None` if no run ever has.
    #[serde(skip)]
    pub failure: Option<Vec<f64>>,
}

/// One recipe's chances.
#[derive(Clone, Debug)]
pub struct Outlook {
    /// That a new run meets every limit; 1 if there is no limit.
    pub chance: f64,
    /// The same for each goal.
    pub chances: Vec<f64>,
    /// One for each factor that may vary; none without a limit.
    pub windows: Vec<Window>,
}

/// The result of [`Model::recipe`](crate::Model::recipe).
#[derive(Clone, Debug)]
pub struct Found {
    /// The goals.
    pub goals: Vec<Objective>,
    /// The recipes, best first.
    pub predictions: Predictions,
    /// One for each recipe.
    pub outlooks: Vec<Outlook>,
    /// Where no recipe is likely, the goal that stands most in the way.
    pub in_the_way: Option<String>,
    /// What the user should know.
    pub notes: Vec<Message>,
}

impl Found {
    /// Each recipe with its predictions, its chance and the ends of its windows.
    pub fn to_frame(&self) -> Frame {
        let mut frame = self.predictions.to_frame();
        frame.numbers("chance", self.outlooks.iter().map(|outlook| outlook.chance));
        for (at, factor) in self.predictions.factors.iter().enumerate() {
            let windows = self
                .outlooks
                .iter()
                .map(|outlook| outlook.window(at))
                .collect_vec();
            if factor.levels.is_some() || windows.iter().all(Option::is_none) {
                continue;
            }
            let ends = |end: fn(&Window) -> Option<f64>| {
                (windows.iter()).map(move |window| window.and_then(end).unwrap_or(f64::NAN))
            };
            frame.numbers(
                factor.quantity.qualified("from"),
                ends(|window| window.from),
            );
            frame.numbers(factor.quantity.qualified("to"), ends(|window| window.to));
        }
        frame
    }

    fn recipe_json(&self, row: usize) -> impl Serialize {
        let outlook = &self.outlooks[row];
        let name = |window: &Window| {
            self.predictions.factors[window.factor]
                .quantity
                .name
                .clone()
        };
        let windows: Value = (outlook.windows.iter())
            .map(|window| (name(window), json!(window)))
            .collect();
        let chances: Value = (self.goals.iter().zip(&outlook.chances))
            .filter(|(goal, _)| goal.has_limits())
            .map(|(goal, &chance)| (goal.text.clone(), chance))
            .collect();
        let more = json!({ "chance": outlook.chance, "chances": chances, "window": windows });
        self.predictions.point_with(row, more)
    }
}

impl Outlook {
    fn window(&self, factor: usize) -> Option<&Window> {
        self.windows.iter().find(|window| window.factor == factor)
    }
}

impl Serialize for Found {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let recipes = (0..self.outlooks.len()).map(|row| self.recipe_json(row));
        let whole = json!({
            "recipes": recipes.collect_vec(),
            "in_the_way": self.in_the_way,
            "notes": self.notes,
        });
        whole.serialize(to)
    }
}
