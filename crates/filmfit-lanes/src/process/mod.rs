//! Gaussian processes. While sampling, each lane holds one draw of the hyperparameters; while
//! predicting, each lane holds one point.

mod covariance;
mod likelihood;
mod mixture;
mod posterior;
mod warp;

pub use likelihood::{Chain, run_chains};
pub use mixture::{Component, Mixture};
pub use posterior::Posterior;
pub use warp::{BoxCox, Warp};

use serde::{Deserialize, Serialize};

/// The runs of a process, with replicates together.
#[derive(Clone, Debug)]
pub struct Runs {
    /// For each factor, whether it is a category.
    pub categorical: Vec<bool>,
    /// Recipe after recipe: a number scaled to [0, 1] or NaN where it does not apply, or a label's code.
    pub x: Vec<f64>,
    /// The runs of each recipe.
    pub counts: Vec<usize>,
    /// The responses, recipe after recipe, on a scale near 1.
    pub y: Vec<f64>,
}

/// The part of the covariance beyond a level, a trend and a quadratic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    /// Three infinitely wide layers of erf units.
    Network,
    /// A Matérn 5/2 term in all factors, and one in each.
    Smooth,
}

/// One factor's hyperparameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FactorTerms {
    /// The factor t enters as u = ln(1 + bend · t) / ln(1 + bend) − ½, mirrored for a negative bend.
    pub bend: f64,
    /// s², the variance of its trend.
    pub trend: f64,
    /// 1 / ℓ², for its length ℓ in the family's term.
    pub relevance: f64,
    /// Its weight in the quadratic term.
    pub curvature: f64,
    /// b², the variance of its own smooth term.
    pub own: f64,
    /// 1 / m, for that term's length m.
    pub own_rate: f64,
}

/// One draw of the hyperparameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// Its family.
    pub family: Family,
    /// a², the variance of the family's term.
    pub amplitude: f64,
    /// σ², the variance of a new run's noise.
    pub noise: f64,
    /// ρ, the share of the noise that a recipe's replicates have in common.
    pub shared: f64,
    /// The transform of the response.
    pub transform: BoxCox,
    /// One for each factor.
    pub factors: Vec<FactorTerms>,
}

/// Added to the noise's variance. It keeps the covariance of exact data positive definite.
const JITTER: f64 = 1e-8;
