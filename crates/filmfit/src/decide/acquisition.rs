//! How much a run is worth doing.

use super::objective::Objective;
use super::targets::{Target, targets};
use crate::Result;
use crate::dataset::Recipes;
use crate::fit::{JointForecast, Limits, Model};
use crate::model::Improvement;
use crate::space::Space;
use itertools::{Itertools, izip};

/// Allowed recipes against which a run's centrality is judged.
const LANDMARKS: usize = 200;
/// Open recipes among which the most informative is sought.
const INFORMATIVE_CHOICES: usize = 400;
/// A model of a few runs is trusted little. This doubt is 1 up to `DOUBTED_RUNS`, and then
/// exp(−(runs − `DOUBTED_RUNS`) / `DOUBT_FADES`).
const DOUBTED_RUNS: usize = 5;
const DOUBT_FADES: f64 = 12.0;
/// At full doubt: the power of centrality, the widening of the model's spread, and the least
/// improvement that counts, in deviations of the response.
const CENTRALITY: f64 = 4.0;
const WIDENING: f64 = 1.2;
const MARGIN: f64 = 0.3;
/// Squared distances for each factor: over which recipes are about a run, and within which it is crowded.
const ABOUT: f64 = 0.08;
const CROWDED: f64 = 0.01;
/// The power of the chance that a run works. The model knows least where runs fail, so at 1 its promise
/// there would outweigh the risk. Chosen on the cliff of `benchmarks/loop.py`, with seeds 100 to 159.
const CAUTION: f64 = 2.5;
/// Keeps a logarithm finite.
const FLOOR: f64 = 1e-9;

pub(super) struct Acquisition<'a> {
    space: &'a Space,
    /// As it will be after the planned runs.
    forecast: JointForecast<'a>,
    limits: Vec<Limits>,
    targets: Vec<Target<'a>>,
    /// Planned and failed runs, from which the next keeps its distance.
    avoided: Vec<&'a [f64]>,
    doubt: f64,
    dimensions: f64,
}

impl<'a> Acquisition<'a> {
    pub fn new(
        model: &'a Model,
        space: &'a Space,
        objectives: &'a [Objective],
        planned: &'a [Vec<f64>],
    ) -> Result<Self> {
        let data = model.data();
        let responses = objectives.iter().map(|objective| objective.response);
        let forecast = model.forecast_after(responses, &space.recipes(planned))?;
        let planned = planned.iter().map(Vec::as_slice);
        let measured = (0..data.rows.len()).filter(|&run| data.is_measured(run));
        let measured = measured.map(|run| data.recipes.get(run));
        let known = space.recipes(measured.chain(planned.clone()));
        let failed = data.failed.iter().map(|&run| data.recipes.get(run));
        Ok(Self {
            space,
            limits: objectives.iter().filter_map(Objective::limits).collect(),
            targets: targets(&forecast, objectives, &known)?,
            forecast,
            dimensions: space.dimensions() as f64,
            avoided: planned.chain(failed).collect(),
            doubt: (-(known.len().saturating_sub(DOUBTED_RUNS) as f64) / DOUBT_FADES).exp(),
        })
    }

    /// Of several maxima and minima, the one that this run leans to.
    pub fn leaning(&self) -> Option<&'a Objective> {
        let targets = self.targets.iter();
        let most = targets.max_by(|a, b| a.share.total_cmp(&b.share));
        most.map(|target| target.objective)
    }

    /// The logarithm of: the run's standing × the expected improvement past each target × the chance of keeping the limits.
    pub fn score(&self, recipes: &Recipes) -> Result<Vec<f64>> {
        let improvement = |target: &Target| Improvement {
            response: target.objective.response,
            target: target.value,
            direction: target.direction,
            margin: MARGIN * self.doubt,
            widening: 1.0 + WIDENING * self.doubt,
        };
        let improvements = self.targets.iter().map(improvement).collect_vec();
        let gains = self.forecast.log_improvement(&improvements, recipes)?;
        let chances = self.forecast.log_chance(&self.limits, recipes, CAUTION)?;
        let scores = izip!(recipes.iter(), gains, chances);
        Ok(scores
            .map(|(recipe, gain, chance)| self.standing(recipe) + gain + chance)
            .collect())
    }

    /// What speaks for a run before any model, as a logarithm. A model that knows little is least sure
    /// in the corners and would go there, so early runs are drawn to where they have many allowed
    /// recipes about them. And a run keeps away from those that are planned or have failed.
    fn standing(&self, recipe: &[f64]) -> f64 {
        let closeness = |other: &[f64], reach: f64| {
            (-self.space.squared_distance(recipe, other) / (reach * self.dimensions)).exp()
        };
        let landmarks = evenly(&self.space.pool, LANDMARKS);
        let centrality: f64 = landmarks.map(|other| closeness(other, ABOUT)).sum();
        let room = |other: &&[f64]| (1.0 - closeness(other, CROWDED) + FLOOR).ln();
        CENTRALITY * self.doubt * (centrality + FLOOR).ln()
            + self.avoided.iter().map(room).sum::<f64>()
    }
}

/// At most `most` of the items, evenly spaced.
fn evenly<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}

/// With no goal: the open recipe whose run would most lower the variance of the Gaussian processes over the space.
pub(super) fn most_informative(
    model: &Model,
    space: &Space,
    planned: &[Vec<f64>],
    is_open: &dyn Fn(&[f64]) -> bool,
) -> Result<Option<Vec<f64>>> {
    let open = space
        .pool
        .iter()
        .filter(|recipe| is_open(recipe))
        .collect_vec();
    if open.is_empty() {
        return Ok(None);
    }
    let choices = space.recipes(evenly(&open, INFORMATIVE_CHOICES));
    let falls = JointForecast::fall_in_variance(model, &space.recipes(planned), &choices)?;
    let most = falls.into_iter().position_max_by(f64::total_cmp);
    Ok(most.map(|at| choices.get(at).to_vec()))
}
