//! Fitting every kind to every fold of one response.

use super::Discoveries;
use super::training::{Chosen, RECIPES_IN_PARALLEL, cost};
use crate::Result;
use crate::dataset::{Dataset, Sample};
use crate::explain::{Effect, Sweeps};
use crate::model::Learned;
use crate::model::gp::Terms;
use crate::progress::Meter;
use crate::spec::{FitSettings, Kind};
use crate::validate::{FoldResult, Folds, MANY_RECIPES, Trial, Validation};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

/// What the models of one response are asked to predict.
pub(super) struct CrossValidation<'a> {
    data: &'a Dataset,
    settings: &'a FitSettings,
    ranges: Option<&'a [(f64, f64)]>,
    chosen: &'a Chosen,
    kinds: Vec<Kind>,
    /// They give the effects their uncertainty, and the scores unless the process drifts.
    folds: Folds,
    looking_back: Option<Folds>,
    /// Where the model knows a drift, so does the guess that it must beat. It learns from this sample.
    by_time_alone: Option<Sample>,
    sweeps: Sweeps,
}

/// One kind, to be fitted to some runs.
#[derive(Clone, Copy)]
pub(super) struct FitJob {
    pub kind: Kind,
    runs: Runs,
}

#[derive(Clone, Copy, PartialEq)]
enum Runs {
    All,
    WithoutFold(usize),
    BeforeFold(usize),
}

pub(super) struct Validated {
    pub validation: Validation,
    pub effects: Vec<Effect>,
    /// What the default model finds, if it was compared with another kind that was chosen.
    pub ignored: Option<Discoveries>,
}

/// What a job gave.
struct Fitted {
    job: FitJob,
    /// Of the fold, or of the runs that it was trained on.
    predicted: FoldResult,
    /// The chosen kind's predictions of the sweeps.
    swept: Option<Vec<f64>>,
    /// What the default model finds in all runs, if another kind is chosen.
    ignored: Option<Discoveries>,
}

/// The chosen kind, and those that it is compared with.
fn kinds_to_fit(settings: &FitSettings, chosen: &Chosen) -> Vec<Kind> {
    let compares_all = settings.compare_all || chosen.recipes <= MANY_RECIPES;
    let is_compared =
        |kind| chosen.sample.labels.is_none() && (compares_all || kind == Kind::Linear);
    let kinds = Kind::ALL.into_iter();
    let kinds = kinds.filter(|&kind| kind == settings.model || is_compared(kind));
    kinds.chain([Kind::Mean]).collect()
}

impl<'a> CrossValidation<'a> {
    pub fn new(
        data: &'a Dataset,
        settings: &'a FitSettings,
        ranges: Option<&'a [(f64, f64)]>,
        chosen: &'a Chosen,
    ) -> Self {
        let Chosen {
            sample, learned, ..
        } = chosen;
        let circumstances = &sample.circumstances;
        // Only a process of numbers judges which circumstances count.
        let Terms { grouping, drifts } = match learned.process() {
            Some(process) => Terms {
                grouping: process.grouping(sample),
                ..process.reading.terms
            },
            None => Terms::given(circumstances),
        };
        let grouping = grouping.map(|at| &circumstances.groupings[at]);
        let order = circumstances.order.as_ref().filter(|_| drifts);
        let folds = Folds::new(sample, grouping, settings.seed);
        Self {
            data,
            settings,
            ranges,
            chosen,
            kinds: kinds_to_fit(settings, chosen),
            looking_back: order.and_then(|order| Folds::looking_back(sample, grouping, order)),
            by_time_alone: sample
                .by_time_alone()
                .filter(|_| drifts && learned.process().is_some()),
            sweeps: Sweeps::new(
                data,
                sample,
                &[&folds.apart[..], &learned.suspects()].concat(),
            ),
            folds,
        }
    }

    fn scored_folds(&self) -> &Folds {
        self.looking_back.as_ref().unwrap_or(&self.folds)
    }

    /// Each kind on all runs and for each fold.
    pub fn jobs(&self) -> Vec<FitJob> {
        let without = (0..self.folds.held_out.len()).map(Runs::WithoutFold);
        let before = self
            .looking_back
            .iter()
            .flat_map(|folds| 0..folds.held_out.len());
        let all = [Runs::All]
            .into_iter()
            .chain(without)
            .chain(before.map(Runs::BeforeFold));
        let jobs = iproduct!(&self.kinds, all).map(|(&kind, runs)| FitJob { kind, runs });
        jobs.filter(|job| {
            job.kind == self.settings.model || job.runs == Runs::All || self.is_scored(job.runs)
        })
        .collect()
    }

