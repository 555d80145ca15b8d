//! Damage that leaves a model file well-formed JSON.

use super::Damage;
use super::v1::data::{Control, Factor};
use super::v2::{Data, Response};
use crate::fit::Model;
use crate::limits;
use itertools::Itertools;
use serde_json::Value;

/// For a number in the user's units: far beyond what a table may hold, and its square is still finite.
const LARGEST_AMOUNT: f64 = 1e150;
/// For a weight or hyperparameter, which acts on values that are scaled to about 1.
const LARGEST_WEIGHT: f64 = 1e50;

/// Refuses a number that no fit can have given, and with which the arithmetic would overflow.
pub(super) fn check_numbers(file: &Value) -> Result<(), Damage> {
    for (name, part) in file.as_object().into_iter().flatten() {
        let largest = match name.as_str() {
            "learned" | "failure" => LARGEST_WEIGHT,
            _ => LARGEST_AMOUNT,
        };
        check_field(name, part, largest)?;
    }
    Ok(())
}

/// `largest` holds for all that is inside the field, unless a name has a rule of its own.
fn check_field(name: &str, value: &Value, largest: f64) -> Result<(), Damage> {
    let largest = match name {
        // Bounds are the user's to choose, and a score has no lower end.
        "bounds" | "limits" | "r2" => return Ok(()),
        "floor" | "top" => return Ok(()),
        "expected" | "centre" | "half" | "value" | "rmse" => LARGEST_AMOUNT,
        // Degrees of freedom, for which the search for a quantile must end.
        "recipes" | "held_out_recipes" if value.is_number() => limits::RUNS as f64,
        _ => largest,
    };
    match value {
        Value::Object(fields) => fields
            .iter()
            .try_for_each(|(name, field)| check_field(name, field, largest)),
        Value::Array(items) => items
            .iter()
            .try_for_each(|item| check_field(name, item, largest)),
        _ => match value.as_f64() {
            Some(number) if is_absurd(name, number, largest) => {
                Err(format!("no fit gives the number {number:e} in \"{name}\"").into())
            }
            _ => Ok(()),
        },
    }
}

fn is_absurd(name: &str, number: f64, largest: f64) -> bool {
    // Values are divided by a scale's half.
    let is_tiny_divisor = name == "half" && number != 0.0 && number < 1.0 / largest;
    number.abs() > largest || is_tiny_divisor
}

/// Refuses runs, factors and responses that cannot belong together.
pub(super) fn check_data(data: &Data) -> Result<(), Damage> {
    let runs = data.rows.len();
    if !(1..=limits::FACTORS).contains(&data.factors.len()) || runs > limits::RUNS {
        return Err("it has no factors, or more factors or runs than the limits".into());
    }
    if !has_valid_recipes(data) || data.failed.iter().any(|&run| run >= runs) {
        return Err("its recipes do not match its factors and runs".into());
    }
    let is_whole = |response| is_valid_response(response, runs);
    if data.responses.is_empty() || !data.responses.iter().all(is_whole) {
        return Err("a response does not have one value for each run".into());
    }
    let is_known = |control| is_valid_control(control, &data.factors);
    let has_valid_groups = data.groupings.iter().all(|it| it.codes.len() == runs)
        && data.order.iter().all(|order| order.times.len() == runs);
    if !data.controls.iter().all(is_known) || !has_valid_groups {
        return Err("its controls or groups do not match its runs".into());
    }
    Ok(())
}

fn has_valid_recipes(data: &Data) -> bool {
    let width = data.factors.len();
    let mut settings = data.recipes.values.iter().zip(data.factors.iter().cycle());
    data.recipes.width == width
        && data.recipes.values.len() == width * data.rows.len()
        && settings.all(|(&value, factor)| is_valid_setting(value, &factor.levels))
}

fn is_valid_setting(value: Option<f64>, levels: &Option<Vec<String>>) -> bool {
    match (value, levels) {
        (Some(code), Some(levels)) => {
            code.fract() == 0.0 && (0.0..levels.len() as f64).contains(&code)
        }
        _ => true,
    }
}

fn is_valid_response(response: &Response, runs: usize) -> bool {
    let has_value = |&run: &usize| response.values.get(run).is_some_and(Option::is_some);
    let mut limited = response.below.iter().chain(&response.above);
    response.values.len() == runs
        && response.errors.len() == runs
        && limited.clone().all_unique()
        && limited.all(|run| has_value(run) && response.levels.is_none())
        && response
            .values
            .iter()
            .all(|&value| is_valid_setting(value, &response.levels))
        && response
            .levels
            .as_ref()
            .is_none_or(|levels| levels.len() <= limits::LEVELS)
        && response.values.iter().any(Option::is_some)
}

fn is_valid_control(control: &Control, factors: &[Factor]) -> bool {
    let category = factors.get(control.category);
    let levels = category.and_then(|category| category.levels.as_ref());
    control.factor < factors.len() && levels.is_some_and(|levels| control.level < levels.len())
}

/// Each response must have findings, and a model with the parts that its runs call for.
pub(super) fn check_models(model: &Model) -> Result<(), Damage> {
    let responses = model.data.responses.len();
    let is_valid = |response: usize| {
        let findings = &model.findings[response];
        let sample = model.data.sample(response);
        let mut comparisons = findings.validation.iter().flat_map(|all| &all.models);
        let mut held_out = findings.validation.iter().flat_map(|all| &all.held_out);
        model.learned[response].is_valid(&sample)
            && findings.recipes <= model.data.rows.len()
            && comparisons.all(|kind| kind.held_out.rmse.is_none_or(|rmse| rmse >= 0.0))
            && held_out.all(|run| match (run.label, sample.labels) {
                (Some(label), Some(labels)) => {
                    label < labels && (0.0..labels as f64).contains(&run.measured)
                }
                (label, labels) => label.is_none() && labels.is_none(),
            })
    };
    let is_paired = model.learned.len() == responses && model.findings.len() == responses;
    let has_valid_failure = model
        .failure
        .iter()
        .all(|it| it.is_valid(&model.data.failure_sample()));
    if is_paired
        && (0..responses).all(is_valid)
        && has_valid_failure
        && model.correlations.is_valid(responses)
    {
        Ok(())
    } else {
        Err("a model's shape does not match its weights or its factors".into())
    }
}
