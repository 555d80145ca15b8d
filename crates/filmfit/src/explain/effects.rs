//! How much each factor moves a response.
//!
//! One factor is swept over its range while the others stay at measured recipes. The uncertainty
//! is the jackknife's, from the same sweep of each fold's model, so it serves every kind alike.

use crate::dataset::{Dataset, Recipes, Sample};
use crate::model::student;
use crate::numbers::{deviation, digits_apart, mean, range, rms, significant, spaced, varies};
use itertools::Itertools;
use serde::Serialize;
use statrs::distribution::ContinuousCDF;

/// Measured recipes along which each factor is swept, and the settings of a number.
const BACKGROUNDS: usize = 16;
const SETTINGS: usize = 5;

/// What one factor does to a response, averaged over measured recipes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Effect {
    /// The factor's name.
    pub factor: String,
    /// One of the two settings between which the response changes most: the lower number, or the label of the lower response.
    pub from: String,
    /// The other.
    pub to: String,
    /// The response at `to` less that at `from`.
    pub change: f64,
    /// Half the width of the 90 % interval of `change`.
    pub uncertainty: f64,
    /// The typical range of the response along this factor, interactions included. Effects are sorted by it.
    pub swing: f64,
}

impl Effect {
    /// Whether the change is larger than its uncertainty, and at least a twentieth of `largest`.
    pub fn is_clear(&self, largest: &Self) -> bool {
        self.change.abs() > self.uncertainty && self.change.abs() > 0.05 * largest.change.abs()
    }
}

/// The recipes of every sweep: factor after factor, then setting after setting, then each background.
pub(crate) struct Sweeps {
    settings: Vec<(usize, Vec<f64>)>,
    backgrounds: usize,
    pub recipes: Recipes,
}

impl Sweeps {
    /// `apart` are runs, such as a control, that no fold tests; they take no part.
    pub fn new(data: &Dataset, sample: &Sample, apart: &[usize]) -> Self {
        let ordinary = (0..sample.len())
            .filter(|run| !apart.contains(run) && !data.is_control(sample.recipes.get(*run)));
        let sample = sample.subset(
            &ordinary
                .sorted_by(|&a, &b| sample.y[a].total_cmp(&sample.y[b]))
                .collect_vec(),
        );
        let backgrounds = sample.len().min(BACKGROUNDS);
        let sweep = |(factor, ends): (usize, (f64, f64))| {
            let measured = sample
                .recipes
                .column(factor)
                .sorted_by(f64::total_cmp)
                .dedup()
                .collect_vec();
            (
                factor,
                if sample.categorical[factor] || measured.len() <= SETTINGS + 1 {
                    measured
                } else {
                    spaced(ends, SETTINGS).collect()
                },
            )
        };
        let settings = sample
            .ranges()
            .into_iter()
            .enumerate()
            .filter(|(_, ends)| varies(*ends))
            .map(sweep)
            .collect_vec();
        let moved = settings.iter().flat_map(|(factor, values)| {
            values
                .iter()
                .cartesian_product(0..backgrounds)
                .map(|(&value, place)| {
                    let mut recipe = sample
                        .recipes
                        .get((2 * place + 1) * sample.len() / (2 * backgrounds))
                        .to_vec();
                    recipe[*factor] = value;
                    recipe
                })
        });
        Self {
            recipes: Recipes::new(data.factors.len(), moved),
            settings,
            backgrounds,
        }
    }

    /// From the predictions of the recipes by the full model and by each fold's, largest first.
    pub fn effects(&self, data: &Dataset, full: &[f64], folds: &[&[f64]]) -> Vec<Effect> {
        let mut start = 0;
        let effect = |(factor, values): &(usize, Vec<f64>)| {
            let (first, factor) = (start, &data.factors[*factor]);
            start += values.len() * self.backgrounds;
            let average = |all: &[f64], setting: usize| {
                mean(&all[first + setting * self.backgrounds..][..self.backgrounds])
            };
            let (least, most) = (0..values.len())
                .minmax_by(|&a, &b| average(full, a).total_cmp(&average(full, b)))
                .into_option()
                .unwrap_or_default();
            let (from, to) = if factor.levels.is_some() {
                (least, most)
            } else {
                (least.min(most), least.max(most))
            };
            let changes = folds
                .iter()
                .map(|fold| average(fold, to) - average(fold, from))
                .collect_vec();
            let freedom = folds.len() - 1;
            let along = |place: usize| {
                range(
                    full[first + place..start]
                        .iter()
                        .step_by(self.backgrounds)
                        .copied(),
                )
            };
            let show = |place: usize| match factor.levels {
                Some(_) => factor.show(values[place]),
                None => significant(values[place], digits_apart((values[from], values[to]))),
            };
            Effect {
                factor: factor.quantity.name.clone(),
                from: show(from),
                to: show(to),
                change: average(full, to) - average(full, from),
                uncertainty: deviation(&changes)
                    * (freedom as f64).sqrt()
                    * student(freedom).inverse_cdf(0.95),
                swing: rms((0..self.backgrounds)
                    .map(along)
                    .map(|(low, high)| high - low)),
            }
        };
        self.settings
            .iter()
            .filter(|_| folds.len() > 1)
            .map(effect)
            .sorted_by(|a, b| b.swing.total_cmp(&a.swing))
            .collect()
    }
}
