//! Training every model of the study on a split.

use super::{SearchCounts, StudySettings};
use crate::Result;
use crate::dataset::{Categories, Sample};
use crate::model::search::{Found, search};
use crate::model::{ScaledNetwork, Scaling, Svr};
use crate::numbers::mean;
use crate::progress::Meter;
use crate::validate::Scores;
use itertools::Itertools;
use rayon::prelude::*;

/// One split of one response's runs.
pub(super) struct SplitJob<'a> {
    pub sample: &'a Sample,
    pub held_out: &'a [usize],
    /// Whether to keep the predictions of the training runs too, as the single reported split does.
    pub keeps_every_prediction: bool,
}

/// One of the models that a study compares.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contender {
    /// The best network of a depth, by its place among the depths.
    Network(usize),
    Linear,
    Svr,
    Mean,
}

/// Every model on one split.
pub(super) struct Trial {
    pub counts: SearchCounts,
    networks: Vec<Outcome>,
    linear: Outcome,
    svr: Outcome,
    mean: Outcome,
}

/// One model on one split.
pub(super) struct Outcome {
    pub training: Scores,
    pub validation: Scores,
    /// For the held-out runs, or for every run if the task keeps them all.
    pub predicted: Vec<f64>,
    /// A network's hidden layers.
    pub widths: Vec<usize>,
}

impl Trial {
    pub fn outcome(&self, contender: Contender) -> &Outcome {
        match contender {
            Contender::Network(place) => &self.networks[place],
            Contender::Linear => &self.linear,
            Contender::Svr => &self.svr,
            Contender::Mean => &self.mean,
        }
    }

    /// The first of the models with the lowest validation RMSE.
    pub fn winner(&self) -> Option<Contender> {
        let rmse = |contender| self.outcome(contender).validation.rmse.unwrap_or(f64::MAX);
        (0..self.networks.len())
            .map(Contender::Network)
            .chain([Contender::Linear, Contender::Svr, Contender::Mean])
            .min_by(|&a, &b| rmse(a).total_cmp(&rmse(b)))
    }
}

/// The searches of all the tasks run together, so that they fill the lanes.
pub(super) fn run(
    tasks: &[SplitJob],
    settings: &StudySettings,
    meter: &Meter,
) -> Result<Vec<Trial>> {
    let training = tasks
        .iter()
        .map(|task| task.sample.without(task.held_out))
        .collect_vec();
    let (scalings, problems): (Vec<_>, Vec<_>) = training
        .iter()
        .map(|runs| Scaling::learn(runs, Categories::Codes))
        .unzip();
    let found = search(&problems, &settings.search, settings.seed, meter)?;
    (tasks, training, scalings, found)
        .into_par_iter()
        .map(|(task, training, scaling, found)| task.trial(&training, &scaling, &found, settings))
        .collect()
}

impl SplitJob<'_> {
    /// Scores the networks that the search found, and fits and scores the other models.
    fn trial(
        &self,
        training: &Sample,
        scaling: &Scaling,
        found: &Found,
        settings: &StudySettings,
    ) -> Result<Trial> {
        let recipes = &self.sample.recipes;
        let network_outcome = |depth| {
            let model = ScaledNetwork {
                scaling: scaling.clone(),
                network: found.network(depth).clone(),
            };
            Outcome {
                widths: model.network.shape.hidden().collect(),
                ..self.outcome(model.predict(recipes))
            }
        };
        let line = ScaledNetwork::line(training, Categories::Codes)?;
        Ok(Trial {
            counts: found.counts,
            networks: settings
                .search
                .depths
                .clone()
                .map(network_outcome)
                .collect(),
            linear: self.outcome(line.predict(recipes)),
            svr: self.outcome(Svr::untuned(training).predict(recipes)),
            mean: self.outcome(vec![mean(&training.y); self.sample.len()]),
        })
    }

    /// From a model's prediction of every run.
    fn outcome(&self, of_all: Vec<f64>) -> Outcome {
        let of_held_out = self.held_out.iter().map(|&run| of_all[run]).collect_vec();
        let mut of_training = of_all.clone();
        for &run in self.held_out {
            of_training[run] = f64::NAN;
        }
        Outcome {
            training: Scores::new(&self.sample.y, &of_training),
            validation: Scores::new(&self.sample.subset(self.held_out).y, &of_held_out),
            predicted: if self.keeps_every_prediction {
                of_all
            } else {
                of_held_out
            },
            widths: Vec::new(),
        }
    }
}
