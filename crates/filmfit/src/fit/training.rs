//! Fitting every kind to every fold of every response.

use super::{Findings, FitSettings, Model};
use crate::dataset::{Dataset, Sample, Selection};
use crate::error::require;
use crate::explain::Sweeps;
use crate::model::{Kind, Learned};
use crate::progress::Meter;
use crate::validate::{FoldResult, Folds, MANY_RECIPES, Scores, Trial, Validation, repeatability};
use crate::{Progress, Result, Table};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

const FEWEST_RUNS: usize = 3;

/// Fits one model to each chosen response and, unless told not to, validates it beside the other kinds.
pub fn fit(
    table: &Table,
    selection: &Selection,
    settings: &FitSettings,
    progress: &dyn Progress,
) -> Result<Model> {
    let data = Dataset::new(table, selection)?;
    require!(!data.responses.is_empty(), "name at least one response");
    require!(
        settings.model != Kind::Mean,
        "the mean is only for comparison; choose another kind of model"
    );
    fit_all(data, settings, None, progress)
}

impl Model {
    /// The default kind, not validated, with the factors scaled over `ranges` and not only over the runs.
    pub(crate) fn over(
        data: Dataset,
        ranges: &[(f64, f64)],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        fit_all(
            data,
            &FitSettings {
                validate: false,
                seed,
                ..FitSettings::default()
            },
            Some(ranges),
            progress,
        )
    }
}

fn fit_all(
    data: Dataset,
    settings: &FitSettings,
    ranges: Option<&[(f64, f64)]>,
    progress: &dyn Progress,
) -> Result<Model> {
    let plans: Vec<Plan> = (0..data.responses.len())
        .map(|response| Plan::new(&data, response, settings, ranges))
        .try_collect()?;
    let meter = Meter::new(
        progress,
        "Fitting",
        plans
            .iter()
            .flat_map(Plan::tasks)
            .map(|(kind, _)| cost(kind))
            .sum(),
    );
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

/// The work for one response.
struct Plan<'a> {
    data: &'a Dataset,
    response: usize,
    settings: &'a FitSettings,
    ranges: Option<&'a [(f64, f64)]>,
    sample: Sample,
    replicates: Vec<Vec<usize>>,
    kinds: Vec<Kind>,
    validation: Option<(Folds, Sweeps)>,
}

/// One kind fitted to all runs or to one fold's training runs.
#[derive(Default)]
struct Fitted {
    learned: Option<Learned>,
    training: Scores,
    held_out: Option<FoldResult>,
    swept: Vec<f64>,
}

impl<'a> Plan<'a> {
    fn new(
        data: &'a Dataset,
        response: usize,
        settings: &'a FitSettings,
        ranges: Option<&'a [(f64, f64)]>,
    ) -> Result<Self> {
        let (sample, name) = (
            data.sample(response),
            &data.responses[response].quantity.name,
        );
        require!(
            sample.len() >= FEWEST_RUNS,
            "{name} was measured in {}, and a model needs at least {FEWEST_RUNS}",
            crate::numbers::counted(sample.len(), "run")
        );
        let replicates = sample.replicates();
        let compares_all = settings.compare_all || replicates.len() <= MANY_RECIPES;
        let is_tried = |&kind: &Kind| {
            kind == settings.model
                || (settings.validate
                    && (compares_all || matches!(kind, Kind::Linear | Kind::Mean)))
        };
        let kinds = Kind::ALL
            .into_iter()
            .chain([Kind::Mean])
            .filter(is_tried)
            .collect();
        let validation = settings
            .validate
            .then(|| Folds::new(&sample, settings.seed))
            .map(|folds| {
                let sweeps = Sweeps::new(data, &sample, &folds.apart);
                (folds, sweeps)
            });
        Ok(Self {
            data,
            response,
            settings,
            ranges,
            sample,
            replicates,
            kinds,
            validation,
        })
    }

    /// Each kind on all runs, and then without each fold.
    fn tasks(&self) -> Vec<(Kind, &[usize])> {
        let folds = self
            .validation
            .iter()
            .flat_map(|(folds, _)| &folds.held_out)
            .map(Vec::as_slice);
        iproduct!(
            self.kinds.iter().copied(),
            [&[][..]].into_iter().chain(folds)
        )
        .collect()
    }

    fn fit(&self, kind: Kind, held_out: &[usize], meter: &Meter) -> Result<Fitted> {
        meter.check()?;
        let (training, part) = (self.sample.without(held_out), meter.part(cost(kind)));
        let learned = Learned::fit(kind, &training, self.ranges, self.settings.seed, &part)?;
        let (mut fitted, is_chosen) = (Fitted::default(), kind == self.settings.model);
        if let Some((_, sweeps)) = &self.validation {
            let model = learned.prepare(&training, None, None)?;
            if held_out.is_empty() {
                fitted.training = Scores::new(&training.y, &model.values(&training.recipes));
            } else {
                fitted.held_out = Some(FoldResult::new(&model, &self.sample.subset(held_out)));
            }
            if is_chosen {
                fitted.swept = model.values(&sweeps.recipes);
            }
        }
        Ok(Fitted {
            learned: (is_chosen && held_out.is_empty()).then_some(learned),
            ..fitted
        })
    }

    fn run(&self, meter: &Meter) -> Result<(Learned, Findings)> {
        let (tasks, chosen) = (self.tasks(), self.settings.model);
        // A thread that waits inside one fit starts another, so large fits go a few at a time to bound memory.
        let at_once = if self.replicates.len() > 1000 {
            1
        } else {
            tasks.len()
        };
        let batch = |tasks: &[(Kind, &[usize])]| {
            tasks
                .par_iter()
                .with_max_len(1)
                .map(|&(kind, held_out)| self.fit(kind, held_out, meter))
                .collect::<Result<Vec<_>>>()
        };
        let mut fitted: Vec<Fitted> = tasks
            .chunks(at_once)
            .map(batch)
            .flatten_ok()
            .try_collect()?;
        let learned = fitted
            .iter_mut()
            .find_map(|fitted| fitted.learned.take())
            .expect("the chosen kind was fitted");
        let mut findings = Findings {
            quantity: self.data.responses[self.response].quantity.clone(),
            rows: self.sample.len(),
            recipes: self.replicates.len(),
            repeatability: repeatability(&self.sample, &self.replicates),
            limits: self.sample.limits(),
            validation: None,
            effects: Vec::new(),
        };
        if let Some((folds, sweeps)) = &self.validation {
            let by_kind = self
                .kinds
                .iter()
                .zip(fitted.chunks(1 + folds.held_out.len()));
            let trials = by_kind.clone().map(|(&kind, fits)| Trial {
                kind,
                training: fits[0].training,
                folds: fits.iter().flat_map(|fit| &fit.held_out).collect(),
            });
            findings.validation = Some(Validation::new(
                self.data,
                &self.sample,
                folds,
                &trials.collect_vec(),
                chosen,
            ));
            let swept = by_kind
                .filter(|(kind, _)| **kind == chosen)
                .flat_map(|(_, fits)| fits)
                .map(|fit| fit.swept.as_slice())
                .collect_vec();
            findings.effects = sweeps.effects(self.data, swept[0], &swept[1..]);
        }
        Ok((learned, findings))
    }
}
