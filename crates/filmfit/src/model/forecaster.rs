//! A model that is ready to predict.

use super::blind::Blind;
use super::ensemble::LinearisedEnsemble;
use super::gp::Conditioned;
use super::outcome::Classifier;
use super::{Forecast, HeldOutError, Learned, ScaledNetwork, Svr};
use crate::Result;
use crate::dataset::{Bounds, Recipes, Sample};

impl Learned {
    /// `sample` is the one it learned from, `planned` runs narrow a process, and `error` serves a model with no intervals of its own.
    pub fn prepare(
        &self,
        sample: &Sample,
        bounds: Bounds,
        planned: Option<&Recipes>,
        error: Option<HeldOutError>,
    ) -> Result<Forecaster> {
        let engine = match self {
            Self::Process(process) => {
                Engine::Process(Box::new(Conditioned::new(process, sample, planned)?))
            }
            Self::Outcome(outcome) => Engine::Outcome(outcome.condition(sample, planned)?),
            Self::Ensemble(ensemble) => Engine::Ensemble(ensemble.linearise(sample)?),
            Self::Network(network) => Engine::Network(network.clone(), error),
            Self::Svr(svr) => Engine::Svr(svr.clone(), error),
            Self::Constant { value, error } => Engine::Constant(*value, *error),
        };
        Ok(Forecaster {
            engine,
            bounds,
            blind: Blind::of(&sample.without(&self.suspects()), bounds),
        })
    }
}

#[derive(Clone, Debug)]
enum Engine {
    Process(Box<Conditioned>),
    Outcome(Classifier),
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
    pub blind: Blind,
}

/// Recipes that are forecast together: enough to fill the lanes, few enough for the cache.
pub(crate) const CHUNK: usize = 256;

impl Forecaster {
    /// For up to about [`CHUNK`] recipes, before the bounds.
    pub fn forecast(&self, recipes: &Recipes) -> Forecast {
        match &self.engine {
            Engine::Process(process) => process.forecast(recipes),
            Engine::Outcome(classifier) => Forecast::Outcome(classifier.forecast(recipes)),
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
        self.summarise(recipes, |forecast| {
            shares.map(|share| self.quantile(forecast, share))
        })
    }

    fn quantile(&self, forecast: &Forecast, share: f64) -> Vec<f64> {
        let mut quantiles = forecast.quantile(share);
        let under = |value: f64| forecast.chance_between(f64::NEG_INFINITY, value);
        self.blind.widen(&mut quantiles, share, under);
        quantiles
    }

    /// N values for each recipe, held within the bounds.
    fn summarise<const N: usize>(
        &self,
        recipes: &Recipes,
        values_of: impl Fn(&Forecast) -> [Vec<f64>; N] + Sync,
    ) -> [Vec<f64>; N] {
        let parts = recipes.in_chunks(CHUNK, |chunk| values_of(&self.forecast(chunk)));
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
        let forecast = self.forecast(recipes);
        let mut chances = forecast.chance_between(from, to);
        if [from, to]
            .iter()
            .any(|&end| self.blind.limit_before(end).is_some())
        {
            let under = |value: f64| forecast.chance_between(f64::NEG_INFINITY, value);
            let [before, through] = [from, to].map(|end| self.blind.chance_under(end, under));
            for (chance, before, through) in itertools::izip!(&mut chances, before, through) {
                *chance = chance.min(through - before);
            }
        }
        chances
            .into_iter()
            .map(|chance| chance.clamp(0.0, 1.0))
            .collect()
    }

    /// Its Gaussian processes. Only a process knows what another run would teach it.
    pub fn processes(&self) -> &[Conditioned] {
        match &self.engine {
            Engine::Process(process) => std::slice::from_ref(process),
            Engine::Outcome(classifier) => classifier.processes(),
            _ => &[],
        }
    }

    /// See [`Forecast::values`].
    pub fn values(&self, recipes: &Recipes) -> Vec<f64> {
        let [values] = self.summarise(recipes, |forecast| [forecast.values()]);
        values
    }

    /// The value, and the lower and upper end of the interval.
    pub fn intervals(&self, recipes: &Recipes, level: f64) -> [Vec<f64>; 3] {
        self.summarise(recipes, |forecast| {
            let [lower, upper] =
                [-level, level].map(|side| self.quantile(forecast, 0.5 + side / 2.0));
            let values = itertools::izip!(forecast.values(), &lower, &upper);
            let values = values.map(|(value, &lower, &upper)| value.max(lower).min(upper));
            [values.collect(), lower, upper]
        })
    }
}
