//! The chance that correlated responses keep their limits together, by a Gaussian copula.
//!
//! Each response's limits become an interval of a standard normal number. The chance of the box is
//! Genz's (1992) product of conditional chances, averaged over a fixed low-discrepancy sequence.

use filmfit_dense::{Cholesky, dot};
use statrs::distribution::{ContinuousCDF, Normal};

const POINTS: u32 = 32;
/// A chance is held this far inside (0, 1), so that its normal number is finite.
const LEAST_CHANCE: f64 = 1e-15;

/// One response's chances of lying under its limits, and within them.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub under: f64,
    pub within: f64,
}

pub(super) fn normal_number(chance: f64) -> f64 {
    Normal::standard().inverse_cdf(chance.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE))
}

pub(super) fn chance_under(z: f64) -> f64 {
    0.5 * libm::erfc(-z * std::f64::consts::FRAC_1_SQRT_2)
}

/// `factor` is that of the responses' correlations.
pub(super) fn chance_of_all(stretches: &[Stretch], factor: &Cholesky) -> f64 {
    let ends: Vec<[f64; 2]> = stretches
        .iter()
        .map(|it| [it.under, it.under + it.within].map(normal_number))
        .collect();
    let mut numbers = vec![0.0; ends.len()];
    let mut sum = 0.0;
    for point in 0..POINTS {
        let mut product = 1.0;
        for (at, ends) in ends.iter().enumerate() {
            let row = factor.row(at);
            let mean = dot(&row[..at], &numbers[..at]);
            let [from, to] = ends.map(|end| chance_under((end - mean) / row[at]));
            product *= to - from;
            if at + 1 < numbers.len() {
                numbers[at] = normal_number(from + share(point, at) * (to - from));
            }
        }
        sum += product;
    }
    // The error of the sum must not carry it past what the single chances allow.
    let least = stretches.iter().map(|it| it.within).fold(1.0, f64::min);
    let missed: f64 = stretches.iter().map(|it| 1.0 - it.within).sum();
    (sum / f64::from(POINTS)).max(1.0 - missed).min(least)
}

/// Midpoints in the first dimension, which is the only one for two responses.
fn share(point: u32, dimension: usize) -> f64 {
    match dimension {
        0 => (f64::from(point) + 0.5) / f64::from(POINTS),
        _ => f64::from(sobol_burley::sample(
            point.reverse_bits() >> (32 - POINTS.ilog2()),
            dimension as u32,
            0,
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    /// One box of `tests/oracle/make_expected.py`.
    #[derive(serde::Deserialize)]
    struct Case {
        correlations: Vec<f64>,
        under: Vec<f64>,
        within: Vec<f64>,
        chance: f64,
    }

    #[test]
    fn boxes_agree_with_scipy() {
        let expected: serde_json::Value =
            serde_json::from_str(include_str!("../../tests/oracle/expected.json")).unwrap();
        let cases: Vec<Case> = serde_json::from_value(expected["boxes"].clone()).unwrap();
        assert!(!cases.is_empty());
        for mut case in cases {
            let count = case.under.len();
            let factor = Cholesky::new(&mut case.correlations, count).unwrap();
            let stretch = |(&under, &within)| Stretch { under, within };
            let stretches: Vec<_> = case.under.iter().zip(&case.within).map(stretch).collect();
            let error = chance_of_all(&stretches, &factor) - case.chance;
            let tolerance = if count == 2 { 0.001 } else { 0.02 };
            assert!(error.abs() < tolerance, "{error} with {count} responses");
        }
    }

    /// The chance that all are above their medians is ½ᵏ + Σ asin r / (2ᵏ⁻¹ π), for two or three.
    #[test]
    fn orthants_have_their_known_chances() {
        let upper_half = Stretch {
            under: 0.5,
            within: 0.5,
        };
        for r in [-0.99, -0.45, 0.3, 0.99_f64] {
            let two = Cholesky::new(&mut [1.0, r, r, 1.0], 2).unwrap();
            let expected = 0.25 + r.asin() / (2.0 * PI);
            assert!(
                (chance_of_all(&[upper_half; 2], &two) - expected).abs() < 0.003,
                "{r}"
            );
        }
        for r in [-0.45, 0.3, 0.9_f64] {
            let three = Cholesky::new(&mut [1.0, r, r, r, 1.0, r, r, r, 1.0], 3).unwrap();
            let expected = 0.125 + 3.0 * r.asin() / (4.0 * PI);
            assert!(
                (chance_of_all(&[upper_half; 3], &three) - expected).abs() < 0.01,
                "{r}"
            );
        }
    }
}
