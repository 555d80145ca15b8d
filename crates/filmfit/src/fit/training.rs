//! Fitting a model: the chosen kind to each response, then its validation, and where runs fail.

use super::cautions::about_ignored;
use super::correlation::Correlations;
use super::cross_validation::CrossValidation;
use super::{Findings, Model};
use crate::dataset::{Dataset, Sample};
use crate::error::{message, require};
use crate::message::{Message, Remedy};
use crate::model::Learned;
use crate::progress::Meter;
use crate::spec::{FitSettings, Kind, Selection};
use crate::validate::repeatability;
use crate::{Progress, Result, Table};
use itertools::Itertools;
use rayon::prelude::*;

const FEWEST_RUNS: usize = 3;
/// A thread that waits inside one fit starts another, so above this many recipes the fits go one at
/// a time, to bound memory.
pub(super) const RECIPES_IN_PARALLEL: usize = 1000;

/// Fits one model to each chosen response and, unless told not to, validates it beside the other kinds.
pub fn fit(
    table: &Table,
    selection: &Selection,
    settings: &FitSettings,
    progress: &dyn Progress,
) -> Result<Model> {
    require!(
        settings.validate || !settings.compare_all,
        Message::about("compare_all", "cannot be used with ")
            .remedy(Remedy::like("validate", false))
    );
    let data = Dataset::new(table, selection)?;
    require!(
        !data.responses.is_empty(),
        Option,
        "name at least one response"
    );
    fit_all(data, settings, None, progress)
}

impl Model {
    /// A model with the factors scaled over `ranges`, and not only over the runs.
    pub(crate) fn over(
        data: Dataset,
        ranges: &[(f64, f64)],
        settings: &FitSettings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        fit_all(data, settings, Some(ranges), progress)
    }
}

fn fit_all(
    mut data: Dataset,
    settings: &FitSettings,
    ranges: Option<&[(f64, f64)]>,
    progress: &dyn Progress,
) -> Result<Model> {
    require!(
        settings.model != Kind::Mean,
        Option,
        "the mean is only for comparison; choose another kind of model"
    );
    let samples = (0..data.responses.len()).map(|response| learnable(&data, response, settings));
    let mut samples: Vec<Sample> = samples.try_collect()?;
    let has_failures = !data.failed.is_empty();
    samples.extend(has_failures.then(|| data.failure_sample()));
    let mut chosen = fit_chosen(samples, data.responses.len(), settings, ranges, progress)?;
    let failure = chosen
        .pop_if(|_| has_failures)
        .map(|failure| failure.learned);

    let findings = chosen
        .iter()
        .enumerate()
        .map(|(at, one)| one.findings(&data, at));
    let mut findings: Vec<Findings> = findings.try_collect()?;
    if settings.validate {
        let validations = chosen
            .iter()
            .map(|one| CrossValidation::new(&data, settings, ranges, one))
            .collect_vec();
        let jobs = validations.iter().flat_map(CrossValidation::jobs);
        let meter = Meter::new(progress, "Validating", jobs.map(|job| cost(job.kind)).sum());
        let mut notes = Vec::new();
        let any_kind_serves = chosen.iter().all(|one| one.sample.is_plain());
        for (one, findings) in validations.iter().zip(&mut findings) {
            let mut validated = one.run(&meter)?;
            validated.validation.better.take_if(|_| !any_kind_serves);
            findings.validation = Some(validated.validation);
            findings.effects = validated.effects;
            notes.extend(
                validated
                    .ignored
                    .and_then(|it| about_ignored(&findings.quantity, &it)),
            );
        }
        data.notes.extend(notes);
    }
    Ok(Model {
        product_version: crate::VERSION.to_owned(),
        settings: settings.clone(),
        correlations: Correlations::learn(&chosen, data.rows.len())?,
        data,
        findings,
        learned: chosen.into_iter().map(|one| one.learned).collect(),
        failure,
        prepared: Default::default(),
    })
}

/// One response's sample, if the chosen kind can learn from it.
fn learnable(data: &Dataset, response: usize, settings: &FitSettings) -> Result<Sample> {
    let sample = data.sample(response);
    let name = &data.responses[response].quantity.name;
    let measured = sample.exact_runs().count();
    require!(
        measured >= FEWEST_RUNS,
        Runs,
        "{name} was measured in {}, and a model needs at least {FEWEST_RUNS}",
        crate::numbers::counted(measured, "run")
    );
    let what = if sample.labels.is_some() {
        "labels"
    } else {
        "values beyond a limit"
    };
    require!(
        sample.is_plain() || settings.model == Kind::Gp,
        message!(
            Model,
            "{name} has {what}, which this kind of model cannot learn from; use "
        )
        .remedy(Remedy::set("model", "gp"))
    );
    Ok(sample)
}

/// The samples after those of the `responses` are of failure, which only a process can learn.
fn fit_chosen(
    samples: Vec<Sample>,
    responses: usize,
    settings: &FitSettings,
    ranges: Option<&[(f64, f64)]>,
    progress: &dyn Progress,
) -> Result<Vec<Chosen>> {
    let meter = Meter::new(progress, "Fitting", samples.len() * cost(Kind::Gp));
    let is_large = samples
        .iter()
        .any(|sample| sample.len() > RECIPES_IN_PARALLEL);
    // A thread takes at least this many in a row, so a large table gets one fit at a time.
    let in_a_row = if is_large { usize::MAX } else { 1 };
    let fit = |(at, sample): (usize, Sample)| {
        meter.check()?;
        let kind = if at < responses {
            settings.model
        } else {
            Kind::Gp
        };
        let part = meter.part(cost(Kind::Gp));
        Ok(Chosen {
            learned: Learned::fit(kind, &sample, ranges, settings.seed, &part)?,
            recipes: sample.replicates().len(),
            sample,
        })
    };
    samples
        .into_par_iter()
        .enumerate()
        .with_min_len(in_a_row)
        .map(fit)
        .collect()
}

/// Rough shares of the time, for the estimate of what is left.
pub(super) fn cost(kind: Kind) -> usize {
    if matches!(kind, Kind::Linear | Kind::Mean) {
        10
    } else {
        1000
    }
}

/// The chosen kind of model, fitted to all runs of one response.
pub(super) struct Chosen {
    pub sample: Sample,
    /// The number of distinct recipes.
    pub recipes: usize,
    pub learned: Learned,
}

impl Chosen {
    /// What is known before validation.
    fn findings(&self, data: &Dataset, response: usize) -> Result<Findings> {
        Ok(Findings {
            quantity: data.responses[response].quantity.clone(),
            rows: self.sample.len(),
            recipes: self.recipes,
            repeatability: repeatability(&self.sample.without(&self.learned.suspects())),
            bounds: self.learned.bounds(&self.sample),
            discoveries: self.learned.discoveries(data, &self.sample)?,
            validation: None,
            effects: Vec::new(),
        })
    }
}
