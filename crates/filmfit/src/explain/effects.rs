//! How much each factor moves a response.
//!
//! One factor is swept over its range while the others stay at measured recipes. The uncertainty
//! is the jackknife's, from the same sweep of each fold's model, so it serves every kind alike.

use crate::dataset::{Dataset, Factor, Recipes, Sample};
use crate::model::student;
use crate::numbers::{deviation, digits_apart, mean, range, rms, significant, spaced, varies};
use itertools::{Itertools, iproduct};
use serde::Serialize;
use statrs::distribution::ContinuousCDF;

/// The most measured recipes along which each factor is swept.
const BACKGROUNDS: usize = 16;
/// The settings of a number that was measured at many.
const SETTINGS: usize = 5;
/// The upper end of a 90 % interval.
const UPPER_QUANTILE: f64 = 0.95;
/// A change under this share of the largest is too small to mention.
const NEGLIGIBLE: f64 = 0.05;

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
        self.change.abs() > self.uncertainty
            && self.change.abs() > NEGLIGIBLE * largest.change.abs()
    }
}

/// The sweep of each factor that varies.
pub(crate) struct Sweeps {
    sweeps: Vec<Sweep>,
    /// Sweep after sweep, then setting after setting, then each background.
    pub recipes: Recipes,
}

/// One factor at each of its settings, in each background.
struct Sweep {
    factor: usize,
    settings: Vec<f64>,
    backgrounds: usize,
    /// The place of its first recipe among those of all sweeps.
    start: usize,
}

impl Sweeps {
    /// `apart` are runs, such as a control, that no fold tests; they take no part.
    pub fn new(data: &Dataset, sample: &Sample, apart: &[usize]) -> Self {
        let ordinary = (0..sample.len())
            .filter(|run| !apart.contains(run) && !data.is_control(sample.recipes.get(*run)))
            .sorted_by(|&a, &b| sample.y[a].total_cmp(&sample.y[b]));
        let ordinary = sample.subset(&ordinary.collect_vec());
        let backgrounds = backgrounds(&ordinary.recipes);

        let mut sweeps = Vec::new();
        let mut recipes = Vec::new();
        for (factor, ends) in ordinary.ranges().into_iter().enumerate() {
            if !varies(ends) {
                continue;
            }
            let sweep = Sweep {
                factor,
                settings: settings(&ordinary, factor, ends),
                backgrounds: backgrounds.len(),
                start: recipes.len(),
            };
            for (&setting, background) in iproduct!(&sweep.settings, &backgrounds) {
                let mut recipe = background.to_vec();
                recipe[factor] = setting;
                recipes.push(recipe);
            }
            sweeps.push(sweep);
        }
        Self {
            sweeps,
            recipes: Recipes::new(data.factors.len(), recipes),
        }
    }

    /// From the predictions of the recipes by the full model and by each fold's, largest first.
    pub fn effects(&self, data: &Dataset, full: &[f64], folds: &[&[f64]]) -> Vec<Effect> {
        // The jackknife needs two folds.
        if folds.len() < 2 {
            return Vec::new();
        }
        self.sweeps
            .iter()
            .map(|sweep| sweep.effect(&data.factors[sweep.factor], full, folds))
            .sorted_by(|a, b| b.swing.total_cmp(&a.swing))
            .collect()
    }
}

/// The middle recipe of each of some equal stretches. The recipes are in the order of their response.
fn backgrounds(recipes: &Recipes) -> Vec<&[f64]> {
    let count = recipes.len().min(BACKGROUNDS);
    let middle = |stretch: usize| recipes.get((2 * stretch + 1) * recipes.len() / (2 * count));
    (0..count).map(middle).collect()
}

/// The measured settings if they are labels or few, and otherwise even steps between the `ends`.
fn settings(sample: &Sample, factor: usize, ends: (f64, f64)) -> Vec<f64> {
    let column = sample.recipes.column(factor);
    let measured = column.sorted_by(f64::total_cmp).dedup().collect_vec();
    if sample.categorical[factor] || measured.len() <= SETTINGS + 1 {
        measured
    } else {
        spaced(ends, SETTINGS).collect()
    }
}

/// Two settings of a sweep, by their places.
struct Step {
    from: usize,
    to: usize,
}

impl Sweep {
    fn effect(&self, factor: &Factor, full: &[f64], folds: &[&[f64]]) -> Effect {
        let Step { from, to } = self.largest_step(factor, full);
        let change =
            |predicted: &[f64]| self.average(predicted, to) - self.average(predicted, from);
        let digits = digits_apart((self.settings[from], self.settings[to]));
        let show = |place: usize| match factor.levels {
            Some(_) => factor.show(self.settings[place]),
            None => significant(self.settings[place], digits),
        };
        Effect {
            factor: factor.quantity.name.clone(),
            from: show(from),
            to: show(to),
            change: change(full),
            uncertainty: jackknife(&folds.iter().map(|fold| change(fold)).collect_vec()),
            swing: self.swing(full),
        }
    }

    /// Between the least and greatest response: upwards in a number, or in the response for a label.
    fn largest_step(&self, factor: &Factor, predicted: &[f64]) -> Step {
        let response = |setting: usize| self.average(predicted, setting);
        let (least, most) = (0..self.settings.len())
            .minmax_by(|&a, &b| response(a).total_cmp(&response(b)))
            .into_option()
            .unwrap_or_default();
        match factor.levels {
            Some(_) => Step {
                from: least,
                to: most,
            },
            None => Step {
                from: least.min(most),
                to: least.max(most),
            },
        }
    }

    /// The root mean square, over the backgrounds, of the response's range along the sweep.
    fn swing(&self, predicted: &[f64]) -> f64 {
        let span = |background: usize| {
            let settings = 0..self.settings.len();
            let (low, high) =
                range(settings.map(|setting| self.at(predicted, setting)[background]));
            high - low
        };
        rms((0..self.backgrounds).map(span))
    }

    fn average(&self, predicted: &[f64], setting: usize) -> f64 {
        mean(self.at(predicted, setting))
    }

    /// One setting's prediction in each background, from the predictions of all sweeps.
    fn at<'a>(&self, predicted: &'a [f64], setting: usize) -> &'a [f64] {
        &predicted[self.start + setting * self.backgrounds..][..self.backgrounds]
    }
}

/// Half the width of the 90 % interval, from each of k folds' estimate: t √((k − 1) / k · Σ (xᵢ − x̄)²).
fn jackknife(estimates: &[f64]) -> f64 {
    let freedom = estimates.len() - 1;
    deviation(estimates) * (freedom as f64).sqrt() * student(freedom).inverse_cdf(UPPER_QUANTILE)
}
