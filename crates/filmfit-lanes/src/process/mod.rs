//! Gaussian processes: warp(y) = f(x) + noise, where f has a mean of zero.
//!
//! | Part | What it says |
//! |---|---|
//! | `warp` | On which scale the response is Gaussian. |
//! | `replicates` | How the runs of one recipe reduce to their mean and their scatter. |
//! | `covariance/` | How alike f is at two recipes, with one file for each term. |
//! | `noise` | How a run differs from f. |
//! | `censoring` | What a run says that is known only to lie beyond a limit. |
//!
//! `likelihood` and `posterior` put these parts together and factor the result. While sampling,
//! each lane holds one draw of the hyperparameters; while predicting, each lane holds one point.

mod censoring;
mod chains;
mod covariance;
mod likelihood;
mod mixture;
mod noise;
mod points;
mod posterior;
mod replicates;
mod residuals;
mod warp;

pub use chains::{Chain, run_chains};
pub use mixture::{Component, Mixture};
pub use noise::Noise;
pub use posterior::Posterior;
pub use residuals::LeaveOneOut;
pub use warp::{BoxCox, Warp};

/// On which side of a recorded value the truth lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// At or under it.
    Below,
    /// The value was measured.
    Exact,
    /// At or over it.
    Above,
}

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
    /// For each recipe, whether its `y` is a limit. Such recipes have one run each, and stand last.
    pub sides: Vec<Side>,
    /// For each recipe, the stated standard deviation of its `y`, or 0. One that has it has one run.
    pub errors: Vec<f64>,
}

impl Runs {
    /// The number of distinct recipes.
    pub fn recipes(&self) -> usize {
        self.counts.len()
    }

    /// The number of runs that are not limits. They stand first.
    pub fn exact_runs(&self) -> usize {
        let limits = self.sides.iter().filter(|&&side| side != Side::Exact);
        self.y.len() - limits.count()
    }

    /// The response of each recipe's first run.
    fn first_responses(&self) -> impl Iterator<Item = f64> {
        let mut next = 0;
        self.counts.iter().map(move |count| {
            next += count;
            self.y[next - count]
        })
    }

    /// The number of factors.
    pub fn factors(&self) -> usize {
        self.categorical.len()
    }
}

/// The part of the covariance beyond a level, a trend and a quadratic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Three infinitely wide layers of erf units.
    Network,
    /// A Matérn 5/2 term in all factors together, and an additive one in each.
    Smooth,
    /// The same with exponential terms, which follow a kink or a change of regime.
    Rough,
}

/// One factor's hyperparameters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FactorTerms {
    /// c. The factor t enters as u = ln(1 + ct) / ln(1 + c) − ½, mirrored for a negative bend.
    pub bend: f64,
    /// s², the variance of its trend.
    pub trend: f64,
    /// 1 / ℓ², for its length ℓ in the family's term.
    pub relevance: f64,
    /// q, its weight in the quadratic term.
    pub curvature: f64,
    /// b², the variance of its additive term.
    pub additive: f64,
    /// 1 / m, for that term's length m.
    pub additive_rate: f64,
}

/// One draw of the hyperparameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// Its family.
    pub family: Family,
    /// a², the variance of the family's term.
    pub amplitude: f64,
    /// The noise of a run.
    pub noise: Noise,
    /// The transform of the response.
    pub transform: BoxCox,
    /// One for each factor.
    pub factors: Vec<FactorTerms>,
}
