//! Fitting every kind to every fold of every response.

use super::{Findings, Model};
use crate::dataset::{Dataset, Runs, Sample};
use crate::error::require;
use crate::explain::{Effect, Sweeps};
use crate::message::{Message, Remedy};
use crate::model::Learned;
use crate::progress::Meter;
use crate::spec::{FitSettings, Kind, Selection};
use crate::validate::{
    DatasetFolds, FoldResult, Folds, MANY_RECIPES, Scores, Trial, Validation, repeatability,
};
use crate::{Progress, Result, Table};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

const FEWEST_RUNS: usize = 3;
/// A thread that waits inside one fit starts another, so above this many recipes the fits go one at
/// a time, to bound memory.
const RECIPES_IN_PARALLEL: usize = 1000;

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
    data: Dataset,
    settings: &FitSettings,
    ranges: Option<&[(f64, f64)]>,
    progress: &dyn Progress,
) -> Result<Model> {
    require!(
        settings.model != Kind::Mean,
        Option,
        "the mean is only for comparison; choose another kind of model"
    );
    let folds = settings
        .validate
        .then(|| DatasetFolds::new(&data, settings.seed));
    let plan = |response: usize| {
        let folds = folds.as_ref().map(|folds| folds.of(response));
        Plan::new(&data, response, settings, ranges, folds)
    };
    let plans: Vec<Plan> = (0..data.responses.len()).map(plan).try_collect()?;
    let tasks = plans.iter().flat_map(Plan::tasks);
    let meter = Meter::new(progress, "Fitting", tasks.map(|task| cost(task.kind)).sum());
    let (learned, findings) = plans
        .iter()
        .map(|plan| plan.run(&meter))
        .process_results(|all| all.unzip())?;
    Ok(Model {
        product_version: crate::VERSION.to_owned(),
        settings: settings.clone(),
        data,
        findings,
        learned,
        prepared: Default::default(),
    })
}

/// Rough shares of the time, for the estimate of what is left.
fn cost(kind: Kind) -> usize {
    if matches!(kind, Kind::Linear | Kind::Mean) {
        10
    } else {
        1000
    }
}

/// The chosen kind, and those that it is compared with.
fn kinds_to_fit(settings: &FitSettings, recipes: usize) -> Vec<Kind> {
    let compares_all = settings.compare_all || recipes <= MANY_RECIPES;
    let is_compared = |kind| compares_all || matches!(kind, Kind::Linear | Kind::Mean);
    Kind::ALL
        .into_iter()
        .chain([Kind::Mean])
        .filter(|&kind| kind == settings.model || (settings.validate && is_compared(kind)))
        .collect()
}

/// The work for one response.
struct Plan<'a> {
    data: &'a Dataset,
    response: usize,
    settings: &'a FitSettings,
    ranges: Option<&'a [(f64, f64)]>,
    /// The runs in which it was measured.
    runs: Runs<'a>,
    sample: Sample,
    replicates: Vec<Vec<usize>>,
    kinds: Vec<Kind>,
    /// `None` without validation.
    tests: Option<Tests<'a>>,
}

/// What the fitted models are asked to predict.
struct Tests<'a> {
    folds: &'a Folds,
    sweeps: Sweeps,
}

/// One kind, to be fitted to all runs or to one fold's training runs.
#[derive(Clone, Copy)]
struct FitJob<'a> {
    kind: Kind,
    held_out: Option<&'a [usize]>,
}

/// What a task gave.
#[derive(Default)]
struct Fitted {
    /// Only of the chosen kind on all runs.
    learned: Option<Learned>,
    /// Only of a fit to all runs.
    training: Scores,
    /// Only of a fold.
    held_out: Option<FoldResult>,
    /// The chosen kind's predictions of the sweeps.
    swept: Vec<f64>,
}

impl<'a> Plan<'a> {
    fn new(
        data: &'a Dataset,
        response: usize,
        settings: &'a FitSettings,
        ranges: Option<&'a [(f64, f64)]>,
        folds: Option<&'a Folds>,
    ) -> Result<Self> {
        let runs = data.measured_runs(response);
        let sample = runs.sample(response);
        let name = &data.responses[response].quantity.name;
        require!(
            sample.len() >= FEWEST_RUNS,
            Runs,
            "{name} was measured in {}, and a model needs at least {FEWEST_RUNS}",
            crate::numbers::counted(sample.len(), "run")
        );
        let replicates = sample.replicates();
        let tests = folds.map(|folds| Tests {
            folds,
            sweeps: Sweeps::new(data, &sample, &folds.apart),
        });
        Ok(Self {
            data,
            response,
            settings,
            ranges,
            runs,
            sample,
            kinds: kinds_to_fit(settings, replicates.len()),
            replicates,
            tests,
        })
    }

