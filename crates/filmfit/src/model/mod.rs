//! The kinds of model, behind one contract: learn from a sample, then predict recipes.

mod scaled;
pub(crate) mod search;
mod svr;

pub(crate) use scaled::{ScaledNetwork, Scaling};
pub use search::{SearchSettings, WidthRule};
pub(crate) use svr::Svr;

use crate::dataset::{Categories, Recipes, Sample};
use crate::progress::Meter;
use crate::{Progress, Result};
use serde::{Deserialize, Serialize};

/// A kind of model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The paper's three-layer network, with its search over widths.
    #[default]
    Paper,
    /// Support vector regression, tuned.
    Svr,
    /// Least squares.
    Linear,
}

impl Kind {
    /// The kinds that can be fitted.
    pub const ALL: [Self; 3] = [Self::Paper, Self::Svr, Self::Linear];

    /// Its name in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Svr => "svr",
            Self::Linear => "linear",
        }
    }
}

impl std::str::FromStr for Kind {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|kind| kind.name() == name);
        known.ok_or_else(|| {
            crate::error::input!(
                "there is no model \"{name}\"; the kinds are {}",
                crate::numbers::listing(Self::ALL.map(Self::name))
            )
        })
    }
}

/// What a model learned, as its file holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Learned {
    Network(ScaledNetwork),
    Svr(Svr),
}

impl Learned {
    pub fn fit(kind: Kind, sample: &Sample, seed: u64, progress: &dyn Progress) -> Result<Self> {
        Ok(match kind {
            Kind::Paper => {
                let (scaling, problem) = Scaling::learn(sample, Categories::Codes);
                let settings = SearchSettings { depths: 3..=3, ..SearchSettings::default() };
                let found = search::search(
                    &[problem],
                    &settings,
                    seed,
                    &Meter::new(progress, "Training networks", search::SEARCH_PARTS),
                )?;
                Self::Network(ScaledNetwork { scaling, network: found[0].network(3).clone() })
            }
            Kind::Svr => Self::Svr(Svr::tuned(sample, seed, progress)?),
            Kind::Linear => Self::Network(ScaledNetwork::line(sample, Categories::OneHot)?),
        })
    }

    pub fn predict(&self, recipes: &Recipes) -> Vec<f64> {
        match self {
            Self::Network(network) => network.predict(recipes),
            Self::Svr(svr) => svr.predict(recipes),
        }
    }

    /// Whether a model from a file has the parts that its shape and the factors call for.
    pub fn fits(&self, factors: usize) -> bool {
        match self {
            Self::Network(network) => network.fits(factors),
            Self::Svr(svr) => svr.fits(factors),
        }
    }
}
