//! Factors and responses that span decades, and the logarithms that suit them.

use crate::numbers::range;
use itertools::Itertools;

/// Strengths of a bend, ln(1 + bend), are tried in tenths up to this many.
const MOST_TENTHS: i32 = 250;
/// Settings span more than two decades if they are spaced most evenly by a stronger bend than this.
const LEAST_STRENGTH: f64 = 5.0;
/// About this many settings are enough to judge their spacing.
const JUDGED_SETTINGS: usize = 30;
/// A response under this share of the largest is near zero.
const NEAR_ZERO: f64 = 0.02;
/// What is then added to all, as a share of the largest.
const SHIFT: f64 = 1.0 / 7.0;

/// For settings that were stepped through more than two decades, as pressures and doses are, the
/// ln(1 + bend) that spaces them most evenly. They are distinct, in order, and scaled to [0, 1].
pub(super) fn evenest_bend(settings: &[f64]) -> Option<f64> {
    if !crowd_near_zero(settings) {
        return None;
    }
    let strengths = (1..=MOST_TENTHS).map(|tenths| f64::from(tenths) / 10.0);
    let (evenest, _) = strengths
        .map(|strength| (strength, unevenness(settings, strength)))
        .min_by(|(_, one), (_, other)| one.total_cmp(other))?;
    (evenest > LEAST_STRENGTH).then_some(evenest)
}

/// Whether half of the sorted settings lie in the lowest twelfth or so of the range.
fn crowd_near_zero(settings: &[f64]) -> bool {
    settings.len() >= 4 && settings[0] < 0.01 && settings[(settings.len() - 1) / 2] < 0.08
}

/// The squared distance of the bent settings from even steps.
fn unevenness(settings: &[f64], strength: f64) -> f64 {
    let bend = strength.exp_m1();
    let last = (settings.len() - 1) as f64;
    settings
        .iter()
        .enumerate()
        .step_by(settings.len().div_ceil(JUDGED_SETTINGS))
        .map(|(rank, t)| ((bend * t.max(0.0)).ln_1p() / strength - rank as f64 / last).powi(2))
        .sum()
}

/// What to add to responses before their power is taken.
///
/// Failed runs, at or near zero, would be extreme values after a logarithm, and the likelihood would
/// favour the logarithm for their sake alone. A shift prevents that. A response that is spread evenly
/// over its decades has no such runs, and keeps its true logarithm and its positive intervals.
pub(super) fn shift(y: &[f64]) -> f64 {
    let (least, largest) = range(y.iter().copied());
    let least = least / largest;
    let y = &y.iter().map(|y| y / largest).collect_vec();
    if least >= NEAR_ZERO || (least > 0.0 && is_even_in_logarithm(y, least)) {
        0.0
    } else {
        SHIFT * largest
    }
}

fn is_even_in_logarithm(y: &[f64], least: f64) -> bool {
    let last = (y.len() - 1) as f64;
    let logarithms = y.iter().map(|y| y.ln()).sorted_by(f64::total_cmp);
    logarithms.enumerate().all(|(rank, logarithm)| {
        let place = 1.0 - logarithm / least.ln();
        (place - rank as f64 / last).abs() < 0.2
    })
}