    /// Each kind on all runs, and then without each fold.
    fn tasks(&self) -> Vec<FitJob<'a>> {
        let folds = self.tests.iter().flat_map(|tests| &tests.folds.held_out);
        let parts = [None]
            .into_iter()
            .chain(folds.map(|runs| Some(runs.as_slice())));
        iproduct!(&self.kinds, parts)
            .map(|(&kind, held_out)| FitJob { kind, held_out })
            .collect()
    }

    fn run(&self, meter: &Meter) -> Result<(Learned, Findings)> {
        let mut fitted = self.run_tasks(meter)?;
        let learned = fitted
            .iter_mut()
            .find_map(|fitted| fitted.learned.take())
            .expect("the chosen kind was fitted");
        let mut findings = Findings {
            quantity: self.data.responses[self.response].quantity.clone(),
            rows: self.sample.len(),
            recipes: self.replicates.len(),
            repeatability: repeatability(&self.sample, &self.replicates),
            bounds: self.sample.prediction_bounds(),
            validation: None,
            effects: Vec::new(),
        };
        if let Some(tests) = &self.tests {
            let by_kind = self.by_kind(&fitted);
            findings.validation = Some(self.validation(tests.folds, &by_kind));
            findings.effects = self.effects(&tests.sweeps, &by_kind);
        }
        Ok((learned, findings))
    }

    /// In the order of [`Self::tasks`].
    fn run_tasks(&self, meter: &Meter) -> Result<Vec<Fitted>> {
        let tasks = self.tasks();
        let at_once = if self.replicates.len() > RECIPES_IN_PARALLEL {
            1
        } else {
            tasks.len()
        };
        let run_batch = |batch: &[FitJob]| {
            batch
                .par_iter()
                .with_max_len(1)
                .map(|&task| self.run_task(task, meter))
                .collect::<Result<Vec<_>>>()
        };
        tasks
            .chunks(at_once)
            .map(run_batch)
            .flatten_ok()
            .try_collect()
    }

    fn run_task(&self, task: FitJob, meter: &Meter) -> Result<Fitted> {
        meter.check()?;
        let training_runs = self.runs.without(task.held_out.unwrap_or_default());
        let training = training_runs.sample(self.response);
        let part = meter.part(cost(task.kind));
        let learned = Learned::fit(task.kind, &training, self.ranges, self.settings.seed, &part)?;

        let is_chosen = task.kind == self.settings.model;
        let mut fitted = Fitted::default();
        if let Some(tests) = &self.tests {
            let model = learned.prepare(&training, None, None)?;
            match task.held_out {
                Some(held_out) => {
                    let held_out = self.runs.subset(held_out).sample(self.response);
                    fitted.held_out = Some(FoldResult::new(&model, &held_out));
                }
                None => {
                    fitted.training = Scores::new(&training.y, &model.values(&training.recipes))
                }
            }
            if is_chosen {
                fitted.swept = model.values(&tests.sweeps.recipes);
            }
        }
        if is_chosen && task.held_out.is_none() {
            fitted.learned = Some(learned);
        }
        Ok(fitted)
    }

    fn by_kind<'f>(&self, fitted: &'f [Fitted]) -> Vec<KindFits<'f>> {
        let chunks = fitted.chunks(fitted.len() / self.kinds.len());
        let fits_of = |(&kind, fits): (&Kind, &'f [Fitted])| KindFits {
            kind,
            on_all_runs: &fits[0],
            on_folds: &fits[1..],
        };
        self.kinds.iter().zip(chunks).map(fits_of).collect()
    }

    fn validation(&self, folds: &Folds, by_kind: &[KindFits]) -> Validation {
        let trials = by_kind.iter().map(KindFits::trial).collect_vec();
        Validation::new(self.data, &self.sample, folds, &trials, self.settings.model)
    }

    fn effects(&self, sweeps: &Sweeps, by_kind: &[KindFits]) -> Vec<Effect> {
        let chosen = by_kind
            .iter()
            .find(|fits| fits.kind == self.settings.model)
            .expect("the chosen kind was fitted");
        let by_fold = chosen.on_folds.iter().map(|fit| fit.swept.as_slice());
        sweeps.effects(self.data, &chosen.on_all_runs.swept, &by_fold.collect_vec())
    }
}

/// The fits of one kind.
struct KindFits<'a> {
    kind: Kind,
    on_all_runs: &'a Fitted,
    on_folds: &'a [Fitted],
}

impl KindFits<'_> {
    fn trial(&self) -> Trial<'_> {
        Trial {
            kind: self.kind,
            training: self.on_all_runs.training,
            folds: self.on_folds.iter().flat_map(|fit| &fit.held_out).collect(),
        }
    }
}
