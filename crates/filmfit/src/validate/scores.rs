//! The paper's scores.

use crate::numbers::{deviation, likeliest, mean, range, rms, varies};
use itertools::Itertools;
use serde::Serialize;

/// Predictions against measurements. A score that is undefined is `None`.
///
/// For an outcome, `rmse` is the root of the Brier score, `r2` the share of that score which the model
/// saves against the labels' frequencies, and `aa` the share of runs that had the likeliest label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Scores {
    /// 1 − Σ error² / Σ (measured − mean)²; undefined where all measurements are equal.
    pub r2: Option<f64>,
    /// The root of the mean squared error, in the response's unit.
    pub rmse: Option<f64>,
    /// The mean absolute error, in the response's unit.
    pub mae: Option<f64>,
    /// Average accuracy, the mean of 1 − |error| / |measured|; undefined where a measurement is 0.
    pub aa: Option<f64>,
}

impl Scores {
    /// The scores of pairs of a measurement and its prediction. Pairs that lack either are passed over.
    pub fn new(measured: &[f64], predicted: &[f64]) -> Self {
        let pairs = measured
            .iter()
            .zip(predicted)
            .filter(|(y, p)| !y.is_nan() && !p.is_nan());
        let (measured, errors): (Vec<f64>, Vec<f64>) =
            pairs.map(|(y, p)| (*y, (y - p).abs())).unzip();
        Self::of_errors(&measured, &errors)
    }

    /// From the size of each measurement's error.
    pub(super) fn of_errors(measured: &[f64], errors: &[f64]) -> Self {
        let relative_errors = errors
            .iter()
            .zip(measured)
            .map(|(error, y)| error / y.abs())
            .collect_vec();
        let rmse = rms(errors.iter().copied());
        let r2 = 1.0 - (rmse / deviation(measured)).powi(2);
        Self {
            r2: if_finite(r2).filter(|_| varies(range(measured.iter().copied()))),
            rmse: if_finite(rmse),
            mae: if_finite(mean(errors)),
            aa: if_finite(1.0 - mean(&relative_errors)),
        }
    }

    /// From each run's label, and the chances that were given to all labels.
    pub(crate) fn of_labels(runs: &[(usize, Vec<f64>)]) -> Self {
        let average = |of: &dyn Fn(usize, &[f64]) -> f64| {
            mean(
                &runs
                    .iter()
                    .map(|(label, chances)| of(*label, chances))
                    .collect_vec(),
            )
        };
        let labels = runs.first().map_or(0, |(_, chances)| chances.len());
        let frequency = |place: usize| average(&|label, _| f64::from(label == place));
        let frequencies = (0..labels).map(frequency).collect_vec();
        let score = average(&brier);
        Self {
            r2: if_finite(1.0 - score / average(&|label, _| brier(label, &frequencies))),
            rmse: if_finite(score.sqrt()),
            mae: None,
            aa: if_finite(average(&|label, chances| {
                f64::from(likeliest(chances.iter().copied()) == Some(label))
            })),
        }
    }

    /// Each score's mean over the sets that define it.
    pub(crate) fn mean(all: &[Self]) -> Self {
        let of = |score: fn(&Self) -> Option<f64>| {
            if_finite(mean(&all.iter().filter_map(score).collect_vec()))
        };
        Self {
            r2: of(|s| s.r2),
            rmse: of(|s| s.rmse),
            mae: of(|s| s.mae),
            aa: of(|s| s.aa),
        }
    }
}

/// The Brier score of one run: ½ Σ (chance − [it had that label])².
pub(super) fn brier(label: usize, chances: &[f64]) -> f64 {
    let errors = chances
        .iter()
        .enumerate()
        .map(|(place, chance)| chance - f64::from(place == label));
    errors.map(|error| error * error).sum::<f64>() / 2.0
}

fn if_finite(score: f64) -> Option<f64> {
    score.is_finite().then_some(score)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_follow_their_formulas() {
        let scores = Scores::new(&[1.0, 2.0, 3.0, f64::NAN], &[1.0, 2.0, 4.0, 9.0]);
        let expected = [0.5, (1.0_f64 / 3.0).sqrt(), 1.0 / 3.0, 8.0 / 9.0];
        for (score, expected) in [scores.r2, scores.rmse, scores.mae, scores.aa]
            .into_iter()
            .zip(expected)
        {
            assert!((score.unwrap() - expected).abs() < 1e-15);
        }
        assert_eq!(Scores::new(&[0.0, 1.0], &[0.0, 1.0]).aa, None);
        assert_eq!(Scores::new(&[0.1; 3], &[0.2; 3]).r2, None);
        assert_eq!(Scores::new(&[], &[]), Scores::default());
    }
}
