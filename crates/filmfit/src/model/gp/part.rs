//! One Gaussian process on some of a sample's runs: its draws of the hyperparameters, and their posteriors.

use super::axes::{self, Axis};
use super::prior::{Constants, Prior};
use super::reading::{Role, View, is_transformable};
use super::schedule::{self, Effort};
use super::training::Replicated;
use crate::dataset::{Recipes, Sample, Side};
use crate::error::{input, message, require};
use crate::message::Remedy;
use crate::numbers::{mean, range};
use crate::{Error, Progress, Result};
use filmfit_lanes::process::{Component, Draw, Family, LeaveOneOut, Posterior};
use itertools::Itertools;
use rayon::prelude::*;

/// A model file with more draws than this is damaged.
const MOST_DRAWS: usize = 64;
/// Residuals are averaged over this many draws, or over one for more entries than this.
const DRAWS_FOR_RESIDUALS: usize = 6;
const MANY_ENTRIES: usize = 500;

/// What every fit to one sample has in common.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    /// The factors are scaled over these.
    pub ranges: &'a [(f64, f64)],
    pub seed: u64,
    pub effort: Effort,
    pub progress: &'a dyn Progress,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub axes: Vec<Axis>,
    pub draws: Vec<Draw>,
    /// The runs that it does not learn from, by their places in the sample.
    pub unseen: Vec<usize>,
}

/// The scaling that a view calls for, and its runs.
pub(super) struct Training {
    pub axes: Vec<Axis>,
    pub replicated: Replicated,
    roles: Vec<Role>,
    is_transformable: bool,
}

impl Training {
    pub fn new(view: &View, unseen: &[usize], ranges: &[(f64, f64)]) -> Self {
        let seen = view.sample.without(unseen);
        let axes = axes::learn(&seen, &view.ranges(ranges));
        let has_scale = view.keeps_zero && seen.sides.contains(&Side::Exact);
        Self {
            replicated: Replicated::new(&axes, view, unseen),
            roles: axes.iter().map(|axis| view.roles[axis.factor]).collect(),
            axes,
            is_transformable: has_scale && is_transformable(range(seen.y)),
        }
    }

    pub fn prior(&self, constants: Constants, family: Family) -> Prior {
        let runs = self.replicated.all_runs();
        Prior::new(constants, family, &runs, &self.roles, self.is_transformable)
    }
}

impl Part {
    pub(super) fn fit(view: &View, unseen: Vec<usize>, job: Job) -> Result<Self> {
        let training = Training::new(view, &unseen, job.ranges);
        let draws = schedule::draws(&training, job);
        if job.progress.cancelled() {
            return Err(Error::Cancelled);
        }
        require!(
            !draws.is_empty(),
            message!(
                Model,
                "no draw of the Gaussian process fits these runs; try "
            )
            .remedy(Remedy::set("model", "network"))
        );
        Ok(Self {
            axes: training.axes,
            draws,
            unseen,
        })
    }

    /// Conditions every draw on its runs, and on `planned` ones.
    pub(super) fn condition(&self, view: &View, planned: Option<&Recipes>) -> Result<Posteriors> {
        let runs = Replicated::new(&self.axes, view, &self.unseen).all_runs();
        let mut conditioned = Posteriors {
            axes: self.axes.clone(),
            next: view.next.clone(),
            group_variances: self.variances_of(Role::Group, view),
            each: Vec::new(),
        };
        let mut planned = planned.map_or(Vec::new(), |recipes| conditioned.encode(recipes));
        if let Some(axis) = self.axis_of(Role::Group, view) {
            // A planned run shares its group's error with no other run.
            for (run, recipe) in planned.chunks_mut(self.axes.len()).enumerate() {
                recipe[axis] -= (1 + run) as f64;
            }
        }
        let each = self.draws.par_iter();
        let each = each.map(|draw| Posterior::new(draw, &runs, &planned));
        conditioned.each = each.collect::<Option<_>>().ok_or_else(cannot_be_factored)?;
        Ok(conditioned)
    }

    fn axis_of(&self, role: Role, view: &View) -> Option<usize> {
        let mut axes = self.axes.iter();
        axes.position(|axis| view.roles[axis.factor] == role)
    }

    /// For each draw, the variance of that column's trend; 0 without the column.
    fn variances_of(&self, role: Role, view: &View) -> Vec<f64> {
        let axis = self.axis_of(role, view);
        let variance = |draw: &Draw| axis.map_or(0.0, |axis| draw.factors[axis].trend);
        self.draws.iter().map(variance).collect()
    }

