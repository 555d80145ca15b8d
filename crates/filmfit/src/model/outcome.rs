//! Outcomes: responses that are labels. A label occurs where a process of its own, with its noise, is
//! above zero (a probit link). Two labels need one process. With more, the chances are scaled to add up to 1.

use super::gp::{Conditioned, Job, Process};
use crate::Result;
use crate::dataset::{Recipes, Sample};
use filmfit_lanes::process::Mixture;
use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, Normal};

/// What was learned of an outcome.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    /// One for each label, or only for the first of two.
    Processes(Vec<Process>),
    /// The same chances at every recipe.
    Shares(Vec<f64>),
}

fn processes_for(labels: usize) -> usize {
    if labels == 2 { 1 } else { labels }
}

fn of_label(sample: &Sample, label: usize) -> Sample {
    sample.of_sides(|run| sample.y[run] == label as f64)
}

impl Outcome {
    pub fn fit(sample: &Sample, labels: usize, job: Job) -> Result<Self> {
        let process = |label| Process::fit(&of_label(sample, label), job);
        (0..processes_for(labels))
            .map(process)
            .try_collect()
            .map(Self::Processes)
    }

    /// Each label's share of the runs, with half a run added to each (Jeffreys' prior).
    pub fn shares(sample: &Sample, labels: usize) -> Self {
        let share = |label: usize| {
            let runs = sample.y.iter().filter(|&&y| y == label as f64).count();
            (runs as f64 + 0.5) / (sample.len() as f64 + 0.5 * labels as f64)
        };
        Self::Shares((0..labels).map(share).collect())
    }

    /// Whether an outcome from a file has the parts that its sample calls for.
    pub fn is_valid(&self, sample: &Sample) -> bool {
        match self {
            Self::Processes(processes) => {
                let is_valid = |(label, process): (usize, &Process)| {
                    process.is_valid(&of_label(sample, label))
                };
                sample.labels.map(processes_for) == Some(processes.len())
                    && processes.iter().enumerate().all(is_valid)
            }
            Self::Shares(shares) => {
                sample.labels == Some(shares.len())
                    && shares.iter().all(|share| (0.0..=1.0).contains(share))
                    && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9
            }
        }
    }

    pub fn condition(&self, sample: &Sample, planned: Option<&Recipes>) -> Result<Classifier> {
        match self {
            Self::Shares(shares) => Ok(Classifier::Shares(shares.clone())),
            Self::Processes(processes) => {
                let conditioned =
                    |(label, process)| Conditioned::new(process, &of_label(sample, label), planned);
                processes
                    .iter()
                    .enumerate()
                    .map(conditioned)
                    .try_collect()
                    .map(Classifier::Processes)
            }
        }
    }
}

/// An outcome's model that is ready to predict.
#[derive(Clone, Debug)]
pub(crate) enum Classifier {
    Processes(Vec<Conditioned>),
    Shares(Vec<f64>),
}

impl Classifier {
    pub fn forecast(&self, recipes: &Recipes) -> Odds {
        let processes = match self {
            Self::Processes(processes) => processes,
            Self::Shares(shares) => {
                return Odds {
                    chances: shares
                        .iter()
                        .map(|&share| vec![share; recipes.len()])
                        .collect(),
                    latent: None,
                };
            }
        };
        let mixtures = processes
            .iter()
            .map(|process| process.mixture_of(recipes))
            .collect_vec();
        let above = |mixture: &Mixture| {
            let chances = mixture.chance_between(0.0, f64::INFINITY).into_iter();
            chances
                .map(|chance| chance.clamp(f64::MIN_POSITIVE, 1.0))
                .collect_vec()
        };
        let mut chances = mixtures.iter().map(above).collect_vec();
        if let [first] = chances.as_slice() {
            chances.push(first.iter().map(|chance| 1.0 - chance).collect());
        }
        for recipe in 0..recipes.len() {
            let total: f64 = chances.iter().map(|label| label[recipe]).sum();
            chances.iter_mut().for_each(|label| label[recipe] /= total);
        }
        Odds {
            chances,
            latent: mixtures.into_iter().next(),
        }
    }

    /// The Gaussian processes, which know what another run would teach them.
    pub fn processes(&self) -> &[Conditioned] {
        match self {
            Self::Processes(processes) => processes,
            Self::Shares(_) => &[],
        }
    }
}

/// An outcome's forecast.
pub(crate) struct Odds {
    /// For each label, its chance at each recipe.
    pub chances: Vec<Vec<f64>>,
    /// The first label's process.
    latent: Option<Mixture>,
}

impl Odds {
    /// The chances at one recipe.
    pub fn at(&self, at: usize) -> Self {
        Self {
            chances: self.chances.iter().map(|label| vec![label[at]]).collect(),
            latent: None,
        }
    }

    /// The chance of a label whose place lies between the two.
    pub fn chance_between(&self, lower: f64, upper: f64) -> Vec<f64> {
        let labels = self.chances.iter().enumerate();
        let labels = labels.filter(|(place, _)| (lower..=upper).contains(&(*place as f64)));
        let sum = |recipe: usize| labels.clone().map(|(_, chances)| chances[recipe]).sum();
        (0..self.chances[0].len()).map(sum).collect()
    }

    /// The first label's chance at the median. Other shares give the ends of the range in which the
    /// process's true rate of that label may lie, widened where needed to hold the chance.
    pub fn quantile(&self, share: f64) -> Vec<f64> {
        let chances = &self.chances[0];
        let Some(latent) = self.latent.as_ref().filter(|_| share != 0.5) else {
            return chances.clone();
        };
        // In units of each draw's noise, and without that noise, the rate is Φ of the process.
        let mut rates = latent.clone();
        for draw in &mut rates.components {
            draw.mean
                .iter_mut()
                .for_each(|mean| *mean /= draw.noise.sqrt());
            draw.variance
                .iter_mut()
                .for_each(|variance| *variance /= draw.noise);
            draw.noise = f64::EPSILON;
        }
        let normal = Normal::standard();
        let ends = rates.quantile(normal.inverse_cdf(share)).into_iter();
        let hold = if share < 0.5 { f64::min } else { f64::max };
        ends.zip(chances)
            .map(|(end, &chance)| hold(normal.cdf(end), chance))
            .collect()
    }
}
