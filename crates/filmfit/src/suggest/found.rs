//! Recipes that were found, as columns and as JSON.

use super::goals::Goal;
use crate::fit::Predictions;
use crate::table::Frame;
use itertools::Itertools;
use serde::{Serialize, Serializer};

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

/// The result of [`Model::recipe`](crate::Model::recipe).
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

impl Found {
    /// Each recipe with its predictions, its chance and the ends of its windows.
    pub fn to_frame(&self) -> Frame {
        let mut frame = self.predictions.to_frame();
        frame.numbers("chance", self.outlooks.iter().map(|outlook| outlook.chance));
        for (at, factor) in self
            .predictions
            .factors
            .iter()
            .enumerate()
            .filter(|(_, factor)| factor.levels.is_none())
        {
            let windows = self
                .outlooks
                .iter()
                .map(|outlook| outlook.windows.iter().find(|window| window.factor == at));
            if windows.clone().any(|window| window.is_some()) {
                frame.numbers(
                    factor.quantity.qualified("from"),
                    windows
                        .clone()
                        .map(|window| window.and_then(|window| window.from).unwrap_or(f64::NAN)),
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
            let window = Value::from_iter(outlook.windows.iter().map(|window| {
                (
                    self.predictions.factors[window.factor]
                        .quantity
                        .name
                        .clone(),
                    json!(window),
                )
            }));
            let chances = Value::from_iter(
                self.goals
                    .iter()
                    .zip(&outlook.chances)
                    .filter(|(goal, _)| goal.sign().is_none())
                    .map(|(goal, &chance)| (goal.text.clone(), chance)),
            );
            self.predictions.point_with(
                row,
                json!({ "chance": outlook.chance, "chances": chances, "window": window }),
            )
        };
        json!({ "recipes": self.outlooks.iter().enumerate().map(recipe).collect_vec(), "in_the_way": self.in_the_way, "notes": self.notes }).serialize(to)
    }
}
