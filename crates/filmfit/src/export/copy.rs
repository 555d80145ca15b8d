//! Finds the network that stands for a model, and refuses a copy that is too far from it.

use super::Exported;
use super::recipes::{Purpose, RandomRecipes};
use super::training::train_copy;
use crate::dataset::{Recipes, Sample};
use crate::error::{message, require};
use crate::fit::Model;
use crate::message::Remedy;
use crate::model::{Forecaster, Learned, ScaledNetwork};
use crate::numbers::{quantile, range};
use crate::spec::Task;
use crate::{Progress, Result};
use itertools::Itertools;

/// How many recipes a finished copy is judged at.
pub(super) const FRESH_POINTS: usize = 5000;
/// A copy is refused if it differs by more than this share of the model's error.
const TOO_FAR: f64 = 0.5;
/// No network follows a jump exactly, so with two regimes only this share of the recipes must be that close.
const AWAY_FROM_JUMP: f64 = 0.95;
/// An error under this share of the response's range is not chased.
const LEAST_ERROR: f64 = 0.002;
/// The quantile that lies one standard deviation above the median.
const ONE_DEVIATION_UP: f64 = 0.8413;

/// One response's model itself, if that is a network or a constant, and else a copy.
pub(super) fn network(model: &Model, response: usize, progress: &dyn Progress) -> Result<Exported> {
    let network = match model.learned(response) {
        Learned::Network(network) => network.clone(),
        Learned::Constant { value, .. } => ScaledNetwork::constant(*value),
        Learned::Outcome(_) => {
            let name = model.findings()[response].quantity.bare();
            let fault = message!(
                Model,
                "{name} has labels, and only numbers can be exported; fit the other responses without it, or use "
            );
            return Err(fault.task(Task::Predict).into());
        }
        _ => return copy(model, response, progress),
    };
    Ok(exported(model, response, network))
}

fn copy(model: &Model, response: usize, progress: &dyn Progress) -> Result<Exported> {
    let sample = model
        .data()
        .sample(response)
        .without(&model.learned(response).suspects());
    let recipes = |purpose| RandomRecipes::new(model.data(), &sample, purpose);
    let original = model.forecaster(response)?;
    let error = error_to_judge_by(held_out_error(model, response), &original, &sample)?;

    let network = train_copy(&original, error, &mut recipes(Purpose::Training), progress)?;
    let mut copy = exported(model, response, network);
    let fresh = recipes(Purpose::Judging).take(FRESH_POINTS);
    copy.is_copy = true;
    let differences = differences(&copy, &original, &fresh);
    copy.largest_difference = differences.iter().copied().fold(0.0, f64::max);
    let has_jump = model.findings()[response].discoveries.regimes.is_some();
    let judged = if has_jump {
        quantile(&differences, AWAY_FROM_JUMP)
    } else {
        copy.largest_difference
    };
    require!(
        judged <= TOO_FAR * error,
        message!(
            Model,
            "the model of {} is not exported: its best copy differs from it by up to {}, \
         which matters beside its error of {}. Use ",
            copy.quantity.bare(),
            copy.amount(copy.largest_difference),
            copy.amount(error)
        )
        .task(Task::Predict)
        .then(", or fit ")
        .remedy(Remedy::set("model", "network"))
        .then(", which copies more easily")
    );
    Ok(copy)
}

/// A network, described as the model itself.
fn exported(model: &Model, response: usize, network: ScaledNetwork) -> Exported {
    let findings = &model.findings()[response];
    Exported {
        quantity: findings.quantity.clone(),
        is_copy: false,
        largest_difference: 0.0,
        held_out_error: held_out_error(model, response),
        bounds: findings.bounds,
        network,
    }
}

fn held_out_error(model: &Model, response: usize) -> Option<f64> {
    let validation = model.findings()[response].validation.as_ref()?;
    validation.of(model.settings().model)?.held_out.rmse
}

/// The held-out error. Without validation, the deviation of a new run stands in.
fn error_to_judge_by(held_out: Option<f64>, original: &Forecaster, sample: &Sample) -> Result<f64> {
    let error = held_out.unwrap_or_else(|| median_deviation(original, &sample.recipes));
    require!(
        !error.is_nan(),
        message!(
            Model,
            "a copy is judged by the model's held-out error; it needs a fit with "
        )
        .remedy(Remedy::set("validate", true))
    );
    let (low, high) = range(sample.y.iter().copied());
    Ok(error.max(LEAST_ERROR * (high - low)))
}

/// NaN for a model that has no intervals.
fn median_deviation(original: &Forecaster, recipes: &Recipes) -> f64 {
    let [upper, median] = original.quantiles(recipes, [ONE_DEVIATION_UP, 0.5]);
    let deviations = upper
        .iter()
        .zip(median)
        .map(|(upper, median)| upper - median);
    quantile(&deviations.collect_vec(), 0.5)
}

fn differences(copy: &Exported, original: &Forecaster, recipes: &Recipes) -> Vec<f64> {
    copy.predict(recipes)
        .iter()
        .zip(original.values(recipes))
        .map(|(copied, original)| (copied - original).abs())
        .collect()
}