    /// For each draw, the share of a new run's scatter that it has in common with its group.
    pub(super) fn group_shares(&self, view: &View) -> Vec<f64> {
        let variances = self.variances_of(Role::Group, view).into_iter();
        let share = |(between, draw): (f64, &Draw)| between / (between + draw.noise.variance);
        variances.zip(&self.draws).map(share).collect()
    }

    /// How each run is predicted from the others, by a few of the draws.
    pub(super) fn check(&self, view: &View) -> Result<Check> {
        let replicated = Replicated::new(&self.axes, view, &self.unseen);
        let runs = replicated.all_runs();
        let count = if runs.recipes() <= MANY_ENTRIES {
            DRAWS_FOR_RESIDUALS
        } else {
            1
        };
        let draws = self.draws.iter().step_by(self.draws.len().div_ceil(count));
        let trial = |draw| Some(Posterior::new(draw, &runs, &[])?.leave_one_out(&runs));
        let trials: Option<Vec<LeaveOneOut>> = draws.map(trial).collect();
        let trials = trials.ok_or_else(cannot_be_factored)?;
        let average = |of: &dyn Fn(&LeaveOneOut) -> f64| mean(&trials.iter().map(of).collect_vec());
        let residual = |(at, run)| (run, average(&|trial| trial.residuals[at]));
        Ok(Check {
            residuals: replicated
                .exact_places()
                .into_iter()
                .enumerate()
                .map(residual)
                .collect(),
            log_density: average(&|trial| trial.log_density),
            error_ratio: average(&|trial| trial.error_ratio),
            recipes: trials[0].recipes,
        })
    }

    /// Whether a part from a file has what the view's `sample` calls for.
    pub(super) fn is_valid(&self, sample: &Sample) -> bool {
        let is_axis =
            |axis: &Axis| sample.categorical.get(axis.factor) == Some(&axis.is_category());
        let is_draw = |draw: &Draw| {
            draw.noise.variance >= 0.0
                && (0.0..=1.0).contains(&draw.transform.power)
                && (0.0..=1.0).contains(&draw.transform.shift)
                && draw.factors.len() == self.axes.len()
        };
        !self.axes.is_empty()
            && self.axes.iter().all(is_axis)
            && (1..=MOST_DRAWS).contains(&self.draws.len())
            && self.draws.iter().all(is_draw)
    }
}

fn cannot_be_factored() -> Error {
    input!(Model, "the model's covariance cannot be factored")
}

/// What leaving out each run in turn shows. The hyperparameters have seen every run, which flatters it.
pub(super) struct Check {
    /// Each measured run's place in the sample, and its error in deviations.
    pub residuals: Vec<(usize, f64)>,
    /// The sum over the runs of the logarithm of their predicted density.
    pub log_density: f64,
    /// The squared error of the recipes, over that of their mean.
    pub error_ratio: f64,
    pub recipes: usize,
}

/// A part that is ready to predict.
#[derive(Clone, Debug)]
pub(super) struct Posteriors {
    axes: Vec<Axis>,
    /// What follows the factors in the recipe of a new run.
    next: Vec<f64>,
    /// For each draw, the variance of a group's error.
    pub group_variances: Vec<f64>,
    pub each: Vec<Posterior>,
}

impl Posteriors {
    /// The recipes on the axes, as new runs of a new group.
    pub fn encode(&self, recipes: &Recipes) -> Vec<f64> {
        axes::encode(&self.axes, recipes, &self.next)
    }

    /// Each draw's distribution of a new run. Its group's error counts as noise.
    pub fn components(&self, recipes: &Recipes) -> Vec<Component> {
        let mut components = self.at(&self.encode(recipes));
        for (component, &between) in components.iter_mut().zip(&self.group_variances) {
            component.noise += between;
            for variance in &mut component.variance {
                *variance = (*variance - between).max(0.0);
            }
        }
        components
    }

    /// The same for recipes that end with their own group and time.
    pub fn components_in_place(&self, recipes: &Recipes) -> Vec<Component> {
        self.at(&axes::encode(&self.axes, recipes, &[]))
    }

    fn at(&self, x: &[f64]) -> Vec<Component> {
        let component = |posterior: &Posterior| {
            let mut component = posterior.predict(x);
            component.weight.fill(1.0 / self.each.len() as f64);
            component
        };
        self.each.iter().map(component).collect()
    }
}
