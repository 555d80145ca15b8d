//! The prior, as a map from independent standard normal numbers z to hyperparameters.
//!
//! `constants` has its numbers, `coordinates` names the z, and `decades` and `bends` find what the
//! table's own values ask for. docs/methods.md shows the whole prior as a table.

mod bends;
mod constants;
mod coordinates;
mod decades;

pub use constants::{Constants, Hierarchical, Normal, SHIPPED, START};
pub(super) use coordinates::{FactorZ, TableZ};

pub(super) use bends::Sharpest;

use super::reading::Role;
use filmfit_lanes::process::{BoxCox, Draw, FactorTerms, Family, Noise, Runs};
use itertools::Itertools;

/// A bend is exactly zero while |v| is under this, so that a straight line can stay straight.
const STRAIGHT_WITHIN: f64 = 0.5;
/// Beyond that, ln(1 + |bend|) rises at this rate, up to the strongest bend.
const BEND_RATE: f64 = 1.5;
const STRONGEST_BEND: f64 = 9.0;

/// ln of the size of a group's error, of a steady drift and of a wandering one, and of that one's
/// length. They are wide and are not fitted, since few public tables have groups or dates.
const GROUP: Normal = Normal {
    mean: -0.5,
    deviation: 1.2,
};
/// A steady process also has steady groups, so this share of the noise's ln σ is added.
const GROUP_WITH_NOISE: f64 = 0.6;
const STEADY_DRIFT: Normal = Normal {
    mean: -1.3,
    deviation: 1.0,
};
const WANDER: Normal = Normal {
    mean: -1.5,
    deviation: 1.2,
};
const WANDER_LENGTH: Normal = Normal {
    mean: -0.3,
    deviation: 0.8,
};

/// What a column is, and how a factor's settings may be bent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spacing {
    /// A category has no bend.
    Labels,
    /// A number is probably straight, and may bend either way, as far as this.
    Ordinary(Sharpest),
    /// Settings that span decades, with the ln(1 + bend) that spaces them most evenly.
    Decades(f64),
    /// The group of a run, which only has an offset.
    Group,
    /// The time of a run, along which the response may rise, fall or wander.
    Time,
}

impl Spacing {
    pub fn is_factor(self) -> bool {
        !matches!(self, Self::Group | Self::Time)
    }
}

/// The prior of one family for one table.
#[derive(Clone)]
pub(super) struct Prior {
    pub constants: Constants,
    pub family: Family,
    /// One for each factor.
    pub spacings: Vec<Spacing>,
    /// What is added before the power; `None` if the response is not transformed.
    pub shift: Option<f64>,
}

impl Prior {
    pub fn new(
        constants: Constants,
        family: Family,
        runs: &Runs,
        roles: &[Role],
        is_transformable: bool,
    ) -> Self {
        let constants = if runs.exact_runs() == 0 {
            constants.for_outcome()
        } else {
            constants
        };
        let spacing = |factor: usize| {
            match roles[factor] {
                Role::Group => return Spacing::Group,
                Role::Time => return Spacing::Time,
                Role::Factor if runs.categorical[factor] => return Spacing::Labels,
                Role::Factor => {}
            }
            let settings = runs.x.iter().skip(factor).step_by(runs.factors());
            let settings = settings.copied().filter(|t| !t.is_nan());
            let settings = settings.sorted_by(f64::total_cmp).dedup().collect_vec();
            match decades::evenest_bend(&settings) {
                Some(evenest) => Spacing::Decades(evenest),
                None => Spacing::Ordinary(Sharpest::of(&settings)),
            }
        };
        Self {
            constants,
            family,
            spacings: (0..runs.factors()).map(spacing).collect(),
            shift: is_transformable.then(|| decades::shift(&runs.y)),
        }
    }

    pub fn factors(&self) -> usize {
        self.spacings.len()
    }

    /// The number of standard normal numbers in a draw.
    pub fn dimensions(&self) -> usize {
        coordinates::count(self.factors())
    }

