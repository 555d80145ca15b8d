//! The kinds of model, behind one contract: learn from a sample, get ready, then forecast recipes.

mod ensemble;
mod forecast;
pub(crate) mod gp;
mod improvement;
mod scaled;
pub(crate) mod search;
mod svr;

pub(crate) use ensemble::{Ensemble, Member};
pub(crate) use forecast::{Forecast, HeldOutError, student};
pub(crate) use improvement::Improvement;
pub(crate) use scaled::{ScaledNetwork, Scaling};
pub(crate) use svr::Svr;

use crate::dataset::{Bounds, Categories, Recipes, Sample};
use crate::numbers::{deviation, mean, range, varies};
use crate::progress::Meter;
use crate::spec::{Kind, SearchSettings};
use crate::{Progress, Result};
use ensemble::LinearisedEnsemble;
use gp::{Conditioned, Process};

/// What a model learned.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Learned {
    Process(Process),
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
        let (low, high) = range(sample.y.iter().copied());
        if !varies((low, high)) {
            let error = HeldOutError {
                rmse: 0.0,
                recipes: sample.len(),
            };
            return Ok(Self::Constant { value: low, error });
        }
        let ranges = ranges.map_or_else(|| sample.ranges(), <[_]>::to_vec);
        Ok(match kind {
            Kind::Gp if ranges.iter().copied().any(varies) => {
                Self::Process(Process::fit(sample, &ranges, seed, progress)?)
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
            Self::Process(process) => process.is_valid(sample),
            Self::Ensemble(ensemble) => ensemble.is_valid(factors),
            Self::Network(network) => network.is_valid(factors),
            Self::Svr(svr) => svr.is_valid(factors),
            Self::Constant { error, .. } => error.rmse >= 0.0,
        }
    }

    /// `sample` is the one it learned from, `planned` runs narrow a process, and `error` serves a model with no intervals of its own.
    pub fn prepare(
        &self,
        sample: &Sample,
        planned: Option<&Recipes>,
        error: Option<HeldOutError>,
    ) -> Result<Forecaster> {
        let engine = match self {
            Self::Process(process) => Engine::Process(process.condition(sample, planned)?),
            Self::Ensemble(ensemble) => Engine::Ensemble(ensemble.linearise(sample)?),
            Self::Network(network) => Engine::Network(network.clone(), error),
            Self::Svr(svr) => Engine::Svr(svr.clone(), error),
            Self::Constant { value, error } => Engine::Constant(*value, *error),
        };
        Ok(Forecaster {
            engine,
            bounds: sample.prediction_bounds(),
        })
    }
}

#[derive(Clone, Debug)]
enum Engine {
    Process(Conditioned),
    Ensemble(LinearisedEnsemble),
    Network(ScaledNetwork, Option<HeldOutError>),
    Svr(Svr, Option<HeldOutError>),
    Constant(f64, HeldOutError),
}

/// A model that is ready to predict. Its values are held within its bounds.
#[derive(Clone, Debug)]
pub(crate) struct Forecaster {
    engine: Engine,
    pub bounds: Bounds,
}

/// Recipes that are forecast together: enough to fill the lanes, few enough for the cache.
pub(crate) const CHUNK: usize = 256;

impl Forecaster {
    /// For up to about [`CHUNK`] recipes, before the bounds.
    pub fn forecast(&self, recipes: &Recipes) -> Forecast {
        match &self.engine {
            Engine::Process(process) => process.forecast(recipes),
            Engine::Ensemble(ensemble) => ensemble.forecast(recipes),
            Engine::Network(network, error) => Forecast::Values(network.predict(recipes), *error),
            Engine::Svr(svr, error) => Forecast::Values(svr.predict(recipes), *error),
            Engine::Constant(value, error) => {
                Forecast::Values(vec![*value; recipes.len()], Some(*error))
            }
        }
    }

    /// For each share, the value that a new run of each recipe stays under with that chance.
    pub fn quantiles<const N: usize>(&self, recipes: &Recipes, shares: [f64; N]) -> [Vec<f64>; N] {
        let parts = recipes.in_chunks(CHUNK, |chunk| {
            let forecast = self.forecast(chunk);
            shares.map(|share| forecast.quantile(share))
        });
        std::array::from_fn(|at| {
            parts
                .iter()
                .flat_map(|part| &part[at])
                .map(|&value| self.bounds.hold(value))
                .collect()
        })
    }

    /// The chance that a new run lies within the limits, once it is held within the model's bounds.
    /// For up to about [`CHUNK`] recipes; NaN without intervals.
    pub fn chance_within(&self, limits: Bounds, recipes: &Recipes) -> Vec<f64> {
        let lower = limits.lower.unwrap_or(f64::NEG_INFINITY);
        let upper = limits.upper.unwrap_or(f64::INFINITY);
        let floor = self.bounds.lower.unwrap_or(f64::NEG_INFINITY);
        let ceiling = self.bounds.upper.unwrap_or(f64::INFINITY);
        if lower > ceiling || upper < floor {
            return vec![0.0; recipes.len()];
        }
        // What falls beyond a bound is held at it, so a limit at the bound takes in the whole tail.
        let from = if lower <= floor {
            f64::NEG_INFINITY
        } else {
            lower
        };
        let to = if upper >= ceiling {
            f64::INFINITY
        } else {
            upper
        };
        let chances = self.forecast(recipes).chance_between(from, to);
        chances
            .into_iter()
            .map(|chance| chance.clamp(0.0, 1.0))
            .collect()
    }

    /// The Gaussian process, if that is what it is. Only a process knows what another run would teach it.
    pub fn process(&self) -> Option<&Conditioned> {
        match &self.engine {
            Engine::Process(process) => Some(process),
            _ => None,
        }
    }

    pub fn values(&self, recipes: &Recipes) -> Vec<f64> {
        let [values] = self.quantiles(recipes, [0.5]);
        values
    }

    /// The value, and the lower and upper end of the interval.
    pub fn intervals(&self, recipes: &Recipes, level: f64) -> [Vec<f64>; 3] {
        self.quantiles(recipes, [0.5, 0.5 - level / 2.0, 0.5 + level / 2.0])
    }
}
