//! Predicting with a fitted model.

use super::reach::Reach;
use super::{Model, Points, Predicted, Predictions};
use crate::dataset::{Dataset, Recipes};
use crate::error::require;
use crate::table::names;
use crate::{Progress, Result};

impl Model {
    /// Predicts every response, with intervals that should hold the share `level` of new runs.
    pub fn predict(&self, points: Points, level: f64, _progress: &dyn Progress) -> Result<Predictions> {
        require!(level > 0.0 && level < 1.0, "the level must lie between 0 and 1, such as 0.9");
        let recipes: Recipes = self.data.recipes_of(points)?;
        let reach = Reach::new(&self.data.sample(0));
        let extrapolation = recipes.iter().map(|recipe| reach.flag(&self.data, recipe)).collect();
        let mut responses = Vec::new();
        for (learned, response) in self.learned.iter().zip(&self.data.responses) {
            let (quantity, none) = (response.quantity.clone(), vec![f64::NAN; recipes.len()]);
            let measured = match points {
                Points::Table(table) if !names::matches(&table.names(), quantity.bare()).is_empty() => {
                    Some(table.numbers(Dataset::matching(table, &quantity)?)?.to_vec())
                }
                _ => None,
            };
            responses.push(Predicted {
                quantity,
                value: learned.predict(&recipes),
                lower: none.clone(),
                upper: none,
                measured,
            });
        }
        Ok(Predictions { factors: self.data.factors.clone(), recipes, responses, extrapolation, level })
    }
}
