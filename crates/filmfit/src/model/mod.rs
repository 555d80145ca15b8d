//! The kinds of model, behind one contract: learn from a sample, get ready, then forecast recipes.

mod blind;
pub mod discoveries;
mod ensemble;
mod forecast;
mod forecaster;
pub(crate) mod gp;
mod improvement;
mod outcome;
mod output;
mod scaled;
pub(crate) mod search;
mod svr;

pub(crate) use ensemble::{Ensemble, Member};
pub(crate) use forecast::{Forecast, HeldOutError, student};
pub(crate) use forecaster::{CHUNK, Forecaster};
pub(crate) use improvement::Improvement;
pub(crate) use outcome::Outcome;
pub(crate) use output::{Ceiling, Output};
pub(crate) use scaled::{ScaledNetwork, Scaling};
pub(crate) use svr::Svr;

use crate::dataset::{Bounds, Categories, Sample};
use crate::numbers::{deviation, mean, range, varies};
use crate::progress::Meter;
use crate::spec::{Kind, SearchSettings};
use crate::{Progress, Result};
use gp::{Effort, Job, Process};

/// What a model learned.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Learned {
    Process(Box<Process>),
    Outcome(Outcome),
    Ensemble(Ensemble),
    Network(ScaledNetwork),
    Svr(Svr),
    /// Where the response or every factor is constant, any kind comes to this.
    Constant {
        value: f64,
        error: HeldOutError,
    },
}

impl Learned {
    /// A process scales its factors over `ranges`, if they are given, and otherwise over the sample.
    pub fn fit(
        kind: Kind,
        sample: &Sample,
        ranges: Option<&[(f64, f64)]>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let ranges = &ranges.map_or_else(|| sample.ranges(), <[_]>::to_vec);
        let has_factors = ranges.iter().copied().any(varies);
        let job = Job {
            ranges,
            seed,
            effort: Effort::USUAL,
            progress,
        };
        if let Some(labels) = sample.labels {
            return Ok(Self::Outcome(match kind {
                Kind::Gp if has_factors => Outcome::fit(sample, labels, job)?,
                _ => Outcome::shares(sample, labels),
            }));
        }
        let (low, high) = range(sample.y.iter().copied());
        if !varies((low, high)) {
            let error = HeldOutError {
                rmse: 0.0,
                recipes: sample.len(),
            };
            return Ok(Self::Constant { value: low, error });
        }
        // Limits alone have no scale. Only a fold of a table can come to that.
        let has_scale = sample.exact_runs().next().is_some();
        Ok(match kind {
            Kind::Gp if has_factors && has_scale => {
                Self::Process(Box::new(Process::fit(sample, job)?))
            }
            Kind::Gp | Kind::Mean => Self::mean(sample),
            Kind::Network => Self::Ensemble(Ensemble::fit(sample, seed, progress)?),
            Kind::Paper => Self::papers_network(sample, seed, progress)?,
            Kind::Svr => Self::Svr(Svr::tuned(sample, seed, progress)?),
            Kind::Linear => Self::Network(ScaledNetwork::line(sample, Categories::OneHot)?),
        })
    }

    fn mean(sample: &Sample) -> Self {
        let runs = sample.len();
        // A new run differs from the mean of n by s · √((n + 1) / (n − 1)), where s has the divisor n.
        let widening = ((runs + 1) as f64 / (runs - 1) as f64).sqrt();
        Self::Constant {
            value: mean(&sample.y),
            error: HeldOutError {
                rmse: deviation(&sample.y) * widening,
                recipes: runs - 1,
            },
        }
    }

    fn papers_network(sample: &Sample, seed: u64, progress: &dyn Progress) -> Result<Self> {
        const DEPTH: usize = 3;
        let (scaling, problem) = Scaling::learn(sample, Categories::Codes);
        let settings = SearchSettings {
            depths: DEPTH..=DEPTH,
            ..SearchSettings::default()
        };
        let meter = Meter::new(progress, "Training networks", search::SEARCH_PARTS);
        let searches = search::search(&[problem], &settings, seed, &meter)?;
        let network = searches[0].network(DEPTH).clone();
        Ok(Self::Network(ScaledNetwork { scaling, network }))
    }

    /// Whether a model from a file has the parts that its shape and its sample call for.
    pub fn is_valid(&self, sample: &Sample) -> bool {
        let factors = sample.categorical.len();
        match self {
            Self::Outcome(outcome) => outcome.is_valid(sample),
            _ if sample.labels.is_some() => false,
            Self::Process(process) => process.is_valid(sample),
            Self::Ensemble(ensemble) => ensemble.is_valid(factors),
            Self::Network(network) => network.is_valid(factors),
            Self::Svr(svr) => svr.is_valid(factors),
            Self::Constant { error, .. } => error.rmse >= 0.0,
        }
    }

    /// The Gaussian process of a number, if that is what it is.
    pub fn process(&self) -> Option<&Process> {
        match self {
            Self::Process(process) => Some(process),
            _ => None,
        }
    }

    /// The places in its sample of the runs that it has set aside.
    pub fn suspects(&self) -> Vec<usize> {
        self.set_aside().iter().map(|suspect| suspect.run).collect()
    }

    /// Only a process sets runs aside.
    fn set_aside(&self) -> &[gp::Suspect] {
        self.process().map_or(&[], |process| &process.suspects)
    }

    /// What its predictions are held within. `sample` is the one it learned from.
    pub fn bounds(&self, sample: &Sample) -> Bounds {
        sample.without(&self.suspects()).prediction_bounds()
    }
}