    pub fn draw(&self, z: &[f64]) -> Draw {
        let table = TableZ::read(z);
        let transform = self.transform(&table);
        // Each term is divided among the factors, so that their sum does not grow with their number.
        let factors = self.spacings.iter().filter(|spacing| spacing.is_factor());
        let log_share = -0.5 * (factors.count() as f64).ln();
        let terms = |at: usize| {
            let factor = FactorZ::read(z, at);
            match self.spacings[at] {
                Spacing::Group => group_terms(&factor, self.constants.noise.at(table.noise)),
                Spacing::Time => drift_terms(&factor),
                spacing => {
                    let bend = self.bend(spacing, factor.bend, transform.power);
                    self.factor_terms(&table, &factor, log_share, bend)
                }
            }
        };
        Draw {
            family: self.family,
            amplitude: variance(self.constants.amplitude.at(table.amplitude)),
            noise: self.noise(&table),
            transform,
            factors: (0..self.factors()).map(terms).collect(),
        }
    }

    fn transform(&self, table: &TableZ) -> BoxCox {
        self.shift.map_or(BoxCox::NONE, |shift| BoxCox {
            power: self.constants.power.at(table.power).clamp(0.0, 1.0),
            shift,
        })
    }

    fn noise(&self, table: &TableZ) -> Noise {
        let logit = self.constants.shared_noise.at(table.shared_noise);
        Noise {
            variance: variance(self.constants.noise.at(table.noise)),
            shared: 1.0 / (1.0 + (-logit).exp()),
        }
    }

    fn factor_terms(
        &self,
        table: &TableZ,
        factor: &FactorZ,
        log_share: f64,
        bend: f64,
    ) -> FactorTerms {
        let prior = &self.constants;
        // A factor that matters in one term is likelier to matter in the others.
        let weight = log_share + prior.activity * factor.activity;
        let log_trend = prior.trend.at(weight, table.trend, factor.trend);
        let log_curvature =
            prior
                .curvature
                .at(weight + log_share, table.curvature, factor.curvature);
        let log_length = prior.length.at(-weight, table.length, factor.length);
        let log_additive = prior.additive.at(weight, table.additive, factor.additive);
        let log_additive_length = prior.additive_length.at(factor.additive_length);
        FactorTerms {
            bend,
            trend: variance(log_trend),
            curvature: log_curvature.exp(),
            relevance: (-2.0 * log_length).exp(),
            additive: variance(log_additive),
            additive_rate: (-log_additive_length).exp(),
        }
    }

    fn bend(&self, spacing: Spacing, z: f64, power: f64) -> f64 {
        match spacing {
            Spacing::Decades(evenest) => {
                let share = self.constants.even_spacing.at(z).clamp(0.0, 1.0);
                (evenest * share).exp_m1()
            }
            Spacing::Ordinary(sharpest) => {
                // A response that needs a logarithm often needs one of its factors too.
                let v = self.constants.bend.at(z) + self.constants.bend_with_power * (1.0 - power);
                let strength = (BEND_RATE * (v.abs() - STRAIGHT_WITHIN)).clamp(0.0, STRONGEST_BEND);
                sharpest.hold(strength.exp_m1().copysign(v))
            }
            Spacing::Labels | Spacing::Group | Spacing::Time => 0.0,
        }
    }
}

/// σ² [same group].
fn group_terms(z: &FactorZ, log_noise: f64) -> FactorTerms {
    FactorTerms {
        trend: variance(GROUP.at(z.trend) + GROUP_WITH_NOISE * log_noise),
        ..FactorTerms::default()
    }
}

/// A trend and an additive term in time, which meet no factor.
fn drift_terms(z: &FactorZ) -> FactorTerms {
    FactorTerms {
        trend: variance(STEADY_DRIFT.at(z.trend)),
        additive: variance(WANDER.at(z.additive)),
        additive_rate: (-WANDER_LENGTH.at(z.additive_length)).exp(),
        ..FactorTerms::default()
    }
}

/// The variance, from the logarithm of the standard deviation.
fn variance(log_deviation: f64) -> f64 {
    (2.0 * log_deviation).exp()
}