    fn is_scored(&self, runs: Runs) -> bool {
        match runs {
            Runs::All => false,
            Runs::WithoutFold(_) => self.looking_back.is_none(),
            Runs::BeforeFold(_) => true,
        }
    }

    pub fn run(&self, meter: &Meter) -> Result<Validated> {
        let jobs = self.jobs();
        let at_once = if self.chosen.recipes > RECIPES_IN_PARALLEL {
            1
        } else {
            jobs.len()
        };
        let run_batch = |batch: &[FitJob]| {
            let batch = batch.par_iter().with_max_len(1);
            batch
                .map(|&job| self.run_job(job, meter))
                .collect::<Result<Vec<_>>>()
        };
        let fitted: Vec<Fitted> = jobs
            .chunks(at_once)
            .map(run_batch)
            .flatten_ok()
            .try_collect()?;
        Ok(Validated {
            validation: self.validation(&fitted),
            effects: self.effects(&fitted),
            ignored: fitted.into_iter().find_map(|fit| fit.ignored),
        })
    }

    fn run_job(&self, job: FitJob, meter: &Meter) -> Result<Fitted> {
        meter.check()?;
        let part = meter.part(cost(job.kind));
        let Chosen {
            sample, learned, ..
        } = self.chosen;
        let (sample, kind, ranges) = match &self.by_time_alone {
            Some(by_time) if job.kind == Kind::Mean => (by_time, Kind::Gp, None),
            _ => (sample, job.kind, self.ranges),
        };
        let is_chosen = job.kind == self.settings.model;
        let (mut unseen, predicted) = match job.runs {
            Runs::All => (Vec::new(), sample.without(&learned.suspects())),
            Runs::WithoutFold(fold) => (
                self.folds.unseen(fold),
                sample.subset(&self.folds.held_out[fold]),
            ),
            Runs::BeforeFold(fold) => {
                let folds = self.scored_folds();
                (folds.unseen(fold), sample.subset(&folds.held_out[fold]))
            }
        };
        // The chosen kind must find the slips anew in each fold. Its rivals are spared them, so that
        // it does not win by that alone.
        let with_suspects = [&unseen[..], &learned.suspects()].concat();
        if !is_chosen && with_suspects.len() < sample.len() {
            unseen = with_suspects;
        }
        let training = sample.without(&unseen);
        let refitted;
        let learned = if is_chosen && job.runs == Runs::All {
            learned
        } else {
            refitted = Learned::fit(kind, &training, ranges, self.settings.seed, &part)?;
            &refitted
        };
        let model = learned.prepare(&training, learned.bounds(&training), None, None)?;
        let is_swept = is_chosen && !matches!(job.runs, Runs::BeforeFold(_));
        let in_time = learned
            .process()
            .map(|process| process.forecast_in_time(&training, &predicted));
        let forecast = in_time.transpose()?.flatten();
        let forecast = forecast.unwrap_or_else(|| model.forecast(&predicted.recipes));
        let is_rival = job.kind == Kind::Gp && job.runs == Runs::All && !is_chosen;
        let ignored = is_rival.then(|| learned.discoveries(self.data, &training));
        Ok(Fitted {
            ignored: ignored.transpose()?,
            job,
            predicted: FoldResult::new(&forecast, model.bounds, &predicted),
            swept: is_swept.then(|| model.values(&self.sweeps.recipes)),
        })
    }

    fn validation(&self, fitted: &[Fitted]) -> Validation {
        let Chosen {
            sample, learned, ..
        } = self.chosen;
        let suspects = learned.suspects();
        let trusted = sample.without(&suspects);
        let trial = |fits: &'_ [Fitted]| {
            let scored = fits.iter().filter(|fit| self.is_scored(fit.job.runs));
            Trial {
                kind: fits[0].job.kind,
                training: fits[0].predicted.scores(&trusted),
                folds: scored.map(|fit| fit.predicted.clone()).collect(),
            }
        };
        let trials = fitted
            .chunk_by(|a, b| a.job.kind == b.job.kind)
            .map(trial)
            .collect_vec();
        Validation::new(
            self.data,
            sample,
            self.scored_folds(),
            &trials,
            self.settings.model,
            &suspects,
        )
    }

    fn effects(&self, fitted: &[Fitted]) -> Vec<Effect> {
        let swept = fitted
            .iter()
            .filter_map(|fit| fit.swept.as_deref())
            .collect_vec();
        self.sweeps.effects(self.data, swept[0], &swept[1..])
    }
}
