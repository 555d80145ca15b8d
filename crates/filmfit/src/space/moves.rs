//! From one recipe to those near it.

use super::Space;
use crate::spec::Relation;
use itertools::Itertools;

/// A number moves by one step, and by these shares of its range.
const STRIDES: [f64; 4] = [0.0, 0.01, 0.04, 0.15];

impl Space {
    /// The allowed recipes one move away: another label, or a number moved by a stride.
    pub fn neighbours(&self, recipe: &[f64]) -> Vec<Vec<f64>> {
        let mut neighbours = Vec::new();
        for factor in 0..self.dials.len() {
            for index in self.nearby_settings(factor, recipe[factor]) {
                neighbours.extend(self.moved(recipe, factor, index));
            }
        }
        neighbours
    }

    fn nearby_settings(&self, factor: usize, value: f64) -> Vec<usize> {
        let here = self.dials[factor].index(value);
        let last = self.dials[factor].count() - 1;
        let both_ways = |share: f64| {
            let stride = ((share * last as f64) as usize).max(1);
            [here.saturating_sub(stride), (here + stride).min(last)]
        };
        let mut indices = if self.categorical[factor] {
            (0..=last).collect_vec()
        } else {
            STRIDES.into_iter().flat_map(both_ways).unique().collect()
        };
        indices.retain(|&index| index != here);
        indices
    }

    /// The allowed recipes with one factor at another setting: alone, or with one other making up a constraint that it broke.
    pub(super) fn moved(&self, recipe: &[f64], factor: usize, index: usize) -> Vec<Vec<f64>> {
        // A factor that did not apply may do so after the move, and then starts in the middle.
        let settings = recipe.iter().zip(&self.dials);
        let mut moved = settings
            .map(|(&value, dial)| if value.is_nan() { dial.at(0.5) } else { value })
            .collect_vec();
        moved[factor] = self.dials[factor].value(index);
        let Some(broken) = self.broken_by(&moved) else {
            return self.allowed([moved]);
        };
        let others = broken.terms.iter().filter(|term| term.factor != factor);
        self.allowed(others.map(|term| {
            let mut recipe = moved.clone();
            recipe[term.factor] = self.dials[term.factor].nearest(broken.made_up_by(term, &moved));
            recipe
        }))
    }

    /// The recipe with one factor at `value`, and the rest of its mixture scaled to keep the sum.
    pub fn varied(&self, recipe: &[f64], factor: usize, value: f64) -> Vec<f64> {
        let mut varied = recipe.to_vec();
        varied[factor] = value;
        for sum in &self.constraints {
            if sum.relation != Relation::Equal || !sum.has(factor) {
                continue;
            }
            let terms = sum.terms.iter();
            let others =
                terms.filter(|term| term.factor != factor && self.dials[term.factor].count() > 1);
            let rest: f64 = others
                .clone()
                .map(|term| term.weight * recipe[term.factor])
                .sum();
            let share = sum.excess(&varied) / rest;
            if share <= 1.0 && share.is_finite() {
                others.for_each(|term| varied[term.factor] *= 1.0 - share);
            }
        }
        varied
    }
}
