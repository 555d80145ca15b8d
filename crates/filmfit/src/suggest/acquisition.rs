//! How much a run is worth doing, as a logarithm.

use super::goals::{Aim, Goal};
use super::space::Space;
use crate::Result;
use crate::dataset::Recipes;
use crate::fit::Model;
use crate::model::Forecaster;
use crate::numbers::range;
use itertools::Itertools;
use std::sync::Arc;

/// Allowed recipes against which a run's centrality is judged.
const LANDMARKS: usize = 200;
/// A model of a few runs is trusted little. This doubt is 1 up to five runs, and falls by e for every twelve more.
const DOUBT_FADES: f64 = 12.0;
/// At full doubt: the power of centrality, the widening of the model's spread, and the least
/// improvement that counts, in deviations of the response.
const CENTRALITY: f64 = 4.0;
const WIDENING: f64 = 1.2;
const MARGIN: f64 = 0.3;
/// Squared distances for each factor: over which recipes are about a run, and within which it is crowded.
const ABOUT: f64 = 0.08;
const CROWDED: f64 = 0.01;

pub(super) struct Acquisition<'a> {
    space: &'a Space,
    goals: &'a [Goal],
    /// Each goal's model, narrowed by the planned runs.
    models: Vec<Arc<Forecaster>>,
    /// For a maximum or minimum, the value to beat.
    targets: Vec<Option<f64>>,
    /// Planned and failed runs, from which the next keeps its distance.
    avoided: Vec<&'a [f64]>,
    doubt: f64,
    /// With several maxima or minima, each one's share in this run's direction.
    pub shares: Vec<f64>,
}

impl<'a> Acquisition<'a> {
    pub fn new(
        model: &'a Model,
        space: &'a Space,
        goals: &'a [Goal],
        planned: &'a [Vec<f64>],
    ) -> Result<Self> {
        let data = model.data();
        let planned_recipes = space.recipes(planned);
        let models: Vec<Arc<Forecaster>> = goals
            .iter()
            .map(|goal| model.narrowed(goal.response, &planned_recipes))
            .try_collect()?;
        let measured = data
            .recipes
            .iter()
            .enumerate()
            .filter(|(run, _)| data.is_measured(*run))
            .map(|(_, recipe)| recipe);
        let known = space.recipes(measured.chain(planned.iter().map(Vec::as_slice)));
        let values = models
            .iter()
            .map(|model| model.values(&known))
            .collect_vec();
        let extremes = goals
            .iter()
            .positions(|goal| goal.sign().is_some())
            .collect_vec();
        // A low-discrepancy sequence of directions, so that successive runs spread along the trade-off.
        let share = |place: usize| {
            0.1 + f64::from(
                sobol_burley::sample((known.len() % 65_536) as u32, place as u32 / 2, 0)
                    - (place % 2) as f32,
            )
            .abs()
        };
        let shares = (0..extremes.len()).map(share).collect_vec();

        // Each extreme runs from 0 at its worst known value to 1 at its best. The target lies along
        // the direction, as far out as a known recipe that keeps the limits reaches in all of them.
        let scale = |at: usize| {
            let (low, high) = range(values[at].iter().copied());
            if goals[at].aim == Aim::Max {
                (low, high - low)
            } else {
                (high, low - high)
            }
        };
        let scales = extremes.iter().map(|&at| scale(at)).collect_vec();
        let keeps_limits = |&run: &usize| {
            goals.iter().zip(&values).all(
                |(goal, values)| !matches!(goal.aim, Aim::Within(bounds) if bounds.hold(values[run]) != values[run]),
            )
        };
        let reach = |run: usize| {
            itertools::izip!(&extremes, &scales, &shares)
                .map(|(&at, (worst, span), share)| (values[at][run] - worst) / span / share)
                .fold(f64::MAX, f64::min)
        };
        let furthest = (0..known.len())
            .filter(keeps_limits)
            .map(reach)
            .fold(0.0, f64::max);
        let mut targets = vec![None; goals.len()];
        for (&at, (worst, span), share) in itertools::izip!(&extremes, &scales, &shares) {
            targets[at] = Some(worst + span * (furthest * share).min(1.0));
        }
        let avoided = planned
            .iter()
            .map(Vec::as_slice)
            .chain(data.failed.iter().map(|&run| data.recipes.get(run)))
            .collect();
        let doubt = (-(known.len().saturating_sub(5) as f64) / DOUBT_FADES).exp();
        Ok(Self {
            space,
            goals,
            models,
            targets,
            avoided,
            doubt,
            shares,
        })
    }

    /// The expected improvement past each target, times the chance of keeping each limit, times the run's standing.
    pub fn score(&self, recipes: &Recipes) -> Vec<f64> {
        let mut scores = self.standing(recipes);
        for (goal, model, target) in itertools::izip!(self.goals, &self.models, &self.targets) {
            let parts = match goal.sign().zip(*target) {
                Some((sign, target)) => model.forecast(recipes).log_improvement(
                    target,
                    sign,
                    MARGIN * self.doubt,
                    1.0 + WIDENING * self.doubt,
                ),
                None => goal
                    .chance(model, recipes)
                    .into_iter()
                    .map(|chance| chance.max(f64::MIN_POSITIVE).ln())
                    .collect(),
            };
            scores
                .iter_mut()
                .zip(parts)
                .for_each(|(score, part)| *score += part);
        }
        scores
    }

    /// What speaks for a run before any model. A model that knows little is least sure in the corners
    /// and would go there, so early runs are drawn to where they have many allowed recipes about
    /// them. And a run keeps away from those that are planned or have failed.
    fn standing(&self, recipes: &Recipes) -> Vec<f64> {
        let (space, dimensions) = (self.space, self.space.dimensions());
        let landmarks = space
            .pool
            .iter()
            .step_by(space.pool.len().div_ceil(LANDMARKS).max(1));
        let (about, crowded) = (ABOUT * dimensions, CROWDED * dimensions);
        let of = |recipe: &[f64]| {
            let centrality = landmarks
                .clone()
                .map(|other| (-space.squared_distance(recipe, other) / about).exp())
                .sum::<f64>();
            let room = self.avoided.iter().map(|other| {
                (1.0 - (-space.squared_distance(recipe, other) / crowded).exp() + 1e-9).ln()
            });
            CENTRALITY * self.doubt * (centrality + 1e-9).ln() + room.sum::<f64>()
        };
        recipes.iter().map(of).collect()
    }
}

/// With no goal: the open recipe whose run would most lower the models' variance over the space.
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
    let open = open
        .iter()
        .step_by(open.len().div_ceil(2 * LANDMARKS).max(1))
        .copied()
        .collect_vec();
    let mut falls = vec![0.0; open.len()];
    for response in (0..model.data().responses.len()).filter(|_| !open.is_empty()) {
        let parts = model
            .narrowed(response, &space.recipes(planned))?
            .fall_in_variance(&space.recipes(&open));
        falls
            .iter_mut()
            .zip(parts)
            .for_each(|(fall, part)| *fall += part);
    }
    Ok(falls
        .into_iter()
        .position_max_by(f64::total_cmp)
        .map(|at| open[at].clone()))
}
