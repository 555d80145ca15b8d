//! The recipe that figures and profiles start from.

use super::Dataset;
use crate::numbers::quantile;
use itertools::Itertools;

/// The oddness of a control or an unmeasured run, which outweighs that of all its settings.
const LAST_RESORT: f64 = 1e3;

impl Dataset {
    /// The measured recipe that is most like the others: near each number's median, with common labels, and no control.
    pub fn typical_recipe(&self) -> Vec<f64> {
        let is_last_resort = |run| self.is_control(self.recipes.get(run)) || !self.is_measured(run);
        let mut oddness = (0..self.recipes.len())
            .map(|run| LAST_RESORT * f64::from(is_last_resort(run)))
            .collect_vec();
        for factor in 0..self.factors.len() {
            self.add_oddness(factor, &mut oddness);
        }
        let typical = oddness.into_iter().position_min_by(f64::total_cmp);
        self.recipes.get(typical.unwrap_or_default()).to_vec()
    }

    /// A number adds its squared distance from the median, in ranges. A label takes off its share of the runs.
    fn add_oddness(&self, factor: usize, oddness: &mut [f64]) {
        let (low, high) = self.range(factor);
        if low >= high {
            return;
        }
        let column = self.recipes.column(factor);
        let settings = column.clone().filter(|value| !value.is_nan()).collect_vec();
        let counts = settings.iter().map(|value| value.to_bits()).counts();
        let median = quantile(&settings, 0.5);
        for (oddness, value) in oddness.iter_mut().zip(column) {
            if value.is_nan() {
                continue;
            }
            *oddness += match self.factors[factor].levels {
                Some(_) => -(counts[&value.to_bits()] as f64) / settings.len() as f64,
                None => ((value - median) / (high - low)).powi(2),
            };
        }
    }
}
