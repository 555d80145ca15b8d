//! The kinds of model, behind one contract: learn from a sample, get ready, then forecast recipes.

mod ensemble;
mod forecast;
pub(crate) mod gp;
mod scaled;
pub(crate) mod search;
mod svr;

pub(crate) use ensemble::{Ensemble, Member};
pub(crate) use forecast::{Forecast, HeldOutError, student};
pub(crate) use scaled::{ScaledNetwork, Scaling};
pub use search::{SearchSettings, WidthRule};
pub(crate) use svr::Svr;

use crate::dataset::{Bounds, Categories, Recipes, Sample};
use crate::error::input;
use crate::numbers::{deviation, listing, mean, range, varies};
use crate::progress::Meter;
use crate::{Progress, Result};
use ensemble::LinearisedEnsemble;
use gp::{Conditioned, Process};
use serde::{Deserialize, Serialize};

/// A kind of model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Gaussian processes, among them the infinitely wide three-layer network, averaged over their hyperparameters.
    #[default]
    Gp,
    /// An ensemble of three-layer networks with Bayesian regularisation.
    Network,
    /// The paper's three-layer network, with its search over widths.
    Paper,
    /// Support vector regression, tuned.
    Svr,
    /// Least squares.
    Linear,
    /// The mean of the runs, which the others must beat.
    Mean,
}

impl Kind {
    /// The kinds that a user may choose.
    pub const ALL: [Self; 5] = [
        Self::Gp,
        Self::Network,
        Self::Paper,
        Self::Svr,
        Self::Linear,
    ];

    /// Its name in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gp => "gp",
            Self::Network => "network",
            Self::Paper => "paper",
            Self::Svr => "svr",
            Self::Linear => "linear",
            Self::Mean => "mean",
        }
    }
}

impl std::str::FromStr for Kind {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|kind| kind.name() == name);
        known.ok_or_else(|| {
            input!(
                "there is no model \"{name}\"; the kinds are {}",
                listing(Self::ALL.map(Self::name))
            )
        })
    }
}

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
        let (ends, runs) = (range(sample.y.iter().copied()), sample.len());
        let ranges = ranges.map_or_else(|| sample.ranges(), <[_]>::to_vec);
        Ok(match kind {
            _ if !varies(ends) => Self::Constant {
                value: ends.0,
                error: HeldOutError {
                    rmse: 0.0,
                    recipes: runs,
                },
            },
            Kind::Gp if ranges.iter().copied().any(varies) => {
                Self::Process(Process::fit(sample, &ranges, seed, progress)?)
            }
            Kind::Gp | Kind::Mean => {
                let rmse = deviation(&sample.y) * ((runs + 1) as f64 / (runs - 1) as f64).sqrt();
                Self::Constant {
                    value: mean(&sample.y),
                    error: HeldOutError {
                        rmse,
                        recipes: runs - 1,
                    },
                }
            }
            Kind::Network => Self::Ensemble(Ensemble::fit(sample, seed, progress)?),
            Kind::Paper => {
                let (scaling, problem) = Scaling::learn(sample, Categories::Codes);
                let settings = SearchSettings {
                    depths: 3..=3,
                    ..SearchSettings::default()
                };
                let meter = Meter::new(progress, "Training networks", search::SEARCH_PARTS);
                Self::Network(ScaledNetwork {
                    scaling,
                    network: search::search(&[problem], &settings, seed, &meter)?[0]
                        .network(3)
                        .clone(),
                })
            }
            Kind::Svr => Self::Svr(Svr::tuned(sample, seed, progress)?),
            Kind::Linear => Self::Network(ScaledNetwork::line(sample, Categories::OneHot)?),
        })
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
            limits: sample.prediction_bounds(),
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

/// A model that is ready to predict. Its values are held within its limits.
#[derive(Clone, Debug)]
pub(crate) struct Forecaster {
    engine: Engine,
    pub limits: Bounds,
}

/// Recipes that are forecast together: enough to fill the lanes, few enough for the cache.
pub(crate) const CHUNK: usize = 256;

impl Forecaster {
    /// For up to about [`CHUNK`] recipes, before the limits.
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
                .map(|&value| self.limits.hold(value))
                .collect()
        })
    }

    /// For each recipe, the share of a process's variance over all of them that a run there would remove.
    pub fn fall_in_variance(&self, recipes: &Recipes) -> Vec<f64> {
        match &self.engine {
            Engine::Process(process) => process.fall_in_variance(recipes),
            _ => vec![0.0; recipes.len()],
        }
    }

    /// A quick stand-in for a process's verdict.
    pub fn shows_evidence(&self) -> bool {
        matches!(&self.engine, Engine::Process(process) if process.shows_evidence())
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
