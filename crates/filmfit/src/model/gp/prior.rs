//! The prior, as a map from independent standard normal numbers z to hyperparameters.
//! docs/methods.md has it as a table, and says where its numbers come from.

use crate::numbers::range;
use filmfit_lanes::process::{BoxCox, Draw, FactorTerms, Family, Runs};
use itertools::Itertools;

/// The z that all factors share, and those of each factor.
const SHARED: usize = 8;
const EACH: usize = 7;

pub(super) struct Prior {
    pub family: Family,
    /// For each factor, the bend that its settings ask for, if they do.
    pub spacings: Vec<Option<f64>>,
    /// What is added before the power; `None` if the response is not transformed.
    shift: Option<f64>,
}

impl Prior {
    /// With `transformable`, the responses are shares of the largest.
    pub fn new(family: Family, runs: &Runs, transformable: bool) -> Self {
        let settings = |factor: usize| {
            runs.x
                .iter()
                .skip(factor)
                .step_by(runs.categorical.len())
                .copied()
        };
        let spacings = runs
            .categorical
            .iter()
            .enumerate()
            .map(|(factor, &labels)| {
                if labels {
                    None
                } else {
                    spacing(settings(factor))
                }
            })
            .collect();
        Self {
            family,
            spacings,
            shift: transformable.then(|| shift(&runs.y)),
        }
    }

    pub fn dimensions(&self) -> usize {
        SHARED + EACH * self.spacings.len()
    }

    pub fn draw(&self, z: &[f64]) -> Draw {
        let (
            &[
                trend,
                length,
                own,
                curvature,
                amplitude,
                noise,
                shared,
                power,
            ],
            each,
        ) = z
            .split_first_chunk::<SHARED>()
            .expect("z has its dimensions");
        let transform = self.shift.map_or(BoxCox::NONE, |shift| BoxCox {
            power: (0.7 + 0.8 * power).clamp(0.0, 1.0),
            shift,
        });
        // Each term is divided among the factors, so that their sum does not grow with their number.
        let share = -0.5 * (self.spacings.len() as f64).ln();
        let terms = |(
            &[
                z_trend,
                z_length,
                z_own,
                z_rate,
                z_curvature,
                z_bend,
                z_activity,
            ],
            spacing,
        ): (&[f64; EACH], &Option<f64>)| {
            // A factor that matters in one term is likelier to matter in the others.
            let weight = share + 0.15 * z_activity;
            FactorTerms {
                // A response that wants a logarithm often wants one of its factors too.
                bend: match spacing {
                    Some(spacing) => (spacing * (0.7 + z_bend).clamp(0.0, 1.0)).exp_m1(),
                    None => bend(z_bend + 0.5 + 0.45 * (1.0 - transform.power)),
                },
                trend: (2.0 * (weight - 0.2 + 0.7 * trend + 0.45 * z_trend)).exp(),
                relevance: (2.0 * (weight + 0.2 - 0.5 * length - 0.9 * z_length)).exp(),
                curvature: (weight + share - 2.5 + 1.2 * curvature + 0.5 * z_curvature).exp(),
                own: (2.0 * (weight - 1.0 + 0.8 * own + 0.75 * z_own)).exp(),
                own_rate: (0.4 - 0.5 * z_rate).exp(),
            }
        };
        Draw {
            family: self.family,
            amplitude: (2.0 * (-0.3 + amplitude)).exp(),
            noise: (2.0 * (-1.6 + noise)).exp(),
            shared: 1.0 / (1.0 + (-1.7 * shared).exp()),
            transform,
            factors: each
                .as_chunks()
                .0
                .iter()
                .zip(&self.spacings)
                .map(terms)
                .collect(),
        }
    }
}

/// Exactly straight for |z| < ½, so that a line can be a line; beyond that, ever more like a logarithm.
fn bend(z: f64) -> f64 {
    (1.5 * (z.abs() - 0.5)).clamp(0.0, 9.0).exp_m1().copysign(z)
}

/// ln(1 + bend) for settings that were stepped through more than two decades, as pressures and doses
/// are: the bend that spaces them most evenly. It is read from their spacing, so units do not matter.
fn spacing(settings: impl Iterator<Item = f64>) -> Option<f64> {
    let levels = settings
        .filter(|t| !t.is_nan())
        .sorted_by(f64::total_cmp)
        .dedup()
        .collect_vec();
    let is_crowded = levels.len() >= 4 && levels[0] < 0.01 && levels[(levels.len() - 1) / 2] < 0.08;
    if !is_crowded {
        return None;
    }
    let unevenness = |strength: f64| {
        let (bend, last) = (strength.exp_m1(), (levels.len() - 1) as f64);
        levels
            .iter()
            .enumerate()
            .step_by(levels.len().div_ceil(30))
            .map(|(rank, t)| ((bend * t.max(0.0)).ln_1p() / strength - rank as f64 / last).powi(2))
            .sum::<f64>()
    };
    (1..=250)
        .map(|tenths| f64::from(tenths) / 10.0)
        .map(|strength| (unevenness(strength), strength))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, strength)| strength)
        .filter(|&strength| strength > 5.0)
}

/// Runs that failed, at or near zero, would lie far out in a logarithm and win it the likelihood.
/// A shift of a seventh of the largest value keeps them in. A response that is spread evenly
/// over its decades has no such runs, and keeps its true logarithm and its positive intervals.
fn shift(y: &[f64]) -> f64 {
    let least = range(y.iter().copied()).0;
    let mut logarithms: Vec<f64> = y.iter().map(|y| y.ln()).collect();
    logarithms.sort_by(f64::total_cmp);
    let is_even = least > 0.0
        && logarithms.iter().enumerate().all(|(rank, ln)| {
            (1.0 - ln / least.ln() - rank as f64 / (y.len() - 1) as f64).abs() < 0.2
        });
    if least >= 0.02 || is_even {
        0.0
    } else {
        1.0 / 7.0
    }
}
